#include "api/temper.h"

#include "base/text.h"

static const float STEP = 0.8f;

/* Values that a file sets are kept to, and so is a clip of its own. */
static bool is_ours(const clip_choice *choice)
{
    const origin *from = &choice->from;
    return choice->source && place_is_built_in(choice->source->from.at) && !origin_has(from, "strength") &&
           !origin_has(from, "stride");
}

static bool fails_in(const context *ctx, uint32_t first, const char *clip)
{
    for (uint32_t i = first; i < ctx->finding_count; i++)
        if (ctx->findings[i].severity == SINEW_FAILED_CHECK && text_equal(ctx->findings[i].clip, clip))
            return true;
    return false;
}

bool temper_clips(const context *ctx, uint32_t first, motion_spec *motion)
{
    /* A file's own table must never move a shared bone, not even by failing a check. */
    if (motion->more && strpbrk(motion->more, "./\\"))
        return false;
    bool any = false;
    for (uint32_t i = first; i < ctx->finding_count; i++) {
        if (ctx->findings[i].severity != SINEW_FAILED_CHECK)
            continue;
        const clip_choice *choice = ctx->findings[i].clip ? FIND(motion->clips, ctx->findings[i].clip) : NULL;
        if (!choice || !is_ours(choice))
            return false;
        any = true;
    }
    for (uint32_t i = 0; i < motion->clips.count; i++) {
        clip_choice *choice = &motion->clips.items[i];
        if (fails_in(ctx, first, choice->from.name))
            choice->stride = choice->strength *= STEP;
    }
    return any;
}

void temper_report(context *ctx, const motion_spec *motion)
{
    for (uint32_t i = 0; i < motion->clips.count; i++) {
        const clip_choice *choice = &motion->clips.items[i];
        if (is_ours(choice) && choice->strength < 1)
            report(ctx, SINEW_NOTE, choice->from.at, "clip.tempered",
                   "this body fails a check in the whole of \"%s\", so it plays with strength and stride %s; set them "
                   "in motion.clips.%s to choose for yourself and to build faster",
                   choice->from.name, text_number(ctx, choice->strength), choice->from.name);
    }
}
