/* How a body stands on its legs. */
#ifndef SINEW_MOTION_LEGS_H
#define SINEW_MOTION_LEGS_H

#include "compile/motion/controls.h"

static inline bool is_leg(const limb *each)
{
    return each->role == SINEW_LEG;
}

/* 0 for a foot that lies along the floor or points out to the side; 1 for one that stands on its toes. */
float leg_uprightness(const body *of, const limb *leg);
/* The first bone whose skin may be on the floor. */
static inline uint32_t leg_tread(const limb *leg)
{
    return leg->end - leg->treading;
}
float leg_sole_height(const body *of, const limb *leg);
/* How many stand further forward (1) or back (-1). Each side is counted by itself, since legs need not come in pairs;
 * a leg on the midline counts along the left. */
uint32_t legs_beyond(const body *of, const limb *leg, float way);

/* Tips and lowers the trunk, by a share, so that legs of unequal length all stand as they are modelled, and
 * puts the feet under its weight. */
void legs_level(const character *who, float share, vec3 *controls, pose *to);

static inline bool is_in_leg(const body *of, uint32_t b)
{
    return of->bones[b].limb != NONE && is_leg(&of->limbs[of->bones[b].limb]);
}

#endif
