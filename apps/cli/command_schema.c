#include "common/command.h"

static sinew_status run(context *ctx, const arguments *given)
{
    (void)ctx;
    (void)given;
    return print_and_free(sinew_describe_schema());
}

const command command_schema = {
    .name = "schema",
    .usage = "",
    .summary = "Print the JSON Schema of creature files, for an editor",
    .run = run,
};
