/* The styles that any grown creature can take, and the numbers that make one. They are read from library/styles, and
 * read/style_keys.c says what each means. The natural style has none: its record has no name, and is all zeros. */
#ifndef SINEW_MODEL_SPEC_STYLE_H
#define SINEW_MODEL_SPEC_STYLE_H

#include "compile/model/spec_body.h"

typedef enum art_style { STYLE_NATURAL, STYLE_TOON, STYLE_FACETED } art_style;

typedef struct body_style {
    origin from;
    float length, trunk_girth, neck_length, neck_girth, girth, fullness, thinnest;
    float end_length, end_girth, digit_length, digit_girth, blend;
} body_style;

typedef struct head_style {
    origin from;
    float to_trunk, neckless, roundness, snout, lips, grin;
    vec2 growth;
} head_style;

typedef struct eye_style {
    origin from;
    float growth, largest, open, slant, brow, sink, gaze, iris, pupil, catchlight;
    uint32_t most;
    vec3 white;
} eye_style;

typedef struct piece_style {
    origin from;
    float count, teeth, length, width, blunt, uneven;
} piece_style;

typedef struct paint_style {
    origin from;
    float lift, saturation, faintest, finest, pattern_size;
    vec2 roughness;
} paint_style;

typedef struct facet_style {
    origin from; /* it has no name in a style that is shaded smooth */
    float piece_share, triangles_a_digit, coarse_below;
} facet_style;

typedef struct style_spec {
    origin from;
    uint32_t triangles, texture;
    body_style body;
    head_style head;
    eye_style eyes;
    piece_style pieces;
    paint_style paint;
    facet_style facets;
    /* These follow from the budget. */
    bool coarse;  /* eyes have no sockets, mouths a plain lining, and pieces a plain outline */
    bool mittens; /* digits share one skin */
} style_spec;

/* A thumb, a hind toe, a pincer's two halves and the rays of a wing or a web keep their own skins. */
static inline bool digit_joins_mitten(const limb_spec *on, const digit_spec *digit)
{
    return on->digits.count > 2 && !on->membrane.from.name && digit->roll == 0 && fabsf(digit->splay) < 90;
}

#endif
