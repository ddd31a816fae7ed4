/* The plane in which a model is most nearly its own mirror image. */
#ifndef SINEW_AUTORIG_MIRROR_H
#define SINEW_AUTORIG_MIRROR_H

#include "base/context.h"
#include "base/mesh.h"

/* Points spread evenly over a model's triangles, and a grid of how near to them each place is. */
typedef struct surface_samples {
    vec3 *points;
    uint32_t count;
    vec3 centre, axes[3]; /* the principal ones, the longest first */
    uint8_t *nearness;
} surface_samples;

/* In scratch memory. The model must have some area, and lie within half a unit of the origin along each axis. */
surface_samples mirror_sample(context *ctx, const mesh *model);
/* 0 if the plane through the samples' centre, moved along its normal by `offset`, mirrors them all; 1 if none. */
float mirror_error(const surface_samples *of, vec3 normal, float offset);
enum { MOST_MIRRORS = 4 };

typedef struct mirror {
    affine frame; /* its origin lies in the plane, its x is the normal, and its y is the likeliest up */
    float error;
} mirror;

/* Gives how many: one if the model is plainly symmetric, and otherwise the likeliest first. `up` and `front` are unit
 * vectors, or zero if they are not known. */
uint32_t mirror_find(const surface_samples *of, vec3 up, vec3 front, mirror found[MOST_MIRRORS]);

#endif
