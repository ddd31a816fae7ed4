/* The arms of a creature that holds something. */
#ifndef SINEW_MOTION_WIELD_H
#define SINEW_MOTION_WIELD_H

#include "compile/motion/character.h"

/* Poses them to carry it or to swing it, as the take's goals say, and closes the fingers round it. The shoulders have
 * taken their share of the clip's own arms already. */
void wield_take(context *ctx, const character *who, const clip_choice *choice, take *to);
/* After the solve: puts the second hand exactly on the haft. */
void wield_finish(const character *who, take *to);

/* The height of the highest thing that is held; 0 if there is none. */
float wield_top(const character *who, const pose *in);

/* Where the second hand's grip belongs, with the first as it is placed. */
vec3 wield_second_point(const body *of, const rigid *placed, const gear_held *thing);

#endif
