/* Grows fur, manes, hair, feathers, bristles, whiskers and plates on a finished skin, as the mesh `fur`. */
#ifndef SINEW_FUR_FUR_H
#define SINEW_FUR_FUR_H

#include "compile/field/field.h"
#include "compile/model/overlay.h"
#include "compile/model/plan.h"

typedef struct fur_subject {
    const spec *spec;
    const plan *plan;
    const field *field;
    const skin *skin;
    const weights *weights;
    uint32_t triangles; /* from fur_allot */
    float *masks;       /* for each entry, one for each vertex of the closed skin */
} fur_subject;

/* How many triangles to keep for it, if `spare` are left for it and a skin that can do with `fewest`. */
uint32_t fur_allot(const spec *creature, const plan *in, float spare, uint32_t fewest);
/* Takes the masks that the paint gave, and narrows them to where each kind grows, clear of eyes, lips and soles. */
void fur_place(context *ctx, fur_subject *of, float *masks);
/* The creature with a layer under each fur that has its own colour, so that no bare skin shows between the cards. */
const spec *fur_with_undercoats(context *ctx, const fur_subject *of);
/* Adds the meshes, their materials and their images, and marks the entries that came to nothing. */
void fur_grow(context *ctx, const fur_subject *of, const look *painted, overlays *to);

#endif
