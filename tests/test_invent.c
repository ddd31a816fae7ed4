/* `sinew new`, `sinew random` and the recipe language. */
#include "compile/invent/layout.h"
#include "compile/recipe/recipe.h"
#include "support/building.h"
#include "support/program.h"

static const char *const plans[] = {"humanoid", "quadruped", "bird", "hexapod", "arachnid", "serpent", "fish", "blob"};

static const char *text_of(bytes content)
{
    return (const char *)content.data;
}

static built build_small(context *ctx, bytes text)
{
    return build_with(
        ctx, (sinew_options){.path = "drawn.jsonc", .data = text.data, .data_size = text.size, .texture = 128});
}

static bytes drawn(context *ctx, uint32_t seed, const char *plan)
{
    built made = built_from(ctx, sinew_random(seed, plan, NULL));
    require_status(&made, SINEW_OK);
    return made.text;
}

static void every_starter_is_short_and_commented_and_builds_as_it_is(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(plans); i++) {
        const char *path = path_in(ctx, temporary_folder(ctx), "new folder/beast.jsonc");
        ran run = RUN(ctx, "new", path, "--plan", plans[i]);
        require_exit(&run, 0);
        bytes text = read_file(ctx, path);
        assert_between(text.size, 300, 1500);
        assert_contains(text_of(text), "// ");
        built made = build_with(ctx, (sinew_options){.path = path, .texture = 64});
        require_status(&made, SINEW_OK);
        assert_int_equal(made.finding_count, 0);
    }
}

static void new_never_overwrites(context *ctx)
{
    const char *folder = temporary_folder(ctx), *path = write_file(ctx, folder, "mine.jsonc", bytes_of("my work"));
    ran run = RUN(ctx, "new", path, "--plan", "blob");
    require_exit(&run, 2);
    assert_contains(run.errors, "already exists");
    assert_string_equal(text_of(read_file(ctx, path)), "my work");
    run = RUN(ctx, "new", folder, "--plan", "blob");
    require_exit(&run, 2);
    assert_int_equal(count_entries(folder), 1);
}

static void new_leaves_nothing_when_the_disk_is_full(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    ran run = RUN_UNDER(ctx, (circumstances){.most_file_bytes = 200}, "new", path_in(ctx, folder, "a.jsonc"), "--plan",
                        "blob");
    require_exit(&run, 3);
    assert_int_equal(count_entries(folder), 0);
}

static void a_wrong_or_missing_plan_or_seed_is_named_with_the_mend(context *ctx)
{
    const char *folder = temporary_folder(ctx), *path = path_in(ctx, folder, "a.jsonc");
    const ran runs[] = {RUN(ctx, "new", path, "--plan", "qadruped"), RUN(ctx, "new", path),
                        RUN(ctx, "random", "--seed", "1", "--plan", "../basics"), RUN(ctx, "random"),
                        RUN(ctx, "random", "--seed", "-1")};
    const char *const mends[] = {"\"quadruped\"?", "serpent", "serpent", "--seed 7", "4294967295"};
    for (uint32_t i = 0; i < COUNT_OF(runs); i++) {
        require_exit(&runs[i], 2);
        assert_contains(runs[i].errors, mends[i]);
    }
    assert_int_equal(count_entries(folder), 0);
}

static void a_file_says_how_to_draw_it_again(context *ctx)
{
    ran run = RUN(ctx, "random", "--seed", "4294967295");
    require_exit(&run, 0);
    const char *plan = strstr(run.out, "--plan ") + strlen("--plan ");
    assert_string_equal(run.out, text_of(drawn(ctx, UINT32_MAX, text_copy(ctx, plan, strcspn(plan, "\n")))));
    assert_string_not_equal(strchr(run.out, '{'), strchr(text_of(drawn(ctx, 0, NULL)), '{'));
}

static void seeds_differ_in_plan_size_and_parts(context *ctx)
{
    static const char *const parts[] = {"\"wing\"",    "\"rib\"",   "\"heads\"",    "\"horn\"",
                                        "\"tusk\"",    "\"crest\"", "\"hide\"",     "\"chitin\"",
                                        "\"stripes\"", "\"beak\"",  "\"tentacle1\""};
    buffer all = {0};
    double least = 100, most = 0;
    for (uint32_t seed = 1; seed <= 300; seed++) {
        bytes text = drawn(ctx, seed, NULL);
        const json *file = json_parse(ctx, text, "drawn");
        double size = json_number_or(json_get(file, "height"), json_number_or(json_get(file, "length"), 0));
        least = size < least ? size : least;
        most = size > most ? size : most;
        buffer_add(ctx, &all, text.data, text.size);
    }
    assert_between(least, 0.2, 0.6);
    assert_between(most, 5, 20);
    for (uint32_t i = 0; i < COUNT_OF(plans); i++)
        assert_non_null(strstr(buffer_text(&all), text_format(ctx, "--plan %s", plans[i])));
    for (uint32_t i = 0; i < COUNT_OF(parts); i++)
        if (!strstr(buffer_text(&all), parts[i]))
            fail_msg("no seed has %s", parts[i]);
}

static void a_drawn_beast_s_head_suits_its_feet_and_its_coat(context *ctx)
{
    uint32_t grazers = 0, hunters = 0, reptiles = 0;
    for (uint32_t seed = 1; seed <= 100; seed++) {
        const char *text = text_of(drawn(ctx, seed, "quadruped"));
        bool grazes = strstr(text, "\"bovine\"") || strstr(text, "\"equine\""), furry = strstr(text, "\"hide\"");
        bool hunts = strstr(text, "\"feline\"") || strstr(text, "\"hound\""), reptile = strstr(text, "\"lizard\"");
        assert_int_equal(grazes, strstr(text, "\"hoofed_hind\"") != NULL);
        if (grazes || hunts || reptile)
            assert_int_equal(furry, !reptile);
        grazers += grazes;
        hunters += hunts;
        reptiles += reptile;
    }
    assert_true(grazers > 10 && hunters > 10 && reptiles > 10);
}

/* tests/long/random.sh builds 200. */
static void a_seed_of_each_plan_builds_with_no_fault(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(plans); i++) {
        built made = build_small(ctx, drawn(ctx, 1, plans[i]));
        require_status(&made, SINEW_OK);
    }
}

/* Kinds of body that the sweeps found faults in. */
static void tailed_bipeds_and_small_flat_heads_build_with_no_fault(context *ctx)
{
    const char *const bodies[] = {
        "\"extends\": \"humanoid\", \"limbs\": {\"tail\": {\"role\": \"tail\", \"offset\": [0, 0, -0.7], \"bones\": "
        "{\"Tail\": {\"length\": 0.6, \"end_radius\": 0.015, \"split\": 4, \"aim\": [0, -0.3, -1]}}}}",
        "\"extends\": [\"quadruped\", \"lizard\"], \"length\": 0.6, \"head\": {\"size\": [0.1, 0.05, 0.1]}"};
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        built made = build_small(ctx, bytes_of(text_format(ctx, "{\"sinew\": 1, %s}", bodies[i])));
        require_status(&made, SINEW_OK);
    }
}

static const char *draw_text(context *ctx, const char *recipe, uint32_t seed)
{
    const embedded_file files[] = {
        {"random/part.jsonc", bytes_of("{\"a\": {\"c\": \"=x + 1\"}, \"extends\": [\"q\"]}")},
        {"random/loop.jsonc", bytes_of("{\"@use\": \"loop\"}")},
        {0}};
    drawing now = {ctx, files, dice_for(seed, "test"), json_object(NOWHERE)};
    json made = recipe_draw(&now, json_parse(ctx, bytes_of(recipe), "recipe"));
    return text_of(layout_creature(ctx, "test", &made));
}

static void formulas_follow_the_usual_order_and_work_on_lists(context *ctx)
{
    const char *const cases[][2] = {{"1 + 2 * 3 - -1", "8"},
                                    {"(1 + 2) * [1, 2] / 4", "[0.75, 1.5]"},
                                    {"1 < 2 & !(2 = 3) | 0", "1"},
                                    {"if('a' = 'b', 1, 'no')", "\"no\""},
                                    {"max(min(3, 4), pow(2, 1))", "3"},
                                    {"round(10 * sin(30) + cos(0))", "6"},
                                    {"hsv(120, 1, 1)", "[0, 1, 0]"},
                                    {"1 / 3", "0.333"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(draw_text(ctx, text_format(ctx, "{\"v\": \"=%s\"}", cases[i][0]), 1),
                        text_format(ctx, "\"v\": %s,", cases[i][1]));
}

static void orders_merge_repeat_and_leave_out(context *ctx)
{
    assert_string_equal(
        draw_text(ctx,
                  "{\"extends\": [\"p\"], \"empty\": {}, \"$x\": 2, \"a\": {\"b\": 1}, \"@use\": \"part\","
                  " \"no\": {\"@if\": \"x > 2\", \"k\": 1}, \"r\": {\"@repeat\": \"x\", \"k{n}\": \"=n\"}}",
                  1),
        "// test\n{\n  \"extends\": [\"p\", \"q\"],\n  \"a\": { \"b\": 1, \"c\": 3 },\n"
        "  \"r\": { \"k1\": 1, \"k2\": 2 },\n}\n");
}

static void picks_follow_their_weights_and_ranges_their_ends(context *ctx)
{
    uint32_t heavy = 0;
    for (uint32_t seed = 0; seed < 400; seed++) {
        const char *text = draw_text(ctx,
                                     "{\"@pick\": [{\"@weight\": 3, \"k\": 1}, {\"k\": 0}, {\"@if\": 0, \"k\": 99}],"
                                     " \"a\": \"=2 ~ 3\", \"b\": \"=spread(2, 3)\", \"c\": \"=whole(2, 3)\"}",
                                     seed);
        const json *made = json_parse(ctx, bytes_of(text), "drawn");
        heavy += (uint32_t)made->items[0].number;
        for (uint32_t i = 1; i < made->count; i++)
            assert_between(made->items[i].number, 2, 3);
    }
    assert_between(heavy, 270, 330);
}

static void draw_bad(context *ctx, void *recipe)
{
    draw_text(ctx, recipe, 1);
}

static void a_faulty_recipe_is_refused_at_its_place(context *ctx)
{
    char *const cases[][2] = {{"{\"a\": \"=1 +\"}", "recipe.formula"},    {"{\"a\": \"=nobody\"}", "recipe.formula"},
                              {"{\"a\": \"=(1\"}", "recipe.formula"},     {"{\"a\": \"=1 / 0\"}", "recipe.formula"},
                              {"{\"a\": \"=min(1)\"}", "recipe.formula"}, {"{\"a\": \"=1 2\"}", "recipe.formula"},
                              {"{\"@pik\": []}", "recipe.order"},         {"{\"@use\": \"none\"}", "recipe.part"},
                              {"{\"@use\": \"loop\"}", "recipe.depth"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(require_failure(ctx, draw_bad, cases[i][0], cases[i][1]).line, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_starter_is_short_and_commented_and_builds_as_it_is),
        TEST(new_never_overwrites),
        TEST(new_leaves_nothing_when_the_disk_is_full),
        TEST(a_wrong_or_missing_plan_or_seed_is_named_with_the_mend),
        TEST(a_file_says_how_to_draw_it_again),
        TEST(seeds_differ_in_plan_size_and_parts),
        TEST(a_drawn_beast_s_head_suits_its_feet_and_its_coat),
        TEST(a_seed_of_each_plan_builds_with_no_fault),
        TEST(tailed_bipeds_and_small_flat_heads_build_with_no_fault),
        TEST(formulas_follow_the_usual_order_and_work_on_lists),
        TEST(orders_merge_repeat_and_leave_out),
        TEST(picks_follow_their_weights_and_ranges_their_ends),
        TEST(a_faulty_recipe_is_refused_at_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
