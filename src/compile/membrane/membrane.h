/* Stretches webs and wings between their ribs. A membrane is one open sheet, or feathers, drawn from both sides. */
#ifndef SINEW_MEMBRANE_MEMBRANE_H
#define SINEW_MEMBRANE_MEMBRANE_H

#include "compile/model/plan.h"
#include "compile/model/skin.h"

/* What they will take of a budget. */
uint32_t membrane_triangles(const plan *of, uint32_t budget);

/* Appends them to a bound skin and to its weights. */
void membrane_add(context *ctx, const plan *of, uint32_t budget, skin *to, const weights **bound);

#endif
