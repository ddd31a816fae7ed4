/* Reads the garment files that a creature names. */
#ifndef SINEW_READ_WEAR_FILES_H
#define SINEW_READ_WEAR_FILES_H

#include "compile/read/document.h"
#include "compile/read/keys.h"

enum { MOST_WORN = 24 };

extern const key_table worn_keys, garment_keys;

/* Turns a "wears" that is a list, or text alone, into entries that are named after what they use. */
json wear_files_spell_out(context *ctx, const json *root);
void wear_files_load(documents *open, spec *creature);

#endif
