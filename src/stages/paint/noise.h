/* Noise with its gradient, for shade_kernel.c: gradient noise after Perlin (1985), cells after Worley (1996). */
#ifndef SINEW_STAGES_PAINT_NOISE_H
#define SINEW_STAGES_PAINT_NOISE_H

#include "base/lanes.h"

typedef struct sloped {
    lanes value;
    lanes3 slope;
} sloped;

typedef struct lattice {
    bit_lanes x, y, z; /* the cell's corner, each times its own odd number */
    lanes3 within;
} lattice;

#define LATTICE_X 0x8da6b343U
#define LATTICE_Y 0xd8163841U
#define LATTICE_Z 0xcb1ab31fU

/* A turn that lines up with no axis of the body, so that the lattice does not show; and its inverse. */
LANE_FUNCTION lanes3 askew(lanes3 p)
{
    return (lanes3){0.36f * p.x + 0.48f * p.y - 0.8f * p.z, -0.8f * p.x + 0.6f * p.y,
                    0.48f * p.x + 0.64f * p.y + 0.6f * p.z};
}

LANE_FUNCTION lanes3 upright(lanes3 p)
{
    return (lanes3){0.36f * p.x - 0.8f * p.y + 0.48f * p.z, 0.48f * p.x + 0.6f * p.y + 0.64f * p.z,
                    -0.8f * p.x + 0.6f * p.z};
}

LANE_FUNCTION lattice lattice_at(lanes3 p)
{
    int_lanes x = lanes_floor(p.x), y = lanes_floor(p.y), z = lanes_floor(p.z);
    return (lattice){(bit_lanes)x * LATTICE_X,
                     (bit_lanes)y * LATTICE_Y,
                     (bit_lanes)z * LATTICE_Z,
                     {p.x - lanes_from_ints(x), p.y - lanes_from_ints(y), p.z - lanes_from_ints(z)}};
}

/* Three numbers from -1 to 1 for corner k of the cell. */
LANE_FUNCTION lanes3 lattice_vector(const lattice *cell, uint32_t k)
{
    bit_lanes bits =
        (cell->x + (k & 1) * LATTICE_X) ^ (cell->y + (k >> 1 & 1) * LATTICE_Y) ^ (cell->z + (k >> 2) * LATTICE_Z);
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    lanes3 whole = {lanes_from_ints((int_lanes)bits), lanes_from_ints((int_lanes)(bits << 8)),
                    lanes_from_ints((int_lanes)(bits << 16))};
    return lanes3_scale(whole, lanes_of(1.0f / 2147483648.0f));
}

LANE_FUNCTION lanes3 from_corner(const lattice *cell, uint32_t k)
{
    return lanes3_sub(cell->within, lanes3_of(v3((float)(k & 1), (float)(k >> 1 & 1), (float)(k >> 2))));
}

LANE_FUNCTION sloped noise_corner(const lattice *cell, uint32_t k)
{
    lanes3 slope = lattice_vector(cell, k);
    return (sloped){lanes3_dot(slope, from_corner(cell, k)), slope};
}

/* `rate` is how fast the share changes along `axis`. */
LANE_FUNCTION sloped noise_mix(sloped a, sloped b, lanes share, lanes rate, uint32_t axis)
{
    sloped mixed = {lanes_mix(a.value, b.value, share), lanes3_mix(a.slope, b.slope, share)};
    lanes rise = (b.value - a.value) * rate;
    if (axis == 0)
        mixed.slope.x += rise;
    else if (axis == 1)
        mixed.slope.y += rise;
    else
        mixed.slope.z += rise;
    return mixed;
}

/* Mostly within -0.5 and 0.5. */
LANE_FUNCTION sloped noise_at(lanes3 point, float frequency)
{
    lattice cell = lattice_at(askew(lanes3_scale(point, lanes_of(frequency))));
    lanes3 t = cell.within,
           ease = {t.x * t.x * (3.0f - 2.0f * t.x), t.y * t.y * (3.0f - 2.0f * t.y), t.z * t.z * (3.0f - 2.0f * t.z)};
    lanes3 rate = {6.0f * t.x * (1.0f - t.x), 6.0f * t.y * (1.0f - t.y), 6.0f * t.z * (1.0f - t.z)};
    sloped near =
        noise_mix(noise_mix(noise_corner(&cell, 0), noise_corner(&cell, 1), ease.x, rate.x, 0),
                  noise_mix(noise_corner(&cell, 2), noise_corner(&cell, 3), ease.x, rate.x, 0), ease.y, rate.y, 1);
    sloped far =
        noise_mix(noise_mix(noise_corner(&cell, 4), noise_corner(&cell, 5), ease.x, rate.x, 0),
                  noise_mix(noise_corner(&cell, 6), noise_corner(&cell, 7), ease.x, rate.x, 0), ease.y, rate.y, 1);
    sloped whole = noise_mix(near, far, ease.z, rate.z, 2);
    return (sloped){whole.value, lanes3_scale(upright(whole.slope), lanes_of(frequency))};
}

LANE_FUNCTION sloped sloped_step(sloped a, sloped b, float by)
{
    return (sloped){a.value + by * b.value, lanes3_step(a.slope, b.slope, lanes_of(by))};
}

typedef struct cells {
    sloped nearest, second; /* distances */
    lanes luck;             /* the nearest one's own number, -1 to 1 */
} cells;

/* Points stay near their corners, so the eight round the cell are enough to look at. */
LANE_FUNCTION cells cells_at(lanes3 point)
{
    lattice cell = lattice_at(askew(point));
    cells found = {{lanes_of(9)}, {lanes_of(9)}, lanes_of(0)};
    for (uint32_t k = 0; k < 8; k++) {
        lanes3 jolt = lattice_vector(&cell, k), from = lanes3_step(from_corner(&cell, k), jolt, lanes_of(0.3f));
        lanes squared = lanes3_dot(from, from);
        int_lanes first = squared < found.nearest.value, second = squared < found.second.value;
        lanes3 runner_up = lanes3_pick(first, found.nearest.slope, from);
        found.second = (sloped){lanes_min(found.second.value, lanes_max(found.nearest.value, squared)),
                                lanes3_pick(second, runner_up, found.second.slope)};
        found.nearest =
            (sloped){lanes_min(found.nearest.value, squared), lanes3_pick(first, from, found.nearest.slope)};
        found.luck = lanes_pick(first, jolt.z, found.luck);
    }
    found.nearest = (sloped){lanes_sqrt(found.nearest.value), upright(lanes3_unit(found.nearest.slope))};
    found.second = (sloped){lanes_sqrt(found.second.value), upright(lanes3_unit(found.second.slope))};
    return found;
}

#endif
