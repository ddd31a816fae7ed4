/* What gives built motion its weight: springy gaits, balance, falls, and limbs that keep out of each other. */
#include "support/specimen.h"

#define LIGHT "'budget': {'triangles': 4000}, "
#define ONLY(clips) "'motion': {'clips': {'attack': null, 'hit': null, " clips "}}"
#define WALKING ONLY("'run': null, 'death': null")
#define RUNNING ONLY("'walk': null, 'death': null")
#define DYING ONLY("'walk': null, 'run': null")
#define ACTING ONLY("'walk': null, 'run': null, 'death': null, 'act': {'use': 'act.jsonc', 'frames': 30}")

static specimen example(context *ctx, const char *name)
{
    built result = build_with(
        ctx, (sinew_options){.path = text_format(ctx, "examples/%s.jsonc", name), .texture = 64, .root = "/"});
    require_status(&result, SINEW_OK);
    return specimen_from(ctx, result);
}

/* Only a check of its own seeks clashes. */
static specimen checked(context *ctx, specimen of)
{
    sinew_options options = {.size = sizeof options, .data = of.built.glb.data, .data_size = of.built.glb.size};
    of.built.report = built_from(ctx, sinew_check(&options)).report;
    return of;
}

static double measure(context *ctx, const specimen *of, const char *clip, const char *path)
{
    const json *measures = json_get(of->built.report, "measures");
    const json *clips = json_get(measures ? measures : of->built.report, "clips");
    for (const json *each = clips->items; each < clips->items + clips->count; each++)
        if (text_equal(json_get(each, "name")->text, clip))
            return number_at(ctx, each, path);
    fail_msg("there is no clip %s", clip);
    return 0;
}

/* Degrees between two bones. */
static float bend_at(context *ctx, const specimen *of, const char *upper, const char *lower, const char *clip, float f)
{
    const affine *at = specimen_pose(ctx, of, clip, f);
    return v3_angle(at[specimen_node(of, upper)].y, at[specimen_node(of, lower)].y) / DEGREE;
}

static bounds path_of(context *ctx, const specimen *of, const char *bone, const char *clip)
{
    bounds box = NO_BOUNDS;
    for (uint32_t f = 0; f <= specimen_last_frame(of, clip); f++)
        box = bounds_with(box, specimen_joint(ctx, of, bone, clip, (float)f));
    return box;
}

static void runs_and_deaths_are_within_what_artists_ship(context *ctx)
{
    static const char *const bodies[] = {"human", "wolf", "boy", "centaur"};
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        specimen made = checked(ctx, example(ctx, bodies[i]));
        assert_between(measure(ctx, &made, "run", "craft.thigh_behind_degrees"), 10, 65);
        assert_between(measure(ctx, &made, "run", "craft.foot_pitch_degrees"), 100, 165);
        assert_between(measure(ctx, &made, "run", "craft.sole_lift"), 0.3, 0.55);
        assert_between(measure(ctx, &made, "run", "craft.hip_bob"), 0.09, 0.2);
        assert_between(measure(ctx, &made, "run", "craft.gravity"), 0.5, 1.5);
        assert_between(measure(ctx, &made, "death", "craft.descent"), 0.6, 1.4);
        assert_between(measure(ctx, &made, "death", "craft.skid"), 0, 0.4);
        assert_between(measure(ctx, &made, "death", "craft.clash"), 0, 0.02);
        assert_between(measure(ctx, &made, "run", "sink_between_mm"), 0, 5);
    }
}

static void a_heavy_walk_stands_up_and_its_thigh_passes_behind_the_hip(context *ctx)
{
    specimen made = specimen_build(ctx, LIGHT "'extends': 'humanoid', 'motion': {'manner': 'hulk'}");
    assert_between(measure(ctx, &made, "walk", "craft.thigh_behind_degrees"), 3, 40);
    assert_between(path_of(ctx, &made, "Hips", "walk").low.y / specimen_joint(ctx, &made, "Hips", NULL, 0).y, 0.88, 1);
}

static void a_long_foot_swings_through_without_stubbing_its_toe(context *ctx)
{
    specimen made = specimen_build(
        ctx, LIGHT
        "'extends': 'humanoid', 'limbs': {'leg': {'girth': 1.25, 'bones': {'Foot': {'length': 0.24}}}}, " WALKING);
    require_status(&made.built, SINEW_OK);
    assert_between(bounds_size(path_of(ctx, &made, "Hips", "walk")).y, 0.015, 0.07);
    assert_between(measure(ctx, &made, "walk", "step_degrees"), 0, 25);
}

static void a_knee_that_is_modelled_straight_still_bends_in_the_swing(context *ctx)
{
    specimen made = specimen_build(
        ctx, LIGHT "'extends': 'humanoid', 'limbs': {'leg': {'bones': {'UpperLeg': {'aim': [0.1, -1, 0]}, "
                   "'LowerLeg': {'aim': [0.1, -1, 0]}}}}, " WALKING);
    float early_swing = 0.72f * (float)specimen_last_frame(&made, "walk");
    assert_between(bend_at(ctx, &made, "LeftUpperLeg", "LeftLowerLeg", "walk", early_swing), 45, 80);
}

static void a_leg_of_four_long_bones_shares_its_folding_among_its_joints(context *ctx)
{
    specimen made = specimen_build(
        ctx,
        LIGHT "'extends': 'humanoid', 'limbs': {'leg': {'bones': {'UpperLeg': {'length': 0.3, 'aim': [0.17, -1, 0.5]},"
              "'LowerLeg': {'length': 0.25, 'aim': [0.1, -1, -0.6]},"
              "'Third': {'after': 'LowerLeg', 'length': 0.25, 'radius': 0.04, 'aim': [0.1, -1, 0.5]},"
              "'Fourth': {'after': 'Third', 'length': 0.25, 'radius': 0.035, 'aim': [0.1, -1, -0.4]}}}}, " RUNNING);
    require_status(&made.built, SINEW_OK);
    static const char *const bones[] = {"LeftUpperLeg", "LeftLowerLeg", "LeftThird", "LeftFourth"};
    for (uint32_t i = 1; i < COUNT_OF(bones); i++) {
        float least = FAR, most = 0;
        for (uint32_t f = 0; f <= specimen_last_frame(&made, "run"); f++) {
            float bend = bend_at(ctx, &made, bones[i - 1], bones[i], "run", (float)f);
            least = lesser(least, bend);
            most = greater(most, bend);
        }
        assert_between(most - least, 20, 130);
    }
}

static float arch_in_the_run(context *ctx, const specimen *of, const char *shoulders)
{
    float most = 0;
    for (uint32_t f = 0; f <= specimen_last_frame(of, "run"); f++) {
        const affine *at = specimen_pose(ctx, of, "run", (float)f), *bound = specimen_pose(ctx, of, NULL, 0);
        uint32_t hips = specimen_node(of, "Hips"), front = specimen_node(of, shoulders);
        most = greater(most, fabsf(v3_angle(at[hips].y, at[front].y) - v3_angle(bound[hips].y, bound[front].y)));
    }
    return most / DEGREE;
}

static void a_slim_back_arches_in_the_gallop_and_a_barrel_does_not(context *ctx)
{
    specimen wolf = example(ctx, "wolf"), centaur = example(ctx, "centaur");
    assert_between(arch_in_the_run(ctx, &wolf, "UpperChest"), 22, 45);
    assert_between(arch_in_the_run(ctx, &centaur, "Withers"), 1, 14);
}

static void feet_stand_under_a_weight_that_leans_out(context *ctx)
{
    const char *spine = "'Hips': {'aim': [0, 0.6, 1]}, 'Spine': {'aim': [0, 0.4, 1], 'length': 0.45}, "
                        "'Chest': {'aim': [0, 0.4, 1]}, 'UpperChest': {'aim': [0, 0.3, 1]}";
    specimen made = specimen_build(ctx, LIGHT "'extends': 'humanoid', 'spine': {%s}, " WALKING, spine);
    float ahead = specimen_joint(ctx, &made, "LeftFoot", "idle", 0).z - specimen_joint(ctx, &made, "Hips", "idle", 0).z;
    assert_between(ahead, 0.04, 0.3);
}

static void a_hand_that_is_keyed_into_the_thigh_stops_on_it(context *ctx)
{
    write_beside(ctx, "act.jsonc", "'keys': {'arm.raise': [[0, 0, 0, 0], [15, 0, -22, 0], [30, 0, 0, 0]]}");
    specimen made = specimen_build(ctx, LIGHT "'extends': 'humanoid', " ACTING);
    made = checked(ctx, made);
    assert_between(measure(ctx, &made, "act", "craft.clash"), 0, 0.012);
    assert_between(specimen_joint(ctx, &made, "LeftHand", "act", 15).x, 0.17, 0.27);
}

static void the_hips_give_way_to_a_planted_foot_and_no_knee_bends_backward(context *ctx)
{
    write_beside(ctx, "act.jsonc", "'keys': {'hips.shift': [[0, 0, 0, 0], [15, 0, 0.4, 0], [30, 0, 0, 0]]}");
    specimen made = specimen_build(ctx, LIGHT "'extends': 'humanoid', " ACTING);
    require_status(&made.built, SINEW_OK);
    const affine *at = specimen_pose(ctx, &made, "act", 15);
    affine thigh = at[specimen_node(&made, "LeftUpperLeg")], shin = at[specimen_node(&made, "LeftLowerLeg")];
    assert_true(thigh.y.z > shin.y.z);
    assert_between(bounds_size(path_of(ctx, &made, "Hips", "act")).y, 0, 0.06);
}

static void a_body_falls_as_fast_as_its_size_asks_and_then_lies_still(context *ctx)
{
    float falling[2];
    for (uint32_t i = 0; i < 2; i++) {
        specimen made = specimen_build(ctx, LIGHT "'extends': 'quadruped', 'length': %d, " DYING, i ? 6 : 2);
        require_status(&made.built, SINEW_OK);
        assert_between(measure(ctx, &made, "death", "craft.descent"), 0.6, 1.4);
        float last = (float)specimen_last_frame(&made, "death"), fastest = 0, when = 0;
        for (uint32_t f = 1; f <= (uint32_t)last; f++) {
            float drop = specimen_joint(ctx, &made, "Chest", "death", (float)f - 1).y -
                         specimen_joint(ctx, &made, "Chest", "death", (float)f).y;
            when = drop > fastest ? (float)f : when;
            fastest = greater(fastest, drop);
        }
        falling[i] = fastest;
        const json *events = json_get(specimen_clip(&made, "death")->extras, "events");
        assert_near(30 * json_get(&events->items[0], "time")->number, when, 4);
        const affine *before = specimen_pose(ctx, &made, "death", last - 1),
                     *end = specimen_pose(ctx, &made, "death", last);
        for (uint32_t n = 0; n < made.scene->skins->joint_count; n++)
            assert_near(v3_distance(before[n].origin, end[n].origin), 0, 0.002);
    }
    assert_near(falling[1] / falling[0], sqrt(3), 0.35);
}

static void a_blow_carries_the_trunk_past_its_keys(context *ctx)
{
    float bowed[2];
    for (uint32_t i = 0; i < 2; i++) {
        write_beside(ctx, "act.jsonc",
                     text_format(ctx,
                                 "'keys': {'spine.turn': [[6, 0, 0, 0], [10, 30, 0, 0, 'hard'], [22, 30, 0, 0], "
                                 "[30, 0, 0, 0]]}, 'events': {'%s': 10}",
                                 i ? "blow" : "bow"));
        specimen made = specimen_build(ctx, LIGHT "'extends': 'humanoid', " ACTING);
        bowed[i] = bend_at(ctx, &made, "Hips", "UpperChest", "act", 12);
        assert_near(bend_at(ctx, &made, "Hips", "UpperChest", "act", 30),
                    bend_at(ctx, &made, "Hips", "UpperChest", "act", 0), 0.5);
    }
    assert_between(bowed[1] - bowed[0], 2, 20);
}

static void a_pose_that_would_tear_the_skin_is_narrowed_and_said_to_be(context *ctx)
{
    write_beside(ctx, "act.jsonc", "'keys': {'spine.turn': [[0, 0, 0, 0], [15, 0, 220, 0], [30, 0, 0, 0]]}");
    specimen made = specimen_build(ctx, LIGHT "'extends': 'humanoid', 'anatomy': {'fat': 2}, " ACTING);
    require_status(&made.built, SINEW_OK);
    assert_contains(require_finding(&made.built, "clip.narrowed").message, "Chest");
    assert_between(measure(ctx, &made, "act", "sheet_percent"), 0.1, 1.5);
}

static void a_long_row_of_legs_winds(context *ctx)
{
    buffer legs = {0};
    for (int pair = 1; pair <= 7; pair++)
        buffer_format(ctx, &legs,
                      "'l%d': {'extends': 'jointed_leg', 'name': 'L%d', 'on': 'Spine%d', 'along': 0.5, "
                      "'offset': [0.8, 0, 0], 'scale': 0.3}, ",
                      pair, pair, pair);
    specimen made = specimen_build(ctx,
                                   LIGHT "'spine': {'Hips': {'length': 0.1, 'radius': 0.05, 'aim': [0, 0, 1]}, "
                                         "'Spine': {'length': 1.4, 'radius': 0.05, 'split': 7}}, 'limbs': {%s}, "
                                         "'motion': {'clips': {'walk': 'wave'}}",
                                   buffer_text(&legs));
    assert_between(bounds_size(path_of(ctx, &made, "Spine4", "walk")).x, 0.06, 0.5);
}

static void a_serpent_glides_along_itself_and_does_not_slip_sideways(context *ctx)
{
    specimen made = example(ctx, "serpent");
    float step = (float)number_at(ctx, made.manifest, "clips.walk.speed") / 30, aside = 0, along = 0;
    uint32_t hips = specimen_node(&made, "Hips");
    for (uint32_t f = 0; f < specimen_last_frame(&made, "walk"); f++) {
        affine now = specimen_pose(ctx, &made, "walk", (float)f)[hips],
               next = specimen_pose(ctx, &made, "walk", (float)f + 1)[hips];
        vec3 moved = v3_step(v3_sub(next.origin, now.origin), AXIS_Z, step);
        along += fabsf(v3_dot(moved, now.y));
        aside += v3_length(v3_across(moved, now.y));
    }
    assert_between(aside / along, 0, 0.3);
}

static void a_tentacle_holds_the_floor_as_the_body_goes_by(context *ctx)
{
    specimen made = specimen_build(
        ctx, LIGHT "'extends': 'blob', 'limbs': {'whip': {'role': 'tail', 'on': 'Hips', 'offset': [0.75, 0, 0], "
                   "'bones': {'Whip': {'length': 2.4, 'radius': 0.07, 'aim': [1, -0.7, 0], 'split': 8}}}}");
    const json *travel = json_get(specimen_clip(&made, "walk")->extras, "travel");
    uint32_t frames = specimen_last_frame(&made, "walk"), held = 0;
    assert_int_equal(travel->count, frames + 1);
    double stride = travel->items[frames].items[3].number;
    for (uint32_t f = 0; f < frames; f++) {
        double body = travel->items[f + 1].items[3].number - travel->items[f].items[3].number;
        float own = specimen_joint(ctx, &made, "LeftWhip6", "walk", (float)f + 1).z -
                    specimen_joint(ctx, &made, "LeftWhip6", "walk", (float)f).z;
        held += body > stride / frames / 2 && fabs(body + own) < body / 3;
    }
    assert_between(held, frames / 8.0, frames);
}

static void a_manner_that_stands_tall_leaves_a_lump_on_the_floor(context *ctx)
{
    specimen made = specimen_build(ctx, LIGHT "'extends': 'blob', 'motion': {'manner': 'hulk'}");
    assert_near(measure(ctx, &made, "walk", "nearest_mm"), 0, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(runs_and_deaths_are_within_what_artists_ship),
        TEST(a_heavy_walk_stands_up_and_its_thigh_passes_behind_the_hip),
        TEST(a_long_foot_swings_through_without_stubbing_its_toe),
        TEST(a_knee_that_is_modelled_straight_still_bends_in_the_swing),
        TEST(a_leg_of_four_long_bones_shares_its_folding_among_its_joints),
        TEST(a_slim_back_arches_in_the_gallop_and_a_barrel_does_not),
        TEST(feet_stand_under_a_weight_that_leans_out),
        TEST(a_hand_that_is_keyed_into_the_thigh_stops_on_it),
        TEST(the_hips_give_way_to_a_planted_foot_and_no_knee_bends_backward),
        TEST(a_body_falls_as_fast_as_its_size_asks_and_then_lies_still),
        TEST(a_blow_carries_the_trunk_past_its_keys),
        TEST(a_pose_that_would_tear_the_skin_is_narrowed_and_said_to_be),
        TEST(a_long_row_of_legs_winds),
        TEST(a_serpent_glides_along_itself_and_does_not_slip_sideways),
        TEST(a_tentacle_holds_the_floor_as_the_body_goes_by),
        TEST(a_manner_that_stands_tall_leaves_a_lump_on_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
