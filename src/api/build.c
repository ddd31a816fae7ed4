#include "api/result.h"
#include "io/model.h"

/* Text from memory is often a player's, and gets what a game can spare: several times what any example needs. */
enum { GAME_MILLISECONDS = 3000, GAME_MEBIBYTES = 256 };

static sinew_options within_limits(context *ctx, const sinew_options *options)
{
    sinew_options limited = *options;
    if (!limited.most_milliseconds)
        limited.most_milliseconds = options->data ? GAME_MILLISECONDS : SINEW_FILE_MILLISECONDS;
    if (!limited.most_mebibytes)
        result_limit_memory(ctx, options->data ? GAME_MEBIBYTES : SINEW_FILE_MEBIBYTES);
    return limited;
}

static void build(context *ctx, const sinew_options *options, outcome *out)
{
    if (!options->data && !options->path)
        fail(ctx, NOWHERE, "options.no_input", "there is no creature file; set options.path or options.data");
    pipeline_build(ctx, (sinew_options[]){within_limits(ctx, options)}, &out->built);
}

static void animate(context *ctx, const sinew_options *options, outcome *out)
{
    const sinew_options limited = within_limits(ctx, options);
    pipeline_animate(ctx, &limited, result_input(ctx, options, MOST_MODEL_MEBIBYTES), &out->built);
}

sinew_result *sinew_animate(const sinew_options *options)
{
    sinew_result *result = result_run(options, animate);
    result_shrink(result);
    return result;
}

sinew_result *sinew_build(const sinew_options *options)
{
    sinew_result *result = result_run(options, build);
    result_shrink(result);
    return result;
}
