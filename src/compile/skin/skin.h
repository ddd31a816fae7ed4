/* Grows one closed, manifold skin from a plan's shapes, within a budget. */
#ifndef SINEW_SKIN_SKIN_H
#define SINEW_SKIN_SKIN_H

#include "compile/field/field.h"
#include "compile/model/plan.h"
#include "compile/model/skin.h"

typedef struct skin_budget {
    uint32_t triangles; /* for the whole creature */
    uint32_t held_back; /* of them, for pieces and the insides of mouths */
    place at;
    bool coarse; /* it is to be seen as a few facets */
} skin_budget;

/* What it takes for every bone to keep a tube round it, and for a face to stay one. */
uint32_t skin_fewest_triangles(const plan *of);

/* Each mouth's outline runs through the result as a line of ZONE_CHEEK vertices; two triangles are kept free for each,
 * to line the mouth from. Fails if a shape touches nothing, or if the budget is too small for the body. */
skin skin_grow(context *ctx, const plan *of, const field *shapes_field, skin_budget budget);

#endif
