/* Says in which parts two builds of a creature differ, and by how much. Each line printed is indented. */
#ifndef SINEW_CLI_DIFFERENCE_H
#define SINEW_CLI_DIFFERENCE_H

#include "base/context.h"

/* For files whose bytes are known to differ. `before` may be anything at all. */
void difference_print_glb(context *ctx, bytes before, bytes after);
void difference_print_manifest(context *ctx, bytes before, bytes after);

#endif
