#ifndef SINEW_FILM_MANNEQUIN_H
#define SINEW_FILM_MANNEQUIN_H

#include "film/figure.h"

#define MANNEQUIN_HEIGHT 1.75f
#define MANNEQUIN_WIDTH 0.62f

/* A plain green figure for scale, standing at `feet` and turned by `heading` degrees. */
figure mannequin_make(context *ctx, vec3 feet, float heading);

#endif
