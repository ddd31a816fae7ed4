/* Chooses between the builds of a kernel; see lanes.h. */
#ifndef SINEW_BASE_DISPATCH_H
#define SINEW_BASE_DISPATCH_H

#include "base/context.h"

/* Arrays that a kernel walks are padded to a multiple of this. */
enum { WIDEST_LANES = 16 };

#define DECLARE_KERNEL(result, name, parameters) \
    result name##_portable parameters;           \
    result name##_avx2 parameters;               \
    result name##_avx512 parameters

#ifdef SINEW_HAS_AVX512
static inline bool may_use_avx512(const context *ctx)
{
    return ctx->vectors == SINEW_VECTORS_BEST && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
}
#define WIDE_KERNEL(ctx, name) (may_use_avx512(ctx) ? name##_avx512 : name##_avx2)
#else
#define WIDE_KERNEL(ctx, name) name##_avx2
#endif

#ifdef SINEW_HAS_AVX2
#define CHOOSE_KERNEL(ctx, name)                                                                         \
    ((ctx)->vectors != SINEW_VECTORS_PORTABLE && __builtin_cpu_supports("avx2") ? WIDE_KERNEL(ctx, name) \
                                                                                : name##_portable)
#else
#define CHOOSE_KERNEL(ctx, name) ((void)(ctx), name##_portable)
#endif

static inline uint32_t padded_to_lanes(uint32_t count)
{
    return (count + WIDEST_LANES - 1) / WIDEST_LANES * WIDEST_LANES;
}

#endif
