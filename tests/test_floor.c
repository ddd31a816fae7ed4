/* What is modelled under the floor comes to rest on it whole, or its file is told why not. */
#include "support/specimen.h"

#define LIGHT "'budget': {'triangles': 5000}, "
#define TENTACLES                                                                                                 \
    LIGHT "'extends': 'blob', 'limbs': {'whip': {'role': 'tail', 'on': 'Hips', 'offset': [0.75, 0, 0], 'bones': " \
          "{'Whip': {'length': 2.4, 'radius': 0.07, 'aim': [1, -0.7, 0], 'split': 8}}}}"

static vec3 bound_joint(context *ctx, const specimen *of, const char *bone)
{
    return specimen_joint(ctx, of, bone, NULL, 0);
}

static void require_no_finding(const specimen *of)
{
    require_status(&of->built, SINEW_OK);
    for (uint32_t i = 0; i < of->built.finding_count; i++)
        fail_msg("%s", of->built.findings[i].message);
}

/* The box of the skin that bones with this word in their names lead, as modelled. */
static bounds skin_of(const specimen *of, const char *word)
{
    bounds box = NO_BOUNDS;
    for (uint32_t v = 0; v < of->skin.mesh.vertex_count; v++)
        if (specimen_share(of, &of->skin, v, word) > 0.5f)
            box = bounds_with(box, of->skin.mesh.positions[v]);
    return box;
}

/* The bones NAME1 to NAMEcount keep their length, bend gently, and end with flesh of this radius on the floor. */
static void require_lying(context *ctx, const specimen *of, const char *name, uint32_t count, float length,
                          float radius)
{
    const affine *pose = specimen_pose(ctx, of, NULL, 0);
    const char *last = text_format(ctx, "%s%u", name, count);
    for (uint32_t n = 1; n < count; n++) {
        const affine *own = &pose[specimen_node(of, text_format(ctx, "%s%u", name, n))],
                     *next = &pose[specimen_node(of, text_format(ctx, "%s%u", name, n + 1))];
        assert_near(v3_distance(own->origin, next->origin), length / (float)count, 1e-4);
        assert_between(v3_angle(own->y, next->y) / DEGREE, 0, 40);
    }
    const affine *end = &pose[specimen_node(of, last)];
    vec3 tip = v3_step(end->origin, end->y, length / (float)count);
    assert_near(end->y.y, 0, 0.1);
    bounds flesh = skin_of(of, last);
    assert_near(flesh.low.y, 0, 0.4 * radius);
    assert_between(flesh.high.y, 1.4 * radius, 4 * radius);
    float nearest = FAR;
    for (uint32_t v = 0; v < of->skin.mesh.vertex_count; v++)
        nearest = lesser(nearest, v3_distance(tip, of->skin.mesh.positions[v]));
    assert_between(nearest, 0, 1.5 * radius);
}

static void a_tentacle_aimed_under_the_floor_lies_whole_along_it_in_each_clip(context *ctx)
{
    specimen blob = specimen_build(ctx, TENTACLES);
    require_no_finding(&blob);
    require_lying(ctx, &blob, "LeftWhip", 8, 2.4f, 0.07f);
    require_lying(ctx, &blob, "RightWhip", 8, 2.4f, 0.07f);
    for (uint32_t c = 0; c < blob.scene->animation_count; c++) {
        const char *clip = blob.scene->animations[c].name;
        bool lifts = text_equal(clip, "attack") || text_equal(clip, "walk");
        for (uint32_t f = 0; f <= specimen_last_frame(&blob, clip); f += 3) {
            /* They leave the floor with a body that hops. */
            float hop =
                greater(specimen_joint(ctx, &blob, "Hips", clip, (float)f).y - bound_joint(ctx, &blob, "Hips").y, 0);
            assert_between(specimen_joint(ctx, &blob, "LeftWhip8", clip, (float)f).y, 0.03, lifts ? 0.3 + hop : 0.15);
        }
    }
}

static void a_tail_lies_on_the_floor_from_any_steepness_on_each_plan_that_stands_or_lies(context *ctx)
{
    const char *plans[] = {"arachnid", "bird", "blob", "hexapod", "humanoid", "quadruped", "serpent"},
               *aims[] = {"[0, -1, -1]", "[0, -1, 0]", "[0, -1, -0.5], 'curve': [70, 0, 0]"};
    for (uint32_t p = 0; p < COUNT_OF(plans); p++) {
        for (uint32_t a = 0; a < COUNT_OF(aims); a++) {
            specimen made = specimen_draft(
                ctx,
                "'extends': '%s', 'limbs': {'tail': null, 'long': {'role': 'tail', 'on': 'Hips', 'along': 0, "
                "'bones': {'Long': {'length': 2.4, 'radius': 0.04, 'aim': %s, 'split': 12}}}}",
                plans[p], aims[a]);
            require_lying(ctx, &made, "Long", 12, 2.4f, 0.04f);
        }
    }
}

static void a_thin_tail_is_not_worn_away_by_the_rounding_of_a_wide_base(context *ctx)
{
    specimen blob =
        specimen_build(ctx, "'extends': 'blob', 'limbs': {'tail': {'role': 'tail', 'on': 'Hips', 'along': 0, "
                            "'offset': [0, -0.69, -0.5], 'bones': {'Tail': {'length': 1.2, 'radius': 0.018, 'aim': [0, "
                            "0, -1], 'split': 6}}}}");
    require_status(&blob.built, SINEW_OK);
    assert_between(skin_of(&blob, "Tail6").low.z, -1.5, -1.3);
    assert_between(bounds_size(skin_of(&blob, "Tail6")).y, 0.024, 0.06);
}

static void tentacles_that_would_cross_on_the_floor_swerve_apart(context *ctx)
{
    specimen blob = specimen_draft(
        ctx, "'extends': 'blob', 'limbs': {'a': {'role': 'tail', 'on': 'Hips', 'offset': [0.6, -0.3, -0.6], "
             "'bones': {'Whip': {'length': 2, 'radius': 0.05, 'aim': [-0.3, -0.6, -1], 'split': 10}}}, "
             "'b': {'like': 'a', 'offset': [0.85, -0.3, -0.1]}}");
    require_lying(ctx, &blob, "LeftWhip", 10, 2, 0.05f);
    require_lying(ctx, &blob, "LeftBWhip", 10, 2, 0.05f);
    vec3 inner = bound_joint(ctx, &blob, "LeftWhip10"), outer = bound_joint(ctx, &blob, "LeftBWhip10");
    assert_between(inner.x, 0.05, 1);
    assert_between(outer.x - inner.x, 0.1, 1);
    assert_near(v3_distance(v3_mirror(inner), bound_joint(ctx, &blob, "RightWhip10")), 0, 1e-4);
}

static void a_club_on_a_lying_tail_rests_whole_on_the_floor(context *ctx)
{
    specimen blob = specimen_draft(
        ctx, "'extends': 'blob', 'limbs': {'tail': {'role': 'tail', 'on': 'Hips', 'offset': [0, 0, -0.7], "
             "'bones': {'Tail': {'length': 1.6, 'radius': 0.05, 'aim': [0, -1, -1], 'split': 8}}, "
             "'flesh': {'club': {'on': 'Tail', 'along': 1, 'shape': 'ball', 'size': 3}}}}");
    require_no_finding(&blob);
    assert_near(skin_of(&blob, "Tail8").low.y, 0, 0.02);
    assert_near(skin_of(&blob, "Tail8").high.y, 0.3, 0.03);
}

static void a_clip_can_still_raise_a_lying_tail(context *ctx)
{
    specimen dog =
        specimen_build(ctx, LIGHT "'extends': 'quadruped', 'limbs': {'tail': {'bones': {'Tail': "
                                  "{'length': 1.6, 'aim': [0, -1, -0.4], 'split': 10, 'curve': [0, 0, 0]}}}}");
    require_no_finding(&dog);
    assert_between(specimen_joint(ctx, &dog, "Tail10", "walk", 5).y, 0, 0.06);
    assert_between(specimen_joint(ctx, &dog, "Tail10", "run", 5).y, 0.4, 2);
}

static void a_neck_aimed_under_the_floor_rests_its_head_on_it_and_leaves_the_body_where_it_was(context *ctx)
{
    const char *plans[] = {"serpent", "quadruped"};
    for (uint32_t p = 0; p < COUNT_OF(plans); p++) {
        specimen plain = specimen_draft(ctx, "'extends': '%s'", plans[p]),
                 low = specimen_build(ctx,
                                      LIGHT "'extends': '%s', 'spine': {'Neck': {'length': 1.2, 'aim': [0, -1, 0.8], "
                                            "'curve': [0, 0, 0], 'split': 6}}",
                                      plans[p]);
        require_no_finding(&low);
        assert_near(bound_joint(ctx, &low, "Hips").y, bound_joint(ctx, &plain, "Hips").y, 0.005);
        assert_near(v3_distance(bound_joint(ctx, &low, "Neck6"), bound_joint(ctx, &low, "Head")), 0.2, 1e-4);
        assert_between(skin_of(&low, "Jaw").low.y, -0.04, 0.06);
        assert_near(bounds_size(skin_of(&low, "Head")).y, bounds_size(skin_of(&plain, "Head")).y, 0.04);
        assert_near(specimen_pose(ctx, &low, NULL, 0)[specimen_node(&low, "Head")].y.y,
                    specimen_pose(ctx, &plain, NULL, 0)[specimen_node(&plain, "Head")].y.y, 1e-3);
    }
}

static void an_arm_that_reaches_under_the_floor_swings_up_with_its_elbow_as_modelled(context *ctx)
{
    specimen blob = specimen_build(
        ctx, LIGHT "'extends': 'blob', 'limbs': {'arm': {'role': 'arm', 'on': 'Spine', 'offset': [0.9, 0, 0], "
                   "'bones': {'UpperArm': {'length': 0.6, 'radius': 0.07, 'aim': [0.6, -1, 0]}, "
                   "'LowerArm': {'length': 0.55, 'radius': 0.06, 'aim': [0.4, -1, 0.3]}, 'Hand': {'length': 0.12, "
                   "'radius': 0.06}}}}");
    require_no_finding(&blob);
    vec3 elbow = bound_joint(ctx, &blob, "LeftLowerArm");
    assert_near(v3_angle(v3_sub(elbow, bound_joint(ctx, &blob, "LeftUpperArm")),
                         v3_sub(bound_joint(ctx, &blob, "LeftHand"), elbow)),
                v3_angle(v3_unit(v3(0.6f, -1, 0)), v3_unit(v3(0.4f, -1, 0.3f))), 1e-3);
    assert_near(skin_of(&blob, "LeftHand").low.y, 0, 0.015);
    assert_between(skin_of(&blob, "LeftHand").high.y, 0.11, 0.3);
}

/* The greatest distance across the skin that the bone leads. */
static float span_of(const specimen *of, const char *bone)
{
    const mesh *skin = &of->skin.mesh;
    float span = 0;
    for (uint32_t a = 0; a < skin->vertex_count; a++)
        for (uint32_t b = 0; b < a && specimen_share(of, &of->skin, a, bone) > 0.5f; b++)
            if (specimen_share(of, &of->skin, b, bone) > 0.5f)
                span = greater(span, v3_distance(skin->positions[a], skin->positions[b]));
    return span;
}

static void the_fins_of_a_stranded_fish_keep_their_rays(context *ctx)
{
    specimen afloat = specimen_draft(ctx, "'extends': 'fish'"),
             stranded = specimen_draft(ctx, "'extends': 'fish', 'motion': {'floats': false}");
    assert_near(span_of(&stranded, "TailFin") / span_of(&afloat, "TailFin"), 1, 0.05);
    assert_between(skin_of(&stranded, "TailFin").low.y, -0.005, 0.02);
}

static void a_ball_tree_keeps_a_tail_that_is_drawn_lower_than_its_body(context *ctx)
{
    specimen drawn =
        specimen_draft(ctx, "'balls': {'body': {'at': [0, 1, 0], 'size': 0.35}, "
                            "'head': {'at': [0, 1.4, 0.2], 'size': 0.22, 'parent': 'body', 'mark': 'head'}, "
                            "'a': {'at': [0, 0.7, -0.4], 'size': 0.15, 'parent': 'body'}, 'b': {'at': [0, 0.35, -0.8], "
                            "'size': 0.09, 'parent': 'a'}, "
                            "'c': {'at': [0, 0, -1.2], 'size': 0.05, 'parent': 'b'}}");
    bounds whole = bounds_of(drawn.skin.mesh.positions, drawn.skin.mesh.vertex_count);
    assert_near(whole.low.y, 0, 0.01);
    assert_between(bound_joint(ctx, &drawn, "Hips").z - whole.low.z, 1.4, 1.75);
}

#define UDDER "'extends': '%s',\n'flesh': {'udder': {'on': 'Spine', 'at': [0, %s, 0.24], 'shape': 'ball', 'size': %s}}"

static void a_belly_under_the_floor_is_lifted_as_far_as_its_warning_says(context *ctx)
{
    const char *plans[] = {"blob", "quadruped"};
    const char *sizes[] = {"0.5", "2.5"};
    for (uint32_t p = 0; p < COUNT_OF(plans); p++) {
        specimen low = specimen_draft(ctx, UDDER, plans[p], "-0.1", sizes[p]);
        sinew_finding told = require_finding(&low.built, "floor.lifted");
        assert_int_equal(low.built.finding_count, 1);
        assert_int_equal(told.line, 3);
        assert_contains(told.message, "\"udder\"");
        assert_near(bounds_of(low.skin.mesh.positions, low.skin.mesh.vertex_count).low.y, 0, 0.02);
        specimen raised = specimen_draft(ctx, UDDER, plans[p], text_number(ctx, told.measured / 1000 - 0.1), sizes[p]);
        require_no_finding(&raised);
    }
}

static void a_heap_that_is_centred_on_the_floor_is_cut_to_a_dome(context *ctx)
{
    specimen blob = specimen_draft(
        ctx, "'extends': 'blob', 'flesh': {'heap': {'on': 'Hips', 'at': [0, 0, -0.6], 'shape': 'ball', 'size': 0.8}}");
    require_no_finding(&blob);
}

static void a_head_with_no_neck_is_lifted_with_a_warning_and_keeps_its_jaw(context *ctx)
{
    specimen blob = specimen_build(
        ctx, LIGHT
        "'extends': 'blob',\n'heads': {'low': {'on': 'Hips', 'offset': [0, -1.3, 1.25], 'size': 0.16, 'mouth': {}}}");
    require_status(&blob.built, SINEW_OK);
    assert_int_equal(require_finding(&blob.built, "floor.lifted").line, 3);
    assert_between(bounds_size(skin_of(&blob, "LowJaw")).y, 0.03, 0.2);
}

static void a_knee_under_its_own_sole_is_reported_at_its_line(context *ctx)
{
    built result = build_members(
        ctx, (sinew_options){.draft = true},
        "'extends': 'hexapod', 'limbs': {'hind': {'bones': {\n'UpperLeg': {'length': 0.7, 'aim': [1, -1.2, 0]},\n"
        "'LowerLeg': {'aim': [1, 0.6, 0]}}}}");
    sinew_finding told = require_finding(&result, "floor.cuts");
    assert_int_equal(told.line, 3);
    assert_contains(told.message, "under the sole of its foot");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_tentacle_aimed_under_the_floor_lies_whole_along_it_in_each_clip),
        TEST(a_tail_lies_on_the_floor_from_any_steepness_on_each_plan_that_stands_or_lies),
        TEST(a_thin_tail_is_not_worn_away_by_the_rounding_of_a_wide_base),
        TEST(tentacles_that_would_cross_on_the_floor_swerve_apart),
        TEST(a_club_on_a_lying_tail_rests_whole_on_the_floor),
        TEST(a_clip_can_still_raise_a_lying_tail),
        TEST(a_neck_aimed_under_the_floor_rests_its_head_on_it_and_leaves_the_body_where_it_was),
        TEST(an_arm_that_reaches_under_the_floor_swings_up_with_its_elbow_as_modelled),
        TEST(the_fins_of_a_stranded_fish_keep_their_rays),
        TEST(a_ball_tree_keeps_a_tail_that_is_drawn_lower_than_its_body),
        TEST(a_belly_under_the_floor_is_lifted_as_far_as_its_warning_says),
        TEST(a_heap_that_is_centred_on_the_floor_is_cut_to_a_dome),
        TEST(a_head_with_no_neck_is_lifted_with_a_warning_and_keeps_its_jaw),
        TEST(a_knee_under_its_own_sole_is_reported_at_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
