/* A creature as a renderer takes it, still in the modelled pose and the file's own lengths. */
#ifndef SINEW_MODEL_LOOK_H
#define SINEW_MODEL_LOOK_H

#include "compile/model/skin.h"

typedef struct surface {
    mesh mesh;         /* split at texture seams */
    uint32_t *origins; /* the skin's vertex for each; NULL for the pieces */
    vec3 *normals;
    weights *weights;
    vec3 *tangents; /* these two are NULL in a draft */
    vec2 *uvs;
    bool *mirrored; /* where the UVs are, so that a tangent's w is -1; NULL if they nowhere are */
    vec3 *colours;  /* linear; only in a draft, or with `alphas` */
    float *alphas;  /* of the colours; NULL for 1 */
    bool *clear;    /* the triangles that are seen through; NULL if none is */
} surface;

enum { SURFACE_SKIN, SURFACE_PIECES, SURFACE_TONGUE, SURFACE_MEMBRANE, SURFACES };
enum { MAP_COLOUR, MAP_NORMAL, MAP_OCCLUSION_ROUGHNESS_METAL, MAP_EMISSIVE, MAPS };

typedef struct look {
    surface surfaces[SURFACES]; /* an empty one has no triangles */
    uint8_t *maps[MAPS];        /* red, green and blue; NULL in a draft, and the last if nothing glows */
    uint8_t *opacity;           /* the colour map's alpha, in the red of a map like those; NULL if all is opaque */
    uint32_t map_side;
    bool has_metal;            /* somewhere in the maps */
    float roughness, metallic; /* these three are the skin's, for a draft */
    vec3 emissive;
} look;

/* The maps and then the opacity, for what treats all texels alike. Any may be NULL. */
enum { PLANES = MAPS + 1 };
static inline uint8_t *look_plane(const look *of, uint32_t plane)
{
    return plane < MAPS ? of->maps[plane] : of->opacity;
}

#endif
