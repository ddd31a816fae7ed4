/* Places and turns as a skeleton holds them, and their plain arrays of floats. */
#ifndef SINEW_BASE_TRANSFORM_H
#define SINEW_BASE_TRANSFORM_H

#include "base/maths.h"

typedef struct transform {
    vec3 translation;
    quat rotation; /* of unit length */
    vec3 scale;
} transform;

/* A turn and then a move, with no scale. */
typedef struct rigid {
    quat turn;
    vec3 at;
} rigid;

#define NO_TRANSFORM ((transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})
#define NO_RIGID ((rigid){{0, 0, 0, 1}, {0, 0, 0}})
#define NO_AFFINE ((affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

affine transform_matrix(const transform *of);
/* Exact unless `matrix` shears. A mirror becomes a negative scale along x. */
transform transform_from_matrix(const affine *matrix);

static inline vec3 rigid_point(rigid by, vec3 point)
{
    return v3_add(by.at, quat_rotate(by.turn, point));
}
static inline vec3 rigid_local(rigid in, vec3 point)
{
    return quat_rotate(quat_inverse(in.turn), v3_sub(point, in.at));
}
/* b first, then a. */
static inline rigid rigid_mul(rigid a, rigid b)
{
    return (rigid){quat_mul(a.turn, b.turn), rigid_point(a, b.at)};
}

/* Close to quat_slerp and far quicker: a straight blend, with its share bent to even out the pace. */
static inline quat quat_blend(quat a, quat b, float share)
{
    float alike = quat_dot(a, b);
    share += (1 - fabsf(alike)) * (1.0f / 3) * share * (1 - share) * (1 - 2 * share);
    float keep = 1 - share, take = copysignf(share, alike);
    quat sum = {a.x * keep + b.x * take, a.y * keep + b.y * take, a.z * keep + b.z * take, a.w * keep + b.w * take};
    return quat_scale(sum, 1 / sqrtf(quat_dot(sum, sum)));
}
static inline rigid rigid_blend(rigid a, rigid b, float share)
{
    return (rigid){quat_blend(a.turn, b.turn, share), v3_mix(a.at, b.at, share)};
}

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
static inline void matrix_store(float *m, const affine *from)
{
    const vec3 columns[] = {from->x, from->y, from->z, from->origin};
    for (int i = 0; i < 4; i++, m += 4) {
        v3_store(m, columns[i]);
        m[3] = i == 3 ? 1.0f : 0.0f;
    }
}

#endif
