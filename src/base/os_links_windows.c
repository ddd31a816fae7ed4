#include "base/os_links.h"
#include "base/os_windows.h"

#include <wchar.h>

/* Windows names only what it can open, so this opens the longest start of the path that exists. */
bool os_path_resolve(const char *path, char into[OS_PATH_BYTES])
{
    wide_path given, start, whole;
    const wchar_t *full = os_wide_path(path, &given);
    size_t length = wcslen(full);
    for (;;) {
        *(wmemcpy(start.text, full, length) + length) = 0;
        if (GetFileAttributesW(start.text) != INVALID_FILE_ATTRIBUTES)
            break;
        /* The slash stays, as a drive needs it. */
        for (length--; length && full[length - 1] != '\\';)
            length--;
        if (!length)
            return false;
    }
    HANDLE file = CreateFileW(start.text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    size_t found = GetFinalPathNameByHandleW(file, whole.text, WIDE_PATH_UNITS, VOLUME_NAME_DOS);
    CloseHandle(file);
    if (!found || found + 1 + wcslen(full + length) >= WIDE_PATH_UNITS)
        return false;
    if (full[length] && whole.text[found - 1] != '\\')
        whole.text[found++] = '\\';
    wmemcpy(whole.text + found, full + length, wcslen(full + length) + 1);
    /* \\?\C:\a becomes C:/a, and \\?\UNC\server\a becomes //server/a. */
    bool shared = wcsncmp(whole.text + 4, L"UNC\\", 4) == 0;
    wchar_t *plain = whole.text + (shared ? 6 : 4);
    for (wchar_t *at = plain; *at; at++)
        *at = *at == '\\' || (shared && at == plain) ? L'/' : *at;
    return WideCharToMultiByte(CP_UTF8, 0, plain, -1, into, OS_PATH_BYTES, NULL, NULL) != 0;
}
