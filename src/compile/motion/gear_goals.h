/* The goals that held things set in one round of the solve. The floor's are among the contacts. */
#ifndef SINEW_MOTION_GEAR_GOALS_H
#define SINEW_MOTION_GEAR_GOALS_H

#include "compile/motion/character.h"

/* Keeps each thing out of the body and out of the other, and a second hand on its haft. A body that lies on the
 * floor lays it down. */
void gear_goals_add(const character *who, solver *in, bool grounded);
/* Only gives the contacts, for a ragdoll to weigh. */
void gear_goals_touch(const character *who, const solver *in, void (*push)(void *data, solver_contact contact),
                      void *data);
/* Turns each blade and shield to lie flat, as its own weight would. */
void gear_goals_topple(const character *who, solver *in, float weight);
/* How deep a finished take leaves a thing in the body, against what would be seen. */
float gear_goals_burial(context *ctx, const character *who, const take *of);

#endif
