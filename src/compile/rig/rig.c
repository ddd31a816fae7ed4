#include "compile/rig/rig.h"

#include "base/jobs.h"
#include "compile/rig/creases.h"
#include "compile/rig/holds.h"

enum { VERTICES_A_JOB = 512 };
/* Shares of a bone's length between which its twist is spread; the ends are left to the joints' own blends. */
static const float TWIST_FROM = 0.15f, TWIST_TO = 0.9f;
/* In lengths of its first bone: where a tongue passes from the jaw to that bone, and from that to the second. */
static const float TONGUE_ROOT = -0.3f, TONGUE_FREE = 0.5f, TONGUE_MIDDLE = 0.6f, TONGUE_TIP = 1.6f;

typedef struct weight_job {
    hold_table in;
    uint32_t half[MOST_BONES], twist[MOST_BONES]; /* each bone's helpers, or NONE */
    weights *out;
} weight_job;

static void find_helpers(weight_job *work)
{
    const body *of = work->in.body;
    for (uint32_t b = 0; b < of->bone_count; b++) {
        work->half[b] = work->twist[b] = NONE;
        work->in.next[b] = b + 1 < of->bone_count && holds_continues(of, b + 1) ? b + 1 : NONE;
        const bone *helper = &of->bones[b];
        if (helper->kind != BONE_HELPER || helper->limb == NONE) /* a mandible's holds no skin */
            continue;
        if (helper->swing_share == 0)
            work->twist[helper->parent] = b;
        else if (helper->swing_share == 1)
            work->twist[helper->helps] = b;
        else
            work->half[helper->helps] = b;
    }
}

/* From the tips inward: what is left of a bone's hold after its children's is its own. */
static void share_out(const weight_job *work, uint32_t v, float *shares)
{
    const body *of = work->in.body;
    float below[MOST_BONES] = {0};
    for (uint32_t b = of->bone_count; b-- > HIPS_BONE;) {
        float own = work->in.holds[(size_t)b * work->in.closed.vertex_count + v];
        for (uint32_t above = b; own > 0 && of->bones[above].kind == BONE_DIGIT && holds_continues(of, above);)
            own *= work->in.holds[(size_t)--above * work->in.closed.vertex_count + v];
        if (own == 0 && below[b] == 0)
            continue;
        bool divided = of->bones[b].kind == BONE_DIGIT;
        /* A limb from further back on the chain may well reach past this joint's plane, and stays its own. */
        for (uint32_t above = b; !divided && holds_continues(of, above);)
            own *= greater(1 - below[--above], 0);
        float hold = divided ? greater(own, below[b]) : below[b] + greater(1 - below[b], 0) * own;
        shares[b] = hold - below[b];
        if (work->half[b] != NONE && hold < 1) {
            float taken = lesser(shares[b], 1 - hold);
            shares[work->half[b]] = 2 * taken;
            shares[b] -= taken;
            hold += taken;
        }
        if (work->twist[b] != NONE) {
            const bone *along = &of->bones[b];
            float far =
                smoothstep(TWIST_FROM, TWIST_TO, segment_share(along->start, along->end, work->in.closed.positions[v]));
            shares[work->twist[b]] = shares[b] * (of->bones[work->twist[b]].helps == b ? 1 - far : far);
            shares[b] -= shares[work->twist[b]];
        }
        below[of->bones[b].parent] += hold;
    }
}

static weights weigh_tongue(const body *of, const head *owner, vec3 point)
{
    float shares[MOST_BONES] = {0};
    const bone *first = &of->bones[owner->tongue];
    float along = v3_dot(v3_sub(point, first->start), first->frame.y) / bone_length(first);
    shares[owner->jaw] = smoothstep(TONGUE_FREE, TONGUE_ROOT, along);
    shares[owner->tongue + 1] = smoothstep(TONGUE_MIDDLE, TONGUE_TIP, along);
    shares[owner->tongue] = 1 - shares[owner->jaw] - shares[owner->tongue + 1];
    return weights_from_shares(shares, of->bone_count);
}

static void weigh_vertices(context *worker, void *data, uint32_t index)
{
    (void)worker;
    const weight_job *work = data;
    const body *of = work->in.body;
    const skin *on = work->in.skin;
    for (uint32_t v = index * VERTICES_A_JOB; v < lesser_count(on->mesh.vertex_count, (index + 1) * VERTICES_A_JOB);
         v++) {
        const skin_mark *mark = &on->marks[v];
        const head *owner = mark->head == NONE ? NULL : &of->heads[mark->head];
        if (owner && mark->zone == ZONE_TONGUE) {
            work->out[v] = weigh_tongue(of, owner, on->mesh.positions[v]);
            continue;
        }
        float shares[MOST_BONES] = {0};
        share_out(work, v, shares);
        if (owner) {
            shares[owner->jaw] = shares[owner->bone] * mark->jaw;
            shares[owner->bone] -= shares[owner->jaw];
        }
        work->out[v] = weights_from_shares(shares, of->bone_count);
    }
}

static void find_holds(context *worker, void *data, uint32_t index)
{
    holds_find(worker, data, index);
    creases_yield(data, index);
}

weights *rig_bind(context *ctx, const body *of, const skin *on)
{
    scratch_mark mark = scratch_begin(ctx);
    weight_job *work = TEMP(ctx, weight_job, 1);
    uint32_t *owners = TEMP(ctx, uint32_t, on->closed_vertices);
    for (uint32_t v = 0; v < on->closed_vertices; v++) {
        const skin_mark *each = &on->marks[v];
        owners[v] = each->zone == ZONE_SKIN || each->head == NONE ? each->bone : of->heads[each->head].bone;
    }
    work->in = (hold_table){
        of, on, {on->mesh.positions, on->mesh.corners, on->closed_vertices, on->closed_triangles}, .owners = owners};
    work->in.around = adjacency_build(ctx, &work->in.closed);
    work->in.holds = TEMP(ctx, float, (size_t)of->bone_count * on->closed_vertices);
    weights *made = work->out = NEW(ctx, weights, on->mesh.vertex_count);
    find_helpers(work);
    jobs_run(ctx, of->bone_count, find_holds, &work->in);
    jobs_run(ctx, (on->mesh.vertex_count + VERTICES_A_JOB - 1) / VERTICES_A_JOB, weigh_vertices, work);
    rig_weigh_hard(ctx, of, on, made);
    rig_weigh_claws(ctx, of, on, made);
    rig_weigh_flesh(ctx, of, on, made);
    scratch_rewind(ctx, mark);
    return made;
}
