/* The words under `anatomy`, reliefs, sides and feathers. */
#include "base/random.h"
#include "base/text.h"
#include "support/specimen.h"
#include "support/surfaces.h"

#include <stdlib.h>

#define BALL "'spine': {'Hips': {'length': 0.2, 'radius': 0.2}}, "

static const char *const plans[] = {"humanoid", "quadruped", "bird", "hexapod", "arachnid", "serpent", "fish", "blob"};

static specimen draft_with(context *ctx, const char *plan_name, const char *words)
{
    return specimen_draft(ctx, "'extends': '%s', 'anatomy': {%s}", plan_name, words);
}

static float volume_of(const specimen *of)
{
    return (float)surface_volume(&of->skin.mesh);
}

static bounds bounds_of_skin(const specimen *of)
{
    return bounds_of(of->skin.mesh.positions, of->skin.mesh.vertex_count);
}

/* The most by which a vertex misses the mirror of every other, in the body's size. */
static float lopsidedness(const specimen *of)
{
    const mesh *m = &of->skin.mesh;
    float most = 0;
    for (uint32_t v = 0; v < m->vertex_count; v++) {
        vec3 twin = v3_mirror(m->positions[v]);
        most = greater(most, v3_distance(twin, m->positions[nearest_vertex(m, twin)]));
    }
    return most / v3_most(bounds_size(bounds_of_skin(of)));
}

static float head_height(context *ctx, const specimen *of)
{
    return specimen_joint(ctx, of, "Head", NULL, 0).y - specimen_joint(ctx, of, "Hips", NULL, 0).y;
}

static float head_reach(context *ctx, const specimen *of)
{
    return v3_distance(specimen_joint(ctx, of, "Head", NULL, 0), specimen_joint(ctx, of, "Hips", NULL, 0));
}

static float head_width(const specimen *of)
{
    float widest = 0;
    for (uint32_t v = 0; v < of->skin.mesh.vertex_count; v++)
        if (specimen_share(of, &of->skin, v, "Head") > 0.9f)
            widest = greater(widest, of->skin.mesh.positions[v].x);
    return widest;
}

static void require_more(const char *plan_name, const char *what, float more, float less)
{
    if (!(more > less))
        fail_msg("%s: %s, but %g is not over %g", plan_name, what, (double)more, (double)less);
}

static void muscle_and_fat_add_bulk_to_every_plan_and_gauntness_takes_it(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(plans); i++) {
        specimen plain = draft_with(ctx, plans[i], ""), strong = draft_with(ctx, plans[i], "'muscle': 3");
        specimen fat = draft_with(ctx, plans[i], "'fat': 3"), gaunt = draft_with(ctx, plans[i], "'gaunt': 1");
        require_more(plans[i], "muscle adds bulk", volume_of(&strong), 1.1f * volume_of(&plain));
        require_more(plans[i], "fat adds bulk", volume_of(&fat), 1.4f * volume_of(&plain));
        require_more(plans[i], "gauntness takes bulk", 0.8f * volume_of(&plain), volume_of(&gaunt));
    }
}

static void on_every_plan_the_young_have_large_heads_and_the_old_stoop(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(plans); i++) {
        specimen plain = draft_with(ctx, plans[i], ""), young = draft_with(ctx, plans[i], "'age': -1");
        specimen old = draft_with(ctx, plans[i], "'age': 1");
        require_more(plans[i], "the young have large heads", head_width(&young) / head_reach(ctx, &young),
                     1.12f * head_width(&plain) / head_reach(ctx, &plain));
        require_more(plans[i], "the old stoop", head_height(ctx, &plain), head_height(ctx, &old) + 0.003f);
    }
}

static void pride_lifts_the_head_of_every_plan(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(plans); i++) {
        specimen stooped = draft_with(ctx, plans[i], "'posture': -1"),
                 proud = draft_with(ctx, plans[i], "'posture': 1");
        vec3 moved =
            v3_sub(specimen_joint(ctx, &proud, "Head", NULL, 0), specimen_joint(ctx, &stooped, "Head", NULL, 0));
        require_more(plans[i], "posture moves the head", v3_length(moved), 0.04f * head_reach(ctx, &proud));
        require_more(plans[i], "pride lifts it", head_height(ctx, &proud), head_height(ctx, &stooped));
    }
}

static void asymmetry_parts_the_sides_of_every_plan_by_seed(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(plans); i++) {
        specimen even = draft_with(ctx, plans[i], ""), uneven = draft_with(ctx, plans[i], "'asymmetry': 1");
        assert_near(lopsidedness(&even), 0, 1e-5);
        require_more(plans[i], "the sides differ", lopsidedness(&uneven), 0.01f);
    }
    uint32_t longer_left = 0;
    for (uint32_t seed = 1; seed <= 6; seed++) {
        specimen made = specimen_draft(ctx, "'extends': 'humanoid', 'seed': %u, 'anatomy': {'asymmetry': 1}", seed);
        float lead =
            specimen_joint(ctx, &made, "LeftHand", NULL, 0).x + specimen_joint(ctx, &made, "RightHand", NULL, 0).x;
        assert_between(fabsf(lead), 0.03, 0.15);
        assert_near(specimen_joint(ctx, &made, "LeftFoot", NULL, 0).y,
                    specimen_joint(ctx, &made, "RightFoot", NULL, 0).y, 1e-4);
        longer_left += lead > 0;
    }
    assert_between(longer_left, 1, 5);
}

static void require_sound(context *ctx, const char *plan_name, const char *words)
{
    specimen made = specimen_build(ctx, "'extends': '%s', 'anatomy': {%s}", plan_name, words);
    if (made.built.status != SINEW_OK)
        fail_msg("%s with %s fails a check", plan_name, words);
}

/* Two extremes a plan, or with SINEW_SWEEP all of them. */
static void extremes_fail_no_check(context *ctx)
{
    static const char *const extremes[] = {"'muscle': 0", "'muscle': 3",   "'fat': 3",     "'gaunt': 1",    "'age': -1",
                                           "'age': 1",    "'posture': -1", "'posture': 1", "'asymmetry': 1"};
    uint32_t each = getenv("SINEW_SWEEP") ? COUNT_OF(extremes) : 2;
    dice luck = dice_for(1, "extremes");
    uint32_t next = dice_bits(&luck) % COUNT_OF(extremes);
    for (uint32_t i = 0; i < COUNT_OF(plans); i++)
        for (uint32_t n = 0; n < each; n++)
            require_sound(ctx, plans[i], extremes[next++ % COUNT_OF(extremes)]);
}

static float front_of_ball(context *ctx, const char *anatomy, const char *relief)
{
    specimen made = specimen_draft(
        ctx, BALL "'anatomy': {%s}, 'flesh': {'mark': {'offset': [0, 0, 1], 'on_skin': true, 'size': 0.9, %s}}",
        anatomy, relief);
    return bounds_of_skin(&made).high.z;
}

static void a_relief_raises_the_skin_by_its_height_and_its_tissue(context *ctx)
{
    assert_near(front_of_ball(ctx, "", "'relief': 0.15"), 0.23, 0.004);
    assert_near(front_of_ball(ctx, "", "'relief': 0.15, 'tissue': 'hollow'"), 0.2, 0.002);
    assert_near(front_of_ball(ctx, "'gaunt': 1", "'relief': 0.15, 'tissue': 'hollow'"), 0.78 * 0.2 + 0.03, 0.004);
}

static void a_fine_relief_changes_the_maps_and_not_the_mesh(context *ctx)
{
    specimen plain = specimen_build(ctx, BALL "'flesh': {}");
    specimen lined =
        specimen_build(ctx, BALL "'flesh': {'line': {'offset': [0, 0, 1], 'size': [0.8, 0.02, 0.5], 'relief': -0.01}}");
    assert_int_equal(plain.skin.mesh.vertex_count, lined.skin.mesh.vertex_count);
    assert_memory_equal(plain.skin.mesh.positions, lined.skin.mesh.positions,
                        plain.skin.mesh.vertex_count * sizeof(vec3));
    assert_false(same_bytes(plain.built.glb, lined.built.glb));
}

static void a_row_of_flesh_runs_along_its_bone(context *ctx)
{
    specimen made = specimen_draft(ctx, "'spine': {'Hips': {'length': 1, 'radius': 0.1}}, 'flesh': {'knob': "
                                        "{'along': [0.1, 0.9], 'count': 3, 'offset': [0, 0, 1], 'size': 0.5}}");
    vec3 start = specimen_joint(ctx, &made, "Hips", NULL, 0);
    for (int i = 0; i < 5; i++)
        assert_int_equal(surface_holds(&made.skin.mesh, v3_add(start, v3(0, 0.1f + 0.2f * (float)i, 0.13f))),
                         i % 2 == 0);
}

static void side_keeps_flesh_pieces_and_eyes_to_the_right(context *ctx)
{
    specimen fleshed = specimen_draft(ctx, BALL "'flesh': {'lump': {'offset': [1, 0, 0], 'side': 'right'}}");
    assert_near(bounds_of_skin(&fleshed).low.x, -0.3, 0.01);
    assert_near(bounds_of_skin(&fleshed).high.x, 0.2, 0.01);
    specimen horned = specimen_draft(ctx, BALL "'head': {'size': 0.2, 'eyes': {'eye': {'side': 'right'}}}, "
                                               "'pieces': {'horn': {'toward': [1, 0, 0], 'side': 'right'}}");
    assert_int_equal(number_at(ctx, horned.manifest, "pieces"), 2);
    assert_true(bounds_of(horned.pieces.mesh.positions, horned.pieces.mesh.vertex_count).high.x < 0);
}

static void ears_grow_with_the_head(context *ctx)
{
    float heights[2];
    for (int i = 0; i < 2; i++) {
        specimen made = specimen_draft(ctx, "'extends': 'quadruped', 'head': {'scale': %d}", i + 1);
        heights[i] = bounds_of_skin(&made).high.y - specimen_joint(ctx, &made, "LeftEar", NULL, 0).y;
    }
    assert_between(heights[1] / heights[0], 1.8, 2.4);
}

static void a_tiny_head_comes_out_of_any_trunk(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(plans); i++) {
        specimen made = specimen_draft(ctx, "'extends': '%s', 'head': {'size': 0.04}", plans[i]);
        assert_int_equal(made.built.status, SINEW_OK);
    }
}

static void feathers_are_vanes_of_their_own_in_three_tiers(context *ctx)
{
    uint32_t triangles[2];
    for (int i = 0; i < 2; i++) {
        specimen made =
            specimen_draft(ctx, "'extends': 'bird', 'limbs': {'wing': {'membrane': {'feathers': %d}}}", 10 + 10 * i);
        triangles[i] =
            made.scene->meshes[made.scene->nodes[specimen_node(&made, "membrane")].mesh].primitives->index_count / 3;
    }
    assert_int_equal(triangles[1] - triangles[0], 2 * 10 * (6 + 4 + 4));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(muscle_and_fat_add_bulk_to_every_plan_and_gauntness_takes_it),
        TEST(on_every_plan_the_young_have_large_heads_and_the_old_stoop),
        TEST(pride_lifts_the_head_of_every_plan),
        TEST(asymmetry_parts_the_sides_of_every_plan_by_seed),
        TEST(extremes_fail_no_check),
        TEST(a_relief_raises_the_skin_by_its_height_and_its_tissue),
        TEST(a_fine_relief_changes_the_maps_and_not_the_mesh),
        TEST(a_row_of_flesh_runs_along_its_bone),
        TEST(side_keeps_flesh_pieces_and_eyes_to_the_right),
        TEST(ears_grow_with_the_head),
        TEST(a_tiny_head_comes_out_of_any_trunk),
        TEST(feathers_are_vanes_of_their_own_in_three_tiers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
