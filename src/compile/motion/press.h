/* For a blow that lands on the floor, whatever the length of the arms. */
#ifndef SINEW_MOTION_PRESS_H
#define SINEW_MOTION_PRESS_H

#include "compile/motion/performer.h"

/* Crouches and bends the body, as far as it can go, until the hands that press are down. */
void press_hands_down(context *ctx, const performer *who, take *to);

#endif
