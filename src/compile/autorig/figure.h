/* A medial tree as an axis and the branches that leave it, before it is known which way is up. */
#ifndef SINEW_AUTORIG_FIGURE_H
#define SINEW_AUTORIG_FIGURE_H

#include "compile/autorig/strand.h"
#include "compile/autorig/thinning.h"

enum { MOST_BRANCHES = MOST_TIPS + MOST_FILLERS + 1 };

/* A finger, a toe, a spur or a wing's ray. */
typedef struct twig {
    strand path; /* from the fork */
    float fork;  /* along its branch */
    float clear; /* as a medial ball's */
} twig;

typedef struct branch {
    strand path; /* from the axis to the tip */
    LIST(twig) twigs;
    float start;    /* along the path, where it leaves the trunk */
    float length;   /* from there on */
    float girth;    /* its mean radius there */
    float flatness; /* its volume over that of a round one of the same radii: 1 or so for a leg, many for a wing */
    float volume, clear;
    float seat;    /* along the axis */
    float side;    /* the sign of its x, or 0 on the midline */
    uint32_t twin; /* or NONE */
} branch;

typedef struct figure {
    flesh body;
    medial_tree tree;
    strand axis;     /* from skin to skin; either end may be the head */
    strand outline;  /* the same line; see figure_outline */
    float girth;     /* its greatest radius */
    bool is_winding; /* it is all one long tube, which need not keep to the mirror plane */
    LIST(branch) branches;
    uint32_t *branch_of; /* for each ball, or NONE */
} figure;

/* These fill in a figure that has its body and its tree, in this order. */
void figure_find_axis(context *ctx, figure *of);
void figure_find_branches(context *ctx, figure *of);

/* The axis, with the centre of each slice and the radius of a round one of the same bulk, at the axis's own lengths. An
 * open mouth or a flat chest makes little odds to that. `only` is the branch to measure, or NONE for the trunk. */
strand figure_outline(context *ctx, const figure *of, strand axis, uint32_t only);

/* Carries an axis that stops short on into a branch, as into a tail that curls aside. The branches are then stale. */
bool figure_extend_axis(context *ctx, figure *of);

#endif
