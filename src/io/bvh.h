/* Reads Biovision motion capture. */
#ifndef SINEW_IO_BVH_H
#define SINEW_IO_BVH_H

#include "io/scene.h"

/* The nodes' pose is the offsets unturned, and there is one unnamed animation. Fails with a "bvh." code,
 * and reports a warning if the count of frames is not that of the rows. */
scene *bvh_read(context *ctx, bytes file, const char *path);

#endif
