/* What a style does to the paint, beyond the colours and layers that it gives the spec. */
#ifndef SINEW_PAINT_STYLED_H
#define SINEW_PAINT_STYLED_H

#include "compile/model/overlay.h"
#include "compile/paint/paint.h"
#include "compile/paint/shade.h"

/* Evens out the masks along the skin, so that a hard edge through them is a curve and does not follow the triangles. */
void styled_smooth_masks(context *ctx, const paint_subject *of, const palette *paints, traits *all);

/* After paint_skin and paint_finish in turn. They do nothing in the natural style. */
void styled_skin(context *ctx, const paint_subject *of, look *painted);
void styled_pieces(context *ctx, const paint_subject *of, look *painted);
/* Shades gear and lids flat, in a faceted style. They keep their paint, and fur its soft normals. */
void styled_overlays(context *ctx, const spec *creature, overlays *all);

#endif
