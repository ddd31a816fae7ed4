/* The key `style`: toon and faceted. */
#include "base/file.h"
#include "base/text.h"
#include "geom/adjacency.h"
#include "io/image.h"
#include "support/program.h"
#include "support/specimen.h"
#include "support/surfaces.h"

#define STILL "'motion': {'clips': null, 'set': null}"

static specimen draft_in(context *ctx, const char *plan_name, const char *style)
{
    return specimen_draft(ctx, "'extends': '%s', 'style': '%s'", plan_name, style);
}

static built file_in(context *ctx, const char *path, const char *style, uint32_t triangles, uint32_t texture)
{
    const char *sets[] = {text_format(ctx, "style=%s", style)};
    return build_with(ctx, (sinew_options){.path = path,
                                           .root = "examples",
                                           .triangles = triangles,
                                           .texture = texture,
                                           .sets = sets,
                                           .set_count = 1});
}

/* The width of the left side's skin that these bones hold, against the whole skin's greatest dimension. */
static float size_of_part(const specimen *of, const char *bone)
{
    const mesh *m = &of->skin.mesh;
    bounds box = NO_BOUNDS;
    for (uint32_t v = 0; v < m->vertex_count; v++)
        if (specimen_share(of, &of->skin, v, bone) > 0.7f)
            box = bounds_with(box, m->positions[v]);
    return bounds_size(box).x / v3_most(bounds_size(bounds_of(m->positions, m->vertex_count)));
}

static uint32_t triangles_of(const specimen *of)
{
    uint32_t count = 0;
    for (uint32_t m = 0; m < of->scene->mesh_count; m++)
        for (uint32_t p = 0; p < of->scene->meshes[m].primitive_count; p++)
            count += of->scene->meshes[m].primitives[p].index_count / 3;
    return count;
}

static rgba_image colour_map(context *ctx, const specimen *of)
{
    const asset_image *file = &of->scene->images[of->scene->materials[of->skin.source->material].colour_image];
    return image_decode(ctx, file->data, NOWHERE);
}

static const uint8_t *texel_at(const rgba_image *of, vec2 uv)
{
    return of->pixels + 4 * ((size_t)(uv.y * (float)of->height) * of->width + (size_t)(uv.x * (float)of->width));
}

static vec2 uv_in(const scene_primitive *of, uint32_t t, float second, float third)
{
    const uint32_t *corners = of->indices + 3 * (size_t)t;
    vec2 a = of->uvs[corners[0]], b = of->uvs[corners[1]], c = of->uvs[corners[2]];
    return (vec2){a.x + second * (b.x - a.x) + third * (c.x - a.x), a.y + second * (b.y - a.y) + third * (c.y - a.y)};
}

static void natural_is_the_default_and_an_unknown_style_is_refused(context *ctx)
{
    specimen plain = specimen_draft(ctx, "'extends': 'blob'"), natural = draft_in(ctx, "blob", "natural");
    assert_true(same_bytes(plain.built.glb, natural.built.glb));
    require_refusal(ctx, "'extends': 'blob', 'style': ^'tune'", "value.choice", "toon");
}

static void a_toon_has_a_larger_head_and_larger_hands_and_paws(context *ctx)
{
    static const char *const parts[][2] = {{"humanoid", "Head"},           {"humanoid", "LeftFoot"},
                                           {"humanoid", "LeftHand"},       {"quadruped", "Head"},
                                           {"quadruped", "LeftFrontToes"}, {"bird", "Head"}};
    for (uint32_t i = 0; i < COUNT_OF(parts); i++) {
        specimen natural = draft_in(ctx, parts[i][0], "natural"), toon = draft_in(ctx, parts[i][0], "toon");
        float growth = size_of_part(&toon, parts[i][1]) / size_of_part(&natural, parts[i][1]);
        if (!(growth > 1.25f))
            fail_msg("%s: %s grows by only %g", parts[i][0], parts[i][1], (double)growth);
    }
}

/* Of the skin's triangles, the share whose colour is the same at two places, and their mean brightness. */
static vec2 flatness_and_brightness(context *ctx, const specimen *of)
{
    const rgba_image map = colour_map(ctx, of);
    const scene_primitive *skin = of->skin.source;
    uint32_t count = skin->index_count / 3, flat = 0, light = 0;
    for (uint32_t t = 0; t < count; t++) {
        const uint8_t *one = texel_at(&map, uv_in(skin, t, 0.15f, 0.15f)),
                      *other = texel_at(&map, uv_in(skin, t, 0.6f, 0.25f));
        flat += memcmp(one, other, 3) == 0;
        light += one[0] + one[1] + one[2];
    }
    return (vec2){(float)flat / (float)count, (float)light / (float)count};
}

static specimen painted(context *ctx, const char *style, const char *layers)
{
    return specimen_from(
        ctx, build_members(
                 ctx, (sinew_options){.texture = 512, .triangles = 3000},
                 text_format(ctx, "'extends': ['serpent', 'scales'], 'style': '%s', 'skin': {'layers': {%s}}, " STILL,
                             style, layers)));
}

static void a_toon_is_flat_and_bright_and_keeps_only_bold_markings(context *ctx)
{
    specimen natural = painted(ctx, "natural", ""), toon = painted(ctx, "toon", "");
    vec2 before = flatness_and_brightness(ctx, &natural), after = flatness_and_brightness(ctx, &toon);
    assert_between(before.x, 0, 0.15f);
    assert_between(after.x, 0.45f, 1);
    assert_true(after.y > 1.25f * before.y);
    specimen striped = painted(ctx, "toon", "'own': {'pattern': 'stripes', 'size': 0.08, 'colour': [1, 0, 0]}"),
             veined = painted(ctx, "toon", "'own': {'pattern': 'veins', 'size': 0.08, 'colour': [1, 0, 0]}");
    assert_false(same_bytes(toon.built.glb, striped.built.glb));
    assert_true(same_bytes(toon.built.glb, veined.built.glb));
}

/* The example that showed it: so flat a face puts its eyes down before its muzzle. */
static void a_toons_lids_stay_above_the_floor_as_it_feeds(context *ctx)
{
    const char *sets[] = {
        "motion.set=null",        "motion.stance=null",     "motion.clips.sleep=null", "motion.clips.lie_down=null",
        "motion.clips.wake=null", "motion.clips.eat=graze", "head.eyes.eye.sink=0.2"};
    built made = build_with(
        ctx,
        (sinew_options){.path = "examples/kitten.jsonc", .texture = 64, .sets = sets, .set_count = COUNT_OF(sets)});
    require_status(&made, SINEW_OK);
}

static void a_toons_eye_has_a_catchlight_in_a_large_pupil(context *ctx)
{
    specimen made = specimen_from(ctx, build_members(ctx, (sinew_options){.texture = 1024, .triangles = 2000},
                                                     "'head': {'eyes': {'eye': {}}}, 'style': 'toon'"));
    const rgba_image map = colour_map(ctx, &made);
    const scene_primitive *eyes = made.pieces.source;
    vec2 low = {1, 1}, high = {0, 0};
    for (uint32_t v = 0; v < eyes->vertex_count; v++) {
        low = (vec2){lesser(low.x, eyes->uvs[v].x), lesser(low.y, eyes->uvs[v].y)};
        high = (vec2){greater(high.x, eyes->uvs[v].x), greater(high.y, eyes->uvs[v].y)};
    }
    assert_true(texel_at(&map, (vec2){mix(low.x, high.x, 0.68f), mix(low.y, high.y, 0.45f)})[0] < 40);
    assert_true(texel_at(&map, (vec2){mix(low.x, high.x, 0.37f), mix(low.y, high.y, 0.37f)})[0] > 250);
}

static void a_toon_has_fewer_teeth_and_keeps_its_tusks(context *ctx)
{
#define HEAD                                                                                                         \
    "'head': {'mouth': {'lower_teeth': {'count': 12, 'pattern': ['incisor', 'incisor', 'molar', 'molar', '%s']}}}, " \
    "'style': '%s'"
    float reach[3];
    uint32_t teeth[3];
    for (uint32_t i = 0; i < 3; i++) {
        specimen made = specimen_draft(ctx, HEAD, i == 2 ? "molar" : "tusk", i ? "toon" : "natural");
        const mesh *m = &made.pieces.mesh;
        const uint32_t *parts = mesh_parts(ctx, m);
        teeth[i] = 0;
        for (uint32_t v = 0; v < m->vertex_count; v++)
            teeth[i] += parts[v] == v;
        reach[i] = bounds_of(m->positions, m->vertex_count).high.y;
    }
    assert_int_equal(teeth[0], 12);
    assert_int_equal(teeth[1], 6);
    assert_true(reach[1] > reach[2] + 0.005f);
}

static void each_facet_has_one_normal_and_one_colour(context *ctx)
{
    specimen made = specimen_from(ctx, file_in(ctx, "examples/troll.jsonc", "faceted", 1000, 0));
    const scene_primitive *const both[] = {made.skin.source, made.pieces.source};
    for (uint32_t i = 0; i < COUNT_OF(both); i++) {
        for (const uint32_t *at = both[i]->indices; at < both[i]->indices + both[i]->index_count; at += 3) {
            const vec3 *points = both[i]->positions, *normals = both[i]->normals;
            vec3 flat = v3_unit(triangle_normal(points[at[0]], points[at[1]], points[at[2]]));
            /* Round the jaw they are flat when the mouth is shut, and it is bound ajar. */
            for (uint32_t k = 0; k < 3; k++)
                assert_true(v3_dot(normals[at[k]], flat) > (points[at[k]].y < 1.5f ? 0.9999f : 0.7f));
        }
    }
    assert_true(flatness_and_brightness(ctx, &made).x == 1);
    require_sound_surface(ctx, &made.skin.mesh);
}

static void require_clean_build(const built *result, const char *name)
{
    require_status(result, SINEW_OK);
    static const char *const faults[] = {"skin.slivers", "atlas.use", "key.no_effect"};
    for (uint32_t i = 0; i < COUNT_OF(faults); i++)
        if (find_finding(result, faults[i]))
            fail_msg("%s: %s", name, find_finding(result, faults[i])->message);
}

static void the_hardest_examples_build_faceted_at_a_thousand_triangles(context *ctx)
{
    static const char *const examples[] = {"spider", "centaur", "wyvern", "kraken", "monster", "heads/elf"};
    for (uint32_t i = 0; i < COUNT_OF(examples); i++) {
        specimen made =
            specimen_from(ctx, file_in(ctx, text_format(ctx, "examples/%s.jsonc", examples[i]), "faceted", 1000, 256));
        require_clean_build(&made.built, examples[i]);
        assert_in_range(triangles_of(&made), 900, 1000);
    }
}

static void a_ball_tree_a_head_and_a_beast_build_as_toons(context *ctx)
{
    static const char *const examples[] = {"balls", "heads/man", "wolf"};
    for (uint32_t i = 0; i < COUNT_OF(examples); i++) {
        built made = file_in(ctx, text_format(ctx, "examples/%s.jsonc", examples[i]), "toon", 0, 512);
        require_clean_build(&made, examples[i]);
    }
}

static void faceted_has_a_low_budget_unless_the_file_states_one(context *ctx)
{
    specimen usual = specimen_build(ctx, "'extends': 'blob', 'style': 'faceted', " STILL),
             stated =
                 specimen_build(ctx, "'extends': 'blob', 'style': 'faceted', 'budget': {'triangles': 3000}, " STILL),
             drawn = specimen_from(ctx, file_in(ctx, "examples/balls.jsonc", "faceted", 0, 256));
    assert_in_range(triangles_of(&usual), 1400, 1500);
    assert_in_range(triangles_of(&drawn), 1400, 1500);
    assert_in_range(triangles_of(&stated), 2800, 3000);
}

static void fingers_that_share_a_skin_keep_their_bones(context *ctx)
{
    specimen made =
        specimen_build(ctx, "'extends': 'humanoid', 'style': 'faceted', 'budget': {'triangles': 1000}, " STILL);
    (void)specimen_node(&made, "LeftLittleDistal");
    assert_int_equal(surface_genus(&made.skin.mesh), 0);
}

static void a_style_on_a_users_mesh_warns_and_changes_nothing(context *ctx)
{
    write_file(ctx, path_folder(ctx, write_beside(ctx, "model.glb", "")), "model.glb",
               specimen_draft(ctx, "'extends': 'serpent'").built.glb);
    built plain = build_members(ctx, (sinew_options){.draft = 1}, "'mesh': 'model.glb'"),
          styled = build_members(ctx, (sinew_options){.draft = 1}, "'mesh': 'model.glb', 'style': 'faceted'");
    require_status(&styled, SINEW_OK);
    assert_non_null(strstr(require_finding(&styled, "key.no_effect").message, "style"));
    assert_true(same_bytes(plain.glb, styled.glb));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(natural_is_the_default_and_an_unknown_style_is_refused),
        TEST(a_toon_has_a_larger_head_and_larger_hands_and_paws),
        TEST(a_toon_is_flat_and_bright_and_keeps_only_bold_markings),
        TEST(a_toons_lids_stay_above_the_floor_as_it_feeds),
        TEST(a_toons_eye_has_a_catchlight_in_a_large_pupil),
        TEST(a_toon_has_fewer_teeth_and_keeps_its_tusks),
        TEST(each_facet_has_one_normal_and_one_colour),
        TEST(the_hardest_examples_build_faceted_at_a_thousand_triangles),
        TEST(a_ball_tree_a_head_and_a_beast_build_as_toons),
        TEST(faceted_has_a_low_budget_unless_the_file_states_one),
        TEST(fingers_that_share_a_skin_keep_their_bones),
        TEST(a_style_on_a_users_mesh_warns_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
