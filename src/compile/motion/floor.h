/* One frame of a clip against the floor. */
#ifndef SINEW_MOTION_FLOOR_H
#define SINEW_MOTION_FLOOR_H

#include "compile/motion/performer.h"

static const float TOUCH = 0.0032f; /* of the body's size: a foot this near the floor is seen to be on it */

/* One frame as it is being worked on. */
typedef struct floor_work {
    const performer *who;
    pose *pose;
    rigid at[MOST_BONES];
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

/* Bends a leg to its goal. */
void floor_reach_goal(floor_work *on, uint32_t l);
/* The same, moving the goal up or down until the sole has its clearance. */
void floor_plant_foot(floor_work *on, uint32_t l);

#endif
