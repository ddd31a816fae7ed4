#include "base/maths.h"
#include "base/random.h"
#include "support/testing.h"

enum { SAMPLES = 50000, TURNS = 2000 };

/* Within one step of a float, or `floor` near zero. */
static void assert_last_bit(float actual, double wanted, double floor)
{
    assert_near(actual, wanted, fabs(wanted) * 1.2e-7 + floor);
}

static vec3 any_vector(dice *luck)
{
    float x = dice_between(luck, -1, 1), y = dice_between(luck, -1, 1), z = dice_between(luck, -1, 1);
    return v3(x, y, z);
}

static quat any_turn(dice *luck)
{
    vec3 axis = v3_unit(any_vector(luck));
    return quat_about(axis, dice_between(luck, -2 * PI, 2 * PI));
}

#define assert_same_point(a, b) assert_near(v3_distance(a, b), 0, 1e-5)
#define assert_same_turn(a, b) assert_near(quat_angle(a, b), 0, 1e-5)

static void sine_and_cosine_match_libm_to_the_last_bit(context *ctx)
{
    (void)ctx;
    dice luck = dice_for(1, "angles");
    for (uint32_t i = 0; i < SAMPLES; i++) {
        float x = dice_between(&luck, -1, 1) * (i % 2 ? 7.0f : 10000.0f);
        assert_last_bit(sine(x), sin((double)x), 1e-11);
        assert_last_bit(cosine(x), cos((double)x), 1e-11);
    }
    assert_near(sine(0), 0, 0);
    assert_near(cosine(0), 1, 0);
}

static void arc_tangent_and_arc_cosine_match_libm_in_every_quadrant(context *ctx)
{
    (void)ctx;
    dice luck = dice_for(1, "ratios");
    for (uint32_t i = 0; i < SAMPLES; i++) {
        vec3 p = v3_mul(any_vector(&luck), v3(i % 3 ? 1 : 1e-9f, i % 5 ? 1 : 1e9f, 1));
        assert_last_bit(arc_tangent(p.y, p.x), atan2((double)p.y, (double)p.x), 0);
        assert_last_bit(arc_cosine(p.z), acos((double)p.z), 1e-7);
    }
    assert_near(arc_tangent(0, 0), 0, 0);
    assert_near(arc_cosine(1.5f), 0, 0);
    assert_near(arc_cosine(-1.5f), PI, 0);
}

static void exponential_logarithm_and_power_match_libm_and_stay_finite(context *ctx)
{
    (void)ctx;
    dice luck = dice_for(1, "growth");
    for (uint32_t i = 0; i < SAMPLES; i++) {
        float x = dice_between(&luck, -80, 80), grown = exponential(x), exponent = dice_between(&luck, -1, 1);
        assert_last_bit(grown, exp((double)x), 0);
        assert_last_bit(logarithm(grown), log((double)grown), 0);
        assert_last_bit(power(grown, exponent), pow((double)grown, (double)exponent), 0);
    }
    assert_between(exponential(1e9f), 1e38, 3.4e38);
    assert_near(exponential(-1e9f), 0, 0);
    assert_near(logarithm(0), -FAR, 0);
    assert_near(power(-2, 2), 0, 0);
}

static void smoothstep_runs_either_way_and_is_level_outside(context *ctx)
{
    (void)ctx;
    assert_near(smoothstep(1, 3, 0), 0, 0);
    assert_near(smoothstep(1, 3, 1.5f), 0.15625, 0);
    assert_near(smoothstep(3, 1, 0), 1, 0);
}

static void turns_are_right_handed_and_multiply_right_to_left(context *ctx)
{
    (void)ctx;
    quat about_z = quat_about(AXIS_Z, PI / 2), about_x = quat_about(AXIS_X, PI / 2);
    assert_same_point(quat_rotate(about_z, AXIS_X), AXIS_Y);
    assert_same_point(quat_rotate(quat_mul(about_x, about_z), AXIS_X), AXIS_Z);
    assert_same_turn(quat_carry(about_z, about_x), quat_about(AXIS_Y, PI / 2));
}

static void a_turn_survives_every_change_of_form(context *ctx)
{
    (void)ctx;
    dice luck = dice_for(1, "forms");
    for (uint32_t i = 0; i < TURNS; i++) {
        quat turn = any_turn(&luck);
        vec3 p = any_vector(&luck);
        affine frame = affine_from(turn, v3(0, 0, 0));
        assert_same_point(affine_point(&frame, p), quat_rotate(turn, p));
        assert_same_turn(quat_from_axes(frame.x, frame.y, frame.z), turn);
        assert_same_turn(quat_from_vector(quat_to_vector(turn)), turn);
        assert_between(v3_length(quat_to_vector(turn)), 0, PI + 1e-6);
        assert_same_point(quat_rotate(quat_mirror(turn), v3_mirror(p)), v3_mirror(quat_rotate(turn, p)));
    }
}

static void the_turn_between_two_directions_is_the_shortest_even_when_they_are_opposite(context *ctx)
{
    (void)ctx;
    dice luck = dice_for(1, "between");
    for (uint32_t i = 0; i < TURNS; i++) {
        vec3 from = v3_unit(any_vector(&luck)), to = i % 4 ? v3_unit(any_vector(&luck)) : v3_scale(from, -1);
        quat turn = quat_between(from, to);
        assert_same_point(quat_rotate(turn, from), to);
        assert_near(quat_angle(NO_TURN, turn), v3_angle(from, to), 1e-4);
        assert_near(v3_dot(v3_perpendicular(from), from), 0, 1e-6);
    }
}

static void slerp_goes_the_short_way_at_a_steady_rate_and_twist_leaves_a_pure_swing(context *ctx)
{
    (void)ctx;
    dice luck = dice_for(1, "slerp");
    for (uint32_t i = 0; i < TURNS; i++) {
        quat a = any_turn(&luck), b = any_turn(&luck), quarter = quat_slerp(a, b, 0.25f);
        assert_near(quat_angle(a, quarter), quat_angle(a, b) / 4, 1e-5);
        assert_near(quat_angle(quarter, b), quat_angle(a, b) * 3 / 4, 1e-5);
        assert_near(quat_mul(a, quat_inverse(quat_twist(a, AXIS_Y))).y, 0, 1e-5);
    }
}

static void affine_maps_compose_and_invert(context *ctx)
{
    (void)ctx;
    dice luck = dice_for(1, "affine");
    for (uint32_t i = 0; i < TURNS; i++) {
        vec3 origin = any_vector(&luck), p = any_vector(&luck);
        affine rigid = affine_from(any_turn(&luck), origin), shear = {{2, 0, 0}, {0.5f, 1, 0}, {0, 0, -1}, {1, 0, 0}};
        affine both = affine_mul(&rigid, &shear), inverse = affine_inverse(&both), mirrored = affine_mirror(&both);
        assert_same_point(affine_point(&both, p), affine_point(&rigid, affine_point(&shear, p)));
        assert_same_point(affine_point(&inverse, affine_point(&both, p)), p);
        assert_same_point(affine_local(&rigid, affine_point(&rigid, p)), p);
        assert_same_point(affine_point(&mirrored, p), v3_mirror(affine_point(&both, p)));
    }
    assert_near(v3_length(affine_inverse(&(affine){AXIS_X, AXIS_X, AXIS_Y, AXIS_Z}).x), 0, 0);
}

static void segments_and_bounds_handle_their_ends(context *ctx)
{
    (void)ctx;
    const vec3 points[] = {{0, 0, 0}, {4, 0, 0}, {1, 2, -3}};
    assert_near(segment_share(points[0], points[1], points[2]), 0.25, 0);
    assert_near(segment_share(points[0], points[1], v3(9, 0, 0)), 1, 0);
    assert_near(segment_share(points[0], points[0], points[2]), 0, 0);
    assert_same_point(bounds_size(bounds_of(points, 3)), v3(4, 2, 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sine_and_cosine_match_libm_to_the_last_bit),
        TEST(arc_tangent_and_arc_cosine_match_libm_in_every_quadrant),
        TEST(exponential_logarithm_and_power_match_libm_and_stay_finite),
        TEST(smoothstep_runs_either_way_and_is_level_outside),
        TEST(turns_are_right_handed_and_multiply_right_to_left),
        TEST(a_turn_survives_every_change_of_form),
        TEST(the_turn_between_two_directions_is_the_shortest_even_when_they_are_opposite),
        TEST(slerp_goes_the_short_way_at_a_steady_rate_and_twist_leaves_a_pure_swing),
        TEST(affine_maps_compose_and_invert),
        TEST(segments_and_bounds_handle_their_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
