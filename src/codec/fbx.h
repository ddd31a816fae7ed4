/* Reads FBX through Assimp, which is loaded only when this is first called. */
#ifndef SINEW_CODEC_FBX_H
#define SINEW_CODEC_FBX_H

#include "codec/scene.h"

/* Nodes, animations, and one skin that gathers every mesh's bind pose. Fails with an "fbx." code, and as a failure of
 * the machine ("machine.assimp") if Assimp is not installed or this build was made without it. */
scene *fbx_read(context *ctx, bytes file, const char *path);

#endif
