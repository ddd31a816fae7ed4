/* A skin's layers as the kernel takes them. */
#ifndef SINEW_PAINT_PALETTE_H
#define SINEW_PAINT_PALETTE_H

#include "compile/paint/shade.h"

/* Leaves out the layers that change nothing, or that the anatomy does not call for. */
palette palette_mix(context *ctx, const spec *creature, float body_size);
/* How fully a layer shows on a body of this build, from 0 to 1. */
float palette_presence(const when_spec *when, const anatomy_spec *build);

#endif
