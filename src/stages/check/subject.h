/* A GLB's skinned meshes as welded surfaces: what the checks pose and measure. */
#ifndef SINEW_CHECK_SUBJECT_H
#define SINEW_CHECK_SUBJECT_H

#include "codec/scene.h"

enum { SUBJECT_MOST_TRIANGLES = 1000000, SUBJECT_MOST_JOINTS = 4096, SUBJECT_MOST_NODES = 16384 };

/* Numbers past this many metres would overflow when squared and summed. */
#define SUBJECT_FARTHEST 1e7f

typedef enum layer { LAYER_SKIN, LAYER_PIECES, LAYER_MEMBRANE, LAYER_TONGUE, LAYER_COUNT } layer;

typedef struct joint_bind {
    uint32_t node;
    affine inverse;
} joint_bind;

typedef struct bound_vertex {
    vec3 position;
    uint16_t layer, pull_count; /* at least one pull */
    uint16_t binds[4];          /* the greatest share first */
    float shares[4];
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
    uint32_t node, first, count;
} vertex_run;

typedef struct subject {
    const scene *scene;
    bool has_skin_node;   /* else every skinned mesh but the pieces counts as skin */
    uint32_t *joints;     /* the nodes that some mesh is bound to, each once */
    joint_bind *binds;    /* the joints of each skin in turn, and then the socket's */
    uint32_t socket_bind; /* holds a point to HeadSocket; NONE without one */
    bound_vertex *vertices;
    vertex_run *runs;
    facet_list facets[LAYER_COUNT];
    uint32_t joint_count, bind_count, vertex_count, run_count;
} subject;

/* Fails if the scene has no skinned triangle, or is past a limit. */
subject subject_make(context *ctx, const scene *from);

/* LAYER_COUNT for a node that shows no skinned mesh. */
layer subject_layer_of(const subject *of, uint32_t node);

/* For each vertex, which connected part of the layer it is in, or NONE. Parts are numbered as the facets meet them. */
uint32_t *subject_parts(context *ctx, const subject *of, layer which, uint32_t *part_count);

static inline uint32_t subject_lead(const subject *of, uint32_t vertex)
{
    return of->binds[of->vertices[vertex].binds[0]].node;
}

/* For a long loop of cheap steps, counted by `nth`: a few thousand take well under a millisecond. */
static inline void heed_cancel_at(context *ctx, size_t nth)
{
    enum { STEPS_BETWEEN = 4096 };
    if (nth % STEPS_BETWEEN == STEPS_BETWEEN - 1)
        context_heed_cancel(ctx);
}

/* NULL for NONE. */
const char *subject_node_name(const subject *of, uint32_t node);
/* True if the node's name holds one of the lower-case words, in either case. The list ends with NULL. */
bool subject_is_named(const subject *of, uint32_t node, const char *const *words);

#endif
