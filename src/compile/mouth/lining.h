/* The inside of one mouth: rings that run inward from the lips, and a tongue. */
#ifndef SINEW_MOUTH_LINING_H
#define SINEW_MOUTH_LINING_H

#include "compile/field/field.h"
#include "compile/model/mouth_style.h"
#include "compile/model/skin.h"

enum { MOST_STEPS_A_QUARTER = 12, MOST_STOPS = 40 };

/* A ring is four quarters, each from the middle of a lip to a corner. */
enum { QUARTER_RIGHT = 1, QUARTER_LOWER = 2, QUARTERS = 4 };

typedef struct arc {
    uint32_t steps;
    const uint32_t *vertices; /* `steps` + 1 of them */
    const float *shares;      /* of the way along, for each; NULL if they are even */
} arc;

typedef struct ring {
    arc quarters[QUARTERS];
} ring;

/* One row of teeth, which the gum under it is fitted to. */
typedef struct tooth_line {
    float inset, half_thickness;
    float height;  /* from the mouth plane to the gum */
    float breadth; /* from the first row to the last */
    /* A scalloped gum has a vertex at each tooth and one between each two, from the middle along either side. */
    uint32_t stop_count; /* 0 for a plain gum */
    float stops[MOST_STOPS];
    bool at_tooth[MOST_STOPS];
} tooth_line;

typedef struct lining {
    const mouth_plan *plan;
    const field *head; /* of the head alone */
    tooth_line upper, lower;
    skin cavity; /* open at the first ring */
    ring first;
    bool is_pouch; /* the plain one of a coarse skin */
    piece_list tusks;
} lining;

static inline float lip_thickness(const mouth_plan *of)
{
    return 0.11f * mouth_unit(of);
}
/* How far a scalloped gum draws back round a tooth. */
static inline float scallop_depth(const mouth_plan *of)
{
    return 0.5f * lip_thickness(of);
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

/* Joins two quarters with triangles. */
void lining_stitch(mesh *to, uint32_t quarter, arc outer, arc inner);

/* Sets the tooth lines and the gums' height. The gums are scalloped if that takes no more than `spare` triangles. */
void teeth_add(context *ctx, const spec *creature, const body *on, lining *of, uint32_t spare, piece_list *pieces);

#endif
