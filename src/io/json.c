#include "io/json.h"

#include "base/random.h"
#include "base/text.h"

#include <math.h>

typedef struct parser {
    context *ctx;
    const char *start, *at, *end;
    const char *counted; /* how far `here` is up to date */
    place here;
    uint32_t values;
    LIST(json) open; /* the members of every list and object that has not closed yet */
} parser;

static place place_now(parser *p)
{
    for (; p->counted < p->at; p->counted++) {
        char c = *p->counted;
        if (c == '\n' || (c == '\r' && (p->counted + 1 == p->end || p->counted[1] != '\n'))) {
            p->here.line++;
            p->here.column = 1;
        } else {
            p->here.column += ((uint8_t)c >> 6) != 2;
        }
    }
    return p->here;
}

static bool next_is(const parser *p, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(p->end - p->at) >= length && *p->at == *text && memcmp(p->at, text, length) == 0;
}

static bool take(parser *p, const char *text)
{
    bool found = next_is(p, text);
    p->at += found ? strlen(text) : 0;
    return found;
}

static void skip_space(parser *p)
{
    while (p->at < p->end) {
        if (*p->at == ' ' || *p->at == '\n' || *p->at == '\t' || *p->at == '\r') {
            p->at++;
        } else if (next_is(p, "//")) {
            while (p->at < p->end && *p->at != '\n' && *p->at != '\r')
                p->at++;
        } else if (next_is(p, "/*")) {
            place opened = place_now(p);
            for (p->at += 2; !take(p, "*/"); p->at++)
                if (p->at == p->end)
                    fail(p->ctx, opened, "json.syntax", "this comment never ends; close it with */");
        } else if (!take(p, "\xc2\xa0")) { /* text pasted from a web page has no-break spaces */
            return;
        }
    }
}

static bool at_curly_quote(const parser *p)
{
    return next_is(p, "\xe2\x80\x9c") || next_is(p, "\xe2\x80\x9d") || next_is(p, "\xe2\x80\x9e") ||
           next_is(p, "\xe2\x80\x98") || next_is(p, "\xe2\x80\x99");
}

static bool at_decimal_comma(const parser *p, const char *digit)
{
    return digit - p->start >= 2 && digit < p->end && digit[-1] == ',' && digit[0] >= '0' && digit[0] <= '9' &&
           digit[-2] >= '0' && digit[-2] <= '9';
}

static _Noreturn void fail_expecting(parser *p, const char *wanted)
{
    place at = place_now(p);
    if (p->at == p->end)
        fail(p->ctx, at, "json.syntax", "the file ends where %s should be; check for a missing } or ]", wanted);
    if (at_curly_quote(p))
        fail(p->ctx, at, "json.curly_quote", "this is a curly quote; retype it as a straight \"");
    if (*p->at == '\'')
        fail(p->ctx, at, "json.syntax", "this is a single quote; put text in double quotes");
    if (at_decimal_comma(p, p->at))
        fail(p->ctx, at, "json.decimal_comma", "this number has a decimal comma; write it with a point, as in 1.5");
    size_t size = text_character_size(p->at, p->end);
    if (!size || (uint8_t)*p->at < ' ')
        fail(p->ctx, at, "json.syntax", "expected %s, but this is not text; save the file as UTF-8", wanted);
    fail(p->ctx, at, "json.syntax", "expected %s, but found %.*s", wanted, (int)size, p->at);
}

static uint32_t parse_hex(parser *p)
{
    uint32_t unit = 0;
    for (int i = 0; i < 4; i++, p->at++) {
        int c = p->at < p->end ? *p->at : 0, letter = (c | 32) - 'a';
        if ((c < '0' || c > '9') && (letter < 0 || letter > 5))
            fail_expecting(p, "four hexadecimal digits after \\u");
        unit = unit << 4 | (uint32_t)(c <= '9' ? c - '0' : letter + 10);
    }
    return unit;
}

static uint32_t parse_escape(parser *p)
{
    static const char written[] = "\"\\/bfnrt", meant[] = "\"\\/\b\f\n\r\t";
    place at = place_now(p);
    if (take(p, "\\u")) {
        uint32_t unit = parse_hex(p);
        const char *after = p->at;
        uint32_t second = unit >> 10 == 0x36 && take(p, "\\u") ? parse_hex(p) : 0;
        if (second >> 10 == 0x37)
            unit = 0x10000 + ((unit & 0x3ff) << 10 | (second & 0x3ff));
        else
            p->at = after;
        if (!unit)
            fail(p->ctx, at, "json.syntax", "text cannot hold \\u0000; remove it");
        return unit;
    }
    const char *known = p->end - p->at > 1 && p->at[1] ? strchr(written, p->at[1]) : NULL;
    if (!known)
        fail(p->ctx, at, "json.syntax", "a backslash in text starts an escape; in a path, write / or \\\\");
    p->at += 2;
    return (uint32_t)meant[known - written];
}

static const char *parse_string(parser *p)
{
    place opened = place_now(p);
    const char *run = ++p->at;
    bool curly = false;
    buffer text = {0};
    while (!next_is(p, "\"")) {
        if (p->at == p->end || *p->at == '\n' || *p->at == '\r')
            fail(p->ctx, opened, curly ? "json.curly_quote" : "json.syntax", "this text never ends; %s",
                 curly ? "retype its curly quote as a straight \"" : "close it with \" on the same line");
        size_t size = text_character_size(p->at, p->end);
        if (!size || !*p->at)
            fail_expecting(p, "a letter");
        curly |= size == 3 && at_curly_quote(p);
        if (*p->at == '\\') {
            buffer_add(p->ctx, &text, run, (size_t)(p->at - run));
            buffer_add_character(p->ctx, &text, parse_escape(p));
            run = p->at;
        } else {
            p->at += size;
        }
    }
    size_t length = (size_t)(p->at++ - run);
    if (!text.data)
        return text_copy(p->ctx, run, length);
    buffer_add(p->ctx, &text, run, length);
    return buffer_text(&text);
}

static void refuse_duplicates(parser *p, const json *object)
{
    scratch_mark mark = scratch_begin(p->ctx);
    uint32_t size = 2 * object->count + 1, *slots = TEMP(p->ctx, uint32_t, size);
    for (uint32_t i = 0; i < object->count; i++) {
        const json *member = &object->items[i];
        dice hash = dice_for(0, member->key);
        uint32_t slot = dice_bits(&hash) % size;
        for (; slots[slot]; slot = (slot + 1) % size)
            if (text_equal(object->items[slots[slot] - 1].key, member->key))
                fail(p->ctx, member->key_at, "json.duplicate_key",
                     "duplicate key \"%s\", first written on line %u; keep one of them", member->key,
                     object->items[slots[slot] - 1].key_at.line);
        slots[slot] = i + 1;
    }
    scratch_rewind(p->ctx, mark);
}

static json parse_value(parser *p, uint32_t depth);

static json parse_member(parser *p, uint32_t depth)
{
    if (!next_is(p, "\""))
        fail_expecting(p, "a key in double quotes");
    place key_at = place_now(p);
    const char *key = parse_string(p);
    skip_space(p);
    if (!take(p, ":"))
        fail_expecting(p, "a colon after the key");
    json member = parse_value(p, depth);
    member.key = key;
    member.key_at = key_at;
    return member;
}

static void parse_items(parser *p, json *into, uint32_t depth)
{
    bool is_object = into->type == JSON_OBJECT;
    const char *closer = is_object ? "}" : "]";
    uint32_t first = p->open.count;
    if (depth >= JSON_DEEPEST)
        fail(p->ctx, into->at, "limit.nesting", "this is nested over %d deep; close the brackets above", JSON_DEEPEST);
    for (skip_space(p); !take(p, closer); skip_space(p)) {
        json item = is_object ? parse_member(p, depth + 1) : parse_value(p, depth + 1);
        *PUSH(p->ctx, p->open) = item;
        skip_space(p);
        if (!take(p, ",") && !next_is(p, closer))
            fail_expecting(p, is_object ? "a comma or }" : "a comma or ]");
    }
    into->count = p->open.count - first;
    into->items = into->count ? CLONE(p->ctx, json, p->open.items + first, into->count) : NULL;
    p->open.count = first;
    if (is_object)
        refuse_duplicates(p, into);
}

static json parse_value(parser *p, uint32_t depth)
{
    skip_space(p);
    json value = {.at = place_now(p), .start = (uint32_t)(p->at - p->start)};
    context_heed_cancel_at(p->ctx, p->values);
    if (++p->values > JSON_MOST_VALUES)
        fail(p->ctx, value.at, "limit.values", "the file holds over %d values; split it", JSON_MOST_VALUES);
    const char *after_number = number_parse(p->at, p->end, &value.number);
    if (after_number) {
        if (!isfinite(value.number))
            fail(p->ctx, value.at, "json.syntax", "this number is too large; check its exponent");
        value.type = JSON_NUMBER;
        p->at = after_number;
    } else if (next_is(p, "\"")) {
        value.type = JSON_STRING;
        value.text = parse_string(p);
    } else if (take(p, "{") || take(p, "[")) {
        value.type = p->at[-1] == '{' ? JSON_OBJECT : JSON_ARRAY;
        parse_items(p, &value, depth);
    } else if (take(p, "true") || take(p, "false")) {
        value.type = JSON_BOOL;
        value.number = p->start[value.start] == 't';
    } else if (!take(p, "null")) {
        fail_expecting(p, "a value (a number, text in double quotes, true, false, null, [ or {)");
    }
    value.end = (uint32_t)(p->at - p->start);
    return value;
}

json *json_parse(context *ctx, bytes text, const char *file)
{
    const char *start = text.size ? (const char *)text.data : "";
    parser p = {
        .ctx = ctx, .start = start, .at = start, .end = start + text.size, .counted = start, .here = {file, 1, 1}};
    json *root = NEW(ctx, json, 1);
    *root = parse_value(&p, 0);
    skip_space(&p);
    if (p.at != p.end)
        fail_expecting(&p, "the end of the file");
    return root;
}

const json *json_get(const json *object, const char *key)
{
    for (uint32_t i = 0; object && object->type == JSON_OBJECT && i < object->count; i++)
        if (text_equal(object->items[i].key, key))
            return &object->items[i];
    return NULL;
}

const json *json_at(const json *array, uint32_t index)
{
    return array && array->type == JSON_ARRAY && index < array->count ? &array->items[index] : NULL;
}

double json_number_or(const json *value, double fallback)
{
    return value && (value->type == JSON_NUMBER || value->type == JSON_BOOL) ? value->number : fallback;
}

const char *json_text_or(const json *value, const char *fallback)
{
    return value && value->type == JSON_STRING ? value->text : fallback;
}

const char *json_type_name(json_type type)
{
    static const char *const names[] = {"null", "true or false", "a number", "text", "a list", "an object"};
    return names[type];
}
