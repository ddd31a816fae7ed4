/* What the checks share: the creature as studied at rest, and the tallies that each reel of frames adds to.
 * Measuring runs in jobs and reports nothing; verdict.h turns the figures into findings. */
#ifndef SINEW_CHECK_STUDY_H
#define SINEW_CHECK_STUDY_H

#include "base/text.h"
#include "check/expectation.h"
#include "check/reel.h"

/* Limits on lengths are written in millimetres for a creature of this size, and scale with it. */
#define STANDARD_METRES 2.0f
#define TOUCH_MILLIMETRES 5.0f
#define GAP_MILLIMETRES 1.0f
#define WARP_PERCENT 20.0f

/* The surfaces whose stretching is measured, each on its own. */
typedef enum tissue { TISSUE_SKIN, TISSUE_MEMBRANE, TISSUE_TONGUE, TISSUE_COUNT } tissue;

typedef struct strain_set {
    strain_facet *facets;
    uint32_t count;
    float area;
} strain_set;

/* A piece, or a head on its socket: something that must stay rooted in the skin. */
typedef struct fixture {
    const char *name;
    place at;
    bool is_head;
    const expected_piece *expected; /* or NULL */
    strain_set shape;
    bound_vertex *vertices; /* the root comes first */
    uint32_t vertex_count, root_count;
    vec3 position; /* of its first vertex, at rest */
} fixture;

/* The leg whose stride is measured: the rearmost on the left. With a length of 0, there is none. */
typedef struct hind_leg {
    uint32_t thigh, knee, foot, hips; /* bones */
    float length;
} hind_leg;

typedef struct study {
    subject subject;
    const expectation *expected; /* never NULL */
    bool is_build;               /* an expectation was given */
    bool is_creature;            /* a build, or a file that follows the same conventions */
    bool is_closed;              /* the skin has an inside */
    vec3 *rest;                  /* each vertex in the bind pose */
    const float *rest_worlds;    /* 16 for each bone */
    bounds standing;
    float size;            /* the greatest side of `standing` */
    float skin_size;       /* the same without the pieces */
    uint32_t *found_bones; /* for each expected bone; NONE if the GLB lacks it */
    uint32_t *limbs;       /* for each bone, the one that answers for its footing; NONE if it may drag */
    facet_tree tree;
    strain_set tissues[TISSUE_COUNT];
    fixture *fixtures; /* the pieces, then the heads */
    uint32_t piece_count, fixture_count;
    facet_list hands, hand_sample;
    LIST(bound_vertex) gear_probes;
    hind_leg hind;
    /* These two are empty in a build, which cannot spare the time to look for clashes. */
    LIST(uint32_t) limb_skin; /* vertices of the limbs' outer parts */
    struct {
        uint32_t *starts, *items;
    } facets_around; /* each vertex */
} study;

typedef struct played_clip {
    const asset_clip *own;
    const char *name;
    const expected_clip *expected; /* or NULL */
    uint32_t last_frame;
    bool loops;       /* by its own word */
    uint32_t contact; /* or NONE if the clip does not say */
} played_clip;

/* Eight frames of a clip. The first is the last of the reel before, and the clip's last frame fills any spare ones. */
typedef struct shot {
    const played_clip *clip;
    uint32_t frames[REEL_FRAMES];
    vec3 travel[REEL_FRAMES];
    quat turns[REEL_FRAMES]; /* by which a game has turned the creature */
    sampled_pose poses[REEL_FRAMES];
    reel reel;
} shot;

/* Lengths are in metres, turns in degrees and shares in per cent. */
typedef enum measure {
    MEASURE_SINK,
    MEASURE_FLOAT,
    MEASURE_NEAREST, /* kept negated, so that the greatest is the frame nearest the floor */
    MEASURE_END_FLOAT,
    MEASURE_SINK_BETWEEN, /* these two are half a frame after the one that they give */
    MEASURE_FLOAT_BETWEEN,
    MEASURE_SOLE,
    MEASURE_SLIDE,
    MEASURE_GAP,
    MEASURE_HEAD_GAP,
    MEASURE_WARP,
    MEASURE_SHEET, /* one for each tissue */
    MEASURE_STRETCH = MEASURE_SHEET + TISSUE_COUNT,
    MEASURE_BURIED = MEASURE_STRETCH + TISSUE_COUNT,
    MEASURE_CLASH,
    MEASURE_GEAR,
    MEASURE_STEP,
    MEASURE_SWING,
    MEASURE_REACH,
    MEASURE_SEAM_TURN,
    MEASURE_SEAM_SHIFT,
    MEASURE_EXPORT,
    MEASURE_COUNT
} measure;

/* The worst that a measure got, and where. */
typedef struct peak {
    float value;
    uint32_t frame;
    uint32_t bone; /* NONE until something is measured */
    uint32_t item; /* a fixture for gaps and warps, a vertex for heights, the other bone for a clash */
    vec3 position;
} peak;

/* A limb on the floor in one frame. */
typedef struct footfall {
    uint32_t frame, limb;
    float moved; /* its stillest vertex since the frame before; FAR if it has only now landed */
    vec3 position;
} footfall;

/* Angles are in degrees; the leg's lengths in leg lengths, and the body's in the skin's size. */
typedef enum craft {
    CRAFT_THIGH_BEHIND,
    CRAFT_FOOT_PITCH,
    CRAFT_SOLE_LIFT,
    CRAFT_HIP_BOB,
    CRAFT_GRAVITY, /* in g */
    CRAFT_DESCENT, /* against a free fall's speed */
    CRAFT_SKID,
    CRAFT_CLASH,
    CRAFT_COUNT
} craft;

/* What those figures need of one frame. */
typedef struct craft_frame {
    uint32_t frame;
    bool is_weighed;                  /* `centre` is known */
    float centre, lowest, sole, hips; /* heights */
    float thigh_behind;               /* radians */
    quat foot;
} craft_frame;

/* How far a vertex went over the floor in one reel. */
typedef struct drag {
    uint32_t vertex;
    float distance;
} drag;

typedef struct tally {
    peak peaks[MEASURE_COUNT];
    bounds box;
    float end_height;
    LIST(footfall) footfalls;
    LIST(uint32_t) gapped, warped; /* pieces past the limit */
    LIST(craft_frame) craft_frames;
    LIST(drag) drags;
    /* Only a whole clip's tally has these. */
    float craft[CRAFT_COUNT]; /* not a number where it does not apply */
    float planted_percent, speed;
    bool *landed; /* for each bone */
} tally;

static inline void peak_raise(peak *of, peak other)
{
    if (other.bone != NONE && (of->bone == NONE || other.value > of->value))
        *of = other;
}

/* Where a point of that frame is, once a game has turned the creature and moved it. */
static inline vec3 shot_carried(const shot *seen, const trail *point, uint32_t lane)
{
    return v3_add(quat_rotate(seen->turns[lane], trail_at(point, lane)), seen->travel[lane]);
}

/* A limit in metres for this creature. */
static inline float study_length(const study *of, float millimetres)
{
    return millimetres / 1000 * of->size / STANDARD_METRES;
}

/* study.c. `expected` may be NULL. */
study *study_make(context *ctx, const asset *from, const expectation *expected);
/* Each vertex of a subject in the bind pose. */
vec3 *study_rest_points(context *ctx, const subject *of);

/* clips.c: both give one item for each of the asset's clips. */
played_clip *clips_describe(context *ctx, const study *of);
tally *clips_measure(context *ctx, const study *of, const played_clip *clips);

/* footing.c */
void footing_prepare(context *ctx, study *of);
void footing_measure(context *ctx, const study *of, const shot *seen, tally *into);
/* `seen` is posed half a frame after each of its frames. */
void footing_measure_between(const study *of, const shot *seen, tally *into);
/* From all of a clip's footfalls, in the order of their frames. */
void footing_conclude(context *ctx, const study *of, const played_clip *clip, tally *whole);

/* strain.c */
void strain_prepare(context *ctx, study *of);
/* Adds nothing for a facet too thin to have a shape. The set must have room. */
void strain_add(const study *of, strain_set *to, const facet *corners);
void strain_measure(context *ctx, const study *of, const shot *seen, tally *into);

/* fixtures.c: `rest` has its tree fitted, and the bind pose in its first frame. */
void fixtures_prepare(context *ctx, study *of, const reel *rest);
void fixtures_measure(context *ctx, const study *of, const shot *seen, tally *into);

/* buried.c */
void buried_prepare(context *ctx, study *of);
void buried_measure(context *ctx, const study *of, const shot *seen, tally *into);

/* gear.c: the second needs a closed skin, and a reel with its tree fitted. */
void gear_prepare(context *ctx, study *of);
void gear_measure(context *ctx, const study *of, const shot *seen, tally *into);

/* craft.c */
void craft_prepare(study *of);
void craft_measure(context *ctx, const study *of, const shot *seen, tally *into);
void craft_conclude(context *ctx, const study *of, const played_clip *clip, tally *whole);

/* clash.c: both need a closed skin, and the second a reel with its tree fitted. */
void clash_prepare(context *ctx, study *of);
void clash_measure(context *ctx, const study *of, const shot *seen, tally *into);

/* bones.c */
void bones_measure(context *ctx, const study *of, const shot *seen, tally *into);

#endif
