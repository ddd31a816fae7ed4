/* Reads a JSON tree into a struct by its table of keys. */
#ifndef SINEW_READ_RECORD_H
#define SINEW_READ_RECORD_H

#include "compile/read/keys.h"
#include "io/json.h"

/* Fails on an unknown key, a wrong type or a value out of range. `into` starts zeroed. */
void record_read(context *ctx, const key_table *table, const json *from, const char *name, void *into);

#endif
