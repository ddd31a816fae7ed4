/* Goals for tails and tentacles that rest on the floor. */
#ifndef SINEW_MOTION_DRAPE_H
#define SINEW_MOTION_DRAPE_H

#include "compile/motion/more.h"

/* One that is modelled lying down stays there while the body rocks and rises, but for what the clip's own turns raise;
 * and if the body travels with no legs, it crawls. Any extra limb goes slack as the body lies down. Call it before the
 * limbs swing and coil. A limb that a `more` table moves is left to it. */
void drape_limbs(context *ctx, const character *who, const more_rules *rules, take *to);

#endif
