#include "view/changes.h"

#include "base/file.h"
#include "base/text.h"
#include "view/amend.h"

enum { MOST_CHANGES = 500, MOST_MEBIBYTES = 16 };

void changes_validate(context *ctx, const json *changes)
{
    if (!changes || changes->type != JSON_ARRAY || changes->count > MOST_CHANGES)
        fail(ctx, NOWHERE, "edit.request", "\"changes\" must be a list of at most %d; undo some, and save",
             MOST_CHANGES);
    for (uint32_t i = 0; i < changes->count; i++) {
        const char *first = json_text_or(json_at(json_get(&changes->items[i], "path"), 0), NULL);
        if (!first || text_equal(first, "extends"))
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
            *PUSH(ctx, into->overtaken) = i;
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
    bool is_utf16 = text_starts_with(start, "\xFF\xFE") || text_starts_with(start, "\xFE\xFF");
    buffer made = {0};
    buffer_add(ctx, &made, start, is_utf16 ? 2 : text_starts_with(start, "\xEF\xBB\xBF") ? 3 : 0);
    if (is_utf16)
        add_utf16(ctx, &made, file->text, file->on_disk.data[0] == 0xFE);
    else
        buffer_add(ctx, &made, file->text.data, file->text.size);
    return buffer_bytes(&made);
}
