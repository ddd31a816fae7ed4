#include "compile/motion/kin.h"

#include "base/text.h"

static const float UPRIGHT_SLOPE = 0.8f;      /* the sine, from the hips to the top of the trunk */
static const float SERPENT_GIRTHS = 12;       /* the least length of a body that can push on its own bends */
enum { WAVE_JOINTS = 3, SERPENT_JOINTS = 5 }; /* the fewest bones that bend both ways, and that wind */

static bool some_limb_has(const body *of, const char *mode)
{
    for (uint32_t l = 0; l < of->limb_count; l++)
        if (limb_has_mode(&of->limbs[l], mode))
            return true;
    return false;
}

static uint32_t count_legs(const body *of)
{
    uint32_t count = 0;
    for (uint32_t l = 0; l < of->limb_count; l++)
        count += of->limbs[l].role == SINEW_LEG;
    return count;
}

static bool is_steep(const body *of)
{
    uint32_t top = HIPS_BONE;
    while (top + 1 < of->bone_count && of->bones[top + 1].kind == BONE_SPINE)
        top++;
    return v3_unit_or(v3_sub(of->bones[top].end, of->bones[HIPS_BONE].start), AXIS_Y).y > UPRIGHT_SLOPE;
}

/* True if the spine, the neck and the tail have so many bones, and are together so many times their girth. */
static bool is_supple(const body *of, uint32_t least_joints, float least_girths)
{
    float length = 0, girth = 0;
    uint32_t joints = 0;
    for (const bone *each = of->bones + HIPS_BONE; each < of->bones + of->bone_count; each++) {
        bool in_tail =
            each->kind == BONE_SEGMENT && of->limbs[each->limb].role == SINEW_TAIL && of->limbs[each->limb].side == 0;
        if (each->kind != BONE_SPINE && each->kind != BONE_NECK && !in_tail)
            continue;
        joints++;
        length += bone_length(each);
        girth = greater(girth, bone_girth(each));
    }
    return joints >= least_joints && length > least_girths * girth;
}

/* The words that library/kin.jsonc knows this body by. */
static names kinds_of_body(context *ctx, const body *of, bool floats)
{
    names kinds = {0};
    uint32_t legs = count_legs(of);
    *PUSH(ctx, kinds) = "any";
    *PUSH(ctx, kinds) = legs ? "legs" : "legless";
    *PUSH(ctx, kinds) = legs > 5   ? "many_legs"
                        : legs > 2 ? "four_legs"
                        : legs     ? "two_legs"
                        : floats   ? "floater"
                                   : "lying";
    if (legs && legs <= 2 && is_steep(of))
        *PUSH(ctx, kinds) = "upright";
    if (legs && some_limb_has(of, "swim"))
        *PUSH(ctx, kinds) = "amphibian";
    if (!legs && is_supple(of, WAVE_JOINTS, 0))
        *PUSH(ctx, kinds) = "jointed";
    if (!legs && !floats && is_supple(of, SERPENT_JOINTS, SERPENT_GIRTHS))
        *PUSH(ctx, kinds) = "serpent";
    for (const limb *each = of->limbs; each < of->limbs + of->limb_count; each++)
        for (uint32_t i = 0; i < each->mode_count; i++)
            *PUSH(ctx, kinds) = each->modes[i];
    return kinds;
}

typedef struct matching {
    context *ctx;
    const body *body;
    const motion_spec *motion;
    names kinds;
} matching;

static bool is_of_kind(const matching *in, const char *kind)
{
    for (uint32_t i = 0; i < in->kinds.count; i++)
        if (text_equal(in->kinds.items[i], kind))
            return true;
    return false;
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
    const kin_member *member = family ? FIND(family->suits, name) : NULL;
    for (uint32_t i = 0; member && i < member->kinds.count; i++)
        if (is_of_kind(in, member->kinds.items[i]))
            return true;
    return !member;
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

static const clip_spec *clip_or_fallback(const body *of, const clip_choice *choice)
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
    if (!walk || is_of_kind(in, "floater"))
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
        is_of_kind(in, "legs"))
        play_kin(in, walk, family_of_slot(in, "walk"), "never meets the ground, and this body has feet to walk on");
}

static bool is_aloft(const matching *in, const char *name)
{
    const clip_choice *choice = FIND(in->motion->clips, name);
    return choice && !choice->kin && choice->source && choice->source->contact == SINEW_CONTACT_NONE;
}

/* A take-off starts from the idle, and a landing ends in it. A flier that idles on the wing has its walk for that. */
static void change_from_ground(const matching *in, clip_choice *choice)
{
    const clip_spec *clip = choice->source;
    if (choice->kin || !clip || clip->between.count != 2 || clip->contact == SINEW_CONTACT_NONE ||
        !is_aloft(in, clip->between.items[0]) || !is_aloft(in, clip->between.items[1]))
        return;
    const clip_choice *idle = FIND(in->motion->clips, "idle");
    clip_spec *grounded = CLONE(in->ctx, clip_spec, clip, 1);
    grounded->between.items = CLONE(in->ctx, const char *, clip->between.items, 2);
    for (uint32_t end = 0; end < 2; end++) {
        if (!text_equal(clip->between.items[end], "idle"))
            continue;
        grounded->between.items[end] = "walk";
        choice->source = grounded;
        report(in->ctx, SINEW_SEVERITY_WARNING, idle->from.at, "clip.kin",
               "idle never meets the ground, so %s has \"walk\" in its place; write null for %s, or idle on the ground",
               choice->from.name, choice->from.name);
    }
}

void kin_choose(context *ctx, const body *of, motion_spec *motion)
{
    const matching in = {ctx, of, motion, kinds_of_body(ctx, of, motion->floats)};
    for (clip_choice *each = motion->clips.items; each < LIST_END(motion->clips); each++) {
        fit_to_body(&in, each);
        if (text_equal(each->from.name, "walk"))
            walk_on_feet(&in, each);
    }
    for (uint32_t i = 0; i < motion->clips.count && walks_on_ground(&in); i++)
        keep_on_ground(&in, &motion->clips.items[i]);
    for (uint32_t i = 0; i < motion->clips.count && walks_on_ground(&in); i++)
        change_from_ground(&in, &motion->clips.items[i]);
}

const clip_spec *source_clip(const character *who, const clip_choice *choice)
{
    return clip_or_fallback(who->body, choice);
}
