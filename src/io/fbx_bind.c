/* Each skin's clusters give some bones' matrices in the world, and so does each bind pose. Meshes may have been bound
 * at different times, so the largest skin leads, and the others add to it only where they agree with it. */
#include "io/fbx_bind.h"

#include "base/sort.h"
#include "io/fbx_local.h"

enum { MATRIX_NUMBERS = 16 };
/* Of a matrix's size; far above rounding, and below any change of pose that would show. */
static const float AGREES_WITHIN = 1e-2f;

typedef struct bound_node {
    uint32_t node;
    affine world;
} bound_node;

typedef struct binding {
    bound_node *nodes;
    uint32_t count;
} binding;

typedef struct gathering {
    const fbx_tree *tree;
    affine *worlds; /* by node */
    bool *is_bound;
} gathering;

static void add_node(const fbx_tree *tree, binding *to, const fbx_object *model, const fbx_record *matrix)
{
    if (!model || model->class != FBX_MODEL || !matrix)
        return;
    scratch_mark mark = scratch_begin(tree->file->ctx);
    const double *numbers = fbx_array(tree->file, matrix, MATRIX_NUMBERS);
    vec3 columns[4], signs = fbx_local_mirror(tree);
    for (uint32_t c = 0; c < COUNT_OF(columns); c++, numbers += 4) {
        if (!fbx_is_finite(fabs(numbers[0]) + fabs(numbers[1]) + fabs(numbers[2])))
            fbx_fail_not_finite(tree->file, tree->nodes[model->node].name);
        columns[c] = v3_mul(v3((float)numbers[0], (float)numbers[1], (float)numbers[2]), signs);
        columns[c] = v3_scale(columns[c], c < 3 ? v3_at(signs, c) : 1);
    }
    scratch_rewind(tree->file->ctx, mark);
    to->nodes[to->count++] = (bound_node){model->node, {columns[0], columns[1], columns[2], columns[3]}};
}

static const fbx_object *bone_of(fbx_file *file, const fbx_object *cluster)
{
    for (const fbx_link *link = cluster->in; link; link = link->next_in) {
        fbx_spend(file, 1);
        if (link->source->class == FBX_MODEL && !link->property.size)
            return link->source;
    }
    return NULL;
}

static binding read_skin(const fbx_tree *tree, const fbx_object *skin)
{
    uint32_t most = 0;
    for (const fbx_link *link = skin->in; link; link = link->next_in)
        most += link->source->class == FBX_DEFORMER;
    binding read = {TEMP(tree->file->ctx, bound_node, most)};
    for (const fbx_link *link = skin->in; link; link = link->next_in)
        if (link->source->class == FBX_DEFORMER)
            add_node(tree, &read, bone_of(tree->file, link->source),
                     fbx_child(tree->file, link->source->record, "TransformLink"));
    return read;
}

/* A pose also lists the meshes and the groups above them, which are no bones. */
static binding read_pose(const fbx_tree *tree, const fbx_object *pose)
{
    fbx_file *file = tree->file;
    uint32_t most = 0;
    for (const fbx_record *each = pose->record->child; each; each = each->next)
        most++;
    binding read = {TEMP(file->ctx, bound_node, most)};
    for (const fbx_record *each = pose->record->child; each; each = each->next) {
        const fbx_object *model =
            fbx_object_find(tree->objects, fbx_value_at(file, fbx_child(file, each, "Node"), 0).whole);
        bytes type = model ? fbx_object_type(file, model) : (bytes){0};
        if (fbx_is(type, "LimbNode") || fbx_is(type, "Limb") || fbx_is(type, "Root"))
            add_node(tree, &read, model, fbx_child(file, each, "Matrix"));
    }
    return read;
}

static bool is_near(vec3 a, vec3 b, float size)
{
    return v3_distance(a, b) <= AGREES_WITHIN * size;
}

static bool agrees(const gathering *so_far, const binding *more)
{
    for (uint32_t i = 0; i < more->count; i++) {
        const affine *a = &so_far->worlds[more->nodes[i].node], *b = &more->nodes[i].world;
        float size = v3_length(a->x) + v3_length(a->y);
        if (so_far->is_bound[more->nodes[i].node] && !(is_near(a->x, b->x, size) && is_near(a->y, b->y, size) &&
                                                       is_near(a->origin, b->origin, size + v3_length(a->origin))))
            return false;
    }
    return true;
}

static void gather(gathering *into, fbx_class class, const char *type,
                   binding (*read)(const fbx_tree *, const fbx_object *))
{
    const fbx_tree *tree = into->tree;
    context *ctx = tree->file->ctx;
    binding *bindings = TEMP(ctx, binding, tree->objects->counts[class]);
    float *ranks = TEMP(ctx, float, tree->objects->counts[class]);
    uint32_t count = 0;
    for (const fbx_object *object = tree->objects->first[class]; object; object = object->next) {
        if (!fbx_is(fbx_object_type(tree->file, object), type))
            continue;
        bindings[count] = read(tree, object);
        ranks[count] = -(float)bindings[count].count;
        count++;
    }
    const uint32_t *order = sort_order(ctx, ranks, count);
    for (uint32_t b = 0; b < count; b++) {
        const binding *each = &bindings[order[b]];
        if (!agrees(into, each))
            continue;
        for (const bound_node *bound = each->nodes; bound < each->nodes + each->count; bound++) {
            into->worlds[bound->node] = into->is_bound[bound->node] ? into->worlds[bound->node] : bound->world;
            into->is_bound[bound->node] = true;
        }
    }
}

scene_skin fbx_bind_read(const fbx_tree *tree)
{
    context *ctx = tree->file->ctx;
    gathering all = {tree, TEMP(ctx, affine, tree->count), TEMP(ctx, bool, tree->count)};
    gather(&all, FBX_DEFORMER, "Skin", read_skin);
    gather(&all, FBX_POSE, "BindPose", read_pose);
    scene_skin skin = {NEW(ctx, uint32_t, tree->count), NEW(ctx, affine, tree->count)};
    for (uint32_t n = 0; n < tree->count; n++) {
        affine inverse = affine_inverse(&all.worlds[n]);
        float size = v3_length(inverse.x) + v3_length(inverse.y) + v3_length(inverse.z) + v3_length(inverse.origin);
        if (all.is_bound[n] && size > 0 && fbx_is_finite(size)) {
            skin.joints[skin.joint_count] = n;
            skin.inverse_binds[skin.joint_count++] = inverse;
        }
    }
    return skin;
}
