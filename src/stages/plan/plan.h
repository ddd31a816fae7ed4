/* Works a spec out into bones, shapes, mouths and the places of pieces. */
#ifndef SINEW_STAGES_PLAN_PLAN_H
#define SINEW_STAGES_PLAN_PLAN_H

#include "model/plan.h"

plan *plan_creature(context *ctx, const spec *creature);

#endif
