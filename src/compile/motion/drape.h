/* Keeps tails and tentacles that are modelled lying on the floor there, while the body rocks and rises. */
#ifndef SINEW_MOTION_DRAPE_H
#define SINEW_MOTION_DRAPE_H

#include "compile/motion/more.h"

bool drape_any_lies(const body *of);

/* For each frame and bone, how far the clip's own turns of a lying limb raise the bone's end. NULL if no limb lies.
 * Call it before the limbs trail and coil, as those turns should keep to the floor. */
const float *drape_find_rises(context *ctx, const body *of, const take *in);
/* Pitches each bone of those limbs, and keeps its heading. A limb that a `more` table moves is left to it. */
void drape_limbs(const body *of, const more_rules *rules, const float *rises, take *to);

#endif
