/* A limb's modes: swimming, flight, grasping, one of the user's own, and the changes between them. */
#include "support/specimen.h"

static const char *const PLAIN_HUMANOID =
    "'extends': 'humanoid', 'budget': {'triangles': 3500}, 'head': {'mouth': null, 'eyes': null}";
static const char *const NO_USUAL_CLIPS = "'walk': null, 'run': null, 'attack': null, 'hit': null, 'death': null";

static const float FINGER_RADIUS = 0.01f;

static specimen example(context *ctx, const char *name)
{
    specimen made = specimen_from(
        ctx, build_with(ctx, (sinew_options){.path = text_format(ctx, "examples/%s.jsonc", name), .texture = 256}));
    require_status(&made.built, SINEW_OK);
    return made;
}

static float pose_gap(context *ctx, const specimen *of, const char *clip, float frame, const char *other,
                      float other_frame)
{
    const affine *a = specimen_pose(ctx, of, clip, frame), *b = specimen_pose(ctx, of, other, other_frame);
    float most = 0;
    for (uint32_t n = 0; n < of->scene->node_count; n++)
        most = greater(most, v3_distance(a[n].origin, b[n].origin));
    return most;
}

static void require_change(context *ctx, const specimen *of, const char *from, const char *change, const char *to)
{
    float size = (float)number_at(ctx, of->manifest, "length");
    assert_between(pose_gap(ctx, of, change, 0, from, 0), 0, 0.012 * size);
    assert_between(pose_gap(ctx, of, change, (float)specimen_last_frame(of, change), to, 0), 0, 0.012 * size);
    assert_true(pose_gap(ctx, of, from, 0, to, 0) > 0.05f * size);
}

static void the_same_limbs_row_and_walk_and_change_smoothly(context *ctx)
{
    specimen fish = example(ctx, "tiktaalik");
    require_change(ctx, &fish, "swim", "swim_to_walk", "walk");
    require_change(ctx, &fish, "walk", "walk_to_swim", "swim");
    /* The fin meets the water squarely going back, and edge on coming forward. */
    float facing[2] = {0}, travelled[2] = {0};
    uint32_t foot = specimen_node(&fish, "LeftFrontFoot"), chest = specimen_node(&fish, "Chest");
    for (uint32_t f = 0; f < specimen_last_frame(&fish, "swim"); f++) {
        const affine *now = specimen_pose(ctx, &fish, "swim", (float)f),
                     *next = specimen_pose(ctx, &fish, "swim", (float)f + 1);
        vec3 moved = v3_sub(affine_local(&next[chest], next[foot].origin), affine_local(&now[chest], now[foot].origin));
        facing[moved.y > 0] += fabsf(now[foot].z.z * moved.y);
        travelled[moved.y > 0] += fabsf(moved.y);
    }
    assert_true(facing[0] / travelled[0] > 1.5f * facing[1] / travelled[1]);
    assert_true(number_at(ctx, fish.manifest, "clips.swim.speed") > 0.5);
}

static void a_wing_spreads_for_its_downstroke_and_folds_on_the_ground(context *ctx)
{
    specimen flier = example(ctx, "wyvern");
    require_change(ctx, &flier, "idle", "take_off", "fly");
    require_change(ctx, &flier, "fly", "land", "idle");
    float reach[2] = {0}, count[2] = {0};
    for (uint32_t f = 0; f < specimen_last_frame(&flier, "fly"); f++) {
        bool rising = specimen_joint(ctx, &flier, "LeftHand", "fly", (float)f + 1).y >
                      specimen_joint(ctx, &flier, "LeftHand", "fly", (float)f).y;
        reach[rising] += v3_distance(specimen_joint(ctx, &flier, "LeftIndexDistal", "fly", (float)f),
                                     specimen_joint(ctx, &flier, "LeftUpperArm", "fly", (float)f));
        count[rising]++;
    }
    float spread = reach[0] / count[0];
    assert_true(reach[1] / count[1] < 0.95f * spread);
    assert_true(specimen_joint(ctx, &flier, "LeftIndexDistal", "idle", 0).x < 0.4f * spread);
    assert_non_null(flier.scene->nodes[specimen_node(&flier, "membrane")].name);
}

static void a_serpent_follows_its_own_track(context *ctx)
{
    specimen snake = example(ctx, "serpent");
    uint32_t frames = specimen_last_frame(&snake, "walk"), middle = specimen_node(&snake, "Spine5");
    float step = (float)(number_at(ctx, snake.manifest, "clips.walk.speed") *
                         number_at(ctx, snake.manifest, "clips.walk.seconds")) /
                 (float)frames;
    float along = 0, across = 0, widest = 0;
    for (uint32_t f = 0; f < frames; f++) {
        const affine *now = &specimen_pose(ctx, &snake, "walk", (float)f)[middle],
                     *next = &specimen_pose(ctx, &snake, "walk", (float)f + 1)[middle];
        vec3 moved =
            v3_step(v3_sub(v3_step(next->origin, next->y, 0.06f), v3_step(now->origin, now->y, 0.06f)), AXIS_Z, step);
        along += v3_dot(moved, now->y);
        across += v3_length(v3_across(moved, now->y));
        widest = greater(widest, fabsf(now->y.x));
    }
    assert_true(widest > 0.6f);
    assert_between(across / along, 0, 0.25);
}

static specimen grasping(context *ctx, const char *thing)
{
    return specimen_build(ctx,
                          "%s, 'motion': {'clips': {%s, 'grasp': {'target': [-0.15, 1.2, 0.5], 'target_radius': %s}}}",
                          PLAIN_HUMANOID, NO_USUAL_CLIPS, thing);
}

static void a_hand_reaches_its_target_and_closes_further_on_a_thinner_thing(context *ctx)
{
    const vec3 target = {-0.15f, 1.2f, 0.5f};
    const float radii[] = {0.012f, 0.04f};
    float curls[2];
    for (uint32_t i = 0; i < 2; i++) {
        specimen person = grasping(ctx, text_number(ctx, radii[i]));
        float last = (float)specimen_last_frame(&person, "grasp");
        assert_true(v3_distance(specimen_joint(ctx, &person, "RightMiddleDistal", "grasp", 0), target) > 0.4f);
        vec3 knuckle = specimen_joint(ctx, &person, "RightMiddleProximal", "grasp", last),
             joint = specimen_joint(ctx, &person, "RightMiddleDistal", "grasp", last);
        assert_near(v3_distance(v3_mix(knuckle, joint, segment_share(knuckle, joint, target)), target),
                    radii[i] + FINGER_RADIUS, 0.006);
        curls[i] = quat_angle(specimen_turn(ctx, &person, "RightMiddleProximal", "grasp", last),
                              specimen_turn(ctx, &person, "RightMiddleProximal", NULL, 0));
    }
    assert_true(curls[0] > curls[1] + 10 * DEGREE);
}

static void a_mode_of_the_users_own_moves_only_the_limbs_that_list_it(context *ctx)
{
    write_beside(ctx, "dig.jsonc",
                 "'frames': 24, 'loop': true, 'needs': 'dig', 'keys': {'dig.place': [[0, 0, 0, 0], [6, 0, 0.18, 0.1], "
                 "[12, 0, 0.05, 0.3], [18, 0, 0.03, -0.15]]}");
    specimen dog = specimen_build(
        ctx,
        "'extends': 'quadruped', 'budget': {'triangles': 4000}, 'limbs': {'front': {'modes': ['planted', 'dig']}},"
        "'motion': {'clips': {%s, 'trot': null, 'dig': {'use': 'dig.jsonc', 'frames': 24}}}",
        NO_USUAL_CLIPS);
    assert_true(v3_distance(specimen_joint(ctx, &dog, "LeftFrontToes", "dig", 12),
                            specimen_joint(ctx, &dog, "LeftFrontToes", "dig", 18)) > 0.15f);
    assert_true(v3_distance(specimen_joint(ctx, &dog, "LeftToes", "dig", 12),
                            specimen_joint(ctx, &dog, "LeftToes", "dig", 18)) < 0.005f);
}

static void a_body_with_no_arms_bites(context *ctx)
{
    specimen armless = specimen_build(ctx, "'extends': 'humanoid', 'budget': {'triangles': 4000}, 'limbs': {'arm': "
                                           "null}, 'motion': {'clips': {'walk': null, 'run': null, 'death': null}}");
    assert_string_equal(
        json_text_or(json_get(json_at(json_path(ctx, armless.manifest, "clips.attack.events"), 0), "bone"), ""), "Jaw");
    float widest = 0;
    for (uint32_t f = 0; f < specimen_last_frame(&armless, "attack"); f++)
        widest = greater(widest, quat_angle(specimen_turn(ctx, &armless, "Jaw", "attack", (float)f),
                                            specimen_turn(ctx, &armless, "Jaw", "attack", 0)));
    assert_true(widest > 20 * DEGREE);
}

static void a_body_that_cannot_do_what_its_file_asks_is_refused(context *ctx)
{
    require_refusal(ctx, text_format(ctx, "%s, 'limbs': {^'arms': {'on': 'Chest'}}", PLAIN_HUMANOID), "limb.bones",
                    "has no bones");
    require_refusal(ctx, text_format(ctx, "%s, 'limbs': {'arm': {'modes': ^'planted'}}", PLAIN_HUMANOID), "limb.modes",
                    "only a leg");
    require_refusal(ctx, text_format(ctx, "%s, 'limbs': {'leg': {'digits': null, ^'membrane': {}}}", PLAIN_HUMANOID),
                    "limb.membrane", "two digits");
    require_refusal(ctx, text_format(ctx, "%s, 'motion': {'clips': {'grasp': {'target': ^[0, 1, 3]}}}", PLAIN_HUMANOID),
                    "limb.short", "short of this target");
    require_refusal(ctx,
                    "'extends': 'bird', 'budget': {'triangles': 5000}, 'motion': {'clips': {'fly': null, 'land': null, "
                    "'take_off': null, ^'up': 'take_off'}}",
                    "name.unknown", "\"fly\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_same_limbs_row_and_walk_and_change_smoothly),
        TEST(a_wing_spreads_for_its_downstroke_and_folds_on_the_ground),
        TEST(a_serpent_follows_its_own_track),
        TEST(a_hand_reaches_its_target_and_closes_further_on_a_thinner_thing),
        TEST(a_mode_of_the_users_own_moves_only_the_limbs_that_list_it),
        TEST(a_body_with_no_arms_bites),
        TEST(a_body_that_cannot_do_what_its_file_asks_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
