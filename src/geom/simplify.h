/* Collapses edges by quadric error (Garland and Heckbert, 1997), with the regulariser of probabilistic quadrics
 * (Trettner and Kobbelt, 2020), which keeps triangles even. */
#ifndef SINEW_GEOM_SIMPLIFY_H
#define SINEW_GEOM_SIMPLIFY_H

#include "geom/lines.h"

/* Works in place until the triangles, plus `cut_cost` for each vertex on a cut, are at most `target`.
 * The mesh stays manifold and keeps its lines. `weights` multiply each vertex's error.
 * Gives the count that it reached, which is over the target only if no edge could go. */
uint32_t simplify(context *ctx, lined_mesh *of, const float *weights, uint32_t target, uint32_t cut_cost);

#endif
