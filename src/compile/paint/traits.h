/* What paint needs to know of each vertex of the skin. */
#ifndef SINEW_PAINT_TRAITS_H
#define SINEW_PAINT_TRAITS_H

#include "compile/paint/paint.h"
#include "compile/paint/shade.h"

/* In scratch memory. */
const traits *traits_find(context *ctx, const paint_subject *of, const palette *paints, const vec3 *normals);

#endif
