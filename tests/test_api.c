/* The public interface's promises: the same bytes every time, options of any age, and memory that may run out. */
#include "base/jobs.h"
#include "support/building.h"
#include "support/loaded.h"
#include "support/puppet.h"

#include <stdatomic.h>

static sinew_options options_for(const char *text)
{
    return (sinew_options){sizeof(sinew_options), "imp.jsonc", text, strlen(text)};
}

static void require_same(const built *a, const built *b)
{
    assert_true(a->glb.size > 0);
    assert_true(same_bytes(a->glb, b->glb));
    assert_true(same_bytes(a->manifest, b->manifest));
}

static void any_number_of_threads_and_each_vector_width_give_the_same_bytes(context *ctx)
{
    sinew_options options = options_for(small_creature(ctx, ""));
    options.threads = 1;
    built first = build_with(ctx, options);
    const uint32_t counts[] = {2, 7, 32};
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        options.threads = counts[i];
        options.vectors = i % 2 ? SINEW_VECTORS_AVX2 : SINEW_VECTORS_PORTABLE;
        built other = build_with(ctx, options);
        require_same(&first, &other);
    }
}

static void a_build_leaves_nothing_behind_for_the_next(context *ctx)
{
    built first = build_text(ctx, small_creature(ctx, ""));
    built between = build_text(ctx, small_creature(ctx, "\"seed\": 9, \"height\": 3"));
    built again = build_text(ctx, small_creature(ctx, ""));
    assert_false(same_bytes(first.glb, between.glb));
    require_same(&first, &again);
}

typedef struct side_by_side {
    sinew_options options;
    sinew_result *results[3];
} side_by_side;

static void build_one(context *worker, void *data, uint32_t index)
{
    (void)worker;
    side_by_side *all = data;
    all->results[index] = sinew_build(&all->options);
}

static void several_threads_can_build_at_once(context *ctx)
{
    side_by_side all = {options_for(small_creature(ctx, ""))};
    ctx->threads = COUNT_OF(all.results);
    jobs_run(ctx, COUNT_OF(all.results), build_one, &all);
    built first = built_from(ctx, all.results[0]);
    for (uint32_t i = 1; i < COUNT_OF(all.results); i++) {
        built other = built_from(ctx, all.results[i]);
        require_same(&first, &other);
    }
}

static void options_of_an_older_or_newer_size_are_read_as_far_as_both_know(context *ctx)
{
    struct {
        sinew_options known;
        uint64_t future;
    } given = {options_for(small_creature(ctx, ""))};
    given.known.size = sizeof given;
    given.known.draft = 1;
    built newer = built_from(ctx, sinew_build(&given.known));
    require_status(&newer, SINEW_OK);
    given.future = 1;
    newer = built_from(ctx, sinew_build(&given.known));
    require_finding(&newer, "options.newer");

    given.known.size = offsetof(sinew_options, draft);
    built older = built_from(ctx, sinew_build(&given.known));
    assert_non_null(json_get(older.report, "measures"));
    given.known.size = 0;
    older = built_from(ctx, sinew_build(&given.known));
    require_finding(&older, "options.invalid");
}

static void null_is_an_error_and_never_a_crash(context *ctx)
{
    sinew_result *(*const calls[])(const sinew_options *) = {sinew_build, sinew_check, sinew_describe_clips};
    for (uint32_t i = 0; i < COUNT_OF(calls); i++) {
        built result = built_from(ctx, calls[i](NULL));
        require_finding(&result, "options.no_input");
    }
    built result = build_with(ctx, (sinew_options){.path = "imp.jsonc", .set_count = 1});
    require_finding(&result, "options.invalid");
    result = built_from(ctx, NULL);
    require_status(&result, SINEW_MACHINE_FAILED);
    require_finding(&result, "machine.memory");
    assert_null(sinew_result_finding(NULL, 1));
}

/* Refuses each allocation in turn: alone on even turns, and with all that follow it on odd ones. */
static void starve(context *ctx, sinew_result *(*call)(const sinew_options *), sinew_options options)
{
    for (uint32_t turn = 0;; turn++) {
        tally *books = tally_make(ctx);
        books->first_refused = turn + 1;
        books->last_refused = turn % 2 ? NONE : turn + 1;
        options.host = &books->host;
        built result = built_from(ctx, call(&options));
        assert_int_equal(atomic_load(&books->held), 0);
        if (atomic_load(&books->asked) <= turn) {
            require_status(&result, SINEW_OK);
            assert_true(turn > 2);
            return;
        }
        /* The last allocations only let a finished result hold less. */
        if (result.status == SINEW_OK && result.glb.size && atomic_load(&books->asked) == turn + 1)
            continue;
        require_status(&result, SINEW_MACHINE_FAILED);
        require_finding(&result, "machine.memory");
        assert_null(result.glb.data);
    }
}

static void a_build_survives_each_allocation_failing_and_leaks_nothing(context *ctx)
{
    sinew_options options = options_for(small_creature(ctx, ""));
    options.threads = 2;
    starve(ctx, sinew_build, options);
}

static void a_check_survives_each_allocation_failing_and_leaks_nothing(context *ctx)
{
    bytes glb = puppet_glb(ctx, puppet_make(ctx));
    starve(ctx, sinew_check, (sinew_options){sizeof(sinew_options), NULL, glb.data, glb.size, .threads = 3});
}

static void a_fault_in_a_built_in_points_at_the_line_that_brought_it_in(context *ctx)
{
    built result = build_text(ctx, "{\"sinew\": 1,\n\"extends\": \"humanoid\",\n"
                                   "\"spine\": {\"Chest\": null, \"UpperChest\": null}}");
    sinew_finding found = require_finding(&result, "name.unknown");
    assert_string_equal(found.file, "examples/test.jsonc");
    assert_int_equal(found.line, 2);
    assert_contains(found.message, "(from built-in/plans/humanoid.jsonc:");
}

static void a_small_atlas_is_not_blamed_for_its_padding(context *ctx)
{
    built result = build_text(ctx, small_creature(ctx, ""));
    assert_between(json_get(json_get(result.report, "measures"), "atlas_percent")->number, 20, 55);
    assert_null(find_finding(&result, "atlas.use"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(any_number_of_threads_and_each_vector_width_give_the_same_bytes),
        TEST(a_build_leaves_nothing_behind_for_the_next),
        TEST(several_threads_can_build_at_once),
        TEST(options_of_an_older_or_newer_size_are_read_as_far_as_both_know),
        TEST(a_fault_in_a_built_in_points_at_the_line_that_brought_it_in),
        TEST(a_small_atlas_is_not_blamed_for_its_padding),
        TEST(null_is_an_error_and_never_a_crash),
        TEST(a_build_survives_each_allocation_failing_and_leaks_nothing),
        TEST(a_check_survives_each_allocation_failing_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
