/* A model with a new rig. Its vertices are moved into the asset's world and given weights; all else is as it was. */
#include "io/gltf_copy.h"
#include "io/model.h"

typedef struct bound_writer {
    context *ctx;
    const model_rigging *with;
    glb_writer to;
    gltf_copier copier; /* unopened for an OBJ */
} bound_writer;

/* A matrix, as each attribute takes it. */
typedef struct mover {
    affine points, normals;
    float handedness;
} mover;

static mover mover_of(affine by)
{
    float size = v3_most(v3(v3_length(by.x), v3_length(by.y), v3_length(by.z)));
    vec3 x = v3_scale(by.x, 1 / size), y = v3_scale(by.y, 1 / size), z = v3_scale(by.z, 1 / size);
    float handedness = v3_dot(v3_cross(x, y), z) < 0 ? -1.0f : 1.0f;
    return (mover){by,
                   {v3_scale(v3_cross(y, z), handedness), v3_scale(v3_cross(z, x), handedness),
                    v3_scale(v3_cross(x, y), handedness)},
                   handedness};
}

static asset_mesh placed_mesh(context *ctx, const model_rigging *with, const model_part *part)
{
    const scene_primitive *from = part->primitive;
    const mover by = mover_of(affine_mul(&with->placement, &part->to_world));
    vec3 *positions = TEMP(ctx, vec3, from->vertex_count), *normals = TEMP(ctx, vec3, from->vertex_count);
    const float *own = from->tangents ? from->tangents : with->tangents[part - with->model->parts.items];
    float *tangents = TEMP(ctx, float, own ? 4 * (size_t)from->vertex_count : 0);
    for (size_t v = 0; v < from->vertex_count; v++) {
        positions[v] = affine_point(&with->placement, model_point(part, with->model->worlds, v));
        if (from->normals)
            normals[v] = v3_unit_or(affine_direction(&by.normals, from->normals[v]), AXIS_Y);
        if (!own)
            continue;
        v3_store(tangents + 4 * v, v3_unit_or(affine_direction(&by.points, v3_load(own + 4 * v)), AXIS_X));
        tangents[4 * v + 3] = own[4 * v + 3] < 0 ? -by.handedness : by.handedness;
    }
    return (asset_mesh){NULL,
                        from->vertex_count,
                        from->index_count / 3,
                        positions,
                        from->normals ? normals : NULL,
                        own ? tangents : NULL,
                        from->written ? NULL : from->colours,
                        from->written ? NULL : from->uvs,
                        with->weights[part - with->model->parts.items],
                        from->indices};
}

static void put_offsets(bound_writer *now, const json *target, const char *name, const affine *by)
{
    uint32_t accessor = gltf_index(&now->copier.from, json_get(target, name), "accessors"), count = 0;
    if (accessor == NONE)
        return;
    const float *written = gltf_floats(&now->copier.from, accessor, 3, &count);
    gltf_spend(&now->copier.from, target, 3ULL * count);
    vec3 *moved = TEMP(now->ctx, vec3, count);
    for (size_t v = 0; v < count; v++)
        moved[v] = affine_direction(by, v3_load(written + 3 * v));
    gltf_require_finite(&now->copier.from, moved, 3 * (size_t)count);
    json_put_count(&now->to.json, name,
                   glb_add_accessor(&now->to, (glb_array){moved, count, 3, GLB_FLOAT, GLB_VERTICES, true}));
}

static void put_targets(bound_writer *now, const model_part *part)
{
    static const char *const moved[] = {"POSITION", "NORMAL", "TANGENT", NULL};
    const json *targets = json_get(part->primitive->written, "targets"), *each;
    if (!json_at(targets, 0))
        return;
    const affine to_asset = affine_mul(&now->with->placement, &part->to_world);
    const mover by = mover_of(affine_mul(&to_asset, &part->primitive->baked));
    json_begin_array(&now->to.json, "targets");
    for (uint32_t i = 0; (each = json_at(targets, i)); i++) {
        json_begin_object(&now->to.json, NULL);
        for (uint32_t k = 0; moved[k]; k++)
            put_offsets(now, each, moved[k], k ? &by.normals : &by.points);
        copier_attributes(&now->copier, each, moved);
        json_end(&now->to.json);
    }
    json_end(&now->to.json);
}

static void put_primitive(bound_writer *now, const model_part *part, const asset *of)
{
    static const char *const replaced[] = {"POSITION", "NORMAL", "TANGENT", "JOINTS_", "WEIGHTS_", NULL};
    json_writer *text = &now->to.json;
    const json *written = part->primitive->written;
    const asset_mesh placed = placed_mesh(now->ctx, now->with, part);
    json_begin_object(text, NULL);
    json_begin_object(text, "attributes");
    glb_put_attributes(&now->to, &placed, of->rig.bone_count);
    copier_attributes(&now->copier, json_get(written, "attributes"), replaced);
    json_end(text);
    json_put_count(text, "indices", glb_add_indices(&now->to, &placed));
    if (!written && part->primitive->material != NONE)
        json_put_count(text, "material", part->primitive->material);
    put_targets(now, part);
    if (written)
        copier_primitive_looks(&now->copier, written);
    json_end(text);
}

static bool is_named_in_asset(const void *data, const char *name)
{
    const asset *of = data;
    for (const asset_mesh *each = of->meshes.items; each < LIST_END(of->meshes); each++)
        if (text_equal(each->name, name))
            return true;
    return skeleton_find_bone(&of->rig, name) != NONE;
}

/* One for each node that shows any. The asset gets their nodes' names. */
static void put_meshes(bound_writer *now, asset *of)
{
    const model *from = now->with->model;
    json_writer *text = &now->to.json;
    json_begin_array(text, "meshes");
    for (const model_part *part = from->parts.items; part < LIST_END(from->parts);) {
        const uint32_t n = part->node;
        const scene_node *node = &from->scene->nodes[n];
        const scene_mesh *shown = &from->scene->meshes[node->mesh];
        /* A mirrored node's mesh is on a child that the reader added. */
        const char *own = from->names[node->written || node->parent == NONE ? n : node->parent];
        const char *name = name_made_unique(now->ctx, own, is_named_in_asset, of);
        *PUSH(now->ctx, of->meshes) = (asset_mesh){name};
        json_begin_object(text, NULL);
        json_put_text(text, "name", *shown->name ? shown->name : name);
        json_put_members(text, shown->written, "extras");
        json_put_members(text, json_get(node->written, "weights") ? node->written : shown->written, "weights");
        json_begin_array(text, "primitives");
        for (; part < LIST_END(from->parts) && part->node == n; part++)
            put_primitive(now, part, of);
        json_end(text);
        json_end(text);
    }
    json_end(text);
}

bytes model_write_bound(context *ctx, const model_rigging *with, const asset *of)
{
    scratch_mark mark = scratch_begin(ctx);
    const scene *from = with->model->scene;
    bound_writer now = {ctx, with, {.json.ctx = ctx}};
    asset whole = *of;
    json_begin_object(&now.to.json, NULL);
    if (from->format == FORMAT_GLTF) {
        now.copier = copier_open(ctx, with->model->file, from->path, &now.to);
        copier_looks(&now.copier);
    } else {
        glb_put_credits(&now.to, NULL);
        glb_put_materials(&now.to, &(asset){.materials = {from->materials, from->material_count},
                                            .images = {from->images, from->image_count}});
    }
    put_meshes(&now, &whole);
    glb_put_rig(&now.to, &whole);
    bytes file = glb_finish(&now.to);
    scratch_rewind(ctx, mark);
    return file;
}
