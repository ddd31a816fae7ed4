/* Metal, glow and translucency, as a game finds them in the GLB. */
#include "base/os.h"
#include "io/asset_io.h"
#include "io/image.h"
#include "support/specimen.h"

#define BALL "'spine': {'Hips': {'length': 0.2, 'radius': 0.2}}, 'budget': {'triangles': 800}, "
#define SPIKE(material) "'pieces': {'a': {'toward': [0, 0, 1], 'length': 0.2, 'material': '" material "'}}, "
#define WINGED \
    "'motion': {'clips': null}, 'budget': {'triangles': 3000}, 'limbs': {'wing': {'membrane': {'feathers': 0}}}, "

typedef enum channel { ALPHA, METAL, RED, GLOW_RED, GLOW_BLUE } channel;

static const scene_mesh *node_mesh(const specimen *of, const char *name)
{
    return &of->scene->meshes[of->scene->nodes[specimen_node(of, name)].mesh];
}

static const asset_material *material_of(const specimen *of, const char *name, uint32_t primitive)
{
    assert_true(primitive < node_mesh(of, name)->primitive_count);
    return &of->scene->materials[node_mesh(of, name)->primitives[primitive].material];
}

/* One channel at the middle of each of a primitive's triangles, as it is encoded, from 0 to 1. */
static float *read_channel(context *ctx, const specimen *of, const scene_primitive *from, channel which)
{
    const asset_material *material = &of->scene->materials[from->material];
    const uint32_t images[] = {material->colour_image, material->metallic_roughness_image, material->colour_image,
                               material->emissive_image, material->emissive_image},
                   offsets[] = {3, 2, 0, 0, 2};
    assert_int_not_equal(images[which], NONE);
    rgba_image map = image_decode(ctx, of->scene->images[images[which]].data, NOWHERE);
    float *values = NEW(ctx, float, from->index_count / 3);
    for (uint32_t i = 0; i < from->index_count; i += 3) {
        vec2 uv = {0};
        for (uint32_t k = 0; k < 3; k++)
            uv = (vec2){uv.x + from->uvs[from->indices[i + k]].x / 3, uv.y + from->uvs[from->indices[i + k]].y / 3};
        size_t texel = (size_t)(uv.y * (float)map.height) * map.width + (size_t)(uv.x * (float)map.width);
        values[i / 3] = (float)map.pixels[4 * texel + offsets[which]] / 255;
    }
    return values;
}

/* Over a node's last primitive. */
static float mean_of(context *ctx, const specimen *of, const char *node, channel which)
{
    const scene_primitive *from = &node_mesh(of, node)->primitives[node_mesh(of, node)->primitive_count - 1];
    const float *values = read_channel(ctx, of, from, which);
    float sum = 0;
    for (uint32_t t = 0; t < from->index_count / 3; t++)
        sum += values[t];
    return 3 * sum / (float)from->index_count;
}

static void a_creature_that_uses_none_has_three_maps_and_one_plain_material(context *ctx)
{
    specimen made =
        specimen_build(ctx, BALL SPIKE("bone") "'extends': 'scales', 'materials': {'idle': {'emissive': [1, 1, 1]}}");
    assert_int_equal(made.scene->image_count, 3);
    assert_int_equal(made.scene->material_count, 1);
    assert_near(made.scene->materials[0].metallic + v3_most(made.scene->materials[0].emissive), 0, 0);
    assert_int_equal(made.scene->materials[0].alpha_mode, SINEW_ALPHA_OPAQUE);
}

static void metal_keeps_to_its_piece_or_layer_and_needs_no_further_map(context *ctx)
{
    specimen made = specimen_build(ctx, BALL SPIKE("steel") "'seed': 1");
    assert_int_equal(made.scene->image_count, 3);
    assert_near(material_of(&made, "pieces", 0)->metallic, 1, 0);
    assert_between(mean_of(ctx, &made, "pieces", METAL), 0.8, 1);
    assert_near(mean_of(ctx, &made, "skin", METAL), 0, 0);
    made =
        specimen_build(ctx, BALL "'skin': {'metallic': 1, 'layers': {'rust': {'where': 'underside', 'metallic': 0}}}");
    assert_between(mean_of(ctx, &made, "skin", METAL), 0.35, 0.7);
}

static void an_eye_glows_in_its_colour_and_the_skin_does_not(context *ctx)
{
    specimen made = specimen_build(
        ctx, BALL "'head': {'eyes': {'eye': {}}}, 'materials': {'eye': {'emissive': [0, 0, 1], 'iris': 0.9}}");
    assert_near(material_of(&made, "pieces", 0)->emissive.z, 1, 0);
    assert_between(mean_of(ctx, &made, "pieces", GLOW_BLUE), 0.2, 1);
    assert_near(mean_of(ctx, &made, "pieces", GLOW_RED), 0, 0);
    assert_near(mean_of(ctx, &made, "skin", GLOW_BLUE), 0, 0);
}

static void stone_glows_only_in_its_cracks_and_only_if_asked(context *ctx)
{
    assert_int_equal(specimen_build(ctx, BALL "'extends': 'stone'").scene->image_count, 3);
    specimen made = specimen_build(
        ctx, BALL "'extends': 'stone', 'skin': {'layers': {'cracks': {'size': 0.25, 'emissive': [1, 0, 0]}}}");
    const float *glows = read_channel(ctx, &made, made.skin.source, GLOW_RED),
                *reds = read_channel(ctx, &made, made.skin.source, RED);
    uint32_t count = made.skin.mesh.triangle_count, hot = 0, cold = 0;
    float hot_red = 0, cold_red = 0;
    for (uint32_t t = 0; t < count; t++) {
        hot += glows[t] > 0.7f;
        cold += glows[t] < 0.05f;
        hot_red += glows[t] > 0.7f ? reds[t] : 0;
        cold_red += glows[t] < 0.05f ? reds[t] : 0;
    }
    assert_true(hot_red / (float)hot < 0.6f * cold_red / (float)cold);
    assert_between((double)hot / count, 0.02, 0.3);
    assert_between((double)cold / count, 0.5, 0.95);
}

static void light_comes_through_the_wings_of_every_fleshy_skin(context *ctx)
{
    static const char *const skins[] = {"meat", "hide", "scales", "chitin", "amphibian", "sleek", "bare"};
    for (uint32_t i = 0; i < COUNT_OF(skins); i++) {
        specimen made = specimen_build(ctx, WINGED "'extends': ['bird', '%s']", skins[i]);
        assert_int_equal(material_of(&made, "membrane", 0)->alpha_mode, SINEW_ALPHA_OPAQUE);
        assert_between(mean_of(ctx, &made, "membrane", GLOW_RED), 0.03, 0.6);
        assert_true(mean_of(ctx, &made, "skin", GLOW_RED) < 0.2f * mean_of(ctx, &made, "membrane", GLOW_RED));
    }
}

static void only_what_is_seen_through_is_blended_and_the_skin_stays_whole(context *ctx)
{
    specimen made = specimen_build(ctx, BALL "'skin': {'layers': {'window': {'where': 'belly', 'translucency': 0.8}}}");
    assert_int_equal(material_of(&made, "skin", 0)->alpha_mode, SINEW_ALPHA_OPAQUE);
    assert_int_equal(material_of(&made, "skin", 1)->alpha_mode, SINEW_ALPHA_BLEND);
    assert_false(material_of(&made, "skin", 1)->double_sided);
    assert_between(mean_of(ctx, &made, "skin", ALPHA), 0.35, 0.75);
    const scene_primitive *parts = node_mesh(&made, "skin")->primitives;
    assert_int_equal(parts[0].index_count + parts[1].index_count,
                     specimen_build(ctx, BALL "'seed': 1").skin.source->index_count);
    assert_null(find_finding(&made.built, "skin.edges"));

    made = specimen_build(ctx, BALL "'pieces': {'a': {'material': 'crystal'}, 'b': {'toward': [0, 0, 1]}}");
    assert_int_equal(node_mesh(&made, "skin")->primitive_count, 1);
    assert_int_equal(material_of(&made, "pieces", 0)->alpha_mode, SINEW_ALPHA_OPAQUE);
    assert_int_equal(material_of(&made, "pieces", 1)->alpha_mode, SINEW_ALPHA_BLEND);
    assert_near(mean_of(ctx, &made, "pieces", ALPHA), 0.82, 0.02);
}

static void a_clear_skin_hides_the_roots_of_its_pieces_in_every_style(context *ctx)
{
    static const char *const styles[] = {"natural", "toon", "faceted"};
    for (uint32_t i = 0; i < COUNT_OF(styles); i++) {
        specimen made = specimen_build(ctx, BALL SPIKE("bone") "'extends': 'jelly', 'style': '%s'", styles[i]);
        assert_between(mean_of(ctx, &made, "skin", ALPHA), 0.4, 0.8);
        assert_int_equal(material_of(&made, "pieces", 0)->alpha_mode, SINEW_ALPHA_MASK);
        const scene_primitive *spike = made.pieces.source;
        uint32_t root = 0, tip = 0;
        for (uint32_t v = 0; v < spike->vertex_count; v++) {
            root = spike->positions[v].z < spike->positions[root].z ? v : root;
            tip = spike->positions[v].z > spike->positions[tip].z ? v : tip;
        }
        assert_between(spike->colours[4 * root + 3], 0, 0.499);
        assert_between(spike->colours[4 * tip + 3], 0.9, 1);
    }
}

static void a_clear_head_s_lining_is_as_clear_and_has_no_red(context *ctx)
{
    specimen made =
        specimen_build(ctx, "'extends': 'person', 'budget': {'triangles': 2000}, 'skin': {'colour': [0, 0, 1], "
                            "'mouth': [1, 0, 0], 'translucency': 0.7}");
    assert_between(mean_of(ctx, &made, "tongue", ALPHA), 0.4, 0.6);
    assert_near(mean_of(ctx, &made, "tongue", RED), 0, 0.02);
    assert_near(mean_of(ctx, &made, "skin", RED), 0, 0.02);
}

static void a_draft_is_clear_metal_or_bright_with_no_maps(context *ctx)
{
    specimen made = specimen_draft(ctx, BALL "'extends': 'jelly'");
    assert_int_equal(made.scene->image_count, 0);
    assert_int_equal(material_of(&made, "skin", 0)->alpha_mode, SINEW_ALPHA_BLEND);
    assert_between(made.skin.source->colours[3], 0.4, 0.8);
    made = specimen_draft(ctx, BALL SPIKE("bone") "'skin': {'metallic': 1, 'emissive': [0, 0.5, 0]}");
    assert_near(material_of(&made, "skin", 0)->metallic + material_of(&made, "skin", 0)->emissive.y, 1.5, 1e-6);
    assert_near(material_of(&made, "pieces", 0)->metallic + material_of(&made, "pieces", 0)->emissive.y, 0, 0);
    made = specimen_draft(ctx, BALL "'skin': {'colour': [0, 0, 0], 'layers': {'a': {'emissive': [0.8, 0, 0]}}}");
    assert_near(made.skin.source->colours[0], 0.8, 0.01);
}

static void a_file_s_own_steel_owes_nothing_to_the_built_in_one_unless_it_is_like_it(context *ctx)
{
    specimen own = specimen_build(ctx, BALL SPIKE("steel") "'materials': {'steel': {'colour': [1, 0, 0]}}"),
             other = specimen_build(ctx, BALL SPIKE("paint") "'materials': {'paint': {'colour': [1, 0, 0]}}");
    assert_true(same_bytes(own.built.glb, other.built.glb));
    own = specimen_build(ctx, BALL SPIKE("steel") "'materials': {'steel': {'like': 'steel', 'colour': [1, 0, 0]}}");
    other = specimen_build(ctx, BALL SPIKE("gold") "'materials': {'gold': {'like': 'steel'}}");
    assert_between(mean_of(ctx, &own, "pieces", METAL), 0.8, 1);
    assert_between(mean_of(ctx, &other, "pieces", METAL), 0.8, 1);
    assert_true(mean_of(ctx, &own, "pieces", RED) > mean_of(ctx, &other, "pieces", RED));
}

/* The mean red of the belly's half over that of the back's. */
static float belly_to_back(context *ctx, const char *layer)
{
    specimen made = specimen_from(
        ctx,
        build_members(
            ctx, (sinew_options){.texture = 512, .triangles = 5000},
            text_format(
                ctx,
                BALL
                "'skin': {'colour': [0, 0, 0], 'layers': {'a': {'colour': [1, 1, 1], 'size': 0.1, 'soft': 0.1, %s}}}",
                layer)));
    const scene_primitive *from = made.skin.source;
    const float *reds = read_channel(ctx, &made, from, RED);
    float sums[2] = {0}, counts[2] = {0};
    for (uint32_t i = 0; i < from->index_count; i += 3) {
        bool is_belly = from->positions[from->indices[i]].z > 0;
        sums[is_belly] += reds[i / 3];
        counts[is_belly]++;
    }
    return sums[1] / counts[1] / (sums[0] / counts[0]);
}

static void graded_patterns_dwindle_toward_the_belly(context *ctx)
{
    static const char *const patterns[] = {"spots", "stripes", "warts"};
    for (uint32_t i = 0; i < COUNT_OF(patterns); i++) {
        assert_between(belly_to_back(ctx, text_format(ctx, "'pattern': '%s'", patterns[i])), 0.65, 1.5);
        assert_between(belly_to_back(ctx, text_format(ctx, "'pattern': '%s', 'grade': 1", patterns[i])), 0, 0.55);
    }
}

static void a_clear_glowing_creature_is_written_back_byte_for_byte(context *ctx)
{
    specimen made =
        specimen_build(ctx, BALL "'extends': 'jelly', 'head': {'eyes': {'eye': {'material': 'glowing_eye'}}}, "
                                 "'pieces': {'a': {'material': 'crystal'}}");
    const asset *read = asset_read(ctx, made.built.glb, "creature.glb");
    assert_true(same_bytes(asset_write(ctx, read), made.built.glb));
}

static void a_new_user_s_golem_glows_and_their_minotaur_has_a_steel_blade(context *ctx)
{
    static const char *const paths[] = {"../shared/cases/roster/golem.jsonc", "../shared/cases/roster/minotaur.jsonc"};
    uint64_t size;
    if (os_file_size(paths[0], &size))
        skip();
    for (uint32_t i = 0; i < COUNT_OF(paths); i++) {
        built result = build_with(ctx, (sinew_options){.path = paths[i]});
        require_status(&result, SINEW_OK);
        specimen made = specimen_from(ctx, result);
        assert_between(mean_of(ctx, &made, "pieces", i ? METAL : GLOW_RED), 0.01, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_creature_that_uses_none_has_three_maps_and_one_plain_material),
        TEST(metal_keeps_to_its_piece_or_layer_and_needs_no_further_map),
        TEST(an_eye_glows_in_its_colour_and_the_skin_does_not),
        TEST(stone_glows_only_in_its_cracks_and_only_if_asked),
        TEST(light_comes_through_the_wings_of_every_fleshy_skin),
        TEST(only_what_is_seen_through_is_blended_and_the_skin_stays_whole),
        TEST(a_clear_skin_hides_the_roots_of_its_pieces_in_every_style),
        TEST(a_clear_head_s_lining_is_as_clear_and_has_no_red),
        TEST(a_draft_is_clear_metal_or_bright_with_no_maps),
        TEST(a_file_s_own_steel_owes_nothing_to_the_built_in_one_unless_it_is_like_it),
        TEST(graded_patterns_dwindle_toward_the_belly),
        TEST(a_clear_glowing_creature_is_written_back_byte_for_byte),
        TEST(a_new_user_s_golem_glows_and_their_minotaur_has_a_steel_blade),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
