/* skin_point for a kernel, with one pose in each lane. */
#ifndef SINEW_ANIM_SKIN_LANES_H
#define SINEW_ANIM_SKIN_LANES_H

#include "asset/skeleton.h"
#include "base/lanes.h"

/* Each bone has twelve rows of `poses` floats: x, y and z of each column of its matrix. `rows` points at the first pose
 * that is wanted, in the first bone's first row. */
LANE_FUNCTION lanes3 skin_lanes(const float *rows, size_t poses, const struct weights *of, vec3 point)
{
    lanes3 sum = lanes3_of(v3(0, 0, 0));
    for (uint32_t k = 0; k < 4 && of->shares[k] > 0; k++) {
        const float *m = rows + 12 * poses * of->bones[k];
#define COLUMN(i)                                                                     \
    ((lanes3){lanes_load(m + 3 * poses * (i)), lanes_load(m + (3 * (i) + 1) * poses), \
              lanes_load(m + (3 * (i) + 2) * poses)})
        lanes3 moved = lanes3_step(COLUMN(3), COLUMN(0), lanes_of(point.x));
        moved = lanes3_step(lanes3_step(moved, COLUMN(1), lanes_of(point.y)), COLUMN(2), lanes_of(point.z));
#undef COLUMN
        sum = lanes3_step(sum, moved, lanes_of(of->shares[k]));
    }
    return sum;
}

#endif
