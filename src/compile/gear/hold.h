/* Puts in a creature's hands what its file says that it holds. */
#ifndef SINEW_GEAR_HOLD_H
#define SINEW_GEAR_HOLD_H

#include "compile/model/gear.h"
#include "compile/model/spec.h"

/* Needs only the finished skeleton, whose sockets it moves to where the things lie in the fingers. */
gear gear_hold(context *ctx, const spec *creature, body *on);
/* The words that the sets know an armed body by: the kind of each thing, "armed", "two_handed" and "left_handed". */
void gear_add_kinds(context *ctx, const spec *creature, const body *on, names *to);

#endif
