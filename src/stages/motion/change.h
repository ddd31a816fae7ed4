/* A change of mode: one clip fades into another while both keep playing. */
#ifndef SINEW_STAGES_MOTION_CHANGE_H
#define SINEW_STAGES_MOTION_CHANGE_H

#include "stages/motion/performer.h"

/* Fills `to`, which starts as `first` starts and ends as `second` starts. `during` is two shares of its length. */
void change_between(context *ctx, const performer *who, const take *first, const take *second, vec2 during, take *to);

#endif
