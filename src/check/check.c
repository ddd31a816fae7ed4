#include "check/check.h"

#include "base/text.h"
#include "check/verdict.h"
#include "io/asset_io.h"

static void mark_pieces(const study *of, const uint32_t *fixtures, uint32_t count, bool *marks)
{
    for (uint32_t i = 0; i < count; i++)
        if (of->fixtures[fixtures[i]].expected)
            marks[of->fixtures[fixtures[i]].expected - of->expected->pieces] = true;
}

static bool *find_torn(context *ctx, const study *of, const tally *tallies, uint32_t clip_count, uint32_t earlier)
{
    bool failed = false;
    for (uint32_t i = earlier; i < ctx->finding_count; i++)
        failed |= ctx->findings[i].severity == SINEW_SEVERITY_CHECK &&
                  (text_equal(ctx->findings[i].code, "piece.gap") || text_equal(ctx->findings[i].code, "piece.warp"));
    bool *torn = failed ? NEW(ctx, bool, of->expected->piece_count) : NULL;
    for (const tally *each = tallies; failed && each < tallies + clip_count; each++) {
        mark_pieces(of, each->gapped.items, each->gapped.count, torn);
        mark_pieces(of, each->warped.items, each->warped.count, torn);
    }
    return torn;
}

/* Those that came with a user's model are kept as they are, so nothing could be done about their faults. */
static void set_own_clips_aside(asset *of)
{
    uint32_t kept = 0;
    for (uint32_t c = 0; c < of->clips.count; c++)
        if (!of->is_own_mesh || !of->clips.items[c].is_own)
            of->clips.items[kept++] = of->clips.items[c];
    of->clips.count = kept;
    of->gaits.count = 0;
}

static check_result check_asset(context *ctx, asset *read, const expectation *expected)
{
    set_own_clips_aside(read);
    scratch_mark mark = scratch_begin(ctx);
    uint32_t earlier = ctx->finding_count;
    study *of = study_make(ctx, read, expected);
    const played_clip *clips = clips_describe(ctx, of);
    verdict findings = verdict_open(ctx, of, clips);
    shape_measures shape = shape_measure(ctx, of);
    of->is_closed = !read->is_own_mesh && !shape.bad_edges[LAYER_SKIN].count && shape.volume > 0;
    if (of->is_closed && !of->is_build)
        clash_prepare(ctx, of);
    const tally *tallies = clips_measure(ctx, of, clips);

    rules_judge_shape(&findings, &shape);
    float standing_out = rules_judge_contrast(&findings);
    rules_judge_clips(&findings, clips, tallies);
    rules_judge_joins(&findings, clips);
    verdict_close(&findings);
    check_result result = summary_make(&findings, &shape, standing_out, clips, tallies);
    result.torn = find_torn(ctx, of, tallies, result.clip_count, earlier);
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
