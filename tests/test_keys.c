/* The schema, the reference page and the manual's examples say what the reader does. */
#include "base/file.h"
#include "support/program.h"
#include "support/specimen.h"

#include <glob.h>

static const json *read_schema(context *ctx)
{
    return json_parse(ctx, built_from(ctx, sinew_describe_schema()).text, "schema");
}

static bool lists(const json *words, const char *word)
{
    for (uint32_t i = 0; i < words->count; i++)
        if (text_equal(words->items[i].text, word))
            return true;
    return text_equal(words->text, word);
}

static bool fits_alone(const json *rule, const json *value)
{
    static const char *const types[] = {"null", "boolean", "number", "string", "array", "object"};
    const json *type = json_get(rule, "type"), *choices = json_get(rule, "enum");
    if (choices)
        return value->type == JSON_NULL || lists(choices, value->text);
    if (value->type == JSON_NUMBER && (value->number < json_number_or(json_get(rule, "minimum"), -FAR) ||
                                       value->number > json_number_or(json_get(rule, "maximum"), FAR)))
        return false;
    if (value->type == JSON_ARRAY && (value->count < json_number_or(json_get(rule, "minItems"), 0) ||
                                      value->count > json_number_or(json_get(rule, "maxItems"), FAR)))
        return false;
    return lists(type, types[value->type]) ||
           (value->type == JSON_NUMBER && value->number == floor(value->number) && lists(type, "integer"));
}

/* The first value that the rule refuses, or NULL. This knows the keywords that Sinew's schema uses. */
static const json *find_misfit(const json *schema, const json *rule, const json *value)
{
    const char *reference = json_text_or(json_get(rule, "$ref"), NULL);
    if (reference)
        rule = json_get(json_get(schema, "$defs"), path_name(reference));
    if (!rule || rule->type != JSON_OBJECT || !fits_alone(rule, value))
        return value;
    for (const json *member = value->items; member && member < value->items + value->count; member++) {
        const json *inner =
            value->type == JSON_ARRAY ? json_get(rule, "items") : json_get(json_get(rule, "properties"), member->key);
        if (!inner && value->type == JSON_ARRAY)
            continue;
        const json *misfit = find_misfit(schema, inner ? inner : json_get(rule, "additionalProperties"), member);
        if (misfit)
            return misfit;
    }
    return NULL;
}

static void the_reference_page_is_what_sinew_keys_prints(context *ctx)
{
    ran run = RUN(ctx, "keys");
    require_exit(&run, 0);
    if (!same_bytes(bytes_of(run.out), read_file(ctx, "docs/keys.md")))
        fail_msg("docs/keys.md is out of date; run: build/sinew keys > docs/keys.md");
}

static void every_example_and_library_file_fits_the_schema_of_its_kind(context *ctx)
{
    const json *schema = read_schema(ctx), *kinds = json_get(schema, "$defs");
    const json *rules[] = {schema, json_get(kinds, "clip-file"), json_get(kinds, "manner-file"),
                           json_get(kinds, "more-file"), json_get(kinds, "limb-file")};
    static const struct {
        const char *pattern;
        uint32_t first_rule, last_rule;
    } folders[] = {
        {"examples/*.jsonc", 0, 0},      {"examples/heads/*.jsonc", 0, 0},   {"examples/family/*.jsonc", 0, 3},
        {"library/basics.jsonc", 0, 0},  {"library/plans/*.jsonc", 0, 0},    {"library/heads/*.jsonc", 0, 0},
        {"library/skins/*.jsonc", 0, 0}, {"library/clips/*.jsonc", 1, 1},    {"library/manners/*.jsonc", 2, 2},
        {"library/limbs/*.jsonc", 4, 4}, {"library/starters/*.jsonc", 0, 0}, {"tests/data/balls/*.jsonc", 0, 0}};
    for (uint32_t f = 0; f < COUNT_OF(folders); f++) {
        glob_t found;
        assert_int_equal(glob(folders[f].pattern, 0, NULL, &found), 0);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const json *file = json_parse(ctx, read_file(ctx, found.gl_pathv[i]), found.gl_pathv[i]), *misfit = file;
            for (uint32_t r = folders[f].first_rule; misfit && r <= folders[f].last_rule; r++)
                misfit = find_misfit(schema, rules[r], file);
            if (misfit)
                fail_msg("%s:%u:%u: the schema refuses this", misfit->at.file, misfit->at.line, misfit->at.column);
        }
        globfree(&found);
    }
}

static void a_limb_file_may_name_its_schema(context *ctx)
{
    write_beside(ctx, "stump.jsonc", "'$schema': 'sinew.schema.json', 'extends': 'pincer'");
    built result = build_members(ctx, (sinew_options){.draft = true},
                                 "'extends': 'humanoid', 'limbs': {'arm': {'extends': 'stump.jsonc'}}");
    require_status(&result, SINEW_OK);
}

static void the_schema_refuses_what_the_reader_refuses(context *ctx)
{
    static const char *const faults[] = {"'hieght': 2",
                                         "'height': '2'",
                                         "'height': 999",
                                         "'seed': 1.5",
                                         "'limbs': [{}]",
                                         "'balls': [{'at': [0, 0, 0], 'size': 1, 'parent': true}]",
                                         "'skin': {'colour': 1}",
                                         "'skin': {'colour': [1, 1]}",
                                         "'skin': {'colour': [1, 1, 2]}",
                                         "'flesh': {'a': {'shape': 'cone'}}",
                                         "'limbs': {'a': {'bones': {'b': {'lenght': 1}}}}",
                                         "'motion': {'clips': {'idle': 3}}",
                                         "'pieces': {'a': {'on': [1]}}"};
    const json *schema = read_schema(ctx);
    for (uint32_t i = 0; i < COUNT_OF(faults); i++) {
        const char *text = file_text(ctx, text_format(ctx, "'spine': {'Hips': {}}, %s", faults[i]));
        assert_int_equal(build_text(ctx, text).status, SINEW_BAD_INPUT);
        if (!find_misfit(schema, schema, json_parse(ctx, bytes_of(text), "fault")))
            fail_msg("the schema allows %s", faults[i]);
    }
}

static void every_key_has_a_meaning_and_a_default_within_its_range(context *ctx)
{
    const json *schema = read_schema(ctx), *kinds = json_get(schema, "$defs");
    for (uint32_t k = 0; k <= kinds->count; k++) {
        const json *keys = json_get(k < kinds->count ? &kinds->items[k] : schema, "properties");
        for (const json *key = keys->items; key < keys->items + keys->count; key++) {
            const json *fallback = json_get(key, "default");
            if (!*json_text_or(json_get(key, "description"), "") || (fallback && find_misfit(schema, key, fallback)))
                fail_msg("the key %s has no meaning, or a default that it refuses", key->key);
        }
    }
}

/* Each example starts with its name in a comment. Those in a folder are parts of the others. */
static void the_manual_s_examples_build_and_pass_their_checks(context *ctx)
{
    static const char *const pages[] = {"docs/creature-file.md", "docs/mouths.md", "docs/skins.md"};
    static const char opening[] = "```jsonc\n// ";
    const char *folder = temporary_folder(ctx);
    LIST(const char *) creatures = {0};
    for (uint32_t p = 0; p < COUNT_OF(pages); p++) {
        for (const char *at = (const char *)read_file(ctx, pages[p]).data; (at = strstr(at, opening));) {
            at += strlen(opening);
            const char *name = text_copy(ctx, at, strcspn(at, "\n")), *start = at + strlen(name);
            const char *path =
                write_file(ctx, folder, name, (bytes){(const uint8_t *)start, (size_t)(strstr(start, "```") - start)});
            if (!strchr(name, '/'))
                *PUSH(ctx, creatures) = path;
        }
    }
    assert_true(creatures.count >= 4);
    for (uint32_t i = 0; i < creatures.count; i++) {
        built result = build_with(ctx, (sinew_options){.path = creatures.items[i], .texture = 512});
        require_status(&result, SINEW_OK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_reference_page_is_what_sinew_keys_prints),
        TEST(every_example_and_library_file_fits_the_schema_of_its_kind),
        TEST(a_limb_file_may_name_its_schema),
        TEST(the_schema_refuses_what_the_reader_refuses),
        TEST(the_manual_s_examples_build_and_pass_their_checks),
        TEST(every_key_has_a_meaning_and_a_default_within_its_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
