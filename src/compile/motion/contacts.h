/* The goals that the floor sets in one frame. They are met with the deformed skin, and not with the bones. */
#ifndef SINEW_MOTION_CONTACTS_H
#define SINEW_MOTION_CONTACTS_H

#include "compile/motion/character.h"

typedef struct contacts {
    const character *who;
    solver *solver;
    const take *take;
    affine *matrices;
    floor_levels levels;
    float fault;            /* the worst that the last round found, as a share of what a check allows */
    uint32_t worst;         /* the bone that has it */
    float *slid, *slipping; /* for each leg: in this contact before this frame, and in this frame */
    const pose *before;     /* the frame before, or NULL */
    bool rolls;             /* planted feet go on from where they were in it, and not to their goals */
    affine *matrices_before;
    const pose *after;   /* this frame as it follows that one, which at the seam of a loop is its last */
    vec3 *held;          /* for each leg, how far that has taken its foot from its goal */
    vec3 *missed, *owed; /* the same: its slip in this frame and the last, which is made up so that it does not creep */
} contacts;

contacts contacts_make(context *ctx, const character *who, solver *in, const take *of);
/* Turns what a frame says of carried, freed and pressed limbs, and of lying down, into plain goals. */
void contacts_prepare(contacts *of, pose *frame);
/* Before the rounds of the solver's pose. */
void contacts_enter(contacts *of);
/* Adds a round's goals, and gives how far the worst of those that must be met is missed. */
float contacts_add(contacts *of);
/* In place of contacts_enter, for a blend of two solved frames: gives it goals that change it least, and says how far
 * it now misses the floor. */
float contacts_stand_between(contacts *of, const pose *before, const pose *after);
/* By itself, for each finished frame in turn: raises `fault` to how far skin sinks and limbs slide, whatever their
 * goals say. `before` is NULL at first. */
void contacts_watch(contacts *of, const pose *before, const pose *frame);
/* After the last round. */
void contacts_leave(contacts *of);
/* The same for a frame that had no rounds, and whose matrices are made. */
void contacts_resume(contacts *of);

#endif
