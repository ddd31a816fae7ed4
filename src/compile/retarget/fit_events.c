#include "compile/retarget/fit.h"

enum { STRIKERS = 4, BLOWS_APART = 15, FOLLOW_THROUGH = 6 }; /* both hands and both feet; frames */

static uint32_t end_bone(const body *on, sinew_role role, uint32_t side)
{
    for (const limb *each = on->limbs; each < on->limbs + on->limb_count; each++)
        if (each->role == role && each->rank == 0 && fit_side(each) == side)
            return each->end;
    return NONE;
}

static vec3 reach_of(const source_frame *of, uint32_t striker)
{
    uint32_t point = (striker < 2 ? POINT_WRIST : POINT_ANKLE) + striker % 2;
    return v3_sub(of->points[point], of->points[POINT_HIPS]);
}

/* How fast a hand or a raised foot moves into this frame, counted in full only where it ends up stretched out. */
static float force_of(const fitting *job, uint32_t striker, uint32_t frame)
{
    const source_frame *now = &job->motion->frames[frame];
    vec3 reach = reach_of(now, striker), before = reach_of(now - 1, striker);
    float raised = striker < 2 ? 1 : smoothstep(0.3f, 0.6f, job->ground->heights[striker % 2][frame]);
    bool outward = v3_length(v3_level(reach)) > v3_length(v3_level(before));
    float ahead = 1 + 0.7f * v3_unit(v3_level(reach)).z;
    return v3_distance(reach, before) * raised * ahead * v3_length(v3_level(reach)) * (outward ? 1 : 0.3f);
}

/* For each frame, the striker whose blow lands in it, or NONE. A blow lands at full stretch after its fastest frame. */
static uint32_t *find_blows(context *ctx, const fitting *job)
{
    uint32_t count = job->motion->frame_count;
    uint32_t *blows = TEMP(ctx, uint32_t, count), *strikers = TEMP(ctx, uint32_t, count);
    float *forces = TEMP(ctx, float, count), hardest = 0;
    for (uint32_t f = 0; f < count; f++) {
        blows[f] = NONE;
        for (uint32_t s = 0; f > 0 && s < STRIKERS; s++) {
            strikers[f] = force_of(job, s, f) > forces[f] ? s : strikers[f];
            forces[f] = greater(forces[f], force_of(job, s, f));
        }
        hardest = greater(hardest, forces[f]);
    }
    for (uint32_t f = 1; f < count; f++) {
        bool peak = forces[f] > 0.6f * hardest;
        for (uint32_t near = f - lesser_count(f, BLOWS_APART); peak && near < lesser_count(f + BLOWS_APART, count);
             near++)
            peak = near < f ? forces[near] < forces[f] : forces[near] <= forces[f];
        uint32_t lands = f;
        while (peak && lands + 1 < lesser_count(f + FOLLOW_THROUGH, count) &&
               force_of(job, strikers[f], lands + 1) > 0.4f * forces[f])
            lands++;
        if (peak)
            blows[lands] = strikers[f];
    }
    return blows;
}

void fit_events(context *ctx, const fitting *job, bool strikes)
{
    const body *on = job->on;
    take *out = job->out;
    const uint32_t *blows = strikes ? find_blows(ctx, job) : NULL;
    uint32_t period = out->frame_count - out->loop;
    for (uint32_t f = 0; f < period; f++) {
        for (const limb *leg = on->limbs; leg < on->limbs + on->limb_count; leg++) {
            const bool *planted = job->ground->planted[fit_source_side(on, leg)];
            if (leg->role == SINEW_LEG && planted[f] && (f > 0 || out->loop) && !planted[(f + period - 1) % period] &&
                out->frames[f].lie < 0.1f)
                *PUSH(ctx, out->events) = (sinew_event){"step", take_time(out, f), leg->end};
        }
        if (blows && blows[f] != NONE)
            *PUSH(ctx, out->events) = (sinew_event){"blow", take_time(out, f),
                                                    end_bone(on, blows[f] < 2 ? SINEW_ARM : SINEW_LEG, blows[f] % 2)};
    }
}
