#include "compile/model/skin.h"

/* Smaller shares cost a game time and move nothing that can be seen. */
static const float LEAST_SHARE = 0.004f;

weights weights_from_shares(const float *shares, uint32_t bone_count)
{
    uint32_t bones[5] = {0};
    float largest[5] = {0};
    for (uint32_t b = 0; b < bone_count; b++) {
        uint32_t at = 4;
        if (shares[b] <= largest[at])
            continue;
        for (; at && shares[b] > largest[at - 1]; at--) {
            largest[at] = largest[at - 1];
            bones[at] = bones[at - 1];
        }
        largest[at] = shares[b];
        bones[at] = b;
    }
    weights made = {0};
    float sum = 0, floor_share = lesser(greater(largest[4], LEAST_SHARE), 0.9f * largest[0]);
    for (uint32_t k = 0; k < 4 && largest[k] > floor_share; k++) {
        made.bones[k] = (uint8_t)bones[k];
        made.shares[k] = largest[k] - floor_share;
        sum += made.shares[k];
    }
    for (uint32_t k = 0; k < 4 && sum > 0; k++)
        made.shares[k] /= sum;
    return made;
}

weights weights_rounded(weights from)
{
    from.shares[0] = 1;
    for (uint32_t k = 3; k > 0; k--) {
        from.shares[k] = floorf(from.shares[k] * 65536) / 65536;
        from.bones[k] = from.shares[k] > 0 ? from.bones[k] : 0;
        from.shares[0] -= from.shares[k];
    }
    return from;
}
