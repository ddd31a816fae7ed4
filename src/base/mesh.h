#ifndef SINEW_BASE_MESH_H
#define SINEW_BASE_MESH_H

#include "base/maths.h"

typedef struct mesh {
    vec3 *positions;
    uint32_t *corners; /* three a triangle, anticlockwise from outside */
    uint32_t vertex_count, triangle_count;
} mesh;

static inline const uint32_t *mesh_triangle(const mesh *of, uint32_t triangle)
{
    return of->corners + 3 * (uint64_t)triangle;
}

/* The corner after, and before, this one in its triangle. */
static inline uint32_t corner_after(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}
static inline uint32_t corner_before(uint32_t corner)
{
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

/* The normal, twice as long as the triangle's area. */
static inline vec3 triangle_normal(vec3 a, vec3 b, vec3 c)
{
    return v3_cross(v3_sub(b, a), v3_sub(c, a));
}

static inline vec3 mesh_normal(const mesh *of, uint32_t triangle)
{
    const uint32_t *corners = mesh_triangle(of, triangle);
    return triangle_normal(of->positions[corners[0]], of->positions[corners[1]], of->positions[corners[2]]);
}

/* These two need the room to be there already. */
static inline void mesh_add_triangle(mesh *to, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *corners = to->corners + 3 * (uint64_t)to->triangle_count++;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

static inline uint32_t mesh_add_vertex(mesh *to, vec3 position)
{
    to->positions[to->vertex_count] = position;
    return to->vertex_count++;
}

#endif
