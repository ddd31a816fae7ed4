/* Where a creature file's outputs go, for the command that writes them and the one that compares them. */
#ifndef SINEW_CLI_OUTPUTS_H
#define SINEW_CLI_OUTPUTS_H

#include "cli/command.h"
#include "cli/guard.h"
#include "codec/json.h"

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

#endif
