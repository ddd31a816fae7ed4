#include "io/json_writer.h"

#include <math.h>

static void add(json_writer *to, const char *text)
{
    buffer_add_text(to->ctx, &to->out, text);
}

static void add_quoted(json_writer *to, const char *text)
{
    add(to, "\"");
    for (const char *end = text + strlen(text); text < end;) {
        size_t size = 0;
        while (text[size] >= ' ' && text[size] < 0x7f && text[size] != '"' && text[size] != '\\')
            size++;
        size = size ? size : text_character_size(text, end);
        if (!size)
            add(to, "\\ufffd");
        else if (*text == '"' || *text == '\\')
            add(to, *text == '"' ? "\\\"" : "\\\\");
        else if ((uint8_t)*text < ' ' || *text == 0x7f)
            buffer_format(to->ctx, &to->out, "\\u%04x", (unsigned)*text);
        else
            buffer_add(to->ctx, &to->out, text, size);
        text += size ? size : 1;
    }
    add(to, "\"");
}

static void new_line(json_writer *to, uint32_t depth)
{
    add(to, "\n");
    for (uint32_t i = 0; i < depth; i++)
        add(to, "  ");
}

static void begin_member(json_writer *to, const char *key)
{
    bool own_line = to->depth && to->depth <= to->open_depth;
    if (to->has_members)
        add(to, to->open_depth && !own_line ? ", " : ",");
    if (own_line)
        new_line(to, to->depth);
    if (key) {
        add_quoted(to, key);
        add(to, to->open_depth ? ": " : ":");
    }
    to->has_members = true;
}

static void begin_group(json_writer *to, const char *key, const char *opener, char closer)
{
    begin_member(to, key);
    add(to, opener);
    to->closers[to->depth++] = closer;
    to->has_members = false;
}

void json_begin_object(json_writer *to, const char *key)
{
    begin_group(to, key, "{", '}');
}

void json_begin_array(json_writer *to, const char *key)
{
    begin_group(to, key, "[", ']');
}

void json_end(json_writer *to)
{
    if (to->has_members && to->depth <= to->open_depth)
        new_line(to, to->depth - 1);
    buffer_add(to->ctx, &to->out, &to->closers[--to->depth], 1);
    to->has_members = true;
    if (!to->depth && to->open_depth)
        add(to, "\n");
}

void json_put_text(json_writer *to, const char *key, const char *text)
{
    begin_member(to, key);
    if (text)
        add_quoted(to, text);
    else
        add(to, "null");
}

void json_put_bool(json_writer *to, const char *key, bool value)
{
    begin_member(to, key);
    add(to, value ? "true" : "false");
}

static void put_digits(json_writer *to, const char *key, double value, int digits)
{
    char text[NUMBER_TEXT_SIZE];
    begin_member(to, key);
    add(to, isfinite(value) ? number_print(text, value, digits) : "null");
}

void json_put_count(json_writer *to, const char *key, uint64_t value)
{
    char text[NUMBER_TEXT_SIZE] = {0}, *first = text + NUMBER_TEXT_SIZE - 1;
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    begin_member(to, key);
    add(to, first);
}

void json_put_number(json_writer *to, const char *key, double value)
{
    put_digits(to, key, value, 6);
}

/* A row of numbers stays on one line at any depth. */
static void put_row(json_writer *to, const char *key, const float *values, uint32_t count, int digits)
{
    char text[NUMBER_TEXT_SIZE];
    begin_member(to, key);
    add(to, "[");
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            add(to, to->open_depth ? ", " : ",");
        add(to, isfinite(values[i]) ? number_print(text, values[i], digits) : "null");
    }
    add(to, "]");
}

void json_put_numbers(json_writer *to, const char *key, const float *values, uint32_t count)
{
    put_row(to, key, values, count, 6);
}

void json_put_exact(json_writer *to, const char *key, const float *values, uint32_t count)
{
    put_row(to, key, values, count, 9);
}

void json_put_tree(json_writer *to, const char *key, const json *value)
{
    if (value->type == JSON_BOOL) {
        json_put_bool(to, key, value->number != 0);
    } else if (value->type == JSON_NUMBER) {
        put_digits(to, key, value->number, 15);
    } else if (value->type == JSON_STRING || value->type == JSON_NULL) {
        json_put_text(to, key, value->text);
    } else {
        bool is_object = value->type == JSON_OBJECT;
        begin_group(to, key, is_object ? "{" : "[", is_object ? '}' : ']');
        for (uint32_t i = 0; i < value->count; i++)
            json_put_tree(to, is_object ? value->items[i].key : NULL, &value->items[i]);
        json_end(to);
    }
}

static bool is_among(const char *key, const char *keys)
{
    for (size_t length; *keys; keys += length + (keys[length] == ' ')) {
        length = strcspn(keys, " ");
        if (strlen(key) == length && !strncmp(key, keys, length))
            return true;
    }
    return false;
}

static void put_chosen(json_writer *to, const json *object, const char *keys, bool among)
{
    for (uint32_t i = 0; object && object->type == JSON_OBJECT && i < object->count; i++)
        if (is_among(object->items[i].key, keys) == among)
            json_put_tree(to, object->items[i].key, &object->items[i]);
}

void json_put_members(json_writer *to, const json *object, const char *keys)
{
    put_chosen(to, object, keys, true);
}

void json_put_others(json_writer *to, const json *object, const char *keys)
{
    put_chosen(to, object, keys, false);
}
