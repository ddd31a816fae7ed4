#include "common/system.h"

#include "base/file.h"
#include "base/os_windows.h"
#include "base/text.h"

#include <stdlib.h>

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

const char *system_identity(context *ctx, const char *path)
{
    HANDLE file = os_open_existing(path, 0);
    BY_HANDLE_FILE_INFORMATION facts;
    bool known = file != INVALID_HANDLE_VALUE && GetFileInformationByHandle(file, &facts);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    if (known)
        return text_format(ctx, "%lu:%lu:%lu", facts.dwVolumeSerialNumber, facts.nFileIndexHigh, facts.nFileIndexLow);
    const char *whole = path_resolved(ctx, path);
    return _strlwr(text_format(ctx, "%s", whole ? whole : path));
}

void system_remove(const char *path)
{
    wide_path wide;
    DeleteFileW(os_wide_path(path, &wide));
}
