/* One list of bones for all of a file's skins and meshes, with parents first. */
#include "runtime/loading.h"

#include "base/text.h"

#include <string.h>

enum { MOST_LOADED_BONES = 2048 };

typedef struct draft_bone {
    const char *name;
    uint32_t parent;
    transform bind;
    affine inverse_bind;
    bool bound;
} draft_bone;

typedef LIST(draft_bone) draft_bones;

static const affine UNMOVED = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

static uint32_t add_bone(const loading *work, draft_bones *to, draft_bone one)
{
    if (to->count == MOST_LOADED_BONES)
        fail(work->ctx, work->at, "limit.bones", "the file has over %d bones; export one creature alone",
             MOST_LOADED_BONES);
    *PUSH(work->ctx, *to) = one;
    return to->count - 1;
}

static bool same_matrix(const affine *a, const affine *b)
{
    return v3_distance(a->x, b->x) + v3_distance(a->y, b->y) + v3_distance(a->z, b->z) +
               v3_distance(a->origin, b->origin) ==
           0;
}

/* A node that two skins bind differently gets a child that stands in for it. */
static uint32_t bind_bone(const loading *work, draft_bones *to, uint32_t node, const affine *inverse_bind)
{
    uint32_t b = work->node_bones[node];
    draft_bone *own = &to->items[b];
    if (own->bound && !same_matrix(&own->inverse_bind, inverse_bind))
        return add_bone(work, to, (draft_bone){own->name, b, NO_TRANSFORM, *inverse_bind, true});
    own->inverse_bind = *inverse_bind;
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

static const bool *find_needed_nodes(context *ctx, const scene *from)
{
    bool *needed = NEW(ctx, bool, from->node_count);
    for (const scene_skin *each = from->skins; each < from->skins + from->skin_count; each++)
        for (uint32_t j = 0; j < each->joint_count; j++)
            needed[each->joints[j]] = true;
    for (uint32_t i = from->node_count; i-- > 0;) {
        const scene_node *node = &from->nodes[from->order[i]];
        needed[from->order[i]] |= carries_mesh(from, node) || text_equal(node->name, "HeadSocket");
        if (needed[from->order[i]] && node->parent != NONE)
            needed[node->parent] = true;
    }
    return needed;
}

static void keep_bones(const loading *work, const draft_bones *drafts)
{
    sinew_creature *made = work->made;
    made->bone_count = drafts->count;
    made->bones = KEEP(work->ctx, made, creature_bone, drafts->count);
    made->parents = KEEP(work->ctx, made, uint32_t, drafts->count);
    made->binds = KEEP(work->ctx, made, transform, drafts->count);
    made->inverse_binds = KEEP(work->ctx, made, float, 16 * (size_t)drafts->count);
    for (size_t b = 0; b < drafts->count; b++) {
        const draft_bone *each = &drafts->items[b];
        made->bones[b] = (creature_bone){
            {creature_keep_text(work->ctx, made, each->name), each->parent, .ragdoll_parent = NONE}, .limb = NONE};
        sinew_bone *shown = &made->bones[b].shown;
        made->parents[b] = each->parent;
        made->binds[b] = each->bind;
        memcpy(&shown->bind, &each->bind, sizeof shown->bind);
        v3_store(shown->inverse_bind, each->inverse_bind.x);
        v3_store(shown->inverse_bind + 4, each->inverse_bind.y);
        v3_store(shown->inverse_bind + 8, each->inverse_bind.z);
        v3_store(shown->inverse_bind + 12, each->inverse_bind.origin);
        shown->inverse_bind[15] = 1;
        memcpy(made->inverse_binds + 16 * b, shown->inverse_bind, sizeof shown->inverse_bind);
    }
}

void load_skeleton(loading *work)
{
    const scene *from = work->from;
    const bool *needed = find_needed_nodes(work->ctx, from);
    draft_bones drafts = {0};
    work->node_bones = NEW(work->ctx, uint32_t, from->node_count);
    for (uint32_t i = 0; i < from->node_count; i++) {
        uint32_t n = from->order[i];
        const scene_node *node = &from->nodes[n];
        uint32_t parent = node->parent == NONE ? NONE : work->node_bones[node->parent];
        work->node_bones[n] =
            needed[n] ? add_bone(work, &drafts, (draft_bone){node->name, parent, node->local, UNMOVED}) : NONE;
    }
    if (!drafts.count)
        fail(work->ctx, work->at, "creature.empty", "the file has no bones and no meshes; export it with its skin");
    work->skin_bones = NEW(work->ctx, uint32_t *, from->skin_count);
    for (uint32_t s = 0; s < from->skin_count; s++) {
        const scene_skin *each = &from->skins[s];
        work->skin_bones[s] = NEW(work->ctx, uint32_t, each->joint_count);
        for (uint32_t j = 0; j < each->joint_count; j++)
            work->skin_bones[s][j] =
                bind_bone(work, &drafts, each->joints[j], each->inverse_binds ? &each->inverse_binds[j] : &UNMOVED);
    }
    work->carried_bones = NEW(work->ctx, uint32_t, from->node_count);
    for (uint32_t n = 0; n < from->node_count; n++)
        if (carries_mesh(from, &from->nodes[n]))
            work->carried_bones[n] = bind_bone(work, &drafts, n, &UNMOVED);
    keep_bones(work, &drafts);
}
