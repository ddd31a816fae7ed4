/* The records that paint a body. */
#ifndef SINEW_MODEL_SPEC_LOOK_H
#define SINEW_MODEL_SPEC_LOOK_H

#include "compile/model/spec_records.h"

typedef enum pattern {
    PATTERN_PLAIN,
    PATTERN_MOTTLING,
    PATTERN_VEINS,
    PATTERN_STRIPES,
    PATTERN_SPOTS,
    PATTERN_SCALES,
    PATTERN_SHINGLES,
    PATTERN_PLATES,
    PATTERN_WARTS,
    PATTERN_WRINKLES,
    PATTERN_SCARS,
    PATTERN_GRAIN,
    PATTERN_CRACKS
} pattern;

typedef enum region {
    REGION_ALL,
    REGION_BELLY,
    REGION_UNDERSIDE,
    REGION_BACK,
    REGION_HOLLOW,
    REGION_RIDGE,
    REGION_JOINTS,
    REGION_TIPS,
    REGION_FACE,
    REGION_TRUNK,
    REGION_PIECES,
    REGION_LIPS,
    REGION_EYES,
    REGION_MEMBRANE,
    REGION_HEM,
    REGION_SPINE,
    REGION_EXTREMITIES,
    REGIONS
} region;

typedef enum colour_source { SOURCE_BENEATH, SOURCE_SKIN, SOURCE_ACCENT } colour_source;

/* For each control of the anatomy, the values at which a layer is absent and whole. */
typedef struct when_spec {
    origin from;
    vec2 muscle, fat, gaunt, age;
} when_spec;

typedef struct layer_spec {
    origin from;
    const char *like, *inside;
    uint32_t pattern, where, except, source;
    names parts;
    vec3 colour, tint, stretch;
    float size, cover, soft, strength, roughness, relief, shade, patchy, grade;
    vec3 emissive;
    float metallic, translucency;
    when_spec when;
    const char *limb;       /* the one that brought it, or NULL */
    const float *under_fur; /* if it is an undercoat, its mask at each vertex of the closed skin */
} layer_spec;

enum { MOST_LAYERS = 40 };

typedef struct skin_spec {
    origin from;
    vec3 colour, accent, mouth;
    float roughness;
    vec3 emissive;
    float metallic, translucency;
    LIST(layer_spec) layers;
} skin_spec;

typedef struct material_spec {
    origin from;
    const char *like;
    vec3 colour, root_colour;
    float roughness, rings, streaks, iris;
    vec2 pupil;
    vec3 emissive;
    float metallic, translucency;
} material_spec;

#endif
