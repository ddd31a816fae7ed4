/* What a game gets of other makers' scenes, mirrors, quantized meshes and textures. */
#include "io/gltf.h"
#include "runtime/creature.h"
#include "support/card.h"
#include "support/loaded.h"
#include "support/program.h"

#define SKINNED "'JOINTS_0':6,'WEIGHTS_0':7,"
#define ONE_TEXTURE "'textures':[{'source':0}]"
#define SLIDE_OF(node)                                                                                       \
    "{'name':'of " node "','samplers':[{'input':11,'output':12}],'channels':[{'sampler':0,'target':{'path':" \
    "'translation','node':" node "}}]}"

static scene *read_card(context *ctx, card of)
{
    return gltf_read(ctx, card_gltf(ctx, of), "card.gltf", GLTF_EVERYTHING);
}

static sinew_creature *load_card(context *ctx, card of)
{
    sinew_creature *made = load_glb(ctx, card_gltf(ctx, of), NULL, NULL);
    assert_non_null(made);
    return made;
}

/* Draws the last mesh as a plain shader does. It must face +Z, with the top of its picture up and its right at
 * `right`. */
static void require_facing(context *ctx, card of, vec3 right, float right_edge)
{
    sinew_creature *loaded = load_card(ctx, of);
    const sinew_mesh *shown = sinew_creature_mesh(loaded, sinew_creature_count(loaded, SINEW_MESHES) - 1);
    sinew_pose *pose = sinew_pose_make(loaded);
    float matrices[8][16];
    sinew_pose_skin_matrices(pose, matrices[0], 8);
    affine by = matrix_load(matrices[shown->bones[0]]);
    vec3 corners[3];
    for (size_t c = 0; c < 3; c++)
        corners[c] = affine_point(&by, v3_load(shown->positions + 3 * (size_t)shown->indices[c]));
    vec3 normal = affine_direction(&by, v3_load(shown->normals)),
         tangent = affine_direction(&by, v3_load(shown->tangents));
    assert_near(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])).z, 1, 1e-5);
    assert_near(normal.z, 1, 1e-5);
    assert_near(v3_distance(tangent, right), 0, 1e-5);
    assert_near(v3_cross(normal, tangent).y * shown->tangents[3], 1, 1e-5);
    assert_near(affine_point(&by, v3_load(shown->positions + 3)).x, right_edge, 1e-5);
    sinew_pose_free(pose);
    sinew_creature_free(loaded);
}

static void a_mirrored_node_keeps_its_outside_out(context *ctx)
{
    const vec3 left = {-1, 0, 0};
    require_facing(ctx, (card){"{'mesh':0},{'mesh':0,'translation':[5,0,0],'scale':[-1,1,1]}"}, left, 4);
    require_facing(ctx, (card){"{'mesh':0,'scale':[-1,1,1]},{'mesh':0,'scale':[-1,1,1]}"}, left, -1);
    require_facing(ctx, (card){"{'mesh':0},{'children':[0],'matrix':[-1,0,0,0,0,1,0,0,0,0,1,0,5,0,0,1]}"}, left, 4);
    require_facing(ctx, (card){"{'mesh':0,'scale':[-1,1,1]},{'children':[0],'scale':[-1,1,1]}"}, AXIS_X, 1);
}

static void a_mirrored_skeleton_keeps_its_skins_outside_out(context *ctx)
{
    card of = {NULL, SKINNED "'POSITION':0,'NORMAL':1,'TANGENT':2", .more = "'skins':[{'joints':[1]}]"};
    of.nodes = "{'mesh':0,'skin':0},{},{'children':[0,1],'scale':[-1,1,1]}";
    require_facing(ctx, of, v3(-1, 0, 0), -1);
    of.nodes = "{'mesh':0,'skin':0},{'scale':[-1,1,1]}";
    require_facing(ctx, of, v3(-1, 0, 0), -1);
    /* A skinned node's own transform moves nothing, and only says that its triangles may run clockwise. */
    of.nodes = "{'mesh':0,'skin':0,'scale':[-1,1,1]},{}";
    require_facing(ctx, of, AXIS_X, 1);
    of.attributes = SKINNED "'POSITION':0,'NORMAL':13";
    const scene *read = read_card(ctx, of);
    assert_memory_equal(read->meshes[read->nodes[0].mesh].primitives->indices, ((const uint32_t[]){0, 2, 1}), 12);
}

static void only_the_default_scene_is_read(context *ctx)
{
    card of = {"{'name':'first','mesh':0},{'name':'stray','mesh':0},{'name':'leaf','mesh':0},"
               "{'name':'second','children':[2]}"};
    const char *const choices[][2] = {{"'scene':1,", "leaf"}, {"'scene':0,", "first"}, {"", "first"}};
    for (uint32_t i = 0; i < COUNT_OF(choices); i++) {
        of.more = text_format(ctx, "%s'scenes':[{'nodes':[0]},{'nodes':[3]}],'animations':[%s]", choices[i][0],
                              SLIDE_OF("0") "," SLIDE_OF("3"));
        sinew_creature *loaded = load_card(ctx, of);
        assert_int_equal(sinew_creature_count(loaded, SINEW_MESHES), 1);
        assert_string_equal(sinew_creature_mesh(loaded, 0)->name, choices[i][1]);
        assert_int_equal(sinew_creature_count(loaded, SINEW_BONES), i ? 1 : 2);
        assert_int_equal(sinew_creature_count(loaded, SINEW_CLIPS), 1);
        const sinew_clip *clip = sinew_creature_clip(loaded, 0);
        assert_string_equal(clip->name, i ? "of 0" : "of 3");
        assert_near(creature_frame(loaded, clip, clip->frame_count - 1)->translation.z, 5, 0);
        sinew_creature_free(loaded);
    }
    assert_int_equal(read_card(ctx, (card){of.nodes})->node_count, 4);
    assert_int_equal(read_card(ctx, (card){of.nodes, .more = "'scenes':[{}]"})->node_count, 4);
}

static void a_skeleton_outside_the_scene_stays_for_its_skin_or_its_clip(context *ctx)
{
    card of = {"{'name':'other'},{'name':'hips','mesh':0,'children':[2]},{'name':'tip'},{'mesh':0,'skin':1}",
               SKINNED "'POSITION':0", .more = "'scenes':[{'nodes':[3]}],'skins':[{'joints':[0]},{'joints':[1]}]"};
    const scene *read = read_card(ctx, of);
    assert_true(read->node_count == 3 && read->skin_count == 1 && read->nodes[2].skin == 0);
    assert_string_equal(read->nodes[read->skins->joints[0]].name, "hips");
    assert_int_equal(read->nodes[0].mesh, NONE);

    of = (card){"{'name':'lamp'},{'name':'hips','children':[2]},{'name':'knee'},{'name':'unused'}",
                .more = "'scenes':[{'nodes':[0]}],'animations':[" SLIDE_OF("2") "]"};
    read = gltf_read(ctx, card_gltf(ctx, of), NULL, GLTF_MOTION);
    assert_int_equal(read->node_count, 3);
    assert_string_equal(read->nodes[read->animations->channels->node].name, "knee");
}

static void a_quantized_skin_comes_in_metres_with_unit_normals_and_its_name(context *ctx)
{
    card of = {"{'mesh':0,'skin':0},{'translation':[0,2,0]},{'name':'skin','children':[0]}",
               SKINNED "'POSITION':8,'NORMAL':9",
               .more = "'skins':[{'joints':[1],'inverseBindMatrices':10}],'extensionsUsed':['KHR_mesh_quantization'],"
                       "'extensionsRequired':['KHR_mesh_quantization']"};
    sinew_creature *loaded = load_card(ctx, of);
    const sinew_mesh *skin = sinew_creature_mesh(loaded, 0);
    assert_string_equal(skin->name, "skin");
    assert_near(v3_distance(v3_load(skin->positions + 6), v3(1, 1, 0)), 0, 1e-5);
    assert_near(v3_distance(v3_load(skin->normals), v3(0, 0.6f, 0.8f)), 0, 1e-6);
    const affine unbinds[] = {matrix_load(sinew_creature_bone(loaded, skin->bones[0])->inverse_bind),
                              *gltf_read(ctx, card_gltf(ctx, of), NULL, GLTF_MOTION)->skins->inverse_binds};
    for (uint32_t i = 0; i < COUNT_OF(unbinds); i++)
        assert_near(v3_distance(affine_point(&unbinds[i], v3(1, 1, 1)), v3(1, -1, 1)), 0, 1e-5);
    sinew_creature_free(loaded);
}

/* Of the corner whose UVs are written as (1, 1), or in the second set as (0, 0). */
static void require_uv(context *ctx, const char *use, float u, float v)
{
    card of = {NULL, "'POSITION':0,'TEXCOORD_0':3,'TEXCOORD_1':5",
               text_format(ctx, "'pbrMetallicRoughness':{'baseColorTexture':{'index':0,%s}}", use), ONE_TEXTURE};
    sinew_creature *loaded = load_card(ctx, of);
    assert_near(sinew_creature_mesh(loaded, 0)->uvs[2], u, 1e-6);
    assert_near(sinew_creature_mesh(loaded, 0)->uvs[3], v, 1e-6);
    sinew_creature_free(loaded);
}

static void uvs_are_those_that_the_material_asks_for(context *ctx)
{
    require_uv(ctx, "'texCoord':1", 0, 0);
    require_uv(ctx, "'extensions':{'KHR_texture_transform':{'offset':[0.5,0.25],'scale':[2,3]}}", 2.5f, 3.25f);
    require_uv(ctx, "'extensions':{'KHR_texture_transform':{'offset':[1,0],'scale':[2,3],'rotation':1.5707963}}", 4,
               -2);
    require_uv(ctx, "'texCoord':0,'extensions':{'KHR_texture_transform':{'offset':[1,2],'texCoord':1}}", 1, 2);
}

static void a_map_that_needs_other_uvs_is_left_out_with_a_warning(context *ctx)
{
    card of = {.material = "'normalTexture':{'index':0},'emissiveTexture':{'index':0,'texCoord':1},"
                           "'emissiveFactor':[1,1,1]",
               .more = ONE_TEXTURE};
    built found;
    sinew_creature *loaded = load_glb(ctx, card_gltf(ctx, of), NULL, &found);
    assert_contains(require_finding(&found, "gltf.texture_uvs").message, "emissiveTexture");
    const sinew_material *material = sinew_creature_material(loaded, 0);
    assert_true(material->normal_texture == 0 && material->emissive_texture == SINEW_NONE &&
                material->emissive[0] == 0);
    sinew_creature_free(loaded);
}

static void each_way_of_sampling_an_image_is_a_texture_over_the_same_pixels(context *ctx)
{
    card of = {.material = "'normalTexture':{'index':0},'occlusionTexture':{'index':1},'emissiveTexture':{'index':0},"
                           "'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':0}}",
               .more = "'textures':[{'source':0},{'source':0,'sampler':0}],"
                       "'samplers':[{'wrapS':33071,'wrapT':33648,'magFilter':9728,'minFilter':9986}]"};
    sinew_creature *loaded = load_card(ctx, of);
    const sinew_material *material = sinew_creature_material(loaded, 0);
    const sinew_texture *plain = sinew_creature_texture(loaded, material->normal_texture);
    const sinew_texture *blocky = sinew_creature_texture(loaded, material->occlusion_texture);
    assert_int_equal(sinew_creature_count(loaded, SINEW_TEXTURES), 3);
    assert_true(plain->wrap_u == SINEW_WRAP_REPEAT && plain->wrap_v == SINEW_WRAP_REPEAT);
    assert_false(plain->nearest_magnified || plain->nearest_minified || plain->srgb);
    assert_true(blocky->wrap_u == SINEW_WRAP_CLAMP && blocky->wrap_v == SINEW_WRAP_MIRROR);
    assert_true(blocky->nearest_magnified && blocky->nearest_minified && blocky->width == 2);
    assert_ptr_equal(plain->pixels, blocky->pixels);
    assert_true(sinew_creature_texture(loaded, material->emissive_texture)->srgb);
    sinew_creature_free(loaded);
}

static void a_texture_keeps_its_alpha_and_its_material_says_how_to_use_it(context *ctx)
{
    const char *const modes[] = {"'alphaMode':'OPAQUE'", "'alphaMode':'MASK','alphaCutoff':0.25",
                                 "'alphaMode':'BLEND'"};
    for (uint32_t mode = 0; mode < COUNT_OF(modes); mode++) {
        card of = {.material = text_format(ctx, "%s,'emissiveTexture':{'index':0}", modes[mode]),
                   .more = ONE_TEXTURE,
                   .picture = read_file(ctx, CARD_FAINT_PICTURE)};
        sinew_creature *loaded = load_card(ctx, of);
        assert_int_equal(sinew_creature_material(loaded, 0)->alpha_mode, mode);
        assert_near(sinew_creature_material(loaded, 0)->alpha_cutoff, mode == SINEW_ALPHA_MASK ? 0.25 : 0.5, 0);
        assert_memory_equal(sinew_creature_texture(loaded, 0)->pixels, ((uint8_t[]){255, 0, 0, 64, 0, 255, 0, 255}), 8);
        sinew_creature_free(loaded);
    }
}

static void a_jpeg_loads_and_a_picture_that_cannot_leaves_no_glow_or_metal(context *ctx)
{
    card of = {.material = "'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0},"
                           "'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':0}}",
               .more = ONE_TEXTURE};
    for (uint32_t is_sound = 0; is_sound < 2; is_sound++) {
        of.picture = is_sound ? read_file(ctx, SOURCE_DIR "/tests/data/fuzz/image/seed_baseline.jpg") : bytes_of("GIF");
        sinew_creature *loaded = load_card(ctx, of);
        const sinew_material *material = sinew_creature_material(loaded, 0);
        assert_int_equal(material->emissive_texture != SINEW_NONE, is_sound);
        assert_near(material->emissive[0], is_sound, 0);
        assert_near(material->metallic, is_sound, 0);
        sinew_creature_free(loaded);
    }
}

static void a_socket_that_no_skin_uses_is_a_bone_and_any_bone_can_be_set_against_its_parent(context *ctx)
{
    sinew_creature *loaded = load_card(ctx, (card){"{'mesh':0,'scale':[2,2,2],'children':[1]},{'name':'HeadSocket'}"});
    sinew_pose *pose = sinew_pose_make(loaded);
    float worlds[2][16];
    assert_int_equal(sinew_creature_find(loaded, SINEW_BONES, "HeadSocket"), 1);
    sinew_pose_place(pose, (const float[]){5, 0, 0}, 0);
    sinew_pose_set_transform(pose, 1, &(sinew_transform){{1, 0, 0}, {0, 3, 0, 0}, {1, 1, 1}});
    sinew_pose_bone_matrices(pose, worlds[0], 2);
    assert_near(worlds[1][12], 7, 1e-6);
    assert_near(worlds[1][0], -2, 1e-6);
    sinew_pose_free(pose);
    sinew_creature_free(loaded);
}

static const char *refusal(context *ctx, card of, const char *code)
{
    built found;
    assert_null(load_glb(ctx, card_gltf(ctx, of), NULL, &found));
    return require_finding(&found, code).message;
}

static void a_required_extension_that_would_be_missed_is_refused_by_name(context *ctx)
{
    const char *const names[] = {"EXT_meshopt_compression", "KHR_draco_mesh_compression", "KHR_texture_basisu",
                                 "EXT_texture_webp", "KHR_materials_pbrSpecularGlossiness"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        card of = {.more = text_format(ctx, "'extensionsRequired':['%s']", names[i])};
        assert_contains(refusal(ctx, of, "gltf.extension"), names[i]);
        if (!strstr(names[i], "compression")) /* a clip has no need of the maps */
            assert_int_equal(gltf_read(ctx, card_gltf(ctx, of), NULL, GLTF_MOTION)->node_count, 1);
    }
}

static void unsound_scenes_samplers_and_transforms_are_refused(context *ctx)
{
    refusal(ctx, (card){.more = "'scene':1,'scenes':[{'nodes':[0]}]"}, "gltf.index");
    refusal(ctx, (card){.more = "'scenes':[{'nodes':[1]}]"}, "gltf.index");
    refusal(ctx, (card){.material = "'normalTexture':{'index':0}", .more = "'textures':[{'source':0,'sampler':0}]"},
            "gltf.index");
    refusal(ctx, (card){.material = "'normalTexture':{'index':0,'texCoord':-1}", .more = ONE_TEXTURE}, "gltf.invalid");
    refusal(ctx,
            (card){.material = "'normalTexture':{'index':0,'extensions':{'KHR_texture_transform':"
                               "{'scale':[9e29,1],'offset':[9e29,0]}}}",
                   .more = ONE_TEXTURE},
            "gltf.not_finite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_mirrored_node_keeps_its_outside_out),
        TEST(a_mirrored_skeleton_keeps_its_skins_outside_out),
        TEST(only_the_default_scene_is_read),
        TEST(a_skeleton_outside_the_scene_stays_for_its_skin_or_its_clip),
        TEST(a_quantized_skin_comes_in_metres_with_unit_normals_and_its_name),
        TEST(uvs_are_those_that_the_material_asks_for),
        TEST(a_map_that_needs_other_uvs_is_left_out_with_a_warning),
        TEST(each_way_of_sampling_an_image_is_a_texture_over_the_same_pixels),
        TEST(a_texture_keeps_its_alpha_and_its_material_says_how_to_use_it),
        TEST(a_jpeg_loads_and_a_picture_that_cannot_leaves_no_glow_or_metal),
        TEST(a_socket_that_no_skin_uses_is_a_bone_and_any_bone_can_be_set_against_its_parent),
        TEST(a_required_extension_that_would_be_missed_is_refused_by_name),
        TEST(unsound_scenes_samplers_and_transforms_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
