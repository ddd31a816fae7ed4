/* The triangles of a creature, as modelled: mouth shut, in the file's own lengths. */
#ifndef SINEW_MODEL_SKIN_H
#define SINEW_MODEL_SKIN_H

#include "base/context.h"
#include "base/mesh.h"

typedef enum zone {
    ZONE_SKIN,
    ZONE_CHEEK, /* on the mouth's outline, where the lips do not part */
    ZONE_LIP,
    ZONE_INNER_LIP,
    ZONE_GUM,
    ZONE_THROAT,
    ZONE_TONGUE,
    ZONE_MEMBRANE
} zone;

typedef struct skin_mark {
    uint32_t shape; /* the one that made the skin here; NONE inside a mouth */
    zone zone;
    uint32_t mouth;   /* the one whose jaw moves it, or NONE */
    float jaw;        /* the jaw's share of what the head holds */
    bool tied;        /* in a membrane: it lies on a bone, and must stay there */
    vec2 in_membrane; /* 1 at its first rib, 2 at the next and so on; and from 0 at the wrist to 1 at its free edge */
    vec2 from_wrist;  /* in lengths: across the panels, and outward */
} skin_mark;

typedef struct skin {
    mesh mesh;
    skin_mark *marks;
    /* The closed surface comes first in both lists; then come tongues, and last membranes. */
    uint32_t closed_vertices, closed_triangles;
    uint32_t membrane_triangles;
} skin;

/* Largest first, summing to 1. */
typedef struct weights {
    uint8_t bones[4];
    float shares[4];
} weights;

/* All of a piece's vertices have the same weights, so that it moves whole. */
typedef struct piece_run {
    uint32_t first_vertex, vertex_count, first_triangle, triangle_count;
    weights weights;
} piece_run;

typedef struct piece_meshes {
    mesh mesh;
    vec3 *normals;
    vec2 *swatch_places; /* 0 to 1 within the material's swatch */
    piece_run *runs;     /* one for each piece */
    uint32_t run_count;
} piece_meshes;

/* The four largest of `shares`, one for each bone. The fifth is taken off them all, so that weights change
 * smoothly where one bone takes another's place. */
weights weights_from_shares(const float *shares, uint32_t bone_count);
static inline weights weights_of_bone(uint32_t bone_index)
{
    return (weights){{(uint8_t)bone_index}, {1}};
}

#endif
