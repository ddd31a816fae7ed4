/* A jump on any legs: the hindmost drive the body onto a parabola, and the others catch it. */
#ifndef SINEW_MOTION_LEAP_H
#define SINEW_MOTION_LEAP_H

#include "compile/motion/controls.h"

/* One leg as it stands. */
typedef struct leaping_leg {
    vec3 root, ball;
    float reach;
    bool drives;
} leaping_leg;

typedef struct leap {
    const leap_spec *spec;
    leaping_leg *legs; /* for each limb */
    vec3 hips;
    float speed, braking;        /* the ground covered in a frame of flight, and in the whole landing */
    float dip, arc;              /* how deep the crouch is, and how far the flight rises over a straight line */
    float off_height, on_height; /* of the hips over their stance, as the flight starts and ends */
    float off_pitch, on_pitch;   /* degrees */
    float stoop;                 /* degrees, by which a body with no forelegs leans into the jump */
    float length_share;          /* of what was asked for, which is less than 1 where the legs cannot do it */
} leap;

leap leap_plan(context *ctx, const character *who, const clip_choice *choice, const clip_spec *clip, float seconds,
               const pose *stand);
/* Adds the travel, the hips and the feet, at a frame of the written clip. */
void leap_add(const character *who, const leap *of, float frame, vec3 *controls);

/* Lifts a posed take along the parabola that its clip's `air` times. */
void leap_throw(context *ctx, const character *who, const clip_choice *choice, const clip_spec *clip, take *to);

#endif
