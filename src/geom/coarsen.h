/* A mesh with about a quarter of another's triangles, made at once from some of its vertices. It keeps the shape only
 * roughly and need not be manifold: it is for solving a problem in broad strokes first. */
#ifndef SINEW_GEOM_COARSEN_H
#define SINEW_GEOM_COARSEN_H

#include "geom/adjacency.h"

typedef struct coarse_mesh {
    mesh mesh;
    uint32_t *vertex_sources, *triangle_sources; /* in the fine mesh, both rising */
    uint32_t *stand_ins;                         /* for each fine vertex, a coarse one that is it or is next to it */
} coarse_mesh;

/* In scratch memory. */
coarse_mesh coarsen(context *ctx, const mesh *fine, const adjacency *around);

#endif
