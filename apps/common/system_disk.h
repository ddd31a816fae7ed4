/* The steps that system_writing.c takes, as each system does them. */
#ifndef SINEW_COMMON_SYSTEM_DISK_H
#define SINEW_COMMON_SYSTEM_DISK_H

#include "common/system.h"

#define TEMPORARY_PREFIX ".sinew-"

/* The system's own code, or 0 for none. */
typedef uint32_t disk_error;

_Noreturn void disk_fail(context *ctx, const char *path, disk_error error);
bool disk_name_was_taken(disk_error error);

/* Makes the folders above `path`, and fails, naming `shown`, if what stands there cannot be replaced. */
void disk_prepare(context *ctx, const char *path, const char *shown);
/* Makes a file where there is none, with the permissions of the one at `file->path` if it exists. Leaves none if it
 * fails. */
disk_error disk_create(const char *path, const output_file *file);
/* A file's content, or a folder's names. */
disk_error disk_flush(const char *path);
disk_error disk_rename(const char *from, const char *to);
/* Does nothing where it cannot. */
void disk_link(const char *path, const char *target);
/* Exchanges two files in one step. False, with nothing changed, where that cannot be done. */
bool disk_swap(const char *a, const char *b);

uint32_t disk_own_process(void);
bool disk_process_lives(uint32_t id);

typedef struct disk_temporary {
    const char *name;
    double seconds_idle;
} disk_temporary;
typedef LIST(disk_temporary) disk_temporaries;

/* The files in the folder whose names start with TEMPORARY_PREFIX. */
disk_temporaries disk_list_temporaries(context *ctx, const char *folder);

/* As context_try, while Ctrl-C and its kin wait. `after` runs before they get through. */
bool disk_try_uninterrupted(context *ctx, void (*work)(context *ctx, void *data), void (*after)(void *data),
                            void *data);
bool disk_interrupt_waits(void);

#endif
