#include "compile/skin/skin.h"

#include "base/jobs.h"
#include "base/text.h"
#include "compile/skin/coarse.h"
#include "compile/skin/loops.h"
#include "compile/skin/rough.h"
#include "compile/skin/strays.h"
#include "geom/simplify.h"
#include "geom/tidy.h"

#include <string.h>

enum { LINING_PER_OUTLINE_VERTEX = 2, TIDY_ROUNDS = 2, VERTICES_A_JOB = 1024 };
enum { FEWEST_COARSE = 120, COARSE_TIDY_ROUNDS = 6, COARSE_TRIES = 6 };

/* Only the head's own skin is cut, never a chest or an arm that the plane passes through. */
static void cut_outline(context *ctx, const plan *of, const mouth_plan *mouth, rough_skin *rough)
{
    uint32_t before = rough->lined.mesh.vertex_count, *sources;
    float *heights = TEMP(ctx, float, before);
    for (uint32_t v = 0; v < before; v++) {
        heights[v] = FAR;
        if (of->shapes.all.items[rough->owners[v]].part != mouth->part || rough->lined.lines[v] & LINE_CUT)
            continue;
        vec3 at = mouth_coordinates(mouth, rough->lined.mesh.positions[v]);
        if (at.z < mouth->hinge_depth + of->cell)
            heights[v] = at.y;
    }
    if (!lines_cut(ctx, &rough->lined, heights, mouth->frame.origin, &sources))
        mouth_fail_buried(ctx, mouth);
    rough_label_splits(ctx, rough, before, sources);
}

/* Joints need a few rings of edges to bend, and thin digits would otherwise shrink to spikes. */
static float detail_on_bone(const body *of, const shape *owner, vec3 point)
{
    const bone *on = &of->bones[owner->bone];
    if (on->kind == BONE_DIGIT || on->kind == BONE_TOES)
        return greater(1, power(0.016f * of->size / v3_least(owner->radii), 0.55f));
    if (on->limb == NONE)
        return 1;
    float to_joint = lesser(v3_distance(point, on->start), v3_distance(point, on->end)) / bone_girth(on);
    return 1 + 0.3f * smoothstep(2.2f, 1.3f, to_joint);
}

static float detail_near_mouths(const plan *of, uint32_t part_index, vec3 point)
{
    for (uint32_t i = 0; i < of->mouths.count; i++) {
        const mouth_plan *mouth = &of->mouths.items[i];
        if (mouth->part != part_index)
            continue;
        vec3 at = mouth_coordinates(mouth, point);
        float unit = mouth_unit(mouth), wanted = clamp(power(0.55f * of->body.size / unit, 0.48f), 1.6f, 3.4f);
        return mix(1, wanted,
                   smoothstep(0.45f * unit, 0.12f * unit, fabsf(at.y)) *
                       smoothstep(1.1f, 0.8f, at.z / mouth->hinge_depth));
    }
    return 1;
}

typedef struct weighing {
    const plan *plan;
    const rough_skin *rough;
    bool coarse;
    float *out;
} weighing;

/* Error grows with about the fourth power of an edge's length. */
static void weigh_run(context *worker, void *data, uint32_t index)
{
    (void)worker;
    const weighing *work = data;
    const mesh *on = &work->rough->lined.mesh;
    for (uint32_t v = index * VERTICES_A_JOB; v < lesser_count(on->vertex_count, (index + 1) * VERTICES_A_JOB); v++) {
        const shape *owner = &work->plan->shapes.all.items[work->rough->owners[v]];
        vec3 point = on->positions[v];
        float lips = detail_near_mouths(work->plan, owner->part, point);
        float detail = work->coarse ? coarse_detail(work->plan, owner, point, lips)
                                    : greater(owner->detail * detail_on_bone(&work->plan->body, owner, point), lips);
        work->out[v] = square(square(detail));
    }
}

static float *weigh_vertices(context *ctx, const plan *of, const rough_skin *rough, bool coarse)
{
    uint32_t count = rough->lined.mesh.vertex_count;
    weighing work = {of, rough, coarse, TEMP(ctx, float, count)};
    jobs_run(ctx, (count + VERTICES_A_JOB - 1) / VERTICES_A_JOB, weigh_run, &work);
    return work.out;
}

static void settle_on_field(context *ctx, const plan *of, const field *shapes_field, lined_mesh *lined)
{
    scratch_mark mark = scratch_begin(ctx);
    const mesh *m = &lined->mesh;
    field_sample *samples = TEMP(ctx, field_sample, m->vertex_count);
    vec3 *targets = TEMP(ctx, vec3, m->vertex_count);
    field_probe_points(ctx, shapes_field, m->positions, m->vertex_count, 0, samples);
    for (uint32_t v = 0; v < m->vertex_count; v++) {
        targets[v] =
            v3_step(m->positions[v], samples[v].normal, clamp(-samples[v].distance, -of->cell / 2, of->cell / 2));
        if (lined->lines[v] & LINE_MIRROR)
            targets[v].x = 0;
        if (lined->lines[v] & LINE_CUT || (of->shapes.symmetric && targets[v].x < m->positions[v].x / 2))
            targets[v] = m->positions[v];
    }
    tidy_move(ctx, lined, targets);
    scratch_rewind(ctx, mark);
}

uint32_t skin_fewest_triangles(const plan *of)
{
    uint32_t count = 60 + 20 * of->shapes.parts.count + 200 * of->mouths.count;
    for (uint32_t i = HIPS_BONE; i < of->body.bone_count; i++) {
        bone_kind kind = of->body.bones[i].kind;
        count += kind == BONE_HELPER || kind == BONE_FLESH || kind == BONE_FACE || kind == BONE_SOCKET ? 0 : 12;
    }
    return count;
}

/* The failure's `limit` is what would be needed if pieces and mouths did not get finer with the budget. */
static _Noreturn void fail_for_budget(context *ctx, skin_budget budget, uint32_t needed)
{
    sinew_finding failure = {.severity = SINEW_SEVERITY_ERROR,
                             .code = "budget.triangles",
                             .message = text_format(ctx,
                                                    "%u triangles are too few for this body, whose pieces and mouths "
                                                    "alone take %u",
                                                    budget.triangles, budget.held_back),
                             .file = budget.at.file,
                             .line = budget.at.line,
                             .column = budget.at.column,
                             .measured = budget.triangles,
                             .limit = needed + budget.held_back};
    fail_again(ctx, SINEW_BAD_INPUT, &failure);
}

/* The trunk's skin goes with the head where a sunken face is cut into it. */
static uint32_t bone_at(const plan *of, const shape *maker, vec3 point)
{
    for (const mouth_plan *each = of->mouths.items; each < LIST_END(of->mouths); each++) {
        if (each->face.x == 0 || each->part != maker->part || of->body.bones[maker->bone].kind == BONE_HEAD)
            continue;
        vec3 at = affine_local(&each->frame, point);
        if (v3_length(v3(at.x / each->face.x, at.y / each->face.y, at.z / each->face.z)) < 1)
            return of->body.heads[each->head].bone;
    }
    return maker->bone;
}

static skin_mark label(const plan *of, uint32_t made_by, vec3 point, zone in)
{
    return (skin_mark){bone_at(of, &of->shapes.all.items[made_by], point), in, NONE, .shape = made_by,
                       .hard = of->shapes.all.items[made_by].hard};
}

static skin finish(context *ctx, const plan *of, const field *shapes_field, const lined_mesh *lined)
{
    lined_mesh whole = *lined;
    if (of->shapes.symmetric) {
        whole = lines_mirror(ctx, lined);
    } else {
        whole.mesh.positions = CLONE(ctx, vec3, lined->mesh.positions, lined->mesh.vertex_count);
        whole.mesh.corners = CLONE(ctx, uint32_t, lined->mesh.corners, 3 * (size_t)lined->mesh.triangle_count);
    }
    skin made = {whole.mesh, NEW(ctx, skin_mark, whole.mesh.vertex_count), whole.mesh.vertex_count,
                 whole.mesh.triangle_count, .symmetric = of->shapes.symmetric};
    uint32_t *owners = rough_owners(ctx, shapes_field, &lined->mesh);
    strays_adopt(ctx, &of->shapes, &lined->mesh, owners);
    for (uint32_t v = 0, twin = lined->mesh.vertex_count; v < lined->mesh.vertex_count; v++) {
        made.marks[v] =
            label(of, owners[v], whole.mesh.positions[v], whole.lines[v] & LINE_CUT ? ZONE_CHEEK : ZONE_SKIN);
        if (of->shapes.symmetric && !(whole.lines[v] & LINE_MIRROR))
            made.marks[twin++] = label(of, of->shapes.all.items[owners[v]].mirror, v3_mirror(whole.mesh.positions[v]),
                                       made.marks[v].zone);
    }
    for (uint32_t i = 0; i < of->pieces.count; i++) {
        const piece *each = &of->pieces.items[i];
        *PUSH(ctx, made.anchors) = (piece_anchor){each->base,
                                                  piece_spine(each, 1),
                                                  each->width,
                                                  each->digit != ROOT_BONE ? each->digit : each->bone,
                                                  !each->profile,
                                                  v3_step(each->base, each->axis, -each->root),
                                                  each->digit != ROOT_BONE ? each->root : 0,
                                                  piece_spine(each, 0.6f)};
    }
    return made;
}

static void tidy(context *ctx, const plan *of, const field *shapes_field, uint32_t rounds, lined_mesh *lined)
{
    for (uint32_t round = 0; round < rounds; round++) {
        tidy_flip(ctx, lined);
        tidy_relax(ctx, lined);
        if (round < TIDY_ROUNDS)
            settle_on_field(ctx, of, shapes_field, lined);
    }
    tidy_flip(ctx, lined);
}

static lined_mesh copy_of(context *ctx, const lined_mesh *from)
{
    size_t vertices = from->mesh.vertex_count, corners = 3 * (size_t)from->mesh.triangle_count;
    lined_mesh made = *from;
    made.mesh.positions = memcpy(TEMP_UNSET(ctx, vec3, vertices), from->mesh.positions, vertices * sizeof(vec3));
    made.mesh.corners = memcpy(TEMP_UNSET(ctx, uint32_t, corners), from->mesh.corners, corners * sizeof(uint32_t));
    made.lines = memcpy(TEMP_UNSET(ctx, uint8_t, vertices), from->lines, vertices);
    return made;
}

skin skin_grow(context *ctx, const plan *of, const field *shapes_field, skin_budget budget)
{
    /* A coarse skin may give a limb fewer rings than it has bones, so only the simplifier can say what is too few. */
    uint32_t fewest = budget.coarse ? FEWEST_COARSE + skin_fewest_triangles(of) / 4 : skin_fewest_triangles(of);
    if (budget.triangles < budget.held_back + fewest)
        fail_for_budget(ctx, budget, fewest);
    scratch_mark mark = scratch_begin(ctx);
    rough_skin rough = rough_grow(ctx, of, shapes_field);
    for (uint32_t i = 0; i < of->mouths.count; i++)
        if (!of->shapes.symmetric || of->mouths.items[i].frame.origin.x > -of->finest_cell)
            cut_outline(ctx, of, &of->mouths.items[i], &rough);
    uint32_t copies = of->shapes.symmetric ? 2 : 1, target = (budget.triangles - budget.held_back) / copies;
    loops_cut(ctx, of, target, &rough);
    float *stiffness = weigh_vertices(ctx, of, &rough, budget.coarse);
    lined_mesh lined = rough.lined;
    for (uint32_t tries = budget.coarse ? COARSE_TRIES : 1; tries--;) {
        lined = tries ? copy_of(ctx, &rough.lined) : rough.lined;
        uint32_t reached = simplify(ctx, &lined, stiffness, target, LINING_PER_OUTLINE_VERTEX);
        if (reached > target)
            fail_for_budget(ctx, budget, reached * copies);
        tidy(ctx, of, shapes_field, budget.coarse ? COARSE_TIDY_ROUNDS : TIDY_ROUNDS, &lined);
        bool lipless = tries && coarse_weigh_lips(of, &lined, &rough.lined, stiffness);
        if (!tries || !(coarse_weigh_slivers(ctx, &lined.mesh, &rough.lined.mesh, stiffness) || lipless))
            break;
    }
    skin made = finish(ctx, of, shapes_field, &lined);
    for (uint32_t i = 0; budget.coarse && i < of->eyes.count; i++) {
        uint32_t eye = of->eyes.items[i].piece;
        made.anchors.items[eye].radius = coarse_eye_reach(&made.mesh, &of->pieces.items[eye]);
    }
    scratch_rewind(ctx, mark);
    return made;
}
