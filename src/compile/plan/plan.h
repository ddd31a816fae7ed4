/* Works a spec out into bones, shapes, mouths and the places of pieces. */
#ifndef SINEW_PLAN_PLAN_H
#define SINEW_PLAN_PLAN_H

#include "compile/model/plan.h"

/* If this fails, `out` holds the bones and the shapes that had been made by then. */
void plan_fill(context *ctx, const spec *creature, plan *out);

static inline plan *plan_creature(context *ctx, const spec *creature)
{
    plan *made = NEW(ctx, plan, 1);
    plan_fill(ctx, creature, made);
    return made;
}

#endif
