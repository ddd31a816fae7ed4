/* Symbolic links. */
#ifndef SINEW_BASE_OS_LINKS_H
#define SINEW_BASE_OS_LINKS_H

#include <stdbool.h>

enum { OS_PATH_BYTES = 8192 };

/* The absolute path with forward slashes and every symbolic link followed; what does not exist is taken as it is
 * spelled. False if it is too long, or its links go round. */
bool os_path_resolve(const char *path, char into[OS_PATH_BYTES]);

#endif
