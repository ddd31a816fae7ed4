#include "film/frame.h"

#include "base/text.h"

enum { CAPTION_SIZE = 30, CAPTION_WIDTH = FILM_WIDTH - 120, CAPTION_LINES = 2 };

static bool is_in_frame(const camera *lens, const shot_member *who, bool may_be_cropped)
{
    const figure *shape = &who->part->loaded->shape;
    uint32_t inside = 0;
    for (uint32_t i = 0; i < shape->vertices.count; i++) {
        vec3 seen = camera_project(lens, footing_seen(who->under, shape->vertices.items[i].position));
        inside += seen.z > 0 && seen.x >= 0 && seen.x <= 1 && seen.y >= 0 && seen.y <= 1;
    }
    return may_be_cropped ? inside > 0 : inside == shape->vertices.count;
}

/* Blank is a picture whose brightness hardly varies, as when the camera is against a wall. */
static bool is_blank(const image *picture)
{
    enum { STRIDE = 7, LEAST_RANGE = 12 };
    uint32_t counts[256] = {0}, total = 0;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i += STRIDE, total++)
        counts[(picture->pixels[3 * i] + 2 * picture->pixels[3 * i + 1] + picture->pixels[3 * i + 2]) / 4]++;
    uint32_t darkest = 0, brightest = 255;
    for (uint32_t below = counts[0]; below <= total / 200;)
        below += counts[++darkest];
    for (uint32_t above = counts[255]; above <= total / 200;)
        above += counts[--brightest];
    return brightest < darkest + LEAST_RANGE;
}

/* Draws members `first` to `end` - 1 of the shot. */
static void draw_view(context *ctx, renderer *with, const staging *in, uint32_t first, uint32_t end, uint32_t frame,
                      const image *into, frame_faults *faults)
{
    float time = (float)frame / FRAMES_A_SECOND;
    vec3 moved = staging_followed(in, time);
    const figure **figures = TEMP(ctx, const figure *, end - first + 1);
    sign *signs = TEMP(ctx, sign, end - first);
    tableau view = {in->lens, in->set, figures, .signs = signs,
                    .subject = {v3_add(in->subject.low, moved), v3_add(in->subject.high, moved)}};
    view.lens.frame.origin = v3_add(view.lens.frame.origin, moved);
    for (const shot_member *who = in->members + first; who < in->members + end; who++) {
        pose_request how = staging_pose(in, who, time);
        how.to_draw = true;
        character_pose(ctx, who->part->loaded, &how);
        figures[view.figure_count++] = &who->part->loaded->shape;
        if (in->plan->labels)
            signs[view.sign_count++] = (sign){&who->label, staging_label_anchor(who, &how)};
        if (faults->outside == NONE && !is_in_frame(&view.lens, who, in->plan->crop)) {
            faults->outside = frame;
            faults->who = who->part->name;
        }
    }
    if (in->plan->figure)
        figures[view.figure_count++] = &in->mannequin;
    renderer_draw(ctx, with, &view, into);
    if (faults->blank == NONE && is_blank(into))
        faults->blank = frame;
}

static void write_on_plate(context *ctx, const image *on, const pen *with, float middle, float top, const char *text)
{
    float width = pen_width(with, text), margin = with->size * 0.45f;
    canvas_fill(
        on, (rectangle){(int)(middle - width / 2 - margin), (int)top, (int)(width + 2 * margin), (int)with->size + 8},
        (ink){10, 11, 14, 190});
    canvas_write(ctx, on, with, middle - width / 2, top + 4, text);
}

void frame_draw(context *ctx, renderer *with, font *face, const staging *shot_of, uint32_t frame, const image *into,
                frame_faults *faults)
{
    scratch_mark mark = scratch_begin(ctx);
    if (!shot_of->plan->compares)
        draw_view(ctx, with, shot_of, 0, shot_of->plan->roles.count, frame, into, faults);
    for (uint32_t side = 0; shot_of->plan->compares && side < 2; side++) {
        image half = {FILM_WIDTH / 2, FILM_HEIGHT, TEMP(ctx, uint8_t, (size_t)3 * FILM_WIDTH / 2 * FILM_HEIGHT)};
        draw_view(ctx, with, shot_of, side, side + 1, frame, &half, faults);
        write_on_plate(ctx, &half, &(pen){face, 24, INK_WHITE}, 66, 16, side ? "After" : "Before");
        canvas_fill(&half, (rectangle){side ? 0 : (int)half.width - 2, 0, 2, FILM_HEIGHT}, INK_NIGHT);
        canvas_paste(into, &half, (int)(side * half.width), 0);
    }
    scratch_rewind(ctx, mark);
}

void frame_caption(context *ctx, font *face, const char *caption, const image *on)
{
    pen lettering = {face, CAPTION_SIZE, INK_WHITE};
    text_lines lines = pen_wrap(ctx, &lettering, caption ? caption : "", CAPTION_WIDTH);
    uint32_t count = lesser_count(lines.count, CAPTION_LINES);
    float top = FILM_HEIGHT - 56 - (float)count * (CAPTION_SIZE + 8) / 2;
    for (uint32_t i = 0; i < count; i++)
        write_on_plate(ctx, on, &lettering, (float)FILM_WIDTH / 2, top + (float)i * (CAPTION_SIZE + 8), lines.items[i]);
}

void frame_check_caption(context *ctx, font *face, const shot *plan)
{
    const char *caption = plan->caption ? plan->caption : "";
    uint32_t lines = pen_wrap(ctx, &(pen){face, CAPTION_SIZE}, caption, CAPTION_WIDTH).count;
    if (lines > CAPTION_LINES)
        report(ctx, SINEW_SEVERITY_CHECK, plan->at, "film.caption",
               "the caption takes %u lines and %u fit; shorten it, or split the shot", lines, CAPTION_LINES);
    if (font_lacks(face, caption))
        report(ctx, SINEW_SEVERITY_CHECK, plan->at, "film.caption",
               "the font cannot draw U+%04X in the caption; set SINEW_FONT to a TrueType file that can",
               font_lacks(face, caption));
}

void frame_report_faults(context *ctx, const shot *plan, const frame_faults *faults)
{
    if (faults->outside != NONE)
        report(ctx, SINEW_SEVERITY_CHECK, plan->at, "film.frame",
               "%s leaves the picture in frame %u of the shot; stand further off, widen the lens%s", faults->who,
               faults->outside, plan->crop ? "" : ", or allow it with \"crop\": true");
    if (faults->blank != NONE)
        report(ctx, SINEW_SEVERITY_CHECK, plan->at, "film.blank",
               "frame %u of the shot is blank; move the camera or the block in front of it, or lighten the colours",
               faults->blank);
}
