/* The checks on each clip. */
#include "check/verdict.h"

typedef enum unit { MILLIMETRES, PERCENT, DEGREES, TIMES } unit;

/* Which clips a rule holds for: a bit for each contact, one for loops, one for each of the three standards of skin, and
 * one for all. */
enum {
    ALWAYS = 1 << SINEW_CONTACT_ALWAYS,
    STEPS = 1 << SINEW_CONTACT_STEPS,
    FALLS = 1 << SINEW_CONTACT_END,
    LOOPS = 1 << (SINEW_CONTACT_NONE + 1),
    WATCHED = LOOPS << 1, /* idle and walk, which a player sees all the time */
    FLEETING = WATCHED << 1,
    ON_OWN_MESH = FLEETING << 1,
    EVERY = ON_OWN_MESH << 1
};

/* A rule reads "PART before FIGURE after (limit FIGURE)". */
typedef struct rule {
    const char *code;
    measure measured;
    uint32_t clips;
    float limit;
    unit in;
    const char *before, *after, *mend;
    bool only_warns;
    float fails_over; /* if over `limit`, a figure between the two only warns */
} rule;

/* Artists' own clips reach sheets of 1.5 to 3.9 % and stretches of 2.4 to 6.3, so a bold pose is given room. */
#define WATCHED_SHEET 0.5f
#define FLEETING_SHEET 1.5f
#define WATCHED_STRETCH 2.5f
#define FLEETING_STRETCH 3.5f
#define OWN_SHEET 3.0f
#define OWN_STRETCH 5.0f

#define SHEET_RULE(which, flesh, clips, most)                                                         \
    {                                                                                                 \
        "skin.sheet", MEASURE_SHEET + (which), clips, WATCHED_SHEET, PERCENT,                         \
            "pulls a sheet:", " of the " flesh " goes past twice its length", mend_sheet, false, most \
    }
#define STRETCH_RULE(which, flesh, clips, most)                                                                 \
    {                                                                                                           \
        "skin.stretch", MEASURE_STRETCH + (which), clips, WATCHED_STRETCH, TIMES, "stretches the " flesh " to", \
            " its length", mend_stretch, false, most                                                            \
    }
#define STRAIN_RULES(which, flesh)                                                            \
    SHEET_RULE(which, flesh, WATCHED, 0), SHEET_RULE(which, flesh, FLEETING, FLEETING_SHEET), \
        STRETCH_RULE(which, flesh, WATCHED, 0), STRETCH_RULE(which, flesh, FLEETING, FLEETING_STRETCH)

static const char mend_sheet[] =
    "move the joint less far, or spread or slim the limb so that its skin stands clear of the body's";
static const char mend_stretch[] = "move the joint less far, or raise the triangle budget so that more skin shares it";
static const char mend_own[] = "check that the joint is where the limb bends, or lower the clip's strength";
static const char mend_sink[] = "raise the pose there, or slim the flesh that digs in";
static const char mend_between[] = "add a key half a frame later, or slow the move";
static const char mend_seam[] = "end the clip on the pose that it starts with, or say that it does not loop";
static const char mend_cycle[] =
    "games loop a clip of this name, so make it a loop that ends on the pose it starts with";

static const rule rules[] = {
    {"export.bone", MEASURE_EXPORT, EVERY, 0.5f, DEGREES, "is keyed", " off what the pose function gives",
     "this is a fault in Sinew's export, so please report it with the creature file"},
    {"loop.seam", MEASURE_SEAM_TURN, LOOPS, 0.5f, DEGREES, "ends the loop turned", " from how it starts", mend_seam},
    {"loop.seam", MEASURE_SEAM_SHIFT, LOOPS, 5, MILLIMETRES, "ends the loop", " from where it starts", mend_seam},
    {"floor.sink", MEASURE_SINK, ALWAYS | STEPS, 5, MILLIMETRES, "is", " under the floor", mend_sink},
    {"floor.sink", MEASURE_SINK, FALLS, 20, MILLIMETRES, "is", " under the floor", mend_sink},
    {"floor.float", MEASURE_FLOAT, ALWAYS, 5, MILLIMETRES, "is the lowest part, and", " over the floor",
     "keep a foot down, or make the clip's contact \"steps\""},
    {"floor.float", MEASURE_NEAREST, STEPS, 5, MILLIMETRES, "comes nearest the floor, and stays", " over it",
     "bring a foot down, or make the clip's contact \"none\""},
    {"floor.float", MEASURE_END_FLOAT, FALLS, 20, MILLIMETRES, "is the lowest part, and ends", " over the floor",
     "let the fall finish on the floor"},
    {"floor.sink", MEASURE_SINK_BETWEEN, ALWAYS | STEPS, 5, MILLIMETRES, "dips", " under the floor between frames",
     mend_between, true},
    {"floor.sink", MEASURE_SINK_BETWEEN, FALLS, 20, MILLIMETRES, "dips", " under the floor between frames",
     mend_between, true},
    {"floor.float", MEASURE_FLOAT_BETWEEN, ALWAYS, 5, MILLIMETRES, "is the lowest part, and rises",
     " over the floor between frames", mend_between, true},
    {"foot.sole", MEASURE_SOLE, EVERY, 20, MILLIMETRES, "is planted, but its sole is", " over the floor",
     "lengthen the leg, shorten the stride, or take the feet from a stand with a layer"},
    {"foot.slide", MEASURE_SLIDE, ALWAYS | STEPS, 10, MILLIMETRES, "slides", " over the floor in one contact",
     "lift it clear while it moves, or match the clip's speed to its stride"},
    /* A limb may be dragged in a fall. Artists' deaths skid by up to 0.37 of the body's size, and this is 0.4. */
    {"foot.slide", MEASURE_SLIDE, FALLS, 800, MILLIMETRES, "slides", " over the floor in one contact",
     "choose a death that throws it less far, or shorten the limb", true},
    {"piece.gap", MEASURE_GAP, EVERY, GAP_MILLIMETRES, MILLIMETRES, "is", " off the skin",
     "let it ride the skin, or root it deeper"},
    {"head.gap", MEASURE_HEAD_GAP, EVERY, GAP_MILLIMETRES, MILLIMETRES, "lifts", " off the neck",
     "lengthen the head's neck or the body's, or turn the head less far"},
    {"piece.warp", MEASURE_WARP, EVERY, WARP_PERCENT, PERCENT, "is stretched or squashed by", "",
     "move it away from the joint, or fix it to one bone"},
    STRAIN_RULES(TISSUE_SKIN, "skin"),
    STRAIN_RULES(TISSUE_MEMBRANE, "membrane"),
    STRAIN_RULES(TISSUE_TONGUE, "tongue"),
    {"skin.sheet", MEASURE_SHEET + TISSUE_SKIN, ON_OWN_MESH, OWN_SHEET, PERCENT,
     "pulls a sheet:", " of the skin goes past twice its length", mend_own},
    {"skin.stretch", MEASURE_STRETCH + TISSUE_SKIN, ON_OWN_MESH, OWN_STRETCH, TIMES, "stretches the skin to",
     " its length", mend_own},
    {"limb.buried", MEASURE_BURIED, EVERY, 25, PERCENT, "is in the body, with", " of all hand and forearm skin",
     "hold the arms wider, or slim the trunk"},
    {"gear.buried", MEASURE_GEAR, EVERY, 1, PERCENT, "is in the body by", " of the creature's size",
     "give it a smaller \"scale\", or hold the arms wider", false, 2},
    {"bone.step", MEASURE_STEP, EVERY, 75, DEGREES, "turns", " in one frame", "slow the move, or add a key on its way"},
};

static bool is_named(const played_clip *clip, const char *const *names)
{
    for (; *names; names++)
        if (text_equal(clip->name, *names))
            return true;
    return false;
}

static bool is_cycle(const played_clip *clip)
{
    static const char *const cycles[] = {"idle", "walk", "run", "swim", "fly", NULL};
    return is_named(clip, cycles);
}

static uint32_t kinds_of(const study *of, const played_clip *clip)
{
    static const char *const watched[] = {"idle", "walk", NULL};
    return EVERY |
           (of->subject.asset->is_own_mesh ? ON_OWN_MESH
            : is_named(clip, watched)      ? WATCHED
                                           : FLEETING) |
           (clip->loops || is_cycle(clip) ? LOOPS : 0) | (clip->contact == NONE ? 0 : 1U << clip->contact);
}

/* ", like a, b and 3 more," for the other pieces that break the same rule. */
static const char *other_pieces(const verdict *in, const uint32_t *pieces, uint32_t count, uint32_t worst)
{
    enum { MOST_NAMED = 3 };
    buffer text = {0};
    uint32_t named = 0;
    for (uint32_t i = 0; i < count && named < MOST_NAMED; i++)
        if (pieces[i] != worst)
            buffer_format(in->ctx, &text, "%s%s", named++ ? ", " : ", like ", in->of->fixtures[pieces[i]].name);
    if (count > named + 1)
        buffer_format(in->ctx, &text, " and %u more", count - named - 1);
    return named ? text_format(in->ctx, "%s,", buffer_text(&text)) : "";
}

static bool is_heel(const study *of, const peak *at)
{
    uint32_t foot = of->limbs[at->bone];
    return foot != NONE && subject_is_foot(of->subject.asset, foot) &&
           of->rest[at->item].z < matrix_load(of->rest_worlds + 16 * (size_t)foot).origin.z;
}

/* Fills in the part and its place, and gives the words that open the message. */
static const char *name_part(const verdict *in, measure which, const tally *seen, fault *into)
{
    const peak *at = &seen->peaks[which];
    const char *bone_name = subject_bone_name(&in->of->subject, at->bone);
    into->part = bone_name;
    into->at = verdict_bone_place(in, at->bone);
    bool sinks = which == MEASURE_SINK || which == MEASURE_SINK_BETWEEN;
    if (which == MEASURE_GEAR || (sinks && in->of->subject.vertices[at->item].layer == LAYER_GEAR))
        return text_format(in->ctx, "the gear on %s", bone_name);
    if (sinks)
        return text_format(in->ctx, "the %s of %s", is_heel(in->of, at) ? "heel" : "skin", bone_name);
    if (which != MEASURE_GAP && which != MEASURE_WARP && which != MEASURE_HEAD_GAP)
        return bone_name;
    const fixture *one = &in->of->fixtures[at->item];
    into->part = one->name;
    into->at = one->at;
    if (which == MEASURE_HEAD_GAP)
        return text_format(in->ctx, "the head %s", one->name);
    const char *others = which == MEASURE_GAP ? other_pieces(in, seen->gapped.items, seen->gapped.count, at->item)
                                              : other_pieces(in, seen->warped.items, seen->warped.count, at->item);
    return text_format(in->ctx, "%s on %s%s", one->name, bone_name, others);
}

/* What is wrong in a frame is wrong beside it too, and is told once. */
static bool is_told_of_frames(measure which, const tally *seen, float limit)
{
    return (which == MEASURE_SINK_BETWEEN && seen->peaks[MEASURE_SINK].value > limit) ||
           (which == MEASURE_FLOAT_BETWEEN && seen->peaks[MEASURE_FLOAT].value > limit);
}

static void apply_rule(verdict *to, const rule *applied, const played_clip *clip, const tally *seen)
{
    static const char *const units[] = {" mm", " %", " degrees", " times"};
    context *ctx = to->ctx;
    const peak *at = &seen->peaks[applied->measured];
    float value = applied->measured == MEASURE_NEAREST ? -at->value : at->value;
    float limit = applied->in == MILLIMETRES ? study_length(to->of, applied->limit) : applied->limit;
    if (at->bone == NONE || value <= limit || is_told_of_frames(applied->measured, seen, limit))
        return;
    bool is_tolerated = value <= applied->fails_over;
    limit = is_tolerated ? limit : greater(limit, applied->fails_over);
    double scale = applied->in == MILLIMETRES ? 1000 : 1;
    fault found = {applied->code,          .mend = applied->mend, .clip = clip,       .measured = scale * value,
                   .limit = scale * limit, .is_located = true,    .frame = at->frame, .position = at->position};
    found.mend = applied->clips == LOOPS && is_cycle(clip) ? mend_cycle : found.mend;
    found.only_warns = applied->only_warns || is_tolerated;
    const char *part = name_part(to, applied->measured, seen, &found);
    const char *in = units[applied->in], *bound = verdict_figure(ctx, found.limit, found.measured);
    bound = is_tolerated
                ? text_format(ctx, "best under %s%s, limit %s", bound, in, text_number(ctx, applied->fails_over))
                : text_format(ctx, "limit %s", bound);
    found.what = text_format(ctx, "%s %s %s%s%s (%s%s)", part, applied->before,
                             verdict_figure(ctx, found.measured, found.limit), in, applied->after, bound, in);
    verdict_give(to, found);
}

static bool has_feet(const asset *of)
{
    for (uint32_t j = 0; j < of->joint_count; j++)
        if (subject_is_foot(of, of->joints[j]))
            return true;
    return false;
}

/* A flier may idle, and a body with no feet may walk, in the air or the water. */
static bool is_aloft(const asset *of, const played_clip *clip)
{
    return clip->contact == SINEW_CONTACT_NONE && (asset_find_clip(of, "fly") != NONE || !has_feet(of));
}

/* The contacts that a game can count on from a creature that walks, or 0 for any. */
static uint32_t walker_contacts(const study *of, const played_clip *clip)
{
    static const char *const on_foot[] = {"walk", "run", "attack", "hit", NULL};
    if (asset_find_clip(of->subject.asset, "walk") == NONE || is_aloft(of->subject.asset, clip))
        return 0;
    if (text_equal(clip->name, "idle"))
        return ALWAYS;
    if (text_equal(clip->name, "death"))
        return FALLS;
    return is_named(clip, on_foot) ? ALWAYS | STEPS : 0;
}

static void judge_contact(verdict *to, const played_clip *clip)
{
    uint32_t wanted = walker_contacts(to->of, clip);
    fault found = {"clip.contact", .clip = clip};
    if (clip->contact == NONE || !clip->own->states_loop) {
        found.what = "the extras lack loop or contact";
        found.mend = "give both, as a game needs them to play it";
    } else if (wanted && !(wanted & kinds_of(to->of, clip))) {
        found.what =
            text_format(to->ctx, "a creature that walks cannot have the contact \"%s\"", contact_names[clip->contact]);
        const char *contacts = wanted & STEPS ? "\"always\" or \"steps\"" : wanted == FALLS ? "\"end\"" : "\"always\"";
        /* A creature file cannot change the contact of a written clip. */
        found.mend = clip->expected && clip->expected->written
                         ? text_format(to->ctx, "play a clip whose own contact is %s instead", contacts)
                         : text_format(to->ctx, "make it %s", contacts);
    } else {
        return;
    }
    verdict_give(to, found);
}

static void judge_stillness(verdict *to, const played_clip *clip, const tally *seen)
{
    bool is_pose = (clip->own->seconds <= 0 || clip->own->is_pose) && !walker_contacts(to->of, clip);
    float swing = seen->peaks[MEASURE_SWING].value;
    if (is_pose || swing >= 1 || seen->peaks[MEASURE_REACH].value >= study_length(to->of, 10))
        return;
    verdict_give(to, (fault){"clip.still", !to->of->is_creature, "no bone turns by as much as 1 degree",
                             "strengthen the clip, or take it out", .clip = clip, .measured = swing, .limit = 1});
}

static void judge_gait(verdict *to, const played_clip *clip, const tally *seen)
{
    const asset *of = to->of->subject.asset;
    bool is_walk = text_equal(clip->name, "walk");
    if (!is_walk && !text_equal(clip->name, "run"))
        return;
    if (!(seen->speed > 0) && !clip->own->root_motion)
        verdict_give(to, (fault){"clip.travel", false, "the creature gets nowhere",
                                 "give the clip a stride, so that it has a speed or travel", .clip = clip});
    if (is_aloft(of, clip))
        return;
    for (uint32_t j = 0; j < of->joint_count; j++) {
        const char *name = of->rig.bones[of->joints[j]].name;
        if (!subject_is_foot(of, of->joints[j]))
            continue;
        if (is_walk && !seen->landed[of->joints[j]])
            verdict_give(to, (fault){"foot.hover", false, text_format(to->ctx, "%s never reaches the floor", name),
                                     "lengthen the leg, or make it an arm", name, verdict_bone_place(to, of->joints[j]),
                                     clip});
    }
    double least = is_walk ? 25 : 5;
    if (has_feet(of) && seen->planted_percent < least)
        verdict_give(
            to, (fault){"foot.glide", false,
                        text_format(to->ctx, "a limb is down in only %s %% of the frames (at least %s %% wanted)",
                                    verdict_figure(to->ctx, seen->planted_percent, least), text_number(to->ctx, least)),
                        "keep each foot on the floor for longer", .clip = clip, .measured = seen->planted_percent,
                        .limit = least});
}

/* Rotations are compared frame by frame; here, that everything meant is there to compare. */
static void judge_completeness(verdict *to, const played_clip *clips)
{
    const study *of = to->of;
    fault found = {"export.bone", .mend = rules[0].mend};
    for (uint32_t b = 0; b < of->expected->bone_count; b++) {
        if (of->found_bones[b] != NONE)
            continue;
        found.part = of->expected->bones[b].name;
        found.at = of->expected->bones[b].at;
        found.what = text_format(to->ctx, "the bone %s is missing from the GLB", found.part);
        verdict_give(to, found);
    }
    for (uint32_t c = 0; c < of->expected->clip_count; c++) {
        const expected_clip *meant = &of->expected->clips[c];
        uint32_t index = asset_find_clip(of->subject.asset, meant->name);
        uint32_t frames = index == NONE ? 0 : clips[index].last_frame + 1;
        if (index != NONE && (frames == meant->frame_count || !meant->frame_count))
            continue;
        verdict_give(to, (fault){found.code, false,
                                 text_format(to->ctx, "the GLB has %u frames of %s, but %u were posed", frames,
                                             meant->name, meant->frame_count),
                                 found.mend, .at = meant->at, .measured = frames, .limit = meant->frame_count});
    }
}

void rules_judge_clips(verdict *to, const played_clip *clips, const tally *tallies)
{
    const study *of = to->of;
    uint32_t clip_count = of->subject.asset->clips.count;
    uint32_t without_contact = 0;
    judge_completeness(to, clips);
    if (!clip_count && of->is_build)
        verdict_give(to, (fault){"clip.none", false, "the creature has no clips", "give it at least an idle"});
    else if (!clip_count)
        verdict_skip(to, "anything in motion, as there are no clips");
    for (uint32_t c = 0; c < clip_count; c++) {
        if (of->is_creature)
            judge_contact(to, &clips[c]);
        judge_stillness(to, &clips[c], &tallies[c]);
        if (clips[c].contact != NONE)
            judge_gait(to, &clips[c], &tallies[c]);
        without_contact += clips[c].contact == NONE;
        for (uint32_t r = 0; r < COUNT_OF(rules); r++)
            if (rules[r].clips & kinds_of(of, &clips[c]))
                apply_rule(to, &rules[r], &clips[c], &tallies[c]);
    }
    if (without_contact)
        verdict_skip(to, text_format(to->ctx,
                                     "sinking, floating and sliding in %u of %u clips, whose extras give no contact",
                                     without_contact, clip_count));
}
