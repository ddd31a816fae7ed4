#include "base/file.h"
#include "io/gltf.h"
#include "support/actor.h"
#include "support/program.h"

#include <unistd.h>

/* One node driven by one channel. The buffer's first view holds times; each field but `data` has a default. */
typedef struct sample {
    bytes data;
    const char *path, *between, *output, *view, *uri, *more, *nodes, *file;
    scene *read;
} sample;

#define DATA(type, ...) ((bytes){(const uint8_t *)(const type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})})
#define SLIDE DATA(float, 0, 0, 0, 4, 0, 0)

static const char *given_or(const char *given, const char *fallback)
{
    return given ? given : fallback;
}

static bytes buffer_of(context *ctx, const sample *of)
{
    buffer all = {0};
    buffer_add(ctx, &all, (const float[]){1, 3}, 8);
    buffer_add(ctx, &all, of->data.data, of->data.size);
    return buffer_bytes(&all);
}

static const char *text_of(context *ctx, const sample *of)
{
    bytes data = buffer_of(ctx, of);
    const char *uri = given_or(of->uri, text_format(ctx, "data:;base64,%s", base64_text(ctx, data)));
    return text_format(
        ctx,
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[%s],\"buffers\":[{\"byteLength\":%zu%s%s%s}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":8},{\"buffer\":0,\"byteOffset\":8,\"byteLength\":%zu%s}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":2,\"type\":\"SCALAR\"},{%s}],"
        "\"animations\":[{\"samplers\":[{\"input\":0,\"output\":1,\"interpolation\":\"%s\"}],"
        "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"%s\"}}],\"name\":\"slide\"}]%s}",
        given_or(of->nodes, "{}"), data.size, *uri ? ",\"uri\":\"" : "", uri, *uri ? "\"" : "", of->data.size,
        given_or(of->view, ""),
        given_or(of->output, "\"bufferView\":1,\"componentType\":5126,\"count\":2,\"type\":\"VEC3\""),
        given_or(of->between, "LINEAR"), given_or(of->path, "translation"), given_or(of->more, ""));
}

static void read_sample(context *ctx, void *data)
{
    sample *of = data;
    of->read = gltf_read(ctx, bytes_of(text_of(ctx, of)), given_or(of->file, "sample.gltf"), GLTF_EVERYTHING);
}

static transform at_time(context *ctx, sample of, float time)
{
    transform local;
    read_sample(ctx, &of);
    scene_sample(of.read, of.read->animations, time, &local);
    return local;
}

static const char *refusal(context *ctx, sample of, const char *code)
{
    sinew_finding failure = require_failure(ctx, read_sample, &of, code);
    assert_string_equal(failure.file, given_or(of.file, "sample.gltf"));
    return failure.message;
}

static void linear_keys_blend_and_the_end_keys_hold(context *ctx)
{
    assert_near(at_time(ctx, (sample){SLIDE}, 0).translation.x, 0, 0);
    assert_near(at_time(ctx, (sample){SLIDE}, 1.5f).translation.x, 1, 1e-6);
    assert_near(at_time(ctx, (sample){SLIDE, "scale"}, 9).scale.x, 4, 0);
}

static void step_keys_jump_at_their_time(context *ctx)
{
    assert_near(at_time(ctx, (sample){SLIDE, .between = "STEP"}, 2.99f).translation.x, 0, 0);
    assert_near(at_time(ctx, (sample){SLIDE, .between = "STEP"}, 3).translation.x, 4, 0);
}

static void cubic_keys_follow_their_tangents_scaled_by_the_span(context *ctx)
{
    /* x = (t - 1)^3, which leaves with slope 0 and arrives at 8 with slope 12; y = t - 1. */
    sample cubic = {DATA(float, 9, 9, 9, 0, 0, 0, 0, 1, 0, 12, 1, 0, 8, 2, 0, 9, 9, 9), .between = "CUBICSPLINE",
                    .output = "\"bufferView\":1,\"componentType\":5126,\"count\":6,\"type\":\"VEC3\""};
    assert_near(at_time(ctx, cubic, 2.5f).translation.x, 3.375, 1e-5);
    assert_near(at_time(ctx, cubic, 2.5f).translation.y, 1.5, 1e-5);
    assert_near(at_time(ctx, cubic, 5).translation.x, 8, 0);
}

static void normalised_rotations_blend_the_short_way_when_their_sign_flips(context *ctx)
{
    sample turn = {DATA(int16_t, 0, 0, 0, 32767, 0, -23170, 0, -23170), "rotation",
                   .output =
                       "\"bufferView\":1,\"componentType\":5122,\"normalized\":true,\"count\":2,\"type\":\"VEC4\""};
    assert_near(quat_to_vector(at_time(ctx, turn, 1.5f).rotation).y, 22.5 * DEGREE, 1e-4);
    sample small = {DATA(int8_t, 0, 0, 0, 127, -128, 0),
                    .output =
                        "\"bufferView\":1,\"componentType\":5120,\"normalized\":true,\"count\":2,\"type\":\"VEC3\""};
    assert_near(at_time(ctx, small, 3).translation.x, 1, 0);
    assert_near(at_time(ctx, small, 3).translation.y, -1, 0);
}

static void strided_and_sparse_accessors_are_unpacked(context *ctx)
{
    sample strided = {DATA(float, 0, 0, 0, 99, 4, 0, 0), .view = ",\"byteStride\":16"};
    assert_near(at_time(ctx, strided, 3).translation.x, 4, 0);
    sample sparse = {DATA(uint32_t, 1, 0x40800000, 0, 0),
                     .output =
                         "\"componentType\":5126,\"count\":2,\"type\":\"VEC3\",\"sparse\":{\"count\":1,\"indices\":"
                         "{\"bufferView\":1,\"componentType\":5125},\"values\":{\"bufferView\":1,\"byteOffset\":4}}"};
    assert_near(at_time(ctx, sparse, 2).translation.x, 2, 1e-6);
    sparse.data = DATA(uint32_t, 2, 0, 0, 0);
    refusal(ctx, sparse, "gltf.range");
}

static void a_matrix_places_its_children_whatever_the_order_of_the_nodes(context *ctx)
{
    sample of = {SLIDE, .nodes = "{},{\"children\":[0],\"matrix\":[0,0,2,0, 0,3,0,0, 1,0,0,0, 5,6,7,1]}"};
    transform locals[2];
    affine worlds[2];
    read_sample(ctx, &of);
    scene_sample(of.read, of.read->animations, 3, locals);
    scene_place(of.read, locals, worlds);
    assert_near(v3_distance(affine_point(&worlds[0], v3(0, 1, 1)), v3(6, 9, 15)), 0, 1e-5);
}

static void a_strip_without_indices_becomes_triangles_that_face_one_way(context *ctx)
{
    sample of = {DATA(float, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0), "weights", .nodes = "{\"mesh\":0}",
                 .output = "\"bufferView\":1,\"componentType\":5126,\"count\":4,\"type\":\"VEC3\"",
                 .more = ",\"meshes\":[{\"primitives\":[{\"mode\":5,\"attributes\":{\"POSITION\":1,\"COLOR_0\":1}}]}]"};
    read_sample(ctx, &of);
    const scene_primitive *strip = of.read->meshes->primitives;
    assert_int_equal(strip->index_count, 6);
    assert_memory_equal(strip->indices, ((const uint32_t[]){0, 1, 2, 1, 3, 2}), 24);
    assert_memory_equal(strip->colours + 4, ((const float[]){1, 0, 0, 1}), 16);
    assert_int_equal(of.read->animations->channel_count, 0);
}

static void read_bytes(context *ctx, void *data)
{
    assert_near(gltf_read(ctx, *(bytes *)data, "sample.glb", GLTF_MOTION)->animations->channels->values[3], 4, 0);
}

static bytes glb_of(context *ctx, sample of)
{
    of.uri = "";
    bytes text = bytes_of(text_of(ctx, &of)), data = buffer_of(ctx, &of);
    buffer glb = {0};
    buffer_add(
        ctx, &glb,
        (const uint32_t[]){0x46546c67, 2, (uint32_t)(28 + text.size + data.size), (uint32_t)text.size, 0x4e4f534a}, 20);
    buffer_add(ctx, &glb, text.data, text.size);
    buffer_add(ctx, &glb, (const uint32_t[]){(uint32_t)data.size, 0x004e4942}, 8);
    buffer_add(ctx, &glb, data.data, data.size);
    return buffer_bytes(&glb);
}

static bool is_wanted(const void *data, const char *name, uint32_t index, uint32_t count)
{
    return text_equal(name, data) && index + 1 == count;
}

static void a_packs_unwanted_clips_keep_only_their_names(context *ctx)
{
    const char *const beside[] = {"", ", \"extras\" : [\"],\\\"{\", {\"animations\":[]}] ", "/* ] */"};
    for (uint32_t i = 0; i < COUNT_OF(beside); i++) {
        bytes glb = glb_of(ctx, (sample){SLIDE, .more = beside[i]});
        const scene *with = gltf_read_some(ctx, glb, "pack.glb", &(gltf_choice){is_wanted, "slide"});
        const scene *without = gltf_read_some(ctx, glb, "pack.glb", &(gltf_choice){is_wanted, "other"});
        assert_near(with->animations->channels->values[3], 4, 0);
        assert_string_equal(without->animations->name, "slide");
        assert_int_equal(without->animations->channel_count, 0);
    }
}

static void a_glb_is_read_whole_and_refused_when_cut_anywhere(context *ctx)
{
    bytes glb = glb_of(ctx, (sample){SLIDE});
    read_bytes(ctx, &glb);
    for (size_t size = 4; size < glb.size; size++)
        require_failure(ctx, read_bytes, &(bytes){glb.data, size}, "gltf.cut_off");
}

static void buffers_come_only_from_the_files_own_folder_or_below(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    sample of = {SLIDE, .file = path_in(ctx, folder, "pack/sample.gltf"), .uri = "data/../data/my%20keys.bin"};
    const char *outside = write_file(ctx, folder, "keys.bin", buffer_of(ctx, &of));
    write_file(ctx, folder, "pack/data/my keys.bin", buffer_of(ctx, &of));
    write_file(ctx, folder, "pack/short.bin", of.data);
    assert_int_equal(symlink(outside, path_in(ctx, folder, "pack/link.bin")), 0);
    assert_near(at_time(ctx, of, 3).translation.x, 4, 0);
    const char *const escapes[] = {"../keys.bin",
                                   "data/../../keys.bin",
                                   "..%2Fkeys.bin",
                                   "..\\\\keys.bin",
                                   outside,
                                   "link.bin",
                                   text_format(ctx, "file://%s", outside)};
    for (uint32_t i = 0; i < COUNT_OF(escapes); i++) {
        of.uri = escapes[i];
        refusal(ctx, of, "gltf.outside");
    }
    of.uri = "gone.bin";
    assert_contains(refusal(ctx, of, "gltf.missing_buffer"), "gone.bin");
    of.uri = "short.bin";
    assert_contains(refusal(ctx, of, "gltf.cut_off"), "short.bin");
}

static void broken_files_are_refused_with_their_cause(context *ctx)
{
    assert_contains(refusal(ctx, (sample){DATA(float, 0, NAN, 0, 0, 0, 0)}, "gltf.not_finite"), "NaN");
    assert_contains(
        refusal(ctx, (sample){SLIDE, .more = ",\"extensionsRequired\":[\"EXT_unheard_of\"]"}, "gltf.extension"),
        "EXT_unheard_of");
    refusal(ctx, (sample){DATA(float, 0, 0, 0)}, "gltf.range");
    refusal(ctx, (sample){SLIDE, .between = "CUBICSPLINE"}, "gltf.range");
    refusal(ctx, (sample){SLIDE, "rotation"}, "gltf.invalid");
    refusal(ctx, (sample){SLIDE, .nodes = "{\"children\":[1]}"}, "gltf.index");
    refusal(ctx, (sample){SLIDE, .nodes = "{\"children\":[1]},{\"children\":[0]}"}, "gltf.tree");
    refusal(ctx, (sample){SLIDE, .nodes = "{},{\"children\":[0]},{\"children\":[0]}"}, "gltf.tree");
    refusal(ctx, (sample){SLIDE, .output = "\"componentType\":5126,\"count\":4000000000,\"type\":\"VEC3\""},
            "limit.gltf");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(linear_keys_blend_and_the_end_keys_hold),
        TEST(step_keys_jump_at_their_time),
        TEST(cubic_keys_follow_their_tangents_scaled_by_the_span),
        TEST(normalised_rotations_blend_the_short_way_when_their_sign_flips),
        TEST(strided_and_sparse_accessors_are_unpacked),
        TEST(a_matrix_places_its_children_whatever_the_order_of_the_nodes),
        TEST(a_strip_without_indices_becomes_triangles_that_face_one_way),
        TEST(a_packs_unwanted_clips_keep_only_their_names),
        TEST(a_glb_is_read_whole_and_refused_when_cut_anywhere),
        TEST(buffers_come_only_from_the_files_own_folder_or_below),
        TEST(broken_files_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
