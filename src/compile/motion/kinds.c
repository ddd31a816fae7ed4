#include "compile/motion/kinds.h"

#include "base/text.h"

#include <string.h>

static const float UPRIGHT_SLOPE = 0.8f;           /* the sine, from the hips to the top of the trunk */
static const float SERPENT_GIRTHS = 12;            /* the least length of a body that can push on its own bends */
enum { WAVE_JOINTS = 3, SERPENT_JOINTS = 5 };      /* the fewest bones that bend both ways, and that wind */
static const float WHIP = 0.36f, LONG_LEG = 0.22f; /* of the body's size */
static const float BROAD = 0.36f; /* of the hips' height, from the midline to the point of a shoulder */
static const float HANDY_SLOPE = 0.5f,
                   HANDY_REACH = 2.8f;  /* the sine of the chest; girths of the head, to get round it */
static const float THICK_TAIL = 0.018f; /* of the body's size: it cannot be sat or lain on */
static const float LONG_NECK = 1.8f;    /* girths: the head can be turned to the shoulder */
static const float SPRAWL = 0.55f;      /* of a leg's length, by which its foot stands out from its hip */
static const float STOUT = 0.17f;       /* of a leg's length: a thigh so thick cannot fold under the body */

bool some_limb_has(const body *of, const char *mode)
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

bool limb_is_tentacle(const limb *of)
{
    return of->role == SINEW_TAIL && of->side != 0 && of->segment_count >= SERPENT_JOINTS;
}

static void add_limb_kinds(context *ctx, const body *of, const limb *each, names *to)
{
    const bone *root = &of->bones[each->first], *last = &of->bones[limb_last(each)];
    vec3 span = v3_sub(last->end, root->start);
    for (uint32_t i = 0; i < each->mode_count; i++)
        *PUSH(ctx, *to) = each->modes[i];
    if (limb_is_tentacle(each) && each->length > WHIP * of->size)
        *PUSH(ctx, *to) = "tentacles";
    if (each->role == SINEW_TAIL && each->side == 0 && each->segment_count >= WAVE_JOINTS &&
        each->length > WHIP * of->size && of->bones[root->parent].kind == BONE_SPINE)
        *PUSH(ctx, *to) = span.y > 0.3f * each->length && last->frame.y.z > 0 ? "sting" : "tail";
    if (each->role == SINEW_TAIL && each->side == 0 && root->parent == HIPS_BONE &&
        bone_girth(root) > THICK_TAIL * of->size)
        *PUSH(ctx, *to) = "thick_tail";
    if (each->role == SINEW_ARM &&
        (limb_is_extra(each) || fabsf(root->start.x) + bone_girth(root) > BROAD * of->bones[HIPS_BONE].start.y))
        *PUSH(ctx, *to) = "burly";
    if (limb_has_mode(each, "grasp") && of->bones[of->bones[limb_root(each)].parent].frame.y.y > HANDY_SLOPE &&
        (!of->head_count || each->length > HANDY_REACH * bone_girth(&of->bones[of->heads[0].bone])))
        *PUSH(ctx, *to) = "handy";
    if (each->role != SINEW_LEG)
        return;
    if (fabsf(span.x) > SPRAWL * each->length)
        *PUSH(ctx, *to) = "sprawled";
    if (each->length < LONG_LEG * of->size && !each->stands_tall)
        *PUSH(ctx, *to) = "short_legs";
    if (bone_girth(root) > STOUT * each->length)
        *PUSH(ctx, *to) = "stout";
}

static bool has_long_neck(const body *of)
{
    float girths = 0;
    for (uint32_t b = of->head_count ? of->bones[of->heads[0].bone].parent : ROOT_BONE; of->bones[b].kind == BONE_NECK;
         b = of->bones[b].parent)
        girths += bone_length(&of->bones[b]) / bone_girth(&of->bones[b]);
    return girths > LONG_NECK;
}

static habitat habitat_of(const body *of, const motion_spec *motion, uint32_t legs)
{
    const clip_choice *idle = FIND(motion->clips, "idle");
    bool flies = some_limb_has(of, "flight");
    if (origin_has(&motion->from, "lives"))
        return (habitat)motion->lives;
    if (motion->floats && !legs)
        return flies ? LIVES_IN_AIR : LIVES_IN_WATER;
    return flies && idle && idle->source && idle->source->contact == SINEW_CONTACT_NONE &&
                   text_equal(idle->source->needs, "flight")
               ? LIVES_IN_AIR
               : LIVES_ON_GROUND;
}

names kinds_of_body(context *ctx, const body *of, names weapons, const motion_spec *motion)
{
    uint32_t legs = count_legs(of);
    habitat lives = habitat_of(of, motion, legs);
    bool aloft = lives != LIVES_ON_GROUND, flies = some_limb_has(of, "flight");
    const clip_choice *swim = FIND(motion->clips, "swim");
    const struct {
        const char *name;
        bool holds;
    } facts[] = {
        {"any", true},
        {"legs", legs > 0},
        {"legless", !legs},
        {"one_leg", legs == 1},
        {"two_legs", legs == 1 || legs == 2},
        {"four_legs", legs > 2 && legs <= 5},
        {"many_legs", legs > 5},
        {"floater", !legs && aloft},
        {"lying", !legs && !aloft},
        {"upright", legs && legs <= 2 && is_steep(of)},
        {"long_neck", has_long_neck(of)},
        {"heap", !legs && is_steep(of)},
        {"amphibian", legs && some_limb_has(of, "swim")},
        {"jointed", !legs && is_supple(of, WAVE_JOINTS, 0)},
        {"serpent", !legs && !aloft && FIND(motion->stance, "ripple") && is_supple(of, SERPENT_JOINTS, SERPENT_GIRTHS)},
        {"aloft", aloft},
        {"air", lives == LIVES_IN_AIR},
        {"water", lives == LIVES_IN_WATER},
        {"ground", !aloft || (lives == LIVES_IN_AIR && flies && legs)},
        {"swims", (aloft && !flies) || lives == LIVES_IN_WATER || some_limb_has(of, "swim") ||
                      (swim && swim->source && swim->source->contact == SINEW_CONTACT_NONE)},
        {"jaw", of->head_count && of->heads[0].jaw != NONE}};
    names kinds = weapons;
    for (uint32_t i = 0; i < COUNT_OF(facts); i++)
        if (facts[i].holds)
            *PUSH(ctx, kinds) = facts[i].name;
    for (uint32_t l = 0; l < of->limb_count; l++)
        add_limb_kinds(ctx, of, &of->limbs[l], &kinds);
    return kinds;
}

bool kinds_hold(names kinds, const char *wanted)
{
    for (size_t length; *wanted; wanted += length + strspn(wanted + length, " ")) {
        bool lacked = *wanted == '!', found = false;
        wanted += lacked;
        length = strcspn(wanted, " ");
        for (uint32_t i = 0; i < kinds.count; i++)
            found |= strlen(kinds.items[i]) == length && !strncmp(kinds.items[i], wanted, length);
        if (found == lacked)
            return false;
    }
    return true;
}

bool kinds_suit(names kinds, const kin_member *member)
{
    for (uint32_t i = 0; i < member->kinds.count; i++)
        if (kinds_hold(kinds, member->kinds.items[i]))
            return true;
    return false;
}
