/* Follow-through, for the compiler and the run time alike. A bone's point is a mass on a damped spring, and lags behind
 * where the pose has it. Springs do not drive each other, so a chain cannot run away, and lags from two causes add up.
 */
#ifndef SINEW_ANIM_SPRING_H
#define SINEW_ANIM_SPRING_H

#include "anim/pose.h"

static const float FASTEST_SPRING = 60; /* radians a second; thirty keys a second could not show a faster one */
/* Of a soft body's height. Its teeth and eyes go with it, and the checks let those warp by 20 %. */
static const float MOST_SQUASH = 0.15f;

/* In the world's axes. Zeroed, it is at rest. */
typedef struct spring_state {
    vec3 lag, velocity;
} spring_state;

/* The point that lags: a long bone's tip, the middle of a soft mass, or for the root that of the trunk. */
vec3 spring_point(const struct skeleton *of, const rigid *placed, uint32_t bone);
/* `kick` is how much the point's velocity changed over those seconds. After a long gap the spring is at rest. */
void spring_step(const spring *of, spring_state *state, vec3 kick, float seconds);
/* Short vectors pass unchanged, and long ones level off at `most`. */
vec3 spring_limit(vec3 lag, float most);
/* The lag of a bone whose point is that high, less what would take its flesh into the floor. */
vec3 spring_over_floor(const struct bone *of, vec3 lag, float height);

/* Bends limbs and shifts soft masses by their lags, one for each spring. `placed` is of the pose as it was. */
void spring_pose(const struct skeleton *of, const spring *springs, uint32_t count, const vec3 *lags,
                 const rigid *placed, struct pose *to);
/* `squash` with the root spring's lag, in the creature's axes, added. It stays within MOST_SQUASH. */
float spring_squash(const spring *root, vec3 lag, float squash);

/* The root's scale when that share of the height is lost. It keeps the volume. */
static inline vec3 squash_scale(float squash)
{
    float wider = 1 / sqrtf(1 - squash);
    return v3(wider, 1 - squash, wider);
}

#endif
