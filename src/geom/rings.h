/* A manifold mesh as each vertex's neighbours in anticlockwise order. Collapsing an edge then touches only the rings
 * round it, and a ring of the usual size is one row of lanes. */
#ifndef SINEW_GEOM_RINGS_H
#define SINEW_GEOM_RINGS_H

#include "base/context.h"
#include "base/mesh.h"

enum { RING_ROW = 16 };

typedef struct rings {
    uint32_t *pool;   /* each ring has whole rows to itself, and NONE where they are spare */
    uint32_t *starts; /* for each vertex, in the pool */
    uint32_t *counts; /* 0 for a vertex that is gone */
    uint32_t outside; /* one past the last vertex: it closes the ring of each vertex on a border, and has none itself */
} rings;

static inline uint32_t *ring_of(const rings *of, uint32_t vertex)
{
    return of->pool + of->starts[vertex];
}

/* In scratch memory. */
rings rings_of_mesh(context *ctx, const mesh *from);
/* Replaces the mesh's triangles, which must have been at least as many. */
void rings_to_triangles(const rings *from, mesh *to);

#endif
