/* Limbs that leave the gait to swim, fly or do something else. */
#include "base/text.h"
#include "runtime/pose.h"

bool modes_change(sinew_pose *pose, uint32_t limb, const char *mode, float seconds)
{
    const sinew_creature *of = pose->of;
    uint32_t wanted = 0;
    while (wanted < of->mode_count && !text_equal(of->modes[wanted].name, mode))
        wanted++;
    if (wanted == of->mode_count ||
        (limb != NONE && wanted != MODE_PLANTED && !limb_has_mode(&of->rig.limbs[limb], mode)))
        return false;
    /* Only water and air take the trunk and every limb with them. */
    bool takes_all = limb == NONE && (wanted == MODE_PLANTED || of->modes[wanted].afloat), changed = false;
    for (uint32_t l = 0; l <= of->rig.limb_count; l++) {
        if (!takes_all && l != limb &&
            !(limb == NONE && l < of->rig.limb_count && limb_has_mode(&of->rig.limbs[l], mode)))
            continue;
        pose->walk.modes[l].wanted = wanted;
        pose->walk.modes[l].seconds = seconds;
        changed = true;
    }
    return changed;
}

static void move_shares(mode_state *state, float seconds)
{
    float has = seconds < state->seconds ? lesser(state->shares[state->wanted] + seconds / state->seconds, 1) : 1;
    shares_raise(state->shares, MOST_MODES, state->wanted, has);
}

static float eased_share(const mode_state *state, uint32_t mode)
{
    return smoothstep(0, 1, state->shares[mode]);
}

void modes_advance(sinew_pose *pose, float seconds, float speed)
{
    const sinew_creature *of = pose->of;
    for (uint32_t l = 0; l <= of->rig.limb_count; l++)
        move_shares(&pose->walk.modes[l], seconds);
    pose->afloat = of->floats ? 1 : modes_freedom(pose, of->rig.limb_count);
    for (uint32_t m = MODE_PLANTED + 1; m < of->mode_count; m++) {
        const creature_mode *mode = &of->modes[m];
        const sinew_clip *clip = mode->clip == NONE ? NULL : &of->clips[mode->clip].shown;
        float *time = &pose->walk.mode_times[m];
        if (!clip || !clip->loop || clip->seconds < 1e-3f) {
            *time = mode->held;
            continue;
        }
        float pace = clip->speed > 0 ? clamp(power(speed / clip->speed, 0.7f), mode->slowest, 2.2f) : 1;
        *time = fraction((*time + seconds * pace) / clip->seconds) * clip->seconds;
    }
}

float modes_freedom(const sinew_pose *pose, uint32_t limb)
{
    return 1 - eased_share(&pose->walk.modes[limb], MODE_PLANTED);
}

/* The weight that, blended over the modes before it, gives this one its share. */
static float weight_in_turn(const mode_state *state, uint32_t mode)
{
    float own = eased_share(state, mode), whole = own;
    for (uint32_t m = 0; own > 0 && m < mode; m++)
        whole += eased_share(state, m);
    return own > 0 ? own / whole : 0;
}

void modes_pose(sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    for (uint32_t m = MODE_PLANTED + 1; m < of->mode_count; m++) {
        uint32_t clip = of->modes[m].clip == NONE ? of->idle : of->modes[m].clip;
        instant at = creature_instant(of, clip, pose->walk.mode_times[m]);
        for (uint32_t l = 0; l < of->rig.limb_count; l++) {
            float weight = weight_in_turn(&pose->walk.modes[l], m);
            for (uint32_t i = 0; weight > 0 && i < of->rig.limbs[l].bone_count; i++)
                instant_blend(&at, of->rig.limbs[l].bones[i], weight, &pose->local);
        }
        float weight = weight_in_turn(&pose->walk.modes[of->rig.limb_count], m);
        for (uint32_t b = 0; weight > 0 && b < of->rig.bone_count; b++)
            if (of->rig.bones[b].limb == NONE)
                instant_blend(&at, b, weight, &pose->local);
        pose->shown.jaw = mix(pose->shown.jaw, at.jaw, weight);
        if (weight > 0.5f) {
            pose->shown.clip = clip;
            pose->shown.time = at.time;
        }
    }
}
