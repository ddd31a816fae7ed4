#include "compile/read/describe.h"

#include "compile/read/gear_files.h"
#include "compile/read/wear_files.h"
#include "io/json_tree.h"
#include "io/json_writer.h"

typedef LIST(const key_table *) tables;

static void gather(context *ctx, tables *found, const key_table *table)
{
    for (uint32_t i = 0; i < found->count; i++)
        if (found->items[i] == table)
            return;
    if (key_table_is_bare(table))
        return;
    *PUSH(ctx, *found) = table;
    for (const key_rule *entry = table->keys; entry->name; entry++)
        if (entry->table)
            gather(ctx, found, entry->table);
}

static tables all_tables(context *ctx)
{
    const key_table *const files[] = {&creature_keys, &clip_keys, &manner_keys, &more_keys, &gear_keys, &garment_keys};
    tables found = {0};
    for (uint32_t i = 0; i < COUNT_OF(files); i++)
        gather(ctx, &found, files[i]);
    return found;
}

static const char *anchor_of(context *ctx, const key_table *table)
{
    char *anchor = text_copy(ctx, table->name, strlen(table->name));
    for (char *at = anchor; (at = strchr(at, ' '));)
        *at = '-';
    return anchor;
}

/* `types` is a JSON list. Null is always allowed, since it removes a value that another file gave. */
static void put_types(json_writer *to, const char *types)
{
    json_put_tree(to, "type", json_parse(to->ctx, bytes_of(types), NULL));
}

static void put_range(json_writer *to, const key_rule *entry)
{
    json_put_tree(to, "minimum", &(json){.type = JSON_NUMBER, .number = entry->least});
    json_put_tree(to, "maximum", &(json){.type = JSON_NUMBER, .number = entry->most});
}

static void put_shape(json_writer *to, const key_rule *entry);

static void put_record(json_writer *to, const key_table *table)
{
    if (key_table_is_bare(table))
        put_shape(to, &table->keys[0]);
    else
        json_put_text(to, "$ref", text_format(to->ctx, "#/$defs/%s", anchor_of(to->ctx, table)));
}

static void put_map(json_writer *to, const key_table *table)
{
    put_types(to, table->link ? "[\"object\",\"array\",\"null\"]" : "[\"object\",\"null\"]");
    json_begin_object(to, "additionalProperties");
    put_record(to, table);
    json_end(to);
    if (table->link) {
        json_begin_object(to, "items");
        put_record(to, table);
        json_end(to);
    }
}

static void put_numbers(json_writer *to, const key_rule *entry)
{
    put_types(to, entry->type == KEY_VECTOR ? "[\"array\",\"null\"]" : "[\"array\",\"number\",\"null\"]");
    put_range(to, entry);
    json_put_count(to, "minItems", entry->type == KEY_PAIR ? 2 : 3);
    json_put_count(to, "maxItems", entry->type == KEY_PAIR ? 2 : 3);
    json_begin_object(to, "items");
    json_put_text(to, "type", "number");
    put_range(to, entry);
    json_end(to);
}

static void put_shape(json_writer *to, const key_rule *entry)
{
    switch (entry->type) {
    case KEY_NUMBER:
    case KEY_COUNT:
        put_types(to, entry->type == KEY_COUNT ? "[\"integer\",\"null\"]" : "[\"number\",\"null\"]");
        put_range(to, entry);
        break;
    case KEY_BOOL:
    case KEY_TEXT:
        put_types(to, entry->type == KEY_BOOL ? "[\"boolean\",\"null\"]" : "[\"string\",\"null\"]");
        break;
    case KEY_CHOICE:
        json_begin_array(to, "enum");
        for (const char *const *choice = entry->choices; *choice; choice++)
            json_put_text(to, NULL, *choice);
        json_put_text(to, NULL, NULL);
        json_end(to);
        break;
    case KEY_PAIR:
    case KEY_SIZE:
    case KEY_VECTOR:
        put_numbers(to, entry);
        break;
    case KEY_NAMES:
    case KEY_ROWS:
        put_types(to, entry->type == KEY_NAMES ? "[\"array\",\"string\",\"null\"]" : "[\"array\",\"number\",\"null\"]");
        json_begin_object(to, "items");
        put_types(to, entry->type == KEY_NAMES ? "\"string\"" : "[\"array\",\"number\",\"string\"]");
        json_end(to);
        break;
    case KEY_RECORD:
        put_record(to, entry->table);
        break;
    case KEY_MAP:
        put_map(to, entry->table);
        break;
    }
}

/* Where a record has both keys of a pair, that is an error or one of them has no effect. */
static void put_exclusions(json_writer *to, const key_table *table, const key_rule *entry)
{
    static const struct {
        const key_table *table;
        const char *keys[2];
    } pairs[] = {{&creature_keys, {"height", "length"}},     {&flesh_keys, {"at", "offset"}},
                 {&layer_keys, {"colour", "source"}},        {&layer_keys, {"colour", "tint"}},
                 {&clip_choice_keys, {"seconds", "frames"}}, {&clip_choice_keys, {"use", "file"}}};
    json excluded = {.type = JSON_ARRAY};
    for (uint32_t i = 0; i < COUNT_OF(pairs); i++)
        for (uint32_t side = 0; side < 2; side++)
            if (pairs[i].table == table && text_equal(pairs[i].keys[side], entry->name))
                json_add(to->ctx, &excluded, NULL, json_text(pairs[i].keys[1 - side]));
    if (excluded.count)
        json_put_tree(to, "x-excludes", &excluded);
}

static void put_property(json_writer *to, const key_table *table, const key_rule *entry)
{
    json_begin_object(to, entry->name);
    json_put_text(to, "description", entry->help);
    if (text_equal(entry->name, table->link))
        put_types(to, "[\"string\",\"integer\",\"null\"]");
    else
        put_shape(to, entry);
    if (entry->unit)
        json_put_text(to, "x-unit", entry->unit);
    put_exclusions(to, table, entry);
    if (entry->fallback)
        json_put_tree(to, "default", json_parse(to->ctx, bytes_of(entry->fallback), NULL));
    json_end(to);
}

static void put_table(json_writer *to, const key_table *table)
{
    const key_rule *alone = key_named(table, table->shorthand);
    put_types(to, !alone                      ? "[\"object\",\"null\"]"
                  : alone->type == KEY_NUMBER ? "[\"object\",\"number\",\"null\"]"
                                              : "[\"object\",\"string\",\"null\"]");
    json_put_bool(to, "additionalProperties", false);
    json_begin_object(to, "properties");
    for (const key_rule *entry = table->keys; entry->name; entry++)
        put_property(to, table, entry);
    for (const key_rule *entry = table->also ? table->also->keys : NULL; entry && entry->name; entry++)
        if (key_borrowed(table, entry->name))
            put_property(to, table->also, entry);
    json_end(to);
}

/* A limb's keys, with those that every file has. */
static key_table limb_file_keys(context *ctx)
{
    static const key_rule of_any_file[] = {FILE_KEYS};
    LIST(key_rule) all = {0};
    for (uint32_t i = 0; i < COUNT_OF(of_any_file); i++)
        if (!key_named(&limb_keys, of_any_file[i].name))
            *PUSH(ctx, all) = of_any_file[i];
    for (const key_rule *entry = limb_keys.keys; entry->name; entry++)
        *PUSH(ctx, all) = *entry;
    *PUSH(ctx, all) = (key_rule){0};
    return (key_table){"limb file", .keys = all.items};
}

const char *keys_schema(context *ctx)
{
    tables all = all_tables(ctx);
    key_table limb_file = limb_file_keys(ctx);
    *PUSH(ctx, all) = &limb_file;
    json_writer to = {.ctx = ctx, .open_depth = 4};
    json_begin_object(&to, NULL);
    json_put_text(&to, "$schema", "https://json-schema.org/draft/2020-12/schema");
    json_put_text(&to, "title", "Sinew creature file");
    put_table(&to, all.items[0]);
    json_begin_object(&to, "$defs");
    for (uint32_t i = 1; i < all.count; i++) {
        json_begin_object(&to, anchor_of(ctx, all.items[i]));
        put_table(&to, all.items[i]);
        json_end(&to);
    }
    json_end(&to);
    json_end(&to);
    return buffer_text(&to.out);
}

static const char *value_in_words(context *ctx, const key_rule *entry)
{
    static const char *const plain[] = {
        [KEY_NUMBER] = "",      [KEY_COUNT] = "whole, ",         [KEY_BOOL] = "true or false",
        [KEY_TEXT] = "text",    [KEY_PAIR] = "1 or 2 of ",       [KEY_SIZE] = "1 or 3 of ",
        [KEY_VECTOR] = "3 of ", [KEY_NAMES] = "text, or a list", [KEY_ROWS] = "rows of numbers"};
    if (entry->table) {
        const char *each = key_table_is_bare(entry->table)
                               ? value_in_words(ctx, entry->table->keys)
                               : text_format(ctx, "[%s](#%s)", entry->table->name, anchor_of(ctx, entry->table));
        return entry->type == KEY_MAP ? text_format(ctx, "by name, up to %s: %s", text_number(ctx, entry->most), each)
                                      : each;
    }
    buffer words = {0};
    for (const char *const *choice = entry->choices; choice && *choice; choice++)
        buffer_format(ctx, &words, "%s`%s`", words.size ? ", " : "", *choice);
    if (!entry->choices)
        buffer_add_text(ctx, &words, plain[entry->type]);
    if (entry->unit || entry->type == KEY_COUNT)
        buffer_format(ctx, &words, "%s to %s", text_number(ctx, entry->least), text_number(ctx, entry->most));
    if (entry->unit)
        buffer_format(ctx, &words, " (%s)", entry->unit);
    return buffer_text(&words);
}

const char *keys_reference(context *ctx)
{
    tables all = all_tables(ctx);
    buffer page = {0};
    buffer_add_text(
        ctx, &page,
        "# Key reference\n\nEvery key of the creature, clip, manner and `more` files. `sinew keys` prints this page, "
        "and `sinew schema` prints\n"
        "the same as a JSON Schema. A plan that a file extends may set other values than these defaults.\n");
    for (uint32_t i = 0; i < all.count; i++) {
        buffer_format(ctx, &page, "\n## %s\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n",
                      all.items[i]->name);
        for (const key_rule *entry = all.items[i]->keys; entry->name; entry++)
            buffer_format(ctx, &page, "| `%s` | %s | %s | %s |\n", entry->name, value_in_words(ctx, entry),
                          entry->fallback ? text_format(ctx, "`%s`", entry->fallback) : "", entry->help);
    }
    return buffer_text(&page);
}
