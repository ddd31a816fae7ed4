#include "compile/retarget/fit.h"

enum { APPROACH = 8 }; /* frames in which a part is brought to the floor, and let go */
static const float KNEELING_FOOT =
    0.1f; /* how far it turns with its shin, so that a stiff ankle cannot hold the knee up */

static void fit_prop(const fitting *job, const prop_track *from, uint32_t l, uint32_t which)
{
    const take *out = job->out;
    uint32_t period = out->frame_count - out->loop;
    for (uint32_t f = 0; f < out->frame_count; f++) {
        uint32_t away = 0;
        while (away < APPROACH && !((out->loop || f + away < period) && from->planted[(f + away) % period]) &&
               !((out->loop || f >= away) && from->planted[(f + APPROACH * period - away) % period]))
            away++;
        out->frames[f].goals[l].props[which] = (limb_prop){smoothstep(APPROACH, 0, (float)away),
                                                           away ? job->scale * greater(from->heights[f], 0) : 0, !away};
    }
}

static void fit_knee(const fitting *job, const prop_track *from, uint32_t l)
{
    fit_prop(job, from, l, PROP_JOINT);
    for (const pose *frame = job->out->frames; frame < job->out->frames + job->out->frame_count; frame++)
        frame->goals[l].trailing = KNEELING_FOOT * square(frame->goals[l].props[PROP_JOINT].share);
}

void fit_props(const fitting *job)
{
    const footfalls *ground = job->ground;
    for (uint32_t l = 0; l < job->on->limb_count; l++) {
        const limb *each = &job->on->limbs[l];
        uint32_t side = fit_side(each);
        if (limb_is_extra(each) || each->end == NONE || each->segment_count < 2)
            continue;
        if (each->role == SINEW_LEG)
            fit_knee(job, &ground->knees[fit_source_side(job->on, each)], l);
        if (each->role == SINEW_ARM && !limb_has_mode(each, "flight")) {
            fit_prop(job, &ground->elbows[side], l, PROP_JOINT);
            fit_prop(job, &ground->hands[side], l, PROP_HAND);
        }
    }
}
