#include "api/budget_advice.h"

#include "base/maths.h"
#include "base/text.h"
#include "compile/model/spec.h"

enum { ROUND_TO = 100, TRIAL_TEXTURE = 128 };
/* A budget that is still too small is refused at once, but any other trial costs a whole build. */
enum { MOST_TRIALS = 16, MOST_WHOLE_TRIALS = 4 };
static const double GROWTH = 1.4; /* after a budget whose mesh failed */

typedef struct trial {
    sinew_options options;
    trial_build *build;
} trial;

static void run_trial(context *ctx, void *data)
{
    const trial *now = data;
    now->build(ctx, &now->options);
}

static uint32_t rounded_up(double triangles)
{
    return (uint32_t)ceil(triangles / ROUND_TO) * ROUND_TO;
}

void budget_advise(context *ctx, const sinew_options *options, trial_build *build)
{
    sinew_finding refusal = ctx->failure;
    uint32_t findings = ctx->finding_count, next = rounded_up(refusal.limit), meshes = 0, passes = 0;
    trial now = {*options, build};
    now.options.host = NULL;
    now.options.texture = TRIAL_TEXTURE;
    /* All the trials together may cost what one build may. */
    if (options->most_milliseconds != NONE)
        now.options.most_milliseconds = greater_count(options->most_milliseconds / MOST_WHOLE_TRIALS, 1);
    for (uint32_t n = 0, whole = 0; !passes && n < MOST_TRIALS && whole < MOST_WHOLE_TRIALS && next <= MOST_TRIANGLES;
         n++) {
        now.options.triangles = next;
        ctx->status = SINEW_OK;
        scratch_mark mark = scratch_begin(ctx);
        bool done = context_try(ctx, run_trial, &now);
        scratch_rewind(ctx, mark);
        ctx->finding_count = findings;
        if (ctx->status > SINEW_BAD_INPUT)
            return;
        if (!done && (text_equal(ctx->failure.code, "limit.work") || text_equal(ctx->failure.code, "limit.memory"))) {
            meshes = meshes ? meshes : next;
            break;
        }
        bool too_few = !done && text_equal(ctx->failure.code, refusal.code);
        passes = ctx->status == SINEW_OK ? next : 0;
        meshes = meshes || too_few ? meshes : next;
        whole += !too_few;
        next = rounded_up(too_few ? ctx->failure.limit : GROWTH * next);
    }
    const char *mend = passes   ? text_format(ctx, "allow %u, which is enough, or use", passes)
                       : meshes ? text_format(ctx, "allow %u to see if it has other faults, or use", meshes)
                                : "use";
    refusal.message = text_format(ctx, "%s; %s fewer pieces and digits", refusal.message, mend);
    ctx->status = SINEW_BAD_INPUT;
    ctx->failure = refusal;
}
