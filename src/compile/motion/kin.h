/* Which written clip a body plays, when the one that was asked for was made for another kind of body. */
#ifndef SINEW_MOTION_KIN_H
#define SINEW_MOTION_KIN_H

#include "compile/motion/character.h"

/* Names the `kin` of each clip that does not suit the body, for the reader to load in its place, and warns of it.
 * Fails for a clip of the user's own that needs a mode which no limb has, if nothing tells what the clip is for. */
void kin_choose(context *ctx, const body *of, motion_spec *motion);

/* The written clip that this body plays for a choice; NULL for a file's. */
const clip_spec *source_clip(const character *who, const clip_choice *choice);

#endif
