#include "common/programs.h"

static const flag flags[] = {
    {"-o", "OUT.mp4", "where to write (default: NAME.mp4 in the current folder); stills go beside it"},
    {"--stills", NULL, "write only the shot file's stills, which takes a moment and needs no ffmpeg"},
    {"--list", NULL, "print the shots and when each starts, and draw nothing"},
    {NULL},
};

const command command_film = {
    .name = "film",
    .usage = "FILE... -o OUT.mp4",
    .summary = "Film creature files or GLBs through their clips, or film a shot file",
    .least_files = 1,
    .most_files = NONE,
    .builds = true,
    .flags = flags,
    .run = program_start_pictures,
};
