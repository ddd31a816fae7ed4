/* The baked maps, read at the texels that the skin really uses. */
#include "compile/paint/bake.h"
#include "support/pictures.h"
#include "support/specimen.h"

#include <stdlib.h>

#define BALL "'spine': {'Hips': {'length': 0.2, 'radius': 0.2}}, 'budget': {'triangles': 2000}, "

/* The maps at the middle of one triangle. */
typedef struct spot {
    vec3 position, colour, normal;
    float occlusion, roughness, metal, area;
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

static spots read_spots(context *ctx, const specimen *of, const shell *node)
{
    const scene_primitive *from = node->source;
    const asset_material *material = &of->scene->materials[from->material];
    assert_int_equal(material->occlusion_image, material->metallic_roughness_image);
    image colours = decode_picture(ctx, of->scene->images[material->colour_image].data),
          normals = decode_picture(ctx, of->scene->images[material->normal_image].data),
          finishes = decode_picture(ctx, of->scene->images[material->occlusion_image].data);
    spots all = {0};
    for (const uint32_t *corner = from->indices; corner < from->indices + from->index_count; corner += 3) {
        vec2 uv = {0};
        vec3 middle = {0};
        for (uint32_t k = 0; k < 3; k++) {
            uv = (vec2){uv.x + from->uvs[corner[k]].x / 3, uv.y + from->uvs[corner[k]].y / 3};
            middle = v3_step(middle, from->positions[corner[k]], 1.0f / 3);
        }
        vec3 colour = texel_at(&colours, uv), finish = texel_at(&finishes, uv);
        *PUSH(ctx, all) = (spot){middle,
                                 v3(linear(colour.x), linear(colour.y), linear(colour.z)),
                                 v3_step(v3(-1, -1, -1), texel_at(&normals, uv), 2),
                                 finish.x,
                                 finish.y,
                                 finish.z,
                                 v3_length(triangle_normal(from->positions[corner[0]], from->positions[corner[1]],
                                                           from->positions[corner[2]]))};
    }
    return all;
}

static specimen painted(context *ctx, const char *members)
{
    return specimen_from(ctx, build_members(ctx, (sinew_options){.texture = 256, .root = "/"}, members));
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

/* Hands and feet have many small triangles, and would count for far more than the eye gives them. */
static float area_near(const spots *all, vec3 colour, float within)
{
    float near = 0, whole = 0;
    for (const spot *each = all->items; each < all->items + all->count; each++) {
        near += v3_distance(each->colour, colour) < within ? each->area : 0;
        whole += each->area;
    }
    return near / whole;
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
    assert_between(area_near(&all, v3(0.8f, 0.44f, 0.41f), 0.2f), 0.3, 0.95);
    assert_between(area_near(&all, v3(0.4f, 0.065f, 0.055f), 0.2f), 0.03, 0.4);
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
    static const char *const patterns[] = {"mottling", "veins", "stripes",  "spots", "scales", "shingles",
                                           "plates",   "warts", "wrinkles", "scars", "grain",  "cracks"};
    for (uint32_t i = 0; i < COUNT_OF(patterns); i++) {
        float shares[2];
        for (int much = 0; much < 2; much++) {
            spots all = paint(ctx, text_format(ctx,
                                               BALL "'skin': {'colour': [0, 0, 0], 'layers': {'a': {'pattern': '%s', "
                                                    "'size': 0.2, 'soft': 0.1, 'cover': %s, 'colour': [1, 1, 1]}}}",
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

#define ONE_LAYER "'skin': {'colour': [0, 0, 0], 'layers': {'a': {'colour': [1, 1, 1], %s}}}"
#define PERSON "'extends': 'humanoid', 'budget': {'triangles': 4000}, 'motion': {'clips': null}, "

/* The mean red of the skin within a distance of a point. */
static float red_near(const spots *all, vec3 point, float within)
{
    float sum = 0, count = 0;
    for (const spot *each = all->items; each < all->items + all->count; each++) {
        if (v3_distance(each->position, point) < within) {
            sum += each->colour.x;
            count++;
        }
    }
    assert_true(count > 0);
    return sum / count;
}

static void a_layer_on_carved_flesh_paints_its_hollow_and_no_more(context *ctx)
{
    specimen made =
        painted(ctx, text_format(ctx,
                                 "'budget': {'triangles': 2000}, 'head': {'size': 0.1, 'centre': [0, 0, 0], "
                                 "'flesh': {'pit': {'offset': [0, 1, 0], 'size': 0.4, 'carve': true}}}, " ONE_LAYER,
                                 "'parts': 'pit'"));
    spots all = read_spots(ctx, &made, &made.skin);
    assert_between(red_near(&all, v3(0, 0.06f, 0), 0.025f), 0.9, 1);
    assert_between(red_near(&all, v3(0.1f, 0, 0), 0.04f), 0, 0.05);
}

static void every_mask_takes_its_own_place_and_except_takes_the_rest(context *ctx)
{
    typedef struct probe {
        const char *bone;
        vec3 offset;
        float within;
    } probe;
    const probe chest = {"Chest", {0, 0, 0.11f}, 0.06f}, back = {"Chest", {0, 0, -0.11f}, 0.06f},
                knee = {"LeftLowerLeg", {0}, 0.06f}, thigh = {"LeftLowerLeg", {-0.03f, 0.2f, 0}, 0.09f},
                hand = {"LeftIndexProximal", {0}, 0.04f}, crown = {"Head", {0, 0.13f, -0.08f}, 0.05f},
                face = {"Head", {0, 0.07f, 0.12f}, 0.04f};
    const struct {
        const char *mask;
        probe in, out;
    } cases[] = {{"belly", chest, back}, {"back", back, chest},  {"joints", knee, thigh}, {"tips", hand, thigh},
                 {"face", face, crown},  {"trunk", back, thigh}, {"spine", back, thigh},  {"extremities", hand, chest}};
    for (uint32_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const char *keys = text_format(ctx, "'%s': '%s'", i % 2 ? "except" : "where", cases[i / 2].mask);
        specimen made = painted(ctx, text_format(ctx, PERSON ONE_LAYER, keys));
        spots all = read_spots(ctx, &made, &made.skin);
        const probe ends[] = {cases[i / 2].in, cases[i / 2].out};
        for (uint32_t k = 0; k < 2; k++) {
            float red = red_near(&all, v3_add(specimen_joint(ctx, &made, ends[k].bone, NULL, 0), ends[k].offset),
                                 ends[k].within);
            if (k == i % 2 ? red < 0.6f : red > 0.35f)
                fail_msg("%s gives %g near %s", keys, red, ends[k].bone);
        }
    }
}

static void ridges_and_the_skin_round_pieces_have_masks(context *ctx)
{
    static const char *const cases[][2] = {
        {"'where': 'ridge'", "'flesh': {'knob': {'offset': [0, 0, 1], 'size': 0.25, 'blend': 0.1}}"},
        {"'where': 'pieces'", "'pieces': {'a': {'toward': [0, 0, 1], 'length': 0.2}}"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        specimen made = painted(ctx, text_format(ctx, BALL "%s, " ONE_LAYER, cases[i][1], cases[i][0]));
        spots all = read_spots(ctx, &made, &made.skin);
        vec3 middle = v3_step(specimen_joint(ctx, &made, "Hips", NULL, 0), AXIS_Y, 0.1f);
        assert_between(red_near(&all, v3_step(middle, AXIS_Z, i ? 0.2f : 0.25f), 0.04f), 0.6, 1);
        assert_between(red_near(&all, v3_step(middle, AXIS_Z, -0.2f), 0.08f), 0, 0.1);
    }
}

static void the_eyes_mask_lies_above_the_lips_mask(context *ctx)
{
    spots all = paint(
        ctx, "'extends': 'person', 'budget': {'triangles': 2000}, 'skin': {'colour': [0, 0, 0], 'mouth': [0, 0, 0], "
             "'layers': {'a': {'where': 'eyes', 'colour': [1, 0, 0]}, 'b': {'where': 'lips', 'colour': [0, 1, 0]}}}");
    float lowest_lid = FAR, highest_lip = -FAR;
    for (const spot *each = all.items; each < all.items + all.count; each++) {
        lowest_lid = each->colour.x > 0.5f ? lesser(lowest_lid, each->position.y) : lowest_lid;
        highest_lip = each->colour.y > 0.5f ? greater(highest_lip, each->position.y) : highest_lip;
    }
    assert_between(lowest_lid - highest_lip, 0.005, 0.08);
}

static void a_membrane_takes_only_its_own_layers_and_has_a_hem(context *ctx)
{
    specimen made =
        painted(ctx, "'extends': ['bird', 'bare'], 'motion': {'clips': null}, 'skin': {'colour': [0, 0, 0], 'layers': {"
                     "'hem': null, 'a': {'where': 'membrane', 'colour': [1, 0, 0]}, "
                     "'b': {'where': 'hem', 'colour': [0, 1, 0]}, 'c': {'colour': [0, 0, 1]}}}");
    const scene_node *node = &made.scene->nodes[specimen_node(&made, "membrane")];
    spots web = read_spots(ctx, &made, &(shell){.source = made.scene->meshes[node->mesh].primitives});
    assert_between(share_near(&web, v3(1, 0, 0), 0.4f), 0.2, 0.9);
    assert_between(share_near(&web, v3(0, 1, 0), 0.7f), 0.03, 0.5);
    assert_between(share_near(&web, v3(0, 0, 1), 0.9f), 0, 0);
}

/* The body bends through a right angle, so no one axis of space could give rings on both halves. */
static void stripes_ring_each_bone_whichever_way_it_points(context *ctx)
{
    spots all = paint(
        ctx, text_format(ctx,
                         "'budget': {'triangles': 6000}, 'spine': {'Hips': {'length': 0.8, 'radius': 0.06},"
                         "'Spine': {'length': 0.8, 'radius': 0.06, 'aim': [0, 0, 1]}}, " ONE_LAYER,
                         "'pattern': 'stripes', 'size': 0.12, 'stretch': [30, 1, 30], 'cover': 0.5, 'soft': 0.1"));
    for (uint32_t axis = 1; axis < 3; axis++) {
        uint32_t pairs = 0, alike = 0, white = 0;
        for (uint32_t i = 0; i < all.count; i += 7) {
            const spot *one = &all.items[i];
            if (axis == 1 ? one->position.y > 0.7f || one->position.y < 0.1f : one->position.z < 0.2f)
                continue;
            for (const spot *other = all.items; other < all.items + all.count; other++) {
                vec3 apart = v3_sub(other->position, one->position);
                if (fabsf(v3_at(apart, axis)) < 0.003f && v3_length(apart) > 0.08f && v3_length(apart) < 0.13f) {
                    pairs++;
                    alike += (one->colour.x > 0.5f) == (other->colour.x > 0.5f);
                    white += one->colour.x > 0.5f;
                }
            }
        }
        assert_between((double)alike / pairs, 0.85, 1);
        assert_between((double)white / pairs, 0.25, 0.75);
    }
}

/* Seen from the side, a dome's normals lean away from its top, and a pit's toward its floor. */
static void relief_leans_the_normals_downhill(context *ctx)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        specimen made = painted(
            ctx, text_format(ctx, BALL ONE_LAYER,
                             text_format(ctx, "'pattern': 'grain', 'size': 0.2, 'soft': 1, 'relief': %g", 0.3 * sign)));
        const asset_material *material = &made.scene->materials[made.skin.source->material];
        image colours = decode_picture(ctx, made.scene->images[material->colour_image].data),
              normals = decode_picture(ctx, made.scene->images[material->normal_image].data);
        int across = 0, up = 0;
        for (size_t at = 3 * (size_t)colours.width; at < 3 * (size_t)colours.width * colours.height; at += 3) {
            int rightward = colours.pixels[at] - colours.pixels[at - 3],
                upward = colours.pixels[at - 3 * (size_t)colours.width] - colours.pixels[at];
            across += abs(rightward) < 20 ? rightward * (normals.pixels[at] - 128) : 0;
            up += abs(upward) < 20 ? upward * (normals.pixels[at + 1] - 128) : 0;
        }
        assert_true(sign * across < -1000000 && sign * up < -1000000);
    }
}

static void layers_follow_the_skin_s_two_colours(context *ctx)
{
    static const struct {
        const char *keys;
        vec3 colour;
    } cases[] = {{"'tint': 0.5", {0.1f, 0.1f, 0.1f}},
                 {"'source': 'skin', 'tint': [1, 0.5, 2]", {0.8f, 0.2f, 0.2f}},
                 {"'source': 'accent'", {0, 0.3f, 0.9f}},
                 {"'source': 'accent', 'tint': 0.1, 'colour': [0, 1, 0]", {0, 1, 0}}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        spots all = paint(ctx, text_format(ctx,
                                           BALL "'skin': {'colour': [0.8, 0.4, 0.1], 'accent': [0, 0.3, 0.9], "
                                                "'layers': {'a': {'colour': [0.2, 0.2, 0.2]}, 'b': {%s}}}",
                                           cases[i].keys));
        assert_between(share_near(&all, cases[i].colour, 0.02f), 0.97, 1);
    }
}

static void two_keys_recolour_every_built_in_skin(context *ctx)
{
    static const char *const skins[] = {"meat",  "hide", "scales", "chitin", "amphibian",
                                        "sleek", "bare", "stone",  "jelly"};
    for (uint32_t i = 0; i < COUNT_OF(skins); i++) {
        spots all =
            paint(ctx, text_format(ctx, BALL "'extends': '%s', 'skin': {'colour': [0, 0, 0.6], 'accent': [0, 0.5, 0]}",
                                   skins[i]));
        for (const spot *each = all.items; each < all.items + all.count; each++)
            assert_near(each->colour.x, 0, 0.01);
        assert_between(share_near(&all, v3(0, 0, 0), 0.03f), 0, 0.1);
    }
}

static void the_anatomy_fades_layers_in_and_out(context *ctx)
{
    static const char *const controls[] = {"muscle", "fat", "gaunt", "age"};
    for (uint32_t i = 0; i < 2 * COUNT_OF(controls); i++) {
        const char *when = text_format(ctx, "'when': {'%s': %s}", controls[i / 2], i % 2 ? "[1, 0]" : "[0, 1]");
        spots all = paint(ctx, text_format(ctx, BALL "'anatomy': {'%s': 0.25}, " ONE_LAYER, controls[i / 2], when));
        assert_near(red_near(&all, v3(0, 0, 0), 9), i % 2 ? 0.75 : 0.25, 0.02);
    }
}

static void patchy_leaves_skin_out_and_shade_darkens_the_gaps(context *ctx)
{
    spots all = paint(ctx, text_format(ctx, BALL ONE_LAYER, "'patchy': 0.5"));
    assert_between(share_near(&all, v3(0, 0, 0), 0.1f), 0.1, 0.6);
    assert_between(share_near(&all, v3(1, 1, 1), 0.1f), 0.1, 0.6);
    all = paint(ctx, BALL "'skin': {'colour': [1, 1, 1], 'layers': {'a': {'pattern': 'plates', 'size': 0.2, 'relief': "
                          "0.1, 'shade': 1}}}");
    assert_between(share_near(&all, v3(0, 0, 0), 0.3f), 0.2, 0.7);
    assert_between(share_near(&all, v3(1, 1, 1), 0.3f), 0.1, 0.7);
}

static void a_layer_inside_another_keeps_to_its_pattern(context *ctx)
{
    spots all =
        paint(ctx, BALL "'skin': {'colour': [0, 0, 0], 'layers': {'a': {'pattern': 'spots', 'size': 0.2, 'soft': 0.05, "
                        "'colour': [0, 1, 0]}, 'b': {'inside': 'a', 'colour': [1, 0, 0]}}}");
    assert_between(share_near(&all, v3(1, 0, 0), 0.2f), 0.1, 0.5);
    assert_between(share_near(&all, v3(0, 0, 0), 0.1f), 0.4, 0.9);
    assert_between(share_near(&all, v3(0, 1, 0), 0.5f), 0, 0);
    all = paint(ctx, BALL "'extends': 'meat', 'skin': {'layers': {'patches': null}}");
    assert_between(share_near(&all, v3(0.8f, 0.44f, 0.41f), 0.25f), 0.4, 1);
    require_refusal(ctx, BALL "'skin': {'layers': {'a': {}, 'b': {'inside': ^'c'}, 'c': {}}}", "name.unknown",
                    "earlier layer");
    require_refusal(ctx,
                    BALL
                    "'skin': {'layers': {'a': {}, 'b': {'inside': 'a'}, 'c': {'inside': 'b'}, 'd': {'inside': 'c'}, "
                    "'e': {'inside': 'd'}, 'f': {'inside': ^'e'}}}",
                    "limit.count", "inside them");
}

static void a_pattern_finer_than_the_texels_is_painted_as_its_mean(context *ctx)
{
    spots all = paint(ctx, text_format(ctx, BALL ONE_LAYER, "'pattern': 'stripes', 'size': 0.001, 'cover': 0.5"));
    assert_between(share_near(&all, v3(0.5f, 0.5f, 0.5f), 0.03f), 0.97, 1);
}

static void a_layer_that_excepts_its_whole_mask_is_refused(context *ctx)
{
    require_refusal(ctx, BALL "'skin': {'layers': {'a': {'where': 'back', 'except': ^'back'}}}", "key.conflict",
                    "leaves nothing");
}

static void roots_are_dirty_rings_are_grooved_and_an_iris_has_a_dark_rim(context *ctx)
{
    (void)ctx;
    material_spec white = {.colour = {1, 1, 1}, .root_colour = {1, 1, 1}, .iris = 0.5f, .pupil = {0.2f, 0.2f}},
                  dirty = white, ringed = white;
    dirty.streaks = ringed.rings = 1;
    float darkest = 1;
    for (uint32_t i = 0; i < 100; i++) {
        vec2 at = {0.5f, 0.3f + 0.004f * (float)i};
        assert_near(swatch_colour(&white, false, at).x, 1, 1e-5);
        darkest = lesser(darkest, swatch_colour(&ringed, false, at).x);
    }
    assert_between(darkest, 0.5, 0.85);
    assert_true(swatch_colour(&dirty, false, (vec2){0.5f, 0.8f}).x <
                0.5f * swatch_colour(&dirty, false, (vec2){0.5f, 0.1f}).x);
    assert_between(swatch_colour(&white, true, (vec2){0.5f, 0.5f}).x, 0, 0.01);
    assert_between(swatch_colour(&white, true, (vec2){0.5f, 0.62f}).x, 0.5, 1);
    assert_between(swatch_colour(&white, true, (vec2){0.5f, 0.738f}).x, 0, 0.1);
    assert_between(swatch_colour(&white, true, (vec2){0.5f, 0.8f}).x, 0.9, 1);
}

static void the_mouth_takes_the_family_s_red_and_teeth_their_material(context *ctx)
{
    specimen made = painted(ctx, "'extends': 'person', 'budget': {'triangles': 2000}, 'head': {'eyes': null},"
                                 "'skin': {'colour': [0, 0, 1], 'mouth': [1, 0, 0]},"
                                 "'materials': {'tooth': {'colour': [0, 1, 0], 'root_colour': [0, 1, 0]}}");
    spots inside = read_spots(ctx, &made, &made.skin), tongue = read_spots(ctx, &made, &made.tongue),
          teeth = read_spots(ctx, &made, &made.pieces);
    assert_between(share_near(&inside, v3(1, 0, 0), 0.5f), 0.03, 0.4);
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

static void the_face_has_finer_texels_than_the_skull_and_the_skull_than_the_back(context *ctx)
{
    specimen made =
        painted(ctx, "'spine': {'Hips': {'length': 1, 'radius': 0.3}}, 'head': {'size': 0.15, 'centre': [0, 1.6, 0]}, "
                     "'budget': {'triangles': 2000}");
    const scene_primitive *from = made.skin.source;
    float top = 0, texels[3] = {0}, areas[3] = {0};
    for (uint32_t i = 0; i < from->index_count; i++)
        top = greater(top, from->positions[from->indices[i]].y);
    for (const uint32_t *own = from->indices; own < from->indices + from->index_count; own += 3) {
        vec3 at = from->positions[own[0]], flat[3];
        uint32_t where = at.y < top - 0.6f ? 2 : at.z < 0;
        if (where < 2 && (at.y < top - 0.2f || fabsf(at.z) < 0.06f))
            continue;
        for (uint32_t k = 0; k < 3; k++)
            flat[k] = v3(from->uvs[own[k]].x, from->uvs[own[k]].y, 0);
        texels[where] += v3_length(triangle_normal(flat[0], flat[1], flat[2]));
        areas[where] += v3_length(triangle_normal(at, from->positions[own[1]], from->positions[own[2]]));
    }
    for (uint32_t where = 0; where < 2; where++)
        assert_between(sqrtf(texels[where] / areas[where] * areas[where + 1] / texels[where + 1]), 1.3, 2.3);
}

/* How far the membrane rises over the plane of a level limb's bones, as a share of its width. */
static float membrane_rise(context *ctx, const char *membrane)
{
    specimen made = specimen_draft(
        ctx,
        BALL
        "'limbs': {'wing': {'role': 'arm', 'modes': 'flight', 'on': 'Hips', 'offset': [0.9, 0, 0], "
        "'bones': {'UpperArm': {'length': 0.4, 'radius': 0.04, 'aim': [1, 0, 0]}, 'Hand': {'length': 0.1, 'radius': "
        "0.04, 'roll': 90}}, "
        "'digits': {'A': {'length': 5, 'curl': 0}, 'B': {'length': 5, 'curl': 0, 'splay': 50}}, 'membrane': {%s}}}",
        membrane);
    const scene_primitive *from =
        made.scene->meshes[made.scene->nodes[specimen_node(&made, "membrane")].mesh].primitives;
    bounds box = NO_BOUNDS;
    for (uint32_t i = 0; i < from->index_count; i++)
        box = bounds_with(box, from->positions[from->indices[i]]);
    return (box.high.y - from->positions[0].y) / bounds_size(box).z;
}

static void a_wing_billows_and_a_fan_of_feathers_is_arched_but_a_web_is_flat(context *ctx)
{
    assert_near(membrane_rise(ctx, ""), 0, 0.01);
    assert_between(membrane_rise(ctx, "'to': {'on': 'Hips', 'offset': [0.3, 0, -0.9]}"), 0.05, 0.2);
    assert_between(membrane_rise(ctx, "'feathers': 15"), 0.11, 0.3);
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
        TEST(a_layer_on_carved_flesh_paints_its_hollow_and_no_more),
        TEST(every_mask_takes_its_own_place_and_except_takes_the_rest),
        TEST(ridges_and_the_skin_round_pieces_have_masks),
        TEST(the_eyes_mask_lies_above_the_lips_mask),
        TEST(a_membrane_takes_only_its_own_layers_and_has_a_hem),
        TEST(stripes_ring_each_bone_whichever_way_it_points),
        TEST(relief_leans_the_normals_downhill),
        TEST(layers_follow_the_skin_s_two_colours),
        TEST(two_keys_recolour_every_built_in_skin),
        TEST(the_anatomy_fades_layers_in_and_out),
        TEST(patchy_leaves_skin_out_and_shade_darkens_the_gaps),
        TEST(a_layer_inside_another_keeps_to_its_pattern),
        TEST(a_pattern_finer_than_the_texels_is_painted_as_its_mean),
        TEST(a_layer_that_excepts_its_whole_mask_is_refused),
        TEST(roots_are_dirty_rings_are_grooved_and_an_iris_has_a_dark_rim),
        TEST(the_mouth_takes_the_family_s_red_and_teeth_their_material),
        TEST(the_face_has_finer_texels_than_the_skull_and_the_skull_than_the_back),
        TEST(a_wing_billows_and_a_fan_of_feathers_is_arched_but_a_web_is_flat),
        TEST(tangents_are_finite_units_square_to_the_normals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
