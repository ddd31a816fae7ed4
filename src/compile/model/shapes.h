/* The metaballs that a skin grows from. */
#ifndef SINEW_MODEL_SHAPES_H
#define SINEW_MODEL_SHAPES_H

#include "base/context.h"
#include "base/maths.h"

enum { MOST_SHAPES = 4096, MOST_PARTS = 1024, DEEPEST_PART = 12 };

/* An ellipsoid swept along its frame's y while it grows or shrinks, which covers balls and tapered capsules too;
 * or a rounded box. */
typedef struct shape {
    affine frame;
    vec3 radii;
    float length, taper;
    float rounding; /* over 0 makes it a box with edges of this radius */
    float blend;    /* the distance over which it merges with the shapes before it in its part */
    bool carve;     /* it has no body of its own: it takes flesh away, or is a relief */
    float relief;   /* other than 0, it raises the skin inside it: by this much at its middle, and less to its rim */
    bool soft;      /* it is fat or loose, and may shake */
    bool hard;      /* it is a plate or a stone, whose skin does not bend */
    uint32_t part, bone;
    uint32_t mirror; /* in a symmetric body, the shape on the other side, or itself */
    float detail;    /* how many times shorter than usual edges should be here */
    const char *name;
    place at;
} shape;

/* Shapes merge only within a part. A part merges with its parent near its socket, and is kept apart further out,
 * so limbs that pass close to each other do not web. */
typedef struct part {
    uint32_t parent; /* earlier in the list; NONE for the first */
    vec3 socket;
    float reach, blend;
    float sole, sole_blend; /* nothing of it or its children lies under this height; -FAR for no sole */
    bool escapes_sole;      /* it joins its parent after the parent's sole is cut */
} part;

#define MERGED_REACHES 1.25f /* from its socket, past which the field keeps a part apart */

typedef struct shapes {
    LIST(shape) all;
    LIST(part) parts;
    bool symmetric;
} shapes;

static inline vec3 shape_end(const shape *of)
{
    return v3_step(of->frame.origin, of->frame.y, of->length);
}
bounds shape_bounds(const shape *of);

#endif
