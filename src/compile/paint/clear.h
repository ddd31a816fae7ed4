/* Finds the triangles that are seen through. Engines draw those apart from the rest, and with no depth. */
#ifndef SINEW_PAINT_CLEAR_H
#define SINEW_PAINT_CLEAR_H

#include "compile/paint/paint.h"

/* From the look's opacity, or in a draft from the surface's alphas. */
void clear_find_in_skin(context *ctx, const look *painted, surface *to);
/* `to` has the vertices of the piece meshes. In a clear skin, what lies under it gets an alpha below a half. */
void clear_find_in_pieces(context *ctx, const paint_subject *of, bool skin_is_clear, surface *to);

#endif
