/* Limbs that leave the gait to swim, fly or do something else. */
#include "base/text.h"
#include "runtime/pose.h"

static const float STROKE_CHANGE_SECONDS = 0.35f; /* about a wing beat */
static const float HOVERING = 0.25f;              /* of its flying speed, under which the wings must bear it alone */
static const float GLIDE_SLOPE = 0.12f;           /* a soaring bird sinks about that far for each metre */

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

static stroke choose_stroke(const sinew_creature *of, const creature_mode *mode, vec3 velocity)
{
    const uint32_t *clips = mode->clips;
    if (!mode->afloat)
        return STROKE_USUAL;
    float usual = of->clips[clips[STROKE_USUAL]].shown.speed;
    if (clips[STROKE_BACK] != NONE && -velocity.z > fabsf(velocity.x))
        return STROKE_BACK;
    if (clips[STROKE_STILL] != NONE && velocity.z < HOVERING * usual)
        return STROKE_STILL;
    if (clips[STROKE_GLIDE] != NONE && -velocity.y > GLIDE_SLOPE * fabsf(velocity.z))
        return STROKE_GLIDE;
    /* Whichever speed is the nearer by ratio. */
    bool hurries =
        clips[STROKE_FAST] != NONE && v3_dot(velocity, velocity) > usual * of->clips[clips[STROKE_FAST]].shown.speed;
    return hurries ? STROKE_FAST : STROKE_USUAL;
}

static float time_after(const creature_mode *mode, const sinew_clip *clip, float time, float seconds, float speed)
{
    if (!clip->loop || clip->seconds < 1e-3f)
        return mode->held;
    float pace = clip->speed > 0 ? clamp(power(speed / clip->speed, 0.7f), mode->slowest, 2.2f) : 1;
    return fraction((time + seconds * pace) / clip->seconds) * clip->seconds;
}

void modes_advance(sinew_pose *pose, float seconds, vec3 velocity)
{
    const sinew_creature *of = pose->of;
    for (uint32_t l = 0; l <= of->rig.limb_count; l++)
        move_shares(&pose->walk.modes[l], seconds);
    pose->afloat = of->floats ? 1 : modes_freedom(pose, of->rig.limb_count);
    for (uint32_t m = MODE_PLANTED + 1; m < of->mode_count; m++) {
        const creature_mode *mode = &of->modes[m];
        stroke_state *now = &pose->walk.strokes[m];
        stroke chosen = choose_stroke(of, mode, velocity);
        shares_raise(now->shares, STROKE_COUNT, chosen,
                     lesser(now->shares[chosen] + seconds / STROKE_CHANGE_SECONDS, 1));
        for (uint32_t s = 0; s < STROKE_COUNT; s++)
            if (mode->clips[s] != NONE && now->shares[s] > 0)
                now->times[s] =
                    time_after(mode, &of->clips[mode->clips[s]].shown, now->times[s], seconds, v3_length(velocity));
    }
}

void modes_rewind(sinew_pose *pose, uint32_t clip)
{
    for (uint32_t m = 0; m < pose->of->mode_count; m++)
        for (uint32_t s = 0; s < STROKE_COUNT; s++) {
            pose->walk.strokes[m].times[s] = 0;
            if (clip != NONE && pose->of->modes[m].clips[s] == clip)
                shares_raise(pose->walk.strokes[m].shares, STROKE_COUNT, s, 1);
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

/* `share` is the stroke's, and `so_far` that of it and those before it. */
static float stroke_weight(const mode_state *state, uint32_t mode, float share, float so_far)
{
    float weight = weight_in_turn(state, mode);
    return weight > 0 ? weight * share / (1 - weight + weight * so_far) : 0;
}

static void pose_stroke(sinew_pose *pose, uint32_t m, uint32_t s, float so_far)
{
    const sinew_creature *of = pose->of;
    uint32_t clip = of->modes[m].clips[s] == NONE ? of->idle : of->modes[m].clips[s];
    float share = pose->walk.strokes[m].shares[s];
    instant at = creature_instant(of, clip, pose->walk.strokes[m].times[s]);
    for (uint32_t l = 0; l < of->rig.limb_count; l++) {
        float weight = stroke_weight(&pose->walk.modes[l], m, share, so_far);
        for (uint32_t i = 0; weight > 0 && i < of->rig.limbs[l].bone_count; i++)
            instant_blend(&at, of->rig.limbs[l].bones[i], weight, &pose->local);
    }
    float weight = stroke_weight(&pose->walk.modes[of->rig.limb_count], m, share, so_far);
    for (uint32_t b = 0; weight > 0 && b < of->rig.bone_count; b++)
        if (of->rig.bones[b].limb == NONE)
            instant_blend(&at, b, weight, &pose->local);
    pose->shown.jaw = mix(pose->shown.jaw, at.jaw, weight);
    posing_blend_face(pose, clip, &at, weight);
    if (weight > 0.5f) {
        pose->shown.clip = clip;
        pose->shown.time = at.time;
    }
}

void modes_pose(sinew_pose *pose)
{
    for (uint32_t m = MODE_PLANTED + 1; m < pose->of->mode_count; m++) {
        float so_far = 0;
        for (uint32_t s = 0; s < STROKE_COUNT; s++) {
            float share = pose->walk.strokes[m].shares[s];
            so_far += share;
            if (share > 0)
                pose_stroke(pose, m, s, so_far);
        }
    }
}
