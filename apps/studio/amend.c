#include "studio/amend.h"

#include "io/json_writer.h"

static const json *follow(const json *root, const json *path, uint32_t steps)
{
    for (uint32_t i = 0; i < steps; i++)
        root = json_get(root, path->items[i].text);
    return root;
}

const json *amend_find(const json *root, const json *path)
{
    return follow(root, path, path->count);
}

static void write_value(context *ctx, buffer *to, const json *value);

static void write_member(context *ctx, buffer *to, const char *key, const json *value)
{
    write_value(ctx, to, &(json){.type = JSON_STRING, .text = key});
    buffer_add_text(ctx, to, ": ");
    write_value(ctx, to, value);
}

/* On one line, spaced as a person would. */
static void write_value(context *ctx, buffer *to, const json *value)
{
    bool is_object = value->type == JSON_OBJECT;
    if (!value->count || (!is_object && value->type != JSON_ARRAY)) {
        json_writer plain = {.ctx = ctx};
        json_put_tree(&plain, NULL, value);
        buffer_add(ctx, to, plain.out.data, plain.out.size);
        return;
    }
    buffer_add_text(ctx, to, is_object ? "{ " : "[");
    for (uint32_t i = 0; i < value->count; i++) {
        buffer_add_text(ctx, to, i ? ", " : "");
        if (is_object)
            write_member(ctx, to, value->items[i].key, &value->items[i]);
        else
            write_value(ctx, to, &value->items[i]);
    }
    buffer_add_text(ctx, to, is_object ? " }" : "]");
}

static bytes splice(context *ctx, bytes text, size_t start, size_t end, const char *put)
{
    buffer made = {0};
    buffer_add(ctx, &made, text.data, start);
    buffer_add_text(ctx, &made, put);
    buffer_add(ctx, &made, text.data + end, text.size - end);
    return buffer_bytes(&made);
}

static bool is_blank(uint8_t character)
{
    return character == ' ' || character == '\t';
}

static bool ends_line(uint8_t character)
{
    return character == '\n' || character == '\r';
}

/* The text is known to parse, so every comment ends. */
static size_t comment_end(bytes text, size_t at)
{
    const uint8_t *data = text.data;
    if (data[at + 1] == '/') {
        while (data[at] != '\n' && (data[at] != '\r' || data[at + 1] != '\n'))
            at++;
        return at;
    }
    for (at += 4; data[at - 2] != '*' || data[at - 1] != '/';)
        at++;
    return at;
}

/* Steps over blanks and comments, and over line ends unless `within_line`. A closing brace stops the walk. */
static size_t skip_space(bytes text, size_t at, bool within_line)
{
    for (;;) {
        if (is_blank(text.data[at]) || (!within_line && ends_line(text.data[at])))
            at++;
        else if (text.data[at] == '/')
            at = comment_end(text, at);
        else
            return at;
    }
}

/* The comments from `start` to `end`, each with the line end or the space that must follow it. */
static const char *comments_within(context *ctx, bytes text, size_t start, size_t end)
{
    size_t line = start, indent = 0;
    while (line && text.data[line - 1] != '\n')
        line--;
    while (is_blank(text.data[line + indent]))
        indent++;
    buffer found = {0};
    for (size_t at = start; at < end; at++) {
        if (text.data[at] == '"') {
            for (at++; text.data[at] != '"'; at++)
                at += text.data[at] == '\\';
        } else if (text.data[at] == '/') {
            size_t after = comment_end(text, at);
            buffer_add(ctx, &found, text.data + at, after - at);
            if (text.data[at + 1] == '/') {
                buffer_add_text(ctx, &found, text.data[after] == '\r' ? "\r\n" : "\n");
                buffer_add(ctx, &found, text.data + line, indent);
            } else {
                buffer_add_text(ctx, &found, " ");
            }
            at = after - 1;
        }
    }
    return found.size ? buffer_text(&found) : "";
}

/* Where the comma after a value is, or 0. */
static size_t comma_after(bytes text, const json *value)
{
    size_t at = skip_space(text, value->end, false);
    return text.data[at] == ',' ? at : 0;
}

static size_t key_start(bytes text, const json *object, uint32_t index)
{
    return skip_space(text, (index ? comma_after(text, &object->items[index - 1]) : object->start) + 1, false);
}

static size_t blanks_before(bytes text, size_t at)
{
    while (is_blank(text.data[at - 1]))
        at--;
    return at;
}

/* The line end and indentation of the object's last member that starts a line, or NULL if none does. */
static const char *line_break_of(context *ctx, bytes text, const json *object)
{
    for (uint32_t i = object->count; i-- > 0;) {
        size_t key = key_start(text, object, i), start = blanks_before(text, key);
        if (text.data[start - 1] == '\n') {
            start -= text.data[start - 2] == '\r' ? 2 : 1;
            return text_copy(ctx, (const char *)text.data + start, key - start);
        }
    }
    return NULL;
}

/* Follows the object's own habits: a member to a line or all on one, and a trailing comma or none. */
static bytes add_member(context *ctx, bytes text, const json *object, const char *key, const json *value)
{
    buffer written = {0};
    write_member(ctx, &written, key, value);
    const char *member = buffer_text(&written);
    if (!object->count)
        return splice(ctx, text, object->start + 1, object->start + 1,
                      text_format(ctx, " %s%s", member, text.data[object->start + 1] == '}' ? " " : ""));
    const json *last = &object->items[object->count - 1];
    size_t comma = comma_after(text, last), line_end = skip_space(text, comma ? comma + 1 : last->end, true);
    const char *line_break = line_break_of(ctx, text, object);
    if (!line_break || !ends_line(text.data[line_end]))
        return splice(ctx, text, last->end, last->end, text_format(ctx, ", %s", member));
    text = splice(ctx, text, line_end, line_end, text_format(ctx, "%s%s%s", line_break, member, comma ? "," : ""));
    return comma ? text : splice(ctx, text, last->end, last->end, ",");
}

/* Comments beside and inside the member stay; its line goes if nothing else is on it. */
static bytes remove_member(context *ctx, bytes text, const json *object, const json *member)
{
    uint32_t index = (uint32_t)(member - object->items);
    size_t start = key_start(text, object, index), end = member->end, comma = comma_after(text, member);
    size_t earlier_comma = !comma && index ? comma_after(text, member - 1) : 0;
    const char *comments = comments_within(ctx, text, start, end);
    if (comma)
        text = splice(ctx, text, comma, comma + 1, "");
    text = splice(ctx, text, start, start, comments);
    start += strlen(comments);
    end += strlen(comments);
    size_t before = blanks_before(text, start), after = end;
    while (is_blank(text.data[after]))
        after++;
    if (text.data[before - 1] != '\n') {
        start = before;
        end = text.data[before - 1] == '{' && text.data[after] == '}' ? after : end;
    } else if (ends_line(text.data[after])) {
        start = before;
        end = after + (text.data[after] == '\r' && text.data[after + 1] == '\n' ? 2 : 1);
    } else {
        end = after;
    }
    text = splice(ctx, text, start, end, "");
    return earlier_comma ? splice(ctx, text, earlier_comma, earlier_comma + 1, "") : text;
}

/* In a list that keeps its length only the items that differ are written. Otherwise the comments inside the old value
 * go before the new one. */
static bytes replace_value(context *ctx, bytes text, const json *old, const json *value)
{
    if (json_equal(old, value))
        return text;
    if (old->type == JSON_ARRAY && value->type == JSON_ARRAY && old->count == value->count) {
        /* The last first, so that the others stay where they were found. */
        for (uint32_t i = old->count; i-- > 0;)
            text = replace_value(ctx, text, &old->items[i], &value->items[i]);
        return text;
    }
    buffer written = {0};
    buffer_add_text(ctx, &written, comments_within(ctx, text, old->start, old->end));
    write_value(ctx, &written, value);
    return splice(ctx, text, old->start, old->end, buffer_text(&written));
}

bytes amend_text(context *ctx, bytes text, const char *file, const json *path, const json *value)
{
    const json *parent = path->count ? follow(json_parse(ctx, text, file), path, path->count - 1) : NULL;
    const char *key = json_text_or(json_at(path, path->count - 1), NULL);
    if (!parent || parent->type != JSON_OBJECT || !key)
        fail(ctx, (place){file, 0, 0}, "edit.path", "a change names no place in the file; reload the page");
    const json *old = json_get(parent, key);
    if (value)
        return old ? replace_value(ctx, text, old, value) : add_member(ctx, text, parent, key, value);
    return old ? remove_member(ctx, text, parent, old) : text;
}
