/* The records of spikes, horns and plates. */
#ifndef SINEW_MODEL_SPEC_PIECES_H
#define SINEW_MODEL_SPEC_PIECES_H

#include "compile/model/spec_records.h"

enum { MOST_TINES = 6 };

typedef struct tines_spec {
    origin from;
    uint32_t count;
    vec2 along, length;
    float angle, turn, curve;
} tines_spec;

typedef struct profile_spec {
    origin from;
    const char *like, *material;
    rows outline;
    float length, width, flat, curve, twist, spiral;
    bool shows;
    tines_spec tines;
} profile_spec;

typedef enum piece_layout { LAYOUT_SCATTER, LAYOUT_ROW } piece_layout;

typedef struct piece_spec {
    origin from;
    const char *like, *profile, *material, *bone;
    names on;
    vec2 along, length;
    vec3 toward, lean;
    uint32_t count, layout, side;
    float spread, width, curve, uneven, root, wear, socket;
    bool opens;
} piece_spec;
typedef LIST(piece_spec) piece_specs;

#endif
