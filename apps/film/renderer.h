/* Draws figures in a lit room. Knows nothing of creatures, clips or files. */
#ifndef SINEW_FILM_RENDERER_H
#define SINEW_FILM_RENDERER_H

#include "film/camera.h"
#include "film/figure.h"

typedef struct renderer renderer;

/* A wall, a pillar or an upper floor. */
typedef struct block {
    bounds box;
    vec3 colour;
} block;

/* Drawn pixel for pixel above `anchor`, behind whatever is nearer. Its pixels must not change once drawn. */
typedef struct sign {
    const image *picture;
    vec3 anchor;
} sign;

/* Heights on a grid, row by row along z. */
typedef struct terrain {
    const float *heights;
    uint32_t width, depth;
    vec2 corner; /* x and z */
    float cell;  /* metres */
    bool has_water;
    float water; /* its height */
} terrain;

typedef struct room {
    float floor; /* its height */
    vec3 floor_colour;
    float tile; /* metres */
    vec2 slid;  /* how far the figures have gone over the floor, along x and z */
    bool worn;  /* or else a clean studio, whose floor fades into the distance */
    const block *blocks;
    uint32_t block_count;
    const terrain *land; /* NULL, or drawn in place of the floor and the blocks */
} room;

typedef struct tableau {
    camera lens;
    room room;
    const figure *const *figures;
    uint32_t figure_count;
    const sign *signs;
    uint32_t sign_count;
    bounds subject; /* the lamps are aimed at this, and shadows are sharpest in it */
    bool triangles; /* plain clay with its edges drawn */
    bool fine;      /* drawn at twice the size and reduced, with softer shadows */
} tableau;

enum { RENDERER_LARGEST = 4096 }; /* pixels on a side */

/* Fails with "machine.egl". Use it only on the thread that opened it. */
renderer *renderer_open(context *ctx);
/* Fills `into`, whose size and pixels the caller gives. */
void renderer_draw(context *ctx, renderer *with, const tableau *what, const image *into);

#endif
