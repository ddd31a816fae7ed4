/* Fur, hair, feathers and plates, and flesh that is hard. */
#include "anim/sample.h"
#include "io/asset_io.h"
#include "io/image.h"
#include "support/specimen.h"

#define DOG "'extends': 'quadruped', "
#define HAIRY "'extends': 'humanoid', 'head': {'fur': {'hair': {'kind': 'hair', 'length': 2}}}, "
#define ONLY_IDLE \
    "'motion': {'clips': {'walk': null, 'trot': null, 'run': null, 'attack': null, 'hit': null, 'death': null}}"

static const asset *asset_of(context *ctx, const specimen *from)
{
    return asset_read(ctx, from->built.glb, NULL);
}

static const asset *draft_of(context *ctx, const char *members)
{
    return asset_of(ctx, (specimen[]){specimen_draft(ctx, "%s", members)});
}

/* The node's mesh whose material's name has that ending, or NULL. */
static const asset_mesh *find_mesh(const asset *in, const char *node, const char *material)
{
    for (const asset_mesh *each = in->meshes.items; each < LIST_END(in->meshes); each++)
        if (text_equal(each->name, node) && text_ends_with(in->materials.items[each->material].name, material))
            return each;
    return NULL;
}

static const asset_mesh *require_fur(const asset *in, const char *material)
{
    const asset_mesh *found = find_mesh(in, "fur", material);
    assert_non_null(found);
    return found;
}

/* Of all meshes, if `node` is NULL. */
static uint32_t count_triangles(const asset *in, const char *node)
{
    uint32_t sum = 0;
    for (const asset_mesh *each = in->meshes.items; each < LIST_END(in->meshes); each++)
        sum += !node || text_equal(each->name, node) ? each->triangle_count : 0;
    return sum;
}

static uint32_t nearest_vertex(const asset_mesh *of, vec3 point)
{
    uint32_t best = 0;
    for (uint32_t v = 1; v < of->vertex_count; v++)
        best = v3_distance(of->positions[v], point) < v3_distance(of->positions[best], point) ? v : best;
    return best;
}

static vec3 joint_of(context *ctx, const specimen *of, const char *bone)
{
    return specimen_joint(ctx, of, bone, NULL, 0);
}

static void a_coat_keeps_to_its_share_and_gives_way_in_a_small_budget(context *ctx)
{
    specimen whole = specimen_build(ctx, DOG "'fur': {'coat': {'share': 0.25}}, " ONLY_IDLE);
    require_status(&whole.built, SINEW_OK);
    assert_between(count_triangles(asset_of(ctx, &whole), "fur"), 1700, 2000);
    assert_between(count_triangles(asset_of(ctx, &whole), NULL), 7600, 8000);

    specimen small = specimen_build(ctx, DOG "'budget': {'triangles': 3000}, " ONLY_IDLE);
    require_status(&small.built, SINEW_OK);
    assert_int_equal(count_triangles(asset_of(ctx, &small), "fur"), 0);
    assert_null(find_finding(&small.built, "key.no_effect"));
    small = specimen_draft(ctx, DOG "'budget': {'triangles': 3000}, 'fur': {'mane': {'kind': 'mane'}}");
    assert_non_null(strstr(require_finding(&small.built, "key.no_effect").message, "too few triangles"));

    const asset *greedy = draft_of(ctx, DOG "'fur': {'coat': {'share': 0.4, 'density': 9}, 'more': {'like': 'coat'}}");
    assert_between(count_triangles(greedy, "fur"), 2000, 3200);
}

static void a_skin_brings_its_fur_and_another_takes_it_away(context *ctx)
{
    require_fur(draft_of(ctx, "'extends': 'bird'"), "feathers");
    const asset *bat = draft_of(ctx, "'extends': ['bird', 'hide']");
    require_fur(bat, "fur");
    assert_null(find_mesh(bat, "fur", "feathers"));
    assert_int_equal(count_triangles(draft_of(ctx, "'extends': ['quadruped', 'scales']"), "fur"), 0);
    assert_int_equal(count_triangles(draft_of(ctx, DOG "'fur': null"), "fur"), 0);
    assert_int_equal(count_triangles(draft_of(ctx, DOG "'style': 'toon'"), "fur"), 0);
    require_fur(draft_of(ctx, DOG "'style': 'toon', 'fur': {'mane': {'kind': 'mane'}}"), "hair");
}

static void tufts_lie_backward_and_shade_and_bend_with_the_skin(context *ctx)
{
    const asset *dog = draft_of(ctx, "'extends': 'quadruped'");
    const asset_mesh *fur = require_fur(dog, "fur"), *skin = find_mesh(dog, "skin", "");
    float agreement = 0, same_bone = 0, standing = 0, cards = (float)fur->vertex_count / 4;
    vec3 lie = {0};
    for (uint32_t root = 0; root < fur->vertex_count; root += 4) {
        uint32_t under = nearest_vertex(skin, fur->positions[root]);
        vec3 way = v3_unit(v3_sub(fur->positions[root + 1], fur->positions[root]));
        agreement += v3_dot(fur->normals[root], skin->normals[under]) / cards;
        for (uint32_t k = 0; k < 2; k++)
            same_bone += (float)(fur->weights[root].bones[0] == skin->weights[under].bones[k]) / cards;
        standing += (float)(v3_dot(way, fur->normals[root]) > 0) / cards;
        lie = v3_step(lie, way, 1 / cards);
        assert_true(fur->positions[root].y > 0.01f);
    }
    assert_between(agreement, 0.9, 1);
    assert_between(same_bone, 0.9, 1.001);
    assert_between(standing, 0.9, 1.001);
    assert_true(lie.z < -0.3f && lie.y < -0.3f);
    assert_false(dog->materials.items[fur->material].double_sided);
}

static void fur_takes_the_colour_under_it_or_its_own(context *ctx)
{
    specimen made =
        specimen_build(ctx, DOG "'skin': {'layers': {'rump': {'parts': ['Hips', 'Spine'], 'colour': [0, 0, 0.4]}}}, "
                                "'fur': {'mane': {'kind': 'mane', 'colour': [0, 0.3, 0]}}, " ONLY_IDLE);
    const asset *dog = asset_of(ctx, &made);
    const asset_mesh *coat = require_fur(dog, "fur"), *mane = require_fur(dog, "hair");
    vec3 over_loin = v3_step(joint_of(ctx, &made, "Spine"), AXIS_Y, 0.1f),
         rump = v3_load(coat->colours + 4 * (size_t)nearest_vertex(coat, over_loin)),
         shin = v3_load(coat->colours + 4 * (size_t)nearest_vertex(coat, joint_of(ctx, &made, "LeftLowerLeg")));
    assert_true(rump.z > 5 * rump.x && shin.x > shin.z);
    for (size_t v = 0; v < mane->vertex_count; v++)
        assert_true(mane->colours[4 * v] == 0 && mane->colours[4 * v + 1] > 0.1f);
}

static void nothing_grows_over_the_eyes(context *ctx)
{
    specimen made =
        specimen_draft(ctx, DOG "'fur': {'coat': null, 'mop': {'parts': 'Head', 'length': 0.4, 'density': 5}}");
    const asset_mesh *fur = require_fur(asset_of(ctx, &made), "fur");
    vec3 eye = joint_of(ctx, &made, "LeftEye");
    assert_between(v3_distance(fur->positions[nearest_vertex(fur, eye)], eye), 0.017, 0.05);
}

static void a_coat_shortens_toward_the_face(context *ctx)
{
    specimen made = specimen_draft(
        ctx, DOG "'fur': {'coat': null, 'mop': {'parts': ['Head', 'Neck', 'Chest'], 'length': 1.5, 'uneven': 0}}");
    const asset_mesh *fur = require_fur(asset_of(ctx, &made), "fur");
    vec3 eye = joint_of(ctx, &made, "LeftEye");
    float by_eye = 0, longest = 0, nearest = FAR;
    for (const vec3 *tuft = fur->positions; tuft < fur->positions + fur->vertex_count; tuft += 4) {
        float length = v3_distance(tuft[0], tuft[1]), away = v3_distance(tuft[0], eye);
        by_eye = away < nearest ? length : by_eye;
        nearest = lesser(nearest, away);
        longest = greater(longest, length);
    }
    assert_between(by_eye / longest, 0.2, 0.45);
}

static void cards_are_still_there_in_a_small_mip_level(context *ctx)
{
    const asset *dog =
        draft_of(ctx, DOG "'fur': {'mane': {'kind': 'mane'}, 'crest': {'kind': 'feathers', 'parts': 'tail'}}");
    static const char *const looks[] = {"fur", "hair", "feathers"};
    for (uint32_t i = 0; i < COUNT_OF(looks); i++) {
        const asset_material *material = &dog->materials.items[require_fur(dog, looks[i])->material];
        assert_int_equal(material->alpha_mode, SINEW_ALPHA_MASK);
        rgba_image picture = image_decode(ctx, dog->images.items[material->colour_image].data, NOWHERE);
        enum { BLOCK = 32 }; /* so that a card is four texels wide */
        float near = 0, far = 0;
        for (size_t block = 0; block < (size_t)picture.width * picture.height / BLOCK / BLOCK; block++) {
            size_t left = block * BLOCK % picture.width, top = block * BLOCK / picture.width * BLOCK;
            float mean = 0;
            for (size_t k = 0; k < (size_t)BLOCK * BLOCK; k++) {
                size_t texel = (top + k / BLOCK) * picture.width + left + k % BLOCK;
                float alpha = (float)picture.pixels[4 * texel + 3] / 255;
                near += (float)(alpha >= material->alpha_cutoff);
                mean += alpha / (BLOCK * BLOCK);
            }
            far += mean >= material->alpha_cutoff ? BLOCK * BLOCK : 0;
        }
        assert_between(near / (float)(picture.width * picture.height), 0.2, 0.85);
        assert_between(far / near, 0.9, 1.5);
    }
}

static void fur_is_no_part_of_the_height(context *ctx)
{
    specimen made = specimen_build(ctx, DOG "'height': 1, 'fur': {'spire': {'parts': 'Chest', 'toward': [0, 1, 0], "
                                            "'length': 4, 'width': 0.05, 'lift': 85}}, " ONLY_IDLE);
    require_status(&made.built, SINEW_OK);
    const asset_mesh *fur = require_fur(asset_of(ctx, &made), "fur");
    assert_true(bounds_of(fur->positions, fur->vertex_count).high.y > 1.15f);
    assert_near(bounds_of(made.skin.mesh.positions, made.skin.mesh.vertex_count).high.y, 1, 0.06);
}

static void long_hair_swings_on_a_bone_that_holds_no_skin(context *ctx)
{
    specimen made =
        specimen_build(ctx, HAIRY "'motion': {'clips': {'walk': null, 'attack': null, 'hit': null, 'death': null}}");
    require_status(&made.built, SINEW_OK);
    const asset *man = asset_of(ctx, &made);
    uint32_t b = skeleton_find_bone(&man->rig, "Hair1");
    assert_int_not_equal(b, NONE);
    for (uint32_t v = 0; v < made.skin.mesh.vertex_count; v++)
        assert_near(specimen_share(&made, &made.skin, v, "Hair"), 0, 0);
    const asset_mesh *hair = require_fur(man, "hair");
    for (uint32_t v = 0; v < hair->vertex_count; v++)
        if (hair->uvs[v].y == 0 || hair->uvs[v].y == 1)
            assert_int_equal(hair->weights[v].bones[0] == b, hair->uvs[v].y == 1);
    const asset_clip *run = &man->clips.items[asset_find_clip(man, "run")];
    sampled_pose now = sampled_pose_make(ctx, &man->rig);
    float furthest = 0;
    for (uint32_t f = 0; f < clip_steps(run->seconds); f++) {
        sample_asset(man, run, (float)f / FRAMES_A_SECOND, &now);
        furthest = greater(furthest, v3_distance(now.pose.offsets[b], man->rig.bind.offsets[b]));
    }
    assert_between(furthest, 0.015, 0.07);

    const asset *tight = draft_of(ctx, text_format(ctx, HAIRY "'budget': {'bones': %u}", b));
    assert_int_equal(skeleton_find_bone(&tight->rig, "Hair1"), NONE);
    require_fur(tight, "hair");
}

static void a_head_file_has_hair_on_its_scalp(context *ctx)
{
    specimen made = specimen_draft(ctx, "'extends': 'person', 'head': {'fur': {'hair': {'kind': 'hair'}}}");
    const asset_mesh *hair = require_fur(asset_of(ctx, &made), "hair");
    bounds skull = bounds_of(made.skin.mesh.positions, made.skin.mesh.vertex_count),
           locks = bounds_of(hair->positions, hair->vertex_count);
    assert_between(locks.high.y - skull.high.y, 0.001, 0.03);
    assert_true(locks.low.z < skull.low.z && locks.high.z < skull.high.z - 0.01f);
}

static void each_plate_goes_with_one_bone(context *ctx)
{
    const asset *bug = draft_of(ctx, "'extends': 'hexapod'");
    const asset_mesh *plates = require_fur(bug, "plates");
    assert_int_equal(bug->materials.items[plates->material].alpha_mode, SINEW_ALPHA_OPAQUE);
    bool on_leg = false, on_trunk = false;
    for (uint32_t c = 0; c < 3 * plates->triangle_count; c++) {
        const struct weights *held = &plates->weights[plates->indices[c]];
        assert_near(held->shares[0], 1, 0);
        assert_int_equal(held->bones[0], plates->weights[plates->indices[c - c % 3]].bones[0]);
        on_leg |= text_ends_with(bug->rig.bones[held->bones[0]].name, "UpperLeg");
        on_trunk |= text_equal(bug->rig.bones[held->bones[0]].name, "Chest");
    }
    assert_true(on_leg && on_trunk);
}

/* The share of the skin's vertices that are mostly that bone's, and that are all its. */
static float rigid_share(const specimen *of, const char *bone)
{
    float mostly = 0, wholly = 0;
    for (uint32_t v = 0; v < of->skin.mesh.vertex_count; v++) {
        if (!text_starts_with(specimen_bone_of(of, &of->skin, v, 0), bone))
            continue;
        mostly++;
        wholly += (float)(of->skin.shares[4 * (size_t)v] > 0.97f);
    }
    return wholly / mostly;
}

static void hard_flesh_and_a_hard_body_bend_less_of_their_skin(context *ctx)
{
    const char *man =
        "'extends': 'humanoid', 'budget': {'triangles': 4000}, 'rig': {'hard': %s}, 'limbs': {'arm': {'flesh': "
        "{'gauntlet': {'on': 'LowerArm', 'along': 0.55, 'shape': 'box', 'size': [1.7, 2, 1.7], 'blend': 0.03%s}}}}, "
        "'motion': {'clips': {'run': null, 'hit': null, 'death': null}}";
    specimen soft = specimen_build(ctx, "%s", text_format(ctx, man, "false", ", 'hard': false")),
             plated = specimen_build(ctx, "%s", text_format(ctx, man, "false", "")),
             stone = specimen_build(ctx, "%s", text_format(ctx, man, "true", ""));
    require_status(&plated.built, SINEW_OK);
    require_status(&stone.built, SINEW_OK);
    assert_true(rigid_share(&plated, "LeftLowerArm") > rigid_share(&soft, "LeftLowerArm") + 0.2f);
    assert_true(rigid_share(&stone, "LeftLowerLeg") > rigid_share(&plated, "LeftLowerLeg") + 0.05f);
}

static void fur_that_cannot_grow_is_told(context *ctx)
{
    require_refusal(ctx, DOG "'fur': {'a': {'parts': ^'Nek'}}", "name.unknown", "Neck");
    require_refusal(ctx, DOG "'fur': {'a': {'where': 'back', 'except': ^'back'}}", "key.conflict", "no skin");
    specimen made = specimen_draft(ctx, "'extends': 'arachnid', 'fur': {'w': {'kind': 'whiskers'}}");
    assert_non_null(strstr(require_finding(&made.built, "key.no_effect").message, "nowhere to grow"));
    made = specimen_draft(ctx, DOG "'fur': {'coat': {'swing': 1}}");
    assert_non_null(strstr(require_finding(&made.built, "key.no_effect").message, "only a mane or hair"));
    made = specimen_draft(ctx, DOG "'fur': {'coat': {'parts': 'Toes', 'toward': [0, -1, 0], 'spread': 5}}");
    assert_non_null(strstr(require_finding(&made.built, "key.capped").message, "nowhere to grow"));
    made = specimen_draft(ctx, DOG "'fur': {'coat': {'density': 10}}");
    assert_non_null(strstr(require_finding(&made.built, "key.capped").message, "no more cards"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_coat_keeps_to_its_share_and_gives_way_in_a_small_budget),
        TEST(a_skin_brings_its_fur_and_another_takes_it_away),
        TEST(tufts_lie_backward_and_shade_and_bend_with_the_skin),
        TEST(fur_takes_the_colour_under_it_or_its_own),
        TEST(nothing_grows_over_the_eyes),
        TEST(a_coat_shortens_toward_the_face),
        TEST(cards_are_still_there_in_a_small_mip_level),
        TEST(fur_is_no_part_of_the_height),
        TEST(long_hair_swings_on_a_bone_that_holds_no_skin),
        TEST(a_head_file_has_hair_on_its_scalp),
        TEST(each_plate_goes_with_one_bone),
        TEST(hard_flesh_and_a_hard_body_bend_less_of_their_skin),
        TEST(fur_that_cannot_grow_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
