/* Reads a zlib stream (RFC 1950 and 1951) into a buffer. */
#ifndef SINEW_IO_INFLATE_H
#define SINEW_IO_INFLATE_H

#include "base/context.h"

/* Gives NULL, or else what is wrong with the stream. It must hold exactly `size` bytes; or with `written`, which
 * receives how many, at most that. Heeds a cancel. */
const char *inflate_zlib(context *ctx, bytes stream, uint8_t *into, size_t size, size_t *written);

#endif
