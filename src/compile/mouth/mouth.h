/* Gives each mouth its inside, and parts the skin's lips onto it. */
#ifndef SINEW_MOUTH_MOUTH_H
#define SINEW_MOUTH_MOUTH_H

#include "compile/model/plan.h"
#include "compile/model/skin.h"

typedef struct linings {
    struct lining *each; /* one for each of the plan's mouths */
    uint32_t triangles;  /* that they will add to the skin, besides two for each vertex of an outline */
} linings;

/* Needs only the plan, so that the skin's budget can allow for it. Teeth are added to `pieces`.
 * Fails with "mouth.teeth" if more are asked for than fit. */
linings mouth_furnish(context *ctx, const spec *creature, const plan *of, uint32_t budget, piece_list *pieces);

/* The result is closed again. It marks which vertices the jaw moves; the rig decides how much the head holds them. */
skin mouth_open(context *ctx, const plan *of, const linings *insides, const skin *shut);

#endif
