#include "io/fbx_local.h"

/* Animators hide a part by scaling it to 0, which a child that ignores that scale must be able to undo. */
static const float LEAST_SCALE = 1e-6f;
/* Exporters' rounding leaves scales that are meant to be even this far apart. */
static const float EVEN_WITHIN = 1e-4f;

static vec3 invertible(vec3 scale)
{
    return v3(copysignf(greater(fabsf(scale.x), LEAST_SCALE), scale.x),
              copysignf(greater(fabsf(scale.y), LEAST_SCALE), scale.y),
              copysignf(greater(fabsf(scale.z), LEAST_SCALE), scale.z));
}

static vec3 reciprocal(vec3 scale)
{
    return v3(1 / scale.x, 1 / scale.y, 1 / scale.z);
}

static vec3 scale_at(fbx_file *file, const fbx_motion *motion, double time)
{
    vec3 parts[FBX_PART_COUNT];
    fbx_motion_parts(file, motion, time, parts);
    return invertible(parts[FBX_SCALE]);
}

static bool is_uneven(vec3 scale)
{
    return v3_most(scale) - v3_least(scale) > EVEN_WITHIN * fabsf(scale.x);
}

/* Tried at every key, and between keys for the sake of their tangents. */
static bool turns_uneven(const fbx_tree *tree, const fbx_stack *stack, uint32_t node)
{
    scratch_mark mark = scratch_begin(tree->file->ctx);
    fbx_curves curves = {0};
    fbx_motion motion = fbx_motion_read(tree, stack, node, true, &curves);
    bool found = is_uneven(scale_at(tree->file, &motion, 0));
    for (const fbx_curve *curve = curves.first; curve; curve = curve->next) {
        for (uint32_t k = 0; k < curve->key_count && !found; k++) {
            const fbx_key *key = &curve->keys[k];
            found = is_uneven(scale_at(tree->file, &motion, key->time));
            if (!found && key->onward == FBX_CUBIC && k + 1 < curve->key_count)
                found = is_uneven(scale_at(tree->file, &motion, key->time + (key[1].time - key->time) / 3));
        }
    }
    scratch_rewind(tree->file->ctx, mark);
    return found;
}

uint32_t fbx_local_add_unscalers(fbx_tree *tree)
{
    context *ctx = tree->file->ctx;
    bool *is_asked = TEMP(ctx, bool, tree->count), *uneven = TEMP(ctx, bool, tree->count), any = false;
    for (uint32_t n = 0; n < tree->count; n++) {
        uneven[n] = is_uneven(tree->nodes[n].parts[FBX_SCALE]);
        if (tree->nodes[n].inheritance != FBX_SCALE_AS_MATRIX)
            any = is_asked[tree->nodes[n].parent] = true;
    }
    /* Every stack counts, so that the nodes are the same whichever clips are wanted. */
    for (const fbx_object *object = tree->objects->first[FBX_STACK]; object && any; object = object->next) {
        scratch_mark mark = scratch_begin(ctx);
        fbx_stack stack = fbx_stack_read(tree, object);
        for (uint32_t n = 0; n < tree->count; n++)
            uneven[n] = uneven[n] || (is_asked[n] && stack.drivers[n] && turns_uneven(tree, &stack, n));
        scratch_rewind(ctx, mark);
    }
    uint32_t count = tree->count;
    for (uint32_t n = 0; n < tree->count; n++) {
        fbx_node *node = &tree->nodes[n];
        uneven[n] |= node->scale_source != NONE && uneven[node->scale_source];
        node->unscaler = is_asked[n] && uneven[n] ? count++ : NONE;
    }
    return count;
}

uint32_t fbx_local_parent(const fbx_tree *tree, uint32_t node)
{
    const fbx_node *of = &tree->nodes[node];
    bool is_unscaled = of->inheritance != FBX_SCALE_AS_MATRIX && tree->nodes[of->parent].unscaler != NONE;
    return is_unscaled ? tree->nodes[of->parent].unscaler : of->parent;
}

fbx_local fbx_local_read(const fbx_tree *tree, const fbx_stack *stack, uint32_t node, bool of_unscaler)
{
    const fbx_node *of = &tree->nodes[node];
    uint32_t parent = of_unscaler ? node : of->parent;
    fbx_local read = {tree, of->name, .is_unscaled = of_unscaler || fbx_local_parent(tree, node) != parent};
    if (!of_unscaler)
        read.own = fbx_motion_read(tree, stack, node, false, &read.curves);
    read.is_driven = read.own.inputs != NULL;
    read.scale_count = !read.is_unscaled && of->inheritance == FBX_SCALE_IGNORED;
    for (uint32_t n = parent; read.is_unscaled && n != NONE; n = tree->nodes[n].scale_source)
        read.scale_count++;
    fbx_spend(tree->file, 1 + read.scale_count);
    read.scales = TEMP(tree->file->ctx, fbx_motion, read.scale_count);
    for (uint32_t i = 0, n = parent; i < read.scale_count; i++, n = tree->nodes[n].scale_source) {
        read.scales[i] = fbx_motion_read(tree, stack, n, true, &read.curves);
        read.is_driven |= read.scales[i].inputs != NULL;
    }
    return read;
}

vec3 fbx_local_mirror(const fbx_tree *tree)
{
    return v3(tree->mirrored_axis == 0 ? -1 : 1, tree->mirrored_axis == 1 ? -1 : 1, tree->mirrored_axis == 2 ? -1 : 1);
}

static transform mirrored(const fbx_tree *tree, transform local)
{
    if (tree->mirrored_axis == NONE)
        return local;
    vec3 signs = fbx_local_mirror(tree);
    quat turn = local.rotation;
    return (transform){v3_mul(local.translation, signs),
                       {-signs.x * turn.x, -signs.y * turn.y, -signs.z * turn.z, turn.w},
                       local.scale};
}

transform fbx_local_at(const fbx_local *of, double time)
{
    fbx_file *file = of->tree->file;
    vec3 parents_own = of->scale_count ? scale_at(file, of->scales, time) : v3(1, 1, 1), inherited = v3(1, 1, 1);
    for (uint32_t i = 1; i < of->scale_count; i++)
        inherited = v3_mul(inherited, scale_at(file, &of->scales[i], time));
    vec3 parents = invertible(v3_mul(parents_own, inherited));
    transform local = {{0, 0, 0}, NO_TURN, reciprocal(parents)};
    if (of->own.node) {
        vec3 parts[FBX_PART_COUNT];
        fbx_motion_parts(file, &of->own, time, parts);
        local = fbx_node_transform(of->own.node, parts);
        local.scale = invertible(local.scale);
        if (of->is_unscaled) {
            local.translation = v3_mul(local.translation, parents);
            local.scale =
                invertible(v3_mul(local.scale, of->own.node->inheritance == FBX_SCALE_IGNORED ? inherited : parents));
        } else {
            local.scale = v3_mul(local.scale, reciprocal(parents));
        }
    }
    if (!fbx_is_finite(v3_length(local.translation) + v3_length(local.scale) + v3_length(parents)))
        fbx_fail_not_finite(file, of->name);
    return mirrored(of->tree, local);
}
