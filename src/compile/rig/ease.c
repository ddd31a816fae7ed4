/* Relaxes weights against the body's range of motion. Wherever a triangle is stretched too far, its corners share
 * weight until the stretch is shared with their neighbours; everywhere else the joints stay crisp. */
#include "base/lanes.h"
#include "compile/rig/easing.h"
#include "compile/rig/range.h"
#include "compile/rig/rig.h"

#include <string.h>

_Static_assert((int)RANGE_POSES == (int)STRAIN_POSES, "each pose has a lane");

enum { ROUNDS = 96, REFINING_ROUNDS = 16 };
/* The stretch that is wanted in everyday poses and at the ends of the range. Skin past 2 is seen as a sheet, but few
 * frames take more than a joint or two to its end, and easing for all of them would make every joint rubbery. */
static const float WANTED_STRETCH = 1.72f, FURTHEST_STRETCH = 1.93f;
static const float STRETCH_TOLERANCE = 0.04f; /* over what is wanted, so that the rounds come to an end */
static const float PULL_RATE = 0.9f;          /* of the way to a triangle's mean, for each unit of excess stretch */
static const float HARD_SLACK = 0.35f;       /* more stretch that the skin beside hard flesh bears, before that gives */
static const float RIGID_DIFFERENCE = 0.04f; /* corners whose weights differ by less move as one */
/* Each round, bones that are not among a vertex's four lose this much of their share. Else many would linger on a
 * belly, and the skin would tear wherever one takes another's place. */
static const float CROWDING_OUT = 0.12f;
static const float SOLE_HEIGHT = 0.012f; /* of the body's size */
static const float TAIL_TIP = 0.5f;      /* of its last bone, past which it has no joint left to share */
enum { FEWEST_TAIL_BONES = 4 };          /* a shorter tail needs its whole length to share the stretch of its root */

/* The furthest poses are shrunk, so that one figure for the wanted stretch serves them all. */
static const bone_poses *pose_bones(context *ctx, const body *of)
{
    const take range = range_of_motion(ctx, of);
    bone_poses *bones = TEMP(ctx, bone_poses, of->bone_count);
    affine matrices[MOST_BONES];
    for (uint32_t n = 0; n < RANGE_POSES; n++) {
        pose_skin(of, &range.frames[n], matrices);
        strain_set_pose(bones, n, matrices, of->bone_count,
                        n < RANGE_USUAL_POSES ? 1 : WANTED_STRETCH / FURTHEST_STRETCH);
    }
    return bones;
}

/* Easing feeds on itself along a thin tail: the further the root's weight gets, the harder it pulls. It would leave
 * the last bones no skin. */
static bool ends_tail(const body *of, uint32_t b)
{
    const limb *own = of->bones[b].limb == NONE ? NULL : &of->limbs[of->bones[b].limb];
    return own && own->role == SINEW_TAIL && own->segment_count >= FEWEST_TAIL_BONES && b == limb_last(own);
}

static bool is_tail_tip(const easing *work, uint32_t v)
{
    uint32_t b = work->skin->marks[v].bone;
    const bone *own = &work->body->bones[b];
    return ends_tail(work->body, b) && segment_share(own->start, own->end, work->skin->mesh.positions[v]) > TAIL_TIP;
}

/* Cheeks stretch by design, and a sole must stay flat. */
bool easing_is_pinned(const easing *work, uint32_t v)
{
    if (work->skin->marks[v].zone == ZONE_MEMBRANE)
        return work->skin->marks[v].tied;
    bool with_jaw = false;
    for (uint32_t k = 0; k < 4; k++)
        with_jaw |= work->weights[v].shares[k] > 0 && work->body->bones[work->weights[v].bones[k]].kind == BONE_JAW;
    const body *of = work->body;
    uint32_t own = of->bones[work->weights[v].bones[0]].limb;
    bool on_leg = own != NONE && of->limbs[own].role == SINEW_LEG;
    return with_jaw || work->skin->marks[v].zone != ZONE_SKIN ||
           (on_leg && work->skin->mesh.positions[v].y < SOLE_HEIGHT * of->size) || rig_claw_hold(work->skin, v) >= 1 ||
           is_tail_tip(work, v);
}

static bool is_settled(const easing *work, uint32_t v)
{
    return easing_is_copy(work, v) || easing_is_pinned(work, v);
}

/* False for a triangle that has no corner to ease, or whose mirror image is eased in its place. */
static bool is_worked(const easing *work, uint32_t t)
{
    bool has_free_corner = false;
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t v = mesh_triangle(&work->skin->mesh, t)[k];
        has_free_corner |= work->twins[v] != v && !is_settled(work, v);
    }
    return has_free_corner;
}

static uint32_t list_bending(const easing *work, uint32_t *listed)
{
    uint32_t count = 0;
    for (uint32_t t = 0; t < work->skin->mesh.triangle_count; t++) {
        listed[count] = t;
        count +=
            strain_may_bend(work->weights, mesh_triangle(&work->skin->mesh, t), RIGID_DIFFERENCE) && is_worked(work, t);
    }
    return count;
}

static float *shares_of(context *ctx, const easing *work, uint32_t v)
{
    if (!work->shares[v]) {
        work->shares[v] = TEMP(ctx, float, work->body->bone_count + LANES);
        work->pulls[v] = TEMP(ctx, float, work->body->bone_count + LANES);
        add_shares(work->shares[v], &work->weights[v], 1);
    }
    return work->shares[v];
}

/* Pulls the corners toward their mean, and lists each the first time that it is pulled. */
static void pull_corners(context *ctx, const easing *work, uint32_t t, float excess, uint32_t *pulled,
                         uint32_t *pulled_count)
{
    uint32_t bones = work->body->bone_count;
    const uint32_t *corners = mesh_triangle(&work->skin->mesh, t);
    const float *a = shares_of(ctx, work, corners[0]), *b = shares_of(ctx, work, corners[1]),
                *c = shares_of(ctx, work, corners[2]);
    for (uint32_t k = 0; k < 3; k++) {
        float *sum = work->pulls[corners[k]];
        bool hard = work->body->hard || work->skin->marks[corners[k]].hard;
        float strength = lesser(PULL_RATE * (excess - STRETCH_TOLERANCE - (hard ? HARD_SLACK : 0)), 1);
        if (strength <= 0 || is_settled(work, corners[k]))
            continue;
        if (sum[bones] == 0)
            pulled[(*pulled_count)++] = corners[k];
        for (uint32_t i = 0; i < bones; i += LANES)
            lanes_store(sum + i, lanes_load(sum + i) + strength *
                                                           (lanes_load(a + i) + lanes_load(b + i) + lanes_load(c + i)) *
                                                           (1.0f / 3));
        sum[bones] += strength;
    }
}

/* One limb's skin never takes weight from another's, unless it grows from it or carries it. Nor does an arm that hangs
 * down the flank claim the flank past its elbow. */
bool easing_may_hold(const body *of, uint32_t owner, uint32_t b, vec3 point)
{
    uint32_t own = of->bones[owner].limb, other = of->bones[b].limb;
    if (of->bones[b].kind == BONE_JAW)
        return false;
    if (ends_tail(of, b))
        return own == other && owner + 1 >= b;
    /* On a short arm the shoulder's easing would run out to the fingertips, and pull them off their claws. */
    if (of->bones[owner].kind == BONE_DIGIT && limb_has_mode(&of->limbs[own], "grasp"))
        return own == other && (of->bones[b].kind == BONE_DIGIT || of->bones[b].kind == BONE_END);
    /* Nor may one head pull another's eyes from their sockets. */
    if (of->bones[owner].kind == BONE_HEAD && (of->bones[b].kind == BONE_HEAD || of->bones[b].kind == BONE_NECK))
        return skeleton_descends(of, owner, b);
    if (own != other && other != NONE && limb_has_mode(&of->limbs[other], "grasp") &&
        !skeleton_descends(of, owner, b)) {
        const bone *upper = &of->bones[of->limbs[other].first];
        if (v3_dot(v3_sub(point, upper->end), upper->frame.y) > 0)
            return false;
    }
    return own == NONE || other == NONE || own == other || of->bones[owner].kind == BONE_GIRDLE ||
           of->bones[b].kind == BONE_GIRDLE || skeleton_descends(of, owner, of->limbs[other].first) ||
           skeleton_descends(of, b, of->limbs[own].first);
}

uint32_t easing_owner(const easing *work, uint32_t v)
{
    uint32_t labelled = work->skin->marks[v].bone;
    return labelled == NONE ? work->weights[v].bones[0] : labelled;
}

enum { TRUNK = 1, FOREARM = 2 };

static uint32_t end_of_arm(const body *of, uint32_t b)
{
    const bone *each = &of->bones[b];
    if (each->limb == NONE || of->limbs[each->limb].role != SINEW_ARM)
        return each->kind == BONE_SPINE ? TRUNK : 0;
    const limb *arm = &of->limbs[each->limb];
    return (each->kind == BONE_HELPER ? each->helps : b) > arm->first && limb_has_mode(arm, "grasp") ? FOREARM : 0;
}

static void apply_pulls(const easing *work, uint32_t v)
{
    const body *of = work->body;
    if (work->twins[v] == v)
        easing_mirror_pulls(of, work->pulls[v]);
    float *shares = work->shares[v], *sum = work->pulls[v], whole = sum[of->bone_count], pull = lesser(whole, 1);
    uint32_t owner = easing_owner(work, v), ends = 0;
    bool is_skin = work->skin->marks[v].zone != ZONE_MEMBRANE;
    for (uint32_t b = 0; is_skin && b < of->bone_count; b++)
        ends |= shares[b] > 0 ? end_of_arm(of, b) : 0;
    for (uint32_t b = 0; b < of->bone_count; b++) {
        if (shares[b] <= 0) {
            /* No skin follows both the trunk and a forearm, unless on a wing or a fin. */
            if (sum[b] <= 0 || !easing_may_hold(of, owner, b, work->skin->mesh.positions[v]) ||
                (is_skin && (ends | end_of_arm(of, b)) == (TRUNK | FOREARM)))
                continue;
            ends |= end_of_arm(of, b);
        }
        shares[b] = mix(shares[b], sum[b] / whole, pull);
    }
    memset(sum, 0, (of->bone_count + 1) * sizeof *sum);
    work->weights[v] = weights_from_shares(shares, of->bone_count);
    for (uint32_t b = 0; b < of->bone_count; b += LANES)
        lanes_store(shares + b, lanes_load(shares + b) * (1 - CROWDING_OUT));
    add_shares(shares, &work->weights[v], CROWDING_OUT);
    work->is_posed[v] = false;
    easing_copy_to_twin(work, v);
}

static uint32_t list_around(const easing *work, const uint32_t *pulled, uint32_t pulled_count, uint32_t stamp,
                            uint32_t *listed)
{
    uint32_t count = 0;
    for (uint32_t n = 0; n < pulled_count; n++) {
        for (uint32_t i = work->around.starts[pulled[n]]; i < work->around.starts[pulled[n] + 1]; i++) {
            uint32_t t = work->around.corners[i] / 3;
            if (work->stamps[t] != stamp && (work->twins[pulled[n]] != pulled[n] || is_worked(work, t)))
                listed[count++] = t;
            work->stamps[t] = stamp;
        }
    }
    return count;
}

static void ease_for_poses(context *ctx, easing *work, uint32_t rounds)
{
    uint32_t *listed = TEMP(ctx, uint32_t, work->skin->mesh.triangle_count),
             *pulled = TEMP(ctx, uint32_t, work->skin->mesh.vertex_count);
    uint32_t count = list_bending(work, listed);
    for (uint32_t round = 0; round < rounds && count; round++) {
        uint32_t pulled_count = 0;
        easing_measure(ctx, work, listed, count);
        for (uint32_t n = 0; n < count; n++) {
            context_heed_cancel_at(ctx, n);
            float excess = work->stretches[listed[n]] - (WANTED_STRETCH - work->margin);
            if (excess > STRETCH_TOLERANCE)
                pull_corners(ctx, work, listed[n], excess, pulled, &pulled_count);
        }
        easing_each(ctx, work, apply_pulls, pulled, pulled_count);
        count = list_around(work, pulled, pulled_count, round + 1, listed);
    }
}

weights *easing_run(context *ctx, const body *of, const skin *on, const weights *bound, const bone_poses *poses,
                    float margin)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t vertices = on->mesh.vertex_count, triangles = on->mesh.triangle_count;
    easing work = {of,
                   on,
                   CLONE(ctx, weights, bound, on->mesh.vertex_count),
                   adjacency_build(ctx, &on->mesh),
                   easing_find_twins(ctx, on),
                   .bones = poses,
                   .posed = TEMP_UNSET(ctx, point_poses, vertices),
                   .is_posed = TEMP(ctx, bool, vertices),
                   .skin_point = CHOOSE_KERNEL(ctx, strain_skin),
                   .stretch = CHOOSE_KERNEL(ctx, strain_stretch),
                   .shares = TEMP(ctx, float *, vertices),
                   .pulls = TEMP(ctx, float *, vertices),
                   .stretches = TEMP(ctx, float, triangles),
                   .margin = margin,
                   .stamps = TEMP(ctx, uint32_t, triangles)};
    /* Of many levels, only the coarsest and the finest are worth a long search. */
    bool briefly = easing_start_from_coarser(ctx, &work) && margin > 0;
    ease_for_poses(ctx, &work, briefly ? REFINING_ROUNDS : ROUNDS);
    scratch_rewind(ctx, mark);
    return work.weights;
}

weights *rig_ease(context *ctx, const body *of, const skin *on, const weights *bound)
{
    scratch_mark mark = scratch_begin(ctx);
    weights *eased = easing_run(ctx, of, on, bound, pose_bones(ctx, of), 0);
    scratch_rewind(ctx, mark);
    return eased;
}
