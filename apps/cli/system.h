/* What the commands ask of the operating system. Paths are UTF-8. Failures are the machine's (exit status 3). */
#ifndef SINEW_CLI_SYSTEM_H
#define SINEW_CLI_SYSTEM_H

#include "base/context.h"

typedef struct output_file {
    const char *path;
    bytes content;
    bool can_be_remade; /* so it need not outlive a power cut */
} output_file;

/* Called once, first: makes a limit on file size an error to report, not a reason to die. */
void system_begin(void);
/* An environment variable, or NULL. */
const char *system_variable(const char *name);

/* True if a person is watching standard error. */
bool system_errors_reach_a_terminal(void);

bool system_exists(const char *path);
bool system_is_folder(const char *path);
/* True if both exist and are one file, under whatever names. */
bool system_same_file(const char *a, const char *b);

/* Writes files that belong together, making their folders. All go to temporary files first and are then renamed,
 * so that a failure or an interrupt leaves every old file as it was, and no litter. */
void system_write_files(context *ctx, const output_file *files, uint32_t count);

/* For a file that another program writes: makes the folder and an empty temporary file beside `path`, with the same
 * extension, and gives its name. Follow it with system_replace or system_remove. */
const char *system_temporary_beside(context *ctx, const char *path);
/* Removes the temporary file if it cannot be renamed. */
void system_replace(context *ctx, const char *temporary, const char *path);
void system_remove(const char *path);

#endif
