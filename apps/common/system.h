/* What the commands ask of the operating system. Paths are UTF-8. Failures are the machine's (exit status 3). */
#ifndef SINEW_COMMON_SYSTEM_H
#define SINEW_COMMON_SYSTEM_H

#include "base/context.h"

typedef struct output_file {
    const char *path;
    bytes content;
    bool unflushed; /* for what is quicker to make again than to flush to the disk */
} output_file;

/* Called once, first: makes a limit on file size an error to report, not a reason to die. */
void system_begin(void);
/* An environment variable, or NULL. */
const char *system_variable(const char *name);

/* True if a person is watching standard error. */
bool system_errors_reach_a_terminal(void);

bool system_exists(const char *path);
bool system_is_folder(const char *path);
/* The same text for every name of one file, whether or not it exists yet. Replacing the file changes it. */
const char *system_identity(context *ctx, const char *path);

/* The calls below write through symbolic links, make folders, and clear away what a killed process left there. */

/* Writes files that belong together. All go to temporary files first and are then renamed in order, so that a failure
 * or an interrupt leaves every old file as it was, and no litter. */
void system_write_files(context *ctx, const output_file *files, uint32_t count);
/* Writes a new file. False, with nothing changed, if anything has that name, even a broken link. */
bool system_create(context *ctx, const char *path, bytes content);
/* Makes a symbolic link, unless something has that name. True if it then leads to `target`. */
bool system_link(context *ctx, const char *path, const char *target);

/* For a file that another program writes: makes an empty temporary file beside `path`, with the same extension, and
 * gives its name. Follow it with system_replace or system_remove. */
const char *system_temporary_beside(context *ctx, const char *path);
/* Flushes it and renames it, or else removes it. */
void system_replace(context *ctx, const char *temporary, const char *path);
void system_remove(const char *path);

#endif
