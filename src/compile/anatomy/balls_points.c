/* Places the ends of bones along chains of balls. */
#include "compile/anatomy/finders.h"

enum { MOST_JOINTS_BETWEEN_LIMBS = 7, MOST_NECK_JOINTS = 5, MOST_TAIL_JOINTS = 13 };
/* In a ball's radii: it is kept as a joint for a loss over LEAST_LOSS, in which a change of radius counts SWELL_LOSS
 * and room counts ROOM_LOSS, from LEAST_ROOM up to MOST_ROOM. */
static const float LEAST_LOSS = 0.15f, SWELL_LOSS = 0.5f, ROOM_LOSS = 0.06f, LEAST_ROOM = 0.6f, MOST_ROOM = 3;
/* In skull radii: how far from its centre a head turns, and its thickest neck; then, for a head that is all the body,
 * how far back its spine starts, and that spine's radii. */
static const float HEAD_PIVOT = 0.55f, THICKEST_NECK = 0.72f, INNER_START = 0.25f, INNER_HIPS = 0.8f,
                   INNER_CHEST = 0.75f;
/* In chest radii: a neck of one bone ends so thick; it turns at CHEST_EDGE, or at MOST_CHEST of its first stretch, if
 * that is longer than LONG_NECK. */
static const float NECK_TAPER = 0.75f, CHEST_EDGE = 0.8f, MOST_CHEST = 0.55f, LONG_NECK = 1.5f;
/* A branch starts inside the trunk, so that no seam shows: this share of the way to its first ball, or this many trunk
 * radii out; and is at most this many of the trunk's radii thick, and of that ball's. */
static const float NECK_START = 0.3f, LIMB_START = 0.4f, LIMB_OUT = 0.6f, TAIL_OUT = 0.5f, ROOT_OF_TRUNK = 0.7f,
                   TAIL_OF_TRUNK = 0.85f, ROOT_OF_BALL = 1.2f, ROOT_OF_SKULL = 0.7f, TAIL_OF_BALL = 1.5f;
/* A first ball is clear of the trunk past this many trunk radii for a tail, or past the skin by this many of its
 * own. */
static const float TAIL_CLEAR = 1.25f, LIMB_CLEAR = 0.7f;
/* In radii: a foot's balls are this low, and span this much at least; a hand that is not drawn is this long. */
static const float FOOT_HEIGHT = 2.4f, LEAST_FOOT = 0.8f, HAND_RADII = 1.5f;
/* Shares of a limb's length: the longest foot, the range of an added hand, and the longest drawn one. A ball past
 * NEAR_WRIST of the hand wanted will do; an added wrist stops at LAST_WRIST of its bone, and is no thicker than at
 * WRIST_RADIUS of it. */
static const float LONGEST_FOOT = 0.4f, LEAST_HAND = 0.14f, MOST_HAND = 0.28f, MOST_DRAWN_HAND = 0.38f,
                   NEAR_WRIST = 0.7f, LAST_WRIST = 0.9f, WRIST_RADIUS = 0.4f;
/* A drawn joint this far up a leg is still its hock. A limb takes a third long bone only if two would miss a ball by
 * THIRD_BONE_LOSS of its radius. */
static const float MOST_DRAWN_FOOT = 0.42f, THIRD_BONE_LOSS = 0.7f;
/* A tail has this many bones at least, unless they would be under this many diameters. */
static const float FEWEST_TAIL_BONES = 3.5f, SHORTEST_TAIL_BONE = 1.5f;

static bone_point point_between(bone_point from, bone_point to, float share)
{
    return (bone_point){v3_mix(from.at, to.at, share), mix(from.radius, to.radius, share), to.of};
}

static void add_points(const ball_search *in, joint_list path, bone_points *to)
{
    *PUSH(in->ctx, *to) = point_at(&in->tree->joints[path.items[0]]);
    for (uint32_t i = 1; i < path.count; i++)
        *PUSH(in->ctx, *to) = point_at(&in->tree->joints[path.items[i]]);
}

static void points_insert(context *ctx, bone_points *into, uint32_t index, bone_point added)
{
    (void)PUSH(ctx, *into);
    for (uint32_t i = into->count - 1; i > index; i--)
        into->items[i] = into->items[i - 1];
    into->items[index] = added;
}

/* How far the skin at a joint would be from that of a bone which skips it, in the joint's sizes. */
static float loss_without(bone_point from, bone_point to, bone_point skipped)
{
    bone_point nearest = point_between(from, to, segment_share(from.at, to.at, skipped.at));
    float room = lesser(v3_distance(from.at, skipped.at), v3_distance(to.at, skipped.at)) / skipped.radius;
    float loss =
        (v3_distance(nearest.at, skipped.at) + SWELL_LOSS * fabsf(nearest.radius - skipped.radius)) / skipped.radius;
    /* A ball with room round it was put there as a joint, bent or not; one crowded by a joint cannot be another. */
    return room < LEAST_ROOM ? 0 : loss + ROOM_LOSS * lesser(room, MOST_ROOM);
}

/* Keeps the ends and the `most` - 2 points that best give the chain's bends and swellings; fewer if those do. */
static bone_points points_simplify(context *ctx, const bone_point *joints, uint32_t count, uint32_t most)
{
    bool *kept = TEMP(ctx, bool, count);
    kept[0] = kept[count - 1] = true;
    for (uint32_t taken = 2; taken < most; taken++) {
        uint32_t best = NONE;
        float worst = LEAST_LOSS;
        for (uint32_t from = 0, to = 1; to < count; to++) {
            for (uint32_t i = from + 1; kept[to] && i < to; i++) {
                float loss = loss_without(joints[from], joints[to], joints[i]);
                best = loss > worst ? i : best;
                worst = greater(loss, worst);
            }
            from = kept[to] ? to : from;
        }
        if (best != NONE)
            kept[best] = true;
    }
    bone_points fewer = {0};
    for (uint32_t i = 0; i < count; i++)
        if (kept[i])
            *PUSH(ctx, fewer) = joints[i];
    return fewer;
}

/* Appends joints for the axis from one index toward the head to another, without the first. */
static void add_stretch(const ball_search *in, bone_points *to, uint32_t from, uint32_t until, uint32_t most)
{
    bone_point *all = TEMP(in->ctx, bone_point, from - until + 1);
    for (uint32_t i = 0; i <= from - until; i++)
        all[i] = point_at(axis_ball(in, from - i));
    bone_points fewer = points_simplify(in->ctx, all, from - until + 1, most);
    for (uint32_t i = 1; i < fewer.count; i++)
        *PUSH(in->ctx, *to) = fewer.items[i];
}

/* The head turns at the skull's edge, and the neck at the chest's. Gives the index of the neck's first joint. */
static uint32_t add_neck(const ball_search *in, bone_points *joints, uint32_t chest)
{
    uint32_t base = joints->count;
    bone_point skull = point_at(in->head), before = joints->items[base - 1];
    if (!chest) {
        /* A head that is all the body gets a spine inside it. */
        joints->items[0] = (bone_point){v3_step(skull.at, v3(0, -0.6f, -0.8f), INNER_START * skull.radius),
                                        INNER_HIPS * skull.radius, skull.of};
        *PUSH(in->ctx, *joints) = (bone_point){skull.at, INNER_CHEST * skull.radius, skull.of};
        return 1;
    }
    add_stretch(in, joints, chest, 0, MOST_NECK_JOINTS);
    while (joints->count > base + 1 && v3_distance(joints->items[joints->count - 2].at, skull.at) < skull.radius)
        joints->count--;
    bone_point last = joints->items[joints->count - 2], *end = &joints->items[joints->count - 1];
    float apart = v3_distance(last.at, skull.at) + 1e-6f;
    *end = point_between(last, skull, greater(1 - HEAD_PIVOT * skull.radius / apart, 0.5f));
    end->radius =
        lesser(joints->count > base + 1 ? last.radius : NECK_TAPER * last.radius, THICKEST_NECK * skull.radius);
    bone_point next = joints->items[base];
    float run = v3_distance(before.at, next.at);
    if (run > LONG_NECK * before.radius || (joints->count == base + 1 && run > CHEST_EDGE * before.radius))
        points_insert(in->ctx, joints, base,
                      point_between(before, next, lesser(CHEST_EDGE * before.radius / run, MOST_CHEST)));
    return base;
}

void balls_place_spine(const ball_search *in)
{
    bone_points joints = {0};
    *PUSH(in->ctx, joints) = point_at(axis_ball(in, in->found->hips));
    for (uint32_t from = in->found->hips, i = from; i-- > in->found->chest;) {
        if (i == in->found->chest || balls_bears(in, axis_ball(in, i), true)) {
            add_stretch(in, &joints, from, i, MOST_JOINTS_BETWEEN_LIMBS);
            from = i;
        }
    }
    if (joints.count == 2 && v3_distance(joints.items[0].at, joints.items[1].at) > joints.items[0].radius)
        points_insert(in->ctx, &joints, 1, point_between(joints.items[0], joints.items[1], 0.5f));
    in->found->neck = add_neck(in, &joints, in->found->chest);
    in->found->points = joints;
}

bone_points balls_place_neck(const ball_search *in, const found_head *of)
{
    const tree_joint *first = &in->tree->joints[of->neck], *skull = &in->tree->joints[of->skull];
    bone_points all = {0};
    add_points(in, tree_path(in->ctx, in->tree, of->neck, of->skull, NONE), &all);
    bone_point root = point_between(point_at(first->above), point_at(first), NECK_START);
    root.radius =
        lesser(ROOT_OF_TRUNK * first->above->radius, (first == skull ? ROOT_OF_SKULL : ROOT_OF_BALL) * first->radius);
    points_insert(in->ctx, &all, 0, root);
    bone_points joints = points_simplify(in->ctx, all.items, all.count, MOST_NECK_JOINTS);
    bone_point last = joints.items[joints.count - 2], *end = &joints.items[joints.count - 1];
    end->at = v3_mix(last.at, end->at,
                     greater(1 - HEAD_PIVOT * skull->radius / (v3_distance(last.at, end->at) + 1e-6f), 0.5f));
    end->radius = lesser(last.radius, THICKEST_NECK * skull->radius);
    return joints;
}

/* The limb's first joint is at the trunk's skin or under it, even if its first ball is not. */
static bone_points joints_of(const ball_search *in, const found_limb *of)
{
    const tree_joint *first = &in->tree->joints[of->chain.items[0]], *trunk = first->above;
    bone_points all = {0};
    float apart = v3_distance(first->at, trunk->at);
    if (first->on_axis) {
        /* A tail swings from behind the hips, and starts as thick as they leave it. */
        bone_point root = point_between(point_at(trunk), point_at(first), LIMB_START);
        if (apart > TAIL_CLEAR * trunk->radius)
            root.at = v3_mix(trunk->at, first->at, TAIL_OUT * trunk->radius / apart);
        root.radius = lesser(root.radius, lesser(TAIL_OF_BALL * first->radius, TAIL_OF_TRUNK * trunk->radius));
        *PUSH(in->ctx, all) = root;
    } else if (apart > trunk->radius + LIMB_CLEAR * first->radius || of->chain.count == 1) {
        vec3 way = v3_unit(v3_sub(first->at, trunk->at));
        /* Legs that drop from one ball must still leave it apart. */
        vec3 root = v3_step(trunk->at, way, lesser(LIMB_OUT * trunk->radius, LIMB_START * apart));
        if (of->kind == LEGS)
            root.x =
                trunk->at.x + clamp(first->at.x - trunk->at.x, -LIMB_OUT * trunk->radius, LIMB_OUT * trunk->radius);
        *PUSH(in->ctx, all) =
            (bone_point){root, lesser(ROOT_OF_BALL * first->radius, ROOT_OF_TRUNK * trunk->radius), first};
    }
    add_points(in, of->chain, &all);
    return all;
}

float points_length(const bone_point *joints, uint32_t count)
{
    float length = 0;
    for (uint32_t i = 1; i < count; i++)
        length += v3_distance(joints[i - 1].at, joints[i].at);
    return length;
}

/* Gives the index of the ankle or wrist, which is added if no ball is at a fitting place. */
static uint32_t find_wrist(const ball_search *in, const found_limb *of, bone_points *all)
{
    uint32_t last = all->count - 1, wrist = last;
    float whole = points_length(all->items, all->count), floor = in->found->floor;
    while (of->kind == LEGS && wrist > 1 &&
           all->items[wrist - 1].at.y - FOOT_HEIGHT * all->items[wrist - 1].radius < floor &&
           points_length(all->items + wrist - 1, last - wrist + 2) < LONGEST_FOOT * whole)
        wrist--;
    if (wrist < last && v3_distance(all->items[wrist].at, all->items[last].at) > LEAST_FOOT * all->items[last].radius)
        return wrist;
    float wanted = clamp(HAND_RADII * all->items[last].radius, LEAST_HAND * whole, MOST_HAND * whole), gone = 0;
    for (wrist = last - 1; wrist; wrist--) {
        float reach = gone + v3_distance(all->items[wrist].at, all->items[wrist + 1].at);
        if (reach > NEAR_WRIST * wanted && reach < (of->kind == LEGS ? MOST_DRAWN_FOOT : MOST_DRAWN_HAND) * whole &&
            wrist > 1)
            return wrist;
        if (reach > wanted)
            break;
        gone = reach;
    }
    bone_point near = all->items[wrist], far = all->items[wrist + 1];
    bone_point added =
        point_between(far, near, clamp((wanted - gone) / (v3_distance(near.at, far.at) + 1e-6f), 0, LAST_WRIST));
    added.radius = lesser(added.radius, mix(near.radius, far.radius, WRIST_RADIUS));
    added.of = far.of;
    points_insert(in->ctx, all, wrist + 1, added);
    return wrist + 1;
}

/* How far the furthest of the balls lies from the bones, in its own radii. */
static float worst_miss(bone_points joints, const bone_point *balls, uint32_t count)
{
    float worst = 0;
    for (const bone_point *each = balls; each < balls + count; each++) {
        float nearest = FAR;
        for (uint32_t i = 1; i < joints.count; i++) {
            vec3 from = joints.items[i - 1].at, to = joints.items[i].at;
            nearest = lesser(nearest, v3_distance(each->at, segment_nearest(from, to, each->at)));
        }
        worst = greater(worst, nearest / each->radius);
    }
    return worst;
}

bone_points balls_place_limb(const ball_search *in, const found_limb *of)
{
    bone_points all = joints_of(in, of), joints;
    if (of->kind == TAILS) {
        joints = points_simplify(in->ctx, all.items, all.count, MOST_TAIL_JOINTS);
        /* Long bones are halved, so that it can curl. */
        float longest = points_length(all.items, all.count) / FEWEST_TAIL_BONES;
        for (uint32_t i = 1; i < joints.count && joints.count < MOST_TAIL_JOINTS; i++) {
            bone_point from = joints.items[i - 1], to = joints.items[i];
            if (v3_distance(from.at, to.at) > greater(longest, SHORTEST_TAIL_BONE * (from.radius + to.radius)))
                points_insert(in->ctx, &joints, i--, point_between(from, to, 0.5f));
        }
        return joints;
    }
    uint32_t wrist = find_wrist(in, of, &all);
    joints = points_simplify(in->ctx, all.items, wrist + 1, 3);
    if (worst_miss(joints, all.items, wrist + 1) > THIRD_BONE_LOSS)
        joints = points_simplify(in->ctx, all.items, wrist + 1, 4);
    if (joints.count == 2)
        points_insert(in->ctx, &joints, 1, point_between(all.items[0], all.items[wrist], 0.5f));
    *PUSH(in->ctx, joints) = all.items[all.count - 1];
    return joints;
}
