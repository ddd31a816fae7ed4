#include "compile/motion/set.h"

#include "base/text.h"
#include "compile/model/spec_usage.h"
#include "compile/motion/kin.h"

bool set_replaces(names kinds, const motion_spec *motion, const clip_choice *choice)
{
    bool moved = origin_has(&motion->from, "lives") ? motion->lives != LIVES_ON_GROUND : kinds_hold(kinds, "air");
    bool armed = text_equal(choice->from.name, "attack") && (kinds_hold(kinds, "armed") || kinds_hold(kinds, "shield"));
    return (moved || armed) && choice->use && place_is_built_in(origin_place(&choice->from, "use")) &&
           FIND(motion->slots.slots, choice->from.name);
}

static bool is_taken(const body *of, const motion_spec *motion, const char *name, bool mirror)
{
    for (const clip_choice *each = motion->clips.items; each < LIST_END(motion->clips); each++) {
        const clip_spec *clip = clip_or_fallback(of, each);
        const char *played = each->kin ? each->kin : each->open ? each->use : clip ? clip->from.name : NULL;
        if (text_equal(played, name) && each->mirror == mirror)
            return true;
    }
    return false;
}

/* The first that suits and that no other slot plays, or else the first that suits. */
static const char *pick_clip(const body *of, names kinds, const motion_spec *motion, const slot_spec *slot)
{
    const char *first = NULL;
    for (const kin_member *each = slot->plays.items; each < LIST_END(slot->plays); each++) {
        if (!kinds_suit(kinds, each))
            continue;
        if (!is_taken(of, motion, each->from.name, slot->mirror))
            return each->from.name;
        first = first ? first : each->from.name;
    }
    return first;
}

void set_choose(context *ctx, const body *of, names kinds, motion_spec *motion)
{
    for (clip_choice *each = motion->clips.items; each < LIST_END(motion->clips); each++) {
        if (!set_replaces(kinds, motion, each))
            continue;
        each->open = true;
        each->use = NULL;
        each->source = each->fallback = NULL;
    }
    for (uint32_t i = 0; i < motion->slots.slots.count; i++) {
        const slot_spec *slot = &motion->slots.slots.items[i];
        const clip_choice *found = FIND(motion->clips, slot->from.name);
        clip_choice *choice = found && found->open ? &motion->clips.items[found - motion->clips.items] : NULL;
        if (!choice)
            continue;
        choice->use = pick_clip(of, kinds, motion, slot);
        choice->mirror = choice->mirror != slot->mirror;
        if (!choice->use && choice->entry && !origin_has(&choice->from, "use"))
            fail(ctx, choice->from.at, "clip.needs_limb",
                 "the set has no \"%s\" for this body; name a clip to play in \"use\", or remove this entry",
                 choice->from.name);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < motion->clips.count; i++)
        if (!motion->clips.items[i].open || motion->clips.items[i].use)
            motion->clips.items[kept++] = motion->clips.items[i];
    motion->clips.count = kept;
}

void set_suit_hands(names kinds, motion_spec *motion)
{
    for (clip_choice *each = motion->clips.items; each < LIST_END(motion->clips); each++)
        if (each->source && clip_is_for_gear(each->source))
            each->mirror = each->mirror != kinds_hold(kinds, "left_handed");
}

typedef struct linking {
    context *ctx;
    const body *body;
    const motion_spec *motion;
} linking;

static bool is_aloft(const linking *in, const clip_choice *choice)
{
    const clip_spec *clip = choice ? clip_or_fallback(in->body, choice) : NULL;
    return clip ? clip->contact == SINEW_CONTACT_NONE : choice && choice->contact == SINEW_CONTACT_NONE;
}

/* The loop that the creature rests in, on the ground or off it; NULL if it has none. */
static const char *find_rest(const linking *in, bool aloft)
{
    const names *rests = &in->motion->slots.rests;
    for (uint32_t i = 0; i < rests->count; i++) {
        const clip_choice *rest = FIND(in->motion->clips, rests->items[i]);
        if (rest && is_aloft(in, rest) == aloft)
            return rest->from.name;
    }
    return NULL;
}

/* A take-off starts from the idle, and a landing ends in it. A flier that idles on the wing needs another for that. */
static void change_from_ground(const linking *in, clip_choice *choice)
{
    const clip_spec *clip = choice->source;
    if (!clip || clip->between.count != 2 || clip->contact == SINEW_CONTACT_NONE ||
        !is_aloft(in, FIND(in->motion->clips, clip->between.items[0])) ||
        !is_aloft(in, FIND(in->motion->clips, clip->between.items[1])))
        return;
    const clip_choice *idle = FIND(in->motion->clips, "idle"), *walk = FIND(in->motion->clips, "walk");
    const char *rest = find_rest(in, false);
    clip_spec *grounded = CLONE(in->ctx, clip_spec, clip, 1);
    grounded->between.items = CLONE(in->ctx, const char *, clip->between.items, 2);
    for (uint32_t end = 0; end < 2 && (rest || (walk && !is_aloft(in, walk))); end++) {
        if (!text_equal(clip->between.items[end], "idle"))
            continue;
        grounded->between.items[end] = rest ? rest : "walk";
        choice->source = grounded;
        if (!rest)
            report(in->ctx, SINEW_SEVERITY_WARNING, idle->from.at, "clip.kin",
                   "idle never meets the ground, so %s has \"walk\" in its place; write null for %s, or idle on the "
                   "ground",
                   choice->from.name, choice->from.name);
    }
}

/* What the user wrote must be there. What a built-in names may have been dropped. */
static const char *checked_link(const linking *in, const origin *written, const char *key, const char *name)
{
    if (!name)
        return NULL;
    place at = origin_place(written, key);
    if (!place_is_built_in(at))
        (void)REQUIRE(in->ctx, in->motion->clips, name, at, text_format(in->ctx, "clip for \"%s\"", key));
    return FIND(in->motion->clips, name) ? name : NULL;
}

/* The entry has the first word, and then the slot and the clip. With a set, the rest fills in. */
static const char *link_of(const linking *in, const clip_choice *choice, bool is_start)
{
    const char *key = is_start ? "from" : "to";
    const clip_spec *clip = clip_or_fallback(in->body, choice);
    const slot_spec *slot = in->motion->set ? FIND(in->motion->slots.slots, choice->from.name) : NULL;
    const char *name = checked_link(in, &choice->from, key, is_start ? choice->comes_from : choice->goes_to);
    const char *own = clip ? checked_link(in, &clip->from, key, is_start ? clip->comes_from : clip->goes_to) : NULL;
    if (name || (clip && clip->between.count == 2))
        return name                                                      ? name
               : FIND(in->motion->clips, clip->between.items[!is_start]) ? clip->between.items[!is_start]
                                                                         : NULL;
    if (slot && (is_start ? slot->opens : slot->ends))
        return NULL;
    name = slot ? checked_link(in, &slot->from, key, is_start ? slot->comes_from : slot->goes_to) : NULL;
    if (name || own || (clip && clip->over && FIND(in->motion->clips, clip->over)))
        return name ? name : own ? own : clip->over;
    bool falls =
        (clip ? clip->contact : choice->contact) == SINEW_CONTACT_END || text_starts_with(choice->from.name, "death");
    return in->motion->set && (is_start || !falls) ? find_rest(in, is_aloft(in, choice)) : NULL;
}

void set_link(context *ctx, const body *of, motion_spec *motion)
{
    const linking in = {ctx, of, motion};
    for (clip_choice *each = motion->clips.items; each < LIST_END(motion->clips); each++) {
        change_from_ground(&in, each);
        const clip_spec *clip = clip_or_fallback(of, each);
        const char *before = link_of(&in, each, true), *after = link_of(&in, each, false);
        each->comes_from = clip && clip->loop ? NULL : before;
        each->goes_to = clip && clip->loop ? NULL : after;
        if (clip && clip->loop)
            usage_mark_keys(&each->from, "from to", USAGE_IGNORED,
                            "a loop runs into itself; remove that, or play a clip that does not loop");
    }
}
