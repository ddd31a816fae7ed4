/* Cuts a glTF down to its default scene. */
#include "io/gltf_data.h"

static void mark_descendants(const scene *in, bool *marked)
{
    for (const uint32_t *n = in->order; n < in->order + in->node_count; n++)
        marked[*n] |= in->nodes[*n].parent != NONE && marked[in->nodes[*n].parent];
}

static void mark_ancestors(const scene *in, bool *marked)
{
    for (uint32_t i = in->node_count; i-- > 0;)
        if (marked[in->order[i]] && in->nodes[in->order[i]].parent != NONE)
            marked[in->nodes[in->order[i]].parent] = true;
}

/* NULL if there is no scene or an empty one: such a file is a library of nodes, and is read whole. */
static bool *find_shown(const gltf_file *file, const scene *in)
{
    if (!gltf_count(file, file->root, "scenes"))
        return NULL;
    uint32_t chosen = gltf_index(file, json_get(file->root, "scene"), "scenes");
    const json *entry = gltf_item(file, "scenes", chosen == NONE ? 0 : chosen);
    uint32_t roots = gltf_count(file, entry, "nodes");
    bool *shown = TEMP(file->ctx, bool, in->node_count);
    for (uint32_t i = 0; i < roots; i++)
        shown[gltf_index(file, json_at(json_get(entry, "nodes"), i), "nodes")] = true;
    mark_descendants(in, shown);
    return roots ? shown : NULL;
}

/* Some exporters list a skinned mesh in the scene, and not its skeleton. */
static void mark_joints(context *ctx, const scene *in, const bool *shown, bool *marked)
{
    bool *used = TEMP(ctx, bool, in->skin_count);
    for (uint32_t n = 0; n < in->node_count; n++)
        if (shown[n] && in->nodes[n].skin != NONE)
            used[in->nodes[n].skin] = true;
    for (uint32_t s = 0; s < in->skin_count; s++)
        for (uint32_t j = 0; used[s] && j < in->skins[s].joint_count; j++)
            marked[in->skins[s].joints[j]] = true;
}

static bool moves_any(const scene_animation *clip, const bool *nodes)
{
    for (uint32_t c = 0; c < clip->channel_count; c++)
        if (nodes[clip->channels[c].node])
            return true;
    return false;
}

/* Adds the whole trees that hold the marked nodes. */
static void keep_trees(const scene *in, bool *marked, bool *kept)
{
    mark_ancestors(in, marked);
    mark_descendants(in, marked);
    for (uint32_t n = 0; n < in->node_count; n++)
        kept[n] |= marked[n];
}

static const bool *find_kept(context *ctx, const scene *in, const bool *shown, bool keeps_every_clip)
{
    bool *kept = TEMP(ctx, bool, in->node_count), *needed = TEMP(ctx, bool, in->node_count);
    mark_joints(ctx, in, shown, needed);
    for (uint32_t n = 0; n < in->node_count; n++)
        kept[n] = shown[n];
    mark_ancestors(in, kept);
    keep_trees(in, needed, kept);
    for (uint32_t a = 0; keeps_every_clip && a < in->animation_count; a++) {
        const scene_animation *clip = &in->animations[a];
        for (uint32_t c = moves_any(clip, kept) ? 0 : clip->channel_count; c-- > 0;)
            needed[clip->channels[c].node] = true;
    }
    keep_trees(in, needed, kept);
    return kept;
}

/* `places` has each node's new index, or NONE. Gives the same for the skins. */
static const uint32_t *renumber_skins(context *ctx, scene *in, const uint32_t *places)
{
    uint32_t *skin_places = TEMP(ctx, uint32_t, in->skin_count), count = 0;
    for (uint32_t s = 0; s < in->skin_count; s++) {
        scene_skin skin = in->skins[s];
        bool whole = true;
        for (uint32_t j = 0; j < skin.joint_count; j++) {
            skin.joints[j] = places[skin.joints[j]];
            whole &= skin.joints[j] != NONE;
        }
        skin_places[s] = whole ? count : NONE;
        if (whole)
            in->skins[count++] = skin;
    }
    in->skin_count = count;
    return skin_places;
}

static void renumber_animations(scene *in, const uint32_t *places)
{
    uint32_t count = 0;
    for (uint32_t a = 0; a < in->animation_count; a++) {
        scene_animation clip = in->animations[a];
        uint32_t written = clip.channel_count;
        clip.channel_count = 0;
        for (uint32_t c = 0; c < written; c++) {
            asset_channel channel = clip.channels[c];
            channel.node = places[channel.node];
            if (channel.node != NONE)
                clip.channels[clip.channel_count++] = channel;
        }
        scene_find_span(&clip);
        if (clip.channel_count || !written)
            in->animations[count++] = clip;
    }
    in->animation_count = count;
}

static void keep_only(context *ctx, scene *in, const bool *shown, const bool *kept)
{
    uint32_t *places = TEMP(ctx, uint32_t, in->node_count), count = 0;
    for (uint32_t n = 0; n < in->node_count; n++)
        places[n] = kept[n] ? count++ : NONE;
    const uint32_t *skin_places = renumber_skins(ctx, in, places);
    renumber_animations(in, places);
    for (uint32_t n = 0; n < in->node_count; n++) {
        scene_node node = in->nodes[n];
        node.parent = node.parent == NONE ? NONE : places[node.parent];
        node.skin = node.skin == NONE ? NONE : skin_places[node.skin];
        node.mesh = shown[n] ? node.mesh : NONE;
        if (kept[n])
            in->nodes[places[n]] = node;
    }
    in->node_count = count;
    scene_sort_nodes(ctx, in);
}

void gltf_choose_scene(const gltf_file *file, bool keeps_every_clip, scene *in)
{
    scratch_mark mark = scratch_begin(file->ctx);
    const bool *shown = find_shown(file, in);
    if (shown)
        keep_only(file->ctx, in, shown, find_kept(file->ctx, in, shown, keeps_every_clip));
    scratch_rewind(file->ctx, mark);
}
