/* A creature worked out in space, before it has any triangles. */
#ifndef SINEW_MODEL_PLAN_H
#define SINEW_MODEL_PLAN_H

#include "compile/model/body.h"
#include "compile/model/shapes.h"
#include "compile/model/spec.h"

enum { MOST_PIECES = 4000, OUTLINE_SIDE = 24, OUTLINE_POINTS = 2 * OUTLINE_SIDE + 1 };

/* A spike, horn, claw, tooth or eye. */
typedef struct piece {
    const char *name;
    place at;
    const profile_spec *profile; /* NULL for an eye */
    uint32_t material;
    vec3 base, axis;           /* where it leaves the skin, and which way; for an eye, its centre and gaze */
    vec3 bend;                 /* square to the axis: the way it curves and is flattened; for an eye, up */
    float length, width, root; /* the width is a radius */
    float pinch;               /* the share by which the root is narrower, to fit a thin digit */
    float curve;               /* radians */
    uint32_t bone;             /* NONE if it rides the skin */
    bool fixed;                /* its file names that bone */
    bool recurved;             /* its file gives it a curve in place of its profile's */
    bool in_gum;               /* a tooth that the lips cover */
    uint32_t digit;            /* for a claw, the bone that it tips; else ROOT_BONE */
    float lip;                 /* for a tusk, the lip that it stands in: 1 upper, -1 lower */
    uint32_t sides;
    float hand;      /* -1 if it is the mirror of one on the left, and so twists and branches the other way */
    float chip;      /* the share of its length that is worn off the tip */
    float stain;     /* from 0 to 1: how far the root's colour reaches past its usual height */
    float grain;     /* from -1 to 1: which of the swatch's streaks it shows */
    float socket;    /* the size of the collar of flesh round it, as a factor */
    uint32_t opener; /* the head's bone whose jaw swings it sideways; else ROOT_BONE */
} piece;
typedef LIST(piece) piece_list;

/* Mouth coordinates are x to the left, height over the drooping plane, and depth behind the lips. */
typedef struct mouth_plan {
    const mouth_spec *spec;
    uint32_t head, part;
    affine frame; /* at the middle of the lips: left, up, forward */
    float droop;  /* the plane sinks by this times x squared */
    float hinge_depth, opening_depth, half_width;
    vec3 rim_colour;
    float rim; /* how fully that covers */
    vec3 face; /* for a mouth that is cut through the trunk, the radii of the skin that goes with the head; else 0 */
    vec2 outline[OUTLINE_POINTS]; /* x and depth, evenly from the right hinge over the lips to the left one */
} mouth_plan;

/* A line through joints that a membrane hangs from. */
typedef struct rib {
    LIST(vec3) points;
    LIST(uint32_t) bones; /* that carry each stretch between two points */

} rib;

typedef struct membrane_plan {
    const membrane_spec *spec;
    uint32_t limb;
    LIST(rib) ribs; /* from the wrist down each digit */
    rib arm, flank; /* a wing's: from the wrist to the shoulder, and from there down the body; else empty */
} membrane_plan;

#define LOWER_LID_RISE 0.36f /* of the opening: where two lids meet, so that their seam is seen */

typedef struct eye_plan {
    const eye_spec *spec;
    uint32_t piece, head;
    float side;         /* 1 left, -1 right, 0 on the midline */
    float slant;        /* radians by which the lids' outer corner rises */
    float upper, lower; /* radians over the gaze at which the lids' edges rest; both 0 if it has none */
    uint32_t bone, upper_lid, lower_lid; /* or NONE */
} eye_plan;

/* Outward along the lids' hinge, up, and along the gaze. */
affine eye_frame(const eye_plan *of, const piece *ball);

typedef struct plan {
    body body;
    shapes shapes;
    shapes detailed; /* those, and after them the reliefs that are too fine for triangles and go in the normal map */
    LIST(mouth_plan) mouths;
    LIST(membrane_plan) membranes;
    piece_list pieces;
    LIST(eye_plan) eyes;
    track_specs stance; /* to add to the file's: it turns back the limbs that are bound away from how they were drawn */
    float cell, finest_cell; /* of the grid that the skin is first found on */
} plan;

void plan_add_stance(context *ctx, plan *to, const char *channel, row values);

/* NULL if the head is NONE or has no mouth. */
const mouth_plan *mouth_of_head(const plan *of, uint32_t head_index);
vec3 mouth_coordinates(const mouth_plan *of, vec3 point);
vec3 mouth_point(const mouth_plan *of, vec3 coordinates);
/* The outline at `along`: 0 at the middle, 1 at the left hinge and -1 at the right. */
vec2 mouth_outline(const mouth_plan *of, float along);
/* How far along one side (1 or -1) the outline first reaches a depth; from 0 to 1. */
float mouth_reach(const mouth_plan *of, float side, float depth);
/* A point of the outline in mouth coordinates, drawn in toward the middle of the mouth and raised. */
vec3 mouth_inset(const mouth_plan *of, float along, float inset, float height);
_Noreturn void mouth_fail_buried(context *ctx, const mouth_plan *of);
/* The length that lips, gums and teeth are in proportion to. */
static inline float mouth_unit(const mouth_plan *of)
{
    return lesser(of->half_width, of->hinge_depth);
}

/* 1 for lips that part far back along a muzzle, and 0 for a small mouth in the front of a face. */
static inline float mouth_sweep(const mouth_plan *of)
{
    return smoothstep(0.4f, 0.8f, of->opening_depth / mouth_unit(of));
}

/* A piece of that profile with its material looked up; the caller places it. */
piece piece_of_profile(context *ctx, const spec *creature, const char *profile, place at);
uint32_t piece_material(context *ctx, const spec *creature, const char *name, place at);
/* Chips and stains it by its name and the seed; `wear` is about the share of such pieces that are chipped. */
void piece_wear(piece *of, uint32_t seed, float wear, float uneven);
/* The middle of the piece at a share of its length. */
vec3 piece_spine(const piece *of, float height);

/* The jaw value at which every mouth is bound, so that lips and teeth stay apart. */
static inline float head_bound_jaw(const head *of)
{
    return lesser(13 * DEGREE / of->gape, 1);
}

#endif
