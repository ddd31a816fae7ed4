/* Keeps a clip within what the skin can bear, by taking some range from the joints that pull it into a sheet. */
#ifndef SINEW_MOTION_NARROW_H
#define SINEW_MOTION_NARROW_H

#include "compile/motion/character.h"

/* If the take would fail a check, narrows the character's joints that are to blame, for the whole of another try, and
 * gives more than 1: the worse it is, the more. */
float narrow_for_skin(context *ctx, character *who, const take *tried);
/* The least share that is left to any joint of a leg, by which a gait's steps shrink. */
float narrow_share_of_legs(const character *who);
/* Warns of the joints that were narrowed for a take. Not for use in jobs. */
void narrow_warn(context *ctx, const body *of, const narrowing *narrowed, const take *made);

/* After a try that narrowed `who`: also takes each joint that `other`, which may be NULL, has narrower. */
void narrow_as(context *ctx, character *who, const narrowing *other);

#endif
