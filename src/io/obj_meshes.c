/* Turns an OBJ's faces into primitives, whose vertices each have one position, UV and normal. */
#include "base/mesh.h"
#include "base/sort.h"
#include "io/obj_parts.h"

#include <string.h>

static const uint64_t CUTTING_EFFORT = 300000000; /* points tested against ears: about a second */
static const float BYTE_COLOURS = 2;              /* a file with a colour above this counts them to 255 */

typedef struct mesher {
    context *ctx;
    const obj_file *file;
    uint64_t effort;
    float white;
} mesher;

static float linear_of(float srgb)
{
    srgb = clamp(srgb, 0, 1);
    return srgb <= 0.04045f ? srgb / 12.92f : lesser(power((srgb + 0.055f) / 1.055f, 2.4f), 1);
}

/* Three for each triangle, in scratch memory. */
static obj_corner *cut_faces(mesher *m, const uint32_t *faces, uint32_t count, uint32_t index_count)
{
    const obj_file *file = m->file;
    obj_corner *made = TEMP_UNSET(m->ctx, obj_corner, index_count), *next = made;
    for (uint32_t f = 0; f < count; f++) {
        context_heed_cancel_at(m->ctx, f);
        obj_face face = file->faces.items[faces[f]];
        const obj_corner *corners = file->corners.items + face.first;
        scratch_mark mark = scratch_begin(m->ctx);
        vec3 *points = TEMP_UNSET(m->ctx, vec3, face.count);
        uint32_t *cut = TEMP_UNSET(m->ctx, uint32_t, 3 * face.count);
        for (uint32_t i = 0; i < face.count; i++) {
            points[i] = file->positions.items[corners[i].position];
            cut[i] = i;
        }
        if (face.count > 3 && !obj_cut_polygon(m->ctx, points, face.count, cut, &m->effort))
            fail(m->ctx, (place){file->text.path}, "limit.mesh",
                 "this file has too many concave faces with very many corners; triangulate it as you export it");
        for (uint32_t i = 0; i < 3 * (face.count - 2); i++) {
            obj_corner corner = corners[cut[i]];
            *next++ = (obj_corner){corner.position, file->uvs.count ? corner.uv : NONE,
                                   file->normals.count ? corner.normal : NONE};
        }
        scratch_rewind(m->ctx, mark);
    }
    return made;
}

/* Fills the indices and the count of vertices, and gives the first corner of each vertex. */
static uint32_t *share_vertices(context *ctx, const obj_corner *corners, scene_primitive *made)
{
    uint32_t slot_count = 2 * made->index_count + 1;
    uint32_t *firsts = TEMP_UNSET(ctx, uint32_t, made->index_count), *slots = TEMP(ctx, uint32_t, slot_count);
    uint32_t *indices = NEW(ctx, uint32_t, made->index_count), probes = 0;
    for (uint32_t i = 0; i < made->index_count; i++) {
        obj_corner corner = corners[i];
        uint64_t hash = corner.position * 0x9e3779b97f4a7c15U;
        hash = (hash ^ hash >> 29 ^ ((uint64_t)corner.uv << 32 | corner.normal)) * 0xbf58476d1ce4e5b9U;
        uint32_t slot = (uint32_t)(hash >> 32) % slot_count;
        for (; slots[slot] && memcmp(&corners[firsts[slots[slot] - 1]], &corner, sizeof corner) != 0;
             slot = (slot + 1) % slot_count)
            context_heed_cancel_at(ctx, ++probes);
        if (!slots[slot]) {
            firsts[made->vertex_count++] = i;
            slots[slot] = made->vertex_count;
        }
        indices[i] = slots[slot] - 1;
    }
    made->indices = indices;
    return firsts;
}

/* One that is missing, or has no length, is its triangle's. */
static vec3 normal_of(const obj_file *file, const obj_corner *corners, uint32_t index)
{
    const obj_corner *triangle = corners + index - index % 3;
    const vec3 *at = file->positions.items;
    vec3 one = v3_unit(v3_sub(at[triangle[1].position], at[triangle[0].position]));
    vec3 flat = v3_unit(v3_cross(one, v3_unit(v3_sub(at[triangle[2].position], at[triangle[0].position]))));
    return corners[index].normal == NONE ? flat : v3_unit_or(file->normals.items[corners[index].normal], flat);
}

/* OBJ's v runs up the picture, and glTF's down. */
static vec2 uv_of(const obj_file *file, obj_corner corner, uint32_t material)
{
    vec2 uv = corner.uv == NONE ? (vec2){0, 0} : file->uvs.items[corner.uv];
    obj_mapping by = material == NONE ? (obj_mapping){{1, 1}} : file->mappings[material];
    return (vec2){uv.x * by.scale.x + by.offset.x, 1 - (uv.y * by.scale.y + by.offset.y)};
}

static bool has_colour(const obj_file *file, obj_corner corner)
{
    return corner.position < file->colours.count && file->colours.items[corner.position].x >= 0;
}

static void fill_vertices(const mesher *m, const obj_corner *corners, const uint32_t *firsts, scene_primitive *made)
{
    const obj_file *file = m->file;
    uint32_t count = made->vertex_count;
    bool any_uv = false, any_normal = false, any_colour = false;
    for (uint32_t v = 0; v < count; v++) {
        any_uv |= corners[firsts[v]].uv != NONE;
        any_normal |= corners[firsts[v]].normal != NONE;
        any_colour |= has_colour(file, corners[firsts[v]]);
    }
    vec3 *positions = NEW(m->ctx, vec3, count), *normals = any_normal ? NEW(m->ctx, vec3, count) : NULL;
    vec2 *uvs = any_uv ? NEW(m->ctx, vec2, count) : NULL;
    float *colours = any_colour ? NEW(m->ctx, float, 4 * (size_t)count) : NULL;
    for (uint32_t v = 0; v < count; v++) {
        context_heed_cancel_at(m->ctx, v);
        obj_corner corner = corners[firsts[v]];
        positions[v] = file->positions.items[corner.position];
        if (normals)
            normals[v] = normal_of(file, corners, firsts[v]);
        if (uvs)
            uvs[v] = uv_of(file, corner, made->material);
        for (uint32_t c = 0; colours && c < 4; c++)
            colours[4 * v + c] = c < 3 && has_colour(file, corner)
                                     ? linear_of(v3_at(file->colours.items[corner.position], c) / m->white)
                                     : 1;
    }
    made->positions = positions;
    made->normals = normals;
    made->uvs = uvs;
    made->colours = colours;
}

static scene_primitive make_primitive(mesher *m, const uint32_t *faces, uint32_t count)
{
    scratch_mark mark = scratch_begin(m->ctx);
    scene_primitive made = {.material = m->file->faces.items[faces[0]].material};
    for (uint32_t f = 0; f < count; f++)
        made.index_count += 3 * (m->file->faces.items[faces[f]].count - 2);
    const obj_corner *corners = cut_faces(m, faces, count, made.index_count);
    fill_vertices(m, corners, share_vertices(m->ctx, corners, &made), &made);
    scratch_rewind(m->ctx, mark);
    return made;
}

/* By part, then by material, and then as they were written. */
static uint32_t *order_faces(context *ctx, const obj_file *file)
{
    uint32_t count = file->faces.count;
    float *keys = TEMP(ctx, float, count);
    for (uint32_t f = 0; f < count; f++)
        keys[f] = (float)(file->faces.items[f].material + 1);
    const uint32_t *by_material = sort_order(ctx, keys, count);
    for (uint32_t f = 0; f < count; f++)
        keys[f] = (float)file->faces.items[by_material[f]].part;
    uint32_t *order = sort_order(ctx, keys, count);
    for (uint32_t f = 0; f < count; f++)
        order[f] = by_material[order[f]];
    return order;
}

void obj_make_meshes(const obj_file *file, scene *into)
{
    context *ctx = file->text.ctx;
    scratch_mark mark = scratch_begin(ctx);
    mesher m = {ctx, file, CUTTING_EFFORT, 1};
    for (uint32_t i = 0; i < file->colours.count; i++)
        m.white = v3_most(file->colours.items[i]) > BYTE_COLOURS ? 255 : m.white;
    into->node_count = into->mesh_count = file->part_names.count;
    into->nodes = NEW(ctx, scene_node, into->node_count);
    into->meshes = NEW(ctx, scene_mesh, into->mesh_count);
    const uint32_t *order = order_faces(ctx, file);
    const obj_face *faces = file->faces.items;
    for (uint32_t part = 0, next = 0; part < into->mesh_count; part++) {
        LIST(scene_primitive) primitives = {0};
        while (next < file->faces.count && faces[order[next]].part == part) {
            uint32_t first = next;
            while (next < file->faces.count && faces[order[next]].part == part &&
                   faces[order[next]].material == faces[order[first]].material)
                next++;
            scene_primitive made = make_primitive(&m, order + first, next - first);
            *PUSH(ctx, primitives) = made;
        }
        const char *name = file->part_names.items[part];
        into->meshes[part] = (scene_mesh){name, primitives.items, primitives.count};
        into->nodes[part] = (scene_node){name, NONE, NO_TRANSFORM, part, NONE};
    }
    scratch_rewind(ctx, mark);
}
