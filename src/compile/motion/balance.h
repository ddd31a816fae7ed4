/* Where the body's weight is: over its feet when it stands, and on a parabola when it flies. */
#ifndef SINEW_MOTION_BALANCE_H
#define SINEW_MOTION_BALANCE_H

#include "compile/motion/character.h"

vec3 balance_centre(const character *who, const pose *in);
/* Sets the character's `lead` and `lean` from its bare stance. */
void balance_stance(character *who, const pose *stand);
/* Between two passes of a fit. `shifts` has what the next is to add to each frame's `wanted` shift. */
void balance_hips(context *ctx, const character *who, const take *solved, const pose *wanted, vec3 *shifts);

#endif
