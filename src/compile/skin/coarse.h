/* Where a skin of a few hundred facets spends them. */
#ifndef SINEW_SKIN_COARSE_H
#define SINEW_SKIN_COARSE_H

#include "compile/model/plan.h"
#include "geom/lines.h"

/* How many times shorter than on the trunk edges should be. `lips` is what a fine skin would ask for there. */
float coarse_detail(const plan *of, const shape *owner, vec3 point, float lips);

/* If `made` has too many slivers, raises the stiffness of the vertices of `fine` round them, and gives true. */
bool coarse_weigh_slivers(context *ctx, const mesh *made, const mesh *fine, float *stiffness);

/* The same, for a mouth whose outline has too few vertices left to open. */
bool coarse_weigh_lips(const plan *of, const lined_mesh *made, const lined_mesh *fine, float *stiffness);

/* The radius round an eye that takes in the corners of the facets that it sits in. */
float coarse_eye_reach(const mesh *made, const piece *eye);

#endif
