/* A clip file plants what its own figure could hold still. This finds where a solved take could not, on this body. */
#ifndef SINEW_MOTION_SCUFFS_H
#define SINEW_MOTION_SCUFFS_H

#include "compile/motion/character.h"

/* Lifts the goals of whatever is dragged along the floor or cannot reach it. True if the take must be solved again.
 * With `borne`, the last foot on the floor stays there. */
bool scuffs_lift(context *ctx, const character *who, bool borne, take *to);
/* Lets down a take that is left just over the floor. Unless it must be `borne`, one that still leaves the floor in some
 * frames has the contact "steps". */
void scuffs_settle(context *ctx, const character *who, bool borne, take *to);

#endif
