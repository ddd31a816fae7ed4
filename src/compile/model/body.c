#include "compile/model/body.h"

static const float PALM_ALONG = 0.95f; /* of the hand's length: just short of the knuckles */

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
