#include "check/check.h"

#include "check/verdict.h"
#include "io/asset_io.h"

static check_result check_asset(context *ctx, const asset *read, const expectation *expected)
{
    scratch_mark mark = scratch_begin(ctx);
    study *of = study_make(ctx, read, expected);
    const played_clip *clips = clips_describe(ctx, of);
    verdict findings = verdict_open(ctx, of, clips);
    shape_measures shape = shape_measure(ctx, of);
    of->is_closed = !shape.bad_edges[LAYER_SKIN].count && shape.volume > 0;
    if (of->is_closed && !of->is_build)
        clash_prepare(ctx, of);
    const tally *tallies = clips_measure(ctx, of, clips);

    rules_judge_shape(&findings, &shape);
    float standing_out = rules_judge_contrast(&findings);
    rules_judge_clips(&findings, clips, tallies);
    verdict_close(&findings);
    check_result result = summary_make(&findings, &shape, standing_out, clips, tallies);
    scratch_rewind(ctx, mark);
    return result;
}

check_result check_glb(context *ctx, bytes glb, const expectation *expected)
{
    return check_asset(ctx, asset_read(ctx, glb, expected ? expected->file : NULL), expected);
}

check_result check_file(context *ctx, bytes file, const char *path)
{
    return check_asset(ctx, asset_read(ctx, file, path), NULL);
}
