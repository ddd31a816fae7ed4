/* Loading a creature: what it holds, and what becomes of bad files and bad calls. */
#include "io/gltf.h"
#include "io/image.h"
#include "support/loaded.h"
#include "support/program.h"
#include "support/puppet.h"

static void it_holds_what_the_glb_does(context *ctx)
{
    const scene *source = gltf_read(ctx, example_glb("monster"), NULL, GLTF_EVERYTHING);
    sinew_creature *monster = load_example(ctx, "monster");
    const scene_primitive *wanted = &source->meshes[0].primitives[0];
    const sinew_mesh *skin = sinew_creature_mesh(monster, sinew_creature_find(monster, SINEW_MESHES, "skin"));
    assert_int_equal(sinew_creature_count(monster, SINEW_MESHES), source->mesh_count);
    assert_int_equal(3 * skin->triangle_count, wanted->index_count);
    assert_memory_equal(skin->indices, wanted->indices, sizeof(uint32_t) * wanted->index_count);
    assert_memory_equal(skin->positions, wanted->positions, sizeof(vec3) * wanted->vertex_count);
    assert_memory_equal(skin->uvs, wanted->uvs, sizeof(vec2) * wanted->vertex_count);
    for (size_t i = 0; i < 4 * (size_t)skin->vertex_count; i++)
        assert_string_equal(sinew_creature_bone(monster, skin->bones[i])->name,
                            source->nodes[source->skins[0].joints[wanted->joints[i]]].name);

    const sinew_material *material = sinew_creature_material(monster, skin->material);
    const sinew_texture *colour = sinew_creature_texture(monster, material->colour_texture);
    rgba_image decoded = image_decode(ctx, source->images[source->materials[0].colour_image].data, NOWHERE);
    assert_int_equal(colour->width, decoded.width);
    assert_true(memcmp(colour->pixels, decoded.pixels, (size_t)4 * decoded.width * decoded.height) == 0);
    assert_true(colour->srgb && !sinew_creature_texture(monster, material->normal_texture)->srgb);
    assert_int_equal(material->occlusion_texture, material->roughness_texture);
    sinew_creature_free(monster);
}

static void it_gives_limbs_clips_and_events(context *ctx)
{
    const scene *source = gltf_read(ctx, example_glb("monster"), NULL, GLTF_MOTION);
    const scene_animation *wanted = &source->animations[scene_find_animation(source, "walk")];
    sinew_creature *monster = load_example(ctx, "monster");
    const sinew_limb *arm = sinew_creature_limb(monster, sinew_creature_find(monster, SINEW_LIMBS, "RightLowerArm"));
    assert_true(arm->role == SINEW_ARM && arm->side == -1);
    assert_string_equal(arm->modes[0], "grasp");
    assert_string_equal(sinew_creature_bone(monster, arm->last_bone)->name, "RightHand");

    uint32_t index = sinew_creature_find(monster, SINEW_CLIPS, "walk");
    const sinew_clip *walk = sinew_creature_clip(monster, index);
    assert_true(walk->loop && walk->contact == SINEW_CONTACT_ALWAYS);
    assert_int_equal(walk->frame_count, lroundf(30 * wanted->end) + 1);
    assert_near(walk->velocity[2], json_number_or(json_get(wanted->extras, "speed"), 0), 1e-5);
    assert_near(walk->travel[3 * walk->frame_count - 1], walk->speed * walk->seconds, 1e-5);
    assert_int_equal(walk->event_count, 2);
    assert_string_equal(sinew_creature_event(monster, index, 1)->name, "step");
    assert_contains(sinew_creature_bone(monster, sinew_creature_event(monster, index, 1)->bone)->name, "Foot");
    assert_null(sinew_creature_event(monster, index, 2));
    assert_int_equal(sinew_creature_clip(monster, sinew_creature_find(monster, SINEW_CLIPS, "death"))->contact,
                     SINEW_CONTACT_END);
    sinew_creature_free(monster);
}

static void a_build_becomes_a_creature_that_outlives_it(context *ctx)
{
    tally *counted = tally_make(ctx);
    sinew_options options = {.size = sizeof options, .path = "examples/wolf.jsonc", .draft = 1, .host = &counted->host};
    sinew_result *build = sinew_build(&options);
    const char *path = write_file(ctx, temporary_folder(ctx), "wolf.glb", build_with(ctx, options).glb);
    sinew_creature *wolf = sinew_creature_from(build, NULL);
    sinew_result_free(build);
    assert_true(counted->held > 0);
    assert_non_null(sinew_creature_mesh(wolf, 0)->colours);
    sinew_creature *again = sinew_creature_load(&(sinew_options){.size = sizeof options, .path = path}, NULL);
    assert_int_equal(sinew_creature_mesh(again, 0)->vertex_count, sinew_creature_mesh(wolf, 0)->vertex_count);
    sinew_creature_free(again);
    sinew_creature_free(wolf);
    assert_int_equal(counted->held, 0);
}

static void failures_are_findings(context *ctx)
{
    sinew_result *result = NULL, *build = sinew_build(NULL);
    assert_null(sinew_creature_from(build, &result));
    built found = built_from(ctx, result);
    require_finding(&found, "creature.no_glb");
    sinew_result_free(build);
    assert_null(sinew_creature_from(NULL, NULL));
    assert_null(sinew_creature_load(NULL, &result));
    found = built_from(ctx, result);
    require_finding(&found, "options.no_input");
    assert_null(load_glb(ctx, bytes_of("{\"asset\": {\"version\": \"2.0\"}}"), NULL, &found));
    require_finding(&found, "creature.empty");
    assert_null(load_glb(ctx, (bytes){example_glb("monster").data, 5000}, NULL, &found));
    require_status(&found, SINEW_BAD_INPUT);
}

static void running_out_of_memory_leaks_nothing(context *ctx)
{
    for (uint32_t at = 1;; at++) {
        tally *counted = tally_make(ctx);
        counted->first_refused = counted->last_refused = at;
        sinew_creature *monster = load_glb(ctx, example_glb("monster"), counted, NULL);
        sinew_pose *pose = sinew_pose_make(monster);
        bool refused = counted->asked >= at;
        assert_true(refused || pose);
        sinew_pose_free(pose);
        sinew_creature_free(monster);
        assert_int_equal(counted->held, 0);
        if (!refused)
            break;
    }
}

static size_t find_in(bytes glb, const char *text)
{
    for (size_t at = 0; at + strlen(text) <= glb.size; at++)
        if (memcmp(glb.data + at, text, strlen(text)) == 0)
            return at;
    fail_msg("the GLB has no %s", text);
}

static bytes with_text(context *ctx, bytes glb, const char *was, const char *now)
{
    assert_int_equal(strlen(was), strlen(now));
    uint8_t *copy = CLONE(ctx, uint8_t, glb.data, glb.size);
    for (size_t at = find_in(glb, was); *now; now++)
        copy[at++] = (uint8_t)*now;
    return (bytes){copy, glb.size};
}

static void require_lesser(context *ctx, bytes glb, const char *code, const char *words)
{
    built found;
    sinew_creature *lesser = load_glb(ctx, glb, NULL, &found);
    require_status(&found, SINEW_OK);
    assert_contains(require_finding(&found, code).message, words);
    assert_int_equal(sinew_creature_count(lesser, SINEW_LIMBS), 0);
    assert_true(sinew_creature_count(lesser, SINEW_CLIPS) > 0);
    sinew_pose *pose = sinew_pose_make(lesser);
    assert_true(pose_every_way(ctx, lesser, pose));
    sinew_pose_free(pose);
    sinew_creature_free(lesser);
}

static void other_extras_leave_a_creature_that_plays_its_clips(context *ctx)
{
    static const char *const harms[][3] = {
        {"\"end\":\"LeftHand\"", "\"end\":\"LeftHanx\"", "a bone that the file lacks"},
        {"\"end\":\"LeftHand\"", "\"end\":\"LeftFoot\"", "not in a row"},
        {"[\"LeftUpperLeg\",\"LeftLowerLeg\"]", "[\"LeftLowerLeg\",\"LeftUpperLeg\"]", "not in a row"},
        {"\"segments\"", "\"segmentz\"", "leave out"},
        {"\"toes\":\"LeftToes\"", "\"toes\":\"LeftHand\"", "not in a row"},
        {"\"follows\":\"LeftUpperArm\"", "\"follows\":\"LeftUpperLeg\"", "not beside"},
        {"\"heads\":[\"Head\"]", "\"heads\":[\"Root\"]", "leave out"},
    };
    bytes glb = example_glb("monster");
    for (uint32_t i = 0; i < COUNT_OF(harms); i++)
        require_lesser(ctx, with_text(ctx, glb, harms[i][0], harms[i][1]), "creature.extras", harms[i][2]);
    require_lesser(ctx, with_text(ctx, glb, "\"sinew\":1", "\"sinew\":2"), "creature.newer", "newer Sinew");
    require_lesser(ctx, puppet_glb(ctx, puppet_make(ctx)), "creature.foreign", "only play its clips");
}

static void clips_that_have_lost_their_extras_get_a_warning(context *ctx)
{
    built found;
    sinew_creature_free(
        load_glb(ctx, with_text(ctx, example_glb("monster"), "\"contact\"", "\"kontakt\""), NULL, &found));
    require_finding(&found, "creature.clip_extras");
}

/* A NULL path gives text with no name. */
static const scene *ball_named(context *ctx, const char *path, const char *colour)
{
    const char *text = text_format(ctx, "{\"sinew\": 1, \"extends\": \"blob\", \"skin\": {\"colour\": %s}}", colour);
    sinew_options options = {.path = path, .data = text, .data_size = strlen(text), .triangles = 1500, .texture = 64};
    return gltf_read(ctx, build_with(ctx, options).glb, NULL, GLTF_EVERYTHING);
}

static void materials_and_images_are_named_after_the_creature(context *ctx)
{
    const scene *wyvern = gltf_read(ctx, example_glb("wyvern"), NULL, GLTF_EVERYTHING);
    assert_string_equal(wyvern->materials[0].name, "wyvern_skin");
    assert_string_equal(wyvern->materials[1].name, "wyvern_membrane");
    assert_string_equal(wyvern->images[1].name, "wyvern_normal");
    assert_string_equal(ball_named(ctx, "cave/gr\xc3\xbcner troll-2.jsonc", "[1, 0, 0]")->materials->name,
                        "gr\xc3\xbcner troll-2_skin");
}

static void no_two_creatures_share_a_name_and_each_is_safe_as_a_file(context *ctx)
{
    const char *const paths[] = {NULL,
                                 NULL,
                                 "a_b.jsonc",
                                 "a.b.jsonc",
                                 "a?b.jsonc",
                                 "-\"<$alpha>|*\n\xff\xe2\x80\x8b.jsonc",
                                 text_format(ctx, "%0200d.jsonc", 1),
                                 text_format(ctx, "%0200d.jsonc", 2)};
    const char *names[COUNT_OF(paths)];
    for (uint32_t i = 0; i < COUNT_OF(paths); i++) {
        const scene *made = ball_named(ctx, paths[i], i ? "[1, 0, 0]" : "[0, 1, 0]");
        names[i] = made->materials->name;
        size_t length = strlen(names[i]);
        assert_int_equal(strspn(names[i], "abcdefghijklmnopqrstuvwxyz0123456789_"), length);
        assert_between(length, 6, 100);
        assert_memory_equal(made->images->name, names[i], length - strlen("skin"));
        for (uint32_t k = 0; k < i; k++)
            assert_string_not_equal(names[i], names[k]);
    }
}

static void a_broken_picture_costs_only_its_texture(context *ctx)
{
    built found;
    sinew_creature *monster = load_glb(ctx, with_text(ctx, example_glb("monster"), "IHDR", "JFIF"), NULL, &found);
    require_finding(&found, "creature.texture");
    assert_int_equal(sinew_creature_material(monster, 0)->colour_texture, SINEW_NONE);
    assert_non_null(sinew_creature_texture(monster, sinew_creature_material(monster, 0)->normal_texture));
    sinew_creature_free(monster);
}

/* A triangle under a scaled node, with no skin, that slides for `last` seconds. */
static bytes sliding_triangle(context *ctx, const char *last)
{
    return bytes_of(text_format(
        ctx,
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"shown\",\"mesh\":0},{\"scale\":[2,2,2],\"children\":["
        "0]}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"animations\":[{\"samplers\":[{\"input\":1,\"output\":2}],"
        "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
        "{\"bufferView\":1,\"componentType\":5126,\"count\":2,\"type\":\"SCALAR\"},"
        "{\"bufferView\":0,\"componentType\":5126,\"count\":2,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36},{\"buffer\":0,\"byteOffset\":36,\"byteLength\":8}],"
        "\"buffers\":[{\"byteLength\":44,\"uri\":\"data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAA%s\"}]}",
        last));
}

static void another_makers_mesh_rides_its_scaled_node(context *ctx)
{
    const char *one = "gD8=", *billions = "gE8=";
    sinew_creature *triangle = load_glb(ctx, sliding_triangle(ctx, one), NULL, NULL);
    const sinew_mesh *shown = sinew_creature_mesh(triangle, 0);
    assert_true(shown->bones[0] == 1 && shown->weights[0] == 1 && !shown->normals);
    sinew_pose *pose = sinew_pose_make(triangle);
    float matrices[2][16];
    sinew_pose_sample(pose, 0, 0.25f);
    assert_int_equal(sinew_pose_skin_matrices(pose, matrices[0], 9), 2);
    assert_near(matrices[1][0], 2, 1e-6);
    assert_near(matrices[1][12], 0.5, 1e-6);
    sinew_pose_free(pose);
    sinew_creature_free(triangle);
    built found;
    assert_null(load_glb(ctx, sliding_triangle(ctx, billions), NULL, &found));
    require_finding(&found, "limit.frames");
}

typedef struct impatient {
    tally counted;
    uint32_t asked, patience;
} impatient;

static int has_had_enough(void *user)
{
    impatient *host = user;
    return ++host->asked > host->patience;
}

/* Gives how often the host was asked. */
static uint32_t load_until(context *ctx, bytes glb, uint32_t patience)
{
    impatient host = {.counted.host = tally_make(ctx)->host, .patience = patience};
    host.counted.host.user = &host;
    host.counted.host.cancelled = has_had_enough;
    built found;
    sinew_creature_free(load_glb(ctx, glb, &host.counted, &found));
    require_status(&found, patience == NONE ? SINEW_OK : SINEW_CANCELLED);
    assert_int_equal(host.counted.held, 0);
    return host.asked;
}

static void a_load_can_be_cancelled_anywhere_and_asks_more_often_the_more_it_reads(context *ctx)
{
    uint32_t whole = load_until(ctx, example_glb("monster"), NONE);
    for (uint32_t patience = 0; patience < whole; patience += 1 + whole / 40)
        assert_int_equal(load_until(ctx, example_glb("monster"), patience), patience + 1);
    bytes crowd = bytes_of("{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],"
                           "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
                           "\"accessors\":[{\"componentType\":5126,\"count\":600000,\"type\":\"VEC3\"}]}");
    assert_between(load_until(ctx, crowd, NONE), 600, 6000);
}

/* Swaps words and numbers about within the JSON, so that it still parses and the harm reaches the loader. */
static bytes shuffled(context *ctx, bytes glb, uint32_t seed)
{
    uint8_t *copy = CLONE(ctx, uint8_t, glb.data, glb.size);
    size_t first = find_in(glb, "\"extras\""), span = find_in(glb, "\"meshes\"") - first;
    uint64_t state = seed;
    if (!span)
        fail_msg("the extras are not before the meshes");
    for (uint32_t harms = 0; harms < 1 + seed % 6;) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        uint8_t *at = copy + first + (state >> 33) % span;
        bool digit = at[0] >= '0' && at[0] <= '9';
        if (digit && at[1] == '.' && at[-1] != '.' && at[2] >= '0' && at[2] <= '9')
            memcpy(at, seed % 8 ? "900" : "1e0", 3);
        else if (digit && at[-1] == '.')
            *at = (uint8_t)('0' + (state >> 20) % 10);
        else if (memcmp(at, "Upper", 5) == 0 || memcmp(at, "Lower", 5) == 0)
            memcpy(at, *at == 'U' ? "Lower" : "Upper", 5);
        else if (*at >= 'a' && *at <= 'z' && at[-1] == '"')
            *at = 'x';
        else
            continue;
        harms++;
    }
    return (bytes){copy, glb.size};
}

static void harmed_files_load_or_fail_and_leak_nothing(context *ctx)
{
    tally *counted = tally_make(ctx);
    uint32_t loaded = 0;
    for (uint32_t seed = 1; seed <= 40; seed++) {
        sinew_creature *harmed = load_glb(ctx, shuffled(ctx, example_glb("monster"), seed), counted, NULL);
        sinew_pose *pose = sinew_pose_make(harmed);
        if (pose)
            pose_every_way(ctx, harmed, pose);
        loaded += pose != NULL;
        sinew_pose_free(pose);
        sinew_creature_free(harmed);
        assert_int_equal(counted->held, 0);
    }
    assert_between(loaded, 10, 40);
}

static void null_handles_and_stray_indices_give_nothing(context *ctx)
{
    sinew_creature *monster = load_example(ctx, "monster");
    for (int null = 0; null < 2; null++) {
        const sinew_creature *of = null ? NULL : monster;
        assert_null(sinew_creature_mesh(of, sinew_creature_count(of, SINEW_MESHES)));
        assert_null(sinew_creature_material(of, sinew_creature_count(of, SINEW_MATERIALS)));
        assert_null(sinew_creature_texture(of, sinew_creature_count(of, SINEW_TEXTURES)));
        assert_null(sinew_creature_bone(of, sinew_creature_count(of, SINEW_BONES)));
        assert_null(sinew_creature_limb(of, sinew_creature_count(of, SINEW_LIMBS)));
        assert_null(sinew_creature_clip(of, sinew_creature_count(of, SINEW_CLIPS)));
        assert_null(sinew_creature_event(of, SINEW_NONE, 0));
        assert_int_equal(sinew_creature_count(of, (sinew_list)(SINEW_CLIPS + 1)), 0);
        assert_int_equal(sinew_creature_find(of, SINEW_LIMBS, NULL), SINEW_NONE);
        assert_int_equal(sinew_creature_find(of, SINEW_LIMBS, "Hips"), SINEW_NONE);
    }
    sinew_creature_free(NULL);
    sinew_creature_free(monster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_holds_what_the_glb_does),
        TEST(it_gives_limbs_clips_and_events),
        TEST(a_build_becomes_a_creature_that_outlives_it),
        TEST(failures_are_findings),
        TEST(running_out_of_memory_leaks_nothing),
        TEST(other_extras_leave_a_creature_that_plays_its_clips),
        TEST(clips_that_have_lost_their_extras_get_a_warning),
        TEST(materials_and_images_are_named_after_the_creature),
        TEST(no_two_creatures_share_a_name_and_each_is_safe_as_a_file),
        TEST(a_load_can_be_cancelled_anywhere_and_asks_more_often_the_more_it_reads),
        TEST(a_broken_picture_costs_only_its_texture),
        TEST(another_makers_mesh_rides_its_scaled_node),
        TEST(harmed_files_load_or_fail_and_leak_nothing),
        TEST(null_handles_and_stray_indices_give_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
