#include "compile/motion/kin.h"

static bool some_limb_has(const body *of, const char *mode)
{
    for (uint32_t l = 0; l < of->limb_count; l++)
        if (limb_has_mode(&of->limbs[l], mode))
            return true;
    return false;
}

const clip_spec *source_clip(context *ctx, const performer *who, const clip_choice *choice)
{
    const clip_spec *clip = choice->source;
    if (!clip || !clip->needs || some_limb_has(who->body, clip->needs))
        return clip;
    if (!choice->fallback)
        fail(ctx, choice->from.at, "clip.needs_limb",
             "the clip \"%s\" needs a limb that has the mode \"%s\", and this body has none; add it to a limb's modes, "
             "or drop the clip",
             choice->from.name, clip->needs);
    return choice->fallback;
}
