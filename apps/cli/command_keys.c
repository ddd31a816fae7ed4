#include "common/command.h"

static sinew_status run(context *ctx, const arguments *given)
{
    (void)ctx;
    (void)given;
    return print_and_free(sinew_describe_keys());
}

const command command_keys = {
    .name = "keys",
    .usage = "",
    .summary = "Print the reference of every creature-file key, as Markdown",
    .run = run,
};
