#include "io/kept_rig.h"

#include "anim/sample.h"

static const float SAME_PLACE = 1e-5f; /* metres, and the like of a turn or a scale */

static bool names_a_kept_node(const void *data, const char *name)
{
    const kept_rig *of = data;
    for (const kept_node *each = of->nodes.items; each < LIST_END(of->nodes); each++)
        if (text_equal(each->name, name))
            return true;
    return skeleton_find_bone(&of->asset->rig, name) != NONE;
}

static uint32_t add_node(context *ctx, kept_rig *to, const char *name, uint32_t parent, uint32_t rides, affine world)
{
    affine from_above = parent == NONE ? NO_AFFINE : affine_inverse(&to->nodes.items[parent].world),
           local = affine_mul(&from_above, &world);
    *PUSH(ctx, to->nodes) = (kept_node){name, NULL, true, parent, rides, transform_from_matrix(&local), world, NONE};
    return to->nodes.count - 1;
}

static affine bone_world(const asset *of, size_t b)
{
    affine inverse = matrix_load(of->inverse_binds + 16 * b);
    return affine_inverse(&inverse);
}

static bool differs(const float *a, const float *b, channel_path path)
{
    float apart = 0, size = 0, alike = 0;
    for (uint32_t i = 0; i < (path == PATH_ROTATION ? 4U : 3U); i++) {
        apart += fabsf(a[i] - b[i]);
        size += fabsf(a[i]);
        alike += a[i] * b[i];
    }
    return path == PATH_ROTATION ? fabsf(alike) < 1 - SAME_PLACE / 10 : apart > 10 * SAME_PLACE * size;
}

static void take_own_nodes(kept_rig *to, uint32_t top)
{
    const model *from = to->with->model;
    for (const uint32_t *n = from->scene->order; n < from->scene->order + from->scene->node_count; n++) {
        const scene_node *own = &from->scene->nodes[*n];
        to->places[*n] =
            own->written ? (uint32_t)(own->written - json_get(from->scene->document, "nodes")->items) : NONE;
        if (!own->written)
            continue;
        kept_node *made = &to->nodes.items[to->places[*n]];
        *made = (kept_node){from->names[*n],
                            own,
                            true,
                            own->parent == NONE ? top : to->places[own->parent],
                            to->with->rides[*n],
                            own->local,
                            affine_mul(&to->with->placement, &from->worlds[*n]),
                            NONE};
        for (channel_path path = 0; path <= PATH_SCALE; path++)
            made->moved[path] =
                differs(transform_part(&own->local, path), transform_part(&from->saved[*n], path), path);
    }
}

/* A node that is more than a mesh stays where it is, and hands its mesh to a new one. */
static void lift_skinned_meshes(context *ctx, kept_rig *to)
{
    const scene *from = to->with->model->scene;
    bool *is_joint = TEMP(ctx, bool, from->node_count);
    for (const scene_skin *each = from->skins; each < from->skins + from->skin_count; each++)
        for (uint32_t j = 0; j < each->joint_count; j++)
            is_joint[each->joints[j]] = true;
    for (uint32_t n = 0; n < from->node_count; n++) {
        const uint32_t at = to->places[n];
        if (at == NONE || from->nodes[n].skin == NONE || from->nodes[n].mesh == NONE)
            continue;
        kept_node *own = &to->nodes.items[at];
        if (is_joint[n] || json_at(json_get(own->own->written, "children"), 0)) {
            const char *name = name_made_unique(ctx, text_format(ctx, "%s_mesh", own->name), names_a_kept_node, to);
            const uint32_t added = add_node(ctx, to, name, NONE, 0, NO_AFFINE);
            to->nodes.items[at].mesh_node = added;
        } else {
            *own = (kept_node){own->name, own->own, true, NONE, 0, NO_TRANSFORM, NO_AFFINE, at};
        }
    }
}

/* An engine leaves a node as the last clip left it, so the added clips key whatever the model's own clips move. */
static void key_what_own_clips_move(kept_rig *of)
{
    const scene *from = of->with->model->scene;
    for (const scene_animation *clip = from->animations; clip < from->animations + from->animation_count; clip++) {
        for (const asset_channel *each = clip->channels; each < clip->channels + clip->channel_count; each++) {
            kept_node *node = &of->nodes.items[of->places[each->node]];
            size_t row = each->between == KEYS_CUBIC ? 3 : 1, width = each->path == PATH_ROTATION ? 4 : 3;
            for (size_t k = 0; node->parent != NONE && !node->keyed[each->path] && k < each->key_count; k++)
                node->keyed[each->path] = differs(transform_part(&node->local, each->path),
                                                  each->values + (k * row + row / 2) * width, each->path);
        }
    }
}

static void choose_channels(kept_rig *of)
{
    const struct skeleton *rig = &of->asset->rig;
    for (kept_node *each = of->nodes.items; each < LIST_END(of->nodes); each++) {
        if (!each->is_shown || each->parent == NONE || each->rides == of->nodes.items[each->parent].rides)
            continue;
        uint32_t above = rig->bones[each->rides].parent;
        each->keyed[PATH_ROTATION] = true;
        each->keyed[PATH_TRANSLATION] =
            !above || above != of->nodes.items[each->parent].rides ||
            v3_distance(each->world.origin, bone_world(of->asset, each->rides).origin) > SAME_PLACE;
    }
    key_what_own_clips_move(of);
}

kept_rig kept_rig_make(context *ctx, const model_rigging *with, const asset *of)
{
    const scene *from = with->model->scene;
    const struct skeleton *rig = &of->rig;
    kept_rig made = {with, of, .places = TEMP(ctx, uint32_t, from->node_count), TEMP(ctx, uint32_t, rig->bone_count),
                     json_get(from->document, "nodes")->count};
    for (uint32_t n = 0; n < made.written_count; n++)
        *PUSH(ctx, made.nodes) = (kept_node){.parent = NONE, .mesh_node = NONE};
    uint32_t top = made.bone_nodes[0] = add_node(ctx, &made, rig->bones[0].name, NONE, 0, NO_AFFINE);
    if (memcmp(&with->placement, &NO_AFFINE, sizeof(affine)) != 0) /* NOLINT: any other bits may have a node */
        top = add_node(ctx, &made, "", top, 0, with->placement);
    take_own_nodes(&made, top);
    if (top != made.bone_nodes[0])
        made.nodes.items[top].name = name_made_unique(ctx, "Placement", names_a_kept_node, &made);
    lift_skinned_meshes(ctx, &made);
    for (uint32_t b = 1; b < rig->bone_count; b++)
        made.bone_nodes[b] =
            with->bone_nodes[b] != NONE
                ? made.places[with->bone_nodes[b]]
                : add_node(ctx, &made, rig->bones[b].name, made.bone_nodes[rig->bones[b].parent], b, bone_world(of, b));
    choose_channels(&made);
    return made;
}

const asset_channel *channels_longest(const asset_channel *channels, uint32_t count)
{
    const asset_channel *longest = count ? channels : NULL;
    for (uint32_t c = 1; c < count; c++)
        longest = channels[c].key_count > longest->key_count ? &channels[c] : longest;
    return longest;
}

/* The bones' difference is brought into the parent's space, so that a scale or a mirror of its own is left alone. */
static transform local_in_pose(const kept_rig *of, const kept_node *node, const affine *skin)
{
    const kept_node *parent = &of->nodes.items[node->parent];
    if (node->rides == parent->rides)
        return node->local;
    affine above = affine_mul(&skin[parent->rides], &parent->world), from_above = affine_inverse(&above),
           own = affine_mul(&skin[node->rides], &parent->world), change = affine_mul(&from_above, &own);
    return (transform){affine_point(&change, node->local.translation),
                       quat_unit(quat_mul(transform_from_matrix(&change).rotation, node->local.rotation)),
                       node->local.scale};
}

asset_clip kept_rig_clip(context *ctx, const kept_rig *of, const asset_clip *clip)
{
    const asset_channel *timing = channels_longest(clip->channels, clip->channel_count);
    const size_t keys = timing->key_count, bones = of->asset->rig.bone_count;
    sampled_pose at = sampled_pose_make(ctx, &of->asset->rig);
    affine *skins = TEMP_UNSET(ctx, affine, keys * bones);
    for (size_t k = 0; k < keys; k++) {
        context_heed_cancel(ctx);
        sample_asset(of->asset, clip, timing->times[k], &at);
        memcpy(skins + k * bones, at.skin, bones * sizeof *skins);
    }
    asset_clip made = *clip;
    made.channels = TEMP(ctx, asset_channel, 3 * (size_t)of->nodes.count);
    made.channel_count = 0;
    for (const asset_channel *each = clip->channels; each < clip->channels + clip->channel_count; each++) {
        made.channels[made.channel_count] = *each;
        made.channels[made.channel_count].node = of->bone_nodes[0];
        made.channel_count += !each->node;
    }
    float *both_ends = TEMP(ctx, float, 2);
    transform *locals = TEMP_UNSET(ctx, transform, keys);
    both_ends[1] = timing->times[keys - 1];
    for (uint32_t n = 0; n < of->nodes.count; n++) {
        const kept_node *node = &of->nodes.items[n];
        for (size_t k = 0; node->parent != NONE && k < keys; k++)
            locals[k] = local_in_pose(of, node, skins + k * bones);
        for (channel_path path = 0; path <= PATH_SCALE; path++)
            if (node->keyed[path])
                made.channels[made.channel_count++] = channel_of_locals(
                    ctx, &ctx->scratch, (asset_channel){n, path, KEYS_LINEAR, timing->key_count, timing->times}, locals,
                    both_ends);
    }
    return made;
}

asset_channel channel_of_locals(context *ctx, arena *in, asset_channel made, const transform *locals,
                                const float *both_ends)
{
    const size_t width = made.path == PATH_ROTATION ? 4 : 3;
    float *values = arena_take(ctx, in, width * made.key_count, sizeof *values);
    bool moves = false;
    for (size_t k = 0; k < made.key_count; k++) {
        transform own = locals[k];
        const float *last = values + width * (k ? k - 1 : 0);
        if (width == 4 && k && quat_dot(own.rotation, (quat){last[0], last[1], last[2], last[3]}) < 0)
            own.rotation = quat_scale(own.rotation, -1);
        memcpy(values + width * k, transform_part(&own, made.path), width * sizeof *values);
        for (size_t i = 0; i < width; i++)
            moves |= fabsf(values[width * k + i] - values[i]) >
                     SAME_PLACE / 10 * greater(fabsf(values[i]), (float)(width == 4));
    }
    made.values = values;
    made.times = moves ? made.times : both_ends;
    made.key_count = moves ? made.key_count : 2;
    return made;
}

static void put_entry(json_writer *to, const char *name, const char *parent, const affine *world)
{
    json_begin_object(to, NULL);
    json_put_text(to, "bone", name);
    if (parent)
        json_put_text(to, "parent", parent);
    if (world) {
        const transform placed = transform_from_matrix(world);
        json_put_exact(to, "position", &placed.translation.x, 3);
        json_put_exact(to, "rotation", &placed.rotation.x, 4);
    }
    json_end(to);
}

/* After the bones come the other nodes that hold or show a mesh, each under one that moves with it. */
void kept_rig_put_extras(json_writer *to, const kept_rig *of)
{
    const struct skeleton *rig = &of->asset->rig;
    const model *from = of->with->model;
    bool *holds = TEMP(to->ctx, bool, from->scene->node_count), *listed = TEMP(to->ctx, bool, of->nodes.count);
    for (const model_part *part = from->parts.items; part < LIST_END(from->parts); part++) {
        holds[part->node] |= !part->skin;
        for (size_t i = 0; part->skin && i < 4 * (size_t)part->primitive->vertex_count; i++)
            holds[part->skin->joints[part->primitive->joints[i]]] |= part->primitive->weights[i] > 0;
    }
    json_begin_array(to, "kept_rig");
    for (uint32_t b = 0; b < rig->bone_count; b++) {
        put_entry(to, rig->bones[b].name, b ? rig->bones[rig->bones[b].parent].name : NULL,
                  (affine[]){bone_world(of->asset, b)});
        listed[of->bone_nodes[b]] = true;
    }
    for (const uint32_t *n = from->scene->order; n < from->scene->order + from->scene->node_count; n++) {
        if (!holds[*n] || of->places[*n] == NONE || listed[of->places[*n]])
            continue;
        const kept_node *own = &of->nodes.items[of->places[*n]];
        bool follows = own->parent != NONE && listed[own->parent] && of->nodes.items[own->parent].rides == own->rides;
        put_entry(to, own->name, follows ? of->nodes.items[own->parent].name : rig->bones[own->rides].name, NULL);
        listed[of->places[*n]] = true;
    }
    json_end(to);
}
