#include "common/command.h"

static sinew_status run(context *ctx, const arguments *given)
{
    sinew_options options = build_options(ctx, given, given->files.items[0]);
    return print_and_free(sinew_describe_clips(&options));
}

const command command_clips = {
    .name = "clips",
    .usage = "PATH",
    .summary = "List the clips of a creature file, or of a glTF, BVH or FBX file and how its skeleton is understood",
    .least_files = 1,
    .most_files = 1,
    .builds = true,
    .run = run,
};
