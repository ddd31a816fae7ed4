#include "compile/motion/kin.h"

#include "base/text.h"
#include "compile/motion/set.h"

typedef struct matching {
    context *ctx;
    const body *body;
    const motion_spec *motion;
    names kinds;
} matching;

static bool is_of_kind(const matching *in, const char *kind)
{
    return kinds_hold(in->kinds, kind);
}

static const kin_family *family_of_built_in(const matching *in, const char *name)
{
    const kin_spec *table = &in->motion->kin;
    for (const kin_family *each = table->families.items; each < LIST_END(table->families); each++)
        if (FIND(each->suits, name))
            return each;
    return NULL;
}

static bool built_in_suits(const matching *in, const char *name)
{
    const kin_family *family = family_of_built_in(in, name);
    return !family || kinds_suit(in->kinds, FIND(family->suits, name));
}

/* A game's names say what a clip is for: "attack", and "attack_2" too. */
static const kin_family *family_of_slot(const matching *in, const char *name)
{
    const kin_spec *table = &in->motion->kin;
    for (const kin_family *each = table->families.items; each < LIST_END(table->families); each++)
        if (text_starts_with(name, each->from.name))
            return each;
    return NULL;
}

static bool lacks_mode(const body *of, const clip_spec *clip)
{
    return clip->needs && !some_limb_has(of, clip->needs);
}

static bool takes_steps(const clip_spec *clip)
{
    return clip->gait.from.name || clip->leap.from.name;
}

bool clip_is_for_gear(const clip_spec *clip)
{
    const track_spec *swing = FIND(clip->keys, "right_arm.wield");
    return swing && place_is_built_in(swing->from.at);
}

const clip_spec *clip_or_fallback(const body *of, const clip_choice *choice)
{
    return choice->source && choice->fallback && lacks_mode(of, choice->source) ? choice->fallback : choice->source;
}

/* Why the body cannot play the clip; NULL if it can. */
static const char *find_misfit(const matching *in, const clip_spec *clip)
{
    if (lacks_mode(in->body, clip))
        return text_format(in->ctx, "needs a limb with the mode \"%s\", and this body has none", clip->needs);
    if (takes_steps(clip) && is_of_kind(in, "legless"))
        return "needs legs, and this body has none";
    if (!place_is_built_in(clip->from.at) || built_in_suits(in, clip->from.name))
        return NULL;
    if (clip_is_for_gear(clip))
        return "swings something that this creature does not hold";
    if (clip->contact == SINEW_CONTACT_NONE && !is_of_kind(in, "floater"))
        return "is for the water, and no limb of this body has the mode \"swim\"";
    return is_of_kind(in, "floater") ? "is for the ground, and this body floats"
           : is_of_kind(in, "legs")  ? "is for a body with no legs"
                                     : "is for another build of body";
}

static void warn_of_kin(const matching *in, const clip_choice *choice, const char *why, const char *played)
{
    report(in->ctx, SINEW_SEVERITY_WARNING, choice->from.at, "clip.kin",
           "the clip \"%s\" %s, so %s plays \"%s\"; name that one, or another that suits this body",
           choice->source->from.name, why, choice->from.name, played);
}

static void play_kin(const matching *in, clip_choice *choice, const kin_family *family, const char *why)
{
    const word_spec *nearest = family->plays.items;
    while (nearest + 1 < LIST_END(family->plays) && !is_of_kind(in, nearest->from.name))
        nearest++;
    choice->kin = nearest->word;
    /* A body with one way to get about hurries it for a run. */
    if (family_of_built_in(in, choice->kin) != family) {
        manner_spec *hurried = CLONE(in->ctx, manner_spec, choice->style, 1);
        hurried->tempo *= family->haste;
        choice->style = hurried;
    }
    warn_of_kin(in, choice, why, choice->kin);
}

static void fit_to_body(const matching *in, clip_choice *choice)
{
    const clip_spec *clip = clip_or_fallback(in->body, choice);
    const char *why = clip ? find_misfit(in, clip) : NULL;
    if (clip != choice->source && why)
        why = find_misfit(in, choice->source);
    if (!why) {
        /* An `otherwise` that the user wrote is no surprise. */
        if (clip != choice->source && place_is_built_in(origin_place(&choice->source->from, "otherwise")))
            warn_of_kin(in, choice, find_misfit(in, choice->source), clip->from.name);
        return;
    }
    /* What the game will use it for counts for more than what it was written as. */
    const kin_family *family = family_of_slot(in, choice->from.name);
    family = family ? family : family_of_built_in(in, clip->from.name);
    if (!family && takes_steps(clip))
        family = family_of_slot(in, clip->contact == SINEW_CONTACT_ALWAYS ? "walk" : "run");
    if (!family)
        fail(in->ctx, choice->from.at, "clip.needs_limb",
             "the clip \"%s\" %s; add it to a limb's modes, name a clip to play in \"otherwise\", or drop the clip",
             choice->from.name, why);
    play_kin(in, choice, family, why);
}

static bool walks_on_ground(const matching *in)
{
    const clip_choice *walk = FIND(in->motion->clips, "walk");
    if (!walk || is_of_kind(in, "!ground"))
        return false;
    return walk->kin || !walk->source || clip_or_fallback(in->body, walk)->contact != SINEW_CONTACT_NONE;
}

/* A game counts on a walker's usual clips to be on the ground. A flier may do all but die in the air. */
static void keep_on_ground(const matching *in, clip_choice *choice)
{
    static const char *const usual[] = {"idle", "run", "attack", "hit", "death"};
    const clip_spec *clip = clip_or_fallback(in->body, choice);
    if (choice->kin || !clip || clip->contact != SINEW_CONTACT_NONE || !place_is_built_in(clip->from.at))
        return;
    if (text_equal(clip->needs, "flight") && FIND(in->motion->clips, "fly") && !text_equal(choice->from.name, "death"))
        return;
    for (uint32_t i = 0; i < COUNT_OF(usual); i++)
        if (text_equal(choice->from.name, usual[i]))
            play_kin(in, choice, family_of_slot(in, usual[i]), "never meets the ground, and this creature walks");
}

/* Nor can feet be said to walk in water. */
static void walk_on_feet(const matching *in, clip_choice *walk)
{
    const clip_spec *clip = clip_or_fallback(in->body, walk);
    bool flies = clip && text_equal(clip->needs, "flight") && FIND(in->motion->clips, "fly");
    if (!walk->kin && clip && clip->contact == SINEW_CONTACT_NONE && place_is_built_in(clip->from.at) && !flies &&
        is_of_kind(in, "legs ground"))
        play_kin(in, walk, family_of_slot(in, "walk"), "never meets the ground, and this body has feet to walk on");
}

void kin_choose(context *ctx, const body *of, names kinds, motion_spec *motion)
{
    const matching in = {ctx, of, motion, kinds};
    for (clip_choice *each = motion->clips.items; each < LIST_END(motion->clips); each++) {
        if (set_replaces(kinds, motion, each))
            continue;
        fit_to_body(&in, each);
        if (text_equal(each->from.name, "walk"))
            walk_on_feet(&in, each);
    }
    for (uint32_t i = 0; i < motion->clips.count && walks_on_ground(&in); i++)
        keep_on_ground(&in, &motion->clips.items[i]);
}

const clip_spec *source_clip(const character *who, const clip_choice *choice)
{
    return clip_or_fallback(who->body, choice);
}
