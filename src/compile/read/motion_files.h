/* Loads the clip, manner and `more` files that a creature's motion names. */
#ifndef SINEW_READ_MOTION_FILES_H
#define SINEW_READ_MOTION_FILES_H

#include "compile/read/document.h"

/* Applies --clip's "NAME=PATH[#CLIP]" to a creature's values. It drops what files say of that clip, since their length
 * and layers were meant for another, and keeps what --set says. */
json motion_files_choose(context *ctx, const json *root, const char *request);
void motion_files_load(documents *open, const json *written, motion_spec *motion);
void motion_files_load_kin(documents *open, motion_spec *motion);
/* A built-in set; with no name, the game's. */
const set_spec *motion_files_load_set(documents *open, const char *name, place asked_at);

#endif
