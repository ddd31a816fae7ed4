/* The stains and grit of a worn floor, which rooms and terrain share. */
#include "film/painter.h"

enum { WEAR_SIZE = 512 };

static float lattice(uint32_t x, uint32_t y, uint32_t cells)
{
    uint32_t hash = (x % cells) * 0x9E3779B1U + (y % cells) * 0x85EBCA77U + cells;
    hash = (hash ^ (hash >> 15)) * 0x2C1B3C6DU;
    hash = (hash ^ (hash >> 13)) * 0x297A2D39U;
    return (float)(hash >> 8) / (float)(1 << 23) - 1;
}

/* Noise that repeats at the edges of the map. */
static float stain(uint32_t x, uint32_t y, uint32_t cells)
{
    uint32_t span = WEAR_SIZE / cells, column = x / span, row = y / span;
    float across = smoothstep(0, (float)span, (float)(x % span)), down = smoothstep(0, (float)span, (float)(y % span));
    return mix(mix(lattice(column, row, cells), lattice(column + 1, row, cells), across),
               mix(lattice(column, row + 1, cells), lattice(column + 1, row + 1, cells), across), down);
}

/* Eight tiles square, each of its own tone, with stains and grit that show a sliding foot. */
static image make_wear(context *ctx)
{
    image wear = {WEAR_SIZE, WEAR_SIZE, NEW(ctx, uint8_t, (size_t)3 * WEAR_SIZE * WEAR_SIZE)};
    for (uint32_t y = 0; y < WEAR_SIZE; y++)
        for (uint32_t x = 0; x < WEAR_SIZE; x++) {
            float tone = 0.5f + 0.04f * lattice(x * 8 / WEAR_SIZE, y * 8 / WEAR_SIZE, 8), strength = 0.075f;
            for (uint32_t cells = 4; cells <= WEAR_SIZE; cells *= 2) {
                tone += strength * stain(x + 37, y + 11, cells);
                strength *= 0.85f;
            }
            wear.pixels[3 * ((size_t)y * WEAR_SIZE + x)] = (uint8_t)(clamp(tone, 0, 1) * 255);
        }
    return wear;
}

void painter_bind_wear(context *ctx, renderer *with)
{
    if (!with->wear.pixels)
        with->wear = make_wear(ctx);
    painter_bind_image(ctx, with, "wear_map", WEAR_UNIT, &with->wear);
}
