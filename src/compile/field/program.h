/* A field as a list of steps for a small stack machine; shared by field.c and its kernel. */
#ifndef SINEW_FIELD_PROGRAM_H
#define SINEW_FIELD_PROGRAM_H

#include "base/dispatch.h"
#include "compile/field/field.h"

typedef enum step_kind { STEP_OPEN, STEP_ADD, STEP_CARVE, STEP_RELIEF, STEP_SOLE, STEP_JOIN } step_kind;

typedef struct step {
    step_kind kind;
    bool box;
    affine frame; /* for a join, the origin is the socket */
    vec3 radii, inverse_radii;
    float length, inverse_length, growth, slope, rounding;
    float blend, inverse_blend;
    float owner;
    float reach;  /* join */
    float height; /* sole, relief; for a join, the floor that it stays over, or -FAR */
} step;

/* One column for each shape, to test many against a sphere at once. */
enum { BOUND_CENTRE = 0, BOUND_X = 3, BOUND_Y = 6, BOUND_Z = 9, BOUND_HALF = 12, BOUND_ROUNDING = 15, BOUND_ROWS };

enum { MOST_STEPS = MOST_SHAPES + 3 * MOST_PARTS };

struct field {
    step *steps;
    uint32_t step_count;
    float *bounds[BOUND_ROWS];
    uint32_t shape_count;
    uint16_t *shape_steps;
    uint16_t *shape_parts;                /* the step that opens each shape's part */
    uint16_t *open_parents;               /* for an opening step, the one that opens the part around it */
    uint16_t *open_soles, *open_joins;    /* for an opening step, the part's sole and join; itself if it has none */
    uint32_t *first_shapes, *next_shapes; /* each part's shapes as a chain, for compiling */
    float gap;
    void (*run)(const field *of, field_batch *batch, vec3 centre, float radius, bool probing);
};

DECLARE_KERNEL(void, field_run, (const field *of, field_batch *batch, vec3 centre, float radius, bool probing));

#endif
