/* Carries parts of one glTF into another that is being written. Only the data that is asked for goes along. */
#ifndef SINEW_IO_GLTF_COPY_H
#define SINEW_IO_GLTF_COPY_H

#include "io/glb_writer.h"
#include "io/gltf_data.h"

typedef struct gltf_copier {
    gltf_file from;
    glb_writer *to;
    uint32_t *views, *accessors; /* the new index of each, plus one */
} gltf_copier;

gltf_copier copier_open(context *ctx, bytes file, const char *path, glb_writer *to);
/* Gives the new index of the accessor that `index` refers to. */
uint32_t copier_accessor(gltf_copier *with, const json *index);
/* The same for keys and matrices, which may have no stride, though some exporters give them one. */
uint32_t copier_packed_accessor(gltf_copier *with, const json *index);
/* Writes members whose values are accessors, as a primitive's attributes are, but for those that start with one of
 * `skipped`, which ends with NULL. */
void copier_attributes(gltf_copier *with, const json *attributes, const char *const *skipped);
/* What a primitive says besides its data: its material, its variants and its extras. */
void copier_primitive_looks(gltf_copier *with, const json *primitive);
/* The asset's credits, the materials with all that they use, and the lists of extensions. */
void copier_looks(gltf_copier *with);

#endif
