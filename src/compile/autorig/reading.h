/* What a figure's parts are, if it stands a given way up and faces a given way. */
#ifndef SINEW_AUTORIG_READING_H
#define SINEW_AUTORIG_READING_H

#include "compile/autorig/autorig.h"
#include "compile/autorig/traits.h"

static const float UPRIGHT_SLOPE = 0.72f; /* the sine of a trunk that stands up */
static const float SITS = 0.6f;           /* see reading.footing */

typedef enum branch_role {
    ROLE_NONE,
    ROLE_LEG,
    ROLE_ARM,
    ROLE_PINCER,
    ROLE_WING,
    ROLE_FIN,
    ROLE_TENTACLE,
    ROLE_HEAD
} branch_role;

/* Lengths along a line that ends in a head. */
typedef struct skull_span {
    float nape, middle, end;
    bool has_neck; /* it narrows behind the head */
} skull_span;

typedef struct reading {
    const figure *of;
    vec3 up, front;
    strand axis;        /* from the tail to the head */
    strand outline;     /* of that */
    branch_role *roles; /* for each branch */
    float *seats;       /* the same, along this axis */
    uint32_t legs;
    float hind, fore; /* the seats of the last legs and of the first; without any, the thickest place */
    skull_span skull;
    float floor;
    float footing; /* how much of it lies on that, up to 1 for the cut through its thickest ball */
    bool is_upright, is_stout, swims;
    bool hides_legs;      /* it stands on two that are pressed together or under a robe; `legs` is 0 */
    bool is_straightened; /* the body is too round for the figure's axis to mean anything */
} reading;

/* `up` and `front` are square to each other, in the mirror plane. */
reading reading_make(context *ctx, const figure *of, vec3 up, vec3 front, const autorig_hints *hints);
/* How like a creature that is: about 1 for each thing that speaks plainly for it. */
float reading_merit(const reading *of);

/* The steps of reading_make, in their order. */
void reading_choose_legs(reading *of, const autorig_hints *hints);
bool reading_has_fins(const reading *of);
void reading_choose_head(reading *of);
void reading_shorten_neck(reading *of);
void reading_choose_roles(reading *of, const autorig_hints *hints);

bool reading_is_past_neck(const reading *of, uint32_t index);
/* The head at the end of a line, whose middle lies between two lengths along it. */
skull_span skull_find(strand line, float from, float until);

#endif
