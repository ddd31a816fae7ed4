/* Keeps arms and tails out of the body, and lets shoulders share in raising an arm. */
#ifndef SINEW_STAGES_MOTION_CLEAR_H
#define SINEW_STAGES_MOTION_CLEAR_H

#include "stages/motion/performer.h"

/* `share` is 1 where the source leaves the shoulders alone, and less where it moves them itself. */
void clear_share_shoulders(const performer *who, float share, pose *to);

/* Works on the main arms, or else on the extra limbs, which also give way to the main arms. */
void clear_body(context *ctx, const performer *who, bool extra, take *to);

#endif
