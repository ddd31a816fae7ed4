#include "compile/model/plan.h"

#include "base/random.h"

static const float LEAST_CHIP = 0.07f, MOST_CHIP = 0.3f; /* of a piece's length */
static const float CURVE_VARIETY = 1.6f;                 /* of its curve, for each 1 of `uneven` */

const mouth_plan *mouth_of_head(const plan *of, uint32_t head_index)
{
    for (uint32_t i = 0; i < of->mouths.count; i++)
        if (of->mouths.items[i].head == head_index)
            return &of->mouths.items[i];
    return NULL;
}

vec3 mouth_coordinates(const mouth_plan *of, vec3 point)
{
    vec3 local = affine_local(&of->frame, point);
    return v3(local.x, local.y + of->droop * square(local.x), -local.z);
}

vec3 mouth_point(const mouth_plan *of, vec3 coordinates)
{
    return affine_point(&of->frame,
                        v3(coordinates.x, coordinates.y - of->droop * square(coordinates.x), -coordinates.z));
}

vec2 mouth_outline(const mouth_plan *of, float along)
{
    float steps = lesser(fabsf(along), 1) * OUTLINE_SIDE, whole = lesser(floorf(steps), OUTLINE_SIDE - 1);
    int way = along < 0 ? -1 : 1, index = OUTLINE_SIDE + way * (int)whole;
    vec2 near = of->outline[index], far = of->outline[index + way];
    return (vec2){mix(near.x, far.x, steps - whole), mix(near.y, far.y, steps - whole)};
}

float mouth_reach(const mouth_plan *of, float side, float depth)
{
    int way = side < 0 ? -1 : 1;
    for (int i = 0; i < OUTLINE_SIDE; i++) {
        float near = of->outline[OUTLINE_SIDE + way * i].y, far = of->outline[OUTLINE_SIDE + way * (i + 1)].y;
        if (far > depth)
            return ((float)i + clamp((depth - near) / greater(far - near, 1e-12f), 0, 1)) / OUTLINE_SIDE;
    }
    return 1;
}

/* Shrinking the outline, unlike offsetting it along its normals, never makes it cross itself. */
vec3 mouth_inset(const mouth_plan *of, float along, float inset, float height)
{
    vec2 edge = mouth_outline(of, along);
    float narrower = greater(1 - inset / of->half_width, 0.1f), shorter = greater(1 - inset / of->hinge_depth, 0.1f);
    return v3(edge.x * narrower, height, of->hinge_depth - (of->hinge_depth - edge.y) * shorter);
}

uint32_t piece_material(context *ctx, const spec *creature, const char *name, place at)
{
    const material_spec *found = REQUIRE(ctx, creature->materials, name, at, "material");
    return (uint32_t)(found - creature->materials.items);
}

piece piece_of_profile(context *ctx, const spec *creature, const char *profile, place at)
{
    const profile_spec *found = REQUIRE(ctx, creature->profiles, profile, at, "profile");
    const rows *outline = &found->outline;
    for (uint32_t i = 0; i < outline->count; i++) {
        const row *point = &outline->items[i];
        bool last = i + 1 == outline->count, rises = i ? point->values[0] > point[-1].values[0] : point->values[0] == 0;
        if (point->width != 2 || !rises ||
            (last ? point->values[0] != 1 || point->values[1] != 0 : point->values[1] <= 0 || point->values[1] > 10))
            fail(ctx, point->at, "profile.outline",
                 "an outline's [height, radius] points rise from height 0 to the tip [1, 0], with radii over 0 and "
                 "up to 10; write it like [[0, 1], [0.5, 0.6], [1, 0]]");
    }
    return (piece){.at = at,
                   .profile = found,
                   .curve = found->curve * DEGREE,
                   .bone = NONE,
                   .hand = 1,
                   .material = piece_material(ctx, creature, found->material, origin_place(&found->from, "material"))};
}

affine eye_frame(const eye_plan *of, const piece *ball)
{
    vec3 out = v3_scale(v3_cross(ball->bend, ball->axis), of->side < 0 ? -1.0f : 1.0f);
    return affine_turned(&(affine){out, ball->bend, ball->axis, ball->base}, quat_about(AXIS_Z, of->slant));
}

void piece_wear(piece *of, uint32_t seed, float wear, float uneven)
{
    dice luck = dice_for(seed, of->name);
    float rolls[5];
    for (uint32_t i = 0; i < COUNT_OF(rolls); i++)
        rolls[i] = dice_between(&luck, 0, 1);
    of->chip = rolls[0] < wear ? mix(LEAST_CHIP, MOST_CHIP, rolls[1] * sqrtf(wear)) : 0;
    of->stain = square(rolls[2]) * sqrtf(wear);
    of->grain = wear > 0 ? 2 * rolls[3] - 1 : 0;
    /* A coil that varied as much would run into itself. */
    of->curve += clamp(of->curve, -PI / 3, PI / 3) * CURVE_VARIETY * lesser(uneven, 0.5f) * (2 * rolls[4] - 1);
}

vec3 piece_spine(const piece *of, float height)
{
    float angle = of->curve * greater(height, 0), run = height * of->length;
    vec3 base = of->base;
    if (of->profile && of->profile->spiral != 0)
        base = v3_step(base, v3_cross(of->axis, of->bend), of->hand * of->profile->spiral * run * greater(height, 0));
    if (fabsf(angle) < 1e-3f)
        return v3_step(base, of->axis, run);
    return v3_step(v3_step(base, of->axis, run * sine(angle) / angle), of->bend, run * (1 - cosine(angle)) / angle);
}

void mouth_fail_buried(context *ctx, const mouth_plan *of)
{
    fail(ctx, of->spec->from.at, "mouth.buried", "the mouth lies inside the body; move the head or the muzzle out");
}

void plan_add_stance(context *ctx, plan *to, const char *channel, row values)
{
    values.at = (place){BUILT_IN "basics.jsonc", 1, 1};
    *PUSH(ctx, to->stance) = (track_spec){{channel, values.at}, {CLONE(ctx, row, &values, 1), 1, 1}};
}
