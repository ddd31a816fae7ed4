/* Makes a clip start in the pose of the one that it comes from, and end in that of the one that it goes to. */
#ifndef SINEW_MOTION_JOINS_H
#define SINEW_MOTION_JOINS_H

#include "compile/motion/character.h"

typedef struct joins {
    const take *before, *after; /* solved; NULL where there is none to match */
    vec2 change;                /* the shares of the clip over which one gives way to the other, or zeros */
} joins;

/* For each clip, how many must be solved one after another before it can be. In scratch memory. */
uint32_t *joins_depths(context *ctx, const motion_spec *of);
/* `takes` has those of a lesser depth. */
joins joins_of_clip(const character *who, const uint32_t *depths, const take *takes, uint32_t index);
/* A clip file may start on the floor or end in a seat. Takes away a link that the creature file did not ask for, where
 * making the poses meet would undo the clip. */
void joins_drop_unlike(const character *who, const clip_choice *choice, const joins *with, take *to);

/* Before a solve of those joints: adds what each end lacks, fading away from that end. */
void joins_aim(const character *who, const joins *with, uint32_t which, take *to);
/* After it: takes out what is left, over a few frames. Gives how far that moved a bone, of the body's size. */
float joins_close(const character *who, const joins *with, uint32_t which, take *to);

#endif
