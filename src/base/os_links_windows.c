#include "base/os_links.h"
#include "base/os_windows.h"

#include <wchar.h>

/* Gives the length of the path with every link followed, or 0 if there is no such file. */
static size_t resolve(const char *path, wide_path *into)
{
    HANDLE file = os_open_existing(path, 0);
    if (file == INVALID_HANDLE_VALUE)
        return 0;
    DWORD length = GetFinalPathNameByHandleW(file, into->text, WIDE_PATH_UNITS, VOLUME_NAME_NT);
    CloseHandle(file);
    return length < WIDE_PATH_UNITS ? length : 0;
}

bool os_path_leaves(const char *folder, const char *path)
{
    wide_path outer, inner;
    size_t length = resolve(folder, &outer), inner_length = resolve(path, &inner);
    if (!length || !inner_length)
        return false;
    length -= outer.text[length - 1] == '\\';
    return inner_length <= length || inner.text[length] != '\\' ||
           CompareStringOrdinal(outer.text, (int)length, inner.text, (int)length, TRUE) != CSTR_EQUAL;
}

void *os_library_open(const char *name)
{
    /* The current folder is left out of the search: it may hold files that the user was sent. */
    return LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

os_function os_library_function(void *library, const char *name)
{
    return (os_function)GetProcAddress(library, name);
}
