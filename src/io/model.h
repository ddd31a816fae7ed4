/* A user's own model, as it is read and as it is written again with a rig and clips. */
#ifndef SINEW_IO_MODEL_H
#define SINEW_IO_MODEL_H

#include "io/scene.h"

enum { MOST_MODEL_MEBIBYTES = 512, MOST_MODEL_TRIANGLES = 500000, MOST_MODEL_NODES = 4096 };

/* A primitive, as one node shows it. */
typedef struct model_part {
    uint32_t node;
    const scene_primitive *primitive;
    const scene_skin *skin; /* NULL unless one moves it */
    affine to_world;        /* in the bind pose, where all of a skin's joints agree */
} model_part;

typedef struct model {
    bytes file;
    scene *scene;           /* with its nodes in the bind pose */
    const transform *saved; /* each node's own, as the file has it */
    const affine *worlds;   /* of the nodes */
    const char **names;     /* of the nodes, made unique */
    LIST(model_part) parts;
    bool is_rigged; /* joints hold most of it */
} model;

/* A glTF, a GLB or an OBJ. Fails with a "mesh." or "limit." code, or with its reader's. */
model model_read(context *ctx, bytes file, const char *path);
/* From a skin's vertices to the world, by one of its joints. */
affine model_joint_matrix(const scene_skin *of, const affine *worlds, uint32_t j);
/* Where a vertex is in the file's world. `worlds` has each node's matrix. */
vec3 model_point(const model_part *of, const affine *worlds, size_t vertex);
/* A vertex's weights on nodes, without repeats and summing to 1; or all 0. The part must have a skin. */
struct weights model_weights(const model_part *of, size_t vertex);
/* `wanted`, or that with a number after it if `is_taken` says so. */
const char *name_made_unique(context *ctx, const char *wanted, bool (*is_taken)(const void *data, const char *name),
                             const void *data);

/* How a model goes with an asset's skeleton. */
typedef struct model_rigging {
    const model *model;
    affine placement;             /* from the file's world to the asset's: a turn, one scale and a shift */
    const float *const *tangents; /* for each part, those that its normal map needs and it lacks; else NULL */
    /* With a new rig: */
    const struct weights *const *weights; /* for each part, on the asset's bones */
    /* With its own, and else NULL: */
    const uint32_t *bone_nodes; /* for each bone, the joint that stands for it, or NONE if one is to be added */
    const uint32_t *rides;      /* for each node, the bone that it moves with */
    asset_clip *own_clips;      /* for each of its animations, the name and the extras */
} model_rigging;

/* The model as a GLB, with the skeleton, clips and extras of an asset that has no meshes. */
bytes model_write_bound(context *ctx, const model_rigging *with, const asset *of);
bytes model_write_kept(context *ctx, const model_rigging *with, const asset *of);

#endif
