/* The styles that any grown creature can take, and the numbers that make one. */
#ifndef SINEW_MODEL_SPEC_STYLE_H
#define SINEW_MODEL_SPEC_STYLE_H

#include "compile/model/spec_records.h"

typedef enum art_style { STYLE_NATURAL, STYLE_TOON, STYLE_FACETED } art_style;

typedef struct style_spec {
    origin from;
} style_spec;

#endif
