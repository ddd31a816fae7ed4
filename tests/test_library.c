/* The built-in plans, heads and skins, as a creature file takes them. */
#include "base/embedded.h"
#include "support/specimen.h"
#include "support/testing.h"

static void every_plan_passes_its_checks_with_nothing_changed(context *ctx)
{
    const char *clips[] = {"idle", "attack", "hit", "death"};
    uint32_t count = 0;
    for (const embedded_file *file = embedded_library; file->name; file++) {
        if (!text_starts_with(file->name, "plans/"))
            continue;
        const char *name = file->name + strlen("plans/");
        specimen plain = specimen_build(ctx, "'extends': '%.*s'", (int)strcspn(name, "."), name);
        require_status(&plain.built, SINEW_OK);
        assert_int_equal(plain.built.finding_count, 0);
        for (uint32_t c = 0; c < COUNT_OF(clips); c++)
            assert_non_null(specimen_clip(&plain, clips[c]));
        assert_true(json_path(ctx, plain.manifest, "clips.walk") || json_path(ctx, plain.manifest, "clips.swim"));
        count++;
    }
    assert_true(count >= 8);
}

/* The fewest triangles and bones with which release 0.1.0 built each. */
static void every_plan_still_fits_the_tightest_budget_of_the_first_release(context *ctx)
{
    static const struct {
        const char *name;
        uint32_t triangles, bones;
    } plans[] = {{"fish", 1500, 21}, {"quadruped", 2100, 44}, {"hexapod", 1400, 32},  {"serpent", 1300, 34},
                 {"bird", 2700, 59}, {"arachnid", 1300, 44},  {"humanoid", 1900, 58}, {"blob", 1000, 7}};
    for (uint32_t i = 0; i < COUNT_OF(plans); i++) {
        specimen made =
            specimen_build(ctx, "'extends': '%s', 'budget': {'triangles': %u, 'bones': %u}, 'motion': {'clips': null}",
                           plans[i].name, plans[i].triangles, plans[i].bones);
        assert_between(number_at(ctx, made.manifest, "triangles"), 1, plans[i].triangles);
    }
    const sinew_options drawn = {
        .path = "examples/balls.jsonc", .draft = 1, .sets = (const char *[]){"budget.bones=62"}, .set_count = 1};
    require_status((built[]){build_with(ctx, drawn)}, SINEW_OK);
}

static void a_level_body_dies_on_its_side_and_a_spider_on_its_back_with_its_feet_drawn_in(context *ctx)
{
    specimen dog = specimen_build(ctx, "'extends': 'quadruped', 'budget': {'triangles': 4000}"),
             spider = specimen_build(ctx, "'extends': 'arachnid', 'budget': {'triangles': 4000}");
    const char *paws[] = {"LeftToes", "RightToes", "LeftFrontToes", "RightFrontToes"},
               *ankles[] = {"LeftHindFoot", "LeftFrontFoot", "RightThirdFoot", "RightSecondFoot"};
    float end = (float)specimen_last_frame(&dog, "death");
    assert_between(fabsf(specimen_pose(ctx, &dog, "death", end)[specimen_node(&dog, "Chest")].x.y), 0.85, 1.001);
    for (uint32_t i = 0; i < COUNT_OF(paws); i++)
        assert_between(specimen_joint(ctx, &dog, paws[i], "death", end).y, 0, 0.1);
    end = (float)specimen_last_frame(&spider, "death");
    vec3 chest = specimen_joint(ctx, &spider, "Chest", "death", end);
    for (uint32_t i = 0; i < COUNT_OF(ankles); i++) {
        vec3 ankle = v3_sub(specimen_joint(ctx, &spider, ankles[i], "death", end), chest);
        assert_between(ankle.y, 0.25, 0.7);
        assert_between(fabsf(ankle.x), 0, 0.4);
    }
}

static void a_later_built_in_head_or_skin_takes_the_place_of_the_plans(context *ctx)
{
    specimen swapped = specimen_draft(ctx, "'extends': ['quadruped', 'lizard', 'scales']"),
             fresh = specimen_draft(ctx, "'extends': ['quadruped', 'beak', 'chitin', 'lizard', 'scales']"),
             plain = specimen_draft(ctx, "'extends': 'quadruped'");
    assert_int_equal(swapped.skin.mesh.vertex_count, fresh.skin.mesh.vertex_count);
    assert_memory_equal(swapped.skin.mesh.positions, fresh.skin.mesh.positions,
                        fresh.skin.mesh.vertex_count * sizeof(vec3));
    assert_int_not_equal(swapped.skin.mesh.vertex_count, plain.skin.mesh.vertex_count);
}

/* In a draft, the colour of the vertex that lies furthest this way. */
static vec3 colour_furthest(const specimen *of, vec3 way)
{
    const scene_primitive *skin = of->skin.source;
    size_t best = 0;
    for (size_t v = 1; v < skin->vertex_count; v++)
        best = v3_dot(skin->positions[v], way) > v3_dot(skin->positions[best], way) ? v : best;
    return v3(skin->colours[4 * best], skin->colours[4 * best + 1], skin->colours[4 * best + 2]);
}

static void a_head_keeps_its_own_paint_on_any_skin_unless_the_skin_names_it(context *ctx)
{
    specimen dog = specimen_draft(ctx, "'extends': ['quadruped', 'amphibian']"),
             clown = specimen_draft(ctx, "'extends': 'quadruped', "
                                         "'skin': {'layers': {'nose': {'parts': 'nose', 'colour': [1, 0, 0]}}}");
    assert_between(v3_most(colour_furthest(&dog, v3(0, 0.5f, 1))), 0, 0.03);
    assert_between(colour_furthest(&clown, v3(0, 0.5f, 1)).x, 0.5, 1);
}

static void too_many_layers_between_skin_and_head_are_refused(context *ctx)
{
    buffer members = {0};
    buffer_format(ctx, &members, "'extends': 'humanoid', 'head': {'layers': {^'more': {}}}, 'skin': {'layers': {");
    for (uint32_t i = 0; i < 40; i++)
        buffer_format(ctx, &members, "'coat%u': {},", i);
    buffer_format(ctx, &members, "}}");
    require_refusal(ctx, buffer_text(&members), "limit.count", "40 layers");
}

static void one_colour_recolours_the_animal_skins(context *ctx)
{
    const char *skins[] = {"hide", "scales", "chitin", "amphibian", "sleek"};
    for (uint32_t i = 0; i < COUNT_OF(skins); i++) {
        specimen blue = specimen_draft(ctx, "'extends': ['blob', '%s'], 'skin': {'colour': [0, 0, 0.8]}", skins[i]);
        const scene_primitive *skin = blue.skin.source;
        uint32_t bluish = 0;
        for (const float *colour = skin->colours; colour < skin->colours + 4 * (size_t)skin->vertex_count; colour += 4)
            bluish += colour[2] > 1.5f * greater(colour[0], colour[1]);
        assert_between((double)bluish / skin->vertex_count, 0.4, 1);
    }
}

static void the_animal_heads_pass_their_checks_on_a_body_and_a_head_file_has_its_ears(context *ctx)
{
    const char *heads[] = {"hound",  "lizard", "beak",   "insect", "spider", "toad", "crustacean",
                           "feline", "rodent", "bovine", "equine", "ape",    "snake"};
    for (uint32_t i = 0; i < COUNT_OF(heads); i++) {
        specimen worn = specimen_build(ctx,
                                       "'extends': ['quadruped', '%s'], 'motion': {'clips': {"
                                       "'walk': null, 'trot': null, 'run': null, 'death': null}}",
                                       heads[i]);
        require_status(&worn.built, SINEW_OK);
    }
    specimen alone = specimen_build(ctx, "'extends': 'hound'");
    require_status(&alone.built, SINEW_OK);
    assert_between(specimen_joint(ctx, &alone, "LeftEar", NULL, 0).x, 0.02, 0.08);
}

static void turn_swings_a_whole_limb_and_its_mirror_image(context *ctx)
{
    specimen swept = specimen_draft(ctx, "'spine': {'Hips': {'radius': 0.1, 'aim': [0, 0, 1]}}, 'limbs': {'leg': "
                                         "{'extends': 'jointed_leg', 'offset': [1, 0, 0], 'turn': [0, 45, 0]}}");
    for (uint32_t right = 0; right < 2; right++) {
        vec3 reach = v3_sub(specimen_joint(ctx, &swept, right ? "RightFoot" : "LeftFoot", NULL, 0),
                            specimen_joint(ctx, &swept, right ? "RightUpperLeg" : "LeftUpperLeg", NULL, 0));
        assert_between(reach.z, -0.35, -0.2);
        assert_near(reach.x, right ? reach.z : -reach.z, 1e-4);
    }
}

static void the_underside_reaches_further_up_than_the_belly(context *ctx)
{
    static const char *const masks[] = {"belly", "underside"};
    for (uint32_t i = 0; i < COUNT_OF(masks); i++) {
        specimen ball =
            specimen_draft(ctx,
                           "'spine': {'Hips': {'radius': 0.2, 'aim': [0, 0, 1]}}, 'skin': {'colour': [0, 0, 0], "
                           "'layers': {'pale': {'where': '%s', 'colour': [1, 1, 1]}}}",
                           masks[i]);
        assert_near(colour_furthest(&ball, v3(1, -0.28f, 0)).x, i, 0.35);
        assert_near(colour_furthest(&ball, v3(1, 0.2f, 0)).x, 0, 0.02);
    }
}

static void a_layer_on_a_misspelt_flesh_is_told_its_name(context *ctx)
{
    require_refusal(
        ctx, "'extends': 'blob', 'flesh': {'dewlaps': {}}, 'skin': {'layers': {'a': {'tint': 2, 'parts': ^'dewlapz'}}}",
        "name.unknown", "did you mean \"dewlaps\"");
}

static void limb_files_pass_their_checks_on_plans_that_they_were_not_made_for(context *ctx)
{
    static const char *const bodies[][2] = {
        {"quadruped", "'hind': {'extends': 'hoofed_hind', 'scale': 0.5}, 'front': {'extends': 'hoofed_front', 'scale': "
                      "0.55, 'offset': [0.8, 0, 0.4]}, 'tail': {'extends': 'tufted_tail'}"},
        {"hexapod", "'front': {'extends': 'pincer', 'scale': 0.8}"},
        {"fish", "'fin': {'extends': 'flipper', 'scale': 0.7}, 'tail': {'extends': 'crescent_tail', 'girth': 0.9}"}};
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        specimen made = specimen_build(ctx, "'extends': '%s', 'limbs': {%s}", bodies[i][0], bodies[i][1]);
        require_status(&made.built, SINEW_OK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_plan_passes_its_checks_with_nothing_changed),
        TEST(every_plan_still_fits_the_tightest_budget_of_the_first_release),
        TEST(a_level_body_dies_on_its_side_and_a_spider_on_its_back_with_its_feet_drawn_in),
        TEST(a_later_built_in_head_or_skin_takes_the_place_of_the_plans),
        TEST(a_head_keeps_its_own_paint_on_any_skin_unless_the_skin_names_it),
        TEST(too_many_layers_between_skin_and_head_are_refused),
        TEST(turn_swings_a_whole_limb_and_its_mirror_image),
        TEST(the_underside_reaches_further_up_than_the_belly),
        TEST(a_layer_on_a_misspelt_flesh_is_told_its_name),
        TEST(limb_files_pass_their_checks_on_plans_that_they_were_not_made_for),
        TEST(one_colour_recolours_the_animal_skins),
        TEST(the_animal_heads_pass_their_checks_on_a_body_and_a_head_file_has_its_ears),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
