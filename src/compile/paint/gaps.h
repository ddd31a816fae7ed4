/* Spreads the charts' edges into the gaps between them, so that filtering finds no foreign colour. */
#ifndef SINEW_PAINT_GAPS_H
#define SINEW_PAINT_GAPS_H

#include "compile/model/look.h"

/* `marks` has a byte for each texel, which comes in as 0 in the gaps alone. It is left as 1 plus the distance from a
 * chart, or 0 in a row that has none. */
void gaps_fill_row(const look *maps, uint8_t *marks, uint32_t y);
/* After every row. */
void gaps_fill_columns(context *ctx, const look *maps, uint8_t *marks);

#endif
