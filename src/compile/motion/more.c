#include "compile/motion/more.h"

#include "base/text.h"
#include "compile/motion/curves.h"
#include "compile/motion/kinds.h"
#include "compile/motion/springs.h"

static const float TAIL_SWAY = 26;     /* degrees over a whole tail */
static const float TENTACLE_COIL = 95; /* the same, for a paired one of many joints */
static const float FIDGET = 4;         /* degrees, for each bone of an extra arm */
static const float DIGIT_SHARE = 1.3f; /* an extra hand's digits close with its wrist */

typedef struct playing {
    const character *who;
    const clip_choice *choice;
    const pose *stand;
    rigid standing[MOST_BONES];
    take *to;
} playing;

const track_spec *more_track(const track_specs *tracks, const clip_choice *choice)
{
    const track_spec *track = choice->source ? FIND(*tracks, choice->source->from.name) : NULL;
    return track ? track : FIND(*tracks, choice->from.name);
}

/* A track's frames are those of the written clip of its name, if there is one, and so stretch with it. */
static const track_spec *find_track(const playing *now, const track_specs *tracks, float *frames)
{
    const clip_spec *source = now->choice->source;
    const track_spec *track = more_track(tracks, now->choice);
    if (!track || !source || !text_equal(track->from.name, source->from.name))
        source = FIND(now->who->of.spec->more_clips, now->to->name);
    *frames = source ? source->frames : now->to->seconds * FRAMES_A_SECOND;
    return track;
}

/* In a clip that does not loop, waves swell and die away, so that it starts and ends in the stance. */
static float wave_share(const take *of, uint32_t frame)
{
    return (1 - of->frames[frame].lie) * (of->loop ? 1 : sine(PI * (float)frame / (float)(of->frame_count - 1)));
}

static vec3 default_wave(const playing *now, const more_rule *rule, float progress)
{
    const body *of = now->who->body;
    const limb *own = &of->limbs[of->bones[rule->bone].limb];
    float nth = (float)(rule->bone - own->first), count = (float)own->segment_count;
    float cycles = now->to->steady ? 1 : greater(roundf(0.45f * now->to->seconds / sqrtf(own->length * of->metres)), 1);
    /* A tentacle coils: a whole wave runs down it, round and round. */
    if (limb_is_tentacle(own)) {
        float angle = 2 * PI * (cycles * progress - 0.8f * nth / count - 0.3f * (float)own->rank + 0.15f * own->side);
        return v3_scale(v3(0, sine(angle), cosine(angle)), TENTACLE_COIL * (0.3f + nth / count) / count);
    }
    if (own->role == SINEW_TAIL) {
        float angle = 2 * PI * (cycles * progress - 0.45f * nth / count - 0.2f * (float)own->rank);
        return v3_scale(v3(0.25f * sine(2 * angle), sine(angle), 0),
                        TAIL_SWAY * (own->side != 0 ? 0.4f : 1) * (0.5f + nth / count) / count);
    }
    float angle = 2 * PI * ((lesser(cycles, 2) + nth) * progress + 0.3f * rule->side + 0.17f * (float)own->rank);
    return v3(FIDGET * sine(angle), 0, nth == 0 ? FIDGET / 2 * cosine(angle) : 0);
}

static void apply_rule(context *ctx, const playing *now, const more_rule *rule)
{
    const body *of = now->who->body;
    take *to = now->to;
    const more_bone_spec *written = rule->written;
    float frames = 1, unused;
    const track_spec *waves = written ? find_track(now, &written->waves, &unused) : NULL;
    const track_spec *keys = written && rule->side < 0 ? find_track(now, &written->right_keys, &frames) : NULL;
    const track_spec *delay =
        written && rule->side < 0 && !keys ? find_track(now, &written->right_delay, &unused) : NULL;
    keys = keys || !written ? keys : find_track(now, &written->keys, &frames);
    if (keys)
        curves_check_keys(ctx, keys, 3, frames);
    vec3 led = {0};
    quat *leads = TEMP(ctx, quat, to->frame_count), parent = now->standing[of->bones[rule->bone].parent].turn;
    for (uint32_t f = 0; rule->leader != NONE && f < to->frame_count; f++)
        leads[f] = quat_mul(to->frames[f].turns[rule->leader], quat_inverse(now->stand->turns[rule->leader]));
    for (uint32_t f = 0; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        float progress = (float)f / (float)(to->frame_count - 1);
        vec3 angles = v3_scale(!written ? default_wave(now, rule, progress)
                               : waves  ? curves_waves(waves, progress)
                                        : v3(0, 0, 0),
                               wave_share(to, f));
        if (keys)
            angles = v3_add(angles, curves_keys(keys, progress * frames - (delay ? curves_hold(delay).x : 0),
                                                to->loop ? frames : 0));
        quat turn = quat_carry(quat_inverse(parent), turn_on_side(quat_from_degrees(angles), rule->side));
        if (rule->leader != NONE)
            turn = quat_mul(
                turn, turn_lessen(turn_back(to, leads, f, rule->delay), rule->share * (1 - to->frames[f].lie), &led));
        to->frames[f].turns[rule->bone] = quat_mul(turn, to->frames[f].turns[rule->bone]);
    }
}

static void close_digits(const playing *now, const limb *arm)
{
    const body *of = now->who->body;
    for (uint32_t f = 0; f < now->to->frame_count; f++) {
        quat *turns = now->to->frames[f].turns;
        float flexed = v3_dot(quat_to_vector(quat_mul(turns[arm->end], quat_inverse(now->stand->turns[arm->end]))),
                              of->bones[arm->end].hinge);
        for (uint32_t b = arm->end + 1; b < of->bone_count && of->bones[b].kind == BONE_DIGIT; b++)
            turns[b] = quat_mul(quat_about(of->bones[b].hinge, clamp(DIGIT_SHARE * flexed, -25 * DEGREE, 60 * DEGREE)),
                                turns[b]);
    }
}

void more_apply(context *ctx, const character *who, const more_rules *rules, const clip_choice *choice,
                const pose *stand, take *to)
{
    springs_swing_limbs(ctx, who, rules, true, to);
    if (!rules->count)
        return;
    const body *of = who->body;
    scratch_mark mark = scratch_begin(ctx);
    playing *now = TEMP(ctx, playing, 1);
    *now = (playing){who, choice, stand, .to = to};
    pose_place(of, stand, now->standing);
    for (const more_rule *rule = rules->items; rule < LIST_END(*rules); rule++) {
        uint32_t l = of->bones[rule->bone].limb;
        bool trails = !rule->written && of->limbs[l].role == SINEW_TAIL;
        if (trails && to->rippled && rule->side == 0)
            continue;
        apply_rule(ctx, now, rule);
    }
    for (uint32_t l = 0; l < of->limb_count; l++)
        if (limb_is_extra(&of->limbs[l]) && of->limbs[l].end != NONE)
            close_digits(now, &of->limbs[l]);
    scratch_rewind(ctx, mark);
}
