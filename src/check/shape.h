/* What can be measured of a creature at rest. */
#ifndef SINEW_CHECK_SHAPE_H
#define SINEW_CHECK_SHAPE_H

#include "check/study.h"

/* How many vertices, edges or facets are at fault, and a vertex of one of them. */
typedef struct blemishes {
    uint32_t count, vertex;
} blemishes;

typedef struct shape_measures {
    uint64_t triangles;
    uint32_t texture_side; /* the greatest of any PNG; 0 without one */
    uint32_t skin_parts;
    uint32_t stray_vertex; /* of the smallest part */
    blemishes bad_edges[LAYER_COUNT], slivers[LAYER_COUNT], bad_weights;
    bool has_more_weights;
    float volume;
    float atlas_percent;    /* negative without a colour texture */
    float filtered_percent; /* with the texel round each chart that filtering reads, where texels are large */
    uint32_t loose_pieces;
} shape_measures;

shape_measures shape_measure(context *ctx, const study *of);
/* Fills in the two percentages; `texture_side` must be known. */
void coverage_measure(context *ctx, const subject *of, shape_measures *into);

typedef struct contrast {
    float difference; /* hundredths of Oklab, with gloss as a fourth axis */
    vec3 skin, wall;  /* the linear colours between which it was measured */
} contrast;

/* Between the typical patch of skin and the walls that are most like it. The expectation must have walls. */
contrast contrast_measure(context *ctx, const study *of);

#endif
