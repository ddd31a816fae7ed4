/* Moves the whole of a solved cycle, frame by frame, as its own weight would have it. */
#ifndef SINEW_MOTION_MOMENTUM_H
#define SINEW_MOTION_MOMENTUM_H

#include "compile/motion/character.h"

/* Lifts each flight of a run where its centre of mass sags under the arc from the take-off to the landing. */
void momentum_arch_flights(const character *who, take *to);
/* Holds the belly of a legless body that hops along still on the floor, and makes up the way in the air. */
void momentum_hold_belly(context *ctx, const character *who, take *to);

#endif
