#include "compile/motion/source.h"

#include "base/text.h"
#include "compile/motion/change.h"
#include "compile/motion/curves.h"
#include "compile/motion/events.h"
#include "compile/motion/gait.h"
#include "compile/motion/grasp.h"
#include "compile/motion/kin.h"
#include "compile/motion/leap.h"
#include "compile/motion/legs.h"
#include "compile/motion/narrow.h"
#include "compile/motion/ripple.h"

static const float LEAST_STANCE_FRAMES = 3; /* to land, bear and push off */
static const float LEAST_LAP = 0.7f;        /* a clip that is shorter than this much of its loop hurries that loop */
static const float ACTING_SIZE = 3, QUICKEST_ACTING = 0.6f; /* metres at which a body acts at a person's pace; a pace */

typedef struct bound_clip {
    channels clip, manner, stance;
    float frames, period;
    float strength, wave_strength;
    float legwork;       /* the share of it that these legs can do */
    bool falls, stands;  /* the second if it is always on the floor */
    const float *phases; /* for each limb; NULL without a gait */
} bound_clip;

/* What the set gives a large body on short legs would be over before a player saw it. Steps, beats and jumps keep the
 * time that their limbs have. */
static float pace_of(const character *who, const clip_choice *choice, const clip_spec *clip)
{
    const body *of = who->body;
    if (clip->contact == SINEW_CONTACT_NONE && !who->spine.count && !of->limb_count)
        return 1;
    bool acts = choice->open && !clip->gait.from.name && !clip->leap.from.name && !origin_has(&clip->from, "air") &&
                !clip->between.count && !(clip->loop && clip->needs);
    return acts ? greater(who->pace, clamp(sqrtf(of->size * of->metres / ACTING_SIZE), QUICKEST_ACTING, 1)) : who->pace;
}

float source_seconds(const character *who, const clip_choice *choice, const clip_spec *clip)
{
    if (choice->seconds > 0 || choice->frames > 0)
        return choice->seconds > 0 ? choice->seconds : choice->frames / FRAMES_A_SECOND;
    float frames = roundf(clip->frames * pace_of(who, choice, clip) / choice->style->tempo);
    if (clip->gait.from.name)
        frames = greater(frames, lesser(ceilf(LEAST_STANCE_FRAMES / clip->gait.duty), clip->frames));
    /* Whole laps of the loop under it keep that loop's beat and speed. */
    const clip_choice *under = clip->over ? FIND(who->of.spec->clips, clip->over) : NULL;
    const clip_spec *loop = under ? source_clip(who, under) : NULL;
    float lap =
        loop && loop->loop && !source_stands_on_others(loop) ? source_seconds(who, under, loop) * FRAMES_A_SECOND : FAR;
    frames = frames > LEAST_LAP * lap ? roundf(greater(roundf(frames / lap), 1) * lap) : frames;
    return clamp(frames, 1, MOST_FRAMES) / FRAMES_A_SECOND;
}

static bound_clip bind_style(context *ctx, const character *who, const clip_choice *choice, bool loop)
{
    bound_clip made = {.strength = choice->strength, .wave_strength = choice->strength * choice->style->strength};
    channels unplayed = {0};
    controls_bind(ctx, who, &who->of.spec->stance, TIMING_HOLD, 0, &made.stance);
    controls_bind(ctx, who, &choice->style->hold, TIMING_HOLD, 0, &made.manner);
    controls_bind(ctx, who, &choice->style->waves, TIMING_WAVES, 0, loop ? &made.manner : &unplayed);
    return made;
}

bool source_strength_scales(const body *of, uint32_t control, bool falls)
{
    uint32_t which = limb_control_kind(of, control);
    bool is_a_state = control == LIE || which == SLACK || which == FREE || which == REACH || which == CLOSE ||
                      which == CARRY || which == SPLAY || control == LEVEL || control == HEADING || control == SINK ||
                      control == STANCE || control == HEAD_PRESS || (which >= WIELD && which <= RELEASE_HAFT);
    /* However gentle a fall is, it ends on the floor. */
    return !is_a_state && !(falls && (control == HIPS_SHIFT || control == HIPS_TURN));
}

static bool works_legs(const body *of, uint32_t control, bool standing)
{
    uint32_t which = limb_control_kind(of, control);
    return (standing && (control == HIPS_TURN || control == SPINE_TURN)) || control == HIPS_SHIFT || control == LIE ||
           which == PLACE || which == FOOT || which == HOCK || which == TUCK;
}

static void add_clip(const character *who, const bound_clip *of, float progress, vec3 *controls)
{
    for (uint32_t i = 0; i < of->clip.count; i++) {
        const channel *each = &of->clip.items[i];
        float own = progress - (of->phases && each->limb != NONE ? of->phases[each->limb] : 0);
        vec3 value = each->timing == TIMING_HOLD ? curves_hold(each->track)
                     : each->timing == TIMING_KEYS
                         ? curves_keys(each->track, own * of->frames, control_goes_on(each->control) ? 0 : of->period)
                         : curves_waves(each->track, own);
        float strength = each->timing == TIMING_WAVES  ? of->wave_strength
                         : each->timing == TIMING_KEYS ? of->strength
                                                       : 1;
        bool whole = !source_strength_scales(who->body, each->control, of->falls);
        value = v3_scale(value, works_legs(who->body, each->control, of->stands) ? of->legwork : 1);
        controls[each->control] = v3_step(controls[each->control], v3_mul(value, each->signs), whole ? 1 : strength);
    }
}

/* `footing` is the share for where the feet stand, which cannot fade while they are on the floor. */
static void add_style(const body *of, const channels *style, float progress, float share, float footing, vec3 *controls)
{
    for (uint32_t i = 0; i < style->count; i++) {
        const channel *each = &style->items[i];
        vec3 value = each->timing == TIMING_HOLD ? curves_hold(each->track) : curves_waves(each->track, progress);
        /* A limb that the clip has freed leaves its stance. */
        uint32_t l = limb_of_control(of, each->control), which = limb_control_kind(of, each->control);
        controls[each->control] = v3_step(controls[each->control], value,
                                          (which == PLACE || which == FOOT ? footing : share) *
                                              (l == NONE ? 1 : 1 - clamp(controls[limb_control(l, FREE)].x, 0, 1)));
    }
}

static take play_named(context *ctx, const character *who, const clip_choice *asking, const clip_spec *clip,
                       const char *key, const char *name)
{
    place at = origin_place(&clip->from, key);
    at = place_is_built_in(at) ? asking->from.at : at;
    const clip_choice *choice =
        REQUIRE(ctx, who->of.spec->clips, name, at, clip->over ? "clip to play over" : "clip to change from or to");
    if (choice->file)
        return source_restyle(ctx, who, choice, &who->from_files[choice - who->of.spec->clips.items]);
    const clip_spec *own = source_clip(who, choice);
    if (source_stands_on_others(own))
        fail(ctx, at, "clip.between", "\"%s\" is itself %s; name a clip that plays by itself", choice->from.name,
             own->over ? "played over a clip" : "a change between clips");
    return source_play(ctx, &ctx->scratch, who, choice, own, source_seconds(who, choice, own));
}

static void start_from_others(context *ctx, const character *who, const clip_choice *choice, const clip_spec *clip,
                              take *to)
{
    place at = origin_place(&clip->from, "between");
    if (clip->between.count && clip->over)
        fail(ctx, at, "key.conflict", "a clip plays over one other or between two; remove \"over\" or \"between\"");
    if (!clip->over && clip->between.count != 2)
        fail(ctx, at, "value.type", "between names %u clips; write two, as in [\"swim\", \"walk\"]",
             clip->between.count);
    scratch_mark mark = scratch_begin(ctx);
    if (clip->over) {
        const take under = play_named(ctx, who, choice, clip, "over", clip->over);
        change_over(ctx, who->body, &under, to);
    } else {
        const take first = play_named(ctx, who, choice, clip, "between", clip->between.items[0]),
                   second = play_named(ctx, who, choice, clip, "between", clip->between.items[1]);
        vec2 during = origin_has(&clip->from, "change")
                          ? (vec2){clip->change.x / clip->frames, clip->change.y / clip->frames}
                          : (vec2){0.25f, 0.75f};
        change_between(ctx, who, &first, &second, during, to);
    }
    scratch_rewind(ctx, mark);
}

static void pose_frame(context *ctx, const character *who, const clip_choice *choice, const clip_spec *clip,
                       const vec3 *controls, float progress, pose *to)
{
    controls_apply(who, controls, to);
    if (controls[RIPPLE].x != 0) {
        float cycles =
            clip->ripple.from.name ? (float)clip->ripple.cycles * (clip->ripple.backward ? -progress : progress) : 0;
        ripple_apply(who, controls[RIPPLE], cycles, clip->contact == SINEW_CONTACT_END, to);
        to->travel.z += clip->ripple.push * cycles * ripple_stride(who, controls[RIPPLE]);
    }
    for (uint32_t l = 0; l < who->body->limb_count; l++)
        grasp_apply(ctx, who, choice, l, controls[limb_control(l, REACH)].x, controls[limb_control(l, CLOSE)].x, to);
}

/* A clip that moves the hips up and down itself gets no spring. */
static bool keys_height(const channels *of)
{
    for (const channel *each = of->items; each < LIST_END(*of); each++)
        for (uint32_t i = 0; each->control == HIPS_SHIFT && each->timing != TIMING_HOLD && i < each->track->rows.count;
             i++)
            if (each->track->rows.items[i].values[each->timing == TIMING_KEYS ? 2 : 3] != 0)
                return true;
    return false;
}

static bool starts_hard(const channels *of)
{
    for (const channel *each = of->items; each < LIST_END(*of); each++)
        if (each->control == HIPS_SHIFT && each->timing == TIMING_KEYS && each->track->rows.count &&
            each->track->rows.items[0].hard)
            return true;
    return false;
}

/* A step is a hop to a body on one leg. */
static bool leaves_floor(const character *who, const take *of)
{
    for (const pose *frame = of->frames; who->leg_count == 1 && frame < of->frames + of->frame_count; frame++)
        for (uint32_t l = 0; l < who->body->limb_count; l++)
            if (is_leg(&who->body->limbs[l]) && frame->goals[l].clearance > 0)
                return true;
    return false;
}

static bool travels_evenly(const take *of)
{
    vec3 whole = of->frames[of->frame_count - 1].travel;
    for (uint32_t f = 0; f < of->frame_count; f++)
        if (of->frames[f].heading != 0 ||
            v3_distance(of->frames[f].travel, v3(0, 0, whole.z * take_time(of, f) / of->seconds)) >
                1e-4f * fabsf(whole.z))
            return false;
    return whole.z != 0;
}

static bound_clip bind_clip(context *ctx, const character *who, const clip_choice *choice, const clip_spec *clip)
{
    /* The clips that it runs between or over are in the stance and the manner already. */
    bound_clip played = source_stands_on_others(clip)
                            ? (bound_clip){.strength = choice->strength, .wave_strength = choice->strength}
                            : bind_style(ctx, who, choice, clip->loop);
    played.frames = clip->frames;
    played.legwork = clip->gait.from.name || clip->leap.from.name || clip->contact > SINEW_CONTACT_STEPS
                         ? 1
                         : narrow_share_of_legs(who);
    played.falls = clip->contact == SINEW_CONTACT_END;
    played.stands = clip->contact == SINEW_CONTACT_ALWAYS;
    played.period = clip->loop ? clip->frames : 0;
    controls_bind(ctx, who, &clip->hold, TIMING_HOLD, 0, &played.clip);
    controls_bind(ctx, who, &clip->keys, TIMING_KEYS, clip->frames, &played.clip);
    controls_bind(ctx, who, &clip->waves, TIMING_WAVES, 0, &played.clip);
    if (choice->mirror)
        controls_mirror(who->body, &played.clip);
    return played;
}

/* Gives how far the body is still on its feet. */
static float add_stance_and_manner(const character *who, const bound_clip *played, float progress, vec3 *controls)
{
    float alive = 1 - clamp(controls[LIE].x, 0, 1), footing = played->falls ? alive : 1;
    add_style(who->body, &played->stance, progress, 1 + controls[STANCE].x, 1, controls);
    float height = controls[HIPS_SHIFT].y;
    add_style(who->body, &played->manner, progress, alive, footing, controls);
    /* A manner that stands tall would hold a body with no legs off the floor. */
    if (!who->leg_count)
        controls[HIPS_SHIFT].y = lesser(controls[HIPS_SHIFT].y, height);
    return footing;
}

static void finish_travel(context *ctx, const character *who, const clip_choice *choice, const clip_spec *clip,
                          take *to)
{
    if (origin_has(&clip->from, "air"))
        leap_throw(ctx, who, choice, clip, to);
    to->stepping &= who->leg_count && to->contact <= SINEW_CONTACT_STEPS && !origin_has(&clip->from, "air");
    if (to->contact == SINEW_CONTACT_ALWAYS && !to->loop && leaves_floor(who, to))
        to->contact = SINEW_CONTACT_STEPS;
    to->steady = travels_evenly(to);
}

take source_play(context *ctx, arena *in, const character *who, const clip_choice *choice, const clip_spec *clip,
                 float seconds)
{
    take made = take_make_in(ctx, in, who->body, choice->from.name, seconds);
    made.at = choice->from.at;
    made.loop = clip->loop;
    made.contact = (sinew_contact)clip->contact;
    bool changes = source_stands_on_others(clip), walks = clip->gait.from.name != NULL,
         leaps = clip->leap.from.name != NULL;
    bound_clip played = bind_clip(ctx, who, choice, clip);
    if ((walks || leaps) && !who->leg_count)
        fail(ctx, choice->from.at, "clip.needs_limb",
             "the clip \"%s\" is a gait, and this body has no legs; use \"heave\" or \"slither\", or add a limb whose "
             "role is leg",
             clip->from.name);
    if (changes)
        start_from_others(ctx, who, choice, clip, &made);
    gait steps = walks ? gait_plan(ctx, who, choice, &clip->gait, seconds) : (gait){0};
    steps.spring *= keys_height(&played.clip) ? 0 : 1;
    made.ballistic = leaps || steps.spring > 0;
    made.gait_gravity = steps.spring / square(seconds);
    made.struck = starts_hard(&played.clip);
    played.phases = steps.phases;
    leap jump =
        leaps ? leap_plan(ctx, who, choice, clip, seconds, (pose[]){source_stand(ctx, who, choice)}) : (leap){0};
    vec3 *controls = TEMP(ctx, vec3, control_count(who->body));
    for (uint32_t f = 0; f < made.frame_count; f++) {
        context_heed_cancel(ctx);
        float progress = (float)f / (float)(made.frame_count - 1);
        memset(controls, 0, control_count(who->body) * sizeof *controls);
        add_clip(who, &played, progress, controls);
        if (walks)
            gait_stiffen_back(&steps, controls);
        if (clip->upright)
            controls_give_to_torso(who, controls);
        float footing = add_stance_and_manner(who, &played, progress, controls);
        if (!changes)
            legs_level(who, footing, controls, &made.frames[f]);
        if (walks)
            gait_add(who, &steps, progress, controls, &made.frames[f]);
        if (leaps)
            leap_add(who, &jump, progress * clip->frames, controls);
        if (!changes)
            controls_hang(who, &made.frames[f], false);
        pose_frame(ctx, who, choice, clip, controls, progress, &made.frames[f]);
        if (steps.winding.x > 0)
            ripple_apply(who, steps.winding, progress, false, &made.frames[f]);
        made.rippled |= controls[RIPPLE].x != 0;
        made.stepping |= !walks && !leaps && (clip->steps || controls[HEADING].x != 0);
    }
    if (walks)
        gait_finish(ctx, who, &steps, &made);
    finish_travel(ctx, who, choice, clip, &made);
    events_add(ctx, who, clip, choice->mirror, &made);
    return made;
}

pose source_stand(context *ctx, const character *who, const clip_choice *choice)
{
    return source_play(ctx, &ctx->kept, who, choice, &(clip_spec){.frames = 1}, 1.0f / FRAMES_A_SECOND).frames[0];
}

static void keep_unposed_limbs(const body *of, const bool *in_stance, channels *stance)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stance->count; i++) {
        uint32_t l = limb_of_control(of, stance->items[i].control);
        if (l != NONE && (in_stance ? in_stance[l] : limb_is_extra(&of->limbs[l])))
            stance->items[kept++] = stance->items[i];
    }
    stance->count = kept;
}

static pose mirrored_pose(context *ctx, const body *of, const pose *from)
{
    const vec3 flip = {-1, 1, 1};
    pose made = pose_clone(ctx, of, from);
    made.shift = v3_mul(from->shift, flip);
    made.travel = v3_mul(from->travel, flip);
    made.heading = -from->heading;
    for (uint32_t b = 0; b < of->bone_count; b++) {
        uint32_t l = of->bones[b].limb;
        bool lone = l != NONE && of->limbs[l].side != 0 && of->bones[b].mirror == b;
        made.turns[b] = lone ? from->turns[b] : quat_mirror(from->turns[of->bones[b].mirror]);
    }
    for (uint32_t l = 0; l < of->limb_count; l++) {
        limb_goal *goal = &made.goals[l];
        uint32_t twin = controls_twin(of, l);
        *goal = from->goals[twin];
        /* The two need not be modelled alike. */
        vec3 moved = v3_sub(goal->ankle, of->bones[limb_last(&of->limbs[twin])].start);
        goal->ankle = v3_add(of->bones[limb_last(&of->limbs[l])].start, v3_mul(moved, flip));
        goal->foot = quat_mirror(goal->foot);
        goal->toes = quat_mirror(goal->toes);
    }
    return made;
}

take source_restyle(context *ctx, const character *who, const clip_choice *choice, const take *from_file)
{
    const body *of = who->body;
    take made = *from_file;
    made.frames = NEW(ctx, pose, made.frame_count);
    made.events.items = CLONE(ctx, sinew_event, made.events.items, made.events.count);
    made.events.capacity = made.events.count;
    for (uint32_t i = 0; choice->mirror && i < made.events.count; i++)
        if (made.events.items[i].bone != NONE)
            made.events.items[i].bone = of->bones[made.events.items[i].bone].mirror;
    bound_clip played = bind_style(ctx, who, choice, made.loop);
    keep_unposed_limbs(of, made.in_stance, &played.stance);
    vec3 *controls = TEMP(ctx, vec3, control_count(of));
    for (uint32_t f = 0; f < made.frame_count; f++) {
        context_heed_cancel(ctx);
        pose *frame = &made.frames[f];
        *frame = pose_clone(ctx, of, &from_file->frames[f]);
        for (uint32_t b = HIPS_BONE; choice->strength != 1 && made.contact != SINEW_CONTACT_END && b < of->bone_count;
             b++)
            if (of->bones[b].limb == NONE || of->limbs[of->bones[b].limb].role != SINEW_LEG)
                frame->turns[b] = quat_slerp(from_file->frames[0].turns[b], frame->turns[b], choice->strength);
        if (choice->mirror)
            *frame = mirrored_pose(ctx, of, frame);
        float progress = (float)f / (float)(made.frame_count - 1);
        memset(controls, 0, control_count(of) * sizeof *controls);
        add_style(who->body, &played.stance, progress, 1, 1, controls);
        add_style(who->body, &played.manner, progress, 1 - frame->lie, 1 - frame->lie, controls);
        controls_hang(who, frame, true);
        controls_apply(who, controls, frame);
    }
    return made;
}
