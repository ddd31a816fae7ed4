/* A creature's skeleton as it is modelled: limbs spread, feet flat on y = 0, mouth shut, facing +Z, left at +X.
 * Lengths are the file's own, before `height` scales the whole. */
#ifndef SINEW_MODEL_BODY_H
#define SINEW_MODEL_BODY_H

#include "base/context.h"
#include "base/maths.h"

enum { MOST_BONES = 255 };

typedef enum bone_kind {
    BONE_ROOT,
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
    BONE_SOCKET
} bone_kind;

typedef struct bone {
    const char *name;
    place at;
    bone_kind kind;
    uint32_t parent; /* always earlier in the list; NONE for Root */
    uint32_t limb;   /* or NONE */
    uint32_t mirror; /* the bone on the other side, or itself */
    vec3 start, end;
    /* y runs along the bone, x outward and z to the front. The two sides mirror each other, so it may be left-handed.
     */
    affine frame;
    vec2 radius, end_radius; /* along the frame's x and z */
    vec3 hinge;              /* a positive turn about this bends the joint at `start` further, or curls a digit */
    uint32_t helps;          /* a helper turns by these shares of that bone's swing and twist */
    float swing_share, twist_share;
} bone;

typedef enum limb_role { LIMB_ARM, LIMB_LEG, LIMB_TAIL } limb_role;

typedef struct limb {
    const char *name; /* as in the file, the same on both sides */
    place at;
    limb_role role;
    float side;    /* 1 left, -1 right, 0 on the midline */
    uint32_t rank; /* among limbs of its role on its side: 0 is the first in the file */
    const char *const *modes;
    uint32_t mode_count;
    uint32_t girdle;               /* or NONE */
    uint32_t first, segment_count; /* the long bones, which stand in a row in the list */
    uint32_t end, toes;            /* or NONE */
    float length;                  /* of the long bones together */
    quat hang;                     /* the turn of `first` that lets the limb hang straight down, bending forward */
    float hanging_length; /* of a tail that was laid along the floor, the length before it gets there; else 0 */
} limb;

typedef struct head {
    uint32_t bone;
    uint32_t jaw; /* or NONE */
    uint32_t tongue, tongue_count;
    float gape; /* radians at a jaw value of 1 */
} head;

typedef struct body {
    bone *bones; /* Root, then the hips (or the head, in a head file) */
    uint32_t bone_count;
    limb *limbs;
    uint32_t limb_count;
    head *heads;
    uint32_t head_count;
    float size;   /* the greatest dimension, roughly, as it stands */
    float metres; /* metres to the file's unit, roughly: the exact scale is known only once the idle is posed */
} body;

enum { ROOT_BONE, HIPS_BONE };

/* NONE if there is no such bone. */
uint32_t body_find_bone(const body *from, const char *name);
/* True also when `lower` is `upper`. */
bool body_descends(const body *from, uint32_t lower, uint32_t upper);
bool limb_has_mode(const limb *of, const char *mode);
/* The bone's rotation in the world as glTF holds it: +Y to its child, +X along the hinge. */
quat bone_rotation(const bone *of);

static inline float bone_length(const bone *of)
{
    return v3_distance(of->start, of->end);
}
static inline float bone_girth(const bone *of)
{
    return (of->radius.x + of->radius.y) / 2;
}
/* The middle of what a hand closes round. */
static inline vec3 bone_grip(const bone *hand)
{
    return v3_step(v3_mix(hand->start, hand->end, 0.9f), hand->frame.z, -2.2f * hand->end_radius.y);
}
/* The hand or foot, or else the last long bone. */
static inline uint32_t limb_last(const limb *of)
{
    return of->end != NONE ? of->end : of->first + of->segment_count - 1;
}
/* Only the first pair of arms and the legs are moved by clips; the rest follow. */
static inline bool limb_is_extra(const limb *of)
{
    return of->role == LIMB_TAIL || (of->role == LIMB_ARM && of->rank > 0);
}

#endif
