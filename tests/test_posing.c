/* Sampling, blending, gestures and capsules, through the public interface. */
#include "base/jobs.h"
#include "io/gltf.h"
#include "support/loaded.h"
#include "support/specimen.h"
#include "support/stroll.h"

enum { ROOM = 255 };

typedef struct poser {
    sinew_creature *creature;
    stroll *walk;
    sinew_pose *pose;
} poser;

static poser begin(context *ctx, const char *example)
{
    poser made = {load_example(ctx, example)};
    made.walk = stroll_begin(ctx, made.creature, v3(0, 0, 0), 0);
    made.pose = made.walk->pose;
    sinew_pose_sample(made.pose, sinew_creature_find(made.creature, SINEW_CLIPS, "idle"), 0);
    return made;
}

static void end(const poser *done)
{
    sinew_pose_free(done->pose);
    sinew_creature_free(done->creature);
}

static uint32_t find(const poser *in, sinew_list list, const char *name)
{
    uint32_t index = sinew_creature_find(in->creature, list, name);
    assert_int_not_equal(index, SINEW_NONE);
    return index;
}

static quat turn_of(const poser *in, const char *bone)
{
    sinew_transform all[ROOM];
    sinew_pose_transforms(in->pose, all, ROOM);
    const float *turn = all[find(in, SINEW_BONES, bone)].rotation;
    return (quat){turn[0], turn[1], turn[2], turn[3]};
}

static const float *skin_matrices(context *ctx, sinew_pose *pose)
{
    float *matrices = NEW(ctx, float, 16 * ROOM);
    sinew_pose_skin_matrices(pose, matrices, ROOM);
    return matrices;
}

static float most_difference(const float *a, const float *b)
{
    float most = 0;
    for (uint32_t i = 0; i < 16 * ROOM; i++)
        most = isfinite(a[i] - b[i]) ? greater(most, fabsf(a[i] - b[i])) : FAR;
    return most;
}

static void sampling_gives_what_the_gltf_does(context *ctx)
{
    poser monster = begin(ctx, "monster");
    const scene *source = gltf_read(ctx, example_glb("monster"), NULL, GLTF_MOTION);
    transform *locals = NEW(ctx, transform, source->node_count);
    affine *worlds = NEW(ctx, affine, source->node_count), wanted[ROOM];
    for (uint32_t c = 0; c < source->animation_count; c++)
        for (uint32_t step = 0; step < 9; step++) {
            const scene_animation *clip = &source->animations[c];
            float time = clip->end * (float)step / 8.3f;
            scene_sample(source, clip, time, locals);
            scene_place(source, locals, worlds);
            scene_skin_matrices(&source->skins[0], worlds, wanted);
            sinew_pose_sample(monster.pose, c,
                              time - (sinew_creature_clip(monster.creature, c)->loop ? 3 * clip->end : 0));
            const float *got = skin_matrices(ctx, monster.pose);
            for (size_t b = 0; b < source->skins[0].joint_count; b++, got += 16) {
                assert_near(v3_distance(wanted[b].origin, v3(got[12], got[13], got[14])), 0, 1e-3);
                assert_near(v3_distance(wanted[b].x, v3(got[0], got[1], got[2])), 0, 1e-3);
            }
        }
    sinew_pose_sample(monster.pose, find(&monster, SINEW_CLIPS, "death"), 1e9f);
    assert_near(sinew_pose_state(monster.pose)->time, source->animations[scene_find_animation(source, "death")].end,
                1e-5);
    end(&monster);
}

static void a_blend_goes_by_its_weight_and_mask(context *ctx)
{
    poser monster = begin(ctx, "monster");
    uint32_t idle = find(&monster, SINEW_CLIPS, "idle"), run = find(&monster, SINEW_CLIPS, "run");
    quat arm = turn_of(&monster, "LeftLowerArm"), leg = turn_of(&monster, "LeftLowerLeg");
    /* The moment at which the knee is most folded, since twice in a stride it passes through its stand. */
    float moment = 0, folded = 0;
    for (uint32_t tenth = 0; tenth < 10; tenth++) {
        float time = sinew_creature_clip(monster.creature, run)->seconds * (float)tenth / 10;
        sinew_pose_sample(monster.pose, run, time);
        float fold = quat_angle(leg, turn_of(&monster, "LeftLowerLeg"));
        moment = fold > folded ? time : moment;
        folded = greater(folded, fold);
    }
    sinew_pose_sample(monster.pose, run, moment);
    quat running = turn_of(&monster, "LeftLowerArm");
    assert_true(quat_angle(arm, running) > 10 * DEGREE && folded > 20 * DEGREE);
    float mask[ROOM] = {0};
    mask[find(&monster, SINEW_BONES, "LeftLowerArm")] = 0.5f;
    mask[find(&monster, SINEW_BONES, "LeftLowerLeg")] = NAN;
    sinew_pose_sample(monster.pose, idle, 0);
    sinew_pose_blend(monster.pose, run, moment, 0.5f, mask);
    assert_near(quat_angle(turn_of(&monster, "LeftLowerArm"), quat_slerp(arm, running, 0.25f)), 0, 2e-3);
    assert_near(quat_angle(turn_of(&monster, "LeftLowerLeg"), leg), 0, 1e-5);
    end(&monster);
}

static void placing_carries_every_matrix(context *ctx)
{
    poser monster = begin(ctx, "monster");
    vec3 head = stroll_bone(monster.walk, "Head").origin;
    sinew_pose_place(monster.pose, (const float[]){10, 2, -3}, 90);
    assert_near(v3_distance(stroll_bone(monster.walk, "Head").origin, v3(10 + head.z, 2 + head.y, -3 - head.x)), 0,
                1e-4);
    sinew_transform root;
    assert_int_equal(sinew_pose_transforms(monster.pose, &root, 1), 1);
    assert_near(root.translation[0], 10, 1e-5);
    end(&monster);
}

/* Turning the helpers again by their rules must give what the clips hold, and follow an arm that has reached. */
static void helpers_follow_their_rules(context *ctx)
{
    poser monster = begin(ctx, "monster");
    const float nothing[ROOM] = {0};
    uint32_t attack = find(&monster, SINEW_CLIPS, "attack");
    const sinew_clip *clip = sinew_creature_clip(monster.creature, attack);
    /* Only whole frames are sure to be keys. Between keys a helper is blended, and not turned by its rule. */
    for (uint32_t frame = 0; (float)frame < 30 * clip->seconds; frame += 3) {
        sinew_pose_sample(monster.pose, attack, (float)frame / 30);
        const float *baked = skin_matrices(ctx, monster.pose);
        sinew_pose_blend(monster.pose, attack, 0, 1, nothing);
        assert_near(most_difference(baked, skin_matrices(ctx, monster.pose)), 0, 2e-3);
    }
    sinew_pose_sample(monster.pose, SINEW_NONE, 0);
    quat elbow = turn_of(&monster, "LeftLowerArm"), half = turn_of(&monster, "LeftLowerArmHalf");
    vec3 near = v3_step(stroll_bone(monster.walk, "LeftUpperArm").origin, AXIS_Z, 0.7f);
    sinew_pose_reach(monster.pose, find(&monster, SINEW_LIMBS, "LeftHand"), &near.x, 0, 1);
    float bent = quat_angle(elbow, turn_of(&monster, "LeftLowerArm"));
    assert_true(bent > 30 * DEGREE);
    assert_near(quat_angle(half, turn_of(&monster, "LeftLowerArmHalf")), bent / 2, 0.01);
    end(&monster);
}

static vec3 facing(const poser *who)
{
    const float *inverse = sinew_creature_bone(who->creature, find(who, SINEW_BONES, "Head"))->inverse_bind;
    affine head = stroll_bone(who->walk, "Head");
    return affine_direction(&head, v3(inverse[8], inverse[9], inverse[10]));
}

static void a_head_looks_at_a_point_and_never_snaps(context *ctx)
{
    static const char *const examples[] = {"monster", "wolf", "serpent"};
    for (uint32_t i = 0; i < COUNT_OF(examples); i++) {
        poser who = begin(ctx, examples[i]);
        vec3 head = stroll_bone(who.walk, "Head").origin, before = facing(&who);
        for (int degrees = -180; degrees <= 180; degrees += 2) {
            vec3 point = v3_add(head, v3(9 * sine((float)degrees * DEGREE), 3, 9 * cosine((float)degrees * DEGREE)));
            sinew_pose_sample(who.pose, find(&who, SINEW_CLIPS, "idle"), 0);
            sinew_pose_look(who.pose, &point.x, 1);
            if (degrees >= -60 && degrees <= 60)
                assert_near(v3_angle(facing(&who), v3_sub(point, stroll_bone(who.walk, "Head").origin)), 0, DEGREE);
            assert_between(v3_angle(before, facing(&who)), 0, 14 * DEGREE);
            before = facing(&who);
        }
        end(&who);
    }
}

static void a_hand_reaches_and_leans_for_what_is_further(context *ctx)
{
    poser human = begin(ctx, "human");
    uint32_t arm = find(&human, SINEW_LIMBS, "RightHand"), idle = find(&human, SINEW_CLIPS, "idle");
    vec3 shoulder = stroll_bone(human.walk, "RightUpperArm").origin, foot = stroll_bone(human.walk, "LeftFoot").origin;
    static const vec3 offsets[] = {
        {0, -0.2f, 0.4f}, {-0.4f, 0, 0.1f}, {0, 0.45f, 0.1f}, {0.2f, -0.3f, 0.3f}, {0, 0, 0.7f}};
    for (uint32_t i = 0; i < COUNT_OF(offsets); i++) {
        vec3 point = v3_add(shoulder, offsets[i]);
        sinew_pose_sample(human.pose, idle, 0);
        assert_between(sinew_pose_reach(human.pose, arm, &point.x, 0.02f, 1), 0, 0.002);
        assert_between(v3_distance(stroll_bone(human.walk, "RightHand").origin, point), 0.04, 0.16);
        assert_near(v3_distance(stroll_bone(human.walk, "LeftFoot").origin, foot), 0, 1e-5);
    }
    assert_true(stroll_bone(human.walk, "RightUpperArm").origin.z > shoulder.z + 0.05f);
    assert_between(sinew_pose_reach(human.pose, arm, (const float[]){0, 1, 5}, 0, 1), 3.8, 4.5);
    end(&human);

    poser wolf = begin(ctx, "wolf");
    uint32_t tail = find(&wolf, SINEW_LIMBS, "tail");
    vec3 beside = v3_add(stroll_bone(wolf.walk, "Tail1").origin, v3(0.2f, 0.1f, -0.2f));
    float before = sinew_pose_reach(wolf.pose, tail, &beside.x, 0, 0);
    assert_between(sinew_pose_reach(wolf.pose, tail, &beside.x, 0, 1), 0, 0.15 * before);
    end(&wolf);
}

static void fingers_close_further_on_a_thinner_thing(context *ctx)
{
    poser human = begin(ctx, "human");
    uint32_t arm = find(&human, SINEW_LIMBS, "LeftHand");
    vec3 point = v3_add(stroll_bone(human.walk, "LeftUpperArm").origin, v3(0, -0.2f, 0.4f));
    float last = 0;
    for (uint32_t size = 0; size < 3; size++) {
        float radius = 0.05f - 0.019f * (float)size;
        sinew_pose_sample(human.pose, SINEW_NONE, 0);
        sinew_pose_reach(human.pose, arm, &point.x, radius, 1);
        sinew_pose_grasp(human.pose, arm, radius, 1);
        affine tip = stroll_bone(human.walk, "LeftMiddleDistal");
        float curl = v3_angle(stroll_bone(human.walk, "LeftHand").y, tip.y);
        assert_true(curl > last + 5 * DEGREE);
        assert_between(v3_length(v3_across(v3_sub(tip.origin, point), tip.x)), radius, radius + 0.025);
        last = curl;
    }
    end(&human);
}

static void the_jaw_opens_as_a_clip_opens_it(context *ctx)
{
    poser wolf = begin(ctx, "wolf");
    uint32_t attack = find(&wolf, SINEW_CLIPS, "attack");
    const sinew_clip *clip = sinew_creature_clip(wolf.creature, attack);
    uint32_t widest = 0;
    for (uint32_t f = 0; f < clip->frame_count; f++)
        widest = clip->jaw[f] > clip->jaw[widest] ? f : widest;
    sinew_pose_sample(wolf.pose, attack, clip->seconds * (float)widest / (float)(clip->frame_count - 1));
    quat wanted = turn_of(&wolf, "Jaw");
    float jaw = sinew_pose_state(wolf.pose)->jaw;
    sinew_pose_set_jaw(wolf.pose, 0);
    assert_true(jaw > 0.5f && quat_angle(wanted, turn_of(&wolf, "Jaw")) > 15 * DEGREE);
    sinew_pose_set_jaw(wolf.pose, jaw);
    assert_near(quat_angle(wanted, turn_of(&wolf, "Jaw")), 0, 2e-3);
    end(&wolf);
}

static void capsules_follow_the_pose_and_stop_lines(context *ctx)
{
    poser monster = begin(ctx, "monster");
    uint32_t shin = find(&monster, SINEW_BONES, "LeftLowerLeg");
    const sinew_bone *shown = sinew_creature_bone(monster.creature, shin);
    assert_true(shown->mass > 1 && shown->most_degrees[0] > shown->least_degrees[0] + 60);
    assert_int_equal(shown->ragdoll_parent, find(&monster, SINEW_BONES, "LeftUpperLeg"));
    sinew_pose_place(monster.pose, (const float[]){5, 0, 0}, 0);
    vec3 from, to, point;
    float radius = sinew_pose_capsule(monster.pose, shin, &from.x, &to.x);
    affine placed = stroll_bone(monster.walk, "LeftLowerLeg");
    assert_near(v3_distance(to, affine_point(&placed, v3(shown->to[0], shown->to[1], shown->to[2]))), 0, 1e-5);
    /* Low on the shin, where the end of a thick thigh does not cover it. */
    vec3 middle = v3_mix(from, to, 0.95f), out = v3_unit(v3_across(AXIS_X, v3_unit(v3_sub(to, from))));
    vec3 start = v3_step(middle, out, 3), through = v3_step(middle, out, -3), shy = v3_step(middle, out, 1.1f * radius);
    assert_int_equal(sinew_pose_hit(monster.pose, &start.x, &through.x, &point.x), shin);
    assert_near(v3_distance(point, v3_step(middle, out, radius)), 0, 1e-4);
    assert_int_equal(sinew_pose_hit(monster.pose, &start.x, &shy.x, NULL), SINEW_NONE);
    vec3 right = v3_step(middle, AXIS_X, -3);
    assert_int_equal(sinew_pose_hit(monster.pose, &right.x, &middle.x, NULL),
                     find(&monster, SINEW_BONES, "RightLowerLeg"));
    assert_true(sinew_pose_capsule(monster.pose, find(&monster, SINEW_BONES, "LeftLowerLegHalf"), &from.x, &to.x) == 0);

    const float upside_down[16] = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 7, 1, 2, 1};
    sinew_pose_set_bone(monster.pose, shin, upside_down);
    assert_near(v3_distance(stroll_bone(monster.walk, "LeftLowerLeg").origin, v3(7, 1, 2)), 0, 1e-5);
    assert_near(stroll_bone(monster.walk, "LeftFoot").origin.x, 7, 1e-4);
    end(&monster);
}

static void posing_allocates_nothing(context *ctx)
{
    static const char *const examples[] = {"monster", "wyvern", "tiktaalik", "serpent", "shark"};
    for (uint32_t i = 0; i < COUNT_OF(examples); i++) {
        tally *counted = tally_make(ctx);
        sinew_creature *creature = load_glb(ctx, example_glb(examples[i]), counted, NULL);
        uint32_t asked = counted->asked;
        sinew_pose *pose = sinew_pose_make(creature);
        assert_true(pose_every_way(ctx, creature, pose));
        assert_int_equal(counted->asked, asked + 1);
        sinew_pose_free(pose);
        sinew_creature_free(creature);
        assert_int_equal(counted->held, 0);
    }
}

typedef struct sharing {
    const sinew_creature *creature;
    float matrices[4][16 * ROOM];
} sharing;

static void pose_in_a_job(context *ctx, void *data, uint32_t index)
{
    sharing *all = data;
    sinew_pose *pose = sinew_pose_make(all->creature);
    pose_every_way(ctx, all->creature, pose);
    sinew_pose_skin_matrices(pose, all->matrices[index], ROOM);
    sinew_pose_free(pose);
}

static void threads_share_a_creature(context *ctx)
{
    sharing *all = NEW(ctx, sharing, 1);
    sinew_creature *wolf = load_example(ctx, "wolf");
    all->creature = wolf;
    jobs_run(ctx, 4, pose_in_a_job, all);
    for (uint32_t i = 1; i < 4; i++)
        assert_memory_equal(all->matrices[0], all->matrices[i], sizeof all->matrices[0]);
    sinew_creature_free(wolf);
}

static void make_bad_calls(sinew_pose *pose, uint32_t index, float number, const float *numbers)
{
    float out[16];
    sinew_pose_place(pose, numbers, number);
    sinew_pose_sample(pose, index, number);
    sinew_pose_blend(pose, index, number, 1, NULL);
    sinew_pose_blend(pose, index, 0, number, NULL);
    sinew_pose_walk(pose, NULL);
    sinew_pose_look(pose, numbers, number);
    sinew_pose_grasp(pose, index, number, 1);
    sinew_pose_set_bone(pose, index, numbers);
    sinew_pose_set_transform(pose, index, &(sinew_transform){{number}, {0, 0, 0, 1}, {1, 1, 1}});
    sinew_pose_set_transform(pose, index, NULL);
    assert_true(sinew_pose_reach(pose, index, numbers, number, 1) == -1);
    assert_false(sinew_pose_set_mode(pose, index, "grasp", number));
    assert_false(sinew_pose_set_mode(pose, 0, NULL, 1));
    assert_int_equal(sinew_pose_hit(pose, numbers, numbers, out), SINEW_NONE);
    assert_true(sinew_pose_capsule(pose, 9999, out, out) == 0 && sinew_pose_capsule(pose, 1, NULL, NULL) == 0);
    assert_int_equal(sinew_pose_skin_matrices(pose, NULL, 9) + sinew_pose_bone_matrices(pose, out, 0), 0);
    assert_int_equal(sinew_pose_transforms(pose, NULL, 9), 0);
}

static void bad_calls_change_nothing(context *ctx)
{
    poser monster = begin(ctx, "monster");
    const float *before = skin_matrices(ctx, monster.pose), fine[16] = {1}, unsound[16] = {0, NAN}, vast[16] = {3e38f};
    make_bad_calls(NULL, 0, 1, fine);
    make_bad_calls(monster.pose, 9999, 1, NULL);
    make_bad_calls(monster.pose, 1, NAN, unsound);
    make_bad_calls(monster.pose, 1, INFINITY, vast);
    const sinew_walk walks[] = {{0, 1, {0, 0, 1}},
                                {sizeof(sinew_walk), -1},
                                {sizeof(sinew_walk), NAN},
                                {sizeof(sinew_walk), 1, {INFINITY}},
                                {sizeof(sinew_walk), 1, {0}, NAN}};
    for (uint32_t i = 0; i < COUNT_OF(walks); i++)
        sinew_pose_walk(monster.pose, &walks[i]);
    sinew_pose_set_jaw(monster.pose, NAN);
    assert_true(most_difference(before, skin_matrices(ctx, monster.pose)) == 0);
    sinew_pose_walk(NULL, &walks[0]);
    sinew_pose_set_jaw(NULL, 1);
    sinew_pose_set_ground(NULL, stroll_ground, NULL);
    sinew_pose_free(NULL);
    assert_null(sinew_pose_make(NULL));
    assert_null(sinew_pose_state(NULL));
    end(&monster);
}

static void a_walk_of_another_size_is_read_as_far_as_it_goes(context *ctx)
{
    poser monster = begin(ctx, "monster");
    struct {
        sinew_walk walk;
        double later;
    } given = {{offsetof(sinew_walk, turn_degrees), 1, {0, 0, 1}, NAN, (const char *)&given.later}};
    sinew_pose_walk(monster.pose, &given.walk);
    assert_near(sinew_pose_state(monster.pose)->position[2], 1, 1e-5);
    given.walk = (sinew_walk){sizeof given, 1, {0, 0, 1}};
    sinew_pose_walk(monster.pose, &given.walk);
    assert_near(sinew_pose_state(monster.pose)->position[2], 2, 1e-5);
    end(&monster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sampling_gives_what_the_gltf_does),
        TEST(a_blend_goes_by_its_weight_and_mask),
        TEST(placing_carries_every_matrix),
        TEST(helpers_follow_their_rules),
        TEST(a_head_looks_at_a_point_and_never_snaps),
        TEST(a_hand_reaches_and_leans_for_what_is_further),
        TEST(fingers_close_further_on_a_thinner_thing),
        TEST(the_jaw_opens_as_a_clip_opens_it),
        TEST(capsules_follow_the_pose_and_stop_lines),
        TEST(posing_allocates_nothing),
        TEST(threads_share_a_creature),
        TEST(bad_calls_change_nothing),
        TEST(a_walk_of_another_size_is_read_as_far_as_it_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
