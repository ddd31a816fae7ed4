#include "compile/motion/unused.h"

#include "base/text.h"
#include "compile/model/spec_usage.h"
#include "compile/motion/expression.h"
#include "compile/motion/gait.h"
#include "compile/motion/kin.h"
#include "compile/motion/leap.h"
#include "compile/motion/legs.h"
#include "compile/motion/source.h"

/* What some written clips take from the choice that plays them, and from its manner. */
typedef struct needs {
    bool strength, wave_strength, reach, close, tempo, loop, sway, heft;
    float stride, lift; /* the greatest share of what was asked for that the legs do; 0 if nothing steps */
} needs;

typedef struct survey {
    context *ctx;
    const character *who;
    bool freed[MOST_BONES]; /* for each limb: some channel takes it off duty */
} survey;

static const char *body_lacks(const survey *in, uint32_t control)
{
    const body *of = in->who->body;
    uint32_t which = limb_control_kind(of, control), l = limb_of_control(of, control);
    if (which != NONE)
        return controls_limb_lacks(of, l, which, in->freed[l]);
    if (control == SPINE_TURN || control == CHEST_TURN)
        return in->who->spine.count ? NULL : "a spine of two or more bones";
    if (control == SQUASH)
        return of->soft ? NULL : "a short body with no legs, fins, wings or long arms, and rig.flesh";
    return (control == HEAD_TURN || control == HEAD_PRESS) && !of->head_count ? "a head" : NULL;
}

static bool stops_at_one(const body *of, uint32_t control)
{
    uint32_t which = limb_control_kind(of, control);
    return control == JAW_VALUE || control == LIE || control == HEAD_PRESS || which == SLACK || which == PRESS ||
           which == CARRY || which == FREE || which == REACH || which == CLOSE;
}

static void mark_past_one(const track_spec *track, timing kind)
{
    for (uint32_t i = 0; kind != TIMING_WAVES && i < track->rows.count; i++)
        if (track->rows.items[i].values[kind == TIMING_KEYS] > 1)
            usage_mark_keys(&track->from, NULL, USAGE_CAPPED, "this channel goes no further than 1; use 0 to 1");
}

/* Gives the channels that do move something. */
static channels mark_tracks(const survey *in, const track_specs *tracks, timing kind)
{
    channels bound = {0}, moving = {0};
    controls_bind(in->ctx, in->who, tracks, kind, MOST_FRAMES, &bound);
    for (uint32_t t = 0, next = 0; t < tracks->count; t++) {
        const track_spec *track = &tracks->items[t];
        const char *lacked = NULL;
        uint32_t before = moving.count;
        for (; next < bound.count && bound.items[next].track == track; next++) {
            lacked = body_lacks(in, bound.items[next].control);
            if (!lacked)
                *PUSH(in->ctx, moving) = bound.items[next];
        }
        if (expression_channel(track->from.name))
            expression_mark_unused(in->who, track);
        else if (moving.count == before)
            usage_mark_keys(&track->from, NULL, USAGE_UNNEEDED,
                            lacked ? text_format(in->ctx, "this channel needs %s; use another, or remove it", lacked)
                                   : "this body has no such limb; name one that it has, or remove the channel");
        else if (stops_at_one(in->who->body, moving.items[before].control))
            mark_past_one(track, kind);
    }
    return moving;
}

/* `value` times `share` is the most that works, and is rounded down so that it does work when it is copied. */
static void mark_cap(context *ctx, const origin *of, const char *key, float value, float share, const char *why)
{
    if (share > 0 && share < 1)
        usage_mark_keys(of, key, USAGE_CAPPED,
                        text_format(ctx, "%s; use %s or less", why, text_number(ctx, 0.999f * share * value)));
}

static const char LONGEST_STRIDE[] = "these legs reach no further (a shorter clip is what goes faster)";
static const char HIGHEST_LIFT[] = "these legs lift their feet no higher";

static void mark_gait(const survey *in, const clip_choice *choice, const gait_spec *written, const take *played,
                      needs *to)
{
    const body *of = in->who->body;
    gait steps = gait_plan(in->ctx, in->who, choice, written, played->seconds);
    bool pairs = false, on_toes = false;
    for (const limb *leg = of->limbs; leg < of->limbs + of->limb_count; leg++) {
        pairs |= is_leg(leg) && legs_beyond(of, leg, -1);
        on_toes |= is_leg(leg) && leg_uprightness(of, leg) > 0;
    }
    if (!pairs)
        usage_mark_keys(&written->from, "front_side_delay pair_delay", USAGE_UNNEEDED,
                        "this body has one pair of legs; remove that");
    if (!on_toes)
        usage_mark_keys(&written->from, "fold", USAGE_UNNEEDED, "no foot of this body stands on its toes; remove it");
    if (written->fold > 0)
        mark_cap(in->ctx, &written->from, "fold", written->fold, steps.fold / written->fold,
                 "a swing has too few frames to fold so far");
    mark_cap(in->ctx, &written->from, "stride", written->stride, steps.stride_share, LONGEST_STRIDE);
    mark_cap(in->ctx, &written->from, "lift", written->lift, steps.lift_share, HIGHEST_LIFT);
    to->stride = greater(to->stride, steps.stride_share);
    to->lift = greater(to->lift, steps.lift_share);
    to->sway |= written->sway > 0;
    to->heft |= steps.heft > 0 || choice->style->heft == 0;
}

static void mark_clip(const survey *in, const clip_choice *choice, const clip_spec *clip, const take *played, needs *to)
{
    const track_specs *const tracks[] = {
        [TIMING_HOLD] = &clip->hold, [TIMING_KEYS] = &clip->keys, [TIMING_WAVES] = &clip->waves};
    for (uint32_t kind = 0; kind < COUNT_OF(tracks); kind++) {
        channels moving = mark_tracks(in, tracks[kind], (timing)kind);
        for (uint32_t i = 0; i < moving.count; i++) {
            uint32_t control = moving.items[i].control, which = limb_control_kind(in->who->body, control);
            bool scaled = source_strength_scales(in->who->body, control, clip->contact == SINEW_CONTACT_END);
            to->strength |= scaled && kind != TIMING_HOLD;
            to->wave_strength |= scaled && kind == TIMING_WAVES && !source_stands_on_others(clip);
            to->reach |= which == REACH;
            to->close |= which == CLOSE;
        }
    }
    to->loop |= clip->loop && !source_stands_on_others(clip);
    if (clip->gait.from.name)
        mark_gait(in, choice, &clip->gait, played, to);
    if (clip->leap.from.name) {
        leap jump = leap_plan(in->ctx, in->who, choice, clip, played->seconds,
                              (pose[]){source_stand(in->ctx, in->who, choice)});
        mark_cap(in->ctx, &clip->leap.from, "length", clip->leap.length, jump.length_share,
                 "these legs throw the body no further");
        to->stride = greater(to->stride, jump.length_share);
    }
    if (!clip->between.count && !played->comes_from && !played->goes_to)
        usage_mark_keys(&clip->from, "change", USAGE_IGNORED,
                        "it times a change between clips; add \"between\", or \"from\" and \"to\"");
    if (clip->loop || clip->between.count || clip != source_clip(in->who, choice))
        usage_mark_keys(&clip->from, "from to", USAGE_UNNEEDED,
                        "a loop, a layer and a change \"between\" clips have no joins of their own; remove that");
    bool travels = false;
    for (const pose *frame = played->frames; frame < played->frames + played->frame_count; frame++)
        travels |= v3_length(v3_level(frame->travel)) > 0;
    if (!played->stepping || !travels)
        usage_mark_keys(&clip->from, "steps", USAGE_UNNEEDED,
                        "only legs on the floor step, in a clip with travel and no gait, leap or air; remove it");
    if (!in->who->torso || clip->hold.count + clip->keys.count + clip->waves.count == 0)
        usage_mark_keys(&clip->from, "upright", USAGE_UNNEEDED,
                        in->who->torso ? "the clip has no channels to give to the torso; remove it"
                                       : "this body has no torso that rises over forelegs; remove it");
    if (!clip->needs)
        usage_mark_keys(&clip->from, "otherwise", USAGE_IGNORED, "the clip plays on every body; add \"needs\"");
}

/* `everywhere` is what the stance and the manner ask of every clip. Adds to what the manner is needed for. */
static void mark_choice(const survey *in, const clip_choice *choice, const take *played, needs everywhere,
                        needs *manner)
{
    const origin *from = &choice->from;
    const clip_spec *clip = source_clip(in->who, choice);
    needs own = everywhere;
    if (clip)
        mark_clip(in, choice, clip, played, &own);
    if (clip && !played->rippled)
        usage_mark_keys(&clip->from, "ripple", USAGE_UNNEEDED,
                        "the channel \"ripple\" is 0 all through; give it values in hold or keys");
    for (uint32_t i = 0; i < choice->layers.count; i++)
        mark_clip(in, choice, choice->layers.items[i].clip, played, &own);
    if (!own.strength && (clip || played->contact == SINEW_CONTACT_END))
        usage_mark_keys(from, "strength", USAGE_UNNEEDED,
                        clip ? "this clip has no keys or waves for it to scale; remove it"
                             : "a fall from a file is played in full; remove it");
    if (own.stride == 0)
        usage_mark_keys(from, "stride", USAGE_UNNEEDED,
                        "this clip has no gait or leap of Sinew's; remove it, and use seconds to change its pace");
    mark_cap(in->ctx, from, "stride", choice->stride, own.stride, LONGEST_STRIDE);
    if (!own.reach)
        usage_mark_keys(from, own.close ? "target" : "target target_radius", USAGE_UNNEEDED,
                        "no arm reaches in this clip; play one that does, such as \"grasp\", or remove that");
    manner->wave_strength |= own.wave_strength;
    manner->tempo |= clip && choice->seconds == 0 && choice->frames == 0;
    manner->loop |= own.loop || (!clip && played->loop);
    manner->sway |= own.sway;
    manner->heft |= own.heft;
    manner->stride = greater(manner->stride, own.stride);
    manner->lift = greater(manner->lift, own.lift);
}

static void mark_manner(const survey *in, const manner_spec *of, const needs *by_clips)
{
    const struct {
        bool needed;
        const char *key, *clips;
    } uses[] = {{by_clips->tempo, "tempo", "is a written one with no length set"},
                {by_clips->wave_strength, "strength", "has waves"},
                {by_clips->stride > 0, "stride", "has a gait or a leap"},
                {by_clips->lift > 0, "lift", "has a gait"},
                {by_clips->sway, "sway", "has a gait that sways"},
                {by_clips->heft, "heft", "has a gait as slow as a walk"},
                {by_clips->loop, "waves", "loops"}};
    for (uint32_t i = 0; i < COUNT_OF(uses); i++)
        if (!uses[i].needed)
            usage_mark_keys(&of->from, uses[i].key, USAGE_UNNEEDED,
                            text_format(in->ctx, "no clip in this manner %s; remove it", uses[i].clips));
    mark_cap(in->ctx, &of->from, "stride", of->stride, by_clips->stride, LONGEST_STRIDE);
    mark_cap(in->ctx, &of->from, "lift", of->lift, by_clips->lift, HIGHEST_LIFT);
}

static void add_reaching(const survey *in, channels moving, needs *to)
{
    for (uint32_t i = 0; i < moving.count; i++) {
        to->reach |= limb_control_kind(in->who->body, moving.items[i].control) == REACH;
        to->close |= limb_control_kind(in->who->body, moving.items[i].control) == CLOSE;
    }
}

/* Marks a manner, and the clips that are played in it, when it is first met. */
static void mark_clips_in_manner(const survey *in, uint32_t first, const take *takes, needs everywhere)
{
    const motion_spec *motion = in->who->of.spec;
    const manner_spec *manner = motion->clips.items[first].style;
    for (uint32_t i = 0; i < first; i++)
        if (motion->clips.items[i].style == manner)
            return;
    add_reaching(in, mark_tracks(in, &manner->hold, TIMING_HOLD), &everywhere);
    add_reaching(in, mark_tracks(in, &manner->waves, TIMING_WAVES), &everywhere);
    needs by_clips = {0};
    for (uint32_t i = first; i < motion->clips.count; i++)
        if (motion->clips.items[i].style == manner)
            mark_choice(in, &motion->clips.items[i], &takes[i], everywhere, &by_clips);
    mark_manner(in, manner, &by_clips);
}

static bool track_is_played(const motion_spec *motion, const more_bone_spec *entry, const track_specs *list,
                            const track_spec *track)
{
    for (const clip_choice *each = motion->clips.items; each < LIST_END(motion->clips); each++)
        if (more_track(list, each) == track &&
            (list != &entry->right_delay || (more_track(&entry->keys, each) && !more_track(&entry->right_keys, each))))
            return true;
    return false;
}

static void mark_table_entry(const motion_spec *motion, const more_rules *rules, const more_bone_spec *entry)
{
    bool has_right = false;
    for (uint32_t i = 0; i < rules->count; i++)
        has_right |= rules->items[i].written == entry && rules->items[i].side < 0;
    if (!has_right)
        usage_mark_keys(&entry->from, "right_keys right_delay", USAGE_UNNEEDED,
                        "this bone has no right side; remove that");
    const track_specs *const all[] = {&entry->waves, &entry->keys, &entry->right_keys, &entry->right_delay};
    for (uint32_t k = 0; k < COUNT_OF(all); k++)
        for (uint32_t i = 0; i < all[k]->count; i++)
            if (!track_is_played(motion, entry, all[k], &all[k]->items[i]))
                usage_mark_keys(&all[k]->items[i].from, NULL, USAGE_UNNEEDED,
                                all[k] == &entry->right_delay
                                    ? "it delays the left's keys, and the right plays none in that clip; remove it"
                                    : "this creature does not play that clip; add it to motion.clips, or remove this");
}

static void find_freed(survey *in, const track_specs *tracks, timing kind)
{
    channels bound = {0};
    controls_bind(in->ctx, in->who, tracks, kind, MOST_FRAMES, &bound);
    for (uint32_t i = 0; i < bound.count; i++)
        if (limb_control_kind(in->who->body, bound.items[i].control) == FREE)
            in->freed[limb_of_control(in->who->body, bound.items[i].control)] = true;
}

static void find_freed_by_clip(survey *in, const clip_spec *clip)
{
    find_freed(in, &clip->hold, TIMING_HOLD);
    find_freed(in, &clip->keys, TIMING_KEYS);
    find_freed(in, &clip->waves, TIMING_WAVES);
}

void unused_mark_motion(context *ctx, const character *who, const more_rules *rules, const take *takes)
{
    const motion_spec *motion = who->of.spec;
    if (!motion->clips.count) {
        usage_mark_keys(&motion->from, "manner stance more root_motion", USAGE_UNNEEDED,
                        "this creature has no clips; add one to motion.clips, or remove that");
        return;
    }
    survey in = {ctx, who};
    bool any_written = false, any_in_usual_manner = false;
    find_freed(&in, &motion->stance, TIMING_HOLD);
    for (const clip_choice *each = motion->clips.items; each < LIST_END(motion->clips); each++) {
        any_written |= !each->file || each->layers.count;
        any_in_usual_manner |= !each->manner;
        find_freed(&in, &each->style->hold, TIMING_HOLD);
        if (!each->file)
            find_freed_by_clip(&in, source_clip(who, each));
        for (uint32_t i = 0; i < each->layers.count; i++)
            find_freed_by_clip(&in, each->layers.items[i].clip);
    }
    needs everywhere = {0};
    channels stance = mark_tracks(&in, &motion->stance, TIMING_HOLD);
    add_reaching(&in, stance, &everywhere);
    if (!any_written && !rules->count)
        usage_mark_keys(&motion->from, "stance", USAGE_UNNEEDED,
                        "every clip is from a file, and stands as that does; move it to a manner's hold");
    if (!any_in_usual_manner)
        usage_mark_keys(&motion->from, "manner", USAGE_UNNEEDED, "every clip names its own; change those");
    for (uint32_t i = 0; i < motion->clips.count; i++)
        mark_clips_in_manner(&in, i, takes, everywhere);
    for (uint32_t i = 0; i < motion->table.bones.count; i++)
        mark_table_entry(motion, rules, &motion->table.bones.items[i]);
}
