/* What the files written for Windows share. */
#ifndef SINEW_BASE_OS_WINDOWS_H
#define SINEW_BASE_OS_WINDOWS_H

#include <stdbool.h>
#include <windows.h>

enum { WIDE_PATH_UNITS = 4096 };

typedef struct wide_path {
    wchar_t text[WIDE_PATH_UNITS];
} wide_path;

/* A UTF-8 path as Windows wants it, which may then be longer than MAX_PATH. Gives `into`'s text. A path that is not
 * UTF-8 or does not fit becomes a name that every call refuses. */
const wchar_t *os_wide_path(const char *path, wide_path *into);
/* Opens a file or folder that exists, and lets others go on using it. With no access it serves only to ask about it. */
HANDLE os_open_existing(const char *path, DWORD access);
/* A value of GetLastError, in words. */
const char *os_error_words(DWORD error);

#endif
