/* Puts a gesture on a creature. */
#ifndef SINEW_RETARGET_FIT_H
#define SINEW_RETARGET_FIT_H

#include "compile/retarget/footing.h"

typedef struct fitting {
    const body *on;
    const gesture *motion;
    const footfalls *ground;
    take *out;
    float scale;    /* the creature's lengths to one of the source's legs */
    float ankle_up; /* how far the source's ankles stand above its soles */
} fitting;

/* Leaves a value of either sign alone up to the size `unchanged`, and eases a larger one toward `most`. */
float fit_eased(float value, float unchanged, float most);
/* Brings the legs within the range of a body of flesh. Comes before the rest. */
void fit_range(gesture *motion, footfalls *ground);
/* The spine, neck, head, jaw, arms and hands. */
void fit_trunk_and_arms(const fitting *job);
/* Sets `scale`, and then the hips' shift, the travel, a fall's end and the props. Needs the trunk in place. */
void fit_hips(fitting *job);
/* Tells the motion stage when each hand, elbow and knee is on the floor. */
void fit_props(const fitting *job);
/* The legs with their goals. Needs the hips in place. */
void fit_legs(context *ctx, const fitting *job);
/* Spreads any turn of bone `b` that is so large in one frame that it would look like a flip. True if there was one. */
bool fit_soften_snaps(take *out, uint32_t b);
/* Steps, and blows if it `strikes`. */
void fit_events(context *ctx, const fitting *job, bool strikes);

/* The source's leg that a leg follows. Of several pairs, each steps against the one behind it. */
uint32_t fit_source_side(const body *on, const limb *leg);
/* How far a foot is kept from under its hip, along the ground. */
vec3 fit_spread(const body *on, const limb *leg);

static inline vec3 fit_ankle(const body *on, const limb *leg)
{
    return on->bones[leg->first + leg->segment_count - 1].end;
}
static inline uint32_t fit_side(const limb *of)
{
    return of->side < 0 ? RIGHT : LEFT;
}

#endif
