#include "check/study.h"

/* The start of the clip, or the bind pose for NULL. */
static sampled_pose pose_at_start(context *ctx, const asset *of, const asset_clip *clip)
{
    sampled_pose made = sampled_pose_make(ctx, &of->rig);
    sample_asset(of, clip, clip ? clip->start : 0, &made);
    return made;
}

/* One pose in the first frame, and another in all the others. */
static reel reel_of_two(context *ctx, const subject *of, sampled_pose first, sampled_pose others)
{
    sampled_pose poses[REEL_FRAMES];
    for (size_t lane = 0; lane < REEL_FRAMES; lane++)
        poses[lane] = lane ? others : first;
    return reel_make(ctx, of, poses);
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
    sampled_pose bound = pose_at_start(ctx, of->asset, NULL);
    reel rest = reel_of_two(ctx, of, bound, bound);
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
        /* The skin's runs come first. */
        if (of->subject.runs[r].layer == LAYER_SKIN)
            of->skin_size = v3_most(bounds_size(of->standing));
    }
    of->size = v3_most(bounds_size(of->standing));
    if (!(of->size > 1e-5f && of->size < SUBJECT_FARTHEST))
        fail(ctx, (place){of->subject.asset->path, 0, 0}, "check.no_size",
             "the skinned mesh is %s m across, which cannot be measured; check its weights and its bones' scale",
             text_number(ctx, of->size));
}

static bool follows_conventions(const subject *of)
{
    for (uint32_t c = 0; of->has_skin_mesh && c < of->asset->clips.count; c++)
        if (of->asset->clips.items[c].states_contact)
            return true;
    return false;
}

study *study_make(context *ctx, const asset *from, const expectation *expected)
{
    study *made = NEW(ctx, study, 1);
    made->subject = subject_of_asset(ctx, from);
    made->is_build = expected != NULL;
    made->is_creature = made->is_build || from->is_own_mesh || follows_conventions(&made->subject);
    made->expected = expected ? expected : NEW(ctx, expectation, 1);
    made->found_bones = NEW(ctx, uint32_t, made->expected->bone_count);
    for (uint32_t b = 0; b < made->expected->bone_count; b++)
        made->found_bones[b] = skeleton_find_bone(&from->rig, made->expected->bones[b].name);

    scratch_mark mark = scratch_begin(ctx);
    uint32_t idle = asset_find_clip(from, "idle");
    sampled_pose bound = pose_at_start(ctx, from, NULL);
    made->rest_worlds = CLONE(ctx, float, bound.worlds, 16 * (size_t)from->rig.bone_count);
    reel rest = reel_of_two(ctx, &made->subject, bound,
                            pose_at_start(ctx, from, idle == NONE ? NULL : &from->clips.items[idle]));
    made->rest = first_frame_points(ctx, &made->subject, &rest);
    context_heed_cancel(ctx);
    measure_standing(ctx, made, &rest);
    made->tree = facet_tree_make(ctx, &made->subject.facets[LAYER_SKIN], made->rest);
    reel_fit_tree(ctx, &rest, &made->tree);
    footing_prepare(ctx, made);
    strain_prepare(ctx, made);
    buried_prepare(ctx, made);
    gear_prepare(ctx, made);
    craft_prepare(made);
    fixtures_prepare(ctx, made, &rest);
    scratch_rewind(ctx, mark);
    return made;
}
