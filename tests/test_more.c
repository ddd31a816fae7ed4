/* Bones that no clip has: following, waves, keys and the defaults. */
#include "support/specimen.h"

#define FIGURE \
    "'extends': 'humanoid', 'budget': {'triangles': 2500}, 'head': {'eyes': null, 'flesh': null, 'mouth': null}, "
#define LIMBS "'arm': {'digits': null}, 'leg': {'digits': null}, "
#define RIB_ARMS                                                                                                \
    "'rib': {'like': 'arm', 'on': 'Spine', 'offset': [0.7, 0, 0.5], 'scale': 0.5, 'bones': {'Shoulder': null, " \
    "'UpperArm': {'aim': [1, -0.3, 0.8]}, 'LowerArm': {'aim': [0.6, -0.3, 1]}, 'Hand': {'aim': null}}}, "
#define TAIL_AND_EARS                                                                                                  \
    "'tail': {'role': 'tail', 'offset': [0, 0, -0.7], 'bones': {'Tail': {'length': 1.3, 'radius': 0.03, 'split': 6, "  \
    "'aim': [0, -0.5, -1]}}}, "                                                                                        \
    "'ear': {'role': 'tail', 'side': 'both', 'name': 'Ear', 'on': 'Head', 'offset': [0.8, 0.3, 0], 'bones': {'Flap': " \
    "{'length': 0.15, 'radius': "                                                                                      \
    "0.015, 'aim': [1, 0.5, 0]}}}"
#define NO_USUAL_CLIPS "'idle': null, 'walk': null, 'run': null, 'attack': null, 'hit': null, 'death': null"

/* The rib arms stand well clear of the body, so that nothing but the table moves them. */
static const char *const tabled = FIGURE "'limbs': {" LIMBS RIB_ARMS "}, 'motion': {'more': 'table.jsonc', "
                                         "'stance': {'extra_arm.raise': [60, 45, 0], 'arm.raise': [0, 60, 0]},"
                                         "'clips': {" NO_USUAL_CLIPS ", 'own': {'use': 'clip.jsonc', 'frames': 60}}}";

static specimen with_table(context *ctx, const char *clip, const char *bones)
{
    write_beside(ctx, "clip.jsonc", text_format(ctx, "'frames': 60, %s", clip));
    write_beside(ctx, "table.jsonc", text_format(ctx, "'bones': {%s}", bones));
    return specimen_build(ctx, "%s", tabled);
}

static quat world_turn(context *ctx, const specimen *of, const char *bone, const char *clip, float frame)
{
    affine placed = specimen_pose(ctx, of, clip, frame)[specimen_node(of, bone)];
    return quat_from_axes(placed.x, placed.y, placed.z);
}

/* About the world's axes, since frame 0. */
static vec3 degrees_turned(context *ctx, const specimen *of, const char *bone, float frame)
{
    quat turn = quat_mul(world_turn(ctx, of, bone, "own", frame), quat_inverse(world_turn(ctx, of, bone, "own", 0)));
    return v3_scale(quat_to_vector(turn), 1 / DEGREE);
}

static void a_bad_table_is_refused_in_its_own_file(context *ctx)
{
    static const char *const cases[][3] = {
        {"^'RibHnd': {}", "name.unknown", "did you mean \"RibHand\""},
        {"'RibHand': {'follow': ^'Hnd'}", "name.unknown", "did you mean \"Hand\""},
        {"'RibHand': {'keys': {^'owm': [[0, 0]]}}", "name.unknown", "did you mean \"own\""},
        {"^'Hand': {}", "more.shared_bone", "a layer or a manner"},
        {"'RibHand': {'follow': ^'RibHand'}", "more.circle", "follow a bone that clips move"},
        {"'RibUpperArm': {'follow': 'RibHand'},\n'RibHand': {'follow': ^'RibUpperArm'}", "more.circle",
         "LeftRibUpperArm follows LeftRibHand follows"},
        {"'RibHand': {'keys': {'own': [[9, 0], ^[3, 5]]}}", "clip.key_order", "put the keys in order"},
        {"'RibHand': {'keys': {'own': [[9, 0], ^[61, 5]]}}", "clip.key_range", "use frames 0 to 60"},
        {"'RibHand': {'right_keys': {'maul': [^[35, 5]]}}", "clip.key_range", "use frames 0 to 34"},
        {"'RibHand': {'waves': {'own': [^[2.5, 0, 5]]}}", "clip.wave", "whole number"}};
    write_beside(ctx, "clip.jsonc", "'frames': 60");
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        require_refusal_in(ctx, tabled, "table.jsonc", text_format(ctx, "'bones': {%s}", cases[i][0]), cases[i][1],
                           cases[i][2]);
}

static void a_follower_takes_its_share_late_about_the_same_world_axis(context *ctx)
{
    specimen made = with_table(ctx, "'keys': {'left_arm.raise': [[5, 0, 0, 0], [20, -30, 0, 0], [40, 0, 0, 0]]}",
                               "'RibUpperArm': {'follow': {'bone': 'UpperArm', 'share': 0.5, 'delay': 7}}");
    for (int frame = 10; frame <= 30; frame += 5) {
        vec3 led = degrees_turned(ctx, &made, "LeftUpperArm", (float)frame),
             followed = degrees_turned(ctx, &made, "LeftRibUpperArm", (float)frame + 7);
        assert_true(v3_length(led) > 5);
        assert_near(v3_distance(followed, v3_scale(led, 0.5f)), 0, 0.1 * v3_length(led));
        assert_near(v3_length(degrees_turned(ctx, &made, "RightRibUpperArm", (float)frame + 7)), 0, 0.1);
    }
    assert_near(v3_length(degrees_turned(ctx, &made, "LeftRibUpperArm", 12)), 0, 0.1);
}

static void following_and_delayed_keys_run_through_a_loop_s_seam(context *ctx)
{
    specimen made = with_table(
        ctx, "'loop': true, 'hold': {'arm.bend': 30}, 'waves': {'arm.bend': [[1, 0.25, 20]]}",
        "'RibLowerArm': {'follow': {'bone': 'LowerArm', 'delay': 8.5}},"
        "'RibHand': {'keys': {'own': [[10, 0, 0, 0], [30, 20, 0, 0], [50, 0, 0, 0]]}, 'right_delay': {'own': 22}}");
    static const char *const bones[] = {"LeftRibLowerArm", "RightRibHand"};
    for (uint32_t i = 0; i < COUNT_OF(bones); i++) {
        quat seam = specimen_turn(ctx, &made, bones[i], "own", 0);
        float before = quat_angle(specimen_turn(ctx, &made, bones[i], "own", 59), seam) / DEGREE;
        assert_between(before, 0.3, 3);
        assert_near(quat_angle(specimen_turn(ctx, &made, bones[i], "own", 1), seam) / DEGREE, before, 0.2);
        assert_near(quat_angle(specimen_turn(ctx, &made, bones[i], "own", 60), seam), 0, 1e-3);
    }
}

static void waves_make_whole_cycles_a_loop(context *ctx)
{
    specimen made = with_table(ctx, "'loop': true", "'RibUpperArm': {'waves': {'own': [[3, 0.25, 10, 0, 0]]}}");
    for (int frame = 0; frame <= 60; frame++)
        assert_near(degrees_turned(ctx, &made, "LeftRibUpperArm", (float)frame).x,
                    10 * sine(2 * PI * 3 * (float)frame / 60), 0.2);
}

static void keys_are_mirrored_delayed_or_the_right_s_own(context *ctx)
{
    static const char *const rights[] = {"", "'right_delay': {'own': 12}",
                                         "'right_keys': {'own': [[0, 0, 0, 0], [40, 0, 9, 0]]}"};
    static const vec3 wanted[] = {{0, -15, 0}, {0, -15, 0}, {0, -9, 0}};
    static const float frames[] = {20, 32, 40};
    for (uint32_t i = 0; i < COUNT_OF(rights); i++) {
        specimen made = with_table(
            ctx, "",
            text_format(ctx, "'RibUpperArm': {'keys': {'own': [[10, 0, 0, 0], [20, 0, 15, 0], [30, 0, 0, 0]]}, %s}",
                        rights[i]));
        assert_near(v3_distance(degrees_turned(ctx, &made, "LeftRibUpperArm", 20), v3(0, 15, 0)), 0, 0.2);
        assert_near(v3_distance(degrees_turned(ctx, &made, "RightRibUpperArm", frames[i]), wanted[i]), 0, 0.2);
    }
}

static float widest_turn(context *ctx, const specimen *of, const char *bone, const char *clip)
{
    float widest = 0;
    quat first = specimen_turn(ctx, of, bone, clip, 0);
    for (uint32_t f = 1; f <= specimen_last_frame(of, clip); f++)
        widest = greater(widest, quat_angle(first, specimen_turn(ctx, of, bone, clip, (float)f)) / DEGREE);
    return widest;
}

static void with_no_table_arms_tails_and_ears_move_in_every_clip_and_clear_the_floor(context *ctx)
{
    static const char *const bones[] = {"LeftRibUpperArm", "RightRibLowerArm", "LeftRibHand", "Tail1",
                                        "Tail6",           "LeftEarFlap",      "RightEarFlap"};
    specimen made = specimen_build(ctx, FIGURE "'limbs': {" LIMBS RIB_ARMS TAIL_AND_EARS "}");
    for (const scene_animation *clip = made.scene->animations;
         clip < made.scene->animations + made.scene->animation_count; clip++) {
        for (uint32_t i = 0; i < COUNT_OF(bones); i++)
            if (widest_turn(ctx, &made, bones[i], clip->name) < 1)
                fail_msg("%s hardly moves in %s", bones[i], clip->name);
        for (uint32_t f = 0; f <= specimen_last_frame(&made, clip->name); f += 2) {
            mesh posed = specimen_deform(ctx, &made, &made.skin, specimen_pose(ctx, &made, clip->name, (float)f));
            float lowest = bounds_of(posed.positions, posed.vertex_count).low.y;
            if (lowest < -0.02f)
                fail_msg("the skin is %g m under the floor in frame %u of %s", -lowest, f, clip->name);
        }
    }
}

/* In a fall, every limb is part of the weight. */
static bool falls(const scene_animation *clip)
{
    return !strcmp(clip->name, "death");
}

static void a_table_never_moves_a_shared_bone(context *ctx)
{
    static const char *const body =
        FIGURE "'limbs': {" LIMBS RIB_ARMS TAIL_AND_EARS "}, 'motion': {'more': 'table.jsonc'}";
    write_beside(ctx, "table.jsonc", "");
    specimen calm = specimen_build(ctx, "%s", body);
    write_beside(
        ctx, "table.jsonc",
        "'bones': {'RibUpperArm': {'follow': {'bone': 'UpperLeg', 'share': -2}}, 'Tail': {'follow': 'UpperArm'}}");
    specimen wild = specimen_build(ctx, "%s", body);
    uint32_t moved = 0;
    for (const scene_animation *clip = calm.scene->animations;
         clip < calm.scene->animations + calm.scene->animation_count; clip++) {
        for (uint32_t f = 0; !falls(clip) && f <= specimen_last_frame(&calm, clip->name); f++) {
            const affine *a = specimen_pose(ctx, &calm, clip->name, (float)f),
                         *b = specimen_pose(ctx, &wild, clip->name, (float)f);
            for (uint32_t n = 0; n < calm.scene->skins->joint_count; n++) {
                const char *name = calm.scene->nodes[n].name;
                float apart = v3_distance(a[n].origin, b[n].origin) + v3_distance(a[n].y, b[n].y);
                if (apart > 1e-5f && !strstr(name, "Rib") && !strstr(name, "Tail"))
                    fail_msg("%s differs by %g in frame %u of %s", name, apart, f, clip->name);
                moved += apart > 0.1f;
            }
        }
    }
    assert_true(moved > 100);
}

static void extra_limbs_leave_the_shared_bones_as_they_were(context *ctx)
{
    specimen plain = specimen_build(ctx, FIGURE "'limbs': {" LIMBS "}"),
             extra = specimen_build(ctx, FIGURE "'limbs': {" LIMBS RIB_ARMS TAIL_AND_EARS "}");
    for (const scene_animation *clip = plain.scene->animations;
         clip < plain.scene->animations + plain.scene->animation_count; clip++) {
        assert_near(specimen_clip(&extra, clip->name)->end, clip->end, 0);
        for (uint32_t f = 0; !falls(clip) && f <= specimen_last_frame(&plain, clip->name); f++) {
            const affine *a = specimen_pose(ctx, &plain, clip->name, (float)f),
                         *b = specimen_pose(ctx, &extra, clip->name, (float)f);
            /* The two differ in their triangles and their centres of mass, and the solve measures both. A knee that is
             * nearly straight magnifies that. */
            for (uint32_t n = 0; n < plain.scene->skins->joint_count; n++) {
                float apart = v3_distance(a[n].origin, b[specimen_node(&extra, plain.scene->nodes[n].name)].origin);
                if (apart > (strstr(plain.scene->nodes[n].name, "LowerLeg") ? 0.08f : 0.04f))
                    fail_msg("%s moves %g m in frame %u of %s", plain.scene->nodes[n].name, apart, f, clip->name);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_bad_table_is_refused_in_its_own_file),
        TEST(a_follower_takes_its_share_late_about_the_same_world_axis),
        TEST(following_and_delayed_keys_run_through_a_loop_s_seam),
        TEST(waves_make_whole_cycles_a_loop),
        TEST(keys_are_mirrored_delayed_or_the_right_s_own),
        TEST(with_no_table_arms_tails_and_ears_move_in_every_clip_and_clear_the_floor),
        TEST(a_table_never_moves_a_shared_bone),
        TEST(extra_limbs_leave_the_shared_bones_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
