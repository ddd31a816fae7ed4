#include "stages/check/study.h"

#include "codec/json.h"

/* The start of the animation, or the nodes' pose for NULL. */
static affine *worlds_at_start(context *ctx, const scene *of, const scene_animation *animation)
{
    transform *locals = TEMP(ctx, transform, of->node_count);
    affine *worlds = NEW(ctx, affine, of->node_count);
    scene_sample(of, animation, animation ? animation->start : 0, locals);
    scene_place(of, locals, worlds);
    return worlds;
}

/* One pose in the first frame, and another in all the others. */
static reel reel_of_two(context *ctx, const subject *of, const affine *first, const affine *others)
{
    size_t count = of->scene->node_count;
    affine *worlds = TEMP(ctx, affine, count * REEL_FRAMES);
    for (size_t lane = 0; lane < REEL_FRAMES; lane++)
        memcpy(worlds + lane * count, lane ? others : first, count * sizeof *worlds);
    return reel_make(ctx, of, worlds);
}

static vec3 *first_frame_points(context *ctx, const subject *of, const reel *from)
{
    vec3 *points = NEW(ctx, vec3, of->vertex_count);
    for (uint32_t v = 0; v < of->vertex_count; v++)
        points[v] = trail_at(&from->points[v], 0);
    return points;
}

vec3 *study_rest_points(context *ctx, const subject *of)
{
    const affine *worlds = worlds_at_start(ctx, of->scene, NULL);
    reel rest = reel_of_two(ctx, of, worlds, worlds);
    return first_frame_points(ctx, of, &rest);
}

static void measure_standing(context *ctx, study *of, const reel *rest)
{
    of->standing = NO_BOUNDS;
    for (uint32_t r = 0; r < of->subject.run_count; r++) {
        if (of->subject.runs[r].layer > LAYER_PIECES)
            continue;
        of->standing = bounds_with(of->standing, trail_at(&rest->run_boxes[r].low, 1));
        of->standing = bounds_with(of->standing, trail_at(&rest->run_boxes[r].high, 1));
    }
    of->size = v3_most(bounds_size(of->standing));
    if (!(of->size > 1e-5f && of->size < SUBJECT_FARTHEST))
        fail(ctx, (place){of->subject.scene->path, 0, 0}, "check.no_size",
             "the skinned mesh is %s m across, which cannot be measured; check its weights and its bones' scale",
             text_number(ctx, of->size));
}

static bool follows_conventions(const subject *of)
{
    if (!of->has_skin_node)
        return false;
    for (uint32_t a = 0; a < of->scene->animation_count; a++)
        if (json_get(of->scene->animations[a].extras, "contact"))
            return true;
    return false;
}

study *study_make(context *ctx, const scene *from, const expectation *expected)
{
    study *made = NEW(ctx, study, 1);
    made->subject = subject_make(ctx, from);
    made->is_build = expected != NULL;
    made->is_creature = made->is_build || follows_conventions(&made->subject);
    made->expected = expected ? expected : NEW(ctx, expectation, 1);
    made->bone_nodes = NEW(ctx, uint32_t, made->expected->bone_count);
    for (uint32_t b = 0; b < made->expected->bone_count; b++)
        made->bone_nodes[b] = scene_find_node(from, made->expected->bones[b].name);

    scratch_mark mark = scratch_begin(ctx);
    uint32_t idle = scene_find_animation(from, "idle");
    made->rest_worlds = worlds_at_start(ctx, from, NULL);
    made->standing_worlds = worlds_at_start(ctx, from, idle == NONE ? NULL : &from->animations[idle]);
    reel rest = reel_of_two(ctx, &made->subject, made->rest_worlds, made->standing_worlds);
    made->rest = first_frame_points(ctx, &made->subject, &rest);
    context_heed_cancel(ctx);
    measure_standing(ctx, made, &rest);
    made->tree = facet_tree_make(ctx, &made->subject.facets[LAYER_SKIN], made->rest);
    reel_fit_tree(ctx, &rest, &made->tree);
    footing_prepare(ctx, made);
    strain_prepare(ctx, made);
    buried_prepare(ctx, made);
    fixtures_prepare(ctx, made, &rest);
    scratch_rewind(ctx, mark);
    return made;
}
