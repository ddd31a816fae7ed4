#include "common/guard.h"
#include "common/system.h"
#include "film/refusal.h"
#include "film/run.h"
#include "film/sheet.h"

#include "base/file.h"

enum { USUAL_ROWS = ROW_VIEWS | ROW_FACE | ROW_CHECKS | ROW_CLIPS, USUAL_CELL = 320, SKELETON_CELL = 560 };

static const char *const picture_flags[] = {"--angle", "--pose", "--face", "--jaw", "--expression", "--wire", "--size"};
static const char *const sheet_flags[] = {"--rows", "--clips", "--frames", "--cell", "--columns"};

static const char *first_given(const arguments *given, const char *const *names, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (flag_given(given, names[i]))
            return names[i];
    return NULL;
}

static text_lines split_at_commas(context *ctx, const char *text)
{
    text_lines words = {0};
    while (text) {
        const char *comma = strchr(text, ',');
        const char *word = text_copy(ctx, text, comma ? (size_t)(comma - text) : strlen(text));
        *PUSH(ctx, words) = word;
        text = comma ? comma + 1 : NULL;
    }
    return words;
}

static uint32_t read_rows(context *ctx, const arguments *given)
{
    static const char *const names[] = {"views", "bind", "face", "clips", "checks"};
    text_lines words = split_at_commas(ctx, flag_text(given, "--rows", NULL));
    uint32_t rows = words.count || flag_given(given, "--clips") ? 0
                    : flag_given(given, "--skeleton")           ? ROW_BIND
                                                                : USUAL_ROWS;
    for (uint32_t i = 0; i < words.count; i++) {
        uint32_t row = 0;
        while (row < COUNT_OF(names) && !text_equal(names[row], words.items[i]))
            row++;
        if (row == COUNT_OF(names))
            fail(ctx, NOWHERE, "usage.value", "--rows has no row \"%s\"; %s", words.items[i],
                 text_suggest(ctx, words.items[i], names, COUNT_OF(names)));
        rows |= 1U << row;
    }
    return rows;
}

/* Reads "A" or "A<between>B" over the pair. */
static vec2 read_pair(context *ctx, const arguments *given, const char *name, char between, vec2 pair, bounds range)
{
    const char *text = flag_text(given, name, NULL);
    if (!text)
        return pair;
    const char *end = text + strlen(text);
    double first = 0, second = 0;
    const char *at = number_parse(text, end, &first);
    if (at == end)
        second = between == 'x' ? first : pair.y;
    else if (at)
        at = *at == between ? number_parse(at + 1, end, &second) : NULL;
    if (at != end || first < range.low.x || first > range.high.x || second < range.low.y || second > range.high.y)
        fail(ctx, NOWHERE, "usage.value",
             "%s cannot be \"%s\"; give one number from %s to %s, or add '%c' and one from %s to %s", name, text,
             text_number(ctx, range.low.x), text_number(ctx, range.high.x), between, text_number(ctx, range.low.y),
             text_number(ctx, range.high.y));
    return (vec2){(float)first, (float)second};
}

static clip_time read_pose(context *ctx, const character *who, const char *text)
{
    if (!text || text_equal(text, "bind"))
        return text ? (clip_time){0} : character_standing(who);
    const char *end = text + strlen(text), *at = strrchr(text, '@');
    double frame = 0;
    const sinew_clip *clip = character_clip(ctx, who, text_copy(ctx, text, (size_t)((at ? at : end) - text)), NOWHERE);
    double last = clip_last_frame(clip);
    if (at && (number_parse(at + 1, end, &frame) != end || frame < 0 || frame > last))
        fail(ctx, NOWHERE, "usage.value", "--pose cannot be \"%s\"; after the @ give a frame from 0 to %s", text,
             text_number(ctx, last));
    return clip_frame(clip, (float)frame);
}

typedef struct drawing {
    const arguments *given;
    character_list *owner;
    const json *refused_balls;
    image drawn;
} drawing;

static character *load(context *ctx, drawing *work, bool wants_failures)
{
    const arguments *given = work->given;
    character *who =
        character_load(ctx,
                       &(character_source){build_options(ctx, given, given->files.items[0]),
                                           flag_text(given, "--head", NULL), wants_failures, &work->refused_balls},
                       work->owner);
    who->shows_skeleton = flag_given(given, "--skeleton");
    return who;
}

static sinew_face read_expression(context *ctx, const arguments *given)
{
    static const char *const words[] = {"shut", "snarl", "pain", "fear"};
    const char *word = flag_text(given, "--expression", NULL);
    sinew_face made = {sizeof made};
    float *const values[] = {&made.shut, &made.snarl, &made.pain, &made.fear};
    uint32_t i = 0;
    while (word && i < COUNT_OF(words) && !text_equal(word, words[i]))
        i++;
    if (i == COUNT_OF(words))
        fail(ctx, NOWHERE, "usage.value", "--expression cannot be \"%s\"; %s", word, text_suggest(ctx, word, words, i));
    *values[i] = word ? 1 : 0;
    return made;
}

static void draw_picture(context *ctx, void *data)
{
    drawing *work = data;
    const arguments *given = work->given;
    vec2 angle = read_pair(ctx, given, "--angle", ',', (vec2){32, 8}, (bounds){{-360, -89}, {360, 89}});
    vec2 size = read_pair(ctx, given, "--size", 'x', (vec2){1024, 1024},
                          (bounds){{64, 64}, {RENDERER_LARGEST, RENDERER_LARGEST}});
    float jaw = (float)flag_number(ctx, given, "--jaw", 0, 1, 0);
    sinew_face face = read_expression(ctx, given);
    character *who = load(ctx, work, false);
    cell only = {cell_pose(read_pose(ctx, who, flag_text(given, "--pose", NULL))), angle.x, angle.y,
                 flag_given(given, "--face"), flag_given(given, "--wire")};
    only.pose.sets_jaw = flag_given(given, "--jaw");
    only.pose.jaw = jaw;
    only.pose.face = face;
    image picture = canvas_new(ctx, (uint32_t)size.x, (uint32_t)size.y, INK_NIGHT);
    cells_aim(ctx, who, &only, 1, (float)picture.width / (float)picture.height);
    cell_draw(ctx, renderer_open(ctx), NULL, who, &only, &picture);
    work->drawn = picture;
}

static void draw_sheet(context *ctx, void *data)
{
    drawing *work = data;
    const arguments *given = work->given;
    sheet_plan plan = {.rows = read_rows(ctx, given)};
    plan.cell_size = flag_count(ctx, given, "--cell", 64, RENDERER_LARGEST / 2,
                                plan.rows == ROW_BIND && flag_given(given, "--skeleton") ? SKELETON_CELL : USUAL_CELL);
    plan.frames = flag_count(ctx, given, "--frames", 1, 120, 6);
    plan.columns = flag_count(ctx, given, "--columns", 1, 120, 0);
    character *who = load(ctx, work, plan.rows & ROW_CHECKS);
    text_lines names = split_at_commas(ctx, flag_text(given, "--clips", NULL));
    const sinew_clip **clips = NEW(ctx, const sinew_clip *, names.count);
    for (; plan.clip_count < names.count; plan.clip_count++)
        clips[plan.clip_count] = character_clip(ctx, who, names.items[plan.clip_count], NOWHERE);
    plan.clips = clips;
    font *face = font_open(ctx);
    work->drawn = sheet_draw(ctx, renderer_open(ctx), face, who, &plan);
}

static void write_picture(context *ctx, const char *path, const image *drawn)
{
    guard_check(ctx, &(guard){0}, path, OUTPUT_PICTURE);
    output_file file = {.path = path};
    png_encode(ctx, drawn, 1, &file.content);
    system_write_files(ctx, &file, 1);
    print_line(ctx, "wrote %s (%u by %u)", path, drawn->width, drawn->height);
}

/* The refusal stands, but the picture shows where it is. */
static _Noreturn void fail_with_picture(context *ctx, const drawing *work, const char *path)
{
    sinew_finding failure = ctx->failure;
    sinew_status status = ctx->status;
    if (work->refused_balls) {
        font *face = font_open(ctx);
        image drawn = refusal_draw(ctx, renderer_open(ctx), face, work->refused_balls,
                                   path_stem(ctx, work->given->files.items[0]), failure.message,
                                   flag_count(ctx, work->given, "--cell", 64, RENDERER_LARGEST / 2, USUAL_CELL));
        write_picture(ctx, path, &drawn);
    }
    fail_again(ctx, status, &failure);
}

sinew_status run_sheet(context *ctx, const arguments *given, character_list *owner)
{
    const char *path = flag_text(given, "-o", text_format(ctx, "%s.png", path_stem(ctx, given->files.items[0])));
    if (!text_ends_with(path, ".png") && !text_ends_with(path, ".PNG"))
        fail(ctx, NOWHERE, "usage.output", "-o \"%s\" is not a PNG; end it with .png", path);
    const char *for_picture = first_given(given, picture_flags, COUNT_OF(picture_flags));
    const char *for_sheet = first_given(given, sheet_flags, COUNT_OF(sheet_flags));
    if (for_picture && for_sheet)
        fail(ctx, NOWHERE, "usage.flag", "%s asks for one picture and %s for a sheet; leave one out", for_picture,
             for_sheet);
    drawing work = {given, owner};
    if (!context_try(ctx, for_picture ? draw_picture : draw_sheet, &work))
        fail_with_picture(ctx, &work, path);
    write_picture(ctx, path, &work.drawn);
    return SINEW_OK;
}
