/* Reading users' files, and the paths between them. */
#ifndef SINEW_BASE_FILE_H
#define SINEW_BASE_FILE_H

#include "base/context.h"

/* From now on, file_read gives only what lies in `root` or below: anything for "/", and nothing for NULL. */
void file_confine(context *ctx, const char *root);
/* The same for the folder of that file. */
void file_confine_beside(context *ctx, const char *path);
/* Lets a file through that the host named itself. Not for use in jobs. */
void file_allow(context *ctx, const char *path);
/* True if `path` lies in `folder` or below, with every link followed. Whether it exists makes no difference. */
bool file_is_within(context *ctx, const char *folder, const char *path);

/* The whole file, followed by a zero byte. Fails at `asked_at` if it lies outside the root, cannot be read or is over
 * `most_mebibytes`. */
bytes file_read(context *ctx, const char *path, place asked_at, uint32_t most_mebibytes);

/* For a caller that has seen to where the file lies. Gives the reason in words if it cannot be read, or else NULL. */
const char *file_try_read(context *ctx, const char *path, place asked_at, uint32_t most_mebibytes, bytes *content);

/* Records a file that the input names, and that may go unread, so that no output replaces it. */
void file_note_named(context *ctx, const char *path);
/* Every path that the context and its workers have tried to read, or have noted, once each and in order. */
file_list file_list_read(context *ctx);
file_list file_list_named(context *ctx);

/* Text as editors save it (with a BOM, or in UTF-16) as UTF-8 without a BOM. */
bytes file_as_utf8(context *ctx, bytes text);

/* `relative` as seen from the folder of the file `from`, with forward slashes and without "." and inner "..". */
const char *path_beside(context *ctx, const char *from, const char *relative);
/* The folder that holds it, which is "." if it names none. */
const char *path_folder(context *ctx, const char *path);
/* Absolute, with every link followed, whether or not the file exists. NULL if that cannot be worked out. */
const char *path_resolved(context *ctx, const char *path);
/* `path` as a file in `folder` would name it: relative, unless they share no drive. */
const char *path_from_folder(context *ctx, const char *folder, const char *path);
/* What follows the last slash or backslash. */
const char *path_name(const char *path);
/* The name without its extension. */
const char *path_stem(context *ctx, const char *path);

#endif
