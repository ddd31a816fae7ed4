#ifndef SINEW_BASE_SORT_H
#define SINEW_BASE_SORT_H

#include "base/context.h"

/* The indices 0 to count - 1 by rising key, in scratch memory. Stable, unlike qsort, so the same everywhere. */
uint32_t *sort_order(context *ctx, const float *keys, uint32_t count);

#endif
