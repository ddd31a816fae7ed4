/* Works a spec out into bones, shapes, mouths and the places of pieces. */
#ifndef SINEW_PLAN_PLAN_H
#define SINEW_PLAN_PLAN_H

#include "compile/model/plan.h"

plan *plan_creature(context *ctx, const spec *creature);

#endif
