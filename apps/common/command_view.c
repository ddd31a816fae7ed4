#include "common/programs.h"

static const flag flags[] = {
    {"--port", "N", "the port on 127.0.0.1 (default: 8642); 0 takes any free one"},
    {"--head", "FILE", "a separate head to show on the body's HeadSocket"},
    {NULL},
};

const command command_view = {
    .name = "view",
    .usage = "FILE [--port N]",
    .summary = "Edit a creature file live, in a browser",
    .least_files = 1,
    .most_files = 1,
    .builds = true,
    .flags = flags,
    .run = program_start_editor,
};
