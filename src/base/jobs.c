#include "base/jobs.h"

#include "base/os.h"

#include <stdatomic.h>

typedef struct batch {
    job work;
    void *data;
    uint32_t count;
    atomic_uint next;
} batch;

typedef struct shift {
    batch *jobs;
    context *worker;
    uint32_t current;
    bool failed;
    os_thread *thread;
} shift;

static void take_jobs(context *worker, void *data)
{
    shift *mine = data;
    scratch_mark mark = scratch_begin(worker);
    while ((mine->current = atomic_fetch_add(&mine->jobs->next, 1)) < mine->jobs->count) {
        mine->jobs->work(worker, mine->jobs->data, mine->current);
        scratch_rewind(worker, mark);
    }
}

static void work_shift(void *data)
{
    shift *mine = data;
    mine->failed = !context_try(mine->worker, take_jobs, mine);
    if (mine->failed)
        atomic_store(&mine->jobs->next, mine->jobs->count);
}

static void hire_workers(context *ctx)
{
    if (ctx->workers)
        return;
    ctx->workers = NEW(ctx, context, ctx->threads + 1);
    for (uint32_t i = 0; i <= ctx->threads; i++)
        ctx->workers[i] = (context){.host = ctx->host, .threads = 1, .vectors = ctx->vectors};
}

void jobs_run_beside(context *ctx, void (*work)(context *ctx, void *data), job aside, void *data)
{
    hire_workers(ctx);
    batch jobs = {.work = aside, .data = data, .count = 1};
    atomic_init(&jobs.next, 0);
    shift other = {.jobs = &jobs, .worker = &ctx->workers[ctx->threads]};
    os_thread *thread = ctx->threads > 1 ? os_thread_start(work_shift, &other) : NULL;
    bool done = context_try(ctx, work, data);
    if (thread)
        os_thread_join(thread);
    else if (done)
        work_shift(&other);
    if (!done)
        fail_again(ctx, ctx->status, &ctx->failure);
    if (other.failed)
        fail_again(ctx, other.worker->status, &other.worker->failure);
}

void jobs_run(context *ctx, uint32_t count, job work, void *data)
{
    batch jobs = {.work = work, .data = data, .count = count};
    atomic_init(&jobs.next, 0);
    uint32_t hands = count < ctx->threads ? count : ctx->threads;
    if (hands <= 1) {
        take_jobs(ctx, &(shift){.jobs = &jobs});
        return;
    }
    hire_workers(ctx);
    shift *shifts = TEMP(ctx, shift, hands);
    for (uint32_t i = 0; i < hands; i++)
        shifts[i] = (shift){.jobs = &jobs, .worker = &ctx->workers[i]};
    /* A thread that cannot start only leaves more for the others. */
    for (uint32_t i = 1; i < hands; i++)
        shifts[i].thread = os_thread_start(work_shift, &shifts[i]);
    work_shift(&shifts[0]);
    const shift *first_failed = NULL;
    for (uint32_t i = 0; i < hands; i++) {
        if (shifts[i].thread)
            os_thread_join(shifts[i].thread);
        if (shifts[i].failed && (!first_failed || shifts[i].current < first_failed->current))
            first_failed = &shifts[i];
    }
    if (first_failed)
        fail_again(ctx, first_failed->worker->status, &first_failed->worker->failure);
}
