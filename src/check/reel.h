/* A reel is eight frames side by side: every number is a strip of eight, one a frame. Vector lanes then run across
 * frames, so skinning gathers nothing and one walk of the tree answers a question for all eight. */
#ifndef SINEW_CHECK_REEL_H
#define SINEW_CHECK_REEL_H

#include "base/dispatch.h"
#include "check/subject.h"

enum { REEL_FRAMES = 8, LEAF_FACETS = 8 };

typedef struct strip {
    float at[REEL_FRAMES];
} strip;

/* One point through the frames. */
typedef struct trail {
    strip x, y, z;
} trail;

typedef struct trail_box {
    trail low, high;
} trail_box;

typedef struct trail_matrix {
    trail x, y, z, origin;
} trail_matrix;

/* Nodes stand in depth-first order, so a node's first child follows it, and the second is that child's `after`. */
typedef struct tree_node {
    uint32_t after;        /* the first node that is not under this one */
    uint32_t first, count; /* a leaf's facets; the count is 0 for a branch */
} tree_node;

/* Groups of nearby facets, chosen once at rest. Each reel fits its own boxes round them. */
typedef struct facet_tree {
    facet *facets;
    tree_node *nodes;
    uint32_t facet_count, node_count;
} facet_tree;

/* A facet with its shape at rest. Of its posed edges u and v, u * along and v * across - u * shear are what became
 * of two unit lengths that were square to each other. */
typedef struct strain_facet {
    uint32_t corners[3];
    float along, across, shear;
    float area;
} strain_facet;

/* Squares of the factors by which lengths have changed. */
typedef struct strain_range {
    strip least, most;
} strain_range;

/* A ray or a distance walks the tree, so a loop of them heeds a cancel this often. */
enum { RAYS_A_HEED = 256 };

typedef struct reel {
    const struct reel_kernels *kernels;
    const facet_tree *tree;
    trail_matrix *matrices; /* for each bone */
    trail *points;          /* for each vertex */
    trail_box *run_boxes, *tree_boxes;
} reel;

typedef struct reel_kernels {
    void (*skin)(const trail_matrix *matrices, const bound_vertex *vertices, uint32_t count, trail *points);
    void (*bound)(const trail *points, uint32_t count, trail_box *box);
    /* Writes each facet's greatest stretch, squared, to `each` unless it is NULL. Up to `known` facets may be
     * looked ahead at. */
    void (*strain)(const trail *points, const strain_facet *facets, uint32_t count, uint32_t known, strip *each,
                   strain_range *all);
    void (*fit_tree)(const reel *to);
    /* For each point, a bit for each frame in which it is inside the skin, by the winding number along +X or -X.
     * Quickest when points that follow each other lie close together. */
    void (*inside)(const reel *of, const trail *points, uint32_t count, bool leftward, uint32_t *frames);
    /* The height of the centre of the volume that the facets enclose. */
    void (*centre_height)(const trail *points, const facet *facets, uint32_t count, strip *heights);
} reel_kernels;

DECLARE_KERNEL(const reel_kernels *, reel_kernels, (void));

static inline vec3 trail_at(const trail *of, uint32_t lane)
{
    return v3(of->x.at[lane], of->y.at[lane], of->z.at[lane]);
}

static inline void trail_set(trail *of, uint32_t lane, vec3 point)
{
    of->x.at[lane] = point.x;
    of->y.at[lane] = point.y;
    of->z.at[lane] = point.z;
}

/* The square of the distance from a point to the box in one frame. */
static inline float trail_box_gap(const trail_box *box, uint32_t lane, vec3 point)
{
    vec3 under = v3_sub(trail_at(&box->low, lane), point);
    vec3 over = v3_sub(point, trail_at(&box->high, lane));
    return square(greater(greater(under.x, over.x), 0)) + square(greater(greater(under.y, over.y), 0)) +
           square(greater(greater(under.z, over.z), 0));
}

/* Skins the subject in scratch memory. */
reel reel_make(context *ctx, const subject *of, const sampled_pose poses[REEL_FRAMES]);
/* Readies the reel for questions about the skin's inside and distance. */
void reel_fit_tree(context *ctx, reel *to, const facet_tree *tree);
/* The kernel `inside`, for any number of points. */
void reel_inside(context *ctx, const reel *of, const trail *points, uint32_t count, bool leftward, uint32_t *frames);
/* From a point to the skin in one frame. Once that is known to be under `enough`, gives any such figure. */
float reel_distance(const reel *of, uint32_t lane, vec3 point, float enough);

facet_tree facet_tree_make(context *ctx, const facet_list *of, const vec3 *points);

#endif
