/* Draws the grey pictures that cards are cut from. Each has a solid core and loose ends, so that a far mip level, which
 * is their mean, still passes the cutoff. */
#include "compile/fur/parts.h"
#include "io/png.h"

enum { CELL_WIDTH = 128, CELL_HEIGHT = 128, WIDTH = CARD_VARIANTS * CELL_WIDTH };

typedef struct texel {
    float grey, alpha;
} texel;

/* In a cell from 0 to 1 each way. It runs down through three values of x, and comes to a point. */
typedef struct strand {
    float from, middle, to, top, bottom, half_width, grey;
} strand;

static void draw_strand(texel *cell, strand of)
{
    for (uint32_t y = (uint32_t)(of.top * CELL_HEIGHT); y < (uint32_t)(of.bottom * CELL_HEIGHT); y++) {
        float t = clamp((((float)y + 0.5f) / CELL_HEIGHT - of.top) / (of.bottom - of.top), 0, 1),
              centre = CELL_WIDTH * mix(mix(of.from, of.middle, t), mix(of.middle, of.to, t), t),
              half = CELL_WIDTH * of.half_width * lesser(0.3f + 5 * t, 1) * (1 - t * t * t) + 0.2f;
        for (uint32_t x = (uint32_t)greater(centre - half - 1, 1); (float)x < lesser(centre + half + 1, CELL_WIDTH - 1);
             x++) {
            float off = fabsf((float)x + 0.5f - centre), cover = clamp(half + 0.5f - off, 0, 1);
            texel *to = &cell[y * WIDTH + x];
            to->grey =
                mix(to->grey, of.grey * mix(0.9f, 1.12f, t) * (1 - 0.14f * square(lesser(off / half, 1))), cover);
            to->alpha = greater(to->alpha, cover);
        }
    }
}

/* Strands fan out from the kite's root and gather into a few points short of its far edges. */
static void draw_tuft(texel *cell, dice *luck)
{
    enum { STRANDS = 90, POINTS = 5 };
    for (uint32_t i = 0; i < STRANDS; i++) {
        float layer = (float)i / STRANDS, aim = ((float)(i % POINTS) + 0.5f) / POINTS * 2 - 1;
        float side = aim + dice_between(luck, -0.2f, 0.2f);
        float reach = dice_between(luck, 0.8f, 1) * mix(1, 0.7f, square(layer));
        float grey = dice_between(luck, 0.46f, 0.8f) + 0.1f * layer;
        float top = dice_between(luck, 0, 0.2f);
        float bottom = reach * mix(1, TUFT_SHOULDER + 0.04f, fabsf(side)),
              end = 0.5f + 0.45f * reach * mix(side, aim, 0.4f);
        draw_strand(cell, (strand){0.5f + 0.7f * top * side, mix(0.5f, end, 0.68f), end, top, bottom,
                                   mix(0.024f, 0.008f, layer), grey});
    }
}

static void draw_lock(texel *cell, dice *luck)
{
    enum { STRANDS = 70, POINTS = 3 };
    float ends[POINTS];
    for (uint32_t i = 0; i < POINTS; i++)
        ends[i] = i == 1 ? 1 : dice_between(luck, 0.62f, 0.9f);
    for (uint32_t i = 0; i < STRANDS; i++) {
        float layer = (float)i / STRANDS, aim = ((float)(i % POINTS) + 0.5f) / POINTS;
        float x = clamp(aim + dice_between(luck, -0.19f, 0.19f), 0.06f, 0.94f);
        float bottom = ends[i % POINTS] * dice_between(luck, 0.78f, 1);
        float grey = dice_between(luck, 0.48f, 0.86f);
        float top = dice_between(luck, 0, 0.12f) + 0.4f * square(x - 0.5f);
        draw_strand(cell,
                    (strand){mix(x, 0.5f, 0.3f), x, mix(x, aim, 0.55f), top, bottom, mix(0.028f, 0.006f, layer), grey});
    }
}

static void draw_bristles(texel *cell, dice *luck)
{
    enum { STRANDS = 7 };
    for (uint32_t i = 0; i < STRANDS; i++) {
        float x = mix(0.1f, 0.9f, (float)i / (STRANDS - 1));
        float lean = dice_between(luck, -0.08f, 0.08f);
        float bottom = dice_between(luck, 0.5f, 1);
        draw_strand(cell,
                    (strand){mix(x, 0.5f, 0.4f), mix(x, 0.5f, 0.3f), x + lean, 0, bottom, 0.032f, STRAND_BRIGHTNESS});
    }
}

/* Shell from its front to its rim, with the back in the middle: streaks, pits, and a groove that sets off a worn lip.
 */
static void draw_plate(texel *cell, dice *luck, bool solid)
{
    enum { PITS = 260 };
    static const float GROOVE = 0.84f;
    for (uint32_t x = 0; x < CELL_WIDTH; x++) {
        float off = fabsf(((float)x + 0.5f) / CELL_WIDTH - 0.5f),
              streak = solid ? 0 : dice_between(luck, -0.07f, 0.07f);
        for (uint32_t y = 0; y < CELL_HEIGHT; y++) {
            float along = ((float)y + 0.5f) / CELL_HEIGHT, lip = smoothstep(GROOVE, GROOVE + 0.06f, along + streak / 4);
            float grey = mix(0.52f + 0.16f * smoothstep(0, 0.12f, off) + streak * along, 1, lip);
            cell[y * WIDTH + x] = (texel){grey * mix(0.45f, 1, smoothstep(0.005f, 0.04f, fabsf(along - GROOVE))), 1};
        }
    }
    for (uint32_t i = 0; !solid && i < PITS; i++) {
        uint32_t x = dice_bits(luck) % CELL_WIDTH;
        uint32_t y = dice_bits(luck) % (CELL_HEIGHT - 6);
        for (uint32_t k = 0; k < 6; k++) /* with a light far wall */
            cell[(y + k) * WIDTH + x].grey *= k < 4 ? 0.55f : 1.3f;
    }
}

/* A rounded vane, with a pale shaft and edge, slanting barbs and a few splits between them. */
static void draw_feather(texel *cell, dice *luck, bool solid)
{
    enum { BARBS = 44 };
    float barbs[2 * BARBS];
    for (uint32_t i = 0; i < COUNT_OF(barbs); i++)
        barbs[i] = solid ? 0.5f : dice_between(luck, 0, 1);
    for (uint32_t y = 0; y < CELL_HEIGHT; y++) {
        float along = ((float)y + 0.5f) / CELL_HEIGHT,
              half = 0.47f * mix(0.45f, 1, smoothstep(0, 0.4f, along)) *
                     power(1 - square(greater(along - 0.45f, 0) / 0.54f), 0.62f);
        for (uint32_t x = 0; x < CELL_WIDTH; x++) {
            float across = ((float)x + 0.5f) / CELL_WIDTH - 0.5f, off = fabsf(across),
                  barb = barbs[(uint32_t)clamp((along - 0.6f * off + 0.3f) / 1.3f * BARBS, 0, BARBS - 1) +
                               (across < 0 ? BARBS : 0)],
                  edge = half * (barb < 0.1f ? 0.72f : mix(0.94f, 1, barb));
            cell[y * WIDTH + x] =
                (texel){mix(0.54f, 0.68f, barb) + 0.26f * smoothstep(0.14f, 0.02f, half - off) * along +
                            0.22f * smoothstep(0.035f, 0.01f, off) * (1 - along),
                        clamp((edge - off) * CELL_WIDTH, 0, 1)};
        }
    }
}

/* One leaf that fills the kite or the ribbon. */
static void draw_leaf(texel *cell, float shoulder)
{
    for (uint32_t y = 0; y < CELL_HEIGHT; y++) {
        float along = ((float)y + 0.5f) / CELL_HEIGHT,
              half = 0.47f * (1 - square(greater(along - shoulder, 0) / (1 - shoulder)));
        for (uint32_t x = 0; x < CELL_WIDTH; x++)
            cell[y * WIDTH + x].alpha = clamp((half - fabsf(((float)x + 0.5f) / CELL_WIDTH - 0.5f)) * CELL_WIDTH, 0, 1);
    }
}

/* The mean of a square of them. */
static texel shrunk(const texel *corner, uint32_t side)
{
    texel sum = {0};
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++)
            sum = (texel){sum.grey + corner[y * WIDTH + x].grey, sum.alpha + corner[y * WIDTH + x].alpha};
    return (texel){sum.grey / (float)(side * side), sum.alpha / (float)(side * side)};
}

bytes strands_draw(context *ctx, card_look which, bool solid, uint32_t widest)
{
    enum { TEXELS = WIDTH * CELL_HEIGHT, GREYS = 32 }; /* few greys pack well */
    scratch_mark mark = scratch_begin(ctx);
    texel *all = TEMP_UNSET(ctx, texel, TEXELS);
    for (uint32_t i = 0; i < TEXELS; i++)
        all[i] = (texel){STRAND_BRIGHTNESS, 0};
    dice luck = dice_for(which, "strands");
    for (texel *cell = all; cell < all + WIDTH; cell += CELL_WIDTH) {
        if (which == LOOK_FEATHER)
            draw_feather(cell, &luck, solid);
        else if (which == LOOK_PLATE)
            draw_plate(cell, &luck, solid);
        else if (which == LOOK_BRISTLE)
            draw_bristles(cell, &luck);
        else if (solid)
            draw_leaf(cell, which == LOOK_TUFT ? TUFT_SHOULDER : 0.35f);
        else
            (which == LOOK_TUFT ? draw_tuft : draw_lock)(cell, &luck);
    }
    uint8_t coded[GREYS + 1], *pixels = TEMP_UNSET(ctx, uint8_t, 4 * (size_t)TEXELS);
    for (uint32_t i = 0; i <= GREYS; i++) /* sRGB */
        coded[i] = (uint8_t)clamp(255 * (1.055f * power((float)i / GREYS, 1 / 2.4f) - 0.055f) + 0.5f, 0, 255);
    uint32_t step = greater_count(WIDTH / widest, 1);
    uint8_t *to = pixels;
    for (size_t y = 0; y < CELL_HEIGHT; y += step) {
        for (size_t x = 0; x < WIDTH; x += step, to += 4) {
            texel one = shrunk(all + y * WIDTH + x, step);
            to[0] = to[1] = to[2] = coded[(uint32_t)(GREYS * clamp(one.grey, 0, 1) + 0.5f)];
            to[3] = (uint8_t)(17 * (uint32_t)(15 * one.alpha + 0.5f));
        }
    }
    bytes file;
    png_encode(ctx, &(image){WIDTH / step, CELL_HEIGHT / step, pixels, true}, 1, &file);
    scratch_rewind(ctx, mark);
    return file;
}
