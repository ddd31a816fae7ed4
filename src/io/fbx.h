/* Reads the skeleton and motion of binary and text FBX, from FBX 2011 on.
 *
 *     records (binary, text) -> objects -> nodes -> curves and layers -> local transforms -> baked keys
 */
#ifndef SINEW_IO_FBX_H
#define SINEW_IO_FBX_H

#include "io/scene.h"

/* Says which of a file's `count` clips are worth baking. The others keep only their names. */
typedef struct fbx_choice {
    bool (*wants)(const void *data, const char *name, uint32_t index, uint32_t count);
    const void *data;
} fbx_choice;

/* Node 0 is the root, one skin gathers the bind pose, and a left-handed file is mirrored. Each stack that has keys is
 * an animation whose time 0 is the stack's start. Its channels have more keys than the file, so the first only holds
 * the root still, at the times of the file's own. A NULL choice wants every clip. Fails with an "fbx." or "limit."
 * code, and may report a warning. */
scene *fbx_read(context *ctx, bytes file, const char *path, const fbx_choice *choice);

#endif
