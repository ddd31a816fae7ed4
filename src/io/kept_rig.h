/* A model whose rig is kept has two skeletons in one set of nodes. The file's is its maker's, in any axes, scale and
 * order. Sinew's stands in the extras as "kept_rig", with each bone named after a node that moves as it does. Clips
 * are written for the first, and read back as the second. */
#ifndef SINEW_IO_KEPT_RIG_H
#define SINEW_IO_KEPT_RIG_H

#include "io/json_writer.h"
#include "io/model.h"

typedef struct kept_node {
    const char *name;
    const scene_node *own; /* NULL if it is added, or outside the model's scene */
    bool is_shown;         /* in the scene that is written */
    uint32_t parent, rides;
    transform local;
    affine world;
    uint32_t mesh_node;         /* the node that shows its skinned mesh, which glTF wants at the top; or NONE */
    bool keyed[PATH_SCALE + 1]; /* by the clips that are added */
    bool moved[PATH_SCALE + 1]; /* from where it was saved, to the bind pose */
} kept_node;

/* The document's nodes keep their numbers, and the added ones follow. */
typedef struct kept_rig {
    const model_rigging *with;
    const asset *asset;
    LIST(kept_node) nodes;
    uint32_t *places;     /* for each node of the model's scene, its number here, or NONE */
    uint32_t *bone_nodes; /* for each bone */
    uint32_t written_count;
} kept_rig;

kept_rig kept_rig_make(context *ctx, const model_rigging *with, const asset *of);
/* The clip with channels for the nodes, in scratch memory. */
asset_clip kept_rig_clip(context *ctx, const kept_rig *of, const asset_clip *clip);
void kept_rig_put_extras(json_writer *to, const kept_rig *of);

/* The same creature with Sinew's skeleton, from the list in its extras. NULL if the list does not fit the file. */
const scene *kept_rig_view(context *ctx, const scene *from, const json *list);

static inline const float *transform_part(const transform *of, channel_path path)
{
    return path == PATH_TRANSLATION ? &of->translation.x : path == PATH_ROTATION ? &of->rotation.x : &of->scale.x;
}

/* The one that has most keys; NULL if there is none. */
const asset_channel *channels_longest(const asset_channel *channels, uint32_t count);

/* Gives `made` its values from one transform a key. One that does not move gets two keys, at `both_ends`. */
asset_channel channel_of_locals(context *ctx, arena *in, asset_channel made, const transform *locals,
                                const float *both_ends);

#endif
