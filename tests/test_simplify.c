/* Remeshing, on a ball with rings of every length: its poles have more neighbours than one row of lanes holds. */
#include "geom/coarsen.h"
#include "geom/simplify.h"
#include "support/surfaces.h"
#include "support/testing.h"

enum { AROUND = 96, BANDS = 64, VERTICES = 2 + AROUND * (BANDS - 1), TRIANGLES = 2 * VERTICES - 4 };

static uint32_t vertex_at(uint32_t band, uint32_t step)
{
    return band == 0 ? 0 : band == BANDS ? VERTICES - 1 : 1 + (band - 1) * AROUND + step % AROUND;
}

static lined_mesh globe(context *ctx)
{
    mesh made = {NEW(ctx, vec3, VERTICES), NEW(ctx, uint32_t, (size_t)3 * TRIANGLES), VERTICES};
    for (uint32_t band = 0; band <= BANDS; band++) {
        for (uint32_t step = 0; step < AROUND; step++) {
            float down = PI * (float)band / BANDS, turn = 2 * PI * (float)step / AROUND;
            made.positions[vertex_at(band, step)] =
                v3(sine(down) * sine(turn), cosine(down), sine(down) * cosine(turn));
            if (band + 1 < BANDS)
                mesh_add_triangle(&made, vertex_at(band, step), vertex_at(band + 1, step),
                                  vertex_at(band + 1, step + 1));
            if (band && band < BANDS)
                mesh_add_triangle(&made, vertex_at(band, step), vertex_at(band + 1, step + 1),
                                  vertex_at(band, step + 1));
        }
    }
    return (lined_mesh){made, NEW(ctx, uint8_t, VERTICES)};
}

static mesh simplified_globe(context *ctx, uint32_t target)
{
    lined_mesh made = globe(ctx);
    float *weights = NEW(ctx, float, VERTICES);
    for (uint32_t v = 0; v < VERTICES; v++)
        weights[v] = 1;
    assert_int_equal(simplify(ctx, &made, weights, target, 0), target);
    return made.mesh;
}

static void a_globe_stays_closed_and_round_at_every_budget(context *ctx)
{
    const uint32_t targets[] = {TRIANGLES, 5000, 1000, 200};
    for (uint32_t i = 0; i < COUNT_OF(targets); i++) {
        mesh made = simplified_globe(ctx, targets[i]);
        assert_int_equal(made.triangle_count, targets[i]);
        require_sound_surface(ctx, &made);
        assert_int_equal(surface_genus(&made), 0);
        for (uint32_t v = 0; v < made.vertex_count; v++)
            assert_near(v3_length(made.positions[v]), 1, 8.0 / targets[i]);
    }
}

static void threads_and_vector_widths_agree(context *ctx)
{
    ctx->threads = 5;
    mesh first = simplified_globe(ctx, 600);
    ctx->threads = 1;
    ctx->vectors = SINEW_VECTORS_PORTABLE;
    mesh second = simplified_globe(ctx, 600);
    assert_memory_equal(first.positions, second.positions, first.vertex_count * sizeof(vec3));
    assert_memory_equal(first.corners, second.corners, sizeof(uint32_t) * 3 * first.triangle_count);
}

static void a_coarse_mesh_has_a_stand_in_beside_every_vertex(context *ctx)
{
    const mesh fine = globe(ctx).mesh;
    const adjacency around = adjacency_build(ctx, &fine);
    const coarse_mesh coarse = coarsen(ctx, &fine, &around);
    assert_between(coarse.mesh.triangle_count, TRIANGLES / 7.0, TRIANGLES / 2.5);
    for (uint32_t v = 0; v < VERTICES; v++) {
        uint32_t source = coarse.vertex_sources[coarse.stand_ins[v]];
        assert_true(source == v || adjacency_edge(&around, &fine, source, v) != NONE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_globe_stays_closed_and_round_at_every_budget),
        TEST(threads_and_vector_widths_agree),
        TEST(a_coarse_mesh_has_a_stand_in_beside_every_vertex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
