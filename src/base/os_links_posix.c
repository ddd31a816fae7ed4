#define _XOPEN_SOURCE 700 /* NOLINT: the standard's own way to ask for realpath */
#include "base/os_links.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

bool os_path_leaves(const char *folder, const char *path)
{
    char *outer = realpath(folder, NULL), *inner = realpath(path, NULL);
    size_t length = outer ? strlen(outer) : 0;
    bool leaves = length > 1 && inner && (strncmp(outer, inner, length) != 0 || inner[length] != '/');
    free(outer);
    free(inner);
    return leaves;
}

void *os_library_open(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

os_function os_library_function(void *library, const char *name)
{
    void *symbol = dlsym(library, name);
    os_function function;
    memcpy((void *)&function, (const void *)&symbol, sizeof function);
    return function;
}
