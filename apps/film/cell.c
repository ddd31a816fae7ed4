#include "film/cell.h"

#include "base/text.h"
#include "film/bone_marks.h"
#include "film/face.h"

static const float LENS_DEGREES = 22;
/* In shares of the creature's size: how far it rises in the picture before the camera rises with it, which shows a
 * jump and keeps a take-off large; and the furthest that the floor is put under a flier, so that its shadow is seen. */
static const float MOST_RISE = 0.4f, MOST_ALTITUDE = 0.2f;

pose_request cell_pose(clip_time at)
{
    course gone = clip_course(at);
    return (pose_request){.now = at, .position = v3(0, gone.travel.y, 0), .heading = gone.heading};
}

static float size_of(const character *who)
{
    return v3_most(bounds_size(who->standing));
}

static vec3 camera_rise(const character *who, const cell *what)
{
    return v3(0, greater(what->pose.position.y - MOST_RISE * size_of(who), 0), 0);
}

static uint32_t cell_points(context *ctx, character *who, const cell *what, vec3 *into)
{
    character_pose(ctx, who, &what->pose);
    uint32_t count = what->face ? face_points(ctx, who, into) : who->shape.vertices.count;
    for (uint32_t i = 0; !what->face && i < count; i++)
        into[i] = footing_seen(what->under, who->shape.vertices.items[i].position);
    vec3 rise = camera_rise(who, what);
    for (uint32_t i = 0; i < count; i++)
        into[i] = v3_sub(into[i], rise);
    return count;
}

static bool same_angle(const cell *a, const cell *b)
{
    return a->yaw == b->yaw && a->pitch == b->pitch;
}

/* Fits one camera to every cell that shares the angle of `first`. */
static void aim_angle(context *ctx, character *who, cell *first, const cell *end, float aspect)
{
    scratch_mark mark = scratch_begin(ctx);
    size_t most = 0;
    for (const cell *one = first; one < end; one++)
        most += same_angle(one, first) ? who->shape.vertices.count : 0;
    vec3 *points = TEMP(ctx, vec3, most);
    uint32_t count = 0;
    for (const cell *one = first; one < end; one++)
        count += same_angle(one, first) ? cell_points(ctx, who, one, points + count) : 0;
    camera lens = camera_facing(first->yaw, first->pitch, LENS_DEGREES, aspect);
    camera_fit(&lens, points, count, first->face ? (vec2){0.8f, 0.8f} : (vec2){0.93f, 0.88f});
    bounds subject = bounds_of(points, count);
    for (cell *one = first; one < end; one++)
        if (same_angle(one, first)) {
            vec3 rise = camera_rise(who, one);
            one->lens = lens;
            one->lens.frame.origin = v3_add(lens.frame.origin, rise);
            one->subject = (bounds){v3_add(subject.low, rise), v3_add(subject.high, rise)};
        }
    scratch_rewind(ctx, mark);
}

static float range_of(const cell *what)
{
    return camera_project(&what->lens, bounds_middle(what->subject)).z;
}

void cells_aim(context *ctx, character *who, cell *cells, uint32_t count, float aspect)
{
    for (uint32_t i = 0; i < count; i++) {
        const sinew_clip *clip = cells[i].pose.now.clip;
        cells[i].under = i && clip == cells[i - 1].pose.now.clip ? cells[i - 1].under : footing_of(ctx, who, clip);
    }
    float farthest = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (cells[i].lens.spread.x == 0)
            aim_angle(ctx, who, &cells[i], cells + count, aspect);
        farthest = greater(farthest, range_of(&cells[i]));
    }
    /* A serpent seen from the front would be a dot at the scale of its side view. */
    for (cell *one = cells; one < cells + count; one++) {
        float back = lesser(farthest - range_of(one), 0.25f * range_of(one));
        one->lens.frame.origin = v3_step(one->lens.frame.origin, one->lens.frame.z, back);
    }
}

/* A round number of metres, about a sixth of the creature. */
static float tile_size(const character *who)
{
    static const float steps[] = {1, 2.5f, 5};
    float wanted = size_of(who) / 9, decade = 1e-6f;
    for (uint32_t i = 0;; i++) {
        if (decade * steps[i % 3] >= wanted)
            return decade * steps[i % 3];
        decade *= i % 3 == 2 ? 10 : 1;
    }
}

static void mark_failure(const character *who, const cell *what, const image *on)
{
    const float *at = what->failure->position;
    int width = (int)on->width, height = (int)on->height;
    const rectangle edges[] = {
        {0, 0, width, 2}, {0, height - 2, width, 2}, {0, 0, 2, height}, {width - 2, 0, 2, height}};
    for (uint32_t i = 0; i < COUNT_OF(edges); i++)
        canvas_fill(on, edges[i], INK_RED);
    if (!what->failure->has_position)
        return;
    vec3 turned = quat_rotate(quat_about(AXIS_Y, what->pose.heading * DEGREE),
                              v3(at[0], at[1] + character_lift(who, what->pose.now.clip), at[2]));
    vec3 spot = camera_project(&what->lens, v3_add(turned, what->pose.position));
    vec2 middle = {spot.x * (float)width, spot.y * (float)height};
    float radius = 0.045f * (float)height;
    canvas_ring(on, middle, radius, radius * 0.36f, INK_NIGHT);
    canvas_ring(on, middle, radius, radius * 0.2f, INK_RED);
}

static void write_labels(context *ctx, font *face, const cell *what, const image *on)
{
    pen label = {face, clamp((float)on->height / 19, 11, 26), what->failure ? INK_RED : INK_WHITE};
    float margin = label.size / 2, width = (float)on->width - 2 * margin;
    if (what->label) {
        const char *text = pen_shorten(ctx, &label, what->label, width);
        canvas_write(ctx, on, &(pen){face, label.size, {0, 0, 0, 200}}, margin + 1, margin * 0.7f + 1, text);
        canvas_write(ctx, on, &label, margin, margin * 0.7f, text);
    }
    if (!what->note)
        return;
    pen note = {face, label.size * 0.8f, INK_WHITE};
    text_lines lines = pen_wrap(ctx, &note, what->note, width);
    uint32_t count = lesser_count(lines.count, 3);
    float top = (float)on->height - margin - note.size * (float)count;
    canvas_fill(
        on, (rectangle){2, (int)(top - margin / 2), (int)on->width - 4, (int)on->height - 2 - (int)(top - margin / 2)},
        (ink){14, 15, 19, 170});
    for (uint32_t i = 0; i < count; i++) {
        const char *line =
            i == 2 && lines.count > 3 ? text_format(ctx, "%s %s", lines.items[2], lines.items[3]) : lines.items[i];
        canvas_write(ctx, on, &note, margin, top + note.size * (float)i, pen_shorten(ctx, &note, line, width));
    }
}

void cell_draw(context *ctx, renderer *with, font *face, character *who, const cell *what, const image *into)
{
    pose_request how = what->pose;
    how.to_draw = true;
    character_pose(ctx, who, &how);
    const figure *shape = &who->shape;
    vec3 travel = clip_travel(what->pose.now);
    tableau view = {
        .lens = what->lens,
        .room = {.floor_colour = {0.19f, 0.195f, 0.21f}, .tile = tile_size(who), .slid = {travel.x, travel.z}},
        .figures = &shape,
        .figure_count = 1,
        .subject = what->subject,
        .triangles = what->triangles,
        .fine = what->triangles || into->height > 400};
    /* A face is shown even if it is underground. */
    if (what->under.afloat || (what->under.digs && what->face))
        view.room.floor = lesser(-lesser(what->under.altitude, MOST_ALTITUDE * size_of(who)),
                                 what->subject.low.y - 0.1f * view.room.tile);
    renderer_draw(ctx, with, &view, into);
    if (who->shows_skeleton && !what->triangles)
        bone_marks_draw(ctx, what->pose.now.clip ? NULL : face, who, &what->lens, into);
    if (what->failure)
        mark_failure(who, what, into);
    write_labels(ctx, face, what, into);
}
