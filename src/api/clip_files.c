#include "api/clip_files.h"

#include "base/text.h"
#include "compile/retarget/retarget.h"

/* The contract fixes how the usual clips loop and touch the floor; for other names the file decides. */
static clip_request request_of(context *ctx, const clip_choice *choice, bool floats)
{
    const char *name = choice->from.name;
    bool loops = text_equal(name, "idle") || text_equal(name, "walk") || text_equal(name, "run") ||
                 text_equal(name, "swim") || text_equal(name, "fly");
    bool plays_once = text_equal(name, "attack") || text_equal(name, "hit") || text_equal(name, "death");
    joint_hint *hints = NEW(ctx, joint_hint, choice->map.count);
    for (uint32_t i = 0; i < choice->map.count; i++)
        hints[i] =
            (joint_hint){choice->map.items[i].from.name, choice->map.items[i].word, choice->map.items[i].from.at};
    clip_request made = {name,
                         origin_place(&choice->from, "file"),
                         choice->file,
                         choice->clip,
                         choice->start,
                         choice->end,
                         choice->seconds > 0 ? choice->seconds : choice->frames / FRAMES_A_SECOND,
                         loops        ? 1
                         : plays_once ? 0
                                      : NONE,
                         text_equal(name, "idle")    ? SINEW_CONTACT_ALWAYS
                         : text_equal(name, "death") ? SINEW_CONTACT_END
                                                     : NONE,
                         hints,
                         choice->map.count};
    made.contact = floats ? SINEW_CONTACT_NONE : made.contact;
    made.loop = origin_has(&choice->from, "loop") ? choice->loop : made.loop;
    made.contact = origin_has(&choice->from, "contact") ? choice->contact : made.contact;
    return made;
}

clip_files clip_files_read(context *ctx, const motion_spec *motion, const body *on)
{
    LIST(clip_request) requests = {0};
    bool floats = motion->floats || motion->lives == LIVES_IN_WATER;
    for (uint32_t l = 0; l < on->limb_count; l++)
        floats &= on->limbs[l].role != SINEW_LEG;
    for (uint32_t i = 0; i < motion->clips.count; i++) {
        if (motion->clips.items[i].file) {
            clip_request request = request_of(ctx, &motion->clips.items[i], floats);
            *PUSH(ctx, requests) = request;
        }
    }
    uint32_t earlier = ctx->finding_count;
    take *takes = NEW(ctx, take, motion->clips.count);
    const take *read = requests.count ? retarget_clips(ctx, on, requests.items, requests.count) : NULL;
    for (uint32_t i = 0; read && i < motion->clips.count; i++)
        if (motion->clips.items[i].file)
            takes[i] = *read++;
    clip_files made = {takes, NULL, ctx->finding_count - earlier};
    if (made.warning_count)
        made.warnings = CLONE(ctx, sinew_finding, ctx->findings + earlier, made.warning_count);
    ctx->finding_count = earlier;
    return made;
}

void clip_files_warn(context *ctx, const clip_files *read)
{
    for (uint32_t i = 0; i < read->warning_count; i++)
        *report(ctx, SINEW_SEVERITY_WARNING, NOWHERE, read->warnings[i].code, "%s", "") = read->warnings[i];
}
