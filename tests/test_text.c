#include "base/file.h"
#include "base/maths.h"
#include "base/random.h"
#include "support/testing.h"

#include <stdlib.h>

/* How many characters were read, or -1. */
static int parse(const char *text, double *value)
{
    const char *end = number_parse(text, text + strlen(text), value);
    return end ? (int)(end - text) : -1;
}

static void numbers_read_as_strtod_reads_them_and_stop_where_it_stops(context *ctx)
{
    (void)ctx;
    static const char *const texts[] = {"0",  "-0.1", ".5",  "+7.",  "1e-3",      "2E+5,", "1.5.2",
                                        "3e", "3e+x", "1,5", "1e22", "0.0083333", "1e999", "1e-99999"};
    for (uint32_t i = 0; i < COUNT_OF(texts); i++) {
        char *end;
        double value, wanted = strtod(texts[i], &end);
        assert_int_equal(parse(texts[i], &value), end - texts[i]);
        assert_true(value == wanted);
    }
    double value;
    assert_int_equal(parse("123456789012345678901234567890.5", &value), 32);
    assert_near(value / 1.2345678901234568e29, 1, 1e-15);
}

static void text_with_no_digits_is_not_a_number(context *ctx)
{
    (void)ctx;
    static const char *const texts[] = {"", "-", ".", "-.e5", "e5", " 1", "nan", "inf"};
    double value;
    for (uint32_t i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(parse(texts[i], &value), -1);
}

static void any_float_printed_with_nine_digits_reads_back_the_same(context *ctx)
{
    (void)ctx;
    dice luck = dice_for(1, "floats");
    for (uint32_t i = 0; i < 50000; i++) {
        uint32_t bits = dice_bits(&luck) % 0x7f800000U | i << 31;
        float number;
        memcpy(&number, &bits, sizeof number);
        char text[NUMBER_TEXT_SIZE];
        double read;
        assert_true(parse(number_print(text, number, 9), &read) > 0);
        assert_true((float)read == number);
    }
}

static void numbers_print_as_the_c_library_prints_them(context *ctx)
{
    static const double edges[] = {1,   0.5, 2.5, 0.125, 9.9999995, 999999.5, 0.0001, 0.00010011, 0.99999999999999989,
                                   1e15};
    dice luck = dice_for(1, "numbers");
    for (uint32_t i = 0; i < 60000; i++) {
        int digits = 1 + (int)(i % 17);
        double number = i < 17 * COUNT_OF(edges)
                            ? edges[i / 17]
                            : dice_between(&luck, -1, 1) * (double)power(10, dice_between(&luck, -6, 17));
        number = i % 3 == 2 ? round(number * 1000) / 1000 + 0.0 : number;
        char text[NUMBER_TEXT_SIZE];
        assert_string_equal(number_print(text, number, digits), text_format(ctx, "%.*g", digits, number));
    }
}

static void numbers_print_short(context *ctx)
{
    char text[NUMBER_TEXT_SIZE];
    assert_string_equal(number_print(text, -0.0, 6), "0");
    assert_string_equal(number_print(text, 0.1f, 6), "0.1");
    assert_string_equal(number_print(text, -2.5e-9, 6), "-2.5e-09");
    assert_string_equal(text_number(ctx, 3.14159), "3.142");
    assert_string_equal(text_number(ctx, 2000000), "2000000");
}

static void a_buffer_keeps_its_text_and_its_zero_as_it_grows(context *ctx)
{
    buffer text = {0};
    assert_string_equal(buffer_text(&text), "");
    for (uint32_t i = 0; i < 1000; i++) {
        buffer_format(ctx, &text, "%03u", i);
        assert_int_equal(strlen(buffer_text(&text)), 3 * i + 3);
    }
    assert_true(text_starts_with(buffer_text(&text), "000001") && text_ends_with(buffer_text(&text), "998999"));
    assert_false(text_ends_with("b", "ab") || text_starts_with("a", "ab") || text_equal(NULL, NULL));
}

static void only_well_formed_utf8_has_a_character_size(context *ctx)
{
    static const uint32_t edges[][2] = {{0x7f, 1},   {0x80, 2},    {0x7ff, 2},   {0x800, 3},
                                        {0xd800, 3}, {0x10000, 4}, {0x10ffff, 4}};
    for (uint32_t i = 0; i < COUNT_OF(edges); i++) {
        buffer text = {0};
        buffer_add_character(ctx, &text, edges[i][0]);
        assert_int_equal(text_character_size(buffer_text(&text), buffer_text(&text) + text.size), edges[i][1]);
    }
    static const char *const broken[] = {"\x80",  "\xc0\xaf",     "\xe0\x80\xaf",    "\xe2\x82",
                                         "\xc3(", "\xed\xa0\x80", "\xf4\x90\x80\x80"};
    for (uint32_t i = 0; i < COUNT_OF(broken); i++)
        assert_int_equal(text_character_size(broken[i], broken[i] + strlen(broken[i])), 0);
}

static void a_near_miss_is_suggested_and_a_far_one_gets_the_list(context *ctx)
{
    static const char *const keys[] = {"height", "limbs", "length"};
    assert_string_equal(text_suggest(ctx, "limb", keys, 3), "did you mean \"limbs\"?");
    assert_string_equal(text_suggest(ctx, "HEIGHT", keys, 3), "did you mean \"height\"?");
    assert_string_equal(text_suggest(ctx, "lenght", keys, 3), "did you mean \"length\"?");
    assert_string_equal(text_suggest(ctx, "wings", keys + 2, 1), "use one of: length");
    assert_contains(text_suggest(ctx, text_format(ctx, "%0500d", 1), keys, 3), "height, limbs, length");
    assert_contains(text_suggest(ctx, "wings", keys, 0), "none");
}

static void a_path_is_found_beside_the_file_that_names_it(context *ctx)
{
    static const char *const cases[][3] = {
        {"a/b.jsonc", "c.jsonc", "a/c.jsonc"},
        {"b.jsonc", "./c", "c"},
        {"a/b/c", "../d", "a/d"},
        {"a/b", "../../d", "../d"},
        {"../a", "../b", "../../b"},
        {"a\\b", "c\\\\d", "a/c/d"},
        {"a/b", "/c/./d", "/c/d"},
        {"/a/b", "../c", "/c"},
        {"a/b", "C:\\c\\d", "C:/c/d"},
        {"\\\\host\\a\\b", "c", "//host/a/c"},
        {NULL, "a//b", "a/b"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(path_beside(ctx, cases[i][0], cases[i][1]), cases[i][2]);
    assert_string_equal(path_name("a/b\\c.d"), "c.d");
    assert_string_equal(path_stem(ctx, "a.b/c.d.jsonc"), "c.d");
    assert_string_equal(path_stem(ctx, "a.b/.hidden"), ".hidden");
}

#define LITERAL(text) ((bytes){(const uint8_t *)(text), sizeof(text) - 1})

static void text_saved_with_a_bom_or_as_utf16_reads_as_plain_utf8(context *ctx)
{
    const char *wanted = "{\xc3\xa9\xf0\x9f\x90\x89";
    const bytes forms[] = {bytes_of(wanted),
                           LITERAL("\xef\xbb\xbf{\xc3\xa9\xf0\x9f\x90\x89"),
                           LITERAL("\xff\xfe{\0\xe9\0\x3d\xd8\x09\xdc"),
                           LITERAL("\xfe\xff\0{\0\xe9\xd8\x3d\xdc\x09"),
                           LITERAL("{\0\xe9\0\x3d\xd8\x09\xdc"),
                           LITERAL("\0{\0\xe9\xd8\x3d\xdc\x09")};
    for (uint32_t i = 0; i < COUNT_OF(forms); i++) {
        bytes text = file_as_utf8(ctx, forms[i]);
        assert_int_equal(text.size, strlen(wanted));
        assert_memory_equal(text.data, wanted, text.size);
    }
    assert_string_equal((const char *)file_as_utf8(ctx, LITERAL("\xff\xfe\x3d\xd8!\0?")).data, "\xef\xbf\xbd!");
}

static void read_with_no_room(context *ctx, void *path)
{
    file_read(ctx, path, (place){"asker.jsonc", 4, 2}, 0);
}

static void a_file_is_read_whole_or_refused_where_it_was_asked_for(context *ctx)
{
    bytes licence = file_read(ctx, "LICENSE", NOWHERE, 1);
    assert_contains((const char *)licence.data, "MIT");
    assert_int_equal(strlen((const char *)licence.data), licence.size);
    assert_int_equal(require_failure(ctx, read_with_no_room, "LICENSE", "limit.file_size").line, 4);
    assert_contains(require_failure(ctx, read_with_no_room, "src", "file.unreadable").message, "folder");
    assert_contains(require_failure(ctx, read_with_no_room, "no/such", "file.unreadable").message, "no/such");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(numbers_read_as_strtod_reads_them_and_stop_where_it_stops),
        TEST(text_with_no_digits_is_not_a_number),
        TEST(any_float_printed_with_nine_digits_reads_back_the_same),
        TEST(numbers_print_as_the_c_library_prints_them),
        TEST(numbers_print_short),
        TEST(a_buffer_keeps_its_text_and_its_zero_as_it_grows),
        TEST(only_well_formed_utf8_has_a_character_size),
        TEST(a_near_miss_is_suggested_and_a_far_one_gets_the_list),
        TEST(a_path_is_found_beside_the_file_that_names_it),
        TEST(text_saved_with_a_bom_or_as_utf16_reads_as_plain_utf8),
        TEST(a_file_is_read_whole_or_refused_where_it_was_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
