/* A wave of sideways bending that runs from the head down the spine and the tail. */
#ifndef SINEW_MOTION_RIPPLE_H
#define SINEW_MOTION_RIPPLE_H

#include "compile/motion/character.h"

/* `wave` is its size in degrees, how many fit along the body, and its share at the head; `phase` is in cycles.
 * A `flat` wave keeps to the floor however the body has rolled. */
void ripple_apply(const character *who, vec3 wave, float phase, bool flat, pose *to);

/* The ground that one cycle covers if every part follows the track of the part before it. */
float ripple_stride(const character *who, vec3 wave);

#endif
