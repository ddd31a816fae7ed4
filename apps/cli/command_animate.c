#include "cli/building.h"

static sinew_status run(context *ctx, const arguments *given)
{
    return building_run(ctx, (arguments[]){building_with_mesh_flags(ctx, given)}, sinew_animate);
}

const command command_animate = {
    .name = "animate",
    .usage = "MODEL... [-o OUT.glb | -o DIR/]",
    .summary = "Give your own glTF, GLB or OBJ the game set, and a rig if it has none",
    .least_files = 1,
    .most_files = NONE,
    .builds = true,
    .flags = (const flag[]){BUILDING_FLAGS,
                            {"--plan", "PLAN", "a hint, such as quadruped; by default the plan is found"},
                            RERIG_FLAG,
                            {0}},
    .run = run,
};
