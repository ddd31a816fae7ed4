/* The records of sockets and of what a creature holds, and gear files. */
#ifndef SINEW_MODEL_SPEC_GEAR_H
#define SINEW_MODEL_SPEC_GEAR_H

#include "compile/model/spec_records.h"

typedef struct socket_spec {
    origin from;
    const char *on;
    float along;
    vec3 offset, turn;
} socket_spec;

typedef enum gear_kind { GEAR_SWORD, GEAR_AXE, GEAR_CLUB, GEAR_SPEAR, GEAR_STAFF, GEAR_SHIELD } gear_kind;
/* As gear files and the set's kinds of body spell them; ends with NULL. */
extern const char *const gear_kind_names[];

typedef enum gear_finish {
    GEAR_FINISH_PLAIN,
    GEAR_FINISH_FORGED,
    GEAR_FINISH_GRAIN,
    GEAR_FINISH_PLANKS,
    GEAR_FINISH_WRAP,
    GEAR_FINISHES
} gear_finish;

typedef struct gear_material_spec {
    origin from;
    vec3 colour;
    float metallic, roughness, glow;
    uint32_t finish;
} gear_material_spec;

typedef enum gear_shape { GEAR_LATHE, GEAR_PLATE } gear_shape;

typedef struct gear_part_spec {
    origin from;
    const char *like, *material;
    uint32_t shape, sides, count;
    rows outline, section;
    vec3 at, turn, about, centre;
    float flat, rough;
    bool fine;
} gear_part_spec;

typedef struct carry_spec {
    origin from;
    vec3 hand, aim;
    float second;
} carry_spec;

/* A file of library/gear. Its origin is the middle of the grip, +Y runs out past the thumb and +Z is its edge. */
typedef struct gear_spec {
    origin from;
    uint32_t kind, hands;
    float tilt;
    carry_spec carry, two_handed;
    LIST(gear_part_spec) parts;
    LIST(gear_material_spec) materials;
} gear_spec;

typedef struct held_spec {
    origin from;
    const char *use, *file;
    uint32_t hands;
    float scale;
    vec3 grip, axis, edge;
    track_specs colours;
    const gear_spec *source; /* what `use` names */
} held_spec;

typedef struct holds_spec {
    origin from;
    held_spec right, left;
} holds_spec;

#endif
