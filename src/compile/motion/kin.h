/* Which written clip a body plays, when the one that was asked for was made for another kind of body. */
#ifndef SINEW_MOTION_KIN_H
#define SINEW_MOTION_KIN_H

#include "compile/motion/performer.h"

/* The written clip that this body plays for a choice; NULL for a file's. Fails if the body lacks a limb for it. */
const clip_spec *source_clip(context *ctx, const performer *who, const clip_choice *choice);

#endif
