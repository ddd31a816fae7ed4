#include "common/guard.h"

#include "base/file.h"
#include "base/os.h"
#include "common/depfile.h"
#include "common/outputs.h"
#include "common/system.h"

enum { MARK_WITHIN_BYTES = 256, MOST_DEPFILE_BYTES = 64 << 20 };

void guard_note_inputs(context *ctx, const sinew_result *result)
{
    static const char *const lists[] = {"read", "named"};
    const json *told = outputs_tree(ctx, result, SINEW_OUTPUT_REPORT);
    for (uint32_t list = 0; list < COUNT_OF(lists); list++)
        for (uint32_t i = 0; json_at(json_get(told, lists[list]), i); i++)
            file_note_named(ctx, json_at(json_get(told, lists[list]), i)->text);
}

void guard_claim(context *ctx, guard *all, const char *path, const char *maker)
{
    guarded_file own = {path, system_identity(ctx, path), maker, system_identity(ctx, maker)};
    for (const guarded_file *other = all->outputs.items; other < LIST_END(all->outputs); other++) {
        if (!text_equal(other->identity, own.identity))
            continue;
        /* A file that is given twice makes the same thing twice. */
        if (text_equal(other->maker_identity, own.maker_identity) && text_equal(other->path, path))
            return;
        fail(ctx, (place){maker, 0, 0}, "usage.same_output",
             "\"%s\" also makes %s; choose another name or folder for one of them", other->maker, path_name(path));
    }
    *PUSH(ctx, all->outputs) = own;
}

static void take_inputs(context *ctx, guard *all, const file_list *paths, uint32_t *seen)
{
    for (; *seen < paths->count; ++*seen) {
        guarded_file input = {paths->items[*seen], system_identity(ctx, paths->items[*seen])};
        *PUSH(ctx, all->inputs) = input;
    }
}

/* Both a GLB's JSON and a manifest name their generator at the start. A formatter may have spaced the latter anew. */
static bool names_sinew(char *start, size_t size, output_kind kind)
{
    bool is_glb = text_starts_with(start, "glTF");
    size_t kept = 0;
    for (size_t i = 0; i < size; i++)
        if ((uint8_t)start[i] > ' ')
            start[kept++] = start[i];
    start[kept] = 0;
    return is_glb == (kind == OUTPUT_GLB) && strstr(start, "\"generator\":\"Sinew");
}

/* What is no ordinary file cannot be replaced at all, which the writing will say. */
static bool is_ours_or_empty(context *ctx, const char *path, output_kind kind)
{
    uint64_t size = 0;
    if (os_file_size(path, &size) || !size)
        return true;
    size_t most = kind == OUTPUT_DEPFILE ? MOST_DEPFILE_BYTES : MARK_WITHIN_BYTES, wanted = size < most ? size : most;
    scratch_mark mark = scratch_begin(ctx);
    char *start = TEMP(ctx, char, wanted + 1);
    bool ours = !os_file_read(path, start, wanted) &&
                (kind == OUTPUT_DEPFILE ? depfile_is_ours(start) : names_sinew(start, wanted, kind));
    scratch_rewind(ctx, mark);
    return ours;
}

void guard_check(context *ctx, guard *all, const char *path, output_kind kind)
{
    static const char *const names[] = {"GLB", "manifest", "depfile", "output"};
    const char *naming = kind == OUTPUT_DEPFILE ? "--depfile" : "-o", *identity = system_identity(ctx, path);
    take_inputs(ctx, all, &ctx->files_read, &all->reads_seen);
    take_inputs(ctx, all, &ctx->files_named, &all->names_seen);
    for (const guarded_file *input = all->inputs.items; input < LIST_END(all->inputs); input++)
        if (text_equal(input->identity, identity))
            fail(ctx, (place){path, 0, 0}, "usage.same_output",
                 "the %s would replace \"%s\", which is an input; choose another name with %s", names[kind],
                 input->path, naming);
    const char *target = path_resolved(ctx, path);
    if (kind != OUTPUT_PICTURE && !all->forced && target && !is_ours_or_empty(ctx, target, kind))
        fail(ctx, (place){path, 0, 0}, "output.exists",
             "the %s would replace this file, which Sinew did not make; choose another name with %s, or add --force",
             names[kind], naming);
}
