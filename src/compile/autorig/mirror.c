#include "compile/autorig/mirror.h"

enum {
    DENSE_SAMPLES = 60000,
    TRIAL_STRIDE = 59,
    GRID = 100,
    SPREAD = 2,
    NEAREST = 9,
    SWEEP_STEPS = 45,
    REFINEMENTS = 5
};
/* How much smaller than that of the plane x = 0 another's error must be: one that faces along another axis, one that
 * stands upright, and any other. A posed body is no better mirrored by its own plane than by some chance one. */
static const float ON_AXIS = 1.5f, UPRIGHT = 1.9f, ANY_PLANE = 2.8f;
static const float NOISE = 0.015f;      /* the error that sampling alone gives */
static const float FIRST_SHIFT = 0.04f; /* of the model's size: how far a prop or a pose may pull the centre aside */
/* Errors: under the first, no other plane is tried; nor one that is worse than the likeliest by the second. */
static const float PLAIN = 0.12f, HOPELESS = 0.25f;
static const float SAME_PLANE = 0.98f; /* a cosine */
static const float IN_PLANE = 0.15f;   /* a sine: an axis of the file that is this near the plane may be up */

static void spread_points(context *ctx, const mesh *model, surface_samples *into)
{
    double total = 0, passed = 0;
    for (uint32_t t = 0; t < model->triangle_count; t++)
        total += v3_length(mesh_normal(model, t));
    into->points = TEMP(ctx, vec3, DENSE_SAMPLES);
    for (uint32_t t = 0; t < model->triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(model, t);
        passed += v3_length(mesh_normal(model, t));
        while (into->count < DENSE_SAMPLES && (into->count + 0.5) * total < passed * DENSE_SAMPLES) {
            /* Steps by the plastic number's inverse powers fill a square evenly. */
            float u = (float)(into->count * 3242174889U >> 8) / (1 << 24),
                  v = (float)(into->count * 2447445414U >> 8) / (1 << 24);
            vec3 edge = v3_mix(model->positions[corners[1]], model->positions[corners[2]], v);
            into->points[into->count++] = v3_mix(model->positions[corners[0]], edge, sqrtf(u));
        }
        context_heed_cancel_at(ctx, t);
    }
}

static vec3 spread_along(const vec3 *moments, vec3 way)
{
    return v3(v3_dot(moments[0], way), v3_dot(moments[1], way), v3_dot(moments[2], way));
}

static void find_axes(surface_samples *of)
{
    enum { ROUNDS = 200 };
    vec3 moments[3] = {{0}};
    for (uint32_t i = 0; i < of->count; i++)
        of->centre = v3_step(of->centre, of->points[i], 1 / (float)of->count);
    for (uint32_t i = 0; i < of->count; i++) {
        vec3 from = v3_sub(of->points[i], of->centre);
        for (uint32_t axis = 0; axis < 3; axis++)
            moments[axis] = v3_step(moments[axis], from, v3_at(from, axis));
    }
    vec3 first = v3_unit(v3(1, 2, 3)), second = v3_perpendicular(first);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        first = v3_unit_or(spread_along(moments, first), first);
        second = v3_unit_or(v3_across(spread_along(moments, second), first), v3_perpendicular(first));
    }
    of->axes[0] = first;
    of->axes[1] = second;
    of->axes[2] = v3_cross(first, second);
}

/* NONE beyond the grid. */
static uint32_t cell_of(vec3 point)
{
    vec3 at = v3_step(v3(GRID / 2.0f, GRID / 2.0f, GRID / 2.0f), point, GRID - 2 * SPREAD - 2);
    return v3_least(at) >= 0 && v3_most(at) < GRID ? ((uint32_t)at.z * GRID + (uint32_t)at.y) * GRID + (uint32_t)at.x
                                                   : NONE;
}

surface_samples mirror_sample(context *ctx, const mesh *model)
{
    enum { SIDE = 2 * SPREAD + 1 };
    static const uint8_t BY_SQUARE[3 * SPREAD * SPREAD + 1] = {NEAREST, 7, 6, 5, 3, 2, 2, 1, 1};
    surface_samples made = {.nearness = TEMP(ctx, uint8_t, GRID * GRID * GRID)};
    spread_points(ctx, model, &made);
    find_axes(&made);
    for (uint32_t i = 0; i < made.count; i++) {
        uint8_t *cell = made.nearness + cell_of(made.points[i]);
        if (*cell == NEAREST)
            continue;
        for (int n = 0; n < SIDE * SIDE * SIDE; n++) {
            int x = n % SIDE - SPREAD, y = n / SIDE % SIDE - SPREAD, z = n / SIDE / SIDE - SPREAD;
            uint8_t *near = cell + (z * GRID + y) * GRID + x;
            *near = (uint8_t)greater_count(*near, BY_SQUARE[x * x + y * y + z * z]);
        }
    }
    return made;
}

float mirror_error(const surface_samples *of, vec3 normal, float offset)
{
    uint32_t sum = 0, most = 0;
    float level = v3_dot(of->centre, normal) + offset;
    for (uint32_t i = 0; i < of->count; i += TRIAL_STRIDE, most += NEAREST) {
        uint32_t cell = cell_of(v3_step(of->points[i], normal, 2 * (level - v3_dot(of->points[i], normal))));
        sum += cell == NONE ? 0 : of->nearness[cell];
    }
    return 1 - (float)sum / (float)most;
}

typedef struct plane {
    vec3 normal;
    float offset, error;
} plane;

static void try_plane(const surface_samples *of, vec3 normal, float offset, plane *best)
{
    float error = mirror_error(of, normal, offset);
    if (error < best->error)
        *best = (plane){normal, offset, error};
}

/* Shifts it, and turns it about `pivot` unless that is zero. */
static plane refined(const surface_samples *of, vec3 normal, vec3 pivot)
{
    plane best = {normal, 0, mirror_error(of, normal, 0)};
    for (uint32_t round = 0; round < REFINEMENTS; round++) {
        float shift = FIRST_SHIFT / (float)(1U << round), turn = PI / SWEEP_STEPS / (float)(1U << round);
        plane from = best;
        for (int way = -2; way <= 2; way++)
            try_plane(of, from.normal, from.offset + 0.5f * (float)way * shift, &best);
        from = best;
        for (int way = -1; way <= 1 && v3_length(pivot) > 0; way += 2)
            try_plane(of, quat_rotate(quat_about(pivot, (float)way * turn), from.normal), from.offset, &best);
    }
    return best;
}

/* The best of the planes that hold this direction. */
static plane swept(const surface_samples *of, vec3 held)
{
    plane best = {.error = FAR};
    for (uint32_t step = 0; step < SWEEP_STEPS; step++)
        try_plane(of, quat_rotate(quat_about(held, PI * (float)step / SWEEP_STEPS), v3_perpendicular(held)), 0, &best);
    /* A long body's plane is too narrow a target for those steps. */
    for (uint32_t i = 0; i < 3; i++)
        try_plane(of, v3_unit_or(v3_cross(held, of->axes[i]), best.normal), 0, &best);
    return refined(of, best.normal, held);
}

typedef struct contest {
    plane planes[12];
    float ranks[12];
    uint32_t count;
} contest;

static void enter(contest *in, plane tried, float handicap)
{
    in->planes[in->count] = tried;
    in->ranks[in->count++] = (tried.error + NOISE) * handicap;
}

/* The upright plane along a body's length, which is the best guess for a beast that strides or turns its head. */
static plane lengthwise(const surface_samples *of, vec3 up)
{
    vec3 along = fabsf(v3_dot(of->axes[0], up)) < 0.8f ? of->axes[0] : of->axes[2];
    return refined(of, v3_unit_or(v3_cross(up, along), v3_perpendicular(up)), v3(0, 0, 0));
}

static contest try_planes(const surface_samples *of, vec3 up, vec3 front)
{
    const vec3 axes[3] = {AXIS_X, AXIS_Y, AXIS_Z}, still = {0};
    vec3 known = v3_length(up) > 0 ? up : front;
    contest all = {0};
    if (v3_length(v3_cross(up, front)) > 0) {
        enter(&all, refined(of, v3_unit(v3_cross(up, front)), still), 1);
        return all;
    }
    for (uint32_t i = 0; i < 3; i++)
        if (fabsf(v3_dot(axes[i], known)) < NOISE)
            enter(&all, refined(of, axes[i], still), i == 0 ? 1 : i == 2 ? ON_AXIS : UPRIGHT);
    vec3 held = v3_length(known) > 0 ? known : AXIS_Y;
    enter(&all, swept(of, held), UPRIGHT);
    enter(&all, lengthwise(of, held), UPRIGHT);
    if (v3_length(known) > 0)
        return all;
    enter(&all, swept(of, AXIS_Z), ANY_PLANE);
    for (uint32_t i = 0; i < 3; i++)
        enter(&all, refined(of, of->axes[i], still), ANY_PLANE);
    return all;
}

static affine frame_of(const surface_samples *of, plane in, vec3 up, vec3 front)
{
    const vec3 likely[] = {up, v3_cross(front, in.normal), AXIS_Y, AXIS_Z, AXIS_X, of->axes[0], of->axes[1]};
    vec3 y = v3_perpendicular(in.normal);
    for (uint32_t i = COUNT_OF(likely); i--;)
        if (fabsf(v3_dot(likely[i], in.normal)) < IN_PLANE)
            y = v3_unit_or(v3_across(likely[i], in.normal), y);
    return (affine){in.normal, y, v3_cross(in.normal, y), v3_step(of->centre, in.normal, in.offset)};
}

uint32_t mirror_find(const surface_samples *of, vec3 up, vec3 front, mirror found[MOST_MIRRORS])
{
    contest all = try_planes(of, up, front);
    uint32_t count = 0;
    for (uint32_t turn = 0; turn < all.count && count < MOST_MIRRORS && (!count || found->error > PLAIN); turn++) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < all.count; i++)
            best = all.ranks[i] < all.ranks[best] ? i : best;
        all.ranks[best] = FAR;
        plane own = all.planes[best];
        bool is_new = !count || own.error < found->error + HOPELESS;
        for (uint32_t i = 0; i < count; i++)
            is_new &= fabsf(v3_dot(own.normal, found[i].frame.x)) < SAME_PLANE;
        if (is_new)
            found[count++] = (mirror){frame_of(of, own, up, front), own.error};
    }
    return count;
}
