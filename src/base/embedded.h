#ifndef SINEW_BASE_EMBEDDED_H
#define SINEW_BASE_EMBEDDED_H

#include "base/text.h"

/* A file that cmake/embed.cmake put in the program. A table of them ends with a NULL name. */
typedef struct embedded_file {
    const char *name;
    bytes content;
} embedded_file;

/* The files of library/, named by their paths within it. */
extern const embedded_file embedded_library[];

/* NULL if the table has no file of that name. */
static inline const embedded_file *embedded_find(const embedded_file *table, const char *name)
{
    for (; table->name; table++)
        if (text_equal(table->name, name))
            return table;
    return NULL;
}

#endif
