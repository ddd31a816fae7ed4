#include "compile/invent/layout.h"

#include "base/text.h"
#include "io/json_writer.h"

enum { LINE_WIDTH = 120 };

static bool is_empty(const json *value)
{
    for (uint32_t i = 0; value->type == JSON_OBJECT && i < value->count; i++)
        if (!is_empty(&value->items[i]))
            return false;
    return value->type == JSON_OBJECT;
}

static const char *quoted(context *ctx, const char *text)
{
    json_writer to = {.ctx = ctx};
    json_put_text(&to, NULL, text);
    return buffer_text(&to.out);
}

static const char *number_in_words(context *ctx, double number)
{
    char digits[NUMBER_TEXT_SIZE];
    number_print_short(digits, number);
    return text_copy(ctx, digits, strlen(digits));
}

static const char *on_one_line(context *ctx, const json *value)
{
    if (value->type == JSON_NUMBER)
        return number_in_words(ctx, value->number);
    if (value->type == JSON_STRING)
        return quoted(ctx, value->text);
    if (value->type == JSON_NULL || value->type == JSON_BOOL)
        return value->type == JSON_NULL ? "null" : value->number != 0 ? "true" : "false";
    buffer line = {0};
    bool named = value->type == JSON_OBJECT;
    for (uint32_t i = 0; i < value->count; i++) {
        const json *member = &value->items[i];
        if (!is_empty(member))
            buffer_format(ctx, &line, "%s%s%s%s", line.size ? ", " : "", named ? quoted(ctx, member->key) : "",
                          named ? ": " : "", on_one_line(ctx, member));
    }
    return text_format(ctx, named ? "{ %s }" : "[%s]", buffer_text(&line));
}

/* Plain values share a line, but for those at the top; an object has its own, or several. */
static void add_members(context *ctx, buffer *to, const json *object, int indent)
{
    size_t column = LINE_WIDTH;
    for (uint32_t i = 0; i < object->count; i++) {
        const json *member = &object->items[i];
        if (is_empty(member))
            continue;
        const char *key = quoted(ctx, member->key), *line = text_format(ctx, "%s: %s,", key, on_one_line(ctx, member));
        bool alone = member->type == JSON_OBJECT || indent == 2;
        if (member->type == JSON_OBJECT && (size_t)indent + strlen(line) > LINE_WIDTH) {
            buffer_format(ctx, to, "\n%*s%s: {", indent, "", key);
            add_members(ctx, to, member, indent + 2);
            buffer_format(ctx, to, "\n%*s},", indent, "");
        } else if (alone || column + 1 + strlen(line) > LINE_WIDTH) {
            buffer_format(ctx, to, "\n%*s%s", indent, "", line);
            column = (size_t)indent + strlen(line);
        } else {
            buffer_format(ctx, to, " %s", line);
            column += 1 + strlen(line);
        }
        column = alone ? LINE_WIDTH : column;
    }
}

bytes layout_creature(context *ctx, const char *comment, const json *root)
{
    buffer out = {0};
    buffer_format(ctx, &out, "// %s\n{", comment);
    add_members(ctx, &out, root, 2);
    buffer_add_text(ctx, &out, "\n}\n");
    return buffer_bytes(&out);
}
