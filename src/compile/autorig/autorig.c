/* mirror plane -> flesh -> medial tree -> axis and branches -> the best of eight readings -> joints */
#include "compile/autorig/joints.h"
#include "compile/autorig/subject.h"

/* What it is worth to stand as glTF says, +Y up and facing +Z, or as other formats do, +Z up and facing -Y. */
static const float Y_UP = 1.3f, Z_UP = 0.7f, USUAL_FRONT = 0.52f, TOLD = 100;
static const float PLAIN_LEAD = 1;       /* over the next best reading, for full sureness */
static const float LEAST_SHARE = 0.6f;   /* of the solid, in the one body */
static const float THINNEST = 1.6f;      /* cells from the middle of a card to its faces */
static const float NO_FRONT = 0.07f;     /* mirror_error between front and back, under which they are alike */
static const float NO_ENDS = 0.02f;      /* the same for a rod, since a snake differs from one only at its ends */
static const float PLAIN_LIMB = 0.3f;    /* see branch_substance */
static const float SLENDER = 5;          /* radii: an ear or a horn is as long, and a crate's corner is not */
static const float SHORTEST_BONE = 0.1f; /* cells */
static const float MOUTH = 0.6f;         /* what it is worth to have one in front; half where toes tell too */
static const float ASYMMETRY = 2;        /* what a plane's error counts against its merit */
/* A person of so many cells has a centimetre to each, which parts the legs and takes a tenth of a second. */
enum { FINE_CELLS = 70000, ROUGH_CELLS = 14000 };
enum { MANY_LIMBS = 6 };      /* an octopus has no front either */
enum { MOST_EXTENSIONS = 2 }; /* a head that is turned, and a tail that curls */

static figure find_figure(context *ctx, const subject *of, uint32_t cells)
{
    figure made = {flesh_make(ctx, &of->model, cells)};
    made.tree = thin_flesh(ctx, &made.body, &of->model);
    figure_find_axis(ctx, &made);
    figure_find_branches(ctx, &made);
    for (uint32_t i = 0; i < MOST_EXTENSIONS && figure_extend_axis(ctx, &made); i++)
        figure_find_branches(ctx, &made);
    made.outline = figure_outline(ctx, &made, made.axis, NONE);
    return made;
}

static void require_one_body(context *ctx, const subject *of, const figure *found)
{
    if (found->body.share < LEAST_SHARE)
        fail(ctx, of->hints.at, "mesh.scene",
             "the model is several separate things, of which the largest is only %u %% of the whole; export one "
             "creature alone",
             (uint32_t)(100 * found->body.share));
    if (found->girth < THINNEST)
        fail(ctx, of->hints.at, "mesh.flat",
             "the model is flat or hollow, like a card or a wire, and has no trunk to hold bones; give it thickness, "
             "or close its open sides");
}

/* `up` and `front` are in the file's axes. */
static float custom_of(const autorig_hints *hints, vec3 up, vec3 front)
{
    float told = TOLD * (v3_dot(up, hints->up) + v3_dot(front, hints->front));
    return told + Y_UP * greater(up.y, 0) + Z_UP * greater(up.z, 0) +
           USUAL_FRONT * greater(up.z > up.y ? -front.y : front.z, 0);
}

static float hinted_merit(const autorig_hints *hints, const reading *unhinted)
{
    return hints->knows_legs && hints->legs == unhinted->legs ? PLAIN_LEAD / 2 : 0;
}

typedef struct verdict {
    vec3 up, front;
    float merit, lead; /* over the next best */
} verdict;

static verdict best_reading(context *ctx, const subject *of, const figure *body)
{
    const vec3 ways[4] = {AXIS_Y, AXIS_Z, v3(0, -1, 0), v3(0, 0, -1)};
    reading best = {0};
    float first = -FAR, second = -FAR;
    for (uint32_t i = 0; i < 8; i++) {
        /* Told of legs, any way up would find some; so the way up is chosen on what shows without being told. */
        reading tried = reading_make(ctx, body, ways[i / 2], ways[(i / 2 + 1 + i % 2 * 2) % 4], &(autorig_hints){0});
        float merit =
            reading_merit(&tried) + hinted_merit(&of->hints, &tried) +
            custom_of(&of->hints, affine_direction(&of->frame, tried.up), affine_direction(&of->frame, tried.front));
        /* A heap or a snake has little else to show its front by. A fish's forked tail would pass for a mouth. */
        if ((tried.is_upright || !tried.legs) && !tried.swims && merit + MOUTH > first &&
            joints_has_jaw(ctx, &tried, &of->model))
            merit += tried.legs ? MOUTH / 2 : MOUTH;
        second = greater(second, lesser(first, merit));
        if (!i || merit > first) {
            first = merit;
            best = tried;
        }
        context_heed_cancel(ctx);
    }
    return (verdict){best.up, best.front, first, first - second};
}

/* A posed body is hardly better mirrored by its own plane than by another. So it is read roughly on each, and set on
 * the one where it is most like a creature. Gives that plane's error. */
static float choose_mirror(context *ctx, subject *of)
{
    mirror mirrors[MOST_MIRRORS];
    uint32_t count = mirror_find(&of->samples, of->hints.up, of->hints.front, mirrors), best = 0;
    float most = -FAR;
    for (uint32_t i = 0; i < count && count > 1; i++) {
        scratch_mark mark = scratch_begin(ctx);
        subject_set_frame(of, &mirrors[i].frame);
        figure rough = find_figure(ctx, of, ROUGH_CELLS);
        float merit = best_reading(ctx, of, &rough).merit - ASYMMETRY * mirrors[i].error;
        if (merit > most) {
            most = merit;
            best = i;
        }
        scratch_rewind(ctx, mark);
    }
    subject_set_frame(of, &mirrors[best].frame);
    return mirrors[best].error;
}

/* A plan says that a lump is meant to live. */
static void require_creature(context *ctx, const subject *of, const reading *read, const layout *found)
{
    const figure *in = read->of;
    bool has_limbs = false;
    uint32_t ears = 0;
    for (uint32_t i = 0; i < in->branches.count; i++) {
        const branch *each = &in->branches.items[i];
        has_limbs |= read->roles[i] > ROLE_LEG && (read->swims || branch_substance(in, each) > PLAIN_LIMB);
        ears += each->side != 0 && branch_stands_out(in, each) && each->clear > SLENDER * each->girth;
    }
    if (of->hints.knows_legs || found->limbs.count >= MANY_LIMBS ||
        ((read->legs == 2 || read->hides_legs) && read->is_upright && (has_limbs || read->skull.has_neck)))
        return;
    float error = mirror_error(&of->samples, affine_direction(&of->frame, read->front), 0);
    bool has_front = error > (read->legs && !has_limbs ? NO_FRONT : NO_ENDS);
    if (!has_front || (!read->legs && read->is_stout && !has_limbs && ears < 2 && !found->heads.items->jaw.count))
        fail(ctx, of->hints.at, "mesh.no_creature",
             "the model %s; if it is a creature, name its plan, as with --plan %s",
             has_front ? "is a lump with no limbs, ears or mouth, like a rock"
                       : "has no head: it is the same from behind as from the front, like a crate, a ball or a table",
             read->legs       ? "quadruped"
             : read->is_stout ? "blob"
                              : "serpent");
}

/* From the figure's cells to the file's lengths, and then turned. */
static void carry_line(joint_line line, const affine *by)
{
    for (uint32_t i = 0; i < line.count; i++)
        line.items[i].at = affine_point(by, line.items[i].at);
    /* In a body that is hardly there, two joints may have met. */
    float least = SHORTEST_BONE * v3_length(by->x);
    for (uint32_t i = 1; i < line.count; i++)
        if (v3_distance(line.items[i - 1].at, line.items[i].at) < least)
            line.items[i].at = v3_step(line.items[i - 1].at, AXIS_Z, least);
}

static void carry_layout(const subject *of, const reading *read, layout *found)
{
    vec3 up = affine_direction(&of->frame, read->up), front = affine_direction(&of->frame, read->front);
    found->to_front = quat_inverse(quat_from_axes(v3_cross(up, front), up, front));
    float scale = of->size * read->of->body.grid.cell;
    affine turn = affine_from(found->to_front, v3(0, 0, 0));
    affine to_file = {v3_scale(of->frame.x, scale), v3_scale(of->frame.y, scale), v3_scale(of->frame.z, scale),
                      v3_step(of->middle, of->frame.origin, of->size)};
    affine by = affine_mul(&turn, &to_file);
    carry_line(found->spine, &by);
    for (const layout_head *head = found->heads.items; head < LIST_END(found->heads); head++) {
        carry_line(head->neck, &by);
        carry_line(head->skull, &by);
        carry_line(head->jaw, &by);
    }
    for (const layout_limb *limb = found->limbs.items; limb < LIST_END(found->limbs); limb++) {
        carry_line(limb->line, &by);
        for (uint32_t i = 0; i < limb->digits.count; i++)
            carry_line(limb->digits.items[i], &by);
    }
}

layout autorig_find(context *ctx, const mesh *triangles, const autorig_hints *hints)
{
    scratch_mark mark = scratch_begin(ctx);
    subject model = subject_make(ctx, triangles, hints);
    float error = choose_mirror(ctx, &model);
    figure body = find_figure(ctx, &model, FINE_CELLS);
    require_one_body(ctx, &model, &body);
    verdict way = best_reading(ctx, &model, &body);
    reading read = reading_make(ctx, &body, way.up, way.front, &model.hints);
    layout found = {.sureness = clamp(0.5f + way.lead / (2 * PLAIN_LEAD), 0, 1) * (1 - error / 2)};
    if (model.hints.knows_legs && read.legs != model.hints.legs && !read.hides_legs)
        report(ctx, SINEW_SEVERITY_WARNING, model.hints.at, "mesh.legs",
               "the plan has %u legs, but %u were found; pose the model with its legs apart, or add them in a creature "
               "file",
               model.hints.legs, read.legs);
    if (read.hides_legs)
        joints_guess_legs(ctx, &read, &found);
    joints_place_limbs(ctx, &read, &found);
    joints_place_trunk(ctx, &read, &model.model, &found);
    require_creature(ctx, &model, &read, &found);
    carry_layout(&model, &read, &found);
    scratch_rewind(ctx, mark);
    return found;
}
