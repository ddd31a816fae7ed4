#include "base/file.h"
#include "base/mesh.h"
#include "io/obj.h"
#include "support/reading.h"
#include "support/testing.h"

static const char clean[] = "mtllib beast.mtl\no Body\n"
                            "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\n"
                            "vt 0 0\nvt 1 0.25\nvn 0 0 2\n"
                            "usemtl hide\nf 1/1/1 2/2/1 3/1/1 4/1/1\n"
                            "usemtl Material #2\nf 1 2 3\n"
                            "usemtl hide\nf 1/2/1 2/2/1 3/1/1\n"
                            "g Left eye\nf 2 3 4\n";

static const char *const FILES[][2] = {
    {"art/beast.mtl", "newmtl hide\nKd 0 0 0\nNs 250\nmap_Kd -bm 1 -clamp on maps\\old hide.png\n"
                      "newmtl Material #2\nKd 0.1 0.2 0.3\nd 0.5\n"
                      "newmtl tiled\nmap_Kd -s 2 4 1 -o 0.5 0 C:\\Users\\me\\scales.jpg\nmap_d mask.png\n"
                      "newmtl lost\nKd 0.25\nmap_Kd gone.png\nnorm ../secret.png\nmap_Ke old.tga\n"},
    {"art/maps/old hide.png", "\x89PNG and so on"},
    {"art/scales.jpg", "\xff\xd8\xff and so on"},
    {"art/old.tga", "not a picture of ours"},
    {"secret.png", "\x89PNG that lies outside"}};

static const void *lend_file(void *user, const char *path, size_t *size)
{
    (void)user;
    for (uint32_t i = 0; i < COUNT_OF(FILES); i++)
        if (text_equal(path, FILES[i][0])) {
            *size = strlen(FILES[i][1]);
            return FILES[i][1];
        }
    return NULL;
}

static const scene *read_bytes(context *ctx, bytes file)
{
    ctx->host.read_file = lend_file;
    return obj_read(ctx, file, "art/beast.obj");
}

static const scene *read_text(context *ctx, const char *text)
{
    return read_bytes(ctx, bytes_of(text));
}

static void require_the_clean_result(context *ctx, bytes file)
{
    const scene *read = read_bytes(ctx, file);
    assert_int_equal(ctx->finding_count, 0);
    assert_int_equal(read->format, FORMAT_OBJ);
    assert_int_equal(read->node_count, 2);
    assert_string_equal(read->nodes[0].name, "Body");
    assert_string_equal(read->meshes[read->nodes[1].mesh].name, "Left eye");
    assert_int_equal(read->meshes[0].primitive_count, 2);
    const scene_primitive *hide = read->meshes[0].primitives, *other = hide + 1;
    assert_int_equal(hide->index_count, 9);
    assert_int_equal(hide->vertex_count, 5);
    assert_near(hide->positions[hide->indices[1]].x, 1.5, 0);
    assert_near(hide->uvs[hide->indices[1]].y, 0.75, 0);
    assert_near(hide->normals[0].z, 1, 0);
    assert_true(!other->uvs && !other->normals && !other->colours);
    assert_string_equal(read->materials[other->material].name, "Material #2");
    assert_int_equal(read->meshes[1].primitives->material, hide->material);
}

static void objects_groups_and_materials_become_meshes_and_primitives(context *ctx)
{
    require_the_clean_result(ctx, bytes_of(clean));
}

static void files_as_people_save_them_read_as_the_clean_one_does(context *ctx)
{
    const char *const changes[][2] = {{"\n", "\r\n"},
                                      {"\n", "\r"},
                                      {"\n", " \n\n\t\n  "},
                                      {"\n", " # a remark\n"},
                                      {"v ", "v\t "},
                                      {"v ", "V\xc2\xa0"},
                                      {"mtllib", "\xef\xbb\xbfmtllib"},
                                      {"beast.mtl", "\"beast.mtl\""},
                                      {"beast.mtl", "D:\\work\\beast.mtl"},
                                      {"beast.mtl", "./beast.mtl beast.mtl"},
                                      {"1.5", "1,5"},
                                      {"1.5", "+15E-1"},
                                      {"1 0\n", "1 0 1.0\n"},
                                      {"2/2/1 ", "2/2/1 \\\r\n"},
                                      {"2/2/1 ", "-3/-1/-1 "},
                                      {"f 1 2 3", "s 1\nl 1 2\nf 1 2\nf 1// 2/0/0 3/"},
                                      {"f 2 3 4\n", "f 2 3 4"},
                                      {"f 2 3 4\n", "f 2 3 5\nv 1 1 1\n\x1a"}};
    for (uint32_t i = 0; i < COUNT_OF(changes); i++)
        require_the_clean_result(ctx, bytes_of(replaced(ctx, clean, changes[i][0], changes[i][1])));
    uint8_t wide[2 * sizeof clean] = {0xff, 0xfe};
    for (size_t i = 0; clean[i]; i++)
        wide[2 + 2 * i] = (uint8_t)clean[i];
    require_the_clean_result(ctx, (bytes){wide, sizeof wide});
    assert_string_equal(read_text(ctx, replaced(ctx, clean, "Body", "T\xeate"))->nodes->name, "T\xc3\xaate");
}

static void materials_keep_their_colours_and_pictures(context *ctx)
{
    const scene *read = read_text(ctx, replaced(ctx, clean, "f 2 3 4", "usemtl tiled\nf 2/2 3/1 4/1"));
    const asset_material *hide = read->materials, *plain = hide + 1, *tiled = hide + 2;
    assert_near(hide->base_colour[0], 1, 0);
    assert_near(hide->roughness, 0.5, 1e-6);
    assert_int_equal(hide->colour_sampler.wrap_u, SINEW_WRAP_CLAMP);
    assert_string_equal(read->images[hide->colour_image].mime_type, "image/png");
    assert_int_equal(read->images[hide->colour_image].data.size, strlen(FILES[1][1]));
    assert_near(plain->base_colour[2], 0.3, 1e-6);
    assert_int_equal(plain->alpha_mode, SINEW_ALPHA_BLEND);
    assert_string_equal(read->images[tiled->colour_image].mime_type, "image/jpeg");
    assert_int_equal(tiled->alpha_mode, SINEW_ALPHA_MASK);
    assert_near(read->meshes[1].primitives->uvs[0].x, 2.5, 0);
    assert_near(read->meshes[1].primitives->uvs[0].y, 0, 0);
}

static void what_cannot_be_read_is_a_warning(context *ctx)
{
    const scene *read = read_text(ctx, replaced(ctx, clean, "hide", "lost"));
    assert_int_equal(read->image_count, 0);
    assert_near(read->materials->base_colour[1], 0.25, 0);
    assert_int_equal(ctx->finding_count, 3);
    assert_contains(ctx->findings[0].message, "gone.png");
    assert_int_equal(ctx->findings[0].line, 13);
    assert_contains(ctx->findings[1].message, "outside the model's folder");
    assert_contains(ctx->findings[2].message, "neither a PNG nor a JPEG");
    file_list tried = file_list_read(ctx);
    for (uint32_t i = 0; i < tried.count; i++)
        assert_true(text_starts_with(tried.items[i], "art/"));
    assert_int_equal(read_text(ctx, replaced(ctx, clean, "beast.mtl", "other.mtl"))->material_count, 2);
    assert_int_equal(ctx->finding_count, 4);
    assert_string_equal(ctx->findings[3].code, "obj.materials");
    assert_int_equal(ctx->status, SINEW_OK);
}

static void vertex_colours_become_linear(context *ctx)
{
    const char *const files[] = {"v 0 0 0\nv 1 0 0 1 0.5 0\nv 0 1 0\nf 1 2 3\n",
                                 "v 0 0 0\nv 1 0 0 255 127.5 0\nv 0 1 0\nf 1 2 3\n"};
    for (uint32_t i = 0; i < COUNT_OF(files); i++) {
        const scene *read = read_text(ctx, files[i]);
        const float *colours = read->meshes->primitives->colours;
        assert_string_equal(read->nodes->name, "beast");
        assert_near(colours[1], 1, 0);
        assert_near(colours[4], 1, 1e-5);
        assert_near(colours[5], 0.214, 1e-3);
        assert_near(colours[11], 1, 0);
    }
}

/* A comb in a tilted plane, begun at each of its corners in turn. */
static void concave_faces_are_covered_once(context *ctx)
{
    const int comb[][2] = {{0, 0}, {2, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                           {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    for (uint32_t first = 0; first < COUNT_OF(comb); first++) {
        buffer text = {0};
        for (uint32_t i = 0; i < COUNT_OF(comb); i++)
            buffer_format(ctx, &text, "v %d %d %d\n", comb[i][0], comb[i][1], comb[i][0]);
        buffer_add_text(ctx, &text, "f");
        for (uint32_t i = 0; i < COUNT_OF(comb); i++)
            buffer_format(ctx, &text, " %u", (first + i) % COUNT_OF(comb) + 1);
        const scene_primitive *cut = read_text(ctx, buffer_text(&text))->meshes->primitives;
        float area = 0;
        assert_int_equal(cut->index_count, 3 * (COUNT_OF(comb) - 2));
        for (const uint32_t *at = cut->indices; at < cut->indices + cut->index_count; at += 3)
            area += fabsf(triangle_normal(cut->positions[at[0]], cut->positions[at[1]], cut->positions[at[2]]).z) / 2;
        assert_near(area, 11, 1e-4);
    }
}

static void read_refused(context *ctx, void *text)
{
    read_text(ctx, text);
}

static void faults_are_refused_with_their_place(context *ctx)
{
    const struct {
        const char *old, *with, *code;
        uint32_t line, column;
    } faults[] = {{"v 1.5 0 0", "v 1.5 x 0", "obj.syntax", 4, 7},
                  {"v 1.5 0 0", "v 1.5 0", "obj.syntax", 4, 8},
                  {"v 1.5 0 0", "v nan 0 0", "obj.syntax", 4, 3},
                  {"v 1.5 0 0", "v 1e30 0 0", "obj.syntax", 4, 3},
                  {"f 1 2 3", "f 1 2 5", "obj.index", 13, 7},
                  {"f 1 2 3", "f 0 1 2", "obj.index", 13, 3},
                  {"f 1 2 3", "f 1 -5 3", "obj.index", 13, 5},
                  {"f 1 2 3", "f 1 2 3/9", "obj.index", 13, 9},
                  {"f 1 2 3", "f 1 2 99999999999", "obj.index", 13, 7},
                  {"f 1 2 3", "f 1 2 3.5", "obj.syntax", 13, 7},
                  {"f 2 3 4\n", "f 2 3", "obj.cut_off", 17, 6},
                  {"\nf ", "\np ", "obj.no_faces", 1, 1},
                  {clean, "", "obj.no_faces", 1, 1}};
    for (uint32_t i = 0; i < COUNT_OF(faults); i++) {
        const char *text = replaced(ctx, clean, faults[i].old, faults[i].with);
        sinew_finding failure = require_failure(ctx, read_refused, (void *)text, faults[i].code);
        assert_int_equal(failure.line, faults[i].line);
        assert_int_equal(failure.column, faults[i].column);
    }
}

static void files_past_the_limits_are_refused(context *ctx)
{
    buffer wide = {0}, named = {0}, heavy = {0};
    buffer_add_text(ctx, &wide, "f");
    for (uint32_t i = 0; i < OBJ_MOST_CORNERS; i++)
        buffer_add_text(ctx, &wide, " 1");
    for (uint32_t i = 0; i <= OBJ_MOST_TRIANGLES / (OBJ_MOST_CORNERS - 2); i++)
        buffer_format(ctx, &heavy, "%s\n", buffer_text(&wide));
    buffer_add_text(ctx, &wide, " 1");
    for (uint32_t i = 0; i <= OBJ_MOST_NAMES; i++)
        buffer_format(ctx, &named, "g part%u\nf 1 1 1\n", i);
    assert_contains(require_failure(ctx, read_refused, wide.data, "limit.mesh").message, "corners");
    assert_contains(require_failure(ctx, read_refused, heavy.data, "limit.mesh").message, "triangles");
    require_failure(ctx, read_refused, named.data, "limit.names");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(objects_groups_and_materials_become_meshes_and_primitives),
        TEST(files_as_people_save_them_read_as_the_clean_one_does),
        TEST(materials_keep_their_colours_and_pictures),
        TEST(what_cannot_be_read_is_a_warning),
        TEST(vertex_colours_become_linear),
        TEST(concave_faces_are_covered_once),
        TEST(faults_are_refused_with_their_place),
        TEST(files_past_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
