/* Everything of a walking body but its legs. */
#include "runtime/pose.h"

#include <string.h>

/* A crawler's body keeps its track when it stops, and only what is ahead of the spine goes back to idle. */
static bool keeps_its_track(const sinew_creature *of, uint32_t b)
{
    return of->crawls && (of->rig.bones[b].kind == BONE_SPINE || creature_bone_is_of(of, b, SINEW_TAIL));
}

/* In strides. */
static float lurch_of(const creature_gait *gait, const sinew_clip *clip, const instant *at)
{
    float gone = v3_dot(clip_travel_at(clip, at), gait->way);
    return (gone / gait->speed - at->time) / gait->seconds;
}

void trunk_pose(sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    walker *walk = &pose->walk;
    float afloat = pose->afloat, whole = 0;
    walk->lurch = 0;
    posing_sample(pose, of->idle, walk->idle_time);
    pose->afloat = afloat;
    pose->walked = pose->helpers_stale = true;
    for (uint32_t g = 0; g < of->gait_count; g++) {
        const creature_gait *gait = &of->gaits[g];
        if (walk->gait_shares[g] <= 0 || gait->clip == NONE)
            continue;
        whole += walk->gait_shares[g];
        float share = walk->vigour * walk->gait_shares[g], weight = share / (1 - walk->vigour + walk->vigour * whole);
        double through = (walk->phase + gait->offset) / gait->strides;
        instant at =
            creature_instant(of, gait->clip, (float)(through - floor(through)) * of->clips[gait->clip].shown.seconds);
        for (uint32_t b = of->rigged && !of->rig.soft; b < of->rig.bone_count; b++)
            if (!creature_bone_is_of(of, b, SINEW_LEG))
                instant_blend(&at, b, keeps_its_track(of, b) ? walk->gait_shares[g] / whole : weight, &pose->local);
        if (gait->lurches)
            walk->lurch += walk->gait_shares[g] * (1 - modes_freedom(pose, of->rig.limb_count)) *
                           lurch_of(gait, &of->clips[gait->clip].shown, &at);
        pose->shown.jaw = mix(pose->shown.jaw, at.jaw, weight);
        posing_blend_face(pose, gait->clip, &at, weight);
        if (g == walk->gait && walk->vigour > 0.3f) {
            pose->shown.clip = gait->clip;
            pose->shown.time = at.time;
        }
    }
}

static void yaw_bone(sinew_pose *pose, uint32_t b, float radians)
{
    quat *own = &pose->local.turns[b];
    *own = quat_mul(*own, quat_about(quat_rotate(quat_inverse(pose->placed[b].turn), AXIS_Y), radians));
}

void trunk_bend_into_turn(sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    float curve = pose->walk.bend;
    if (of->hips == NONE || (fabsf(curve) * of->rig.size < 1e-4f && fabsf(pose->walk.turn) < 1e-4f))
        return;
    posing_place_bones(pose, NO_RIGID);
    float *headings = memset(pose->heights, 0, of->rig.bone_count * sizeof *headings);
    for (uint32_t b = 1; b < of->rig.bone_count; b++) {
        const struct bone *each = &of->rig.bones[b];
        headings[b] = headings[of->bones[b].parent];
        if (each->kind != BONE_SPINE && each->kind != BONE_NECK &&
            !(creature_bone_is_of(of, b, SINEW_TAIL) && !of->limbs[each->limb].side))
            continue;
        headings[b] = curve * (pose->placed[b].at.z + posed_tip(&pose->of->rig, pose->placed, b).z) / 2;
        yaw_bone(pose, b, headings[b] - headings[of->bones[b].parent]);
    }
    pose->local.offsets[of->hips].x += curve * square(pose->placed[of->hips].at.z) / 2;
    for (uint32_t h = 0; h < of->rig.head_count; h++) {
        uint32_t head = of->rig.heads[h].bone, neck = of->bones[head].parent;
        float lead = clamp(0.22f * pose->walk.turn, -0.45f, 0.45f) / 2;
        yaw_bone(pose, head, lead);
        if (of->rig.bones[neck].kind == BONE_NECK)
            yaw_bone(pose, neck, lead);
    }
}
