/* What each kind of mouth means for its shape and its paint. Lengths are in the mouth's unit. */
#ifndef SINEW_MODEL_MOUTH_STYLE_H
#define SINEW_MODEL_MOUTH_STYLE_H

#include "compile/model/plan.h"

typedef struct mouth_style {
    float opening;       /* the usual share of the hinge's depth to which the lips part */
    float stiff;         /* the share of the opening along which each lip keeps to its own jaw */
    float jaw;           /* the usual value of that key */
    float swell[2];      /* of the upper lip and the lower, against a fleshy one */
    float edge;          /* from the outer edge of a lip to the inner, against a fleshy one */
    float flew, hook;    /* how far the upper lip hangs over the lower: at the sides, and at the tip */
    float bared;         /* the share of the way to the plane that the upper gum comes down, to show its teeth */
    float tuck;          /* how far the lower lip is drawn in under it */
    float wet[2];        /* how fully the lining's colour covers the outer edge and the inner */
    float gum_shade;     /* 0 leaves the lining's colour as it is, and 1 is black */
    float rim, rim_size; /* the usual value of that key; and the height of the rim, or 0 if it is the whole beak */
    vec3 rim_colour;     /* black stands for the skin's own, toward its accent */
    float scale;         /* the length of a lip scale, or 0 */
    float hard;          /* how fully the rim is smooth horn, in place of the skin's relief */
} mouth_style;

const mouth_style *mouth_style_of(const mouth_spec *written);

enum { RIM_EDGE = 3 }; /* the value of `in_rim` at the rim's border. It falls by 1 with each height of the rim, to 0 */

/* What paint needs to know of a vertex in or near a mouth. All but `mouth` blend across a triangle. */
typedef struct mouth_marking {
    const mouth_plan *mouth; /* NULL if there is none near */
    float wet, shade;        /* how fully the lining's colour covers it, and how far that is darkened */
    float in_rim, along;     /* `along` the outline, in lip scales */
    float ridged, depth;     /* how strongly the palate's ridges show; and the depth, in ridges */
} mouth_marking;

struct skin_mark;
mouth_marking mouth_marking_at(const plan *of, const struct skin_mark *mark, vec3 point);

#endif
