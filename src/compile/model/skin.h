/* The triangles of a creature, as modelled: mouth shut, in the file's own lengths. */
#ifndef SINEW_MODEL_SKIN_H
#define SINEW_MODEL_SKIN_H

#include "base/mesh.h"
#include "compile/model/body.h"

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

/* A vertex's label: all that rig and motion know of how it came to be. */
typedef struct skin_mark {
    uint32_t bone; /* whose flesh it is; NONE inside a mouth and in a membrane */
    zone zone;
    uint32_t head;    /* the one whose jaw may move it, or NONE */
    float jaw;        /* the jaw's share of what the head holds */
    bool by_lips;     /* outer skin that is near enough to that head's lips to stay with the teeth */
    bool tied;        /* in a membrane: it lies on a bone, and must stay there */
    vec2 in_membrane; /* 1 at its first rib, 2 at the next and so on; and from 0 at the wrist to 1 at its free edge */
    vec2 from_wrist;  /* in lengths: across the panels, and outward */
    float shade;      /* for paint alone, in a mouth: 0 leaves the lining's colour as it is, and 1 is black */
    uint32_t shape;   /* for paint alone: the metaball that made it, where it has a bone */
    bool hard;        /* it is of a plate or a stone, and goes with its bone alone */
} skin_mark;

/* Where a rigid piece, such as an eye, a horn or a claw, stands on the skin. */
typedef struct piece_anchor {
    vec3 base, tip;
    float radius;
    uint32_t bone; /* that it is fixed to or tips, or NONE */
    bool is_eye;
    vec3 root;
    float claw_root; /* how far that lies behind the base; 0 unless it is a claw */
    vec3 belly;      /* past its middle, where a curved one bulges most */
} piece_anchor;

typedef struct skin {
    mesh mesh;
    skin_mark *marks;
    /* The closed surface comes first in both lists; then come tongues, and last membranes. */
    uint32_t closed_vertices, closed_triangles;
    uint32_t membrane_triangles;
    bool symmetric; /* about x = 0, as its skeleton is */
    LIST(piece_anchor) anchors;
    bool is_own; /* a user's, so open, in parts and of any fineness */
} skin;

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
/* Shares are whole 65536ths, so that they sum to exactly 1 in any arithmetic. */
weights weights_rounded(weights from);
static inline weights weights_of_bone(uint32_t bone_index)
{
    return (weights){{(uint16_t)bone_index}, {1}};
}

#endif
