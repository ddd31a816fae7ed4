/* The moments of a take that a game wants to know of. */
#ifndef SINEW_MOTION_EVENTS_H
#define SINEW_MOTION_EVENTS_H

#include "compile/motion/character.h"

/* Those that the clip states. */
void events_add(context *ctx, const character *who, const clip_spec *clip, bool mirror, take *to);
/* A step wherever a foot's goal comes down. */
void events_add_steps(context *ctx, const body *of, take *to);
/* Of a solved take: puts them in order, and measures the reach of each blow. */
void events_finish(context *ctx, const body *of, take *to);

#endif
