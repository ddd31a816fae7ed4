/* The one skeleton and the one pose, for the compiler, the checks and the run time alike.
 *
 * Each bone has a space of its own, in which it pivots about `start`. In an asset that is glTF's: the pivot is the
 * origin, +Y runs along the bone and +X is its hinge. The compiler gives every bone the model's own space instead, so
 * that its bind pose turns nothing. The animation core works in either. */
#ifndef SINEW_ASSET_SKELETON_H
#define SINEW_ASSET_SKELETON_H

#include "base/context.h"
#include "base/transform.h"

typedef enum bone_kind {
    BONE_OTHER, /* the root, and whatever another maker's file holds */
    BONE_SPINE,
    BONE_NECK,
    BONE_HEAD,
    BONE_JAW,
    BONE_TONGUE,
    BONE_GIRDLE,  /* a shoulder blade or collarbone */
    BONE_SEGMENT, /* a limb's long bones */
    BONE_END,     /* the hand or foot */
    BONE_TOES,
    BONE_DIGIT,
    BONE_HELPER, /* takes a share of another bone's turn, so that the skin bends well */
    BONE_SOCKET,
    BONE_FACE, /* an eye, a lid, a brow, a lip or a nostril: a leaf that only the face's values turn */
    BONE_FLESH /* a soft mass, such as a belly: a leaf that a spring shifts, and nothing turns */
} bone_kind;

struct bone {
    const char *name;
    place at; /* where a creature file wrote it */
    bone_kind kind;
    uint32_t parent; /* always earlier in the list, or NONE */
    uint32_t limb;   /* or NONE */
    uint32_t mirror; /* the bone on the other side, or itself */
    vec3 start, end;
    /* y runs along the bone, x outward and z to the front. The two sides mirror each other, so it may be
     * left-handed. */
    affine frame;
    vec2 radius, end_radius; /* along the frame's x and z */
    vec3 hinge;     /* in its parent's space: a positive turn about this bends the joint further, or curls a digit */
    uint32_t helps; /* a helper turns by these shares of that bone's swing and twist */
    float swing_share, twist_share;
    bool is_hair;  /* in the compiler: a soft mass that holds the ends of long hair, and no skin */
    bool is_cloth; /* or, as such a mass, a link of hanging cloth */
};

/* In the hand's space. A thing that is held lies along `across`, and touches at `point`. */
struct palm {
    vec3 point, normal, across;
};

struct limb {
    const char *name; /* as in the creature file, the same on both sides */
    place at;
    sinew_role role;
    float side;    /* 1 left, -1 right, 0 on the midline */
    uint32_t rank; /* among limbs of its role on its side: 0 is the first in the file */
    const char *const *modes;
    uint32_t mode_count;
    uint32_t girdle;               /* or NONE */
    uint32_t first, segment_count; /* of the long bones */
    uint32_t end, toes;            /* or NONE */
    float length;                  /* of the long bones together */
    quat hang;                     /* the turn of `first` that lets the limb hang straight down, bending forward */
    vec3 spread; /* the turn of `first`, as axis times angle, that holds a wing level if it is not modelled so */
    float hanging_length; /* of a tail that was laid along the floor, the length before it gets there; else 0 */
    uint32_t treading;    /* how many of a leg's long bones hold skin of its sole, as in some users' rigs */
    bool stands_tall;     /* a model's leg that is long for its trunk, however far a tail or a wing adds to its size */
    bool has_palm;
    struct palm palm;
    /* Set by skeleton_list_limbs: */
    const uint32_t *segments, *bones; /* the long bones, and all of its bones; parents first */
    uint32_t bone_count;
};

struct head {
    uint32_t bone;
    uint32_t jaw; /* or NONE */
    uint32_t tongue, tongue_count;
    float gape;      /* radians at a jaw value of 1 */
    float bound_jaw; /* the jaw value of the bind pose */
    vec3 forward;    /* the way that it faces, in its own space */
};

/* What a face can do. The looks are in degrees; the rest are 0 at rest and 1 in full. */
typedef enum face_value {
    FACE_LOOK_LEFT,
    FACE_LOOK_UP,
    FACE_SHUT,
    FACE_BROW_RAISE,
    FACE_BROW_FROWN,
    FACE_UPPER_LIP,
    FACE_LOWER_LIP,
    FACE_NOSTRILS,
    FACE_VALUES
} face_value;

/* How one value turns one bone. A bone's rules stand in a row, and their axes are square to each other. */
typedef struct face_rule {
    uint32_t bone;
    face_value value;
    vec3 turn; /* in the bone's space: the axis, times the radians for each unit of the value */
} face_rule;

/* A bone that follows through: a limb's long bone turns, a soft mass shifts, and the root squashes. */
typedef struct spring {
    uint32_t bone;
    float rate;    /* radians a second, undamped */
    float damping; /* of the critical */
    float reach;   /* the furthest that it lags */
} spring;

struct pose {
    quat *turns;            /* these three place each bone against its parent */
    vec3 *offsets, *scales; /* poses that only turn bones share the bind pose's */
    vec3 shift;             /* of the whole body */
    float jaw;              /* 0 shut to 1 wide open */
    /* What a clip in the making asks for, which the floor has yet to grant: */
    struct limb_goal *goals; /* for each limb */
    float lie;               /* 0 to 1: how far the trunk has come down to rest on the floor */
    float hop;               /* how high over the floor a trunk with no legs is */
    vec3 travel;             /* how far a game has moved the creature by this frame */
    float heading;           /* and turned it, in radians to the left */
    float bow;               /* 0 to 1: how hard the neck bends to bring the chin to the floor */
    float given;             /* 0 to 1: how far it is a solved pose, which has sagged already */
    float borrowed;          /* 0 to 1: how far it is another frame's, which it must go on matching */
    bool pressed_in;         /* the solve left some part well inside another */
    float sunk;              /* the share of its height that is under the ground */
    float squash;            /* the share of its height that a soft body loses; below 0 it stretches */
};

struct skeleton {
    struct bone *bones;
    uint32_t bone_count;
    struct limb *limbs;
    uint32_t limb_count;
    struct head *heads;
    uint32_t head_count;
    float size;   /* the greatest dimension, roughly, as it stands */
    float metres; /* to the unit of length; the compiler knows it only roughly until the idle is posed */
    struct pose bind;
    bool hard; /* in the compiler: its skin is stone or shell, and bends only where it must */
    bool soft; /* its root squashes and stretches */
    face_rule *face_rules;
    uint32_t face_rule_count;
};

/* Largest first. A share of 0 ends the list. */
struct weights {
    uint16_t bones[4];
    float shares[4];
};

/* Adds to a bone's share, and keeps the order. There must be room for it. */
void weights_add(struct weights *to, uint32_t bone, float share);

/* Gives the skeleton a bind pose that neither moves nor turns its bones. */
void skeleton_make_bind_pose(context *ctx, struct skeleton *of);
/* Fills each limb's lists and its length, from the bones' kinds and limbs. */
void skeleton_list_limbs(context *ctx, struct skeleton *of);
/* The first of that name, or NONE. */
uint32_t skeleton_find_bone(const struct skeleton *from, const char *name);
/* True also when `lower` is `upper`. */
bool skeleton_descends(const struct skeleton *from, uint32_t lower, uint32_t upper);
/* True if some foot hangs from the bone. */
bool skeleton_bears_leg(const struct skeleton *of, uint32_t bone);
bool limb_has_mode(const struct limb *of, const char *mode);

static inline const face_rule *skeleton_face_end(const struct skeleton *of)
{
    return of->face_rules ? of->face_rules + of->face_rule_count : NULL;
}
static inline float bone_length(const struct bone *of)
{
    return v3_distance(of->start, of->end);
}
static inline float bone_girth(const struct bone *of)
{
    return (of->radius.x + of->radius.y) / 2;
}
/* The girdle, or else the first long bone. */
static inline uint32_t limb_root(const struct limb *of)
{
    return of->girdle != NONE ? of->girdle : of->first;
}
/* The hand or foot, or else the last long bone. */
static inline uint32_t limb_last(const struct limb *of)
{
    return of->end != NONE ? of->end
           : of->segments  ? of->segments[of->segment_count - 1]
                           : of->first + of->segment_count - 1;
}

#endif
