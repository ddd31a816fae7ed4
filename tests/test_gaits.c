/* Gaits are measured from the skin of the built GLB: a foot is down while its lowest skin touches the floor. */
#include "io/json.h"
#include "support/specimen.h"
#include "support/testing.h"

enum { CYCLE = 40, MOST_FEET = 8 };
static const float SAME_BEAT = 0.04f; /* of a cycle: a frame and a half */

typedef struct foot {
    const char *name; /* what its bones' names start with, such as LeftFront */
    bool down[CYCLE];
    float landing, duty; /* in cycles */
    vec3 push;           /* how far it goes against the body while it is down */
} foot;

typedef struct footprints {
    foot feet[MOST_FEET];
    uint32_t count;
} footprints;

static const char *const FOUR[] = {"Left", "LeftFront", "Right", "RightFront", NULL};
static const char *const SIX[] = {"LeftHind",    "LeftMiddle", "LeftFront", "RightHind",
                                  "RightMiddle", "RightFront", NULL};
static const char *const EIGHT[] = {"LeftHind",   "LeftThird",   "LeftSecond", "LeftFront", "RightHind",
                                    "RightThird", "RightSecond", "RightFront", NULL};

/* The creature has the one clip "gait" beside its idle, and passes every check. */
static specimen walker(context *ctx, const char *members, const char *clip)
{
    specimen made = specimen_build(ctx,
                                   "%s, 'budget': {'triangles': 4000}, 'motion': {'clips': {"
                                   "'walk': null, 'trot': null, 'run': null, 'attack': null, 'hit': null, "
                                   "'death': null, 'gait': {'use': '%s', 'frames': %d}}}",
                                   members, clip, CYCLE);
    require_status(&made.built, SINEW_OK);
    return made;
}

static bool *skin_of_foot(context *ctx, const specimen *of, const char *name)
{
    const char *bone = text_format(ctx, "%sFoot", name), *toes = text_format(ctx, "%sToes", name);
    bool *own = NEW(ctx, bool, of->skin.mesh.vertex_count);
    for (uint32_t v = 0; v < of->skin.mesh.vertex_count; v++) {
        const char *leader = specimen_bone_of(of, &of->skin, v, 0);
        own[v] = text_equal(leader, bone) || text_equal(leader, toes);
    }
    return own;
}

static float lowest_of(const mesh *skin, const bool *own)
{
    float lowest = FAR;
    for (uint32_t v = 0; v < skin->vertex_count; v++)
        lowest = !own || own[v] ? lesser(lowest, skin->positions[v].y) : lowest;
    return lowest;
}

static mesh skin_at(context *ctx, const specimen *of, const char *clip, uint32_t frame)
{
    return specimen_deform(ctx, of, &of->skin, specimen_pose(ctx, of, clip, (float)frame));
}

/* Every foot must land exactly once a cycle. */
static void time_foot(context *ctx, const specimen *of, foot *each)
{
    uint32_t landings = 0, first = 0, frames = 0;
    for (uint32_t f = 0; f < CYCLE; f++) {
        bool lands = each->down[f] && !each->down[(f + CYCLE - 1) % CYCLE];
        landings += lands;
        first = lands ? f : first;
        frames += each->down[f];
    }
    if (landings != 1)
        fail_msg("%sFoot lands %u times a cycle", each->name, landings);
    each->landing = (float)first / CYCLE;
    each->duty = (float)frames / CYCLE;
    const char *bone = text_format(ctx, "%sFoot", each->name);
    each->push = v3_sub(specimen_joint(ctx, of, bone, "gait", (float)((first + frames - 1) % CYCLE)),
                        specimen_joint(ctx, of, bone, "gait", (float)first));
}

static footprints track(context *ctx, const specimen *of, const char *const *feet)
{
    footprints made = {0};
    const bool *skins[MOST_FEET];
    for (; feet[made.count]; made.count++) {
        made.feet[made.count].name = feet[made.count];
        skins[made.count] = skin_of_foot(ctx, of, feet[made.count]);
    }
    for (uint32_t f = 0; f < CYCLE; f++) {
        mesh skin = skin_at(ctx, of, "gait", f);
        for (uint32_t i = 0; i < made.count; i++)
            made.feet[i].down[f] = lowest_of(&skin, skins[i]) < 0.002f;
    }
    for (uint32_t i = 0; i < made.count; i++)
        time_foot(ctx, of, &made.feet[i]);
    return made;
}

static footprints footprints_of(context *ctx, const char *members, const char *clip, const char *const *feet)
{
    specimen creature = walker(ctx, members, clip);
    return track(ctx, &creature, feet);
}

static const foot *foot_named(const footprints *of, const char *name)
{
    for (uint32_t i = 0; i < of->count; i++)
        if (text_equal(of->feet[i].name, name))
            return &of->feet[i];
    fail_msg("no foot %s was tracked", name);
}

/* From one foot's landing to the other's next, in cycles. */
static float wait_between(const footprints *of, const char *first, const char *second)
{
    float wait = foot_named(of, second)->landing - foot_named(of, first)->landing;
    return wait - floorf(wait);
}

/* Each lands on a beat of its own, and the round takes one cycle, which only this order can. */
static void require_order(const footprints *of, const char *const *order)
{
    float round = 0;
    for (uint32_t i = 0; order[i]; i++) {
        float wait = wait_between(of, order[i], order[order[i + 1] ? i + 1 : 0]);
        assert_between(wait, SAME_BEAT, 1);
        round += wait;
    }
    assert_near(round, 1, 0.001);
}

static void require_together(const footprints *of, const char *const *feet)
{
    for (uint32_t i = 1; feet[i]; i++)
        assert_between(lesser(wait_between(of, feet[0], feet[i]), wait_between(of, feet[i], feet[0])), 0, SAME_BEAT);
}

#define FEET(...) ((const char *const[]){__VA_ARGS__, NULL})

static uint32_t fewest_down(const footprints *of)
{
    uint32_t fewest = of->count;
    for (uint32_t f = 0; f < CYCLE; f++) {
        uint32_t down = 0;
        for (uint32_t i = 0; i < of->count; i++)
            down += of->feet[i].down[f];
        fewest = lesser_count(fewest, down);
    }
    return fewest;
}

/* Nothing glides: each foot that is down goes back against the travel, by at least this far. */
static void require_pushing(const footprints *of, vec3 heading, float least)
{
    for (uint32_t i = 0; i < of->count; i++)
        assert_between(-v3_dot(of->feet[i].push, heading), least, FAR);
}

static void a_walk_on_four_goes_hind_then_fore_on_each_side_with_two_feet_always_down(context *ctx)
{
    footprints walk = footprints_of(ctx, "'extends': 'quadruped'", "walk_on_four", FOUR);
    require_order(&walk, FEET("Left", "LeftFront", "Right", "RightFront"));
    assert_between(fewest_down(&walk), 2, 3);
    require_pushing(&walk, AXIS_Z, 0.25f);
}

static void a_trot_lands_diagonal_pairs_in_turn_and_flies_between_them(context *ctx)
{
    footprints trot = footprints_of(ctx, "'extends': 'quadruped'", "trot", FOUR);
    require_together(&trot, FEET("Left", "RightFront"));
    require_together(&trot, FEET("Right", "LeftFront"));
    assert_near(wait_between(&trot, "Left", "Right"), 0.5, SAME_BEAT);
    assert_int_equal(fewest_down(&trot), 0);
}

static void a_gallop_goes_round_the_body_and_the_back_gathers_and_stretches(context *ctx)
{
    specimen creature = walker(ctx, "'extends': 'quadruped'", "gallop");
    footprints gallop = track(ctx, &creature, FOUR);
    require_order(&gallop, FEET("Left", "Right", "RightFront", "LeftFront"));
    assert_int_equal(fewest_down(&gallop), 0);
    float least = FAR, most = -FAR;
    for (uint32_t f = 0; f < CYCLE; f++) {
        const affine *pose = specimen_pose(ctx, &creature, "gait", (float)f);
        float arch = pose[specimen_node(&creature, "Hips")].y.y - pose[specimen_node(&creature, "UpperChest")].y.y;
        least = lesser(least, arch);
        most = greater(most, arch);
    }
    assert_between(most - least, sine(40 * DEGREE), 2);
}

static void a_gallop_with_one_lead_for_both_pairs_is_transverse(context *ctx)
{
    write_beside(ctx, "transverse.jsonc",
                 "'extends': 'gallop', 'gait': {'front_side_delay': null, 'pair_delay': 0.45}");
    footprints gallop = footprints_of(ctx, "'extends': 'quadruped'", "transverse.jsonc", FOUR);
    require_order(&gallop, FEET("Left", "Right", "LeftFront", "RightFront"));
}

static void six_legs_make_two_tripods(context *ctx)
{
    footprints walk = footprints_of(ctx, "'extends': 'hexapod'", "tripod", SIX);
    require_together(&walk, FEET("LeftHind", "RightMiddle", "LeftFront"));
    require_together(&walk, FEET("RightHind", "LeftMiddle", "RightFront"));
    assert_near(wait_between(&walk, "LeftHind", "RightHind"), 0.5, SAME_BEAT);
    assert_int_equal(fewest_down(&walk), 3);
    require_pushing(&walk, AXIS_Z, 0.1f);
}

static void eight_legs_make_two_sets_of_four(context *ctx)
{
    footprints walk = footprints_of(ctx, "'extends': 'arachnid'", "tripod", EIGHT);
    require_together(&walk, FEET("LeftHind", "RightThird", "LeftSecond", "RightFront"));
    require_together(&walk, FEET("RightHind", "LeftThird", "RightSecond", "LeftFront"));
    assert_int_equal(fewest_down(&walk), 4);
    require_pushing(&walk, AXIS_Z, 0.2f);
}

static void a_wave_runs_up_one_side_and_then_the_other(context *ctx)
{
    footprints walk = footprints_of(ctx, "'extends': 'hexapod'", "wave", SIX);
    require_order(&walk, SIX);
    assert_between(fewest_down(&walk), 4, 5);
}

static void a_third_leg_steps_between_the_other_two(context *ctx)
{
    footprints walk = footprints_of(
        ctx,
        "'extends': 'quadruped', 'limbs': {'front': {'side': 'middle', 'offset': [0, 0, -0.3], 'bones': {"
        "'Shoulder': {'aim': [0, -1, 0.5]}, 'UpperLeg': {'aim': [0, -1, -0.6]}, 'LowerLeg': {'aim': [0, -1, 0]}}}}",
        "walk_on_four", FEET("Left", "Front", "Right"));
    require_order(&walk, FEET("Left", "Front", "Right"));
    require_pushing(&walk, AXIS_Z, 0.25f);
}

static void five_legs_keep_neighbours_and_opposites_out_of_step(context *ctx)
{
    footprints walk = footprints_of(ctx,
                                    "'extends': 'hexapod', 'limbs': {'middle': {'side': 'left'}, "
                                    "'hind': {'side': 'both'}, 'front': {'side': 'both'}}",
                                    "tripod", FEET("LeftHind", "LeftMiddle", "LeftFront", "RightHind", "RightFront"));
    assert_near(wait_between(&walk, "LeftHind", "LeftMiddle"), 0.5, SAME_BEAT);
    assert_near(wait_between(&walk, "LeftMiddle", "LeftFront"), 0.5, SAME_BEAT);
    assert_near(wait_between(&walk, "RightHind", "RightFront"), 0.5, SAME_BEAT);
    assert_near(wait_between(&walk, "LeftHind", "RightHind"), 0.5, SAME_BEAT);
    assert_between(fewest_down(&walk), 2, 3);
}

static float rise_of_back(context *ctx, const specimen *of, const char *clip)
{
    return specimen_joint(ctx, of, "UpperChest", clip, 0).y - specimen_joint(ctx, of, "Hips", clip, 0).y;
}

static void the_trunk_slopes_toward_the_shorter_legs_and_all_four_still_walk(context *ctx)
{
    specimen low_in_front = walker(ctx, "'extends': 'quadruped', 'limbs': {'front': {'scale': 0.7}}", "walk_on_four"),
             low_behind = walker(ctx, "'extends': 'quadruped', 'limbs': {'hind': {'scale': 0.7}}", "walk_on_four");
    assert_between(rise_of_back(ctx, &low_in_front, "idle") - rise_of_back(ctx, &low_in_front, NULL), -0.25, -0.08);
    assert_between(rise_of_back(ctx, &low_behind, "idle") - rise_of_back(ctx, &low_behind, NULL), 0.08, 0.25);
    footprints first = track(ctx, &low_in_front, FOUR), second = track(ctx, &low_behind, FOUR);
    require_order(&first, FOUR);
    require_order(&second, FOUR);
}

static void one_short_leg_still_takes_its_turn(context *ctx)
{
    footprints walk = footprints_of(ctx,
                                    "'extends': 'quadruped', 'limbs': {'front': {'side': 'left'}, "
                                    "'lame': {'like': 'front', 'side': 'right', 'scale': 0.85}}",
                                    "walk_on_four", FEET("Left", "LeftFront", "Right", "RightLame"));
    require_order(&walk, FEET("Left", "LeftFront", "Right", "RightLame"));
}

static void hooves_stand_on_their_tips_and_a_wrist_folds_as_it_swings(context *ctx)
{
    specimen horse = walker(ctx,
                            "'extends': 'quadruped', 'limbs': {"
                            "'hind': {'foot': 'hoof', 'digits': null, 'bones': {'Foot': {'length': 0.24}}}, "
                            "'front': {'foot': 'hoof', 'digits': null, 'bones': {'Foot': {'length': 0.17}}}}",
                            "walk_on_four");
    footprints walk = track(ctx, &horse, FOUR);
    require_order(&walk, FOUR);
    float furthest_back = 0;
    for (uint32_t f = 0; f < CYCLE; f++) {
        affine cannon = specimen_pose(ctx, &horse, "gait", (float)f)[specimen_node(&horse, "LeftFrontFoot")];
        assert_between(cannon.origin.y, 0.1, 0.35);
        furthest_back = lesser(furthest_back, cannon.y.z);
    }
    assert_between(furthest_back, -1.001, -sine(55 * DEGREE));
}

static void a_hop_lands_both_sides_at_once_and_clears_the_floor(context *ctx)
{
    const char *bodies[] = {"'extends': 'humanoid'", "'extends': 'quadruped'"};
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        specimen hopper = walker(ctx, bodies[i], "hop");
        footprints hop = track(ctx, &hopper, FEET("Left", "Right"));
        require_together(&hop, FEET("Left", "Right"));
        require_pushing(&hop, AXIS_Z, 0.2f);
        mesh flying = skin_at(ctx, &hopper, "gait", 22);
        assert_between(lowest_of(&flying, NULL), 0.1, 0.5);
    }
}

static void a_leap_crouches_flies_on_a_parabola_and_lands_on_its_forelegs(context *ctx)
{
    specimen hopper = walker(ctx, "'extends': 'quadruped'", "hop");
    footprints hop = track(ctx, &hopper, FOUR);
    assert_between(wait_between(&hop, "LeftFront", "Left"), SAME_BEAT, 0.2);
    float hips[CYCLE];
    for (uint32_t f = 0; f < CYCLE; f++)
        hips[f] = specimen_joint(ctx, &hopper, "Hips", "gait", (float)f).y;
    assert_between(hips[8] / hips[0], 0.6, 0.85);
    /* The hips make up for the legs, as it is the centre of mass that falls freely. */
    for (uint32_t f = 21; f < 25; f++)
        assert_between(hips[f - 1] - 2 * hips[f] + hips[f + 1], -1.5 * 9.81 / 900, -0.5 * 9.81 / 900);
    const json *travel = json_get(specimen_clip(&hopper, "gait")->extras, "travel");
    for (const json *key = travel->items; key->items[0].number < 8.0 / 30; key++)
        assert_near(key->items[3].number, 0, 1e-4);
    assert_between(travel->items[travel->count - 1].items[3].number, 1, 2.5);
    require_refusal_in(ctx, "'extends': 'quadruped', 'motion': {'clips': {'walk': 'late.jsonc'}}", "late.jsonc",
                       "^'leap': {'launch': [8, 24], 'landing': [20, 28]}", "clip.key_order", "out of order");
}

static void feet_pass_beside_each_other_as_a_gallop_gathers(context *ctx)
{
    specimen runner = walker(ctx, "'extends': 'quadruped'", "gallop");
    for (uint32_t f = 0; f < CYCLE; f++) {
        vec3 apart = v3_sub(specimen_joint(ctx, &runner, "LeftToes", "gait", (float)f),
                            specimen_joint(ctx, &runner, "LeftFrontToes", "gait", (float)f));
        assert_between(apart.z > -0.05f ? apart.x : FAR, 0.045, FAR);
    }
}

static void a_sidle_pushes_across_the_body_and_travels_to_its_left(context *ctx)
{
    specimen crab = walker(ctx, "'extends': 'arachnid'", "sidle");
    footprints sidle = track(ctx, &crab, EIGHT);
    require_pushing(&sidle, AXIS_X, 0.15f);
    const json *travel = json_get(specimen_clip(&crab, "gait")->extras, "travel");
    assert_non_null(travel);
    const json *last = travel->items[travel->count - 1].items;
    assert_between(last[1].number, 0.3, 1);
    assert_near(last[3].number, 0, 0.001);
}

static void a_stride_is_cut_to_what_the_legs_can_reach(context *ctx)
{
    write_beside(ctx, "greedy.jsonc", "'extends': 'tripod', 'gait': {'stride': 8}");
    footprints walk = footprints_of(ctx, "'extends': 'hexapod'", "greedy.jsonc", SIX);
    assert_int_equal(fewest_down(&walk), 3);
    require_pushing(&walk, AXIS_Z, 0.15f);
}

static void stout_legs_and_a_short_body_take_shorter_strides(context *ctx)
{
    const char *bodies[] = {"'extends': 'quadruped'",
                            "'extends': 'quadruped', 'limbs': {'hind': {'girth': 1.6}, 'front': {'girth': 1.6}}",
                            "'extends': 'quadruped', 'spine': {'Spine': {'length': 0.08}, 'Chest': {'length': 0.1}}"};
    double speeds[COUNT_OF(bodies)];
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        specimen creature = specimen_build(ctx,
                                           "%s, 'budget': {'triangles': 3000}, "
                                           "'motion': {'clips': {'run': {'frames': 20}}}",
                                           bodies[i]);
        speeds[i] = number_at(ctx, specimen_clip(&creature, "run")->extras, "speed");
    }
    assert_between(speeds[1] / speeds[0], 0.55, 0.92);
    assert_between(speeds[2] / speeds[0], 0.55, 0.92);
}

static void a_small_body_keeps_each_foot_down_for_three_frames_and_snaps_no_knee(context *ctx)
{
    specimen small = specimen_build(ctx, "'extends': 'quadruped', 'height': 0.2, 'budget': {'triangles': 4000}");
    require_status(&small.built, SINEW_OK);
    /* By size alone a gallop would take 9 frames, and a foot is down for 23 % of it. */
    assert_between(specimen_clip(&small, "run")->end * 30, 13.9, 14.1);
    assert_between(specimen_clip(&small, "walk")->end * 30, 17.9, 18.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_walk_on_four_goes_hind_then_fore_on_each_side_with_two_feet_always_down),
        TEST(a_trot_lands_diagonal_pairs_in_turn_and_flies_between_them),
        TEST(a_gallop_goes_round_the_body_and_the_back_gathers_and_stretches),
        TEST(a_gallop_with_one_lead_for_both_pairs_is_transverse),
        TEST(six_legs_make_two_tripods),
        TEST(eight_legs_make_two_sets_of_four),
        TEST(a_wave_runs_up_one_side_and_then_the_other),
        TEST(a_third_leg_steps_between_the_other_two),
        TEST(five_legs_keep_neighbours_and_opposites_out_of_step),
        TEST(the_trunk_slopes_toward_the_shorter_legs_and_all_four_still_walk),
        TEST(one_short_leg_still_takes_its_turn),
        TEST(hooves_stand_on_their_tips_and_a_wrist_folds_as_it_swings),
        TEST(a_hop_lands_both_sides_at_once_and_clears_the_floor),
        TEST(a_leap_crouches_flies_on_a_parabola_and_lands_on_its_forelegs),
        TEST(feet_pass_beside_each_other_as_a_gallop_gathers),
        TEST(a_sidle_pushes_across_the_body_and_travels_to_its_left),
        TEST(a_stride_is_cut_to_what_the_legs_can_reach),
        TEST(stout_legs_and_a_short_body_take_shorter_strides),
        TEST(a_small_body_keeps_each_foot_down_for_three_frames_and_snaps_no_knee),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
