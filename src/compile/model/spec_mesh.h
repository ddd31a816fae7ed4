/* The records that stand for a body when it is a user's own model. */
#ifndef SINEW_MODEL_SPEC_MESH_H
#define SINEW_MODEL_SPEC_MESH_H

#include "compile/model/spec_records.h"

enum { MOST_LINES = 128, MOST_LINE_JOINTS = 64 };

typedef enum rig_choice { RIG_KEEP, RIG_NEW } rig_choice;

typedef struct mesh_spec {
    origin from;
    const char *file, *plan;
    uint32_t rig;
    vec3 turn, shift;
    float scale;
} mesh_spec;

typedef enum line_kind {
    LINE_SPINE,
    LINE_NECK,
    LINE_HEAD,
    LINE_JAW,
    LINE_DIGIT,
    LINE_LEG, /* from here on they are limbs */
    LINE_ARM,
    LINE_PINCER,
    LINE_WING,
    LINE_FIN,
    LINE_TAIL
} line_kind;

/* As files spell them; ends with NULL. */
extern const char *const line_kind_names[];

/* A row of bones, or a pair of such rows. */
typedef struct line_spec {
    origin from;
    uint32_t is, side;
    const char *on;
    names bones, right_bones;
    rows joints, right_joints;
    bool girdle, toes;
} line_spec;
typedef LIST(line_spec) line_specs;

#endif
