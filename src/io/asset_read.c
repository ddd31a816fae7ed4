/* From a glTF's scene to an asset: one list of bones for all of its skins and meshes, with parents first. */
#include "base/text.h"
#include "io/asset_io.h"
#include "io/gltf.h"
#include "io/kept_rig.h"

enum { MOST_BONES_READ = 16384, MOST_VERTICES = 4000000, MOST_MESHES = 16384 };
static const float HEAVIEST_WEIGHT = 1e6f; /* so that four of them can be summed */

typedef struct found_bone {
    const char *name;
    uint32_t parent;
    transform bind;
    affine inverse_bind;
    bool bound, is_joint;
} found_bone;

typedef struct asset_reader {
    context *ctx;
    const scene *from;
    LIST(found_bone) bones;
    uint32_t *node_bones;  /* for each node, its bone or NONE */
    uint32_t **skin_bones; /* for each skin, the bone of each joint */
} asset_reader;

static uint32_t add_bone(asset_reader *in, found_bone one)
{
    if (in->bones.count == MOST_BONES_READ)
        fail(in->ctx, (place){in->from->path, 0, 0}, "limit.bones",
             "the file has over %d bones; export one creature alone", MOST_BONES_READ);
    *PUSH(in->ctx, in->bones) = one;
    return in->bones.count - 1;
}

static bool same_matrix(const affine *a, const affine *b)
{
    return v3_distance(a->x, b->x) + v3_distance(a->y, b->y) + v3_distance(a->z, b->z) +
               v3_distance(a->origin, b->origin) ==
           0;
}

/* A node that two skins bind differently gets a child that stands in for it. */
static uint32_t bind_bone(asset_reader *in, uint32_t node, affine inverse_bind)
{
    uint32_t b = in->node_bones[node];
    found_bone *own = &in->bones.items[b];
    if (own->bound && !same_matrix(&own->inverse_bind, &inverse_bind))
        return add_bone(in, (found_bone){own->name, b, NO_TRANSFORM, inverse_bind, true});
    own->inverse_bind = inverse_bind;
    own->bound = true;
    return b;
}

static bool carries_mesh(const scene *from, const scene_node *node)
{
    const scene_mesh *shown = node->mesh == NONE ? NULL : &from->meshes[node->mesh];
    for (uint32_t p = 0; shown && p < shown->primitive_count; p++)
        if (node->skin == NONE || !shown->primitives[p].joints)
            return true;
    return false;
}

static void find_bones(asset_reader *in)
{
    const scene *from = in->from;
    bool *needed = TEMP(in->ctx, bool, from->node_count);
    in->bones.items = TEMP(in->ctx, found_bone, in->bones.capacity = from->node_count);
    for (const scene_skin *each = from->skins; each < from->skins + from->skin_count; each++)
        for (uint32_t j = 0; j < each->joint_count; j++)
            needed[each->joints[j]] = true;
    for (uint32_t i = from->node_count; i-- > 0;) {
        const scene_node *node = &from->nodes[from->order[i]];
        needed[from->order[i]] |= carries_mesh(from, node) || text_equal(node->name, "HeadSocket");
        if (needed[from->order[i]] && node->parent != NONE)
            needed[node->parent] = true;
    }
    for (const uint32_t *n = from->order; n < from->order + from->node_count; n++) {
        const scene_node *node = &from->nodes[*n];
        uint32_t parent = node->parent == NONE ? NONE : in->node_bones[node->parent];
        in->node_bones[*n] = needed[*n] ? add_bone(in, (found_bone){node->name, parent, node->local, NO_AFFINE}) : NONE;
    }
    for (uint32_t s = 0; s < from->skin_count; s++) {
        const scene_skin *each = &from->skins[s];
        in->skin_bones[s] = TEMP(in->ctx, uint32_t, each->joint_count);
        for (uint32_t j = 0; j < each->joint_count; j++) {
            in->skin_bones[s][j] =
                bind_bone(in, each->joints[j], each->inverse_binds ? each->inverse_binds[j] : NO_AFFINE);
            in->bones.items[in->node_bones[each->joints[j]]].is_joint = true;
        }
    }
}

static struct weights read_weights(const uint32_t *bones, const uint32_t *joints, const float *shares)
{
    struct weights made = {{(uint16_t)bones[joints[0]]}};
    for (uint32_t k = 0, count = 0; k < 4; k++) {
        if (shares[k] <= 0)
            continue;
        uint32_t at = count++;
        for (; at && made.shares[at - 1] < shares[k]; at--) {
            made.shares[at] = made.shares[at - 1];
            made.bones[at] = made.bones[at - 1];
        }
        made.shares[at] = lesser(shares[k], HEAVIEST_WEIGHT);
        made.bones[at] = (uint16_t)bones[joints[k]];
    }
    return made;
}

static asset_mesh read_mesh(asset_reader *in, const scene_node *node, uint32_t carrier, const scene_primitive *from)
{
    bool skinned = node->skin != NONE && from->joints;
    struct weights *weights = NEW(in->ctx, struct weights, from->vertex_count);
    for (size_t v = 0; v < from->vertex_count; v++) {
        context_heed_cancel_at(in->ctx, v);
        weights[v] = skinned ? read_weights(in->skin_bones[node->skin], from->joints + 4 * v, from->weights + 4 * v)
                             : (struct weights){{(uint16_t)carrier}, {1}};
    }
    return (asset_mesh){node->name,
                        from->vertex_count,
                        from->index_count / 3,
                        from->positions,
                        from->normals,
                        from->tangents,
                        from->colours,
                        from->uvs,
                        weights,
                        from->indices,
                        from->material,
                        skinned,
                        from->has_more_weights};
}

static void read_meshes(asset_reader *in, asset *into)
{
    uint64_t vertices = 0;
    for (uint32_t n = 0; n < in->from->node_count; n++) {
        const scene_node *node = &in->from->nodes[n];
        const scene_mesh *shown = node->mesh == NONE ? NULL : &in->from->meshes[node->mesh];
        uint32_t carrier = carries_mesh(in->from, node) ? bind_bone(in, n, NO_AFFINE) : NONE;
        for (uint32_t p = 0; shown && p < shown->primitive_count; p++) {
            vertices += greater_count(shown->primitives[p].vertex_count, shown->primitives[p].index_count / 6);
            if (vertices > MOST_VERTICES || into->meshes.count == MOST_MESHES)
                fail(in->ctx, (place){into->path, 0, 0}, "limit.vertices",
                     "the file shows over %d vertices or %d meshes; simplify it", MOST_VERTICES, MOST_MESHES);
            asset_mesh one = read_mesh(in, node, carrier, &shown->primitives[p]);
            *PUSH(in->ctx, into->meshes) = one;
        }
    }
}

static void make_skeleton(const asset_reader *in, asset *into)
{
    struct skeleton *rig = &into->rig;
    rig->bone_count = in->bones.count;
    rig->bones = NEW(in->ctx, struct bone, rig->bone_count);
    rig->limbs = NEW(in->ctx, struct limb, 0);
    rig->heads = NEW(in->ctx, struct head, 0);
    into->inverse_binds = NEW(in->ctx, float, 16 * (size_t)rig->bone_count);
    into->joints = NEW(in->ctx, uint32_t, rig->bone_count);
    skeleton_make_bind_pose(in->ctx, rig);
    for (uint32_t b = 0; b < rig->bone_count; b++) {
        const found_bone *each = &in->bones.items[b];
        rig->bones[b] = (struct bone){each->name, .parent = each->parent, .limb = NONE, .mirror = b};
        rig->bind.turns[b] = each->bind.rotation;
        rig->bind.offsets[b] = each->bind.translation;
        rig->bind.scales[b] = each->bind.scale;
        matrix_store(into->inverse_binds + 16 * (size_t)b, &each->inverse_bind);
        into->joints[into->joint_count] = b;
        into->joint_count += each->is_joint;
    }
}

static asset_clip read_clip(const asset_reader *in, const struct skeleton *rig, const scene_animation *from)
{
    asset_clip made = {from->name, from->start, greater(from->end - from->start, 0),
                       NEW(in->ctx, asset_channel, from->channel_count)};
    for (const asset_channel *each = from->channels; each < from->channels + from->channel_count; each++) {
        made.channels[made.channel_count] = *each;
        made.channels[made.channel_count].node = in->node_bones[each->node];
        made.channel_count += in->node_bones[each->node] != NONE;
    }
    extras_read_clip(in->ctx, from->extras, rig, &made);
    return made;
}

static const scene *view_if_rig_is_kept(context *ctx, const scene *written)
{
    for (uint32_t n = 0; n < written->node_count; n++) {
        const json *list = json_get(written->nodes[n].extras, "kept_rig");
        const scene *viewed = list ? kept_rig_view(ctx, written, list) : NULL;
        if (list)
            return viewed ? viewed : written;
    }
    return written;
}

asset *asset_read(context *ctx, bytes file, const char *path)
{
    const scene *written = gltf_read(ctx, file, path, GLTF_EVERYTHING);
    scratch_mark mark = scratch_begin(ctx);
    const scene *from = view_if_rig_is_kept(ctx, written);
    asset_reader in = {ctx, from, .node_bones = TEMP(ctx, uint32_t, from->node_count),
                       .skin_bones = TEMP(ctx, uint32_t *, from->skin_count)};
    asset *made = NEW(ctx, asset, 1);
    *made = (asset){path, .materials = {from->materials, from->material_count},
                    .images = {from->images, from->image_count}};
    find_bones(&in);
    read_meshes(&in, made);
    make_skeleton(&in, made);
    for (uint32_t a = 0; a < from->animation_count; a++) {
        asset_clip one = read_clip(&in, &made->rig, &from->animations[a]);
        *PUSH(ctx, made->clips) = one;
    }
    const json *extras = NULL;
    for (uint32_t n = 0; n < from->node_count && !extras; n++)
        extras = in.node_bones[n] != NONE && json_get(from->nodes[n].extras, "sinew") ? from->nodes[n].extras : NULL;
    extras_read_rig(ctx, extras, from != written, made);
    asset_finish_rig(ctx, made);
    scratch_rewind(ctx, mark);
    return made;
}
