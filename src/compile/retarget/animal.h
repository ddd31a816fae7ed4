/* A clip file's body of any kind, as rows of bones that can be posed. +Y is up, it rests facing +Z, and its lengths are
 * in legs: from hip to toe, or a share of the whole body if it has none. All of it is in scratch memory. */
#ifndef SINEW_RETARGET_ANIMAL_H
#define SINEW_RETARGET_ANIMAL_H

#include "base/transform.h"
#include "compile/anatomy/layout.h"
#include "compile/retarget/sampler.h"

/* A line of the layout. An animal's pose is an array of rigids, with one for the start of each bone and one for each
 * line's tip; their turns are whole, and from rest. */
typedef struct animal_chain {
    uint32_t first, bones;
} animal_chain;

typedef struct animal_limb {
    limb_kind kind;
    joint_side side;
    animal_chain chain; /* without its girdle */
    uint32_t base;      /* the spine's bone that is nearest to its root */
    uint32_t paw;       /* of a leg, the first point that rests on the floor */
    animal_chain *digits;
    uint32_t digit_count;
    bool has_thumb;
} animal_limb;

/* What moves a point of the pose. */
typedef struct animal_anchor {
    uint32_t node;
    vec3 offset; /* in the node's axes and the file's lengths */
    quat rest;   /* the node's turn */
} animal_anchor;

typedef struct animal {
    layout found;
    const joint_tree *tree;
    animal_chain spine, neck, skull, jaw; /* the last three may have no bones */
    animal_limb *limbs;                   /* as in the layout */
    uint32_t limb_count, leg_count, point_count;
    animal_anchor *anchors;
    rigid *rest;
    rigid *usual;   /* the mean of its clips' poses, which is how it carries its tail and its arms */
    rigid *scratch; /* room for a pose */
    quat upright;   /* from the world of its clips */
    float unit;     /* the file's lengths to a leg */
    float shut;     /* the gape of a jaw that is modelled open, when it is shut */
} animal;

/* `rest` is the pose that the layout was found in. */
const animal *animal_make(context *ctx, const joint_tree *tree, const layout *found, const joint_pose *rest);
void animal_place(const animal *of, const joint_pose *shot, rigid *out);

/* The whole turn of a chain at a share of its length, blended between the middles of its bones. */
quat animal_turn_along(const animal *of, const rigid *shot, animal_chain chain, float share);
vec3 animal_point_along(const animal *of, const rigid *shot, animal_chain chain, float share);
float animal_length(const animal *of, animal_chain chain);
/* The mean of its legs' roots, or with no legs the middle of its spine and tail. */
vec3 animal_centre(const animal *of, const rigid *shot);
/* The angle about +Y from +Z to where its trunk points. */
float animal_heading(const animal *of, const rigid *shot);
/* Radians from rest. */
float animal_gape(const animal *of, const rigid *shot);
/* That many limbs of its kind and side come before it; or NULL. */
const animal_limb *animal_nth(const animal *of, limb_kind kind, joint_side side, uint32_t nth);
uint32_t animal_count(const animal *of, limb_kind kind, joint_side side);

static inline uint32_t chain_tip(animal_chain of)
{
    return of.first + of.bones;
}

/* A stretch of a clip, evenly sampled. */
typedef struct animal_motion {
    const animal *who;
    rigid *points;
    uint32_t frame_count; /* at least two */
    float step;           /* the source's seconds from one frame to the next */
    bool loop;
} animal_motion;

/* For a loop, what is left between its ends is spread over the whole, but for its travel along the ground. */
animal_motion animal_sample(context *ctx, const animal *who, const scene *file, const scene_animation *clip, vec2 span,
                            uint32_t frame_count, bool loop);
/* Turns a frame about the origin, then moves it. */
void animal_move(const animal_motion *which, uint32_t frame, quat turn, vec3 shift);

static inline rigid *animal_frame(const animal_motion *of, uint32_t frame)
{
    return of->points + (size_t)frame * of->who->point_count;
}

#endif
