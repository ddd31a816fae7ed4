/* What a plain membrane and feathers share: places on the sheet that the ribs span. */
#ifndef SINEW_MEMBRANE_SHEET_H
#define SINEW_MEMBRANE_SHEET_H

#include "compile/membrane/membrane.h"

typedef struct loom {
    const body *body;
    skin *skin;
    weights *weights;
} loom;

/* A panel lies after each rib but the last, and after that too in a wing. `across` runs from 0 to 1 over it, and
 * `along` from the limb to the free edge. The point's bones are added to `shares`. */
vec3 sheet_point(const membrane_plan *of, uint32_t panel, float across, float along, float *shares);
uint32_t sheet_add_vertex(const loom *on, vec3 point, const float *shares, bool tied);

uint32_t feathers_triangles(const membrane_plan *of);
void feathers_add(const loom *on, const membrane_plan *of);

#endif
