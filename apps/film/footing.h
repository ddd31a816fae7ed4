/* What the floor is to a clip. A contact of "none" is said of water, air and the underground alike, so the poses
 * decide. */
#ifndef SINEW_FILM_FOOTING_H
#define SINEW_FILM_FOOTING_H

#include "film/character.h"

typedef struct footing {
    bool afloat;                     /* in water or air: the floor is lowered to clear it */
    bool digs;                       /* it goes into the floor, which stays at 0 and hides it */
    bool starts_buried, ends_buried; /* mostly under the floor */
    float altitude; /* at which to show a clip that is played in the air, and has no height of its own */
} footing;

/* `clip` may be NULL. Leaves the character in some pose of the clip. */
footing footing_of(context *ctx, character *who, const sinew_clip *clip);

/* What a camera must take in for a point: one that is underground counts as the floor above it. */
static inline vec3 footing_seen(footing of, vec3 point)
{
    return v3(point.x, of.digs ? greater(point.y, 0) : point.y, point.z);
}

#endif
