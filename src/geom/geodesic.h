/* Distances along a closed mesh's edges, by Dijkstra's method. */
#ifndef SINEW_GEOM_GEODESIC_H
#define SINEW_GEOM_GEODESIC_H

#include "geom/adjacency.h"

/* `distances` comes in with FAR for every vertex but the sources. Those further than `limit` may stay FAR. */
void geodesic_spread(context *ctx, const mesh *of, const adjacency *around, float *distances, float limit);

/* To the border between the vertices that are `inside` and the rest, from both sides; in scratch memory. */
float *geodesic_to_border(context *ctx, const mesh *of, const adjacency *around, const bool *inside, float limit);

#endif
