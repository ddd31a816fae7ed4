/* Reads a `more` table against a body. */
#include "base/text.h"
#include "compile/motion/controls.h"
#include "compile/motion/curves.h"
#include "compile/motion/more.h"

static const float USUAL_SHARE = 0.5f, USUAL_DELAY = 3;

static bool clips_move(const body *of, uint32_t b)
{
    const bone *each = &of->bones[b];
    return each->limb == NONE ? each->kind != BONE_TONGUE : !limb_is_extra(&of->limbs[each->limb]);
}

static void check_clip_names(context *ctx, const motion_spec *motion, const track_specs *tracks)
{
    for (uint32_t i = 0; i < tracks->count; i++) {
        const origin *from = &tracks->items[i].from;
        bool known = FIND(motion->clips, from->name) || FIND(motion->more_clips, from->name);
        for (uint32_t c = 0; c < motion->clips.count; c++)
            known |= motion->clips.items[c].source && text_equal(motion->clips.items[c].source->from.name, from->name);
        if (!known)
            (void)REQUIRE(ctx, motion->clips, from->name, from->at, "clip");
    }
}

static void check_entry(context *ctx, const motion_spec *motion, const more_bone_spec *entry)
{
    const track_specs *const all[] = {&entry->waves, &entry->right_delay, &entry->keys, &entry->right_keys};
    for (uint32_t k = 0; k < COUNT_OF(all); k++) {
        check_clip_names(ctx, motion, all[k]);
        for (uint32_t i = 0; i < all[k]->count; i++) {
            const track_spec *track = &all[k]->items[i];
            const clip_spec *built_in = FIND(motion->more_clips, track->from.name);
            if (all[k] == &entry->waves)
                curves_check_waves(ctx, track, 3);
            else if (all[k] == &entry->right_delay)
                curves_check_hold(ctx, track, 1);
            else
                curves_check_keys(ctx, track, 3,
                                  built_in && !FIND(motion->clips, track->from.name) ? built_in->frames : MOST_FRAMES);
        }
    }
}

static uint32_t find_leader(context *ctx, const body *of, const follow_spec *follow, float side)
{
    bool found[MOST_BONES] = {0};
    if (follow->from.name)
        controls_find_bones(ctx, of, follow->bone, side < 0 ? -1.0f : 1.0f, origin_place(&follow->from, "bone"), found);
    for (uint32_t b = of->bone_count; b-- > 0;)
        if (found[b])
            return b;
    return NONE;
}

static float side_of(const body *of, uint32_t b)
{
    return of->bones[b].mirror == b ? 0 : of->bones[b].mirror > b ? 1.0f : -1.0f;
}

/* An extra arm takes after the main arm on its side, bone for bone, each a frame later than the last. */
static more_rule default_rule(const body *of, uint32_t b)
{
    const limb *own = &of->limbs[of->bones[b].limb];
    more_rule rule = {b, own->side, NONE, USUAL_SHARE,
                      USUAL_DELAY * (float)greater_count(own->rank, 1) + (float)(b - own->first)};
    for (uint32_t l = 0; limb_has_mode(own, "grasp") && l < of->limb_count; l++) {
        const limb *main_arm = &of->limbs[l];
        if (main_arm->role == SINEW_ARM && limb_has_mode(main_arm, "grasp") && !limb_is_extra(main_arm) &&
            main_arm->side * own->side >= 0 && rule.leader == NONE)
            rule.leader = b == own->end ? main_arm->end
                                        : main_arm->first + lesser_count(b - own->first, main_arm->segment_count - 1);
    }
    return rule;
}

static void add_in_order(context *ctx, const body *of, const more_rule *by_bone, uint8_t *state, uint32_t b,
                         more_rules *to)
{
    enum { WAITING, OPEN, DONE };
    const more_rule *rule = &by_bone[b];
    if (state[b] == OPEN) {
        buffer circle = {0};
        uint32_t at = b, blamed = b;
        do {
            buffer_format(ctx, &circle, "%s follows ", of->bones[at].name);
            blamed = by_bone[at].written ? at : blamed;
            at = by_bone[at].leader;
        } while (at != b);
        fail(ctx, origin_place(&by_bone[blamed].written->follow.from, "bone"), "more.circle",
             "the followers go in a circle (%s%s); let one of them follow a bone that clips move", buffer_text(&circle),
             of->bones[b].name);
    }
    if (state[b] == DONE || !rule->bone)
        return;
    state[b] = OPEN;
    if (rule->leader != NONE)
        add_in_order(ctx, of, by_bone, state, rule->leader, to);
    state[b] = DONE;
    *PUSH(ctx, *to) = *rule;
}

more_rules more_bind(context *ctx, const character *who)
{
    const body *of = who->body;
    const motion_spec *motion = who->of.spec;
    more_rule *by_bone = TEMP(ctx, more_rule, of->bone_count);
    for (uint32_t b = 0; b < of->bone_count; b++)
        if ((of->bones[b].kind == BONE_SEGMENT || of->bones[b].kind == BONE_END) && !clips_move(of, b))
            by_bone[b] = default_rule(of, b);
    for (uint32_t i = 0; i < motion->table.bones.count; i++) {
        const more_bone_spec *entry = &motion->table.bones.items[i];
        bool found[MOST_BONES];
        controls_find_bones(ctx, of, entry->from.name, 0, entry->from.at, found);
        check_entry(ctx, motion, entry);
        for (uint32_t b = 0; b < of->bone_count; b++) {
            if (found[b] && clips_move(of, b))
                fail(ctx, entry->from.at, "more.shared_bone",
                     "clips already move \"%s\", and this table is for bones that they do not; change it with a layer "
                     "or a manner",
                     entry->from.name);
            if (found[b])
                by_bone[b] = (more_rule){b,
                                         side_of(of, b),
                                         find_leader(ctx, of, &entry->follow, side_of(of, b)),
                                         entry->follow.share,
                                         entry->follow.delay,
                                         entry};
        }
    }
    more_rules ordered = {0};
    uint8_t state[MOST_BONES] = {0};
    for (uint32_t b = 0; b < of->bone_count; b++)
        add_in_order(ctx, of, by_bone, state, b, &ordered);
    return ordered;
}
