/* Whoever has jobs posts them as a batch and starts on them. The crew's other threads join any batch that is posted. */
#include "base/jobs.h"

#include "base/maths.h"
#include "base/os.h"
#include "base/os_crew.h"

#include <stdatomic.h>

/* Batches often follow each other sooner than a sleeping thread can be woken. */
static const double SECONDS_AWAKE = 2e-4;

/* One thread's share of a batch. */
typedef struct shift {
    struct batch *jobs;
    context *worker;
    uint32_t current; /* after the shift, the job that failed, or NONE */
    sinew_status status;
    sinew_finding failure;
} shift;

typedef struct batch {
    job work;
    void *data;
    uint32_t count;
    atomic_uint next;
    const struct batch *parent; /* that of the job that posted this one, or NULL */
    /* Guarded by the crew's monitor: */
    struct batch *older;
    uint32_t guests;
    shift first_failed;
} batch;

typedef struct crew {
    context *owner;
    os_monitor *monitor;
    atomic_uint news; /* rises whenever there is something to wake for */
    batch *newest;
    os_thread *threads[MOST_THREADS];
    uint32_t hired;
    bool dismissed;
} crew;

static void take_jobs(context *worker, void *data)
{
    shift *mine = data;
    scratch_mark mark = scratch_begin(worker);
    while ((mine->current = atomic_fetch_add(&mine->jobs->next, 1)) < mine->jobs->count) {
        context_heed_cancel(worker);
        mine->jobs->work(worker, mine->jobs->data, mine->current);
        scratch_rewind(worker, mark);
    }
    mine->current = NONE;
}

static shift work_shift(context *worker, batch *jobs)
{
    shift mine = {jobs, worker};
    batch *outer = worker->batch;
    sinew_status status = worker->status;
    scratch_mark mark = scratch_begin(worker);
    worker->batch = jobs;
    if (!context_try(worker, take_jobs, &mine)) {
        atomic_store(&jobs->next, jobs->count);
        mine.status = worker->status;
        mine.failure = worker->failure;
        worker->status = status;
        scratch_rewind(worker, mark);
    }
    worker->batch = outer;
    return mine;
}

static void keep_first_failure(shift *first, const shift *other)
{
    if (other->current < first->current)
        *first = *other;
}

static void raise_failure(context *ctx, const shift *first)
{
    if (first->current != NONE)
        fail_again(ctx, first->status, &first->failure);
}

static void tell_news(crew *all)
{
    atomic_fetch_add(&all->news, 1);
    os_monitor_wake_all(all->monitor);
}

static void await_news(crew *all)
{
    uint32_t known = atomic_load(&all->news);
    os_monitor_leave(all->monitor);
    for (double until = os_seconds() + SECONDS_AWAKE; atomic_load(&all->news) == known && os_seconds() < until;)
        os_yield();
    os_monitor_enter(all->monitor);
    if (atomic_load(&all->news) == known)
        os_monitor_sleep(all->monitor);
}

/* The oldest batch with jobs left, of those that `within` waits for; or of all, for NULL. */
static batch *find_batch(const crew *all, const batch *within)
{
    batch *found = NULL;
    for (batch *each = all->newest; each; each = each->older) {
        const batch *above = each;
        while (above && above != within)
            above = above->parent;
        if (above == within && atomic_load(&each->next) < each->count)
            found = each;
    }
    return found;
}

/* Called in the monitor. Works a shift if there is one, and otherwise waits for news. */
static void help(context *worker, const batch *within)
{
    crew *all = worker->crew;
    batch *jobs = find_batch(all, within);
    if (!jobs) {
        await_news(all);
        return;
    }
    jobs->guests++;
    os_monitor_leave(all->monitor);
    shift done = work_shift(worker, jobs);
    os_monitor_enter(all->monitor);
    keep_first_failure(&jobs->first_failed, &done);
    if (!--jobs->guests)
        tell_news(all);
}

static void stand_by(void *data)
{
    context *worker = data;
    os_monitor_enter(worker->crew->monitor);
    while (!worker->crew->dismissed)
        help(worker, NULL);
    os_monitor_leave(worker->crew->monitor);
}

static void post(context *ctx, batch *jobs, uint32_t wanted_hands)
{
    crew *all = ctx->crew;
    jobs->parent = ctx->batch;
    jobs->first_failed.current = NONE;
    os_monitor_enter(all->monitor);
    jobs->older = all->newest;
    all->newest = jobs;
    tell_news(all);
    uint32_t first_new = all->hired;
    all->hired = greater_count(first_new, lesser_count(wanted_hands, all->owner->threads - 1));
    uint32_t end = all->hired;
    os_monitor_leave(all->monitor);
    /* A thread that cannot start only leaves more for the others. */
    for (uint32_t i = first_new; i < end; i++) {
        all->owner->workers[i].crew = all;
        all->threads[i] = os_thread_start(stand_by, &all->owner->workers[i]);
    }
}

static void see_through(context *ctx, batch *jobs)
{
    crew *all = ctx->crew;
    batch **link = &all->newest;
    os_monitor_enter(all->monitor);
    while (jobs->guests || atomic_load(&jobs->next) < jobs->count)
        help(ctx, jobs);
    while (*link != jobs)
        link = &(*link)->older;
    *link = jobs->older;
    os_monitor_leave(all->monitor);
}

static void make_workers(context *ctx)
{
    if (ctx->workers)
        return;
    ctx->workers = NEW(ctx, context, ctx->threads);
    for (uint32_t i = 0; i < ctx->threads; i++)
        ctx->workers[i] = (context){.host = ctx->host,
                                    .threads = 1,
                                    .vectors = ctx->vectors,
                                    .box = ctx->box,
                                    .most_bytes = ctx->most_bytes,
                                    .store = ctx->store};
}

static bool may_start_crew(const context *ctx)
{
    return ctx->threads > 1 && !ctx->crew && !ctx->host.run_jobs;
}

void jobs_keep_threads(context *ctx, void (*work)(context *ctx, void *data), void *data)
{
    if (!may_start_crew(ctx)) {
        work(ctx, data);
        return;
    }
    make_workers(ctx);
    crew all = {ctx, os_monitor_open()};
    if (!all.monitor)
        fail_machine(ctx, NOWHERE, "machine.memory", "out of memory; free some and try again");
    ctx->crew = &all;
    bool done = context_try(ctx, work, data);
    ctx->crew = NULL;
    os_monitor_enter(all.monitor);
    all.dismissed = true;
    tell_news(&all);
    os_monitor_leave(all.monitor);
    for (uint32_t i = 0; i < all.hired; i++)
        if (all.threads[i])
            os_thread_join(all.threads[i]);
    os_monitor_close(all.monitor);
    if (!done)
        fail_again(ctx, ctx->status, &ctx->failure);
}

static void run_on_crew(context *ctx, void *data)
{
    batch *jobs = data;
    post(ctx, jobs, jobs->count - 1);
    see_through(ctx, jobs);
    raise_failure(ctx, &jobs->first_failed);
}

static void work_shift_for_host(void *shifts, uint32_t index)
{
    shift *mine = (shift *)shifts + index;
    *mine = work_shift(mine->worker, mine->jobs);
}

static void run_on_host(context *ctx, batch *jobs)
{
    uint32_t hands = lesser_count(jobs->count, ctx->threads);
    make_workers(ctx);
    shift *shifts = TEMP(ctx, shift, hands);
    for (uint32_t i = 0; i < hands; i++)
        shifts[i] = (shift){jobs, &ctx->workers[i], NONE};
    ctx->host.run_jobs(ctx->host.user, hands, work_shift_for_host, shifts);
    for (uint32_t i = 1; i < hands; i++)
        keep_first_failure(&shifts[0], &shifts[i]);
    raise_failure(ctx, &shifts[0]);
}

void jobs_run(context *ctx, uint32_t count, job work, void *data)
{
    batch jobs = {.work = work, .data = data, .count = count};
    if (count <= 1 || (ctx->threads <= 1 && !ctx->crew))
        take_jobs(ctx, &(shift){.jobs = &jobs});
    else if (ctx->host.run_jobs)
        run_on_host(ctx, &jobs);
    else
        jobs_keep_threads(ctx, run_on_crew, &jobs);
}

typedef struct pairing {
    void (*work)(context *ctx, void *data);
    batch aside;
} pairing;

static void run_pair(context *ctx, void *data)
{
    pairing *pair = data;
    post(ctx, &pair->aside, 1);
    bool done = context_try(ctx, pair->work, pair->aside.data);
    const shift own = {.current = done ? NONE : 0, .status = ctx->status, .failure = ctx->failure};
    if (!done)
        atomic_store(&pair->aside.next, 1);
    see_through(ctx, &pair->aside);
    raise_failure(ctx, &own);
    raise_failure(ctx, &pair->aside.first_failed);
}

void jobs_run_beside(context *ctx, void (*work)(context *ctx, void *data), job aside, void *data)
{
    if (ctx->crew || may_start_crew(ctx)) {
        jobs_keep_threads(ctx, run_pair, &(pairing){work, {.work = aside, .data = data, .count = 1}});
    } else {
        work(ctx, data);
        jobs_run(ctx, 1, aside, data);
    }
}
