/* Triangles ready to draw: posed, and in the room's own metres. */
#ifndef SINEW_FILM_FIGURE_H
#define SINEW_FILM_FIGURE_H

#include "base/maths.h"
#include "codec/png.h"
#include "codec/scene.h"

typedef enum map_kind { MAP_COLOUR, MAP_NORMAL, MAP_ROUGHNESS, MAP_OCCLUSION, MAP_EMISSIVE, MAP_KINDS } map_kind;

typedef struct finish {
    vec3 colour, emissive;
    float metallic, roughness, normal_scale, occlusion_strength;
    const image *maps[MAP_KINDS]; /* any may be NULL */
    scene_sampler samplers[MAP_KINDS];
    bool double_sided;
} finish;

/* A run of indices with one finish. */
typedef struct patch {
    uint32_t first, count;
    finish finish;
} patch;

typedef struct vertex {
    vec3 position, normal, tangent;
    float handedness;
    vec2 uv;
    vec3 tint;
} vertex;

typedef struct figure {
    LIST(vertex) vertices;
    LIST(uint32_t) indices;
    LIST(patch) patches;
} figure;

static inline bounds figure_bounds(const figure *of, bounds box)
{
    for (uint32_t i = 0; i < of->vertices.count; i++)
        box = bounds_with(box, of->vertices.items[i].position);
    return box;
}

#endif
