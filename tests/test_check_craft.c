/* The craft figures and the floor between frames, on a puppet whose motion is known exactly. */
#include "support/puppet.h"
#include "support/specimen.h"

#define RUN "{\"loop\": true, \"contact\": \"steps\", \"speed\": 3}"
#define STEPS "{\"loop\": false, \"contact\": \"steps\"}"

static const float LEG = 0.7f, SIZE = 2, GRAVITY = 9.81f;

static built check_alone(context *ctx, bytes glb)
{
    return built_from(
        ctx, sinew_check(&(sinew_options){.size = sizeof(sinew_options), .data = glb.data, .data_size = glb.size}));
}

static const json *of_clip(context *ctx, const built *result, const char *clip, const char *path)
{
    const json *measures = json_get(result->report, "measures");
    const json *clips = json_get(measures ? measures : result->report, "clips");
    uint32_t index = 0;
    while (!text_equal(json_get(&clips->items[index], "name")->text, clip))
        index++;
    return json_path(ctx, &clips->items[index], path);
}

/* Not a number where the report has null. */
static double figure_of(context *ctx, const built *result, const char *clip, const char *key)
{
    const json *found = of_clip(ctx, result, clip, text_format(ctx, "craft.%s", key));
    assert_non_null(found);
    return found->type == JSON_NUMBER ? found->number : NAN;
}

static void a_stride_is_measured_on_the_left_hind_leg(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *run = puppet_add_clip(figure, "run", RUN), *march = puppet_add_clip(figure, "march", RUN);
    puppet_turn(run, PUPPET_LEG, AXIS_X, 30);
    puppet_turn(run, PUPPET_LEG + PUPPET_SIDE, AXIS_X, 50);
    puppet_turn(run, PUPPET_FOOT, AXIS_X, 40);
    puppet_shift(run, PUPPET_HIPS, v3(0, 0.2f * LEG, 0));
    puppet_shift(march, PUPPET_LEG, v3(0, 0.3f * LEG, 0));
    built result = puppet_check(ctx, figure);
    assert_near(figure_of(ctx, &result, "run", "thigh_behind_degrees"), 30, 0.01);
    assert_near(figure_of(ctx, &result, "run", "foot_pitch_degrees"), 70, 0.01);
    assert_near(figure_of(ctx, &result, "run", "hip_bob"), 0.2, 1e-4);
    assert_near(figure_of(ctx, &result, "march", "sole_lift"), 0.3, 1e-4);
    assert_true(isnan(figure_of(ctx, &result, "idle", "hip_bob")));
    assert_true(isnan(figure_of(ctx, &result, "run", "skid")));
    assert_near(json_path(ctx, result.report, "craft_of_artists.sole_lift")->items[1].number, 0.52, 1e-6);
}

static void gravity_is_measured_wherever_in_a_loop_the_flight_falls(context *ctx)
{
    enum { FLIGHT = 12 };
    for (uint32_t take_off = 0; take_off < 30; take_off += 5) {
        puppet *figure = puppet_make(ctx);
        puppet_clip *hop = puppet_add_clip(figure, "hop", RUN);
        for (uint32_t frame = 0; frame < PUPPET_FRAMES; frame++) {
            float flown = (float)((frame + 30 - take_off) % 30);
            hop->shifts[frame][PUPPET_HIPS].y = greater(0.4f * GRAVITY / 2 * flown * (FLIGHT - flown) / 900, 0);
        }
        built result = puppet_check(ctx, figure);
        assert_near(figure_of(ctx, &result, "hop", "gravity"), 0.4, 0.002);
    }
}

static void a_death_s_descent_and_skid_are_measured_and_fail_nothing(context *ctx)
{
    enum { LANDING = 12 };
    puppet *figure = puppet_make(ctx);
    puppet_clip *death = puppet_add_clip(figure, "death", "{\"loop\": false, \"contact\": \"end\", \"speed\": 0.5}");
    for (uint32_t frame = 0; frame < LANDING; frame++)
        death->shifts[frame][PUPPET_HIPS].y = 0.25f * GRAVITY / 2 * (float)(LANDING * LANDING - frame * frame) / 900;
    built result = puppet_check(ctx, figure);
    assert_int_equal(result.finding_count, 0);
    /* At a quarter of gravity it lands at half the speed, and is fastest half a frame before that. */
    assert_near(figure_of(ctx, &result, "death", "descent"), 0.5 * (LANDING - 0.5) / LANDING, 0.002);
    assert_near(figure_of(ctx, &result, "death", "skid"), 0.5 * (30 - LANDING) / 30 / SIZE, 1e-4);
}

static void a_skid_counts_the_clip_s_turn(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *death =
        puppet_add_clip(figure, "death", "{\"loop\": false, \"contact\": \"end\", \"turn\": [[0, 0], [1, 30]]}");
    built result = puppet_check(ctx, figure);
    assert_true(figure_of(ctx, &result, "death", "skid") > 0.03);
    for (uint32_t frame = 0; frame < PUPPET_FRAMES; frame++)
        death->turns[frame][PUPPET_HIPS] = quat_about(AXIS_Y, -(float)frame * DEGREE);
    result = puppet_check(ctx, figure);
    assert_near(figure_of(ctx, &result, "death", "skid"), 0, 1e-4);
}

static void a_hand_in_the_trunk_is_measured_by_the_command_and_not_by_a_build(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_shift(puppet_add_clip(figure, "stab", STEPS), PUPPET_HAND, v3(-0.65f, -0.4f, 0));
    built result = check_alone(ctx, puppet_glb(ctx, figure));
    assert_near(figure_of(ctx, &result, "stab", "clash"), 0.05 / SIZE, 0.001);
    assert_near(figure_of(ctx, &result, "idle", "clash"), 0, 0);
    assert_string_equal(of_clip(ctx, &result, "stab", "worst.clash.bone")->text, "LeftHand");
    const char *table = text_copy(ctx, (const char *)result.text.data, result.text.size);
    assert_contains(table, "0.025  LeftHand in ");
    assert_contains(table, "artists from      10     117    0.36");
    result = puppet_check(ctx, figure);
    assert_true(isnan(figure_of(ctx, &result, "stab", "clash")));
}

static void a_rig_s_chains_find_the_leg_whatever_its_bones_are_called(context *ctx)
{
    specimen made = specimen_build(
        ctx, "'budget': {'triangles': 1500}, 'spine': {'Hips': {'length': 0.4, 'radius': 0.15}},"
             "'limbs': {'leg': {'role': 'leg', 'on': 'Hips', 'along': 0, 'offset': [0.7, 0, 0], 'bones': {"
             "'Femur': {'length': 0.42, 'radius': 0.06, 'aim': [0.1, -1, 0.1]},"
             "'Crus': {'length': 0.42, 'radius': 0.05, 'aim': [0, -1, -0.1]},"
             "'Foot': {'length': 0.15, 'radius': 0.04, 'aim': [0, -0.2, 1]}}}}, 'motion': {'clips': {'walk': {}}}");
    float behind = -FAR;
    for (uint32_t frame = 0; frame <= specimen_last_frame(&made, "walk"); frame++) {
        vec3 thigh = v3_sub(specimen_joint(ctx, &made, "LeftCrus", "walk", (float)frame),
                            specimen_joint(ctx, &made, "LeftFemur", "walk", (float)frame));
        behind = greater(behind, arc_tangent(-thigh.z, -thigh.y) / DEGREE);
    }
    assert_near(figure_of(ctx, &made.built, "walk", "thigh_behind_degrees"), behind, 0.5);
}

static void a_foot_that_sweeps_through_the_floor_between_two_frames_gets_a_warning(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *kick = puppet_add_clip(figure, "kick", STEPS);
    for (uint32_t frame = 14; frame <= 15; frame++) {
        kick->shifts[frame][PUPPET_LEG].y = -0.06f;
        kick->turns[frame][PUPPET_LEG] = quat_about(AXIS_Z, (frame == 14 ? 30.0f : -30.0f) * DEGREE);
    }
    assert_null(find_finding((built[]){puppet_check(ctx, figure)}, "floor.sink"));
    built result = check_alone(ctx, puppet_glb(ctx, figure));
    sinew_finding found = require_finding(&result, "floor.sink");
    assert_int_equal(found.severity, SINEW_SEVERITY_WARNING);
    assert_int_equal(found.frame, 14);
    assert_near(found.measured, 60, 0.01);
    assert_contains(found.message, "between frames");
}

static void feet_that_change_places_in_one_frame_get_a_warning_unless_a_frame_floats_too(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *idle = &figure->clips[0];
    idle->shifts[6][PUPPET_FOOT].y = idle->shifts[7][PUPPET_FOOT + PUPPET_SIDE].y = 0.04f;
    built result = check_alone(ctx, puppet_glb(ctx, figure));
    require_status(&result, SINEW_OK);
    assert_near(require_finding(&result, "floor.float").measured, 20, 0.01);
    idle->shifts[20][PUPPET_HIPS].y = 0.01f;
    result = check_alone(ctx, puppet_glb(ctx, figure));
    for (uint32_t i = 0; i < result.finding_count; i++)
        assert_int_not_equal(result.findings[i].severity, SINEW_SEVERITY_WARNING);
    assert_near(require_finding(&result, "floor.float").measured, 10, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_stride_is_measured_on_the_left_hind_leg),
        TEST(gravity_is_measured_wherever_in_a_loop_the_flight_falls),
        TEST(a_death_s_descent_and_skid_are_measured_and_fail_nothing),
        TEST(a_skid_counts_the_clip_s_turn),
        TEST(a_hand_in_the_trunk_is_measured_by_the_command_and_not_by_a_build),
        TEST(a_rig_s_chains_find_the_leg_whatever_its_bones_are_called),
        TEST(a_foot_that_sweeps_through_the_floor_between_two_frames_gets_a_warning),
        TEST(feet_that_change_places_in_one_frame_get_a_warning_unless_a_frame_floats_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
