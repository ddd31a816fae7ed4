/* Fits a clip to a body: one whole-body solve for each frame, with the floor, the joints' ranges, balance and clearance
 * as its goals. */
#ifndef SINEW_MOTION_FIT_H
#define SINEW_MOTION_FIT_H

#include "compile/motion/joints.h"

/* Turns what the source said into the goals and the targets of those joints. */
void fit_prepare(context *ctx, const character *who, uint32_t which, take *to);
/* Turns only the joints named by `which`. Planted feet hold still, unless the clip is a fall. */
void fit_take(context *ctx, const character *who, uint32_t which, take *to);
/* Of a solved take: meets the floor alone, with the least change. */
void fit_again(context *ctx, const character *who, uint32_t which, take *to);
/* Raises the take's `missed` to what its frames now miss the floor by. */
void fit_measure(context *ctx, const character *who, uint32_t which, take *to);
/* Adds a key halfway between two frames wherever a straight blend of them would sink or lift off. */
void fit_between_frames(context *ctx, const character *who, take *to);

#endif
