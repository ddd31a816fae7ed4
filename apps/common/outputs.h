/* Where a creature file's outputs go, and what a result of the library holds. */
#ifndef SINEW_COMMON_OUTPUTS_H
#define SINEW_COMMON_OUTPUTS_H

#include "common/command.h"
#include "common/guard.h"
#include "io/json.h"

typedef struct output_paths {
    const char *glb, *manifest;
} output_paths;

/* True if the path ends in .glb, in either case. */
bool outputs_is_glb(const char *path);

/* `target` is a GLB's path, a folder, or NULL for the current one. Fails if another file has the same outputs. */
output_paths outputs_claim(context *ctx, guard *all, const char *source, const char *target);

bytes outputs_content(const sinew_result *result, sinew_output which);
/* An output that is JSON, or NULL if the result has none. */
const json *outputs_tree(context *ctx, const sinew_result *result, sinew_output which);
/* The first of the heads that a build's creature file lists under "checks", or NULL. */
const char *outputs_listed_head(context *ctx, const sinew_result *build, const char *path);

#endif
