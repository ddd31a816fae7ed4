#include "io/json.h"
#include "support/program.h"

static void the_version_is_the_header_s(context *ctx)
{
    ran run = RUN(ctx, "--version");
    require_exit(&run, 0);
    assert_string_equal(run.out, "sinew " SINEW_VERSION "\n");
}

static void help_lists_the_commands_and_each_command_s_flags(context *ctx)
{
    ran all = RUN(ctx, "--help");
    require_exit(&all, 0);
    assert_contains(all.out, "  build ");
    ran one = RUN(ctx, "build", "--help");
    require_exit(&one, 0);
    const char *const flags[] = {"-o",      "--threads", "--triangles", "--texture",
                                 "--draft", "--clip",    "--set",       "--force"};
    for (uint32_t i = 0; i < COUNT_OF(flags); i++)
        assert_contains(one.out, flags[i]);
    assert_string_equal(RUN(ctx, "help", "build").out, one.out);
}

static void bad_usage_exits_with_2_and_says_how_to_mend_it(context *ctx)
{
    static const struct {
        const char *words[6], *said;
    } cases[] = {
        {{NULL}, "sinew --help"},
        {{"biuld"}, "did you mean \"build\"?"},
        {{"build"}, "a file is missing"},
        {{"build", "a.jsonc", "--thread", "2"}, "did you mean \"--threads\"?"},
        {{"build", "a.jsonc", "--threads"}, "--threads N"},
        {{"build", "a.jsonc", "--threads", "--json"}, "--threads N"},
        {{"build", "a.jsonc", "--threads=1.5"}, "whole number"},
        {{"build", "a.jsonc", "--triangles", "-4"}, "whole number"},
        {{"build", "a.jsonc", "--draft=no"}, "takes no value"},
        {{"build", "a.jsonc", "-o", "a.png"}, "end it with .glb"},
        {{"build", "a.jsonc", "b.jsonc", "-o", "a.glb"}, "give -o a folder"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        ran run = run_program(ctx, (circumstances){0}, cases[i].words);
        require_exit(&run, 2);
        assert_true(text_starts_with(run.errors, "sinew: error: "));
        assert_contains(run.errors, cases[i].said);
        assert_string_equal(run.out, "");
    }
}

static void an_unknown_vector_width_is_refused(context *ctx)
{
    circumstances under = {.variable = "SINEW_VECTORS", .value = "neon"};
    ran run = RUN_UNDER(ctx, under, "build", "a.jsonc");
    require_exit(&run, 2);
    assert_contains(run.errors, "portable or avx2");
}

static void control_characters_never_reach_the_terminal(context *ctx)
{
    ran run = RUN(ctx, "build", "a\033[2J\n.jsonc");
    require_exit(&run, 2);
    assert_contains(run.errors, "a\\x1b[2J\\x0a.jsonc");
    assert_null(strchr(run.errors, '\033'));
}

static void the_schema_and_the_reference_hold_the_same_keys(context *ctx)
{
    ran schema = RUN(ctx, "schema");
    ran keys = RUN(ctx, "keys");
    require_exit(&schema, 0);
    require_exit(&keys, 0);
    const json *properties = json_get(json_parse(ctx, bytes_of(schema.out), "schema"), "properties");
    assert_non_null(json_get(properties, "height"));
    for (uint32_t i = 0; i < properties->count; i++)
        assert_contains(keys.out, properties->items[i].key);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_version_is_the_header_s),
        TEST(help_lists_the_commands_and_each_command_s_flags),
        TEST(bad_usage_exits_with_2_and_says_how_to_mend_it),
        TEST(an_unknown_vector_width_is_refused),
        TEST(control_characters_never_reach_the_terminal),
        TEST(the_schema_and_the_reference_hold_the_same_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
