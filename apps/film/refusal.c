#include "film/refusal.h"

#include "base/text.h"

enum { SIDES = 14, RINGS = 10, GAP = 2, TITLE_HEIGHT = 42, LINE_HEIGHT = 22, MOST_LINES = 6, MOST_MARKS = 8 };
static const float LENS_DEGREES = 22;
static const float BOX_SWELL = 1.6f; /* a sphere pushed out this far and clipped looks like a rounded box */

static vec3 point_at(const json *list, uint32_t first)
{
    float values[3];
    for (uint32_t i = 0; i < 3; i++)
        values[i] = (float)json_number_or(json_at(list, first + i), 0);
    return v3_load(values);
}

static bool has_flag(const json *ball, const char *name)
{
    const json *flag = json_get(ball, name);
    return flag && flag->number != 0;
}

static affine frame_of(const json *ball)
{
    const json *axes = json_get(ball, "axes");
    return (affine){point_at(axes, 0), point_at(axes, 3), point_at(axes, 6), point_at(json_get(ball, "centre"), 0)};
}

static vertex ball_vertex(const json *ball, const affine *frame, uint32_t ring, uint32_t side)
{
    bool upper = ring >= RINGS / 2;
    /* A frame on the right side is left-handed, and would turn the triangles inside out. */
    float way = v3_dot(v3_cross(frame->x, frame->y), frame->z) < 0 ? -1.0f : 1.0f;
    float rise = PI * ((float)(ring - upper) / (RINGS - 2) - 0.5f), turn = way * 2 * PI * (float)side / SIDES;
    vec3 round = v3(cosine(rise) * cosine(turn), sine(rise), cosine(rise) * sine(turn)), out = round;
    vec3 radii = point_at(json_get(ball, "radii"), 0);
    if (has_flag(ball, "box"))
        out = v3(clamp(BOX_SWELL * out.x, -1, 1), clamp(BOX_SWELL * out.y, -1, 1), clamp(BOX_SWELL * out.z, -1, 1));
    out = v3_mul(out, radii);
    if (upper)
        out = v3_step(v3_scale(out, (float)json_number_or(json_get(ball, "taper"), 1)), AXIS_Y,
                      (float)json_number_or(json_get(ball, "length"), 0));
    vec3 normal = v3_mul(round, v3(radii.y * radii.z, radii.x * radii.z, radii.x * radii.y));
    return (vertex){.position = affine_point(frame, out),
                    .normal = v3_unit_or(affine_direction(frame, v3_scale(normal, 1 / square(v3_most(radii)))), AXIS_Y),
                    .tint = has_flag(ball, "at_fault") ? v3(0.9f, 0.02f, 0.01f) : v3(0.42f, 0.42f, 0.42f),
                    .alpha = 1};
}

static void add_ball(context *ctx, figure *to, const json *ball)
{
    affine frame = frame_of(ball);
    uint32_t first = to->vertices.count;
    for (uint32_t ring = 0; ring < RINGS; ring++) {
        for (uint32_t side = 0; side < SIDES; side++) {
            *PUSH(ctx, to->vertices) = ball_vertex(ball, &frame, ring, side);
            uint32_t here = first + ring * SIDES + side, next = first + ring * SIDES + (side + 1) % SIDES;
            const uint32_t corners[] = {here, here + SIDES, next, next, here + SIDES, next + SIDES};
            for (uint32_t i = 0; ring + 1 < RINGS && i < COUNT_OF(corners); i++)
                *PUSH(ctx, to->indices) = corners[i];
        }
    }
}

static figure figure_of_balls(context *ctx, const json *balls)
{
    figure made = {0};
    for (const json *ball = balls->items; ball < LIST_END(*balls); ball++)
        if (!has_flag(ball, "carves") || has_flag(ball, "at_fault"))
            add_ball(ctx, &made, ball);
    *PUSH(ctx, made.submeshes) = (submesh){0, made.indices.count, {{.colour = {1, 1, 1, 1}, .roughness = 0.7f}}};
    return made;
}

/* A ring shows a fault that other balls hide. */
static void ring_faults(const json *balls, const camera *lens, const image *on)
{
    uint32_t marks = 0;
    for (const json *ball = balls->items; ball < LIST_END(*balls) && marks < MOST_MARKS; ball++) {
        if (!has_flag(ball, "at_fault"))
            continue;
        vec3 spot = camera_project(lens, frame_of(ball).origin);
        vec2 middle = {spot.x * (float)on->width, spot.y * (float)on->height};
        float radius = 0.045f * (float)on->height;
        canvas_ring(on, middle, radius, radius * 0.36f, INK_NIGHT);
        canvas_ring(on, middle, radius, radius * 0.2f, INK_RED);
        marks++;
    }
}

static camera draw_view(context *ctx, renderer *with, const figure *shape, vec2 angle, const image *into)
{
    vec3 *points = TEMP(ctx, vec3, shape->vertices.count);
    for (uint32_t i = 0; i < shape->vertices.count; i++)
        points[i] = shape->vertices.items[i].position;
    bounds box = figure_bounds(shape, NO_BOUNDS);
    tableau view = {.lens = camera_facing(angle.x, angle.y, LENS_DEGREES, 1),
                    .room = {lesser(box.low.y, 0), {0.19f, 0.195f, 0.21f}, v3_most(bounds_size(box)) / 6},
                    .figures = &shape,
                    .figure_count = 1,
                    .subject = box};
    camera_fit(&view.lens, points, shape->vertices.count, (vec2){0.88f, 0.88f});
    renderer_draw(ctx, with, &view, into);
    return view.lens;
}

image refusal_draw(context *ctx, renderer *with, font *face, const json *balls, const char *name, const char *message,
                   uint32_t cell_size)
{
    static const struct {
        vec2 angle;
        const char *label;
    } views[] = {{{0, 6}, "front"}, {{38, 9}, "three-quarter"}, {{90, 6}, "side"}, {{0, 80}, "from above"}};
    const pen title = {face, 25, INK_WHITE}, red = {face, 18, INK_RED}, label = {face, 14, INK_WHITE};
    uint32_t pitch = cell_size + GAP, width = (uint32_t)COUNT_OF(views) * pitch - GAP;
    text_lines lines = pen_wrap(ctx, &red, message, (float)width - 24);
    lines.count = lesser_count(lines.count, MOST_LINES);
    image whole = canvas_new(ctx, width, TITLE_HEIGHT + pitch + LINE_HEIGHT * (lines.count + 1), INK_NIGHT);
    image one = canvas_new(ctx, cell_size, cell_size, INK_NIGHT);
    canvas_write(ctx, &whole, &title, 12, 9,
                 pen_shorten(ctx, &title, text_format(ctx, "%s is refused; its balls", name), (float)width - 24));
    figure shape = figure_of_balls(ctx, balls);
    for (uint32_t i = 0; i < COUNT_OF(views); i++) {
        camera lens = draw_view(ctx, with, &shape, views[i].angle, &one);
        ring_faults(balls, &lens, &one);
        canvas_write(ctx, &one, &label, 7, 5, views[i].label);
        canvas_paste(&whole, &one, (int)(i * pitch), TITLE_HEIGHT);
    }
    for (uint32_t i = 0; i < lines.count; i++)
        canvas_write(ctx, &whole, &red, 12, (float)(TITLE_HEIGHT + pitch + LINE_HEIGHT * i) + 10, lines.items[i]);
    return whole;
}
