/* The scale from the source to the creature, and where that puts the hips. */
#include "compile/retarget/fit.h"

static const float KEPT_SPREAD = 0.35f; /* of how far the feet are modelled outside the hips */

uint32_t fit_source_side(const body *on, const limb *leg)
{
    uint32_t behind = 0;
    for (const limb *other = on->limbs; other < on->limbs + on->limb_count; other++)
        behind += other->role == SINEW_LEG && other->side == leg->side &&
                  on->bones[other->first].start.z < on->bones[leg->first].start.z;
    return fit_side(leg) ^ (behind & 1);
}

vec3 fit_spread(const body *on, const limb *leg)
{
    vec3 span = v3_sub(fit_ankle(on, leg), on->bones[leg->first].start);
    return v3(KEPT_SPREAD * span.x, 0, span.z);
}

/* The legs' mean root as modelled. The scale makes a straight source leg as bent as the creature's own are. */
static vec3 measure_legs(fitting *job, float *ankle_height)
{
    const body *on = job->on;
    vec3 root = {0};
    float count = 0;
    job->scale = *ankle_height = 0;
    for (const limb *leg = on->limbs; leg < on->limbs + on->limb_count; leg++) {
        if (leg->role != SINEW_LEG)
            continue;
        vec3 hip = on->bones[leg->first].start, ankle = fit_ankle(on, leg), spread = fit_spread(on, leg);
        job->scale += sqrtf(greater(square(v3_distance(hip, ankle)) - v3_dot(spread, spread), 0));
        *ankle_height += ankle.y;
        root = v3_add(root, hip);
        count++;
    }
    job->scale /= count;
    *ankle_height /= count;
    return v3_scale(root, 1 / count);
}

/* 0 while the figure is up, and 1 once its trunk is as low as it ends. */
static float fallen_share(const gesture *motion, uint32_t frame)
{
    const source_frame *now = &motion->frames[frame], *last = &motion->frames[motion->frame_count - 1];
    float above = greater(now->points[POINT_CHEST].y - last->points[POINT_CHEST].y,
                          now->points[POINT_HIPS].y - last->points[POINT_HIPS].y);
    return smoothstep(0.6f, 0.02f, above);
}

void fit_hips(fitting *job)
{
    const body *on = job->on;
    const source_frame *last = &job->motion->frames[job->motion->frame_count - 1];
    float ankle_height = 0, settled = 0;
    vec3 root = measure_legs(job, &ankle_height);
    float rise = ankle_height - job->scale * job->ankle_up;
    float flat = job->ground->contact == SINEW_CONTACT_END
                     ? smoothstep(0.75f, 0.5f, v3_unit(v3_sub(last->points[POINT_CHEST], last->points[POINT_HIPS])).y)
                     : 0;
    /* Lying down, a body is as high as it is thick, whatever the length of its legs. */
    float too_high = job->scale * last->points[POINT_HIPS].y + rise - bone_girth(&on->bones[HIPS_BONE]);
    for (uint32_t f = 0; f < job->out->frame_count; f++) {
        pose *to = &job->out->frames[f];
        float fallen = flat * fallen_share(job->motion, f);
        settled = clamp(fallen > 0.8f ? settled + 0.125f : settled - 0.25f, 0, 1);
        to->travel = v3_scale(job->ground->travel[f], job->scale);
        to->heading = job->ground->headings[f];
        to->lie = greater(fallen * fallen, job->ground->lie[f]);
        vec3 wanted = v3_add(v3_scale(job->motion->frames[f].points[POINT_HIPS], job->scale),
                             v3(0, rise - fallen * too_high, root.z));
        vec3 own = quat_rotate(to->turns[HIPS_BONE], v3_sub(root, on->bones[HIPS_BONE].start));
        to->shift = v3_sub(v3_sub(wanted, to->travel), v3_add(on->bones[HIPS_BONE].start, own));
        for (uint32_t l = 0; l < on->limb_count; l++)
            to->goals[l].slack = smoothstep(0, 1, settled);
    }
    fit_props(job);
}
