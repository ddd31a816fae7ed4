/* From a channel's name to the controls that it drives. */
#include "base/text.h"
#include "compile/model/sockets.h"
#include "compile/motion/controls.h"
#include "compile/motion/curves.h"
#include "compile/motion/expression.h"
#include "compile/motion/kinds.h"
#include "compile/motion/legs.h"

static const char *const body_names[BODY_CONTROLS] = {
    "hips.shift", "hips.turn", "spine.turn", "chest.turn", "head.turn",   "jaw",        "lie",  "travel", "ripple",
    "level",      "squash",    "turn",       "body.shift", "body.travel", "head.press", "sink", "stance"};
static const uint32_t body_widths[BODY_CONTROLS] = {3, 3, 3, 3, 3, 1, 1, 3, 3, 1, 1, 1, 3, 3, 1, 1, 1};
static const char *const limb_names[LIMB_CONTROLS] = {
    "raise", "bend",  "wrist", "grip",  "shrug", "place", "foot",  "toes", "knee", "slack", "turn", "free", "stroke",
    "fan",   "reach", "close", "carry", "tuck",  "splay", "press", "curl", "hock", "wield", "hand", "aim",  "release"};
static const uint32_t limb_widths[LIMB_CONTROLS] = {3, 1, 3, 1, 2, 3, 3, 1, 1, 1, 3, 1, 3,
                                                    1, 1, 1, 1, 1, 1, 1, 2, 1, 1, 3, 3, 1};

enum {
    GROUP_ARM,
    GROUP_EXTRA_ARM,
    GROUP_LEG,
    GROUP_FRONT_LEG,
    GROUP_HIND_LEG,
    GROUP_TAIL,
    GROUP_TENTACLE,
    GROUP_FRONT_TENTACLE,
    GROUP_LEAD_LEG,
    GROUPS
};
static const char *const group_names[GROUPS] = {
    "arm", "extra_arm", "leg", "front_leg", "hind_leg", "tail", "any_tentacle", "front_tentacle", "lead_leg"};

static const char *const usual_modes[] = {"planted", "swim", "flight", "grasp"};

static uint32_t index_of(const char *word, const char *const *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (text_equal(words[i], word))
            return i;
    return NONE;
}

uint32_t controls_of_body(const char *name)
{
    return index_of(name, body_names, BODY_CONTROLS);
}

/* True if no leg stands further that way (1 forward, -1 back), and some leg stands less far. */
static bool is_end_leg(const body *of, const limb *leg, float way)
{
    bool ahead_of_some = false;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *other = &of->limbs[l];
        float lead =
            way * (of->bones[leg->end].start.z - (other->role == SINEW_LEG ? of->bones[other->end].start.z : 0));
        if (other->role != SINEW_LEG || other->rank == leg->rank)
            continue;
        if (lead < 0)
            return false;
        ahead_of_some = true;
    }
    return ahead_of_some;
}

static bool is_front_tentacle(const body *of, const limb *own)
{
    for (const limb *other = of->limbs; other < of->limbs + of->limb_count; other++)
        if (limb_is_tentacle(other) && other->side == own->side &&
            of->bones[other->first + 1].end.z > of->bones[own->first + 1].end.z)
            return false;
    return true;
}

static bool in_group(const body *of, const limb *each, uint32_t group)
{
    if (group == GROUP_ARM || group == GROUP_EXTRA_ARM)
        return each->role == SINEW_ARM && limb_has_mode(each, "grasp") &&
               limb_is_extra(each) == (group == GROUP_EXTRA_ARM);
    if (group == GROUP_TENTACLE || group == GROUP_FRONT_TENTACLE)
        return limb_is_tentacle(each) && (group == GROUP_TENTACLE || is_front_tentacle(of, each));
    if (group == GROUP_LEAD_LEG)
        return is_leg(each) && !legs_beyond(of, each, 1);
    if (group == GROUP_TAIL)
        return each->role == SINEW_TAIL && each->side == 0;
    return each->role == SINEW_LEG &&
           (group == GROUP_LEG || is_end_leg(of, each, group == GROUP_FRONT_LEG ? 1.0f : -1.0f));
}

static bool bone_has_name(const bone *each, const char *side, const char *name)
{
    if (!text_starts_with(each->name, side) || !text_starts_with(each->name + strlen(side), name))
        return false;
    const char *rest = each->name + strlen(side) + strlen(name);
    return strspn(rest, "0123456789") == strlen(rest) && (!*rest || !strpbrk(name, "0123456789"));
}

/* The others follow by rules of their own. */
static bool clips_turn(const bone *of)
{
    return of->kind != BONE_HELPER && of->kind != BONE_SOCKET && of->kind != BONE_FLESH && of->kind != BONE_FACE;
}

static bool mark_bones(const body *of, const char *name, float side, bool *found)
{
    bool any = false;
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        const bone *each = &of->bones[b];
        bool left = bone_has_name(each, "Left", name), right = bone_has_name(each, "Right", name),
             plain = bone_has_name(each, "", name);
        bool usable = clips_turn(each);
        found[b] = usable && (plain || (left && side >= 0) || (right && side <= 0));
        any |= usable && (plain || left || right);
    }
    found[ROOT_BONE] = false;
    return any;
}

static void list_bone_names(context *ctx, const body *of, names *to)
{
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        const bone *each = &of->bones[b];
        if (clips_turn(each) && !text_starts_with(each->name, "Right"))
            *PUSH(ctx, *to) = each->name + (text_starts_with(each->name, "Left") ? strlen("Left") : 0);
    }
}

void controls_find_bones(context *ctx, const body *of, const char *name, float side, place at, bool *found)
{
    if (mark_bones(of, name, side, found) || place_is_built_in(at))
        return;
    names known = {0};
    list_bone_names(ctx, of, &known);
    fail(ctx, at, "name.unknown", "unknown bone \"%s\"; %s", name, text_suggest(ctx, name, known.items, known.count));
}

static bool has_digit_bones(const body *of, uint32_t l)
{
    for (uint32_t b = of->limbs[l].first; b < of->bone_count && of->bones[b].limb == l; b++)
        if (of->bones[b].kind == BONE_DIGIT)
            return true;
    return false;
}

const char *controls_limb_lacks(const body *of, uint32_t l, uint32_t which, bool freed)
{
    const limb *each = &of->limbs[l];
    bool leg = each->role == SINEW_LEG;
    if (leg && (which == BEND || which == WRIST || which == SPLAY))
        return freed ? NULL : "an arm, or a leg that the channel \"free\" takes off duty";
    switch (which) {
    case RAISE:
    case PRESS:
    case CURL:
        return leg ? "a limb that is no leg" : NULL;
    case BEND:
        return each->segment_count < 2 ? "a limb with two long bones" : NULL;
    case WRIST:
        return each->end == NONE ? "a limb with a Hand" : NULL;
    case SHRUG:
        return leg || each->girdle == NONE ? "an arm with a Shoulder" : NULL;
    case GRIP:
    case FAN:
        return has_digit_bones(of, l) ? NULL : "a limb whose digits have bones";
    case REACH:
    case CLOSE:
        return each->role == SINEW_ARM && limb_has_mode(each, "grasp") ? NULL : "an arm with the mode \"grasp\"";
    case WIELD:
    case HAND:
    case AIM:
        return sockets_find_held(of, l) != NONE ? NULL : "an arm that holds something";
    case RELEASE_HAFT:
        return each->side != 0 && sockets_find_held(of, sockets_find_arm(of, -each->side)) != NONE
                   ? NULL
                   : "a second hand on a haft";
    case PLACE:
    case FOOT:
    case TOES:
    case KNEE:
    case HOCK:
    case CARRY:
    case TUCK:
    case SPLAY:
        return leg ? NULL : "a leg";
    default:
        return NULL;
    }
}

/* 1 for "left_arm", -1 for "right_arm" and 0 for "arm"; `bare` receives "arm". */
static float side_of_subject(const char *subject, const char **bare)
{
    float side = text_starts_with(subject, "left_") ? 1.0f : text_starts_with(subject, "right_") ? -1.0f : 0.0f;
    *bare = side != 0 ? strchr(subject, '_') + 1 : subject;
    return side;
}

static bool is_chosen(const body *of, const limb *each, const char *bare)
{
    uint32_t group = index_of(bare, group_names, GROUPS);
    return group != NONE ? in_group(of, each, group) : text_equal(each->name, bare) || limb_has_mode(each, bare);
}

uint32_t controls_find_limb(const body *of, const char *subject)
{
    const char *bare;
    float side = side_of_subject(subject, &bare);
    for (uint32_t l = 0; l < of->limb_count; l++)
        if (is_chosen(of, &of->limbs[l], bare) && side * of->limbs[l].side >= 0)
            return l;
    return NONE;
}

/* Adds the channel to `known` if it would move some limb of this body. */
static void offer_channel(context *ctx, const body *of, const char *subject, uint32_t which, names *known)
{
    const char *bare;
    float side = side_of_subject(subject, &bare);
    for (uint32_t l = 0; l < of->limb_count; l++) {
        if (is_chosen(of, &of->limbs[l], bare) && side * of->limbs[l].side >= 0 &&
            !controls_limb_lacks(of, l, which, false)) {
            *PUSH(ctx, *known) = text_format(ctx, "%s.%s", subject, limb_names[which]);
            return;
        }
    }
}

static names channels_of_subject(context *ctx, const body *of, const char *subject)
{
    names known = {0};
    bool bones[MOST_BONES];
    for (uint32_t which = 0; which < LIMB_CONTROLS; which++)
        offer_channel(ctx, of, subject, which, &known);
    for (uint32_t i = 0; i < BODY_CONTROLS; i++)
        if (text_starts_with(body_names[i], text_format(ctx, "%s.", subject)))
            *PUSH(ctx, known) = body_names[i];
    for (uint32_t i = 0; i < FACE_CHANNELS && text_equal(subject, "face"); i++)
        *PUSH(ctx, known) = face_channels[i].name;
    if (*subject && mark_bones(of, subject, 0, bones))
        *PUSH(ctx, known) = text_format(ctx, "%s.turn", subject);
    return known;
}

/* Those of the body, and those of its limbs and bones that end in `which`, which may be NONE. */
static names channels_with_ending(context *ctx, const body *of, uint32_t which)
{
    names known = {0}, bones = {0};
    for (uint32_t group = 0; which != NONE && group < GROUPS; group++)
        offer_channel(ctx, of, group_names[group], which, &known);
    for (uint32_t l = 0; which != NONE && l < of->limb_count; l++)
        if ((!l || of->limbs[l - 1].name != of->limbs[l].name) &&
            index_of(of->limbs[l].name, group_names, GROUPS) == NONE)
            offer_channel(ctx, of, of->limbs[l].name, which, &known);
    if (which == TURN)
        list_bone_names(ctx, of, &bones);
    for (uint32_t i = 0; i < bones.count; i++)
        *PUSH(ctx, known) = text_format(ctx, "%s.turn", bones.items[i]);
    for (uint32_t i = 0; i < BODY_CONTROLS; i++)
        *PUSH(ctx, known) = body_names[i];
    return known;
}

static _Noreturn void fail_unknown_channel(context *ctx, const body *of, const track_spec *track, const char *subject,
                                           uint32_t which)
{
    names known = channels_of_subject(ctx, of, subject);
    known = known.count ? known : channels_with_ending(ctx, of, which);
    fail(ctx, track->from.at, "name.unknown", "unknown channel or bone \"%s\"; %s", track->from.name,
         text_suggest(ctx, track->from.name, known.items, known.count));
}

/* Gives how many values the channel takes. */
static uint32_t bind_track(context *ctx, const body *of, channel made, channels *to)
{
    const char *name = made.track->from.name, *dot = strrchr(name, '.');
    made.control = controls_of_body(name);
    if (made.control != NONE) {
        *PUSH(ctx, *to) = made;
        return body_widths[made.control];
    }
    if (expression_channel(name))
        return expression_channel(name)->width;
    const char *subject = text_copy(ctx, name, dot ? (size_t)(dot - name) : strlen(name));
    const char *bare;
    float side = side_of_subject(subject, &bare);
    uint32_t which = dot ? index_of(dot + 1, limb_names, LIMB_CONTROLS) : NONE,
             group = index_of(bare, group_names, GROUPS);
    bool is_limb = group != NONE || index_of(bare, usual_modes, COUNT_OF(usual_modes)) != NONE, bones[MOST_BONES];
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *each = &of->limbs[l];
        bool chosen = is_chosen(of, each, bare);
        is_limb |= chosen;
        if (chosen && which != NONE && side * each->side >= 0)
            *PUSH(ctx, *to) =
                (channel){made.track, made.timing, limb_control(l, which), side == 0 ? l : NONE, made.signs};
    }
    if (is_limb && which != NONE)
        return limb_widths[which];
    bool is_bone = which == TURN && mark_bones(of, subject, 0, bones);
    if (!is_bone && !place_is_built_in(made.track->from.at))
        fail_unknown_channel(ctx, of, made.track, subject, which);
    for (uint32_t b = 0; is_bone && b < of->bone_count; b++)
        if (bones[b])
            *PUSH(ctx, *to) = (channel){made.track, made.timing, bone_control(of, b), NONE, made.signs};
    return 3;
}

void controls_bind(context *ctx, const character *who, const track_specs *tracks, timing kind, float last_frame,
                   channels *to)
{
    for (uint32_t i = 0; i < tracks->count; i++) {
        const track_spec *track = &tracks->items[i];
        uint32_t width = bind_track(ctx, who->body, (channel){track, kind, NONE, NONE, {1, 1, 1}}, to);
        if (kind == TIMING_HOLD)
            curves_check_hold(ctx, track, width);
        else if (kind == TIMING_KEYS)
            curves_check_keys(ctx, track, width, last_frame);
        else
            curves_check_waves(ctx, track, width);
    }
}

uint32_t controls_twin(const body *of, uint32_t l)
{
    const limb *own = &of->limbs[l];
    uint32_t twin = of->bones[of->bones[own->first].mirror].limb;
    for (uint32_t other = 0; twin == l && own->side != 0 && other < of->limb_count; other++) {
        const limb *each = &of->limbs[other];
        bool lone = of->bones[each->first].mirror == each->first;
        twin = lone && each->role == own->role && each->rank == own->rank && each->side == -own->side ? other : twin;
    }
    return twin;
}

/* What a mirror does to the values of a control that has no other side. */
static vec3 mirrored_signs(const body *of, uint32_t control)
{
    uint32_t which = limb_control_kind(of, control);
    if (control == HIPS_SHIFT || control == TRAVEL || control == BODY_SHIFT || control == BODY_TRAVEL ||
        control == HEADING || control == RIPPLE || which == PLACE || which == KNEE)
        return v3(-1, 1, 1);
    bool turns = control == HIPS_TURN || control == SPINE_TURN || control == CHEST_TURN || control == HEAD_TURN ||
                 control >= bone_control(of, 0) || which == TURN || which == RAISE || which == FOOT || which == WRIST;
    return turns ? v3(1, -1, -1) : v3(1, 1, 1);
}

void controls_mirror(const body *of, channels *bound)
{
    for (uint32_t i = 0; i < bound->count; i++) {
        channel *each = &bound->items[i];
        uint32_t l = limb_of_control(of, each->control), which = limb_control_kind(of, each->control);
        if (l == NONE || of->limbs[l].side == 0)
            each->signs = mirrored_signs(of, each->control);
        if (which != NONE)
            each->control = limb_control(controls_twin(of, l), which);
        else if (each->control >= bone_control(of, 0))
            each->control = bone_control(of, of->bones[each->control - bone_control(of, 0)].mirror);
        each->limb = each->limb == NONE ? NONE : controls_twin(of, each->limb);
    }
}
