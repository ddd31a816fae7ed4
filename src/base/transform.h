/* Points and matrices as sinew.h passes them. */
#ifndef SINEW_BASE_TRANSFORM_H
#define SINEW_BASE_TRANSFORM_H

#include "base/maths.h"

static inline vec3 v3_load(const float *from)
{
    return v3(from[0], from[1], from[2]);
}
static inline void v3_store(float *to, vec3 value)
{
    to[0] = value.x;
    to[1] = value.y;
    to[2] = value.z;
}

/* Sixteen floats, column by column. */
static inline affine matrix_load(const float *m)
{
    return (affine){v3_load(m), v3_load(m + 4), v3_load(m + 8), v3_load(m + 12)};
}

#endif
