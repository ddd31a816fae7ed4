/* The tables of keys, written out for editors and for people. */
#ifndef SINEW_READ_DESCRIBE_H
#define SINEW_READ_DESCRIBE_H

#include "base/context.h"

/* A JSON Schema of the creature file; its $defs also hold the clip, manner and `more` files. */
const char *keys_schema(context *ctx);
/* The reference page, in Markdown. */
const char *keys_reference(context *ctx);

#endif
