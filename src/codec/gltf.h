/* Reads glTF 2.0, as JSON or GLB, trusting nothing in it. */
#ifndef SINEW_CODEC_GLTF_H
#define SINEW_CODEC_GLTF_H

#include "model/scene.h"

typedef enum gltf_parts {
    GLTF_MOTION,    /* nodes, skins and animations */
    GLTF_EVERYTHING /* meshes, materials and images too */
} gltf_parts;

/* `path` names the file in errors; outside buffers are read from its folder or below, and refused if it is NULL.
 * The scene may point into `whole`. Fails with a "gltf." or "json." code. */
scene *gltf_read(context *ctx, bytes whole, const char *path, gltf_parts parts);

#endif
