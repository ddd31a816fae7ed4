/* Reads the body that another maker's rig stands for. */
#ifndef SINEW_RETARGET_SKELETON_H
#define SINEW_RETARGET_SKELETON_H

#include "compile/anatomy/layout.h"
#include "io/scene.h"

/* For a scene that was read with its meshes. Each `node` is one of the scene's and appears once, and places are those
 * of bind_worlds, turned by `to_front`. Fails at `asked_at` with "skeleton.no_creature" or "limit.joints". */
layout skeleton_read(context *ctx, const scene *file, place asked_at);

#endif
