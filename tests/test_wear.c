/* What is worn: measured on the GLB, as a game would find it. */
#include "anim/sample.h"
#include "anim/skin.h"
#include "geom/adjacency.h"
#include "io/asset_io.h"
#include "support/specimen.h"

#define PERSON "'extends': 'humanoid', 'budget': {'triangles': 5000}, "
#define ALL "'wears': ['belt', 'strap', 'loincloth', 'pauldrons', 'bracers', 'helmet']"
#define ONLY(clips) \
    ", 'motion': {'clips': {'walk': null, 'run': null, 'attack': null, 'hit': null, 'death': null" clips "}}"

typedef struct points {
    LIST(vec3) at;
} points;

static asset *asset_of(context *ctx, specimen from)
{
    return asset_read(ctx, from.built.glb, "creature.glb");
}

static bool is_made_of(const asset *of, const asset_mesh *each, const char *material)
{
    return text_equal(each->name, "gear") && strstr(of->materials.items[each->material].name, material);
}

/* The skin's matrices; a NULL clip gives the bind pose. */
static const affine *posed(context *ctx, const asset *of, const char *clip, uint32_t frame)
{
    sampled_pose at = sampled_pose_make(ctx, &of->rig);
    for (uint32_t b = 0; b < of->rig.bone_count; b++)
        at.skin[b] = NO_AFFINE;
    if (clip)
        sample_asset(of, &of->clips.items[asset_find_clip(of, clip)], (float)frame / FRAMES_A_SECOND, &at);
    return at.skin;
}

static uint32_t last_frame(const asset *of, const char *clip)
{
    return clip_steps(of->clips.items[asset_find_clip(of, clip)].seconds);
}

/* The middles of the triangles of one material that lie along its face, and not its edges, which run into the skin. */
static points faces_of(context *ctx, const asset *of, const char *material, const affine *by)
{
    points made = {0};
    for (const asset_mesh *each = of->meshes.items; each < LIST_END(of->meshes); each++) {
        for (uint32_t t = 0; is_made_of(of, each, material) && t < each->triangle_count; t++) {
            const uint32_t *corners = each->indices + 3 * (size_t)t;
            vec3 middle = {0};
            float darkest = 1;
            for (uint32_t k = 0; k < 3; k++) {
                middle =
                    v3_step(middle, skin_point(by, &each->weights[corners[k]], each->positions[corners[k]]), 1.0f / 3);
                darkest = lesser(darkest, each->colours[4 * (size_t)corners[k]]);
            }
            if (darkest > 0.35f)
                *PUSH(ctx, made.at) = middle;
        }
    }
    assert_true(made.at.count > 0);
    return made;
}

static bounds box_of(context *ctx, const asset *of, const char *material)
{
    const points all = faces_of(ctx, of, material, posed(ctx, of, NULL, 0));
    return bounds_of(all.at.items, all.at.count);
}

static mesh skin_of(context *ctx, const asset *of, const affine *by)
{
    const asset_mesh *from = of->meshes.items;
    assert_string_equal(from->name, "skin");
    mesh made = {NEW(ctx, vec3, from->vertex_count), (uint32_t *)from->indices, from->vertex_count,
                 from->triangle_count};
    for (uint32_t v = 0; v < made.vertex_count; v++)
        made.positions[v] = skin_point(by, &from->weights[v], from->positions[v]);
    return made;
}

/* A line forward from a point inside leaves the skin more often than it enters. */
static bool is_inside(const mesh *skin, vec3 point)
{
    int leavings = 0;
    for (uint32_t t = 0; t < skin->triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(skin, t);
        vec3 a = v3_sub(skin->positions[corners[0]], point), b = v3_sub(skin->positions[corners[1]], point),
             c = v3_sub(skin->positions[corners[2]], point);
        vec3 shares = v3(v3_cross(b, c).z, v3_cross(c, a).z, v3_cross(a, b).z);
        float ahead = v3_dot(shares, v3(a.z, b.z, c.z));
        leavings += (v3_least(shares) > 0 && ahead > 0) - (v3_least(v3_scale(shares, -1)) > 0 && ahead < 0);
    }
    return leavings > 0;
}

/* Below 0 inside. Skin over 12 cm away is not looked at. */
static float height_over(const mesh *skin, vec3 point)
{
    float least = FAR, side = 1;
    for (uint32_t t = 0; t < skin->triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(skin, t);
        vec3 a = skin->positions[corners[0]], b = skin->positions[corners[1]], c = skin->positions[corners[2]];
        if (fabsf(a.y - point.y) > 0.12f || fabsf(a.x - point.x) > 0.12f)
            continue;
        vec3 shares = triangle_nearest(a, b, c, point),
             off = v3_sub(point, v3_step(v3_step(v3_scale(a, shares.x), b, shares.y), c, shares.z));
        side = v3_length(off) < least ? v3_dot(off, mesh_normal(skin, t)) : side;
        least = lesser(least, v3_length(off));
    }
    /* The nearest triangle can face away from a point outside, if that is nearest to its edge. */
    return side < 0 && is_inside(skin, point) ? -least : least;
}

/* The least and the most that a material is over the skin. */
static vec2 heights_of(context *ctx, const asset *of, const char *material, const char *clip, uint32_t frame)
{
    const affine *by = posed(ctx, of, clip, frame);
    const points all = faces_of(ctx, of, material, by);
    const mesh skin = skin_of(ctx, of, by);
    vec2 range = {FAR, -FAR};
    for (uint32_t i = 0; i < all.at.count; i++) {
        float height = height_over(&skin, all.at.items[i]);
        range = (vec2){lesser(range.x, height), greater(range.y, height)};
    }
    return range;
}

static uint32_t count_triangles(const asset *of, const char *node)
{
    uint32_t count = 0;
    for (const asset_mesh *each = of->meshes.items; each < LIST_END(of->meshes); each++)
        count += !node || text_equal(each->name, node) ? each->triangle_count : 0;
    return count;
}

static void each_garment_lies_just_over_the_skin_of_a_thin_body_and_a_fat_one(context *ctx)
{
    static const char *const things[][2] = {
        {"belt", "leather"}, {"strap", "leather"}, {"bracers", "leather"}, {"pauldrons", "steel"}, {"helmet", "steel"}};
    for (uint32_t i = 0; i < 2 * COUNT_OF(things); i++) {
        const asset *made = asset_of(
            ctx, specimen_draft(ctx, PERSON "'anatomy': {'fat': %u}, 'wears': '%s'", 2 * (i % 2), things[i / 2][0]));
        vec2 heights = heights_of(ctx, made, things[i / 2][1], NULL, 0);
        assert_between(heights.x, 0, 0.016);
        assert_between(heights.y, 0.005, 0.05);
    }
}

static void an_outfit_keeps_to_the_budget_in_each_style(context *ctx)
{
    static const struct {
        const char *style;
        uint32_t budget;
    } cases[] = {{"natural", 8000}, {"toon", 4000}, {"faceted", 1500}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const specimen made =
            specimen_build(ctx, "'extends': 'humanoid', 'style': '%s', 'budget': {'triangles': %u}, " ALL ONLY(""),
                           cases[i].style, cases[i].budget);
        require_status(&made.built, SINEW_OK);
        const asset *read = asset_of(ctx, made);
        assert_between(count_triangles(read, NULL), 0.9 * cases[i].budget, cases[i].budget);
        assert_between(count_triangles(read, "gear"), 0.1 * cases[i].budget, 0.3 * cases[i].budget);
    }
}

static void the_long_form_sets_colour_material_side_place_and_size(context *ctx)
{
    const asset *plain = asset_of(ctx, specimen_draft(ctx, PERSON "'wears': ['belt']")),
                *wide =
                    asset_of(ctx, specimen_draft(ctx, PERSON "'wears': {'belt': {'size': 2, 'colour': [0, 0, 0.3]}}")),
                *collar = asset_of(ctx, specimen_draft(ctx, PERSON "'wears': [{'use': 'belt', 'on': 'Neck'}]")),
                *one = asset_of(
                    ctx, specimen_draft(ctx, PERSON "'wears': {'pauldrons': {'side': 'right', 'material': 'gold'}}"));
    assert_true(bounds_size(box_of(ctx, wide, "leather")).y > 1.3f * bounds_size(box_of(ctx, plain, "leather")).y);
    for (const asset_mesh *each = wide->meshes.items; each < LIST_END(wide->meshes); each++)
        if (is_made_of(wide, each, "leather"))
            assert_near(v3_unit(v3_load(wide->materials.items[each->material].base_colour)).z, 1, 1e-4);
    assert_between(box_of(ctx, plain, "leather").low.y, 0.9, 1.05);
    assert_between(box_of(ctx, collar, "leather").low.y, 1.35, 1.55);
    assert_true(box_of(ctx, one, "gold").high.x < -0.1f);
}

static void the_thighs_push_cloth_aside(context *ctx)
{
    const asset *made = asset_of(
        ctx,
        specimen_build(ctx, PERSON
                       "'wears': 'loincloth', 'motion': {'clips': {'attack': 'punt', 'hit': null, 'death': null}}"));
    static const char *const clips[] = {"walk", "run", "attack"};
    for (uint32_t i = 0; i < COUNT_OF(clips); i++)
        for (uint32_t f = 0; f < last_frame(made, clips[i]); f += 3)
            assert_between(heights_of(ctx, made, "cloth", clips[i], f).x, -0.008, 0.03);
    float most = 0;
    uint32_t hem = skeleton_find_bone(&made->rig, "Cloth3"), springs = 0;
    for (uint32_t f = 0; f < last_frame(made, "attack"); f++)
        most = greater(most, v3_angle(posed(ctx, made, "attack", f)[hem].y, AXIS_Y));
    assert_between(most / DEGREE, 60, 150);
    for (const spring *each = made->springs.items; each < LIST_END(made->springs); each++)
        springs += text_starts_with(made->rig.bones[each->bone].name, "Cloth");
    assert_int_equal(springs, 6);
}

static void nothing_worn_goes_through_the_floor_in_a_fall(context *ctx)
{
    const specimen fallen = specimen_build(
        ctx, PERSON ALL ONLY(", 'back': 'death_back', 'side': 'death_side', 'forward': 'death_forward'"));
    require_status(&fallen.built, SINEW_OK);
    const asset *made = asset_of(ctx, fallen);
    static const char *const clips[] = {"back", "side", "forward"};
    for (uint32_t i = 0; i < COUNT_OF(clips); i++) {
        bounds box = NO_BOUNDS;
        for (uint32_t f = 0; f <= last_frame(made, clips[i]); f++) {
            const affine *by = posed(ctx, made, clips[i], f);
            for (const asset_mesh *each = made->meshes.items; each < LIST_END(made->meshes); each++)
                if (is_made_of(made, each, "worn"))
                    box = skin_bounds(box, by, each->weights, each->positions, each->vertex_count);
        }
        assert_between(box.low.y, -0.012, 0.02);
    }
}

static void cloth_joins_from_clip_to_clip_and_a_belt_goes_with_a_fat_belly(context *ctx)
{
    const specimen made =
        specimen_build(ctx, "'extends': 'humanoid', 'budget': {'triangles': 4000}, 'anatomy': {'fat': 2}, "
                            "'wears': ['belt', 'loincloth'], 'motion': {'set': 'game'}");
    require_status(&made.built, SINEW_OK);
    const asset *read = asset_of(ctx, made);
    uint32_t hem = skeleton_find_bone(&read->rig, "Cloth6");
    assert_near(v3_angle(posed(ctx, read, "jump_start", last_frame(read, "jump_start"))[hem].y,
                         posed(ctx, read, "jump_air", 0)[hem].y),
                0, 2 * DEGREE);
}

static void a_helmet_leaves_the_eyes_a_clear_view(context *ctx)
{
    static const char *const heads[] = {"person", "hound", "toad"};
    for (uint32_t i = 0; i < COUNT_OF(heads); i++) {
        const specimen made = specimen_draft(ctx, "'extends': ['humanoid', '%s'], 'wears': 'helmet'", heads[i]);
        const asset *read = asset_of(ctx, made);
        const points all = faces_of(ctx, read, "worn", posed(ctx, read, NULL, 0));
        const affine eye = specimen_pose(ctx, &made, NULL, 0)[specimen_node(&made, "LeftEye")];
        for (uint32_t k = 0; k < all.at.count; k++)
            assert_true(v3_angle(v3_unit(v3_sub(all.at.items[k], eye.origin)), eye.y) > 20 * DEGREE);
    }
}

static uint32_t fur_within(const asset *of, float low, float high)
{
    uint32_t count = 0;
    for (const asset_mesh *each = of->meshes.items; each < LIST_END(of->meshes); each++)
        for (uint32_t v = 0; text_equal(each->name, "fur") && v < each->vertex_count; v++)
            count += each->positions[v].y > low && each->positions[v].y < high && fabsf(each->positions[v].x) < 0.2f;
    return count;
}

static void no_fur_grows_through_a_belt(context *ctx)
{
    const asset *bare = asset_of(ctx, specimen_draft(ctx, "'extends': ['humanoid', 'hide']")),
                *belted = asset_of(
                    ctx, specimen_draft(ctx, "'extends': ['humanoid', 'hide'], 'wears': {'belt': {'size': 2}}"));
    const bounds belt = box_of(ctx, belted, "leather");
    uint32_t before = fur_within(bare, belt.low.y, belt.high.y);
    assert_true(before > 30);
    assert_between(fur_within(belted, belt.low.y, belt.high.y), 0, 0.1 * before);
}

static void a_level_trunk_wears_a_belt_as_a_girth(context *ctx)
{
    const asset *made = asset_of(ctx, specimen_draft(ctx, "'extends': 'quadruped', 'wears': 'belt'"));
    vec3 size = bounds_size(box_of(ctx, made, "leather"));
    assert_true(size.z < size.y / 2 && size.z < size.x / 2);
    assert_between(heights_of(ctx, made, "leather", NULL, 0).x, 0, 0.025);
}

static void cloth_takes_only_the_bones_that_are_left(context *ctx)
{
    uint32_t bones = asset_of(ctx, specimen_draft(ctx, "'extends': 'humanoid'"))->rig.bone_count;
    assert_int_equal(
        asset_of(ctx,
                 specimen_draft(ctx, "'extends': 'humanoid', 'wears': 'loincloth', 'budget': {'bones': %u}", bones + 5))
            ->rig.bone_count,
        bones + 4);
    const specimen tight =
        specimen_draft(ctx, "'extends': 'humanoid', 'wears': 'loincloth', 'budget': {'bones': %u}", bones);
    assert_contains(require_finding(&tight.built, "wear.no_bones").message, "budget.bones");
    assert_between(bounds_size(box_of(ctx, asset_of(ctx, tight), "cloth")).y, 0.2, 0.5);
}

static void a_garment_file_of_ones_own_is_worn(context *ctx)
{
    write_beside(ctx, "anklet.jsonc", "'on': 'shin', 'material': 'gold', 'parts': {'ring': {'width': 0.5}}");
    const bounds box = box_of(ctx, asset_of(ctx, specimen_draft(ctx, PERSON "'wears': ['anklet.jsonc']")), "gold");
    assert_between(box.high.y, 0.1, 0.4);
    assert_near(box.low.x, -box.high.x, 0.005);
}

static void what_cannot_be_worn_is_explained(context *ctx)
{
    const specimen snake = specimen_draft(ctx, "'extends': 'serpent', 'wears': ['bracers']");
    assert_contains(require_finding(&snake.built, "wear.no_place").message, "no arm or leg");
    assert_int_equal(count_triangles(asset_of(ctx, snake), "gear"), 0);
    const specimen headless =
        specimen_draft(ctx, "'extends': 'humanoid', 'motion': {'jaw': 'head'}, 'wears': 'helmet'");
    assert_contains(require_finding(&headless.built, "wear.no_place").message, "head");
    write_beside(ctx, "belted.jsonc", PERSON "'wears': {'belt': {}}");
    assert_int_equal(specimen_draft(ctx, "'extends': 'belted.jsonc', 'wears': {'helmet': {}}").built.finding_count, 0);
    const specimen sided = specimen_draft(ctx, PERSON "'wears': {'belt': {'side': 'left'}}");
    assert_contains(require_finding(&sided.built, "key.no_effect").message, "no sides");
    require_refusal(ctx, PERSON "'wears': [^'blet']", "name.unknown", "belt");
    require_refusal(ctx, PERSON "'wears': [^3]", "value.type", "use");
    require_refusal(ctx, PERSON "'wears': {'belt': {'on': ^'Nek'}}", "name.unknown", "Neck");
    require_refusal(ctx, PERSON "'wears': {'belt': {'material': ^'stel'}}", "name.unknown", "steel");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_garment_lies_just_over_the_skin_of_a_thin_body_and_a_fat_one),
        TEST(an_outfit_keeps_to_the_budget_in_each_style),
        TEST(the_long_form_sets_colour_material_side_place_and_size),
        TEST(the_thighs_push_cloth_aside),
        TEST(nothing_worn_goes_through_the_floor_in_a_fall),
        TEST(cloth_joins_from_clip_to_clip_and_a_belt_goes_with_a_fat_belly),
        TEST(a_helmet_leaves_the_eyes_a_clear_view),
        TEST(no_fur_grows_through_a_belt),
        TEST(a_level_trunk_wears_a_belt_as_a_girth),
        TEST(cloth_takes_only_the_bones_that_are_left),
        TEST(a_garment_file_of_ones_own_is_worn),
        TEST(what_cannot_be_worn_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
