/* The fine mesh that a skin is simplified from. */
#ifndef SINEW_SKIN_ROUGH_H
#define SINEW_SKIN_ROUGH_H

#include "compile/field/field.h"
#include "compile/model/plan.h"
#include "geom/lines.h"

typedef struct rough_skin {
    lined_mesh lined;
    uint32_t *owners; /* the shape that each vertex came from */
} rough_skin;

/* One connected surface in scratch memory; only its left half if the shapes are symmetric.
 * Fails with a "skin." code if a shape touches nothing, or if carving parts the body or leaves none. */
rough_skin rough_grow(context *ctx, const plan *of, const field *shapes_field);

/* The nearest shape to each vertex, in scratch memory. */
uint32_t *rough_owners(context *ctx, const field *of, const mesh *on);
/* After a cut: each vertex from `before` on takes the owner of its source. */
void rough_label_splits(context *ctx, rough_skin *rough, uint32_t before, const uint32_t *sources);

#endif
