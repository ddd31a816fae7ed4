/* Reading users' files, and the paths between them. */
#ifndef SINEW_BASE_FILE_H
#define SINEW_BASE_FILE_H

#include "base/context.h"

/* The whole file, followed by a zero byte. Fails at `asked_at` if it cannot be read or is over `most_mebibytes`. */
bytes file_read(context *ctx, const char *path, place asked_at, uint32_t most_mebibytes);

/* The same, but gives the reason in words if it cannot be read, and otherwise NULL. */
const char *file_try_read(context *ctx, const char *path, place asked_at, uint32_t most_mebibytes, bytes *content);

typedef LIST(const char *) file_list;
/* Every path that the context and its workers have tried to read, once each and in order. */
file_list file_list_read(context *ctx);

/* Text as editors save it (with a BOM, or in UTF-16) as UTF-8 without a BOM. */
bytes file_as_utf8(context *ctx, bytes text);

/* `relative` as seen from the folder of the file `from`, with forward slashes and without "." and inner "..". */
const char *path_beside(context *ctx, const char *from, const char *relative);
/* What follows the last slash or backslash. */
const char *path_name(const char *path);
/* The name without its extension. */
const char *path_stem(context *ctx, const char *path);

#endif
