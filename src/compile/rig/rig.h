/* Binds any labelled mesh to its skeleton. */
#ifndef SINEW_RIG_RIG_H
#define SINEW_RIG_RIG_H

#include "compile/model/skin.h"

/* Weights for each vertex. They spread along the surface and never through the air, so no vertex has weight from a
 * limb that it is not part of or beside. */
weights *rig_bind(context *ctx, const body *of, const skin *on);
/* Its last step, in scratch memory: shares the skin of each soft mass with that mass's bone. */
void rig_weigh_flesh(context *ctx, const body *of, const skin *on, weights *bound);
/* How firmly a claw holds the vertex to its own bone, from 0 to 1. */
float rig_claw_hold(const skin *on, uint32_t v);
/* The step before flesh: gives that much of each vertex to the bone. */
void rig_weigh_claws(context *ctx, const body *of, const skin *on, weights *bound);
/* The step before claws: gives hard flesh to its bone, and narrows a hard body's joints. */
void rig_weigh_hard(context *ctx, const body *of, const skin *on, weights *bound);

/* The same weights, blended more widely wherever the body's range of motion would stretch the skin into a sheet. */
weights *rig_ease(context *ctx, const body *of, const skin *on, const weights *bound);

#endif
