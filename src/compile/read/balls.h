/* A bare ball tree, as a creature editor saves it, becomes the ordinary keys of a creature file. */
#ifndef SINEW_READ_BALLS_H
#define SINEW_READ_BALLS_H

#include "compile/read/document.h"
#include "compile/read/keys.h"

enum { MOST_BALLS = 512, MOST_WRITTEN_LIMBS = 64 };

extern const key_table ball_keys;

/* Gives the keys that `root`'s balls stand for, to be merged under the file's own. */
json balls_expand(documents *open, const json *root);

#endif
