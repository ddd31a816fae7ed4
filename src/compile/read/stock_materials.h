/* The built-in materials that a creature has only if it names them, since each that it has takes room in its maps. */
#ifndef SINEW_READ_STOCK_MATERIALS_H
#define SINEW_READ_STOCK_MATERIALS_H

#include "io/json.h"

/* Adds those that `root` names and does not define. One of its own that is like its own name starts from the built-in.
 */
json stock_materials_add(context *ctx, const json *root);

#endif
