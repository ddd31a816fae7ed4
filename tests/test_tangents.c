#include "base/file.h"
#include "geom/tangents.h"
#include "io/gltf.h"
#include "support/loaded.h"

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

/* The share of a mesh's corners whose w is not what their triangle's UVs and their own normal say. */
static float wrongly_handed(const scene_primitive *of, uint32_t *mirrored)
{
    uint32_t wrong = 0;
    for (uint32_t c = 0; c < of->index_count; c++) {
        const uint32_t *own = of->indices + c - c % 3;
        vec3 first = v3_sub(of->positions[own[1]], of->positions[own[0]]);
        vec3 second = v3_sub(of->positions[own[2]], of->positions[own[0]]);
        vec2 a = {of->uvs[own[1]].x - of->uvs[own[0]].x, of->uvs[own[1]].y - of->uvs[own[0]].y};
        vec2 b = {of->uvs[own[2]].x - of->uvs[own[0]].x, of->uvs[own[2]].y - of->uvs[own[0]].y};
        /* Toward the picture's right and its top, each times the area in the texture. */
        vec3 right = v3_step(v3_scale(first, b.y), second, -a.y), up = v3_step(v3_scale(first, b.x), second, -a.x);
        float said = v3_dot(v3_cross(of->normals[of->indices[c]], v3_unit(right)), v3_unit(up));
        float written = of->tangents[4 * (size_t)of->indices[c] + 3];
        assert_near(fabsf(written), 1, 0);
        wrong += a.x * b.y != a.y * b.x && said * written < -1e-3f;
        *mirrored += written < 0;
    }
    return (float)wrong / (float)of->index_count;
}

static void every_mesh_has_the_handedness_that_its_uvs_and_normals_say(context *ctx)
{
    const scene *wyvern = gltf_read(ctx, example_glb("wyvern"), NULL, GLTF_EVERYTHING);
    assert_int_equal(wyvern->mesh_count, 5);
    assert_int_not_equal(scene_find_node(wyvern, "eyelids"), NONE);
    for (const scene_mesh *each = wyvern->meshes; each < wyvern->meshes + wyvern->mesh_count; each++) {
        uint32_t mirrored = 0;
        /* In the depth of a crease, a smooth normal may lean past one of its own triangles. */
        assert_between(wrongly_handed(each->primitives, &mirrored), 0, text_equal(each->name, "skin") ? 0.003 : 0);
        assert_int_equal(mirrored > 0, text_equal(each->name, "pieces"));
    }
}

static void only_the_vertices_on_a_fold_are_split(context *ctx)
{
    const vec3 kite[] = {{0, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {1, 0, 0}}, normals[] = {AXIS_Z, AXIS_Z, AXIS_Z, AXIS_Z};
    const vec2 folded[] = {{1, 1}, {1, 0}, {0, 1}, {0, 1}}, flat[] = {{1, 1}, {1, 0}, {0, 1}, {2, 1}};
    const uint32_t corners[] = {0, 1, 2, 0, 3, 1};
    assert_int_equal(tangents_split_folds(ctx, kite, normals, flat, 4, corners, 2).vertex_count, 4);
    fold_split split = tangents_split_folds(ctx, kite, normals, folded, 4, corners, 2);
    assert_int_equal(split.vertex_count, 6);
    for (uint32_t c = 0; c < COUNT_OF(corners); c++) {
        assert_int_equal(split.origins[split.corners[c]], corners[c]);
        assert_int_equal(split.mirrored[split.corners[c]], c >= 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(tangents_match_the_reference_mikktspace_with_a_w_of_one),
        TEST(degenerate_triangles_and_unused_vertices_get_unit_tangents_square_to_their_normals),
        TEST(every_mesh_has_the_handedness_that_its_uvs_and_normals_say),
        TEST(only_the_vertices_on_a_fold_are_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
