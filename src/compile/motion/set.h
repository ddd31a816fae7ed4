/* Fills the slots of a set with the clips that suit a body, and says how a creature's clips join up. */
#ifndef SINEW_MOTION_SET_H
#define SINEW_MOTION_SET_H

#include "compile/motion/kinds.h"

/* True for a clip that a plan gives, to a creature that lives elsewhere than that plan thought. */
bool set_replaces(names kinds, const motion_spec *motion, const clip_choice *choice);
/* Sets `use` in each open choice, and drops those that the body has no clip for. The reader then loads them. */
void set_choose(context *ctx, const body *of, names kinds, motion_spec *motion);
/* Settles each choice's `comes_from` and `goes_to`. Fails on one that names no clip. */
void set_link(context *ctx, const body *of, motion_spec *motion);

/* Built-in clips swing a weapon in the right hand and a shield in the left. Mirrors those for a left-handed body. */
void set_suit_hands(names kinds, motion_spec *motion);

#endif
