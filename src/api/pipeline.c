#include "api/pipeline.h"

#include "api/built.h"
#include "base/jobs.h"
#include "base/os.h"
#include "base/text.h"
#include "stages/check/check.h"
#include "stages/membrane/membrane.h"
#include "stages/motion/motion.h"
#include "stages/mouth/mouth.h"
#include "stages/paint/paint.h"
#include "stages/pieces/pieces.h"
#include "stages/plan/plan.h"
#include "stages/read/read.h"
#include "stages/retarget/retarget.h"
#include "stages/rig/rig.h"
#include "stages/skin/skin.h"

enum { DRAFT_TRIANGLES = 3000 };

typedef struct run {
    const sinew_options *options;
    product *out;
    built made;
    double stage_began;
    /* Made side by side: */
    const field *form;
    skin grown;
    const weights *bound;
    const take *from_files;
} run;

static void end_stage(context *ctx, run *now, const char *name)
{
    double ended = os_seconds();
    *PUSH(ctx, now->out->stages) = (stage_time){name, ended - now->stage_began};
    now->stage_began = ended;
}

/* The contract fixes how the usual clips loop and touch the floor; for other names the file decides. */
static clip_request request_of(context *ctx, const clip_choice *choice)
{
    const char *name = choice->from.name;
    bool loops = text_equal(name, "idle") || text_equal(name, "walk") || text_equal(name, "run") ||
                 text_equal(name, "swim") || text_equal(name, "fly");
    bool plays_once = text_equal(name, "attack") || text_equal(name, "hit") || text_equal(name, "death");
    joint_hint *hints = NEW(ctx, joint_hint, choice->map.count);
    for (uint32_t i = 0; i < choice->map.count; i++)
        hints[i] =
            (joint_hint){choice->map.items[i].from.name, choice->map.items[i].word, choice->map.items[i].from.at};
    clip_request made = {name,
                         origin_place(&choice->from, "file"),
                         choice->file,
                         choice->clip,
                         choice->start,
                         choice->end,
                         choice->seconds > 0 ? choice->seconds : choice->frames / FRAMES_A_SECOND,
                         loops        ? 1
                         : plays_once ? 0
                                      : NONE,
                         text_equal(name, "idle")    ? CONTACT_ALWAYS
                         : text_equal(name, "death") ? CONTACT_END
                                                     : NONE,
                         hints,
                         choice->map.count};
    made.loop = origin_has(&choice->from, "loop") ? choice->loop : made.loop;
    made.contact = origin_has(&choice->from, "contact") ? choice->contact : made.contact;
    return made;
}

/* A take for each clip of the set, filled where the clip names a file. */
static take *read_clip_files(context *ctx, const motion_spec *motion, const body *on)
{
    LIST(clip_request) requests = {0};
    for (uint32_t i = 0; i < motion->clips.count; i++) {
        if (motion->clips.items[i].file) {
            clip_request request = request_of(ctx, &motion->clips.items[i]);
            *PUSH(ctx, requests) = request;
        }
    }
    take *takes = NEW(ctx, take, motion->clips.count);
    const take *read = requests.count ? retarget_clips(ctx, on, requests.items, requests.count) : NULL;
    for (uint32_t i = 0; read && i < motion->clips.count; i++)
        if (motion->clips.items[i].file)
            takes[i] = *read++;
    return takes;
}

static uint32_t detail_of(const spec *creature)
{
    return creature->draft ? lesser_count(creature->budget.triangles, DRAFT_TRIANGLES) : creature->budget.triangles;
}

static skin grow_skin(context *ctx, run *now, const field *form)
{
    built *made = &now->made;
    const budget_spec *budget = &made->spec.budget;
    uint32_t detail = detail_of(&made->spec);
    made->pieces.count = made->pieces.capacity = made->plan->pieces.count;
    made->pieces.items = CLONE(ctx, piece, made->plan->pieces.items, made->pieces.count);
    linings insides = mouth_furnish(ctx, &made->spec, made->plan, detail, &made->pieces);
    skin_budget allowed = {budget->triangles,
                           insides.triangles + membrane_triangles(made->plan, detail) +
                               pieces_allot(&made->pieces, &made->plan->body, detail),
                           origin_place(&budget->from, "triangles")};
    if (made->spec.draft)
        allowed.triangles = lesser_count(
            budget->triangles, greater_count(detail, allowed.held_back + skin_fewest_triangles(made->plan) + 400));
    skin shut = skin_grow(ctx, made->plan, form, allowed);
    end_stage(ctx, now, "skin");
    skin opened = mouth_open(ctx, made->plan, &insides, &shut);
    end_stage(ctx, now, "mouth");
    return opened;
}

/* Gives the weights, eased against the clips. */
static const weights *pose_creature(context *ctx, run *now, motion_subject *subject)
{
    packing *to = &now->made.packing;
    const clip_choice *idle = FIND(subject->spec->clips, "idle");
    if (!now->made.spec.draft) {
        take *takes = motion_perform(ctx, subject, now->from_files);
        to->takes = takes;
        to->take_count = subject->spec->clips.count;
        subject->weights = rig_ease(ctx, now->made.plan, subject->skin, subject->weights, takes, to->take_count);
        motion_meet_floor(ctx, subject, takes);
    }
    to->standing = idle && to->takes ? to->takes[idle - subject->spec->clips.items].frames
                                     : motion_first_idle_frame(ctx, subject).frames;
    end_stage(ctx, now, "motion");
    return subject->weights;
}

static void pack_and_check(context *ctx, run *now)
{
    built *made = &now->made;
    product *out = now->out;
    pack_prepare(ctx, &made->packing);
    bytes glb = pack_glb(ctx, &made->packing, false);
    end_stage(ctx, now, "pack");
    check_result checked = {0};
    if (!made->spec.draft) {
        expectation expected = built_expectation(ctx, made);
        checked = check_glb(ctx, glb, &expected);
        out->measures = checked.measures;
        end_stage(ctx, now, "check");
    }
    /* The checks see the clips on the spot. */
    out->glb = made->spec.motion.root_motion ? pack_glb(ctx, &made->packing, true) : glb;
    out->manifest = pack_manifest(ctx, &made->packing, checked.clip_bounds);
}

static void grow_and_bind(context *ctx, void *data)
{
    run *now = data;
    now->grown = grow_skin(ctx, now, now->form);
    now->bound = rig_bind(ctx, now->made.plan, &now->grown);
    membrane_add(ctx, now->made.plan, detail_of(&now->made.spec), &now->grown, &now->bound);
    end_stage(ctx, now, "rig");
}

/* Clip files need only the skeleton, so they are read while the skin leaves a core idle. */
static void read_files_beside(context *worker, void *data, uint32_t index)
{
    (void)index;
    run *now = data;
    if (!now->made.spec.draft)
        now->from_files = read_clip_files(worker, &now->made.spec.motion, &now->made.plan->body);
}

static void run_stages(context *ctx, void *data)
{
    run *now = data;
    built *made = &now->made;
    read_creature(ctx, now->options, &made->spec, &made->values);
    end_stage(ctx, now, "read");
    const plan *planned = made->plan = plan_creature(ctx, &made->spec);
    const field *form = now->form = field_compile(ctx, &planned->shapes, NONE, 1.5f * planned->finest_cell);
    end_stage(ctx, now, "plan");
    jobs_run_beside(ctx, grow_and_bind, read_files_beside, now);
    end_stage(ctx, now, "clip files");
    const skin grown = now->grown;
    const weights *bound = now->bound;
    made->packing = (packing){.spec = &made->spec, .body = &planned->body, .piece_count = made->pieces.count};
    bound =
        pose_creature(ctx, now, &(motion_subject){&made->spec.motion, &planned->body, &grown, bound, &made->pieces});

    made->piece_meshes = pieces_make(ctx, &made->pieces, &(bound_skin){&planned->body, &grown, bound},
                                     made->packing.takes, made->packing.take_count);
    end_stage(ctx, now, "pieces");
    const paint_subject subject = {&made->spec, planned, form, &grown, bound, &made->pieces, &made->piece_meshes};
    atlas unwrapped = made->spec.draft ? (atlas){0} : paint_unwrap(ctx, &subject);
    end_stage(ctx, now, "unwrap");
    look painted = paint_creature(ctx, &subject, made->spec.draft ? NULL : &unwrapped);
    made->packing.look = &painted;
    end_stage(ctx, now, "paint");
    pack_and_check(ctx, now);
}

void pipeline_build(context *ctx, const sinew_options *options, product *out)
{
    run now = {options, out, .stage_began = os_seconds()};
    bool done = context_try(ctx, run_stages, &now);
    if (ctx->status != SINEW_MACHINE_FAILED)
        out->outline = built_outline(ctx, &now.made);
    if (!done)
        fail_again(ctx, ctx->status, &ctx->failure);
}
