/* Flesh that rides other flesh, paint that keeps to a relief, and the person who is made of both. */
#include "base/text.h"
#include "support/pictures.h"
#include "support/specimen.h"

#define BALL "'spine': {'Hips': {'length': 0.001, 'radius': 0.2}}, "
#define KNOB "'knob': {'offset': [1, 0, 0], 'size': %s, 'blend': 0.1}"
#define TIP "'tip': {'rides': 'knob', 'offset': [1, 0, 0], 'size': 0.5, 'blend': 0.1}"

static bounds skin_bounds(const specimen *of)
{
    return bounds_of(of->skin.mesh.positions, of->skin.mesh.vertex_count);
}

static void a_rider_is_placed_and_sized_by_its_carrier_on_both_sides(context *ctx)
{
    specimen small = specimen_draft(ctx, BALL "'flesh': {" KNOB ", " TIP "}", "0.3");
    specimen large = specimen_draft(ctx, BALL "'flesh': {" KNOB ", " TIP "}", "0.6");
    assert_near(skin_bounds(&small).high.x, 0.2 + 1.5 * 0.06, 0.008);
    assert_near(skin_bounds(&large).high.x, 0.2 + 1.5 * 0.12, 0.008);
    assert_near(skin_bounds(&large).low.x, -0.2 - 1.5 * 0.12, 0.008);
}

static void a_rider_keeps_to_its_carrier_s_side(context *ctx)
{
    specimen made = specimen_draft(ctx, BALL "'flesh': {" KNOB ", " TIP "}", "0.6, 'side': 'right'");
    assert_near(skin_bounds(&made).high.x, 0.2, 0.008);
    assert_near(skin_bounds(&made).low.x, -0.2 - 1.5 * 0.12, 0.008);
}

static void riding_what_is_not_there_or_has_no_shape_is_refused(context *ctx)
{
    built result = build_members(ctx, (sinew_options){.root = "/"}, BALL "'flesh': {" TIP ", 'knob': {}}");
    require_finding(&result, "name.unknown");
    result = build_members(ctx, (sinew_options){.root = "/"}, BALL "'flesh': {'knob': {'relief': 0.1}, " TIP "}");
    require_finding(&result, "key.conflict");
}

static void a_dropped_ear_takes_its_lobe_with_it(context *ctx)
{
    specimen eared = specimen_draft(ctx, "'extends': 'person'");
    specimen earless = specimen_draft(ctx, "'extends': 'person', 'head': {'flesh': {'ear': null}}");
    assert_between(skin_bounds(&eared).high.x, 0.082, 0.1);
    assert_between(skin_bounds(&earless).high.x, 0.07, 0.079);
}

/* The square metres of skin that are painted green, and their middle. */
static float green_area(context *ctx, const char *members, vec3 *middle)
{
    enum { STEPS = 12 };
    specimen made = specimen_from(ctx, build_members(ctx, (sinew_options){.texture = 512, .root = "/"}, members));
    assert_null(find_finding(&made.built, "key.no_effect"));
    const scene_primitive *from = made.skin.source;
    image map = decode_picture(ctx, made.scene->images[made.scene->materials[from->material].colour_image].data);
    float area = 0;
    vec3 sum = {0};
    for (const uint32_t *own = from->indices; own < from->indices + from->index_count; own += 3) {
        vec3 a = from->positions[own[0]], b = from->positions[own[1]], c = from->positions[own[2]];
        float each = v3_length(triangle_normal(a, b, c)) / (STEPS * (STEPS + 1));
        for (uint32_t i = 0; i < STEPS; i++) {
            for (uint32_t j = 0; i + j < STEPS; j++) {
                float s = ((float)i + 1.0f / 3) / STEPS, t = ((float)j + 1.0f / 3) / STEPS, r = 1 - s - t;
                float u = r * from->uvs[own[0]].x + s * from->uvs[own[1]].x + t * from->uvs[own[2]].x,
                      v = r * from->uvs[own[0]].y + s * from->uvs[own[1]].y + t * from->uvs[own[2]].y;
                const uint8_t *texel =
                    map.pixels + 3 * ((size_t)(v * (float)map.height) * map.width + (size_t)(u * (float)map.width));
                float green = texel[1] > texel[0] + 60 ? each : 0;
                area += green;
                sum = v3_step(sum, v3_step(v3_step(v3_scale(a, r), b, s), c, t), green);
            }
        }
    }
    *middle = v3_scale(sum, 1 / greater(area, 1e-12f));
    return area;
}

static void a_layer_takes_the_outline_of_a_relief_that_is_finer_than_the_triangles(context *ctx)
{
    vec3 middle;
    float area = green_area(ctx,
                            BALL "'budget': {'triangles': 200}, 'flesh': {'stroke': {'offset': [0, 0, 1], 'size': "
                                 "[0.3, 0.05, 2], 'on_skin': true, 'relief': 0.0001}}, 'skin': {'layers': {'ink': "
                                 "{'parts': 'stroke', 'soft': 0.02, 'colour': [0, 1, 0]}}}",
                            &middle);
    assert_near(area, PI * 0.06 * 0.01, 0.0004);
    assert_near(middle.x, 0, 0.005);
    assert_near(middle.z, 0.2, 0.02);
}

static void a_bare_person_has_eyebrows_over_lashes_over_lips(context *ctx)
{
    static const char *const layers[] = {"eyebrows", "lashes", "lips"};
    float above = FAR;
    for (uint32_t i = 0; i < COUNT_OF(layers); i++) {
        vec3 middle;
        const char *members = text_format(
            ctx, "'extends': ['person', 'bare'], 'skin': {'layers': {'%s': {'colour': [0, 1, 0]}}}", layers[i]);
        assert_between(green_area(ctx, members, &middle), 0.0001, 0.002);
        assert_between(middle.y, -1, above - 0.005);
        assert_between(middle.z, 0.07, 0.13);
        above = middle.y;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_rider_is_placed_and_sized_by_its_carrier_on_both_sides),
        TEST(a_rider_keeps_to_its_carrier_s_side),
        TEST(riding_what_is_not_there_or_has_no_shape_is_refused),
        TEST(a_dropped_ear_takes_its_lobe_with_it),
        TEST(a_layer_takes_the_outline_of_a_relief_that_is_finer_than_the_triangles),
        TEST(a_bare_person_has_eyebrows_over_lashes_over_lips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
