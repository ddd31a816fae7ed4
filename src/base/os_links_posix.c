#include "base/os_links.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as in Linux */

/* Not realpath, which fails for a file that is still to be written, and so would tell what exists. */
bool os_path_resolve(const char *path, char into[OS_PATH_BYTES])
{
    char rest[OS_PATH_BYTES], target[OS_PATH_BYTES];
    into[0] = 0;
    if ((path[0] != '/' && !getcwd(into, OS_PATH_BYTES)) || snprintf(rest, sizeof rest, "%s", path) >= OS_PATH_BYTES)
        return false;
    size_t length = into[0] && into[1] ? strlen(into) : 0, links = 0;
    for (const char *step = rest; *(step += strspn(step, "/"));) {
        size_t size = strcspn(step, "/"), folder = length;
        const char *name = step;
        step += size;
        if (size <= 2 && strspn(name, ".") == size) {
            while (size == 2 && length && into[--length] != '/') {
            }
            continue;
        }
        length += (size_t)snprintf(into + folder, OS_PATH_BYTES - folder, "/%.*s", (int)size, name);
        if (length >= OS_PATH_BYTES)
            return false;
        ssize_t linked = readlink(into, target, sizeof target);
        if (linked <= 0)
            continue;
        size_t after = strlen(step) + 1;
        if (++links > MOST_LINKS || (size_t)linked + after > sizeof rest)
            return false;
        memmove(rest + linked, step, after);
        step = memcpy(rest, target, (size_t)linked);
        length = rest[0] == '/' ? 0 : folder;
    }
    memcpy(into + length, length ? "" : "/", length ? 1 : 2);
    return true;
}
