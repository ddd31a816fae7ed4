#include "api/result.h"
#include "compile/retarget/retarget.h"

static void describe(context *ctx, const sinew_options *options, outcome *out)
{
    out->text = retarget_describe(ctx, result_input(ctx, options, MOST_CLIP_FILE_MEBIBYTES), options->path);
}

sinew_result *sinew_describe_clips(const sinew_options *options)
{
    return result_run(options, describe);
}
