/* What a figure's parts are, if it stands a given way up and faces a given way. */
#ifndef SINEW_AUTORIG_READING_H
#define SINEW_AUTORIG_READING_H

#include "compile/autorig/autorig.h"
#include "compile/autorig/figure.h"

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

/* Gives the role of a leg to each branch that has it, and counts them. */
void reading_choose_legs(reading *of, const autorig_hints *hints);
/* The head at the end of a line, whose middle lies between two lengths along it. */
skull_span skull_find(strand line, float from, float until);

/* True if it stands out too far to be a lump or a corner. */
bool branch_stands_out(const figure *in, const branch *of);
/* From 0 for a spike to 1 for what is plainly a limb, by its bulk or its length. */
float branch_substance(const figure *in, const branch *of);
/* True if it ends in a swollen or a forked claw. */
bool branch_has_claw(const branch *of);
/* True if it is so unlike its twin that one of them must hold something. */
bool branch_holds_prop(const figure *in, const branch *of);
/* The least height of its skin. */
float branch_lowest(const branch *of, vec3 up);

/* At a share of the way from where it leaves the trunk to its tip. */
static inline bead branch_at(const branch *of, float share)
{
    return strand_at(of->path, of->start + share * of->length);
}
static inline vec3 branch_span(const branch *of)
{
    return v3_sub(branch_at(of, 1).at, branch_at(of, 0).at);
}

#endif
