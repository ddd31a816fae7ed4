/* What the comparisons of GLBs and of manifests share. */
#ifndef SINEW_CLI_COMPARISON_H
#define SINEW_CLI_COMPARISON_H

#include "base/text.h"

typedef struct comparison {
    context *ctx;
    bytes before, after;
    uint32_t line_count;
} comparison;

/* Prints one difference. */
void say(comparison *in, const char *format, ...) PRINTF_LIKE(2, 3);

/* Runs `compare` on a comparison. If it cannot read the old file or finds nothing to say, this says so. */
void print_difference(context *ctx, void (*compare)(context *ctx, void *data), bytes before, bytes after);

#endif
