/* Reads a zlib stream (RFC 1950 and 1951) into a buffer of known size. */
#ifndef SINEW_CODEC_INFLATE_H
#define SINEW_CODEC_INFLATE_H

#include "base/context.h"

/* The stream must hold exactly `size` bytes. Gives NULL, or else what is wrong with it. Heeds a cancel. */
const char *inflate_zlib(context *ctx, bytes stream, uint8_t *into, size_t size);

#endif
