/* The corners that stand at each vertex of a mesh. */
#ifndef SINEW_GEOM_ADJACENCY_H
#define SINEW_GEOM_ADJACENCY_H

#include "base/context.h"
#include "base/mesh.h"

/* Vertex v has the corners from corners[starts[v]] up to corners[starts[v + 1]]. */
typedef struct adjacency {
    uint32_t *starts, *corners;
} adjacency;

/* In scratch memory. */
adjacency adjacency_build(context *ctx, const mesh *of);
/* The corner at `from` whose edge runs to `to`, or NONE. */
uint32_t adjacency_edge(const adjacency *around, const mesh *of, uint32_t from, uint32_t to);

/* The vertex that the edge from the i-th listed corner runs to. On a closed mesh these are all the neighbours. */
static inline uint32_t adjacency_neighbour(const adjacency *around, const mesh *of, uint32_t i)
{
    return of->corners[corner_after(around->corners[i])];
}

/* For each vertex, the lowest vertex of its connected part; in scratch memory. */
uint32_t *mesh_parts(context *ctx, const mesh *of);
/* Drops the vertices that no triangle uses, and gives each one's old index, in scratch memory. */
uint32_t *mesh_compact(context *ctx, mesh *of);
/* Unit normals, weighted by each triangle's angle at the vertex. */
void mesh_vertex_normals(const mesh *of, vec3 *out);
/* The weights of a triangle's corners at its point nearest to `point`. */
vec3 triangle_nearest(vec3 a, vec3 b, vec3 c, vec3 point);

#endif
