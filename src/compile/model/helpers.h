/* Bones that take a share of a joint's turn. Linear skinning loses bulk with the angle between neighbouring bones,
 * and these halve it. */
#ifndef SINEW_MODEL_HELPERS_H
#define SINEW_MODEL_HELPERS_H

#include "compile/model/body.h"

enum { MOST_HELPERS_A_LIMB = 4 };

bool helpers_serve(const body *of, const limb *each);
/* Gives how many there are to add. Each has, as its `mirror`, the bone that it lies beside. */
uint32_t body_helpers(context *ctx, const body *of, bone *out);

#endif
