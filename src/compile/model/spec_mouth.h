/* The records of a mouth. */
#ifndef SINEW_MODEL_SPEC_MOUTH_H
#define SINEW_MODEL_SPEC_MOUTH_H

#include "compile/model/spec_records.h"

typedef struct teeth_spec {
    origin from;
    uint32_t count, rows;
    names pattern;
    float size, lean, uneven, reach, wear;
} teeth_spec;

typedef enum mouth_kind {
    MOUTH_LIPPED,
    MOUTH_LIPLESS,
    MOUTH_SCALED,
    MOUTH_BEAKED,
    MOUTH_FLEWED,
    MOUTH_MANDIBLED,
    MOUTH_KINDS
} mouth_kind;

typedef struct mouth_spec {
    origin from;
    uint32_t kind;
    vec3 rim_colour;
    float hinge_depth, opening_depth, height, tilt, droop, gape, lips, tongue, jaw, rim;
    teeth_spec upper_teeth, lower_teeth;
} mouth_spec;

#endif
