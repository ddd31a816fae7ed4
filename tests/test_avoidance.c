/* Limbs that keep out of each other and the body as a game moves them, measured on the capsules that it is given. */
#include "runtime/pose.h"
#include "support/loaded.h"
#include "support/stroll.h"

enum { MOST_BONES = 255 };
static const float MOST_OVERLAP = 0.012f; /* of the body's size, beyond what its own clips have */

/* A leg like a bird's, of three long bones. */
static const char Z_LEGS[] =
    "{\"sinew\": 1, \"extends\": \"humanoid\", \"budget\": {\"triangles\": 3000, \"texture\": 64}, "
    "\"motion\": {\"clips\": {\"attack\": null, \"hit\": null, \"death\": null}}, "
    "\"limbs\": {\"leg\": {\"bones\": {\"UpperLeg\": {\"aim\": [0.15, -1, 0.5]}, "
    "\"LowerLeg\": {\"length\": 0.34, \"aim\": [0.1, -1, -0.9]}, "
    "\"Shank\": {\"after\": \"LowerLeg\", \"length\": 0.26, \"radius\": 0.035, \"aim\": [0.05, -1, 0.2]}}}}}";

static sinew_creature *load_z_legs(context *ctx)
{
    built made = build_text(ctx, Z_LEGS);
    assert_non_null(made.glb.data);
    return load_glb(ctx, made.glb, NULL, NULL);
}

typedef struct watch {
    stroll *with;
    float (*usual)[MOST_BONES]; /* each pair's overlap in the clips */
    float worst;
} watch;

static bool is_watched(const sinew_creature *of, uint32_t a, uint32_t b)
{
    const struct bone *own = &of->rig.bones[a], *other = &of->rig.bones[b];
    return of->bones[a].radius > 0 && of->bones[b].radius > 0 && own->limb != NONE && own->limb != other->limb &&
           a > of->rig.limbs[own->limb].first;
}

/* With `learns`, what it sees is taken as usual. */
static void look_for_overlaps(watch *of, bool learns)
{
    const sinew_creature *body = of->with->creature;
    vec3 from[MOST_BONES], to[MOST_BONES];
    for (uint32_t b = 0; b < body->rig.bone_count; b++)
        sinew_pose_capsule(of->with->pose, b, &from[b].x, &to[b].x);
    for (uint32_t a = 0; a < body->rig.bone_count; a++) {
        for (uint32_t b = 0; b < body->rig.bone_count; b++) {
            for (uint32_t i = 0; i <= 6 && is_watched(body, a, b); i++) {
                vec3 point = v3_mix(from[a], to[a], (float)i / 6);
                float depth = body->bones[a].radius + body->bones[b].radius -
                              v3_distance(point, v3_mix(from[b], to[b], segment_share(from[b], to[b], point)));
                of->usual[a][b] = learns ? greater(of->usual[a][b], depth) : of->usual[a][b];
                of->worst = greater(of->worst, (depth - of->usual[a][b]) / body->rig.size);
            }
        }
    }
}

static watch begin(context *ctx, const sinew_creature *creature, vec3 slope)
{
    static const char *const clips[] = {"idle", "walk", "trot", "run"};
    watch made = {stroll_begin(ctx, creature, LEVEL_FLOOR.slope, 0),
                  (float(*)[MOST_BONES])NEW(ctx, float, (size_t)MOST_BONES *MOST_BONES)};
    for (uint32_t i = 0; i < 16 * COUNT_OF(clips); i++) {
        uint32_t c = sinew_creature_find(creature, SINEW_CLIPS, clips[i / 16]);
        sinew_pose_sample(made.with->pose, c, c == NONE ? 0 : creature->clips[c].shown.seconds * (float)i / 16);
        look_for_overlaps(&made, true);
    }
    made.with->slope = slope;
    sinew_pose_set_ground(made.with->pose, stroll_ground, made.with);
    return made;
}

/* The same creature with no pair to keep apart, so that the measure is seen to fail. It is not to be freed. */
static const sinew_creature *heedless(context *ctx, const sinew_creature *of)
{
    sinew_creature *made = CLONE(ctx, sinew_creature, of, 1);
    made->flesh.pair_count = 0;
    return made;
}

static float overlap_in_a_dance(context *ctx, const sinew_creature *creature, bool holds)
{
    watch seen = begin(ctx, creature, v3(0.1f, 0, 0.2f));
    float speed = stroll_velocity(seen.with, "walk", 1).z;
    const vec3 moves[] = {{speed, 0, 0}, {-0.6f * speed, 0, 0}, {0, 150, 0}, {0, -100, 1.5f * speed}};
    seen.with->rate = 30;
    for (uint32_t frame = 0; frame < 45 * COUNT_OF(moves); frame++) {
        vec3 move = moves[frame / 45];
        stroll_go(seen.with, v3_mix(seen.with->velocity, v3_level(move), 0.25f), move.y, 0, 1 / seen.with->rate);
        look_for_overlaps(&seen, false);
    }
    if (holds)
        assert_between(seen.with->worst.slide, 0, 0.02);
    sinew_pose_free(seen.with->pose);
    return seen.worst;
}

static void limbs_keep_apart_in_side_steps_and_turns_on_a_slope(context *ctx)
{
    sinew_creature *creatures[] = {load_z_legs(ctx), load_example(ctx, "wolf"), load_example(ctx, "spider")};
    assert_between(overlap_in_a_dance(ctx, heedless(ctx, creatures[0]), false), 2 * MOST_OVERLAP, 1);
    for (uint32_t i = 0; i < COUNT_OF(creatures); i++) {
        assert_between(overlap_in_a_dance(ctx, creatures[i], true), 0, MOST_OVERLAP);
        sinew_creature_free(creatures[i]);
    }
}

/* The left hand goes to the right hip, to the right shoulder, behind the back and into the chest. */
static float overlap_in_reaching(context *ctx, const sinew_creature *creature, float *misses)
{
    static const vec3 points[] = {{-0.2f, 1.05f, 0.2f}, {-0.25f, 1.35f, 0.2f}, {-0.1f, 1.1f, -0.22f}, {0, 1.25f, 0}};
    watch seen = begin(ctx, creature, v3(0, 0, 0));
    uint32_t arm = sinew_creature_find(creature, SINEW_LIMBS, "LeftHand");
    for (uint32_t i = 0; i < COUNT_OF(points); i++) {
        sinew_pose_sample(seen.with->pose, creature->idle, 0);
        misses[i] = sinew_pose_reach(seen.with->pose, arm, &points[i].x, 0.02f, 1);
        look_for_overlaps(&seen, false);
    }
    sinew_pose_free(seen.with->pose);
    return seen.worst;
}

static void a_reach_goes_round_the_chest_and_stops_at_it(context *ctx)
{
    sinew_creature *human = load_example(ctx, "human");
    float misses[4];
    assert_between(overlap_in_reaching(ctx, heedless(ctx, human), misses), 3 * MOST_OVERLAP, 1);
    assert_between(overlap_in_reaching(ctx, human, misses), 0, MOST_OVERLAP);
    for (uint32_t i = 0; i < 3; i++)
        assert_between(misses[i], 0, 0.02);
    assert_between(misses[3], 0.05, 0.3);
    sinew_creature_free(human);
}

/* The ankle goes from the leg's whole length up to under half of it, and from far behind to far in front. */
static void a_z_leg_folds_and_stretches_as_a_z(context *ctx)
{
    sinew_creature *bird = load_z_legs(ctx);
    sinew_pose *pose = sinew_pose_make(bird);
    const creature_leg *leg = bird->legs;
    const uint32_t *bones = leg->chain.segments;
    assert_int_equal(leg->chain.segment_count, 3);
    for (uint32_t lean = 0; lean <= 4; lean++) {
        vec3 way = quat_rotate(quat_about(AXIS_X, 0.5f * (float)lean - 1), v3(0, -1, 0)), knee = way;
        for (uint32_t step = 0; step <= 110; step++) {
            sinew_pose_sample(pose, bird->idle, 0);
            posing_place_bones(pose, NO_RIGID);
            vec3 goal = v3_step(pose->placed[bones[0]].at, way, (0.99f - 0.005f * (float)step) * leg->chain.length);
            ik_reach(&bird->rig, &pose->local, pose->placed, leg->limb, goal);
            assert_between(v3_distance(pose->placed[leg->chain.end].at, goal) / leg->chain.length, 0, 1e-3);
            for (uint32_t i = 1; i < 3; i++) {
                vec3 bend = v3_cross(quat_rotate(pose->placed[bones[i - 1]].turn, AXIS_Y),
                                     quat_rotate(pose->placed[bones[i]].turn, AXIS_Y));
                assert_true(i == 1 ? bend.x > 0 : bend.x < 0);
            }
            assert_true(!step || v3_distance(knee, pose->placed[bones[1]].at) < 0.03f * leg->chain.length);
            knee = pose->placed[bones[1]].at;
        }
    }
    sinew_pose_free(pose);
    sinew_creature_free(bird);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(limbs_keep_apart_in_side_steps_and_turns_on_a_slope),
        TEST(a_reach_goes_round_the_chest_and_stops_at_it),
        TEST(a_z_leg_folds_and_stretches_as_a_z),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
