/* Writing files whole or not at all, on any system. */
#include "base/file.h"
#include "base/text.h"
#include "common/system_disk.h"

#include <stdlib.h>

/* A process's number is given out again, so one that seems alive may not be the writer. No write idles this long. */
static const double SECONDS_UNTIL_ABANDONED = 24 * 3600;

static void clear_litter(context *ctx, const char *folder)
{
    disk_temporaries found = disk_list_temporaries(ctx, folder);
    for (const disk_temporary *each = found.items; each < LIST_END(found); each++) {
        const char *number = each->name + strlen(TEMPORARY_PREFIX), *turn = number + strspn(number, "0123456789");
        if (turn == number || *turn++ != '-')
            continue;
        const char *extension = turn + strspn(turn, "0123456789");
        if (extension > turn && (!*extension || *extension == '.') &&
            (!disk_process_lives((uint32_t)strtoul(number, NULL, 10)) || each->seconds_idle > SECONDS_UNTIL_ABANDONED))
            system_remove(text_format(ctx, "%s%s", folder, each->name));
    }
}

static const char *target_of(context *ctx, const char *path)
{
    const char *target = path_resolved(ctx, path);
    if (!target)
        fail_machine(ctx, (place){path, 0, 0}, "machine.write",
                     "cannot be written: its path is too long, or leads nowhere; check the path and its links");
    return target;
}

/* Of a resolved path, with its last slash. */
static const char *folder_of(context *ctx, const char *target)
{
    return text_copy(ctx, target, (size_t)(strrchr(target, '/') + 1 - target));
}

/* The name is short whatever the output's is, and making it anew keeps it from being anyone else's. */
static const char *write_temporary(context *ctx, const char *target, const output_file *file)
{
    const char *extension = strrchr(strrchr(target, '/'), '.');
    for (uint32_t turn = 0;; turn++) {
        const char *name = text_format(ctx, "%s" TEMPORARY_PREFIX "%u-%u%s", folder_of(ctx, target), disk_own_process(),
                                       turn, extension ? extension : "");
        disk_error error = disk_create(name, file);
        if (!error)
            return name;
        if (!disk_name_was_taken(error))
            disk_fail(ctx, file->path, error);
    }
}

static const char *prepare_target(context *ctx, const char *path)
{
    const char *target = target_of(ctx, path);
    disk_prepare(ctx, target, path);
    return target;
}

const char *system_temporary_beside(context *ctx, const char *path)
{
    const char *target = prepare_target(ctx, path);
    clear_litter(ctx, folder_of(ctx, target));
    return write_temporary(ctx, target, &(output_file){path, .unflushed = true});
}

void system_replace(context *ctx, const char *temporary, const char *path)
{
    const char *target = target_of(ctx, path);
    disk_error error = disk_flush(temporary);
    error = error ? error : disk_rename(temporary, target);
    if (error) {
        system_remove(temporary);
        disk_fail(ctx, path, error);
    }
    /* Not every file system can flush a folder, and the file is whole either way. */
    (void)disk_flush(folder_of(ctx, target));
}

/* Only its folder: a broken link of that name is not followed. */
static void prepare_new_name(context *ctx, const char *path)
{
    disk_prepare(ctx, target_of(ctx, text_format(ctx, "%s" TEMPORARY_PREFIX, path)), path);
}

bool system_link(context *ctx, const char *path, const char *target)
{
    prepare_new_name(ctx, path);
    disk_link(path, target);
    return text_equal(system_identity(ctx, path), system_identity(ctx, target));
}

bool system_create(context *ctx, const char *path, bytes content)
{
    if (system_exists(path))
        return false;
    prepare_new_name(ctx, path);
    disk_error error = disk_create(path, &(output_file){path, content});
    if (error && !disk_name_was_taken(error))
        disk_fail(ctx, path, error);
    return !error;
}

typedef struct staged_file {
    const char *target;
    const char *fresh; /* the new content, until it is in place */
    const char *old;   /* what it replaced, until all are in place */
    bool placed;
} staged_file;

typedef struct file_set {
    const output_file *files;
    staged_file *staged;
    uint32_t count;
} file_set;

/* Swapping keeps the old file at hand. It also spares an unflushed file the flush that some file systems force when one
 * is renamed over another. */
static void put_in_place(context *ctx, const output_file *file, staged_file *staged, bool may_be_undone)
{
    bool replaces = system_exists(staged->target);
    disk_error error = 0;
    if (replaces && disk_swap(staged->fresh, staged->target)) {
        staged->old = staged->fresh;
    } else {
        if (replaces && may_be_undone) {
            const char *aside = write_temporary(ctx, staged->target, &(output_file){file->path, .unflushed = true});
            error = disk_rename(staged->target, aside);
            if (error)
                system_remove(aside);
            staged->old = error ? NULL : aside;
        }
        error = error ? error : disk_rename(staged->fresh, staged->target);
    }
    if (error)
        disk_fail(ctx, file->path, error);
    staged->fresh = NULL;
    staged->placed = true;
}

static void write_set(context *ctx, void *data)
{
    file_set *set = data;
    const char *cleared = NULL;
    for (uint32_t i = 0; i < set->count; i++) {
        const char *target = set->staged[i].target = prepare_target(ctx, set->files[i].path);
        if (!text_equal(cleared, folder_of(ctx, target)))
            clear_litter(ctx, cleared = folder_of(ctx, target));
        set->staged[i].fresh = write_temporary(ctx, target, &set->files[i]);
    }
    if (disk_interrupt_waits())
        fail_machine(ctx, NOWHERE, "machine.interrupted", "interrupted before anything was replaced; run it again");
    for (uint32_t i = 0; i < set->count; i++)
        put_in_place(ctx, &set->files[i], &set->staged[i], i + 1 < set->count);
}

static void keep_or_undo(void *data)
{
    const file_set *set = data;
    bool whole = set->staged[set->count - 1].placed;
    for (const staged_file *each = set->staged; each < set->staged + set->count; each++) {
        if (each->fresh)
            system_remove(each->fresh);
        if (each->old && (whole || disk_rename(each->old, each->target)))
            system_remove(each->old);
        if (!each->old && each->placed && !whole)
            system_remove(each->target);
    }
}

void system_write_files(context *ctx, const output_file *files, uint32_t count)
{
    if (!disk_try_uninterrupted(ctx, write_set, keep_or_undo, &(file_set){files, NEW(ctx, staged_file, count), count}))
        fail_again(ctx, ctx->status, &ctx->failure);
}
