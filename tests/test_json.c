#include "base/random.h"
#include "io/json_writer.h"
#include "support/testing.h"

#include <math.h>

static const char SAMPLE[] = "// a beast\r\n"
                             "{ \"n\xc3\xa9\": -1.5e2, \"on\": true, /* aside */\r"
                             "\xc2\xa0\"list\": [null, \"a\\t\\\"\\u00e9\\ud83d\\udc09//\", {}, [],],\n"
                             "}";

static const json *parsed(context *ctx, const char *text)
{
    return json_parse(ctx, bytes_of(text), "beast.jsonc");
}

static void parse(context *ctx, void *text)
{
    json_parse(ctx, *(bytes *)text, "beast.jsonc");
}

static const char *compact(context *ctx, const json *tree)
{
    json_writer to = {.ctx = ctx};
    json_put_tree(&to, NULL, tree);
    return buffer_text(&to.out);
}

static void comments_trailing_commas_and_escapes_are_read(context *ctx)
{
    assert_string_equal(
        compact(ctx, parsed(ctx, SAMPLE)),
        "{\"n\xc3\xa9\":-150,\"on\":true,\"list\":[null,\"a\\u0009\\\"\xc3\xa9\xf0\x9f\x90\x89//\",{},[]]}");
}

static void places_count_characters_and_every_kind_of_line_end(context *ctx)
{
    const json *root = parsed(ctx, SAMPLE), *on = json_get(root, "on"), *list = json_get(root, "list");
    assert_true(on->key_at.line == 2 && on->key_at.column == 17 && on->at.column == 23);
    assert_true(list->at.line == 3 && list->at.column == 10);
    assert_string_equal(text_copy(ctx, SAMPLE + on->start, on->end - on->start), "true");
}

static void lookups_give_their_fallback_for_anything_missing_or_of_another_type(context *ctx)
{
    const json *root = parsed(ctx, "{\"a\": [2, \"b\"]}"), *list = json_get(root, "a");
    assert_true(json_number_or(json_at(list, 0), 9) == 2 && json_number_or(json_at(list, 1), 9) == 9);
    assert_string_equal(json_text_or(json_at(list, 1), "none"), "b");
    assert_string_equal(json_text_or(json_at(list, 2), "none"), "none");
    assert_true(!json_get(list, "a") && !json_get(NULL, "a") && !json_at(root, 0));
    assert_string_equal(json_type_name(list->type), "a list");
}

static void each_fault_is_named_at_its_place(context *ctx)
{
    static const struct {
        const char *text, *code;
        uint32_t line, column;
        const char *words;
    } faults[] = {
        {"", "json.syntax", 1, 1, "the file ends"},
        {"{\"a\": [1\n", "json.syntax", 2, 1, "missing } or ]"},
        {"[1 /* open *", "json.syntax", 1, 4, "comment never ends"},
        {"{a: 1}", "json.syntax", 1, 2, "key in double quotes"},
        {"{'a': 1}", "json.syntax", 1, 2, "single quote"},
        {"{\"a\" = 1}", "json.syntax", 1, 6, "colon"},
        {"{\"a\": 1\n \"b\": 2}", "json.syntax", 2, 2, "a comma or }"},
        {"[1 2]", "json.syntax", 1, 4, "a comma or ]"},
        {"[1,,2]", "json.syntax", 1, 4, "a value"},
        {"[NaN]", "json.syntax", 1, 2, "found N"},
        {"[1e999]", "json.syntax", 1, 2, "too large"},
        {"{} }", "json.syntax", 1, 4, "the end of the file"},
        {"[\"open\n\"]", "json.syntax", 1, 2, "text never ends"},
        {"[\"C:\\clips\"]", "json.syntax", 1, 5, "backslash"},
        {"[\"\\u12g4\"]", "json.syntax", 1, 7, "hexadecimal"},
        {"[\"\\u0000\"]", "json.syntax", 1, 3, "\\u0000"},
        {"[\"caf\xe9\"]", "json.syntax", 1, 6, "UTF-8"},
        {"\x01", "json.syntax", 1, 1, "not text"},
        {"{\xe2\x80\x9cx\xe2\x80\x9d: 1}", "json.curly_quote", 1, 2, "straight"},
        {"[\"x\xe2\x80\x9d]", "json.curly_quote", 1, 2, "curly"},
        {"{\"height\": 1,9}", "json.decimal_comma", 1, 14, "point"},
        {"{\"a\": 1,\n \"b\": 2,\n \"\\u0061\": 3}", "json.duplicate_key", 3, 2, "first written on line 1"},
    };
    for (uint32_t i = 0; i < COUNT_OF(faults); i++) {
        bytes text = bytes_of(faults[i].text);
        sinew_finding why = require_failure(ctx, parse, &text, faults[i].code);
        assert_contains(why.message, faults[i].words);
        assert_string_equal(text_format(ctx, "%s:%u:%u", why.file, why.line, why.column),
                            text_format(ctx, "beast.jsonc:%u:%u", faults[i].line, faults[i].column));
    }
}

static bytes nested(context *ctx, size_t depth)
{
    uint8_t *text = memset(NEW(ctx, uint8_t, 2 * depth), ']', 2 * depth);
    return (bytes){memset(text, '[', depth), 2 * depth};
}

static void nesting_and_the_number_of_values_are_limited(context *ctx)
{
    assert_int_equal(strlen(compact(ctx, json_parse(ctx, nested(ctx, JSON_DEEPEST), NULL))), 2 * JSON_DEEPEST);
    bytes text = nested(ctx, JSON_DEEPEST + 1);
    assert_int_equal(require_failure(ctx, parse, &text, "limit.nesting").column, JSON_DEEPEST + 1);
    buffer many = {0};
    for (uint32_t i = 0; i < JSON_MOST_VALUES; i++)
        buffer_add_text(ctx, &many, i == 0 ? "[[" : i % 1000 ? "0," : "],[");
    text = buffer_bytes(&many);
    require_failure(ctx, parse, &text, "limit.values");
}

static void damaged_text_is_refused_with_a_place_or_survives_a_round_trip(context *ctx)
{
    dice luck = dice_for(1, "damage");
    for (uint32_t i = 0; i < 5000; i++) {
        size_t size = i < sizeof SAMPLE - 1 ? i + 1 : sizeof SAMPLE - 1;
        uint8_t *copy = CLONE(ctx, uint8_t, SAMPLE, size);
        uint32_t roll = dice_bits(&luck);
        copy[(roll >> 8) % size] = i % 2 ? (uint8_t)roll : copy[(roll & 255) % size];
        bytes text = {copy, size};
        if (context_try(ctx, parse, &text)) {
            const char *written = compact(ctx, json_parse(ctx, text, NULL));
            assert_string_equal(compact(ctx, parsed(ctx, written)), written);
        } else {
            assert_true(text_starts_with(ctx->failure.code, "json.") && ctx->failure.line && ctx->failure.column);
        }
    }
}

static void the_writer_opens_only_the_outer_levels(context *ctx)
{
    json_writer to = {.ctx = ctx, .open_depth = 1};
    json_begin_object(&to, NULL);
    json_put_count(&to, "count", 9007199254740991U);
    json_put_tree(&to, "inner", parsed(ctx, "{\"a\":[1,2],\"b\":false}"));
    json_put_numbers(&to, "row", (float[]){0.1f, 2}, 2);
    json_end(&to);
    assert_string_equal(buffer_text(&to.out), "{\n  \"count\": 9007199254740991,\n"
                                              "  \"inner\": {\"a\": [1, 2], \"b\": false},\n  \"row\": [0.1, 2]\n}\n");
}

static void the_writer_gives_strict_json_for_any_text_or_number(context *ctx)
{
    json_writer to = {.ctx = ctx};
    json_begin_array(&to, NULL);
    json_put_text(&to, NULL, "\"\\\n\xff");
    json_put_text(&to, NULL, NULL);
    json_put_number(&to, NULL, NAN);
    json_put_exact(&to, NULL, (float[]){0.1f, INFINITY}, 2);
    json_end(&to);
    assert_string_equal(buffer_text(&to.out), "[\"\\\"\\\\\\u000a\\ufffd\",null,null,[0.100000001,null]]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(comments_trailing_commas_and_escapes_are_read),
        TEST(places_count_characters_and_every_kind_of_line_end),
        TEST(lookups_give_their_fallback_for_anything_missing_or_of_another_type),
        TEST(each_fault_is_named_at_its_place),
        TEST(nesting_and_the_number_of_values_are_limited),
        TEST(damaged_text_is_refused_with_a_place_or_survives_a_round_trip),
        TEST(the_writer_opens_only_the_outer_levels),
        TEST(the_writer_gives_strict_json_for_any_text_or_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
