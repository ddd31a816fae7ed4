/* Unwraps the skin and bakes its maps; for a draft, colours its vertices instead. */
#ifndef SINEW_PAINT_PAINT_H
#define SINEW_PAINT_PAINT_H

#include "compile/field/field.h"
#include "compile/model/look.h"
#include "compile/model/plan.h"
#include "geom/atlas.h"

typedef struct paint_subject {
    const spec *spec;
    const plan *plan;
    const field *field;
    const skin *skin;
    const weights *weights;
    const piece_list *pieces;
    const piece_meshes *piece_meshes;
} paint_subject;

/* These two need no piece meshes, and the weights only as first bound, so they may run beside the motion.
 * `unwrapped` is NULL for a draft. */
atlas paint_unwrap(context *ctx, const paint_subject *of);
look paint_skin(context *ctx, const paint_subject *of, const atlas *unwrapped);
/* Adds the final weights, and the pieces. */
void paint_finish(context *ctx, const paint_subject *of, look *painted);

/* For each entry of fur, its `where`, `except` and `parts` at each vertex of the closed skin. */
float *paint_fur_masks(context *ctx, const paint_subject *of);

/* Marks the layers, materials and profiles, or their keys, that do not show on this body. `pieces` has the teeth
 * too. */
void paint_mark_unused(context *ctx, const spec *creature, const plan *planned, const piece_list *pieces);

#endif
