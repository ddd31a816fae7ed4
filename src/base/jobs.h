#ifndef SINEW_BASE_JOBS_H
#define SINEW_BASE_JOBS_H

#include "base/context.h"

/* A job gets a context of its own: NEW lasts as usual, TEMP only until the job ends. */
typedef void (*job)(context *worker, void *data, uint32_t index);

/* Runs jobs 0 to count - 1 on the context's threads, and waits for them. If some fail, the lowest one's failure is
 * raised. For the same bytes everywhere, `count` and each job's share must not depend on the number of threads. */
void jobs_run(context *ctx, uint32_t count, job work, void *data);

/* Runs `work` here, with all its threads, while `aside` runs on one more. If both fail, the failure of `work` is
 * raised. */
void jobs_run_beside(context *ctx, void (*work)(context *ctx, void *data), job aside, void *data);

#endif
