#include "compile/anatomy/armature.h"

enum { MOST_HELPER_JOINTS = 3 };
/* Of a bone's length: a helper lies this near its line and short of this far along it, and has its skin this near. */
static const float HELPER_OFF = 0.05f, HELPER_ALONG = 0.95f, HELPER_SKIN = 0.6f;
/* A joint is loose if it is this share of the body's size from its parent's skin, and this many times nearer another's.
 * Only a joint that bears this share of the skin has loose ones hung from it. */
static const float LOOSE_GAP = 0.06f, LOOSE_RATIO = 3, TRUNK_SHARE = 0.5f;
static const float IN_TRUNK = 0.12f;    /* of the body's size: how far from a trunk bone's skin its own children lie */
static const float STRAY_SHARE = 0.01f; /* of the skin */
/* Without a skin: of the body's reach, how far a limb's root may stray from the trunk; and of a bone, its wander. */
static const float MOST_STRAY = 0.04f, MOST_WANDER = 0.1f;
static const float BLIND_TIP = 0.25f; /* of the bone before: the length of a last bone that nothing measures */

/* The rig, as its parents are cut and changed. A joint that is dropped has no parent and no child. */
typedef struct pruning {
    context *ctx;
    joint_tree tree;
    uint32_t *parents, *holders;
    flesh *held;
    float *borne; /* the area that each joint holds with all that hangs from it */
    float size;
} pruning;

static void relink(pruning *in)
{
    in->tree = tree_rehung(in->ctx, &in->tree, in->parents);
    in->held = flesh_gather(in->ctx, &in->tree, in->holders);
    in->borne = TEMP(in->ctx, float, in->tree.joint_count);
    for (uint32_t rank = in->tree.joint_count; rank--;) {
        uint32_t j = in->tree.order[rank];
        in->borne[j] += in->held[j].area;
        if (in->parents[j] != NONE)
            in->borne[in->parents[j]] += in->borne[j];
    }
}

static void drop_branch(const pruning *in, const tree_joint *first, uint32_t heir)
{
    for (uint32_t rank = first->rank; rank <= first->rank + first->descendants; rank++) {
        in->parents[in->tree.order[rank]] = NONE;
        if (heir != NONE)
            in->holders[in->tree.order[rank]] = heir;
    }
}

static bool lies_along(const pruning *in, const tree_joint *first, const tree_joint *end)
{
    vec3 from = end->above->at, to = end->at;
    float length = v3_distance(from, to);
    for (uint32_t rank = first->rank; rank <= first->rank + first->descendants; rank++) {
        uint32_t j = in->tree.order[rank];
        vec3 at = in->tree.joints[j].at, skin = in->held[j].count ? in->held[j].centre : at;
        if (v3_distance(segment_nearest(from, to, at), at) >= HELPER_OFF * length ||
            segment_share(from, to, at) > HELPER_ALONG ||
            v3_distance(segment_nearest(from, to, skin), skin) > HELPER_SKIN * length)
            return false;
    }
    return true;
}

/* The joint whose bone a twist or half-way bone lies along, or NONE. That is its parent or a sibling. */
static uint32_t helped_by(const pruning *in, const tree_joint *first)
{
    const joint_tree *tree = &in->tree;
    if (!first->above || first->descendants >= MOST_HELPER_JOINTS || first->name.is_given ||
        first->name.word == WORD_JAW || first->name.word == WORD_HEAD)
        return NONE;
    for (uint32_t i = 0; i < first->above->below.count; i++) {
        const tree_joint *other = first->above->below.items[i];
        uint32_t own = tree_index(tree, other);
        if (other == first || in->parents[own] == NONE || in->borne[own] < in->borne[tree_index(tree, first)] ||
            (!other->below.count && !in->held[own].count))
            continue;
        for (uint32_t k = 0; k < other->below.count; k++)
            if (lies_along(in, first, other->below.items[k]))
                return own;
        if (lies_along(in, first, other))
            return first->parent;
    }
    return NONE;
}

static void fold_helpers(pruning *in)
{
    for (uint32_t rank = 0; rank < in->tree.joint_count; rank++) {
        context_heed_cancel(in->ctx);
        uint32_t j = in->tree.order[rank], helped = in->parents[j] == NONE ? NONE : helped_by(in, &in->tree.joints[j]);
        if (helped != NONE)
            drop_branch(in, &in->tree.joints[j], helped);
    }
    for (uint32_t j = 0; j < in->tree.joint_count; j++)
        while (in->holders[in->holders[j]] != in->holders[j])
            in->holders[j] = in->holders[in->holders[j]];
    relink(in);
}

static uint32_t heaviest_child(const pruning *in, const tree_joint *parent)
{
    uint32_t best = NONE;
    for (uint32_t i = 0; i < parent->below.count; i++) {
        uint32_t child = tree_index(&in->tree, parent->below.items[i]);
        best = best == NONE || in->borne[child] > in->borne[best] ? child : best;
    }
    return best;
}

static float distance_outside(const flesh *of, vec3 point)
{
    bounds box = NO_BOUNDS;
    for (uint32_t s = 0; s < of->count; s++)
        box = bounds_with(box, of->samples[s].at);
    return greater(v3_most(v3_sub(box.low, point)), v3_most(v3_sub(point, box.high)));
}

/* It is far from the trunk's skin, and either another bone's skin is much nearer to it, or one of its own descendants
 * is much nearer to the trunk. */
static bool is_loose(const pruning *in, uint32_t joint, uint32_t host, float gap)
{
    vec3 at = in->tree.joints[joint].at;
    for (uint32_t j = 0; gap > LOOSE_GAP * in->size && j < in->tree.joint_count; j++) {
        float other = tree_descends(&in->tree, j, joint) ? flesh_distance(&in->held[host], in->tree.joints[j].at)
                                                         : flesh_distance(&in->held[j], at);
        if (LOOSE_RATIO * other < gap)
            return true;
    }
    return false;
}

/* Whether a joint's skin runs on into that of its parent, of the trunk or of a sibling. */
static bool is_joined(const pruning *in, uint32_t joint, uint32_t host)
{
    uint32_t parent = in->tree.joints[joint].parent;
    for (uint32_t s = 0; s < in->held[joint].count; s++) {
        uint32_t other = in->held[joint].samples[s].neighbour;
        if (other != joint && (other == host || other == parent || in->tree.joints[other].parent == parent))
            return true;
    }
    return false;
}

/* Cuts a trunk joint's loose children from it. True if it is a fork in the flesh, as hips are. */
static bool cut_loose_from(const pruning *in, uint32_t j, uint32_t host)
{
    const tree_joint *each = &in->tree.joints[j];
    uint32_t next = heaviest_child(in, each), kept = 0, near = 0;
    bool inside = distance_outside(&in->held[host], each->at) < IN_TRUNK * in->size;
    for (uint32_t i = 0; i < each->below.count; i++) {
        uint32_t child = tree_index(&in->tree, each->below.items[i]);
        float length = v3_distance(in->tree.joints[child].at, each->at);
        float gap = lesser(distance_outside(&in->held[host], in->tree.joints[child].at), inside ? length : FAR);
        context_heed_cancel(in->ctx);
        bool is_joint = is_joined(in, child, host), stays = is_joint || (host == j && gap < IN_TRUNK * in->size);
        if (child != next && in->borne[child] > 0 && !stays && is_loose(in, child, host, gap))
            in->parents[child] = NONE;
        kept += in->parents[child] != NONE;
        near += is_joint && length < IN_TRUNK * in->size;
    }
    return kept >= 2 && (inside || near >= 2);
}

/* Goes down the trunk from a root. A joint above the first skin stays only if it is a fork. */
static void cut_loose_by_skin(const pruning *in, uint32_t root, float whole)
{
    bool above_skin = true;
    for (uint32_t j = root; j != NONE && (above_skin || in->borne[j] > TRUNK_SHARE * whole);) {
        const tree_joint *each = &in->tree.joints[j];
        uint32_t next = heaviest_child(in, each), host = j;
        while (host != NONE && !in->held[host].count)
            host = heaviest_child(in, &in->tree.joints[host]);
        if (host == NONE)
            return;
        above_skin &= !cut_loose_from(in, j, host) && !in->held[j].count;
        for (uint32_t i = 0; above_skin && i < each->below.count; i++)
            in->parents[tree_index(&in->tree, each->below.items[i])] = NONE;
        j = next;
    }
}

/* A few stray vertices, such as those whose weights were lost, do not make a bone of a rig's root. */
static void disown_strays(pruning *in, float whole)
{
    joint_tree *tree = &in->tree;
    for (uint32_t rank = 0; rank < tree->joint_count; rank++) {
        uint32_t j = tree->order[rank], heir = heaviest_child(in, &tree->joints[j]);
        bool is_top = in->borne[j] >= whole * (1 - STRAY_SHARE) && heir != NONE;
        if (is_top && in->held[j].count && in->held[j].area < STRAY_SHARE * whole &&
            distance_outside(&in->held[j], tree->joints[j].at) > LOOSE_GAP * in->size) {
            in->held[j].count = 0;
            in->borne[j] -= in->held[j].area;
        }
    }
}

/* The root of the tree that is the trunk: it bears much skin, and lies in the middle of all of it. */
static uint32_t find_main(const pruning *in, float whole)
{
    uint32_t count = in->tree.joint_count, main = 0;
    vec3 *moments = TEMP(in->ctx, vec3, count), centre = {0};
    for (uint32_t rank = count; rank--;) {
        uint32_t j = in->tree.order[rank];
        moments[j] = v3_step(moments[j], in->held[j].centre, in->held[j].area);
        vec3 *to = in->parents[j] == NONE ? &centre : &moments[in->parents[j]];
        *to = v3_add(*to, moments[j]);
    }
    float most = 0;
    for (uint32_t j = 0; j < count; j++) {
        if (in->parents[j] != NONE || in->borne[j] <= 0)
            continue;
        float aside = v3_distance(v3_scale(moments[j], 1 / in->borne[j]), v3_scale(centre, 1 / whole));
        float worth = in->borne[j] / square(LOOSE_GAP + aside / in->size);
        main = worth > most ? j : main;
        most = greater(most, worth);
    }
    return main;
}
static uint32_t prune_by_skin(pruning *in)
{
    uint32_t count = in->tree.joint_count;
    float whole = 0;
    for (uint32_t j = 0; j < count; j++) {
        whole += in->held[j].area;
        /* An end bone stays for now, since a limb that is rigged from the foot up joins the body there. */
        if (in->borne[j] <= 0 && in->parents[j] != NONE && !in->held[in->parents[j]].count)
            in->parents[j] = NONE;
    }
    relink(in);
    fold_helpers(in);
    disown_strays(in, whole);
    const flesh *owned = in->held;
    for (uint32_t j = 0; j < count; j++)
        if (!in->tree.joints[j].above && in->borne[j] > 0)
            cut_loose_by_skin(in, j, whole);
    relink(in);
    for (uint32_t j = 0; j < count; j++)
        in->held[j].count = owned[j].count;
    return find_main(in, whole);
}

static bool is_clutter(const pruning *in, const tree_joint *first)
{
    for (uint32_t rank = first->rank; rank <= first->rank + first->descendants; rank++) {
        const tree_joint *each = &in->tree.joints[in->tree.order[rank]];
        bool is_end = rank > first->rank && !each->below.count;
        if (!each->name.is_control && !is_end && (!each->is_mesh || each->is_bound || each->turns))
            return false;
    }
    return true;
}

/* Lamps, cameras and meshes lie beside a rig in a scene. */
static bool is_rigged(const pruning *in, const tree_joint *first)
{
    bool any_bound = false, any_turns = false;
    for (const tree_joint *each = in->tree.joints; each < in->tree.joints + in->tree.joint_count; each++) {
        if ((each->is_bound || each->turns) && each->rank >= first->rank &&
            each->rank <= first->rank + first->descendants)
            return true;
        any_bound |= each->is_bound;
        any_turns |= each->turns;
    }
    /* With no skin to say what is a bone, anything may be that hangs from one that moves. */
    return !any_bound && (!any_turns || first->above->turns || first->above->above);
}

static float joints_under(const joint_tree *of, const tree_joint *first)
{
    (void)of;
    return (float)first->descendants;
}

static uint32_t prune_by_motion(pruning *in, const joint_tree *rig)
{
    const tree_joint *top = NULL;
    in->parents = tree_true_parents(in->ctx, rig);
    relink(in);
    for (uint32_t j = 0; j < rig->joint_count; j++) {
        const tree_joint *each = &in->tree.joints[j];
        bool is_foot = each->above && each->parent != rig->joints[j].parent && each->above->below.count == 1;
        if (each->above && !is_foot && is_clutter(in, each) && !each->above->name.is_control)
            drop_branch(in, each, NONE);
    }
    relink(in);
    fold_helpers(in);
    for (const tree_joint *each = in->tree.joints; each < in->tree.joints + rig->joint_count; each++)
        top = !each->above && (!top || each->descendants > top->descendants) ? each : top;
    for (const tree_joint *next; top && (next = tree_best_child(NULL, top, joints_under)); top = next) {
        uint32_t own = tree_index(&in->tree, top), trunk = tree_index(&in->tree, next), limbs = 0;
        for (uint32_t i = 0; i < top->below.count; i++) {
            const tree_joint *other = top->below.items[i];
            float stray = 0;
            tree_distance(rig, tree_index(&in->tree, other), trunk, &stray);
            if (stray > MOST_STRAY * top->reach)
                in->parents[tree_index(&in->tree, other)] = NONE;
            else
                limbs += other != next && other->descendants > 0 && is_rigged(in, other);
        }
        bool is_bone = top->turns && tree_wander(rig, trunk, own) < MOST_WANDER * v3_distance(top->at, next->at);
        if (limbs || is_bone || top->name.word == WORD_HEAD)
            break;
        in->parents[trunk] = NONE;
    }
    uint32_t main = tree_index(&in->tree, top);
    relink(in);
    return main;
}

static uint32_t add_point(armature *to, vec3 at, uint32_t parent, uint32_t mover, uint32_t joint)
{
    uint32_t index = to->points.joint_count++;
    to->points.joints[index] = (tree_joint){parent, at, .side = NO_SIDE};
    to->movers[index] = mover;
    to->joints[index] = joint;
    return index;
}

/* Adds a point for each joint that a bone leads to from this one, and which has none yet. */
static void spread_from(const pruning *in, const armature_ties *ties, uint32_t point, bool *placed, armature *to)
{
    uint32_t own = to->joints[point];
    const tree_joint *here = &in->tree.joints[own];
    for (uint32_t i = 0; i <= here->below.count + ties->count; i++) {
        armature_tie bone = i < here->below.count    ? (armature_tie){own, tree_index(&in->tree, here->below.items[i])}
                            : i == here->below.count ? (armature_tie){here->parent, own}
                                                     : ties->items[i - here->below.count - 1];
        uint32_t next = bone.mover == own ? bone.end : bone.end == own ? bone.mover : NONE;
        if (next == NONE || placed[next])
            continue;
        bool is_needed = !to->has_skin || in->borne[next] > 0;
        for (uint32_t t = 0; t < ties->count; t++)
            is_needed |= ties->items[t].end == next;
        if (is_needed) {
            placed[next] = true;
            add_point(to, in->tree.joints[next].at, point, bone.mover, next);
        }
    }
}

static void add_tips(const pruning *in, armature *to)
{
    uint32_t count = to->points.joint_count;
    bool *has_bone = TEMP(in->ctx, bool, in->tree.joint_count);
    for (uint32_t p = 1; p < count; p++)
        has_bone[to->movers[p]] = true;
    for (uint32_t p = 0; p < count; p++) {
        uint32_t joint = to->joints[p];
        const tree_joint *own = &in->tree.joints[joint];
        vec3 before = p ? v3_sub(own->at, armature_at(to, to->points.joints[p].parent)) : v3(0, 0, 0);
        if (!has_bone[joint] && in->held[joint].count)
            add_point(to, flesh_tip(&in->held[joint], own->at, v3_unit(before)), p, joint, NONE);
        else if (!has_bone[joint] && !to->has_skin && own->turns && !own->name.is_aid)
            add_point(to, v3_step(own->at, before, BLIND_TIP), p, joint, NONE);
    }
}

armature armature_make(context *ctx, const joint_tree *rig, const joint_pose *pose)
{
    uint32_t count = rig->joint_count;
    pruning in = {ctx, *rig, TEMP(ctx, uint32_t, count), TEMP(ctx, uint32_t, count)};
    armature made = {{TEMP(ctx, tree_joint, 2 * (size_t)count)},
                     TEMP(ctx, uint32_t, 2 * (size_t)count),
                     TEMP(ctx, uint32_t, 2 * (size_t)count),
                     rig,
                     .has_skin = rig->skin_count > 0};
    if (!count)
        return made;
    bounds box = NO_BOUNDS;
    for (uint32_t s = 0; s < rig->skin_count; s++)
        box = bounds_with(box, rig->skin[s].at);
    in.size = v3_most(bounds_size(box));
    in.tree.joints = TEMP(ctx, tree_joint, count);
    for (uint32_t j = 0; j < count; j++) {
        in.tree.joints[j] = rig->joints[j];
        in.tree.joints[j].at = pose[j].at;
        in.parents[j] = rig->joints[j].parent;
        in.holders[j] = j;
    }
    relink(&in);
    uint32_t main = made.has_skin ? prune_by_skin(&in) : prune_by_motion(&in, rig);
    armature_ties ties = made.has_skin ? armature_tie_up(ctx, &in.tree, in.held, main, in.size) : (armature_ties){0};
    bool *placed = TEMP(ctx, bool, count);
    placed[main] = true;
    add_point(&made, pose[main].at, NONE, NONE, main);
    for (uint32_t p = 0; p < made.points.joint_count; p++)
        spread_from(&in, &ties, p, placed, &made);
    add_tips(&in, &made);
    tree_link(ctx, &made.points);
    box = NO_BOUNDS;
    for (uint32_t p = 0; p < made.points.joint_count; p++)
        box = bounds_with(box, armature_at(&made, p));
    made.size = v3_most(bounds_size(box));
    made.flesh = in.held;
    for (uint32_t j = 0; j < count; j++)
        made.flesh[j] = placed[j] ? made.flesh[j] : (flesh){0};
    return made;
}

void armature_move(armature *which, quat turn, vec3 shift)
{
    for (tree_joint *each = which->points.joints; each < which->points.joints + which->points.joint_count; each++)
        each->at = v3_add(quat_rotate(turn, each->at), shift);
    for (flesh *each = which->flesh; each < which->flesh + which->rig->joint_count; each++) {
        each->centre = v3_add(quat_rotate(turn, each->centre), shift);
        for (uint32_t s = 0; s < each->count; s++)
            each->samples[s].at = v3_add(quat_rotate(turn, each->samples[s].at), shift);
    }
}
