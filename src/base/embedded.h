#ifndef SINEW_BASE_EMBEDDED_H
#define SINEW_BASE_EMBEDDED_H

#include "base/context.h"

/* A file that cmake/embed.cmake put in the program. A table of them ends with a NULL name. */
typedef struct embedded_file {
    const char *name;
    bytes content;
} embedded_file;

#endif
