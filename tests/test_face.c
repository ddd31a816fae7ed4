/* Eyes, lids, brows, lips and nostrils: their bones, what clips do with them, and what a game can. */
#include "anim/face.h"
#include "io/asset_io.h"
#include "io/gltf.h"
#include "support/loaded.h"
#include "support/specimen.h"

#define DOG "'extends': ['quadruped', 'hound'], 'budget': {'triangles': 5000}, "
#define FEW_CLIPS "'walk': null, 'run': null, 'attack': null, 'hit': null, 'death': null"

static const asset *asset_of(context *ctx, const specimen *from)
{
    const asset *read = asset_read(ctx, from->built.glb, NULL);
    assert_true(read->rigged);
    return read;
}

static bool has_bone(context *ctx, const specimen *of, const char *name)
{
    return skeleton_find_bone(&asset_of(ctx, of)->rig, name) != NONE;
}

static sinew_pose *pose_of(context *ctx, bytes glb, sinew_creature **creature)
{
    *creature = load_glb(ctx, glb, NULL, NULL);
    assert_non_null(*creature);
    return sinew_pose_make(*creature);
}

static void free_both(sinew_creature *creature, sinew_pose *pose)
{
    sinew_pose_free(pose);
    sinew_creature_free(creature);
}

static affine world_of(const sinew_creature *of, sinew_pose *pose, const char *bone)
{
    static float matrices[16 * 256];
    sinew_pose_bone_matrices(pose, matrices, 256);
    return matrix_load(matrices + 16 * (size_t)sinew_creature_find(of, SINEW_BONES, bone));
}

static mesh posed_mesh(context *ctx, const sinew_creature *of, sinew_pose *pose, const char *name)
{
    uint32_t m = sinew_creature_find(of, SINEW_MESHES, name);
    const sinew_mesh *bound = sinew_creature_mesh(of, m);
    mesh made = {NEW(ctx, vec3, bound->vertex_count),
                 CLONE(ctx, uint32_t, bound->indices, 3 * (size_t)bound->triangle_count), bound->vertex_count,
                 bound->triangle_count};
    sinew_pose_vertices(pose, m, &made.positions->x, NULL, NULL, made.vertex_count);
    return made;
}

/* True if the ray leaves through the front of some triangle. */
static bool leaves_through(const mesh *on, vec3 from, vec3 way)
{
    for (uint32_t t = 0; t < on->triangle_count; t++) {
        uint32_t inside = 0;
        for (uint32_t k = 0; k < 3; k++) {
            vec3 a = on->positions[mesh_triangle(on, t)[k]], b = on->positions[mesh_triangle(on, t)[(k + 1) % 3]];
            inside += v3_dot(v3_cross(v3_sub(a, from), v3_sub(b, from)), way) >= 0;
        }
        if (inside == 3 && v3_dot(mesh_normal(on, t), v3_sub(on->positions[mesh_triangle(on, t)[0]], from)) > 0)
            return true;
    }
    return false;
}

/* The share of the ways out of the front of the left eye that its lids cover. */
static float covered(context *ctx, const sinew_creature *of, sinew_pose *pose)
{
    const mesh lids = posed_mesh(ctx, of, pose, "eyelids");
    const affine eye = world_of(of, pose, "LeftEye"), skull = world_of(of, pose, "Head");
    uint32_t b = sinew_creature_find(of, SINEW_BONES, "LeftEye");
    const transform *bound = (const transform *)(const void *)&sinew_creature_bone(of, b)->bind;
    uint32_t hits = 0;
    for (int i = 0; i < 25; i++) {
        int across = i % 5 - 2, up = i / 5 - 2;
        vec3 way = quat_rotate(bound->rotation, v3(0.2f * (float)across, 1, 0.07f * (float)up + 0.01f));
        hits += leaves_through(&lids, eye.origin, affine_direction(&skull, way));
    }
    return (float)hits / 25;
}

static float most_covered(context *ctx, const sinew_creature *of, sinew_pose *pose, const char *name)
{
    uint32_t clip = sinew_creature_find(of, SINEW_CLIPS, name);
    float most = 0;
    for (uint32_t f = 0; (float)f < 30 * sinew_creature_clip(of, clip)->seconds; f++) {
        sinew_pose_sample(pose, clip, (float)f / 30);
        most = greater(most, covered(ctx, of, pose));
    }
    return most;
}

static float covered_at(context *ctx, const sinew_creature *of, sinew_pose *pose, const char *clip, float time)
{
    sinew_pose_sample(pose, sinew_creature_find(of, SINEW_CLIPS, clip), time);
    return covered(ctx, of, pose);
}

static void lids_blink_in_the_idle_wince_at_a_hit_and_are_shut_in_death(context *ctx)
{
    static const char *const examples[] = {"monster", "wolf", "sack", "frog"};
    for (uint32_t i = 0; i < COUNT_OF(examples); i++) {
        sinew_creature *creature;
        sinew_pose *pose = pose_of(ctx, example_glb(examples[i]), &creature);
        assert_between(covered_at(ctx, creature, pose, "idle", 0), 0, 0.3);
        assert_near(most_covered(ctx, creature, pose, "idle"), 1, 0);
        assert_between(most_covered(ctx, creature, pose, "hit"), 0.8, 1);
        assert_near(covered_at(ctx, creature, pose, "death", 100), 1, 0);
        free_both(creature, pose);
    }
}

/* The most degrees that the bone turns from its bind pose. */
static float most_turn(context *ctx, const specimen *of, const char *bone, const char *clip)
{
    const quat bound = specimen_turn(ctx, of, bone, NULL, 0);
    float most = 0;
    for (uint32_t f = 0; f <= specimen_last_frame(of, clip); f++)
        most = greater(most, quat_angle(specimen_turn(ctx, of, bone, clip, (float)f), bound));
    return most / DEGREE;
}

static void a_set_sleeps_with_shut_eyes_glances_and_snarls_at_its_blows(context *ctx)
{
    specimen dog = specimen_build(ctx, DOG "'motion': {'set': 'game'}");
    sinew_creature *creature;
    sinew_pose *pose = pose_of(ctx, dog.built.glb, &creature);
    for (uint32_t i = 0; i < 8; i++)
        assert_near(covered_at(ctx, creature, pose, "sleep", 0.4f * (float)i), 1, 0);
    assert_near(covered_at(ctx, creature, pose, "death_2", 100), 1, 0);
    assert_between(covered_at(ctx, creature, pose, "knockdown", 100), 0, 0.99);
    assert_between(covered_at(ctx, creature, pose, "wake", 100), 0, 0.3);
    free_both(creature, pose);
    assert_between(most_turn(ctx, &dog, "LeftEye", "idle"), 6, 28);
    assert_between(most_turn(ctx, &dog, "LeftEye", "turn_left"), 10, 28);
    assert_near(most_turn(ctx, &dog, "UpperLip", "idle"), 0, 0.1);
    assert_between(most_turn(ctx, &dog, "UpperLip", "attack"), 3, 30);
    assert_between(most_turn(ctx, &dog, "LeftBrow", "roar"), 20, 60);
}

/* How far the vertex that the bone holds most has moved with that face, in the model's axes. */
static vec3 skin_moved(context *ctx, const sinew_creature *of, sinew_pose *pose, const char *bone, sinew_face face)
{
    const sinew_mesh *skin = sinew_creature_mesh(of, sinew_creature_find(of, SINEW_MESHES, "skin"));
    uint32_t b = sinew_creature_find(of, SINEW_BONES, bone), best = 0;
    float most = 0;
    for (uint32_t i = 0; i < 4 * skin->vertex_count; i++) {
        best = skin->bones[i] == b && skin->weights[i] > most ? i / 4 : best;
        most = skin->bones[i] == b ? greater(most, skin->weights[i]) : most;
    }
    sinew_pose_sample(pose, SINEW_NONE, 0);
    vec3 before = posed_mesh(ctx, of, pose, "skin").positions[best];
    face.size = sizeof face;
    sinew_pose_add_face(pose, &face);
    return v3_sub(posed_mesh(ctx, of, pose, "skin").positions[best], before);
}

static void expressions_move_brows_lips_and_nostrils_the_right_way(context *ctx)
{
    sinew_creature *creature;
    sinew_pose *pose =
        pose_of(ctx, specimen_build(ctx, "'extends': 'humanoid', 'motion': {'clips': null}").built.glb, &creature);
    assert_between(skin_moved(ctx, creature, pose, "UpperLip", (sinew_face){.snarl = 1}).y, 0.004, 0.009);
    assert_between(skin_moved(ctx, creature, pose, "LowerLip", (sinew_face){.pain = 1}).y, -0.02, -0.002);
    assert_between(skin_moved(ctx, creature, pose, "LeftBrow", (sinew_face){.brow_raise = 1}).y, 0.003, 0.02);
    assert_between(skin_moved(ctx, creature, pose, "RightBrow", (sinew_face){.brow_raise = -1}).y, -0.02, -0.003);
    assert_between(skin_moved(ctx, creature, pose, "LeftNostril", (sinew_face){.nostrils = 1}).x, 0.0005, 0.01);
    assert_between(skin_moved(ctx, creature, pose, "RightNostril", (sinew_face){.nostrils = 1}).x, -0.01, -0.0005);
    /* Values stop at their ends, and one that is no number changes nothing. */
    assert_near(skin_moved(ctx, creature, pose, "UpperLip", (sinew_face){.snarl = 1, .upper_lip = 50}).y,
                skin_moved(ctx, creature, pose, "UpperLip", (sinew_face){.upper_lip = 1}).y, 1e-6);
    assert_near(v3_length(skin_moved(ctx, creature, pose, "UpperLip", (sinew_face){.snarl = 1, .fear = NAN})), 0, 0);
    free_both(creature, pose);
}

static float yaw_of(vec3 way)
{
    return arc_tangent(way.x, way.z) / DEGREE;
}

static void a_look_leads_with_the_eyes(context *ctx)
{
    sinew_creature *creature;
    sinew_pose *pose = pose_of(ctx, specimen_draft(ctx, "'extends': 'humanoid'").built.glb, &creature);
    const affine rest = world_of(creature, pose, "LeftEye");
    const float point[] = {10 * sine(30 * DEGREE), rest.origin.y, 10 * cosine(30 * DEGREE)};
    sinew_pose_look(pose, point, 0.34f);
    assert_near(yaw_of(world_of(creature, pose, "Head").z), 10, 1.5);
    assert_near(yaw_of(world_of(creature, pose, "LeftEye").y) - yaw_of(rest.y), 30, 1.5);
    sinew_pose_sample(pose, SINEW_NONE, 0);
    sinew_pose_look(pose, point, 1);
    assert_near(yaw_of(world_of(creature, pose, "Head").z), 30, 1.5);
    assert_near(yaw_of(world_of(creature, pose, "LeftEye").y) - yaw_of(rest.y), 30, 1.5);
    free_both(creature, pose);
}

static void a_separate_head_does_what_the_bodys_clips_ask(context *ctx)
{
    sinew_creature *body, *head;
    sinew_pose *worn_by = pose_of(ctx, example_glb("human"), &body),
               *worn = pose_of(ctx, specimen_build(ctx, "'extends': 'person', 'budget': {'triangles': 3000}").built.glb,
                               &head);
    assert_int_equal(sinew_creature_count(head, SINEW_CLIPS), 1);
    assert_between(most_covered(ctx, head, worn, "jaw_open"), 0, 0.3);
    sinew_pose_sample(worn_by, sinew_creature_find(body, SINEW_CLIPS, "death"), 100);
    sinew_pose_add_face(worn, sinew_pose_state(worn_by)->face);
    assert_near(covered(ctx, head, worn), 1, 0);
    float most = 0;
    sinew_pose_sample(worn_by, SINEW_NONE, 0);
    for (uint32_t f = 0; f < 200; f++) {
        sinew_pose_walk(worn_by, &(sinew_walk){sizeof(sinew_walk), 1.0f / 30});
        most = greater(most, sinew_pose_state(worn_by)->face->shut);
    }
    assert_near(most, 1, 0.02);
    sinew_pose_look(worn_by, (const float[]){5, 1.6f, 5}, 0.34f);
    assert_between(sinew_pose_state(worn_by)->face->look_left, 15, 24);
    free_both(body, worn_by);
    free_both(head, worn);
}

static void a_clips_own_channels_replace_the_acts(context *ctx)
{
    specimen dog = specimen_build(ctx, DOG "'motion': {'clips': {" FEW_CLIPS ", "
                                           "'sleep': {'frames': 20, 'hold': {'face.shut': 0}}, 'nap': {'frames': 20, "
                                           "'keys': {'face.shut': [[0, 0], [20, 1]]}}, "
                                           "'whitewash': {'frames': 20, 'keys': {'head.turn': [[0, 0], [20, 9]]}}, "
                                           "'BigHit': {'frames': 20, 'keys': {'head.turn': [[0, 0], [20, 9]]}}}}");
    assert_near(most_turn(ctx, &dog, "LeftEyelid", "sleep"), 0, 0.1);
    assert_between(most_turn(ctx, &dog, "LeftEyelid", "nap"), 25, 75);
    assert_near(most_turn(ctx, &dog, "LowerLip", "whitewash"), 0, 0.1);
    assert_between(most_turn(ctx, &dog, "LowerLip", "BigHit"), 2, 30);
    require_refusal(ctx, DOG "'motion': {'stance': {^'face.snarls': 1}}", "name.unknown", "face.snarl");
}

static void face_bones_take_only_the_room_that_is_left(context *ctx)
{
    specimen bare = specimen_draft(ctx, "'extends': 'humanoid', 'rig': {'face': false}");
    uint32_t fewest = asset_of(ctx, &bare)->rig.bone_count;
    assert_int_equal(asset_of(ctx, &bare)->rig.face_rule_count, 0);
    specimen tight = specimen_draft(ctx, "'extends': 'humanoid', 'budget': {'bones': %u}", fewest + 2);
    assert_true(has_bone(ctx, &tight, "LeftEyelid") && has_bone(ctx, &tight, "RightEyelid"));
    assert_false(has_bone(ctx, &tight, "LeftEye"));
    specimen staring =
        specimen_draft(ctx, "'extends': 'humanoid', 'head': {'eyes': {'eye': {'open': 1, 'turns': false}, "
                            "'third': {'toward': [0, 0.5, 1]}}}");
    assert_false(has_bone(ctx, &staring, "LeftEyelid") || has_bone(ctx, &staring, "LeftEye"));
    assert_true(has_bone(ctx, &staring, "ThirdEye") && has_bone(ctx, &staring, "ThirdEyelid"));
}

static void a_channel_with_no_bone_is_said_to_do_nothing(context *ctx)
{
    specimen dog = specimen_build(
        ctx, DOG "'rig': {'face': false}, 'motion': {'stance': {'face.shut': 0.5}, 'clips': {" FEW_CLIPS "}}");
    assert_non_null(strstr(require_finding(&dog.built, "key.no_effect").message, "no bone"));
}

static void lids_are_not_checked_as_a_membrane(context *ctx)
{
    bytes text = bytes_of(file_text(ctx, "'extends': 'sack.jsonc', 'rig': {'face': false}, 'budget': {'texture': 64}"));
    built sack =
        build_with(ctx, (sinew_options){.path = "examples/staring.jsonc", .data = text.data, .data_size = text.size});
    require_status(&sack, SINEW_OK);
    assert_int_not_equal(scene_find_node(gltf_read(ctx, sack.glb, NULL, GLTF_EVERYTHING), "eyelids"), NONE);
    assert_null(find_finding(&sack, "skin.slivers"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(lids_blink_in_the_idle_wince_at_a_hit_and_are_shut_in_death),
        TEST(a_set_sleeps_with_shut_eyes_glances_and_snarls_at_its_blows),
        TEST(expressions_move_brows_lips_and_nostrils_the_right_way),
        TEST(a_look_leads_with_the_eyes),
        TEST(a_separate_head_does_what_the_bodys_clips_ask),
        TEST(a_clips_own_channels_replace_the_acts),
        TEST(face_bones_take_only_the_room_that_is_left),
        TEST(a_channel_with_no_bone_is_said_to_do_nothing),
        TEST(lids_are_not_checked_as_a_membrane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
