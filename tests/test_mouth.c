/* Mouths, teeth, eyes and both kinds of head. */
#include "geom/adjacency.h"
#include "support/specimen.h"
#include "support/surfaces.h"

#define HEAD "'budget': {'triangles': 2000}, 'head': {'size': 0.1, "
#define STILL_HUMANOID "'extends': 'humanoid', 'budget': {'triangles': 4000}, "

static const char *const rows_of_teeth[] = {
    "'upper_teeth': {'count': 12}, 'lower_teeth': {'count': 10}",
    "'upper_teeth': {'count': 6, 'size': 2, 'lean': 20, 'uneven': 0.5}, 'lower_teeth': {'count': 6, 'size': 2, 'lean': "
    "20}",
    "'upper_teeth': {'count': 13, 'pattern': ['incisor', 'fang', 'molar'], 'reach': 1}, "
    "'lower_teeth': {'count': 4, 'pattern': 'molar', 'size': 3, 'reach': 1}, 'lips': 0"};

/* Both ends of the range in the refusal must build. */
static void require_working_range(context *ctx, const char *before, const char *bad, const char *after,
                                  const char *code, const char *key)
{
    sinew_finding found =
        require_refusal(ctx, text_format(ctx, HEAD "'mouth': {%s^%s%s}}", before, bad, after), code, key);
    const char *middle = strstr(strstr(found.message, "; use "), " to "), *low = middle,
               *high = middle + strlen(" to ");
    while (low[-1] != ' ')
        low--;
    const char *ends[] = {text_copy(ctx, low, (size_t)(middle - low)), text_copy(ctx, high, strcspn(high, ", "))};
    for (uint32_t i = 0; i < COUNT_OF(ends); i++) {
        specimen made = specimen_build(ctx, HEAD "'mouth': {%s%s%s}}", before, ends[i], after);
        require_sound_surface(ctx, &made.skin.mesh);
    }
}

static void a_plane_that_misses_the_head_gets_heights_that_work(context *ctx)
{
    require_working_range(ctx, "'height': ", "-3", "", "mouth.misses_head", "height");
    require_working_range(ctx, "'tilt': 10, 'height': ", "5", "", "mouth.misses_head", "height");
}

static void an_opening_past_the_hinge_gets_depths_that_work(context *ctx)
{
    require_working_range(ctx, "'hinge_depth': 0.08, 'opening_depth': ", "0.09", "", "mouth.opening",
                          "past hinge_depth");
    require_working_range(ctx, "'opening_depth': ", "0.001", "", "mouth.opening", "opening_depth");
}

static void a_hinge_behind_the_skull_gets_depths_that_work(context *ctx)
{
    require_working_range(ctx, "'hinge_depth': ", "0.5", "", "mouth.hinge", "behind the skull");
    require_working_range(ctx, "'hinge_depth': ", "0.003", "", "mouth.hinge", "hinge_depth");
}

static void a_hinge_s_range_allows_for_the_opening(context *ctx)
{
    require_working_range(ctx, "'opening_depth': 0.06, 'hinge_depth': ", "0.5", "", "mouth.hinge", "behind the skull");
    require_working_range(ctx, "'opening_depth': 0.012, 'hinge_depth': ", "0.5", "", "mouth.hinge", "behind the skull");
}

static void more_teeth_than_fit_get_a_count_that_works(context *ctx)
{
    require_working_range(ctx, "'upper_teeth': {'count': ", "200", "}", "mouth.teeth", "count");
    require_working_range(ctx, "'lower_teeth': {'reach': 0.2, 'count': ", "40", "}", "mouth.teeth", "count");
}

static mesh at_jaw(context *ctx, const specimen *of, const shell *part, float jaw)
{
    return specimen_deform(ctx, of, part, specimen_pose(ctx, of, "jaw_open", 30 * jaw));
}

static void upper_teeth_stay_while_lower_teeth_and_tongue_follow_the_jaw(context *ctx)
{
    specimen made = specimen_build(ctx, HEAD "'mouth': {'gape': 40, %s}}", rows_of_teeth[0]);
    uint32_t jaw = specimen_node(&made, "Jaw"), stayed = 0, followed = 0;
    affine shut_jaw = specimen_pose(ctx, &made, "jaw_open", 0)[jaw],
           open_jaw = specimen_pose(ctx, &made, "jaw_open", 30)[jaw];
    assert_near(v3_angle(shut_jaw.y, open_jaw.y) / DEGREE, 40, 0.1);
    assert_true(open_jaw.y.y < shut_jaw.y.y);
    mesh shut = at_jaw(ctx, &made, &made.pieces, 0), open = at_jaw(ctx, &made, &made.pieces, 1);
    const uint32_t *parts = mesh_parts(ctx, &shut);
    for (uint32_t v = 0; v < shut.vertex_count; v++) {
        bool stays = v3_distance(shut.positions[v], open.positions[v]) < 1e-6f;
        bool follows =
            v3_distance(affine_local(&shut_jaw, shut.positions[v]), affine_local(&open_jaw, open.positions[v])) < 1e-6f;
        assert_true(stays != follows);
        stayed += stays && parts[v] == v;
        followed += follows && parts[v] == v;
    }
    assert_int_equal(stayed, 12);
    assert_int_equal(followed, 10);
    shut = at_jaw(ctx, &made, &made.tongue, 0);
    open = at_jaw(ctx, &made, &made.tongue, 1);
    for (uint32_t v = 0; v < shut.vertex_count; v++) {
        assert_near(specimen_share(&made, &made.tongue, v, "Head"), 0, 0);
        assert_near(v3_distance(affine_local(&shut_jaw, shut.positions[v]), affine_local(&open_jaw, open.positions[v])),
                    0, 0.01);
    }
}

/* From a point in a shut mouth or in flesh, there is skin in the way whichever way one looks. */
static bool is_hidden(const mesh *skin, vec3 point)
{
    static const vec3 ways[] = {{1, 0.13f, 0.1f}, {-1, 0.13f, 0.1f}, {0.02f, 1, 0.3f}, {0.02f, -1, 0.3f},
                                {0.03f, 0.2f, 1}, {0.7f, -0.2f, 1},  {-0.7f, -0.2f, 1}};
    for (uint32_t i = 0; i < COUNT_OF(ways); i++)
        if (!surface_crossings(skin, point, v3_add(point, ways[i])))
            return false;
    return true;
}

static uint32_t count_showing(context *ctx, const specimen *of, const shell *part)
{
    mesh skin = at_jaw(ctx, of, &of->skin, 0), inner = at_jaw(ctx, of, part, 0);
    uint32_t count = 0;
    for (uint32_t v = 0; v < inner.vertex_count; v++)
        count += !is_hidden(&skin, inner.positions[v]);
    return count;
}

static void shut_teeth_and_tongue_pierce_no_lip_or_cheek(context *ctx)
{
    static const char *const muzzles[] = {"", "'offset': [0, -0.3, 1.6], 'size': [0.4, 0.3, 0.5]"};
    for (uint32_t i = 0; i < 2 * COUNT_OF(rows_of_teeth); i++) {
        specimen made =
            specimen_build(ctx, HEAD "'muzzle': {%s}, 'mouth': {%s}}", muzzles[i % 2], rows_of_teeth[i / 2]);
        uint32_t showing = count_showing(ctx, &made, &made.pieces) + count_showing(ctx, &made, &made.tongue);
        if (showing)
            fail_msg("%u vertices show with the muzzle {%s} and %s", showing, muzzles[i % 2], rows_of_teeth[i / 2]);
    }
}

static void tusks_show(context *ctx)
{
    specimen made = specimen_build(ctx, HEAD "'mouth': {'lower_teeth': {'count': 2, 'pattern': 'tusk'}}}");
    assert_true(count_showing(ctx, &made, &made.pieces) > made.pieces.mesh.vertex_count / 3);
}

static void cheeks_stretch_smoothly_and_stay_whole(context *ctx)
{
    specimen made = specimen_build(ctx, HEAD "'mouth': {'hinge_depth': 0.1, 'opening_depth': 0.04}}");
    mesh open = at_jaw(ctx, &made, &made.skin, 1);
    require_sound_surface(ctx, &open);
    affine jaw = specimen_pose(ctx, &made, "jaw_open", 15)[specimen_node(&made, "Jaw")];
    vec3 behind_corner = v3_step(jaw.origin, jaw.y, 0.04f), between_lips = v3_step(jaw.origin, jaw.y, 0.085f);
    assert_int_equal(surface_crossings(&open, behind_corner, v3_add(behind_corner, AXIS_X)), 2);
    assert_int_equal(surface_crossings(&open, between_lips, v3_add(between_lips, AXIS_X)), 0);
    assert_null(find_finding(&made.built, "skin.stretch"));
}

static void a_lower_muzzle_tilts_the_plane_unless_the_file_sets_it(context *ctx)
{
    static const char *const heads[] = {"'muzzle': {'offset': [0, 0, 0.8]}, 'mouth': {}",
                                        "'muzzle': {'offset': [0, -0.8, 0.5]}, 'mouth': {}",
                                        "'muzzle': {'offset': [0, -0.8, 0.5]}, 'mouth': {'tilt': -5}"};
    float tilts[COUNT_OF(heads)];
    for (uint32_t i = 0; i < COUNT_OF(heads); i++) {
        specimen made = specimen_build(ctx, HEAD "%s}", heads[i]);
        vec3 along = specimen_pose(ctx, &made, "jaw_open", 0)[specimen_node(&made, "Jaw")].y;
        tilts[i] = arc_tangent(-along.y, along.z) / DEGREE;
    }
    assert_near(tilts[0], 0, 0.1);
    assert_between(tilts[1], 5, 30);
    assert_near(tilts[2], -5, 0.1);
}

static void the_plane_cuts_no_chest_or_arm(context *ctx)
{
    /* The head hangs before the chest, so the plane runs on through the trunk and both arms. */
    specimen made = specimen_draft(ctx, STILL_HUMANOID "'spine': {'Neck': {'length': 0.3, 'aim': [0, -0.45, 1]}}");
    require_sound_surface(ctx, &made.skin.mesh);
    float hinge = specimen_joint(ctx, &made, "Jaw", NULL, 0).z;
    uint32_t moved = 0;
    for (uint32_t v = 0; v < made.skin.mesh.vertex_count; v++) {
        vec3 point = made.skin.mesh.positions[v];
        bool has_jaw = specimen_share(&made, &made.skin, v, "Jaw") > 0;
        assert_false(has_jaw && (point.z < hinge - 0.05f || fabsf(point.x) > 0.1f));
        moved += has_jaw;
    }
    assert_true(moved > 20);
}

static void a_creature_may_have_no_mouth(context *ctx)
{
    specimen made = specimen_draft(ctx, STILL_HUMANOID "'head': {'mouth': null, 'eyes': null}");
    require_sound_surface(ctx, &made.skin.mesh);
    assert_int_equal(scene_find_node(made.scene, "Jaw"), NONE);
    assert_null(made.tongue.source);
    assert_null(made.pieces.source);
}

static void several_heads_have_a_mouth_each(context *ctx)
{
    static const char *const jaws[] = {"Jaw", "LeftSideJaw", "RightSideJaw"};
    specimen made = specimen_build(
        ctx,
        "'extends': 'humanoid', 'budget': {'triangles': 7000}, 'heads': {'side': {'like': 'head', 'on': 'UpperChest', "
        "'offset': [0.9, 0, 0], 'neck': {'Neck': {'length': 0.2, 'radius': 0.04, 'aim': [0.8, 1, 0.2]}}}},"
        "'motion': {'clips': {'attack': 'bite', 'walk': null, 'run': null, 'hit': null, 'death': null}}");
    require_sound_surface(ctx, &made.skin.mesh);
    assert_int_equal(json_get(made.manifest, "jaws")->count, 3);
    for (uint32_t i = 0; i < COUNT_OF(jaws); i++) {
        uint32_t held = 0;
        float widest = 0;
        for (uint32_t v = 0; v < made.skin.mesh.vertex_count; v++)
            held += text_equal(specimen_bone_of(&made, &made.skin, v, 0), jaws[i]);
        for (uint32_t f = 0; f < specimen_last_frame(&made, "attack"); f++)
            widest = greater(widest, quat_angle(specimen_turn(ctx, &made, jaws[i], "attack", 0),
                                                specimen_turn(ctx, &made, jaws[i], "attack", (float)f)));
        assert_true(held > 40);
        assert_true(widest > 15 * DEGREE);
    }
}

static void heights_can_be_measured_from_the_mouth(context *ctx)
{
    specimen made = specimen_build(ctx, HEAD "'mouth': {'tilt': 0}}, 'heights_from': 'mouth',"
                                             "'flesh': {'whisker': {'at': [0.1, 0.06, 0], 'size': [1, 0.1, 0.1]}}");
    vec3 tip = made.skin.mesh.positions[nearest_vertex(&made.skin.mesh, v3(100, 0, 0))];
    assert_near(tip.y - specimen_joint(ctx, &made, "Jaw", NULL, 0).y, 0.06, 0.005);
    require_refusal(ctx, "'spine': {'Hips': {}}, 'heights_from': ^'mouth'", "head.missing", "add one");
}

static void any_number_of_eyes_sit_in_sockets(context *ctx)
{
    specimen made = specimen_draft(
        ctx, HEAD "'eyes': {'low': {}, 'high': {'toward': [0.8, 0.5, 0.6]}, 'middle': {'toward': [0, 0.6, 1]}}}");
    assert_int_equal(number_at(ctx, made.manifest, "pieces"), 5);
    const mesh *eyes = &made.pieces.mesh;
    uint32_t *parts = mesh_parts(ctx, eyes), *seen = NEW(ctx, uint32_t, eyes->vertex_count),
             *sunk = NEW(ctx, uint32_t, eyes->vertex_count);
    for (uint32_t v = 0; v < eyes->vertex_count; v++)
        (surface_holds(&made.skin.mesh, eyes->positions[v]) ? sunk : seen)[parts[v]]++;
    for (uint32_t v = 0; v < eyes->vertex_count; v++)
        assert_true(seen[parts[v]] > 0 && sunk[parts[v]] > 0);
}

static void a_ridge_thickens_the_neck_s_seam(context *ctx)
{
    double volumes[2];
    for (int ridged = 0; ridged < 2; ridged++) {
        specimen made = specimen_draft(ctx, "'spine': {'Hips': {'radius': 0.1}, 'Neck': {}}, 'head': {'ridge': %s}",
                                       ridged ? "0.4" : "0");
        require_sound_surface(ctx, &made.skin.mesh);
        volumes[ridged] = surface_volume(&made.skin.mesh);
    }
    assert_between(volumes[1] - volumes[0], 0.0001, 0.0006);
}

static void a_head_file_has_only_jaw_open_from_shut_to_wide(context *ctx)
{
    specimen made = specimen_build(ctx, HEAD "'mouth': {'gape': 30}}");
    assert_int_equal(made.scene->animation_count, 1);
    assert_near(specimen_clip(&made, "jaw_open")->end, 1, 1e-6);
    assert_near(v3_length(specimen_joint(ctx, &made, "Head", "jaw_open", 12)), 0, 1e-6);
    for (int frame = 0; frame <= 30; frame += 6)
        assert_near(quat_angle(specimen_turn(ctx, &made, "Jaw", "jaw_open", 0),
                               specimen_turn(ctx, &made, "Jaw", "jaw_open", (float)frame)) /
                        DEGREE,
                    frame, 0.1);
}

static void a_body_has_either_a_head_socket_or_a_bench_block(context *ctx)
{
    specimen socketed = specimen_draft(ctx, STILL_HUMANOID "'motion': {'jaw': 'head'}"),
             welded = specimen_draft(ctx, STILL_HUMANOID);
    require_sound_surface(ctx, &socketed.skin.mesh);
    assert_int_equal(socketed.scene->nodes[specimen_node(&socketed, "HeadSocket")].parent,
                     specimen_node(&socketed, "Head"));
    assert_int_equal(socketed.scene->nodes[specimen_node(&socketed, "WeaponSocket")].parent,
                     specimen_node(&socketed, "RightHand"));
    assert_int_equal(scene_find_node(socketed.scene, "Jaw"), NONE);
    assert_int_equal(json_get(socketed.manifest, "sockets")->count, 2);
    assert_null(json_get(socketed.manifest, "bench"));
    assert_int_equal(json_get(welded.manifest, "sockets")->count, 1);
    assert_int_equal(scene_find_node(welded.scene, "HeadSocket"), NONE);
    assert_int_equal(welded.scene->nodes[specimen_node(&welded, "WeaponSocket")].parent,
                     specimen_node(&welded, "RightHand"));
    const json *left = json_path(ctx, welded.manifest, "bench.hold.LeftHand"),
               *right = json_path(ctx, welded.manifest, "bench.hold.RightHand");
    assert_near(json_number_or(json_at(left, 0), 9), -json_number_or(json_at(right, 0), 9), 0.05);
    assert_between(json_number_or(json_at(left, 2), 0), 0.2, 0.55);
    require_refusal(ctx, "'spine': {'Hips': {}}, 'motion': {'jaw': ^'head'}", "head.missing", "HeadSocket");
}

static void a_wide_toothless_mouth_on_a_small_budget_has_few_slivers(context *ctx)
{
    specimen made =
        specimen_build(ctx, "'budget': {'triangles': 900}, 'head': {'size': [0.29, 0.25, 0.28], "
                            "'muzzle': {'offset': [0, -0.15, 0.7], 'size': [0.35, 0.25, 0.3]}, "
                            "'mouth': {'droop': -0.4, 'lips': 0, 'opening_depth': 0.03, 'hinge_depth': 0.13}}");
    assert_null(find_finding(&made.built, "skin.slivers"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_plane_that_misses_the_head_gets_heights_that_work),
        TEST(an_opening_past_the_hinge_gets_depths_that_work),
        TEST(a_hinge_behind_the_skull_gets_depths_that_work),
        TEST(a_hinge_s_range_allows_for_the_opening),
        TEST(more_teeth_than_fit_get_a_count_that_works),
        TEST(upper_teeth_stay_while_lower_teeth_and_tongue_follow_the_jaw),
        TEST(shut_teeth_and_tongue_pierce_no_lip_or_cheek),
        TEST(tusks_show),
        TEST(a_wide_toothless_mouth_on_a_small_budget_has_few_slivers),
        TEST(cheeks_stretch_smoothly_and_stay_whole),
        TEST(a_lower_muzzle_tilts_the_plane_unless_the_file_sets_it),
        TEST(the_plane_cuts_no_chest_or_arm),
        TEST(a_creature_may_have_no_mouth),
        TEST(several_heads_have_a_mouth_each),
        TEST(heights_can_be_measured_from_the_mouth),
        TEST(any_number_of_eyes_sit_in_sockets),
        TEST(a_ridge_thickens_the_neck_s_seam),
        TEST(a_head_file_has_only_jaw_open_from_shut_to_wide),
        TEST(a_body_has_either_a_head_socket_or_a_bench_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
