/* FBX files as people save them, damaged ones, and those past the limits. */
#include "io/fbx.h"
#include "io/fbx_records.h"
#include "support/fbx_files.h"
#include "support/reading.h"

static fbx_draft sliding(context *ctx, const drafted_key *keys, uint32_t count, const char *records)
{
    fbx_draft file = {ctx};
    uint32_t bone = draft_bone(&file, "Left Hip", 0, P("Lcl Translation", "0,7.5,0"));
    uint32_t layer = draft_layer(&file, draft_stack(&file, "act", 0, 100000), NULL);
    draft_curve(&file, draft_curve_node(&file, layer, bone, "Lcl Translation", NULL), "d|X", keys, count, records);
    return file;
}

static const char *clean(context *ctx)
{
    fbx_draft file = sliding(ctx, KEYS({0, 0, USER, {3, -1}}, {1, 2.5}), NULL);
    return draft_text(&file);
}

static void read_bytes(context *ctx, void *data)
{
    fbx_read(ctx, *(bytes *)data, "take.fbx", NULL);
}

static sinew_finding require_refusal(context *ctx, bytes file, const char *code)
{
    return require_failure(ctx, read_bytes, &file, code);
}

static const char *repeated(context *ctx, const char *text, uint32_t times)
{
    buffer all = {0};
    while (times--)
        buffer_add_text(ctx, &all, text);
    return buffer_text(&all);
}

static void text_as_people_save_it_reads_as_the_clean_file_does(context *ctx)
{
    const char *const changes[][2] = {
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", " ; a \"remark {\n\n\t"},
        {"; FBX", "\xef\xbb\xbf; FBX"},
        {"; FBX 7.4.0 project file\n", ""},
        {",", " ,\n"},
        {",", "\n,"},
        {":  {", ":{"},
        {"2.5", "25E-1"},
        {"Objects:  {", "Objects: {\nVideo: 99, \"Video::a;b{\", \"Clip\" {\nContent: , \"AAAA\"\nGamma: -1.#IND\n}"},
        {"1077936128,-1082130432", "3.0000001,3212836864"}};
    const scene *wanted = read_in_every_form(ctx, clean(ctx));
    for (uint32_t i = 0; i < COUNT_OF(changes); i++)
        require_same_scene(
            wanted, fbx_read(ctx, bytes_of(replaced(ctx, clean(ctx), changes[i][0], changes[i][1])), "take.fbx", NULL));
    buffer wide = {0};
    buffer_add_text(ctx, &wide, "\xff\xfe");
    for (const char *at = clean(ctx); *at; at++)
        buffer_add(ctx, &wide, (char[]){*at, 0}, 2);
    require_same_scene(wanted, fbx_read(ctx, buffer_bytes(&wide), "take.fbx", NULL));
}

static void fbx_2011_text_has_its_slopes_as_plain_numbers(context *ctx)
{
    const char *old = replaced(ctx, replaced(ctx, clean(ctx), "7400", "7100"), "1077936128,-1082130432", "3,-1");
    require_same_scene(read_in_every_form(ctx, clean(ctx)), fbx_read(ctx, bytes_of(old), "take.fbx", NULL));
}

static void ids_keep_all_their_digits_and_names_their_quotes(context *ctx)
{
    const char *text =
        "FBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\nModel: 9007199254740992, \"Model::a\", \"\"\n"
        "Model: 9007199254740993, \"Model::&quot;b&quot;\", \"\"\nModel: -5, \"Model::c\", \"\"\n}\n"
        "Connections: {\nC: \"OO\",9007199254740993,9007199254740992\nC: \"OO\",-5,9007199254740993\n}";
    const scene *read = fbx_read(ctx, bytes_of(text), "take.fbx", NULL);
    assert_string_equal(read->nodes[2].name, "\"b\"");
    assert_int_equal(read->nodes[3].parent, 2);
}

static void fbx_older_than_2011_is_refused_with_the_mend(context *ctx)
{
    const bytes files[] = {bytes_of(replaced(ctx, clean(ctx), "7400", "6100")),
                           fbx_as_binary(ctx, clean(ctx), (fbx_form){6100})};
    for (uint32_t i = 0; i < COUNT_OF(files); i++)
        assert_contains(require_refusal(ctx, files[i], "fbx.version").message,
                        "FBX 6.1, which is older than FBX 2011 (7.1); export");
}

static void damaged_text_is_refused_with_its_line_and_cause(context *ctx)
{
    const struct {
        const char *old, *with, *code, *cause;
        uint32_t line;
    } faults[] = {{"Objects:", "Objects", "fbx.unreadable", "a name and a colon", 11},
                  {"a: 0,2.5", "a: 0", "fbx.unreadable", "shorter", 37},
                  {"a: 0,2.5", "a: 0,2.5,1", "fbx.unreadable", "longer", 37},
                  {"Float: *2 {\na: 0,2.5", "Float: *1 {\na: 0", "fbx.unreadable", "too short", 37},
                  {"a: 0,46186158000", "a: 5,4", "fbx.unreadable", "order of time", 34},
                  {"C: \"OO\",1,0", "C: \"OO\",1,1", "fbx.unreadable", "\"Left Hip\" hangs from a loop", 12},
                  {"FBXVersion", "Version", "fbx.unreadable", "no FBXVersion", 0},
                  {"2.5", "-1.#IND", "fbx.not_finite", "\"Left Hip\"", 0},
                  {"1077936128", "2143289344", "fbx.not_finite", "\"Left Hip\"", 0},
                  {"7.5", "1e999", "fbx.not_finite", "\"Left Hip\"", 0}};
    for (uint32_t i = 0; i < COUNT_OF(faults); i++) {
        sinew_finding failure =
            require_refusal(ctx, bytes_of(replaced(ctx, clean(ctx), faults[i].old, faults[i].with)), faults[i].code);
        assert_string_equal(failure.file, "take.fbx");
        assert_contains(failure.message, faults[i].cause);
        assert_int_equal(failure.line, faults[i].line);
    }
}

static void a_file_cut_anywhere_is_refused_as_cut_off(context *ctx)
{
    require_refusal(ctx, bytes_of("\xff\xfe"), "fbx.cut_off");
    const char *text = clean(ctx);
    const bytes files[] = {{(const uint8_t *)text, strlen(text) - 1},
                           fbx_as_binary(ctx, text, (fbx_form){7400, true}),
                           fbx_as_binary(ctx, text, (fbx_form){7500})};
    for (uint32_t i = 0; i < COUNT_OF(files); i++) {
        /* Text that stops within its first name is not yet known to be FBX. */
        for (size_t size = i ? 0 : (size_t)(strchr(text, ':') + 1 - text); size < files[i].size; size++)
            require_refusal(ctx, (bytes){CLONE(ctx, uint8_t, files[i].data, size), size}, "fbx.cut_off");
    }
}

static void any_changed_byte_gives_a_scene_or_an_orderly_refusal(context *ctx)
{
    bytes file = fbx_as_binary(ctx, clean(ctx), (fbx_form){7500, true});
    uint32_t refused = 0;
    for (size_t at = 0; at < file.size; at++) {
        uint8_t *copy = CLONE(ctx, uint8_t, file.data, file.size);
        copy[at] ^= (uint8_t)(1 << at % 8);
        scratch_mark mark = scratch_begin(ctx);
        if (!context_try(ctx, read_bytes, &(bytes){copy, file.size})) {
            assert_int_equal(ctx->status, SINEW_BAD_INPUT);
            refused++;
        }
        scratch_rewind(ctx, mark);
    }
    assert_true(refused > file.size / 4);
}

static bytes with_objects(context *ctx, const char *objects)
{
    return bytes_of(replaced(ctx, clean(ctx), "Objects:  {", text_format(ctx, "Objects: {\n%s", objects)));
}

static void too_many_or_too_deep_records_and_nodes_are_refused(context *ctx)
{
    assert_contains(require_refusal(ctx, with_objects(ctx, repeated(ctx, "A: {", 100)), "fbx.unreadable").message,
                    "64 deep");
    require_refusal(ctx, with_objects(ctx, repeated(ctx, "A:", FBX_MOST_RECORDS)), "limit.fbx_records");
    buffer models = {0};
    for (uint32_t n = 0; n < 20000; n++)
        buffer_format(ctx, &models, "Model: %u\n", 100 + n);
    require_refusal(ctx, with_objects(ctx, buffer_text(&models)), "limit.nodes");
}

static void too_many_keys_are_refused_before_any_is_unpacked(context *ctx)
{
    const char *longest = replaced(ctx, clean(ctx), "KeyTime: *2", "KeyTime: *4000000");
    const char *link = "C: \"OP\",4,1, \"Lcl Translation\"\n";
    assert_contains(
        require_refusal(ctx, bytes_of(replaced(ctx, longest, "*4000000", "*4000001")), "limit.fbx_keys").message,
        "a curve");
    assert_contains(
        require_refusal(ctx, bytes_of(replaced(ctx, longest, link, repeated(ctx, link, 11))), "limit.fbx_keys").message,
        "the takes' curves");
    const char *more_nodes =
        replaced(ctx, longest, link,
                 "C: \"OP\",4,1, \"Lcl Scaling\"\nC: \"OP\",4,8, \"Lcl Scaling\"\nC: \"OP\",4,9, \"Lcl Scaling\"\n");
    more_nodes = replaced(ctx, more_nodes, "Objects:  {", "Objects: {\nModel: 8\nModel: 9\n");
    assert_contains(require_refusal(ctx, bytes_of(more_nodes), "limit.fbx_keys").message, "8000000 poses");
    fbx_draft endless = sliding(ctx, KEYS({0, 0}, {0.001, 1}), "Post-Extrapolation: {\nType: R\n}\n");
    assert_contains(require_refusal(ctx, bytes_of(draft_text(&endless)), "limit.fbx_keys").message, "the takes need");
}

static void an_array_may_claim_no_more_than_deflate_could_hold(context *ctx)
{
    bytes file = fbx_as_binary(ctx, clean(ctx), (fbx_form){7400, true});
    uint8_t *copy = CLONE(ctx, uint8_t, file.data, file.size), *at = copy;
    while (memcmp(at, "KeyTimel", 8) != 0)
        at++;
    at[8 + 2] = 0x30;
    assert_contains(require_refusal(ctx, (bytes){copy, file.size}, "fbx.unreadable").message, "shorter than it says");
}

static void spend_too_much(context *ctx, void *data)
{
    fbx_spend(fbx_open(ctx, *(bytes *)data, "take.fbx"), FBX_MOST_STEPS + 1);
}

static void work_past_the_limit_is_refused(context *ctx)
{
    bytes file = bytes_of(clean(ctx));
    require_failure(ctx, spend_too_much, &file, "limit.fbx_work");
}

static void both_parsing_and_baking_can_be_cancelled(context *ctx)
{
    fbx_draft long_take = sliding(ctx, KEYS({0, 0}, {1, 1}), "Post-Extrapolation: {\nType: M\n}\n");
    const bytes files[] = {with_objects(ctx, repeated(ctx, "A: 1\n", 100000)), bytes_of(draft_text(&long_take))};
    for (uint32_t i = 0; i < COUNT_OF(files); i++) {
        uint32_t asked = 0;
        ctx->host = (sinew_host){.user = &asked, .cancelled = cancel_at_the_tenth_asking};
        require_refusal(ctx, files[i], "host.cancelled");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(text_as_people_save_it_reads_as_the_clean_file_does),
        TEST(fbx_2011_text_has_its_slopes_as_plain_numbers),
        TEST(ids_keep_all_their_digits_and_names_their_quotes),
        TEST(fbx_older_than_2011_is_refused_with_the_mend),
        TEST(damaged_text_is_refused_with_its_line_and_cause),
        TEST(a_file_cut_anywhere_is_refused_as_cut_off),
        TEST(any_changed_byte_gives_a_scene_or_an_orderly_refusal),
        TEST(too_many_or_too_deep_records_and_nodes_are_refused),
        TEST(too_many_keys_are_refused_before_any_is_unpacked),
        TEST(an_array_may_claim_no_more_than_deflate_could_hold),
        TEST(work_past_the_limit_is_refused),
        TEST(both_parsing_and_baking_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
