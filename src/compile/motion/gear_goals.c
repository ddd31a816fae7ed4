#include "compile/motion/gear_goals.h"

#include "compile/motion/joints.h"
#include "compile/motion/wield.h"

/* Lengths are shares of the body's size. */
static const float ROOM = 0.007f; /* that a thing keeps, as solids only stand for the skin */
static const float PUSH_GIVE = 0.003f, HAFT_GIVE = 0.002f, DRAPE_GIVE = 0.045f;
static const float SEEN_BURIAL = 0.02f; /* with that room, and a ball's own slack */
static const float PAST_FIST = 1.7f;    /* times as far from the wrist as the grip is */
static const float HAFT_TURN_GIVE = 9 * DEGREE, TOPPLE_GIVE = 18 * DEGREE;

/* A held thing as it is placed, with a capsule that holds its balls. */
typedef struct placed_thing {
    const gear_held *own;
    vec3 centres[MOST_GEAR_BALLS], groups[MOST_GEAR_BALLS / GEAR_BALLS_A_GROUP];
    vec3 from, to;
    float radius;
} placed_thing;

typedef struct touching {
    const solver *solver;
    void (*push)(void *data, solver_contact contact);
    void *data;
    bool mutual; /* each takes half, whatever it is */
} touching;

static void place_thing(const solver *in, const gear_held *own, placed_thing *made)
{
    const affine *frame = &own->first.frame;
    affine by = affine_from(in->placed[own->socket].turn, v3(0, 0, 0));
    by.origin = posed_point(in->rig, in->placed, own->socket, v3(0, 0, 0));
    float low = 0, high = 0;
    made->own = own;
    made->radius = 0;
    for (uint32_t i = 0; i < own->balls.count; i++) {
        const gear_ball *ball = &own->balls.items[i];
        vec3 local = affine_local(frame, ball->centre);
        made->centres[i] = affine_point(&by, ball->centre);
        made->radius = greater(made->radius, v3_length(v3_level(local)) + ball->radius);
        low = lesser(low, local.y);
        high = greater(high, local.y);
    }
    for (uint32_t g = 0; g < own->groups.count; g++)
        made->groups[g] = affine_point(&by, own->groups.items[g].centre);
    made->from = affine_point(&by, v3_step(frame->origin, frame->y, low));
    made->to = affine_point(&by, v3_step(frame->origin, frame->y, high));
}

static float distance_from(const placed_thing *thing, vec3 point)
{
    return v3_distance(point, segment_nearest(thing->from, thing->to, point)) - thing->radius;
}

/* A hand that holds it is meant to touch it. A limb that is solved later gives way
 * then. */
static bool is_in_the_way(const solver *in, const gear_held *thing, uint32_t b)
{
    const bone *each = &in->rig->bones[b];
    if (each->kind == BONE_DIGIT || each->limb == NONE)
        return each->kind != BONE_DIGIT;
    const limb *own = &in->rig->limbs[each->limb];
    if (each->limb == thing->first.limb)
        return b < own->end;
    if (each->limb == thing->second.limb && b >= own->end)
        return false;
    return !limb_is_extra(own) || in->joints[own->first].free;
}

/* The thing gives way to the trunk, a head and a leg; a tail or a further arm gives way to it. */
static void push_apart(const touching *to, uint32_t socket, uint32_t b, vec3 point, vec3 way, float depth)
{
    const solver *in = to->solver;
    uint32_t l = in->rig->bones[b].limb;
    float weight = 1 / square(PUSH_GIVE * in->rig->size);
    float yielding = l == NONE || in->rig->limbs[l].role == SINEW_LEG || b <= in->rig->limbs[l].first ? 0
                     : limb_is_extra(&in->rig->limbs[l])                                              ? 1
                                                                                                      : 0.5f;
    yielding = to->mutual ? 0.5f : yielding;
    if (yielding < 1)
        to->push(to->data, (solver_contact){socket, point, way, depth * (1 - yielding), weight});
    if (yielding > 0)
        to->push(to->data, (solver_contact){b, point, v3_scale(way, -1), depth * yielding, weight});
}

static void keep_out_of(const touching *to, const placed_thing *thing, const solid *flesh, uint32_t b)
{
    const solver *in = to->solver;
    float room = ROOM * in->rig->size;
    float bulk = v3_most(flesh->half) + room + in->margin;
    const vec3 centre = posed_point(in->rig, in->placed, b, flesh->centre);
    uint32_t near = 0; /* a bit for each group */
    for (uint32_t g = 0, count = distance_from(thing, centre) < bulk ? thing->own->groups.count : 0; g < count; g++) {
        vec3 apart = v3_sub(thing->groups[g], centre);
        near |= (uint32_t)(v3_dot(apart, apart) < square(bulk + thing->own->groups.items[g].radius)) << g;
    }
    if (!near)
        return;
    const placed_solid placed = clearance_place(in->rig, in->placed, flesh, b);
    float deepest = -in->margin;
    vec3 point = {0}, way = {0};
    const gear_grip *hand = in->rig->bones[b].limb == thing->own->first.limb ? &thing->own->first : &thing->own->second;
    /* Balls make a board seem thick, and it lies close by its own arm. */
    bool close_by = thing->own->spec->kind == GEAR_SHIELD && in->rig->bones[b].limb == thing->own->first.limb;
    uint32_t fist = hand->limb != NONE && in->rig->limbs[hand->limb].end == b + 1 ? b + 1 : NONE;
    for (uint32_t i = 0; i < thing->own->balls.count; i++) {
        if (!(near >> i / GEAR_BALLS_A_GROUP & 1))
            continue;
        /* What is in a fist cannot get further from its wrist. */
        if (fist != NONE && v3_distance(thing->centres[i], in->placed[fist].at) <
                                v3_distance(hand->frame.origin, in->rig->bones[fist].start) * PAST_FIST)
            continue;
        vec3 out;
        float reach = close_by ? 0 : thing->own->balls.items[i].radius + room,
              depth = reach + clearance_point_depth(&placed, thing->centres[i], reach - deepest, &out);
        if (depth > deepest) {
            deepest = depth;
            point = thing->centres[i];
            way = out;
        }
    }
    if (deepest > -in->margin)
        push_apart(to, thing->own->socket, b, point, way, deepest);
}

static void keep_apart(const touching *to, const placed_thing *first, const placed_thing *second)
{
    const solver *in = to->solver;
    float deepest = -in->margin;
    vec3 point = {0}, other = {0};
    for (uint32_t i = 0; i < first->own->balls.count; i++) {
        float radius = first->own->balls.items[i].radius;
        if (distance_from(second, first->centres[i]) > radius + in->margin)
            continue;
        for (uint32_t k = 0; k < second->own->balls.count; k++) {
            float depth =
                radius + second->own->balls.items[k].radius - v3_distance(first->centres[i], second->centres[k]);
            point = depth > deepest ? first->centres[i] : point;
            other = depth > deepest ? second->centres[k] : other;
            deepest = greater(deepest, depth);
        }
    }
    if (deepest > -in->margin)
        push_apart(to, first->own->socket, second->own->socket, point, v3_unit(v3_sub(point, other)), deepest);
}

static void hold_haft(solver *in, const gear_held *thing)
{
    const body *of = in->rig;
    uint32_t first = of->limbs[thing->first.limb].end, second = of->limbs[thing->second.limb].end;
    float share = square(square(in->pose->goals[thing->second.limb].on_haft)),
          weight = share / square(HAFT_GIVE * of->size);
    if (share <= 0)
        return;
    vec3 hand = posed_point(of, in->placed, second, thing->second.frame.origin),
         haft = wield_second_point(of, in->placed, thing), middle = v3_mix(hand, haft, 0.7f);
    solver_pull_to(in, second, hand, middle, weight);
    solver_pull_to(in, first, haft, middle, weight / 8);
    solver_align(in, second, quat_rotate(in->placed[second].turn, thing->second.frame.y),
                 quat_rotate(in->placed[first].turn, thing->first.frame.y), share / square(HAFT_TURN_GIVE));
}

static void touch_all(const character *who, const touching *to)
{
    const solver *in = to->solver;
    placed_thing things[2];
    for (uint32_t t = 0; t < who->gear.held.count; t++) {
        const gear_held *own = &who->gear.held.items[t];
        place_thing(in, own, &things[t]);
        for (uint32_t b = HIPS_BONE; b < in->rig->bone_count; b++)
            if (v3_least(who->flesh.solids[b].half) > 0 && is_in_the_way(in, own, b))
                keep_out_of(to, &things[t], &who->flesh.solids[b], b);
        for (const bulge *each = who->bulges.items; each < LIST_END(who->bulges); each++)
            if (is_in_the_way(in, own, each->bone))
                keep_out_of(to, &things[t], &each->flesh, each->bone);
        if (t)
            keep_apart(to, &things[0], &things[t]);
    }
}

void gear_goals_touch(const character *who, const solver *in, void (*push)(void *data, solver_contact contact),
                      void *data)
{
    touch_all(who, &(touching){in, push, data, true});
}

static void push_in_solve(void *data, solver_contact contact)
{
    solver_push(data, contact);
}

/* A body that lies lets each end down, with a pull that is the same at any height. */
static void lay_down(solver *in, const gear_held *thing, float share)
{
    const bone *socket = &in->rig->bones[thing->socket];
    const vec3 ends[] = {socket->start, socket->end};
    float give = DRAPE_GIVE * in->rig->size;
    for (uint32_t i = 0; i < COUNT_OF(ends); i++) {
        vec3 point = posed_point(in->rig, in->placed, thing->socket, ends[i]);
        solver_pull(in, thing->socket, point, AXIS_Y, -point.y, share / square(give) / (1 + fabsf(point.y) / give));
    }
}

void gear_goals_add(const character *who, solver *in, bool grounded)
{
    /* These are never quite met, and would move a solved pose again. */
    float lying = grounded && who->leg_count ? square(square(in->pose->lie)) * (1 - in->pose->given) : 0;
    touch_all(who, &(touching){in, push_in_solve, in});
    for (uint32_t t = 0; lying > 0 && t < who->gear.held.count; t++)
        lay_down(in, &who->gear.held.items[t], lying);
    if (lying > 0)
        gear_goals_topple(who, in, lying / square(TOPPLE_GIVE));
    for (const gear_held *thing = who->gear.held.items; thing < LIST_END(who->gear.held); thing++)
        if (thing->second.limb != NONE)
            hold_haft(in, thing);
}

void gear_goals_topple(const character *who, solver *in, float weight)
{
    for (const gear_held *thing = who->gear.held.items; thing < LIST_END(who->gear.held); thing++) {
        const quat turn = in->placed[thing->socket].turn;
        vec3 face = quat_rotate(turn, thing->first.frame.x), haft = quat_rotate(turn, thing->first.frame.y);
        if (gear_is_flat(thing))
            solver_align(in, thing->socket, face, v3(0, face.y < 0 ? -1.0f : 1.0f, 0), weight);
        else
            solver_align(in, thing->socket, haft, v3_unit_or(v3_level(haft), face), weight);
    }
}

static void note_depth(void *data, solver_contact contact)
{
    float *deepest = data;
    *deepest = greater(*deepest, 2 * contact.depth);
}

float gear_goals_burial(context *ctx, const character *who, const take *of)
{
    float deepest = 0;
    if (!who->gear.held.count)
        return 0;
    scratch_mark mark = scratch_begin(ctx);
    const solver in = joints_make_solver(ctx, who, JOINTS_ALL);
    for (uint32_t f = 0; f < of->frame_count; f++) {
        context_heed_cancel(ctx);
        pose_place(who->body, &of->frames[f], in.placed);
        gear_goals_touch(who, &in, note_depth, &deepest);
    }
    scratch_rewind(ctx, mark);
    return deepest / (SEEN_BURIAL * who->body->size);
}
