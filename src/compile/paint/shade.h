/* The skin's layers, worked out for many points of one triangle at once. */
#ifndef SINEW_PAINT_SHADE_H
#define SINEW_PAINT_SHADE_H

#include "base/dispatch.h"
#include "compile/field/field.h"
#include "compile/model/mouth_style.h"

#include <string.h>

/* Where a vertex lies on a body whose head, limbs and digits are magnified, so that patterns are finer there. */
typedef struct lie {
    vec3 parts[3];       /* its position, split into the steps taken outward from, along and to the front of bones */
    float along, around; /* toward the head, and from the belly's middle */
    float fineness;      /* the magnification */
} lie;

/* What is known at each vertex and blended across a triangle. */
typedef struct traits {
    lie lie;
    float openness, dent, sculpted;
    mouth_marking mouth;
    float exposure;   /* 1 on the back and the limbs' outer sides; 0 where skin is thin and must bend */
    float solid;      /* 1 where it must not be seen through, round eyes and lips */
    vec2 in_membrane; /* as in a skin_mark */
    float masks[MOST_LAYERS];
} traits;

enum { MOST_STENCILS = 4 }; /* layers that others lie inside */

/* What only some skins have, and the others spend no time on. The glow's green and blue follow its red. */
enum { FINISH_METAL, FINISH_TRANSLUCENCY, FINISH_GLOW, FINISHES = FINISH_GLOW + 3 };

/* Up to this translucency light comes through, and above it the view too. */
static const float CLOUDY = 0.3f;
/* The share of its own colour that translucent matter gives off, to stand for light from behind. */
static const float LIGHT_THROUGH = 0.4f;
static const float LEAST_OPACITY = 0.15f; /* so that nothing vanishes */

static inline float opacity_at(float translucency)
{
    return 1 - (1 - LEAST_OPACITY) * greater(translucency - CLOUDY, 0) / (1 - CLOUDY);
}

/* A layer as the kernel takes it. */
typedef struct coat {
    const layer_spec *layer;
    vec3 scale, shift;  /* from a lie to a place in the pattern */
    vec3 colour, kept;  /* it paints `colour` plus `kept` times what is beneath */
    float paint, gloss; /* how fully the colour and the roughness cover */
    float relief;       /* as a share of the palette's */
    float shade;
    float presence;
    uint32_t stencil, inside; /* the stencil that it cuts, and the one that it is painted through; or NONE */
    float finish[FINISHES], finish_cover[FINISHES];
    bool has_finish;
    const shape **decals; /* the reliefs that it keeps to, if any */
    uint32_t decal_count;
} coat;

typedef struct palette {
    vec3 colour, mouth;
    float roughness;
    float size, relief; /* the body's, and the most that all coats together can stand out */
    coat coats[MOST_LAYERS];
    uint32_t coat_count;
    bool crisp; /* masks have hard edges, and nothing is ragged */
    float finish[FINISHES];
    bool has_metal, glows, is_clear; /* anywhere on the skin; what is translucent glows */
} palette;

enum { SPAN_STEP = 8 }; /* weights are written this many at a time, and may run over by as many */

/* One triangle's corners, and the weights of the second and third at each of `field.count` points. */
typedef struct shade_batch {
    vec3 positions[3], normals[3], tangents[3];
    const traits *traits[3];
    float pitch; /* the distance between points; a pattern too fine for it is painted as its mean */
    float second[FIELD_BATCH + SPAN_STEP], third[FIELD_BATCH + SPAN_STEP];
    field_batch field;
    float colour[3][FIELD_BATCH], roughness[FIELD_BATCH], height[FIELD_BATCH], occlusion[FIELD_BATCH];
    float finish[FINISHES][FIELD_BATCH], opacity[FIELD_BATCH]; /* only if the palette has a finish */
    /* From shade_texels, with red in the low byte. A form is a height over the two low bytes of a normal. */
    int32_t colours[FIELD_BATCH], finishes[FIELD_BATCH], forms[FIELD_BATCH];
    int32_t glows[FIELD_BATCH], opacities[FIELD_BATCH];
} shade_batch;

static inline bool palette_has_finish(const palette *of)
{
    return of->has_metal || of->glows;
}

/* From four bytes a texel to three. Each fourth byte is overwritten by the next texel. */
static inline void put_texels(uint8_t *to, const int32_t *packed, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++, to += 3)
        memcpy(to, packed++, 4);
    memcpy(to, packed, 3);
}

/* How fully the coat's reliefs cover each of the batch's points. False, with nothing written, if none is near. */
bool decals_cover(const coat *of, const shade_batch *batch, float cover[FIELD_BATCH]);

/* Needs the field's creases. */
DECLARE_KERNEL(void, shade_points, (const palette *paints, shade_batch *batch));
/* Probes the field, shades and encodes. */
DECLARE_KERNEL(void, shade_texels, (const palette *paints, const field *form, shade_batch *batch));

/* A texel's steepness is this times the root of the palette's relief over its pitch. */
enum { STEEPNESS_STEPS = 10 };
/* Tilts a row's normals by the slope of its heights. The rows round it are read too; a form of 0 is outside all
 * charts. */
DECLARE_KERNEL(void, shade_relief, (const int32_t *forms, const uint8_t *steepness, uint32_t side, uint8_t *normals));

#endif
