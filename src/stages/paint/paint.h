/* Unwraps the skin and bakes its maps; for a draft, colours its vertices instead. */
#ifndef SINEW_STAGES_PAINT_PAINT_H
#define SINEW_STAGES_PAINT_PAINT_H

#include "field/field.h"
#include "geom/atlas.h"
#include "model/look.h"
#include "model/plan.h"

typedef struct paint_subject {
    const spec *spec;
    const plan *plan;
    const field *field;
    const skin *skin;
    const weights *weights;
    const piece_list *pieces;
    const piece_meshes *piece_meshes;
} paint_subject;

/* Needs only the spec, the plan and the skin, so it may run beside the rig and the motion. */
atlas paint_unwrap(context *ctx, const paint_subject *of);
/* `unwrapped` is NULL for a draft. */
look paint_creature(context *ctx, const paint_subject *of, const atlas *unwrapped);

#endif
