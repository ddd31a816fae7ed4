/* Several floats at a time. A *_kernel.c file is written once over these types and compiled for each width.
 * Every operation here is exact or correctly rounded in each lane, so all widths give the same bits. */
#ifndef SINEW_BASE_LANES_H
#define SINEW_BASE_LANES_H

#include "base/maths.h"

#if defined(LANES_AVX512)
#define KERNEL(name) name##_avx512
#elif defined(LANES_AVX2)
#define KERNEL(name) name##_avx2
#else
#define KERNEL(name) name##_portable
#endif

/* A kernel whose rows are only eight long defines LANES_EIGHT_AT_MOST first. */
#if defined(LANES_AVX512) && !defined(LANES_EIGHT_AT_MOST)
#include <immintrin.h>
#define LANES 16
#define NATIVE(operation) _mm512_##operation##_ps
#elif defined(LANES_AVX512) || defined(LANES_AVX2)
#include <immintrin.h>
#define LANES 8
#define NATIVE(operation) _mm256_##operation##_ps
#else
#define LANES 4
#ifdef __SSE2__
#include <emmintrin.h>
#define NATIVE(operation) _mm_##operation##_ps
#endif
#endif

/* Aligned only as a float is: Windows keeps no 32-byte stack, and arrays need no care. */
typedef float lanes __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t int_lanes __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint32_t bit_lanes __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

typedef struct lanes3 {
    lanes x, y, z;
} lanes3;

#define LANE_FUNCTION static inline __attribute__((always_inline))

LANE_FUNCTION lanes lanes_of(float x)
{
    return x - (lanes){0};
}
LANE_FUNCTION lanes lanes_load(const float *from)
{
    return *(const lanes *)from;
}
LANE_FUNCTION void lanes_store(float *to, lanes x)
{
    *(lanes *)to = x;
}
/* `mask` comes from a comparison. */
LANE_FUNCTION lanes lanes_pick(int_lanes mask, lanes yes, lanes no)
{
    return (lanes)(((int_lanes)yes & mask) | ((int_lanes)no & ~mask));
}
LANE_FUNCTION lanes lanes_abs(lanes x)
{
    return (lanes)((int_lanes)x & 0x7fffffff);
}

#ifdef NATIVE
LANE_FUNCTION lanes lanes_min(lanes a, lanes b)
{
    return NATIVE(min)(a, b);
}
LANE_FUNCTION lanes lanes_max(lanes a, lanes b)
{
    return NATIVE(max)(a, b);
}
LANE_FUNCTION lanes lanes_sqrt(lanes x)
{
    return NATIVE(sqrt)(x);
}
/* One bit for each lane in which the comparison held. */
LANE_FUNCTION uint32_t lanes_bits(int_lanes mask)
{
#if LANES == 16
    return _mm512_movepi32_mask((__m512i)mask);
#else
    return (uint32_t)NATIVE(movemask)((lanes)mask);
#endif
}
#else
LANE_FUNCTION lanes lanes_min(lanes a, lanes b)
{
    return lanes_pick(a < b, a, b);
}
LANE_FUNCTION lanes lanes_max(lanes a, lanes b)
{
    return lanes_pick(a > b, a, b);
}
LANE_FUNCTION lanes lanes_sqrt(lanes x)
{
    return (lanes){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}
LANE_FUNCTION uint32_t lanes_bits(int_lanes mask)
{
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}
#endif

LANE_FUNCTION lanes lanes_above(lanes x, float least)
{
    return lanes_max(x, lanes_of(least));
}
LANE_FUNCTION lanes lanes_share(lanes x)
{
    return lanes_min(lanes_above(x, 0), lanes_of(1));
}
/* The greatest lane. None may be NaN. */
LANE_FUNCTION float lanes_most(lanes x)
{
#if LANES == 16
    return _mm512_reduce_max_ps(x);
#else
    float most = x[0];
    for (uint32_t lane = 1; lane < LANES; lane++)
        most = greater(most, x[lane]);
    return most;
#endif
}
LANE_FUNCTION lanes lanes_mix(lanes a, lanes b, lanes t)
{
    return a + (b - a) * t;
}
LANE_FUNCTION lanes lanes_from_ints(int_lanes x)
{
    return __builtin_convertvector(x, lanes);
}
LANE_FUNCTION int_lanes lanes_truncate(lanes x)
{
    return __builtin_convertvector(x, int_lanes);
}

LANE_FUNCTION int_lanes lanes_floor(lanes x)
{
    int_lanes whole = lanes_truncate(x);
    return whole + (lanes_from_ints(whole) > x);
}

LANE_FUNCTION lanes3 lanes3_of(vec3 v)
{
    return (lanes3){lanes_of(v.x), lanes_of(v.y), lanes_of(v.z)};
}
LANE_FUNCTION lanes3 lanes3_add(lanes3 a, lanes3 b)
{
    return (lanes3){a.x + b.x, a.y + b.y, a.z + b.z};
}
LANE_FUNCTION lanes3 lanes3_sub(lanes3 a, lanes3 b)
{
    return (lanes3){a.x - b.x, a.y - b.y, a.z - b.z};
}
LANE_FUNCTION lanes3 lanes3_mul(lanes3 a, lanes3 b)
{
    return (lanes3){a.x * b.x, a.y * b.y, a.z * b.z};
}
LANE_FUNCTION lanes3 lanes3_scale(lanes3 a, lanes by)
{
    return (lanes3){a.x * by, a.y * by, a.z * by};
}
LANE_FUNCTION lanes3 lanes3_step(lanes3 from, lanes3 direction, lanes distance)
{
    return lanes3_add(from, lanes3_scale(direction, distance));
}
LANE_FUNCTION lanes3 lanes3_mix(lanes3 a, lanes3 b, lanes t)
{
    return lanes3_step(a, lanes3_sub(b, a), t);
}
LANE_FUNCTION lanes3 lanes3_pick(int_lanes mask, lanes3 yes, lanes3 no)
{
    return (lanes3){lanes_pick(mask, yes.x, no.x), lanes_pick(mask, yes.y, no.y), lanes_pick(mask, yes.z, no.z)};
}
LANE_FUNCTION lanes lanes3_dot(lanes3 a, lanes3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
LANE_FUNCTION lanes lanes3_length(lanes3 a)
{
    return lanes_sqrt(lanes3_dot(a, a));
}
LANE_FUNCTION lanes3 lanes3_unit(lanes3 a)
{
    return lanes3_scale(a, 1.0f / lanes_above(lanes3_length(a), 1e-20f));
}
LANE_FUNCTION lanes3 lanes3_cross(lanes3 a, lanes3 b)
{
    return (lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* From and to three rows of a batch. */
#define LANES3_LOAD(rows, at) \
    ((lanes3){lanes_load((rows)[0] + (at)), lanes_load((rows)[1] + (at)), lanes_load((rows)[2] + (at))})
LANE_FUNCTION void lanes3_store(float *x, float *y, float *z, lanes3 value)
{
    lanes_store(x, value.x);
    lanes_store(y, value.y);
    lanes_store(z, value.z);
}
#define LANES3_STORE(rows, at, value) lanes3_store((rows)[0] + (at), (rows)[1] + (at), (rows)[2] + (at), value)

#endif
