/* Clip files on the example creatures, through whole builds. tests/long/clip_files.sh plays every real clip. */
#include "base/os.h"
#include "io/gltf.h"
#include "io/sha256.h"
#include "support/actor.h"
#include "support/program.h"
#include "support/specimen.h"

#define SHARED "../shared/clips/"

static specimen build_with_clips(context *ctx, const char *example, const char *const *clips, uint32_t count)
{
    const char *path = text_format(ctx, "examples/%s.jsonc", example);
    return specimen_from(
        ctx, build_with(ctx, (sinew_options){.path = path, .clips = clips, .clip_count = count, .texture = 128}));
}

static const char *actors_walk(context *ctx)
{
    return write_file(ctx, temporary_folder(ctx), "slim.bvh", scene_as_bvh(ctx, actor_scene(ctx, &(actor){0})));
}

static void require_no_fault_in(const specimen *of, const char *clip)
{
    specimen_clip(of, clip);
    for (const sinew_finding *each = of->built.findings; each < of->built.findings + of->built.finding_count; each++)
        if (each->severity == SINEW_SEVERITY_CHECK && text_equal(each->clip, clip))
            fail_msg("%s", each->message);
}

static void skip_without_shared_clips(void)
{
    uint64_t size;
    if (os_file_size(SHARED "ual.gltf", &size)) {
        print_message("skipped: " SHARED " is absent\n");
        skip();
    }
}

static void a_slim_walk_keeps_the_monsters_arms_out_of_its_body(context *ctx)
{
    const char *path = actors_walk(ctx), *clip = text_format(ctx, "walk=%s", path);
    specimen monster = build_with_clips(ctx, "monster", &clip, 1);
    require_no_fault_in(&monster, "walk");
    const json *measured = json_path(ctx, monster.built.report, "measures.clips");
    for (uint32_t c = 0; c < measured->count; c++)
        if (text_equal(json_text_or(json_get(&measured->items[c], "name"), ""), "walk"))
            assert_between(number_at(ctx, &measured->items[c], "buried_percent"), 0, 5);
    assert_string_equal(json_path(ctx, monster.manifest, "clips.walk.source.file")->text, "slim.bvh");
    assert_string_equal(json_path(ctx, monster.manifest, "clips.walk.source.sha256")->text,
                        sha256_text(ctx, read_file(ctx, path)));
}

static void extra_arms_move_in_a_files_clip_whose_loop_is_inferred(context *ctx)
{
    const char *clip = text_format(ctx, "amble=%s", actors_walk(ctx));
    specimen beast = build_with_clips(ctx, "beast", &clip, 1);
    float swing = 0;
    for (uint32_t f = 1; f < specimen_last_frame(&beast, "amble"); f++)
        swing = greater(swing, quat_angle(specimen_turn(ctx, &beast, "LeftRibUpperArm", "amble", 0),
                                          specimen_turn(ctx, &beast, "LeftRibUpperArm", "amble", (float)f)));
    assert_between(swing / DEGREE, 5, 90);
    require_no_fault_in(&beast, "amble");
    assert_near(json_number_or(json_get(specimen_clip(&beast, "amble")->extras, "loop"), 0), 1, 0);
    assert_between(number_at(ctx, specimen_clip(&beast, "amble")->extras, "speed"), 0.8, 1.4);
}

static void real_clips_of_every_format_play_on_the_beast_with_no_fault(context *ctx)
{
    const char *const clips[] = {"walk=" SHARED "cmu_walk.bvh", "run=" SHARED "ual.gltf#Jog_Fwd_Loop",
                                 "hit=" SHARED "kaykit.glb#Hit_A", "stroll=" SHARED "cesiumman.glb",
                                 "death=" SHARED "man.fbx#Man_Death"};
    skip_without_shared_clips();
    specimen beast = build_with_clips(ctx, "beast", clips, COUNT_OF(clips));
    for (uint32_t c = 0; c < COUNT_OF(clips); c++)
        require_no_fault_in(&beast, text_copy(ctx, clips[c], strcspn(clips[c], "=")));
}

static void a_real_sword_attack_points_the_humans_limbs_as_the_sources(context *ctx)
{
    const char *const joints[][3][2] = {{{"upper_arm", "UpperArm"}, {"forearm", "LowerArm"}, {"hand", "Hand"}},
                                        {{"thigh", "UpperLeg"}, {"shin", "LowerLeg"}, {"foot", "Foot"}}};
    const char *clip = "attack=" SHARED "ual.gltf#Sword_Attack";
    skip_without_shared_clips();
    specimen human = build_with_clips(ctx, "human", &clip, 1);
    const scene *source = gltf_read(ctx, read_file(ctx, SHARED "ual.gltf"), SHARED "ual.gltf", GLTF_MOTION);
    transform *locals = NEW(ctx, transform, source->node_count);
    affine *worlds = NEW(ctx, affine, source->node_count);
    uint32_t last = specimen_last_frame(&human, "attack");
    assert_int_equal(last, 45);
    for (uint32_t i = 0; i < 8; i++) {
        float mean = 0;
        for (uint32_t f = 0; f <= last; f++) {
            vec3 theirs[2], ours[2];
            scene_sample(source, &source->animations[scene_find_animation(source, "Sword_Attack")], (float)f / 30,
                         locals);
            scene_place(source, locals, worlds);
            for (uint32_t end = 0; end < 2; end++) {
                const char *const *names = joints[i / 4][i % 2 + end];
                theirs[end] =
                    worlds[scene_find_node(source, text_format(ctx, "DEF-%s.%s", names[0], i & 2 ? "R" : "L"))].origin;
                ours[end] = specimen_joint(ctx, &human, text_format(ctx, "%s%s", i & 2 ? "Right" : "Left", names[1]),
                                           "attack", (float)f);
            }
            mean += v3_angle(v3_sub(theirs[1], theirs[0]), v3_sub(ours[1], ours[0])) / (float)(last + 1);
        }
        assert_between(mean / DEGREE, 0, 12);
    }
}

static void a_wolfs_own_trot_comes_back_through_a_file_but_not_on_a_human(context *ctx)
{
    specimen first = build_with_clips(ctx, "wolf", NULL, 0);
    const char *clip =
        text_format(ctx, "again=%s#trot", write_file(ctx, temporary_folder(ctx), "wolf.glb", first.built.glb));
    specimen second = build_with_clips(ctx, "wolf", &clip, 1);
    const char *const paws[] = {"LeftToes", "RightToes", "LeftFrontToes", "RightFrontToes"};
    require_no_fault_in(&second, "again");
    assert_int_equal(specimen_last_frame(&second, "again"), specimen_last_frame(&first, "trot"));
    for (uint32_t f = 0; f < specimen_last_frame(&first, "trot"); f++)
        for (uint32_t p = 0; p < COUNT_OF(paws); p++)
            assert_between(v3_distance(specimen_joint(ctx, &first, paws[p], "trot", (float)f),
                                       specimen_joint(ctx, &second, paws[p], "again", (float)f)),
                           0, 0.06);
    built human = build_with(ctx, (sinew_options){.path = "examples/human.jsonc", .clips = &clip, .clip_count = 1});
    assert_contains(require_finding(&human, "clip.body").message, "four-legged");
}

static void an_upright_figures_clip_is_refused_on_a_level_body(context *ctx)
{
    const char *clip = text_format(ctx, "walk=%s", actors_walk(ctx));
    built wolf = build_with(ctx, (sinew_options){.path = "examples/wolf.jsonc", .clips = &clip, .clip_count = 1});
    require_status(&wolf, SINEW_BAD_INPUT);
    assert_contains(require_finding(&wolf, "clip.body").message, "upright");
}

static void a_real_dragons_wingbeat_raises_and_lowers_the_wyverns_wings(context *ctx)
{
    const char *clip = "fly=" SHARED "m2m_dragon.glb#Fly Flap";
    skip_without_shared_clips();
    specimen wyvern = build_with_clips(ctx, "wyvern", &clip, 1);
    float lowest = FAR, highest = -FAR;
    for (uint32_t f = 0; f < specimen_last_frame(&wyvern, "fly"); f++) {
        vec3 arm = v3_sub(specimen_joint(ctx, &wyvern, "LeftHand", "fly", (float)f),
                          specimen_joint(ctx, &wyvern, "LeftUpperArm", "fly", (float)f));
        lowest = lesser(lowest, v3_unit(arm).y);
        highest = greater(highest, v3_unit(arm).y);
    }
    assert_between(lowest, -1, -0.3);
    assert_between(highest, 0.4, 1);
    assert_string_equal(json_get(specimen_clip(&wyvern, "fly")->extras, "contact")->text, "none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_slim_walk_keeps_the_monsters_arms_out_of_its_body),
        TEST(extra_arms_move_in_a_files_clip_whose_loop_is_inferred),
        TEST(real_clips_of_every_format_play_on_the_beast_with_no_fault),
        TEST(a_real_sword_attack_points_the_humans_limbs_as_the_sources),
        TEST(a_wolfs_own_trot_comes_back_through_a_file_but_not_on_a_human),
        TEST(an_upright_figures_clip_is_refused_on_a_level_body),
        TEST(a_real_dragons_wingbeat_raises_and_lowers_the_wyverns_wings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
