/* The one place that knows the order of the stages. */
#ifndef SINEW_API_PIPELINE_H
#define SINEW_API_PIPELINE_H

#include "io/json.h"

typedef struct stage_time {
    const char *name;
    double seconds;
} stage_time;

typedef struct product {
    bytes glb, manifest;
    LIST(stage_time) stages;
    float estimate;       /* of the work, in milliseconds */
    const json *measures; /* from the checks; NULL for a draft */
    bytes outline;        /* JSON for an editor; a build that stops early gives what it had */
} product;

/* `options` is whole, whatever size the caller's was, and its `most_milliseconds` is not 0. */
void pipeline_build(context *ctx, const sinew_options *options, product *out);
/* The same, where the options' input is a model with this content. */
void pipeline_animate(context *ctx, const sinew_options *options, bytes content, product *out);

#endif
