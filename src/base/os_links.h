/* Symbolic links and shared libraries. */
#ifndef SINEW_BASE_OS_LINKS_H
#define SINEW_BASE_OS_LINKS_H

#include <stdbool.h>

typedef void (*os_function)(void);

enum { OS_PATH_BYTES = 8192 };

/* The absolute path with forward slashes and every symbolic link followed; what does not exist is taken as it is
 * spelled. False if it is too long, or its links go round. */
bool os_path_resolve(const char *path, char into[OS_PATH_BYTES]);

/* Loads a shared library for the rest of the process's life. NULL if it is not installed. */
void *os_library_open(const char *name);
/* NULL if the library has no such function. */
os_function os_library_function(void *library, const char *name);

#endif
