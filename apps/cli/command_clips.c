#include "common/command.h"

static sinew_status run(context *ctx, const arguments *given)
{
    (void)ctx;
    return print_and_free(
        sinew_describe_clips(&(sinew_options){.size = sizeof(sinew_options), .path = given->files.items[0]}));
}

const command command_clips = {
    .name = "clips",
    .usage = "PATH",
    .summary = "List the clips of a creature file, or of a glTF, BVH or FBX file and how its skeleton is understood",
    .least_files = 1,
    .most_files = 1,
    .run = run,
};
