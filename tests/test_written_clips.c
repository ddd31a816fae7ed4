/* What a written clip can ask for beyond its channels: a turn, a throw, a mirror, a loop under it, joins and blows. */
#include "support/actor.h"
#include "support/program.h"
#include "support/specimen.h"

#define PERSON "'extends': 'humanoid', 'budget': {'triangles': 3000}, 'head': {'mouth': null, 'eyes': null}, "
#define NO_OTHERS "'walk': null, 'run': null, 'attack': null, 'hit': null, 'death': null, "
#define SPIN "'it': {'frames': 40, 'keys': {'turn': [[4, 0], [36, 90]]}}"

static specimen person(context *ctx, const char *motion, const char *clips)
{
    specimen made = specimen_build(ctx, PERSON "'motion': {%s'clips': {" NO_OTHERS "%s}}", motion, clips);
    require_status(&made.built, SINEW_OK);
    return made;
}

static vec3 joint(context *ctx, const specimen *of, const char *bone, const char *clip, uint32_t frame)
{
    return specimen_joint(ctx, of, bone, clip, (float)frame);
}

static void the_feet_step_round_a_turn_and_hold_still_between_steps(context *ctx)
{
    specimen made = person(ctx, "'root_motion': true, ", SPIN);
    uint32_t last = specimen_last_frame(&made, "it");
    assert_near(quat_rotate(specimen_turn(ctx, &made, "Root", "it", (float)last), AXIS_Z).x, 1, 1e-4);
    for (uint32_t f = 1; f <= last; f++) {
        float left = v3_distance(joint(ctx, &made, "LeftToes", "it", f), joint(ctx, &made, "LeftToes", "it", f - 1));
        float right = v3_distance(joint(ctx, &made, "RightToes", "it", f), joint(ctx, &made, "RightToes", "it", f - 1));
        assert_between(lesser(left, right), 0, 0.002);
    }
    vec3 stood = joint(ctx, &made, "LeftFoot", "it", 0);
    assert_near(v3_distance(joint(ctx, &made, "LeftFoot", "it", last), v3(stood.z, stood.y, -stood.x)), 0, 0.01);
}

static void a_turn_is_left_to_the_game_without_root_motion(context *ctx)
{
    specimen made = person(ctx, "", SPIN);
    uint32_t last = specimen_last_frame(&made, "it");
    const json *turn = json_path(ctx, made.manifest, "clips.it.turn");
    assert_near(turn->items[turn->count - 1].items[1].number, 90, 0.01);
    assert_near(v3_distance(joint(ctx, &made, "LeftFoot", "it", last), joint(ctx, &made, "LeftFoot", "it", 0)), 0,
                0.01);
}

static void a_thrown_body_rises_as_gravity_says(context *ctx)
{
    specimen made = person(ctx, "",
                           "'it': {'frames': 30, 'seconds': 1, 'contact': 'steps', 'air': [8, 20], 'keys': "
                           "{'hips.shift': [[0, 0, 0, 0], [5, 0, -0.2, 0], [8, 0, -0.05, 0], "
                           "[20, 0, -0.05, 0], [23, 0, -0.2, 0], [30, 0, 0, 0]]}}");
    float rise = joint(ctx, &made, "Hips", "it", 14).y - joint(ctx, &made, "Hips", "it", 8).y;
    assert_near(rise, 9.81 * 0.2 * 0.2 / 2, 0.03);
}

static void require_mirrored(context *ctx, const specimen *of, float within)
{
    static const char *const pairs[][2] = {
        {"LeftHand", "RightHand"}, {"RightHand", "LeftHand"}, {"LeftFoot", "RightFoot"}, {"Head", "Head"}};
    float lopsided = 0;
    for (uint32_t f = 0; f <= specimen_last_frame(of, "it"); f += 2) {
        for (uint32_t i = 0; i < COUNT_OF(pairs); i++) {
            vec3 own = joint(ctx, of, pairs[i][0], "it", f), mirrored = v3(-own.x, own.y, own.z);
            assert_near(v3_distance(joint(ctx, of, pairs[i][1], "other", f), mirrored), 0, within);
            lopsided = greater(lopsided, v3_distance(joint(ctx, of, pairs[i][1], "it", f), mirrored));
        }
    }
    assert_true(lopsided > 0.2f);
}

static void a_written_clip_is_mirrored_with_its_blow(context *ctx)
{
    specimen made = person(ctx, "", "'it': 'swipe', 'other': {'use': 'swipe', 'mirror': true}");
    require_mirrored(ctx, &made, 0.02f);
    const json *events = json_path(ctx, made.manifest, "clips.other.events");
    uint32_t blows = 0;
    for (uint32_t i = 0; i < events->count; i++)
        blows += text_equal(json_get(&events->items[i], "bone")->text, "LeftHand");
    assert_int_equal(blows, 1);
}

static void a_clip_from_a_file_is_mirrored(context *ctx)
{
    const char *path =
        write_file(ctx, temporary_folder(ctx), "punch.gltf", scene_as_gltf(ctx, actor_scene(ctx, &(actor){ACT_PUNCH})));
    specimen made =
        specimen_from(ctx, build_members(ctx, (sinew_options){.root = "/"},
                                         text_format(ctx,
                                                     PERSON "'motion': {'clips': {" NO_OTHERS "'it': {'file': '%s'}, "
                                                            "'other': {'file': '%s', 'mirror': true}}}",
                                                     path, path)));
    require_mirrored(ctx, &made, 0.02f);
}

static void a_loop_plays_on_under_a_clip(context *ctx)
{
    specimen made = person(
        ctx, "",
        "'wave': {'frames': 20, 'loop': true, 'waves': {'left_arm.bend': [[1, 0, 40]]}, "
        "'hold': {'left_arm.bend': 50}}, "
        "'it': {'frames': 60, 'over': 'wave', 'keys': {'head.turn': [[0, 0, 0, 0], [30, 0, 40, 0], [60, 0, 0, 0]]}}");
    uint32_t last = specimen_last_frame(&made, "it");
    float swung = 0;
    for (uint32_t f = last / 3; f < 2 * last / 3; f++)
        swung = greater(
            swung, v3_distance(joint(ctx, &made, "LeftHand", "it", f), joint(ctx, &made, "LeftHand", "it", last / 3)));
    assert_true(swung > 0.15f);
    assert_true(quat_angle(specimen_turn(ctx, &made, "Head", "it", (float)last / 2),
                           specimen_turn(ctx, &made, "Head", "it", 0)) > 15 * DEGREE);
    assert_string_equal(json_path(ctx, made.manifest, "clips.it.to")->text, "wave");
}

static void a_clip_is_eased_into_the_poses_that_it_joins_and_steps_to_a_new_stance(context *ctx)
{
    specimen made =
        person(ctx, "",
               "'guard': {'hold': {'arm.bend': 90, 'left_leg.place': [0, 0, 0.3], 'hips.shift': [0, -0.1, 0]}}, "
               "'it': {'frames': 30, 'hold': {}, 'from': 'idle', 'to': 'guard'}");
    uint32_t last = specimen_last_frame(&made, "it");
    static const char *const bones[] = {"LeftHand", "LeftFoot", "Hips"};
    for (uint32_t i = 0; i < COUNT_OF(bones); i++) {
        assert_near(v3_distance(joint(ctx, &made, bones[i], "it", 0), joint(ctx, &made, bones[i], "idle", 0)), 0,
                    0.003);
        assert_near(v3_distance(joint(ctx, &made, bones[i], "it", last), joint(ctx, &made, bones[i], "guard", 0)), 0,
                    0.003);
    }
    float lift = 0;
    for (uint32_t f = 0; f <= last; f++)
        lift = greater(lift, joint(ctx, &made, "LeftFoot", "it", f).y - joint(ctx, &made, "LeftFoot", "it", 0).y);
    assert_true(lift > 0.03f);
}

static void a_blow_gives_its_danger_and_its_reach(context *ctx)
{
    specimen made = person(ctx, "",
                           "'it': {'frames': 30, 'seconds': 1, 'keys': {'right_arm.raise': [[0, 0, 0, 0], [12, 90, 0, "
                           "0], [30, 0, 0, 0]]}, "
                           "'events': {'blow': {'frame': 12, 'on': 'right_arm', 'danger': [9, 15]}}}");
    const json *blow = &json_path(ctx, made.manifest, "clips.it.events")->items[0];
    assert_near(number_at(ctx, blow, "start"), 0.3, 1e-4);
    assert_near(number_at(ctx, blow, "end"), 0.5, 1e-4);
    assert_near(number_at(ctx, blow, "reach") - v3_length(v3_level(joint(ctx, &made, "RightHand", "it", 12))), 0.17,
                0.08);
}

static void frames_that_are_out_of_order_are_refused(context *ctx)
{
    static const char *const cases[][3] = {
        {"'contact': 'steps', 'air': [12, 8]", "clip.key_order", "land before"},
        {"'events': {'blow': {'frame': 5, 'danger': [8, 12]}}", "clip.key_range", "must hold its frame"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        built result = build_members(
            ctx, (sinew_options){0},
            text_format(ctx, PERSON "'motion': {'clips': {" NO_OTHERS "'it': {'frames': 20, %s}}}", cases[i][0]));
        assert_contains(require_finding(&result, cases[i][1]).message, cases[i][2]);
    }
}

static void a_limb_brings_its_own_stance_unless_the_creature_has_one_for_it(context *ctx)
{
    const char *stances[] = {"", "'stance': {'tail.turn': [0, 1, 0]}, "};
    for (uint32_t i = 0; i < COUNT_OF(stances); i++) {
        specimen made = specimen_build(ctx,
                                       "'extends': 'quadruped', 'budget': {'triangles': 4000}, 'limbs': {'tail': "
                                       "{'stance': {'turn': [0, 120, 0]}}}, "
                                       "'motion': {%s'clips': {" NO_OTHERS "'trot': null}}",
                                       stances[i]);
        assert_int_equal(fabsf(joint(ctx, &made, "Tail4", "idle", 0).x) > 0.1f, i == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_feet_step_round_a_turn_and_hold_still_between_steps),
        TEST(a_turn_is_left_to_the_game_without_root_motion),
        TEST(a_thrown_body_rises_as_gravity_says),
        TEST(a_written_clip_is_mirrored_with_its_blow),
        TEST(a_clip_from_a_file_is_mirrored),
        TEST(a_loop_plays_on_under_a_clip),
        TEST(a_clip_is_eased_into_the_poses_that_it_joins_and_steps_to_a_new_stance),
        TEST(a_blow_gives_its_danger_and_its_reach),
        TEST(frames_that_are_out_of_order_are_refused),
        TEST(a_limb_brings_its_own_stance_unless_the_creature_has_one_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
