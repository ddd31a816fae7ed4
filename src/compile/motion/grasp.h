/* An arm reaches a point, and closes its digits round a thing of a given size. */
#ifndef SINEW_MOTION_GRASP_H
#define SINEW_MOTION_GRASP_H

#include "compile/motion/character.h"

/* `reach` and `close` run from 0, which leaves the pose alone, to 1. Fails if the clip's target is out of reach. */
void grasp_apply(context *ctx, const character *who, const clip_choice *choice, uint32_t limb_index, float reach,
                 float close, pose *to);

#endif
