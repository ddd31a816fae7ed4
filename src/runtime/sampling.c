#include "runtime/pose.h"

#include <string.h>

instant instant_of(const sinew_creature *of, uint32_t clip, float time)
{
    if (clip == NONE)
        return (instant){of->binds, of->binds};
    const sinew_clip *from = &of->clips[clip].shown;
    double through = from->seconds > 0 ? (double)time / from->seconds : 0;
    through = from->loop ? through - floor(through) : through < 0 ? 0 : through > 1 ? 1 : through;
    float frames = (float)through * (float)(from->frame_count - 1);
    uint32_t frame = lesser_count((uint32_t)greater(frames, 0), from->frame_count - 2);
    float share = frames - (float)frame;
    return (instant){creature_frame(of, from, frame),
                     creature_frame(of, from, frame + 1),
                     frame,
                     share,
                     (float)through * from->seconds,
                     mix(from->jaw[frame], from->jaw[frame + 1], share)};
}

static inline transform transform_blend(const transform *a, const transform *b, float share)
{
    return (transform){v3_mix(a->translation, b->translation, share), quat_blend(a->rotation, b->rotation, share),
                       v3_mix(a->scale, b->scale, share)};
}

void instant_sample(const instant *at, uint32_t bone_count, transform *locals)
{
    const transform *before = at->before, *after = at->after;
    float share = at->share;
    for (uint32_t b = 0; b < bone_count; b++)
        locals[b] = transform_blend(&before[b], &after[b], share);
}

void instant_blend(const instant *at, uint32_t bone, float weight, transform *locals)
{
    if (weight <= 0)
        return;
    transform other = transform_blend(&at->before[bone], &at->after[bone], at->share);
    locals[bone] = transform_blend(&locals[bone], &other, weight);
}

static float afloat_in(const sinew_creature *of, uint32_t clip)
{
    return of->floats || (clip != NONE && of->clips[clip].afloat) ? 1.0f : 0.0f;
}

void posing_sample(sinew_pose *pose, uint32_t clip, float time)
{
    instant at = instant_of(pose->of, clip, time);
    instant_sample(&at, pose->of->bone_count, pose->locals);
    pose->settled = pose->walked = pose->helpers_stale = false;
    pose->afloat = afloat_in(pose->of, clip);
    pose->shown.clip = clip;
    pose->shown.time = at.time;
    pose->shown.jaw = at.jaw;
    memset(pose->planted, 0, pose->of->limb_count);
}

static float masked(float weight, const float *mask, uint32_t bone)
{
    return !mask || bone == NONE ? weight : mask[bone] > 0 ? weight * lesser(mask[bone], 1) : 0;
}

void posing_blend(sinew_pose *pose, uint32_t clip, float time, float weight, const float *mask)
{
    const sinew_creature *of = pose->of;
    instant at = instant_of(of, clip, time);
    for (uint32_t b = 0; b < of->bone_count; b++)
        instant_blend(&at, b, masked(weight, mask, b), pose->locals);
    for (uint32_t i = 0; i < of->leg_count; i++) {
        foot_state *foot = &pose->walk.feet[i];
        foot->taken = mix(foot->taken, 1, masked(weight, mask, of->limbs[of->legs[i]].end));
        pose->planted[of->legs[i]] &= foot->taken == 0;
    }
    uint32_t mouth = of->jaw_count ? of->jaws[0].bone : of->head_count ? of->heads[0] : of->hips;
    pose->shown.jaw = mix(pose->shown.jaw, at.jaw, masked(weight, mask, mouth));
    float whole = masked(weight, mask, of->hips);
    if (!pose->walked)
        pose->afloat = mix(pose->afloat, afloat_in(of, clip), whole);
    if (whole > 0.5f) {
        pose->shown.clip = clip;
        pose->shown.time = at.time;
    }
    /* A mask may take a bone and leave its helper. */
    pose->helpers_stale |= mask != NULL;
}
