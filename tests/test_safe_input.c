/* Creature files as people really save them, and as no one should. */
#include "io/gltf.h"
#include "support/building.h"
#include "support/program.h"

#include <locale.h>
#include <stdlib.h>

static const char family[] = "{\n  \"sinew\": 1,\n  \"extends\": \"humanoid\", // caf\xc3\xa9 \xf0\x9f\x90\x97\n"
                             "  \"height\": 1.25,\n  \"limbs\": { \"leg\": { \"digits\": null, }, },\n}\n";

static built draft_of(context *ctx, const char *path)
{
    built result = build_with(ctx, (sinew_options){.path = path, .draft = 1});
    require_status(&result, SINEW_OK);
    return result;
}

static built draft_saved_as(context *ctx, bytes content)
{
    return draft_of(ctx, write_file(ctx, temporary_folder(ctx), "imp.jsonc", content));
}

static void require_same(built a, built b)
{
    assert_true(same_bytes(a.glb, b.glb));
    assert_true(same_bytes(a.manifest, b.manifest));
}

static bytes replaced(context *ctx, const char *text, const char *part, const char *by)
{
    buffer out = {0};
    for (const char *next; (next = strstr(text, part)); text = next + strlen(part))
        buffer_format(ctx, &out, "%.*s%s", (int)(next - text), text, by);
    buffer_add_text(ctx, &out, text);
    return buffer_bytes(&out);
}

static void add_unit(context *ctx, buffer *to, uint32_t unit, bool big_end)
{
    const uint8_t pair[2] = {(uint8_t)(big_end ? unit >> 8 : unit), (uint8_t)(big_end ? unit : unit >> 8)};
    buffer_add(ctx, to, pair, 2);
}

static bytes as_utf16(context *ctx, const char *text, bool big_end)
{
    buffer out = {0};
    for (const char *end = text + strlen(text); text < end;) {
        size_t size = text_character_size(text, end);
        uint32_t code = (uint8_t)*text++ & (size == 1 ? 0x7fU : 0x7fU >> size);
        while (--size)
            code = code << 6 | ((uint8_t)*text++ & 0x3fU);
        if (code > 0xffff)
            add_unit(ctx, &out, 0xd800 + ((code - 0x10000) >> 10), big_end);
        add_unit(ctx, &out, code > 0xffff ? 0xdc00 + (code & 0x3ff) : code, big_end);
    }
    return buffer_bytes(&out);
}

static void however_a_file_is_saved_it_gives_the_same_bytes(context *ctx)
{
    const char *marked = text_format(ctx, "\xef\xbb\xbf%s", family);
    const bytes savings[] = {
        bytes_of(marked),
        replaced(ctx, family, "\n", "\r\n"),
        replaced(ctx, family, "\n", "\r"),
        replaced(ctx, family, "  ", "\t"),
        replaced(ctx, family, "\xc3\xa9", "\xe9"),
        as_utf16(ctx, marked, false),
        as_utf16(ctx, marked, true),
        as_utf16(ctx, family, false),
    };
    built clean = draft_saved_as(ctx, bytes_of(family));
    for (uint32_t i = 0; i < COUNT_OF(savings); i++)
        require_same(draft_saved_as(ctx, savings[i]), clean);
}

static void spaces_accents_and_backslashes_in_paths_give_the_same_bytes(context *ctx)
{
    const char *plain = temporary_folder(ctx);
    write_file(ctx, plain, "kin/base.jsonc", bytes_of(family));
    const char *awkward = temporary_folder(ctx);
    write_file(ctx, awkward, "M\xc3\xa9s b\xc3\xaates 100%s/kin/base.jsonc", as_utf16(ctx, family, false));
    require_same(
        draft_of(ctx, write_file(ctx, plain, "imp.jsonc", bytes_of("{\"sinew\": 1, \"extends\": \"kin/base.jsonc\"}"))),
        draft_of(ctx, write_file(ctx, awkward, "M\xc3\xa9s b\xc3\xaates 100%s/imp.jsonc",
                                 bytes_of("{\"sinew\": 1, \"extends\": \".\\\\kin\\\\base.jsonc\"}"))));
}

static void a_locale_with_a_decimal_comma_gives_the_same_bytes(context *ctx)
{
    built plain = build_text(ctx, small_creature(ctx, "\"height\": 1.25"));
    assert_int_equal(setenv("LOCPATH", LOCALE_DIR, 1), 0);
    if (!setlocale(LC_NUMERIC, "comma"))
        skip(); /* made at build time, where there is a localedef */
    const char *half = text_format(ctx, "%.1f", 0.5);
    built foreign = build_text(ctx, small_creature(ctx, "\"height\": 1.25"));
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    assert_string_equal(half, "0,5");
    require_same(foreign, plain);
}

static void common_slips_are_named_for_what_they_are(context *ctx)
{
    static const struct {
        const char *keys, *code, *said;
    } cases[] = {
        {"\xe2\x80\x9cheight\xe2\x80\x9d: 2", "json.curly_quote", "curly quote"},
        {"\"height\": 1,9", "json.decimal_comma", "decimal comma"},
        {"\"height\": 1, \"height\": 2", "json.duplicate_key", "height"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        built result = build_text(ctx, small_creature(ctx, cases[i].keys));
        require_status(&result, SINEW_BAD_INPUT);
        sinew_finding found = require_finding(&result, cases[i].code);
        assert_int_equal(found.line, 2);
        assert_contains(found.message, cases[i].said);
        assert_null(result.glb.data);
    }
    built newer = build_text(ctx, "{\"sinew\": 2, \"a key of the future\": 1}");
    assert_contains(require_finding(&newer, "format.version").message, "newer");
}

/* Each number below `count` in turn, between the two texts. */
static const char *repeated(context *ctx, const char *before, const char *after, uint32_t count)
{
    buffer out = {0};
    for (uint32_t i = 0; i < count; i++)
        buffer_format(ctx, &out, "%s%u%s", before, i, after);
    return buffer_text(&out);
}

static const char *filled(context *ctx, char with, size_t count)
{
    return memset(NEW(ctx, char, count + 1), with, count);
}

static void past_a_limit_the_refusal_names_it_and_needs_little_memory(context *ctx)
{
    const struct {
        const char *keys, *said;
    } cases[] = {
        {filled(ctx, ' ', (size_t)16 << 20), "16 MiB"},
        {text_format(ctx, "\"seed\": %s", filled(ctx, '[', 100000)), "64"},
        {text_format(ctx, "\"flesh\": {%s}", repeated(ctx, "\"b", "\": {},", 100000)), "use fewer"},
        {text_format(ctx, "\"flesh\": {%s}", repeated(ctx, "\"b", "\": {\"count\": 64},", 900)), "shapes"},
        {text_format(ctx, "\"spine\": {%s}", repeated(ctx, "\"S", "x\": {\"split\": 48},", 40)), "255"},
        {text_format(ctx, "\"pieces\": {%s}", repeated(ctx, "\"p", "\": {\"count\": 500},", 200)), "pieces"},
        {text_format(ctx, "\"%s\": 1", filled(ctx, 'x', (size_t)1 << 20)), "xx [...] xx"},
        {"\"motion\": {\"clips\": {\"idle\": {\"frames\": 1e9}}}", "18000"},
        {"\"budget\": {\"texture\": 65536}", "4096"},
        {"\"budget\": {\"triangles\": 1e12}", "500000"},
    };
    circumstances capped = {.folder = temporary_folder(ctx)};
#ifndef SINEW_SANITIZED /* a sanitizer reserves terabytes of address space */
    capped.most_memory_bytes = (size_t)1 << 30;
#endif
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = text_format(ctx, "{\"sinew\": 1, \"extends\": \"humanoid\", %s}", cases[i].keys);
        ran run = RUN_UNDER(ctx, capped, "build", write_file(ctx, capped.folder, "imp.jsonc", bytes_of(text)));
        require_exit(&run, 2);
        assert_contains(run.errors, cases[i].said);
        assert_int_equal(count_entries(capped.folder), 1);
    }
}

static void a_name_stays_text_and_never_becomes_a_path(context *ctx)
{
    static const char name[] = "../a \"b\" \\ \x01\n%s</script>";
    const char *folder = temporary_folder(ctx);
    const char *keys = "\"motion\": {\"clips\": {\"../a \\\"b\\\" \\\\ \\u0001\\n%s</script>\": \"hit\"}}";
    const char *base = write_file(ctx, folder, "base.jsonc", bytes_of(small_creature(ctx, "")));
    const char *source = write_file(ctx, folder, "it's \"odd\".jsonc",
                                    bytes_of(text_format(ctx, "{\"sinew\": 1, \"extends\": \"%s\", %s}", base, keys)));
    const char *out = path_in(ctx, folder, "out/");
    ran run = RUN(ctx, "build", source, "-o", out);
    require_exit(&run, 0);
    assert_int_equal(count_entries(folder), 3);
    assert_int_equal(count_entries(out), 2);
    const char *glb = path_in(ctx, out, "it's \"odd\".glb");
    assert_int_not_equal(scene_find_animation(gltf_read(ctx, read_file(ctx, glb), NULL, GLTF_MOTION), name), NONE);
    const json *manifest = json_parse(ctx, read_file(ctx, path_in(ctx, out, "it's \"odd\".manifest.json")), NULL);
    assert_non_null(json_get(json_get(manifest, "clips"), name));
    run = RUN(ctx, "check", glb);
    assert_contains(run.out, "../a \"b\" \\ ??%s</script>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(however_a_file_is_saved_it_gives_the_same_bytes),
        TEST(spaces_accents_and_backslashes_in_paths_give_the_same_bytes),
        TEST(a_locale_with_a_decimal_comma_gives_the_same_bytes),
        TEST(common_slips_are_named_for_what_they_are),
        TEST(past_a_limit_the_refusal_names_it_and_needs_little_memory),
        TEST(a_name_stays_text_and_never_becomes_a_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
