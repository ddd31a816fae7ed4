/* Spikes, horns and claws. */
#include "geom/adjacency.h"
#include "support/specimen.h"
#include "support/surfaces.h"

#define BALL "'spine': {'Hips': {'length': 0.2, 'radius': 0.2}}, "
#define SPIKES "'spikes': {'count': 9, 'along': [0, 1], 'toward': [1, 0, -1], 'spread': 40}"

static uint32_t count_pieces(context *ctx, const specimen *of)
{
    const uint32_t *parts = mesh_parts(ctx, &of->pieces.mesh);
    uint32_t count = 0;
    for (uint32_t v = 0; v < of->pieces.mesh.vertex_count; v++)
        count += parts[v] == v;
    return count;
}

/* How far the furthest of one creature's piece vertices is from any of the other's. */
static float furthest_from(const specimen *these, const specimen *those)
{
    float furthest = 0;
    for (uint32_t v = 0; v < these->pieces.mesh.vertex_count; v++) {
        vec3 point = these->pieces.mesh.positions[v];
        furthest = greater(
            furthest, v3_distance(point, those->pieces.mesh.positions[nearest_vertex(&those->pieces.mesh, point)]));
    }
    return furthest;
}

static void a_piece_stands_along_the_skin_s_normal(context *ctx)
{
    specimen made =
        specimen_draft(ctx, BALL "'pieces': {'a': {'toward': [0, 0, 1], 'length': 0.3, 'curve': 0, 'uneven': 0}}");
    vec3 tip = v3_add(specimen_joint(ctx, &made, "Hips", NULL, 0), v3(0, 0.1f, 0.5f));
    assert_int_equal(count_pieces(ctx, &made), 1);
    assert_near(v3_distance(made.pieces.mesh.positions[nearest_vertex(&made.pieces.mesh, tip)], tip), 0, 0.003);
    assert_true(bounds_of(made.pieces.mesh.positions, made.pieces.mesh.vertex_count).low.z < 0.19f);
}

static void pieces_are_mirrored_but_for_those_on_the_midline(context *ctx)
{
    specimen made = specimen_draft(
        ctx, BALL "'pieces': {" SPIKES ", 'crest': {'count': 3, 'layout': 'row', 'along': [0, 1], 'toward': [0, 0, 1]},"
                  "'lone': {'toward': [1, 0, 1], 'side': 'left'}}");
    assert_int_equal(count_pieces(ctx, &made), 2 * 9 + 3 + 1);
    assert_int_equal(number_at(ctx, made.manifest, "pieces"), 2 * 9 + 3 + 1);
}

static void adding_a_horn_does_not_move_the_spikes_but_a_new_seed_does(context *ctx)
{
    specimen spiked = specimen_draft(ctx, BALL "'pieces': {" SPIKES "}");
    specimen horned = specimen_draft(
        ctx, BALL "'pieces': {'horn': {'profile': 'horn', 'toward': [1, 1, 1], 'count': 2}, " SPIKES "}");
    specimen reseeded = specimen_draft(ctx, BALL "'seed': 2, 'pieces': {" SPIKES "}");
    assert_near(furthest_from(&spiked, &horned), 0, 1e-4);
    assert_true(furthest_from(&spiked, &reseeded) > 0.02f);
}

static void a_piece_rides_the_skin_whole_and_stays_rooted_in_every_frame(context *ctx)
{
    specimen made = specimen_build(
        ctx,
        "'extends': 'humanoid', 'head': {'mouth': null, 'eyes': null}, 'budget': {'triangles': 3000},"
        "'motion': {'clips': {'attack': 'slam', 'walk': null, 'run': null, 'hit': null, 'death': null}},"
        "'pieces': {'a': {'on': 'UpperArm', 'along': [-0.1, 0.1], 'toward': [1, 0, 0], 'count': 4, 'length': 0.08}}");
    const shell *pieces = &made.pieces;
    const uint32_t *parts = mesh_parts(ctx, &pieces->mesh);
    bool blended = false;
    for (uint32_t v = 0; v < pieces->mesh.vertex_count; v++) {
        assert_memory_equal(pieces->shares + 4 * v, pieces->shares + 4 * parts[v], 4 * sizeof(float));
        assert_memory_equal(pieces->joints + 4 * v, pieces->joints + 4 * parts[v], 4 * sizeof(uint32_t));
        blended |= pieces->shares[4 * v + 1] > 0.1f;
    }
    assert_true(blended);
    for (uint32_t f = 0; f <= specimen_last_frame(&made, "attack"); f += 4) {
        const affine *pose = specimen_pose(ctx, &made, "attack", (float)f);
        mesh skin = specimen_deform(ctx, &made, &made.skin, pose), posed = specimen_deform(ctx, &made, pieces, pose);
        uint32_t *buried = NEW(ctx, uint32_t, posed.vertex_count);
        for (uint32_t v = 0; v < posed.vertex_count; v++)
            buried[parts[v]] += buried[parts[v]] < 3 && surface_holds(&skin, posed.positions[v]);
        for (uint32_t v = 0; v < posed.vertex_count; v++)
            assert_int_equal(buried[parts[v]], 3);
    }
    assert_null(find_finding(&made.built, "piece.gap"));
}

static void a_piece_steps_out_of_a_crease_that_would_uproot_it(context *ctx)
{
    specimen made = specimen_build(
        ctx, "'extends': 'humanoid', 'anatomy': {'fat': 1.5}, 'head': {'mouth': null, 'eyes': null},"
             "'budget': {'triangles': 3000},"
             "'motion': {'clips': {'attack': null, 'walk': null, 'run': null, 'hit': null}},"
             "'pieces': {'a': {'on': 'Hips', 'along': [0.8, 1.1], 'count': 12, 'toward': [0, 0, 1], 'length': 0.02}}");
    assert_true(count_pieces(ctx, &made) >= 12);
    assert_null(find_finding(&made.built, "piece.gap"));
}

static void a_piece_with_a_bone_is_fixed_to_it(context *ctx)
{
    specimen made = specimen_draft(
        ctx, "'spine': {'Hips': {}, 'Back': {}}, 'pieces': {'a': {'on': 'Hips', 'along': 0.9, 'bone': 'Back'}}");
    for (uint32_t v = 0; v < made.pieces.mesh.vertex_count; v++)
        assert_near(specimen_share(&made, &made.pieces, v, "Back"), 1, 0);
}

static void claws_come_one_to_a_digit(context *ctx)
{
    specimen made = specimen_draft(
        ctx, "'extends': 'humanoid', 'head': {'mouth': null, 'eyes': null}, 'limbs': {'arm': {'claws': {}}}");
    assert_int_equal(count_pieces(ctx, &made), 10);
}

static void a_file_s_own_profile_is_lathed_or_refused(context *ctx)
{
    specimen made =
        specimen_draft(ctx, BALL "'profiles': {'club': {'outline': [[0, 1], [0.7, 4], [1, 0]], 'width': 0.1}},"
                                 "'pieces': {'a': {'profile': 'club', 'length': 0.3, 'uneven': 0}}");
    assert_near(bounds_size(bounds_of(made.pieces.mesh.positions, made.pieces.mesh.vertex_count)).x, 0.24, 0.025);
    require_refusal(
        ctx,
        BALL "'pieces': {'a': {'profile': 'p'}}, 'profiles': {'p': {'outline': [[0, 1], [0.7, 1], ^[0.5, 1], [1, 0]]}}",
        "profile.outline", "rise from height 0");
}

static void a_piece_that_no_root_holds_is_left_out_and_the_creature_builds(context *ctx)
{
    /* These stand in the armpit, which closes over them. */
    specimen made = specimen_build(
        ctx, "'extends': 'quadruped', 'pieces': {'quills': {'on': ['Chest', 'UpperChest'], 'along': [0, 1], "
             "'toward': [1, 0, 0.3], 'spread': 40, 'count': 60, 'length': 0.2, 'width': 0.2, 'lean': [0, 0, -2]}}");
    assert_null(find_finding(&made.built, "piece.gap"));
    assert_contains(require_finding(&made.built, "piece.reshaped").message, "left out");
    assert_near(number_at(ctx, made.manifest, "pieces"), number_at(ctx, made.built.report, "measures.pieces"), 0);
}

static void a_piece_that_only_the_check_finds_loose_is_left_out_too(context *ctx)
{
    /* Of so many round a shoulder, about one in every other creature slips past the seating. */
    for (uint32_t seed = 1; seed <= 12; seed++) {
        specimen made =
            specimen_build(ctx,
                           "'seed': %u, 'extends': 'quadruped', 'pieces': {'quills': {'on': ['Chest', "
                           "'UpperChest'], 'along': [0, 1], 'toward': [1, 0, 0], 'spread': 70, 'count': 120, "
                           "'length': 0.12, 'width': 0.6}}",
                           seed);
        require_status(&made.built, SINEW_OK);
        assert_near(number_at(ctx, made.manifest, "pieces"), number_at(ctx, made.built.report, "measures.pieces"), 0);
        const json *finding;
        for (uint32_t i = 0; (finding = json_at(json_path(ctx, made.built.report, "findings"), i)); i++)
            if (strstr(json_path(ctx, finding, "message")->text, "a clip would bare its root"))
                return;
    }
    fail_msg("no piece was left out after the check");
}

static void a_piece_that_is_cut_down_to_stay_rooted_draws_one_warning(context *ctx)
{
    for (int thin = 0; thin < 2; thin++) {
        specimen made = specimen_draft(ctx,
                                       "'spine': {'Hips': {'length': 0.2, 'radius': [0.3, %s]}},\n'pieces': {'a': "
                                       "{'toward': [1, 0, 0], 'length': 0.3}}",
                                       thin ? "0.012" : "0.3");
        uint32_t warnings = 0;
        for (uint32_t i = 0; i < made.built.finding_count; i++)
            warnings += text_equal(made.built.findings[i].code, "piece.reshaped") && made.built.findings[i].line == 3;
        assert_int_equal(warnings, thin);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_piece_stands_along_the_skin_s_normal),
        TEST(pieces_are_mirrored_but_for_those_on_the_midline),
        TEST(adding_a_horn_does_not_move_the_spikes_but_a_new_seed_does),
        TEST(a_piece_rides_the_skin_whole_and_stays_rooted_in_every_frame),
        TEST(a_piece_steps_out_of_a_crease_that_would_uproot_it),
        TEST(a_piece_with_a_bone_is_fixed_to_it),
        TEST(a_piece_that_no_root_holds_is_left_out_and_the_creature_builds),
        TEST(a_piece_that_only_the_check_finds_loose_is_left_out_too),
        TEST(a_piece_that_is_cut_down_to_stay_rooted_draws_one_warning),
        TEST(claws_come_one_to_a_digit),
        TEST(a_file_s_own_profile_is_lathed_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
