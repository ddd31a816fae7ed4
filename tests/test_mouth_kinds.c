/* The kinds of mouth, their jaws, throats and gums; and horns that wear, coil, branch and have sockets. */
#include "compile/model/mouth_style.h"
#include "compile/model/skin.h"
#include "compile/plan/plan.h"
#include "compile/read/read.h"
#include "geom/adjacency.h"
#include "support/specimen.h"
#include "support/surfaces.h"

#define SNOUT                                                                                                       \
    "'budget': {'triangles': 3000}, 'head': {'size': 0.1, 'muzzle': {'offset': [0, -0.3, 1.4], 'size': [0.5, 0.4, " \
    "0.45]}, "
#define TEETH "'upper_teeth': {'count': 8}, 'lower_teeth': {'count': 8}"
#define SKULL                                                                                                    \
    "'budget': {'triangles': 3000}, 'head': {'size': 0.1, 'mouth': {}, 'pieces': {'a': {'toward': [0.6, 1, 0], " \
    "'uneven': 0, "

static const char *const KINDS[] = {"lipped", "lipless", "scaled", "beaked", "flewed", "mandibled"};

static mesh at_jaw(context *ctx, const specimen *of, const shell *which, float jaw)
{
    return specimen_deform(ctx, of, which, specimen_pose(ctx, of, "jaw_open", 30 * jaw));
}

static bounds box_of(const mesh *of)
{
    return bounds_of(of->positions, of->vertex_count);
}

static uint32_t count_parts(context *ctx, const mesh *of)
{
    const uint32_t *parts = mesh_parts(ctx, of);
    uint32_t count = 0;
    for (uint32_t v = 0; v < of->vertex_count; v++)
        count += parts[v] == v;
    return count;
}

static void every_kind_is_one_closed_skin_of_its_own_shape_that_passes_the_checks(context *ctx)
{
    double volumes[COUNT_OF(KINDS)];
    for (uint32_t i = 0; i < COUNT_OF(KINDS); i++) {
        specimen made = specimen_build(ctx, SNOUT "'mouth': {'kind': '%s', " TEETH "}}", KINDS[i]);
        assert_int_equal(made.built.status, SINEW_OK);
        require_sound_surface(ctx, &made.skin.mesh);
        assert_int_equal(surface_genus(&made.skin.mesh), 0);
        volumes[i] = surface_volume(&made.skin.mesh);
        for (uint32_t before = 0; before < i; before++)
            assert_true(volumes[before] != volumes[i]);
    }
}

static mouth_marking marking_at(context *ctx, const char *mouth, zone in, float height)
{
    const char *text = file_text(ctx, text_format(ctx, SNOUT "'mouth': {%s}}", mouth));
    spec *read = NEW(ctx, spec, 1);
    json merged;
    read_creature(ctx, &(sinew_options){.path = "head.jsonc", .data = text, .data_size = strlen(text)}, read, &merged);
    const plan *planned = plan_creature(ctx, read);
    const mouth_plan *of = planned->mouths.items;
    return mouth_marking_at(planned, &(skin_mark){.bone = NONE, .zone = in},
                            mouth_point(of, mouth_inset(of, 0.2f, 0, height * mouth_unit(of))));
}

static void only_a_lipped_mouth_shows_its_lining_outside(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(KINDS); i++) {
        const char *kind = text_format(ctx, "'kind': '%s'", KINDS[i]);
        assert_int_equal(marking_at(ctx, kind, ZONE_LIP, 0).wet > 0, i == 0);
        assert_near(marking_at(ctx, kind, ZONE_GUM, 0).wet, 1, 0);
    }
    assert_between(marking_at(ctx, "'kind': 'scaled'", ZONE_SKIN, 0.05f).along, 1, 10);
    assert_true(marking_at(ctx, "'kind': 'scaled'", ZONE_SKIN, 0.05f).in_rim > RIM_EDGE);
    assert_true(marking_at(ctx, "'kind': 'scaled'", ZONE_SKIN, 0.4f).in_rim < RIM_EDGE);
    assert_true(marking_at(ctx, "'kind': 'beaked'", ZONE_SKIN, 0.4f).in_rim > RIM_EDGE);
    assert_near(marking_at(ctx, "", ZONE_SKIN, 0.05f).in_rim, 0, 0);
    assert_true(marking_at(ctx, "'rim_colour': [0, 0, 1]", ZONE_SKIN, 0.05f).in_rim > RIM_EDGE);
}

/* The lowest skin that the skull alone moves, in a slab of the snout. */
static float lowest_of_upper_lip(context *ctx, const char *kind, float from_z, float to_z)
{
    specimen made = specimen_build(ctx, SNOUT "'mouth': {'kind': '%s', 'tilt': 0, 'droop': 0}}", kind);
    float lowest = FAR;
    for (uint32_t v = 0; v < made.skin.mesh.vertex_count; v++) {
        vec3 point = made.skin.mesh.positions[v];
        if (point.z > from_z && point.z < to_z && specimen_share(&made, &made.skin, v, "Head") > 0.95f)
            lowest = lesser(lowest, point.y);
    }
    return lowest - specimen_joint(ctx, &made, "Jaw", NULL, 0).y;
}

static void flews_and_a_beak_s_hook_hang_past_the_plane(context *ctx)
{
    assert_near(lowest_of_upper_lip(ctx, "lipped", 0.13f, 1), 0, 0.001);
    assert_between(lowest_of_upper_lip(ctx, "flewed", 0.13f, 0.18f), -0.03, -0.005);
    assert_between(lowest_of_upper_lip(ctx, "beaked", 0.18f, 1), -0.04, -0.012);
}

static void a_jawbone_deepens_the_chin(context *ctx)
{
    specimen thin = specimen_build(ctx, SNOUT "'mouth': {'jaw': 0}}"),
             deep = specimen_build(ctx, SNOUT "'mouth': {'jaw': 1.5}}");
    mesh without = at_jaw(ctx, &thin, &thin.skin, 0), with = at_jaw(ctx, &deep, &deep.skin, 0);
    vec3 under_chin = v3(0.001f, -0.055f, 0.125f);
    assert_false(surface_holds(&without, v3_add(specimen_joint(ctx, &thin, "Jaw", NULL, 0), under_chin)));
    assert_true(surface_holds(&with, v3_add(specimen_joint(ctx, &deep, "Jaw", NULL, 0), under_chin)));
}

static void the_gullet_goes_back_past_the_hinge(context *ctx)
{
    specimen made = specimen_build(ctx, SNOUT "'mouth': {'tilt': 0}}");
    mesh open = at_jaw(ctx, &made, &made.skin, 1);
    vec3 hinge = specimen_joint(ctx, &made, "Jaw", NULL, 0);
    assert_false(surface_holds(&open, v3_add(hinge, v3(0.001f, -0.013f, -0.03f))));
    assert_true(surface_holds(&open, v3_add(hinge, v3(0.001f, 0.04f, -0.03f))));
}

static void mandibles_open_sideways_with_the_jaw(context *ctx)
{
    specimen made = specimen_build(ctx, SNOUT "'mouth': {'kind': 'mandibled', 'gape': 40}}");
    mesh shut = at_jaw(ctx, &made, &made.pieces, 0), open = at_jaw(ctx, &made, &made.pieces, 1);
    assert_int_equal(count_parts(ctx, &shut), 2);
    float widest = 0;
    for (uint32_t v = 0; v < shut.vertex_count; v++) {
        vec3 moved = v3_sub(open.positions[v], shut.positions[v]);
        float side = specimen_share(&made, &made.pieces, v, "LeftJawMandible") -
                     specimen_share(&made, &made.pieces, v, "RightJawMandible");
        assert_near(fabsf(side), 1, 0);
        if (v3_length(moved) > 0.04f)
            assert_true(side * moved.x > 1.5f * fabsf(moved.y));
        widest = greater(widest, side * moved.x);
    }
    assert_true(widest > 0.04f);
    for (uint32_t v = 0; v < made.skin.mesh.vertex_count; v++)
        assert_near(specimen_share(&made, &made.skin, v, "Mandible"), 0, 0);
}

static void mandibles_stay_still_where_the_budget_has_no_bones_for_them(context *ctx)
{
    specimen made =
        specimen_build(ctx, "'budget': {'bones': 6}, 'head': {'size': 0.1, 'mouth': {'kind': 'mandibled'}}");
    assert_int_equal(count_parts(ctx, &made.pieces.mesh), 2);
    assert_near(specimen_share(&made, &made.pieces, 0, "Head"), 1, 0);
}

static void keys_that_come_to_nothing_warn(context *ctx)
{
    specimen jawless = specimen_draft(ctx, "'head': {'pieces': {'a': {'toward': [1, 1, 0], 'opens': true}}}"),
             unpainted = specimen_draft(ctx, SNOUT "'mouth': {'rim': 0, 'rim_colour': [1, 0, 0]}}");
    assert_non_null(find_finding(&jawless.built, "key.no_effect"));
    assert_non_null(find_finding(&unpainted.built, "key.no_effect"));
}

static void a_second_row_of_teeth_stands_in_the_gaps_of_the_first(context *ctx)
{
    specimen made =
        specimen_build(ctx, SNOUT "'mouth': {'upper_teeth': {'count': 10, 'rows': 2, 'pattern': 'shark_tooth'}}}");
    assert_int_equal(made.built.status, SINEW_OK);
    assert_int_equal(count_parts(ctx, &made.pieces.mesh), 10 + 9);
}

static void small_teeth_in_a_flat_snout_stay_rooted_through_a_snarl(context *ctx)
{
    built made = build_with(ctx, (sinew_options){.path = "examples/tiktaalik.jsonc", .texture = 64});
    require_status(&made, SINEW_OK);
    assert_null(find_finding(&made, "piece.reshaped"));
}

static void wear_blunts_a_tip_by_the_seed_and_takes_no_triangles(context *ctx)
{
    specimen whole = specimen_draft(ctx, SKULL "'length': 0.2, 'side': 'left'}}}"),
             worn = specimen_draft(ctx, SKULL "'length': 0.2, 'side': 'left', 'wear': 1}}}"),
             other = specimen_draft(ctx, "'seed': 5, " SKULL "'length': 0.2, 'side': 'left', 'wear': 1}}}");
    assert_int_equal(worn.pieces.mesh.triangle_count, whole.pieces.mesh.triangle_count);
    assert_between(box_of(&whole.pieces.mesh).high.y - box_of(&worn.pieces.mesh).high.y, 0.005, 0.07);
    assert_true(box_of(&other.pieces.mesh).high.y != box_of(&worn.pieces.mesh).high.y);
}

static void a_horn_on_a_skull_grows_out_of_a_sleeve_of_flesh(context *ctx)
{
    specimen bare = specimen_build(ctx, SKULL "'length': 0.12, 'socket': 0}}}"),
             sleeved = specimen_build(ctx, SKULL "'length': 0.12}}}");
    assert_between(box_of(&sleeved.skin.mesh).high.y - box_of(&bare.skin.mesh).high.y, 0.005, 0.04);
    assert_int_equal(sleeved.built.status, SINEW_OK);
}

static void require_mirrored(const mesh *of)
{
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        vec3 twin = v3_mirror(of->positions[v]);
        assert_near(v3_distance(of->positions[nearest_vertex(of, twin)], twin), 0, 0.002);
    }
}

/* With its root open, a branched beam is a disc: its vertices less its edges plus its faces come to 1. */
static void an_antler_is_one_rigid_surface_with_a_point_for_each_tine(context *ctx)
{
    for (uint32_t tines = 0; tines <= 6; tines += 3) {
        specimen made = specimen_build(
            ctx, "'profiles': {'antler': {'tines': {'count': %u}}}, " SKULL "'profile': 'antler', 'length': 0.4}}}",
            tines);
        const mesh *pair = &made.pieces.mesh;
        assert_int_equal(made.built.status, SINEW_OK);
        assert_int_equal(count_parts(ctx, pair), 2);
        require_mirrored(pair);
        uint32_t open_edges = 0, points = 0;
        float *angles = NEW(ctx, float, pair->vertex_count);
        for (uint32_t c = 0; c < 3 * pair->triangle_count; c++) {
            uint32_t from = pair->corners[c], to = pair->corners[corner_after(c)], back = 0;
            for (uint32_t d = 0; d < 3 * pair->triangle_count; d++)
                back += pair->corners[d] == to && pair->corners[corner_after(d)] == from;
            assert_true(back <= 1);
            open_edges += !back;
            angles[from] += v3_angle(v3_sub(pair->positions[to], pair->positions[from]),
                                     v3_sub(pair->positions[pair->corners[corner_before(c)]], pair->positions[from]));
            assert_near(specimen_share(&made, &made.pieces, from, "Head"), 1, 0);
        }
        for (uint32_t v = 0; v < pair->vertex_count; v++)
            points += angles[v] < 100 * DEGREE;
        assert_int_equal(points, 2 * (tines + 1));
        assert_int_equal(pair->vertex_count + pair->triangle_count - (3 * pair->triangle_count + open_edges) / 2, 2);
    }
}

static void a_ram_s_horns_coil_away_from_each_other(context *ctx)
{
    specimen coiled = specimen_build(ctx, SKULL "'profile': 'ram_horn', 'length': 0.4, 'lean': [0, 0, -0.6]}}}"),
             flat = specimen_build(ctx, "'profiles': {'ram_horn': {'spiral': 0.001}}, " SKULL
                                        "'profile': 'ram_horn', 'length': 0.4, 'lean': [0, 0, -0.6]}}}");
    require_mirrored(&coiled.pieces.mesh);
    assert_true(box_of(&coiled.pieces.mesh).high.x > box_of(&flat.pieces.mesh).high.x + 0.03f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_kind_is_one_closed_skin_of_its_own_shape_that_passes_the_checks),
        TEST(only_a_lipped_mouth_shows_its_lining_outside),
        TEST(flews_and_a_beak_s_hook_hang_past_the_plane),
        TEST(a_jawbone_deepens_the_chin),
        TEST(the_gullet_goes_back_past_the_hinge),
        TEST(mandibles_open_sideways_with_the_jaw),
        TEST(mandibles_stay_still_where_the_budget_has_no_bones_for_them),
        TEST(keys_that_come_to_nothing_warn),
        TEST(a_second_row_of_teeth_stands_in_the_gaps_of_the_first),
        TEST(small_teeth_in_a_flat_snout_stay_rooted_through_a_snarl),
        TEST(wear_blunts_a_tip_by_the_seed_and_takes_no_triangles),
        TEST(a_horn_on_a_skull_grows_out_of_a_sleeve_of_flesh),
        TEST(an_antler_is_one_rigid_surface_with_a_point_for_each_tine),
        TEST(a_ram_s_horns_coil_away_from_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
