/* A bar on standard error for a batch of files. It shows only on a terminal. */
#ifndef SINEW_CLI_PROGRESS_H
#define SINEW_CLI_PROGRESS_H

#include "base/context.h"

#include <stdatomic.h>

typedef struct progress_bar {
    uint32_t file_count;
    bool shown;
    atomic_uint files_done, hundredths_done; /* of files */
    atomic_bool drawing;
} progress_bar;

/* One file's part of the bar. Start with {bar}. */
typedef struct progress_share {
    progress_bar *bar;
    uint32_t hundredths;
} progress_share;

void progress_begin(progress_bar *bar, uint32_t file_count);
/* These two may be called from any thread. The first is a host's hook, whose `user` is a progress_share. */
void progress_heard(void *user, const char *stage, float share);
void progress_file_done(progress_share *file);
/* Clears the line for other messages. */
void progress_wipe(const progress_bar *bar);

#endif
