/* Writes creature files: starters, and creatures drawn by lot. Both are data in the library. */
#ifndef SINEW_INVENT_INVENT_H
#define SINEW_INVENT_INVENT_H

#include "base/context.h"

/* These fail, listing the plans, if there is none of that name. For invent_random, NULL is any plan. */
bytes invent_starter(context *ctx, const char *plan);
bytes invent_random(context *ctx, uint32_t seed, const char *plan);

#endif
