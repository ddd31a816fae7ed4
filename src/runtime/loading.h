/* The steps from an asset to a creature, in their order. */
#ifndef SINEW_RUNTIME_LOADING_H
#define SINEW_RUNTIME_LOADING_H

#include "base/text.h"
#include "runtime/creature.h"

typedef struct loading {
    context *ctx;
    const asset *from;
    sinew_creature *made;
    place at;
} loading;

/* Fails if the baked clips, the bones or the meshes would be more than a game should hold. */
void load_refuse_large(const loading *work);
void load_skeleton(const loading *work);
void load_looks(const loading *work);
void load_clips(const loading *work);

/* Finds the soles, and how it stands. */
void measure_body(context *ctx, sinew_creature *of);
/* Traces the feet through each gait, and finds each mode's clip. */
void measure_gaits(const loading *work);
/* Joins the clips by their `from` and `to`, once the modes are known. */
void load_graph(const loading *work);
/* Makes the solids and hulls that limbs and the ragdoll collide by. */
void measure_flesh(context *ctx, sinew_creature *of);

/* A copy that lasts as long as the creature. */
#define KEEP_COPY(work, from, count) load_copy(work, from, (count) * sizeof *(from))
void *load_copy(const loading *work, const void *from, size_t size) __attribute__((returns_nonnull));

/* Fur is no part of a body's size, and may brush the ground. */
static inline bool mesh_is_solid(const sinew_mesh *of)
{
    return !text_equal(of->name, "fur");
}

#endif
