#include "compile/retarget/bind.h"

#include "base/mesh.h"

enum { MOST_SAMPLES = 40000, MOST_ASKED = 64 };
/* Between the axes of two matrices, as a share of their length: the same but for rounding, and but for a pose. */
static const float SAME = 0.02f, POSED = 0.75f;

static affine *saved_worlds(context *ctx, const scene *file)
{
    transform *locals = TEMP(ctx, transform, file->node_count);
    affine *worlds = TEMP(ctx, affine, file->node_count);
    scene_sample(file, NULL, 0, locals);
    scene_place(file, locals, worlds);
    return worlds;
}

static float difference(const affine *a, const affine *b)
{
    return v3_most(v3(v3_distance(a->x, b->x), v3_distance(a->y, b->y), v3_distance(a->z, b->z))) /
           greater(v3_length(a->x), 1 / FAR);
}

/* Whether it leaves one of its axes upright, as a pose seldom does. */
static bool is_square(const affine *m)
{
    return v3_most(v3(fabsf(v3_unit(m->x).y), fabsf(v3_unit(m->y).y), fabsf(v3_unit(m->z).y))) > 1 - square(SAME);
}

/* From the space of a skin's vertices to the world. Where the nodes are saved in the bind pose, every joint gives the
 * same. Where they are posed, it is the plain placing of the mesh or the rig that most joints come near. */
static affine skin_to_world(const scene *file, const affine *saved, uint32_t index)
{
    const scene_skin *skin = &file->skins[index];
    affine by_joint[MOST_ASKED], plain[3] = {NO_AFFINE, NO_AFFINE, NO_AFFINE};
    uint32_t count = lesser_count(skin->joint_count, MOST_ASKED), top = skin->joints[0];
    for (uint32_t j = 0; j < count; j++)
        by_joint[j] = affine_mul(&saved[skin->joints[j]], &skin->inverse_binds[j]);
    for (uint32_t j = 0; j < count; j++) {
        uint32_t agreeing = 0;
        for (uint32_t k = 0; k < count; k++)
            agreeing += difference(&by_joint[j], &by_joint[k]) < SAME;
        if (2 * agreeing > count && is_square(&by_joint[j]))
            return by_joint[j];
    }
    for (uint32_t n = 0; n < file->node_count; n++)
        plain[1] = file->nodes[n].skin == index ? saved[n] : plain[1];
    plain[2] = file->nodes[top].parent == NONE ? NO_AFFINE : saved[file->nodes[top].parent];
    uint32_t most = 0, best = NONE;
    for (uint32_t p = 0; p < COUNT_OF(plain); p++) {
        uint32_t near = 0;
        for (uint32_t j = 0; j < count; j++)
            near += difference(&plain[p], &by_joint[j]) < POSED;
        best = near > most ? p : best;
        most = greater_count(most, near);
    }
    return best == NONE ? by_joint[0] : plain[best];
}

/* A further skin is placed by a joint that it shares with an earlier one. */
static void place_skin(const scene *file, const affine *saved, uint32_t index, affine *worlds, bool *known)
{
    const scene_skin *skin = &file->skins[index];
    if (!skin->inverse_binds || !skin->joint_count)
        return;
    uint32_t shared = 0;
    while (shared < skin->joint_count && !known[skin->joints[shared]])
        shared++;
    affine to_world = shared < skin->joint_count
                          ? affine_mul(&worlds[skin->joints[shared]], &skin->inverse_binds[shared])
                          : skin_to_world(file, saved, index);
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        affine bound = affine_inverse(&skin->inverse_binds[j]);
        if (!known[skin->joints[j]])
            worlds[skin->joints[j]] = affine_mul(&to_world, &bound);
        known[skin->joints[j]] = true;
    }
}

/* Nodes that the skins leave out keep their place against a neighbour that they have. */
affine *bind_worlds(context *ctx, const scene *file)
{
    uint32_t main = NONE;
    for (uint32_t s = 0; s < file->skin_count; s++)
        if (file->skins[s].inverse_binds &&
            (main == NONE || file->skins[s].joint_count > file->skins[main].joint_count))
            main = s;
    if (main == NONE)
        return NULL;
    const affine *saved = saved_worlds(ctx, file);
    affine *worlds = TEMP(ctx, affine, file->node_count);
    bool *known = TEMP(ctx, bool, file->node_count);
    place_skin(file, saved, main, worlds, known);
    for (uint32_t s = 0; s < file->skin_count; s++) {
        context_heed_cancel(ctx);
        place_skin(file, saved, s, worlds, known);
    }
    for (uint32_t i = file->node_count; i--;) {
        uint32_t n = file->order[i], parent = file->nodes[n].parent;
        if (!known[n] || parent == NONE || known[parent])
            continue;
        affine local = transform_matrix(&file->nodes[n].local), back = affine_inverse(&local);
        worlds[parent] = affine_mul(&worlds[n], &back);
        known[parent] = true;
    }
    for (uint32_t i = 0; i < file->node_count; i++) {
        uint32_t n = file->order[i], parent = file->nodes[n].parent;
        affine local = transform_matrix(&file->nodes[n].local);
        if (!known[n])
            worlds[n] = parent == NONE ? local : affine_mul(&worlds[parent], &local);
    }
    return worlds;
}

/* The joint of its skin that holds most of a vertex, or NONE if its weights are lost. */
static uint32_t main_joint(const scene_primitive *of, uint32_t vertex)
{
    uint32_t best = NONE;
    float most = 0;
    for (size_t i = 4 * (size_t)vertex; i < 4 * (size_t)vertex + 4; i++) {
        best = of->weights[i] > most ? of->joints[i] : best;
        most = of->weights[i] > most ? of->weights[i] : most;
    }
    return best;
}

typedef struct skin_sampling {
    const scene *file;
    const affine *worlds;
    skin_sample *samples;
    uint32_t count, stride, seen;
} skin_sampling;

static void sample_primitive(context *ctx, skin_sampling *in, uint32_t node, const scene_primitive *of)
{
    scratch_mark mark = scratch_begin(ctx);
    const scene_skin *skin =
        in->file->nodes[node].skin == NONE || !of->joints ? NULL : &in->file->skins[in->file->nodes[node].skin];
    skin_sample *all = TEMP(ctx, skin_sample, of->vertex_count);
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        context_heed_cancel_at(ctx, v);
        uint32_t held = skin ? main_joint(of, v) : NONE, joint = !skin          ? node
                                                                 : held == NONE ? NONE
                                                                                : skin->joints[held];
        vec3 at = held != NONE && skin->inverse_binds ? affine_point(&skin->inverse_binds[held], of->positions[v])
                                                      : of->positions[v];
        all[v] = (skin_sample){joint == NONE ? at : affine_point(&in->worlds[joint], at), 0, joint, joint};
    }
    for (const uint32_t *corners = of->indices; corners + 3 <= of->indices + of->index_count; corners += 3) {
        skin_sample *a = &all[corners[0]], *b = &all[corners[1]], *c = &all[corners[2]];
        float third = v3_length(triangle_normal(a->at, b->at, c->at)) / 6;
        skin_sample *const round[] = {a, b, c, a, b};
        for (uint32_t k = 0; k < 3 && a->joint != NONE && b->joint != NONE && c->joint != NONE; k++) {
            uint32_t other = round[k + 1]->joint != round[k]->joint ? round[k + 1]->joint : round[k + 2]->joint;
            round[k]->area += third;
            round[k]->neighbour = other != round[k]->joint ? other : round[k]->neighbour;
        }
    }
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        if (in->seen++ % in->stride == 0 && all[v].area > 0 && all[v].area < FAR) {
            in->samples[in->count] = all[v];
            in->samples[in->count++].area *= (float)in->stride;
        }
    }
    scratch_rewind(ctx, mark);
}

/* Where there is a skin, a mesh that only hangs from a joint is a prop. Otherwise the body is made of such. */
static bool is_body(const scene *file, uint32_t node, bool is_skinned)
{
    return file->nodes[node].mesh != NONE && (!is_skinned || file->nodes[node].skin != NONE);
}

void bind_sample_skin(context *ctx, const scene *file, joint_tree *into)
{
    const affine *bound = bind_worlds(ctx, file);
    skin_sampling in = {file, bound ? bound : saved_worlds(ctx, file)};
    bool is_skinned = file->skin_count > 0;
    uint64_t vertices = 0;
    for (uint32_t n = 0; n < file->node_count; n++)
        for (uint32_t p = 0; is_body(file, n, is_skinned) && p < file->meshes[file->nodes[n].mesh].primitive_count; p++)
            vertices += file->meshes[file->nodes[n].mesh].primitives[p].vertex_count;
    in.stride = (uint32_t)(1 + vertices / MOST_SAMPLES);
    in.samples = TEMP(ctx, skin_sample, vertices / in.stride + 1);
    for (uint32_t n = 0; n < file->node_count; n++)
        for (uint32_t p = 0; is_body(file, n, is_skinned) && p < file->meshes[file->nodes[n].mesh].primitive_count; p++)
            sample_primitive(ctx, &in, n, &file->meshes[file->nodes[n].mesh].primitives[p]);
    into->skin = in.samples;
    into->skin_count = in.count;
}
