#include "io/gltf.h"

#include "base/text.h"
#include "io/gltf_data.h"

static bool starts_with_any(const char *text, const char *const *starts)
{
    while (*starts && !text_starts_with(text, *starts))
        starts++;
    return *starts != NULL;
}

static bool can_read(const char *extension, gltf_parts parts)
{
    /* These are read, or only refine how a surface is lit. */
    static const char *const known[] = {
        "KHR_mesh_quantization", "KHR_texture_transform", "KHR_materials_", "KHR_lights_", "KHR_xmp", NULL};
    /* These hold a material's maps in a form of their own, which matters nothing to a clip. */
    static const char *const maps[] = {"KHR_materials_pbrSpecularGlossiness", "KHR_texture_basisu", "EXT_texture_",
                                       NULL};
    return starts_with_any(extension, maps) ? parts == GLTF_MOTION : starts_with_any(extension, known);
}

static void refuse_extensions(const gltf_file *file, gltf_parts parts)
{
    for (uint32_t i = 0; i < gltf_count(file, file->root, "extensionsRequired"); i++) {
        const json *extension = gltf_item(file, "extensionsRequired", i);
        const char *name = json_text_or(extension, "(unnamed)");
        if (!can_read(name, parts))
            gltf_fail(file, extension, "gltf.extension",
                      "the file requires the extension %s, which is not supported; export it without%s", name,
                      text_ends_with(name, "_compression") ? " compression" : "");
    }
}

static affine matrix_of(const float *m)
{
    return (affine){{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

static transform read_transform(const gltf_file *file, const json *node)
{
    transform local = NO_TRANSFORM;
    float n[16];
    if (gltf_numbers(file, node, "matrix", 16, n)) {
        affine matrix = matrix_of(n);
        local = transform_from_matrix(&matrix);
        if (!isfinite(v3_length(local.scale)))
            gltf_fail(file, node, "gltf.not_finite", "a node's matrix is too large; mend it where the file was made");
    }
    if (gltf_numbers(file, node, "translation", 3, n))
        local.translation = v3(n[0], n[1], n[2]);
    if (gltf_numbers(file, node, "rotation", 4, n))
        local.rotation = (quat){n[0], n[1], n[2], n[3]};
    /* One that is off only by rounding is kept, so that it is written back the same. */
    if (!(fabsf(quat_dot(local.rotation, local.rotation) - 1) < 1e-6f))
        local.rotation = quat_unit(local.rotation);
    if (gltf_numbers(file, node, "scale", 3, n))
        local.scale = v3(n[0], n[1], n[2]);
    return local;
}

static void link_children(const gltf_file *file, scene *into, uint32_t parent)
{
    const json *node = gltf_item(file, "nodes", parent);
    for (uint32_t i = 0, count = gltf_count(file, node, "children"); i < count; i++) {
        uint32_t child = gltf_index(file, json_at(json_get(node, "children"), i), "nodes");
        if (into->nodes[child].parent != NONE && into->nodes[child].parent != parent)
            gltf_fail(file, node, "gltf.tree", "node %u has two parents; export the file again", child);
        into->nodes[child].parent = parent;
    }
}

static void read_nodes(const gltf_file *file, scene *into)
{
    into->node_count = gltf_count(file, file->root, "nodes");
    into->nodes = NEW(file->ctx, scene_node, into->node_count);
    for (uint32_t n = 0; n < into->node_count; n++) {
        gltf_heed_cancel(file, n);
        const json *node = gltf_item(file, "nodes", n);
        into->nodes[n] = (scene_node){.name = json_text_or(json_get(node, "name"), ""),
                                      .parent = NONE,
                                      .local = read_transform(file, node),
                                      .mesh = NONE,
                                      .skin = gltf_index(file, json_get(node, "skin"), "skins"),
                                      .extras = json_get(node, "extras"),
                                      .written = node};
    }
    for (uint32_t n = 0; n < into->node_count; n++) {
        gltf_heed_cancel(file, n);
        link_children(file, into, n);
    }
    uint32_t looped = scene_sort_nodes(file->ctx, into);
    if (looped != NONE)
        gltf_fail(file, gltf_item(file, "nodes", looped), "gltf.tree",
                  "node %u is its own ancestor; export the file again", looped);
}

static scene_skin read_skin(gltf_file *file, const json *entry)
{
    scene_skin skin = {.joint_count = gltf_count(file, entry, "joints")};
    skin.joints = NEW(file->ctx, uint32_t, skin.joint_count);
    for (uint32_t j = 0; j < skin.joint_count; j++)
        skin.joints[j] = gltf_index(file, json_at(json_get(entry, "joints"), j), "nodes");
    uint32_t accessor = gltf_index(file, json_get(entry, "inverseBindMatrices"), "accessors"), count = 0;
    if (accessor == NONE)
        return skin;
    const float *matrices = gltf_floats(file, accessor, 16, &count);
    if (count < skin.joint_count)
        gltf_fail(file, entry, "gltf.range", "a skin has %u joints but %u bind matrices; export the file again",
                  skin.joint_count, count);
    gltf_spend(file, entry, skin.joint_count);
    skin.inverse_binds = NEW(file->ctx, affine, skin.joint_count);
    for (size_t j = 0; j < skin.joint_count; j++)
        skin.inverse_binds[j] = matrix_of(matrices + 16 * j);
    return skin;
}

static uint32_t choice_of(const json *value, const char *const choices[3])
{
    for (uint32_t i = 0; i < 3; i++)
        if (text_equal(json_text_or(value, ""), choices[i]))
            return i;
    return NONE;
}

/* `checked` marks the accessors already known to rise, which most channels of a clip share. */
static void read_keys(gltf_file *file, const json *sampler, bool *checked, asset_channel *into)
{
    static const char *const kinds[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    const json *kind = json_get(sampler, "interpolation");
    uint32_t between = kind ? choice_of(kind, kinds) : KEYS_LINEAR, count = 0;
    if (between == NONE)
        gltf_fail(file, kind, "gltf.invalid", "an interpolation is not LINEAR, STEP or CUBICSPLINE; export it again");
    into->between = (interpolation)between;
    uint32_t input = gltf_needed_index(file, sampler, "input", "accessors");
    into->times = gltf_floats(file, input, 1, &into->key_count);
    for (uint32_t k = 1; !checked[input] && k < into->key_count; k++)
        if (into->times[k] < into->times[k - 1])
            gltf_fail(file, sampler, "gltf.times", "the times of accessor %u run backwards; export it again", input);
    checked[input] = true;
    into->values = gltf_floats(file, gltf_needed_index(file, sampler, "output", "accessors"),
                               into->path == PATH_ROTATION ? 4 : 3, &count);
    if (count != (between == KEYS_CUBIC ? 3ULL : 1ULL) * into->key_count)
        gltf_fail(file, sampler, "gltf.range", "a channel has %u times but %u values; export the file again",
                  into->key_count, count);
}

static scene_animation read_animation(gltf_file *file, const json *entry, bool *checked)
{
    static const char *const paths[] = {"translation", "rotation", "scale"};
    uint32_t count = gltf_count(file, entry, "channels");
    scene_animation made = {.name = json_text_or(json_get(entry, "name"), ""),
                            .channels = NEW(file->ctx, asset_channel, count),
                            .extras = json_get(entry, "extras"),
                            .written = entry};
    for (uint32_t c = 0; c < count; c++) {
        gltf_heed_cancel(file, c);
        const json *channel = json_at(json_get(entry, "channels"), c), *target = json_get(channel, "target");
        uint32_t node = gltf_index(file, json_get(target, "node"), "nodes");
        uint32_t path = choice_of(json_get(target, "path"), paths);
        if (node == NONE || path == NONE)
            continue; /* morph weights, or an extension's target */
        double index = json_number_or(json_get(channel, "sampler"), -1);
        const json *sampler = index >= 0 && index < NONE ? json_at(json_get(entry, "samplers"), (uint32_t)index) : NULL;
        if (!sampler)
            gltf_fail(file, channel, "gltf.index", "a channel of \"%s\" has no sampler; export it again", made.name);
        asset_channel *into = &made.channels[made.channel_count++];
        *into = (asset_channel){.node = node, .path = (channel_path)path};
        read_keys(file, sampler, checked, into);
    }
    scene_find_span(&made);
    return made;
}

static scene *read_scene(context *ctx, bytes whole, const char *path, gltf_parts parts, const gltf_choice *choice)
{
    gltf_file file = gltf_open(ctx, whole, path, choice != NULL);
    file.parts = parts;
    refuse_extensions(&file, parts);
    scene *made = NEW(ctx, scene, 1);
    *made = (scene){.path = path, .document = file.root};
    read_nodes(&file, made);
    made->skin_count = gltf_count(&file, file.root, "skins");
    made->skins = NEW(ctx, scene_skin, made->skin_count);
    for (uint32_t s = 0; s < made->skin_count; s++)
        made->skins[s] = read_skin(&file, gltf_item(&file, "skins", s));
    made->animation_count = gltf_count(&file, file.root, "animations");
    made->animations = NEW(ctx, scene_animation, made->animation_count);
    bool *checked = NEW(ctx, bool, gltf_count(&file, file.root, "accessors"));
    for (uint32_t a = 0; a < made->animation_count; a++) {
        made->animations[a].name = gltf_item_name(&file, "animations", a);
        if (!choice || choice->wants(choice->data, made->animations[a].name, a, made->animation_count))
            made->animations[a] = read_animation(&file, gltf_item(&file, "animations", a), checked);
    }
    if (parts != GLTF_MOTION)
        gltf_read_meshes(&file, gltf_read_materials(&file, made), made);
    gltf_choose_scene(&file, parts == GLTF_MOTION, made);
    gltf_bake_transforms(&file, made);
    return made;
}

scene *gltf_read(context *ctx, bytes whole, const char *path, gltf_parts parts)
{
    return read_scene(ctx, whole, path, parts, NULL);
}

scene *gltf_read_some(context *ctx, bytes whole, const char *path, const gltf_choice *choice)
{
    return read_scene(ctx, whole, path, GLTF_MOTION, choice);
}
