/* A figure of 10 cm cubes, 2 m tall, with a GLB writer of its own. It passes every check until a test harms it, and
 * its faults have sizes that are known exactly, whatever the real stages do. */
#ifndef SINEW_TESTS_PUPPET_H
#define SINEW_TESTS_PUPPET_H

#include "check/expectation.h"
#include "support/building.h"

/* Each right bone is PUPPET_SIDE after the left one. */
enum {
    PUPPET_ROOT,
    PUPPET_HIPS,
    PUPPET_CHEST,
    PUPPET_HEAD,
    PUPPET_JAW,
    PUPPET_TONGUE,
    PUPPET_SOCKET,
    PUPPET_ARM,
    PUPPET_FOREARM,
    PUPPET_HAND,
    PUPPET_LEG,
    PUPPET_FOOT,
    PUPPET_SIDE = PUPPET_FOOT + 1 - PUPPET_ARM,
    PUPPET_BONES = PUPPET_FOOT + 1 + PUPPET_SIDE
};

enum { PUPPET_FRAMES = 31, PUPPET_MOST_CLIPS = 4, PUPPET_MOST_PIECES = 8, PUPPET_BONE_LINE = 100 };

typedef struct puppet_vertex {
    vec3 position;
    uint8_t bones[4];
    float weights[4];
} puppet_vertex;

typedef struct puppet_mesh {
    const char *name;
    LIST(puppet_vertex) vertices;
    LIST(uint32_t) corners;
    bool has_more_weights; /* it is written with a second set */
} puppet_mesh;

/* One second long. Bones rest unturned, so a turn is about the world's axes. */
typedef struct puppet_clip {
    const char *name;
    const char *extras; /* JSON, or NULL */
    quat turns[PUPPET_FRAMES][PUPPET_BONES];
    vec3 shifts[PUPPET_FRAMES][PUPPET_BONES];
    bool planted[PUPPET_FRAMES][PUPPET_BONES];
} puppet_clip;

typedef struct puppet {
    puppet_mesh skin, pieces, extra; /* `extra` is written if it has a name */
    puppet_clip clips[PUPPET_MOST_CLIPS];
    uint32_t clip_count;
    vec3 colour; /* linear */
    float roughness;
    float uv_reach; /* the side of the square of the texture that is used */
    float scale;    /* on every length, as it is written */
    expected_piece piece_notes[PUPPET_MOST_PIECES];
    uint32_t piece_count;
} puppet;

/* Stands in a T, and has an idle in which the head nods. */
puppet *puppet_make(context *ctx);
/* The head nods, and nothing else moves. */
puppet_clip *puppet_add_clip(puppet *to, const char *name, const char *extras);
/* These grow from nothing at the clip's ends to their whole in frame 15. */
void puppet_turn(puppet_clip *in, uint32_t bone, vec3 axis, float degrees);
void puppet_shift(puppet_clip *in, uint32_t bone, vec3 shift);

/* A closed box, wholly on one bone. */
void puppet_add_box(context *ctx, puppet_mesh *to, vec3 low, vec3 high, uint32_t bone);
/* The same as a piece, written on line 10 for the first, 11 for the second, and so on. */
void puppet_add_piece(context *ctx, puppet *to, const char *name, vec3 low, vec3 high, uint32_t bone);

bytes puppet_glb(context *ctx, const puppet *of);
/* As it is now, in the file "puppet.jsonc". Bone b is written on line PUPPET_BONE_LINE + b. */
expectation puppet_expectation(context *ctx, const puppet *of);

/* Runs the checks as a build does. `report` holds the measures. */
built check_as_built(context *ctx, bytes glb, const expectation *expected);
built puppet_check(context *ctx, const puppet *of);

#endif
