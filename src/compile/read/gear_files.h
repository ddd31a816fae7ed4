/* Reads the gear files that a creature names. */
#ifndef SINEW_READ_GEAR_FILES_H
#define SINEW_READ_GEAR_FILES_H

#include "compile/read/document.h"
#include "compile/read/keys.h"

enum { MOST_GEAR_ROWS = 48, MOST_GEAR_SIDES = 32 };

extern const key_table socket_keys, holds_keys, gear_keys;

/* A "holds" that was text alone, and has since been added to, still means the right hand. */
json gear_files_spell_out(context *ctx, const json *root);
void gear_files_load(documents *open, spec *creature);

#endif
