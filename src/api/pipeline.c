#include "api/pipeline.h"

void pipeline_build(context *ctx, const sinew_options *options, product *out)
{
    (void)out;
    fail(ctx, (place){options->path, 0, 0}, "pipeline.empty", "this build has no stages yet");
}
