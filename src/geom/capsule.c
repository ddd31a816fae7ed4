#include "geom/capsule.h"

typedef struct trial {
    float low, high, radius, misfit;
} trial;

static trial try_span(const vec3 *points, uint32_t count, vec3 centre, vec3 axis, float low, float high)
{
    if (low > high)
        low = high = (low + high) / 2;
    float sum = 0, squares = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec3 point = v3_sub(points[i], centre);
        float distance = v3_length(v3_step(point, axis, -clamp(v3_dot(point, axis), low, high)));
        sum += distance;
        squares += distance * distance;
    }
    float radius = sum / (float)count;
    return (trial){low, high, radius, greater(squares / (float)count - radius * radius, 0)};
}

/* Starts with the caps at the extremes, and draws each in as far as the surface closes over it. */
static trial fit_along(const vec3 *points, uint32_t count, vec3 centre, vec3 axis, float reach)
{
    trial best = try_span(points, count, centre, axis, -reach, reach);
    const float radius = best.radius;
    for (uint32_t turn = 0; turn < 6; turn++) {
        float step = radius * (turn < 2 ? 0.7f : turn < 4 ? 0.35f : 0.2f);
        trial next =
            try_span(points, count, centre, axis, best.low + (turn % 2 ? 0 : step), best.high - (turn % 2 ? step : 0));
        if (next.misfit < best.misfit)
            best = next;
    }
    return best;
}

capsule capsule_fit(const vec3 *points, uint32_t count)
{
    const vec3 axes[] = {AXIS_Y, AXIS_X, AXIS_Z};
    bounds box = bounds_of(points, count);
    vec3 centre = bounds_middle(box);
    capsule made = {0};
    float to_beat = FAR;
    for (uint32_t a = 0; a < 3; a++) {
        trial fit = fit_along(points, count, centre, axes[a], v3_dot(bounds_size(box), axes[a]) / 2);
        if (fit.misfit >= to_beat)
            continue;
        made = (capsule){v3_step(centre, axes[a], fit.low), v3_step(centre, axes[a], fit.high), fit.radius};
        to_beat = a ? fit.misfit : 0.7f * fit.misfit;
    }
    return made;
}
