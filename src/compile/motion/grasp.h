/* An arm reaches a point, and closes its digits round a thing of a given size. */
#ifndef SINEW_MOTION_GRASP_H
#define SINEW_MOTION_GRASP_H

#include "compile/motion/character.h"

/* `reach` and `close` run from 0, which leaves the pose alone, to 1. Fails if the clip's target is out of reach. */
void grasp_apply(context *ctx, const character *who, const clip_choice *choice, uint32_t limb_index, float reach,
                 float close, pose *to);

/* The turns of a hand's digits that close them round a haft. `to` has one for each bone. */
void grasp_haft(context *ctx, const body *of, const gear_grip *hand, pose *to);

#endif
