#include "base/file.h"
#include "base/os.h"
#include "common/guard.h"
#include "common/system.h"
#include "film/frame.h"
#include "film/run.h"
#include "film/video.h"

#include <stdio.h>

typedef struct film_run {
    const char *path;
    bool only_stills;
    font *face;
    renderer *painter;
    staging *shots;
    uint32_t shot_count, frame_count, tenths_shown;
    image picture;
    video_writer film;
    double started;
    bool bar_is_open; /* the cursor is at the end of the progress bar */
} film_run;

static script read_script(context *ctx, const arguments *given, character_list *owner)
{
    script made = {0};
    for (uint32_t i = 0; i < given->files.count; i++) {
        const char *path = given->files.items[i];
        sinew_options options = build_options(ctx, given, path);
        const json *shots = script_file_at(ctx, path);
        if (shots && given->files.count > 1)
            fail(ctx, (place){path, 0, 0}, "usage.files", "a shot file names its own cast; give it alone");
        if (shots)
            return script_read(ctx, shots, &options);
        role *one = NEW(ctx, role, 1);
        *one = (role){path_stem(ctx, path), path_stem(ctx, path), {options}};
        *PUSH(ctx, made.roles) = one;
    }
    script_cast(ctx, &made, owner);
    script_show_everything(ctx, &made);
    return made;
}

/* A terminal has one line rewritten; a log gets a line for each tenth. */
static void show_progress(film_run *work)
{
    static const char full[] = "##############################", empty[] = "..............................";
    uint32_t done = work->film.frame_count, tenths = done * 10 / work->frame_count;
    bool in_place = system_errors_reach_a_terminal();
    if (!in_place && tenths == work->tenths_shown)
        return;
    work->tenths_shown = tenths;
    work->bar_is_open = in_place && done < work->frame_count;
    double each = (os_seconds() - work->started) / done;
    int width = (int)strlen(full), filled = (int)(done * (uint32_t)width / work->frame_count);
    uint32_t left = (uint32_t)(each * (work->frame_count - done) + 0.5);
    (void)fprintf(stderr, "%s[%.*s%.*s] %u/%u frames, %u:%02u left%s", in_place ? "\r" : "", filled, full,
                  width - filled, empty, done, work->frame_count, left / 60, left % 60,
                  work->bar_is_open ? "  " : "\n");
}

static const char *still_path(context *ctx, const film_run *work, const shot *plan)
{
    return text_format(ctx, "%.*s.%s.png", (int)strlen(work->path) - 4, work->path, plan->still);
}

static void guard_outputs(context *ctx, const film_run *work)
{
    guard outputs = {0};
    for (uint32_t i = 0; i < work->shot_count; i++)
        if (work->shots[i].plan->still)
            guard_claim(ctx, &outputs, still_path(ctx, work, work->shots[i].plan), work->shots[i].plan->still);
    if (!work->only_stills)
        guard_claim(ctx, &outputs, work->path, "-o");
    for (uint32_t i = 0; i < outputs.outputs.count; i++)
        guard_check(ctx, &outputs, outputs.outputs.items[i].path, OUTPUT_PICTURE);
}

static void write_still(context *ctx, const film_run *work, const shot *plan)
{
    output_file file = {still_path(ctx, work, plan)};
    png_encode(ctx, &work->picture, 1, &file.content);
    system_write_files(ctx, &file, 1);
    if (work->bar_is_open)
        (void)fputc('\n', stderr);
    print_line(ctx, "wrote %s", file.path);
}

static void film_shot(context *ctx, film_run *work, const staging *staged)
{
    const shot *plan = staged->plan;
    uint32_t asked = plan->still_at < 0 ? staged->frame_count / 2 : (uint32_t)(plan->still_at * FRAMES_A_SECOND + 0.5f);
    uint32_t still = plan->still ? lesser_count(asked, staged->frame_count - 1) : NONE;
    uint32_t drawn_first = plan->hold >= 0 && still != NONE ? 0 : still;
    frame_faults faults = NO_FRAME_FAULTS;
    for (uint32_t frame = 0; frame < staged->frame_count; frame++) {
        bool is_new = plan->hold < 0 || frame == 0;
        if (work->only_stills && frame != drawn_first)
            continue;
        if (is_new)
            frame_draw(ctx, work->painter, work->face, staged, frame, &work->picture, &faults);
        if (frame == drawn_first)
            write_still(ctx, work, plan);
        if (work->only_stills)
            continue;
        if (is_new)
            frame_caption(ctx, work->face, plan->caption, &work->picture);
        video_add(ctx, &work->film, &work->picture);
        show_progress(work);
    }
    frame_report_faults(ctx, plan, &faults);
}

static void film_all(context *ctx, void *data)
{
    film_run *work = data;
    work->painter = renderer_open(ctx);
    if (!work->only_stills) {
        system_catch_interrupts();
        video_start(ctx, &work->film, work->path, FILM_WIDTH, FILM_HEIGHT, FRAMES_A_SECOND);
    }
    work->started = os_seconds();
    for (uint32_t i = 0; i < work->shot_count; i++)
        film_shot(ctx, work, &work->shots[i]);
    if (work->only_stills)
        return;
    video_finish(ctx, &work->film, FRAMES_A_SECOND);
    double rate = work->frame_count / (os_seconds() - work->started);
    print_line(ctx, "wrote %s (%s s, %u frames drawn at %s a second)", work->path,
               text_number(ctx, (double)work->frame_count / FRAMES_A_SECOND), work->frame_count,
               text_number(ctx, round(rate * 10) / 10));
}

static void list_shots(context *ctx, const film_run *work)
{
    uint32_t frame = 0;
    for (const staging *one = work->shots; one < work->shots + work->shot_count; frame += one++->frame_count) {
        buffer names = {0};
        for (uint32_t i = 0; i < one->plan->roles.count; i++)
            buffer_format(ctx, &names, "%s%s", i ? ", " : "", one->plan->roles.items[i]->name);
        print_line(ctx, "%5s s  %s (%s)  %s", text_number(ctx, (double)frame / FRAMES_A_SECOND), buffer_text(&names),
                   one->plan->clip ? one->plan->clip : "standing", one->plan->caption ? one->plan->caption : "");
    }
    print_line(ctx, "%5s s  the end", text_number(ctx, (double)frame / FRAMES_A_SECOND));
}

static uint32_t print_new_findings(const context *ctx, uint32_t printed)
{
    for (; printed < ctx->finding_count; printed++)
        print_finding(&ctx->findings[printed]);
    return printed;
}

sinew_status run_film(context *ctx, const arguments *given, character_list *owner)
{
    film_run work = {.only_stills = flag_given(given, "--stills")};
    work.path = flag_text(given, "-o", text_format(ctx, "%s.mp4", path_stem(ctx, given->files.items[0])));
    if (!text_ends_with(work.path, ".mp4") && !text_ends_with(work.path, ".MP4"))
        fail(ctx, NOWHERE, "usage.output", "-o \"%s\" is not an MP4; end it with .mp4", work.path);
    script plan = read_script(ctx, given, owner);
    script_cast(ctx, &plan, owner);
    work.face = font_open(ctx);
    work.picture = canvas_new(ctx, FILM_WIDTH, FILM_HEIGHT, INK_NIGHT);
    work.shots = NEW(ctx, staging, plan.shots.count);
    for (const shot *one = plan.shots.items; one < LIST_END(plan.shots); one++) {
        if (work.only_stills && !one->still)
            continue;
        work.shots[work.shot_count] = staging_make(ctx, work.face, one);
        work.frame_count += work.shots[work.shot_count++].frame_count;
        frame_check_caption(ctx, work.face, one);
    }
    if (!work.shot_count)
        fail(ctx, NOWHERE, "usage.flag", "--stills finds none to draw; give a shot file in which a shot has \"still\"");
    uint32_t printed = print_new_findings(ctx, 0);
    if (flag_given(given, "--list")) {
        list_shots(ctx, &work);
        return printed ? SINEW_CHECK_FAILED : SINEW_OK;
    }
    guard_outputs(ctx, &work);
    bool finished = context_try(ctx, film_all, &work);
    video_abandon(&work.film);
    if (work.bar_is_open)
        (void)fputc('\n', stderr);
    if (!finished)
        fail_again(ctx, ctx->status, &ctx->failure);
    return print_new_findings(ctx, printed) ? SINEW_CHECK_FAILED : SINEW_OK;
}
