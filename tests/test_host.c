/* The hooks through which a game lends its files and jobs, hears of progress, and cancels. */
#include "support/building.h"
#include "support/puppet.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_STAGES = 32 };

typedef struct game {
    atomic_int blocks_held, files_lent;
    atomic_size_t bytes_held;
    const char *paths[2];
    bytes contents[2];
    uint32_t batches;
    bool in_batch;
    const char *stages[MOST_STAGES];
    float shares[MOST_STAGES];
    atomic_uint stage_count, asked;
    uint32_t cancel_after_stages, cancel_after_asks;
} game;

static void *allocate(void *user, size_t size)
{
    game *state = user;
    size_t *block = malloc(size + 2 * sizeof(size_t));
    block[0] = size;
    atomic_fetch_add(&state->blocks_held, 1);
    atomic_fetch_add(&state->bytes_held, size);
    return block + 2;
}

static void release(void *user, void *memory)
{
    game *state = user;
    size_t *block = (size_t *)memory - 2;
    atomic_fetch_sub(&state->blocks_held, 1);
    atomic_fetch_sub(&state->bytes_held, block[0]);
    free(block);
}

static const void *lend_file(void *user, const char *path, size_t *size)
{
    game *state = user;
    for (uint32_t i = 0; i < COUNT_OF(state->paths); i++) {
        if (state->paths[i] && text_equal(state->paths[i], path)) {
            atomic_fetch_add(&state->files_lent, 1);
            *size = state->contents[i].size;
            return state->contents[i].data;
        }
    }
    return NULL;
}

static void take_file_back(void *user, const void *data)
{
    (void)data;
    atomic_fetch_sub(&((game *)user)->files_lent, 1);
}

static void run_backwards(void *user, uint32_t count, void (*work)(void *data, uint32_t index), void *data)
{
    game *state = user;
    assert_false(state->in_batch);
    state->in_batch = true;
    state->batches++;
    while (count--)
        work(data, count);
    state->in_batch = false;
}

static void hear(void *user, const char *stage, float share)
{
    game *state = user;
    uint32_t at = atomic_load(&state->stage_count);
    assert_true(at < MOST_STAGES);
    state->stages[at] = stage;
    state->shares[at] = share;
    atomic_store(&state->stage_count, at + 1);
}

static int has_cancelled(void *user)
{
    game *state = user;
    return atomic_fetch_add(&state->asked, 1) >= state->cancel_after_asks ||
           atomic_load(&state->stage_count) >= state->cancel_after_stages;
}

static sinew_host host_of(game *state)
{
    state->cancel_after_asks = state->cancel_after_stages = NONE;
    return (sinew_host){sizeof(sinew_host), state, allocate, release, .progress = hear, .cancelled = has_cancelled};
}

static sinew_options imp(context *ctx, const sinew_host *host)
{
    const char *text = small_creature(ctx, "");
    return (sinew_options){sizeof(sinew_options), "imp.jsonc", text, strlen(text), .threads = 3, .host = host};
}

static void files_come_from_the_host_alone_and_are_given_back(context *ctx)
{
    game state = {
        .paths = {"pack/imp.jsonc", "pack/kin/base.jsonc"},
        .contents = {bytes_of("{\"sinew\": 1, \"extends\": \"kin/base.jsonc\"}"), bytes_of(small_creature(ctx, ""))}};
    sinew_host host = host_of(&state);
    host.read_file = lend_file;
    host.release_file = take_file_back;
    built lent = build_with(ctx, (sinew_options){.path = "pack/imp.jsonc", .host = &host});
    require_status(&lent, SINEW_OK);
    assert_true(same_bytes(lent.glb, build_with(ctx, imp(ctx, NULL)).glb));
    assert_string_equal(json_at(json_get(lent.report, "read"), 1)->text, "pack/kin/base.jsonc");

    built on_disk = build_with(ctx, (sinew_options){.path = "examples/boy.jsonc", .host = &host});
    assert_contains(require_finding(&on_disk, "file.unreadable").message, "the host has no such file");
    state.contents[0].size = (size_t)1 << 30;
    built huge = build_with(ctx, (sinew_options){.path = "pack/imp.jsonc", .host = &host});
    require_finding(&huge, "limit.file_size");
    assert_int_equal(atomic_load(&state.files_lent), 0);
}

static void the_hosts_jobs_give_the_same_bytes_in_any_order(context *ctx)
{
    game state = {0};
    sinew_host host = host_of(&state);
    host.run_jobs = run_backwards;
    built lent = build_with(ctx, imp(ctx, &host));
    assert_true(state.batches > 5);
    assert_true(lent.glb.size > 0 && same_bytes(lent.glb, build_with(ctx, imp(ctx, NULL)).glb));
}

static void progress_rises_to_one(context *ctx)
{
    for (uint32_t draft = 0; draft < 2; draft++) {
        game state = {0};
        sinew_host host = host_of(&state);
        sinew_options options = imp(ctx, &host);
        options.draft = draft;
        build_with(ctx, options);
        uint32_t count = atomic_load(&state.stage_count);
        assert_true(count > 6);
        assert_string_equal(state.stages[0], "read");
        for (uint32_t i = 1; i < count; i++)
            assert_true(state.shares[i] > state.shares[i - 1]);
        assert_true(state.shares[count - 1] == 1);
    }
}

static void require_cancelled(context *ctx, sinew_result *result, game *state)
{
    built stopped = built_from(ctx, result);
    require_status(&stopped, SINEW_CANCELLED);
    require_finding(&stopped, "host.cancelled");
    assert_null(stopped.glb.data);
    assert_int_equal(atomic_load(&state->blocks_held), 0);
}

static void a_cancel_in_each_stage_stops_there_and_leaks_nothing(context *ctx)
{
    game whole = {0};
    sinew_host host = host_of(&whole);
    build_with(ctx, imp(ctx, &host));
    for (uint32_t stages = 0; stages <= atomic_load(&whole.stage_count); stages++) {
        game state = {0};
        host = host_of(&state);
        state.cancel_after_stages = stages;
        sinew_options options = imp(ctx, &host);
        require_cancelled(ctx, sinew_build(&options), &state);
        assert_int_equal(atomic_load(&state.stage_count), stages);
    }
    /* And in the midst of them, while other threads are at work. */
    for (uint32_t tenth = 1; tenth < 10; tenth++) {
        game state = {0};
        host = host_of(&state);
        state.cancel_after_asks = atomic_load(&whole.asked) * tenth / 10;
        sinew_options options = imp(ctx, &host);
        require_cancelled(ctx, sinew_build(&options), &state);
    }
}

static void a_check_can_be_cancelled(context *ctx)
{
    bytes glb = puppet_glb(ctx, puppet_make(ctx));
    game state = {0};
    sinew_host host = host_of(&state);
    state.cancel_after_asks = 1;
    require_cancelled(
        ctx, sinew_check(&(sinew_options){sizeof(sinew_options), NULL, glb.data, glb.size, .host = &host}), &state);
}

static void invented_files_use_the_hosts_memory(context *ctx)
{
    game state = {0};
    sinew_host host = host_of(&state);
    for (uint32_t starter = 0; starter < 2; starter++) {
        sinew_result *file = starter ? sinew_starter("blob", &host) : sinew_random(5, NULL, &host);
        assert_true(atomic_load(&state.blocks_held) > 0);
        assert_contains((const char *)built_from(ctx, file).text.data, "extends");
        assert_int_equal(atomic_load(&state.blocks_held), 0);
    }
}

static void a_finished_build_holds_little_but_its_outputs(context *ctx)
{
    game state = {0};
    sinew_host host = host_of(&state);
    sinew_options options = imp(ctx, &host);
    sinew_result *result = sinew_build(&options);
    size_t held = atomic_load(&state.bytes_held);
    assert_between(held, 1, built_from(ctx, result).glb.size + (3 << 20));
}

static void a_host_of_any_age_is_read_as_far_as_both_know(context *ctx)
{
    game state = {0};
    struct {
        sinew_host known;
        uint64_t future;
    } given = {host_of(&state)};
    sinew_options options = imp(ctx, &given.known);
    options.draft = 1;
    state.cancel_after_asks = 0;
    given.known.size = offsetof(sinew_host, read_file);
    built result = build_with(ctx, options);
    require_status(&result, SINEW_OK);

    given.known.size = sizeof given;
    given.future = 1;
    result = build_with(ctx, options);
    require_finding(&result, "options.newer");
    given.known.size = 0;
    result = build_with(ctx, options);
    assert_contains(require_finding(&result, "options.invalid").message, "sizeof(sinew_host)");
    given.known = (sinew_host){sizeof(sinew_host), &state, allocate};
    result = build_with(ctx, options);
    assert_contains(require_finding(&result, "options.invalid").message, "both or neither");
    assert_int_equal(atomic_load(&state.blocks_held), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(files_come_from_the_host_alone_and_are_given_back),
        TEST(the_hosts_jobs_give_the_same_bytes_in_any_order),
        TEST(progress_rises_to_one),
        TEST(a_cancel_in_each_stage_stops_there_and_leaks_nothing),
        TEST(a_check_can_be_cancelled),
        TEST(invented_files_use_the_hosts_memory),
        TEST(a_finished_build_holds_little_but_its_outputs),
        TEST(a_host_of_any_age_is_read_as_far_as_both_know),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
