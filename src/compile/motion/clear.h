/* Keeps arms and tails out of the body. */
#ifndef SINEW_MOTION_CLEAR_H
#define SINEW_MOTION_CLEAR_H

#include "compile/motion/performer.h"

/* Works on the main arms, or else on the extra limbs, which also give way to the main arms. */
void clear_body(context *ctx, const performer *who, bool extra, take *to);

#endif
