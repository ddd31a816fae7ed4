/* A loaded creature: an asset's skeleton, its clips baked to even frames, the arrays that sinew.h shows, and what
 * walking needs to know of its shape. */
#ifndef SINEW_RUNTIME_CREATURE_H
#define SINEW_RUNTIME_CREATURE_H

#include "anim/clearance.h"
#include "anim/sample.h"

enum { MOST_MODES = 8, MOST_SOLE_POINTS = 28 };
enum { MODE_PLANTED };

/* A vertex that may be the lowest, in the axes of each bone that holds it. */
typedef struct skin_vertex {
    uint32_t bones[4];
    float weights[4];
    vec3 places[4];
} skin_vertex;

static inline vec3 skin_vertex_place(const skin_vertex *of, const rigid *placed)
{
    vec3 sum = v3(0, 0, 0);
    for (uint32_t k = 0; k < 4; k++)
        if (of->weights[k] > 0)
            sum = v3_step(sum, rigid_point(placed[of->bones[k]], of->places[k]), of->weights[k]);
    return sum;
}

typedef struct creature_leg {
    uint32_t limb;
    struct limb chain; /* a copy of that limb */
    const skin_vertex *sole;
    uint32_t sole_count;
    float longest;     /* from hip to ankle, when straightest */
    float foot_radius; /* along the floor */
    uint32_t fellow;   /* the leg that stands across from it, or NONE */
    float width;       /* at its widest below the thigh, with room to pass */
    rigid standing;    /* the foot, in the first frame of idle */
    vec3 hip;          /* as it stands */
    vec3 sole_middle;  /* from the ankle, as it stands */
} creature_leg;

/* The outermost vertices of the skin that goes with a bone, in that bone's axes. */
typedef struct hull {
    const vec3 *points;      /* were they fixed to it */
    const skin_vertex *skin; /* as they are held */
    uint32_t count;
    vec3 middle;
    float radius;
} hull;

typedef struct creature_clip {
    sinew_clip shown;
    const sinew_event *events;
    const float *face; /* FACE_VALUES a frame, or NULL */
    bool afloat;       /* it leaves the ground for good, or never touches it */
    bool once;   /* an action plays it through and goes on, as it does any whose file does not say that it loops */
    bool final;  /* a death */
    bool walked; /* a loop that walking plays by itself */
    /* Nodes of the graph; see graph.h. */
    uint32_t begins; /* where a one-shot can start, with any one-shots that it must follow; NONE for anywhere */
    uint32_t ends;   /* where it leaves the creature, with any that must follow it; NONE for where it was */
} creature_clip;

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
    float offset;            /* added to the walker's phase, so that all gaits have the first leg down together */
    bool by_speed;           /* it is chosen without being asked for */
    bool by_way;             /* the same, but only to go the way that it does */
    bool lurches;            /* its travel is uneven */
    float least_stance;      /* the share of its stances that is left at speed */
    float slowest;           /* the share of its speed at which it gives way to a slower gait */
    float shortest, longest; /* the shares of its stride with which it meets the gaits on either side */
    float shortening;        /* the power of the speed that takes its stride to the slower gait's */
    footfall *falls;         /* for each of the creature's legs */
} creature_gait;

/* The ways of going in water or air that may each have a clip. */
typedef enum stroke { STROKE_USUAL, STROKE_STILL, STROKE_FAST, STROKE_BACK, STROKE_GLIDE, STROKE_COUNT } stroke;

typedef struct creature_mode {
    const char *name;
    uint32_t clips[STROKE_COUNT]; /* any may be NONE */
    float held;                   /* the moment to hold, in a clip that does not loop */
    bool afloat;
    float slowest; /* the least share of its own pace at which the clip plays */
} creature_mode;

struct sinew_creature {
    bool wears_face; /* some clip has values for a separate head */
    context memory;  /* its own, so that the file and its parsing can be freed */
    sinew_mesh *meshes;
    sinew_material *materials;
    sinew_texture *textures;
    sinew_bone *bones;
    sinew_limb *limbs;
    creature_clip *clips;
    uint32_t mesh_count, material_count, texture_count, clip_count;
    struct skeleton rig; /* its size is measured as it stands */
    float *inverse_binds;
    sinew_clip bind_clip; /* holds the bind pose */
    /* All that follows is empty in another maker's file. */
    bool rigged;
    uint32_t hips;
    const spring *springs;
    uint32_t spring_count;
    creature_leg *legs;
    uint32_t leg_count;
    creature_gait *gaits; /* at least one */
    uint32_t gait_count;
    creature_mode modes[MOST_MODES];
    uint32_t mode_count;
    uint32_t first_mode;           /* in which a pose starts */
    uint32_t idle;                 /* or NONE; for one that idles on the wing and can land, `perch` */
    bool floats;                   /* it never stands */
    float lowest;                  /* of its skin, as it stands */
    float hips_height;             /* as it stands */
    float leg_length;              /* the shortest; or else a quarter of its size */
    bounds support;                /* what it stands on */
    bool crawls;                   /* it has no legs, and slides along its own track */
    float pitch_share, roll_share; /* of a slope, that the trunk takes */
    float most_drop;               /* how far the trunk may sink for a foot to reach */
    float spacing;                 /* between its nearest two feet */
    clearance flesh;               /* its solids are NULL if it has no ragdoll */
    const hull *hulls;             /* for each bone */
};

/* Memory that lasts as long as the creature. */
#define KEEP(ctx, creature, type, count) ((type *)creature_keep(ctx, &(creature)->memory, count, sizeof(type)))
void *creature_keep(context *ctx, context *memory, size_t count, size_t size) __attribute__((returns_nonnull));
const char *creature_keep_text(context *ctx, sinew_creature *in, const char *text);

/* Sets `*made` as soon as there is anything to free, so that the caller can do so after a failure. */
void creature_load(context *ctx, bytes glb, const char *path, sinew_creature **made);
void creature_release(sinew_creature *which);

uint32_t creature_find_clip(const sinew_creature *in, const char *name);

/* NONE gives the bind pose. */
static inline instant creature_instant(const sinew_creature *of, uint32_t clip, float time)
{
    return instant_at(clip == NONE ? &of->bind_clip : &of->clips[clip].shown, of->rig.bone_count, time);
}
/* How far a game has moved the creature by then, and turned it in degrees. */
static inline vec3 clip_travel_at(const sinew_clip *clip, const instant *at)
{
    const float *travel = clip->travel + 3 * (size_t)at->frame;
    return v3_mix(v3_load(travel), v3_load(travel + 3), at->share);
}
static inline float clip_turn_at(const sinew_clip *clip, const instant *at)
{
    return mix(clip->turn[at->frame], clip->turn[at->frame + 1], at->share);
}
/* From its first frame to its last. */
static inline vec3 clip_whole_travel(const sinew_clip *clip)
{
    return v3_sub(v3_load(clip->travel + 3 * (size_t)(clip->frame_count - 1)), v3_load(clip->travel));
}
static inline const transform *creature_frame(const sinew_creature *of, const sinew_clip *clip, uint32_t frame)
{
    return (const transform *)(const void *)clip->frames + (size_t)frame * of->rig.bone_count;
}
static inline bool creature_bone_is_of(const sinew_creature *of, uint32_t bone, sinew_role role)
{
    return of->rig.bones[bone].limb != NONE && of->rig.limbs[of->rig.bones[bone].limb].role == role;
}

#endif
