/* The poses that a body's joints can be asked for, worked out from its skeleton alone. Weights are eased and pieces
 * rooted against these and not against the clips, so that no clip can change another. */
#ifndef SINEW_RIG_RANGE_H
#define SINEW_RIG_RANGE_H

#include "compile/model/take.h"

/* The first poses are as far as joints go all the time, and the rest as far as they go at all. */
enum { RANGE_USUAL_POSES = 16, RANGE_POSES = 32 };

/* Each pose moves every joint at once, and is followed by its mirror image. They are in scratch memory. */
take range_of_motion(context *ctx, const body *of);

#endif
