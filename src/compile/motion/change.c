#include "compile/motion/change.h"

/* The pose at a time that may lie before the start or past the end; gives the travel a second there. */
static vec3 sample(const body *of, const take *from, float time, pose *to)
{
    float steps = (float)(from->frame_count - 1), frame = time / from->seconds * steps, whole = floorf(frame);
    uint32_t before = frame_within(from, (int)whole), after = frame_within(from, (int)whole + 1),
             moving = lesser_count(before, from->frame_count - 2);
    pose_blend(of, &from->frames[before], &from->frames[after], frame - whole, to);
    return v3_scale(v3_sub(from->frames[moving + 1].travel, from->frames[moving].travel), steps / from->seconds);
}

void change_between(context *ctx, const character *who, const take *first, const take *second, vec2 during, take *to)
{
    const body *of = who->body;
    pose leaving = pose_make(ctx, of), arriving = pose_make(ctx, of);
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        float time = take_time(to, f),
              share = smoothstep(during.x, greater(during.y, during.x + 1e-4f), time / to->seconds);
        vec3 from_speed = sample(of, first, time, &leaving),
             to_speed = sample(of, second, time - to->seconds, &arriving);
        pose *frame = &to->frames[f];
        pose_blend(of, &leaving, &arriving, share, frame);
        frame->travel =
            f ? v3_step(frame[-1].travel, v3_mix(from_speed, to_speed, share), take_time(to, 1)) : v3(0, 0, 0);
        /* Feet stay clear of the floor until the change is over, since nothing holds them still before that. */
        float afloat = mix(first->contact == SINEW_CONTACT_NONE ? 1.0f : 0.0f,
                           second->contact == SINEW_CONTACT_NONE ? 1.0f : 0.0f, share);
        for (uint32_t l = 0; l < of->limb_count; l++) {
            float hover = 0.3f * of->limbs[l].length * sqrtf(frame->goals[l].free) * (1 - afloat);
            frame->goals[l].clearance += hover;
            frame->goals[l].ankle.y += hover;
        }
    }
    to->rippled = first->rippled || second->rippled;
}

void change_over(context *ctx, const body *of, const take *under, take *to)
{
    float laps = under->loop ? greater(roundf(to->seconds / under->seconds), 1) : 1;
    vec3 lap_travel = under->frames[under->frame_count - 1].travel;
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        float progress = laps * take_time(to, f) / to->seconds, lap = lesser(floorf(progress), laps - 1);
        float frame = (progress - lap) * (float)(under->frame_count - 1);
        const pose *before = &under->frames[lesser_count((uint32_t)frame, under->frame_count - 2)];
        pose_blend(of, before, before + 1, frame - (float)(before - under->frames), &to->frames[f]);
        to->frames[f].travel = v3_step(to->frames[f].travel, lap_travel, lap);
    }
    to->rippled = under->rippled;
}
