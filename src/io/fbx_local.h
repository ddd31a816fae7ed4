/* A scene node's transform at any time of an FBX stack.
 *
 * A scene multiplies matrices, while an FBX node may take its parent's scale along its own axes, or not at all. Under
 * an even scale that only changes the node's own. Under an uneven one it would shear the node's transform, so the node
 * hangs from an extra one, its parent's unscaler. */
#ifndef SINEW_IO_FBX_LOCAL_H
#define SINEW_IO_FBX_LOCAL_H

#include "io/fbx_layers.h"

typedef struct fbx_local {
    const fbx_tree *tree;
    const char *name;
    fbx_motion own;     /* its `node` is NULL for an unscaler */
    fbx_motion *scales; /* the parent's, and then each that multiplies that; only those that matter */
    uint32_t scale_count;
    bool is_unscaled; /* it is an unscaler, or hangs from one */
    bool is_driven;
    fbx_curves curves; /* all that it depends on */
} fbx_local;

/* Sets each node's `unscaler`, numbering them on from the tree's nodes, and gives the count of both together. */
uint32_t fbx_local_add_unscalers(fbx_tree *tree);
/* The scene node that the node hangs from. */
uint32_t fbx_local_parent(const fbx_tree *tree, uint32_t node);

/* For the node, or else its unscaler. A NULL stack gives the nodes' own pose. In scratch memory. */
fbx_local fbx_local_read(const fbx_tree *tree, const fbx_stack *stack, uint32_t node, bool of_unscaler);
/* Fails if it is not finite. */
transform fbx_local_at(const fbx_local *of, double time);

/* -1 on the axis that the tree mirrors, if any, and 1 on the others. */
vec3 fbx_local_mirror(const fbx_tree *tree);

#endif
