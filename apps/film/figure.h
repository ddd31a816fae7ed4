/* Triangles ready to draw: posed, and in the room's own metres. */
#ifndef SINEW_FILM_FIGURE_H
#define SINEW_FILM_FIGURE_H

#include "base/transform.h"
#include "io/png.h"

typedef enum map_kind { MAP_COLOUR, MAP_NORMAL, MAP_ROUGHNESS, MAP_OCCLUSION, MAP_EMISSIVE, MAP_KINDS } map_kind;

typedef struct shading {
    sinew_material material;
    const sinew_texture *maps[MAP_KINDS]; /* any may be NULL */
} shading;

/* A run of indices that are shaded alike. */
typedef struct submesh {
    uint32_t first, count;
    shading shading;
} submesh;

typedef struct vertex {
    vec3 position, normal, tangent;
    float handedness;
    vec2 uv;
    vec3 tint;
    float alpha;
} vertex;

typedef struct figure {
    LIST(vertex) vertices;
    LIST(uint32_t) indices;
    LIST(submesh) submeshes;
} figure;

/* Adds a submesh for each of the creature's meshes. The vertices have no place until they are posed. */
void figure_add_creature(context *ctx, figure *to, const sinew_creature *creature);
/* For a file that gives none, works out the normals or tangents of a submesh's `vertices`, which must be 0. */
void figure_derive_directions(figure *of, const submesh *run, vertex *vertices, uint32_t count, bool normals,
                              bool tangents);

/* The alpha under which a surface casts no shadow. */
static inline float shading_cutoff(const shading *of)
{
    return of->material.alpha_mode == SINEW_ALPHA_MASK ? of->material.alpha_cutoff : 0.5f;
}

static inline bounds figure_bounds(const figure *of, bounds box)
{
    for (uint32_t i = 0; i < of->vertices.count; i++)
        box = bounds_with(box, of->vertices.items[i].position);
    return box;
}

#endif
