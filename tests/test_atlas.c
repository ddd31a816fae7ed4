#include "base/random.h"
#include "geom/atlas.h"
#include "support/testing.h"

#include <stdlib.h>

typedef struct sample {
    vec3 *positions;
    uint32_t *corners, *groups;
    float densities[8];
    atlas_input input;
} sample;

/* u and v each run once round a circle. */
typedef vec3 (*surface)(float u, float v);

static vec3 torus(float u, float v)
{
    float reach = 1 + 0.4f * cosine(v);
    return v3(reach * cosine(u), reach * sine(u), 0.4f * sine(v));
}

/* A ball, pinched shut at its poles by triangles with no area. */
static vec3 ball(float u, float v)
{
    float ring = sine(v / 2);
    return v3(ring * cosine(u), ring * sine(u), -cosine(v / 2));
}

static vec3 urchin(float u, float v)
{
    return v3_scale(ball(u, v), 1 + 1.5f * power(sine(5 * u) * sine(2.5f * v), 4));
}

static vec3 snake(float u, float v)
{
    return v3_add(v3_mul(ball(u, v), v3(0.4f, 0.4f, 5)), v3(sine(3 * v), 0, 0));
}

/* Flat enough to pass for one chart, but it winds over itself. */
static vec3 ramp(float u, float v)
{
    return v3((3 + v / 4) * cosine(4 * u), (3 + v / 4) * sine(4 * u), u / 20);
}

static vec3 line(float u, float v)
{
    return v3(u + v, 0, 0);
}

static vec3 point(float u, float v)
{
    return v3(0 * u, 0 * v, 1);
}

/* A grid of `side` by `side` cells, two triangles each, in one group. Columns wrap round except on the ramp, and rows
 * only on the torus. */
static sample *sample_of(context *ctx, surface shape, uint32_t side)
{
    sample *mesh = NEW(ctx, sample, 1);
    uint32_t columns = side + (shape == ramp), rows = side + (shape != torus), count = 2 * side * side;
    mesh->positions = NEW(ctx, vec3, columns * rows);
    mesh->corners = NEW(ctx, uint32_t, 3 * count);
    mesh->groups = NEW(ctx, uint32_t, count);
    float step = 2 * PI / (float)side;
    for (uint32_t y = 0; y < rows; y++)
        for (uint32_t x = 0; x < columns; x++)
            mesh->positions[y * columns + x] = shape((float)x * step, (float)y * step);
    for (uint32_t cell = 0; cell < side * side; cell++) {
        uint32_t x = cell % side, right = (x + 1) % columns;
        uint32_t low = cell / side * columns, high = (cell / side + 1) % rows * columns;
        const uint32_t quad[6] = {low + x, low + right, high + right, low + x, high + right, high + x};
        memcpy(mesh->corners + 6 * cell, quad, sizeof quad);
    }
    for (uint32_t i = 0; i < COUNT_OF(mesh->densities); i++)
        mesh->densities[i] = 1;
    mesh->input = (atlas_input){
        mesh->positions, columns * rows, mesh->corners, count, mesh->groups, mesh->densities, 960, 1024, 4};
    return mesh;
}

/* Positive if anticlockwise as seen with y down. */
static double area_of(vec2 a, vec2 b, vec2 c)
{
    return (((double)b.y - a.y) * ((double)c.x - a.x) - ((double)b.x - a.x) * ((double)c.y - a.y)) / 2;
}

static double texel_area(const atlas *map, uint32_t triangle)
{
    const vec2 *own = map->corner_texels + 3 * triangle;
    return area_of(own[0], own[1], own[2]);
}

static double true_area(const sample *mesh, uint32_t triangle)
{
    const uint32_t *own = mesh->corners + 3 * triangle;
    vec3 a = mesh->positions[own[0]];
    return v3_length(v3_cross(v3_sub(mesh->positions[own[1]], a), v3_sub(mesh->positions[own[2]], a))) / 2;
}

static bool lies_outside_an_edge(const vec2 *triangle, const vec2 *other)
{
    for (uint32_t side = 0; side < 3; side++) {
        uint32_t outside = 0;
        for (uint32_t i = 0; i < 3; i++)
            outside += area_of(triangle[side], triangle[(side + 1) % 3], other[i]) <= 0;
        if (outside == 3)
            return true;
    }
    return false;
}

static float corner_gap(const vec2 *triangle, const vec2 *other)
{
    float least = FAR;
    for (uint32_t i = 0; i < 9; i++) {
        vec2 from = triangle[i / 3], to = triangle[(i / 3 + 1) % 3];
        vec3 a = v3(from.x, from.y, 0), b = v3(to.x, to.y, 0), p = v3(other[i % 3].x, other[i % 3].y, 0);
        least = lesser(least, v3_distance(p, v3_mix(a, b, segment_share(a, b, p))));
    }
    return least;
}

static void assert_triangles_apart(context *ctx, const atlas *map, uint32_t count, float padding)
{
    bounds *boxes = NEW(ctx, bounds, count);
    for (uint32_t i = 0; i < 3 * count; i++)
        boxes[i / 3] =
            bounds_with(i % 3 ? boxes[i / 3] : NO_BOUNDS, v3(map->corner_texels[i].x, map->corner_texels[i].y, 0));
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < i; j++) {
            if (boxes[i].low.x > boxes[j].high.x + padding || boxes[j].low.x > boxes[i].high.x + padding ||
                boxes[i].low.y > boxes[j].high.y + padding || boxes[j].low.y > boxes[i].high.y + padding)
                continue;
            const vec2 *first = map->corner_texels + 3 * i, *second = map->corner_texels + 3 * j;
            assert_true(lies_outside_an_edge(first, second) || lies_outside_an_edge(second, first));
            if (map->charts[i] != map->charts[j])
                assert_between(lesser(corner_gap(first, second), corner_gap(second, first)), padding, FAR);
        }
}

static void assert_charts_whole(context *ctx, const atlas_input *input, const atlas *map)
{
    uint32_t *earlier = NEW(ctx, uint32_t, 3 * input->triangle_count), *last = NEW(ctx, uint32_t, input->vertex_count);
    for (uint32_t corner = 0; corner < 3 * input->triangle_count; corner++) {
        earlier[corner] = last[input->corners[corner]];
        last[input->corners[corner]] = corner + 1;
        for (uint32_t link = earlier[corner]; link; link = earlier[link - 1]) {
            uint32_t other = link - 1;
            if (map->charts[other / 3] != map->charts[corner / 3])
                continue;
            assert_int_equal(input->groups[other / 3], input->groups[corner / 3]);
            assert_memory_equal(&map->corner_texels[other], &map->corner_texels[corner], sizeof(vec2));
        }
    }
}

/* Unwraps, and holds the result to everything that the header promises. */
static atlas sound_atlas(context *ctx, const atlas_input *input, float padding)
{
    atlas map = atlas_unwrap(ctx, input);
    for (uint32_t corner = 0; corner < 3 * input->triangle_count; corner++) {
        assert_between(map.corner_texels[corner].x, padding / 2, (float)input->width - padding / 2);
        assert_between(map.corner_texels[corner].y, padding / 2, (float)input->height - padding / 2);
        assert_true(texel_area(&map, corner / 3) > 0);
        assert_true(map.charts[corner / 3] < map.chart_count);
    }
    assert_charts_whole(ctx, input, &map);
    assert_triangles_apart(ctx, &map, input->triangle_count, padding);
    return map;
}

static double cover_of(const atlas_input *input, const atlas *map)
{
    double area = 0;
    for (uint32_t i = 0; i < input->triangle_count; i++)
        area += texel_area(map, i);
    return area / input->width / input->height;
}

static void smooth_shapes_get_few_charts_that_fill_the_texture(context *ctx)
{
    const surface shapes[] = {ball, torus, snake};
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++) {
        sample *mesh = sample_of(ctx, shapes[i], 40);
        atlas map = sound_atlas(ctx, &mesh->input, 4);
        assert_between(map.chart_count, 2, 60);
        assert_between(cover_of(&mesh->input, &map), 0.63, 1);
    }
}

static void spikes_and_spirals_neither_fold_nor_overlap(context *ctx)
{
    sound_atlas(ctx, &sample_of(ctx, urchin, 50)->input, 4);
    /* Beside a much larger part, the whole ramp is small enough to be tried as one chart. */
    sample *mesh = sample_of(ctx, ramp, 44);
    mesh->groups[0] = 1;
    mesh->positions[0] = v3(0, -9000, 0);
    mesh->densities[1] = 4;
    assert_true(sound_atlas(ctx, &mesh->input, 4).chart_count > 4);
}

static void texels_are_spread_evenly_and_follow_each_groups_density(context *ctx)
{
    sample *mesh = sample_of(ctx, torus, 40);
    uint32_t count = mesh->input.triangle_count;
    for (uint32_t i = 0; i < count; i++)
        mesh->groups[i] = i % 80 < 20;
    mesh->densities[1] = 2;
    atlas map = sound_atlas(ctx, &mesh->input, 4);
    double texels[2] = {0}, areas[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        texels[mesh->groups[i]] += texel_area(&map, i);
        areas[mesh->groups[i]] += true_area(mesh, i);
    }
    assert_near(sqrt(texels[1] / areas[1] * areas[0] / texels[0]), 2, 0.25);
    for (uint32_t i = 0; i < count; i++) {
        double usual = texels[mesh->groups[i]] / areas[mesh->groups[i]];
        assert_between(sqrt(texel_area(&map, i) / true_area(mesh, i) / usual), 0.6, 1.4);
    }
}

static void meshes_with_no_area_still_get_a_sound_atlas(context *ctx)
{
    sound_atlas(ctx, &sample_of(ctx, line, 12)->input, 4);
    sound_atlas(ctx, &sample_of(ctx, point, 12)->input, 4);
    sample *mesh = sample_of(ctx, torus, 3);
    for (mesh->input.triangle_count = 0; mesh->input.triangle_count < 4; mesh->input.triangle_count++)
        assert_true(sound_atlas(ctx, &mesh->input, 4).chart_count <= mesh->input.triangle_count);
}

static void the_padding_gives_way_only_when_the_charts_cannot_fit(context *ctx)
{
    sample *mesh = sample_of(ctx, torus, 24);
    mesh->input.width = 60;
    mesh->input.height = 64;
    sound_atlas(ctx, &mesh->input, 4);
    for (uint32_t i = 0; i < mesh->input.triangle_count; i++)
        mesh->groups[i] = i % 2;
    assert_int_equal(sound_atlas(ctx, &mesh->input, 0.5f).chart_count, mesh->input.triangle_count);
}

/* SINEW_SWEEP sets how many, for `make long`. */
static void crumpled_meshes_with_ragged_groups_get_a_sound_atlas_at_any_size(context *ctx)
{
    const surface shapes[] = {ball, torus, urchin, snake, ramp};
    const char *sweep = getenv("SINEW_SWEEP");
    for (uint32_t seed = 0; seed < (sweep ? strtoul(sweep, NULL, 10) : 25); seed++) {
        dice luck = dice_for(seed, "crumple");
        sample *mesh = sample_of(ctx, shapes[seed % COUNT_OF(shapes)], 3 + dice_bits(&luck) % 26);
        float roughness = power(10, dice_between(&luck, -3, 0)), size = power(10, dice_between(&luck, -4, 4));
        for (uint32_t i = 0; i < mesh->input.vertex_count; i++) {
            vec3 shake = v3_mul(torus((float)i * 17, (float)(dice_bits(&luck) % 1000)), v3(1, 1, 2));
            mesh->positions[i] = v3_scale(v3_step(mesh->positions[i], shake, roughness), size);
        }
        for (uint32_t i = 0; i < mesh->input.triangle_count; i++)
            mesh->groups[i] = (i + dice_bits(&luck) % 90) / 300 % COUNT_OF(mesh->densities);
        for (uint32_t i = 0; i < COUNT_OF(mesh->densities); i++)
            mesh->densities[i] = dice_between(&luck, 0.2f, 3);
        mesh->input.height = 16U << dice_bits(&luck) % 9;
        mesh->input.width = mesh->input.height / 16 * (4 + dice_bits(&luck) % 20);
        mesh->input.padding = dice_bits(&luck) % 5;
        sound_atlas(ctx, &mesh->input, mesh->input.height >= 1024 ? (float)mesh->input.padding : 0);
    }
}

static void the_atlas_is_the_same_on_any_number_of_threads(context *ctx)
{
    sample *mesh = sample_of(ctx, urchin, 40);
    for (uint32_t i = 0; i < mesh->input.triangle_count; i++)
        mesh->groups[i] = i / 400;
    context alone;
    context_open(&alone, NULL, 1);
    ctx->threads = 7;
    assert_memory_equal(atlas_unwrap(ctx, &mesh->input).corner_texels, atlas_unwrap(&alone, &mesh->input).corner_texels,
                        sizeof(vec2) * 3 * mesh->input.triangle_count);
    context_close(&alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(smooth_shapes_get_few_charts_that_fill_the_texture),
        TEST(spikes_and_spirals_neither_fold_nor_overlap),
        TEST(texels_are_spread_evenly_and_follow_each_groups_density),
        TEST(meshes_with_no_area_still_get_a_sound_atlas),
        TEST(the_padding_gives_way_only_when_the_charts_cannot_fit),
        TEST(crumpled_meshes_with_ragged_groups_get_a_sound_atlas_at_any_size),
        TEST(the_atlas_is_the_same_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
