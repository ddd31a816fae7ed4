/* Rings of edges round elbows, knees and shoulders, so that the skin folds along edges and not across triangles. */
#ifndef SINEW_SKIN_LOOPS_H
#define SINEW_SKIN_LOOPS_H

#include "compile/skin/rough.h"

/* Cuts them into the fine mesh as lines that the simplifier keeps. A joint gets three, one or none, as the `triangles`
 * that this mesh is to end with afford. */
void loops_cut(context *ctx, const plan *of, uint32_t triangles, rough_skin *rough);

#endif
