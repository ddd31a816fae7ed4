#include "anim/skin.h"
#include "base/text.h"
#include "compile/import/parts.h"
#include "compile/model/helpers.h"
#include "compile/model/sockets.h"
#include "compile/model/take.h"
#include "geom/tangents.h"

static const float MOST_FOLDED = 0.02f; /* of a part's vertices */
static const float BEYOND_FLESH = 1.5f; /* radii from its bone, where a wing or a fin is membrane */

static void move_all(framework *in, vec3 by)
{
    own_mesh *of = in->mesh;
    of->placement.origin = v3_add(of->placement.origin, by);
    for (uint32_t v = 0; v < of->surface.vertex_count; v++)
        of->surface.positions[v] = v3_add(of->surface.positions[v], by);
    for (uint32_t b = HIPS_BONE; b < in->body->bone_count; b++) {
        bone *each = &in->body->bones[b];
        each->frame.origin = each->start = v3_add(each->start, by);
        each->end = v3_add(each->end, by);
        in->cores[b] = (segment){v3_add(in->cores[b].from, by), v3_add(in->cores[b].to, by)};
    }
}

/* A tail or a wing may hang lower than its feet. */
static void set_on_feet(framework *in)
{
    const skin *on = &in->mesh->skin;
    float lowest = FAR;
    for (uint32_t v = 0; v < on->mesh.vertex_count; v++) {
        uint32_t l = in->body->bones[on->marks[v].bone].limb;
        if (l != NONE && in->body->limbs[l].role == SINEW_LEG)
            lowest = lesser(lowest, on->mesh.positions[v].y);
    }
    if (lowest < FAR)
        move_all(in, v3(0, -lowest, 0));
}

static void place_surface(const spec *creature, own_mesh *of, body *on)
{
    const mesh_spec *written = &creature->mesh;
    if (written->shift.y != 0)
        usage_mark_keys(&written->from, "shift", USAGE_PARTIAL,
                        "it is set down on the floor whatever its y is; write 0 there");
    of->placement = placement_of(&of->surface, quat_from_degrees(written->turn),
                                 written->scale > 0 ? written->scale : 1, written->shift);
    for (uint32_t v = 0; v < of->surface.vertex_count; v++)
        of->surface.positions[v] = affine_point(&of->placement, of->surface.positions[v]);
    body_measure(on, bounds_size(bounds_of(of->surface.positions, of->surface.vertex_count)), creature->height,
                 creature->length);
}

static void add_helpers(context *ctx, body *to)
{
    bone *helpers = TEMP(ctx, bone, MOST_HELPERS_A_LIMB * (size_t)to->limb_count);
    uint32_t count = body_helpers(ctx, to, helpers);
    for (uint32_t i = 0; to->bone_count + count - i <= MOST_BONES && i < count; i++) {
        helpers[i].mirror = to->bone_count;
        to->bones[to->bone_count++] = helpers[i];
    }
}

void import_plan(context *ctx, const spec *creature, own_mesh *of, plan *out)
{
    scratch_mark mark = scratch_begin(ctx);
    framework *in = TEMP(ctx, framework, 1);
    *in = (framework){ctx, creature, of, &out->body};
    place_surface(creature, of, in->body);
    if (!(in->body->size > 1e-3f && in->body->size < 1e3f))
        fail(ctx, origin_place(&creature->mesh.from, "scale"), "mesh.size",
             "the model is %s m across; give mesh.scale the length of its unit", text_number(ctx, in->body->size));
    of->skin = (skin){of->surface, NEW(ctx, skin_mark, of->surface.vertex_count), of->surface.vertex_count,
                      of->surface.triangle_count, .is_own = true};
    lines_place(in);
    bones_make(in);
    (of->keeps_rig ? riders_bind : labels_find)(in);
    set_on_feet(in);
    sizes_measure(in);
    if (!of->keeps_rig && creature->rig.helpers)
        add_helpers(ctx, in->body);
    const char **joint_names = TEMP(ctx, const char *, in->body->bone_count);
    for (uint32_t b = 0; of->keeps_rig && b < in->body->bone_count; b++)
        joint_names[b] = of->bone_nodes[b] == NONE ? NULL : of->model.names[of->bone_nodes[b]];
    sockets_add_written(ctx, creature, joint_names, in->body);
    body_pair_bones(ctx, in->body);
    body_finish(ctx, in->body);
    stance_find_tracks(in, out);
    scratch_rewind(ctx, mark);
}

void import_settle(context *ctx, own_mesh *of, body *on, const weights *bound)
{
    for (uint32_t v = 0; v < of->surface.vertex_count; v++) {
        const bone *own = &on->bones[bound[v].bones[0]];
        const limb *in = own->limb == NONE ? NULL : &on->limbs[own->limb];
        if (in && in->role == SINEW_ARM && (limb_has_mode(in, "flight") || limb_has_mode(in, "swim")) &&
            segment_distance((segment){own->start, own->end}, of->surface.positions[v]) >
                BEYOND_FLESH * bone_girth(own))
            of->skin.marks[v].zone = ZONE_MEMBRANE;
    }
    for (head *each = on->heads; each < on->heads + on->head_count; each++)
        if (each->jaw != NONE)
            jaws_fit(ctx, of, on, each, bound);
}

typedef struct naming {
    const model *model;
    const body *body;
} naming;

static bool names_a_node_or_bone(const void *data, const char *name)
{
    const naming *in = data;
    for (uint32_t n = 0; n < in->model->scene->node_count; n++)
        if (text_equal(in->model->names[n], name))
            return true;
    return skeleton_find_bone(in->body, name) != NONE;
}

static void name_after_nodes(context *ctx, const own_mesh *of, body *on)
{
    for (uint32_t b = 0; b < on->bone_count; b++) {
        const char *own = on->bones[b].name;
        on->bones[b].name = "";
        on->bones[b].name = of->bone_nodes[b] != NONE
                                ? of->model.names[of->bone_nodes[b]]
                                : name_made_unique(ctx, own, names_a_node_or_bone, &(naming){&of->model, on});
    }
}

static void warn_of_losses(context *ctx, const own_mesh *of)
{
    const scene *from = of->model.scene;
    bool has_more_weights = false;
    for (const model_part *shown = of->model.parts.items; shown < LIST_END(of->model.parts); shown++)
        has_more_weights |= shown->skin && shown->primitive->has_more_weights;
    if (of->keeps_rig && has_more_weights)
        report(ctx, SINEW_SEVERITY_WARNING, (place){from->path, 0, 0}, "skin.weights",
               "some vertices have over four weights, and only the first four are kept, as most engines play no more; "
               "to choose which, export it with four");
    if (!of->keeps_rig && from->animation_count)
        report(ctx, SINEW_SEVERITY_WARNING, (place){from->path, 0, 0}, "clip.dropped",
               "its own %u clips are left out, since it gets a new rig; %s", from->animation_count,
               of->model.is_rigged ? "take any that you want with --clip"
                                   : "to keep them, skin it to its joints first");
}

/* Engines that make their own do not all agree. Where UVs fold through many vertices, though, they must split those. */
static const float *tangents_to_add(context *ctx, const scene *in, const scene_primitive *of)
{
    if (of->tangents || !of->normals || !of->uvs || of->material == NONE ||
        in->materials[of->material].normal_image == NONE)
        return NULL;
    const uint32_t count = of->vertex_count, triangles = of->index_count / 3;
    const fold_split folds =
        tangents_split_folds(ctx, of->positions, of->normals, of->uvs, count, of->indices, triangles);
    if ((float)(folds.vertex_count - count) > MOST_FOLDED * (float)count)
        return NULL;
    const vec3 *along = tangents_compute(ctx, of->positions, of->normals, of->uvs, count, of->indices, triangles);
    float *made = NEW(ctx, float, 4 * (size_t)count);
    for (size_t v = 0; v < count; v++) {
        v3_store(made + 4 * v, along[v]);
        made[4 * v + 3] = folds.mirrored[v] ? -1.0f : 1.0f;
    }
    return made;
}

/* The checks' limits scale with this, and not with the size that it is modelled in. */
static float standing_size(const mesh *surface, const body *on, const weights *bound, const pose *standing)
{
    affine matrices[MOST_BONES];
    pose_skin(on, standing, matrices);
    return v3_most(bounds_size(skin_bounds(NO_BOUNDS, matrices, bound, surface->positions, surface->vertex_count)));
}

model_rigging import_finish(context *ctx, const own_mesh *of, const spec *creature, body *on, const weights *bound,
                            const pose *standing)
{
    const float **tangents = NEW(ctx, const float *, of->model.parts.count);
    for (uint32_t p = 0; p < of->model.parts.count; p++)
        tangents[p] = tangents_to_add(ctx, of->model.scene, of->model.parts.items[p].primitive);
    model_rigging made = {&of->model, of->placement, tangents};
    warn_of_losses(ctx, of);
    if (of->keeps_rig) {
        name_after_nodes(ctx, of, on);
        made.bone_nodes = of->bone_nodes;
        made.rides = of->rides;
        made.own_clips = own_clips_describe(ctx, of, creature, standing_size(&of->surface, on, bound, standing));
        return made;
    }
    const weights **of_parts = NEW(ctx, const weights *, of->model.parts.count);
    for (uint32_t p = 0; p < of->model.parts.count; p++) {
        const uint32_t count = of->model.parts.items[p].primitive->vertex_count;
        weights *own = NEW(ctx, weights, count);
        for (uint32_t v = 0; v < count; v++)
            own[v] = weights_rounded(bound[of->welded[p][v]]);
        of_parts[p] = own;
    }
    made.weights = of_parts;
    return made;
}
