#include "compile/autorig/plinth.h"

enum { LEVELS = 32 };
static const float HIGHEST = 0.2f; /* of the model's height */
static const float LEVEL = 0.995f; /* the cosine of a triangle's tilt */
/* A plinth's top is this share of the box round the whole, as a disc's is. Under what stands on it, it is also wider
 * than that by this much, as a flat belly is not. */
static const float COVERS = 0.55f, OVERHANG = 1.1f;

/* Across, up and along, in a box of side 1 at most. */
typedef struct ground {
    const mesh *model;
    affine axes;
    float scale;
} ground;

static vec3 corner_of(const ground *on, uint32_t triangle, uint32_t corner)
{
    return v3_scale(affine_local(&on->axes, on->model->positions[mesh_triangle(on->model, triangle)[corner]]),
                    on->scale);
}

static bool rises_over(const ground *on, uint32_t triangle, float height)
{
    return corner_of(on, triangle, 0).y > height || corner_of(on, triangle, 1).y > height ||
           corner_of(on, triangle, 2).y > height;
}

static bounds bounds_over(const ground *on, float height)
{
    bounds box = NO_BOUNDS;
    for (uint32_t t = 0; t < on->model->triangle_count; t++)
        for (uint32_t i = 0; i < 3 && rises_over(on, t, height); i++)
            box = bounds_with(box, corner_of(on, t, i));
    return box;
}

/* The height of the highest broad top, or -FAR. A sheet at the very bottom may face either way. */
static float find_top(context *ctx, const ground *on, bounds box)
{
    vec3 size = bounds_size(box);
    float areas[LEVELS] = {0}, tops[LEVELS] = {0}, step = HIGHEST * size.y / LEVELS;
    for (uint32_t t = 0; t < on->model->triangle_count; t++) {
        vec3 a = corner_of(on, t, 0), b = corner_of(on, t, 1), c = corner_of(on, t, 2),
             normal = triangle_normal(a, b, c);
        float height = greater(a.y, greater(b.y, c.y)) - box.low.y;
        if (height < step * (LEVELS - 1) && (height < step ? fabsf(normal.y) : normal.y) > LEVEL * v3_length(normal)) {
            uint32_t level = (uint32_t)(height / step);
            areas[level] += fabsf(normal.y) / 2;
            tops[level] = greater(tops[level], height);
        }
        context_heed_cancel_at(ctx, t);
    }
    for (uint32_t level = LEVELS; level--;)
        if (areas[level] > COVERS * size.x * size.z)
            return box.low.y + tops[level] + step / 4;
    return -FAR;
}

bool plinth_is_under(context *ctx, const mesh *model, vec3 up)
{
    vec3 across = v3_unit_or(v3_across(AXIS_X, up), AXIS_Y);
    ground on = {model, {across, up, v3_cross(across, up)}, 1};
    float size = v3_most(bounds_size(bounds_over(&on, -FAR)));
    if (!(size > 1 / FAR))
        return false;
    on.scale = 1 / size;
    bounds whole = bounds_over(&on, -FAR);
    float top = find_top(ctx, &on, whole);
    vec3 rest = top > -FAR ? bounds_size(bounds_over(&on, top)) : bounds_size(whole);
    return rest.y > 0 && bounds_size(whole).x * bounds_size(whole).z > OVERHANG * rest.x * rest.z;
}
