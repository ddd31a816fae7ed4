/* What a build will cost, known from its plan, so that a short file cannot ask for minutes of work. */
#ifndef SINEW_PLAN_COST_H
#define SINEW_PLAN_COST_H

#include "compile/model/plan.h"
#include "compile/model/take.h"

/* Gives the estimate in milliseconds of one core. Fails with "limit.work", at what costs most, if that is over the
 * spec's limit. `from_files` is NULL until the clip files are read, and then has a take for each clip. */
float cost_require(context *ctx, const spec *creature, const plan *of, uint32_t piece_count, const take *from_files);
/* The same for a user's own mesh. */
float cost_require_of_mesh(context *ctx, const spec *creature, const body *of, uint32_t triangles,
                           const take *from_files);

#endif
