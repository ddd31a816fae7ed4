#include "base/file.h"
#include "codec/json.h"
#include "geom/tangents.h"
#include "support/testing.h"

static vec3 vector_of(const json *vertex, const char *key)
{
    const json *list = json_get(vertex, key);
    return v3((float)json_number_or(json_at(list, 0), 0), (float)json_number_or(json_at(list, 1), 0),
              (float)json_number_or(json_at(list, 2), 0));
}

/* tools/tangent_reference.mjs writes the file. */
static void tangents_match_the_reference_mikktspace_with_a_w_of_one(context *ctx)
{
    const char *path = "tests/data/mikktspace.json";
    const json *mesh = json_parse(ctx, file_read(ctx, path, NOWHERE, 1), path);
    const json *vertices = json_get(mesh, "vertices"), *indices = json_get(mesh, "corners");
    vec3 *positions = NEW(ctx, vec3, vertices->count), *normals = NEW(ctx, vec3, vertices->count);
    vec2 *uvs = NEW(ctx, vec2, vertices->count);
    uint32_t *corners = NEW(ctx, uint32_t, indices->count);
    for (uint32_t i = 0; i < vertices->count; i++) {
        vec3 uv = vector_of(&vertices->items[i], "uv");
        positions[i] = vector_of(&vertices->items[i], "position");
        normals[i] = vector_of(&vertices->items[i], "normal");
        uvs[i] = (vec2){uv.x, uv.y};
    }
    for (uint32_t i = 0; i < indices->count; i++)
        corners[i] = (uint32_t)indices->items[i].number;
    vec3 *tangents = tangents_compute(ctx, positions, normals, uvs, vertices->count, corners, indices->count / 3);
    assert_int_equal(vertices->count, 36);
    for (uint32_t i = 0; i < vertices->count; i++) {
        assert_near(v3_distance(tangents[i], vector_of(&vertices->items[i], "tangent")), 0, 1e-4);
        assert_near(json_number_or(json_at(json_get(&vertices->items[i], "tangent"), 3), 0), 1, 0);
    }
}

static void degenerate_triangles_and_unused_vertices_get_unit_tangents_square_to_their_normals(context *ctx)
{
    const vec3 shapes[][4] = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0}}, {{0, 0, 0}, {0, 0, 1}, {0, 0, 2}}};
    const vec2 maps[][4] = {{{0}},
                            {{0, 0}, {1, 1}, {2, 2}},
                            {{0, 0}, {1e-22f, 0}, {0, -1e-22f}},
                            {{0, 0}, {1e30f, 0}, {0, -1e30f}},
                            {{NAN, 0}, {1, 0}, {0, -1}},
                            {{0, 0}, {1, 0}, {0, -1}}};
    const vec3 normals[4] = {AXIS_Z, AXIS_X, v3_unit(v3(1, 1e-7f, 0)), AXIS_Y};
    const uint32_t corners[] = {0, 1, 2};
    for (uint32_t shape = 0; shape < COUNT_OF(shapes); shape++)
        for (uint32_t map = 0; map < COUNT_OF(maps); map++) {
            vec3 *tangents = tangents_compute(ctx, shapes[shape], normals, maps[map], 4, corners, 1);
            for (uint32_t i = 0; i < 4; i++) {
                assert_near(v3_length(tangents[i]), 1, 1e-5);
                assert_near(v3_dot(tangents[i], normals[i]), 0, 1e-5);
            }
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(tangents_match_the_reference_mikktspace_with_a_w_of_one),
        TEST(degenerate_triangles_and_unused_vertices_get_unit_tangents_square_to_their_normals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
