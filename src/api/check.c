#include "check/check.h"
#include "api/result.h"

enum { MOST_MEBIBYTES = 256 };

static void check(context *ctx, const sinew_options *options, outcome *out)
{
    check_result result = check_file(ctx, result_input(ctx, options, MOST_MEBIBYTES), options->path);
    out->built.measures = result.measures;
    out->text = result.table;
}

sinew_result *sinew_check(const sinew_options *options)
{
    return result_run(options, check);
}
