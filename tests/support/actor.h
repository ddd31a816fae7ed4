/* A small figure whose motion is known exactly, saved as clip files in the ways that different makers save them. */
#ifndef SINEW_TESTS_ACTOR_H
#define SINEW_TESTS_ACTOR_H

#include "io/scene.h"

typedef enum actor_act { ACT_WALK, ACT_PUNCH, ACT_FALL } actor_act;
typedef enum actor_rest { REST_T, REST_A, REST_ANY } actor_rest;
typedef enum actor_names {
    NAMES_MIXAMO,
    NAMES_UNREAL,
    NAMES_BIPED,
    NAMES_RIGIFY,
    NAMES_VRM,
    NAMES_DAZ,
    NAMES_SMPL,
    NAMES_ACCLAIM,
    NAMES_FOREIGN,
    NAMES_NONE
} actor_names;

#define ACTOR_LEG 0.85f  /* metres */
#define ACTOR_SPEED 1.1f /* metres a second; a cycle lasts one second */
#define ACTOR_BLOW 0.6f  /* when the right fist is farthest out, and the jaw widest */

/* Zero is the plainest in every field: one second of walking on the spot, in metres, over a T pose. */
typedef struct actor {
    actor_act act;
    float seconds, wait;      /* it stands for `wait` before it acts */
    bool travels, calibrates; /* the second puts a T pose in the first frame */
    actor_rest rest;
    actor_names names;
    const char *prefix;
    float units;   /* to the metre */
    float heading; /* degrees */
    bool z_up, mirrored_names;
    bool wrapped;       /* units, axes and heading sit in a node above the hips, as exporters put them */
    bool odd_axes;      /* each joint has axes of its own; not for BVH */
    bool twist_bones;   /* in the middle of each upper arm and thigh */
    bool loose_feet;    /* they hang from the root */
    bool biped_parents; /* thighs on the spine, and collarbones on the neck */
    bool clutter;       /* long swinging hair, and IK targets */
    bool armless;
} actor;

/* The joints that tests ask about. Add ACTOR_RIGHT for the right side. */
enum {
    ACTOR_HIPS = 1,
    ACTOR_UPPER_ARM = 8,
    ACTOR_FOREARM,
    ACTOR_HAND,
    ACTOR_THIGH,
    ACTOR_SHIN,
    ACTOR_FOOT,
    ACTOR_RIGHT = 8
};

/* In metres, with +Y up and facing +Z, however it is saved. */
vec3 actor_joint(const actor *of, uint32_t joint, float time);
/* Keyed 30 times a second, with one clip named "act". */
scene *actor_scene(context *ctx, const actor *of);

/* A scene whose channels all share their times, as text in each format. */
bytes scene_as_gltf(context *ctx, const scene *from);
bytes scene_as_bvh(context *ctx, const scene *from);
/* Each node's rest rotation becomes a pre-rotation, as in rigs from Maya. */
bytes scene_as_fbx(context *ctx, const scene *from);

const char *base64_text(context *ctx, bytes data);

#endif
