/* The ragdoll that a game runs, measured on the skinned mesh. Lengths are in the body's size, and a beat is the square
 * root of that over gravity. */
#include "runtime/creature.h"
#include "support/loaded.h"
#include "support/stroll.h"

static const vec3 LEVEL = {0, 0, 0}, STEEP = {0.12f, 0, 0.4f};
static const float FRAME = 1 / 60.0f, MOST_SINK = 0.015f;

static stroll *from_release(context *ctx, const char *name, vec3 slope)
{
    const char *path = text_format(ctx, "tests/release/0.1.0/built/%s.glb", name);
    sinew_creature *loaded = sinew_creature_load(&(sinew_options){sizeof(sinew_options), path}, NULL);
    assert_non_null(loaded);
    return stroll_begin(ctx, loaded, slope, 0);
}

static void end(const stroll *done)
{
    sinew_pose_free(done->pose);
    sinew_creature_free((sinew_creature *)done->creature);
}

static float size_of(const stroll *with)
{
    return with->creature->rig.size;
}

static sinew_ragdoll state_of(const stroll *with)
{
    return sinew_pose_state(with->pose)->ragdoll;
}

static void walk_frame(const stroll *with, float speed)
{
    sinew_pose_walk(with->pose, &(sinew_walk){sizeof(sinew_walk), FRAME, {0, 0, speed}});
}

static vec3 centre_of_mass(const stroll *with, float *mass)
{
    vec3 sum = LEVEL, from, to;
    *mass = 0;
    for (uint32_t b = 0; sinew_creature_bone(with->creature, b); b++) {
        sinew_pose_capsule(with->pose, b, &from.x, &to.x);
        sum = v3_step(sum, v3_mix(from, to, 0.5f), sinew_creature_bone(with->creature, b)->mass);
        *mass += sinew_creature_bone(with->creature, b)->mass;
    }
    return v3_scale(sum, 1 / *mass);
}

static void fall_to_rest(const stroll *with)
{
    float beat = sqrtf(size_of(with) / 9.8f);
    for (uint32_t step = 0; step < 300 && state_of(with) != SINEW_RAGDOLL_AT_REST; step++)
        sinew_pose_step_ragdoll(with->pose, beat / 10, 0);
    assert_int_equal(state_of(with), SINEW_RAGDOLL_AT_REST);
}

/* The lowest skin is on the ground, and the trunk and head lie on it or on a limb. */
static void require_lying(stroll *with)
{
    with->worst.sink = -FAR;
    stroll_measure(with);
    assert_between(with->worst.sink * with->unit / size_of(with), -0.002, MOST_SINK);
    for (uint32_t b = 0; b < with->creature->rig.bone_count; b++) {
        vec3 ends[2];
        float radius = sinew_pose_capsule(with->pose, b, &ends[0].x, &ends[1].x), height = FAR;
        for (uint32_t i = 0; i < 2; i++)
            height = lesser(height, ends[i].y - radius - stroll_ground(with, &ends[i].x));
        if (radius > 0 && with->creature->rig.bones[b].limb == NONE)
            assert_between(height / size_of(with), -0.1, 0.14);
    }
}

static void a_released_creature_falls_on_a_slope_and_lies_still(context *ctx)
{
    static const char *const names[] = {"imp", "hound", "fowl", "worm"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        stroll *with = from_release(ctx, names[i], STEEP);
        stroll_go(with, stroll_velocity(with, "walk", 1), 0, 0, 0.3f);
        assert_true(sinew_pose_start_ragdoll(with->pose, NULL));
        fall_to_rest(with);
        require_lying(with);
        /* The clip plays on under it, and the game may even move it. */
        vec3 head = stroll_bone(with, "Head").origin;
        walk_frame(with, 5);
        sinew_pose_step_ragdoll(with->pose, 1, 0);
        assert_between(v3_distance(head, stroll_bone(with, "Head").origin) / size_of(with), 0, 1e-3);
        sinew_pose_push_ragdoll(with->pose, 1, NULL, (const float[]){0, 1, 0});
        assert_int_equal(state_of(with), SINEW_RAGDOLL_MOVING);
        end(with);
    }
}

static void a_mouse_and_a_giant_come_to_rest_too(context *ctx)
{
    static const char *const heights[] = {"\"height\": 0.06", "\"height\": 25"};
    for (uint32_t i = 0; i < COUNT_OF(heights); i++) {
        built made = build_text(ctx, small_creature(ctx, heights[i]));
        stroll *with = stroll_begin(ctx, load_glb(ctx, made.glb, NULL, NULL), STEEP, 0.05f);
        walk_frame(with, 0);
        sinew_pose_start_ragdoll(with->pose, NULL);
        fall_to_rest(with);
        require_lying(with);
        end(with);
    }
}

static float no_ground(void *user, const float *point)
{
    (void)user;
    (void)point;
    return NAN;
}

static void it_keeps_its_speed_takes_an_impulse_and_falls_by_gravity(context *ctx)
{
    stroll *with = from_release(ctx, "imp", LEVEL);
    float mass, speed = stroll_velocity(with, "walk", 1).z;
    stroll_go(with, v3(0, 0, speed), 0, 0, 1);
    vec3 hand = stroll_bone(with, "LeftHand").origin, start = centre_of_mass(with, &mass);
    sinew_pose_start_ragdoll(with->pose, NULL);
    sinew_pose_set_ground(with->pose, no_ground, NULL);
    sinew_pose_step_ragdoll(with->pose, 0, 0);
    assert_between(v3_distance(hand, stroll_bone(with, "LeftHand").origin), 0, 1e-4);
    sinew_pose_push_ragdoll(with->pose, sinew_creature_find(with->creature, SINEW_BONES, "LeftHand"), &hand.x,
                            (const float[]){2 * mass, 0, 0});
    for (uint32_t frame = 0; frame < 60; frame++)
        sinew_pose_step_ragdoll(with->pose, FRAME, 0);
    vec3 gone = v3_sub(centre_of_mass(with, &mass), start);
    assert_near(gone.x, 2, 0.3);
    assert_near(gone.y, -4.9, 0.35);
    assert_near(gone.z, speed, 0.2);
    end(with);
}

static void the_length_of_a_frame_changes_nothing_and_nothing_is_allocated(context *ctx)
{
    tally *counted = tally_make(ctx);
    sinew_options options = {sizeof options, "tests/release/0.1.0/built/hound.glb", .host = &counted->host};
    sinew_creature *hound = sinew_creature_load(&options, NULL);
    static const uint32_t frames[] = {8, 8, 200};
    vec3 ends[3];
    for (uint32_t i = 0; i < COUNT_OF(frames); i++) {
        stroll *with = stroll_begin(ctx, hound, STEEP, 0);
        uint32_t asked = counted->asked;
        walk_frame(with, 0);
        sinew_pose_start_ragdoll(with->pose, (const float[]){1, 0, 0});
        for (uint32_t frame = 0; frame < frames[i]; frame++)
            sinew_pose_step_ragdoll(with->pose, 0.8f / (float)frames[i], 0);
        ends[i] = stroll_bone(with, "Head").origin;
        assert_int_equal(counted->asked, asked);
        sinew_pose_free(with->pose);
    }
    assert_memory_equal(&ends[0], &ends[1], sizeof *ends);
    assert_between(v3_distance(ends[0], ends[2]), 0, 1e-3);
    sinew_creature_free(hound);
}

static float hill_about(void *user, const float *point)
{
    const vec3 *middle = user;
    return middle->y + 0.3f * (point[2] - middle->z);
}

static void far_from_the_origin_it_lies_on_the_ground(context *ctx)
{
    stroll *with = from_release(ctx, "hound", LEVEL);
    vec3 spot = {100000, -2000, 100000};
    sinew_pose_set_ground(with->pose, hill_about, &spot);
    sinew_pose_place(with->pose, &spot.x, 30);
    walk_frame(with, 0);
    sinew_pose_start_ragdoll(with->pose, (const float[]){4, 2, 0});
    fall_to_rest(with);
    sinew_pose_vertices(with->pose, 0, &with->skin->x, NULL, NULL, with->vertex_count);
    float lowest = FAR;
    for (uint32_t v = 0; v < with->vertex_count; v++)
        lowest = lesser(lowest, with->skin[v].y - hill_about(&spot, &with->skin[v].x));
    assert_between(lowest / size_of(with), -MOST_SINK, 0.004);
    assert_between(stroll_bone(with, "Hips").origin.x - spot.x, 2, 6);
    end(with);
}

/* How far its head gets from the walk's after a shove, at most and in the end. */
static vec2 strays(context *ctx, const sinew_creature *creature, float muscles)
{
    stroll *with = stroll_begin(ctx, creature, LEVEL, 0), *plain = stroll_begin(ctx, creature, LEVEL, 0);
    float mass;
    vec2 off = {0, 0};
    for (uint32_t frame = 0; frame < 120; frame++) {
        walk_frame(with, 0.6f);
        walk_frame(plain, 0.6f);
        if (frame == 20) {
            (void)centre_of_mass(with, &mass);
            sinew_pose_start_ragdoll(with->pose, NULL);
            sinew_pose_push_ragdoll(with->pose, sinew_creature_find(creature, SINEW_BONES, "Chest"), NULL,
                                    (const float[]){2 * mass, 0, 0});
        }
        sinew_pose_step_ragdoll(with->pose, FRAME, muscles);
        off.y = v3_distance(stroll_bone(with, "Head").origin, stroll_bone(plain, "Head").origin) / size_of(with);
        off.x = greater(off.x, off.y);
    }
    sinew_pose_free(with->pose);
    sinew_pose_free(plain->pose);
    return off;
}

static void muscles_follow_the_walk_as_strongly_as_they_are_told(context *ctx)
{
    stroll *with = from_release(ctx, "imp", LEVEL);
    vec2 firm = strays(ctx, with->creature, 1), easy = strays(ctx, with->creature, 0.7f);
    assert_between(firm.x, 0, 0.04);
    assert_between(easy.x, 1.5 * firm.x, 0.3);
    assert_between(easy.y, 0, 0.04);
    assert_between(strays(ctx, with->creature, 0.3f).y, 0.5, 5);
    end(with);
}

static void it_gets_up_where_it_lies_without_a_jump(context *ctx)
{
    stroll *with = from_release(ctx, "hound", v3(0, 0, 0.2f));
    walk_frame(with, 0);
    sinew_pose_start_ragdoll(with->pose, (const float[]){3, 0, -3});
    fall_to_rest(with);
    vec3 lay = stroll_bone(with, "Hips").origin, head = stroll_bone(with, "Head").origin;
    sinew_pose_stop_ragdoll(with->pose, 0.5f);
    for (uint32_t frame = 0; frame < 32; frame++) {
        assert_true(frame >= 29 || state_of(with) == SINEW_RAGDOLL_RECOVERING);
        walk_frame(with, 0);
        sinew_pose_step_ragdoll(with->pose, FRAME, 0);
        stroll_measure(with);
        assert_between(v3_distance(head, stroll_bone(with, "Head").origin) / size_of(with), 0, frame ? 0.08 : 0.01);
        head = stroll_bone(with, "Head").origin;
    }
    assert_int_equal(state_of(with), SINEW_RAGDOLL_OFF);
    assert_between(with->worst.sink * with->unit / size_of(with), 0, MOST_SINK);
    vec3 rose = v3_sub(stroll_bone(with, "Hips").origin, lay);
    assert_true(v3_length(v3_level(lay)) > 1 && v3_length(v3_level(rose)) < 0.1f && rose.y > 0.1f * size_of(with));
    end(with);
}

static void wild_calls_leave_it_whole(context *ctx)
{
    static const float numbers[] = {0, 1e-30f, -1, 9e6f, 3e38f, INFINITY, NAN};
    stroll *with = from_release(ctx, "imp", STEEP);
    sinew_pose *const poses[] = {NULL, with->pose};
    for (uint32_t p = 0; p < COUNT_OF(poses); p++) {
        for (uint32_t i = 0; i < COUNT_OF(numbers); i++) {
            const float three[3] = {numbers[i], numbers[i], -numbers[i]};
            sinew_pose_push_ragdoll(poses[p], 1, three, three);
            assert_int_equal(sinew_pose_start_ragdoll(poses[p], three), p && fabsf(numbers[i]) < 1e7f);
            sinew_pose_start_ragdoll(poses[p], NULL);
            sinew_pose_push_ragdoll(poses[p], i, three, three);
            sinew_pose_push_ragdoll(poses[p], SINEW_NONE, NULL, three);
            sinew_pose_push_ragdoll(poses[p], 1, three, NULL);
            sinew_pose_step_ragdoll(poses[p], numbers[i], 0);
            sinew_pose_step_ragdoll(poses[p], FRAME, numbers[i]);
            assert_int_equal(state_of(with), p ? SINEW_RAGDOLL_MOVING : SINEW_RAGDOLL_OFF);
            sinew_pose_stop_ragdoll(poses[p], numbers[i]);
            sinew_pose_step_ragdoll(poses[p], numbers[i], 0);
            assert_between(v3_distance(stroll_bone(with, "Head").origin, stroll_bone(with, "Hips").origin), 0.1, 1);
        }
    }
    end(with);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_released_creature_falls_on_a_slope_and_lies_still),
        TEST(a_mouse_and_a_giant_come_to_rest_too),
        TEST(it_keeps_its_speed_takes_an_impulse_and_falls_by_gravity),
        TEST(the_length_of_a_frame_changes_nothing_and_nothing_is_allocated),
        TEST(far_from_the_origin_it_lies_on_the_ground),
        TEST(muscles_follow_the_walk_as_strongly_as_they_are_told),
        TEST(it_gets_up_where_it_lies_without_a_jump),
        TEST(wild_calls_leave_it_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
