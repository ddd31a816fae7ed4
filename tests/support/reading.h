/* What the tests of the clip readers share. */
#ifndef SINEW_TESTS_READING_H
#define SINEW_TESTS_READING_H

#include "base/context.h"

/* Replaces every `old`, and fails the test if there is none. */
const char *replaced(context *ctx, const char *text, const char *old, const char *with);

/* A host's `cancelled`, whose user data is a uint32_t that starts at 0. */
int cancel_at_the_tenth_asking(void *asked);

#endif
