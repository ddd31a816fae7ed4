/* How the editor changes a file's text. */
#include "studio/amend.h"
#include "studio/changes.h"
#include "studio/system_files.h"
#include "support/building.h"
#include "support/program.h"

#include <sys/stat.h>
#include <unistd.h>

static const json *parsed(context *ctx, const char *text)
{
    return text ? json_parse(ctx, bytes_of(text), "test") : NULL;
}

static const char *amended(context *ctx, const char *text, const char *path, const char *value)
{
    return (const char *)amend_text(ctx, bytes_of(text), "test", parsed(ctx, path), parsed(ctx, value)).data;
}

static void a_changed_value_leaves_every_other_byte_alone(context *ctx)
{
    const char *text = "// top\n{ \"a\" :\t1.50, /* b */ \"b\": [1, // one\n 2,],\n}\n";
    assert_string_equal(amended(ctx, text, "[\"a\"]", "0.125"),
                        "// top\n{ \"a\" :\t0.125, /* b */ \"b\": [1, // one\n 2,],\n}\n");
    assert_string_equal(amended(ctx, text, "[\"b\"]", "[1, \"x\\\"\"]"),
                        "// top\n{ \"a\" :\t1.50, /* b */ \"b\": [1, // one\n \"x\\\"\",],\n}\n");
}

static void a_new_key_follows_the_layout_of_its_object(context *ctx)
{
    const char *const cases[][2] = {{"{}", "{ \"n\": { \"m\": [1, 2] } }"},
                                    {"{ \"a\": 1 }", "{ \"a\": 1, \"n\": { \"m\": [1, 2] } }"},
                                    {"{\n  \"a\": 1 // why\n}", "{\n  \"a\": 1, // why\n  \"n\": { \"m\": [1, 2] }\n}"},
                                    {"{\r\n\t\"a\": 1, // why\r\n\t// later\r\n}",
                                     "{\r\n\t\"a\": 1, // why\r\n\t\"n\": { \"m\": [1, 2] },\r\n\t// later\r\n}"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(amended(ctx, cases[i][0], "[\"n\"]", "{\"m\":[1,2]}"), cases[i][1]);
        assert_string_equal(amended(ctx, cases[i][1], "[\"n\"]", NULL), cases[i][0]);
    }
}

static void comments_inside_a_value_outlive_it(context *ctx)
{
    const char *text = "{\r\n  \"a\": [1, // one\r\n    \"\\\"//\" /* two */],\r\n  \"b\": 2\r\n}";
    assert_string_equal(amended(ctx, text, "[\"a\"]", "[3]"),
                        "{\r\n  \"a\": // one\r\n  /* two */ [3],\r\n  \"b\": 2\r\n}");
    assert_string_equal(amended(ctx, text, "[\"a\"]", NULL), "{\r\n  // one\r\n  /* two */\r\n  \"b\": 2\r\n}");
}

static uint32_t count_comments(const char *text)
{
    uint32_t count = 0;
    for (; *text; text++)
        count += *text == '#';
    return count;
}

/* Up to three members, with something from `gaps` between every two tokens. */
static const char *tangled_object(context *ctx, uint32_t seed, uint32_t members)
{
    static const char *const gaps[] = {
        "", " ", "\n  ", "\r\n\t", " // #, }\n", "/* #, } */", "\n// # \"x\": 1\r\n ", "/*/#*/\n"};
    uint32_t state = seed * 2654435761U + 1;
    buffer text = {0};
    buffer_add_text(ctx, &text, "{");
    for (uint32_t token = 0; token <= 2 * members; token++) {
        state = state * 1664525U + 1013904223U;
        buffer_add_text(ctx, &text, gaps[state >> 29]);
        if (token % 2 == 0 && token < 2 * members)
            buffer_format(ctx, &text, "\"k%u\": \"//,}\"", token / 2);
        else if (token % 2 && (token + 1 < 2 * members || seed % 2))
            buffer_add_text(ctx, &text, ",");
    }
    buffer_add_text(ctx, &text, "}");
    return buffer_text(&text);
}

static void in_any_layout_adding_or_removing_a_key_changes_only_that_key_and_loses_no_comment(context *ctx)
{
    for (uint32_t seed = 0; seed < 3000; seed++) {
        uint32_t members = seed / 2 % 4;
        const char *text = tangled_object(ctx, seed, members), *added = amended(ctx, text, "[\"new\"]", "7");
        const char *key = text_format(ctx, "k%u", members ? seed / 8 % members : 0);
        const char *removed = amended(ctx, added, text_format(ctx, "[\"%s\"]", key), NULL);
        const json *after = parsed(ctx, removed);
        assert_true(json_equal(parsed(ctx, amended(ctx, added, "[\"new\"]", NULL)), parsed(ctx, text)));
        assert_int_equal(after->count, members ? members : 1);
        assert_true(!json_get(after, key) && json_number_or(json_get(after, "new"), 0) == 7);
        assert_int_equal(count_comments(removed), count_comments(text));
        const char *holder = text_format(ctx, "{\"a\": %s%s}", text, seed % 3 ? ", \"b\": 1" : "");
        const char *emptied = amended(ctx, holder, "[\"a\"]", NULL);
        assert_int_equal(parsed(ctx, emptied)->count, seed % 3 != 0);
        assert_int_equal(count_comments(emptied), count_comments(text));
    }
}

static changed_file applied(context *ctx, bytes content, const char *changes)
{
    changed_file file = {0};
    changes_apply(ctx, write_file(ctx, temporary_folder(ctx), "a.jsonc", content), parsed(ctx, changes), &file);
    return file;
}

static void a_change_to_a_key_that_someone_else_changed_is_left_out(context *ctx)
{
    changed_file file =
        applied(ctx, bytes_of("{\"a\": 5, \"b\": 1, \"c\": 3}"),
                "[{\"path\": [\"a\"], \"was\": 1, \"value\": 2}, {\"path\": [\"b\"], \"was\": 1, \"value\": 2},"
                " {\"path\": [\"c\"], \"value\": 2}, {\"path\": [\"gone\", \"d\"], \"value\": 2}]");
    assert_string_equal((const char *)file.text.data, "{\"a\": 5, \"b\": 2, \"c\": 3}");
    assert_int_equal(file.overtaken, 3);
}

static void a_file_keeps_its_encoding(context *ctx)
{
    const char *change = "[{\"path\": [\"a\"], \"was\": 1, \"value\": 2}]";
    changed_file marked = applied(ctx, bytes_of("\xEF\xBB\xBF{\"a\":1}"), change);
    assert_true(same_bytes(changes_encode(ctx, &marked), bytes_of("\xEF\xBB\xBF{\"a\":2}")));
    uint16_t wide[] = {0xFEFF, '{', '"', 'a', '"', ':', '1', '}', '/', '/', 0xE9, 0xD83D, 0xDE00};
    for (uint32_t order = 0; order < 2; order++) {
        changed_file file = applied(ctx, (bytes){(const uint8_t *)wide, sizeof wide}, change);
        uint16_t one = wide[6];
        wide[6] = order ? '2' << 8 : '2';
        assert_true(same_bytes(changes_encode(ctx, &file), (bytes){(const uint8_t *)wide, sizeof wide}));
        const bytes unmarked = {(const uint8_t *)(wide + 1), sizeof wide - 2};
        file = applied(ctx, unmarked, "[]");
        assert_true(same_bytes(changes_encode(ctx, &file), unmarked));
        wide[6] = one;
        for (uint32_t i = 0; i < COUNT_OF(wide); i++)
            wide[i] = (uint16_t)(wide[i] << 8 | wide[i] >> 8);
    }
}

static void rewrite_old(context *ctx, void *path)
{
    (void)system_rewrite(ctx, path, bytes_of("new"), bytes_of("newer"));
}

static void rewriting_keeps_links_and_permissions_and_yields_to_a_later_write(context *ctx)
{
    const char *folder = temporary_folder(ctx), *real = write_file(ctx, folder, "real", bytes_of("old"));
    char *link = text_format(ctx, "%s/link", folder);
    struct stat facts;
    assert_true(chmod(real, 0640) == 0 && symlink(real, link) == 0);
    assert_false(system_rewrite(ctx, link, bytes_of("older"), bytes_of("lost")));
    assert_true(system_rewrite(ctx, link, bytes_of("old"), bytes_of("new")));
    assert_true(stat(real, &facts) == 0 && (facts.st_mode & 0777) == 0640);
    assert_int_equal(chmod(real, 0440), 0);
    require_failure(ctx, rewrite_old, link, "machine.write");
    assert_string_equal((const char *)read_file(ctx, real).data, "new");
    assert_int_equal(count_entries(folder), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_changed_value_leaves_every_other_byte_alone),
        TEST(a_new_key_follows_the_layout_of_its_object),
        TEST(comments_inside_a_value_outlive_it),
        TEST(in_any_layout_adding_or_removing_a_key_changes_only_that_key_and_loses_no_comment),
        TEST(a_change_to_a_key_that_someone_else_changed_is_left_out),
        TEST(a_file_keeps_its_encoding),
        TEST(rewriting_keeps_links_and_permissions_and_yields_to_a_later_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
