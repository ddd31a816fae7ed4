/* A layer whose parts are reliefs is painted inside their ellipsoids texel by texel, so it can be finer than the
 * triangles, as an eyebrow is. */
#ifndef SINEW_PAINT_DECALS_H
#define SINEW_PAINT_DECALS_H

#include "compile/model/plan.h"
#include "compile/paint/shade.h"

/* True if the layer's parts name some reliefs of this body, and no bone, limb or other flesh. */
bool layer_is_decal(const plan *whole, const layer_spec *layer);
/* Gives each such coat its reliefs, in scratch memory. */
void decals_find(context *ctx, const plan *whole, palette *paints);

#endif
