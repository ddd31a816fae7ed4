/* Samples the field near the skin, and finds the skin's first, fine mesh. */
#ifndef SINEW_SKIN_GRID_H
#define SINEW_SKIN_GRID_H

#include "compile/field/field.h"
#include "compile/model/plan.h"
#include "geom/lines.h"

enum { BLOCK = 8 };

/* Its planes stand closer together where they pass through thin or detailed shapes. */
typedef struct grid {
    float *planes[3];
    uint32_t blocks[3];
    const float **samples;                 /* for each block, BLOCK cubed distances with x fastest */
    const float *all_outside, *all_inside; /* what the blocks far from the skin point at */
    bool halved;                           /* it starts at x = 0 */
} grid;

/* Both work in scratch memory. */
/* `parts` stands in for the plan's, so that a socket may be given more reach. */
grid grid_sample(context *ctx, const plan *of, const part *parts);
lined_mesh grid_march(context *ctx, const grid *from);

#endif
