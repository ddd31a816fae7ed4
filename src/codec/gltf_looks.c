/* A glTF's meshes, materials and images. */
#include "base/text.h"
#include "codec/gltf_data.h"

enum { TRIANGLES = 4, STRIP, FAN };

static const void *read_attribute(gltf_file *file, const json *attributes, const char *name, uint32_t width,
                                  uint32_t vertex_count)
{
    uint32_t accessor = gltf_index(file, json_get(attributes, name), "accessors"), count = 0;
    if (accessor == NONE)
        return NULL;
    const void *values = text_starts_with(name, "JOINTS") ? (const void *)gltf_wholes(file, accessor, width, &count)
                                                          : (const void *)gltf_floats(file, accessor, width, &count);
    if (count != vertex_count)
        gltf_fail(file, attributes, "gltf.range", "a mesh has %u positions but %u of %s; export the file again",
                  vertex_count, count, name);
    return values;
}

static const float *read_colours(gltf_file *file, const json *attributes, uint32_t vertex_count)
{
    uint32_t accessor = gltf_index(file, json_get(attributes, "COLOR_0"), "accessors");
    if (accessor == NONE || gltf_width(file, accessor) != 3)
        return read_attribute(file, attributes, "COLOR_0", 4, vertex_count);
    const float *opaque = read_attribute(file, attributes, "COLOR_0", 3, vertex_count);
    float *colours = NEW(file->ctx, float, 4 * (size_t)vertex_count);
    for (size_t v = 0; v < vertex_count; v++) {
        memcpy(colours + 4 * v, opaque + 3 * v, 3 * sizeof *colours);
        colours[4 * v + 3] = 1;
    }
    return colours;
}

/* Which of the listed vertices is a corner of a triangle. */
static uint32_t corner_of(double mode, uint32_t triangle, uint32_t corner)
{
    if (mode == TRIANGLES)
        return 3 * triangle + corner;
    if (mode == FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    return triangle + (corner && triangle % 2 ? 3 - corner : corner);
}

static void read_triangles(gltf_file *file, const json *entry, double mode, scene_primitive *into)
{
    uint32_t accessor = gltf_index(file, json_get(entry, "indices"), "accessors"), count = into->vertex_count;
    const uint32_t *listed = accessor == NONE ? NULL : gltf_wholes(file, accessor, 1, &count);
    uint32_t triangles = mode == TRIANGLES ? count / 3 : greater_count(count, 2) - 2;
    gltf_spend(file, entry, 3ULL * triangles + into->vertex_count);
    uint32_t *indices = NEW(file->ctx, uint32_t, 3 * (size_t)triangles);
    for (uint32_t t = 0; t < triangles; t++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t at = corner_of(mode, t, corner), vertex = listed ? listed[at] : at;
            if (vertex >= into->vertex_count)
                gltf_fail(file, entry, "gltf.range", "a triangle uses vertex %u of %u; export the file again", vertex,
                          into->vertex_count);
            indices[into->index_count++] = vertex;
        }
    }
    into->indices = indices;
}

static scene_primitive read_primitive(gltf_file *file, const json *entry, double mode)
{
    const json *attributes = json_get(entry, "attributes");
    scene_primitive made = {.material = gltf_index(file, json_get(entry, "material"), "materials"),
                            .has_more_weights = json_get(attributes, "WEIGHTS_1") != NULL};
    uint32_t positions = gltf_needed_index(file, attributes, "POSITION", "accessors");
    made.positions = (const vec3 *)gltf_floats(file, positions, 3, &made.vertex_count);
    read_triangles(file, entry, mode, &made);
    made.normals = read_attribute(file, attributes, "NORMAL", 3, made.vertex_count);
    made.tangents = read_attribute(file, attributes, "TANGENT", 4, made.vertex_count);
    made.uvs = read_attribute(file, attributes, "TEXCOORD_0", 2, made.vertex_count);
    made.colours = read_colours(file, attributes, made.vertex_count);
    made.joints = read_attribute(file, attributes, "JOINTS_0", 4, made.vertex_count);
    made.weights = read_attribute(file, attributes, "WEIGHTS_0", 4, made.vertex_count);
    if (!made.joints != !made.weights)
        gltf_fail(file, attributes, "gltf.invalid", "a mesh needs both JOINTS_0 and WEIGHTS_0; export the file again");
    return made;
}

static scene_mesh read_mesh(gltf_file *file, const json *entry)
{
    uint32_t count = gltf_count(file, entry, "primitives");
    scene_mesh made = {.name = json_text_or(json_get(entry, "name"), ""),
                       .primitives = NEW(file->ctx, scene_primitive, count),
                       .extras = json_get(entry, "extras")};
    for (uint32_t p = 0; p < count; p++) {
        const json *primitive = json_at(json_get(entry, "primitives"), p);
        double mode = json_number_or(json_get(primitive, "mode"), TRIANGLES);
        if (mode == TRIANGLES || mode == STRIP || mode == FAN)
            made.primitives[made.primitive_count++] = read_primitive(file, primitive, mode);
    }
    return made;
}

static void refuse_stray_joints(gltf_file *file, const json *node, const scene_mesh *mesh, const scene_skin *skin)
{
    for (uint32_t p = 0; p < mesh->primitive_count; p++) {
        const scene_primitive *each = &mesh->primitives[p];
        gltf_spend(file, node, each->vertex_count);
        for (size_t i = 0; each->joints && i < 4 * (size_t)each->vertex_count; i++)
            if (each->joints[i] >= skin->joint_count)
                gltf_fail(file, node, "gltf.range", "a vertex uses joint %u of a skin with %u; export the file again",
                          each->joints[i], skin->joint_count);
    }
}

static uint32_t image_of(const gltf_file *file, const json *use)
{
    uint32_t texture = gltf_index(file, json_get(use, "index"), "textures");
    return gltf_index(file, json_get(gltf_item(file, "textures", texture), "source"), "images");
}

static float factor_of(const json *object, const char *key)
{
    double factor = json_number_or(json_get(object, key), 1);
    return fabs(factor) < FAR ? (float)factor : 1;
}

static scene_material read_material(const gltf_file *file, const json *entry)
{
    const json *surface = json_get(entry, "pbrMetallicRoughness");
    const json *normal = json_get(entry, "normalTexture"), *occlusion = json_get(entry, "occlusionTexture");
    scene_material made = {.name = json_text_or(json_get(entry, "name"), ""),
                           .base_colour = {1, 1, 1, 1},
                           .metallic = factor_of(surface, "metallicFactor"),
                           .roughness = factor_of(surface, "roughnessFactor"),
                           .normal_scale = factor_of(normal, "scale"),
                           .occlusion_strength = factor_of(occlusion, "strength"),
                           .double_sided = json_number_or(json_get(entry, "doubleSided"), 0) != 0};
    float glow[3] = {0};
    gltf_numbers(file, surface, "baseColorFactor", 4, made.base_colour);
    gltf_numbers(file, entry, "emissiveFactor", 3, glow);
    made.emissive = v3(glow[0], glow[1], glow[2]);
    made.colour_image = image_of(file, json_get(surface, "baseColorTexture"));
    made.metallic_roughness_image = image_of(file, json_get(surface, "metallicRoughnessTexture"));
    made.normal_image = image_of(file, normal);
    made.occlusion_image = image_of(file, occlusion);
    made.emissive_image = image_of(file, json_get(entry, "emissiveTexture"));
    return made;
}

static scene_image read_image(gltf_file *file, const json *entry)
{
    scene_image made = {.name = json_text_or(json_get(entry, "name"), ""),
                        .mime_type = json_text_or(json_get(entry, "mimeType"), "")};
    uint32_t view = gltf_index(file, json_get(entry, "bufferView"), "bufferViews");
    const json *uri = json_get(entry, "uri");
    if (view != NONE)
        made.data = gltf_view(file, view);
    else if (text_starts_with(json_text_or(uri, ""), "data:"))
        made.data = gltf_embedded(file, uri);
    return made;
}

void gltf_read_looks(gltf_file *file, scene *into)
{
    into->mesh_count = gltf_count(file, file->root, "meshes");
    into->meshes = NEW(file->ctx, scene_mesh, into->mesh_count);
    for (uint32_t m = 0; m < into->mesh_count; m++)
        into->meshes[m] = read_mesh(file, gltf_item(file, "meshes", m));
    for (uint32_t n = 0; n < into->node_count; n++) {
        const json *entry = gltf_item(file, "nodes", n);
        scene_node *node = &into->nodes[n];
        node->mesh = gltf_index(file, json_get(entry, "mesh"), "meshes");
        if (node->mesh != NONE && node->skin != NONE)
            refuse_stray_joints(file, entry, &into->meshes[node->mesh], &into->skins[node->skin]);
    }
    into->material_count = gltf_count(file, file->root, "materials");
    into->materials = NEW(file->ctx, scene_material, into->material_count);
    for (uint32_t m = 0; m < into->material_count; m++)
        into->materials[m] = read_material(file, gltf_item(file, "materials", m));
    into->image_count = gltf_count(file, file->root, "images");
    into->images = NEW(file->ctx, scene_image, into->image_count);
    for (uint32_t i = 0; i < into->image_count; i++)
        into->images[i] = read_image(file, gltf_item(file, "images", i));
}
