#include "io/fbx_records.h"

#include "base/file.h"

enum { OLDEST_VERSION = 7100, STEPS_BETWEEN_CANCELS = 1 << 13 };

void fbx_spend(fbx_file *file, uint64_t steps)
{
    file->steps += steps;
    if (file->steps < file->next_heed)
        return;
    file->next_heed = file->steps + STEPS_BETWEEN_CANCELS;
    context_heed_cancel(file->ctx);
    /* Parsing is bounded by the size of the file, and does not count. */
    if (file->steps > FBX_MOST_STEPS && file->root.child)
        fail(file->ctx, (place){file->path, 0, 0}, "limit.fbx_work",
             "the file takes over %d steps to read; export fewer or shorter takes, of the skeleton alone",
             FBX_MOST_STEPS);
}

static place place_in_text(const fbx_file *file, const uint8_t *where)
{
    place found = {file->path, 1, 1};
    for (const uint8_t *at = file->data.data; at < where; at++) {
        bool breaks = *at == '\n' || (*at == '\r' && (at + 1 == where || at[1] != '\n'));
        found.line += breaks;
        found.column = breaks ? 1 : found.column + (*at >> 6 != 2);
    }
    return found;
}

void fbx_fail_damaged(const fbx_file *file, const uint8_t *at, const char *cause)
{
    if (file->is_binary)
        fail(file->ctx, (place){file->path, 0, 0}, "fbx.unreadable",
             "this FBX is damaged at byte %zu: %s; copy or export it again", (size_t)(at - file->data.data), cause);
    fail(file->ctx, place_in_text(file, at), "fbx.unreadable", "this FBX is damaged: %s; copy or export it again",
         cause);
}

void fbx_fail_cut_off(const fbx_file *file)
{
    fail(file->ctx, (place){file->path, 0, 0}, "fbx.cut_off",
         "the file is cut off, at %zu bytes; copy or export it again", file->data.size);
}

void fbx_fail_not_finite(const fbx_file *file, const char *owner)
{
    fail(file->ctx, (place){file->path, 0, 0}, "fbx.not_finite",
         "a value of \"%s\" is NaN, infinite or far too large; mend it where the file was made", owner);
}

void fbx_require_version(const fbx_file *file)
{
    if (file->version < OLDEST_VERSION)
        fail(file->ctx, (place){file->path, 0, 0}, "fbx.version",
             "this is FBX %u.%u, which is older than FBX 2011 (7.1); export it again as a newer FBX, or as glTF",
             file->version / 1000, file->version / 100 % 10);
}

fbx_record *fbx_add_record(fbx_file *file, const uint8_t *at, uint32_t depth)
{
    if (depth >= FBX_DEEPEST)
        fbx_fail_damaged(file, at, text_format(file->ctx, "its records nest over %d deep", FBX_DEEPEST));
    if (++file->record_count > FBX_MOST_RECORDS)
        fail(file->ctx, (place){file->path, 0, 0}, "limit.fbx_records",
             "the file has over %d records; export fewer takes, of the skeleton alone", FBX_MOST_RECORDS);
    fbx_spend(file, 1);
    return TEMP(file->ctx, fbx_record, 1);
}

fbx_file *fbx_open(context *ctx, bytes data, const char *path)
{
    fbx_file *file = TEMP(ctx, fbx_file, 1);
    size_t signed_size = strlen(FBX_BINARY_SIGNATURE);
    *file = (fbx_file){ctx, path, data};
    if (!data.size)
        fbx_fail_cut_off(file);
    file->is_binary = memcmp(data.data, FBX_BINARY_SIGNATURE, data.size < signed_size ? data.size : signed_size) == 0;
    if (file->is_binary) {
        fbx_binary_parse(file);
    } else {
        file->data = file_as_utf8(ctx, data);
        fbx_text_parse(file);
    }
    file->steps = file->next_heed = 0;
    /* Text that is cut between two sections is otherwise well formed. */
    if (!fbx_child(file, &file->root, "Objects") || !fbx_child(file, &file->root, "Connections"))
        fbx_fail_cut_off(file);
    return file;
}

const fbx_record *fbx_child(fbx_file *file, const fbx_record *parent, const char *name)
{
    const fbx_record *each = parent ? parent->child : NULL;
    for (; each && !fbx_is(each->name, name); each = each->next)
        fbx_spend(file, 1);
    return each;
}

fbx_value fbx_take_value(fbx_file *file, bytes *values)
{
    if (!values->size)
        return (fbx_value){FBX_NO_VALUE};
    return file->is_binary ? fbx_binary_take_value(file, values) : fbx_text_take_value(file, values);
}

fbx_value fbx_value_at(fbx_file *file, const fbx_record *record, uint32_t index)
{
    bytes rest = record ? record->values : (bytes){0};
    while (index--)
        fbx_take_value(file, &rest);
    return fbx_take_value(file, &rest);
}

uint32_t fbx_array_length(fbx_file *file, const fbx_record *record)
{
    fbx_value array = fbx_value_at(file, record, 0);
    if (record && (array.kind != FBX_ARRAY || !(array.number >= 0)))
        fbx_fail_damaged(file, record->name.data, "this record should hold an array");
    if (array.number > FBX_LONGEST_ARRAY)
        fail(file->ctx, (place){file->path, 0, 0}, "limit.fbx_keys",
             "a curve has over %d numbers; export a shorter take", FBX_LONGEST_ARRAY);
    return (uint32_t)array.number;
}

const double *fbx_array(fbx_file *file, const fbx_record *record, uint32_t count)
{
    uint32_t length = fbx_array_length(file, record);
    if (length < count)
        fbx_fail_damaged(file, record ? record->name.data : file->data.data, "an array is missing or too short");
    double *numbers = TEMP_UNSET(file->ctx, double, length);
    fbx_value array = fbx_value_at(file, record, 0);
    if (length && file->is_binary)
        fbx_binary_unpack(file, &array, numbers);
    else if (length)
        fbx_text_unpack(file, record, numbers, length);
    return numbers;
}
