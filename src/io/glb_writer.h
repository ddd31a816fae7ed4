/* Gathers a GLB's binary chunk, with the views and accessors that describe it. Assumes a little-endian machine. */
#ifndef SINEW_IO_GLB_WRITER_H
#define SINEW_IO_GLB_WRITER_H

#include "asset/asset.h"
#include "io/json_writer.h"

typedef enum glb_component { GLB_BYTE = 5121, GLB_SHORT = 5123, GLB_INT = 5125, GLB_FLOAT = 5126 } glb_component;
typedef enum glb_target { GLB_ANY = 0, GLB_VERTICES = 34962, GLB_INDICES = 34963 } glb_target;

typedef struct glb_array {
    const void *data; /* must last until glb_finish */
    uint32_t count, width;
    glb_component component;
    glb_target target;
    bool bounded; /* floats whose least and greatest are written out */
} glb_array;

typedef struct glb_view {
    glb_target target;
    size_t offset, size;
    const json *written; /* here and below: its entry in the file that it is copied from, or NULL */
} glb_view;

typedef struct glb_accessor {
    glb_array array;
    uint32_t view;
    size_t offset;
    const json *written;
    uint32_t sparse_views[2]; /* of a copied one's indices and values */
} glb_accessor;

typedef struct glb_block {
    bytes content;
    size_t offset;
} glb_block;

/* Start with {.json.ctx = ctx}, and open the outermost object. */
typedef struct glb_writer {
    json_writer json;
    LIST(glb_view) views;
    LIST(glb_accessor) accessors;
    LIST(glb_block) blocks;
    size_t size;
    bool view_is_open; /* arrays with no target share the last view */
} glb_writer;

uint32_t glb_add_view(glb_writer *to, bytes content);
uint32_t glb_add_accessor(glb_writer *to, glb_array array);
/* With the copyright and extras of another file's "asset", which may be NULL. */
void glb_put_credits(glb_writer *to, const json *other);
/* asset_write.c. The first writes those that the mesh has, into an object that is open. */
void glb_put_attributes(glb_writer *to, const asset_mesh *of, uint32_t bone_count);
uint32_t glb_add_indices(glb_writer *to, const asset_mesh *of);
/* The nodes, the scene, the skin and the clips. Of each mesh it reads only the name. */
void glb_put_rig(glb_writer *to, const asset *of);
/* These three write into a list that is open. */
void glb_put_clip(glb_writer *to, const struct skeleton *rig, const asset_clip *clip);
void glb_put_samplers(glb_writer *to, const asset_clip *clip);
void glb_put_channels(json_writer *to, const asset_clip *clip, uint32_t first_sampler);
/* glb_materials.c. Writes the materials, with their textures, samplers and images. */
void glb_put_materials(glb_writer *to, const asset *of);
/* Writes the accessors, views and buffer, closes the object, and gives the file. */
bytes glb_finish(glb_writer *from);

#endif
