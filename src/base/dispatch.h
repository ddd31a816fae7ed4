/* Chooses between the builds of a kernel; see lanes.h. */
#ifndef SINEW_BASE_DISPATCH_H
#define SINEW_BASE_DISPATCH_H

#include "base/context.h"

/* Arrays that a kernel walks are padded to a multiple of this. */
enum { WIDEST_LANES = 8 };

#define DECLARE_KERNEL(result, name, parameters) \
    result name##_portable parameters;           \
    result name##_avx2 parameters

#ifdef SINEW_HAS_AVX2
#define CHOOSE_KERNEL(ctx, name) \
    ((ctx)->vectors != SINEW_VECTORS_PORTABLE && __builtin_cpu_supports("avx2") ? name##_avx2 : name##_portable)
#else
#define CHOOSE_KERNEL(ctx, name) ((void)(ctx), name##_portable)
#endif

static inline uint32_t padded_to_lanes(uint32_t count)
{
    return (count + WIDEST_LANES - 1) / WIDEST_LANES * WIDEST_LANES;
}

#endif
