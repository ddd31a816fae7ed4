#include "cli/building.h"

static sinew_status run(context *ctx, const arguments *given)
{
    return building_run(ctx, given, sinew_build);
}

const command command_build = {
    .name = "build",
    .usage = "FILE... [-o OUT.glb | -o DIR/]",
    .summary = "Compile creature files into NAME.glb and NAME.manifest.json",
    .least_files = 1,
    .most_files = NONE,
    .builds = true,
    .flags = (const flag[]){BUILDING_FLAGS, {0}},
    .run = run,
};
