/* An animation stack of an FBX file, and what its layers make of a node's parts. In scratch memory. */
#ifndef SINEW_IO_FBX_LAYERS_H
#define SINEW_IO_FBX_LAYERS_H

#include "io/fbx_curve.h"
#include "io/fbx_nodes.h"

/* The keys of one node are in memory together. */
enum { FBX_MOST_KEYS_AT_ONCE = 4000000 };

/* The file's numbers. */
typedef enum fbx_blend { FBX_ADD, FBX_REPLACE, FBX_MIX } fbx_blend;

typedef struct fbx_layer {
    fbx_blend blend;
    bool composes_rotations, multiplies_scales; /* rather than taking each number by itself */
    double weight;                              /* percent */
    const fbx_object *weight_curve;             /* or NULL */
} fbx_layer;

/* What one layer does to one part of one node. */
typedef struct fbx_driver {
    const fbx_layer *layer;
    fbx_part part;
    const fbx_object *curve_node, *curves[3]; /* a curve may be NULL */
    struct fbx_driver *next;                  /* of the node, from the lowest layer up */
} fbx_driver;

typedef struct fbx_stack {
    const fbx_object *object;
    fbx_driver **drivers;           /* the first of each node, or NULL; layers that are not heard are left out */
    uint64_t key_count, pose_count; /* the second counts the keys of each node's longest curve */
} fbx_stack;

/* Curves that were unpacked for one job, linked by their `next`. */
typedef struct fbx_curves {
    fbx_curve *first;
    uint32_t count, key_count;
} fbx_curves;

/* A node's drivers with their curves unpacked. */
typedef struct fbx_motion {
    const fbx_node *node;
    struct fbx_input *inputs;
} fbx_motion;

fbx_stack fbx_stack_read(const fbx_tree *tree, const fbx_object *stack);

/* The stretch of the file's time that the stack plays and in which something moves, and the time that is its 0.
 * The stack must have keys. */
fbx_span fbx_stack_span(const fbx_tree *tree, const fbx_stack *stack, double *origin);

/* Of every part, or of the scale alone. A NULL stack gives the node's own pose. Adds to `curves`. */
fbx_motion fbx_motion_read(const fbx_tree *tree, const fbx_stack *stack, uint32_t node, bool scale_only,
                           fbx_curves *curves);
/* Fills FBX_PART_COUNT parts. */
void fbx_motion_parts(fbx_file *file, const fbx_motion *motion, double time, vec3 *parts);

#endif
