/* What the editor asks of the operating system about files that other programs also write. */
#ifndef SINEW_VIEW_SYSTEM_FILES_H
#define SINEW_VIEW_SYSTEM_FILES_H

#include "base/context.h"

/* Changes whenever the file is written, replaced, made or removed. */
uint64_t system_file_stamp(const char *path);

/* Replaces the content of the file that `path` leads to, in one step, keeping its permissions and any symbolic link.
 * Gives false and changes nothing unless the file still holds `expected`. Fails with "machine.write". */
bool system_rewrite(context *ctx, const char *path, bytes expected, bytes content);

#endif
