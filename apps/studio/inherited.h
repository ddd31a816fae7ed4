/* What a creature file takes from the files that it extends. */
#ifndef SINEW_VIEW_INHERITED_H
#define SINEW_VIEW_INHERITED_H

#include "io/json.h"

/* The values that the file would have if it kept only its `extends`, its limbs' and its balls. NULL if those do not
 * read. */
const json *inherited_values(context *ctx, sinew_options options, const json *own);

#endif
