/* The records of a mouth. */
#ifndef SINEW_MODEL_SPEC_MOUTH_H
#define SINEW_MODEL_SPEC_MOUTH_H

#include "compile/model/spec_records.h"

typedef struct teeth_spec {
    origin from;
    uint32_t count;
    names pattern;
    float size, lean, uneven, reach;
} teeth_spec;

typedef struct mouth_spec {
    origin from;
    float hinge_depth, opening_depth, height, tilt, droop, gape, lips, tongue;
    teeth_spec upper_teeth, lower_teeth;
} mouth_spec;

#endif
