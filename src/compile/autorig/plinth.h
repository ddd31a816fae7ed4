/* The ground or the stand that a model was saved on. */
#ifndef SINEW_AUTORIG_PLINTH_H
#define SINEW_AUTORIG_PLINTH_H

#include "base/context.h"
#include "base/mesh.h"

/* Whether a level slab or sheet lies under the rest. The positions must be finite. */
bool plinth_is_under(context *ctx, const mesh *model, vec3 up);

#endif
