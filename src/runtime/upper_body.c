/* Playing a clip on whatever part of a body the walk can spare: all that no leg hangs from. For a biped that is
 * everything over the hips; on four legs, the neck and head; and a tail joins in only if the blow is its own. */
#include "runtime/player.h"

/* The most that the first free bone turns to make up for the trunk that the clip has and the walk has not. A waist or a
 * neck twists about that far. */
static const float MOST_MADE_UP = 40 * DEGREE;

static bool strikes_with(const sinew_creature *of, const creature_clip *clip, uint32_t limb)
{
    for (uint32_t i = 0; i < clip->shown.event_count; i++) {
        const sinew_event *each = &clip->events[i];
        if (each->end > each->start && each->bone != NONE && of->rig.bones[each->bone].limb == limb)
            return true;
    }
    return false;
}

static bool is_spared(const sinew_pose *pose, const creature_clip *clip, uint32_t limb)
{
    const sinew_creature *of = pose->of;
    const struct limb *own = &of->rig.limbs[limb];
    const creature_mode *mode = &of->modes[pose->walk.modes[limb].wanted];
    bool bears_it = mode->afloat ? limb_has_mode(own, mode->name)
                    : of->floats ? limb_has_mode(own, "flight")
                                 : own->role == SINEW_LEG;
    return !bears_it && (own->role == SINEW_ARM || strikes_with(of, clip, limb));
}

/* 1 or 0 for each bone, in `heights`, which is free until the pose is settled. */
static const float *find_mask(const sinew_pose *pose, const creature_clip *clip)
{
    const sinew_creature *of = pose->of;
    float *mask = pose->heights;
    for (uint32_t b = 0; b < of->rig.bone_count; b++) {
        const struct bone *each = &of->rig.bones[b];
        /* With no legs, it is the spine that walks. */
        bool is_free = b > of->hips && (each->kind != BONE_SPINE || (of->leg_count && pose->afloat == 0));
        mask[b] = (each->limb == NONE ? is_free : is_spared(pose, clip, each->limb)) ? 1.0f : 0.0f;
    }
    for (const creature_leg *leg = of->legs; leg < of->legs + of->leg_count; leg++)
        for (uint32_t b = of->bones[limb_root(&leg->chain)].parent; b != NONE; b = of->bones[b].parent)
            mask[b] = 0;
    return mask;
}

bool upper_body_can_play(const sinew_pose *pose, const creature_clip *clip)
{
    const sinew_creature *of = pose->of;
    if (of->hips == NONE || clip->final || graph_is_passage(of, clip) || graph_opens(clip) ||
        (clip->ends != NONE && !graph_is_mode(clip->ends)) || clip->shown.turn[clip->shown.frame_count - 1] != 0)
        return false;
    const float *mask = find_mask(pose, clip);
    for (uint32_t i = 0; i < clip->shown.event_count; i++) {
        const sinew_event *each = &clip->events[i];
        if (each->end > each->start && each->bone != NONE && mask[each->bone] == 0)
            return false;
    }
    return true;
}

static quat turn_in_clip(const sinew_creature *of, const instant *at, uint32_t bone)
{
    quat whole = NO_TURN;
    for (uint32_t b = bone; b != NONE; b = of->bones[b].parent)
        whole = quat_mul(quat_blend(at->before[b].rotation, at->after[b].rotation, at->share), whole);
    return whole;
}

static quat turn_in_pose(const sinew_pose *pose, uint32_t bone)
{
    quat whole = NO_TURN;
    for (uint32_t b = bone; b != NONE; b = pose->of->bones[b].parent)
        whole = quat_mul(pose->local.turns[b], whole);
    return whole;
}

void upper_body_blend(sinew_pose *pose, uint32_t clip, float time, float weight)
{
    const sinew_creature *of = pose->of;
    const float *mask = find_mask(pose, &of->clips[clip]);
    posing_blend(pose, clip, time, weight, mask);
    /* A blow goes where the clip aims it, whichever way the walk has the trunk. */
    instant at = creature_instant(of, clip, time);
    for (uint32_t b = of->hips + 1; b < of->rig.bone_count; b++) {
        const struct bone *each = &of->rig.bones[b];
        if (mask[b] == 0 || mask[each->parent] > 0 ||
            (each->kind != BONE_SPINE && each->kind != BONE_NECK && each->kind != BONE_HEAD))
            continue;
        vec3 lacks = quat_to_vector(
            quat_mul(quat_inverse(turn_in_pose(pose, each->parent)), turn_in_clip(of, &at, each->parent)));
        float angle = v3_length(lacks);
        /* It fades toward a half turn, where the shorter way round flips. */
        float made_up = weight * lesser(angle, MOST_MADE_UP) * smoothstep(PI, PI / 2, angle);
        if (made_up > 0)
            pose->local.turns[b] = quat_mul(quat_about(v3_unit(lacks), made_up), pose->local.turns[b]);
    }
}
