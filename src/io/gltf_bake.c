/* A mirrored node turns its triangles inside out, and a quantized skin has its vertices in steps of a grid with the
 * scale in its inverse bind matrices. Both are moved into the vertices here, so that no user of a scene need know. */
#include "io/gltf_data.h"

static const affine UNMOVED = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, MIRROR = {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static float determinant(const affine *m)
{
    return v3_dot(v3_cross(m->x, m->y), m->z);
}

/* Scaled so that its longest axis is a unit, which keeps directions from overflowing or vanishing. */
static affine without_size(const affine *m)
{
    float share = 1 / greater(v3_most(v3(v3_length(m->x), v3_length(m->y), v3_length(m->z))), 1 / FAR);
    return (affine){v3_scale(m->x, share), v3_scale(m->y, share), v3_scale(m->z, share)};
}

static bool is_mirror(const affine *m)
{
    affine shape = without_size(m);
    return determinant(&shape) < 0;
}

static void move_positions(gltf_file *file, const affine *by, scene_primitive *of)
{
    vec3 *moved = NEW(file->ctx, vec3, of->vertex_count);
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        gltf_heed_cancel(file, v);
        moved[v] = affine_point(by, of->positions[v]);
    }
    gltf_require_finite(file, moved, 3 * (size_t)of->vertex_count);
    of->positions = moved;
}

/* They come out of unit length, which quantized ones are not. */
static void move_directions(gltf_file *file, const affine *by, scene_primitive *of)
{
    affine shape = without_size(by);
    affine cofactors = {v3_cross(shape.y, shape.z), v3_cross(shape.z, shape.x), v3_cross(shape.x, shape.y)};
    float handedness = is_mirror(by) ? -1.0f : 1.0f;
    vec3 *normals = of->normals ? NEW(file->ctx, vec3, of->vertex_count) : NULL;
    float *tangents = of->tangents ? NEW(file->ctx, float, 4 * (size_t)of->vertex_count) : NULL;
    for (size_t v = 0; v < of->vertex_count; v++) {
        gltf_heed_cancel(file, v);
        if (normals)
            normals[v] = v3_unit(v3_scale(affine_direction(&cofactors, of->normals[v]), handedness));
        if (!tangents)
            continue;
        const float *own = of->tangents + 4 * v;
        vec3 along = v3_unit(affine_direction(&shape, v3(own[0], own[1], own[2])));
        const float moved[4] = {along.x, along.y, along.z, own[3] * handedness};
        for (size_t i = 0; i < 4; i++)
            tangents[4 * v + i] = moved[i];
    }
    gltf_require_finite(file, normals, normals ? 3 * (size_t)of->vertex_count : 0);
    gltf_require_finite(file, tangents, tangents ? 4 * (size_t)of->vertex_count : 0);
    of->normals = normals;
    of->tangents = tangents;
}

static bool winds_against_its_normals(const gltf_file *file, const scene_primitive *of)
{
    double agreement = 0;
    for (size_t t = 0; t < of->index_count / 3; t++) {
        gltf_heed_cancel(file, t);
        const uint32_t *corners = of->indices + 3 * t;
        vec3 first = of->positions[corners[0]];
        agreement +=
            v3_dot(v3_cross(v3_sub(of->positions[corners[1]], first), v3_sub(of->positions[corners[2]], first)),
                   of->normals[corners[0]]);
    }
    return agreement < 0;
}

static void reverse_winding(const gltf_file *file, scene_primitive *of)
{
    uint32_t *indices = NEW(file->ctx, uint32_t, of->index_count);
    for (size_t i = 0; i < of->index_count; i++) {
        gltf_heed_cancel(file, i);
        indices[i] = of->indices[i - i % 3 + (3 - i % 3) % 3];
    }
    of->indices = indices;
}

typedef struct baking {
    gltf_file *file;
    scene *in;
    bool quantized;
    affine *worlds;   /* for each node */
    bool *is_joint;   /* for each node */
    affine *to_scene; /* for each skin, what its vertices are to be moved by */
    bool *is_moved;   /* for each skin, whether they are */
    /* For each of the file's meshes, its copy, or 0, for a node with no skin: unmirrored, then mirrored. */
    uint32_t (*rigid_copies)[2];
} baking;

static void move_primitive(gltf_file *file, const affine *by, scene_primitive *of)
{
    gltf_spend(file, NULL, (uint64_t)of->vertex_count * (3 + (of->normals ? 3 : 0) + (of->tangents ? 4 : 0)));
    move_positions(file, by, of);
    move_directions(file, by, of);
    of->baked = *by;
}

/* Gives its index. The primitives still share their arrays with the original. */
static uint32_t copy_mesh(const baking *work, uint32_t mesh)
{
    scene_mesh copy = work->in->meshes[mesh];
    gltf_spend(work->file, NULL, copy.primitive_count * sizeof(scene_primitive) / sizeof(float));
    copy.primitives = CLONE(work->file->ctx, scene_primitive, copy.primitives, copy.primitive_count);
    work->in->meshes[work->in->mesh_count] = copy;
    return work->in->mesh_count++;
}

/* Any matrix may move from the inverse binds to the vertices and change no pose. This one puts them in the scene. */
static void bake_skin(const baking *work, uint32_t index)
{
    scene_skin *skin = &work->in->skins[index];
    work->to_scene[index] = UNMOVED;
    for (uint32_t j = 0; j < skin->joint_count; j++)
        work->is_joint[skin->joints[j]] = true;
    if (!skin->joint_count)
        return;
    affine to_scene = affine_mul(&work->worlds[skin->joints[0]], skin->inverse_binds ? skin->inverse_binds : &UNMOVED);
    affine back = affine_inverse(&to_scene);
    if (!(work->quantized || is_mirror(&to_scene)) || !(v3_length(back.x) > 0))
        return;
    affine *inverse_binds = NEW(work->file->ctx, affine, skin->joint_count);
    for (uint32_t j = 0; j < skin->joint_count; j++)
        inverse_binds[j] = skin->inverse_binds ? affine_mul(&skin->inverse_binds[j], &back) : back;
    gltf_require_finite(work->file, inverse_binds, 12 * (size_t)skin->joint_count);
    skin->inverse_binds = inverse_binds;
    work->to_scene[index] = to_scene;
    work->is_moved[index] = true;
}

/* Exporters differ on whether a mirror above a skinned node is in its vertices already, so the normals decide. */
static void bake_skinned_mesh(const baking *work, uint32_t n)
{
    scene_node *node = &work->in->nodes[n];
    const affine *by = &work->to_scene[node->skin];
    bool mirrored = is_mirror(by) || is_mirror(&work->worlds[n]);
    if (!mirrored && !work->is_moved[node->skin])
        return;
    /* gltfpack hangs a quantized mesh on a nameless child of the node that had it. */
    if (work->quantized && !node->name[0] && node->parent != NONE && work->in->nodes[node->parent].mesh == NONE &&
        !work->is_joint[node->parent])
        node->name = work->in->nodes[node->parent].name;
    node->mesh = copy_mesh(work, node->mesh);
    const scene_mesh *mesh = &work->in->meshes[node->mesh];
    for (scene_primitive *each = mesh->primitives; each < mesh->primitives + mesh->primitive_count; each++) {
        if (!each->joints)
            continue;
        move_primitive(work->file, by, each);
        gltf_spend(work->file, NULL, each->index_count);
        if (mirrored && (each->normals ? winds_against_its_normals(work->file, each) : is_mirror(by)))
            reverse_winding(work->file, each);
    }
}

/* A mirrored node hands a mirrored copy of its mesh to a new child, whose own mirror cancels its parent's. */
static void bake_rigid_mesh(const baking *work, uint32_t n)
{
    scene *in = work->in;
    bool mirrored = is_mirror(&work->worlds[n]);
    if (!mirrored && !work->quantized)
        return;
    uint32_t *copy = &work->rigid_copies[in->nodes[n].mesh][mirrored];
    if (!*copy) {
        *copy = copy_mesh(work, in->nodes[n].mesh);
        const scene_mesh *mesh = &in->meshes[*copy];
        for (scene_primitive *each = mesh->primitives; each < mesh->primitives + mesh->primitive_count; each++) {
            move_primitive(work->file, mirrored ? &MIRROR : &UNMOVED, each);
            gltf_spend(work->file, NULL, each->index_count);
            if (mirrored)
                reverse_winding(work->file, each);
        }
    }
    in->nodes[n].mesh = mirrored ? NONE : *copy;
    if (mirrored)
        in->nodes[in->node_count++] = (scene_node){.name = in->nodes[n].name,
                                                   .parent = n,
                                                   .local = {{0, 0, 0}, NO_TURN, {-1, 1, 1}},
                                                   .mesh = *copy,
                                                   .skin = NONE};
}

static void bake_meshes(baking *work)
{
    context *ctx = work->file->ctx;
    scene *in = work->in;
    uint32_t nodes = in->node_count, showing = 0;
    for (uint32_t n = 0; n < nodes; n++)
        showing += in->nodes[n].mesh != NONE;
    if (!showing)
        return;
    work->rigid_copies = (uint32_t(*)[2])TEMP(ctx, uint32_t, 2 * (size_t)in->mesh_count);
    in->nodes = WIDEN(ctx, scene_node, in->nodes, nodes, (size_t)nodes + showing);
    in->meshes = WIDEN(ctx, scene_mesh, in->meshes, in->mesh_count, (size_t)in->mesh_count + showing);
    for (uint32_t n = 0; n < nodes; n++) {
        gltf_heed_cancel(work->file, n);
        if (in->nodes[n].mesh != NONE)
            (in->nodes[n].skin == NONE ? bake_rigid_mesh : bake_skinned_mesh)(work, n);
    }
    scene_sort_nodes(ctx, in);
}

void gltf_bake_transforms(gltf_file *file, scene *in)
{
    context *ctx = file->ctx;
    scratch_mark mark = scratch_begin(ctx);
    baking work = {file, in, gltf_lists(file, "extensionsUsed", "KHR_mesh_quantization")};
    work.worlds = TEMP(ctx, affine, in->node_count);
    work.is_joint = TEMP(ctx, bool, in->node_count);
    work.to_scene = TEMP(ctx, affine, in->skin_count);
    work.is_moved = TEMP(ctx, bool, in->skin_count);
    transform *locals = TEMP(ctx, transform, in->node_count);
    scene_sample(in, NULL, 0, locals);
    scene_place(in, locals, work.worlds);
    for (uint32_t s = 0; s < in->skin_count; s++)
        bake_skin(&work, s);
    bake_meshes(&work);
    scratch_rewind(ctx, mark);
}
