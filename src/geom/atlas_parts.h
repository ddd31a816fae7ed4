/* What the atlas's own files share. A group of triangles is split until each patch lies flat; the flat patches, or
 * charts, are then packed. */
#ifndef SINEW_GEOM_ATLAS_PARTS_H
#define SINEW_GEOM_ATLAS_PARTS_H

#include "geom/atlas.h"

/* One triangle of the mesh. Its flat shape is (0, 0), (base, 0), apex, fattened if the triangle is a sliver. */
typedef struct atlas_face {
    vec3 normal, smooth_normal, centre;
    float area, base; /* lengths are in mean edges of the mesh, times the group's density */
    vec2 apex;
    float sides[3];
} atlas_face;

/* Triangles with a numbering of their own. */
typedef struct atlas_patch {
    uint32_t count, vertex_count;
    const uint32_t *triangles; /* each one's number in the mesh */
    const uint32_t *corners;   /* three a triangle */
    const uint32_t *across;    /* for each corner: the triangle over the edge that starts there, or NONE */
} atlas_patch;

typedef struct atlas_edge {
    uint32_t from, to;
} atlas_edge;

/* A patch laid flat, anticlockwise with y up. */
typedef struct atlas_chart {
    atlas_patch patch;
    vec2 *points; /* for each vertex */
    atlas_edge *rim;
    uint32_t rim_count;
    float area;
} atlas_chart;

typedef struct atlas_patches {
    atlas_patch *items;
    uint32_t count;
} atlas_patches;

static inline uint32_t atlas_next_corner(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* Twice the area of a triangle; positive if it is anticlockwise with y up. */
static inline float atlas_turn(vec2 a, vec2 b, vec2 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* The whole mesh as one patch, in scratch memory. */
atlas_patch atlas_patch_of(context *ctx, const atlas_input *input);

/* The connected runs of equal labels, in scratch memory. Each is numbered in a sweep from one end, so that
 * neighbouring vertices have close numbers. */
atlas_patches atlas_patch_divide(context *ctx, const atlas_patch *whole, const uint32_t *labels);

/* Two or more smaller patches, in scratch memory, from one with two or more triangles. With `by_length` the cut runs
 * across the patch's longest direction; otherwise it goes where it does most to flatten it. */
atlas_patches atlas_split(context *ctx, const atlas_face *faces, const atlas_patch *patch, bool by_length);

/* Lays a connected patch flat, in scratch memory. False if it would fold, overlap or stretch too much; a lone triangle
 * always lies flat. `facing` is the patch's mean unit normal. */
bool atlas_flatten(context *ctx, const vec3 *positions, const uint32_t *mesh_corners, const atlas_face *faces,
                   const atlas_patch *patch, vec3 facing, atlas_chart *chart);

/* Turns, scales and moves each chart's points to texels, with y down. */
void atlas_pack(context *ctx, const atlas_input *input, atlas_chart *charts, uint32_t count);

#endif
