/* The feet of a walk. Each leg has a cycle of its own, which is drawn toward the gait's. A foot that is down rolls on
 * its sole and is never moved; one that is up makes for where the body will be. */
#ifndef SINEW_RUNTIME_STEPS_H
#define SINEW_RUNTIME_STEPS_H

#include "runtime/pose.h"

/* In leg lengths: a step that is not worth taking. */
#define NEAR_ENOUGH 0.06f
/* In leg lengths too: a drop that no step goes down. */
#define LEDGE 0.5f
/* The vigour under which a body only shifts its weight. */
#define STANDING 0.15f

/* By how much worse the present gait may suit the speed than another, and still be kept. */
#define GAIT_IN_HAND 1.15f

/* How the body is going, in one short slice of time. */
typedef struct pace {
    float seconds;
    vec3 velocity; /* level, in its own axes */
    float turn;
    float effort;    /* the speed of the ground under its feet */
    float frequency; /* strides a second */
    float hurried;   /* the same, or more while a foot is being left behind */
} pace;

static inline const creature_leg *leg_at(const sinew_pose *pose, uint32_t index)
{
    return &pose->of->legs[index];
}

/* Puts every foot down where it stands in idle. */
void steps_begin(sinew_pose *pose);
/* Chooses the phase at which the foot that is furthest behind lifts. */
void steps_set_off(sinew_pose *pose, const pace *now);
/* Raises the frequencies, so that no stride is too long and every foot lifts before it is left behind. */
void steps_quicken(const sinew_pose *pose, pace *now);
/* Moves each leg through its cycle. */
void steps_advance(sinew_pose *pose, const pace *now);
/* Blends the gaits over the legs' bones, each at its own point in its cycle. */
void steps_pose_legs(sinew_pose *pose);
/* Sets each foot's goal, and the trunk's drop. */
void feet_place(sinew_pose *pose, const pace *now);

/* The share of a stride for which the leg is up. */
float steps_swing_share(const sinew_pose *pose, uint32_t index);
/* Where the ankle belongs halfway through its stance, in the body's axes. */
vec3 steps_home(const sinew_pose *pose, uint32_t index);
/* The nearest spot that is beside the leg's fellow on the other side, and not on it or across it. */
vec3 steps_beside_fellow(const sinew_pose *pose, uint32_t index, bearing wanted);
/* Where it should land, if it is that far through its swing now. */
bearing steps_landing_place(const sinew_pose *pose, const pace *now, uint32_t index, float swung);
bool steps_worth_taking(const sinew_pose *pose, const pace *now, uint32_t index);
void steps_lift(sinew_pose *pose, const pace *now, uint32_t index, float cycle);

/* The share of the gait's clip at which a leg is at that point of its cycle. */
float footfall_clip_share(const creature_gait *gait, const footfall *fall, float cycle);
/* A foot at any share of the gait's clip. */
foot_key footfall_key(const sinew_creature *of, const creature_gait *gait, const footfall *fall, float through);

#endif
