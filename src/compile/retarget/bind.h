/* The pose in which a file's meshes are bound, and their skin in it. */
#ifndef SINEW_RETARGET_BIND_H
#define SINEW_RETARGET_BIND_H

#include "compile/anatomy/tree.h"
#include "io/scene.h"

/* Each node's matrix in that pose, in the scene's world as the skinned mesh stands there. A vertex is where any of its
 * joints' matrices, times that joint's inverse bind matrix, puts it. NULL if no skin says how it is bound. In scratch
 * memory. */
affine *bind_worlds(context *ctx, const scene *file);
/* Gives the tree the vertices of the file's meshes, or an even share of very many. In scratch memory. */
void bind_sample_skin(context *ctx, const scene *file, joint_tree *into);

#endif
