/* A creature whose shape was refused has no skin, so its balls are drawn instead, with those at fault in red. */
#ifndef SINEW_FILM_REFUSAL_H
#define SINEW_FILM_REFUSAL_H

#include "film/canvas.h"
#include "film/renderer.h"
#include "io/json.h"

/* `balls` is the list of that name in a build's outline. Four views under the name, and the message. */
image refusal_draw(context *ctx, renderer *with, font *face, const json *balls, const char *name, const char *message,
                   uint32_t cell_size);

#endif
