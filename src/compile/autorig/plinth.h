/* The ground or the stand that a model was saved on. */
#ifndef SINEW_AUTORIG_PLINTH_H
#define SINEW_AUTORIG_PLINTH_H

#include "base/context.h"
#include "base/mesh.h"

/* The triangles that are no part of a level slab or sheet under the rest, in scratch memory; or all of them, if there
 * is none. The positions are shared, and must be finite. */
mesh plinth_remove(context *ctx, const mesh *model, vec3 up);

#endif
