/* Files from Maya, 3ds Max and MotionBuilder, against where ufbx puts their nodes. Needs ../shared. */
#include "base/file.h"
#include "compile/retarget/source.h"
#include "support/testing.h"

#include <stdlib.h>

#define CASES "../shared/cases/fbx/"

typedef struct row {
    const char *file, *clip, *node;
    double seconds;
    vec3 at;
    quat turn;
} row;

typedef LIST(row) row_list;

static const char *take_field(context *ctx, const char **line)
{
    size_t length = strcspn(*line, "\t\n");
    const char *field = text_copy(ctx, *line, length);
    *line += length + ((*line)[length] != 0);
    return field;
}

static row_list read_rows(context *ctx)
{
    bytes table;
    if (file_try_read(ctx, CASES "expected.tsv", NOWHERE, 1, &table)) {
        print_message("skipped: " CASES " is absent\n");
        skip();
    }
    row_list rows = {0};
    for (const char *line = strchr((const char *)table.data, '\n') + 1; *line;) {
        row *each = PUSH(ctx, rows);
        float numbers[7];
        each->file = take_field(ctx, &line);
        each->clip = take_field(ctx, &line);
        each->seconds = strtod(take_field(ctx, &line), NULL);
        each->node = take_field(ctx, &line);
        for (uint32_t i = 0; i < COUNT_OF(numbers); i++)
            numbers[i] = strtof(take_field(ctx, &line), NULL);
        each->at = v3(numbers[0], numbers[1], numbers[2]);
        each->turn = quat_unit((quat){numbers[3], numbers[4], numbers[5], numbers[6]});
    }
    return rows;
}

/* A sheared matrix has no one rotation. The table's is that of its axes, each made of unit length. */
static float degrees_off(const affine *world, quat wanted)
{
    quat turn = quat_unit(quat_from_axes(v3_unit(world->x), v3_unit(world->y), v3_unit(world->z)));
    quat apart = quat_mul(quat_inverse(wanted), turn);
    return 2 * v3_length(v3(apart.x, apart.y, apart.z)) / DEGREE;
}

/* The first row is at the clip's start. The scene's size leaves out the cameras, which stand far off. */
static void require_clip(context *ctx, const row *rows, uint32_t count)
{
    const char *path = text_format(ctx, CASES "%s", rows->file);
    clip_request request = {.path = path, .clip = rows->clip};
    const scene *read = source_read(ctx, file_read(ctx, path, NOWHERE, 1), path, &request, 1);
    const scene_animation *clip = &read->animations[source_choose_clip(ctx, read, &request)];
    transform *locals = TEMP(ctx, transform, read->node_count);
    affine *worlds = TEMP(ctx, affine, read->node_count);
    bounds box = NO_BOUNDS;
    float farthest = 0, widest = 0;
    for (const row *each = rows; each < rows + count; each++) {
        uint32_t node = scene_find_node(read, each->node);
        assert_int_not_equal(node, NONE);
        scene_sample(read, clip, (float)(each->seconds - rows->seconds), locals);
        scene_place(read, locals, worlds);
        farthest = greater(farthest, v3_distance(worlds[node].origin, each->at));
        widest = greater(widest, degrees_off(&worlds[node], each->turn));
        box = text_starts_with(each->node, "Producer") ? box : bounds_with(box, each->at);
    }
    float percent = 100 * farthest / v3_most(bounds_size(box));
    print_message("%s, %s: %.4f %%, %.4f degrees\n", rows->file, rows->clip, percent, widest);
    assert_between(percent, 0, 0.1);
    assert_between(widest, 0, 0.1);
}

static void every_node_is_within_a_thousandth_of_the_scene_and_a_tenth_of_a_degree(context *ctx)
{
    row_list rows = read_rows(ctx);
    assert_true(rows.count > 0);
    for (uint32_t first = 0, end = 0; first < rows.count; first = end) {
        while (end < rows.count && text_equal(rows.items[end].file, rows.items[first].file) &&
               text_equal(rows.items[end].clip, rows.items[first].clip))
            end++;
        require_clip(ctx, rows.items + first, end - first);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_node_is_within_a_thousandth_of_the_scene_and_a_tenth_of_a_degree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
