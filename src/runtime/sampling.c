#include "runtime/pose.h"

#include <string.h>

static float afloat_in(const sinew_creature *of, uint32_t clip)
{
    return of->floats || (clip != NONE && of->clips[clip].afloat) ? 1.0f : 0.0f;
}

void posing_sample(sinew_pose *pose, uint32_t clip, float time)
{
    instant at = creature_instant(pose->of, clip, time);
    instant_sample(&at, pose->of->rig.bone_count, &pose->local);
    pose->settled = pose->walked = pose->helpers_stale = pose->sprung = pose->gestured = pose->ragdolled = false;
    pose->acted = false;
    pose->afloat = afloat_in(pose->of, clip);
    pose->shown.clip = clip;
    pose->shown.time = at.time;
    pose->shown.jaw = at.jaw;
    posing_blend_face(pose, clip, &at, 1);
    memset(pose->planted, 0, pose->of->rig.limb_count);
}

static float masked(float weight, const float *mask, uint32_t bone)
{
    return !mask || bone == NONE ? weight : mask[bone] > 0 ? weight * lesser(mask[bone], 1) : 0;
}

void posing_blend(sinew_pose *pose, uint32_t clip, float time, float weight, const float *mask)
{
    const sinew_creature *of = pose->of;
    instant at = creature_instant(of, clip, time);
    for (uint32_t b = 0; b < of->rig.bone_count; b++)
        instant_blend(&at, b, masked(weight, mask, b), &pose->local);
    for (uint32_t i = 0; i < of->leg_count; i++) {
        foot_state *foot = &pose->walk.feet[i];
        foot->taken = mix(foot->taken, 1, masked(weight, mask, of->legs[i].chain.end));
        pose->planted[of->legs[i].limb] &= foot->taken == 0;
    }
    uint32_t mouth = !of->rig.head_count          ? of->hips
                     : of->rig.heads->jaw != NONE ? of->rig.heads->jaw
                                                  : of->rig.heads->bone;
    pose->shown.jaw = mix(pose->shown.jaw, at.jaw, masked(weight, mask, mouth));
    posing_blend_face(pose, clip, &at, masked(weight, mask, mouth));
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
