/* Binds the skin to the bones. */
#ifndef SINEW_STAGES_RIG_RIG_H
#define SINEW_STAGES_RIG_RIG_H

#include "model/plan.h"
#include "model/skin.h"

/* Weights for each vertex. They spread along the surface and never through the air, so no vertex has weight from a
 * limb that it is not part of or beside. */
weights *rig_bind(context *ctx, const plan *of, const skin *on);

#endif
