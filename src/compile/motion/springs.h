/* Bakes follow-through into a take. A loop closes, and any other clip starts and ends at rest. */
#ifndef SINEW_MOTION_SPRINGS_H
#define SINEW_MOTION_SPRINGS_H

#include "compile/motion/more.h"

/* The `extra` limbs, such as tails, ears and tentacles, or else folded wings; but for bones that a written rule moves.
 * It comes while the poses are raised by their travel. It keeps the bones over the floor, but heeds neither the skin
 * nor the body. */
void springs_swing_limbs(context *ctx, const character *who, const more_rules *rules, bool extra, take *to);
/* Soft masses, a soft body's squash, and a legless body's flight. It comes last and once: it turns no bone, and keeps
 * flesh out of the floor. */
void springs_shake_flesh(context *ctx, const character *who, take *to);

#endif
