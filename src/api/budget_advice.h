/* The mend for a triangle budget that is too small. */
#ifndef SINEW_API_BUDGET_ADVICE_H
#define SINEW_API_BUDGET_ADVICE_H

#include "base/context.h"

/* Builds once with `options`, and may fail. */
typedef void trial_build(context *ctx, const sinew_options *options);

/* Ends the message of the "budget.triangles" failure in ctx->failure with a budget that was tried and did build.
 * No formula gives one: pieces get finer with the budget, and the coarsest mesh of a body may fail its checks. */
void budget_advise(context *ctx, const sinew_options *options, trial_build *build);

#endif
