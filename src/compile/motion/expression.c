#include "compile/motion/expression.h"

#include "anim/face.h"
#include "base/sort.h"
#include "base/text.h"
#include "compile/motion/curves.h"
#include "compile/motion/gaze.h"
#include "compile/motion/joins.h"
#include "compile/motion/kin.h"

const face_channel face_channels[FACE_CHANNELS] = {{"face.look", FACE_LOOK_LEFT, 2},   {"face.shut", FACE_SHUT, 1},
                                                   {"face.brow", FACE_BROW_RAISE, 2},  {"face.lip", FACE_UPPER_LIP, 2},
                                                   {"face.nostril", FACE_NOSTRILS, 1}, {"face.snarl", FACE_SNARL, 1},
                                                   {"face.pain", FACE_PAIN, 1},        {"face.fear", FACE_FEAR, 1}};

static const float ACT_END = 100, ACT_BLOW = 50; /* as library/faces.jsonc counts time */
static const float JOIN_FRAMES = 5;              /* over which a face eases to that of the clip beside it */
static const float FASTEST_LID = 0.5f;           /* of its way in a frame; a wide lid would else be seen to flip */
static const float LID_FOLLOWS = 0.014f;         /* of its way, for each degree that the eye looks down */
/* Girths of the head over the floor, between which a lip or a brow stops moving, as it would go through it. */
static const float LEAST_ROOM = 0.1f, AMPLE_ROOM = 0.35f;

typedef struct face_frame {
    float values[FACE_CONTROLS];
} face_frame;

typedef struct acting {
    const character *who;
    const clip_choice *choice;
    const clip_spec *clip; /* NULL for one from a file */
    const face_act *act;   /* or NULL */
    take *take;
    float blow; /* the share of the clip at which its first lands, or 0 */
} acting;

const face_channel *expression_channel(const char *name)
{
    for (const face_channel *each = face_channels; each < face_channels + FACE_CHANNELS; each++)
        if (text_equal(each->name, name))
            return each;
    return NULL;
}

static bool wears_head(const character *who)
{
    return who->of.spec->jaw == JAW_HEAD && who->body->bones[HIPS_BONE].kind != BONE_HEAD;
}

void expression_mark_unused(const character *who, const track_spec *track)
{
    const face_channel *channel = expression_channel(track->from.name);
    const body *of = who->body;
    for (const face_rule *each = of->face_rules; each < skeleton_face_end(of); each++)
        if (channel->first >= FACE_VALUES ||
            (each->value >= channel->first && each->value < channel->first + channel->width))
            return;
    if (!wears_head(who))
        usage_mark_keys(&track->from, NULL, USAGE_UNNEEDED,
                        "this face has no bone for it; raise budget.bones if that is why, or remove the channel");
}

static bool is_lower_case(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

/* Words end at anything but a letter, and before a capital that follows a small one. */
static bool has_word(const char *name, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = name; *at; at++) {
        size_t same = 0;
        while (same < length && (at[same] | ' ') == word[same])
            same++;
        bool starts =
            at == name || !is_lower_case((char)(at[-1] | ' ')) || (is_lower_case(at[-1]) && !is_lower_case(*at));
        if (same == length && starts && !is_lower_case(at[same]))
            return true;
    }
    return false;
}

static const face_act *act_named(const faces_spec *in, const char *name)
{
    for (const face_act *each = in->acts.items; name && each < LIST_END(in->acts); each++)
        for (uint32_t i = 0; i < each->words.count; i++)
            if (has_word(name, each->words.items[i]))
                return each;
    return NULL;
}

static const face_act *choose_act(const acting *work)
{
    const faces_spec *all = &work->who->of.spec->faces;
    const face_act *found = act_named(all, work->take->name);
    found = found ? found : act_named(all, work->clip ? work->clip->from.name : work->take->source_clip);
    bool falls = work->take->contact == SINEW_CONTACT_END && !work->take->goes_to;
    for (const face_act *each = all->acts.items; !found && each < LIST_END(all->acts); each++)
        found = (each->fall && falls) || (each->blow && work->blow > 0) ? each : NULL;
    return found;
}

static bool keys_itself(const acting *work, const char *channel)
{
    const clip_spec *own = work->clip;
    return own && (FIND(own->hold, channel) || FIND(own->keys, channel) || FIND(own->waves, channel));
}

static void add_value(const track_spec *track, vec3 value, face_frame *to)
{
    const face_channel *channel = expression_channel(track->from.name);
    for (uint32_t i = 0; channel && i < channel->width; i++)
        to->values[channel->first + i] += v3_at(value, i);
}

static void add_held(const track_specs *hold, const track_specs *waves, float progress, face_frame *to)
{
    for (const track_spec *each = hold->items; each < LIST_END(*hold); each++)
        if (expression_channel(each->from.name))
            add_value(each, curves_hold(each), to);
    for (uint32_t i = 0; waves && i < waves->count; i++)
        if (expression_channel(waves->items[i].from.name))
            add_value(&waves->items[i], curves_waves(&waves->items[i], progress), to);
}

/* In a held pose an act stands at its end. */
static face_frame keyed_face(const acting *work, float progress, bool still)
{
    const clip_spec *own = work->clip;
    const manner_spec *style = work->choice->style;
    face_frame made = {{0}};
    add_held(&work->who->of.spec->stance, NULL, progress, &made);
    add_held(&style->hold, work->take->loop ? &style->waves : NULL, progress, &made);
    if (own)
        add_held(&own->hold, &own->waves, progress, &made);
    for (uint32_t i = 0; own && i < own->keys.count; i++)
        if (expression_channel(own->keys.items[i].from.name))
            add_value(&own->keys.items[i],
                      curves_keys(&own->keys.items[i], progress * own->frames, own->loop ? own->frames : 0), &made);
    float blow = work->act && work->act->blow && work->blow > 0 ? work->blow : ACT_BLOW / ACT_END;
    float time = progress < blow ? ACT_BLOW * progress / blow : mix(ACT_BLOW, ACT_END, (progress - blow) / (1 - blow));
    for (uint32_t i = 0; work->act && i < work->act->keys.count; i++)
        if (!keys_itself(work, work->act->keys.items[i].from.name))
            add_value(&work->act->keys.items[i], curves_keys(&work->act->keys.items[i], still ? ACT_END : time, 0),
                      &made);
    face_mix_expressions(made.values);
    return made;
}

static void ease_to(const face_frame *theirs, bool is_start, uint32_t count, face_frame *own)
{
    const face_frame had = own[is_start ? 0 : count - 1];
    float frames = lesser(JOIN_FRAMES, (float)(count - 1));
    for (uint32_t n = 0; (float)n < frames; n++)
        for (uint32_t v = 0; v < FACE_VALUES; v++)
            own[is_start ? n : count - 1 - n].values[v] +=
                smoothstep(frames, 0, (float)n) * (theirs->values[v] - had.values[v]);
}

/* The lids start to move sooner, so that both ends stay as they are. */
static void slow_lids(uint32_t count, face_frame *own)
{
    for (uint32_t f = count - 2; f > 0; f--) {
        float next = own[f + 1].values[FACE_SHUT];
        own[f].values[FACE_SHUT] = clamp(own[f].values[FACE_SHUT], next - FASTEST_LID, next + FASTEST_LID);
    }
    for (uint32_t f = 1; f + 1 < count; f++) {
        float last = own[f - 1].values[FACE_SHUT];
        own[f].values[FACE_SHUT] = clamp(own[f].values[FACE_SHUT], last - FASTEST_LID, last + FASTEST_LID);
    }
}

static void keep_off_floor(const body *of, const head *owner, const pose *frame, const rigid *placed, face_frame *own)
{
    float girth = bone_girth(&of->bones[owner->bone]), room[FACE_VALUES];
    for (uint32_t v = 0; v < FACE_VALUES; v++)
        room[v] = 1;
    for (const face_rule *each = of->face_rules; each < skeleton_face_end(of); each++) {
        float height = posed_tip(of, placed, each->bone).y + frame->travel.y;
        if (each->value > FACE_SHUT && skeleton_descends(of, each->bone, owner->bone))
            room[each->value] = lesser(room[each->value], smoothstep(LEAST_ROOM * girth, AMPLE_ROOM * girth, height));
    }
    for (uint32_t v = 0; v < FACE_VALUES; v++)
        own->values[v] *= room[v];
}

/* One head's values in every frame. */
static face_frame *act_out(context *ctx, const acting *work, const head *owner)
{
    const body *of = work->who->body;
    const take *in = work->take;
    /* A held pose stays one, and a head file's one clip is scrubbed. */
    bool still = take_holds_still(of, in), lively = !still && of->bones[HIPS_BONE].kind != BONE_HEAD;
    bool idles = lively && (!work->act || work->act->blinks), shuts = keys_itself(work, "face.shut");
    face_frame *made = TEMP(ctx, face_frame, in->frame_count);
    quat *turns = TEMP(ctx, quat, in->frame_count);
    for (uint32_t f = 0; f < in->frame_count; f++) {
        context_heed_cancel_at(ctx, f);
        rigid placed[MOST_BONES];
        pose_place(of, &in->frames[f], placed);
        turns[f] = quat_mul(quat_about(AXIS_Y, in->frames[f].heading), placed[owner->bone].turn);
        made[f] = keyed_face(work, (float)f / (float)(in->frame_count - 1), still);
        if (in->contact != SINEW_CONTACT_NONE)
            keep_off_floor(of, owner, &in->frames[f], placed, &made[f]);
    }
    const gaze_request wanted = {in, owner, turns, work->act && work->act->stares, idles};
    const vec2 *looks =
        lively && (idles || wanted.stares) && !keys_itself(work, "face.look") ? gaze_looks(ctx, &wanted) : NULL;
    for (uint32_t f = 0; f < in->frame_count; f++) {
        float *values = made[f].values;
        values[FACE_LOOK_LEFT] += looks ? looks[f].x : 0;
        values[FACE_LOOK_UP] += looks ? looks[f].y : 0;
        values[FACE_SHUT] -= LID_FOLLOWS * values[FACE_LOOK_UP] * greater(1 - values[FACE_SHUT], 0);
        values[FACE_SHUT] = mix(values[FACE_SHUT], 1, idles && !shuts ? gaze_blink(in, f) : 0);
        for (uint32_t v = 0; v < FACE_VALUES; v++)
            values[v] = face_within_range(v, values[v]);
    }
    if (in->loop)
        made[in->frame_count - 1] = made[0];
    return made;
}

static void show(context *ctx, const character *who, const head *owner, const face_frame *faces, take *to)
{
    const body *of = who->body;
    for (uint32_t f = 0; f < to->frame_count; f++)
        face_add(of, &to->frames[f], owner->bone, faces[f].values);
    for (uint32_t f = 0; to->betweens && f + 1 < to->frame_count; f++)
        for (const face_rule *each = of->face_rules; to->betweens[f].turns && each < skeleton_face_end(of); each++)
            to->betweens[f].turns[each->bone] =
                quat_blend(to->frames[f].turns[each->bone], to->frames[f + 1].turns[each->bone], 0.5f);
    if (owner != of->heads || !wears_head(who))
        return;
    to->faces = NEW(ctx, float, FACE_VALUES *(size_t)to->frame_count);
    for (size_t f = 0; f < to->frame_count; f++)
        memcpy(to->faces + FACE_VALUES * f, faces[f].values, FACE_VALUES * sizeof *to->faces);
}

static float first_blow(const take *of)
{
    for (const sinew_event *each = of->events.items; each < LIST_END(of->events); each++)
        if (text_equal(each->name, "blow") && each->time < of->seconds)
            return each->time / of->seconds;
    return 0;
}

static void add_to_head(context *ctx, const character *who, const head *owner, const uint32_t *depths,
                        const uint32_t *order, take *takes)
{
    const motion_spec *set = who->of.spec;
    face_frame **faces = TEMP(ctx, face_frame *, set->clips.count);
    for (uint32_t n = 0; n < set->clips.count; n++) {
        uint32_t t = order[n];
        const clip_choice *choice = &set->clips.items[t];
        acting work = {who, choice, source_clip(who, choice), NULL, &takes[t], first_blow(&takes[t])};
        work.act = choose_act(&work);
        faces[t] = act_out(ctx, &work, owner);
        const joins with = joins_of_clip(who, depths, takes, t);
        if (with.before && takes[t].comes_from)
            ease_to(&faces[with.before - takes][with.before->frame_count - 1], true, takes[t].frame_count, faces[t]);
        if (with.after && takes[t].goes_to)
            ease_to(faces[with.after - takes], false, takes[t].frame_count, faces[t]);
        slow_lids(takes[t].frame_count, faces[t]);
        show(ctx, who, owner, faces[t], &takes[t]);
    }
}

void expression_add(context *ctx, const character *who, const uint32_t *depths, take *takes)
{
    const body *of = who->body;
    if (!of->face_rule_count && !wears_head(who))
        return;
    float *lateness = TEMP(ctx, float, who->of.spec->clips.count);
    for (uint32_t t = 0; t < who->of.spec->clips.count; t++)
        lateness[t] = (float)depths[t];
    const uint32_t *order = sort_order(ctx, lateness, who->of.spec->clips.count);
    for (const head *each = of->heads; each < of->heads + of->head_count; each++) {
        scratch_mark mark = scratch_begin(ctx);
        add_to_head(ctx, who, each, depths, order, takes);
        scratch_rewind(ctx, mark);
    }
}
