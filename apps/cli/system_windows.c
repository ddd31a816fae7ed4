#include "cli/system.h"
#include "cli/system_create.h"

#include "base/file.h"
#include "base/os_windows.h"
#include "base/text.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Windows handles Ctrl-C on a thread of its own, which waits on this lock until no temporary file is left. */
static SRWLOCK writing = SRWLOCK_INIT;
static atomic_bool stopping;

static BOOL WINAPI wait_for_writers(DWORD event)
{
    (void)event;
    atomic_store(&stopping, true);
    AcquireSRWLockExclusive(&writing);
    return FALSE;
}

void system_begin(void)
{
    SetConsoleCtrlHandler(wait_for_writers, TRUE);
}

const char *system_variable(const char *name)
{
    return getenv(name);
}

bool system_errors_reach_a_terminal(void)
{
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}

static DWORD attributes_of(const char *path)
{
    wide_path wide;
    return GetFileAttributesW(os_wide_path(path, &wide));
}

bool system_exists(const char *path)
{
    return attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

bool system_is_folder(const char *path)
{
    DWORD attributes = attributes_of(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
    HANDLE file = os_open_existing(path, 0);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool known = GetFileInformationByHandle(file, facts);
    CloseHandle(file);
    return known;
}

bool system_same_file(const char *a, const char *b)
{
    BY_HANDLE_FILE_INFORMATION first, second;
    return identify(a, &first) && identify(b, &second) && first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
           first.nFileIndexHigh == second.nFileIndexHigh && first.nFileIndexLow == second.nFileIndexLow;
}

void system_remove(const char *path)
{
    wide_path wide;
    DeleteFileW(os_wide_path(path, &wide));
}

static _Noreturn void fail_to_write(context *ctx, const char *path, DWORD error)
{
    const char *mend = "check the path";
    if (error == ERROR_DISK_FULL || error == ERROR_HANDLE_DISK_FULL)
        mend = "free some space";
    else if (error == ERROR_SHARING_VIOLATION)
        mend = "close it there";
    else if (error == ERROR_ACCESS_DENIED || error == ERROR_WRITE_PROTECT)
        mend = "make it and its folder writable, or choose another";
    fail_machine(ctx, (place){path, 0, 0}, "machine.write", "cannot be written: %s; %s", os_error_words(error), mend);
}

/* Only the last folder's error counts: a drive or a server's name cannot be made, and need not be. */
static void make_folders(context *ctx, const char *path)
{
    DWORD error = 0;
    for (const char *slash = strpbrk(path, "/\\"); slash; slash = strpbrk(slash + 1, "/\\")) {
        wide_path wide;
        const char *folder = text_copy(ctx, path, (size_t)(slash + 1 - path));
        error = CreateDirectoryW(os_wide_path(folder, &wide), NULL) ? 0 : GetLastError();
        if (error && system_is_folder(folder))
            error = 0;
    }
    if (error)
        fail_to_write(ctx, path, error == ERROR_ALREADY_EXISTS ? ERROR_DIRECTORY : error);
}

/* Virus scanners and engines' importers hold a fresh file for a moment. */
static bool worth_another_try(DWORD error, uint32_t tries)
{
    if (tries >= 10 || (error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED))
        return false;
    Sleep(50);
    return true;
}

/* Windows will not replace a file that is read-only or open. Finding that out first keeps a set of files together. */
static void check_replaceable(context *ctx, const char *path)
{
    HANDLE file = os_open_existing(path, DELETE);
    for (uint32_t tries = 1; file == INVALID_HANDLE_VALUE; tries++) {
        DWORD error = GetLastError();
        if (error == ERROR_FILE_NOT_FOUND)
            return;
        if (!worth_another_try(error, tries))
            fail_to_write(ctx, path, error);
        file = os_open_existing(path, DELETE);
    }
    bool on_disk = GetFileType(file) == FILE_TYPE_DISK;
    CloseHandle(file);
    if (!on_disk || system_is_folder(path))
        fail_machine(ctx, (place){path, 0, 0}, "machine.write",
                     "cannot be written: it is not an ordinary file; move it away, or choose another name");
    if (attributes_of(path) & FILE_ATTRIBUTE_READONLY)
        fail_to_write(ctx, path, ERROR_ACCESS_DENIED);
}

/* Gives 0, or the error. */
static DWORD write_and_close(HANDLE file, bytes content)
{
    enum { MOST_AT_ONCE = 1 << 30 };
    DWORD error = 0, step = 0;
    for (size_t done = 0; done < content.size && !error; done += step) {
        DWORD wanted = content.size - done < MOST_AT_ONCE ? (DWORD)(content.size - done) : MOST_AT_ONCE;
        if (!WriteFile(file, content.data + done, wanted, &step, NULL))
            error = GetLastError();
        else if (!step)
            error = ERROR_DISK_FULL;
    }
    if (!CloseHandle(file) && !error)
        error = GetLastError();
    return error;
}

/* Gives the name of a new file, beside the output's place, that holds its content. */
static const char *write_temporary(context *ctx, const output_file *output)
{
    const char *path = output->path, *name = path_name(path), *extension = strrchr(name, '.');
    make_folders(ctx, path);
    check_replaceable(ctx, path);
    for (uint32_t turn = 0;; turn++) {
        wide_path wide;
        const char *candidate = text_format(ctx, "%.*s.sinew-%lu-%u%s", (int)(name - path), path, GetCurrentProcessId(),
                                            turn, extension ? extension : "");
        HANDLE file = CreateFileW(os_wide_path(candidate, &wide), GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
        DWORD error = file == INVALID_HANDLE_VALUE ? GetLastError() : write_and_close(file, output->content);
        if (!error)
            return candidate;
        if (file != INVALID_HANDLE_VALUE)
            system_remove(candidate);
        if (error != ERROR_FILE_EXISTS)
            fail_to_write(ctx, path, error);
    }
}

/* Gives 0; or the error, having removed the temporary file. */
static DWORD move_into_place(const char *temporary, const char *path, DWORD manner)
{
    wide_path from, to;
    for (uint32_t tries = 1; !MoveFileExW(os_wide_path(temporary, &from), os_wide_path(path, &to), manner); tries++) {
        DWORD error = GetLastError();
        if (!worth_another_try(error, tries)) {
            system_remove(temporary);
            return error;
        }
    }
    return 0;
}

const char *system_temporary_beside(context *ctx, const char *path)
{
    return write_temporary(ctx, &(output_file){.path = path});
}

void system_replace(context *ctx, const char *temporary, const char *path)
{
    DWORD error = move_into_place(temporary, path, MOVEFILE_REPLACE_EXISTING);
    if (error)
        fail_to_write(ctx, path, error);
}

bool system_create(context *ctx, const char *path, bytes content)
{
    if (system_exists(path))
        return false;
    DWORD error = move_into_place(write_temporary(ctx, &(output_file){path, content}), path, 0);
    if (error && error != ERROR_ALREADY_EXISTS)
        fail_to_write(ctx, path, error);
    return !error;
}

typedef struct delivery {
    const output_file *files;
    const char **temporaries;
    uint32_t count;
} delivery;

static void deliver(context *ctx, void *data)
{
    delivery *all = data;
    for (uint32_t i = 0; i < all->count; i++)
        all->temporaries[i] = write_temporary(ctx, &all->files[i]);
    if (atomic_load(&stopping))
        fail_machine(ctx, NOWHERE, "machine.interrupted", "interrupted before anything was replaced; run it again");
    for (uint32_t i = 0; i < all->count; i++) {
        const char *temporary = all->temporaries[i];
        all->temporaries[i] = NULL;
        system_replace(ctx, temporary, all->files[i].path);
    }
}

void system_write_files(context *ctx, const output_file *files, uint32_t count)
{
    delivery all = {files, NEW(ctx, const char *, count), count};
    AcquireSRWLockShared(&writing);
    bool done = context_try(ctx, deliver, &all);
    for (uint32_t i = 0; i < count; i++)
        if (all.temporaries[i])
            system_remove(all.temporaries[i]);
    ReleaseSRWLockShared(&writing);
    if (!done)
        fail_again(ctx, ctx->status, &ctx->failure);
}
