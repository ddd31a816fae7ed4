/* The commands whose work another program does, so that `sinew` itself links neither EGL nor civetweb.
 * Both sides read the same description; that program puts its own `run` into a copy. */
#ifndef SINEW_COMMON_PROGRAMS_H
#define SINEW_COMMON_PROGRAMS_H

#include "common/command.h"

extern const command command_sheet, command_film, command_view;

#define PICTURES_NEED \
    "drawing needs Mesa's EGL, which on Debian is: sudo apt install libegl1 libopengl0 libegl-mesa0 libgl1-mesa-dri"

/* Each turns this process into the program, with the same words. If the program is missing, is of another version or
 * cannot load a library, they fail with "machine.egl" and "machine.civetweb". */
sinew_status program_start_pictures(context *ctx, const arguments *given);
sinew_status program_start_editor(context *ctx, const arguments *given);

#endif
