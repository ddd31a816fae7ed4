#include "stages/motion/more.h"

#include "base/text.h"
#include "stages/motion/curves.h"

static const float TAIL_LAG = 0.16f;   /* seconds from a tail's root to its tip, for a tail of 1 m */
static const float TAIL_SWAY = 26;     /* degrees over a whole tail */
static const float FIDGET = 4;         /* degrees, for each bone of an extra arm */
static const float DIGIT_SHARE = 1.3f; /* an extra hand's digits close with its wrist */

typedef struct playing {
    const performer *who;
    const clip_choice *choice;
    const pose *stand;
    posed standing;
    take *to;
    quat *seats; /* for each limb and frame, the whole turn of the bone that it grows from */
} playing;

/* A track is for the clip with that name in the set, or for the written clip that it plays. Its frames are those of
 * the written clip of that name, if there is one, and so stretch with it. */
static const track_spec *find_track(const playing *now, const track_specs *tracks, float *frames)
{
    const clip_spec *source = now->choice->source;
    const track_spec *track = source ? FIND(*tracks, source->from.name) : NULL;
    if (!track) {
        track = FIND(*tracks, now->to->name);
        source = FIND(now->who->of.spec->more_clips, now->to->name);
    }
    *frames = source ? source->frames : now->to->seconds * FRAMES_A_SECOND;
    return track;
}

/* A turn some frames ago, which may be a fraction. */
static quat turn_back(const take *of, const quat *turns, uint32_t frame, float late)
{
    int whole = (int)floorf(late);
    return quat_slerp(turns[frame_within(of, (int)frame - whole)], turns[frame_within(of, (int)frame - whole - 1)],
                      late - (float)whole);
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
    if (own->role == LIMB_TAIL) {
        float angle = 2 * PI * (cycles * progress - 0.45f * nth / count - 0.2f * (float)own->rank);
        return v3_scale(v3(0.25f * sine(2 * angle), sine(angle), 0),
                        TAIL_SWAY * (own->side != 0 ? 0.4f : 1) * (0.5f + nth / count) / count);
    }
    float angle = 2 * PI * ((lesser(cycles, 2) + nth) * progress + 0.3f * rule->side + 0.17f * (float)own->rank);
    return v3(FIDGET * sine(angle), 0, nth == 0 ? FIDGET / 2 * cosine(angle) : 0);
}

/* Each bone of a tail points as the body did a little earlier. */
static quat trail(const playing *now, const more_rule *rule, uint32_t frame)
{
    const body *of = now->who->body;
    uint32_t l = of->bones[rule->bone].limb;
    const limb *own = &of->limbs[l];
    const quat *seats = now->seats + (size_t)l * now->to->frame_count;
    float lag = TAIL_LAG * FRAMES_A_SECOND * sqrtf(own->length * of->metres) / (float)own->segment_count,
          nth = (float)(rule->bone - own->first);
    return quat_mul(quat_inverse(turn_back(now->to, seats, frame, lag * nth)),
                    turn_back(now->to, seats, frame, lag * (nth + 1)));
}

static void apply_rule(context *ctx, const playing *now, const more_rule *rule)
{
    const body *of = now->who->body;
    take *to = now->to;
    const more_bone_spec *written = rule->written;
    if (!written && to->rippled && of->limbs[of->bones[rule->bone].limb].role == LIMB_TAIL && rule->side == 0)
        return;
    float frames = 1, unused;
    const track_spec *waves = written ? find_track(now, &written->waves, &unused) : NULL;
    const track_spec *keys = written && rule->side < 0 ? find_track(now, &written->right_keys, &frames) : NULL;
    const track_spec *delay =
        written && rule->side < 0 && !keys ? find_track(now, &written->right_delay, &unused) : NULL;
    keys = keys || !written ? keys : find_track(now, &written->keys, &frames);
    if (keys)
        curves_check_keys(ctx, keys, 3, frames);
    quat *leads = TEMP(ctx, quat, to->frame_count), parent = now->standing.turns[of->bones[rule->bone].parent];
    for (uint32_t f = 0; rule->leader != NONE && f < to->frame_count; f++)
        leads[f] = quat_mul(to->frames[f].turns[rule->leader], quat_inverse(now->stand->turns[rule->leader]));
    for (uint32_t f = 0; f < to->frame_count; f++) {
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
            turn = quat_mul(turn, quat_share(turn_back(to, leads, f, rule->late), rule->share));
        else if (!written)
            turn = quat_mul(turn, trail(now, rule, f));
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

void more_apply(context *ctx, const performer *who, const more_rules *rules, const clip_choice *choice,
                const pose *stand, take *to)
{
    if (!rules->count)
        return;
    const body *of = who->body;
    scratch_mark mark = scratch_begin(ctx);
    playing *now = TEMP(ctx, playing, 1);
    *now = (playing){who, choice, stand, .to = to, .seats = TEMP(ctx, quat, (size_t)of->limb_count * to->frame_count)};
    for (uint32_t f = 0; f < to->frame_count; f++) {
        kinematics_place(of, &to->frames[f], &now->standing);
        for (uint32_t l = 0; l < of->limb_count; l++)
            now->seats[(size_t)l * to->frame_count + f] = now->standing.turns[of->bones[of->limbs[l].first].parent];
    }
    kinematics_place(of, stand, &now->standing);
    for (uint32_t i = 0; i < rules->count; i++)
        apply_rule(ctx, now, &rules->items[i]);
    for (uint32_t l = 0; l < of->limb_count; l++)
        if (limb_is_extra(&of->limbs[l]) && of->limbs[l].end != NONE)
            close_digits(now, &of->limbs[l]);
    scratch_rewind(ctx, mark);
}
