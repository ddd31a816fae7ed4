/* What the steps of footing_find share. Lengths are in legs, and speeds in legs a second. */
#ifndef SINEW_RETARGET_FOOTING_PARTS_H
#define SINEW_RETARGET_FOOTING_PARTS_H

#include "compile/retarget/footing.h"

static const float TOUCHING = 0.035f, UNEVEN_FLOOR = 0.1f, STILL = 0.25f, SCUFFING = 0.6f;

typedef struct footfall_search {
    const clip_source *who;
    gesture *motion;
    footfalls *out;
    uint32_t last; /* frame */
} footfall_search;

/* The frames that differ: a loop's last is its first again. */
static inline uint32_t footing_period(const footfall_search *on)
{
    return greater_count(on->last + !on->motion->loop, 1);
}
/* The first frames of the steps into and out of a frame. */
static inline uint32_t footing_step_into(const footfall_search *on, uint32_t frame)
{
    return frame ? frame - 1 : on->motion->loop ? on->last - 1 : 0;
}
static inline uint32_t footing_step_from(const footfall_search *on, uint32_t frame)
{
    return frame < on->last ? frame : on->motion->loop ? 0 : frame - 1;
}

/* footing.c */
bool footing_stands(const clip_source *who, const source_frame *of);
/* The slower of the steps into and out of the frame. */
float footing_sole_speed(const footfall_search *on, uint32_t side, uint32_t frame, bool level);
/* Turns runs of `value` that are shorter than `shortest` and lie between others into their opposite. */
void footing_drop_short_runs(const footfall_search *on, bool *flags, bool value, uint32_t shortest);

/* footing_props.c */
/* The height of the lowest of the hands, elbows, knees and trunk. */
float footing_lowest_prop(const source_frame *of);
/* 0 to 1: how far its trunk rests on a floor at y = 0. */
float footing_lie(const source_frame *of);
/* Sets their heights, and `lie`. */
void footing_measure_props(const footfall_search *on);
/* Adds the velocity of each hand and knee that is down, for each step between frames. Gives how many it added. */
uint32_t footing_prop_velocities(const footfall_search *on, float *xs, float *zs);
/* `pace` is the speed of a gait, or 0. */
void footing_plant_props(const footfall_search *on, float pace);
/* Whether a hand or the trunk is on the floor. */
bool footing_is_propped(const footfalls *of, uint32_t frame);

/* footing_turn.c */
/* The first frame in which it is plain where the figure faces. */
uint32_t footing_facing_frame(const footfall_search *on);
/* Sets the headings. False if it ends facing as it began, and they stay 0. */
bool footing_find_turn(context *ctx, const footfall_search *on);
/* Turns each frame back by its heading, about the point that it has travelled to. */
void footing_undo_turn(const footfall_search *on);

/* footing_stairs.c */
/* Sets the levels and the travel's height, with the floor at the lowest. False if it keeps to one level. */
bool footing_find_stairs(context *ctx, const footfall_search *on);

#endif
