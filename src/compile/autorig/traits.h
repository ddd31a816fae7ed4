/* What a branch's shape says of it, whichever way is up. */
#ifndef SINEW_AUTORIG_TRAITS_H
#define SINEW_AUTORIG_TRAITS_H

#include "compile/autorig/figure.h"

static const float LEAST_CELLS = 4; /* that anything stands clear by */
/* A limb that has this share of the flesh, and is this many of the trunk's radii long, is no ear or horn. */
static const float MAJOR_SHARE = 0.02f, MAJOR_LENGTH = 2.2f;
static const float FLAT_WING = 2.7f; /* see branch.flatness */

/* True if it stands out too far to be a lump or a corner. */
bool branch_stands_out(const figure *in, const branch *of);
/* True if it does so by this many of the trunk's radii, and has a twin. */
bool branch_is_long(const figure *in, const branch *of, float radii);
bool branch_is_major(const figure *in, const branch *of);
/* How many tips fork from its outer half. */
uint32_t branch_fingers(const branch *of);
/* From 0 for a spike to 1 for what is plainly a limb, by its bulk or its length. */
float branch_substance(const figure *in, const branch *of);
/* True if it ends in a swollen or a forked claw. */
bool branch_has_claw(const branch *of);
/* True if it is so unlike its twin that one of them must hold something. */
bool branch_holds_prop(const figure *in, const branch *of);
/* The least height of its skin. */
float branch_lowest(const branch *of, vec3 up);

/* At a share of the way from where it leaves the trunk to its tip. */
static inline bead branch_at(const branch *of, float share)
{
    return strand_at(of->path, of->start + share * of->length);
}
static inline vec3 branch_span(const branch *of)
{
    return v3_sub(branch_at(of, 1).at, branch_at(of, 0).at);
}

#endif
