/* What the files that ease weights share. */
#ifndef SINEW_RIG_EASING_H
#define SINEW_RIG_EASING_H

#include "compile/model/strain_kernel.h"
#include "geom/adjacency.h"

typedef struct easing {
    const body *body;
    const skin *skin;
    weights *weights;
    adjacency around;
    const uint32_t *twins;   /* for each vertex, its mirror image: itself on the midline, or NONE */
    const bone_poses *bones; /* in the poses of the range of motion */
    point_poses *posed;      /* for each vertex */
    bool *is_posed;
    float *stretches; /* for each triangle, as last measured */
    void (*skin_point)(const bone_poses *bones, const weights *bound, vec3 point, point_poses *out);
    float (*stretch)(const vec3 before[3], const point_poses *const after[3], float *each);
    float **shares;   /* for each vertex that has been eased, one for each bone */
    float **pulls;    /* this round's sum of pulls, with their total strength after the last bone's */
    float margin;     /* how much less stretch a coarse skin allows, to leave the finer one some room */
    uint32_t *stamps; /* the round in which a triangle was last listed */
} easing;

static inline void add_shares(float *shares, const weights *from, float times)
{
    for (uint32_t k = 0; k < 4; k++)
        shares[from->bones[k]] += times * from->shares[k];
}

/* ease.c */
weights *easing_run(context *ctx, const body *of, const skin *on, const weights *bound, const bone_poses *poses,
                    float margin);
bool easing_is_pinned(const easing *work, uint32_t v);
/* The bone whose flesh the vertex is. */
uint32_t easing_owner(const easing *work, uint32_t v);
bool easing_may_hold(const body *of, uint32_t owner, uint32_t b, vec3 point);

/* ease_measure.c */
/* Fills in `stretches` for the listed triangles. */
void easing_measure(context *ctx, const easing *work, const uint32_t *listed, uint32_t count);
/* No item may touch what another does. */
void easing_each(context *ctx, const easing *work, void (*each)(const easing *work, uint32_t item),
                 const uint32_t *items, uint32_t count);

/* ease_mirror.c */
const uint32_t *easing_find_twins(context *ctx, const skin *on);
void easing_copy_to_twin(const easing *work, uint32_t v);
/* Adds to a midline vertex's pulls those that the right side would give it. */
void easing_mirror_pulls(const body *of, float *pulls);
/* True for a vertex on the right that takes its twin's weights. */
static inline bool easing_is_copy(const easing *work, uint32_t v)
{
    return work->twins[v] != NONE && work->skin->mesh.positions[v].x < 0;
}

/* ease_coarse.c: false if the skin is coarse enough itself. */
bool easing_start_from_coarser(context *ctx, const easing *work);

#endif
