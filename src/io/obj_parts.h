/* What the files of the OBJ reader share. */
#ifndef SINEW_IO_OBJ_PARTS_H
#define SINEW_IO_OBJ_PARTS_H

#include "io/obj.h"
#include "io/obj_text.h"

typedef struct obj_corner {
    uint32_t position, uv, normal; /* the last two may be NONE */
} obj_corner;

typedef struct obj_face {
    uint32_t first, count;   /* corners */
    uint32_t part, material; /* the material may be NONE */
} obj_face;

/* The scale and the offset that an MTL gives its colour map. */
typedef struct obj_mapping {
    vec2 scale, offset;
} obj_mapping;

typedef struct obj_file {
    obj_text text;
    LIST(vec3) positions, normals;
    LIST(vec3) colours; /* as written, with x below 0 for none; it may stop short of the positions */
    LIST(vec2) uvs;
    LIST(obj_corner) corners;
    LIST(obj_face) faces;
    uint32_t triangle_count;
    LIST(const char *) part_names;
    obj_names materials, libraries;
    obj_mapping *mappings; /* for each material */
} obj_file;

/* Fills the scene's materials and images, and the file's mappings. */
void obj_read_materials(obj_file *file, scene *into);
/* Fills the scene's nodes and meshes. */
void obj_make_meshes(const obj_file *file, scene *into);

/* Cuts a polygon, which may be concave, into count - 2 triangles of its corners' numbers. Takes what it spends from
 * `effort`, and is false if that runs out. */
bool obj_cut_polygon(context *ctx, const vec3 *points, uint32_t count, uint32_t *triangles, uint64_t *effort);

#endif
