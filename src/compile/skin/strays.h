/* Where a slot parts two limbs, a vertex on one may lie nearer the other's flesh. Bound to that, it would be drawn
 * into a spike. */
#ifndef SINEW_SKIN_STRAYS_H
#define SINEW_SKIN_STRAYS_H

#include "base/mesh.h"
#include "compile/model/shapes.h"

/* `owners` has a shape for each vertex. A patch that is cut off from the rest of its part goes to the skin round it. */
void strays_adopt(context *ctx, const shapes *of, const mesh *on, uint32_t *owners);

#endif
