#include "film/sheet.h"

#include "base/text.h"

enum { GAP = 2, WIDEST = 2600, MOST_STRIPS = 64, MOST_FAILURES = 6, MOST_PIXELS = 120000000 };
/* Past this many clips, strips are drawn two to a line at half the size, unless their labels would not fit. */
enum { MOST_FULL_STRIPS = 16, LEAST_HALVED_CELL = 256 };

typedef struct sheet_row {
    cell *cells;
    uint32_t count;
    bool is_halved;
    uint32_t left, top; /* in pixels, under the title */
} sheet_row;

typedef struct sheet {
    LIST(sheet_row) rows;
    uint32_t clips_left_out;
} sheet;

static void add_row(context *ctx, sheet *to, character *who, const cell *cells, uint32_t count)
{
    sheet_row row = {CLONE(ctx, cell, cells, count), count};
    cells_aim(ctx, who, row.cells, count, 1);
    *PUSH(ctx, to->rows) = row;
}

static void add_views(context *ctx, sheet *to, character *who)
{
    pose_request pose = {.now = character_standing(who)};
    const cell cells[] = {{pose, 0, 6, .label = "front"},  {pose, 38, 9, .label = "three-quarter"},
                          {pose, 90, 6, .label = "side"},  {pose, 142, 24, .label = "from behind"},
                          {pose, 180, 6, .label = "back"}, {pose, 38, 9, .triangles = true, .label = "triangles"}};
    add_row(ctx, to, who, cells, COUNT_OF(cells));
}

static void add_bind(context *ctx, sheet *to, character *who)
{
    const cell cells[] = {{.pitch = 4, .label = "bind, front"},
                          {.yaw = 90, .pitch = 4, .label = "bind, side"},
                          {.yaw = 180, .pitch = 4, .label = "bind, back"},
                          {.pitch = 80, .label = "bind, from above"},
                          {.pitch = 4, .triangles = true, .label = "bind, triangles"},
                          {.yaw = 90, .pitch = 4, .triangles = true, .label = "bind, triangles"}};
    add_row(ctx, to, who, cells, COUNT_OF(cells) - (who->shows_skeleton ? 2 : 0));
}

static void add_face(context *ctx, sheet *to, character *who)
{
    pose_request shut = {.now = character_standing(who), .sets_jaw = true}, half = shut, wide = shut;
    half.jaw = 0.5f;
    wide.jaw = 1;
    wide.face = (sinew_face){sizeof wide.face, .snarl = 1};
    const cell opening[] = {{shut, 0, 0, true, .label = "shut"},       {shut, 36, 2, true, .label = "shut"},
                            {half, 36, 2, true, .label = "half open"}, {wide, 0, 0, true, .label = "wide open"},
                            {wide, 80, 2, true, .label = "wide open"}, {half, 36, 2, true, true, .label = "triangles"}};
    const cell still[] = {
        {shut, 0, 0, true, .label = "face"},          {shut, 36, 2, true, .label = "three-quarter"},
        {shut, 90, 2, true, .label = "side"},         {shut, 160, 10, true, .label = "from behind"},
        {shut, -30, 40, true, .label = "from above"}, {shut, 36, 2, true, true, .label = "triangles"}};
    add_row(ctx, to, who, who->opens_jaw ? opening : still, COUNT_OF(opening));
}

static void add_strip(context *ctx, sheet *to, character *who, const sinew_clip *clip, uint32_t frames, vec2 angle)
{
    cell *cells = NEW(ctx, cell, frames);
    /* A loop's last frame is its first, so it is not shown twice. */
    float last = clip_last_frame(clip);
    float step = last / (float)(clip_loops(clip) ? frames : greater_count(frames - 1, 1));
    for (uint32_t i = 0; i < frames; i++) {
        float frame = step < 1 ? step * (float)i : lesser(roundf(step * (float)i), last);
        cells[i] = (cell){cell_pose(clip_frame(clip, frame)), angle.x, angle.y};
        cells[i].label = text_format(ctx, "%s %s/%s", character_clip_name(ctx, who, clip),
                                     text_number(ctx, roundf(frame * 10) / 10), text_number(ctx, last));
    }
    add_row(ctx, to, who, cells, frames);
}

/* Looks from the side of the body that the fault is on. */
static cell failure_cell(context *ctx, character *who, const sinew_finding *failure)
{
    uint32_t clip = sinew_creature_find(who->body.creature, SINEW_CLIPS, failure->clip);
    clip_time at = clip_frame(sinew_creature_clip(who->body.creature, clip), (float)failure->frame);
    cell made = {cell_pose(at), 38, 12, .failure = failure, .note = failure->message};
    made.label = at.clip ? text_format(ctx, "%s, %s %u", failure->code, failure->clip, failure->frame) : failure->code;
    if (failure->has_position) {
        character_pose(ctx, who, &(pose_request){.now = at});
        bounds box = figure_bounds(&who->shape, NO_BOUNDS);
        vec3 middle = bounds_middle(box);
        made.yaw =
            arc_tangent(failure->position[0] - middle.x, failure->position[2] - middle.z) / DEGREE + made.pose.heading;
    }
    cells_aim(ctx, who, &made, 1, 1);
    /* Step back and down, to leave room for the note under the feet. */
    float range = v3_distance(made.lens.frame.origin, bounds_middle(made.subject));
    made.lens.frame.origin = affine_point(&made.lens.frame, v3(0, -0.036f * range, 0.24f * range));
    return made;
}

/* One of each kind of failure comes before a second of any. */
static void add_failures(context *ctx, sheet *to, character *who)
{
    sheet_row row = {NEW(ctx, cell, MOST_FAILURES), 0};
    for (uint32_t repeats = 0; repeats < 2; repeats++)
        for (uint32_t i = 0; i < who->failures.count && row.count < MOST_FAILURES; i++) {
            bool seen = false;
            for (uint32_t j = 0; j < i; j++)
                seen |= text_equal(who->failures.items[i].code, who->failures.items[j].code);
            if (seen == (repeats == 1))
                row.cells[row.count++] = failure_cell(ctx, who, &who->failures.items[i]);
        }
    if (row.count)
        *PUSH(ctx, to->rows) = row;
}

/* Chooses and aims the cells; draws nothing. */
static sheet lay_out(context *ctx, character *who, const sheet_plan *plan)
{
    sheet made = {0};
    if (plan->rows & ROW_VIEWS)
        add_views(ctx, &made, who);
    if (plan->rows & ROW_BIND)
        add_bind(ctx, &made, who);
    if (plan->rows & ROW_FACE)
        add_face(ctx, &made, who);
    if (plan->rows & ROW_CHECKS)
        add_failures(ctx, &made, who);
    for (uint32_t i = 0; i < plan->clip_count; i++) {
        add_strip(ctx, &made, who, plan->clips[i], plan->frames, (vec2){90, 4});
        add_strip(ctx, &made, who, plan->clips[i], plan->frames, (vec2){0, 6});
    }
    uint32_t all = plan->rows & ROW_CLIPS ? character_count(who, SINEW_CLIPS) : 0;
    const sinew_clip **clips = character_clips_in_order(ctx, who);
    for (uint32_t i = 0; i < lesser_count(all, MOST_STRIPS); i++) {
        add_strip(ctx, &made, who, clips[i], plan->frames, (vec2){52, 9});
        made.rows.items[made.rows.count - 1].is_halved = all > MOST_FULL_STRIPS && plan->cell_size >= LEAST_HALVED_CELL;
    }
    made.clips_left_out = all - lesser_count(all, MOST_STRIPS);
    return made;
}

static uint32_t lines_of(const sheet_row *row, uint32_t columns)
{
    return (row->count + columns - 1) / columns;
}

/* The longest row, folded into equal lines if it would be wider than a large screen. */
static uint32_t choose_columns(const sheet *of, uint32_t cell_size)
{
    sheet_row longest = {NULL, 1};
    for (uint32_t i = 0; i < of->rows.count; i++)
        longest.count = greater_count(longest.count, of->rows.items[i].count);
    return lines_of(&longest, lines_of(&longest, greater_count(WIDEST / cell_size, 1)));
}

/* A halved cell is a little under half, which leaves a gutter between two strips. */
static uint32_t cell_size_in(const sheet_row *row, uint32_t cell_size)
{
    return row->is_halved ? cell_size / 2 - 2 * GAP : cell_size;
}

/* Gives the height of them all. */
static uint32_t place_rows(sheet *of, uint32_t columns, uint32_t cell_size)
{
    uint32_t height = 0;
    for (sheet_row *row = of->rows.items; row < LIST_END(of->rows); row++) {
        uint32_t pitch = cell_size_in(row, cell_size) + GAP;
        bool is_beside = row->is_halved && row > of->rows.items && row[-1].is_halved && row[-1].left == 0;
        row->left = is_beside ? columns * (cell_size + GAP - pitch) : 0;
        row->top = is_beside ? row[-1].top : height;
        height = row->top + lines_of(row, columns) * pitch;
    }
    return height;
}

static void write_title(context *ctx, const image *on, font *face, const character *who, const sheet *of)
{
    vec3 size = bounds_size(who->standing);
    buffer facts = {0};
    buffer_format(ctx, &facts, "%s m tall, %s wide, %s long  ·  %u triangles  ·  %u bones", text_rounded(ctx, size.y),
                  text_rounded(ctx, size.x), text_rounded(ctx, size.z), who->shape.indices.count / 3,
                  character_count(who, SINEW_BONES));
    if (of->clips_left_out)
        buffer_format(ctx, &facts, "  ·  %u more clips: name them with --clips", of->clips_left_out);
    const char *failed = text_format(ctx, "%u failed check%s", who->failures.count, who->failures.count > 1 ? "s" : "");
    const pen pens[] = {{face, 25, INK_WHITE}, {face, 18, INK_GREY}, {face, 18, INK_RED}};
    const char *texts[] = {pen_shorten(ctx, &pens[0], who->name, (float)on->width / 3), buffer_text(&facts),
                           who->failures.count ? failed : ""};
    float x = 12;
    for (uint32_t i = 0; i < COUNT_OF(pens); i++) {
        canvas_write(ctx, on, &pens[i], x, 29 - 0.8f * pens[i].size, texts[i]);
        x += pen_width(&pens[i], texts[i]) + 22;
    }
}

image sheet_draw(context *ctx, renderer *with, font *face, character *who, const sheet_plan *plan)
{
    enum { TITLE_HEIGHT = 42 };
    sheet laid = lay_out(ctx, who, plan);
    uint32_t columns = plan->columns ? plan->columns : choose_columns(&laid, plan->cell_size);
    uint32_t pitch = plan->cell_size + GAP, height = place_rows(&laid, columns, plan->cell_size);
    if ((double)columns * pitch * height > MOST_PIXELS)
        fail(ctx, NOWHERE, "usage.value",
             "%u by %u cells of %u pixels are too many; ask for smaller cells or fewer rows", columns, height / pitch,
             plan->cell_size);
    image whole = canvas_new(ctx, greater_count(columns * pitch - GAP, laid.rows.count ? 0 : 900),
                             TITLE_HEIGHT + height - GAP, INK_NIGHT);
    image one = canvas_new(ctx, plan->cell_size, plan->cell_size, INK_NIGHT);
    write_title(ctx, &whole, face, who, &laid);
    for (const sheet_row *row = laid.rows.items; row < LIST_END(laid.rows); row++) {
        one.width = one.height = cell_size_in(row, plan->cell_size);
        for (uint32_t i = 0; i < row->count; i++) {
            cell_draw(ctx, with, face, who, &row->cells[i], &one);
            canvas_paste(&whole, &one, (int)(row->left + i % columns * (one.width + GAP)),
                         (int)(TITLE_HEIGHT + row->top + i / columns * (one.height + GAP)));
        }
    }
    return whole;
}
