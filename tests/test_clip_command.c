/* `sinew clips`, and what a build says of its clip files, as a user runs them. */
#include "support/actor.h"
#include "support/program.h"
#include "support/reading.h"

static ran describe(context *ctx, const char *name, bytes content)
{
    return RUN(ctx, "clips", write_file(ctx, temporary_folder(ctx), name, content));
}

static void require_refusal(context *ctx, const char *name, bytes content, const char *cause)
{
    ran run = describe(ctx, name, content);
    require_exit(&run, 2);
    assert_contains(run.errors, name);
    assert_contains(run.errors, cause);
}

static void it_lists_the_clips_and_what_was_understood(context *ctx)
{
    actor walker = {.z_up = true, .units = 100, .names = NAMES_BIPED, .prefix = "Bip01 ", .twist_bones = true};
    ran run = describe(ctx, "WALK.BVH", scene_as_bvh(ctx, actor_scene(ctx, &walker)));
    require_exit(&run, 0);
    const char *const lines[] = {"1 s  loop, contact always, travels 1.3 legs",
                                 "up             +Z",
                                 "facing         -Y",
                                 "leg length     85 units",
                                 "RightLowerLeg  Bip01 R Calf",
                                 "legs found by name"};
    for (uint32_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(run.out, lines[i]);
}

static void a_skeleton_that_is_not_understood_still_lists_its_clips_and_joints(context *ctx)
{
    ran run = describe(ctx, "armless.gltf", scene_as_gltf(ctx, actor_scene(ctx, &(actor){.armless = true})));
    require_exit(&run, 2);
    assert_contains(run.errors, "lacks two arms");
    assert_contains(run.out, "  act ");
    assert_contains(run.out, "LeftUpLeg, LeftLeg");
}

static void names_cannot_steer_the_terminal(context *ctx)
{
    ran run = describe(ctx, "odd.gltf", scene_as_gltf(ctx, actor_scene(ctx, &(actor){.prefix = "\\u001b[2J:"})));
    assert_contains(run.out, "?[2J:Hips");
}

static void bad_files_exit_with_2_naming_the_file_and_the_cause(context *ctx)
{
    const scene *walk = actor_scene(ctx, &(actor){0});
    bytes bvh = scene_as_bvh(ctx, walk), gltf = scene_as_gltf(ctx, walk);
    require_refusal(ctx, "half.bvh", (bytes){bvh.data, bvh.size / 2}, "cut off");
    require_refusal(ctx, "half.gltf", (bytes){gltf.data, gltf.size - 1}, "the file ends");
    require_refusal(ctx, "empty.glb", bytes_of(""), "empty");
    require_refusal(ctx, "notes.txt", bytes_of("walk, then run"), "not a glTF");
    require_refusal(ctx, "stub.fbx", bytes_of("version https://git-lfs.example/spec/v1\n"), "git lfs pull");
    require_refusal(ctx, "troll.gltf", bytes_of("{\"sinew\": 1}"), "one of Sinew's own files");
    require_refusal(ctx, "box.gltf", bytes_of("{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{}]}"), "no skeleton");
    bytes fbx = scene_as_fbx(ctx, walk);
    require_refusal(ctx, "half.fbx", (bytes){fbx.data, fbx.size / 2}, "cut off");
    require_refusal(ctx, "junk.fbx", bytes_of("no such thing"), "damaged");
    static const char binary[64] = "Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\xff\xff";
    require_refusal(ctx, "short.fbx", (bytes){(const uint8_t *)binary, sizeof binary}, "cut off");
}

static void a_wrong_frame_count_is_warned_of_once_when_listing_and_when_building(context *ctx)
{
    const char *walk = (const char *)scene_as_bvh(ctx, actor_scene(ctx, &(actor){0})).data,
               *folder = temporary_folder(ctx);
    const char *path = write_file(ctx, folder, "walk.bvh", bytes_of(replaced(ctx, walk, "Frames: 31", "Frames: 30")));
    const char *creature = write_file(ctx, folder, "man.jsonc", bytes_of("{\"sinew\": 1, \"extends\": \"humanoid\"}"));
    const char *clip = text_format(ctx, "walk=%s", path), *glb = path_in(ctx, folder, "man.glb");
    const ran runs[] = {RUN(ctx, "clips", path),
                        RUN(ctx, "build", creature, "-o", glb, "--clip", clip, "--texture", "64", "--threads", "1"),
                        RUN(ctx, "build", creature, "-o", glb, "--clip", clip, "--texture", "64", "--threads", "4")};
    for (uint32_t i = 0; i < COUNT_OF(runs); i++) {
        const char *warning = "warning: the frame count is 30, but the file has 31";
        require_exit(&runs[i], 0);
        assert_contains(runs[i].errors, "walk.bvh:");
        assert_contains(runs[i].errors, warning);
        assert_null(strstr(strstr(runs[i].errors, warning) + 1, warning));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_lists_the_clips_and_what_was_understood),
        TEST(a_skeleton_that_is_not_understood_still_lists_its_clips_and_joints),
        TEST(names_cannot_steer_the_terminal),
        TEST(bad_files_exit_with_2_naming_the_file_and_the_cause),
        TEST(a_wrong_frame_count_is_warned_of_once_when_listing_and_when_building),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
