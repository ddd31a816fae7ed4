/* Reads PNG and JPEG files. */
#ifndef SINEW_IO_IMAGE_H
#define SINEW_IO_IMAGE_H

#include "base/context.h"

typedef struct rgba_image {
    uint32_t width, height;
    const uint8_t *pixels; /* top row first; alpha is not multiplied in */
} rgba_image;

/* The pixels lie in scratch memory, with working space of about their own size, so copy what is to last and rewind.
 * Fails at `at` with "image.format", "image.size" or "image.damaged". */
rgba_image image_decode(context *ctx, bytes file, place at);

#endif
