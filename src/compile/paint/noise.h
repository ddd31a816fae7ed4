/* Noise for shade_kernel.c: smoothed values on a lattice, and cells after Worley (1996). */
#ifndef SINEW_PAINT_NOISE_H
#define SINEW_PAINT_NOISE_H

#include "base/lanes.h"

typedef struct lattice {
    bit_lanes x, y, z; /* the cell's corner, each times its own odd number */
    lanes3 within;
} lattice;

#define LATTICE_X 0x8da6b343U
#define LATTICE_Y 0xd8163841U
#define LATTICE_Z 0xcb1ab31fU

LANE_FUNCTION lattice lattice_at(lanes3 p)
{
    int_lanes x = lanes_floor(p.x), y = lanes_floor(p.y), z = lanes_floor(p.z);
    return (lattice){(bit_lanes)x * LATTICE_X,
                     (bit_lanes)y * LATTICE_Y,
                     (bit_lanes)z * LATTICE_Z,
                     {p.x - lanes_from_ints(x), p.y - lanes_from_ints(y), p.z - lanes_from_ints(z)}};
}

/* Only the high bits are well mixed. */
LANE_FUNCTION bit_lanes corner_bits(const lattice *cell, uint32_t k)
{
    return ((cell->x + (k & 1) * LATTICE_X) ^ (cell->y + (k >> 1 & 1) * LATTICE_Y) ^ (cell->z + (k >> 2) * LATTICE_Z)) *
           0x2c1b3c6dU;
}

LANE_FUNCTION bit_lanes remixed(bit_lanes bits)
{
    return (bits ^ bits >> 15) * 0x297a2d39U;
}

/* From -1 to 1. */
LANE_FUNCTION lanes number_from(bit_lanes bits)
{
    return lanes_from_ints((int_lanes)bits) * (1.0f / 2147483648.0f);
}

LANE_FUNCTION lanes3 vector_from(bit_lanes bits, float reach)
{
    lanes3 whole = {lanes_from_ints((int_lanes)bits), lanes_from_ints((int_lanes)(bits << 7)),
                    lanes_from_ints((int_lanes)(bits << 14))};
    return lanes3_scale(whole, lanes_of(reach / 2147483648.0f));
}

LANE_FUNCTION lanes eased(lanes t)
{
    return t * t * (3.0f - 2.0f * t);
}

LANE_FUNCTION lanes noise_edge(const lattice *cell, uint32_t k, lanes share)
{
    return lanes_mix(lanes_from_ints((int_lanes)corner_bits(cell, k)),
                     lanes_from_ints((int_lanes)corner_bits(cell, k + 1)), share);
}

/* From -1 to 1, and mostly within half that. */
LANE_FUNCTION lanes noise_at(lanes3 point, float frequency)
{
    lattice cell = lattice_at(lanes3_scale(point, lanes_of(frequency)));
    lanes x = eased(cell.within.x), y = eased(cell.within.y), z = eased(cell.within.z);
    return lanes_mix(lanes_mix(noise_edge(&cell, 0, x), noise_edge(&cell, 2, x), y),
                     lanes_mix(noise_edge(&cell, 4, x), noise_edge(&cell, 6, x), y), z) *
           (1.0f / 2147483648.0f);
}

typedef struct cells {
    lanes nearest, second; /* distances */
    lanes luck;            /* the nearest one's own number, -1 to 1 */
} cells;

LANE_FUNCTION void visit_corner(const lattice *cell, uint32_t k, cells *found)
{
    bit_lanes bits = corner_bits(cell, k);
    lanes3 corner = lanes3_of(v3((float)(k & 1), (float)(k >> 1 & 1), (float)(k >> 2)));
    lanes3 from = lanes3_add(lanes3_sub(cell->within, corner), vector_from(bits, 0.3f));
    /* The lowest bits of a distance carry its cell's luck through the comparisons. */
    lanes squared = (lanes)(((bit_lanes)(lanes3_dot(from, from) + 1e-6f) & ~0xffU) | (bits >> 10 & 0xffU));
    found->second = lanes_min(found->second, lanes_max(found->nearest, squared));
    found->nearest = lanes_min(found->nearest, squared);
}

/* Points stay near their corners, so the eight round the cell are enough to look at. */
LANE_FUNCTION cells cells_at(lanes3 point)
{
    lattice cell = lattice_at(point);
    cells found = {lanes_of(9), lanes_of(9)};
#pragma GCC unroll 8
    for (uint32_t k = 0; k < 8; k++)
        visit_corner(&cell, k, &found);
    return (cells){lanes_sqrt(found.nearest), lanes_sqrt(found.second), number_from((bit_lanes)found.nearest << 24)};
}

#endif
