#include "compile/model/spec_records.h"

#include "base/text.h"
#include "compile/model/spec_body.h"
#include "compile/model/spec_mesh.h"

const char *const line_kind_names[] = {"spine", "neck",   "head", "jaw", "digit", "leg",
                                       "arm",   "pincer", "wing", "fin", "tail",  NULL};

static const written_key *find_key(const origin *of, const char *key)
{
    for (uint32_t i = 0; i < of->key_count; i++)
        if (text_equal(of->keys[i].key, key))
            return &of->keys[i];
    return NULL;
}

bool origin_has(const origin *of, const char *key)
{
    return find_key(of, key) != NULL;
}

place origin_place(const origin *of, const char *key)
{
    const written_key *written = find_key(of, key);
    return written ? written->at : of->at;
}

bool place_is_built_in(place at)
{
    return at.file && text_starts_with(at.file, BUILT_IN);
}

static const origin *record_at(const void *records, size_t size, uint32_t index)
{
    return (const origin *)(const void *)((const char *)records + index * size);
}

const void *records_find(const void *records, uint32_t count, size_t size, const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (text_equal(record_at(records, size, i)->name, name))
            return record_at(records, size, i);
    return NULL;
}

const void *records_require(context *ctx, const void *records, uint32_t count, size_t size, const char *name, place at,
                            const char *what)
{
    const void *found = records_find(records, count, size, name);
    if (found)
        return found;
    const char **known = NEW(ctx, const char *, count);
    for (uint32_t i = 0; i < count; i++)
        known[i] = record_at(records, size, i)->name;
    fail(ctx, at, "name.unknown", "unknown %s \"%s\"; %s", what, name, text_suggest(ctx, name, known, count));
}

const char *spine_bone_name(context *ctx, uint32_t index, uint32_t neck)
{
    static const char *const first_names[] = {"Hips", "Spine", "Chest", "UpperChest"};
    if (index >= neck)
        return index == neck ? "Neck" : text_format(ctx, "Neck%u", index - neck + 1);
    if (neck <= COUNT_OF(first_names) || index < 2)
        return first_names[index];
    return index + 2 >= neck ? first_names[index + 4 - neck] : text_format(ctx, "Spine%u", index);
}
