/* Bends what is modelled under the floor until it rests on it: tails and necks come to lie along it, and arms swing up
 * whole, so that their joints keep their hinges. No bone changes its length. */
#include "compile/plan/sinking.h"

enum { HALVINGS = 16, SWINGS = 48, SWERVES = 10 };
static const float BEND_SHARE = 0.25f; /* of a chain's length: the radius of its curve onto the floor */
static const float BEND_GIRTHS = 4;    /* the least such radius, under which the skin would crease */
static const float BEND_JOINTS = 3, GENTLE_SLOPE = 20 * DEGREE;
static const float STEEPEST_RISE = 0.5f; /* the sine of the slope up to a thick part that lies further on */
static const float STEEP = 0.15f;        /* a bone with less of its length level than this has no heading */
static const float SWING = 4 * DEGREE;   /* the most in one step, as another part may then be the lowest */
static const float SWERVE = 4 * DEGREE;
static const float LEAST_GAP = 1.6f; /* radii: nearer than this, the slot between two limbs bites into them */
static const float ROOT_GIRTHS = 2;
static const float NEAR_ENOUGH = 0.02f; /* girths */

/* Bones in a row, and what is fixed to them. */
typedef struct chain {
    builder *b;
    uint32_t first, count;
    uint32_t part; /* of the limb, or of the neck's head */
    uint32_t head; /* the bone that ends a neck, and keeps the way that it faces; else NONE */
    floor_plane floor;
    float pressed; /* the share of its height that it is cut flat by */
} chain;

static bone *bone_of(const chain *of, uint32_t nth)
{
    return &of->b->out->body.bones[of->first + nth];
}

/* Which of the chain's bones carries the shape, `count` for the head, or NONE. Further limbs look after themselves. */
static uint32_t link_of(const chain *of, const shape *each)
{
    const bone *bones = of->b->out->body.bones;
    if (each->carve || bones[each->bone].limb != bones[of->first].limb)
        return NONE;
    uint32_t carrier = each->bone;
    while (bones[carrier].kind == BONE_DIGIT || bones[carrier].kind == BONE_TOES)
        carrier = bones[carrier].parent;
    return carrier == of->head ? of->count : carrier - of->first < of->count ? carrier - of->first : NONE;
}

static bool is_sunk(const chain *of)
{
    const shapes *all = &of->b->out->shapes;
    for (const shape *each = all->all.items; each < LIST_END(all->all); each++) {
        uint32_t n = link_of(of, each);
        if (n != NONE && shape_is_sunk(each, floor_under(all, each->part), of->pressed > 0 && n < of->count))
            return true;
    }
    return false;
}

/* A tail or a neck that goes on from the belly shares its flat. That is about a quarter of the trunk's radius deep, so
 * these are the ones over half as thick as the trunk. */
static float pressed_share(const bone *root, floor_plane floor)
{
    return floor.cuts && bone_girth(root) > 2 * floor.blend ? PRESSED_SHARE : 0;
}

/* The sole of what a part grows on is rounded for that part's bulk, and would wear a thin one away. */
static void give_own_sole(const chain *of)
{
    shapes *all = &of->b->out->shapes;
    if (!of->floor.cuts)
        return;
    float thinnest = of->floor.blend;
    for (const shape *each = all->all.items; each < LIST_END(all->all); each++)
        if (link_of(of, each) != NONE)
            thinnest = lesser(thinnest, v3_least(each->radii) * lesser(each->taper, 1));
    for (uint32_t i = of->part; i != NONE; i = all->parts.items[i].parent) {
        part *each = &all->parts.items[i];
        if (i != of->part && each->sole > -FAR)
            break;
        each->sole = of->floor.height;
        each->sole_blend = thinnest / 2;
        each->escapes_sole = true;
    }
}

/* Away from the body: the way to go for a bone that points straight down. */
static vec3 outward(const chain *of)
{
    const bone *root = bone_of(of, 0), *seat = &of->b->out->body.bones[root->parent];
    if (of->head != NONE)
        return AXIS_Z;
    vec3 from_seat = v3_level(v3_sub(root->start, v3_mix(seat->start, seat->end, 0.5f)));
    if (of->b->out->body.limbs[root->limb].side != 0)
        return v3_unit_or(v3_step(from_seat, AXIS_X, of->b->out->body.limbs[root->limb].side * bone_girth(root)),
                          AXIS_X);
    return from_seat.z > bone_girth(seat) / 2 ? AXIS_Z : v3_scale(AXIS_Z, -1);
}

static vec3 heading_or(vec3 aim, vec3 fallback)
{
    return v3_length(v3_level(aim)) < STEEP ? fallback : v3_unit(v3_level(aim));
}

/* No turn can lift a limb's root, so one that starts under the floor moves up into the body. */
static void lift_root(const chain *of)
{
    const bone *root = bone_of(of, 0);
    float by = of->floor.height + (1 - 2 * of->pressed) * bone_girth(root) - root->start.y;
    if (root->start.y < of->floor.height + bone_girth(root) / 2)
        carry_bone(of->b, of->first, NO_TURN, v3(0, by, 0));
}

/* The height at which each joint lies once the flesh round it rests on the floor. */
static void find_rests(const chain *of, const vec3 *headings, float *rests)
{
    const shapes *all = &of->b->out->shapes;
    for (uint32_t n = 0; n <= of->count; n++)
        rests[n] = of->floor.height;
    for (const shape *each = all->all.items; each < LIST_END(all->all); each++) {
        uint32_t n = link_of(of, each);
        /* Digits and the rays of a fin are parts of their own, and the last joint swings them clear. */
        if (n == NONE || (of->head == NONE && each->part != of->part))
            continue;
        const bone *on = n < of->count ? bone_of(of, n) : &of->b->out->body.bones[of->head];
        affine level = affine_from(n < of->count ? quat_between(on->frame.y, headings[n]) : NO_TURN, v3(0, 0, 0));
        shape lying = *each;
        lying.frame.origin = v3_sub(each->frame.origin, on->start);
        lying.frame = affine_mul(&level, &lying.frame);
        /* A neck is part of the trunk, so a thin one must keep clear of the trunk's rounded sole. */
        floor_plane floor = floor_under(all, each->part);
        floor.height += 2 * v3_least(each->radii) < floor.blend ? floor.blend : 0;
        for (uint32_t which = 0; which < 2; which++) {
            shape_cap cap = shape_cap_of(&lying, which);
            uint32_t joint = n + (n < of->count && v3_dot(cap.centre, headings[n]) > bone_length(on) / 4);
            bool is_long_bone = n < of->count && each->name == on->name;
            rests[joint] = greater(rests[joint], cap_depth(cap, floor, is_long_bone ? of->pressed : 0));
        }
    }
    for (uint32_t n = of->count; n-- > 1;)
        rests[n] = greater(rests[n], rests[n + 1] - STEEPEST_RISE * bone_length(bone_of(of, n)));
}

/* The sine of the steepest way down for a bone that starts `height` over where its end would rest, such that the bones
 * after it can level out along an arc. */
static float steepest_descent(float height, float length, float bend_radius)
{
    float low = clamp(height / length, -1, 0), high = clamp(height / length, -1, 1);
    for (uint32_t round = 0; round < HALVINGS && height > 0; round++) {
        float fall = (low + high) / 2;
        bool fits = height - fall * length / 2 >= bend_radius * (1 - sqrtf(1 - square(fall)));
        *(fits ? &low : &high) = fall;
    }
    return low;
}

/* Wide enough for the chain's length, for its girth, and for several joints to share the bend from this slope. */
static float bend_radius_of(const bone *each, float chain_length, float fall)
{
    float slope = greater(PI / 2 - arc_cosine(fall), GENTLE_SLOPE);
    return greater(greater(BEND_SHARE * chain_length, BEND_GIRTHS * bone_girth(each)),
                   BEND_JOINTS * bone_length(each) / slope);
}

/* A curl that passes through straight down turns back on itself; on the floor it goes on the way that it went. */
static void find_headings(const chain *of, vec3 *headings)
{
    vec3 before = outward(of);
    float way = 1;
    for (uint32_t n = 0; n < of->count; n++) {
        vec3 aim = bone_of(of, n)->frame.y;
        headings[n] = heading_or(v3_scale(aim, way), before);
        if (n && aim.y + bone_of(of, n - 1)->frame.y.y < -1 && v3_dot(headings[n], before) < 0) {
            way = -way;
            headings[n] = v3_scale(headings[n], -1);
        }
        before = headings[n];
    }
}

/* How much room a ball of one of a pair of limbs has from the midline, and from the other limbs on its side. */
static float room_at(const chain *of, vec3 centre, float radius)
{
    const body *whole = &of->b->out->body;
    uint32_t own = bone_of(of, 0)->limb;
    float side = whole->limbs[own].side, room = side * centre.x - LEAST_GAP * radius;
    for (const bone *other = whole->bones; other < whole->bones + whole->bone_count; other++) {
        if (other->limb == NONE || other->limb == own || whole->limbs[other->limb].side * side < 0 ||
            other->end.y < of->floor.height || skeleton_descends(whole, (uint32_t)(other - whole->bones), of->first))
            continue;
        vec3 nearest = segment_nearest(other->start, other->end, centre);
        room = lesser(room, v3_distance(centre, nearest) - LEAST_GAP * (radius + bone_girth(other)));
    }
    return room;
}

/* Limbs that were modelled one over another would cross on the floor. Gives the least turn about the vertical that
 * keeps the bone, and the way ahead of it, clear; or else the turn with the most room. */
static float find_swerve(const chain *of, const bone *each, vec3 aim)
{
    float side = of->b->out->body.limbs[each->limb].side, best = 0, most_room = -FAR;
    for (int tried = 0; tried <= 2 * SWERVES && most_room < 0; tried++) {
        int steps = tried % 2 ? (tried + 1) / 2 : -tried / 2;
        float angle = side * SWERVE * (float)steps, room = FAR;
        vec3 way = v3_scale(quat_rotate(quat_about(AXIS_Y, angle), aim), bone_length(each));
        for (uint32_t halves = 2; halves <= 4; halves++)
            room = lesser(room, room_at(of, v3_step(each->start, way, (float)halves / 2), bone_girth(each)));
        best = room > most_room ? angle : best;
        most_room = greater(most_room, room);
    }
    return best;
}

/* Gives the length of the chain before the first joint that rests on the floor. */
static float lay_along_floor(const chain *of)
{
    vec3 headings[MOST_BONES];
    float falls[MOST_BONES], rests[MOST_BONES + 1], length = 0, passed = 0, hanging = FAR;
    for (uint32_t n = 0; n < of->count; n++) {
        falls[n] = -bone_of(of, n)->frame.y.y;
        length += bone_length(bone_of(of, n));
    }
    find_headings(of, headings);
    find_rests(of, headings, rests);
    bool is_paired = of->head == NONE && of->b->out->body.limbs[bone_of(of, 0)->limb].side != 0;
    quat whole = NO_TURN;
    float swerve = 0;
    for (uint32_t n = 0; n < of->count; n++) {
        const bone *each = bone_of(of, n);
        float bend_radius = n + 1 < of->count ? bend_radius_of(each, length, falls[n]) : 0;
        float fall = lesser(falls[n], steepest_descent(each->start.y - rests[n + 1], bone_length(each), bend_radius));
        vec3 aim = v3_step(v3_scale(headings[n], sqrtf(greater(1 - square(fall), 0))), AXIS_Y, -fall);
        /* Near their roots, limbs merge. */
        if (is_paired && passed > ROOT_GIRTHS * bone_girth(bone_of(of, 0)))
            swerve += find_swerve(of, each, quat_rotate(quat_about(AXIS_Y, swerve), aim));
        quat turn = quat_between(each->frame.y, quat_rotate(quat_about(AXIS_Y, swerve), aim));
        carry_bone(of->b, of->first + n, turn, v3(0, 0, 0));
        whole = quat_mul(turn, whole);
        passed += bone_length(each);
        if (each->end.y < rests[n + 1] + bone_girth(each) / 4)
            hanging = lesser(hanging, passed);
    }
    if (of->head != NONE)
        carry_bone(of->b, of->head, quat_inverse(whole), v3(0, 0, 0));
    return hanging < passed ? hanging : 0;
}

/* How far the deepest cap of the links from `first_link` on must rise, and where it is. The root's own cap is left out,
 * as no turn lifts it. */
static float deepest_cap(const chain *of, uint32_t first_link, vec3 *centre)
{
    const shapes *all = &of->b->out->shapes;
    const bone *root = first_link < of->count ? bone_of(of, first_link) : NULL;
    float deepest = 0;
    for (const shape *each = all->all.items; each < LIST_END(all->all); each++) {
        uint32_t n = link_of(of, each);
        for (uint32_t which = 0; n != NONE && n >= first_link && which < 2; which++) {
            shape_cap cap = shape_cap_of(each, which);
            float depth = cap_depth(cap, of->floor, of->pressed);
            if (depth > deepest && (!root || v3_distance(cap.centre, root->start) > greater(depth, bone_girth(root)))) {
                deepest = depth;
                *centre = cap.centre;
            }
        }
    }
    return deepest;
}

/* Turns one joint, and so all that follows it, up until nothing there is under the floor. */
static void swing_up(const chain *of, uint32_t link)
{
    const bone *root = bone_of(of, link);
    vec3 centre = {0}, axis = {0};
    for (uint32_t round = 0; round < SWINGS; round++) {
        float depth = deepest_cap(of, link, &centre);
        if (depth < NEAR_ENOUGH * bone_girth(root))
            return;
        vec3 lever = v3_sub(centre, root->start);
        axis = round ? axis : v3_cross(heading_or(v3_unit(lever), outward(of)), AXIS_Y);
        carry_bone(of->b, of->first + link, quat_about(axis, lesser(1.05f * depth / v3_length(v3_level(lever)), SWING)),
                   v3(0, 0, 0));
    }
}

static void lay_limb(builder *b, const placed_limb *placed)
{
    limb *own = &b->out->body.limbs[placed->limb];
    floor_plane floor = floor_under(&b->out->shapes, placed->part);
    bool lies = own->role == SINEW_TAIL;
    chain bones = {b,
                   own->first,
                   limb_last(own) + 1 - own->first,
                   placed->part,
                   NONE,
                   floor,
                   lies ? pressed_share(&b->out->body.bones[own->first], floor) : 0};
    if (own->role == SINEW_LEG || !is_sunk(&bones))
        return;
    context_heed_cancel(b->ctx);
    give_own_sole(&bones);
    lift_root(&bones);
    if (lies)
        own->hanging_length = lay_along_floor(&bones);
    /* Fins and digits reach past the last joint. */
    swing_up(&bones, lies ? bones.count - 1 : 0);
}

static void lay_neck(builder *b, const head *on)
{
    const bone *bones = b->out->body.bones;
    uint32_t first = on->bone, head_part = b->bone_parts[on->bone];
    while (bones[first].parent + 1 == first && bones[first - 1].kind == BONE_NECK)
        first--;
    chain neck = {b, first, on->bone - first, head_part, on->bone, floor_under(&b->out->shapes, head_part), 0};
    neck.pressed = pressed_share(&bones[first], neck.floor);
    if (!is_sunk(&neck))
        return;
    /* A head that is a file of its own has no part. */
    if (head_part != b->bone_parts[bones[on->bone].parent])
        give_own_sole(&neck);
    if (neck.count)
        lay_along_floor(&neck);
    vec3 centre = {0};
    neck.pressed = neck.floor.cuts ? PRESSED_SHARE : 0;
    float depth = deepest_cap(&neck, neck.count, &centre);
    if (depth > NEAR_ENOUGH * bone_girth(&bones[on->bone])) {
        carry_bone(b, on->bone, NO_TURN, v3(0, depth, 0));
        sinking_tell_lifted(b, bones[on->bone].name, bones[on->bone].at, depth);
    }
}

void laying_rest_on_floor(builder *b, uint32_t first_flesh)
{
    const body *of = &b->out->body;
    if (!builder_stands(b))
        return;
    for (uint32_t h = 0; h < of->head_count; h++)
        lay_neck(b, &of->heads[h]);
    /* Pairs swerve round what lies on the midline, so that comes first. */
    for (uint32_t paired = 0; paired < 2; paired++)
        for (uint32_t i = 0; i < b->limbs.count; i++)
            if ((b->limbs.items[i].scope.side != 0) == paired)
                lay_limb(b, &b->limbs.items[i]);
    sinking_lift_flesh(b, first_flesh);
    sinking_tell_of_bones(b, first_flesh);
}
