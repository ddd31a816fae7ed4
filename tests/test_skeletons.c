/* Reading any rig as the body that it is. Sinew's own drafts stand in for other makers' models: they lose their names,
 * and are turned, scaled and rehung. */
#include "base/file.h"
#include "base/os.h"
#include "base/random.h"
#include "compile/retarget/skeleton.h"
#include "io/gltf.h"
#include "support/specimen.h"

#define SHARED "../shared/"

typedef struct body_kind {
    const char *name;
    uint32_t limbs[FINS + 1]; /* legs, arms, wings, tails and fins */
} body_kind;

static scene *copy_of(context *ctx, const scene *from)
{
    scene *made = CLONE(ctx, scene, from, 1);
    made->nodes = WIDEN(ctx, scene_node, from->nodes, from->node_count, from->node_count + 1);
    return made;
}

static scene *draft_of(context *ctx, const char *example)
{
    const char *path = text_format(ctx, "examples/%s.jsonc", example);
    return copy_of(ctx, specimen_from(ctx, build_with(ctx, (sinew_options){.path = path, .draft = 1})).scene);
}

/* With no names, and under a node that turns and scales it. */
static scene *disguised(context *ctx, const scene *from, quat turn, float scale)
{
    scene *made = copy_of(ctx, from);
    for (scene_node *each = made->nodes; each < made->nodes + made->node_count; each++) {
        each->name = "";
        each->parent = each->parent == NONE ? made->node_count : each->parent;
    }
    made->nodes[made->node_count++] = (scene_node){"", NONE, {{0, 0, 0}, turn, {scale, scale, scale}}, NONE, NONE};
    scene_sort_nodes(ctx, made);
    return made;
}

static void claim(joint_line line, bool *used)
{
    for (uint32_t i = 0; i < line_bones(line); i++) {
        if (line.items[i].node == NONE)
            continue;
        assert_false(used[line.items[i].node]);
        used[line.items[i].node] = true;
    }
    assert_true(!line.count || line.items[line.count - 1].node == NONE);
}

/* Reads it, and holds the result to the promises of layout.h. */
static layout read_soundly(context *ctx, const scene *file)
{
    layout found = skeleton_read(ctx, file, NOWHERE);
    bool *used = NEW(ctx, bool, file->node_count);
    claim(found.spine, used);
    for (const layout_head *each = found.heads.items; each < LIST_END(found.heads); each++) {
        claim(each->neck, used);
        claim(each->skull, used);
        claim(each->jaw, used);
    }
    for (uint32_t l = 0; l < found.limbs.count; l++) {
        const layout_limb *each = &found.limbs.items[l];
        claim(each->line, used);
        for (uint32_t d = 0; d < each->digits.count; d++)
            claim(each->digits.items[d], used);
        assert_true(line_bones(each->line) >= each->has_girdle + each->has_toes + (each->kind <= WINGS ? 2U : 1U));
        assert_true(each->twin == NONE || each->twin == (each->side == LEFT ? l + 1 : l - 1));
    }
    assert_between(found.sureness, 0, 1);
    return found;
}

static void require_kind(const layout *found, const body_kind *wanted)
{
    uint32_t counts[FINS + 1] = {0};
    for (const layout_limb *each = found->limbs.items; each < LIST_END(found->limbs); each++)
        counts[each->kind]++;
    if (memcmp(counts, wanted->limbs, sizeof counts) != 0)
        fail_msg("%s has %u legs, %u arms, %u wings, %u tails and %u fins", wanted->name, counts[LEGS], counts[ARMS],
                 counts[WINGS], counts[TAILS], counts[FINS]);
}

static const char *names_of(context *ctx, const scene *file, joint_line line)
{
    buffer text = {0};
    for (uint32_t i = 0; i < line_bones(line); i++)
        buffer_format(ctx, &text, "%s%s", i ? " " : "", file->nodes[line.items[i].node].name);
    return buffer_text(&text);
}

static void every_kind_of_body_is_read_with_no_names_at_any_scale_and_bearing(context *ctx)
{
    static const body_kind kinds[] = {{"monster", {2, 2}},       {"troll", {2, 2, 0, 1}},    {"wolf", {4, 0, 0, 1}},
                                      {"centaur", {4, 2, 0, 1}}, {"wyvern", {2, 0, 2, 1}},   {"crab", {8, 2}},
                                      {"spider", {8, 0, 0, 1}},  {"shark", {0, 0, 0, 1, 2}}, {"serpent", {0, 0, 0, 1}}};
    const quat turns[] = {NO_TURN, quat_about(AXIS_Y, PI), quat_about(AXIS_Y, 2),
                          quat_mul(quat_about(AXIS_X, PI / 2), quat_about(AXIS_Y, PI / 2))};
    for (const body_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        const scene *plain = draft_of(ctx, kind->name);
        for (uint32_t t = 0; t < COUNT_OF(turns); t++) {
            layout found = read_soundly(ctx, disguised(ctx, plain, turns[t], t % 2 ? 100 : 0.03f));
            require_kind(&found, kind);
            assert_between(quat_angle(quat_mul(found.to_front, turns[t]), NO_TURN), 0, 2 * DEGREE);
            assert_string_equal(names_of(ctx, plain, found.heads.items[0].skull), "Head");
        }
    }
}

static void a_beasts_joints_are_its_own_and_its_helper_bones_are_passed_over(context *ctx)
{
    const scene *wolf = draft_of(ctx, "wolf");
    layout found = read_soundly(ctx, disguised(ctx, wolf, NO_TURN, 1));
    const layout_limb *hind = &found.limbs.items[0], *fore = &found.limbs.items[3];
    assert_string_equal(names_of(ctx, wolf, found.spine), "Hips Spine Chest UpperChest");
    assert_string_equal(names_of(ctx, wolf, found.heads.items[0].neck), "Neck1 Neck2");
    assert_string_equal(names_of(ctx, wolf, found.heads.items[0].jaw), "Jaw");
    assert_string_equal(names_of(ctx, wolf, hind->line), "LeftUpperLeg LeftLowerLeg LeftFoot LeftToes");
    assert_string_equal(names_of(ctx, wolf, fore->line),
                        "RightFrontShoulder RightFrontUpperLeg RightFrontLowerLeg RightFrontFoot RightFrontToes");
    assert_true(hind->has_toes && !hind->has_girdle && fore->has_girdle);
    /* The tip is the skin's: on the floor, ahead of the last joint. */
    assert_between(hind->line.items[4].at.y, 0, 0.04);
    assert_between(hind->line.items[4].at.z - hind->line.items[3].at.z, 0.02, 0.15);
}

static void a_hand_has_its_thumb_first_and_a_claw_pinches(context *ctx)
{
    const scene *human = draft_of(ctx, "human");
    layout found = read_soundly(ctx, disguised(ctx, human, NO_TURN, 1));
    const layout_limb *arm = &found.limbs.items[2];
    assert_string_equal(names_of(ctx, human, arm->line), "LeftShoulder LeftUpperArm LeftLowerArm LeftHand");
    assert_int_equal(arm->digits.count, 5);
    assert_contains(names_of(ctx, human, arm->digits.items[0]), "Thumb");
    assert_contains(names_of(ctx, human, arm->digits.items[4]), "Little");
    assert_false(arm->pinches);
    assert_true(read_soundly(ctx, draft_of(ctx, "crab")).limbs.items[8].pinches);
}

/* The inverse bind matrices still say where each joint belongs. */
static void rehang(context *ctx, scene *file, const char *joint, uint32_t parent)
{
    file->nodes[scene_find_node(file, joint)].parent = parent;
    scene_sort_nodes(ctx, file);
}

static void feet_and_limbs_that_hang_from_the_root_are_found_by_their_skin(context *ctx)
{
    const char *const loose[] = {"LeftFoot", "RightFoot", "LeftFrontToes", "RightFrontToes", "Tail1", "Neck1"};
    scene *wolf = draft_of(ctx, "wolf");
    layout plain = read_soundly(ctx, wolf);
    for (uint32_t i = 0; i < COUNT_OF(loose); i++)
        rehang(ctx, wolf, loose[i], scene_find_node(wolf, "Root"));
    layout found = read_soundly(ctx, disguised(ctx, wolf, NO_TURN, 1));
    assert_int_equal(found.limbs.count, plain.limbs.count);
    assert_string_equal(names_of(ctx, wolf, found.heads.items[0].neck), "Neck1 Neck2");
    for (uint32_t l = 0; l < plain.limbs.count; l++)
        assert_string_equal(names_of(ctx, wolf, found.limbs.items[l].line),
                            names_of(ctx, wolf, plain.limbs.items[l].line));
}

static void places_are_the_bind_poses_however_the_nodes_are_saved(context *ctx)
{
    scene *wolf = draft_of(ctx, "wolf");
    layout plain = read_soundly(ctx, wolf);
    transform *hips = &wolf->nodes[scene_find_node(wolf, "Hips")].local,
              *spine = &wolf->nodes[scene_find_node(wolf, "Spine")].local;
    hips->rotation = quat_mul(quat_about(AXIS_X, 0.4f), hips->rotation);
    spine->rotation = quat_mul(quat_about(AXIS_Z, 0.5f), spine->rotation);
    layout found = read_soundly(ctx, wolf);
    for (uint32_t i = 0; i < plain.limbs.items[2].line.count; i++)
        assert_between(v3_distance(found.limbs.items[2].line.items[i].at, plain.limbs.items[2].line.items[i].at), 0,
                       1e-4);
}

static void read_scene(context *ctx, void *data)
{
    read_soundly(ctx, data);
}

static void a_rig_whose_skin_is_all_on_one_bone_is_no_creatures(context *ctx)
{
    scene *lump = draft_of(ctx, "sack");
    for (const scene_mesh *each = lump->meshes; each < lump->meshes + lump->mesh_count; each++)
        for (scene_primitive *part = each->primitives; part < each->primitives + each->primitive_count; part++)
            part->joints = NEW(ctx, uint32_t, 4 * (size_t)part->vertex_count);
    assert_contains(require_failure(ctx, read_scene, lump, "skeleton.no_creature").message, "--rerig");
}

static void a_rig_with_its_parents_shuffled_is_read_soundly_or_refused(context *ctx)
{
    const scene *plain = draft_of(ctx, "centaur");
    uint32_t read = 0;
    for (uint32_t seed = 0; seed < 60; seed++) {
        scene *odd = copy_of(ctx, plain);
        dice rolls = dice_for(seed, "parents");
        for (uint32_t rank = 1; rank < odd->node_count; rank++)
            if (dice_bits(&rolls) % 60 <= seed)
                odd->nodes[plain->order[rank]].parent = plain->order[dice_bits(&rolls) % rank];
        scene_sort_nodes(ctx, odd);
        bool is_read = context_try(ctx, read_scene, odd);
        assert_true(is_read || text_equal(ctx->failure.code, "skeleton.no_creature"));
        read += is_read;
    }
    ctx->status = SINEW_OK;
    assert_between(read, 30, 60);
}

static void other_makers_rigs_are_read_as_the_bodies_that_they_are(context *ctx)
{
    static const body_kind kinds[] = {{"meshes/bunny.glb", {2, 2}},
                                      {"meshes/crab.glb", {8, 2}},
                                      {"meshes/griffin.glb", {4, 0, 2, 1}},
                                      {"meshes/m2m_horse.glb", {4, 0, 0, 1}},
                                      {"meshes/m2m_shark.glb", {0, 0, 0, 1, 4}},
                                      {"meshes/m2m_snake.glb", {0, 0, 0, 1}},
                                      {"meshes/m2m_spider.glb", {8, 0, 0, 1}},
                                      {"meshes/m2m_trex.glb", {2, 2, 0, 1}},
                                      {"meshes/quat_wasp.glb", {6, 0, 2, 1}},
                                      {"meshes/quat_wolf.glb", {4, 0, 0, 1}},
                                      {"clips/cesiumman.glb", {2, 2}},
                                      {"clips/fox.glb", {4, 0, 0, 1}},
                                      {"clips/kaykit.glb", {2, 2}},
                                      {"clips/m2m_bird.glb", {2, 0, 2, 1}},
                                      {"clips/m2m_dragon.glb", {4, 0, 2, 1}},
                                      {"clips/m2m_fox.glb", {4, 0, 0, 1}},
                                      {"clips/mannequiny.glb", {2, 2}},
                                      {"clips/riggedfigure.glb", {2, 2}},
                                      {"clips/ual.gltf", {2, 2}}};
    uint64_t size;
    if (os_file_size(SHARED "meshes/crab.glb", &size)) {
        print_message("skipped: " SHARED " is absent\n");
        skip();
    }
    for (const body_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        const char *path = text_format(ctx, SHARED "%s", kind->name);
        const scene *file = gltf_read(ctx, file_read(ctx, path, NOWHERE, 16), path, GLTF_EVERYTHING);
        layout named = read_soundly(ctx, file),
               bare = read_soundly(ctx, disguised(ctx, file, quat_about(AXIS_Y, PI), 50));
        require_kind(&named, kind);
        require_kind(&bare, kind);
        assert_between(quat_rotate(named.to_front, AXIS_Y).y, 0.99, 1.01);
        assert_between(quat_angle(quat_mul(bare.to_front, quat_about(AXIS_Y, PI)), named.to_front), 0, 2 * DEGREE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_kind_of_body_is_read_with_no_names_at_any_scale_and_bearing),
        TEST(a_beasts_joints_are_its_own_and_its_helper_bones_are_passed_over),
        TEST(a_hand_has_its_thumb_first_and_a_claw_pinches),
        TEST(feet_and_limbs_that_hang_from_the_root_are_found_by_their_skin),
        TEST(places_are_the_bind_poses_however_the_nodes_are_saved),
        TEST(a_rig_whose_skin_is_all_on_one_bone_is_no_creatures),
        TEST(a_rig_with_its_parents_shuffled_is_read_soundly_or_refused),
        TEST(other_makers_rigs_are_read_as_the_bodies_that_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
