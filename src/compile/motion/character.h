/* What the steps of the motion stage know of the body that they pose. */
#ifndef SINEW_MOTION_CHARACTER_H
#define SINEW_MOTION_CHARACTER_H

#include "anim/clearance.h"
#include "compile/model/strain.h"
#include "compile/motion/motion.h"

static const float TOUCH = 0.0038f;         /* of the body's size: skin this near the floor is seen to be on it */
static const float RESTING_HEIGHT = 0.004f; /* of flesh that rolls on the floor, or that the feet still bear */
static const float PASSING_HEIGHT = 0.006f; /* a limb that is still in use passes over the floor, or is seen to drag */

typedef enum patch_kind {
    PATCH_TRUNK, /* with the roots of the limbs, which no turn of theirs can lift */
    PATCH_LEG,   /* what the hips must rise for */
    PATCH_FOOT,
    PATCH_LIMB, /* arms and tails */
    PATCH_HEAD,
    PATCH_GEAR, /* whatever is held or worn */
    PATCH_KINDS
} patch_kind;

/* Vertices, and a ball that holds them as they are modelled. */
typedef struct cluster {
    LIST(uint32_t) vertices;
    vec3 centre;
    float radius;
    LIST(uint32_t) movers; /* every bone with weight in it */
    const float *rows;     /* of a patch's part, each padded to whole lanes: x, y, z, and each mover's shares */
} cluster;

/* Some of the skin that one bone leads, to find the lowest point quickly. */
typedef struct patch {
    patch_kind kind;
    uint32_t owner; /* the limb or the head; NONE for the trunk */
    uint32_t bone;
    cluster whole;
    LIST(cluster) parts; /* its octants, or itself if it is small */
} patch;

/* The point of a claw or the belly of a blade, which must clear the floor as its limb does. */
typedef struct claw_tip {
    uint32_t bone;
    vec3 point;
    float radius;
    weights riding;
    uint32_t more; /* for a tip: the points of the same piece that follow it, */
    float span;    /* and how far from it they reach */
} claw_tip;

/* A horn, or skin that stands out of its bone's solid, which a held thing must go round too. */
typedef struct bulge {
    uint32_t bone;
    solid flesh;
} bulge;

/* How far a joint may go in one clip, whose skin would not bear more. */
typedef struct narrowing {
    float share;  /* of its keyed turns; 1 if it is not narrowed */
    bounds range; /* as the solver measures */
} narrowing;

typedef struct character {
    motion_subject of;
    const body *body;
    const take *from_files; /* one for each clip of the set */
    gear gear;
    const vec3 *points; /* the skin's vertices and then the gear's, which are what patches list */
    const weights *bound;
    LIST(bulge) bulges; /* only if it holds something */
    LIST(patch) patches;
    LIST(claw_tip) claws;
    clearance flesh;
    strain_subject stretchy;
    LIST(uint32_t) spine; /* past the hips */
    uint32_t torso;       /* how many of those, at the end, rise over forelegs */
    uint32_t leg_count;
    float leg_length;          /* the mean; for a body with no legs, a share of its size */
    float hip_height;          /* what the hips' shifts are measured in */
    float height;              /* as it stands */
    float extent;              /* its greatest dimension as it stands, by which the checks scale their limits */
    float pace;                /* how many times as long as a person's its movements take */
    float gravity;             /* in its own lengths a second squared */
    const narrowing *narrowed; /* for each bone, or NULL */
    uint32_t wariness;         /* how many tries at this clip have left a held thing in the body */
    vec3 lead;                 /* how far its feet stand from where they are modelled, to be under its weight */
    float lean;                /* radians by which its hips tip forward, to the same end */
} character;

/* The heights that a body keeps over the floor; -FAR where it is not held. */
typedef struct floor_levels {
    float *skin, *claws; /* for each bone */
    float roots;         /* the most for the root of a limb, which only the trunk can lift */
} floor_levels;

typedef struct low_point {
    float height;
    uint32_t vertex, bone;
} low_point;
#define NO_LOW_POINT ((low_point){FAR, NONE, NONE})

/* True for a bone of a limb that must not be seen to drag, as a tail may. */
bool character_lifts(const body *of, uint32_t b);

character character_study(context *ctx, const motion_subject *of);

/* The lowest skin in patches of the given kinds (as bits) and owner (NONE for any). */
low_point character_lowest(const character *who, const affine *matrices, uint32_t kinds, uint32_t owner);
/* The same, in those that the bones from `first` to `last` lead. */
low_point character_lowest_of(const character *who, const affine *matrices, uint32_t kinds, uint32_t owner,
                              uint32_t first, uint32_t last);
/* Calls `each` for every vertex and claw under that height, as it is modelled; for a few of them, twice. */
void character_visit_low(const character *who, const affine *matrices, float height,
                         void (*each)(void *data, const claw_tip *point), void *data);
/* The level of a patch of the trunk that this bone leads. */
float character_trunk_level(const character *who, const floor_levels *levels, uint32_t b);
/* Calls `each` for the lowest point of each cluster, and for each claw, that is near or under its bone's level. Gives
 * the greatest depth. */
float character_touch(const character *who, const affine *matrices, const floor_levels *levels, float margin,
                      void (*each)(void *data, uint32_t b, vec3 point, float depth), void *data);
/* Turns the helpers of a pose whose other bones are placed, and gives the skin's matrices. */
void character_skin(const character *who, pose *in, rigid *placed, affine *matrices);

static inline vec3 character_point(const character *who, const affine *matrices, uint32_t vertex)
{
    return skin_point(matrices, &who->bound[vertex], who->points[vertex]);
}

/* A turn written for the left, as this side takes it. */
static inline quat turn_on_side(quat left, float side)
{
    return side < 0 ? quat_mirror(left) : left;
}

/* The index of a frame that may lie before the start or past the end. */
uint32_t frame_within(const take *of, int frame);
/* Of turns that are one to a frame, the one some frames ago, which may be a fraction. */
quat turn_back(const take *of, const quat *turns, uint32_t frame, float late);
/* Blurs one value a frame in place, round the seam of a loop. Any other clip keeps its ends. */
void smooth_over_frames(context *ctx, const take *of, vec3 *values, uint32_t rounds);
/* A share of a turn. One that has gone past a half is taken the way that it came, which `last` keeps from 0. */
quat turn_lessen(quat turn, float share, vec3 *last);

#endif
