/* Gives each clip that does not suit the body its nearest kin, by library/kin.jsonc. */
#ifndef SINEW_MOTION_KIN_H
#define SINEW_MOTION_KIN_H

#include "compile/motion/character.h"
#include "compile/motion/kinds.h"

/* Sets `kin` in each choice that the body cannot play, with a warning. The reader then loads those. */
void kin_choose(context *ctx, const body *of, names kinds, motion_spec *motion);
/* The written clip that a choice plays on this body; NULL for one from a file. */
const clip_spec *clip_or_fallback(const body *of, const clip_choice *choice);
const clip_spec *source_clip(const character *who, const clip_choice *choice);

/* It is a built-in that swings what is held, or is made from one. */
bool clip_is_for_gear(const clip_spec *clip);

#endif
