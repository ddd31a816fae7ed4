/* Puts an animal's motion on a creature of its kind. */
#ifndef SINEW_RETARGET_ANIMAL_FIT_H
#define SINEW_RETARGET_ANIMAL_FIT_H

#include "compile/model/take.h"
#include "compile/retarget/animal_ground.h"

typedef struct animal_fitting {
    const body *on;
    const animal *who;
    const animal_motion *motion;
    const animal_ground *ground;
    take *out;
    float scale; /* the creature's lengths to one of the source's legs */
} animal_fitting;

/* The whole of it. `strikes` asks for a blow. */
void animal_fit(context *ctx, animal_fitting *job, bool strikes);

/* The leg of the source that one of the creature's follows. */
const animal_limb *animal_leg_for(const animal_fitting *job, const limb *leg);
/* The legs with their goals and their steps. Needs the trunk in place. */
void animal_fit_legs(context *ctx, const animal_fitting *job);
/* Wings, fins and arms, and the swing of arms that the source lacks. Needs the legs' goals. */
void animal_fit_arms(context *ctx, const animal_fitting *job);

/* These two serve people too, and need only `on`, `who`, `motion` and `out`. */
void animal_fit_tails(const animal_fitting *job);
void animal_fit_fingers(const animal_fitting *job);

/* Where the middle of a bone is in a row of bones, as a share of their length. */
float bones_share(const body *on, uint32_t first, uint32_t last, uint32_t b);
/* Sets a bone's whole turn, as near as a joint that bends by at most `most` allows, and keeps `at` up to date for it.
 */
void bone_follow(const body *on, pose *to, rigid *at, uint32_t b, quat whole, float most);

static inline joint_side limb_side(const limb *of)
{
    return of->side > 0 ? LEFT : of->side < 0 ? RIGHT : NO_SIDE;
}
/* A turn of the source's, as it is on the spot. */
static inline quat turn_on_spot(const pose *in, quat turn)
{
    return quat_mul(quat_about(AXIS_Y, -in->heading), turn);
}

#endif
