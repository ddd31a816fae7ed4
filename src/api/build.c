#include "api/result.h"

static void build(context *ctx, const sinew_options *options, outcome *out)
{
    if (!options->data && !options->path)
        fail(ctx, NOWHERE, "options.no_input", "there is no creature file; set options.path or options.data");
    pipeline_build(ctx, options, &out->built);
}

sinew_result *sinew_build(const sinew_options *options)
{
    sinew_result *result = result_run(options, build);
    result_shrink(result);
    return result;
}
