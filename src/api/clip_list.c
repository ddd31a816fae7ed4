#include "api/clip_list.h"

#include "api/own_mesh.h"
#include "base/text.h"
#include "compile/gear/hold.h"
#include "compile/motion/kin.h"
#include "compile/motion/set.h"
#include "compile/plan/weapons.h"
#include "compile/read/read.h"

#include <string.h>

enum { LINE_WIDTH = 100, INDENT = 16 };

names clip_list_choose(context *ctx, const plan *planned, spec *creature)
{
    names weapons = weapons_of(ctx, planned);
    gear_add_kinds(ctx, creature, &planned->body, &weapons);
    const names kinds = kinds_of_body(ctx, &planned->body, weapons, &creature->motion);
    kin_choose(ctx, &planned->body, kinds, &creature->motion);
    set_choose(ctx, &planned->body, kinds, &creature->motion);
    read_kin_clips(ctx, creature);
    set_suit_hands(kinds, &creature->motion);
    set_link(ctx, &planned->body, &creature->motion);
    return kinds;
}

typedef struct listing {
    context *ctx;
    const body *body;
    const motion_spec *motion;
    names kinds;
    buffer text;
} listing;

static const char *played_by(const listing *in, const clip_choice *choice)
{
    const clip_spec *clip = clip_or_fallback(in->body, choice);
    return text_format(in->ctx, "%s%s", clip ? clip->from.name : choice->file, choice->mirror ? ", mirrored" : "");
}

static void list_clips(listing *to)
{
    buffer_format(to->ctx, &to->text, "It has %u clips.\n\n  %-14s%-26s%-10s%s\n", to->motion->clips.count, "name",
                  "plays", "given by", "joins");
    for (const clip_choice *each = to->motion->clips.items; each < LIST_END(to->motion->clips); each++) {
        const clip_spec *clip = clip_or_fallback(to->body, each);
        bool planned = each->use && place_is_built_in(origin_place(&each->from, "use"));
        const char *joins =
            clip && clip->loop
                ? "a loop"
                : text_format(to->ctx, "%s%s%s%s%s", each->comes_from ? "from " : "",
                              each->comes_from ? each->comes_from : "", each->comes_from && each->goes_to ? ", " : "",
                              each->goes_to ? "to " : "", each->goes_to ? each->goes_to : "");
        buffer_format(to->ctx, &to->text, "  %-13s %-25s %-9s %s\n", each->from.name, played_by(to, each),
                      each->open ? "the set"
                      : planned  ? "its plan"
                                 : "the file",
                      *joins ? joins : "-");
    }
}

static void list_words(listing *to, const char *title, names words)
{
    size_t column = LINE_WIDTH;
    for (uint32_t i = 0; i < words.count; i++) {
        bool wraps = column + strlen(words.items[i]) >= LINE_WIDTH;
        if (wraps)
            buffer_format(to->ctx, &to->text, "%s  %-13s", i ? "\n" : "", i ? "" : title);
        buffer_format(to->ctx, &to->text, " %s%s", words.items[i], i + 1 < words.count ? "," : "\n");
        column = (wraps ? INDENT : column) + strlen(words.items[i]) + 2;
    }
}

static bool is_listed(names words, const char *word)
{
    for (uint32_t i = 0; i < words.count; i++)
        if (text_equal(words.items[i], word))
            return true;
    return false;
}

/* Adds those that suit the body to `found`, and to `told` so that none is named twice. */
static void add_suited(const listing *in, const kin_member *members, uint32_t count, names *told, names *found)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!kinds_suit(in->kinds, &members[i]) || is_listed(*told, members[i].from.name))
            continue;
        *PUSH(in->ctx, *told) = members[i].from.name;
        *PUSH(in->ctx, *found) = members[i].from.name;
    }
}

static void list_others(listing *to, const set_spec *set)
{
    names told = {0}, lacked = {0};
    for (const clip_choice *each = to->motion->clips.items; each < LIST_END(to->motion->clips); each++)
        if (each->source)
            *PUSH(to->ctx, told) = clip_or_fallback(to->body, each)->from.name;
    buffer_format(to->ctx, &to->text,
                  "\nIt could also play these. Name one in motion.clips, as in \"attack_4\": \"NAME\".\n\n");
    for (const slot_spec *slot = set->slots.items; slot < LIST_END(set->slots); slot++) {
        names found = {0}, suited = {0};
        const kin_family *family = FIND(to->motion->kin.families, slot->from.name);
        add_suited(to, slot->plays.items, slot->plays.count, &(names){0}, &suited);
        if (suited.count && !FIND(to->motion->clips, slot->from.name))
            *PUSH(to->ctx, lacked) = slot->from.name;
        add_suited(to, slot->plays.items, slot->plays.count, &told, &found);
        if (family && suited.count)
            add_suited(to, family->suits.items, family->suits.count, &told, &found);
        list_words(to, slot->from.name, found);
    }
    if (to->motion->set || !lacked.count)
        return;
    buffer_format(to->ctx, &to->text, "\nWith \"motion\": { \"set\": \"game\" } it gets %u more.\n\n", lacked.count);
    list_words(to, "", lacked);
}

bytes clip_list_describe(context *ctx, const sinew_options *options)
{
    spec *creature = NEW(ctx, spec, 1);
    plan *planned = NEW(ctx, plan, 1);
    own_model own = {0};
    own_mesh_read(ctx, options, &own, creature, &(json){0});
    own_mesh_plan(ctx, &own, creature, planned);
    listing made = {ctx, &planned->body, &creature->motion, clip_list_choose(ctx, planned, creature)};
    list_clips(&made);
    list_others(&made, read_game_set(ctx, creature));
    return (bytes){(const uint8_t *)buffer_text(&made.text), made.text.size};
}
