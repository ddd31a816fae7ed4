#include "base/jobs.h"
#include "base/random.h"
#include "base/sort.h"
#include "support/testing.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { JOBS = 200 };
static const uint32_t THREAD_COUNTS[] = {1, 2, 7};

static void memory_is_zeroed_and_aligned_even_when_scratch_is_used_again(context *ctx)
{
    uint8_t *kept = memset(NEW(ctx, uint8_t, 3), 7, 3), *outer = memset(TEMP(ctx, uint8_t, 3), 9, 3);
    for (uint32_t round = 0; round < 3; round++) {
        scratch_mark mark = scratch_begin(ctx);
        for (size_t size = 65; size < 5000000; size *= 9) {
            uint8_t *block = TEMP(ctx, uint8_t, size);
            assert_int_equal((uintptr_t)block % 64, 0);
            assert_true(block[0] == 0 && memcmp(block, block + 1, size - 1) == 0);
            memset(block, 255, size);
        }
        scratch_rewind(ctx, mark);
    }
    assert_int_equal(outer[2], 9);
    context_trim(ctx);
    assert_int_equal(kept[2], 7);
}

static void a_list_keeps_its_items_as_it_grows(context *ctx)
{
    LIST(uint32_t) squares = {0};
    for (uint32_t i = 0; i < 1000; i++)
        *PUSH(ctx, squares) = i * i;
    for (uint32_t i = 0; i < 1000; i++)
        assert_int_equal(squares.items[i], i * i);
}

static void take_too_much(context *ctx, void *unused)
{
    (void)unused;
    NEW(ctx, uint64_t, SIZE_MAX / 4);
}

static void fail_inside_then_outside(context *ctx, void *caught)
{
    *(bool *)caught = !context_try(ctx, take_too_much, NULL) && ctx->status == SINEW_MACHINE_FAILED;
    fail(ctx, (place){"a.jsonc", 2, 5}, "test.outer", "number %d", 7);
}

static void a_failure_returns_to_the_nearest_try_with_its_place_and_message(context *ctx)
{
    bool caught = false;
    sinew_finding why = require_failure(ctx, fail_inside_then_outside, &caught, "test.outer");
    assert_true(caught);
    assert_string_equal(why.message, "number 7");
    assert_true(text_equal(why.file, "a.jsonc") && why.line == 2 && why.column == 5);
}

static void only_a_failed_check_among_findings_changes_the_status(context *ctx)
{
    report(ctx, SINEW_SEVERITY_WARNING, NOWHERE, "test.warning", "first");
    assert_int_equal(ctx->status, SINEW_OK);
    report(ctx, SINEW_SEVERITY_CHECK, NOWHERE, "test.check", "second");
    assert_int_equal(ctx->status, SINEW_CHECK_FAILED);
    assert_int_equal(ctx->finding_count, 2);
    assert_string_equal(ctx->findings[0].message, "first");
}

static void sorting_is_stable_and_orders_every_sign_and_size(context *ctx)
{
    enum { COUNT = 5000 };
    static const float scales[] = {1, 1e-42f, 1e30f, 0.001f};
    dice luck = dice_for(1, "keys");
    float *keys = NEW(ctx, float, COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        keys[i] = ((float)(dice_bits(&luck) % 200) - 100) * scales[i % 4];
    const uint32_t *order = sort_order(ctx, keys, COUNT);
    for (uint32_t i = 1; i < COUNT; i++)
        assert_true(keys[order[i - 1]] < keys[order[i]] ||
                    (keys[order[i - 1]] == keys[order[i]] && order[i - 1] < order[i]));
    assert_non_null(sort_order(ctx, keys, 0));
}

static void dice_follow_their_seed_and_name_and_roll_evenly(context *ctx)
{
    (void)ctx;
    dice horn = dice_for(1, "horn"), same = dice_for(1, "horn"), spike = dice_for(1, "spike"),
         next = dice_for(2, "horn");
    uint32_t first = dice_bits(&horn), bins[10] = {0};
    assert_int_equal(dice_bits(&same), first);
    assert_int_not_equal(dice_bits(&spike), first);
    assert_int_not_equal(dice_bits(&next), first);
    for (uint32_t i = 0; i < 10000; i++)
        bins[(uint32_t)dice_between(&horn, 0, 10)]++;
    for (uint32_t i = 0; i < 10; i++)
        assert_near(bins[i], 1000, 120);
}

typedef struct errand {
    const char *results[JOBS];
    atomic_uint runs;
    uint32_t first_to_fail;
} errand;

static void count_run(context *worker, void *data, uint32_t index)
{
    (void)worker, (void)index;
    atomic_fetch_add(&((errand *)data)->runs, 1);
}

static void write_result(context *worker, void *data, uint32_t index)
{
    errand *work = data;
    TEMP(worker, uint8_t, index % 50 ? 100 : 2000000);
    jobs_run(worker, 2, count_run, work);
    if (index >= work->first_to_fail)
        fail(worker, NOWHERE, "test.job", "job %u", index);
    work->results[index] = text_format(worker, "%u", index);
}

static void run_errand(context *ctx, void *data)
{
    jobs_run(ctx, JOBS, write_result, data);
}

static void every_job_runs_once_may_start_more_and_keeps_its_memory(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(THREAD_COUNTS); i++) {
        context own;
        errand work = {.first_to_fail = NONE};
        context_open(&own, NULL, THREAD_COUNTS[i]);
        assert_true(context_try(&own, run_errand, &work));
        jobs_run(&own, 0, count_run, &work);
        context_trim(&own);
        assert_int_equal(work.runs, 2 * JOBS);
        for (uint32_t index = 0; index < JOBS; index++)
            assert_string_equal(work.results[index], text_format(ctx, "%u", index));
        context_close(&own);
    }
}

static void the_lowest_failing_job_is_the_one_reported_and_the_context_works_on(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(THREAD_COUNTS); i++) {
        context own;
        context_open(&own, NULL, THREAD_COUNTS[i]);
        for (uint32_t first = 0; first < JOBS; first += 33)
            assert_string_equal(
                require_failure(&own, run_errand, &(errand){.first_to_fail = first}, "test.job").message,
                text_format(ctx, "job %u", first));
        assert_true(context_try(&own, run_errand, &(errand){.first_to_fail = NONE}));
        context_close(&own);
    }
}

static void fail_at_once(context *ctx, void *unused)
{
    (void)unused;
    fail(ctx, NOWHERE, "test.work", "the work");
}

static void run_errand_aside(context *worker, void *data, uint32_t index)
{
    run_errand(worker, (errand *)data + 1 + index);
}

static void run_two_errands(context *ctx, void *data)
{
    jobs_run_beside(ctx, run_errand, run_errand_aside, data);
}

static void fail_beside_an_errand(context *ctx, void *data)
{
    jobs_run_beside(ctx, fail_at_once, run_errand_aside, data);
}

static void work_and_its_aside_both_run_their_jobs_and_the_work_fails_first(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(THREAD_COUNTS); i++) {
        context own;
        context_open(&own, NULL, THREAD_COUNTS[i]);
        errand sound[] = {{.first_to_fail = NONE}, {.first_to_fail = NONE}};
        assert_true(context_try(&own, run_two_errands, sound));
        assert_true(sound[0].runs == 2 * JOBS && sound[1].runs == 2 * JOBS);
        errand faulty[] = {{.first_to_fail = NONE}, {.first_to_fail = 9}};
        assert_string_equal(require_failure(&own, run_two_errands, faulty, "test.job").message, "job 9");
        require_failure(&own, fail_beside_an_errand, faulty, "test.work");
        context_close(&own);
    }
    (void)ctx;
}

static void scratch_that_was_given_back_in_pieces_is_kept_whole(context *ctx)
{
    enum { PIECE = 1 << 20, PIECES = 6 };
    scratch_mark mark = scratch_begin(ctx);
    const uint8_t *first = TEMP(ctx, uint8_t, PIECE);
    for (uint32_t i = 1; i < PIECES; i++)
        TEMP(ctx, uint8_t, PIECE);
    scratch_rewind(ctx, mark);
    assert_ptr_equal(NEW(ctx, uint8_t, (size_t)PIECES * PIECE), first);
}

typedef struct ration {
    atomic_int left, held;
} ration;

static void *rationed_allocate(void *user, size_t size)
{
    ration *share = user;
    if (atomic_fetch_sub(&share->left, 1) <= 0)
        return NULL;
    atomic_fetch_add(&share->held, 1);
    return malloc(size);
}

static void rationed_release(void *user, void *memory)
{
    atomic_fetch_sub(&((ration *)user)->held, 1);
    free(memory);
}

static void running_out_of_memory_at_any_point_fails_cleanly_and_leaks_nothing(context *ctx)
{
    (void)ctx;
    for (uint32_t i = 0; i < COUNT_OF(THREAD_COUNTS); i++) {
        bool finished = false;
        for (int allowed = 0; !finished; allowed++) {
            ration share = {allowed, 0};
            context own;
            context_open(&own,
                         &(sinew_host){.size = sizeof(sinew_host),
                                       .user = &share,
                                       .allocate = rationed_allocate,
                                       .release = rationed_release},
                         THREAD_COUNTS[i]);
            finished = context_try(&own, run_errand, &(errand){.first_to_fail = NONE});
            assert_true(finished
                            ? allowed > 0
                            : own.status == SINEW_MACHINE_FAILED && text_equal(own.failure.code, "machine.memory"));
            context_close(&own);
            assert_int_equal(share.held, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(memory_is_zeroed_and_aligned_even_when_scratch_is_used_again),
        TEST(a_list_keeps_its_items_as_it_grows),
        TEST(a_failure_returns_to_the_nearest_try_with_its_place_and_message),
        TEST(only_a_failed_check_among_findings_changes_the_status),
        TEST(sorting_is_stable_and_orders_every_sign_and_size),
        TEST(dice_follow_their_seed_and_name_and_roll_evenly),
        TEST(every_job_runs_once_may_start_more_and_keeps_its_memory),
        TEST(the_lowest_failing_job_is_the_one_reported_and_the_context_works_on),
        TEST(work_and_its_aside_both_run_their_jobs_and_the_work_fails_first),
        TEST(scratch_that_was_given_back_in_pieces_is_kept_whole),
        TEST(running_out_of_memory_at_any_point_fails_cleanly_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
