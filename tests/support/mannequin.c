#include "support/mannequin.h"

static uint32_t add_bone(body *to, const char *name, bone_kind kind, uint32_t parent, vec3 start, vec3 span)
{
    vec3 along = v3_unit(span), across = v3_perpendicular(along);
    bool in_limb = kind >= BONE_GIRDLE;
    to->bones[to->bone_count] = (bone){.name = name,
                                       .kind = kind,
                                       .parent = parent,
                                       .limb = in_limb ? to->limb_count : NONE,
                                       .start = start,
                                       .end = v3_add(start, span),
                                       .frame = {across, along, v3_cross(across, along), start},
                                       .radius = {0.08f, 0.08f},
                                       .end_radius = {0.08f, 0.08f},
                                       .hinge = AXIS_X};
    return to->bone_count++;
}

static uint32_t add_next(body *to, const char *name, bone_kind kind, vec3 span)
{
    return add_bone(to, name, kind, to->bone_count - 1, to->bones[to->bone_count - 1].end, span);
}

static void add_segments(body *to, limb *made, uint32_t parent, vec3 start, vec3 span, vec3 hinge)
{
    made->first = to->bone_count;
    made->length = v3_length(span);
    span = v3_scale(span, 1 / (float)made->segment_count);
    for (uint32_t s = 0; s < made->segment_count; s++) {
        parent = add_bone(to, "Segment", BONE_SEGMENT, parent, v3_step(start, span, (float)s), span);
        to->bones[parent].hinge = hinge;
    }
}

static void add_arm(body *to, uint32_t chest, float side, uint32_t rank, uint32_t segments)
{
    limb made = {.role = SINEW_ARM, .side = side, .rank = rank, .segment_count = segments, .toes = NONE};
    vec3 along = v3_unit(v3(side, -1, 0));
    made.girdle = add_bone(to, "Shoulder", BONE_GIRDLE, chest,
                           v3_step(to->bones[chest].end, AXIS_Y, -0.06f - 0.2f * (float)rank), v3(0.2f * side, 0, 0));
    add_segments(to, &made, made.girdle, to->bones[made.girdle].end, v3_scale(along, 0.56f), v3_cross(along, AXIS_Z));
    made.end = add_next(to, "Hand", BONE_END, v3_scale(along, 0.09f));
    to->bones[add_next(to, "IndexProximal", BONE_DIGIT, v3_scale(along, 0.08f))].hinge = v3(0, 0, -side);
    to->limbs[to->limb_count++] = made;
}

static void add_leg(body *to, float side, float length, uint32_t segments)
{
    limb made = {.role = SINEW_LEG, .side = side, .segment_count = segments, .girdle = NONE};
    add_segments(to, &made, HIPS_BONE, v3(0.1f * side, length + 0.08f, 0), v3(0, -length, 0), AXIS_X);
    made.end = add_next(to, "Foot", BONE_END, v3(0, -0.06f, 0.13f));
    made.toes = add_next(to, "Toes", BONE_TOES, v3(0, 0, 0.06f));
    to->limbs[to->limb_count++] = made;
}

body mannequin(context *ctx, physique shape)
{
    float legs = 0.85f * (shape.legs > 0 ? shape.legs : 1);
    uint32_t spine = shape.spine_bones ? shape.spine_bones : 4, segments = shape.limb_bones ? shape.limb_bones : 2;
    body made = {.bones = NEW(ctx, bone, MOST_BONES), .limbs = NEW(ctx, limb, 6), .size = legs + 0.9f, .metres = 1};
    vec3 vertebra = v3(0, 0.52f / (float)spine, 0);
    add_bone(&made, "Root", BONE_OTHER, NONE, v3(0, 0, 0), v3(0, 0.1f, 0));
    uint32_t chest = add_bone(&made, "Hips", BONE_SPINE, ROOT_BONE, v3(0, legs + 0.13f, 0), vertebra);
    for (uint32_t s = 1; s < spine; s++)
        chest = add_next(&made, "Spine", BONE_SPINE, vertebra);
    add_next(&made, "Neck", BONE_NECK, v3(0, 0.1f, 0));
    add_next(&made, "Head", BONE_HEAD, v3(0, 0.2f, 0));
    for (uint32_t side = 0; side < 2; side++) {
        add_arm(&made, chest, side ? -1 : 1, 0, segments);
        add_leg(&made, side ? -1 : 1, legs, segments);
    }
    for (uint32_t side = 0; shape.extra_arms && side < 2; side++)
        add_arm(&made, chest, side ? -1 : 1, 1, segments);
    made.heads = NEW(ctx, head, 0);
    body_finish(ctx, &made);
    return made;
}
