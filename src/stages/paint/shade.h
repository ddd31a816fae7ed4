/* The skin's layers, worked out for many points at once. Patterns live in space, so no seam can show. */
#ifndef SINEW_STAGES_PAINT_SHADE_H
#define SINEW_STAGES_PAINT_SHADE_H

#include "base/dispatch.h"
#include "field/field.h"
#include "model/spec.h"

/* What is known at each vertex and blended across a triangle; a mask for each layer follows. */
enum {
    TRAIT_OPENNESS,
    TRAIT_MOUTH,
    TRAIT_THROAT,
    TRAIT_SCULPTED,
    TRAIT_MASKS,
    MOST_TRAITS = TRAIT_MASKS + MOST_LAYERS
};

typedef struct coat {
    pattern pattern;
    region where;
    vec3 scale, shift; /* from a place on the body to a place in the pattern */
    vec3 across;       /* the axis that stripes repeat along */
    vec3 colour;
    float tint, gloss; /* how fully the colour and the roughness cover */
    float roughness, cover, soft, patchy;
    float relief; /* in the body's lengths */
} coat;

typedef struct palette {
    vec3 colour, mouth;
    float roughness;
    coat coats[MOST_LAYERS];
    uint32_t coat_count;
} palette;

typedef struct shade_batch {
    field_batch field;
    float normal[3][FIELD_BATCH]; /* in: the mesh's; out: with the field's form and the relief */
    float traits[MOST_TRAITS][FIELD_BATCH];
    uint32_t active; /* a bit for each coat whose mask is not 0 throughout */
    float colour[3][FIELD_BATCH], roughness[FIELD_BATCH], occlusion[FIELD_BATCH];
} shade_batch;

/* One triangle's corners, and the weights of the second and third at each texel. */
typedef struct texel_run {
    vec3 positions[3], normals[3], tangents[3];
    const float *traits[3];
    float second[FIELD_BATCH], third[FIELD_BATCH];
    int32_t packed[3][FIELD_BATCH]; /* out: a texel of each map, red in the low byte */
} texel_run;

/* The field must have been probed. */
DECLARE_KERNEL(void, shade_points, (const palette *paints, shade_batch *batch));
/* Blends the corners, probes the field, shades, and encodes `batch->field.count` texels. */
DECLARE_KERNEL(void, shade_texels, (const palette *paints, const field *form, texel_run *run, shade_batch *batch));

#endif
