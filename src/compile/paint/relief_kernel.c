/* Heights become slopes between neighbouring texels. Charts keep angles, and tangents run along their rows. */
#include "base/lanes.h"
#include "compile/paint/shade.h"

LANE_FUNCTION lanes rise_between(const int32_t *at, ptrdiff_t step)
{
    int_lanes own = *(const int_lanes *)at, before = *(const int_lanes *)(at - step),
              after = *(const int_lanes *)(at + step);
    int_lanes has_before = before != 0, has_after = after != 0;
    int_lanes rise = (((after >> 16) - (own >> 16)) & has_after) + (((own >> 16) - (before >> 16)) & has_before);
    return lanes_from_ints(rise) * lanes_pick(has_before & has_after, lanes_of(0.5f), lanes_of(1));
}

void KERNEL(shade_relief)(const int32_t *forms, const uint8_t *steepness, uint32_t side, uint8_t *normals)
{
    for (uint32_t x = 0; x < side; x += LANES) {
        int_lanes form = *(const int_lanes *)(forms + x), steps = {0};
        if (!lanes_bits(form != 0))
            continue;
        for (uint32_t k = 0; k < LANES; k++)
            steps[k] = steepness[x + k];
        lanes gain = lanes_from_ints(steps * steps) * (1.0f / (STEEPNESS_STEPS * STEEPNESS_STEPS * INT16_MAX));
        lanes across = lanes_from_ints(form & 255) * (1 / 127.5f) - 1.0f,
              up = lanes_from_ints(form >> 8 & 255) * (1 / 127.5f) - 1.0f;
        lanes out = lanes_sqrt(lanes_above(1.0f - across * across - up * up, 0.01f));
        lanes3 normal = lanes3_unit((lanes3){across - gain * out * rise_between(forms + x, 1),
                                             up + gain * out * rise_between(forms + x, (ptrdiff_t)side), out});
        int_lanes red = lanes_truncate(127.49f * normal.x + 128.0f),
                  green = lanes_truncate(127.49f * normal.y + 128.0f),
                  blue = lanes_truncate(127.49f * normal.z + 128.0f);
        int32_t packed[LANES];
        *(int_lanes *)packed = red | green << 8 | blue << 16;
        put_texels(normals + 3 * (size_t)x, packed, LANES);
    }
}
