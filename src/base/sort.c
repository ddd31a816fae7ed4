#include "base/sort.h"

#include <string.h>

enum { DIGIT_BITS = 11, BUCKETS = 1 << DIGIT_BITS, DIGITS = 3 };

uint32_t *sort_order(context *ctx, const float *keys, uint32_t count)
{
    uint32_t *sorted = TEMP(ctx, uint32_t, count);
    scratch_mark mark = scratch_begin(ctx);
    uint32_t *ranks = TEMP(ctx, uint32_t, count), *other = TEMP(ctx, uint32_t, count);
    uint32_t *starts = TEMP(ctx, uint32_t, (size_t)DIGITS * BUCKETS);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &keys[i], sizeof bits);
        ranks[i] = bits >> 31 ? ~bits : bits | 0x80000000U;
        other[i] = i;
        for (uint32_t digit = 0; digit < DIGITS; digit++)
            starts[digit * BUCKETS + (ranks[i] >> digit * DIGIT_BITS) % BUCKETS]++;
    }
    for (uint32_t digit = 0; digit < DIGITS; digit++, starts += BUCKETS) {
        const uint32_t *from = digit % 2 ? sorted : other;
        uint32_t *to = digit % 2 ? other : sorted;
        for (uint32_t bucket = 0, sum = 0; bucket < BUCKETS; bucket++) {
            sum += starts[bucket];
            starts[bucket] = sum - starts[bucket];
        }
        for (uint32_t i = 0; i < count; i++)
            to[starts[(ranks[from[i]] >> digit * DIGIT_BITS) % BUCKETS]++] = from[i];
    }
    scratch_rewind(ctx, mark);
    return sorted;
}
