#include "studio/changes.h"

#include "base/file.h"
#include "base/text.h"
#include "studio/amend.h"

enum { MOST_CHANGES = 500, MOST_MEBIBYTES = 16 };

void changes_validate(context *ctx, const json *changes)
{
    if (!changes || changes->type != JSON_ARRAY || changes->count > MOST_CHANGES)
        fail(ctx, NOWHERE, "edit.request", "\"changes\" must be a list of at most %d; undo some, and save",
             MOST_CHANGES);
    for (uint32_t i = 0; i < changes->count; i++) {
        const json *path = json_get(&changes->items[i], "path");
        bool is_valid = json_at(path, 0) && !text_equal(path->items[0].text, "extends");
        for (uint32_t step = 0; is_valid && step < path->count; step++)
            is_valid = path->items[step].type == JSON_STRING;
        if (!is_valid)
            fail(ctx, NOWHERE, "edit.request", "a change needs a \"path\" of keys, which cannot start with extends");
    }
}

void changes_apply(context *ctx, const char *path, const json *changes, changed_file *into)
{
    into->on_disk = file_read(ctx, path, (place){path, 0, 0}, MOST_MEBIBYTES);
    into->text = file_as_utf8(ctx, into->on_disk);
    into->own = json_parse(ctx, into->text, path);
    for (uint32_t i = 0; i < changes->count; i++) {
        const json *steps = json_get(&changes->items[i], "path"), *value = json_get(&changes->items[i], "value");
        const json *now = amend_find(into->own, steps);
        json above = *steps;
        above.count--;
        const json *parent = amend_find(into->own, &above);
        if (json_equal(now, value))
            continue;
        if (json_equal(now, json_get(&changes->items[i], "was")) && (now || (parent && parent->type == JSON_OBJECT)))
            into->text = amend_text(ctx, into->text, path, steps, value);
        else
            into->overtaken++;
    }
}

static void add_unit(context *ctx, buffer *to, uint32_t unit, bool big_first)
{
    const uint8_t pair[] = {(uint8_t)(big_first ? unit >> 8 : unit), (uint8_t)(big_first ? unit : unit >> 8)};
    buffer_add(ctx, to, pair, 2);
}

static void add_utf16(context *ctx, buffer *to, bytes text, bool big_first)
{
    for (size_t at = 0, size = 0; at < text.size; at += size) {
        size = text_character_size((const char *)text.data + at, (const char *)text.data + text.size);
        size = size ? size : 1;
        uint32_t character = text_code_point((const char *)text.data + at, size);
        if (character > 0xFFFF)
            add_unit(ctx, to, 0xD800 + ((character - 0x10000) >> 10), big_first);
        add_unit(ctx, to, character > 0xFFFF ? 0xDC00 + (character & 0x3FF) : character, big_first);
    }
}

bytes changes_encode(context *ctx, const changed_file *file)
{
    const char *start = (const char *)file->on_disk.data;
    size_t mark = text_starts_with(start, "\xFF\xFE") || text_starts_with(start, "\xFE\xFF") ? 2
                  : text_starts_with(start, "\xEF\xBB\xBF")                                  ? 3
                                                                                             : 0;
    buffer made = {0};
    buffer_add(ctx, &made, start, mark);
    /* The file parsed, so its first character is ASCII, which has a zero byte only in UTF-16. */
    if (mark == 2 || !start[0] || !start[1])
        add_utf16(ctx, &made, file->text, !start[mark]);
    else
        buffer_add(ctx, &made, file->text.data, file->text.size);
    return buffer_bytes(&made);
}
