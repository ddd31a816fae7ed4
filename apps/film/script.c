#include "film/script.h"

#include "base/text.h"

shot shot_usual(void)
{
    return (shot){.angle = 35,
                  .hold = -1,
                  .still_at = -1,
                  .health = 1,
                  .walls = {0.2f, 0.235f, 0.24f},
                  .floor = {0.2f, 0.19f, 0.175f},
                  .labels = true};
}

void script_cast(context *ctx, const script *of, character_list *owner)
{
    for (uint32_t i = 0; i < of->roles.count; i++)
        if (!of->roles.items[i]->loaded)
            of->roles.items[i]->loaded = character_load(ctx, &of->roles.items[i]->source, owner);
}

static const char *describe(context *ctx, const role *who, const sinew_clip *clip, const char *name)
{
    float seconds = clip_seconds(clip);
    float speed = clip_loops(clip) ? v3_length(clip_travel((clip_time){clip, seconds})) / seconds : 0;
    const char *pace = speed > 0.005f ? text_format(ctx, " at %s m/s", text_rounded(ctx, speed)) : "";
    return text_format(ctx, "%.60s: %.60s, %s s%s", who->label, name, text_rounded(ctx, seconds), pace);
}

static void show_clips(context *ctx, script *of, role *who)
{
    const sinew_clip **clips = character_clips_in_order(ctx, who->loaded);
    for (uint32_t i = 0; i < character_count(who->loaded, SINEW_CLIPS); i++) {
        shot one = shot_usual();
        one.at = (place){who->source.options.path, 0, 0};
        *PUSH(ctx, one.roles) = who;
        one.clip = character_clip_name(ctx, who->loaded, clips[i]);
        one.caption = describe(ctx, who, clips[i], one.clip);
        /* A slide is easiest to see from the side. */
        one.angle = v3_length(clip_travel((clip_time){clips[i], clip_seconds(clips[i])})) > 0 ? 62 : 35;
        *PUSH(ctx, of->shots) = one;
    }
}

void script_show_everything(context *ctx, script *of)
{
    enum { MOST_NAMED = 110 }; /* bytes of a caption that surely fit on two lines */
    shot line = shot_usual();
    buffer names = {0};
    for (uint32_t i = 0; i < of->roles.count; i++) {
        role *who = of->roles.items[i];
        show_clips(ctx, of, who);
        *PUSH(ctx, line.roles) = who;
        buffer_format(ctx, &names, "%s%s %s m", i ? ", " : "", who->label,
                      text_rounded(ctx, bounds_size(who->loaded->standing).y));
    }
    line.caption = names.size <= MOST_NAMED ? buffer_text(&names) : text_format(ctx, "All %u", of->roles.count);
    line.angle = 18;
    line.seconds = 4;
    *PUSH(ctx, of->shots) = line;
}
