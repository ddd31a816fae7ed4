/* Bones and weights. */
#include "support/specimen.h"
#include "support/surfaces.h"

#define STILL_HUMANOID "'extends': 'humanoid', 'motion': {'clips': null}, "
#define RIB_ARMS                                                                                           \
    "'rib': {'like': 'arm', 'on': 'Chest', 'along': 0.1, 'offset': [0.7, 0, 0.5], 'scale': 0.6, 'bones': " \
    "{'Shoulder': null}}"

static const char *parent_of(const specimen *of, const char *bone)
{
    uint32_t parent = of->scene->nodes[specimen_node(of, bone)].parent;
    return parent == NONE ? "" : of->scene->nodes[parent].name;
}

static void require_chain(context *ctx, const specimen *of, const char *from, const char *side,
                          const char *const *chain)
{
    for (; *chain; chain++) {
        const char *bone = text_format(ctx, "%s%s", side, *chain);
        assert_string_equal(parent_of(of, bone), from);
        from = bone;
    }
}

static void every_humanoid_has_the_core_skeleton(context *ctx)
{
    static const char *const changes[] = {"", "'rig': {'helpers': false}", "'limbs': {" RIB_ARMS "}"};
    for (uint32_t i = 0; i < COUNT_OF(changes); i++) {
        specimen made = specimen_draft(ctx, STILL_HUMANOID "%s", changes[i]);
        require_chain(ctx, &made, "", "",
                      (const char *[]){"Root", "Hips", "Spine", "Chest", "UpperChest", "Neck", "Head", "Jaw", NULL});
        for (uint32_t right = 0; right < 2; right++) {
            const char *side = right ? "Right" : "Left";
            require_chain(ctx, &made, "UpperChest", side,
                          (const char *[]){"Shoulder", "UpperArm", "LowerArm", "Hand", NULL});
            require_chain(ctx, &made, "Hips", side, (const char *[]){"UpperLeg", "LowerLeg", "Foot", "Toes", NULL});
        }
        assert_true(specimen_joint(ctx, &made, "LeftHand", NULL, 0).x > 0.4f);
    }
}

static void a_bone_s_y_runs_to_its_child_and_its_x_is_the_hinge(context *ctx)
{
    static const char *const limbs[][3] = {{"LeftUpperArm", "LeftLowerArm", "LeftHand"},
                                           {"RightUpperArm", "RightLowerArm", "RightHand"},
                                           {"LeftUpperLeg", "LeftLowerLeg", "LeftFoot"},
                                           {"RightUpperLeg", "RightLowerLeg", "RightFoot"}};
    specimen made = specimen_draft(ctx, STILL_HUMANOID);
    const affine *bound = specimen_pose(ctx, &made, NULL, 0);
    for (uint32_t i = 0; i < COUNT_OF(limbs); i++) {
        affine upper = bound[specimen_node(&made, limbs[i][0])], lower = bound[specimen_node(&made, limbs[i][1])];
        assert_near(v3_angle(upper.y, v3_sub(lower.origin, upper.origin)), 0, 0.002);
        assert_near(v3_angle(lower.y, v3_sub(bound[specimen_node(&made, limbs[i][2])].origin, lower.origin)), 0, 0.002);
        assert_near(v3_angle(lower.x, v3_cross(upper.y, lower.y)), 0, 0.01);
    }
}

static void there_is_one_root_and_names_are_unique(context *ctx)
{
    specimen made = specimen_draft(ctx, STILL_HUMANOID "'limbs': {" RIB_ARMS "}");
    for (uint32_t n = 0; n < made.scene->node_count; n++) {
        const scene_node *node = &made.scene->nodes[n];
        assert_int_equal(scene_find_node(made.scene, node->name), n);
        assert_true((node->parent == NONE) == (node->mesh != NONE || text_equal(node->name, "Root")));
    }
    assert_string_equal(parent_of(&made, "RightRibUpperArm"), "Chest");
    require_refusal(ctx, "'spine': {'Hips': {}, ^'skin': {}}", "name.taken", "rename");
}

static void a_name_that_an_importer_acts_on_gets_a_warning(context *ctx)
{
    specimen made = specimen_draft(ctx, "'spine': {'Hips': {}, 'Back-col': {}}");
    assert_int_equal(require_finding(&made.built, "name.import_hint").severity, SINEW_SEVERITY_WARNING);
}

static void weights_are_one_set_of_four_largest_first_summing_to_one(context *ctx)
{
    specimen made =
        specimen_draft(ctx, "'extends': 'humanoid', 'pieces': {'a': {'on': 'UpperArm', 'along': 0, 'count': 6}}");
    const shell *parts[] = {&made.skin, &made.pieces, &made.tongue};
    for (uint32_t p = 0; p < COUNT_OF(parts); p++) {
        assert_false(parts[p]->source->has_more_weights);
        for (uint32_t v = 0; v < parts[p]->source->vertex_count; v++) {
            const float *w = parts[p]->source->weights + 4 * (size_t)v;
            assert_true(w[0] >= w[1] && w[1] >= w[2] && w[2] >= w[3] && w[3] >= 0);
            assert_near(w[0] + w[1] + w[2] + w[3], 1, 0);
        }
    }
}

static void a_symmetric_file_gives_symmetric_weights(context *ctx)
{
    static const char *const bones[] = {"Shoulder", "UpperArm", "LowerArm", "Hand",
                                        "Index",    "UpperLeg", "LowerLeg", "Foot"};
    specimen made = specimen_build(ctx, "'extends': 'humanoid', 'budget': {'triangles': 4000}");
    const mesh *skin = &made.skin.mesh;
    for (uint32_t v = 0; v < skin->vertex_count; v++) {
        uint32_t twin = nearest_vertex(skin, v3_mirror(skin->positions[v]));
        for (uint32_t i = 0; i < COUNT_OF(bones); i++)
            assert_near(specimen_share(&made, &made.skin, v, text_format(ctx, "Left%s", bones[i])),
                        specimen_share(&made, &made.skin, twin, text_format(ctx, "Right%s", bones[i])), 0.02);
    }
}

static float share_of_any(const specimen *of, uint32_t v, const char *const *words)
{
    float share = 0;
    for (; *words; words++)
        share += specimen_share(of, &of->skin, v, *words);
    return share;
}

static void no_vertex_has_weight_from_an_unrelated_limb(context *ctx)
{
    /* The arms hang down the flanks, with the fingers at the thighs. */
    specimen made = specimen_build(
        ctx, "'extends': 'humanoid', 'budget': {'triangles': 4000}, 'limbs': {'arm': {'bones': {"
             "'UpperArm': {'aim': [0.05, -1, 0]}, 'LowerArm': {'aim': [0, -1, 0.1]}, 'Hand': {'aim': [0, -1, 0.1]}}},"
             "'leg': {'bones': {'UpperLeg': {'aim': [0, -1, 0.06]}, 'LowerLeg': {'aim': [0, -1, -0.1]}}}}");
    static const char *const forearm[] = {"LowerArm", "Hand", "Proximal", "Distal", NULL},
                             *const trunk_and_legs[] = {"Hips", "Spine", "Chest", "Leg", NULL},
                             *const left_shin[] = {"LeftLowerLeg", "LeftFoot", "LeftToes", NULL};
    float elbow = specimen_joint(ctx, &made, "LeftLowerArm", NULL, 0).y;
    for (uint32_t v = 0; v < made.skin.mesh.vertex_count; v++) {
        if (share_of_any(&made, v, forearm) > 0)
            assert_near(share_of_any(&made, v, trunk_and_legs), 0, 0);
        if (share_of_any(&made, v, left_shin) > 0)
            assert_near(specimen_share(&made, &made.skin, v, "Right"), 0, 0);
        if (made.skin.mesh.positions[v].y < elbow && share_of_any(&made, v, trunk_and_legs) > 0)
            assert_between(specimen_share(&made, &made.skin, v, "Arm"), 0, 0.15);
    }
}

static void helpers_can_be_switched_off(context *ctx)
{
    specimen with = specimen_draft(ctx, STILL_HUMANOID),
             without = specimen_draft(ctx, STILL_HUMANOID "'rig': {'helpers': false}");
    const json *helpers = json_get(with.manifest, "helpers");
    assert_true(helpers->count > 0);
    assert_int_equal(json_get(without.manifest, "helpers")->count, 0);
    assert_int_equal(without.scene->node_count, with.scene->node_count - helpers->count);
    for (uint32_t i = 0; i < helpers->count; i++)
        assert_int_equal(scene_find_node(without.scene, json_get(&helpers->items[i], "bone")->text), NONE);
}

static void a_limb_has_any_number_of_segments_and_digits(context *ctx)
{
    specimen made =
        specimen_draft(ctx, STILL_HUMANOID
                       "'limbs': {'arm': {'bones': {'MiddleArm': {'after': 'UpperArm', 'radius': 0.035}},"
                       "'digits': {'Index': {'bones': 3}, 'Ring': null, 'Little': {'bones': 0}}},"
                       "'tail': {'role': 'tail', 'bones': {'Tail': {'length': 0.8, 'split': 5, 'aim': [0, 0, -1]}}}}");
    require_chain(
        ctx, &made, "LeftUpperArm", "Left",
        (const char *[]){"MiddleArm", "LowerArm", "Hand", "IndexProximal", "IndexIntermediate", "IndexDistal", NULL});
    require_chain(ctx, &made, "Hips", "Tail", (const char *[]){"1", "2", "3", "4", "5", NULL});
    assert_int_equal(scene_find_node(made.scene, "LeftRingProximal"), NONE);
    assert_int_equal(scene_find_node(made.scene, "LeftLittleProximal"), NONE);
    require_sound_surface(ctx, &made.skin.mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_humanoid_has_the_core_skeleton),
        TEST(a_bone_s_y_runs_to_its_child_and_its_x_is_the_hinge),
        TEST(there_is_one_root_and_names_are_unique),
        TEST(a_name_that_an_importer_acts_on_gets_a_warning),
        TEST(weights_are_one_set_of_four_largest_first_summing_to_one),
        TEST(a_symmetric_file_gives_symmetric_weights),
        TEST(no_vertex_has_weight_from_an_unrelated_limb),
        TEST(helpers_can_be_switched_off),
        TEST(a_limb_has_any_number_of_segments_and_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
