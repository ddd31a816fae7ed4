#include "geom/solid.h"
#include "support/soup.h"
#include "support/testing.h"

static const float CELL = 0.05f, BALL_VOLUME = 3.92f; /* that of the soup's ball of radius 1, which has flat faces */

static float volume_of(const solid *of)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < solid_cell_count(of); i++)
        count += of->inside[i];
    return (float)count * of->cell * of->cell * of->cell;
}

static bool holds(const solid *of, vec3 point)
{
    return of->inside[solid_cell_at(of, point)];
}

static uint32_t piece_count(context *ctx, const solid *of)
{
    solid_steps steps = solid_neighbours(of);
    uint32_t *stack = TEMP(ctx, uint32_t, solid_cell_count(of)), pieces = 0;
    bool *seen = TEMP(ctx, bool, solid_cell_count(of));
    for (uint32_t first = 0; first < solid_cell_count(of); first++) {
        if (!of->inside[first] || seen[first])
            continue;
        pieces++;
        stack[0] = first;
        seen[first] = true;
        for (uint32_t count = 1; count;) {
            uint32_t cell = stack[--count];
            for (uint32_t n = 0; n < COUNT_OF(steps.offsets); n++)
                if (of->inside[cell + steps.offsets[n]] && !seen[cell + steps.offsets[n]]) {
                    seen[cell + steps.offsets[n]] = true;
                    stack[count++] = cell + steps.offsets[n];
                }
        }
    }
    return pieces;
}

static mesh ball(context *ctx)
{
    mesh made = soup_open(ctx);
    soup_capsule(&made, v3(0, 0, 0), 1, v3(0, 0, 0), 1);
    return made;
}

static void require_the_ball(context *ctx, const mesh *from, float within)
{
    solid made = solid_make(ctx, from, CELL);
    assert_near(volume_of(&made), BALL_VOLUME, within * BALL_VOLUME);
    assert_near(made.depth[solid_cell_at(&made, v3(0, 0, 0))], 0.9, 0.12);
    assert_int_equal(piece_count(ctx, &made), 1);
}

static void a_closed_mesh_keeps_its_volume_and_depths(context *ctx)
{
    mesh shape = ball(ctx);
    require_the_ball(ctx, &shape, 0.02f);
    solid made = solid_make(ctx, &shape, CELL);
    for (uint32_t i = 0; i < solid_cell_count(&made); i++) {
        assert_int_equal(solid_cell_at(&made, solid_centre(&made, i)), i);
        assert_near(made.depth[i], greater(0.98f - v3_length(solid_centre(&made, i)), 0), 1.2 * CELL);
    }
}

static void holes_and_triangles_that_face_inward_change_little(context *ctx)
{
    for (uint32_t every = 1; every < 4; every++) {
        mesh flipped = ball(ctx);
        for (uint32_t t = 0; t < flipped.triangle_count; t += every) {
            flipped.corners[3 * t]++;
            flipped.corners[3 * t + 1]--;
        }
        require_the_ball(ctx, &flipped, 0.02f);
    }
    mesh holed = ball(ctx);
    holed.triangle_count -= 32;
    require_the_ball(ctx, &holed, 0.05f);
}

static void parts_that_overlap_are_one_and_a_narrow_gap_stays_open(context *ctx)
{
    mesh parts = ball(ctx);
    soup_capsule(&parts, v3(0.3f, 0, 0), 0.4f, v3(-0.2f, 0, 0), 0.5f);
    require_the_ball(ctx, &parts, 0.02f);
    mesh legs = soup_open(ctx);
    soup_capsule(&legs, v3(0.53f, 0, 0), 0.5f, v3(0.53f, 2, 0), 0.5f);
    soup_capsule(&legs, v3(-0.53f, 0, 0), 0.5f, v3(-0.53f, 2, 0), 0.5f);
    solid made = solid_make(ctx, &legs, CELL);
    assert_int_equal(piece_count(ctx, &made), 2);
}

static void sheets_and_whiskers_stay_joined_and_enclose_nothing(context *ctx)
{
    mesh winged = ball(ctx);
    soup_quad(&winged, v3(0.5f, 0, -1), v3(0.5f, 0, 1), v3(2, 3, 1), v3(2, 3, -1));
    soup_quad(&winged, v3(-0.5f, 0, -1), v3(-0.5f, 0, 1), v3(-2, 3, 1), v3(-2, 3, -1));
    soup_capsule(&winged, v3(0, 0, 0), 0.002f, v3(0.7f, -1.3f, 3), 0.002f);
    soup_capsule(&winged, v3(0, 0, 0), 0.025f, v3(-1.1f, -1.7f, 3), 0.025f);
    solid made = solid_make(ctx, &winged, CELL);
    assert_int_equal(piece_count(ctx, &made), 1);
    assert_true(holds(&made, v3(2, 3, 0)) && holds(&made, v3(0.7f, -1.3f, 3)));
    assert_false(holds(&made, v3(0, 2, 0)));
    assert_between(volume_of(&made), BALL_VOLUME, BALL_VOLUME + 1.5);
}

static void any_size_gives_a_grid_within_the_count_asked_for(context *ctx)
{
    const float sizes[] = {0, 1e-20f, 1, 1e12f};
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        mesh card = soup_open(ctx);
        soup_triangle(&card, v3(0, 0, 0), v3(sizes[i], 0, 0), v3(0, sizes[i], 0));
        solid made = solid_make(ctx, &card, solid_cell_for(bounds_of(card.positions, 3), 50000));
        assert_between(solid_cell_count(&made), sizes[i] > 0 ? 40000 : 1, 50000);
        assert_true(holds(&made, v3(sizes[i] / 4, sizes[i] / 4, 0)));
    }
}

static void make_finely(context *ctx, void *from)
{
    solid_make(ctx, from, 0.002f);
}

static void countless_layers_are_refused(context *ctx)
{
    mesh pile = soup_open(ctx);
    for (uint32_t i = 0; i < 5000; i++)
        soup_triangle(&pile, v3(0, 0, 0), v3(1, 0, 0), v3(0, 1, 0));
    require_failure(ctx, make_finely, &pile, "limit.mesh");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_closed_mesh_keeps_its_volume_and_depths),
        TEST(holes_and_triangles_that_face_inward_change_little),
        TEST(parts_that_overlap_are_one_and_a_narrow_gap_stays_open),
        TEST(sheets_and_whiskers_stay_joined_and_enclose_nothing),
        TEST(any_size_gives_a_grid_within_the_count_asked_for),
        TEST(countless_layers_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
