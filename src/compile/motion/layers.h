/* Takes chosen bones of a clip from other clips. */
#ifndef SINEW_MOTION_LAYERS_H
#define SINEW_MOTION_LAYERS_H

#include "compile/motion/character.h"

void layers_add(context *ctx, const character *who, const clip_choice *choice, take *to);

#endif
