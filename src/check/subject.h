/* An asset's skinned meshes as welded surfaces: what the checks pose and measure. */
#ifndef SINEW_CHECK_SUBJECT_H
#define SINEW_CHECK_SUBJECT_H

#include "anim/sample.h"

enum { SUBJECT_MOST_TRIANGLES = 1000000, SUBJECT_MOST_JOINTS = 4096 };

/* Numbers past this many metres would overflow when squared and summed. */
#define SUBJECT_FARTHEST 1e7f

typedef enum layer {
    LAYER_SKIN,
    LAYER_PIECES,
    LAYER_MEMBRANE,
    LAYER_TONGUE,
    LAYER_GEAR,
    LAYER_LIDS,
    LAYER_COUNT
} layer;

typedef struct bound_vertex {
    vec3 position;
    layer layer;
    struct weights weights;
} bound_vertex;

typedef struct facet {
    uint32_t corners[3];
} facet;

typedef struct facet_list {
    facet *items;
    uint32_t count;
} facet_list;

/* Vertices that stand in a row, are of one layer and are led by one bone. */
typedef struct vertex_run {
    layer layer;
    uint32_t bone, first, count;
} vertex_run;

typedef struct subject {
    const asset *asset;
    bool has_skin_mesh; /* else every skinned mesh but the pieces counts as skin */
    bound_vertex *vertices;
    vertex_run *runs;
    facet_list facets[LAYER_COUNT];
    uint32_t vertex_count, run_count;
} subject;

/* Fails if the asset has no skinned triangle, or is past a limit. */
subject subject_of_asset(context *ctx, const asset *from);

/* LAYER_COUNT for a mesh that is not skinned. */
layer subject_layer_of(const subject *of, const asset_mesh *mesh);

/* For each vertex, which connected part of the layer it is in, or NONE. Parts are numbered as the facets meet them. */
uint32_t *subject_parts(context *ctx, const subject *of, layer which, uint32_t *part_count);

static inline uint32_t subject_lead(const subject *of, uint32_t vertex)
{
    return of->vertices[vertex].weights.bones[0];
}

/* NULL for NONE. */
const char *subject_bone_name(const subject *of, uint32_t bone);
/* True if the bone's name holds one of the lower-case words, in either case. The list ends with NULL. */
bool subject_is_named(const subject *of, uint32_t bone, const char *const *words);
/* A user's own rig has names of its own. */
bool subject_is_foot(const asset *of, uint32_t bone);

#endif
