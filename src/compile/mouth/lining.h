/* The inside of one mouth: rings that run inward from the lips, and a tongue. */
#ifndef SINEW_MOUTH_LINING_H
#define SINEW_MOUTH_LINING_H

#include "compile/field/field.h"
#include "compile/model/plan.h"
#include "compile/model/skin.h"

enum { MOST_STEPS_A_QUARTER = 12 };

/* A ring is four quarters, each from the middle of a lip to a corner. */
enum { QUARTER_RIGHT = 1, QUARTER_LOWER = 2, QUARTERS = 4 };

typedef struct ring {
    uint32_t steps;
    uint32_t vertices[QUARTERS][MOST_STEPS_A_QUARTER + 1];
} ring;

/* One row of teeth, which the gum under it is fitted to. */
typedef struct tooth_line {
    float inset, half_thickness;
} tooth_line;

typedef struct lining {
    const mouth_plan *plan;
    const field *head; /* of the head alone */
    tooth_line upper, lower;
    float gum_height; /* from the mouth plane to each gum */
    skin cavity;      /* open at the first ring */
    ring first;
} lining;

static inline float lip_thickness(const mouth_plan *of)
{
    return 0.11f * mouth_unit(of);
}
static inline float quarter_side(uint32_t quarter)
{
    return quarter & QUARTER_RIGHT ? -1.0f : 1.0f;
}
static inline float quarter_up(uint32_t quarter)
{
    return quarter & QUARTER_LOWER ? -1.0f : 1.0f;
}

/* How far inside the head's skin a point in mouth coordinates lies. */
float lining_depth(const lining *of, vec3 coordinates);
/* The jaw's share at a point of the lips or cheeks; `up` says which lip it is when it lies on the plane. */
float lining_jaw_share(const mouth_plan *of, vec3 coordinates, float up);

/* Joins two quarters with triangles. Each list has `steps` + 1 vertices. */
void lining_stitch(mesh *to, uint32_t quarter, const uint32_t *outer, uint32_t outer_steps, const uint32_t *inner,
                   uint32_t inner_steps);

/* Sets the tooth lines and the gums' height. */
void teeth_add(context *ctx, const spec *creature, const body *on, lining *of, piece_list *pieces);

#endif
