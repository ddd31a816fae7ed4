/* The pose in which an FBX file's meshes were bound to its skeleton. */
#ifndef SINEW_IO_FBX_BIND_H
#define SINEW_IO_FBX_BIND_H

#include "io/fbx_nodes.h"

/* One skin, whose matrices start from the world. It has no joints if the file has neither clusters nor bind poses. */
scene_skin fbx_bind_read(const fbx_tree *tree);

#endif
