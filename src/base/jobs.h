#ifndef SINEW_BASE_JOBS_H
#define SINEW_BASE_JOBS_H

#include "base/context.h"

/* A job gets a context that nothing else is using: NEW lasts as usual, TEMP only until the job ends. It may run jobs
 * itself. */
typedef void (*job)(context *worker, void *data, uint32_t index);

/* Runs jobs 0 to count - 1 on the context's threads, and waits for them. If some fail, the lowest one's failure is
 * raised. For the same bytes everywhere, `count` and each job's share must not depend on the number of threads. */
void jobs_run(context *ctx, uint32_t count, job work, void *data);

/* Runs `work` here while another thread runs `aside`, and each helps with the other's jobs once it is done. With one
 * thread, or where the host runs the jobs, `aside` comes afterwards. If both fail, the failure of `work` is raised. */
void jobs_run_beside(context *ctx, void (*work)(context *ctx, void *data), job aside, void *data);

/* Runs `work` here, and keeps the threads that its jobs start until it ends. */
void jobs_keep_threads(context *ctx, void (*work)(context *ctx, void *data), void *data);

#endif
