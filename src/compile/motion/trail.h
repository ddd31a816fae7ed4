/* Follow-through for tails, ears and feelers. */
#ifndef SINEW_MOTION_TRAIL_H
#define SINEW_MOTION_TRAIL_H

#include "compile/motion/performer.h"

/* For each frame, the whole turn of the bone that the limb grows from, and where that would carry the limb's middle. */
typedef struct seating {
    quat *turns;
    vec3 *middles;
} seating;

/* One for each limb, in scratch memory; empty for a limb that is no tail. */
seating *trail_find_seats(context *ctx, const body *of, const take *in);
/* One bone of a tail takes the clip's turn late, points as the body did a little earlier, and swings as it is
 * shaken. */
void trail_bone(context *ctx, const body *of, const seating *seat, uint32_t b, take *to);

#endif
