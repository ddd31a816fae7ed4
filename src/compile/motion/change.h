/* A clip that stands on others: a change from one into another, or one that is played over a loop. */
#ifndef SINEW_MOTION_CHANGE_H
#define SINEW_MOTION_CHANGE_H

#include "compile/motion/character.h"

/* Fills `to` with the first, fading into the second over the shares `during`. It ends as the second starts. */
void change_between(context *ctx, const character *who, const take *first, const take *second, vec2 during, take *to);
/* Fills `to` with whole laps of `under`, as many as fit best. */
void change_over(context *ctx, const body *of, const take *under, take *to);

#endif
