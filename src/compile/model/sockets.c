#include "compile/model/sockets.h"

#include "base/text.h"

typedef struct socketing {
    context *ctx;
    const spec *creature;
    const char *const *aliases;
    uint32_t alias_count;
    body *body;
} socketing;

uint32_t sockets_find_arm(const body *of, float side)
{
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *each = &of->limbs[l];
        if (each->role == SINEW_ARM && !limb_is_extra(each) && each->side == side && each->end != NONE &&
            limb_has_mode(each, "grasp"))
            return l;
    }
    return NONE;
}

uint32_t sockets_find_held(const body *of, uint32_t limb_index)
{
    for (uint32_t b = 0; limb_index != NONE && b < of->bone_count; b++)
        if (of->bones[b].kind == BONE_SOCKET && of->bones[b].limb == limb_index && of->bones[b].radius.x > 0)
            return b;
    return NONE;
}

/* A grip's +Y runs out past the thumb, as a blade does, and its +Z the way the fingers point. */
static affine frame_of_grip(const bone *hand)
{
    vec3 blade = v3_scale(hand->frame.x, -1);
    return (affine){v3_cross(blade, hand->frame.y), blade, hand->frame.y, bone_grip(hand)};
}

static void put_socket(body *to, const char *name, place at, uint32_t parent, affine frame)
{
    const bone *above = &to->bones[parent];
    frame.x = v3_cross(frame.y, frame.z);
    to->bones[to->bone_count] =
        (bone){name,         at,
               BONE_SOCKET,  parent,
               above->limb,  to->bone_count,
               frame.origin, v3_step(frame.origin, frame.y, greater(bone_girth(above), 0.01f * to->size)),
               frame,        .hinge = frame.x};
    to->bone_count++;
}

static uint32_t find_bone(const socketing *in, const char *name)
{
    for (uint32_t b = 0; b < in->alias_count; b++)
        if (text_equal(in->aliases[b], name))
            return b;
    return skeleton_find_bone(in->body, name);
}

static void add_socket(const socketing *in, const char *name, place at, uint32_t parent, affine frame)
{
    static const char *const mesh_nodes[] = {"skin", "pieces", "tongue", "membrane", "eyelids", "fur", "gear"};
    const budget_spec *budget = &in->creature->budget;
    uint32_t most = origin_has(&budget->from, "bones") && !in->creature->mesh.file ? budget->bones : MOST_BONES;
    if (in->body->bone_count >= most)
        fail(in->ctx, at, "budget.bones", "\"%s\" would be bone %u, past the %s of %u; %s", name,
             in->body->bone_count + 1, most < MOST_BONES ? "budget" : "limit", most,
             most < MOST_BONES ? "raise budget.bones" : "use fewer sockets, limbs or bones in digits");
    bool taken = find_bone(in, name) != NONE;
    for (uint32_t i = 0; i < COUNT_OF(mesh_nodes); i++)
        taken |= text_equal(name, mesh_nodes[i]);
    if (taken)
        fail(in->ctx, at, "name.taken", "the name \"%s\" is taken; rename this socket", name);
    put_socket(in->body, name, at, parent, frame);
}

/* The bone's own frame is mirrored on the right, so that one entry serves both sides. */
static affine frame_on_bone(const bone *on, const socket_spec *written)
{
    vec2 radii = {mix(on->radius.x, on->end_radius.x, clamp(written->along, 0, 1)),
                  mix(on->radius.y, on->end_radius.y, clamp(written->along, 0, 1))};
    affine made = affine_turned(&on->frame, quat_from_degrees(written->turn));
    vec3 offset = v3_mul(written->offset, v3(radii.x, (radii.x + radii.y) / 2, radii.y));
    made.origin = v3_add(v3_mix(on->start, on->end, written->along), affine_direction(&on->frame, offset));
    return made;
}

static _Noreturn void fail_unknown_bone(const socketing *in, const socket_spec *written)
{
    names known = {0};
    for (uint32_t b = 0; b < in->body->bone_count; b++)
        *PUSH(in->ctx, known) = b < in->alias_count && in->aliases[b] ? in->aliases[b] : in->body->bones[b].name;
    fail(in->ctx, origin_place(&written->from, "on"), "name.unknown", "unknown bone \"%s\"; %s", written->on,
         text_suggest(in->ctx, written->on, known.items, known.count));
}

static void add_on_bone(const socketing *in, const socket_spec *written)
{
    static const char *const sides[] = {"", "Left", "Right"};
    uint32_t before = in->body->bone_count;
    for (uint32_t s = 0; s < COUNT_OF(sides); s++) {
        uint32_t b = find_bone(in, text_format(in->ctx, "%s%s", sides[s], written->on));
        if (b == NONE)
            continue;
        add_socket(in, text_format(in->ctx, "%s%s", sides[s], written->from.name), written->from.at, b,
                   frame_on_bone(&in->body->bones[b], written));
        if (!s)
            return;
    }
    if (in->body->bone_count == before)
        fail_unknown_bone(in, written);
}

static bool asks_for_grip(const socket_spec *written)
{
    return !written->on && (text_equal(written->from.name, sockets_name_in_hand(1)) ||
                            text_equal(written->from.name, sockets_name_in_hand(-1)));
}

static void add_in_hand(const socketing *in, float side)
{
    const spec *creature = in->creature;
    const char *name = sockets_name_in_hand(side), *word = side < 0 ? "right" : "left";
    const held_spec *thing = side < 0 ? &creature->holds.right : &creature->holds.left;
    const socket_spec *written = FIND(creature->sockets, name);
    bool holds = thing->from.name && !creature->mesh.file;
    if (holds && written)
        fail(in->ctx, written->from.at, "key.conflict", "%s is where \"holds\" puts what is in the %s hand; %s", name,
             word, "remove one of the two, or rename this socket");
    uint32_t l = sockets_find_arm(in->body, side);
    /* A body whose head is a file of its own has one whatever its budget. */
    bool usual = side < 0 && l != NONE && !written && creature->motion.jaw == JAW_HEAD && !creature->mesh.file;
    if (!holds && !usual && !(written && asks_for_grip(written)))
        return;
    place at = holds ? thing->from.at : written ? written->from.at : origin_place(&creature->motion.from, "jaw");
    if (l == NONE)
        fail(
            in->ctx, at, "gear.no_hand",
            "this body has no %s arm that can hold; add a limb whose role is arm and whose modes have \"grasp\", or %s",
            word, holds ? "remove this" : "name a bone in \"on\"");
    const bone *hand = &in->body->bones[in->body->limbs[l].end];
    affine frame = frame_of_grip(hand);
    if (written) {
        vec3 moved = affine_point(&frame, v3_scale(written->offset, bone_girth(hand)));
        frame = affine_turned(&frame, quat_from_degrees(written->turn));
        frame.origin = moved;
        usage_mark_keys(&written->from, "along", USAGE_IGNORED,
                        "with no \"on\" this socket is in the grip; move it with \"offset\"");
    }
    add_socket(in, name, at, in->body->limbs[l].end, frame);
}

void sockets_add_written(context *ctx, const spec *creature, const char *const *aliases, body *to)
{
    const socketing in = {ctx, creature, aliases, aliases ? to->bone_count : 0, to};
    add_in_hand(&in, -1);
    add_in_hand(&in, 1);
    for (const socket_spec *each = creature->sockets.items; each < LIST_END(creature->sockets); each++) {
        if (!each->on && !asks_for_grip(each))
            fail(ctx, each->from.at, "key.missing", "\"%s\" lacks the key \"on\"; name the bone that carries it",
                 each->from.name);
        if (each->on)
            add_on_bone(&in, each);
    }
}

void sockets_add_spare(const spec *creature, body *to)
{
    uint32_t l = sockets_find_arm(to, -1);
    if (l != NONE && to->bone_count < creature->budget.bones &&
        skeleton_find_bone(to, sockets_name_in_hand(-1)) == NONE)
        put_socket(to, sockets_name_in_hand(-1), to->limbs[l].at, to->limbs[l].end,
                   frame_of_grip(&to->bones[to->limbs[l].end]));
}
