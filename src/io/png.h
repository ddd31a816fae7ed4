/* Writes PNG files. */
#ifndef SINEW_IO_PNG_H
#define SINEW_IO_PNG_H

#include "base/context.h"

typedef struct image {
    uint32_t width, height;
    uint8_t *pixels; /* red, green and blue, top row first */
    bool has_alpha;  /* as a fourth byte of each pixel */
} image;

/* Encodes `count` images at once on the context's threads. */
void png_encode(context *ctx, const image *images, uint32_t count, bytes *files);

#endif
