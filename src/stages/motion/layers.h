/* Takes chosen bones of a clip from other clips. */
#ifndef SINEW_STAGES_MOTION_LAYERS_H
#define SINEW_STAGES_MOTION_LAYERS_H

#include "stages/motion/performer.h"

void layers_add(context *ctx, const performer *who, const clip_choice *choice, take *to);

#endif
