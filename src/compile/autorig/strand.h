/* A line through the flesh, with its radius, measured by the length along it. */
#ifndef SINEW_AUTORIG_STRAND_H
#define SINEW_AUTORIG_STRAND_H

#include "base/context.h"
#include "base/maths.h"

typedef struct bead {
    vec3 at;
    float radius, along;
    uint32_t ball; /* of the medial tree, or NONE */
} bead;

/* The functions that read one need it to have a bead. */
typedef LIST(bead) strand;

void strand_add(context *ctx, strand *to, vec3 at, float radius, uint32_t ball);
/* Adds the part of another between two lengths along it, with both ends; backward if `from` is the greater. */
void strand_add_part(context *ctx, strand *to, strand of, float from, float until);
strand strand_part(context *ctx, strand of, float from, float until);
/* Lengths past the ends give the ends. */
bead strand_at(strand of, float along);
/* The place on it whose ball's surface a point is least far outside, if `by_surface`; or else the nearest. */
bead strand_nearest(strand of, vec3 point, bool by_surface);
/* The unit vector from one length along it to another. */
vec3 strand_way(strand of, float from, float until);
float strand_mean_radius(strand of, float from, float until);
/* The first of the thickest beads between two lengths. */
bead strand_thickest(strand of, float from, float until);

static inline bead strand_end(strand of)
{
    return of.items[of.count - 1];
}
static inline float strand_length(strand of)
{
    return strand_end(of).along;
}

#endif
