/* Keeps a planted foot from sliding. */
#ifndef SINEW_MOTION_FOOTHOLD_H
#define SINEW_MOTION_FOOTHOLD_H

#include "compile/motion/performer.h"

/* `drifts` gives how far leg `l`'s sole moved over the floor into each frame. A foot under `touch` is down.
 * Raises each frame's `moved` to how far the goal was moved there. */
void foothold_cancel_drift(context *ctx, take *to, uint32_t l, const vec3 *drifts, float touch, float *moved);

#endif
