/* One solver for any number of legs: each has a phase, and all share a duty factor and a stride. */
#ifndef SINEW_MOTION_GAIT_H
#define SINEW_MOTION_GAIT_H

#include "compile/motion/controls.h"

typedef struct gait {
    const gait_spec *spec;
    float stride, lift, sway; /* lengths, and a share */
    vec3 heading;
    float *phases; /* for each limb, when in the cycle it lands; an arm swings with the leg on its side */
    float heft;
    float running; /* 0 in a walk, and 1 where a foot is down only briefly */
    float spring;  /* the height that gravity would take from the body in one cycle squared; 0 in a walk */
    float supple;  /* the share of a clip's arching that this back takes */
    float rocking; /* the same, of all its pitching */
    vec3 winding;  /* a ripple that keeps time with the steps of a long row of legs */
    float fold;    /* degrees */
    float stride_share, lift_share; /* of what was asked for, which is less than 1 where the legs cannot do it */
} gait;

/* How far the most confined foot can go either way along a heading, and how high. */
float gait_room(const character *who, vec3 heading);
float gait_room_to_lift(const body *of);

gait gait_plan(context *ctx, const character *who, const clip_choice *choice, const gait_spec *written, float seconds);
/* Fits what the clip does with the trunk to this back, before anything is added to its controls. */
void gait_stiffen_back(const gait *of, vec3 *controls);
/* Adds the feet's places and rolls, and the hips' sway, at a share of the cycle. */
void gait_add(const character *who, const gait *of, float progress, vec3 *controls, pose *to);
/* Gives the take its travel and its steps. */
void gait_finish(context *ctx, const character *who, const gait *of, take *to);

#endif
