#include "compile/read/record.h"

#include "base/text.h"
#include "compile/model/spec_usage.h"
#include "compile/read/document.h"

enum { LONGEST_LIKENESS = 16, LONGEST_NAME = 200 };
static const double LARGEST_IN_ROW = 1e5;

typedef struct any_list {
    void *items;
    uint32_t count, capacity;
} any_list;

/* The object that a value stands in. */
typedef struct holder {
    const json *object;
    const key_table *table;
} holder;

static void read_record(context *ctx, const key_table *table, const json *from, const char *name, usage *node,
                        void *into);

/* `within` is NULL for a whole file. Values that no text holds, such as those made from balls, have no end. */
static usage *add_usage(context *ctx, usage *within, const char *name, const json *value)
{
    usage *node = NEW(ctx, usage, 1);
    bool is_object = value->type == JSON_OBJECT;
    *node = (usage){name, is_object && value->key_at.file ? value->key_at : value->at,
                    .by_user = value->end > 0 && !place_is_built_in(value->at),
                    .is_new = is_object && !document_was_merged(value),
                    .removes = value->type == JSON_NULL && document_was_merged(value)};
    if (within)
        usage_attach(within, node);
    return node;
}

static void mark_empty_null(usage *node, const char *why)
{
    node->mark = USAGE_UNNEEDED;
    node->why = why;
}

static _Noreturn void fail_type(context *ctx, const char *name, const json *value, const char *wanted)
{
    const char *found =
        value->type == JSON_ARRAY ? text_format(ctx, "a list of %u", value->count) : json_type_name(value->type);
    fail(ctx, value->at, "value.type", "%s is %s; write %s", name, found, wanted);
}

/* In full, since a limit that is rounded may itself be out of range. */
static const char *exactly(context *ctx, double value)
{
    return number_print(NEW(ctx, char, NUMBER_TEXT_SIZE), value, 12);
}

static double read_number(context *ctx, const key_rule *entry, const json *value)
{
    if (value->type != JSON_NUMBER)
        fail_type(ctx, entry->name, value, value->type == JSON_STRING ? "a number, without quotes" : "a number");
    /* An outfit works its numbers out from whatever a player drew, who could not mend one. */
    if (value->at.file && text_starts_with(value->at.file, BUILT_IN "balls/"))
        return value->number < entry->least ? entry->least : value->number > entry->most ? entry->most : value->number;
    if (value->number < entry->least || value->number > entry->most)
        fail(ctx, value->at, "value.range", "%s %s is out of range; use %s to %s%s", entry->name,
             exactly(ctx, value->number), exactly(ctx, entry->least), exactly(ctx, entry->most),
             entry->unit ? text_format(ctx, " (%s)", entry->unit) : "");
    if (entry->type == KEY_COUNT && value->number != floor(value->number))
        fail(ctx, value->at, "value.type", "%s is a fraction; write a whole number", entry->name);
    return value->number;
}

static void read_numbers(context *ctx, const key_rule *entry, const json *value, void *into)
{
    uint32_t count = entry->type == KEY_PAIR ? 2 : 3;
    bool single = value->type == JSON_NUMBER && entry->type != KEY_VECTOR;
    if (value->type == JSON_STRING && entry->unit)
        fail_type(ctx, entry->name, value,
                  text_format(ctx, "a list of %u numbers from %s to %s (%s)", count, text_number(ctx, entry->least),
                              text_number(ctx, entry->most), entry->unit));
    if (!single && (value->type != JSON_ARRAY || value->count != count))
        fail_type(ctx, entry->name, value,
                  text_format(ctx, "a list of %u numbers%s%s", count,
                              entry->type == KEY_VECTOR ? "" : ", or one number",
                              value->count > count ? " (a fraction takes a point, not a decimal comma)" : ""));
    float numbers[3];
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = (float)read_number(ctx, entry, single ? value : &value->items[i]);
    memcpy(into, numbers, count * sizeof(float));
}

static const char *read_text(context *ctx, const key_rule *entry, const json *value)
{
    if (value->type != JSON_STRING)
        fail_type(ctx, entry->name, value, "text in double quotes");
    return value->text;
}

static uint32_t read_choice(context *ctx, const key_rule *entry, const json *value)
{
    const char *word = read_text(ctx, entry, value);
    uint32_t count = 0;
    for (; entry->choices[count]; count++)
        if (text_equal(entry->choices[count], word))
            return count;
    fail(ctx, value->at, "value.choice", "unknown %s \"%s\"; %s", entry->name, word,
         text_suggest(ctx, word, entry->choices, count));
}

static void refuse_long(context *ctx, const key_rule *entry, const json *value)
{
    if (value->count > entry->most)
        fail(ctx, value->at, "limit.count", "%s has %u entries; the most is %s", value->key ? value->key : entry->name,
             value->count, text_number(ctx, entry->most));
}

static names read_names(context *ctx, const key_rule *entry, const json *value)
{
    names list = {0};
    bool many = value->type == JSON_ARRAY;
    refuse_long(ctx, entry, value);
    for (uint32_t i = 0; i < (many ? value->count : 1); i++)
        *PUSH(ctx, list) = read_text(ctx, entry, many ? &value->items[i] : value);
    return list;
}

static row read_row(context *ctx, const char *name, const json *value)
{
    row read = {.at = value->at};
    bool many = value->type == JSON_ARRAY;
    uint32_t count = many ? value->count : 1;
    read.hard = many && count && text_equal(value->items[count - 1].text, "hard");
    read.width = count - read.hard;
    if (!read.width || read.width > ROW_WIDTH)
        fail_type(ctx, name, value, text_format(ctx, "1 to %d numbers", ROW_WIDTH));
    for (uint32_t i = 0; i < read.width; i++) {
        key_rule column = {.name = name, .least = -LARGEST_IN_ROW, .most = LARGEST_IN_ROW};
        read.values[i] = (float)read_number(ctx, &column, many ? &value->items[i] : value);
    }
    return read;
}

static rows read_rows(context *ctx, const key_rule *entry, const json *value)
{
    rows list = {0};
    bool many = value->type == JSON_ARRAY && value->count && value->items[0].type == JSON_ARRAY;
    if (many)
        refuse_long(ctx, entry, value);
    for (uint32_t i = 0; i < (many ? value->count : 1); i++)
        *PUSH(ctx, list) = read_row(ctx, value->key ? value->key : entry->name, many ? &value->items[i] : value);
    return list;
}

static const char *suggest_sibling(context *ctx, const char *name, const json *member, const json *map)
{
    names known = {0};
    for (uint32_t i = 0; i < map->count; i++)
        if (&map->items[i] != member && map->items[i].type != JSON_NULL)
            *PUSH(ctx, known) = map->items[i].key;
    return known.count ? text_suggest(ctx, name, known.items, known.count) : "there is no other entry, so remove it";
}

/* A part that is meant to be new says where it goes, or is numbered after its kin. */
static bool reads_as_a_change(const key_table *table, const json *member)
{
    static const char *const placing[] = {"like", "on", "after", "at", "offset", "aim", "across", "toward", "role"};
    bool is_part = (key_named(table, "along") || key_named(table, "after")) && !key_named(table, "use");
    for (uint32_t i = 0; i < COUNT_OF(placing); i++)
        is_part &= !json_get(member, placing[i]);
    return is_part && member->type == JSON_OBJECT && !strpbrk(member->key, "0123456789");
}

/* Any name is allowed in a map, so a misspelt one would add a part, or remove none, without a word. Only a near miss
 * of a name from another file is reported, and then this gives true. */
static bool warn_of_misspelt_name(context *ctx, const key_table *table, const json *member, const json *map)
{
    place at = member->key_at;
    bool removes = member->type == JSON_NULL;
    if (document_was_merged(member) || place_is_built_in(at) || !(removes || reads_as_a_change(table, member)))
        return false;
    for (uint32_t i = 0; i < ctx->finding_count; i++)
        if (ctx->findings[i].line == at.line && ctx->findings[i].column == at.column &&
            text_equal(ctx->findings[i].file, at.file))
            return true;
    names known = {0};
    for (const json *other = map->items; other < LIST_END(*map); other++)
        if (other->type != JSON_NULL && (document_was_merged(other) || !text_equal(other->key_at.file, at.file)))
            *PUSH(ctx, known) = other->key;
    const char *mend = known.count ? text_suggest(ctx, member->key, known.items, known.count) : "";
    if (!text_starts_with(mend, "did you mean"))
        return false;
    report(ctx, SINEW_SEVERITY_WARNING, at, "name.near_miss", "there is no \"%s\" to %s; %s", member->key,
           removes ? "remove" : "change, so this adds one", mend);
    return true;
}

static void note_removal(context *ctx, usage *within, const json *member, const json *map)
{
    usage *node = add_usage(ctx, within, member->key, member);
    if (node->removes || !node->by_user)
        return;
    names known = {0};
    for (const json *other = map->items; other < LIST_END(*map); other++)
        if (other->type != JSON_NULL)
            *PUSH(ctx, known) = other->key;
    mark_empty_null(node, text_format(ctx, "there is no \"%s\" to remove; take it out%s%s", member->key,
                                      known.count ? ", or " : "",
                                      known.count ? text_suggest(ctx, member->key, known.items, known.count) : ""));
}

static void note_models(usage *entries, const json *map)
{
    for (const json *member = map->items; member < LIST_END(*map); member++) {
        const char *like = json_text_or(json_get(member, "like"), NULL);
        for (usage *each = entries->first; like && each; each = each->next)
            each->is_model |= text_equal(each->name, like);
    }
}

/* An entry may be like another of its map, or like a record of the same kind beside the map. */
static json with_likeness(context *ctx, const key_rule *entry, const json *member, const json *map, holder in,
                          uint32_t depth)
{
    const json *like = json_get(member, "like");
    if (!like || like->type != JSON_STRING || !key_named(entry->table, "like"))
        return *member;
    const json *model = json_get(map, like->text);
    const key_rule *beside = key_named(in.table, like->text);
    if ((!model || model == member) && beside && beside->type == KEY_RECORD && beside->table == entry->table)
        model = json_get(in.object, like->text);
    if (model && model->type == JSON_NULL && document_was_merged(model))
        fail(ctx, model->key_at, "name.unknown",
             "\"%s\" is removed here, but \"%s\" is like it; write null for that too, or keep this", like->text,
             member->key);
    if (!model || model->type != JSON_OBJECT)
        fail(ctx, like->at, "name.unknown", "there is no \"%s\" to be like; %s", like->text,
             suggest_sibling(ctx, like->text, member, map));
    if (depth > LONGEST_LIKENESS)
        fail(ctx, like->at, "like.circle", "these entries are like each other in a circle; remove one \"like\"");
    json whole = with_likeness(ctx, entry, model, map, in, depth + 1);
    return document_merge(ctx, &whole, member);
}

static void refuse_stray_key(context *ctx, const key_rule *map, const json *member)
{
    if (member->type != JSON_OBJECT && !map->table->shorthand && key_named(map->table, member->key))
        fail(ctx, member->at, "value.type", "%s holds entries by name; put %s inside one, as in %s.NAME.%s", map->name,
             member->key, map->name, member->key);
}

static any_list read_map(context *ctx, const key_rule *entry, const json *value, holder in, usage *node)
{
    if (value->type != JSON_OBJECT)
        fail_type(ctx, entry->name, value, "an object of named entries, as in { \"name\": ... }");
    refuse_long(ctx, entry, value);
    any_list list = {arena_take(ctx, &ctx->kept, value->count, entry->table->size), 0, value->count};
    for (uint32_t i = 0; i < value->count; i++) {
        bool misspelt = warn_of_misspelt_name(ctx, entry->table, &value->items[i], value);
        if (value->items[i].type == JSON_NULL) {
            if (!misspelt)
                note_removal(ctx, node, &value->items[i], value);
            continue;
        }
        if (!*value->items[i].key || strlen(value->items[i].key) > LONGEST_NAME)
            fail(ctx, value->items[i].key_at, "value.range", "this name is empty or too long; use 1 to %d letters",
                 LONGEST_NAME);
        refuse_stray_key(ctx, entry, &value->items[i]);
        json member = with_likeness(ctx, entry, &value->items[i], value, in, 0);
        usage *own = add_usage(ctx, node, member.key, &member);
        own->is_new = value->items[i].type == JSON_OBJECT && !document_was_merged(&value->items[i]);
        read_record(ctx, entry->table, &member, member.key, own,
                    (char *)list.items + list.count++ * entry->table->size);
    }
    node->holds_entries = true;
    note_models(node, value);
    return list;
}

static void read_value(context *ctx, const key_rule *entry, const json *value, holder in, usage *node, void *into)
{
    switch (entry->type) {
    case KEY_NUMBER:
        *(float *)into = (float)read_number(ctx, entry, value);
        break;
    case KEY_COUNT:
        *(uint32_t *)into = (uint32_t)read_number(ctx, entry, value);
        break;
    case KEY_BOOL:
        if (value->type != JSON_BOOL)
            fail_type(ctx, entry->name, value, "true or false, without quotes");
        *(bool *)into = value->number != 0;
        break;
    case KEY_TEXT:
        *(const char **)into = read_text(ctx, entry, value);
        break;
    case KEY_CHOICE:
        *(uint32_t *)into = read_choice(ctx, entry, value);
        break;
    case KEY_PAIR:
    case KEY_SIZE:
    case KEY_VECTOR:
        read_numbers(ctx, entry, value, into);
        break;
    case KEY_NAMES:
        *(names *)into = read_names(ctx, entry, value);
        break;
    case KEY_ROWS:
        *(rows *)into = read_rows(ctx, entry, value);
        break;
    case KEY_RECORD:
        read_record(ctx, entry->table, value, entry->name, node, into);
        break;
    case KEY_MAP: {
        any_list list = read_map(ctx, entry, value, in, node);
        memcpy(into, &list, sizeof list);
        break;
    }
    }
}

static void require_known(context *ctx, const key_table *table, const json *member)
{
    if (key_named(table, member->key) || key_borrowed(table, member->key))
        return;
    names known = {0};
    for (const key_rule *entry = table->keys; entry->name; entry++)
        *PUSH(ctx, known) = entry->name;
    for (const key_rule *entry = table->also ? table->also->keys : NULL; entry && entry->name; entry++)
        if (key_borrowed(table, entry->name))
            *PUSH(ctx, known) = entry->name;
    if (table->also && key_named(table->also, member->key))
        fail(ctx, member->key_at, "key.unknown", "only a %s of its own has \"%s\"; remove it%s", table->also->name,
             member->key, text_equal(member->key, "extends") ? ", and name what it starts from in \"use\"" : "");
    fail(ctx, member->key_at, "key.unknown", "unknown key \"%s\"; %s", member->key,
         text_suggest(ctx, member->key, known.items, known.count));
}

/* A record that the file leaves out still gets its defaults, but no name. */
static void read_keys(context *ctx, const key_table *table, const json *from, origin *record)
{
    written_key *written = NEW(ctx, written_key, from->count);
    record->keys = written;
    const holder in = {from, table};
    for (const key_rule *entry = table->keys; entry->name; entry++) {
        if (entry->offset == NOT_STORED)
            continue;
        void *field = (char *)record + entry->offset;
        const json *value = json_get(from, entry->name);
        usage *node = value ? add_usage(ctx, record->usage, entry->name, value) : NULL;
        if (value && value->type == JSON_NULL && !node->removes)
            mark_empty_null(node, "no earlier file sets it, so there is nothing to remove; take it out");
        if (value && value->type != JSON_NULL) {
            written[record->key_count++] = (written_key){entry->name, value->at};
            json shown = *value;
            shown.key = key_table_is_bare(table) ? record->name : value->key;
            read_value(ctx, entry, &shown, in, node, field);
        } else if (entry->fallback) {
            read_value(ctx, entry, json_parse(ctx, bytes_of(entry->fallback), NULL), in, &(usage){0}, field);
        } else if (entry->type == KEY_RECORD) {
            ((origin *)field)->at = record->at;
            read_keys(ctx, entry->table, &(json){.type = JSON_OBJECT}, field);
        }
    }
}

static void read_record(context *ctx, const key_table *table, const json *from, const char *name, usage *node,
                        void *into)
{
    origin *record = into;
    *record = (origin){.name = name, .at = from->key_at.file ? from->key_at : from->at, .usage = node};
    json object = *from, alone = *from;
    if (table->shorthand && (from->type != JSON_OBJECT || key_table_is_bare(table))) {
        alone.key = table->shorthand;
        object = (json){.type = JSON_OBJECT, .count = 1, .items = &alone};
    } else if (from->type != JSON_OBJECT) {
        fail_type(ctx, name, from, "an object, in { }");
    }
    for (uint32_t i = 0; i < object.count; i++)
        require_known(ctx, table, &object.items[i]);
    read_keys(ctx, table, &object, record);
    if (table->required && !origin_has(record, table->required))
        fail(ctx, record->at, "key.missing", "\"%s\" lacks the key \"%s\"; add it", name, table->required);
}

void record_read(context *ctx, const key_table *table, const json *from, const char *name, void *into)
{
    read_record(ctx, table, from, name, add_usage(ctx, NULL, NULL, from), into);
}
