/* An asset goes to glTF and back whole, and a GLB of release 0.1.0 is brought up to what a new one states. */
#include "anim/sample.h"
#include "anim/skin.h"
#include "check/reel.h"
#include "io/asset_io.h"
#include "support/loaded.h"
#include "support/program.h"
#include "support/puppet.h"
#include "support/stroll.h"

static void a_built_creature_is_written_back_to_the_same_bytes(context *ctx)
{
    static const char *const examples[] = {"monster", "wyvern", "shark", "spider"};
    for (uint32_t i = 0; i < COUNT_OF(examples); i++) {
        bytes glb = example_glb(examples[i]);
        const asset *read = asset_read(ctx, glb, NULL);
        assert_true(read->rigged && read->states_gaits);
        if (!same_bytes(asset_write(ctx, read), glb))
            fail_msg("%s comes back changed", examples[i]);
    }
}

static vec3 first_vertex_at(context *ctx, const asset *of, uint32_t vertex, float time)
{
    sampled_pose now = sampled_pose_make(ctx, &of->rig);
    sample_asset(of, &of->clips.items[0], time, &now);
    const asset_mesh *skin = &of->meshes.items[0];
    return skin_point(now.skin, &skin->weights[vertex], skin->positions[vertex]);
}

static void another_makers_file_moves_the_same_once_written_back(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_turn(&figure->clips[0], PUPPET_ARM, AXIS_Z, 50);
    const asset *first = asset_read(ctx, puppet_glb(ctx, figure), NULL);
    const asset *second = asset_read(ctx, asset_write(ctx, first), NULL);
    assert_false(second->rigged);
    assert_int_equal(second->meshes.count, first->meshes.count);
    float moved = 0;
    for (uint32_t v = 0; v < first->meshes.items[0].vertex_count; v++) {
        assert_near(v3_distance(first_vertex_at(ctx, first, v, 0.5f), first_vertex_at(ctx, second, v, 0.5f)), 0, 1e-6);
        moved = greater(moved, v3_distance(first_vertex_at(ctx, second, v, 0), first_vertex_at(ctx, second, v, 0.5f)));
    }
    assert_between(moved, 0.2, 2);
}

static float apart_in_cycle(float a, float b)
{
    return fabsf(fraction(a - b + 0.5f) - 0.5f);
}

static void the_migration_finds_the_steps_and_lengths_that_a_new_file_states(context *ctx)
{
    static const char *const examples[] = {"monster", "wolf", "spider"};
    for (uint32_t i = 0; i < COUNT_OF(examples); i++) {
        const asset *stated = asset_read(ctx, example_glb(examples[i]), NULL);
        asset *guessed = asset_read(ctx, example_glb(examples[i]), NULL);
        guessed->states_gaits = false;
        guessed->gaits.count = 0;
        for (uint32_t b = 0; b < guessed->rig.bone_count; b++)
            asset_size_bone(&guessed->rig.bones[b], 0, 0, 0);
        asset_migrate(ctx, guessed);
        assert_int_equal(guessed->gaits.count, stated->gaits.count);
        assert_true(stated->gaits.count > 0);
        for (uint32_t l = 0; l < stated->rig.limb_count; l++) {
            if (stated->rig.limbs[l].role != SINEW_LEG)
                continue;
            assert_near(guessed->rig.limbs[l].length, stated->rig.limbs[l].length, 1e-3);
            for (uint32_t g = 0; g < stated->gaits.count; g++) {
                asset_swing was = stated->gaits.items[g].swings[l], is = guessed->gaits.items[g].swings[l];
                float frame = 1 / (FRAMES_A_SECOND * stated->clips.items[stated->gaits.items[g].clip].seconds);
                assert_between(apart_in_cycle(was.lift, is.lift), 0, 2 * frame);
                assert_between(apart_in_cycle(was.lift + was.swing, is.lift + is.swing), 0, 2 * frame);
            }
        }
    }
}

static void a_glb_of_the_first_release_walks_with_sure_feet(context *ctx)
{
    static const char *const names[] = {"imp", "hound", "fowl"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        bytes glb = read_file(ctx, text_format(ctx, "tests/release/0.1.0/built/%s.glb", names[i]));
        assert_false(asset_read(ctx, glb, NULL)->states_gaits);
        sinew_creature *old = load_glb(ctx, glb, NULL, NULL);
        stroll *with = stroll_begin(ctx, old, v3(0.1f, 0, 0.2f), 0);
        stroll_go(with, stroll_velocity(with, "walk", 1), 20, 0.3f, 4);
        assert_true(with->worst.steps >= 4);
        assert_between(with->worst.slide, 0, 0.02);
        assert_between(with->worst.hover, 0, 0.02);
        sinew_pose_free(with->pose);
        sinew_creature_free(old);
    }
}

static void the_kernel_skins_as_the_plain_function_does(context *ctx)
{
    const asset *monster = asset_read(ctx, example_glb("monster"), NULL);
    const asset_clip *attack = &monster->clips.items[asset_find_clip(monster, "attack")];
    subject welded = subject_of_asset(ctx, monster);
    sampled_pose poses[REEL_FRAMES];
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
        poses[lane] = sampled_pose_make(ctx, &monster->rig);
        sample_asset(monster, attack, attack->seconds * (float)lane / REEL_FRAMES, &poses[lane]);
    }
    reel skinned = reel_make(ctx, &welded, poses);
    for (uint32_t v = 0; v < welded.vertex_count; v++) {
        for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
            vec3 plain = skin_point(poses[lane].skin, &welded.vertices[v].weights, welded.vertices[v].position);
            assert_near(v3_distance(trail_at(&skinned.points[v], lane), plain), 0, 1e-5);
        }
    }
}

static void a_game_gets_the_vertices_that_the_checks_saw(context *ctx)
{
    const asset *read = asset_read(ctx, example_glb("monster"), NULL);
    uint32_t attack = asset_find_clip(read, "attack"), count = read->meshes.items[0].vertex_count;
    sampled_pose checked = sampled_pose_make(ctx, &read->rig);
    sample_asset(read, &read->clips.items[attack], 0.5f, &checked);
    sinew_creature *loaded = load_example(ctx, "monster");
    sinew_pose *played = sinew_pose_make(loaded);
    float *positions = NEW(ctx, float, 3 * (size_t)count), *normals = NEW(ctx, float, 3 * (size_t)count);
    sinew_pose_sample(played, attack, 0.5f);
    assert_int_equal(sinew_pose_vertices(played, 0, positions, normals, NULL, count + 1), count);
    for (size_t v = 0; v < count; v++) {
        vec3 wanted = skin_point(checked.skin, &read->meshes.items[0].weights[v], read->meshes.items[0].positions[v]);
        assert_near(v3_distance(v3_load(positions + 3 * v), wanted), 0, 1e-3);
        assert_near(v3_length(v3_load(normals + 3 * v)), 1, 1e-4);
    }
    assert_int_equal(sinew_pose_vertices(played, 99, positions, NULL, NULL, count), 0);
    sinew_pose_free(played);
    sinew_creature_free(loaded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_built_creature_is_written_back_to_the_same_bytes),
        TEST(another_makers_file_moves_the_same_once_written_back),
        TEST(the_migration_finds_the_steps_and_lengths_that_a_new_file_states),
        TEST(a_glb_of_the_first_release_walks_with_sure_feet),
        TEST(the_kernel_skins_as_the_plain_function_does),
        TEST(a_game_gets_the_vertices_that_the_checks_saw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
