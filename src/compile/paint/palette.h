/* A skin's layers as the kernel takes them. */
#ifndef SINEW_PAINT_PALETTE_H
#define SINEW_PAINT_PALETTE_H

#include "compile/paint/shade.h"

/* Leaves out the layers that change nothing, or that the anatomy does not call for. */
palette palette_mix(context *ctx, const spec *creature, float body_size);
/* Finds whether metal, glow or translucency shows on any of the skin's `count` vertices. */
void palette_find_finishes(palette *of, const traits *all, uint32_t count);
/* How fully a layer shows on a body of this build, from 0 to 1. */
float palette_presence(const when_spec *when, const anatomy_spec *build);

#endif
