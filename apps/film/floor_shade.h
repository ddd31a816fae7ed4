/* The shade that figures cast on the floor: sharp where they touch it, and softer the higher they are above it. */
#ifndef SINEW_FILM_FLOOR_SHADE_H
#define SINEW_FILM_FLOOR_SHADE_H

#include "film/figure.h"

typedef struct floor_shade {
    uint32_t width, depth;
    vec2 corner;     /* x and z */
    float texel;     /* metres */
    uint8_t *shades; /* two a texel: the share of the lamp that is hidden, and of the sky; 0 round the edge */
} floor_shade;

/* In scratch memory, with about `texels` texels. `to_lamp` is a unit vector that points upward. */
floor_shade floor_shade_cast(context *ctx, const figure *const *figures, uint32_t count, float floor, vec3 to_lamp,
                             uint32_t texels);

#endif
