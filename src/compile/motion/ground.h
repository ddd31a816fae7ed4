/* Meets the floor with the deformed skin, not with the bones. */
#ifndef SINEW_MOTION_GROUND_H
#define SINEW_MOTION_GROUND_H

#include "compile/motion/performer.h"

/* Sets the hips' height and bends the legs: soles meet the floor and hold still, and a fallen trunk rests on it. */
void ground_trunk_and_legs(context *ctx, const performer *who, take *to);

/* These two work on heads and the main arms, or else on the extra limbs. The first lets slack limbs lie down,
 * and the second bends them all up out of the floor. */
void ground_slack_limbs(context *ctx, const performer *who, bool extra, take *to);
void ground_free_limbs(context *ctx, const performer *who, bool extra, take *to);
/* How high a moving limb keeps its skin, so as not to be seen sliding. A tail may drag. */
float ground_passing_height(const body *of, const limb *own);

#endif
