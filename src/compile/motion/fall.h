/* What gravity and momentum make of a written clip. */
#ifndef SINEW_MOTION_FALL_H
#define SINEW_MOTION_FALL_H

#include "compile/motion/character.h"

/* The clip plays as it is fitted until its last descent begins. From there the body is a ragdoll, whose muscles follow
 * the clip until it lands and then go limp. Events move with the landing. */
void fall_to_floor(context *ctx, const character *who, take *to);
/* From each blow on, the back, the neck and the arms carry on past their keys and spring back. */
void fall_through_blow(context *ctx, const character *who, take *to);

#endif
