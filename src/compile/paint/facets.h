/* Gives each triangle corners of its own, one normal and one colour. */
#ifndef SINEW_PAINT_FACETS_H
#define SINEW_PAINT_FACETS_H

#include "compile/paint/paint.h"

/* For the skin, tongues and membranes as they were baked. Their part of the maps becomes a grid of plain cells. */
void facets_of_skin(context *ctx, look *painted);
/* Eyes keep their picture. */
void facets_of_pieces(context *ctx, const paint_subject *of, surface *pieces);
/* Only the normals, and any vertex colours. */
void facets_of_surface(context *ctx, surface *of);

#endif
