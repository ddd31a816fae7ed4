#include "api/result.h"

/* Text from memory is often a player's, and gets what a game can spare: several times what any example needs. */
enum { GAME_MILLISECONDS = 3000, GAME_MEBIBYTES = 256 };

static void build(context *ctx, const sinew_options *options, outcome *out)
{
    if (!options->data && !options->path)
        fail(ctx, NOWHERE, "options.no_input", "there is no creature file; set options.path or options.data");
    sinew_options limited = *options;
    if (!limited.most_milliseconds)
        limited.most_milliseconds = options->data ? GAME_MILLISECONDS : SINEW_FILE_MILLISECONDS;
    if (!limited.most_mebibytes)
        result_limit_memory(ctx, options->data ? GAME_MEBIBYTES : SINEW_FILE_MEBIBYTES);
    pipeline_build(ctx, &limited, &out->built);
}

sinew_result *sinew_build(const sinew_options *options)
{
    sinew_result *result = result_run(options, build);
    result_shrink(result);
    return result;
}
