/* Distances along a closed mesh's edges, by Dijkstra's method. */
#ifndef SINEW_GEOM_GEODESIC_H
#define SINEW_GEOM_GEODESIC_H

#include "geom/adjacency.h"

/* To the border between the vertices that are `inside` and the rest, from both sides; in scratch memory.
 * Vertices further than `limit` may be given as FAR. */
float *geodesic_to_border(context *ctx, const mesh *of, const adjacency *around, const bool *inside, float limit);

#endif
