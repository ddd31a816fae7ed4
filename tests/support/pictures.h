/* Finding things by colour in what `sinew sheet` and `sinew film` drew. */
#ifndef SINEW_TESTS_PICTURES_H
#define SINEW_TESTS_PICTURES_H

#include "io/png.h"
#include "support/program.h"
#include "support/puppet.h"

typedef enum hue { HUE_RED, HUE_GREEN, HUE_BLUE, HUE_WHITE } hue;

typedef struct blot {
    uint32_t count;
    bounds box; /* in pixels from the top left */
    vec2 middle;
} blot;

/* Without its alpha. */
image decode_picture(context *ctx, bytes file);
image read_picture(context *ctx, const char *path);
image crop_picture(context *ctx, image from, uint32_t x, uint32_t y, uint32_t width, uint32_t height);
/* All the pixels in which that channel clearly leads, or that are near white. */
blot find_blot(image in, hue wanted);

/* A matt puppet of a pure colour. */
puppet *puppet_of_hue(context *ctx, hue paint);
/* Adds a clip of no contact, in which the whole puppet goes steadily from one height to another. */
void puppet_add_rise(puppet *to, const char *name, bool loops, float from, float until);

#endif
