/* What reading other makers' files asks of the operating system. */
#ifndef SINEW_BASE_OS_LINKS_H
#define SINEW_BASE_OS_LINKS_H

#include <stdbool.h>

typedef void (*os_function)(void);

/* True if both exist and `path`, with every symbolic link followed, lies outside `folder`. */
bool os_path_leaves(const char *folder, const char *path);

/* Loads a shared library for the rest of the process's life. NULL if it is not installed. */
void *os_library_open(const char *name);
/* NULL if the library has no such function. */
os_function os_library_function(void *library, const char *name);

#endif
