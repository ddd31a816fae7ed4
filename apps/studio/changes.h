/* The page's unsaved changes, laid over the file as it is now.
 *
 * A change is {"path": [keys], "value": new, "was": old}. No "value" removes the key, and no "was" says that the file
 * did not have it. A change whose key no longer holds "was" has been overtaken by another editor, and is left out.
 * A list is one value, so no path leads into one. */
#ifndef SINEW_VIEW_CHANGES_H
#define SINEW_VIEW_CHANGES_H

#include "io/json.h"

typedef struct changed_file {
    bytes on_disk;
    const json *own;    /* what on_disk holds */
    bytes text;         /* with the changes, in UTF-8 */
    uint32_t overtaken; /* how many changes were left out */
} changed_file;

/* Fails with "edit.request" unless `changes` is a list of well-formed changes. */
void changes_validate(context *ctx, const json *changes);
/* Fills `into` as far as it gets: it fails if the file cannot be read or parsed. */
void changes_apply(context *ctx, const char *path, const json *changes, changed_file *into);
/* The changed text in the encoding that the file has. */
bytes changes_encode(context *ctx, const changed_file *file);

#endif
