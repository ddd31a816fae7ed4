/* Prints a creature file for a person to read and change. */
#ifndef SINEW_INVENT_LAYOUT_H
#define SINEW_INVENT_LAYOUT_H

#include "io/json.h"

/* Numbers get three digits, and empty objects are left out. */
bytes layout_creature(context *ctx, const char *comment, const json *root);

#endif
