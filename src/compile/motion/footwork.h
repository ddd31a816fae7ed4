/* Steps for a clip that travels or turns and is no gait: feet hold the ground, and move up in two groups by turns. */
#ifndef SINEW_MOTION_FOOTWORK_H
#define SINEW_MOTION_FOOTWORK_H

#include "compile/motion/character.h"

/* How many times as long the take would have to be, for its steps to be seen; at least 1. */
float footwork_slowness(const character *who, const take *of);
/* Moves the goals of the feet, which until now went with the body. */
void footwork_add(const character *who, take *to);

/* A foot that rolls on the floor ends `strayed` from its goal, and the next clip needs it there. So it lands as much
 * the other way, or takes a last step. Gives the first frame that it changes, or NONE. */
uint32_t footwork_end_in_place(const character *who, const vec3 *strayed, take *to);

/* 0 or 1. Neighbours along a side, and across the body, are in different groups. */
uint32_t footwork_group(const body *of, const limb *leg);
/* Carries a foot through a step that is `share` done. Gives how far along its way it is, which lags its lift. */
float footwork_lift(const character *who, float share, float length, limb_goal *goal);

#endif
