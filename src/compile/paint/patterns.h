/* The patterns of a skin, for shade_kernel.c. Each is a function of the place on the body, so no seam can show. */
#ifndef SINEW_PAINT_PATTERNS_H
#define SINEW_PAINT_PATTERNS_H

#include "compile/paint/noise.h"

/* A place in a pattern, counted in its own sizes. */
typedef struct site {
    lanes3 point;
    lanes along, around; /* toward the head; from the belly's middle */
    lanes coarse, fine;  /* noise that all layers share, to roughen their edges */
    lanes mask;
    lanes bulk;  /* 1 where it has its whole size, and down to 0 where it is graded finest */
    float finer; /* how well the texels hold a pattern of half the size; 0 if it is not graded */
    float cover, soft;
    bool lengthwise; /* stripes and wrinkles run along the bones, and not round them */
} site;

typedef struct figure {
    lanes amount, height; /* both from 0 to 1 */
} figure;

LANE_FUNCTION lanes fade(lanes x, float from, float to)
{
    return eased(lanes_share((x - from) * (1 / (to - from))));
}

/* 0 where x is negative and 1 where it is positive, fading over `width`. */
LANE_FUNCTION lanes edge(lanes x, float width)
{
    return eased(lanes_share(x * (1 / width) + 0.5f));
}

/* Rises steeply from 0 and rounds off at 1. */
LANE_FUNCTION lanes pillow(lanes x)
{
    x = lanes_share(x);
    return x * (2.0f - x);
}

LANE_FUNCTION lanes lanes_fraction(lanes x)
{
    return x - lanes_from_ints(lanes_floor(x));
}

LANE_FUNCTION lanes luck_of_tile(int_lanes row, int_lanes column)
{
    return number_from(remixed((bit_lanes)row * LATTICE_X ^ (bit_lanes)column * LATTICE_Y));
}

LANE_FUNCTION figure mottling_at(const site *at)
{
    lanes level = noise_at(at->point, 1.3f) + 0.42f * noise_at(at->point, 3.4f) + 0.2f * at->coarse + 0.13f * at->fine;
    lanes amount = edge(level - 1.3f * (0.5f - at->cover), 1.3f * at->soft);
    return (figure){amount, amount};
}

LANE_FUNCTION figure grain_at(const site *at)
{
    lanes amount = edge(noise_at(at->point, 1.2f) - 1.1f * (0.5f - at->cover), 0.6f + 1.8f * at->soft);
    return (figure){amount, amount};
}

/* The borders of cells fork as veins do. They wander, and thin away so that few close into rings. */
LANE_FUNCTION figure veins_at(const site *at)
{
    lanes swell = noise_at(at->point, 1.6f), presence = fade(swell + 0.9f * (at->cover - 0.4f), -0.35f, 0.3f);
    if (!lanes_bits(presence > 0))
        return (figure){lanes_of(0), lanes_of(0)};
    lanes wander = noise_at(at->point, 4.3f);
    cells found = cells_at(lanes3_add(at->point, (lanes3){0.13f * wander, 0.3f * swell, -0.1f * wander}));
    lanes width = (0.02f + 0.22f * at->cover) * (0.3f + 0.7f * presence) + 0.06f * at->soft;
    lanes inside = lanes_share(1.0f - (found.second - found.nearest) / width);
    return (figure){fade(inside, 0, 0.25f + 0.75f * at->soft) * presence, eased(inside) * presence};
}

/* They taper to points where the mask ends. */
LANE_FUNCTION figure stripes_at(const site *at)
{
    lanes phase = (at->lengthwise ? at->around : at->along) + 0.5f * noise_at(at->point, 0.9f);
    lanes width =
        at->cover * pillow(at->mask) * (0.15f + 0.85f * pillow(at->bulk)) * (1.0f + 0.75f * noise_at(at->point, 1.7f));
    lanes inside = width - 2.0f * lanes_abs(lanes_fraction(phase) - 0.5f) + 0.06f * at->coarse + 0.05f * at->fine;
    lanes amount = edge(inside, at->soft);
    return (figure){amount, amount};
}

LANE_FUNCTION figure spots_at(const site *at)
{
    cells found = cells_at(at->point);
    float radius = 0.2f + 0.55f * at->cover;
    lanes inside = (0.85f + 0.2f * found.luck) * (0.5f + 0.5f * pillow(at->mask)) * (0.4f + 0.6f * at->bulk) -
                   found.nearest * (1 / radius);
    lanes amount = edge(inside + 0.13f * at->coarse + 0.07f * at->fine, 1.2f * at->soft);
    return (figure){amount, amount};
}

LANE_FUNCTION figure scale_in(const site *at, cells found)
{
    lanes inside = found.second - found.nearest - 0.4f * (1 - at->cover);
    return (figure){fade(inside, -0.02f, 0.05f + 0.25f * at->soft) * (0.65f + 0.35f * found.luck),
                    pillow((inside + 0.04f) * (1 / (0.1f + 0.6f * at->soft)))};
}

/* Where they are graded, more and more of them give way to small ones, each by its own luck, as on a crocodile. */
LANE_FUNCTION figure scales_at(const site *at)
{
    const float smaller = 2.2f;
    cells found = cells_at(at->point);
    figure large = scale_in(at, found);
    lanes split = fade(at->bulk + 0.28f * found.luck, 0.62f, 0.54f);
    if (!lanes_bits(split > 0))
        return large;
    figure small = scale_in(at, cells_at(lanes3_scale(at->point, lanes_of(smaller))));
    lanes amount = 0.5f * at->cover + at->finer * (small.amount - 0.5f * at->cover),
          height = 0.7f + (0.65f * at->finer) * (small.height - 0.7f);
    return (figure){large.amount + split * (amount - large.amount), large.height + split * (height - large.height)};
}

/* Jagged gaps that open and close as they run, between slabs that each stand at their own height. */
LANE_FUNCTION figure cracks_at(const site *at)
{
    lanes wander = noise_at(at->point, 2.7f), jag = 0.035f * at->coarse + 0.014f * at->fine;
    cells found = cells_at(lanes3_add(at->point, (lanes3){0.07f * wander + jag, jag, -0.07f * wander - jag}));
    lanes width = (0.015f + 0.2f * at->cover) * (0.12f + 1.3f * fade(noise_at(at->point, 1.1f), -0.45f, 0.6f));
    lanes gap = found.second - found.nearest, bevel = lanes_share(gap / (width * (1.5f + 4 * at->soft) + 0.01f));
    return (figure){edge(width - gap, 0.01f + 0.16f * at->soft) * lanes_share(30.0f * width),
                    1.0f - bevel * (0.88f + 0.12f * found.luck)};
}

/* Staggered rows, each lying over the next toward the tail. The amount is greatest at the free edge. */
LANE_FUNCTION figure shingles_at(const site *at)
{
    lanes down = -1.6f * at->along + 0.08f * at->coarse;
    int_lanes row = lanes_floor(down);
    lanes within = down - lanes_from_ints(row), across = at->around + 0.5f * lanes_from_ints(row & 1);
    lanes aside = 2.0f * lanes_abs(lanes_fraction(across) - 0.5f), past = within - 1.0f + aside * aside;
    int_lanes under = past > 0;
    lanes other = 1.0f - aside, to_edge = lanes_pick(under, 2.0f - other * other - within, -past);
    lanes luck = luck_of_tile(row - under, lanes_floor(across + lanes_pick(under, lanes_of(0.5f), lanes_of(0))));
    lanes shadow = lanes_pick(under, past, within + other * other),
          rim = pillow(to_edge * (1 / (0.05f + 0.4f * at->soft)));
    return (figure){edge(1.6f * at->cover - to_edge, 0.1f + at->soft) * rim * (0.7f + 0.3f * luck),
                    rim * (0.35f + 0.65f * pillow(1.1f * shadow))};
}

/* Rows and columns, with a column on the belly's middle. Each rises toward its rear edge. */
LANE_FUNCTION figure plates_at(const site *at, float breadth)
{
    lanes down = -at->along + 0.04f * at->coarse, across = at->around + 0.5f;
    int_lanes row = lanes_floor(down), column = lanes_floor(across);
    lanes within = down - lanes_from_ints(row);
    float gap = 0.22f * (1 - at->cover), per_bevel = 1 / (0.06f + 0.4f * at->soft);
    lanes ends = 0.5f - lanes_abs(within - 0.5f) - gap;
    lanes sides = breadth * (0.5f - lanes_abs(across - lanes_from_ints(column) - 0.5f)) - gap;
    lanes top = pillow(ends * per_bevel) * pillow(sides * per_bevel);
    return (figure){fade(top, 0, 0.7f) * (0.8f + 0.2f * luck_of_tile(row, column)), top * (0.65f + 0.35f * within)};
}

/* One to a cell, and wholly inside it, so that no neighbour need be looked at. */
LANE_FUNCTION lanes wart_in(lanes3 point, float cover)
{
    lattice cell = lattice_at(point);
    bit_lanes bits = remixed(corner_bits(&cell, 0));
    lanes3 from = lanes3_add(lanes3_sub(cell.within, lanes3_of(v3(0.5f, 0.5f, 0.5f))), vector_from(bits, 0.12f));
    lanes dome = lanes_above(1.0f - lanes3_dot(from, from) * (1 / square(0.38f)), 0);
    return lanes_pick(number_from(bits << 21) < 2 * cover - 1, dome, lanes_of(0));
}

LANE_FUNCTION figure warts_at(const site *at)
{
    lanes3 turned = {0.6f * at->point.y + 0.8f * at->point.z, at->point.x, 0.8f * at->point.y - 0.6f * at->point.z};
    lanes large = lanes_above(wart_in(lanes3_scale(at->point, lanes_of(0.75f)), at->cover) - (1.0f - at->bulk), 0),
          small = wart_in(lanes3_scale(turned, lanes_of(1.4f)), at->cover) * (0.4f + 0.6f * pillow(at->bulk));
    return (figure){fade(lanes_max(large, small), 0.1f, 0.3f + 0.7f * at->soft),
                    lanes_max(eased(large), 0.5f * eased(small))};
}

/* Creases between rounded folds, which come and go as they run. */
LANE_FUNCTION figure wrinkles_at(const site *at)
{
    lanes phase = (at->lengthwise ? at->around : at->along) + 1.1f * noise_at(at->point, 0.3f) + 0.12f * at->coarse;
    lanes depth = edge(noise_at(at->point, 0.55f) + 1.2f * (at->cover - 0.4f), 0.9f);
    lanes crease = 1.0f - pillow(lanes_abs(lanes_fraction(phase) - 0.5f) * (1 / (0.15f + 0.35f * at->soft)));
    return (figure){crease * crease * depth, crease * depth};
}

/* Where a disc in a cell cuts the skin. Some come in threes, as from a claw. */
LANE_FUNCTION figure scars_at(const site *at)
{
    lattice cell = lattice_at(at->point);
    bit_lanes bits = remixed(corner_bits(&cell, 0)), more = remixed(bits);
    lanes3 from = lanes3_sub(cell.within, lanes3_of(v3(0.5f, 0.5f, 0.5f)));
    lanes taper = lanes_pick(number_from(more) < 2 * at->cover - 1, 1.0f - 4.0f * lanes3_dot(from, from), lanes_of(0));
    if (!lanes_bits(taper > 0))
        return (figure){lanes_of(0), lanes_of(0)};
    lanes off =
        lanes_abs(lanes3_dot(from, lanes3_unit(vector_from(bits, 1))) + 0.25f * from.x * from.y + 0.012f * at->coarse);
    off = lanes_pick(number_from(more << 8) > 0.2f, lanes_min(off, lanes_abs(off - 0.13f) + 0.008f), off);
    lanes inside =
        lanes_share(lanes_above(taper, 0) * (1.0f + 0.4f * at->fine) - off * (1 / (0.03f + 0.03f * at->soft)));
    return (figure){fade(inside, 0, 0.15f + 0.5f * at->soft), pillow(inside)};
}

#endif
