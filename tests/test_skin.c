/* The skin: one closed, manifold surface within its budget, of the shape that the file asks for. */
#include "base/random.h"
#include "support/specimen.h"
#include "support/surfaces.h"

#include <stdlib.h>

#define BALL "'spine': {'Hips': {'length': 0.2, 'radius': 0.2}}, "
#define STILL_HUMANOID "'extends': 'humanoid', 'motion': {'clips': null}, "

static const char *const shape_kinds[] = {"'shape': 'ball'", "'shape': 'ellipsoid'", "'shape': 'capsule', 'taper': 0.5",
                                          "'shape': 'box', 'rounding': 0.2"};

static void require_within_budget(context *ctx, const specimen *of, uint32_t budget)
{
    require_sound_surface(ctx, &of->skin.mesh);
    assert_between(of->skin.mesh.triangle_count + of->pieces.mesh.triangle_count + of->tongue.mesh.triangle_count, 1,
                   budget);
}

static void every_shape_adds_or_carves_and_the_skin_stays_closed(context *ctx)
{
    specimen bare = specimen_draft(ctx, BALL);
    vec3 centre = v3_add(specimen_joint(ctx, &bare, "Hips", NULL, 0), v3(0, 0.1f, 0));
    for (uint32_t i = 0; i < 2 * COUNT_OF(shape_kinds); i++) {
        bool carves = i % 2;
        specimen made = specimen_build(ctx,
                                       BALL "'budget': {'triangles': 900}, 'flesh': {'a': {%s, 'carve': %s, "
                                            "'offset': [0, 0, 1], 'size': [0.5, 0.4, 0.6], 'blend': 0.1}}",
                                       shape_kinds[i / 2], carves ? "true" : "false");
        require_within_budget(ctx, &made, 900);
        assert_int_equal(surface_genus(&made.skin.mesh), 0);
        assert_true(surface_holds(&made.skin.mesh, v3_step(centre, AXIS_Z, 0.16f)) != carves);
        assert_true(surface_holds(&made.skin.mesh, v3_step(centre, AXIS_Z, 0.24f)) != carves);
        assert_true(surface_holds(&made.skin.mesh, centre));
    }
}

static void a_shape_has_the_volume_that_its_sizes_give(context *ctx)
{
    static const double volumes[] = {4 * PI / 3 * 0.3 * 0.3 * 0.3, 4 * PI / 3 * 0.3 * 0.2 * 0.25, 0,
                                     8 * 0.3 * 0.2 * 0.25};
    for (uint32_t i = 0; i < COUNT_OF(volumes); i++) {
        if (volumes[i] == 0)
            continue;
        /* A thin stalk holds it clear of the floor, which would flatten it. */
        specimen made = specimen_draft(ctx,
                                       "'spine': {'Hips': {'length': 0.4, 'radius': 0.02}}, "
                                       "'flesh': {'a': {%s, 'along': 1, 'size': [15, 10, 12.5], 'blend': 0}}",
                                       shape_kinds[i]);
        assert_near(surface_volume(&made.skin.mesh) / volumes[i], 1, 0.04);
    }
}

static void the_budget_is_met_and_used(context *ctx)
{
    static const uint32_t budgets[] = {2501, 12000};
    for (uint32_t i = 0; i < COUNT_OF(budgets); i++) {
        specimen made = specimen_build(ctx, STILL_HUMANOID "'budget': {'triangles': %u}", budgets[i]);
        require_within_budget(ctx, &made, budgets[i]);
        assert_between(number_at(ctx, made.manifest, "triangles"), 0.97 * budgets[i], budgets[i]);
    }
}

static void carving_may_tunnel_through_but_leaves_no_bubble(context *ctx)
{
    specimen bubble = specimen_draft(ctx, BALL "'flesh': {'a': {'carve': true, 'size': 0.4}}");
    require_sound_surface(ctx, &bubble.skin.mesh);
    specimen tunnel = specimen_draft(ctx, BALL "'flesh': {'a': {'carve': true, 'size': [0.3, 0.3, 3]}}");
    require_sound_surface(ctx, &tunnel.skin.mesh);
    assert_int_equal(surface_genus(&tunnel.skin.mesh), 1);
}

static void carving_the_body_away_or_in_two_is_refused_at_the_carver(context *ctx)
{
    require_refusal(ctx, BALL "'flesh': {^'pit': {'carve': true, 'size': 4}}", "skin.empty", "\"pit\"");
    require_refusal(ctx, BALL "'flesh': {^'saw': {'carve': true, 'size': [0.2, 6, 6]}}", "skin.loose", "\"saw\"");
    require_refusal(ctx, BALL "'flesh': {^'saw': {'carve': true, 'size': [6, 6, 0.2]}}", "skin.loose", "\"saw\"");
}

static void limbs_that_nearly_touch_do_not_web(context *ctx)
{
    static const char *const gaps[] = {"0.03", "0.008", "0.001", "-0.004"};
    for (uint32_t i = 0; i < COUNT_OF(gaps); i++) {
        /* The limbs bow out from the body and come back to pass each other, or the body, with this gap. */
        double gap = strtod(gaps[i], NULL);
        specimen made = specimen_draft(
            ctx,
            "'spine': {'Hips': {'length': 1, 'radius': 0.1}}, 'limbs': {'feeler': {'role': 'tail', 'side': 'both', "
            "'along': 0.95, 'offset': [0.5, 0, 0], 'bones': {'Out': {'length': 0.3, 'radius': 0.04, 'aim': [1, 0, 0]}, "
            "'Down': {'length': 0.4, 'radius': 0.04, 'aim': [0, -1, 0]}, "
            "'Back': {'length': %s, 'radius': 0.04, 'aim': [-1, 0, 0]}, "
            "'Along': {'length': 0.3, 'radius': 0.04, 'aim': [0, -1, 0]}}}}",
            text_number(ctx, 0.21 - gap));
        require_sound_surface(ctx, &made.skin.mesh);
        assert_int_equal(surface_genus(&made.skin.mesh), 0);
    }
}

static void legs_side_by_side_stay_two(context *ctx)
{
    specimen made = specimen_draft(ctx, STILL_HUMANOID
                                   "'limbs': {'leg': {'digits': null, 'bones': {'UpperLeg': {'aim': [-0.08, -1, 0.06]},"
                                   "'LowerLeg': {'aim': [0, -1, -0.1]}, 'Foot': {'aim': [0, -0.4, 1]}}}}");
    require_sound_surface(ctx, &made.skin.mesh);
    assert_int_equal(surface_genus(&made.skin.mesh), 0);
    vec3 knee = specimen_joint(ctx, &made, "LeftLowerLeg", NULL, 0);
    assert_int_equal(surface_crossings(&made.skin.mesh, knee, v3_mirror(knee)), 2);
}

static void a_hand_that_hangs_against_a_thigh_does_not_grow_into_it(context *ctx)
{
    specimen made = specimen_draft(
        ctx, STILL_HUMANOID
        "'head': null, 'limbs': {'leg': {'digits': null}, 'arm': {'digits': null, 'bones': "
        "{'UpperArm': {'aim': [0.05, -1, 0]}, 'LowerArm': {'aim': [-0.05, -1, 0.1]}, 'Hand': {'aim': [0, -1, 0.1]}}}}");
    require_sound_surface(ctx, &made.skin.mesh);
    assert_int_equal(surface_genus(&made.skin.mesh), 0);
}

static void a_limb_that_leaves_the_body_far_from_its_socket_stays_on(context *ctx)
{
    specimen made = specimen_draft(
        ctx, BALL "'flesh': {'hump': {'offset': [0, 0, -1], 'size': 1.5}}, 'limbs': {'sting': "
                  "{'role': 'tail', 'bones': {'Tail': {'length': 0.8, 'radius': 0.02, 'aim': [0, 0, -1]}}}}");
    require_sound_surface(ctx, &made.skin.mesh);
    assert_near(bounds_of(made.skin.mesh.positions, made.skin.mesh.vertex_count).low.z, -0.82, 0.02);
}

static void a_thin_fin_survives_at_any_angle(context *ctx)
{
    for (int degrees = 0; degrees <= 90; degrees += 15) {
        specimen made = specimen_draft(ctx,
                                       BALL "'flesh': {'fin': {'offset': [0, 0, -1], 'size': [0.005, 0.8, 1.5], "
                                            "'turn': [0, 0, %d], 'side': 'left'}}",
                                       degrees);
        require_sound_surface(ctx, &made.skin.mesh);
        vec3 root = v3_add(specimen_joint(ctx, &made, "Hips", NULL, 0), v3(0, 0.1f, 0));
        vec3 across = quat_rotate(quat_from_degrees(v3(0, 0, (float)degrees)), v3(0.1f, 0, 0));
        for (int centimetres = 24; centimetres <= 44; centimetres += 2) {
            vec3 in_fin = v3_step(root, AXIS_Z, -0.01f * (float)centimetres);
            assert_int_equal(surface_crossings(&made.skin.mesh, v3_sub(in_fin, across), v3_add(in_fin, across)), 2);
        }
    }
}

static void require_digits_apart(context *ctx, const specimen *of, const char *const *digits, uint32_t count)
{
    vec3 before = {0};
    for (uint32_t i = 0; i < count; i++) {
        vec3 knuckle = specimen_joint(ctx, of, text_format(ctx, "Left%sDistal", digits[i]), NULL, 0);
        assert_true(surface_holds(&of->skin.mesh, knuckle));
        if (i)
            assert_int_equal(surface_crossings(&of->skin.mesh, before, knuckle), 2);
        before = knuckle;
    }
}

static void fingers_and_toes_survive_a_small_budget(context *ctx)
{
    specimen made =
        specimen_build(ctx, STILL_HUMANOID "'budget': {'triangles': 4000}, 'limbs': {'leg': {'digit_length': 2, "
                                           "'digits': {'BigToe': {'bones': 2}}}}");
    require_digits_apart(ctx, &made, (const char *[]){"Thumb", "Index", "Middle", "Ring", "Little"}, 5);
    require_digits_apart(ctx, &made, (const char *[]){"BigToe", "LongToe", "MiddleToe", "LittleToe"}, 4);
}

static void a_symmetric_file_gives_a_symmetric_shape(context *ctx)
{
    specimen made = specimen_draft(ctx, STILL_HUMANOID "'flesh': {'hollow': {'on': 'Spine', 'offset': [1, 0, 0.3], "
                                                       "'size': 0.5, 'turn': [10, 20, 30], 'carve': true}}");
    const mesh *skin = &made.skin.mesh;
    for (uint32_t v = 0; v < skin->vertex_count; v++) {
        vec3 other = v3_mirror(skin->positions[v]);
        assert_near(v3_distance(skin->positions[nearest_vertex(skin, other)], other), 0, 2e-4);
    }
}

static void flesh_is_mirrored_unless_it_says_not(context *ctx)
{
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        specimen made =
            specimen_draft(ctx, BALL "'flesh': {'hollow': {'offset': [1, 0, 0], 'carve': true, 'side': '%s'}}",
                           mirrored ? "both" : "left");
        vec3 left = v3_add(specimen_joint(ctx, &made, "Hips", NULL, 0), v3(0.16f, 0.1f, 0));
        require_sound_surface(ctx, &made.skin.mesh);
        assert_false(surface_holds(&made.skin.mesh, left));
        assert_true(surface_holds(&made.skin.mesh, v3_mirror(left)) != mirrored);
    }
}

static void height_or_length_scales_the_whole(context *ctx)
{
    specimen tall = specimen_draft(ctx, BALL "'height': 120"), small = specimen_draft(ctx, BALL "'length': 0.02");
    require_sound_surface(ctx, &tall.skin.mesh);
    bounds box = bounds_of(tall.skin.mesh.positions, tall.skin.mesh.vertex_count);
    assert_near(bounds_size(box).y, 120, 0.01);
    assert_near(box.low.y, 0, 1);
    assert_near(bounds_size(bounds_of(small.skin.mesh.positions, small.skin.mesh.vertex_count)).z, 0.02, 1e-5);
}

static const char *random_three(context *ctx, dice *luck, float low, float high)
{
    const char *numbers[3];
    for (uint32_t i = 0; i < 3; i++)
        numbers[i] = text_number(ctx, dice_between(luck, low, high));
    return text_format(ctx, "[%s, %s, %s]", numbers[0], numbers[1], numbers[2]);
}

static const char *random_heap(context *ctx, uint32_t seed, uint32_t budget)
{
    dice luck = dice_for(seed, "heap");
    buffer text = {0};
    buffer_format(ctx, &text, BALL "'budget': {'triangles': %u}, 'flesh': {", budget);
    for (uint32_t i = 0; i < 8; i++) {
        const char *kind = shape_kinds[dice_bits(&luck) % COUNT_OF(shape_kinds)];
        const char *offset = random_three(ctx, &luck, -0.8f, 0.8f), *size = random_three(ctx, &luck, 0.03f, 0.8f);
        const char *turn = random_three(ctx, &luck, -90, 90), *blend = text_number(ctx, dice_between(&luck, 0, 1));
        buffer_format(ctx, &text,
                      "'s%u': {%s, 'offset': %s, 'size': %s, 'turn': %s, 'blend': %s, 'carve': %s, 'side': '%s'},\n", i,
                      kind, offset, size, turn, blend, i % 3 == 1 ? "true" : "false", seed % 2 ? "both" : "left");
    }
    buffer_add_text(ctx, &text, "}");
    return buffer_text(&text);
}

static void random_heaps_of_shapes_are_closed_and_within_budget(context *ctx)
{
    const char *sweep = getenv("SINEW_SWEEP");
    uint32_t count = sweep ? (uint32_t)strtoul(sweep, NULL, 10) : 40, refused = 0;
    for (uint32_t seed = 0; seed < count; seed++) {
        uint32_t budget = 300 + seed * 331 % 2500;
        const char *members = random_heap(ctx, seed, budget);
        built result = build_members(ctx, (sinew_options){.draft = true}, members);
        if (find_finding(&result, "skin.loose")) {
            refused++;
            continue;
        }
        specimen made = specimen_from(ctx, result);
        const char *fault = surface_fault(ctx, &made.skin.mesh);
        if (fault || made.skin.mesh.triangle_count > budget)
            fail_msg("%s, in:\n%s", fault ? fault : "over budget", file_text(ctx, members));
    }
    assert_between(refused, 0, count / 4.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_shape_adds_or_carves_and_the_skin_stays_closed),
        TEST(a_shape_has_the_volume_that_its_sizes_give),
        TEST(the_budget_is_met_and_used),
        TEST(carving_may_tunnel_through_but_leaves_no_bubble),
        TEST(carving_the_body_away_or_in_two_is_refused_at_the_carver),
        TEST(limbs_that_nearly_touch_do_not_web),
        TEST(legs_side_by_side_stay_two),
        TEST(a_hand_that_hangs_against_a_thigh_does_not_grow_into_it),
        TEST(a_limb_that_leaves_the_body_far_from_its_socket_stays_on),
        TEST(a_thin_fin_survives_at_any_angle),
        TEST(fingers_and_toes_survive_a_small_budget),
        TEST(a_symmetric_file_gives_a_symmetric_shape),
        TEST(flesh_is_mirrored_unless_it_says_not),
        TEST(height_or_length_scales_the_whole),
        TEST(random_heaps_of_shapes_are_closed_and_within_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
