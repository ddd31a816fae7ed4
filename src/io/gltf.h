/* Reads glTF 2.0, as JSON or GLB, trusting nothing in it. */
#ifndef SINEW_IO_GLTF_H
#define SINEW_IO_GLTF_H

#include "io/scene.h"

typedef enum gltf_parts {
    GLTF_MOTION,     /* nodes, skins and animations */
    GLTF_EVERYTHING, /* meshes, materials and images too */
    GLTF_MODEL       /* the same, to be rigged: a few vertices with no weight get some, and many are left with none */
} gltf_parts;

/* `path` names the file in errors; outside buffers are read from its folder or below, and refused if it is NULL.
 * It gives the nodes of the file's default scene, so their indices may differ from the document's, and it may add nodes
 * and meshes to undo a mirror. The scene may point into `whole`. Fails with a "gltf." or "json." code. */
scene *gltf_read(context *ctx, bytes whole, const char *path, gltf_parts parts);

typedef struct gltf_choice {
    bool (*wants)(const void *data, const char *name, uint32_t index, uint32_t count);
    const void *data;
} gltf_choice;

/* GLTF_MOTION, and much faster on a large pack: the animations that are not wanted keep only their names, and the
 * scene's document may be partial. */
scene *gltf_read_some(context *ctx, bytes whole, const char *path, const gltf_choice *choice);

#endif
