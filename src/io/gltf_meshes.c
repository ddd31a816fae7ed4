/* A glTF's meshes. */
#include "base/text.h"
#include "io/gltf_data.h"

enum { TRIANGLES = 4, STRIP, FAN };

static const void *read_attribute(gltf_file *file, const json *attributes, const char *name, uint32_t width,
                                  uint32_t vertex_count)
{
    uint32_t accessor = gltf_index(file, json_get(attributes, name), "accessors"), count = 0;
    if (accessor == NONE)
        return NULL;
    const void *values = text_starts_with(name, "JOINTS") ? (const void *)gltf_wholes(file, accessor, width, &count)
                         : text_starts_with(name, "WEIGHTS")
                             ? (const void *)gltf_raw_floats(file, accessor, width, &count)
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
        gltf_heed_cancel(file, v);
        memcpy(colours + 4 * v, opaque + 3 * v, 3 * sizeof *colours);
        colours[4 * v + 3] = 1;
    }
    return colours;
}

static const vec2 *read_uvs(gltf_file *file, const json *attributes, const gltf_mapping *mapping, uint32_t vertex_count)
{
    const vec2 *written =
        read_attribute(file, attributes, text_format(file->ctx, "TEXCOORD_%u", mapping->set), 2, vertex_count);
    if (!written || gltf_same_mapping(mapping, &GLTF_PLAIN_MAPPING))
        return written;
    gltf_spend(file, attributes, 2ULL * vertex_count);
    vec2 *uvs = NEW(file->ctx, vec2, vertex_count);
    for (uint32_t v = 0; v < vertex_count; v++) {
        gltf_heed_cancel(file, v);
        vec3 own = v3(written[v].x, written[v].y, 1);
        uvs[v] = (vec2){v3_dot(mapping->u_row, own), v3_dot(mapping->v_row, own)};
    }
    gltf_require_finite(file, uvs, 2 * (size_t)vertex_count);
    return uvs;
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
        gltf_heed_cancel(file, t);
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

static scene_primitive read_primitive(gltf_file *file, const gltf_mapping *mappings, const json *entry, double mode)
{
    const json *attributes = json_get(entry, "attributes");
    scene_primitive made = {.material = gltf_index(file, json_get(entry, "material"), "materials"),
                            .has_more_weights = json_get(attributes, "WEIGHTS_1") != NULL,
                            .written = entry,
                            .baked = NO_AFFINE};
    uint32_t positions = gltf_needed_index(file, attributes, "POSITION", "accessors");
    made.positions = (const vec3 *)gltf_floats(file, positions, 3, &made.vertex_count);
    read_triangles(file, entry, mode, &made);
    made.normals = read_attribute(file, attributes, "NORMAL", 3, made.vertex_count);
    made.tangents = read_attribute(file, attributes, "TANGENT", 4, made.vertex_count);
    made.uvs = read_uvs(file, attributes, made.material == NONE ? &GLTF_PLAIN_MAPPING : &mappings[made.material],
                        made.vertex_count);
    made.colours = read_colours(file, attributes, made.vertex_count);
    made.joints = read_attribute(file, attributes, "JOINTS_0", 4, made.vertex_count);
    made.weights = read_attribute(file, attributes, "WEIGHTS_0", 4, made.vertex_count);
    if (!made.joints != !made.weights)
        gltf_fail(file, attributes, "gltf.invalid", "a mesh needs both JOINTS_0 and WEIGHTS_0; export the file again");
    if (made.weights)
        gltf_repair_weights(file, attributes, &made);
    return made;
}

static scene_mesh read_mesh(gltf_file *file, const gltf_mapping *mappings, const json *entry)
{
    uint32_t count = gltf_count(file, entry, "primitives");
    scene_mesh made = {.name = json_text_or(json_get(entry, "name"), ""),
                       .primitives = NEW(file->ctx, scene_primitive, count),
                       .extras = json_get(entry, "extras"),
                       .written = entry};
    for (uint32_t p = 0; p < count; p++) {
        const json *primitive = json_at(json_get(entry, "primitives"), p);
        double mode = json_number_or(json_get(primitive, "mode"), TRIANGLES);
        if (mode == TRIANGLES || mode == STRIP || mode == FAN)
            made.primitives[made.primitive_count++] = read_primitive(file, mappings, primitive, mode);
    }
    return made;
}

static void refuse_stray_joints(gltf_file *file, const json *node, const scene_mesh *mesh, const scene_skin *skin)
{
    for (uint32_t p = 0; p < mesh->primitive_count; p++) {
        const scene_primitive *each = &mesh->primitives[p];
        gltf_spend(file, node, each->vertex_count);
        for (size_t i = 0; each->joints && i < 4 * (size_t)each->vertex_count; i++) {
            gltf_heed_cancel(file, i);
            if (each->joints[i] >= skin->joint_count)
                gltf_fail(file, node, "gltf.range", "a vertex uses joint %u of a skin with %u; export the file again",
                          each->joints[i], skin->joint_count);
        }
    }
}

void gltf_read_meshes(gltf_file *file, const gltf_mapping *mappings, scene *into)
{
    into->mesh_count = gltf_count(file, file->root, "meshes");
    into->meshes = NEW(file->ctx, scene_mesh, into->mesh_count);
    for (uint32_t m = 0; m < into->mesh_count; m++)
        into->meshes[m] = read_mesh(file, mappings, gltf_item(file, "meshes", m));
    if (file->repaired_vertices)
        report(file->ctx, SINEW_SEVERITY_WARNING, (place){file->path, 0, 0}, "gltf.weights",
               "%u vertices have weights that are NaN or missing, and take their nearest neighbours'; to choose them "
               "yourself, paint those where the file was made",
               file->repaired_vertices);
    for (uint32_t n = 0; n < into->node_count; n++) {
        gltf_heed_cancel(file, n);
        const json *entry = gltf_item(file, "nodes", n);
        scene_node *node = &into->nodes[n];
        node->mesh = gltf_index(file, json_get(entry, "mesh"), "meshes");
        if (node->mesh != NONE && node->skin != NONE)
            refuse_stray_joints(file, entry, &into->meshes[node->mesh], &into->skins[node->skin]);
    }
}
