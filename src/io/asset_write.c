/* An asset as a GLB. A bone's node has the bone's own index, and the meshes' nodes follow. */
#include "io/asset_io.h"
#include "io/glb_writer.h"

static void put_attribute(glb_writer *to, const char *name, const void *data, uint32_t count, uint32_t width,
                          glb_component component)
{
    if (data)
        json_put_count(&to->json, name,
                       glb_add_accessor(
                           to, (glb_array){data, count, width, component, GLB_VERTICES, text_equal(name, "POSITION")}));
}

void glb_put_attributes(glb_writer *to, const asset_mesh *of, uint32_t bone_count)
{
    bool few_bones = bone_count <= UINT8_MAX;
    uint32_t count = of->vertex_count;
    uint16_t *bones = TEMP(to->json.ctx, uint16_t, 4 * (size_t)count);
    float *shares = TEMP(to->json.ctx, float, 4 * (size_t)count);
    for (size_t i = 0; i < 4 * (size_t)count; i++) {
        shares[i] = of->weights[i / 4].shares[i % 4];
        if (few_bones)
            ((uint8_t *)bones)[i] = (uint8_t)of->weights[i / 4].bones[i % 4];
        else
            bones[i] = of->weights[i / 4].bones[i % 4];
    }
    put_attribute(to, "POSITION", of->positions, count, 3, GLB_FLOAT);
    put_attribute(to, "NORMAL", of->normals, count, 3, GLB_FLOAT);
    put_attribute(to, "TANGENT", of->tangents, count, 4, GLB_FLOAT);
    put_attribute(to, "TEXCOORD_0", of->uvs, count, 2, GLB_FLOAT);
    put_attribute(to, "COLOR_0", of->colours, count, 4, GLB_FLOAT);
    put_attribute(to, "JOINTS_0", bones, count, 4, few_bones ? GLB_BYTE : GLB_SHORT);
    put_attribute(to, "WEIGHTS_0", shares, count, 4, GLB_FLOAT);
}

uint32_t glb_add_indices(glb_writer *to, const asset_mesh *of)
{
    glb_array indices = {of->indices, 3 * of->triangle_count, 1, GLB_INT, GLB_INDICES};
    if (of->vertex_count < UINT16_MAX) {
        uint16_t *narrow = TEMP(to->json.ctx, uint16_t, indices.count);
        for (uint32_t c = 0; c < indices.count; c++)
            narrow[c] = (uint16_t)of->indices[c];
        indices.data = narrow;
        indices.component = GLB_SHORT;
    }
    return glb_add_accessor(to, indices);
}

/* Meshes of one name that stand in a row are the primitives of one node. */
static bool starts_node(const asset *of, uint32_t m)
{
    return !m || m == of->meshes.count || !text_equal(of->meshes.items[m].name, of->meshes.items[m - 1].name);
}

static void put_primitive(glb_writer *to, const asset_mesh *of, uint32_t bone_count)
{
    json_writer *text = &to->json;
    json_begin_object(text, NULL);
    json_begin_object(text, "attributes");
    glb_put_attributes(to, of, bone_count);
    json_end(text);
    json_put_count(text, "indices", glb_add_indices(to, of));
    if (of->material != NONE)
        json_put_count(text, "material", of->material);
    json_end(text);
}

static void put_meshes(glb_writer *to, const asset *of)
{
    json_writer *text = &to->json;
    json_begin_array(text, "meshes");
    for (uint32_t m = 0; m < of->meshes.count; m++) {
        if (starts_node(of, m)) {
            json_begin_object(text, NULL);
            json_put_text(text, "name", of->meshes.items[m].name);
            json_begin_array(text, "primitives");
        }
        put_primitive(to, &of->meshes.items[m], of->rig.bone_count);
        if (starts_node(of, m + 1)) {
            json_end(text);
            json_end(text);
        }
    }
    json_end(text);
}

/* Gives whether any was written, and the list left open. */
static bool put_children(json_writer *to, const char *key, const struct skeleton *rig, uint32_t parent)
{
    bool any = false;
    for (uint32_t b = parent + 1; b < rig->bone_count; b++) {
        if (rig->bones[b].parent != parent)
            continue;
        if (!any)
            json_begin_array(to, key);
        json_put_count(to, NULL, b);
        any = true;
    }
    return any;
}

static void put_nodes(json_writer *to, const asset *of)
{
    const struct skeleton *rig = &of->rig;
    json_begin_array(to, "nodes");
    for (uint32_t b = 0; b < rig->bone_count; b++) {
        json_begin_object(to, NULL);
        json_put_text(to, "name", rig->bones[b].name);
        if (!b && of->rigged) {
            json_begin_object(to, "extras");
            json_put_count(to, "sinew", ASSET_FORMAT);
            extras_write_rig(to, of);
            json_end(to);
        }
        if (v3_length(rig->bind.offsets[b]) > 0)
            json_put_exact(to, "translation", &rig->bind.offsets[b].x, 3);
        if (rig->bind.turns[b].w != 1 || b)
            json_put_exact(to, "rotation", &rig->bind.turns[b].x, 4);
        if (v3_distance(rig->bind.scales[b], v3(1, 1, 1)) > 0)
            json_put_exact(to, "scale", &rig->bind.scales[b].x, 3);
        if (put_children(to, "children", rig, b))
            json_end(to);
        json_end(to);
    }
    uint32_t mesh_nodes = 0;
    for (uint32_t m = 0; m < of->meshes.count; m++) {
        if (!starts_node(of, m))
            continue;
        json_begin_object(to, NULL);
        json_put_text(to, "name", of->meshes.items[m].name);
        json_put_count(to, "mesh", mesh_nodes++);
        json_put_count(to, "skin", 0);
        json_end(to);
    }
    json_end(to);
    json_put_count(to, "scene", 0);
    json_begin_array(to, "scenes");
    json_begin_object(to, NULL);
    put_children(to, "nodes", rig, NONE);
    for (uint32_t m = 0; m < mesh_nodes; m++)
        json_put_count(to, NULL, rig->bone_count + m);
    json_end(to);
    json_end(to);
    json_end(to);
}

static void put_skin(glb_writer *to, const asset *of)
{
    json_writer *text = &to->json;
    json_begin_array(text, "skins");
    json_begin_object(text, NULL);
    json_begin_array(text, "joints");
    for (uint32_t b = 0; b < of->rig.bone_count; b++)
        json_put_count(text, NULL, b);
    json_end(text);
    if (of->rigged)
        json_put_count(text, "skeleton", 0);
    json_put_count(text, "inverseBindMatrices",
                   glb_add_accessor(to, (glb_array){of->inverse_binds, of->rig.bone_count, 16, GLB_FLOAT}));
    json_end(text);
    json_end(text);
    to->view_is_open = false; /* matrices and keys may not share a view */
}

void glb_put_samplers(glb_writer *to, const asset_clip *clip)
{
    static const char *const ways[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    json_writer *text = &to->json;
    uint32_t *inputs = TEMP(text->ctx, uint32_t, clip->channel_count);
    for (uint32_t c = 0; c < clip->channel_count; c++) {
        const asset_channel *each = &clip->channels[c];
        uint32_t same = 0, values = each->key_count * (each->between == KEYS_CUBIC ? 3 : 1);
        while (clip->channels[same].times != each->times || clip->channels[same].key_count != each->key_count)
            same++;
        inputs[c] = same < c
                        ? inputs[same]
                        : glb_add_accessor(to, (glb_array){each->times, each->key_count, 1, GLB_FLOAT, GLB_ANY, true});
        json_begin_object(text, NULL);
        json_put_count(text, "input", inputs[c]);
        json_put_count(
            text, "output",
            glb_add_accessor(to, (glb_array){each->values, values, each->path == PATH_ROTATION ? 4 : 3, GLB_FLOAT}));
        if (each->between != KEYS_LINEAR)
            json_put_text(text, "interpolation", ways[each->between]);
        json_end(text);
    }
}

void glb_put_channels(json_writer *to, const asset_clip *clip, uint32_t first_sampler)
{
    static const char *const paths[] = {"translation", "rotation", "scale"};
    for (uint32_t c = 0; c < clip->channel_count; c++) {
        json_begin_object(to, NULL);
        json_put_count(to, "sampler", first_sampler + c);
        json_begin_object(to, "target");
        json_put_count(to, "node", clip->channels[c].node);
        json_put_text(to, "path", paths[clip->channels[c].path]);
        json_end(to);
        json_end(to);
    }
}

void glb_put_clip(glb_writer *to, const struct skeleton *rig, const asset_clip *clip)
{
    json_writer *text = &to->json;
    json_begin_object(text, NULL);
    json_put_text(text, "name", clip->name);
    json_begin_array(text, "samplers");
    glb_put_samplers(to, clip);
    json_end(text);
    json_begin_array(text, "channels");
    glb_put_channels(text, clip, 0);
    json_end(text);
    json_begin_object(text, "extras");
    extras_write_clip(text, rig, clip);
    json_end(text);
    json_end(text);
}

static void put_skin_and_clips(glb_writer *to, const asset *of)
{
    put_skin(to, of);
    if (!of->clips.count)
        return;
    json_begin_array(&to->json, "animations");
    for (uint32_t c = 0; c < of->clips.count; c++)
        glb_put_clip(to, &of->rig, &of->clips.items[c]);
    json_end(&to->json);
}

void glb_put_rig(glb_writer *to, const asset *of)
{
    put_nodes(&to->json, of);
    put_skin_and_clips(to, of);
}

bytes asset_write(context *ctx, const asset *of)
{
    scratch_mark mark = scratch_begin(ctx);
    glb_writer to = {.json.ctx = ctx};
    json_begin_object(&to.json, NULL);
    glb_put_credits(&to, NULL);
    put_nodes(&to.json, of);
    put_meshes(&to, of);
    put_skin_and_clips(&to, of);
    glb_put_materials(&to, of);
    bytes file = glb_finish(&to);
    scratch_rewind(ctx, mark);
    return file;
}
