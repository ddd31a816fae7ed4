/* Relaxes weights against the poses that a creature really takes. Wherever a triangle is stretched too far, its corners
 * share weight until the stretch is shared with their neighbours; everywhere else the joints stay crisp. */
#include "base/lanes.h"
#include "compile/model/take.h"
#include "compile/rig/easing.h"
#include "compile/rig/rig.h"

#include <string.h>

enum { KEY_POSES = STRAIN_POSES / 2, ROUNDS = 48, LATER_ROUNDS = 160, LATER_PASSES = 3, MOST_FRAMES_STUDIED = 900 };
enum { REFINING_ROUNDS = 16 };
static const float WANTED_STRETCH = 1.72f; /* stretch; skin past 2 is seen as a sheet */
static const float MOST_STRETCH = 1.95f;   /* a frame that still stretches much skin this far is eased for again */
static const float TORN = 1.2f;            /* times that, where a little skin is enough */
/* Shares of the skin that may be past those two; the checks forgive 0.5 % and 0.1 %. */
static const float MOST_SHEET = 0.004f, MOST_TORN = 0.0007f;
static const float STRETCH_TOLERANCE = 0.04f; /* over what is wanted, so that the rounds come to an end */
static const float PULL_RATE = 0.9f;          /* of the way to a triangle's mean, for each unit of excess stretch */
static const float RIGID_DIFFERENCE = 0.04f;  /* corners whose weights differ by less move as one */
static const float SOLE_HEIGHT = 0.012f;      /* of the body's size */
/* How much a bone's turn counts toward a pose being new, where a limb's counts 1: by the skin that it stretches. */
static const float DIGIT_WEIGHT = 0.05f, END_WEIGHT = 0.3f, SPINE_WEIGHT = 30;

static float turn_weight(bone_kind kind)
{
    return kind == BONE_DIGIT ? DIGIT_WEIGHT : kind == BONE_SPINE ? SPINE_WEIGHT : kind == BONE_END ? END_WEIGHT : 1;
}

static float pose_distance(const body *of, const pose *a, const pose *b)
{
    float sum = 0;
    for (uint32_t i = HIPS_BONE + 1; i < of->bone_count; i++) {
        bone_kind kind = of->bones[i].kind;
        if (kind != BONE_HELPER && kind != BONE_JAW)
            sum += square(1 - square(quat_dot(a->turns[i], b->turns[i]))) * turn_weight(kind);
    }
    return sum;
}

/* Lanes that get no pose stay zero, where nothing is stretched. */
static void drop_poses(easing *work)
{
    work->pose_count = 0;
    memset(work->bones, 0, work->body->bone_count * sizeof *work->bones);
    memset(work->is_posed, 0, work->skin->mesh.vertex_count);
}

static void add_pose(easing *work, const affine *matrices, bool mirrored)
{
    const body *of = work->body;
    for (uint32_t b = 0; b < of->bone_count; b++) {
        affine m = mirrored ? affine_mirror(&matrices[of->bones[b].mirror]) : matrices[b];
        const vec3 columns[] = {v3_scale(m.x, mirrored ? -1.0f : 1.0f), m.y, m.z, m.origin};
        for (uint32_t i = 0; i < COUNT_OF(work->bones->rows); i++)
            work->bones[b].rows[i][work->pose_count] = v3_at(columns[i / 3], i % 3);
    }
    work->pose_count++;
}

static void gather_frames(context *ctx, easing *work, const take *takes, uint32_t take_count)
{
    const body *of = work->body;
    uint32_t count = 0;
    for (uint32_t t = 0; t < take_count; t++)
        count += takes[t].frame_count;
    work->frames = TEMP(ctx, skinning_frame, MOST_FRAMES_STUDIED + take_count);
    for (const take *each = takes; each < takes + take_count; each++) {
        /* Only long clips are thinned, or one of them would hide a short one's hardest frame. */
        uint32_t stride = count < MOST_FRAMES_STUDIED ? 1 : 1 + each->frame_count * take_count / MOST_FRAMES_STUDIED;
        for (uint32_t f = 0; f < each->frame_count; f += stride) {
            affine *matrices = TEMP(ctx, affine, of->bone_count);
            pose_skin(of, &each->frames[f], matrices);
            work->frames[work->frame_count++] = (skinning_frame){&each->frames[f], matrices};
        }
    }
}

/* Again and again, the frame that is furthest from the modelled pose and from those already taken, as weighted by
 * how far each frame is from sound. */
static void choose_poses(context *ctx, easing *work, const float *excesses)
{
    const body *of = work->body;
    const pose modelled = pose_make(ctx, of), *last = &modelled;
    float *scores = TEMP(ctx, float, work->frame_count);
    for (uint32_t n = 0; n < work->frame_count; n++)
        scores[n] = FAR;
    drop_poses(work);
    for (uint32_t k = 0; k < KEY_POSES && k < work->frame_count; k++) {
        uint32_t best = 0;
        for (uint32_t n = 0; n < work->frame_count; n++) {
            float distance = scores[n] > 0 ? pose_distance(of, work->frames[n].pose, last) : 0;
            scores[n] = lesser(scores[n], excesses ? excesses[n] * sqrtf(sqrtf(distance)) : distance);
            best = scores[n] > scores[best] ? n : best;
        }
        if (excesses && scores[best] <= 0)
            return;
        last = work->frames[best].pose;
        add_pose(work, work->frames[best].matrices, false);
        /* Both sides learn from every pose, so that a symmetric body keeps symmetric weights. */
        if (work->skin->symmetric)
            add_pose(work, work->frames[best].matrices, true);
    }
}

/* Cheeks stretch by design, and the floor was met with the soles' weights as they are. */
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
           (on_leg && work->skin->mesh.positions[v].y < SOLE_HEIGHT * of->size);
}

static bool corners_differ(const weights *a, const weights *b)
{
    float apart = 0;
    for (uint32_t k = 0; k < 4; k++)
        apart += a->bones[k] == b->bones[k] ? fabsf(a->shares[k] - b->shares[k]) : a->shares[k] + b->shares[k];
    return apart > RIGID_DIFFERENCE;
}

static bool bends(const easing *work, uint32_t t)
{
    const uint32_t *corners = mesh_triangle(&work->skin->mesh, t);
    const weights *first = &work->weights[corners[0]];
    return corners_differ(first, &work->weights[corners[1]]) || corners_differ(first, &work->weights[corners[2]]);
}

static uint32_t list_overstretched(context *ctx, const easing *work, uint32_t *listed)
{
    uint32_t bending = 0, count = 0;
    for (uint32_t t = 0; t < work->skin->mesh.triangle_count; t++) {
        work->stamps[t] = 0;
        listed[bending] = t;
        bending += bends(work, t);
    }
    easing_measure(ctx, work, listed, bending);
    for (uint32_t n = 0; n < bending; n++) {
        const uint32_t t = listed[n], *corners = mesh_triangle(&work->skin->mesh, t);
        work->stamps[t] = work->stretches[t] > WANTED_STRETCH - work->margin &&
                          !(easing_is_pinned(work, corners[0]) && easing_is_pinned(work, corners[1]) &&
                            easing_is_pinned(work, corners[2]));
        listed[count] = t;
        count += work->stamps[t];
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
static void pull_corners(context *ctx, const easing *work, uint32_t t, float strength, uint32_t *pulled,
                         uint32_t *pulled_count)
{
    uint32_t bones = work->body->bone_count;
    const uint32_t *corners = mesh_triangle(&work->skin->mesh, t);
    const float *a = shares_of(ctx, work, corners[0]), *b = shares_of(ctx, work, corners[1]),
                *c = shares_of(ctx, work, corners[2]);
    for (uint32_t k = 0; k < 3; k++) {
        float *sum = work->pulls[corners[k]];
        if (easing_is_pinned(work, corners[k]))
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
    work->is_posed[v] = false;
}

static uint32_t list_around(const easing *work, const uint32_t *pulled, uint32_t pulled_count, uint32_t stamp,
                            uint32_t *listed)
{
    uint32_t count = 0;
    for (uint32_t n = 0; n < pulled_count; n++) {
        for (uint32_t i = work->around.starts[pulled[n]]; i < work->around.starts[pulled[n] + 1]; i++) {
            uint32_t t = work->around.corners[i] / 3;
            if (work->stamps[t] != stamp)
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
    uint32_t count = list_overstretched(ctx, work, listed);
    for (uint32_t round = 0; round < rounds && count; round++) {
        uint32_t pulled_count = 0;
        easing_measure(ctx, work, listed, count);
        for (uint32_t n = 0; n < count; n++) {
            context_heed_cancel_at(ctx, n);
            float excess = work->stretches[listed[n]] - (WANTED_STRETCH - work->margin);
            if (excess > STRETCH_TOLERANCE)
                pull_corners(ctx, work, listed[n], lesser(PULL_RATE * (excess - STRETCH_TOLERANCE), 1), pulled,
                             &pulled_count);
        }
        easing_each(ctx, work, apply_pulls, pulled, pulled_count);
        count = list_around(work, pulled, pulled_count, round + 2, listed);
    }
}

/* Adds how far each pose in hand is from sound, in one run of triangles. */
static void add_excesses(const easing *work, const uint32_t *listed, uint32_t count, float whole, float *excesses)
{
    float sheets[STRAIN_POSES] = {0}, tears[STRAIN_POSES] = {0}, squares[STRAIN_POSES],
          most = MOST_STRETCH - work->margin;
    for (const uint32_t *t = listed; t < listed + count; t++) {
        if (work->stretches[*t] <= most)
            continue;
        easing_stretch(work, *t, squares);
        float area = v3_length(mesh_normal(&work->skin->mesh, *t));
        for (uint32_t n = 0; n < work->pose_count; n++) {
            sheets[n] += squares[n] > square(most) ? area : 0;
            tears[n] += squares[n] > square(TORN * most) ? area : 0;
        }
    }
    for (uint32_t n = 0; n < work->pose_count; n++)
        excesses[n] += greater(greater(sheets[n] / MOST_SHEET, tears[n] / MOST_TORN) / whole - 1, 0);
}

static float area_of(const mesh *on, uint32_t first, uint32_t end)
{
    float whole = 1e-20f;
    for (uint32_t t = first; t < end; t++)
        whole += v3_length(mesh_normal(on, t));
    return whole;
}

/* NULL if every frame is sound. Skin and membranes are each held to their own area. */
static const float *find_excesses(context *ctx, easing *work)
{
    const skin *on = work->skin;
    uint32_t end = on->mesh.triangle_count, membranes = end - on->membrane_triangles;
    float *excesses = TEMP(ctx, float, work->frame_count), sum = 0;
    float skin_area = area_of(&on->mesh, 0, on->closed_triangles), membrane_area = area_of(&on->mesh, membranes, end);
    /* Only triangles that were eased are looked at. */
    uint32_t *listed = TEMP(ctx, uint32_t, end), count = 0, in_skin = 0;
    for (uint32_t t = 0; t < end; t++) {
        listed[count] = t;
        count += work->stamps[t] && (t < on->closed_triangles || t >= membranes);
        in_skin = t < on->closed_triangles ? count : in_skin;
    }
    for (uint32_t first = 0; first < work->frame_count; first += STRAIN_POSES) {
        drop_poses(work);
        for (uint32_t n = first; n < lesser_count(first + STRAIN_POSES, work->frame_count); n++)
            add_pose(work, work->frames[n].matrices, false);
        easing_measure(ctx, work, listed, count);
        add_excesses(work, listed, in_skin, skin_area, excesses + first);
        add_excesses(work, listed + in_skin, count - in_skin, membrane_area, excesses + first);
    }
    for (uint32_t n = 0; n < work->frame_count; n++)
        sum += excesses[n];
    return sum > 0 ? excesses : NULL;
}

weights *easing_run(context *ctx, const body *of, const skin *on, const weights *bound, const take *takes,
                    uint32_t take_count, float margin)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t vertices = on->mesh.vertex_count, triangles = on->mesh.triangle_count;
    easing work = {of,
                   on,
                   CLONE(ctx, weights, bound, on->mesh.vertex_count),
                   adjacency_build(ctx, &on->mesh),
                   .bones = TEMP(ctx, bone_poses, of->bone_count),
                   .posed = TEMP_UNSET(ctx, point_poses, vertices),
                   .is_posed = TEMP(ctx, bool, vertices),
                   .skin_point = CHOOSE_KERNEL(ctx, strain_skin),
                   .stretch = CHOOSE_KERNEL(ctx, strain_stretch),
                   .shares = TEMP(ctx, float *, vertices),
                   .pulls = TEMP(ctx, float *, vertices),
                   .stretches = TEMP(ctx, float, triangles),
                   .margin = margin,
                   .stamps = TEMP(ctx, uint32_t, triangles)};
    bool refining = easing_start_from_coarser(ctx, &work, takes, take_count);
    gather_frames(ctx, &work, takes, take_count);
    const float *excesses = NULL;
    for (uint32_t pass = 0; take_count && (!pass || excesses); pass++) {
        choose_poses(ctx, &work, excesses);
        /* Of many levels, only the coarsest and the finest are worth a long search. */
        bool briefly = refining && (!pass || margin > 0);
        ease_for_poses(ctx, &work, briefly ? REFINING_ROUNDS : pass ? LATER_ROUNDS : ROUNDS);
        excesses = pass < LATER_PASSES ? find_excesses(ctx, &work) : NULL;
    }
    scratch_rewind(ctx, mark);
    return work.weights;
}

weights *rig_ease(context *ctx, const body *of, const skin *on, const weights *bound, const take *takes,
                  uint32_t take_count)
{
    return easing_run(ctx, of, on, bound, takes, take_count, 0);
}
