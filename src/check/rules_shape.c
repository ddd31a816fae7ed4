/* The checks that look at no clip. */
#include "check/verdict.h"

#define MOST_SLIVER_PERCENT 2.0
#define LEAST_ATLAS_PERCENT 55.0
#define LEAST_CONTRAST 15.0

static const char *const layer_names[LAYER_COUNT] = {"skin", "pieces", "membrane", "tongue", "gear", "eyelid"};

/* Names the bone that leads the vertex, and places the fault there. */
static void give_at_vertex(verdict *to, fault found, uint32_t vertex)
{
    uint32_t bone = subject_lead(&to->of->subject, vertex);
    found.part = subject_bone_name(&to->of->subject, bone);
    found.what = text_format(to->ctx, "%s, near %s", found.what, found.part);
    found.at = verdict_bone_place(to, bone);
    found.is_located = true;
    found.position = to->of->rest[vertex];
    verdict_give(to, found);
}

static void judge_layer(verdict *to, const shape_measures *shape, layer which)
{
    context *ctx = to->ctx;
    blemishes edges = shape->bad_edges[which];
    if (edges.count)
        give_at_vertex(
            to,
            (fault){
                "skin.edges", !to->of->is_creature,
                text_format(ctx, "the %s has %u edges that are %s (limit 0)", layer_names[which], edges.count,
                            which == LAYER_SKIN ? "open, non-manifold or cracked by unequal weights" : "non-manifold"),
                "thicken or part the shapes that meet there", .measured = edges.count},
            edges.vertex);
    double percent = 100.0 * shape->slivers[which].count / greater_count(to->of->subject.facets[which].count, 1);
    if (percent > MOST_SLIVER_PERCENT)
        give_at_vertex(
            to,
            (fault){"skin.slivers", true,
                    text_format(ctx, "%s %% of the %s's triangles have an angle under 10 degrees (limit 2 %%)",
                                verdict_figure(ctx, percent, MOST_SLIVER_PERCENT), layer_names[which]),
                    which == LAYER_MEMBRANE ? "splay its digits further apart"
                                            : "raise the triangle budget, or thicken the thinnest parts",
                    .measured = percent, .limit = MOST_SLIVER_PERCENT},
            shape->slivers[which].vertex);
}

/* Other people's models are often in parts or open by design, so for them these only warn. */
static void judge_surface(verdict *to, const shape_measures *shape)
{
    context *ctx = to->ctx;
    if (shape->skin_parts > 1)
        give_at_vertex(to,
                       (fault){"skin.parts", !to->of->is_creature,
                               text_format(ctx, "the skin is in %u separate parts (limit 1)", shape->skin_parts),
                               "move or enlarge the smallest until it touches the rest", .measured = shape->skin_parts,
                               .limit = 1},
                       shape->stray_vertex);
    if (!(shape->volume > 0) && !shape->bad_edges[LAYER_SKIN].count)
        verdict_give(to,
                     (fault){"skin.inside_out", false, "the skin is inside out",
                             "wind its triangles anticlockwise, seen from outside", "skin", .measured = shape->volume});
    for (uint32_t which = 0; which < LAYER_COUNT; which++)
        judge_layer(to, shape, (layer)which);
    if (shape->has_more_weights)
        verdict_give(to,
                     (fault){"skin.weights", true, "some vertices have over four weights, and only four were played",
                             "export at most four, as most engines play no more", "skin"});
    else if (shape->bad_weights.count)
        give_at_vertex(to,
                       (fault){"skin.weights", false,
                               text_format(ctx, "the weights of %u vertices do not sum to 1", shape->bad_weights.count),
                               "normalise them", .measured = shape->bad_weights.count},
                       shape->bad_weights.vertex);
}

static void judge_atlas(verdict *to, const shape_measures *shape)
{
    if (shape->atlas_percent < 0)
        verdict_skip(to, "the atlas's use, as there is no colour texture");
    else if (shape->filtered_percent < LEAST_ATLAS_PERCENT)
        verdict_give(to, (fault){"atlas.use", true,
                                 text_format(to->ctx, "the atlas uses %s %% of its texture (at least 55 %% wanted)",
                                             verdict_figure(to->ctx, shape->filtered_percent, LEAST_ATLAS_PERCENT)),
                                 "raise the texture size, so that padding takes less of it", "skin",
                                 .measured = shape->filtered_percent, .limit = LEAST_ATLAS_PERCENT});
}

static void judge_roots(verdict *to, const shape_measures *shape)
{
    bool piece_named = false;
    for (uint32_t i = 0; i < to->of->fixture_count; i++) {
        const fixture *one = &to->of->fixtures[i];
        if (one->root_count || (piece_named && !one->is_head))
            continue;
        fault found = {.part = one->name, .at = one->at, .measured = 1, .is_located = true, .position = one->position};
        if (one->is_head) {
            found.code = "head.loose";
            found.what = text_format(to->ctx, "the head %s does not reach into the neck", one->name);
            found.mend = "lengthen the head's neck or the body's, so that they overlap at HeadSocket";
        } else {
            piece_named = true;
            found.code = "piece.loose";
            found.measured = shape->loose_pieces;
            found.what = text_format(to->ctx, "%s is not rooted in the skin (pieces like it: %u, limit 0)", one->name,
                                     shape->loose_pieces);
            found.mend = "root it deeper, or move it to where the skin is thicker";
        }
        verdict_give(to, found);
    }
}

static void judge_budget(verdict *to, const char *code, expected_budget budget, uint64_t used, const char *unit,
                         const char *mend)
{
    if (budget.most && used > budget.most)
        verdict_give(to, (fault){code, false,
                                 text_format(to->ctx, "the creature has %llu %s, over its budget of %u",
                                             (unsigned long long)used, unit, budget.most),
                                 mend, .at = budget.at, .measured = (double)used, .limit = budget.most});
}

void rules_judge_shape(verdict *to, const shape_measures *shape)
{
    const study *of = to->of;
    const expectation *expected = of->expected;
    /* Its shape is its maker's, and only how it moves is Sinew's. */
    if (of->subject.asset->is_own_mesh)
        return;
    judge_surface(to, shape);
    judge_atlas(to, shape);
    if (of->is_closed)
        judge_roots(to, shape);
    else
        verdict_skip(to, "gaps and buried hands, as the skin is not a closed surface with an inside");
    if (!of->piece_count && !of->is_creature)
        verdict_skip(to, "gaps and warps of pieces, as no skinned node is named \"pieces\"");
    if (!of->hands.count && !of->is_creature)
        verdict_skip(to, "buried hands, as no bone with skin has Hand or LowerArm in its name");
    judge_budget(to, "budget.triangles", expected->triangles, shape->triangles, "triangles",
                 "raise the budget, or give it fewer pieces");
    judge_budget(to, "budget.bones", expected->joints, of->subject.asset->joint_count, "bones",
                 "raise the budget, or give it fewer digits, segments or helper bones");
    judge_budget(to, "budget.texture", expected->texture, shape->texture_side, "texels across a texture",
                 "raise the budget");
    if (!of->is_build)
        verdict_skip(to, "the export, planted soles, budgets, heads on the socket and standing out, "
                         "which need the creature file and run in sinew build");
}

static const char *colour_text(context *ctx, vec3 colour)
{
    return text_format(ctx, "(%s, %s, %s)", text_number(ctx, round(100.0 * colour.x) / 100),
                       text_number(ctx, round(100.0 * colour.y) / 100),
                       text_number(ctx, round(100.0 * colour.z) / 100));
}

float rules_judge_contrast(verdict *to)
{
    context *ctx = to->ctx;
    const expected_walls *walls = &to->of->expected->walls;
    if (!walls->colour_count && !walls->picture.size)
        return -1;
    contrast found = contrast_measure(ctx, to->of);
    if (found.difference < LEAST_CONTRAST)
        verdict_give(to,
                     (fault){"skin.contrast", false,
                             text_format(ctx, "the skin %s differs from the wall %s by only %s (at least 15 wanted)",
                                         colour_text(ctx, found.skin), colour_text(ctx, found.wall),
                                         verdict_figure(ctx, found.difference, LEAST_CONTRAST)),
                             "make it paler, darker, wetter or of another hue", "skin", walls->at,
                             .measured = found.difference, .limit = LEAST_CONTRAST});
    return found.difference;
}
