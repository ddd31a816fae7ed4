/* What a build knows about its GLB that the GLB does not say: what was meant, and where it was written.
 * Any part may be left zero, and its check is then skipped. Lengths are metres, as in the GLB. */
#ifndef SINEW_CHECK_EXPECTATION_H
#define SINEW_CHECK_EXPECTATION_H

#include "base/context.h"
#include "base/maths.h"

typedef struct expected_bone {
    const char *name; /* its node's */
    place at;
} expected_bone;

typedef struct expected_piece {
    const char *name; /* such as "spikes[14]" */
    place at;
    uint32_t triangle_count; /* the pieces mesh holds each piece's triangles in a row */
} expected_piece;

typedef struct expected_clip {
    const char *name;
    place at;
    uint32_t frame_count;
    /* These two hold bone_count items for each frame. */
    const quat *rotations; /* what the pose function gives, each against its parent */
    const bool *planted;   /* true for a Foot or Hand bone whose sole is meant to be on the floor */
    bool written;          /* in a clip file of our own, and not taken from a glTF, BVH or FBX file */
} expected_clip;

typedef struct expected_budget {
    uint32_t most;
    place at;
} expected_budget;

typedef struct waiver {
    const char *check; /* a finding's code, such as "skin.sheet" */
    const char *clip;  /* NULL for a check that looks at no clip */
    const char *reason;
    place at;
} waiver;

/* The level that the creature must stand out from. */
typedef struct expected_walls {
    const vec3 *colours; /* linear */
    uint32_t colour_count;
    bytes picture; /* a PNG or JPEG file */
    float roughness;
    place at;
} expected_walls;

/* A built head, to try as a child of HeadSocket. */
typedef struct expected_head {
    const char *name;
    bytes glb;
    place at;
} expected_head;

typedef struct expectation {
    const char *file; /* named by findings that have no better place */
    const expected_bone *bones;
    const expected_piece *pieces;
    const expected_clip *clips;
    const waiver *waivers;
    const expected_head *heads;
    uint32_t bone_count, piece_count, clip_count, waiver_count, head_count;
    expected_budget triangles, joints, texture;
    expected_walls walls;
} expectation;

#endif
