/* What a build may cost: the estimate, the limits on work and memory, and how often a cancel is heeded. */
#include "support/building.h"
#include "support/program.h"

#include <stdlib.h>

enum { BLOCK_HEADER = 64 };

typedef struct meter {
    size_t held, peak;
    uint32_t asks, asks_in_motion;
    bool grew_skin;
} meter;

static void *allocate(void *user, size_t size)
{
    meter *of = user;
    size_t *block = malloc(size + BLOCK_HEADER);
    of->held += *block = size;
    of->peak = of->held > of->peak ? of->held : of->peak;
    return (char *)block + BLOCK_HEADER;
}

static void release(void *user, void *memory)
{
    size_t *block = (size_t *)((char *)memory - BLOCK_HEADER);
    ((meter *)user)->held -= *block;
    free(block);
}

static void hear(void *user, const char *stage, float share)
{
    (void)share;
    meter *of = user;
    of->grew_skin |= text_equal(stage, "skin");
    of->asks_in_motion = text_equal(stage, "motion") ? of->asks : of->asks_in_motion;
    of->asks = 0;
}

static int count_ask(void *user)
{
    ((meter *)user)->asks++;
    return 0;
}

static built build_metered(context *ctx, const char *keys, sinew_options options, meter *into)
{
    *into = (meter){0};
    sinew_host host = {sizeof host, into, allocate, release, .progress = hear, .cancelled = count_ask};
    if (keys) {
        options.data = text_format(ctx, "{\"sinew\": 1, \"extends\": \"humanoid\",\n%s}", keys);
        options.data_size = strlen(options.data);
    }
    options.host = &host;
    options.threads = 1;
    built result = build_with(ctx, options);
    assert_int_equal(into->held, 0);
    return result;
}

/* "a0": value, "a1": value, and so on. */
static const char *repeated(context *ctx, uint32_t count, const char *value)
{
    buffer all = {0};
    for (uint32_t i = 0; i < count; i++)
        buffer_format(ctx, &all, "\"a%u\": %s,", i, value);
    return buffer_text(&all);
}

static const char *layered_idle(context *ctx, uint32_t seconds, uint32_t layers)
{
    return text_format(ctx, "\"motion\": {\"clips\": {\"idle\": {\"seconds\": %u, \"layers\": {%s}}}}", seconds,
                       repeated(ctx, layers, "{\"use\": \"hit\", \"bones\": \"Hand\"}"));
}

static void text_from_memory_that_costs_too_much_is_refused_before_the_skin_at_its_cause(context *ctx)
{
    const char *const cases[][2] = {
        {"\"budget\": {\"triangles\": 500000}", "fewer triangles"},
        {layered_idle(ctx, 600, 16), "shorten the clips"},
        {text_format(ctx, "\"motion\": {\"clips\": {%s}}", repeated(ctx, 60, "{\"use\": \"hit\", \"seconds\": 19}")),
         "shorten the clips"},
        {text_format(
             ctx, "\"flesh\": {%s}",
             repeated(ctx, 25,
                      "{\"on\": \"Hips\", \"count\": 64, \"offset\": [0.3, 0, 0], \"size\": 1.3, \"blend\": 4}")),
         "fewer shapes"},
        {text_format(ctx, "\"budget\": {\"triangles\": 90000}, \"pieces\": {%s}",
                     repeated(ctx, 20, "{\"on\": \"Chest\", \"count\": 100}")),
         "fewer pieces"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        meter used;
        built result = build_metered(ctx, cases[i][0], (sinew_options){0}, &used);
        require_status(&result, SINEW_BAD_INPUT);
        sinew_finding refusal = require_finding(&result, "limit.work");
        assert_contains(refusal.message, cases[i][1]);
        assert_int_equal(refusal.line, 2);
        assert_false(used.grew_skin);
        assert_true(used.peak < 20 << 20);
    }
}

static void a_host_can_lower_the_limit_on_work_to_the_estimate_and_no_further(context *ctx)
{
    meter used;
    sinew_options options = {.triangles = 3000, .texture = 64};
    built result = build_metered(ctx, "", options, &used);
    double estimate = json_number_or(json_get(result.report, "estimated_milliseconds"), 0);
    assert_between(estimate, 10, 200);
    options.most_milliseconds = (uint32_t)estimate + 1;
    result = build_metered(ctx, "", options, &used);
    require_status(&result, SINEW_OK);
    options.most_milliseconds = (uint32_t)estimate - 1;
    result = build_metered(ctx, "", options, &used);
    require_finding(&result, "limit.work");
}

static void a_file_has_wider_limits_which_the_command_can_lift(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    /* A mouth inside the body is the next thing found, so this gets past the estimate without being built. */
    const char *flesh =
        repeated(ctx, 25, "{\"on\": \"Chest\", \"count\": 64, \"offset\": [0.3, 0, 0], \"size\": 1.3, \"blend\": 4}");
    const char *path =
        write_file(ctx, folder, "fat.jsonc",
                   bytes_of(text_format(ctx, "{\"sinew\": 1, \"extends\": \"humanoid\", \"flesh\": {%s}}", flesh)));
    meter used;
    built result = build_metered(ctx, NULL, (sinew_options){.path = path}, &used);
    require_finding(&result, "mouth.buried");
    assert_false(used.grew_skin);
    ran run = RUN(ctx, "build", path, "--triangles", "200000", "-o", folder);
    require_exit(&run, 2);
    assert_contains(run.errors, "the limit is 60 s");
    run = RUN(ctx, "build", path, "--triangles", "200000", "-o", folder, "--unlimited");
    assert_contains(run.errors, "the mouth lies inside the body");
}

static void no_call_takes_more_memory_than_its_limit(context *ctx)
{
    meter used;
    for (uint32_t most = 1; most <= 16; most *= 2) {
        built result = build_metered(ctx, "", (sinew_options){.most_mebibytes = most}, &used);
        require_status(&result, SINEW_BAD_INPUT);
        require_finding(&result, "limit.memory");
        assert_true(used.peak <= (most + 2.1) * (1 << 20)); /* the report may take one block more */
    }
    built whole = build_metered(ctx, "", (sinew_options){.most_mebibytes = 64}, &used);
    require_status(&whole, SINEW_OK);
    built checked = built_from(ctx, sinew_check(&(sinew_options){sizeof(sinew_options), .data = whole.glb.data,
                                                                 .data_size = whole.glb.size, .most_mebibytes = 1}));
    require_finding(&checked, "limit.memory");
}

static void layers_are_not_kept_and_a_cancel_is_asked_for_in_each_frame_of_them(context *ctx)
{
    enum { SECONDS = 40, LAYERS = 12 };
    meter one, many;
    sinew_options options = {.triangles = 3000, .texture = 64};
    build_metered(ctx, layered_idle(ctx, SECONDS, 1), options, &one);
    build_metered(ctx, layered_idle(ctx, SECONDS, LAYERS), options, &many);
    assert_true(many.peak <= one.peak + (2 << 20) + (1 << 16));
    assert_true(many.asks_in_motion >= one.asks_in_motion + (LAYERS - 1) * SECONDS * 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(text_from_memory_that_costs_too_much_is_refused_before_the_skin_at_its_cause),
        TEST(a_host_can_lower_the_limit_on_work_to_the_estimate_and_no_further),
        TEST(a_file_has_wider_limits_which_the_command_can_lift),
        TEST(no_call_takes_more_memory_than_its_limit),
        TEST(layers_are_not_kept_and_a_cancel_is_asked_for_in_each_frame_of_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
