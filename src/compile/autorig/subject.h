/* A model made ready to be searched: without its plinth, moved and scaled to fit a unit cube, and set on a frame. */
#ifndef SINEW_AUTORIG_SUBJECT_H
#define SINEW_AUTORIG_SUBJECT_H

#include "compile/autorig/autorig.h"
#include "compile/autorig/mirror.h"

typedef struct subject {
    autorig_hints hints; /* its vectors are unit or zero, and square to each other */
    vec3 middle;         /* of the cube, in the file */
    float size;
    mesh unit;
    surface_samples samples; /* of that */
    affine frame;            /* in the cube */
    mesh model;              /* in the frame */
} subject;

/* In scratch memory, and with no frame yet. Fails with "mesh.invalid" or "mesh.empty". */
subject subject_make(context *ctx, const mesh *triangles, const autorig_hints *hints);
void subject_set_frame(subject *of, const affine *frame);

#endif
