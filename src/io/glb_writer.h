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
} glb_view;

typedef struct glb_accessor {
    glb_array array;
    uint32_t view;
    size_t offset;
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
/* glb_materials.c. Writes the materials, with their textures, samplers and images. */
void glb_put_materials(glb_writer *to, const asset *of);
/* Writes the accessors, views and buffer, closes the object, and gives the file. */
bytes glb_finish(glb_writer *from);

#endif
