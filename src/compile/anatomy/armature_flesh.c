/* The skin that each joint holds, and what it shows of where bones end and meet. */
#include "compile/anatomy/armature.h"

#include <string.h>

enum { SAMPLES_ASKED = 96, MOST_ROUNDS = 12 };
static const float TIP_SHARE = 0.85f;  /* of the farthest skin's distance: what lies beyond it is the tip */
static const float ONWARD_PULL = 0.3f; /* of the skin's radius: enough to point a bone whose joint is amid its skin */
/* A rig seldom runs from the foot up, and loose limbs belong to the body more often than to each other. Times the gap.
 */
static const float IF_BACKWARD = 2, IF_APART = 2.5f, IF_JOINED = 0.4f;
static const float AS_NEAR = 1.5f;     /* times the least gap */
static const float WIDEST_GAP = 0.25f; /* of the body's size, as weighted */

flesh *flesh_gather(context *ctx, const joint_tree *rig, const uint32_t *holders)
{
    flesh *all = TEMP(ctx, flesh, rig->joint_count);
    skin_sample *room = TEMP(ctx, skin_sample, rig->skin_count);
    for (uint32_t s = 0; s < rig->skin_count; s++)
        all[holders[rig->skin[s].joint]].count++;
    for (flesh *each = all; each < all + rig->joint_count; each++) {
        each->samples = room;
        room += each->count;
        each->count = 0;
    }
    for (uint32_t s = 0; s < rig->skin_count; s++) {
        const skin_sample *next = &rig->skin[s];
        flesh *to = &all[holders[next->joint]];
        to->samples[to->count++] = (skin_sample){next->at, next->area, holders[next->joint], holders[next->neighbour]};
        to->area += next->area;
        to->centre = v3_mix(to->centre, next->at, to->area > 0 ? next->area / to->area : 1);
    }
    return all;
}

float flesh_distance(const flesh *of, vec3 from)
{
    float least = FAR;
    for (uint32_t s = 0; s < of->count; s += 1 + of->count / SAMPLES_ASKED)
        least = lesser(least, v3_distance(of->samples[s].at, from));
    return least;
}

vec3 flesh_tip(const flesh *of, vec3 from, vec3 onward)
{
    float radius = 0, farthest = 0, count = 0;
    for (uint32_t s = 0; s < of->count; s++)
        radius += v3_distance(of->samples[s].at, of->centre) / (float)of->count;
    vec3 way = v3_unit_or(v3_step(v3_sub(of->centre, from), onward, ONWARD_PULL * radius), onward), sum = {0};
    for (uint32_t s = 0; s < of->count; s++)
        farthest = greater(farthest, v3_dot(v3_sub(of->samples[s].at, from), way));
    for (uint32_t s = 0; s < of->count; s++) {
        vec3 out = v3_sub(of->samples[s].at, from);
        if (v3_dot(out, way) >= TIP_SHARE * farthest) {
            sum = v3_add(sum, out);
            count++;
        }
    }
    return v3_add(from, v3_scale(sum, 1 / greater(count, 1)));
}

typedef struct tying {
    const joint_tree *forest;
    const flesh *held;
    uint32_t main;
    uint32_t *groups; /* for each joint, the root of some tree that its own is tied to; NONE if it is no bone */
    armature_tie *best;
    float *gaps;     /* these two are for each group */
    bool *touches;   /* for each joint, whether its skin meets that of the one in hand */
    float *own_gaps; /* and its gap from that one */
} tying;

static void offer(const tying *in, uint32_t group, armature_tie tie, float gap)
{
    if (group != in->main && gap < in->gaps[group]) {
        in->gaps[group] = gap;
        in->best[group] = tie;
    }
}

/* The middle of the edge of one joint's skin where it meets another's. False if they do not meet. */
static bool find_border(const flesh *of, uint32_t other, vec3 *middle)
{
    bounds box = NO_BOUNDS;
    for (uint32_t s = 0; s < of->count; s++)
        box = of->samples[s].neighbour == other ? bounds_with(box, of->samples[s].at) : box;
    *middle = bounds_middle(box);
    return box.low.x <= box.high.x;
}

/* Where two bones' skins meet in a ring, their joint is in its middle. Skins in separate parts are only near. */
static float gap_between(const tying *in, uint32_t mover, uint32_t end)
{
    const tree_joint *own = &in->forest->joints[end];
    vec3 near, far;
    if (in->touches[mover] && find_border(&in->held[end], mover, &near)) {
        bool both = find_border(&in->held[mover], end, &far);
        return IF_JOINED * v3_distance(both ? v3_mix(near, far, 0.5f) : near, own->at);
    }
    return flesh_distance(&in->held[mover], own->at) * (in->groups[mover] == in->main ? 1 : IF_APART);
}

static void offer_ties_to(const tying *in, uint32_t end)
{
    const tree_joint *own = &in->forest->joints[end];
    if (in->groups[end] == NONE || (in->groups[end] == in->main && own->above))
        return;
    memset(in->touches, 0, in->forest->joint_count);
    for (uint32_t s = 0; s < in->held[end].count; s++)
        in->touches[in->held[end].samples[s].neighbour] = true;
    uint32_t nearest = end;
    for (uint32_t mover = 0; mover < in->forest->joint_count; mover++) {
        bool may_tie = in->groups[mover] != NONE && in->groups[mover] != in->groups[end] &&
                       (!own->above || in->groups[mover] == in->main);
        in->own_gaps[mover] = may_tie ? gap_between(in, mover, end) * (own->above ? IF_BACKWARD : 1) : FAR;
        nearest = !mover || in->own_gaps[mover] < in->own_gaps[nearest] ? mover : nearest;
        if (may_tie && !own->above)
            offer(in, in->groups[mover], (armature_tie){mover, end}, in->own_gaps[mover]);
    }
    /* A tail that lies between two thighs belongs to the hips. */
    uint32_t mover = nearest;
    for (uint32_t rival = 0; !own->above && rival < in->forest->joint_count; rival++) {
        uint32_t fork =
            in->own_gaps[rival] < AS_NEAR * in->own_gaps[nearest] ? tree_fork(in->forest, rival, nearest) : NONE;
        mover = fork != NONE && fork != rival && fork != nearest && in->forest->joints[rival].parent == fork &&
                        in->forest->joints[nearest].parent == fork
                    ? fork
                    : mover;
    }
    offer(in, in->groups[end], (armature_tie){mover, end}, in->own_gaps[nearest]);
}

static void merge_groups(const tying *in, uint32_t one, uint32_t other)
{
    for (uint32_t j = 0; j < in->forest->joint_count; j++)
        if (in->groups[j] == one || in->groups[j] == other)
            in->groups[j] = other == in->main ? other : one;
}

/* Boruvka's spanning tree: in each round, every group takes its nearest tie. */
armature_ties armature_tie_up(context *ctx, const joint_tree *forest, const flesh *held, uint32_t main, float size)
{
    uint32_t count = forest->joint_count;
    tying in = {forest,
                held,
                main,
                TEMP(ctx, uint32_t, count),
                TEMP(ctx, armature_tie, count),
                TEMP(ctx, float, count),
                TEMP(ctx, bool, count),
                TEMP(ctx, float, count)};
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t j = forest->order[rank];
        const tree_joint *each = &forest->joints[j];
        in.groups[j] = each->above ? in.groups[each->parent] : each->descendants || held[j].count ? j : NONE;
    }
    armature_ties made = {0};
    for (uint32_t round = 0, before = NONE; round < MOST_ROUNDS && before != made.count; round++) {
        before = made.count;
        for (uint32_t j = 0; j < count; j++)
            in.gaps[j] = WIDEST_GAP * size;
        for (uint32_t j = 0; j < count; j++) {
            context_heed_cancel(ctx);
            offer_ties_to(&in, j);
        }
        for (uint32_t g = 0; g < count; g++) {
            uint32_t one = in.groups[in.best[g].mover], other = in.groups[in.best[g].end];
            if (in.gaps[g] >= WIDEST_GAP * size || one == other)
                continue;
            *PUSH(ctx, made) = in.best[g];
            merge_groups(&in, one, other);
        }
    }
    return made;
}
