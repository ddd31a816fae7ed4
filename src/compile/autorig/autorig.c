/* mirror plane -> flesh -> medial tree -> axis and branches -> the best of eight readings -> joints */
#include "compile/autorig/joints.h"
#include "compile/autorig/mirror.h"

/* What it is worth to stand as glTF says, +Y up and facing +Z, or as other formats do, +Z up and facing -Y. */
static const float Y_UP = 1.3f, Z_UP = 0.7f, USUAL_FRONT = 0.45f, TOLD = 100;
static const float PLAIN_LEAD = 1;     /* over the next best reading, for full sureness */
static const float LEAST_SHARE = 0.6f; /* of the solid, in the one body */
static const float THINNEST = 1.6f;    /* cells from the middle of a card to its faces */
static const float NO_FRONT = 0.07f;   /* mirror_error between front and back, under which they are alike */
static const float NO_ENDS = 0.02f;    /* the same for a rod, since a snake differs from one only at its ends */
static const float FARTHEST = 1e30f;
enum { MOST_EXTENSIONS = 2 }; /* a head that is turned, and a tail that curls */

/* A model, moved and scaled to fit a unit cube, and then set on its mirror plane. */
typedef struct subject {
    autorig_hints hints;
    mesh model;
    vec3 middle;
    float size;
    surface_samples samples;
    affine frame;
} subject;

static subject take_model(context *ctx, const mesh *triangles, const autorig_hints *hints)
{
    subject made = {hints ? *hints : (autorig_hints){0}};
    made.hints.up = v3_unit_or(made.hints.up, v3(0, 0, 0));
    made.hints.front = v3_unit_or(v3_across(made.hints.front, made.hints.up), v3(0, 0, 0));
    /* Only the vertices that triangles use, so that a stray point does not set the scale. */
    uint32_t *numbers = TEMP(ctx, uint32_t, triangles->vertex_count);
    mesh *model = &made.model;
    *model = (mesh){TEMP_UNSET(ctx, vec3, triangles->vertex_count),
                    TEMP_UNSET(ctx, uint32_t, 3 * (size_t)triangles->triangle_count), 0, triangles->triangle_count};
    bool is_finite = true;
    for (size_t i = 0; i < 3 * (size_t)triangles->triangle_count; i++) {
        uint32_t vertex = triangles->corners[i];
        vec3 at = triangles->positions[vertex];
        is_finite &= fabsf(at.x) + fabsf(at.y) + fabsf(at.z) < FARTHEST;
        if (!numbers[vertex])
            numbers[vertex] = mesh_add_vertex(model, at) + 1;
        model->corners[i] = numbers[vertex] - 1;
    }
    if (!is_finite)
        fail(ctx, made.hints.at, "mesh.invalid",
             "some of the model's vertices are at no finite place; export it again");
    bounds box = bounds_of(model->positions, model->vertex_count);
    made.middle = bounds_middle(box);
    made.size = v3_most(bounds_size(box));
    float area = 0;
    for (uint32_t v = 0; v < model->vertex_count && made.size > 1 / FARTHEST; v++)
        model->positions[v] = v3_scale(v3_sub(model->positions[v], made.middle), 1 / made.size);
    for (uint32_t t = 0; t < model->triangle_count && made.size > 1 / FARTHEST; t++)
        area += v3_length(mesh_normal(model, t));
    if (!(area > 0))
        fail(ctx, made.hints.at, "mesh.empty",
             "the model has no surface; export the creature as a mesh of triangles or polygons");
    made.samples = mirror_sample(ctx, model);
    made.frame = mirror_find(&made.samples, made.hints.up, made.hints.front);
    for (uint32_t v = 0; v < model->vertex_count; v++)
        model->positions[v] = affine_local(&made.frame, model->positions[v]);
    return made;
}

static figure find_figure(context *ctx, const subject *of)
{
    figure made = {flesh_make(ctx, &of->model)};
    if (made.body.share < LEAST_SHARE)
        fail(ctx, of->hints.at, "mesh.scene",
             "the model is several separate things, of which the largest is only %u %% of the whole; export one "
             "creature alone",
             (uint32_t)(100 * made.body.share));
    made.tree = thin_flesh(ctx, &made.body, &of->model);
    figure_find_axis(ctx, &made);
    if (made.girth < THINNEST)
        fail(ctx, of->hints.at, "mesh.flat",
             "the model is flat or hollow, like a card or a wire, and has no trunk to hold bones; give it thickness, "
             "or close its open sides");
    figure_find_branches(ctx, &made);
    for (uint32_t i = 0; i < MOST_EXTENSIONS && figure_extend_axis(ctx, &made); i++)
        figure_find_branches(ctx, &made);
    made.outline = figure_outline(ctx, &made, made.axis);
    return made;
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

static reading best_reading(context *ctx, const subject *of, const figure *body, float *sureness)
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
        second = greater(second, lesser(first, merit));
        if (!i || merit > first) {
            first = merit;
            best = tried;
        }
        context_heed_cancel(ctx);
    }
    *sureness = clamp(0.5f + (first - second) / (2 * PLAIN_LEAD), 0, 1);
    return reading_make(ctx, body, best.up, best.front, &of->hints);
}

/* A crate, a ball, a barrel and a table are the same from behind as from the front. So is a plain doll, but that has
 * arms; and a plan says that a lump is meant to live. */
static void require_creature(context *ctx, const subject *of, const reading *read)
{
    bool has_others = false;
    for (uint32_t i = 0; i < read->of->branches.count; i++)
        has_others |= read->roles[i] > ROLE_LEG;
    if (has_others || of->hints.knows_legs || (read->legs && read->legs != 4))
        return;
    vec3 front = affine_direction(&of->frame, read->front);
    if (mirror_error(&of->samples, front, 0) < (read->legs || read->is_stout ? NO_FRONT : NO_ENDS) &&
        !(read->is_upright && read->skull.has_neck))
        fail(ctx, of->hints.at, "mesh.no_creature",
             "the model has no head, and is the same from behind as from the front, like a crate or a ball; if it is "
             "a creature, name its plan, as with --plan blob");
}

/* From the figure's cells to the file's lengths, and then turned. */
static void carry_line(joint_line line, const affine *by)
{
    for (uint32_t i = 0; i < line.count; i++)
        line.items[i].at = affine_point(by, line.items[i].at);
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
    subject model = take_model(ctx, triangles, hints);
    figure body = find_figure(ctx, &model);
    layout found = {0};
    reading read = best_reading(ctx, &model, &body, &found.sureness);
    require_creature(ctx, &model, &read);
    if (model.hints.knows_legs && read.legs != model.hints.legs)
        report(ctx, SINEW_SEVERITY_WARNING, model.hints.at, "mesh.legs",
               "the plan has %u legs, but %u were found; pose the model with its legs apart, or add them in a creature "
               "file",
               model.hints.legs, read.legs);
    joints_place_limbs(ctx, &read, &found);
    joints_place_trunk(ctx, &read, &model.model, &found);
    carry_layout(&model, &read, &found);
    scratch_rewind(ctx, mark);
    return found;
}
