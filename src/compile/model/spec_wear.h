/* The records of what a creature wears, and garment files. */
#ifndef SINEW_MODEL_SPEC_WEAR_H
#define SINEW_MODEL_SPEC_WEAR_H

#include "compile/model/spec_records.h"

typedef enum wear_finish { WEAR_LEATHER, WEAR_METAL, WEAR_CLOTH } wear_finish;
typedef enum wear_form { WEAR_BAND, WEAR_SHELL, WEAR_PANEL } wear_form;
typedef enum wear_posture { WEAR_ANY_TRUNK, WEAR_UPRIGHT_TRUNK, WEAR_LEVEL_TRUNK } wear_posture;

typedef struct wear_material_spec {
    origin from;
    vec3 colour, thread;
    float metallic, roughness;
    uint32_t finish;
} wear_material_spec;

typedef struct wear_part_spec {
    origin from;
    const char *like, *material, *on;
    uint32_t form, only, studs;
    float shift, width, length, around, arc;
    vec2 span;
    float lift, thickness, flare, point, ridge, crown, rim, stiffness, stud_size, stud_row, buckle, taper, ragged,
        folds;
    bool fine;
} wear_part_spec;

/* A file of library/wear. */
typedef struct garment_spec {
    origin from;
    const char *on, *material, *trim;
    uint32_t side;
    float reach, tilt;
    names clears;
    LIST(wear_part_spec) parts;
    LIST(wear_material_spec) materials;
} garment_spec;

typedef struct worn_spec {
    origin from;
    const char *use, *on, *material, *trim;
    uint32_t side;
    float along, size;
    vec3 colour, trim_colour;
    const garment_spec *source; /* what `use` names */
} worn_spec;
typedef LIST(worn_spec) worn_specs;

#endif
