/* Marks the keys of a clip set, and of its clip, manner and `more` files, that move nothing on this body. */
#ifndef SINEW_MOTION_UNUSED_H
#define SINEW_MOTION_UNUSED_H

#include "compile/motion/more.h"

/* After every clip has been posed, so that what would fail here has failed already. */
void unused_mark_motion(context *ctx, const character *who, const more_rules *rules, const take *takes);

#endif
