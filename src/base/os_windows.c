#include "base/os_windows.h"

#include "base/os.h"

#include <process.h>
#include <stdlib.h>
#include <wchar.h>

enum { STACK_BYTES = 8 << 20, MOST_BYTES_AT_ONCE = 1 << 30 };

struct os_thread {
    HANDLE handle;
    void (*run)(void *data);
    void *data;
};

static DWORD thread_slot;

static BOOL CALLBACK take_thread_slot(INIT_ONCE *once, void *data, void **result)
{
    (void)once, (void)data, (void)result;
    thread_slot = TlsAlloc();
    return thread_slot != TLS_OUT_OF_INDEXES;
}

bool os_thread_value_set(void *value)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    return InitOnceExecuteOnce(&once, take_thread_slot, NULL, NULL) && TlsSetValue(thread_slot, value);
}

void *os_thread_value(void)
{
    return TlsGetValue(thread_slot);
}

uint32_t os_core_count(void)
{
    DWORD_PTR allowed = 0, all = 0;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) || !allowed)
        return 1;
    return (uint32_t)__builtin_popcountll(allowed);
}

double os_seconds(void)
{
    LARGE_INTEGER ticks, each_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&each_second);
    return (double)ticks.QuadPart / (double)each_second.QuadPart;
}

static unsigned __stdcall enter_thread(void *data)
{
    os_thread *thread = data;
    thread->run(thread->data);
    return 0;
}

os_thread *os_thread_start(void (*run)(void *data), void *data)
{
    os_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    thread->run = run;
    thread->data = data;
    uintptr_t handle = _beginthreadex(NULL, STACK_BYTES, enter_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    thread->handle = (HANDLE)handle; /* NOLINT(performance-no-int-to-ptr): the C library gives it as a number */
    if (handle)
        return thread;
    free(thread);
    return NULL;
}

void os_thread_join(os_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

const wchar_t *os_wide_path(const char *path, wide_path *into)
{
    /* The limit for a folder, which leaves room for a short name inside it. */
    enum { LONGEST_PLAIN = MAX_PATH - 13, LONGEST_PREFIX = 8 };
    wide_path given;
    wchar_t *full = into->text + LONGEST_PREFIX;
    DWORD room = WIDE_PATH_UNITS - LONGEST_PREFIX, length = 0;
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, WIDE_PATH_UNITS))
        length = GetFullPathNameW(given.text, room, full, NULL);
    if (!length || length >= room)
        return L"<>";
    if (length <= LONGEST_PLAIN || full[2] == '?' || full[2] == '.')
        return full;
    /* C:\a becomes \\?\C:\a, and \\server\a becomes \\?\UNC\server\a. */
    bool shared = full[0] == '\\';
    const wchar_t *prefix = shared ? L"\\\\?\\UNC" : L"\\\\?\\";
    return wmemcpy(full + shared - wcslen(prefix), prefix, wcslen(prefix));
}

HANDLE os_open_existing(const char *path, DWORD access)
{
    wide_path wide;
    return CreateFileW(os_wide_path(path, &wide), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

const char *os_error_words(DWORD error)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return "there is no such file or folder";
    case ERROR_DIRECTORY:
        return "a part of the path is not a folder";
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_FILENAME_EXCED_RANGE:
        return "Windows allows no such name";
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return "access is denied";
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return "another program has it open";
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return "the disk is full";
    default:
        return "Windows reported a fault";
    }
}

const char *os_file_size(const char *path, uint64_t *size)
{
    HANDLE file = os_open_existing(path, 0);
    if (file == INVALID_HANDLE_VALUE)
        return os_error_words(GetLastError());
    BY_HANDLE_FILE_INFORMATION facts;
    bool on_disk = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts);
    CloseHandle(file);
    if (!on_disk)
        return "it is not an ordinary file";
    if (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return "it is a folder";
    *size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    return NULL;
}

const char *os_file_read(const char *path, void *into, size_t size)
{
    HANDLE file = os_open_existing(path, GENERIC_READ);
    if (file == INVALID_HANDLE_VALUE)
        return os_error_words(GetLastError());
    size_t done = 0;
    for (DWORD step = 1; done < size && step; done += step) {
        DWORD wanted = size - done < MOST_BYTES_AT_ONCE ? (DWORD)(size - done) : MOST_BYTES_AT_ONCE;
        if (!ReadFile(file, (char *)into + done, wanted, &step, NULL))
            step = 0;
    }
    CloseHandle(file);
    return done == size ? NULL : "it changed or failed while being read";
}
