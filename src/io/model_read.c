#include "base/file.h"
#include "base/text.h"
#include "io/gltf.h"
#include "io/model.h"
#include "io/obj.h"

enum { SNIFFED_BYTES = 256, FEWEST_JOINTS = 3 };
/* Matrices this near, against their own size, are the same but for an exporter's rounding. */
static const float SAME_MATRIX = 2e-3f;
/* A clip leaves the top joint nearer than this to where it was bound, unless the bind pose has a world of its own. */
static const float SAME_WORLD = 0.7f;

static scene *read_scene(context *ctx, bytes file, const char *path)
{
    bytes sniffed = file_as_utf8(ctx, (bytes){file.data, file.size < SNIFFED_BYTES ? file.size : SNIFFED_BYTES});
    const char *head = sniffed.size ? text_copy(ctx, (const char *)sniffed.data, sniffed.size) : "";
    const char *name = path ? path_name(path) : "", *ending = strrchr(name, '.');
    const place whole = {path, 0, 0};
    head += strspn(head, " \t\r\n");
    if (!file.size)
        fail(ctx, whole, "mesh.format", "the file is empty; copy or export it again");
    if (text_starts_with(head, "version http"))
        fail(ctx, whole, "mesh.format", "this is a Git LFS pointer, not the file itself; run git lfs pull");
    if (ending && text_mentions(ending, ".json"))
        fail(ctx, whole, "mesh.format", "this is a creature file, and no model; give it to sinew build");
    if (text_starts_with(head, "glTF") || text_starts_with(head, "{"))
        return gltf_read(ctx, file, path, GLTF_MODEL);
    if (ending && !text_mentions(ending, ".obj"))
        fail(ctx, whole, "mesh.format", "this is not a glTF, GLB or OBJ file; export it as a GLB");
    return obj_read(ctx, file, path);
}

/* How unlike two matrices turn and scale, against their size. */
static float axes_apart(const affine *a, const affine *b)
{
    return (v3_distance(a->x, b->x) + v3_distance(a->y, b->y) + v3_distance(a->z, b->z)) /
           (v3_length(a->x) + v3_length(a->y) + v3_length(a->z) + 1 / FAR);
}

affine model_joint_matrix(const scene_skin *of, const affine *worlds, uint32_t j)
{
    return of->inverse_binds ? affine_mul(&worlds[of->joints[j]], &of->inverse_binds[j]) : worlds[of->joints[j]];
}

typedef struct binding {
    const scene_skin *skin;
    uint32_t node; /* that shows it */
    bool *holds;   /* for each joint, whether it has any skin */
    bounds box;    /* of the vertices as they are stored */
    uint32_t triangles;
} binding;

static binding survey_skin(context *ctx, const model *of, const scene_skin *skin)
{
    binding made = {skin, NONE, TEMP(ctx, bool, skin->joint_count), NO_BOUNDS};
    for (const model_part *part = of->parts.items; part < LIST_END(of->parts); part++) {
        const scene_primitive *each = part->primitive;
        if (part->skin != skin)
            continue;
        made.node = part->node;
        made.triangles += each->index_count / 3;
        for (size_t i = 0; i < 4 * (size_t)each->vertex_count; i++) {
            made.holds[each->joints[i]] |= each->weights[i] > 0;
            made.box = bounds_with(made.box, each->positions[i / 4]);
        }
    }
    return made;
}

static uint32_t top_joint(const scene *in, const binding *of)
{
    for (const uint32_t *n = in->order; n < in->order + in->node_count; n++)
        for (uint32_t j = 0; j < of->skin->joint_count; j++)
            if (of->skin->joints[j] == *n && of->holds[j])
                return j;
    return NONE;
}

static bool stands_bound(const binding *of, const affine *worlds, const affine *whole)
{
    vec3 middle = bounds_middle(of->box);
    float size = v3_length(affine_direction(whole, bounds_size(of->box)));
    for (uint32_t j = 0; j < of->skin->joint_count; j++) {
        affine own = model_joint_matrix(of->skin, worlds, j);
        if (of->holds[j] && (axes_apart(whole, &own) > SAME_MATRIX ||
                             v3_distance(affine_point(whole, middle), affine_point(&own, middle)) > SAME_MATRIX * size))
            return false;
    }
    return true;
}

/* Exporters bind in the scene's world, in the mesh node's, or in that of a node over the skeleton. */
static affine world_of_binding(const scene *in, const binding *of, const affine *worlds, uint32_t top)
{
    const affine posed = model_joint_matrix(of->skin, worlds, top);
    affine best = axes_apart(&posed, &worlds[of->node]) < axes_apart(&posed, &NO_AFFINE) ? worlds[of->node] : NO_AFFINE;
    for (uint32_t n = in->nodes[of->skin->joints[top]].parent; n != NONE; n = in->nodes[n].parent)
        best = axes_apart(&posed, &worlds[n]) < axes_apart(&posed, &best) - SAME_MATRIX ? worlds[n] : best;
    return axes_apart(&posed, &best) < SAME_WORLD ? best : posed;
}

/* Many files are saved in the middle of a clip. The largest skin says where its joints belong. */
static void take_bind_pose(context *ctx, scene *in, const binding *by, affine *worlds)
{
    uint32_t top = top_joint(in, by);
    const affine posed = model_joint_matrix(by->skin, worlds, top);
    if (!by->skin->inverse_binds || stands_bound(by, worlds, &posed))
        return;
    const affine whole = world_of_binding(in, by, worlds, top);
    const affine **inverse_binds = TEMP(ctx, const affine *, in->node_count);
    for (uint32_t j = 0; j < by->skin->joint_count; j++)
        inverse_binds[by->skin->joints[j]] = by->holds[j] ? &by->skin->inverse_binds[j] : NULL;
    for (const uint32_t *n = in->order; n < in->order + in->node_count; n++) {
        scene_node *node = &in->nodes[*n];
        const affine above = node->parent == NONE ? NO_AFFINE : worlds[node->parent],
                     from_above = affine_inverse(&above);
        if (inverse_binds[*n]) {
            affine bound = affine_inverse(inverse_binds[*n]), world = affine_mul(&whole, &bound),
                   local = affine_mul(&from_above, &world);
            node->local =
                v3_length(local.x) > 0 && v3_length(local.x) < FAR ? transform_from_matrix(&local) : node->local;
        }
        affine own = transform_matrix(&node->local);
        worlds[*n] = affine_mul(&above, &own);
    }
}

/* Gives the number of triangles. */
static uint64_t list_parts(context *ctx, model *of)
{
    const scene *in = of->scene;
    uint64_t triangles = 0, vertices = 0;
    for (uint32_t n = 0; n < in->node_count; n++) {
        const scene_node *node = &in->nodes[n];
        for (uint32_t p = 0; node->mesh != NONE && p < in->meshes[node->mesh].primitive_count; p++) {
            const scene_primitive *each = &in->meshes[node->mesh].primitives[p];
            triangles += each->index_count / 3;
            vertices += each->vertex_count;
            if (triangles > MOST_MODEL_TRIANGLES || vertices > 3ULL * MOST_MODEL_TRIANGLES)
                fail(ctx, (place){in->path, 0, 0}, "limit.triangles",
                     "the model has over %d triangles, or three times as many vertices; decimate it first",
                     MOST_MODEL_TRIANGLES);
            if (each->index_count)
                *PUSH(ctx, of->parts) =
                    (model_part){n, each, node->skin != NONE && each->joints ? &in->skins[node->skin] : NULL};
        }
    }
    if (!triangles)
        fail(ctx, (place){in->path, 0, 0}, "mesh.empty",
             "the file shows no triangles; export the creature's mesh, or give a file of clips to --clip");
    return triangles;
}

static void pose_as_bound(context *ctx, model *of, uint64_t triangles, affine *worlds)
{
    scene *in = of->scene;
    binding largest = {0};
    uint64_t skinned = 0, joints = 0;
    uint32_t *tops = TEMP(ctx, uint32_t, in->skin_count);
    for (uint32_t s = 0; s < in->skin_count; s++) {
        context_heed_cancel(ctx);
        binding each = survey_skin(ctx, of, &in->skins[s]);
        tops[s] = top_joint(in, &each);
        for (uint32_t j = 0; j < each.skin->joint_count; j++)
            joints += each.holds[j];
        skinned += each.triangles;
        largest = tops[s] != NONE && each.triangles > largest.triangles ? each : largest;
    }
    of->is_rigged = joints >= FEWEST_JOINTS && 4 * skinned > triangles;
    if (largest.skin)
        take_bind_pose(ctx, in, &largest, worlds);
    for (model_part *part = of->parts.items; part < LIST_END(of->parts); part++) {
        uint32_t top = part->skin ? tops[part->skin - in->skins] : NONE;
        part->to_world = top != NONE ? model_joint_matrix(part->skin, worlds, top) : worlds[part->node];
    }
}

const char *name_made_unique(context *ctx, const char *wanted, bool (*is_taken)(const void *data, const char *name),
                             const void *data)
{
    const char *name = wanted;
    for (uint32_t n = 2; is_taken(data, name); n++)
        name = text_format(ctx, "%s_%u", wanted, n);
    return name;
}

static bool names_a_node(const void *data, const char *name)
{
    return scene_find_node(data, name) != NONE;
}

/* Its number goes into a new name, so that no two new ones clash. */
static const char **unique_names(context *ctx, const scene *in)
{
    const char **names = NEW(ctx, const char *, in->node_count);
    for (uint32_t n = 0; n < in->node_count; n++) {
        const char *own = in->nodes[n].name;
        context_heed_cancel(ctx);
        names[n] = *own && scene_find_node(in, own) == n
                       ? own
                       : name_made_unique(ctx, text_format(ctx, "%s.%u", *own ? own : "node", n), names_a_node, in);
    }
    return names;
}

model model_read(context *ctx, bytes file, const char *path)
{
    model made = {file, read_scene(ctx, file, path)};
    const scene *in = made.scene;
    if (in->node_count > MOST_MODEL_NODES || in->skin_count > MOST_MODEL_NODES)
        fail(ctx, (place){path, 0, 0}, "limit.nodes", "the file has over %d nodes or skins; export one creature alone",
             MOST_MODEL_NODES);
    scratch_mark mark = scratch_begin(ctx);
    transform *saved = NEW(ctx, transform, in->node_count);
    affine *worlds = NEW(ctx, affine, in->node_count);
    scene_sample(in, NULL, 0, saved);
    scene_place(in, saved, worlds);
    pose_as_bound(ctx, &made, list_parts(ctx, &made), worlds);
    made.saved = saved;
    made.worlds = worlds;
    made.names = unique_names(ctx, in);
    scratch_rewind(ctx, mark);
    return made;
}

vec3 model_point(const model_part *of, const affine *worlds, size_t vertex)
{
    const scene_primitive *from = of->primitive;
    vec3 own = from->positions[vertex], sum = {0};
    float whole = 0;
    for (size_t i = 4 * vertex; of->skin && i < 4 * vertex + 4; i++) {
        if (!(from->weights[i] > 0))
            continue;
        const affine *inverse = of->skin->inverse_binds ? &of->skin->inverse_binds[from->joints[i]] : &NO_AFFINE;
        sum = v3_step(sum, affine_point(&worlds[of->skin->joints[from->joints[i]]], affine_point(inverse, own)),
                      from->weights[i]);
        whole += from->weights[i];
    }
    return whole > 0 ? v3_scale(sum, 1 / whole) : affine_point(&of->to_world, own);
}

struct weights model_weights(const model_part *of, size_t vertex)
{
    struct weights made = {0};
    const float *shares = of->primitive->weights + 4 * vertex;
    float whole = 0;
    for (size_t k = 0; k < 4; k++)
        whole += greater(shares[k], 0);
    for (size_t k = 0; k < 4; k++)
        if (shares[k] > 0)
            weights_add(&made, of->skin->joints[of->primitive->joints[4 * vertex + k]], shares[k] / whole);
    return made;
}
