/* Makes patterns follow the body: a place on the skin is measured in the bones that carry it. */
#ifndef SINEW_PAINT_LIE_H
#define SINEW_PAINT_LIE_H

#include "compile/model/body.h"
#include "compile/model/skin.h"
#include "compile/paint/shade.h"

typedef struct course {
    uint32_t bone; /* the one that is measured in: a helper, a jaw or a girdle stands for another */
    affine frame;  /* outward, along and toward the belly */
    lie start;     /* of the frame's origin */
    float sense;   /* 1 if the frame's y runs toward the head, else -1 */
    float turn;    /* the length of a radian round it */
} course;

/* One for each bone, in scratch memory. */
const course *lie_courses(context *ctx, const body *of);
lie lie_on_skin(const body *of, const course *courses, const weights *bound, vec3 point);
/* A membrane's patterns fan out from the wrist. */
lie lie_on_membrane(const skin_mark *mark);

#endif
