/* What paint needs to know of each vertex of the skin, and the layers as the kernel takes them. */
#ifndef SINEW_STAGES_PAINT_TRAITS_H
#define SINEW_STAGES_PAINT_TRAITS_H

#include "stages/paint/paint.h"
#include "stages/paint/shade.h"

palette traits_palette(const paint_subject *of);
/* TRAIT_MASKS plus one for each layer, vertex by vertex, in scratch memory. */
float *traits_find(context *ctx, const paint_subject *of, const vec3 *normals);

#endif
