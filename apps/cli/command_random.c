#include "common/command.h"

static sinew_status run(context *ctx, const arguments *given)
{
    if (!flag_given(given, "--seed"))
        fail(ctx, NOWHERE, "usage.missing", "--seed is missing; give any whole number, as in sinew random --seed 7");
    uint32_t seed = flag_count(ctx, given, "--seed", 0, UINT32_MAX, 0);
    return print_and_free(sinew_random(seed, flag_text(given, "--plan", NULL), NULL));
}

const command command_random = {
    .name = "random",
    .usage = "--seed N [--plan PLAN]",
    .summary = "Print a creature file drawn by lot",
    .flags = (const flag[]){{"--seed", "N", "one seed always gives the same creature"},
                            {"--plan", "PLAN", "the body plan; by default it too is drawn"},
                            {0}},
    .run = run,
};
