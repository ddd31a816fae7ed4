/* A loaded creature. Each item starts with its public struct, and goes on with what posing needs. */
#ifndef SINEW_RUNTIME_CREATURE_H
#define SINEW_RUNTIME_CREATURE_H

#include "base/transform.h"
#include "codec/scene.h"
#include "sinew.h"

enum { MOST_MODES = 8, MOST_SOLE_POINTS = 28, MOST_SEGMENTS = 32 };
enum { MODE_PLANTED };

/* A turn and then a move, with no scale. */
typedef struct rigid {
    quat turn;
    vec3 at;
} rigid;

#define NO_RIGID ((rigid){{0, 0, 0, 1}, {0, 0, 0}})

typedef enum bone_duty { DUTY_OTHER, DUTY_SPINE, DUTY_NECK, DUTY_DIGIT, DUTY_HELPER } bone_duty;

typedef struct creature_bone {
    sinew_bone shown;
    bone_duty duty;
    uint32_t limb;       /* or NONE */
    float length, girth; /* girth is the skin's mean distance from it */
    uint32_t follows;    /* a helper turns by these shares of that bone's swing and twist */
    float swing, twist;
} creature_bone;

/* A vertex that may be a foot's lowest, in the axes of each bone of the foot that holds it. */
typedef struct sole_point {
    uint32_t bones[4];
    float weights[4];
    vec3 places[4];
} sole_point;

typedef struct creature_limb {
    sinew_limb shown;
    uint32_t girdle, end, toes; /* or NONE */
    uint32_t segments[MOST_SEGMENTS], segment_count;
    const uint32_t *bones; /* all of them, parents first */
    uint32_t bone_count;
    float length;  /* of the long bones together */
    bool has_palm; /* the next three are in the hand's axes */
    vec3 palm, palm_normal, palm_across;
    /* Legs: */
    const sole_point *sole;
    uint32_t sole_count;
    float longest;     /* from hip to ankle, when straightest */
    float foot_radius; /* along the floor */
    rigid standing;    /* the foot, in the first frame of idle */
    vec3 hip;          /* as it stands */
    vec3 sole_middle;  /* from the ankle, as it stands */
} creature_limb;

typedef struct creature_clip {
    sinew_clip shown;
    const sinew_event *events;
    bool afloat; /* it leaves the ground for good, or never touches it */
} creature_clip;

typedef struct creature_jaw {
    uint32_t bone;
    quat shut;
    float gape;
} creature_jaw;

/* A foot in one frame of a gait, on a creature that travels steadily. */
typedef struct foot_key {
    rigid foot;
    float clearance;
} foot_key;

/* One leg's step in a gait. Times are shares of the clip. */
typedef struct footfall {
    float lift, swing; /* when it leaves the floor, and for how long */
    vec3 middle;       /* where the ankle lands, as the body sees that spot halfway through the stance */
    float trails;      /* how far behind that the ankle is as it lifts */
    float borne;       /* the share of a stride that the body covers during the stance */
    float lurch;       /* the strides by which the body is ahead, halfway through the stance */
    const foot_key *keys;
} footfall;

typedef struct creature_gait {
    uint32_t clip;    /* NONE in the one made up for a creature that has none */
    uint32_t strides; /* in the clip */
    float seconds;    /* of a stride */
    float speed;
    vec3 way;
    float offset;    /* added to the walker's phase, so that all gaits have the first leg down together */
    bool by_speed;   /* it is chosen without being asked for */
    bool lurches;    /* its travel is uneven */
    footfall *falls; /* for each of the creature's legs */
} creature_gait;

typedef struct creature_mode {
    const char *name;
    uint32_t clip; /* or NONE */
    float held;    /* the moment to hold, in a clip that does not loop */
    bool afloat;
    float slowest; /* the least share of its own pace at which the clip plays */
} creature_mode;

struct sinew_creature {
    context memory; /* its own, so that the file and its parsing can be freed */
    sinew_mesh *meshes;
    sinew_material *materials;
    sinew_texture *textures;
    creature_bone *bones;
    creature_limb *limbs;
    creature_clip *clips;
    uint32_t mesh_count, material_count, texture_count, bone_count, limb_count, clip_count;
    /* The bones again, packed for the inner loops: */
    uint32_t *parents;
    transform *binds;
    float *inverse_binds;
    /* All that follows is empty in another maker's file. */
    bool rigged;
    uint32_t hips;
    uint32_t *heads, head_count;
    creature_jaw *jaws;
    uint32_t jaw_count;
    uint32_t *legs, leg_count; /* limbs */
    creature_gait *gaits;      /* at least one */
    uint32_t gait_count;
    creature_mode modes[MOST_MODES];
    uint32_t mode_count;
    uint32_t idle;                 /* or NONE */
    bool floats;                   /* it never stands */
    float size;                    /* the greatest dimension, as it stands */
    float lowest;                  /* of its skin, as it stands */
    float hips_height;             /* as it stands */
    float leg_length;              /* the shortest; or else a quarter of its size */
    bounds support;                /* what it stands on */
    bool crawls;                   /* it has no legs, and slides along its own track */
    float pitch_share, roll_share; /* of a slope, that the trunk takes */
    float most_drop;               /* how far the trunk may sink for a foot to reach */
    float spacing;                 /* between its nearest two feet */
};

/* Memory that lasts as long as the creature. */
#define KEEP(ctx, creature, type, count) ((type *)creature_keep(ctx, &(creature)->memory, count, sizeof(type)))
void *creature_keep(context *ctx, context *memory, size_t count, size_t size) __attribute__((returns_nonnull));
const char *creature_keep_text(context *ctx, sinew_creature *in, const char *text);

/* Sets `*made` as soon as there is anything to free, so that the caller can do so after a failure. */
void creature_load(context *ctx, bytes glb, const char *path, sinew_creature **made);
void creature_release(sinew_creature *which);

uint32_t creature_find_bone(const sinew_creature *in, const char *name);
uint32_t creature_find_clip(const sinew_creature *in, const char *name);
/* True also when `lower` is `upper`. */
bool creature_descends(const sinew_creature *in, uint32_t lower, uint32_t upper);

static inline const transform *creature_frame(const sinew_creature *of, const sinew_clip *clip, uint32_t frame)
{
    return (const transform *)(const void *)clip->frames + (size_t)frame * of->bone_count;
}

static inline vec3 rigid_point(rigid by, vec3 point)
{
    return v3_add(by.at, quat_rotate(by.turn, point));
}
static inline vec3 rigid_local(rigid in, vec3 point)
{
    return quat_rotate(quat_inverse(in.turn), v3_sub(point, in.at));
}
static inline rigid rigid_child(rigid parent, const transform *local)
{
    return (rigid){quat_mul(parent.turn, local->rotation), rigid_point(parent, local->translation)};
}

/* Close to quat_slerp and far quicker: a straight blend, with its share bent to even out the pace. */
static inline quat quat_blend(quat a, quat b, float share)
{
    float alike = quat_dot(a, b);
    share += (1 - fabsf(alike)) * (1.0f / 3) * share * (1 - share) * (1 - 2 * share);
    float keep = 1 - share, take = copysignf(share, alike);
    quat sum = {a.x * keep + b.x * take, a.y * keep + b.y * take, a.z * keep + b.z * take, a.w * keep + b.w * take};
    return quat_scale(sum, 1 / sqrtf(quat_dot(sum, sum)));
}

#endif
