/* A change of mode: one clip fades into another while both keep playing. */
#ifndef SINEW_MOTION_CHANGE_H
#define SINEW_MOTION_CHANGE_H

#include "compile/motion/character.h"

/* Fills `to`, which starts as `first` starts and ends as `second` starts. `during` is two shares of its length. */
void change_between(context *ctx, const character *who, const take *first, const take *second, vec2 during, take *to);

/* Lagging limbs and the floor leave each end a little off the finished clip that is met there; this eases it on. */
void change_match_ends(context *ctx, const body *of, const take *first, const take *second, take *to);

#endif
