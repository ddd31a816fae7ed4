/* The models of an FBX file as a tree, and the transform that a model's properties make. */
#ifndef SINEW_IO_FBX_NODES_H
#define SINEW_IO_FBX_NODES_H

#include "io/fbx_objects.h"
#include "io/scene.h"

enum { FBX_MOST_NODES = 20000 };

/* The properties that place a node. Rotations are Euler angles in degrees. */
typedef enum fbx_part {
    FBX_TRANSLATION,
    FBX_ROTATION,
    FBX_SCALE,
    FBX_PRE_ROTATION,
    FBX_POST_ROTATION,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_SCALE_OFFSET,
    FBX_SCALE_PIVOT,
    FBX_PART_COUNT
} fbx_part;

/* How a parent's scale reaches a node. The file's numbers, for RrSs, RSrs and Rrs. */
typedef enum fbx_inheritance { FBX_SCALE_ALONG_OWN_AXES, FBX_SCALE_AS_MATRIX, FBX_SCALE_IGNORED } fbx_inheritance;

typedef struct fbx_node {
    const fbx_object *object;
    const char *name;
    uint32_t parent; /* an earlier node; NONE for node 0, the root */
    vec3 parts[FBX_PART_COUNT];
    const uint8_t *rotation_order; /* three axes, the first applied first */
    bool uses_pre_and_post;
    fbx_inheritance inheritance;
    uint32_t scale_source; /* the ancestor whose scale multiplies its own, axis by axis, or NONE */
    uint32_t unscaler;     /* the extra scene node that undoes its scale for its children, or NONE */
} fbx_node;

typedef struct fbx_tree {
    const fbx_objects *objects;
    fbx_file *file;
    fbx_node *nodes; /* breadth first */
    uint32_t count;
    uint32_t mirrored_axis; /* that which makes a left-handed file right-handed, or NONE */
} fbx_tree;

/* In scratch memory, but for the names. Gives each model its `node`. */
fbx_tree fbx_tree_read(fbx_objects *objects);

/* FBX_PART_COUNT if the property is none of them. */
fbx_part fbx_part_called(bytes property);

quat fbx_euler_to_quat(vec3 degrees, const uint8_t *order);
vec3 fbx_quat_to_euler(quat turn, const uint8_t *order);

/* The node's transform for these values of its parts, with its pivots and offsets folded into the translation. */
transform fbx_node_transform(const fbx_node *node, const vec3 *parts);

#endif
