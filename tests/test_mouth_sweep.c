/* Seeded heads through the skin and mouth stages. SINEW_SWEEP sets how many, for `make long`. */
#include "base/random.h"
#include "compile/mouth/mouth.h"
#include "compile/plan/plan.h"
#include "compile/read/read.h"
#include "compile/skin/grid.h"
#include "compile/skin/skin.h"
#include "support/specimen.h"
#include "support/surfaces.h"

#include <stdlib.h>

typedef struct trial {
    uint32_t seed, budget;
    bool through_vertices;
    const char *text, *fault;
    uint32_t on_plane;
} trial;

static const char *roll(context *ctx, dice *luck, float low, float high)
{
    return text_number(ctx, dice_between(luck, low, high));
}

static void write_head(context *ctx, trial *now)
{
    dice luck = dice_for(now->seed, "head");
    now->budget = (uint32_t)(700 * power(8, dice_between(&luck, 0, 1)));
    now->through_vertices = now->seed % 3 == 0;
    const char *aside = now->seed % 5 == 0 ? roll(ctx, &luck, -0.2f, 0.2f) : "0";
    const char *up = roll(ctx, &luck, -0.9f, 0.1f), *forward = roll(ctx, &luck, 0.2f, 1.5f);
    const char *wide = roll(ctx, &luck, 0.4f, 1.1f), *high = roll(ctx, &luck, 0.35f, 0.8f),
               *deep = roll(ctx, &luck, 0.4f, 0.9f);
    const char *tilt = roll(ctx, &luck, -20, 30), *droop = roll(ctx, &luck, -0.3f, 0.3f),
               *height = roll(ctx, &luck, -0.4f, 0.4f);
    float hinge = dice_between(&luck, 0.055f, 0.105f), opening = hinge * dice_between(&luck, 0.16f, 0.999f);
    const char *lips = now->seed % 4 ? roll(ctx, &luck, 0.3f, 2) : "0";
    static const char *const kinds[] = {"lipped", "lipless", "scaled", "beaked", "flewed", "mandibled"};
    /* Counted so that each kind meets the seeds that lie on the grid, and those with teeth, whose gums are scalloped.
     */
    const char *kind = kinds[now->seed / 6 % COUNT_OF(kinds)];
    const char *teeth =
        now->seed % 2 ? text_format(ctx, ", 'upper_teeth': {'count': %u}, 'lower_teeth': {'count': %u, 'rows': 2}",
                                    2 + now->seed % 11, 1 + now->seed % 13)
                      : "";
    now->text = file_text(
        ctx, text_format(
                 ctx,
                 "'budget': {'triangles': %u}, 'head': {'size': 0.1, "
                 "'muzzle': {'offset': [%s, %s, %s], 'size': [%s, %s, %s]},\n"
                 "'mouth': {'tilt': %s, 'droop': %s, 'height': %s, 'hinge_depth': %s, 'opening_depth': %s, 'lips': %s, "
                 "'kind': '%s'%s}}",
                 now->budget, aside, up, forward, wide, high, deep, now->through_vertices ? "0" : tilt,
                 now->through_vertices ? "0" : droop, height, text_number(ctx, hinge), text_number(ctx, opening), lips,
                 kind, teeth));
}

/* A level mouth on one of the grid's own planes has a whole ring of the first mesh's vertices at height 0. */
static uint32_t lay_on_grid(context *ctx, plan *of)
{
    mouth_plan *mouth = of->mouths.items;
    grid samples = grid_sample(ctx, of, of->shapes.parts.items);
    const float *plane = samples.planes[1];
    while (plane[0] + plane[1] < 2 * mouth->frame.origin.y)
        plane++;
    mouth->frame.origin.y = *plane;
    mesh first = grid_march(ctx, &samples).mesh;
    uint32_t count = 0;
    for (uint32_t v = 0; v < first.vertex_count; v++)
        count += mouth_coordinates(mouth, first.positions[v]).y == 0;
    return count;
}

static void grow_head(context *ctx, void *data)
{
    trial *now = data;
    spec *read = NEW(ctx, spec, 1);
    json merged;
    sinew_options options = {
        .path = "head.jsonc", .data = now->text, .data_size = strlen(now->text), .draft = now->seed % 7 != 0};
    read_creature(ctx, &options, read, &merged);
    plan *planned = plan_creature(ctx, read);
    now->on_plane = now->through_vertices ? lay_on_grid(ctx, planned) : 0;
    piece_list teeth = {0};
    linings insides = mouth_furnish(ctx, read, planned, now->budget, &teeth);
    skin shut = skin_grow(ctx, planned, field_compile(ctx, &planned->shapes, NONE, 0),
                          (skin_budget){now->budget, insides.triangles, read->budget.from.at});
    skin opened = mouth_open(ctx, planned, &insides, &shut);
    mesh closed = {opened.mesh.positions, opened.mesh.corners, opened.closed_vertices, opened.closed_triangles};
    now->fault = opened.mesh.triangle_count > now->budget ? "it is over budget" : surface_fault(ctx, &closed);
    uint32_t parted = 0;
    for (uint32_t v = 0; v < closed.vertex_count; v++)
        parted += opened.marks[v].zone == ZONE_LIP;
    now->fault = now->fault || parted >= 8 ? now->fault : "the lips do not part";
}

static void every_head_is_closed_and_manifold_or_clearly_refused(context *ctx)
{
    const char *sweep = getenv("SINEW_SWEEP");
    uint32_t count = sweep ? (uint32_t)strtoul(sweep, NULL, 10) : 300, refused = 0, exact = 0;
    for (uint32_t seed = 0; seed < count; seed++) {
        trial now = {seed};
        write_head(ctx, &now);
        context own;
        context_open(&own, NULL, 1);
        if (!context_try(&own, grow_head, &now)) {
            assert_int_equal(own.status, SINEW_BAD_INPUT);
            assert_true(own.failure.line > 0);
            assert_contains(own.failure.message, "; ");
            print_message("seed %u: %s\n", seed, own.failure.message);
            refused++;
        }
        context_close(&own);
        if (now.fault)
            fail_msg("seed %u: %s, in:\n%s", seed, now.fault, now.text);
        exact += now.on_plane >= 20;
    }
    print_message("%u of %u heads were refused; %u had the plane exactly through vertices\n", refused, count, exact);
    assert_between(refused, 0, 0.05 * count);
    assert_between(exact, 0.3 * count, count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(every_head_is_closed_and_manifold_or_clearly_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
