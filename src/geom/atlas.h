/* Unwraps a triangle mesh into charts and packs them into a rectangle. */
#ifndef SINEW_GEOM_ATLAS_H
#define SINEW_GEOM_ATLAS_H

#include "base/context.h"
#include "base/maths.h"

typedef struct atlas_input {
    const vec3 *positions;
    uint32_t vertex_count;
    const uint32_t *corners; /* three a triangle, anticlockwise; a manifold of one or more parts */
    uint32_t triangle_count;
    const uint32_t *groups; /* for each triangle; no chart spans two groups */
    const float *densities; /* for each group: texels to a length, relative to the others */
    uint32_t width, height; /* texels */
    uint32_t padding;       /* the least number of texels between two charts; half of it to the edge */
} atlas_input;

typedef struct atlas {
    vec2 *corner_texels; /* for each corner, with y down; equal to the bit where a chart shares a vertex */
    uint32_t *charts;    /* for each triangle */
    uint32_t chart_count;
} atlas;

/* No two triangles overlap, and none is mirrored: seen with y down, each still runs anticlockwise. A vertex has one
 * place in each chart. Where the padding would leave the charts next to no room, it is halved until they fit. */
atlas atlas_unwrap(context *ctx, const atlas_input *input);

#endif
