/* Turns an FBX stack into a scene's linear keys. */
#ifndef SINEW_IO_FBX_BAKE_H
#define SINEW_IO_FBX_BAKE_H

#include "io/fbx_local.h"

/* Over all the nodes and stacks that are read: ten minutes of 110 joints at 120 Hz. */
enum { FBX_MOST_SAMPLES = 8000000 };

/* What the stacks of one file share. */
typedef struct fbx_baker {
    const fbx_tree *tree;
    uint64_t key_count;    /* of all its stacks, wanted or not */
    uint32_t sample_count; /* so far */
} fbx_baker;

/* Fails if that many more samples would pass the limit. */
void fbx_bake_require_room(const fbx_baker *baker, double more);

/* Fills in the channels and the times; the stack must have keys. */
void fbx_bake(fbx_baker *baker, const fbx_stack *stack, scene_animation *into);

#endif
