/* The frame around every public call: options in, a context to work in, a result out. */
#ifndef SINEW_API_RESULT_H
#define SINEW_API_RESULT_H

#include "api/pipeline.h"

/* What a call gives besides its findings. It starts zeroed. */
typedef struct outcome {
    product built;
    bytes text;                      /* SINEW_OUTPUT_TEXT */
    struct sinew_creature *creature; /* not the result's to free */
} outcome;

/* `options` is whole and checked, and its strings last as long as the result. */
typedef void (*result_work)(context *ctx, const sinew_options *options, outcome *out);

/* Runs `work` in a context of its own. `given` may be NULL or of any size. NULL only if there is no memory at all. */
sinew_result *result_run(const sinew_options *given, result_work work);

/* 0 and NONE lift the limit. */
void result_limit_memory(context *ctx, uint32_t mebibytes);

/* Neither accepts NULL. */
const outcome *result_outcome(const sinew_result *result);
const sinew_host *result_host(const sinew_result *result);

/* Frees all that a build used but its outputs and findings. Without the memory to do so, it leaves it as it is. */
void result_shrink(sinew_result *result);

/* The input that the options hold or name, followed by a zero byte. Fails if there is none, or it is too large. */
bytes result_input(context *ctx, const sinew_options *options, uint32_t most_mebibytes);

#endif
