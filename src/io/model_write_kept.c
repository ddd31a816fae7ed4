/* A model with its own rig. Its nodes, meshes, skins and clips are copied, under a root that places it. */
#include "io/asset_io.h"
#include "io/gltf_copy.h"
#include "io/kept_rig.h"

static const float WHOLE_SLACK = 2e-7f; /* a weight's share of what the glTF validator allows their sum */

typedef struct kept_writer {
    context *ctx;
    const model *model;
    kept_rig rig;
    glb_writer to;
    gltf_copier copier;
} kept_writer;

static const json *document_list(const kept_writer *now, const char *name)
{
    return json_get(now->model->scene->document, name);
}

static void put_children(json_writer *to, const char *key, const kept_rig *of, uint32_t parent)
{
    bool any = false;
    for (uint32_t n = 0; n < of->nodes.count; n++) {
        if (!of->nodes.items[n].is_shown || of->nodes.items[n].parent != parent)
            continue;
        if (!any)
            json_begin_array(to, key);
        json_put_count(to, NULL, n);
        any = true;
    }
    if (any)
        json_end(to);
}

static void put_transform(json_writer *to, const kept_node *of)
{
    static const char *const keys[] = {"translation", "rotation", "scale"};
    bool as_saved = of->own && of->parent != NONE;
    for (channel_path path = 0; path <= PATH_SCALE; path++)
        as_saved = as_saved && !of->moved[path] && !(of->keyed[path] && json_get(of->own->written, "matrix"));
    if (as_saved)
        json_put_members(to, of->own->written, "matrix translation rotation scale");
    for (channel_path path = 0; !as_saved && of->parent != NONE && path <= PATH_SCALE; path++)
        json_put_exact(to, keys[path], transform_part(&of->local, path), path == PATH_ROTATION ? 4 : 3);
}

static void put_node(kept_writer *now, uint32_t n)
{
    json_writer *text = &now->to.json;
    const kept_node *node = &now->rig.nodes.items[n];
    const json *written = node->own ? node->own->written : NULL;
    json_put_text(text, "name", node->name);
    put_transform(text, node);
    put_children(text, "children", &now->rig, n);
    json_put_members(text, written, node->mesh_node == NONE ? "mesh weights camera" : "camera");
    for (const kept_node *each = now->rig.nodes.items; each < LIST_END(now->rig.nodes); each++)
        if (each->mesh_node == n)
            json_put_members(text, each->own->written, "mesh skin weights");
    /* The first holds the numbers of accessors, and the second is of an earlier build. */
    if (!json_get(json_get(written, "extensions"), "EXT_mesh_gpu_instancing"))
        json_put_members(text, written, "extensions");
    if (!json_get(json_get(written, "extras"), "sinew"))
        json_put_members(text, written, "extras");
    if (n != now->rig.bone_nodes[0])
        return;
    json_begin_object(text, "extras");
    json_put_count(text, "sinew", ASSET_FORMAT);
    extras_write_rig(text, now->rig.asset);
    kept_rig_put_extras(text, &now->rig);
    json_end(text);
}

static void put_nodes(kept_writer *now)
{
    json_writer *text = &now->to.json;
    json_begin_array(text, "nodes");
    for (uint32_t n = 0; n < now->rig.nodes.count; n++) {
        context_heed_cancel(now->ctx);
        json_begin_object(text, NULL);
        if (now->rig.nodes.items[n].is_shown)
            put_node(now, n);
        else
            json_put_others(text, json_at(document_list(now, "nodes"), n), "children extensions");
        json_end(text);
    }
    json_end(text);
    json_put_count(text, "scene", 0);
    json_begin_array(text, "scenes");
    json_begin_object(text, NULL);
    put_children(text, "nodes", &now->rig, NONE);
    json_end(text);
    json_end(text);
}

/* As glTF requires: each joint once, none without weight, and a sum of 1. */
static bool has_clean_weights(const scene_primitive *of)
{
    for (size_t v = 0; v < of->vertex_count; v++) {
        const float *shares = of->weights + 4 * v;
        const uint32_t *joints = of->joints + 4 * v;
        float sum = 0, slack = 0;
        for (size_t k = 0; k < 4; k++) {
            bool repeats = false;
            for (size_t other = 0; other < k; other++)
                repeats |= shares[other] > 0 && joints[other] == joints[k];
            if (shares[k] < 0 || (shares[k] > 0 ? repeats : joints[k] != 0))
                return false;
            sum += shares[k];
            slack += shares[k] > 0 ? WHOLE_SLACK : 0;
        }
        if (fabsf(sum - 1) > slack)
            return false;
    }
    return !of->has_repaired_weights && !of->has_more_weights;
}

static void put_clean_weights(kept_writer *now, const model_part *part)
{
    const scene_primitive *of = part->primitive;
    struct weights *cleaned = TEMP(now->ctx, struct weights, of->vertex_count);
    for (size_t v = 0; v < of->vertex_count; v++) {
        const float *shares = of->weights + 4 * v;
        float whole = greater(shares[0], 0) + greater(shares[1], 0) + greater(shares[2], 0) + greater(shares[3], 0);
        for (size_t k = 0; k < 4; k++)
            if (shares[k] > 0)
                weights_add(&cleaned[v], of->joints[4 * v + k], shares[k] / whole);
        cleaned[v].shares[0] = 1 - (cleaned[v].shares[1] + cleaned[v].shares[2] + cleaned[v].shares[3]);
    }
    glb_put_attributes(&now->to, &(asset_mesh){.vertex_count = of->vertex_count, .weights = cleaned},
                       part->skin->joint_count);
}

/* They were worked out after any bake, and go with the vertices as those are stored. */
static void put_tangents(kept_writer *now, const model_part *part)
{
    const scene_primitive *of = part->primitive;
    const affine back = affine_inverse(&of->baked);
    const float *found = now->rig.with->tangents[part - now->model->parts.items];
    float *stored = TEMP(now->ctx, float, 4 * (size_t)of->vertex_count);
    for (size_t i = 0; i < 4 * (size_t)of->vertex_count; i += 4) {
        v3_store(stored + i, v3_unit_or(affine_direction(&back, v3_load(found + i)), AXIS_X));
        stored[i + 3] = v3_dot(v3_cross(back.x, back.y), back.z) < 0 ? -found[i + 3] : found[i + 3];
    }
    json_put_count(&now->to.json, "TANGENT",
                   glb_add_accessor(&now->to, (glb_array){stored, of->vertex_count, 4, GLB_FLOAT, GLB_VERTICES}));
}

/* `written` is of the document that the model was read from. */
static void put_primitive(kept_writer *now, const json *written)
{
    static const char *const nothing[] = {NULL}, *const skinning[] = {"JOINTS_", "WEIGHTS_", NULL};
    json_writer *text = &now->to.json;
    const model_part *part = now->model->parts.items;
    while (part < LIST_END(now->model->parts) && part->primitive->written != written)
        part++;
    bool cleans = part < LIST_END(now->model->parts) && part->skin && !has_clean_weights(part->primitive);
    json_begin_object(text, NULL);
    json_begin_object(text, "attributes");
    copier_attributes(&now->copier, json_get(written, "attributes"), cleans ? skinning : nothing);
    if (cleans)
        put_clean_weights(now, part);
    if (part < LIST_END(now->model->parts) && now->rig.with->tangents[part - now->model->parts.items])
        put_tangents(now, part);
    json_end(text);
    if (json_get(written, "indices"))
        json_put_count(text, "indices", copier_accessor(&now->copier, json_get(written, "indices")));
    json_put_members(text, written, "mode");
    copier_primitive_looks(&now->copier, written);
    const json *targets = json_get(written, "targets"), *each;
    if (json_at(targets, 0)) {
        json_begin_array(text, "targets");
        for (uint32_t i = 0; (each = json_at(targets, i)); i++) {
            json_begin_object(text, NULL);
            copier_attributes(&now->copier, each, nothing);
            json_end(text);
        }
        json_end(text);
    }
    json_end(text);
}

/* Some exporters name a root that not all of the joints are under. */
static bool has_true_root(const kept_writer *now, const json *skin)
{
    const uint32_t root = gltf_index(&now->copier.from, json_get(skin, "skeleton"), "nodes");
    const json *joint;
    for (uint32_t j = 0; root != NONE && (joint = json_at(json_get(skin, "joints"), j)); j++) {
        uint32_t n = gltf_index(&now->copier.from, joint, "nodes");
        while (n != NONE && n != root)
            n = now->rig.nodes.items[n].parent;
        if (n == NONE)
            return false;
    }
    return true;
}

static void put_meshes_and_skins(kept_writer *now)
{
    json_writer *text = &now->to.json;
    const json *each, *primitive;
    json_begin_array(text, "meshes");
    for (uint32_t m = 0; (each = json_at(document_list(now, "meshes"), m)); m++) {
        json_begin_object(text, NULL);
        json_put_others(text, each, "primitives");
        json_begin_array(text, "primitives");
        for (uint32_t p = 0; (primitive = json_at(json_get(each, "primitives"), p)); p++)
            put_primitive(now, primitive);
        json_end(text);
        json_end(text);
    }
    json_end(text);
    json_begin_array(text, "skins");
    for (uint32_t s = 0; (each = json_at(document_list(now, "skins"), s)); s++) {
        json_begin_object(text, NULL);
        json_put_others(text, each, has_true_root(now, each) ? "inverseBindMatrices" : "inverseBindMatrices skeleton");
        if (json_get(each, "inverseBindMatrices"))
            json_put_count(text, "inverseBindMatrices",
                           copier_packed_accessor(&now->copier, json_get(each, "inverseBindMatrices")));
        json_end(text);
    }
    json_end(text);
}

/* A node that is now in the bind pose must stay as it was saved in a clip that does not key it. */
static asset_clip channels_to_add(kept_writer *now, const scene_animation *to)
{
    const scene *from = now->model->scene;
    bool(*keyed)[PATH_SCALE + 1] = arena_take(now->ctx, &now->ctx->scratch, from->node_count, sizeof *keyed);
    asset_clip made = {.channels = TEMP(now->ctx, asset_channel, 3 * (size_t)from->node_count)};
    for (const asset_channel *each = to->channels; each < to->channels + to->channel_count; each++)
        keyed[each->node][each->path] = true;
    for (uint32_t n = 0; n < from->node_count; n++)
        for (channel_path path = 0; now->rig.places[n] != NONE && path <= PATH_SCALE; path++)
            if (now->rig.nodes.items[now->rig.places[n]].moved[path] && !keyed[n][path])
                made.channels[made.channel_count++] = (asset_channel){
                    now->rig.places[n], path, KEYS_LINEAR, 1, &to->start, transform_part(&now->model->saved[n], path)};
    return made;
}

/* A skinned mesh takes its shapes' weights along, and no other channel does anything to it. */
static void put_own_channel(kept_writer *now, const json *written)
{
    json_writer *text = &now->to.json;
    const json *target = json_get(written, "target");
    uint32_t n = gltf_index(&now->copier.from, json_get(target, "node"), "nodes");
    uint32_t mesh_node = n == NONE ? NONE : now->rig.nodes.items[n].mesh_node;
    bool morphs = text_equal(json_text_or(json_get(target, "path"), NULL), "weights");
    if (n != NONE && mesh_node == n && !morphs)
        return;
    json_begin_object(text, NULL);
    json_put_others(text, written, "target");
    json_begin_object(text, "target");
    json_put_others(text, target, "node");
    if (n != NONE)
        json_put_count(text, "node", morphs && mesh_node != NONE ? mesh_node : n);
    json_end(text);
    json_end(text);
}

static void put_own_clip(kept_writer *now, const scene_animation *clip, const asset_clip *facts)
{
    json_writer *text = &now->to.json;
    const json *each;
    const asset_clip added = channels_to_add(now, clip);
    uint32_t samplers = 0;
    json_begin_object(text, NULL);
    json_put_text(text, "name", facts->name);
    json_begin_array(text, "samplers");
    for (; (each = json_at(json_get(clip->written, "samplers"), samplers)); samplers++) {
        json_begin_object(text, NULL);
        json_put_count(text, "input", copier_packed_accessor(&now->copier, json_get(each, "input")));
        json_put_count(text, "output", copier_packed_accessor(&now->copier, json_get(each, "output")));
        json_put_others(text, each, "input output");
        json_end(text);
    }
    glb_put_samplers(&now->to, &added);
    json_end(text);
    json_begin_array(text, "channels");
    for (uint32_t c = 0; (each = json_at(json_get(clip->written, "channels"), c)); c++)
        put_own_channel(now, each);
    glb_put_channels(text, &added, samplers);
    json_end(text);
    json_begin_object(text, "extras");
    json_put_others(text, clip->extras, "own loop contact speed travel turn from to pose jaw events root_motion");
    extras_write_clip(text, &now->rig.asset->rig, facts);
    json_end(text);
    json_end(text);
}

bytes model_write_kept(context *ctx, const model_rigging *with, const asset *of)
{
    scratch_mark mark = scratch_begin(ctx);
    const scene *from = with->model->scene;
    kept_writer now = {ctx, with->model, kept_rig_make(ctx, with, of), {.json.ctx = ctx}};
    now.copier = copier_open(ctx, with->model->file, from->path, &now.to);
    json_begin_object(&now.to.json, NULL);
    copier_looks(&now.copier);
    json_put_members(&now.to.json, from->document, "cameras");
    put_nodes(&now);
    put_meshes_and_skins(&now);
    if (from->animation_count + of->clips.count) {
        json_begin_array(&now.to.json, "animations");
        for (uint32_t a = 0; a < from->animation_count; a++)
            put_own_clip(&now, &from->animations[a], &with->own_clips[a]);
        for (const asset_clip *each = of->clips.items; each < LIST_END(of->clips); each++)
            glb_put_clip(&now.to, &of->rig, (asset_clip[]){kept_rig_clip(ctx, &now.rig, each)});
        json_end(&now.to.json);
    }
    bytes file = glb_finish(&now.to);
    scratch_rewind(ctx, mark);
    return file;
}
