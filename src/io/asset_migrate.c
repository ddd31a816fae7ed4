/* The one place where anything is guessed back from a GLB: what release 0.1.0 knew, and did not write. */
#include "anim/sample.h"
#include "anim/skin.h"
#include "io/asset_io.h"

enum { VERTICES_A_FOOT = 256 };         /* at most: enough to find the point that a foot rolls about */
static const float NEAR_FLOOR = 0.025f; /* leg lengths */
static const float MOST_SLIP = 0.2f;    /* of the body's own travel, for a foot that holds */
static const float ON_AXIS = 0.01f;     /* of a child's distance, within which it carries its parent on */

typedef struct foot_vertex {
    const struct weights *weights;
    vec3 bound, before;
} foot_vertex;
typedef LIST(foot_vertex) foot_vertices;

/* A bone ends where the child that lies along it starts, or else where its skin does; and it is as thick as its
 * skin. */
static void guess_bones(context *ctx, asset *of)
{
    struct skeleton *rig = &of->rig;
    float *counts = TEMP(ctx, float, rig->bone_count);
    for (const asset_mesh *each = of->meshes.items; each < LIST_END(of->meshes); each++) {
        for (uint32_t v = 0; v < each->vertex_count; v++) {
            context_heed_cancel_at(ctx, v);
            size_t b = each->weights[v].bones[0];
            affine inverse = matrix_load(of->inverse_binds + 16 * b);
            vec3 own = affine_point(&inverse, each->positions[v]);
            float girth = rig->bones[b].radius.x + (v3_length(v3_level(own)) - rig->bones[b].radius.x) / ++counts[b];
            if (v3_length(own) < FARTHEST_BONE)
                asset_size_bone(&rig->bones[b], greater(rig->bones[b].end.y, own.y), girth, girth);
        }
    }
    for (uint32_t b = rig->bone_count; b-- > 1;) {
        struct bone *each = &rig->bones[b];
        vec3 start = rig->bind.offsets[b];
        if (each->kind != BONE_HELPER && start.y > 0 && v3_length(v3_level(start)) < ON_AXIS * start.y)
            rig->bones[each->parent].end.y = start.y;
        if (each->kind == BONE_OTHER)
            each->kind = text_ends_with(each->name, "Socket") ? BONE_SOCKET
                         : strstr(each->name, "Tongue")       ? BONE_TONGUE
                                                              : BONE_OTHER;
    }
    asset_finish_rig(ctx, of);
}

static foot_vertices *find_feet(context *ctx, const asset *of)
{
    const struct skeleton *rig = &of->rig;
    foot_vertices *feet = TEMP(ctx, foot_vertices, rig->limb_count);
    for (const asset_mesh *each = of->meshes.items; each < LIST_END(of->meshes); each++) {
        for (uint32_t v = 0; v < each->vertex_count; v++) {
            context_heed_cancel_at(ctx, v);
            uint32_t b = each->weights[v].bones[0], l = rig->bones[b].limb;
            if (l != NONE && rig->limbs[l].role == SINEW_LEG && skeleton_descends(rig, b, rig->limbs[l].end))
                *PUSH(ctx, feet[l]) = (foot_vertex){&each->weights[v], each->positions[v]};
        }
    }
    return feet;
}

/* A foot holds while its stillest point near the floor hardly moves over the ground. */
static asset_gait guess_gait(context *ctx, const asset *of, foot_vertices *feet, uint32_t c, float covered)
{
    const struct skeleton *rig = &of->rig;
    const asset_clip *clip = &of->clips.items[c];
    scratch_mark mark = scratch_begin(ctx);
    uint32_t steps = clip_steps(clip->seconds);
    bool *held = TEMP(ctx, bool, (size_t)rig->limb_count *steps);
    sampled_pose now = sampled_pose_make(ctx, rig);
    for (uint32_t f = 0; f <= steps; f++) {
        context_heed_cancel(ctx);
        float time = clip->seconds * (float)f / (float)steps;
        sample_asset(of, clip, clip->start + time, &now);
        vec3 travel = clip->root_motion ? v3(0, 0, 0) : sample_travel(clip, time);
        for (size_t l = 0; l < rig->limb_count; l++) {
            for (uint32_t v = 0; v < feet[l].count; v += feet[l].count / VERTICES_A_FOOT + 1) {
                foot_vertex *each = &feet[l].items[v];
                vec3 at = v3_add(skin_point(now.skin, each->weights, each->bound), travel);
                if (f && greater(at.y, each->before.y) < NEAR_FLOOR * rig->limbs[l].length &&
                    v3_distance(at, each->before) < MOST_SLIP * covered / (float)steps)
                    held[l * steps + f - 1] = true;
                each->before = at;
            }
        }
    }
    asset_gait made = asset_gait_of_contacts(ctx, rig, c, held, steps);
    scratch_rewind(ctx, mark);
    return made;
}

void asset_migrate(context *ctx, asset *of)
{
    if (!of->rigged || of->states_gaits)
        return;
    guess_bones(ctx, of);
    foot_vertices *feet = find_feet(ctx, of);
    for (uint32_t c = 0; c < of->clips.count; c++) {
        float covered = sample_gait_length(&of->rig, &of->clips.items[c]);
        if (covered > 0) {
            asset_gait made = guess_gait(ctx, of, feet, c, covered);
            *PUSH(ctx, of->gaits) = made;
        }
    }
    of->states_gaits = true;
}
