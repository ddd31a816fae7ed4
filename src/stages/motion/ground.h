/* Meets the floor with the deformed skin, not with the bones. */
#ifndef SINEW_STAGES_MOTION_GROUND_H
#define SINEW_STAGES_MOTION_GROUND_H

#include "stages/motion/performer.h"

/* One frame as it is being worked on. */
typedef struct floor_work {
    const performer *who;
    pose *pose;
    posed at;
    affine matrices[MOST_BONES];
} floor_work;

/* After the pose has changed: all of it, or only one limb. */
void floor_refresh(floor_work *on);
void floor_refresh_limb(floor_work *on, uint32_t limb_index);
/* Closer to the floor than this is on it. */
static inline float floor_tolerance(const performer *who)
{
    return 0.0002f * who->body->size;
}

/* Sets the hips' height and bends the legs: soles meet the floor and hold still, and a fallen trunk rests on it. */
void ground_trunk_and_legs(context *ctx, const performer *who, take *to);

/* These two work on heads and the main arms, or else on the extra limbs. The first lets slack limbs lie down,
 * and the second bends them all up out of the floor. */
void ground_slack_limbs(const performer *who, bool extra, take *to);
void ground_free_limbs(context *ctx, const performer *who, bool extra, take *to);

#endif
