/* The one place that knows the order of the stages. */
#ifndef SINEW_API_PIPELINE_H
#define SINEW_API_PIPELINE_H

#include "base/context.h"

typedef struct stage_time {
    const char *name;
    double seconds;
} stage_time;

typedef struct product {
    bytes glb, manifest;
    LIST(stage_time) stages;
} product;

/* `options` is whole, whatever size the caller's was. */
void pipeline_build(context *ctx, const sinew_options *options, product *out);

#endif
