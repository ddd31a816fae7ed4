/* The run time keeps its precision far from the origin, and over very short frames and very long walks. */
#include "runtime/pose.h"
#include "support/walker.h"

#include <float.h>

static const vec3 FAR_SPOTS[] = {{4000, 0, -4000}, {-10000, 300, 10000}, {100000, -2000, 100000}};

/* The gap between neighbouring floats there, or up to twice that. */
static float grain_at(vec3 spot)
{
    return FLT_EPSILON * greater(fabsf(spot.x), fabsf(spot.z));
}

static void far_out_no_travel_is_lost_however_short_the_frames(context *ctx)
{
    static const char *const examples[] = {"wolf", "shark"};
    for (uint32_t e = 0; e < COUNT_OF(examples); e++) {
        stroll *with = begin(ctx, examples[e], LEVEL, 0);
        const sinew_state *state = sinew_pose_state(with->pose);
        for (uint32_t i = 0; i < COUNT_OF(FAR_SPOTS); i++) {
            vec3 start = v3(FAR_SPOTS[i].x, FAR_SPOTS[i].z, FAR_SPOTS[i].z);
            sinew_pose_place(with->pose, &start.x, 90 + 360 * 20000);
            for (uint32_t frame = 0; frame < 2400; frame++) {
                walk_frames(with->pose, 1, 240, v3(0.02f, 0.05f, 0.1f), 0);
                if (frame % 2) /* as a host does that sets only the heading */
                    sinew_pose_place(with->pose, state->position, 90);
            }
            vec3 gone = v3_sub(v3_load(state->position), start);
            assert_between(v3_distance(gone, v3(1, e ? 0.5f : 0, -0.2f)), 0, grain_at(start));
            assert_near(state->heading_degrees, 90, 0);
        }
        end(with);
    }
}

/* A bumpy hill about the spot that `user` points to. */
static float hill_about(void *user, const float *point)
{
    const vec3 *middle = user;
    float x = point[0] - middle->x, z = point[2] - middle->z;
    return middle->y + (0.12f * x + 0.3f * z + 0.03f * sine(1.3f * z + 0.7f * x));
}

static void require_same_bones(context *ctx, sinew_pose *near, sinew_pose *far, vec3 spot)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t (*const readers[])(sinew_pose *, float *, uint32_t) = {sinew_pose_bone_matrices, sinew_pose_skin_matrices};
    float(*wanted)[16] = (float(*)[16])TEMP(ctx, float, (size_t)2 * 255 * 16), (*got)[16] = wanted + 255;
    for (uint32_t r = 0; r < COUNT_OF(readers); r++) {
        readers[r](near, wanted[0], 255);
        for (uint32_t b = readers[r](far, got[0], 255); b-- > 0;) {
            /* A skin matrix's last column is no point of the body, and moves further as a bone turns. */
            assert_between(v3_distance(v3_sub(v3_load(got[b] + 12), spot), v3_load(wanted[b] + 12)), 0,
                           grain_at(spot) + (r ? 0.01f : 0.001f));
            assert_between(v3_distance(v3_load(got[b] + 4), v3_load(wanted[b] + 4)), 0, 0.5f * DEGREE);
        }
    }
    scratch_rewind(ctx, mark);
}

static void far_out_it_steps_over_a_hill_as_it_does_at_the_origin(context *ctx)
{
    static const char *const examples[] = {"human", "wolf", "serpent"};
    for (uint32_t e = 0; e < COUNT_OF(examples); e++) {
        sinew_creature *creature = load_example(ctx, examples[e]);
        for (uint32_t i = 0; i < COUNT_OF(FAR_SPOTS); i++) {
            vec3 spots[] = {STILL, FAR_SPOTS[i]};
            sinew_pose *poses[] = {sinew_pose_make(creature), sinew_pose_make(creature)};
            for (uint32_t frame = 0; frame < 240; frame++) {
                for (uint32_t p = 0; p < 2; p++) {
                    sinew_pose_set_ground(poses[p], hill_about, &spots[p]);
                    if (!frame)
                        sinew_pose_place(poses[p], &spots[p].x, 20);
                    walk_frames(poses[p], 1, 60, v3(0, 0, 0.9f), 15);
                }
                require_same_bones(ctx, poses[0], poses[1], spots[1]);
            }
            sinew_pose_free(poses[0]);
            sinew_pose_free(poses[1]);
        }
        sinew_creature_free(creature);
    }
}

/* Of a head that looks, a hand that reaches, a bone that is set and a line that hits, all about `spot`. */
static void gather_gestures(stroll *with, vec3 spot, vec3 found[7])
{
    uint32_t head = sinew_creature_find(with->creature, SINEW_BONES, "Head");
    vec3 lamp = v3_add(spot, v3(-0.25f, 1.25f, 0.375f)), muzzle = v3_add(spot, v3(0, 1, 8)),
         behind = v3_add(spot, v3(0, 1, -8));
    sinew_pose_place(with->pose, &spot.x, 10);
    sinew_pose_sample(with->pose, sinew_creature_find(with->creature, SINEW_CLIPS, "idle"), 0);
    uint32_t arm = sinew_creature_find(with->creature, SINEW_LIMBS, "RightHand");
    assert_between(sinew_pose_reach(with->pose, arm, &lamp.x, 0.02f, 1), 0, 1e-3);
    sinew_pose_look(with->pose, &lamp.x, 1);
    found[0] = stroll_bone(with, "RightHand").origin;
    found[1] = v3_step(spot, stroll_bone(with, "Head").z, 10);
    assert_int_not_equal(sinew_pose_hit(with->pose, &muzzle.x, &behind.x, &found[2].x), SINEW_NONE);
    sinew_pose_capsule(with->pose, sinew_creature_find(with->creature, SINEW_BONES, "Hips"), &found[3].x, &found[4].x);
    sinew_transform root;
    sinew_pose_transforms(with->pose, &root, 1);
    found[5] = v3_load(root.translation);
    sinew_pose_set_bone(with->pose, head,
                        (const float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, lamp.x, lamp.y, lamp.z, 1});
    found[6] = stroll_bone(with, "Head").origin;
}

static void far_out_it_looks_reaches_and_is_hit_as_at_the_origin(context *ctx)
{
    stroll *with = begin(ctx, "human", LEVEL, 0);
    vec3 wanted[7], got[7];
    gather_gestures(with, STILL, wanted);
    for (uint32_t i = 0; i < COUNT_OF(FAR_SPOTS); i++) {
        gather_gestures(with, FAR_SPOTS[i], got);
        for (uint32_t k = 0; k < COUNT_OF(got); k++)
            assert_between(v3_distance(v3_sub(got[k], FAR_SPOTS[i]), wanted[k]), 0, 0.75f * grain_at(FAR_SPOTS[i]));
    }
    end(with);
}

static void after_hours_of_circling_it_is_on_its_circle_and_its_feet_hold(context *ctx)
{
    stroll *with = begin(ctx, "human", LEVEL, 0);
    const sinew_state *state = sinew_pose_state(with->pose);
    with->rate = 32;
    /* 2,400 laps of three seconds. */
    walk_frames(with->pose, 2400 * 3 * 32, with->rate, v3(0, 0, 1), 120);
    assert_between(v3_length(v3_load(state->position)), 0, 1e-3);
    assert_near(state->heading_degrees, 0, 1e-4);
    walk_frames(with->pose, 3200, with->rate, STILL, 0.001f);
    assert_near(state->heading_degrees, 0.1, 1e-4);
    stroll_go(with, v3(0, 0, 1), 120, 0.5f, 3);
    require_sure_feet(with, "human", "after two hours");
    for (uint32_t i = 0; i < 2; i++)
        assert_between(with->pose->walk.feet[i].heading, -2 * PI, 2 * PI);
    end(with);
}

static void a_long_frame_leaves_a_flier_its_floor(context *ctx)
{
    stroll *with = begin(ctx, "wyvern", LEVEL, 0);
    const sinew_state *state = sinew_pose_state(with->pose);
    sinew_pose_set_mode(with->pose, SINEW_NONE, "flight", 0);
    walk_frames(with->pose, 1, 0.001f, v3(0, 5, 10), 0);
    assert_between(v3_distance(v3_load(state->position), v3(0, 5000, 10000)), 0, 2e-3);
    sinew_pose_set_mode(with->pose, SINEW_NONE, "planted", 1);
    walk_frames(with->pose, 60, 30, STILL, 0);
    assert_near(state->position[1], 0, 0);
    end(with);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(far_out_no_travel_is_lost_however_short_the_frames),
        TEST(far_out_it_steps_over_a_hill_as_it_does_at_the_origin),
        TEST(far_out_it_looks_reaches_and_is_hit_as_at_the_origin),
        TEST(after_hours_of_circling_it_is_on_its_circle_and_its_feet_hold),
        TEST(a_long_frame_leaves_a_flier_its_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
