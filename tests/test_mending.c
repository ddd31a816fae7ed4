/* Valid files that cannot be built as they are drawn, and what the plan stage makes of them. */
#include "support/specimen.h"

#define MAN "'extends': 'humanoid', 'budget': {'triangles': 4000}, 'head': {'mouth': null, 'eyes': null}, "
#define IDLE_ALONE "'motion': {'clips': {'walk': null, 'run': null, 'attack': null, 'hit': null, 'death': null}}"
#define DOWN "{'aim': [0.15, -1, 0]}"

static void require_warning(const specimen *of, const char *code, const char *words)
{
    sinew_finding told = require_finding(&of->built, code);
    assert_int_equal(told.severity, SINEW_SEVERITY_WARNING);
    assert_contains(told.message, words);
}

static vec3 bound_at(context *ctx, const specimen *of, const char *bone)
{
    return specimen_joint(ctx, of, bone, NULL, 0);
}

/* The sine of the angle by which a bone points out to the left. */
static float spread(context *ctx, const specimen *of, const char *from, const char *to, const char *clip)
{
    return v3_unit(v3_sub(specimen_joint(ctx, of, to, clip, 0), specimen_joint(ctx, of, from, clip, 0))).x;
}

static void limbs_that_cross_are_bound_apart_and_alike(context *ctx)
{
    specimen made = specimen_draft(ctx, "'extends': 'hexapod', 'limbs': {'claw': {'extends': 'pincer', 'on': 'Chest', "
                                        "'along': 1, 'offset': [0.9, 0, 0.5], 'turn': [0, -35, 0]}}");
    require_warning(&made, "limb.eased", "\"claw\" runs into its twin");
    vec3 tip = bound_at(ctx, &made, "LeftFingerDistal");
    assert_true(tip.x > 0.02f);
    assert_near(v3_distance(v3_mirror(tip), bound_at(ctx, &made, "RightFingerDistal")), 0, 1e-4);
}

static void crossed_legs_are_parted_and_stay_on_the_floor(context *ctx)
{
    specimen made = specimen_draft(ctx, MAN "'limbs': {'leg': {'turn': [0, 0, -16]}}");
    require_warning(&made, "limb.eased", "\"leg\" runs into its twin");
    assert_true(bound_at(ctx, &made, "LeftFoot").x > 0.04f);
    assert_between(bound_at(ctx, &made, "LeftToes").y, 0, 0.03);
}

static void thighs_that_are_one_mass_are_moved_apart(context *ctx)
{
    specimen made = specimen_draft(ctx, MAN "'limbs': {'leg': {'girth': 2.2, 'scale': 0.7, 'offset': [0.3, 0, 0]}}");
    require_warning(&made, "limb.eased", "the thighs of \"leg\"");
    assert_true(bound_at(ctx, &made, "LeftUpperLeg").x > 0.3f * 0.13f + 0.02f);
}

static void heads_that_cross_are_bound_apart(context *ctx)
{
    specimen made = specimen_draft(
        ctx, "'extends': 'quadruped', 'heads': {'side': {'like': 'head', 'on': 'UpperChest', 'along': 1, "
             "'offset': [0.4, 0, 0], 'neck': {'Neck': {'length': 0.25, 'radius': 0.06, 'aim': [0.1, 0.8, 1], 'split': "
             "2}}}}");
    require_warning(&made, "limb.eased", "\"side\" runs into");
    assert_true(v3_distance(bound_at(ctx, &made, "LeftSideHead"), bound_at(ctx, &made, "Head")) > 0.14f);
}

static void a_limb_through_the_lips_is_moved_off_them(context *ctx)
{
    specimen made = specimen_draft(
        ctx, "'extends': 'fish', 'limbs': {'barbel': {'role': 'tail', 'on': 'Head', 'offset': [0.4, -0.1, 0.6], "
             "'bones': {'Barbel': {'length': 0.5, 'radius': 0.025, 'aim': [0.1, -0.1, 1], 'split': 3}}}}");
    require_warning(&made, "limb.eased", "\"barbel\" grows through the lips");
    assert_true(fabsf(bound_at(ctx, &made, "LeftBarbel3").y - bound_at(ctx, &made, "Jaw").y) > 0.04f);
}

static void a_bone_budget_that_nobody_wrote_gives_way(context *ctx)
{
    const char *spine = "'spine': {'Hips': {'radius': 0.1}, 'A': {'radius': 0.1, 'length': 1, 'split': 48}, 'B': "
                        "{'radius': 0.1, 'length': 1, 'split': 48}, 'C': {'radius': 0.1, 'length': 1, 'split': 48}}";
    specimen made = specimen_draft(ctx, "%s", spine);
    require_warning(&made, "budget.raised", "146 bones");
    built held =
        build_members(ctx, (sinew_options){.draft = true}, text_format(ctx, "%s, 'budget': {'bones': 128}", spine));
    require_finding(&held, "budget.bones");
}

static void hanging_arms_are_bound_open_and_still_hang(context *ctx)
{
    specimen made = specimen_build(ctx, MAN "'limbs': {'arm': {'bones': {'UpperArm': " DOWN ", 'LowerArm': " DOWN
                                            ", 'Hand': " DOWN "}}}, " IDLE_ALONE);
    require_warning(&made, "limb.eased", "\"arm\" lies against");
    assert_true(spread(ctx, &made, "LeftUpperArm", "LeftLowerArm", NULL) > 0.35f);
    assert_true(spread(ctx, &made, "LeftUpperArm", "LeftLowerArm", "idle") < 0.3f);
}

static void a_fin_against_the_flank_is_bound_clear_and_stands_as_drawn(context *ctx)
{
    specimen posed = specimen_build(
        ctx, "'spine': {'Hips': {'length': 1, 'radius': 0.15, 'aim': [0, 0, 1]}}, 'motion': {'floats': true, 'clips': "
             "{'idle': 'stand'}}, 'limbs': {'fin': {'modes': 'steer', 'along': 0.9, 'offset': [1.2, 0, 0], 'bones': "
             "{'UpperArm': {'length': 0.5, 'radius': 0.03, 'aim': [0.01, 0, -1]}, 'Hand': {'length': 0.1, 'radius': "
             "0.03}}}}");
    require_warning(&posed, "limb.eased", "the stance turns it back");
    assert_true(spread(ctx, &posed, "LeftUpperArm", "LeftHand", NULL) > 0.07f);
    assert_near(spread(ctx, &posed, "LeftUpperArm", "LeftHand", "idle"), 0.01, 0.04);
    assert_near(spread(ctx, &posed, "RightUpperArm", "RightHand", "idle"), -0.01, 0.04);
}

static void a_short_leg_is_stretched_to_the_floor(context *ctx)
{
    specimen made = specimen_draft(ctx, "'extends': 'quadruped', 'limbs': {'front': {'scale': 0.5, 'bones': "
                                        "{'Shoulder': null}, 'flesh': null, 'offset': [0.78, 0, 0.3]}}");
    require_warning(&made, "limb.stretched", "\"front\"");
    assert_between(bound_at(ctx, &made, "LeftFrontToes").y, 0, 0.12);
}

static void legs_that_leave_the_belly_on_the_floor_are_all_stretched(context *ctx)
{
    specimen made =
        specimen_draft(ctx, "'extends': 'quadruped', 'limbs': {'front': {'scale': 0.24}, 'hind': {'scale': 0.2}}");
    require_warning(&made, "limb.stretched", "\"hind\"");
    assert_between(bound_at(ctx, &made, "LeftToes").y, 0, 0.02);
    assert_between(bound_at(ctx, &made, "LeftFrontToes").y, 0, 0.02);
}

static void a_leg_far_too_short_is_tucked_up_and_has_no_foot(context *ctx)
{
    specimen made = specimen_draft(ctx, MAN "'limbs': {'stub': {'like': 'leg', 'on': 'Chest', 'scale': 0.3, 'offset': "
                                            "[0.9, 0, 0.6], 'turn': [-50, 0, 0]}}");
    require_warning(&made, "limb.tucked", "\"stub\"");
    assert_true(bound_at(ctx, &made, "LeftStubHand").y > 0.7f);
    assert_between(bound_at(ctx, &made, "LeftToes").y, 0, 0.03);
}

static void a_limb_file_finds_its_own_place_and_scale(context *ctx)
{
    static const char *const plans[] = {"hexapod", "quadruped", "blob"};
    for (uint32_t i = 0; i < COUNT_OF(plans); i++) {
        specimen made = specimen_draft(
            ctx, "'extends': '%s', 'limbs': {'new': {'extends': 'hoofed_hind', 'name': 'New'}}", plans[i]);
        assert_null(find_finding(&made.built, "limb.tucked"));
        assert_null(find_finding(&made.built, "limb.stretched"));
        assert_between(bound_at(ctx, &made, "LeftNewToes").y, 0, 0.05);
        assert_true(bound_at(ctx, &made, "LeftNewUpperLeg").x > 0.02f);
    }
}

static void a_placed_leg_with_no_scale_does_not_strand_the_others(context *ctx)
{
    specimen made = specimen_draft(
        ctx,
        "'extends': 'hexapod', 'limbs': {'new': {'extends': 'hoofed_hind', 'on': 'Hips', 'offset': [0.7, 0, 0.8]}}");
    require_warning(&made, "limb.scaled", "\"scale\"");
    assert_between(bound_at(ctx, &made, "Hips").y, 0.1, 0.5);
}

static void a_second_tail_has_its_own_names_and_sits_over_the_first(context *ctx)
{
    specimen made = specimen_draft(ctx, "'extends': 'quadruped', 'limbs': {'whip': {'extends': 'tufted_tail'}}");
    assert_true(bound_at(ctx, &made, "TailWhip1").y > bound_at(ctx, &made, "Tail1").y + 0.02f);
}

static void a_mouth_under_flesh_is_cut_through_it_and_opens(context *ctx)
{
    specimen made = specimen_draft(ctx, "'spine': {'Hips': {'length': 0.1, 'radius': 0.3}}, 'head': {'size': 0.16, "
                                        "'centre': [0, 0, 0.2], 'mouth': {}, 'eyes': {'eye': {}}}");
    require_warning(&made, "mouth.covered", "under \"Hips\"");
    float most_jaw = 0;
    for (uint32_t v = 0; v < made.skin.mesh.vertex_count; v++) {
        float jaw = specimen_share(&made, &made.skin, v, "Jaw");
        most_jaw = made.skin.mesh.positions[v].z > 0.27f ? greater(most_jaw, jaw) : most_jaw;
        assert_true(made.skin.mesh.positions[v].z > -0.1f || jaw == 0);
    }
    assert_true(most_jaw > 0.95f);
}

static void the_examples_need_no_mending(context *ctx)
{
    static const char *const examples[] = {"monster", "beast", "centaur", "crab", "frog", "troll", "wyvern", "sack"};
    for (uint32_t i = 0; i < COUNT_OF(examples); i++) {
        built result =
            build_with(ctx, (sinew_options){.path = text_format(ctx, "examples/%s.jsonc", examples[i]), .draft = true});
        assert_int_equal(result.finding_count, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(limbs_that_cross_are_bound_apart_and_alike),
        TEST(crossed_legs_are_parted_and_stay_on_the_floor),
        TEST(thighs_that_are_one_mass_are_moved_apart),
        TEST(heads_that_cross_are_bound_apart),
        TEST(a_limb_through_the_lips_is_moved_off_them),
        TEST(a_bone_budget_that_nobody_wrote_gives_way),
        TEST(hanging_arms_are_bound_open_and_still_hang),
        TEST(a_fin_against_the_flank_is_bound_clear_and_stands_as_drawn),
        TEST(a_short_leg_is_stretched_to_the_floor),
        TEST(legs_that_leave_the_belly_on_the_floor_are_all_stretched),
        TEST(a_leg_far_too_short_is_tucked_up_and_has_no_foot),
        TEST(a_limb_file_finds_its_own_place_and_scale),
        TEST(a_placed_leg_with_no_scale_does_not_strand_the_others),
        TEST(a_second_tail_has_its_own_names_and_sits_over_the_first),
        TEST(a_mouth_under_flesh_is_cut_through_it_and_opens),
        TEST(the_examples_need_no_mending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
