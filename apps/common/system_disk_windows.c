#include "common/system_disk.h"

#include "base/os_windows.h"
#include "base/text.h"

#include <stdatomic.h>

enum { TICKS_A_SECOND = 10000000 };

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

void disk_fail(context *ctx, const char *path, disk_error error)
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

bool disk_name_was_taken(disk_error error)
{
    return error == ERROR_FILE_EXISTS || error == ERROR_ALREADY_EXISTS;
}

/* Only the last folder's error counts: a drive or a server's name cannot be made, and need not be. */
static void make_folders(context *ctx, const char *path, const char *shown)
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
        disk_fail(ctx, shown, error == ERROR_ALREADY_EXISTS ? ERROR_DIRECTORY : error);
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
static void check_replaceable(context *ctx, const char *path, const char *shown)
{
    HANDLE file = os_open_existing(path, DELETE);
    for (uint32_t tries = 1; file == INVALID_HANDLE_VALUE; tries++) {
        DWORD error = GetLastError();
        if (error == ERROR_FILE_NOT_FOUND)
            return;
        if (!worth_another_try(error, tries))
            disk_fail(ctx, shown, error);
        file = os_open_existing(path, DELETE);
    }
    bool on_disk = GetFileType(file) == FILE_TYPE_DISK;
    CloseHandle(file);
    if (!on_disk || system_is_folder(path))
        fail_machine(ctx, (place){shown, 0, 0}, "machine.write",
                     "cannot be written: it is not an ordinary file; move it away, or choose another name");
    wide_path wide;
    if (GetFileAttributesW(os_wide_path(path, &wide)) & FILE_ATTRIBUTE_READONLY)
        disk_fail(ctx, shown, ERROR_ACCESS_DENIED);
}

void disk_prepare(context *ctx, const char *path, const char *shown)
{
    make_folders(ctx, path, shown);
    check_replaceable(ctx, path, shown);
}

disk_error disk_create(const char *path, const output_file *file)
{
    enum { MOST_AT_ONCE = 1 << 30 };
    wide_path wide;
    HANDLE handle = CreateFileW(os_wide_path(path, &wide), GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return GetLastError();
    bytes content = file->content;
    DWORD error = 0, step = 0;
    for (size_t done = 0; done < content.size && !error; done += step) {
        DWORD wanted = content.size - done < MOST_AT_ONCE ? (DWORD)(content.size - done) : MOST_AT_ONCE;
        if (!WriteFile(handle, content.data + done, wanted, &step, NULL))
            error = GetLastError();
        else if (!step)
            error = ERROR_DISK_FULL;
    }
    if (!error && !file->unflushed && !FlushFileBuffers(handle))
        error = GetLastError();
    if (!CloseHandle(handle) && !error)
        error = GetLastError();
    if (error)
        system_remove(path);
    return error;
}

disk_error disk_flush(const char *path)
{
    HANDLE handle = os_open_existing(path, GENERIC_WRITE);
    DWORD error = handle != INVALID_HANDLE_VALUE && FlushFileBuffers(handle) ? 0 : GetLastError();
    if (handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
    return error;
}

disk_error disk_rename(const char *from, const char *to)
{
    wide_path source, target;
    for (uint32_t tries = 1;
         !MoveFileExW(os_wide_path(from, &source), os_wide_path(to, &target), MOVEFILE_REPLACE_EXISTING); tries++) {
        DWORD error = GetLastError();
        if (!worth_another_try(error, tries))
            return error;
    }
    return 0;
}

void disk_link(const char *path, const char *target)
{
    enum { WITHOUT_PRIVILEGE = 2 };
    wide_path link, file;
    CreateSymbolicLinkW(os_wide_path(path, &link), os_wide_path(target, &file), WITHOUT_PRIVILEGE);
}

bool disk_swap(const char *a, const char *b)
{
    (void)a, (void)b;
    return false;
}

uint32_t disk_own_process(void)
{
    return GetCurrentProcessId();
}

bool disk_process_lives(uint32_t id)
{
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, id);
    if (!process)
        return GetLastError() != ERROR_INVALID_PARAMETER;
    bool lives = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
    CloseHandle(process);
    return lives;
}

static double seconds_of(FILETIME time)
{
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / TICKS_A_SECOND;
}

typedef struct listing {
    HANDLE search;
    WIN32_FIND_DATAW entry;
    disk_temporaries found;
} listing;

static void list_folder(context *ctx, void *data)
{
    listing *list = data;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    do {
        char *name = NEW(ctx, char, MAX_PATH);
        if (WideCharToMultiByte(CP_UTF8, 0, list->entry.cFileName, -1, name, MAX_PATH, NULL, NULL) &&
            text_starts_with(name, TEMPORARY_PREFIX))
            *PUSH(ctx, list->found) = (disk_temporary){name, seconds_of(now) - seconds_of(list->entry.ftLastWriteTime)};
    } while (FindNextFileW(list->search, &list->entry));
}

disk_temporaries disk_list_temporaries(context *ctx, const char *folder)
{
    wide_path wide;
    listing list = {0};
    list.search = FindFirstFileW(os_wide_path(text_format(ctx, "%s" TEMPORARY_PREFIX "*", folder), &wide), &list.entry);
    if (list.search == INVALID_HANDLE_VALUE)
        return list.found;
    bool listed = context_try(ctx, list_folder, &list);
    FindClose(list.search);
    if (!listed)
        fail_again(ctx, ctx->status, &ctx->failure);
    return list.found;
}

bool disk_try_uninterrupted(context *ctx, void (*work)(context *ctx, void *data), void (*after)(void *data), void *data)
{
    AcquireSRWLockShared(&writing);
    bool done = context_try(ctx, work, data);
    after(data);
    ReleaseSRWLockShared(&writing);
    return done;
}

bool disk_interrupt_waits(void)
{
    return atomic_load(&stopping);
}
