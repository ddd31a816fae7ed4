/* The baked maps, read at the texels that the skin really uses. */
#include "codec/png.h"
#include "support/specimen.h"

#define BALL "'spine': {'Hips': {'length': 0.2, 'radius': 0.2}}, 'budget': {'triangles': 2000}, "

/* The maps at the middle of one triangle. */
typedef struct spot {
    vec3 position, colour, normal;
    float occlusion, roughness, metal;
} spot;

typedef LIST(spot) spots;

static vec3 texel_at(const image *map, vec2 uv)
{
    const uint8_t *texel =
        map->pixels + 3 * ((size_t)(uv.y * (float)map->height) * map->width + (size_t)(uv.x * (float)map->width));
    return v3_scale(v3(texel[0], texel[1], texel[2]), 1 / 255.0f);
}

static float linear(float encoded)
{
    return encoded <= 0.04045f ? encoded / 12.92f : power((encoded + 0.055f) / 1.055f, 2.4f);
}

static spots read_spots(context *ctx, const specimen *of, const shell *part)
{
    const scene_primitive *from = part->source;
    const scene_material *material = &of->scene->materials[from->material];
    assert_int_equal(material->occlusion_image, material->metallic_roughness_image);
    image colours = png_decode(ctx, of->scene->images[material->colour_image].data, NOWHERE),
          normals = png_decode(ctx, of->scene->images[material->normal_image].data, NOWHERE),
          finishes = png_decode(ctx, of->scene->images[material->occlusion_image].data, NOWHERE);
    spots all = {0};
    for (const uint32_t *corner = from->indices; corner < from->indices + from->index_count; corner += 3) {
        vec2 uv = {0};
        for (uint32_t k = 0; k < 3; k++)
            uv = (vec2){uv.x + from->uvs[corner[k]].x / 3, uv.y + from->uvs[corner[k]].y / 3};
        vec3 colour = texel_at(&colours, uv), finish = texel_at(&finishes, uv);
        *PUSH(ctx, all) = (spot){from->positions[corner[0]],
                                 v3(linear(colour.x), linear(colour.y), linear(colour.z)),
                                 v3_step(v3(-1, -1, -1), texel_at(&normals, uv), 2),
                                 finish.x,
                                 finish.y,
                                 finish.z};
    }
    return all;
}

static specimen painted(context *ctx, const char *members)
{
    return specimen_from(ctx, build_members(ctx, (sinew_options){.texture = 256}, members));
}

static spots paint(context *ctx, const char *members)
{
    specimen made = painted(ctx, members);
    return read_spots(ctx, &made, &made.skin);
}

static float share_near(const spots *all, vec3 colour, float within)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->count; i++)
        count += v3_distance(all->items[i].colour, colour) < within;
    return (float)count / (float)all->count;
}

static void plain_skin_has_its_colour_and_roughness_and_no_metal(context *ctx)
{
    spots all = paint(ctx, BALL "'skin': {'colour': [0.1, 0.5, 0.8], 'roughness': 0.3}");
    assert_between(share_near(&all, v3(0.1f, 0.5f, 0.8f), 0.02f), 0.97, 1);
    for (const spot *each = all.items; each < all.items + all.count; each++) {
        assert_near(each->roughness, 0.3, 0.03);
        assert_near(each->metal, 0, 0);
        assert_near(v3_length(each->normal), 1, 0.03);
        assert_between(each->normal.z, 0.9, 1);
    }
}

static void the_meat_family_is_wet_pink_with_raw_red(context *ctx)
{
    spots all = paint(ctx, "'extends': ['humanoid', '" SOURCE_DIR "/examples/family/meatborn.jsonc'], 'head': null,"
                           "'budget': {'triangles': 3000}, 'motion': {'clips': null}");
    assert_between(share_near(&all, v3(0.8f, 0.44f, 0.41f), 0.2f), 0.3, 0.95);
    assert_between(share_near(&all, v3(0.4f, 0.065f, 0.055f), 0.2f), 0.03, 0.4);
    uint32_t wet = 0;
    for (uint32_t i = 0; i < all.count; i++)
        wet += fabsf(all.items[i].roughness - 0.16f) < 0.04f;
    assert_true(wet > all.count / 2);
}

static void changing_a_family_s_file_changes_its_members(context *ctx)
{
    for (int green = 0; green < 2; green++) {
        write_beside(ctx, "kin.jsonc", text_format(ctx, "'skin': {'colour': [0.5, %d, 0]}", green));
        spots all = paint(ctx, BALL "'extends': 'kin.jsonc', 'skin': {'roughness': 0.2}");
        assert_between(share_near(&all, v3(0.5f, (float)green, 0), 0.03f), 0.97, 1);
    }
}

static void every_pattern_covers_more_as_its_cover_grows(context *ctx)
{
    static const char *const patterns[] = {"mottling", "veins", "stripes", "spots", "scales", "wrinkles", "grain"};
    for (uint32_t i = 0; i < COUNT_OF(patterns); i++) {
        float shares[2];
        for (int much = 0; much < 2; much++) {
            spots all = paint(ctx, text_format(ctx,
                                               BALL "'skin': {'colour': [0, 0, 0], 'layers': {'a': {'pattern': '%s', "
                                                    "'size': 0.2, 'cover': %s, 'colour': [1, 1, 1]}}}",
                                               patterns[i], much ? "0.7" : "0.2"));
            shares[much] = 1 - share_near(&all, v3(0, 0, 0), 0.8f);
        }
        if (shares[0] <= 0 || shares[1] >= 1 || shares[1] < 1.2f * shares[0])
            fail_msg("%s covers %g and then %g", patterns[i], shares[0], shares[1]);
    }
}

static void deep_places_take_the_hollow_layer_and_are_occluded(context *ctx)
{
    spots all =
        paint(ctx, BALL "'flesh': {'twin': {'offset': [0, 0, 1.7], 'size': 1, 'blend': 0.05}},"
                        "'skin': {'colour': [0, 0, 1], 'layers': {'a': {'where': 'hollow', 'colour': [1, 0, 0]}}}");
    uint32_t deep = 0;
    for (const spot *each = all.items; each < all.items + all.count; each++) {
        if (each->position.z < -0.1f && each->position.y > 0.15f)
            assert_true(each->colour.x < 0.05f && each->occlusion > 0.9f);
        deep += fabsf(each->position.z - 0.18f) < 0.03f && each->colour.x > 0.5f && each->occlusion < 0.8f;
    }
    assert_true(deep >= 20);
}

static void a_layer_keeps_to_its_parts_and_relief_bends_the_normals(context *ctx)
{
    spots all = paint(ctx, "'spine': {'Hips': {'length': 0.4}, 'Spine': {'length': 0.1}, 'Back': {'length': 0.4}}, "
                           "'budget': {'triangles': "
                           "1500}, 'skin': {'colour': [0, 0, 1],"
                           "'layers': {'a': {'parts': 'Back', 'colour': [1, 0, 0]}, 'b': {'parts': 'Back', 'pattern': "
                           "'spots', 'relief': 0.3}}}");
    uint32_t bent = 0;
    for (const spot *each = all.items; each < all.items + all.count; each++) {
        if (fabsf(each->position.y - 0.54f) > 0.15f)
            assert_near(each->colour.x, each->position.y > 0.54f, 0.05);
        if (each->position.y > 0.1f && each->position.y < 0.25f)
            assert_between(each->normal.z, 0.93, 1);
        bent += each->normal.z < 0.9f;
    }
    assert_true(bent > 30);
}

static void the_mouth_takes_the_family_s_red_and_teeth_their_material(context *ctx)
{
    specimen made = painted(ctx, "'extends': 'person', 'budget': {'triangles': 2000}, 'head': {'eyes': null},"
                                 "'skin': {'colour': [0, 0, 1], 'mouth': [1, 0, 0]},"
                                 "'materials': {'tooth': {'colour': [0, 1, 0], 'base_colour': [0, 1, 0]}}");
    spots skin = read_spots(ctx, &made, &made.skin), tongue = read_spots(ctx, &made, &made.tongue),
          teeth = read_spots(ctx, &made, &made.pieces);
    assert_between(share_near(&skin, v3(1, 0, 0), 0.5f), 0.03, 0.4);
    assert_between(share_near(&tongue, v3(1, 0, 0), 0.6f), 0.8, 1);
    assert_between(share_near(&teeth, v3(0, 1, 0), 0.3f), 1, 1);
}

static void tangents_are_finite_units_square_to_the_normals(context *ctx)
{
    specimen made = specimen_build(ctx, "'extends': 'person', 'budget': {'triangles': 2000}");
    const scene_primitive *parts[] = {made.skin.source, made.pieces.source, made.tongue.source};
    for (uint32_t p = 0; p < COUNT_OF(parts); p++) {
        for (uint32_t v = 0; v < parts[p]->vertex_count; v++) {
            const float *t = parts[p]->tangents + 4 * (size_t)v;
            assert_near(v3_length(v3(t[0], t[1], t[2])), 1, 1e-4);
            assert_near(v3_dot(v3(t[0], t[1], t[2]), parts[p]->normals[v]), 0, 1e-3);
            assert_near(fabsf(t[3]), 1, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(plain_skin_has_its_colour_and_roughness_and_no_metal),
        TEST(the_meat_family_is_wet_pink_with_raw_red),
        TEST(changing_a_family_s_file_changes_its_members),
        TEST(every_pattern_covers_more_as_its_cover_grows),
        TEST(deep_places_take_the_hollow_layer_and_are_occluded),
        TEST(a_layer_keeps_to_its_parts_and_relief_bends_the_normals),
        TEST(the_mouth_takes_the_family_s_red_and_teeth_their_material),
        TEST(tangents_are_finite_units_square_to_the_normals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
