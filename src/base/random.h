/* Seeded randomness. A stream is keyed by a part's name, so adding one part never moves another. */
#ifndef SINEW_BASE_RANDOM_H
#define SINEW_BASE_RANDOM_H

#include <stdint.h>

typedef struct dice {
    uint64_t state;
} dice;

/* FNV-1a of the name, started from the seed. */
static inline dice dice_for(uint32_t seed, const char *name)
{
    uint64_t hash = 0xcbf29ce484222325U ^ ((uint64_t)seed << 20);
    for (; *name; name++)
        hash = (hash ^ (uint8_t)*name) * 0x100000001b3U;
    return (dice){hash};
}

/* SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint32_t dice_bits(dice *from)
{
    uint64_t z = from->state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)((z ^ z >> 31) >> 32);
}

/* Roll into a variable, one roll a statement: compilers differ in the order in which they evaluate arguments. */
static inline float dice_between(dice *from, float low, float high)
{
    return low + (high - low) * ((float)(dice_bits(from) >> 8) / 16777216.0f);
}

#endif
