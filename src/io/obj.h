/* Reads Wavefront OBJ, with its MTL files and their pictures. */
#ifndef SINEW_IO_OBJ_H
#define SINEW_IO_OBJ_H

#include "io/scene.h"

enum {
    OBJ_MOST_TRIANGLES = 4000000,
    OBJ_MOST_VERTICES = 3 * OBJ_MOST_TRIANGLES, /* and as many UVs and normals */
    OBJ_MOST_CORNERS = 4096,                    /* of one face */
    OBJ_MOST_NAMES = 4096                       /* of objects and groups, of materials, and of files */
};

/* One root node and mesh for each object or group that has faces, with a primitive for each material. Images hold
 * their files' bytes. Other files are read from the folder of `path` or below, and none if it is NULL; one that cannot
 * be used is a warning. Fails with an "obj." or "limit." code. */
scene *obj_read(context *ctx, bytes file, const char *path);

#endif
