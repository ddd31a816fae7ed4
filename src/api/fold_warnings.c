#include "api/fold_warnings.h"

#include "base/text.h"

static bool is_of_set(const motion_spec *motion, const sinew_finding *each)
{
    const clip_choice *choice = each->clip ? FIND(motion->clips, each->clip) : NULL;
    return each->severity == SINEW_SEVERITY_WARNING && choice && choice->open;
}

static void name_others(context *ctx, const motion_spec *motion, const sinew_finding *all, uint32_t count,
                        sinew_finding *kept)
{
    buffer others = {0};
    for (const clip_choice *clip = motion->clips.items; clip < LIST_END(motion->clips); clip++) {
        bool has = false;
        for (const sinew_finding *each = all; each < all + count; each++)
            has |= is_of_set(motion, each) && text_equal(each->code, kept->code) &&
                   text_equal(each->clip, clip->from.name);
        if (has && !text_equal(kept->clip, clip->from.name))
            buffer_format(ctx, &others, "%s%s", others.size ? ", " : "", clip->from.name);
    }
    if (others.size)
        kept->message = text_format(ctx, "%s (less so in %s)", kept->message, buffer_text(&others));
}

void fold_warnings(context *ctx, const motion_spec *motion, uint32_t first)
{
    uint32_t count = ctx->finding_count - first;
    if (!count)
        return;
    const sinew_finding *all = CLONE(ctx, sinew_finding, ctx->findings + first, count);
    ctx->finding_count = first;
    for (const sinew_finding *each = all; each < all + count; each++) {
        bool folds = is_of_set(motion, each), worst = true;
        for (const sinew_finding *other = all; folds && other < all + count; other++)
            worst &= !is_of_set(motion, other) || !text_equal(other->code, each->code) ||
                     other->measured < each->measured || (other->measured == each->measured && other >= each);
        if (!worst)
            continue;
        ctx->findings[ctx->finding_count++] = *each;
        if (folds)
            name_others(ctx, motion, all, count, &ctx->findings[ctx->finding_count - 1]);
    }
}
