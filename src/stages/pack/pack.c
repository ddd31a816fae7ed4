#include "stages/pack/pack.h"

#include "codec/png.h"
#include "pose/skinning.h"
#include "stages/pack/animations.h"
#include "stages/pack/facts.h"
#include "stages/pack/materials.h"
#include "stages/pack/ragdoll.h"

static const char *const surface_names[SURFACES] = {"skin", "pieces", "tongue", "membrane"};

/* The modelled pose with every jaw a little open. */
typedef struct bind_pose {
    pose pose;
    posed at;
    affine to_modelled[MOST_BONES];
    bool moved[MOST_BONES];
} bind_pose;

void pack_prepare(context *ctx, packing *of)
{
    affine matrices[MOST_BONES];
    skinning_of_pose(of->body, of->standing, matrices);
    bounds box = NO_BOUNDS;
    for (uint32_t s = SURFACE_SKIN; s <= SURFACE_PIECES; s++) {
        const surface *each = &of->look->surfaces[s];
        for (uint32_t v = 0; v < each->mesh.vertex_count; v++)
            box = bounds_with(box, skinning_point(matrices, &each->weights[v], each->mesh.positions[v]));
    }
    vec3 size = bounds_size(box);
    of->scale = of->spec->height > 0 ? of->spec->height / size.y : of->spec->length > 0 ? of->spec->length / size.z : 1;
    of->size = v3_scale(size, of->scale);
    ragdoll_fit(ctx, of);
}

void pack_maps(context *ctx, const look *of, bytes pngs[MAPS])
{
    image images[MAPS];
    for (uint32_t map = 0; map < MAPS; map++)
        images[map] = (image){of->map_side, of->map_side, of->maps[map]};
    if (of->map_side)
        png_encode(ctx, images, MAPS, pngs);
}

static bind_pose *find_bind_pose(context *ctx, const body *of)
{
    bind_pose *made = TEMP(ctx, bind_pose, 1);
    made->pose = pose_make(ctx, of);
    for (const head *each = of->heads; each < of->heads + of->head_count; each++)
        if (each->jaw != NONE)
            made->pose.turns[each->jaw] = kinematics_jaw_turn(of, each, head_bound_jaw(each));
    kinematics_place(of, &made->pose, &made->at);
    skinning_matrices(of, &made->at, NONE, made->to_modelled);
    for (uint32_t b = 0; b < of->bone_count; b++) {
        made->to_modelled[b] = affine_inverse(&made->to_modelled[b]);
        made->moved[b] = of->bones[b].kind == BONE_JAW || of->bones[b].kind == BONE_TONGUE;
    }
    return made;
}

/* Shares are whole 65536ths, so that they sum to exactly 1 in any arithmetic. */
static void round_weights(const weights *from, uint8_t *joints, float *shares)
{
    float rest = 1;
    for (uint32_t k = 3; k > 0; k--) {
        shares[k] = floorf(from->shares[k] * 65536) / 65536;
        joints[k] = shares[k] > 0 ? from->bones[k] : 0;
        rest -= shares[k];
    }
    joints[0] = from->bones[0];
    shares[0] = rest;
}

static void put_attribute(glb_writer *to, const char *name, glb_array array)
{
    array.target = GLB_VERTICES;
    json_put_count(&to->json, name, glb_add_accessor(to, array));
}

static void put_attributes(glb_writer *to, const packing *of, const bind_pose *bound, const surface *from)
{
    context *ctx = to->json.ctx;
    uint32_t count = from->mesh.vertex_count;
    vec3 *positions = TEMP(ctx, vec3, count), *normals = TEMP(ctx, vec3, count);
    quat *tangents = TEMP(ctx, quat, count);
    uint8_t *joints = TEMP(ctx, uint8_t, 4 * (size_t)count);
    float *shares = TEMP(ctx, float, 4 * (size_t)count);
    for (uint32_t v = 0; v < count; v++) {
        const weights *held = &from->weights[v];
        vec3 position = from->mesh.positions[v], normal = from->normals[v],
             tangent = from->tangents ? from->tangents[v] : AXIS_X;
        if (bound->moved[held->bones[0]] || bound->moved[held->bones[1]] || bound->moved[held->bones[2]] ||
            bound->moved[held->bones[3]]) {
            /* The inverse of shutting, so that a shut mouth is exactly as it was modelled. */
            affine shutting = skinning_blend(bound->to_modelled, held), opening = affine_inverse(&shutting);
            position = affine_point(&opening, position);
            normal = v3_unit(affine_direction(&opening, normal));
            tangent = v3_unit(v3_across(affine_direction(&opening, tangent), normal));
        }
        positions[v] = v3_scale(position, of->scale);
        normals[v] = normal;
        tangents[v] = (quat){tangent.x, tangent.y, tangent.z, from->mirrored && from->mirrored[v] ? -1.0f : 1};
        round_weights(held, joints + 4 * (size_t)v, shares + 4 * (size_t)v);
    }
    json_begin_object(&to->json, "attributes");
    put_attribute(to, "POSITION", (glb_array){positions, count, 3, GLB_FLOAT, .bounded = true});
    put_attribute(to, "NORMAL", (glb_array){normals, count, 3, GLB_FLOAT});
    if (from->uvs) {
        put_attribute(to, "TANGENT", (glb_array){tangents, count, 4, GLB_FLOAT});
        put_attribute(to, "TEXCOORD_0", (glb_array){from->uvs, count, 2, GLB_FLOAT});
    } else {
        put_attribute(to, "COLOR_0", (glb_array){from->colours, count, 3, GLB_FLOAT});
    }
    put_attribute(to, "JOINTS_0", (glb_array){joints, count, 4, GLB_BYTE});
    put_attribute(to, "WEIGHTS_0", (glb_array){shares, count, 4, GLB_FLOAT});
    json_end(&to->json);
}

static uint32_t add_indices(glb_writer *to, const mesh *from)
{
    glb_array indices = {from->corners, 3 * from->triangle_count, 1, GLB_INT, GLB_INDICES};
    if (from->vertex_count < UINT16_MAX) {
        uint16_t *narrow = TEMP(to->json.ctx, uint16_t, indices.count);
        for (uint32_t c = 0; c < indices.count; c++)
            narrow[c] = (uint16_t)from->corners[c];
        indices.data = narrow;
        indices.component = GLB_SHORT;
    }
    return glb_add_accessor(to, indices);
}

static void put_meshes(glb_writer *to, const packing *of, const bind_pose *bound)
{
    json_writer *text = &to->json;
    json_begin_array(text, "meshes");
    for (uint32_t s = 0; s < SURFACES; s++) {
        const surface *each = &of->look->surfaces[s];
        if (!each->mesh.triangle_count)
            continue;
        json_begin_object(text, NULL);
        json_put_text(text, "name", surface_names[s]);
        json_begin_array(text, "primitives");
        json_begin_object(text, NULL);
        put_attributes(to, of, bound, each);
        json_put_count(text, "indices", add_indices(to, &each->mesh));
        json_put_count(text, "material", s == SURFACE_MEMBRANE);
        json_end(text);
        json_end(text);
        json_end(text);
    }
    json_end(text);
}

static void put_bone(json_writer *to, const packing *of, const bind_pose *bound, uint32_t b)
{
    const body *rig = of->body;
    vec3 offset = animations_local_place(of, b, v3(0, 0, 0));
    quat rotation = kinematics_local_rotation(rig, b, &bound->pose);
    json_begin_object(to, NULL);
    json_put_text(to, "name", rig->bones[b].name);
    if (b == ROOT_BONE) {
        json_begin_object(to, "extras");
        json_put_count(to, "sinew", FORMAT_VERSION);
        facts_of_rig(to, of);
        json_end(to);
    } else {
        json_put_exact(to, "translation", (float[]){offset.x, offset.y, offset.z}, 3);
        json_put_exact(to, "rotation", (float[]){rotation.x, rotation.y, rotation.z, rotation.w}, 4);
    }
    bool has_children = false;
    for (uint32_t child = b + 1; child < rig->bone_count; child++) {
        if (rig->bones[child].parent != b)
            continue;
        if (!has_children)
            json_begin_array(to, "children");
        json_put_count(to, NULL, child);
        has_children = true;
    }
    if (has_children)
        json_end(to);
    json_end(to);
}

static void put_scene(json_writer *to, const packing *of, const bind_pose *bound)
{
    uint32_t meshes = 0;
    json_begin_array(to, "nodes");
    for (uint32_t b = 0; b < of->body->bone_count; b++)
        put_bone(to, of, bound, b);
    for (uint32_t s = 0; s < SURFACES; s++) {
        if (!of->look->surfaces[s].mesh.triangle_count)
            continue;
        json_begin_object(to, NULL);
        json_put_text(to, "name", surface_names[s]);
        json_put_count(to, "mesh", meshes++);
        json_put_count(to, "skin", 0);
        json_end(to);
    }
    json_end(to);
    json_put_count(to, "scene", 0);
    json_begin_array(to, "scenes");
    json_begin_object(to, NULL);
    json_begin_array(to, "nodes");
    json_put_count(to, NULL, ROOT_BONE);
    for (uint32_t m = 0; m < meshes; m++)
        json_put_count(to, NULL, of->body->bone_count + m);
    json_end(to);
    json_end(to);
    json_end(to);
}

static void put_skin(glb_writer *to, const packing *of, const bind_pose *bound)
{
    const body *rig = of->body;
    json_writer *text = &to->json;
    float *inverses = TEMP(text->ctx, float, 16 * (size_t)rig->bone_count);
    json_begin_array(text, "skins");
    json_begin_object(text, NULL);
    json_begin_array(text, "joints");
    for (uint32_t b = 0; b < rig->bone_count; b++) {
        affine world = affine_from(quat_mul(bound->at.turns[b], bone_rotation(&rig->bones[b])),
                                   v3_scale(bound->at.starts[b], of->scale));
        affine m = affine_inverse(&world);
        const float columns[16] = {m.x.x, m.x.y, m.x.z, 0, m.y.x,      m.y.y,      m.y.z,      0,
                                   m.z.x, m.z.y, m.z.z, 0, m.origin.x, m.origin.y, m.origin.z, 1};
        memcpy(inverses + 16 * (size_t)b, columns, sizeof columns);
        json_put_count(text, NULL, b);
    }
    json_end(text);
    json_put_count(text, "skeleton", ROOT_BONE);
    json_put_count(text, "inverseBindMatrices",
                   glb_add_accessor(to, (glb_array){inverses, rig->bone_count, 16, GLB_FLOAT}));
    json_end(text);
    json_end(text);
}

bytes pack_glb(context *ctx, const packing *of, bool root_motion)
{
    scratch_mark mark = scratch_begin(ctx);
    const bind_pose *bound = find_bind_pose(ctx, of->body);
    glb_writer to = {.json.ctx = ctx};
    json_begin_object(&to.json, NULL);
    json_begin_object(&to.json, "asset");
    json_put_text(&to.json, "version", "2.0");
    json_put_text(&to.json, "generator", "Sinew " SINEW_VERSION);
    json_end(&to.json);
    put_scene(&to.json, of, bound);
    put_meshes(&to, of, bound);
    put_skin(&to, of, bound);
    to.view_is_open = false; /* matrices and keys may not share a view */
    animations_put(&to, of, root_motion);
    materials_put(&to, of);
    bytes file = glb_finish(&to);
    scratch_rewind(ctx, mark);
    return file;
}
