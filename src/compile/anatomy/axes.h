#ifndef SINEW_ANATOMY_AXES_H
#define SINEW_ANATOMY_AXES_H

#include "base/maths.h"

/* +Y comes first, as the likeliest to be up. */
static const vec3 principal_axes[6] = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {-1, 0, 0}};

/* The nearest of the six axes if it is within the angle, and else the direction itself. */
static inline vec3 axes_snap(vec3 direction, float within)
{
    for (uint32_t a = 0; a < 6; a++)
        if (v3_angle(direction, principal_axes[a]) < within)
            return principal_axes[a];
    return direction;
}

/* A rotation whose +Y is `along` and whose +X is as near to `across` as can be. */
static inline quat axes_frame(vec3 along, vec3 across)
{
    vec3 y = v3_unit(along), x = v3_unit_or(v3_across(across, y), v3_perpendicular(y));
    return quat_from_axes(x, y, v3_cross(x, y));
}

#endif
