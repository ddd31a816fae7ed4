/* Poses a creature. The bake, the seating of pieces and the checks all use the frames that this gives:
 *
 *   source -> manner -> layers -> jaw -> shoulders -> blows -> solve -> fall -> more bones -> solve those
 */
#ifndef SINEW_MOTION_MOTION_H
#define SINEW_MOTION_MOTION_H

#include "compile/model/gear.h"
#include "compile/model/skin.h"
#include "compile/model/spec.h"
#include "compile/model/take.h"

typedef struct motion_subject {
    const motion_spec *spec;
    const body *body;
    const skin *skin;
    const weights *weights;
    float height, length; /* metres that it is to measure as it stands; the first that is not 0 counts */
    const gear *gear;     /* or NULL */
    bool bare_lids;       /* the lids stand out of the skin, which so does not keep them off the floor */
} motion_subject;

/* One take for each clip of the set. `from_files` has an entry for each too, which is used where the clip names a
 * file. */
take *motion_make_takes(context *ctx, const motion_subject *of, const take *from_files);

/* Only the first frame of the idle, which is what a creature is measured in; the modelled pose if it has none. */
take motion_first_idle_frame(context *ctx, const motion_subject *of);

#endif
