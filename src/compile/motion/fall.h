/* The trunk and the legs of a body that goes down, or that has no legs to stand on. */
#ifndef SINEW_MOTION_FALL_H
#define SINEW_MOTION_FALL_H

#include "compile/motion/floor.h"

/* A fallen trunk tips until its weight can sink no further, whatever its shape. */
void fall_settle_trunk(floor_work *on, take *to);
/* Brings the trunk to the floor by the frame's `lie`. With no legs it always rests there, and a shift upward is a
 * hop. */
void fall_rest_trunk(floor_work *on);
/* A slack leg slides out along the floor until it is nearly straight. */
void fall_stretch_slack_legs(floor_work *on);
/* A carried foot keeps its place against the trunk and its angle with the shin, and only stays out of the floor. */
void fall_carry_feet(floor_work *on, const pose *before);
/* A foot's goal may pass close by its own hip, where the leg would whip round. Its joints turn only so fast and so
 * far. */
void fall_steady_legs(const body *of, const pose *before, pose *now);

#endif
