/* Changes values in the text of a JSON file, leaving every other byte, and so its comments and layout, as it was. */
#ifndef SINEW_VIEW_AMEND_H
#define SINEW_VIEW_AMEND_H

#include "io/json_tree.h"

/* What stands at `path`, a list of keys, or NULL. */
const json *amend_find(const json *root, const json *path);

/* The UTF-8 text with `value` at `path`, or without that member if `value` is NULL. The path's last key may be new;
 * all before it must be there, or it fails with "edit.path". */
bytes amend_text(context *ctx, bytes text, const char *file, const json *path, const json *value);

#endif
