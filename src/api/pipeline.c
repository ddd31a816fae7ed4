#include "api/pipeline.h"

#include "api/budget_advice.h"
#include "api/clip_files.h"
#include "api/clip_list.h"
#include "api/compilation.h"
#include "api/fold_warnings.h"
#include "api/own_mesh.h"
#include "base/file.h"
#include "base/jobs.h"
#include "base/os.h"
#include "base/store.h"
#include "base/text.h"
#include "check/check.h"
#include "compile/face/face.h"
#include "compile/fur/fur.h"
#include "compile/gear/hold.h"
#include "compile/membrane/membrane.h"
#include "compile/motion/motion.h"
#include "compile/mouth/mouth.h"
#include "compile/paint/paint.h"
#include "compile/paint/styled.h"
#include "compile/pieces/pieces.h"
#include "compile/pieces/thinning.h"
#include "compile/plan/cost.h"
#include "compile/plan/plan.h"
#include "compile/read/read.h"
#include "compile/rig/range.h"
#include "compile/rig/rig.h"
#include "compile/skin/skin.h"
#include "compile/wear/wear.h"

#include <string.h>

/* A little less memory than a build will touch. */
enum { DRAFT_BYTES = 3 << 20, FIRST_BYTES = 4 << 20, FULL_BYTES = 14 << 20, BYTES_A_TEXEL = 15 };
enum { LEAST_DETAIL = 100 }; /* a budget at which mouths and pieces are as plain as they can be */

typedef struct run {
    const sinew_options *options;
    product *out;
    const context *caller;
    compilation made;
    own_model own;
    double stage_began;
    float share_done;
    const field *form;
    skin grown;
    const weights *bound, *eased;
    uint32_t lid_segments;
    fur_subject fur;
    outfit *worn;
    /* Made beside the main line: */
    clip_files from_files;
    look painted;
    bytes pngs[MAPS];
    double files_seconds, unwrap_seconds, paint_seconds, maps_seconds;
} run;

/* The seconds since `began`, which moves on to now. */
static double lap(double *began)
{
    double before = *began;
    *began = os_seconds();
    return *began - before;
}

/* `share` is roughly the stage's part of a full build's time. */
static void tell_of_stage(context *ctx, run *now, const char *name, float share, double seconds)
{
    *PUSH(ctx, now->out->stages) = (stage_time){name, seconds};
    now->stage_began = os_seconds();
    now->share_done = lesser(now->share_done + share, 1);
    /* A head that is built for the checks has no host, and stays quiet. */
    if (now->options->host && ctx->host.progress)
        ctx->host.progress(ctx->host.user, name, now->share_done);
    context_heed_cancel(ctx);
}

static void end_stage(context *ctx, run *now, const char *name, float share)
{
    tell_of_stage(ctx, now, name, share, lap(&now->stage_began));
}

static uint32_t detail_of(const spec *creature)
{
    return creature->draft ? lesser_count(creature->budget.triangles, DRAFT_TRIANGLES) : creature->budget.triangles;
}

/* Makes the mouths and sizes the pieces as finely as `detail` asks. Gives the triangles that the skin cannot have. */
static uint32_t furnish(context *ctx, run *now, uint32_t detail, linings *insides)
{
    compilation *made = &now->made;
    made->pieces.count = made->pieces.capacity = made->plan->pieces.count;
    made->pieces.items = CLONE(ctx, piece, made->plan->pieces.items, made->pieces.count);
    *insides = mouth_furnish(ctx, &made->spec, made->plan, detail, &made->pieces);
    (void)cost_require(ctx, &made->spec, made->plan, made->pieces.count, NULL); /* again, with the teeth */
    return insides->triangles + gear_triangles(&made->gear) + wear_triangles(now->worn) +
           membrane_triangles(made->plan, detail_of(&made->spec)) +
           pieces_allot_in_style(ctx, &made->spec.styling, &made->pieces, &made->plan->body, detail);
}

static skin grow_skin(context *ctx, run *now, const field *form)
{
    compilation *made = &now->made;
    const budget_spec *budget = &made->spec.budget;
    uint32_t detail = detail_of(&made->spec);
    linings insides;
    skin_budget allowed = {budget->triangles, furnish(ctx, now, detail, &insides),
                           origin_place(&budget->from, "triangles"), made->spec.styling.coarse};
    if (!allowed.coarse && allowed.held_back + skin_fewest_triangles(made->plan) > budget->triangles)
        allowed.held_back = furnish(ctx, now, LEAST_DETAIL, &insides);
    paint_mark_unused(ctx, &made->spec, made->plan, &made->pieces);
    uint32_t needed = allowed.held_back + 2 * skin_fewest_triangles(made->plan);
    now->lid_segments = lids_segments(made->plan, detail, budget->triangles - lesser_count(needed, budget->triangles));
    allowed.held_back += lids_triangles(made->plan, now->lid_segments);
    if (made->spec.draft)
        allowed.triangles = lesser_count(
            budget->triangles, greater_count(detail, allowed.held_back + skin_fewest_triangles(made->plan) + 400));
    /* A draft has as much fur as a whole build, over and above its coarse skin. */
    now->fur.triangles = fur_allot(&made->spec, made->plan, (float)budget->triangles - (float)allowed.held_back,
                                   skin_fewest_triangles(made->plan));
    allowed.held_back += now->fur.triangles;
    allowed.triangles = lesser_count(allowed.triangles + now->fur.triangles, budget->triangles);
    skin shut = skin_grow(ctx, made->plan, form, allowed);
    pieces_set_eyes_in_facets(&made->spec.styling, &shut.mesh, &made->pieces);
    end_stage(ctx, now, "skin", 0.18f);
    skin opened = mouth_open(ctx, made->plan, &insides, &shut);
    pieces_drop_loose_teeth(
        &made->spec.styling,
        &(mesh){opened.mesh.positions, opened.mesh.corners, opened.closed_vertices, opened.closed_triangles},
        &made->pieces);
    end_stage(ctx, now, "mouth", 0.005f);
    return opened;
}

static void pose_creature(context *ctx, run *now, const motion_subject *subject)
{
    packing *to = &now->made.packing;
    const clip_choice *idle = FIND(subject->spec->clips, "idle");
    if (!now->made.spec.draft) {
        to->takes = motion_make_takes(ctx, subject, now->from_files.takes);
        to->take_count = subject->spec->clips.count;
    }
    to->standing = idle && to->takes ? to->takes[idle - subject->spec->clips.items].frames
                                     : motion_first_idle_frame(ctx, subject).frames;
    end_stage(ctx, now, "motion", 0.08f);
}

static paint_subject subject_of_paint(const run *now, const weights *bound)
{
    const compilation *made = &now->made;
    return (paint_subject){&made->spec, made->plan, NULL, &now->grown, bound, &made->pieces, &made->piece_meshes};
}

static bytes pack_creature(context *ctx, run *now)
{
    compilation *made = &now->made;
    if (!now->own.mesh)
        paint_finish(ctx, (paint_subject[]){subject_of_paint(now, now->eased)}, &now->painted);
    styled_pieces(ctx, (paint_subject[]){subject_of_paint(now, now->eased)}, &now->painted);
    made->packing.look = &now->painted;
    made->packing.made = (asset){0};
    made->packing.piece_count = 0;
    for (uint32_t i = 0; i < made->pieces.count; i++)
        made->packing.piece_count += made->piece_meshes.runs[i].triangle_count > 0;
    memcpy(made->packing.pngs, now->pngs, sizeof now->pngs);
    pack_prepare(ctx, &made->packing);
    return pack_glb(ctx, &made->packing, false);
}

/* Pieces are seated against a sample of the poses, and only the checks see every frame. */
static check_result check_creature(context *ctx, run *now, bytes *glb)
{
    compilation *made = &now->made;
    uint32_t earlier = ctx->finding_count;
    sinew_status status = ctx->status;
    expectation expected = compilation_expectation(ctx, made);
    check_result checked = check_glb(ctx, *glb, &expected);
    uint32_t found = ctx->finding_count;
    if (!checked.torn || !pieces_leave_out(ctx, &made->pieces, checked.torn, &made->piece_meshes))
        return checked;
    memmove(ctx->findings + earlier, ctx->findings + found, (ctx->finding_count - found) * sizeof *ctx->findings);
    ctx->finding_count -= found - earlier;
    ctx->status = status;
    *glb = pack_creature(ctx, now);
    expected = compilation_expectation(ctx, made);
    return check_glb(ctx, *glb, &expected);
}

static void pack_and_check(context *ctx, run *now)
{
    compilation *made = &now->made;
    product *out = now->out;
    bytes glb = pack_creature(ctx, now);
    tell_of_stage(ctx, now, "pack", 0.07f, now->maps_seconds + lap(&now->stage_began));
    check_result checked = {0};
    if (!made->spec.draft) {
        checked = check_creature(ctx, now, &glb);
        out->measures = checked.measures;
        end_stage(ctx, now, "check", 0.14f);
    }
    /* The checks see the clips on the spot. */
    out->glb = made->spec.motion.root_motion ? pack_glb(ctx, &made->packing, true) : glb;
    out->manifest = pack_manifest(ctx, &made->packing, out->glb, checked.clip_bounds);
    end_stage(ctx, now, "manifest", 1);
}

static void grow_and_bind(context *ctx, void *data)
{
    run *now = data;
    now->grown = grow_skin(ctx, now, now->form);
    now->bound = rig_bind(ctx, &now->made.plan->body, &now->grown);
    membrane_add(ctx, now->made.plan, detail_of(&now->made.spec), &now->grown, &now->bound);
    now->fur = (fur_subject){&now->made.spec, now->made.plan, now->form, &now->grown, now->bound, now->fur.triangles};
    if (now->made.spec.fur.count)
        fur_place(ctx, &now->fur, paint_fur_masks(ctx, (paint_subject[]){subject_of_paint(now, now->bound)}));
    end_stage(ctx, now, "rig", 0.01f);
}

/* Clip files need only the skeleton, so they are read while the skin leaves a core idle. */
static void read_files_beside(context *worker, void *data, uint32_t index)
{
    (void)index;
    run *now = data;
    const spec *creature = &now->made.spec;
    if (creature->draft)
        return;
    double began = os_seconds();
    now->from_files = clip_files_read(worker, &creature->motion, &now->made.plan->body);
    now->files_seconds = lap(&began);
    if (worker != now->caller)
        store_prepare(worker, FULL_BYTES + (size_t)BYTES_A_TEXEL * creature->budget.texture * creature->budget.texture);
}

static void prepare_memory_beside(context *worker, void *data, uint32_t index)
{
    (void)index;
    const run *now = data;
    if (worker != now->caller)
        store_prepare(worker, now->options->draft ? DRAFT_BYTES : FIRST_BYTES);
}

static void move_and_seat(context *ctx, void *data)
{
    run *now = data;
    compilation *made = &now->made;
    const body *skeleton = &made->plan->body;
    made->packing = (packing){.spec = &made->spec, .body = skeleton};
    /* The weights are final before any clip is posed, so that no clip can change another. */
    now->eased = made->spec.draft ? now->bound : rig_ease(ctx, skeleton, &now->grown, now->bound);
    end_stage(ctx, now, "ease", 0.04f);
    const gear solid = wear_fit(ctx, now->worn, &now->grown, now->eased, &made->gear);
    pose_creature(ctx, now,
                  &(motion_subject){&made->spec.motion, skeleton, &now->grown, now->eased, made->spec.height,
                                    made->spec.length, &solid, made->spec.style == STYLE_TOON});
    wear_drape(ctx, now->worn, made->packing.takes, made->packing.take_count);
    spec_report_usage(ctx, &made->spec);
    now->eased = face_weigh(ctx, made->plan, &made->pieces, &now->grown, now->eased);
    scratch_mark mark = scratch_begin(ctx);
    const take range = made->spec.draft ? (take){0} : range_of_motion(ctx, skeleton);
    made->piece_meshes = pieces_make(ctx, &made->pieces, &(bound_skin){skeleton, &now->grown, now->eased}, &range,
                                     made->packing.takes, made->packing.take_count);
    scratch_rewind(ctx, mark);
    face_weigh_eyes(made->plan, &made->piece_meshes);
    end_stage(ctx, now, "pieces", 0.04f);
}

/* The maps owe nothing to the clips. */
static void paint_beside(context *worker, void *data, uint32_t index)
{
    (void)index;
    run *now = data;
    const plan *planned = now->made.plan;
    bool draft = now->made.spec.draft;
    double began = os_seconds();
    paint_subject subject = subject_of_paint(now, now->bound);
    const atlas unwrapped = draft ? (atlas){0} : paint_unwrap(worker, &subject);
    now->unwrap_seconds = lap(&began);
    subject.spec = fur_with_undercoats(worker, &now->fur);
    subject.field = field_compile(worker, &planned->detailed, NONE, 1.5f * planned->finest_cell);
    now->painted = paint_skin(worker, &subject, draft ? NULL : &unwrapped);
    styled_skin(worker, &subject, &now->painted);
    now->paint_seconds = lap(&began);
    pack_maps(worker, &now->painted, now->pngs);
    now->maps_seconds = lap(&began);
}

/* These are read late, and by a draft not at all. */
static void note_named_files(context *ctx, const spec *creature)
{
    const checks_spec *checks = &creature->checks;
    for (uint32_t i = 0; i < creature->motion.clips.count; i++)
        if (creature->motion.clips.items[i].file)
            file_note_named(ctx, creature->motion.clips.items[i].file);
    if (checks->walls.picture)
        file_note_named(ctx,
                        path_beside(ctx, origin_place(&checks->walls.from, "picture").file, checks->walls.picture));
    for (uint32_t i = 0; i < checks->heads.count; i++)
        file_note_named(ctx, path_beside(ctx, origin_place(&checks->from, "heads").file, checks->heads.items[i]));
}

static void read_and_plan(context *ctx, void *data)
{
    run *now = data;
    compilation *made = &now->made;
    own_mesh_read(ctx, now->options, &now->own, &made->spec, &made->values);
    made->spec.most_milliseconds = now->options->most_milliseconds;
    note_named_files(ctx, &made->spec);
    end_stage(ctx, now, "read", 0.01f);
    plan *planned = made->plan = NEW(ctx, plan, 1);
    own_mesh_plan(ctx, &now->own, &made->spec, planned);
    for (const track_spec *each = planned->stance.items; each < LIST_END(planned->stance); each++)
        *PUSH(ctx, made->spec.motion.stance) = *each;
    now->worn = wear_plan(ctx, &made->spec, planned);
    made->spec.budget.bones = greater_count(made->spec.budget.bones, planned->body.bone_count);
    made->gear = gear_hold(ctx, &made->spec, &planned->body);
    (void)clip_list_choose(ctx, planned, &made->spec);
    now->form = now->own.mesh ? NULL : field_compile(ctx, &planned->shapes, NONE, 1.5f * planned->finest_cell);
    end_stage(ctx, now, "plan", 0.01f);
}

/* A model has a skin and paint already. */
static void animate_model(context *ctx, run *now)
{
    compilation *made = &now->made;
    own_mesh *own = now->own.mesh;
    body *skeleton = &made->plan->body;
    if (!made->spec.draft)
        now->from_files = clip_files_read(ctx, &made->spec.motion, skeleton);
    clip_files_warn(ctx, &now->from_files);
    now->out->estimate =
        cost_require_of_mesh(ctx, &made->spec, skeleton, own->surface.triangle_count, now->from_files.takes);
    end_stage(ctx, now, "clip files", 0.1f);
    weights *bound = own_mesh_bind(ctx, own, skeleton, made->spec.draft);
    end_stage(ctx, now, "rig", 0.15f);
    made->packing = (packing){.spec = &made->spec, .body = skeleton};
    pose_creature(
        ctx, now,
        &(motion_subject){&made->spec.motion, skeleton, &own->skin, bound, made->spec.height, made->spec.length});
    spec_report_usage(ctx, &made->spec);
    made->packing.own =
        CLONE(ctx, model_rigging,
              (model_rigging[]){import_finish(ctx, own, &made->spec, skeleton, bound, made->packing.standing)}, 1);
    now->painted.surfaces[SURFACE_SKIN] = (surface){own->surface, .weights = bound};
}

static void grow_creature(context *ctx, run *now)
{
    jobs_run_beside(ctx, grow_and_bind, read_files_beside, now);
    clip_files_warn(ctx, &now->from_files);
    now->out->estimate =
        cost_require(ctx, &now->made.spec, now->made.plan, now->made.pieces.count, now->from_files.takes);
    tell_of_stage(ctx, now, "clip files", 0.005f, now->files_seconds);
    jobs_run_beside(ctx, move_and_seat, paint_beside, now);
    lids_add(ctx, now->made.plan, now->lid_segments, &now->painted, &now->made.piece_meshes,
             &now->made.packing.overlays);
    tell_of_stage(ctx, now, "unwrap", 0.04f, now->unwrap_seconds);
    tell_of_stage(ctx, now, "paint", 0.33f, now->paint_seconds);
    now->fur.weights = now->eased;
    wear_clear_fur(ctx, now->worn, now->fur.masks);
    fur_grow(ctx, &now->fur, &now->painted, &now->made.packing.overlays);
    gear_add_to(ctx, &now->made.gear, &now->made.packing.overlays);
    wear_add_to(ctx, now->worn, &now->made.packing.overlays);
    styled_overlays(ctx, &now->made.spec, &now->made.packing.overlays);
    spec_report_usage(ctx, &now->made.spec);
}

static void run_stages(context *ctx, void *data)
{
    run *now = data;
    jobs_run_beside(ctx, read_and_plan, prepare_memory_beside, now);
    (now->own.mesh ? animate_model : grow_creature)(ctx, now);
    pack_and_check(ctx, now);
}

static void run_with_threads(context *ctx, void *data)
{
    jobs_keep_threads(ctx, run_stages, data);
}

static void build_on_trial(context *ctx, const sinew_options *options)
{
    run_with_threads(ctx, &(run){.options = options, .out = NEW(ctx, product, 1), .caller = ctx});
}

void pipeline_build(context *ctx, const sinew_options *options, product *out)
{
    pipeline_animate(ctx, options, (bytes){0}, out);
}

void pipeline_animate(context *ctx, const sinew_options *options, bytes content, product *out)
{
    run now = {options, out, ctx, .own.content = content, .stage_began = os_seconds()};
    uint32_t earlier = ctx->finding_count;
    bool done = context_try(ctx, run_with_threads, &now);
    if (!done && text_equal(ctx->failure.code, "budget.triangles"))
        budget_advise(ctx, options, build_on_trial);
    if (ctx->status < SINEW_MACHINE_FAILED) {
        out->outline = compilation_outline(ctx, &now.made, done || now.grown.mesh.vertex_count ? NULL : &ctx->failure);
        for (uint32_t i = earlier; i < ctx->finding_count; i++)
            compilation_trace_finding(ctx, &now.made, &ctx->findings[i]);
        fold_warnings(ctx, &now.made.spec.motion, earlier);
        if (!done)
            compilation_trace_finding(ctx, &now.made, &ctx->failure);
    }
    if (!done)
        fail_again(ctx, ctx->status, &ctx->failure);
}
