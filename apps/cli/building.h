/* Builds a batch of files and writes what comes of each, for `sinew build` and `sinew animate`. */
#ifndef SINEW_CLI_BUILDING_H
#define SINEW_CLI_BUILDING_H

#include "common/command.h"

/* clang-format off */
#define BUILDING_FLAGS \
    {"-o", "OUT.glb | DIR/", "where to write (default: NAME.glb in the current folder)"}, \
    {"--force", NULL, "write though a check failed (status 1), or over a file that Sinew did not make"}, \
    {"--depfile", "OUT.d", "also write which files each GLB was made from, for Make or Ninja"}, \
    {"--json", NULL, "print the report, with seconds by stage, as one line of JSON a file"}
#define RERIG_FLAG {"--rerig", NULL, "ignore the rig that the model came with"}
/* clang-format on */

typedef sinew_result *builder_call(const sinew_options *options);

sinew_status building_run(context *ctx, const arguments *given, builder_call *call);
/* The same arguments, with --plan and --rerig also as the --set that each stands for. */
arguments building_with_mesh_flags(context *ctx, const arguments *given);

#endif
