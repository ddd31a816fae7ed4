#include "api/clip_list.h"
#include "api/result.h"
#include "base/text.h"
#include "compile/retarget/retarget.h"

static void describe(context *ctx, const sinew_options *options, outcome *out)
{
    if (options->path && (text_ends_with(options->path, ".jsonc") || text_ends_with(options->path, ".json")))
        out->text = clip_list_describe(ctx, options);
    else
        out->text = retarget_describe(ctx, result_input(ctx, options, MOST_CLIP_FILE_MEBIBYTES), options->path);
}

sinew_result *sinew_describe_clips(const sinew_options *options)
{
    return result_run(options, describe);
}
