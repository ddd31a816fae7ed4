/* The words that library/kin.jsonc and the sets know a body by. */
#ifndef SINEW_MOTION_KINDS_H
#define SINEW_MOTION_KINDS_H

#include "compile/model/body.h"
#include "compile/model/spec.h"

/* `weapons` are the words for its pieces, and are added to. */
names kinds_of_body(context *ctx, const body *of, names weapons, const motion_spec *motion);
/* True if the body is of every kind in `wanted`, which has spaces between them, and of none that has a ! before it. */
bool kinds_hold(names kinds, const char *wanted);
/* The same for any one of a member's. */
bool kinds_suit(names kinds, const kin_member *member);

bool some_limb_has(const body *of, const char *mode);
/* One of a pair of tails that has joints enough to coil. */
bool limb_is_tentacle(const limb *of);

#endif
