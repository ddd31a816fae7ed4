/* The list is not to be trusted, and neither is the size of the clips. */
#include "anim/sample.h"
#include "io/kept_rig.h"

enum { MOST_VIEWED_POSES = 1 << 23 }; /* counting each node in each frame */

typedef struct viewer {
    context *ctx;
    const scene *from;
    scene *to;
    uint32_t bone_count;
    uint32_t *nodes; /* for each bone */
    uint32_t *bones; /* for each node: its own, or that of the nearest above it, or the root */
    affine *rests;   /* of the nodes, in the world */
    affine *binds;   /* of the bones, in the world */
    affine *in_node; /* each bone, in its node's space */
} viewer;

static bool read_floats(const json *list, uint32_t count, float *into)
{
    for (uint32_t i = 0; i < count; i++) {
        double value = json_number_or(json_at(list, i), FAR);
        if (!(fabs(value) < FARTHEST_BONE))
            return false;
        into[i] = (float)value;
    }
    return true;
}

static transform local_of(const affine *worlds, const scene_node *bones, uint32_t b)
{
    affine from_above = bones[b].parent == NONE ? NO_AFFINE : affine_inverse(&worlds[bones[b].parent]),
           local = affine_mul(&from_above, &worlds[b]);
    transform made = transform_from_matrix(&local);
    made.scale = v3(1, 1, 1);
    return made;
}

static affine without_scale(const affine *of)
{
    const transform parts = transform_from_matrix(of);
    return affine_from(parts.rotation, parts.translation);
}

static bool read_bone(viewer *in, const json *entry, uint32_t b)
{
    const uint32_t n = scene_find_node(in->from, json_text_or(json_get(entry, "bone"), NULL)),
                   above = scene_find_node(in->from, json_text_or(json_get(entry, "parent"), NULL));
    if (n == NONE || in->bones[n] != NONE || (b && (above == NONE || in->bones[above] == NONE)))
        return false;
    float at[3], turn[4];
    bool placed = read_floats(json_get(entry, "position"), 3, at) && read_floats(json_get(entry, "rotation"), 4, turn);
    in->binds[b] = placed ? affine_from(quat_unit((quat){turn[0], turn[1], turn[2], turn[3]}), v3_load(at))
                          : without_scale(&in->rests[n]);
    const affine into_node = affine_inverse(&in->rests[n]);
    in->in_node[b] = affine_mul(&into_node, &in->binds[b]);
    in->to->nodes[b] = (scene_node){in->from->nodes[n].name, b ? in->bones[above] : NONE, .mesh = NONE, .skin = NONE,
                                    .extras = b ? NULL : in->from->nodes[n].extras};
    in->to->nodes[b].local = local_of(in->binds, in->to->nodes, b);
    in->nodes[b] = n;
    in->bones[n] = b;
    return v3_length(in->binds[b].origin) < FARTHEST_BONE;
}

static bool view_primitive(const viewer *in, uint32_t n, scene_primitive *of)
{
    const scene_node *node = &in->from->nodes[n];
    const scene_primitive written = *of;
    const model_part part = {n, &written, node->skin != NONE && of->joints ? &in->from->skins[node->skin] : NULL,
                             in->rests[n]};
    vec3 *positions = NEW(in->ctx, vec3, of->vertex_count), *normals = NEW(in->ctx, vec3, of->vertex_count);
    float *tangents = of->tangents ? CLONE(in->ctx, float, of->tangents, 4 * (size_t)of->vertex_count) : NULL;
    uint32_t *joints = NEW(in->ctx, uint32_t, 4 * (size_t)of->vertex_count);
    float *weights = NEW(in->ctx, float, 4 * (size_t)of->vertex_count);
    for (size_t v = 0; v < of->vertex_count; v++) {
        context_heed_cancel_at(in->ctx, v);
        positions[v] = model_point(&part, in->rests, v);
        if (!(v3_length(positions[v]) < FARTHEST_BONE))
            return false;
        const struct weights held = part.skin ? model_weights(&part, v) : (struct weights){{(uint16_t)n}, {1}};
        for (size_t k = 0; k < 4; k++) {
            joints[4 * v + k] = in->bones[held.bones[k]];
            weights[4 * v + k] = held.shares[k];
        }
        const affine by = part.skin ? model_joint_matrix(part.skin, in->rests, written.joints[4 * v]) : part.to_world;
        if (of->normals)
            normals[v] = v3_unit(affine_direction(&by, of->normals[v]));
        if (tangents)
            v3_store(tangents + 4 * v, v3_unit(affine_direction(&by, v3_load(tangents + 4 * v))));
    }
    of->positions = positions;
    of->normals = of->normals ? normals : NULL;
    of->tangents = tangents;
    of->joints = joints;
    of->weights = weights;
    return true;
}

/* A prop that no skin moves goes back into its bone's space, so that it stays one. */
static void carry_on_bone(const viewer *in, uint32_t b, scene_primitive *of)
{
    vec3 *positions = (vec3 *)of->positions, *normals = (vec3 *)of->normals;
    affine turn = in->binds[b];
    turn.origin = v3(0, 0, 0);
    for (size_t v = 0; v < of->vertex_count; v++) {
        positions[v] = affine_local(&in->binds[b], positions[v]);
        if (normals)
            normals[v] = affine_local(&turn, normals[v]);
        if (of->tangents)
            v3_store((float *)of->tangents + 4 * v, affine_local(&turn, v3_load(of->tangents + 4 * v)));
    }
    of->joints = NULL;
    of->weights = NULL;
}

static bool view_meshes(const viewer *in)
{
    scene *to = in->to;
    uint64_t vertices = 0;
    for (uint32_t n = 0; n < in->from->node_count; n++) {
        const scene_node *node = &in->from->nodes[n];
        if (node->mesh == NONE)
            continue;
        scene_mesh shown = in->from->meshes[node->mesh];
        shown.primitives = CLONE(in->ctx, scene_primitive, shown.primitives, shown.primitive_count);
        for (scene_primitive *each = shown.primitives; each < shown.primitives + shown.primitive_count; each++) {
            vertices += each->vertex_count;
            if (vertices > 3ULL * MOST_MODEL_TRIANGLES || !view_primitive(in, n, each))
                return false;
            if (node->skin == NONE)
                carry_on_bone(in, in->bones[n], each);
        }
        to->nodes[to->node_count++] = (scene_node){node->name, node->skin == NONE ? in->bones[n] : NONE, NO_TRANSFORM,
                                                   to->mesh_count, node->skin == NONE ? NONE : 0};
        to->meshes[to->mesh_count++] = shown;
    }
    return true;
}

/* Sinew's clips keep their keys, and the model's own get one for each frame. */
static asset_channel timing_of(context *ctx, const scene_animation *clip)
{
    const asset_channel *longest = channels_longest(clip->channels, clip->channel_count);
    if (longest && longest->key_count > 1 && !json_get(clip->extras, "own"))
        return *longest;
    uint32_t steps = clip_steps(clip->end - clip->start);
    float *times = NEW(ctx, float, steps + 1);
    for (uint32_t k = 0; k <= steps; k++)
        times[k] = mix(clip->start, clip->end, (float)k / (float)steps);
    return (asset_channel){.key_count = steps + 1, .times = times};
}

static bool view_clip(const viewer *in, asset_channel timing, scene_animation *clip)
{
    context *ctx = in->ctx;
    scratch_mark mark = scratch_begin(ctx);
    const size_t keys = timing.key_count;
    transform *posed = TEMP(ctx, transform, in->from->node_count),
              *locals = TEMP(ctx, transform, keys * in->bone_count);
    affine *worlds = TEMP(ctx, affine, in->from->node_count), *bones = TEMP(ctx, affine, in->bone_count);
    bool is_finite = true;
    for (size_t k = 0; k < keys; k++) {
        context_heed_cancel(ctx);
        scene_sample(in->from, clip, timing.times[k], posed);
        scene_place(in->from, posed, worlds);
        for (uint32_t b = 0; b < in->bone_count; b++) {
            bones[b] = without_scale((affine[]){affine_mul(&worlds[in->nodes[b]], &in->in_node[b])});
            const transform own = locals[b * keys + k] = local_of(bones, in->to->nodes, b);
            is_finite &= v3_length(own.translation) + quat_dot(own.rotation, own.rotation) < FARTHEST_BONE;
        }
    }
    const float ends[] = {timing.times[0], timing.times[keys - 1]}, *both_ends = CLONE(ctx, float, ends, 2);
    clip->channels = NEW(ctx, asset_channel, 2 * (size_t)in->bone_count);
    clip->channel_count = 0;
    for (uint32_t i = 0; i < 2 * in->bone_count; i++)
        clip->channels[clip->channel_count++] = channel_of_locals(
            ctx, &ctx->kept, (asset_channel){i / 2, i % 2, KEYS_LINEAR, timing.key_count, timing.times},
            locals + i / 2 * keys, both_ends);
    scratch_rewind(ctx, mark);
    return is_finite;
}

static bool view_clips(const viewer *in)
{
    uint64_t poses = 0;
    in->to->animations = CLONE(in->ctx, scene_animation, in->from->animations, in->from->animation_count);
    for (uint32_t a = 0; a < in->to->animation_count; a++) {
        scene_animation *clip = &in->to->animations[a];
        const asset_channel timing = timing_of(in->ctx, clip);
        poses += (uint64_t)timing.key_count * (in->from->node_count + clip->channel_count / 3);
        if (poses > MOST_VIEWED_POSES || !view_clip(in, timing, clip))
            return false;
    }
    return true;
}

static void make_skin(const viewer *in)
{
    scene_skin made = {NEW(in->ctx, uint32_t, in->bone_count), NEW(in->ctx, affine, in->bone_count), in->bone_count};
    for (uint32_t b = 0; b < in->bone_count; b++) {
        made.joints[b] = b;
        made.inverse_binds[b] = affine_inverse(&in->binds[b]);
    }
    in->to->skins = CLONE(in->ctx, scene_skin, &made, 1);
    in->to->skin_count = 1;
}

const scene *kept_rig_view(context *ctx, const scene *from, const json *list)
{
    const uint32_t count = list->type == JSON_ARRAY ? list->count : 0;
    if (!count || count > from->node_count || from->node_count > 2 * MOST_MODEL_NODES)
        return NULL;
    viewer in = {ctx,
                 from,
                 CLONE(ctx, scene, from, 1),
                 count,
                 TEMP(ctx, uint32_t, count),
                 TEMP(ctx, uint32_t, from->node_count),
                 TEMP(ctx, affine, from->node_count),
                 TEMP(ctx, affine, count),
                 TEMP(ctx, affine, count)};
    transform *locals = TEMP(ctx, transform, from->node_count);
    scene_sample(from, NULL, 0, locals);
    scene_place(from, locals, in.rests);
    memset(in.bones, 0xff, from->node_count * sizeof *in.bones);
    in.to->nodes = NEW(ctx, scene_node, (size_t)count + from->node_count);
    in.to->meshes = NEW(ctx, scene_mesh, from->node_count);
    in.to->node_count = count;
    in.to->mesh_count = 0;
    for (uint32_t b = 0; b < count; b++) {
        context_heed_cancel(ctx);
        if (!read_bone(&in, &list->items[b], b))
            return NULL;
    }
    for (const uint32_t *n = from->order; n < from->order + from->node_count; n++)
        if (in.bones[*n] == NONE)
            in.bones[*n] = from->nodes[*n].parent == NONE ? 0 : in.bones[from->nodes[*n].parent];
    if (!view_meshes(&in) || !view_clips(&in))
        return NULL;
    make_skin(&in);
    (void)scene_sort_nodes(ctx, in.to);
    return in.to;
}
