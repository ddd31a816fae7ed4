#include "compile/model/body.h"

#include "base/text.h"

static const float STEEPEST_FLAT_FOOT = 0.7f; /* the sine of its slope */
static const float PALM_ALONG = 0.95f;        /* of the hand's length: just short of the knuckles */

void body_finish(context *ctx, body *of)
{
    skeleton_make_bind_pose(ctx, of);
    skeleton_list_limbs(ctx, of);
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
        of->bind.offsets[b] = v3_sub(of->bones[b].start, of->bones[of->bones[b].parent].start);
    for (limb *each = of->limbs; each < of->limbs + of->limb_count; each++) {
        each->has_palm = each->end != NONE && (each->role == SINEW_ARM || limb_has_mode(each, "grasp"));
        const bone *hand = &of->bones[limb_last(each)];
        vec3 inward = v3_scale(hand->frame.z, -1);
        each->palm = (struct palm){v3_step(v3_mix(hand->start, hand->end, PALM_ALONG), inward, hand->end_radius.y),
                                   inward, hand->frame.x};
    }
    for (head *each = of->heads; each < of->heads + of->head_count; each++)
        each->forward = AXIS_Z;
}

quat bone_rotation(const bone *of)
{
    if (of->parent == NONE)
        return NO_TURN;
    vec3 along = of->frame.y, hinge = v3_unit_or(v3_across(of->hinge, along), of->frame.x);
    return quat_from_axes(hinge, along, v3_cross(hinge, along));
}

void body_pair_bones(context *ctx, body *of)
{
    for (uint32_t i = 0; i < of->bone_count; i++) {
        const char *name = of->bones[i].name, *side = strstr(name, "Left");
        uint32_t other = side ? skeleton_find_bone(of, text_format(ctx, "%.*sRight%s", (int)(side - name), name,
                                                                   side + strlen("Left")))
                              : NONE;
        if (other != NONE) {
            of->bones[i].mirror = other;
            of->bones[other].mirror = i;
        }
    }
}

void body_find_hinges(body *of, limb *made, float least_bend)
{
    uint32_t end = made->first + made->segment_count;
    for (uint32_t i = made->first + 1; i < end && made->role != SINEW_TAIL; i++) {
        bone *joint = &of->bones[i];
        vec3 bent = v3_cross(joint[-1].frame.y, joint->frame.y);
        joint->hinge = v3_length(bent) > least_bend ? v3_unit(bent)
                                                    : v3_scale(joint->hinge, made->role == SINEW_LEG ? -1.0f : 1.0f);
    }
    for (uint32_t i = end; i < of->bone_count; i++)
        of->bones[i].hinge = v3_scale(of->bones[i].hinge, -1);
    bone *first = &of->bones[made->first];
    if (made->segment_count > 1)
        first->hinge = v3_unit_or(v3_across(first[1].hinge, first->frame.y), first->hinge);
    vec3 along = first->frame.y, left = v3_scale(first->hinge, made->role == SINEW_LEG ? 1.0f : -1.0f);
    made->hang = quat_inverse(quat_from_axes(left, v3_scale(along, -1), v3_cross(along, left)));
}

affine frame_aimed(const affine *frame, vec3 aim)
{
    affine turn = affine_from(quat_between(frame->y, aim), v3(0, 0, 0)), turned = affine_mul(&turn, frame);
    turned.origin = frame->origin;
    return turned;
}

bool foot_lies_flat(const affine *frame)
{
    return fabsf(frame->y.y) <= STEEPEST_FLAT_FOOT;
}

affine frame_of_foot(affine frame)
{
    if (!foot_lies_flat(&frame))
        return frame;
    float handedness = v3_dot(v3_cross(frame.y, frame.z), frame.x) < 0 ? -1.0f : 1.0f;
    frame.z = v3_unit(v3_across(AXIS_Y, frame.y));
    frame.x = v3_scale(v3_cross(frame.y, frame.z), handedness);
    return frame;
}

void body_measure(body *of, vec3 size, float height, float length)
{
    /* Arms are modelled spread, so the width says little of the creature as it stands. */
    of->size = greater(greater(size.y, size.z), 0.7f * size.x);
    of->metres = height > 0 ? height / size.y : length > 0 ? length / size.z : 1;
}
