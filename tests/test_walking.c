/* Walking, uneven ground and modes, measured on the skinned mesh. Lengths are in leg lengths. */
#include "io/asset_io.h"
#include "runtime/pose.h"
#include "support/loaded.h"
#include "support/stroll.h"

#include <float.h>

static const vec3 STILL = {0, 0, 0}, LEVEL = {0, 0, 0}, STEEP = {0.12f, 0, 0.4f};
static const float MOST_SLIDE = 0.02f, MOST_HOVER = 0.02f, MOST_SINK = 0.04f;

static stroll *begin(context *ctx, const char *example, vec3 slope, float bumps)
{
    return stroll_begin(ctx, load_example(ctx, example), slope, bumps);
}

static void end(const stroll *done)
{
    sinew_pose_free(done->pose);
    sinew_creature_free((sinew_creature *)done->creature);
}

static void require_sure_feet(const stroll *walked, const char *example, const char *doing)
{
    const stroll_figures *worst = &walked->worst;
    if (!(worst->slide <= MOST_SLIDE && worst->hover <= MOST_HOVER && worst->sink <= MOST_SINK))
        fail_msg("%s, %s: slides %.3f, hovers %.3f and sinks %.3f", example, doing, worst->slide, worst->hover,
                 worst->sink);
}

static const char *leading_clip(const stroll *of)
{
    return sinew_creature_clip(of->creature, sinew_pose_state(of->pose)->clip)->name;
}

static void feet_hold_at_any_speed_and_turn(context *ctx)
{
    static const char *const examples[] = {"monster", "wolf", "spider", "crab", "wyvern"};
    for (uint32_t i = 0; i < COUNT_OF(examples); i++) {
        stroll *with = begin(ctx, examples[i], LEVEL, 0);
        with->rate = 30;
        vec3 walk = stroll_velocity(with, "walk", 1);
        const struct {
            const char *doing;
            vec3 velocity;
            float turn, easing;
        } legs[] = {{"creeping", v3_scale(walk, 0.2f), 0, 0.3f},
                    {"walking", walk, 0, 0.3f},
                    {"hurrying round", v3_scale(walk, 3), -50, 1},
                    {"stopping dead", STILL, 0, 0},
                    {"turning on the spot", STILL, 90, 0},
                    {"backing", v3_scale(walk, -0.7f), 0, 0},
                    {"sidling", v3(0.5f * walk.z, 0, 0.5f * walk.x), 0, 0.3f}};
        for (uint32_t k = 0; k < COUNT_OF(legs); k++) {
            uint32_t steps = with->worst.steps;
            stroll_go(with, legs[k].velocity, legs[k].turn, legs[k].easing, 2);
            require_sure_feet(with, examples[i], legs[k].doing);
            assert_true(with->worst.steps > steps);
        }
        end(with);
    }
}

/* Placing carries the footprints along, which the measure must see as a slide. */
static void the_measure_sees_a_foot_that_is_dragged(context *ctx)
{
    stroll *with = begin(ctx, "monster", LEVEL, 0);
    for (uint32_t frame = 0; frame < 10; frame++) {
        sinew_pose_place(with->pose, (const float[]){0, 0, 0.02f * (float)frame}, 0);
        stroll_go(with, STILL, 0, 0, 1 / with->rate);
    }
    assert_near(with->worst.slide * with->unit, 0.18, 0.005);
    end(with);
}

static void it_goes_exactly_where_it_is_told(context *ctx)
{
    stroll *with = begin(ctx, "wolf", STEEP, 0);
    const sinew_state *state = sinew_pose_state(with->pose);
    /* A quarter of a circle, in frames of any length. */
    static const float frames[] = {0.004f, 0, 0.096f, 0.4f, 2.5f};
    for (uint32_t i = 0; i < COUNT_OF(frames); i++)
        sinew_pose_walk(with->pose, &(sinew_walk){sizeof(sinew_walk), frames[i], {0, 5, PI / 2}, 30});
    assert_near(state->position[0], 3, 1e-3);
    assert_near(state->position[2], 3, 1e-3);
    assert_near(state->position[1], stroll_ground(with, state->position), 1e-5);
    assert_near(state->heading_degrees, 90, 1e-2);
    stroll_measure(with);
    require_sure_feet(with, "wolf", "after a long frame");
    end(with);
}

static const vec3 FAR_SPOTS[] = {{4000, 0, -4000}, {-10000, 300, 10000}, {100000, -2000, 100000}};

/* The gap between neighbouring floats there, or up to twice that. */
static float grain_at(vec3 spot)
{
    return FLT_EPSILON * greater(fabsf(spot.x), fabsf(spot.z));
}

static void walk_frames(sinew_pose *pose, uint32_t frames, float rate, vec3 velocity, float turn_degrees)
{
    for (uint32_t frame = 0; frame < frames; frame++)
        sinew_pose_walk(
            pose, &(sinew_walk){sizeof(sinew_walk), 1 / rate, {velocity.x, velocity.y, velocity.z}, turn_degrees});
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

static void it_stands_still_and_comes_back_to_its_stance(context *ctx)
{
    stroll *with = begin(ctx, "wolf", LEVEL, 0);
    stroll_go(with, STILL, 0, 0, 1);
    assert_true(with->worst.steps == 0 && with->worst.fewest_down == 4);
    vec3 stance = stroll_bone(with, "LeftFrontFoot").origin;
    stroll_go(with, stroll_velocity(with, "walk", 1), 0, 0.4f, 1.7f);
    stroll_go(with, STILL, 0, 0.4f, 2);
    assert_between(with->worst.fewest_down, 2, 3);
    assert_between(with->worst.jerk, 0, 0.03);
    stance.z += sinew_pose_state(with->pose)->position[2];
    assert_between(v3_distance(stroll_bone(with, "LeftFrontFoot").origin, stance) / with->unit, 0, 0.08);
    uint32_t steps = with->worst.steps;
    stroll_go(with, STILL, 0, 0, 1.5f);
    assert_int_equal(with->worst.steps, steps);
    assert_string_equal(leading_clip(with), "idle");
    end(with);
}

static void at_a_clips_own_speed_it_plays_that_clip(context *ctx)
{
    static const char *const gaits[] = {"walk", "trot", "run"};
    stroll *with = begin(ctx, "wolf", LEVEL, 0), *plain = stroll_begin(ctx, with->creature, LEVEL, 0);
    for (uint32_t g = 0; g < COUNT_OF(gaits); g++) {
        stroll_go(with, stroll_velocity(with, gaits[g], 1), 0, 0.5f, 3);
        const sinew_state *state = sinew_pose_state(with->pose);
        assert_string_equal(leading_clip(with), gaits[g]);
        sinew_pose_sample(plain->pose, state->clip, state->time);
        sinew_pose_place(plain->pose, state->position, 0);
        stroll_measure(plain);
        for (uint32_t v = 0; v < with->vertex_count; v++)
            assert_between(v3_distance(with->skin[v], plain->skin[v]) / with->unit, 0, 0.08);
    }
    require_sure_feet(with, "wolf", "changing gait");
    for (uint32_t frame = 0; frame < 30; frame++)
        sinew_pose_walk(with->pose, &(sinew_walk){sizeof(sinew_walk), 0.03f, {0, 0, 0.8f}, .gait = "trot"});
    assert_string_equal(leading_clip(with), "trot");
    sinew_pose_free(plain->pose);
    end(with);
}

/* From one landing of the first leg to its next, once the speed is steady. */
static float stride_at(const sinew_creature *creature, float speed)
{
    sinew_pose *pose = sinew_pose_make(creature);
    const uint8_t *planted = &sinew_pose_state(pose)->planted[creature->legs[0].limb];
    uint32_t landings = 0, frames = 0;
    walk_frames(pose, 90, 30, v3(0, 0, speed), 0);
    while (landings < 5 && frames < 4000) {
        bool was = *planted;
        walk_frames(pose, 1, 120, v3(0, 0, speed), 0);
        frames += landings > 0;
        landings += *planted && !was;
    }
    sinew_pose_free(pose);
    return speed * (float)frames / 120 / 4;
}

static void stride_grows_with_speed_as_an_animals_does(context *ctx)
{
    static const char *const examples[] = {"human", "wolf"};
    for (uint32_t e = 0; e < COUNT_OF(examples); e++) {
        sinew_creature *creature = load_example(ctx, examples[e]);
        const creature_gait *gaits = creature->gaits, *fastest = gaits;
        for (const creature_gait *each = gaits; each < gaits + creature->gait_count && each->by_speed; each++) {
            assert_near(stride_at(creature, each->speed) / (each->speed * each->seconds), 1, 0.02);
            fastest = each;
        }
        float slow = 0.5f * gaits->speed, range = 1.7f * fastest->speed / slow, first = stride_at(creature, slow);
        float last = first;
        for (uint32_t i = 1; i <= 14; i++) {
            float stride = stride_at(creature, slow * power(range, (float)i / 14));
            assert_between(stride / last, 0.97, 1.5);
            last = stride;
        }
        assert_near(logarithm(last / first) / logarithm(range), 0.6, 0.1);
        assert_between(last / (fastest->speed * fastest->seconds), 1.25, power(1.7f, 0.6f) + 0.03);
        sinew_creature_free(creature);
    }
}

static void a_played_run_has_every_key_and_its_soles_hold_between_frames(context *ctx)
{
    stroll *with = begin(ctx, "human", LEVEL, 0);
    uint32_t run = sinew_creature_find(with->creature, SINEW_CLIPS, "run");
    const asset *file = asset_read(ctx, example_glb("human"), NULL);
    const asset_clip *keyed = &file->clips.items[run];
    uint32_t steps = (uint32_t)lroundf(30 * keyed->seconds), between = 0;
    for (const asset_channel *each = keyed->channels; each < keyed->channels + keyed->channel_count; each++) {
        between += each->key_count > steps + 1;
        for (uint32_t k = 0; each->path == PATH_ROTATION && k < each->key_count; k++) {
            transform wanted = NO_TRANSFORM;
            sample_transform(each, each->times[k], &wanted);
            sinew_pose_sample(with->pose, run, each->times[k]);
            assert_between(quat_angle(with->pose->local.turns[each->node], wanted.rotation), 0, 0.1f * DEGREE);
        }
    }
    assert_true(between > 0);
    assert_int_equal(sinew_creature_clip(with->creature, run)->frame_count, 2 * steps + 1);
    for (uint32_t half = 1; half < 2 * steps; half += 2) {
        sinew_pose_sample(with->pose, run, keyed->seconds * (float)half / (float)(2 * steps));
        stroll_measure(with);
    }
    assert_between(with->worst.sink, 0, 0.005);
    end(with);
}

static float pitch_of(stroll *with)
{
    vec3 along = v3_sub(stroll_bone(with, "Head").origin, stroll_bone(with, "Hips").origin);
    return arc_tangent(along.y, along.z) / DEGREE;
}

static void feet_find_uneven_ground(context *ctx)
{
    static const char *const examples[] = {"human", "wolf", "spider", "crab"};
    for (uint32_t i = 0; i < COUNT_OF(examples); i++) {
        stroll *with = begin(ctx, examples[i], STEEP, 0.06f);
        with->rate = 30;
        stroll_go(with, stroll_velocity(with, "walk", 1), 0, 0.4f, 2);
        stroll_go(with, stroll_velocity(with, "walk", 1), 60, 0, 3);
        stroll_go(with, stroll_velocity(with, "walk", 2.5f), 0, 1, 2);
        require_sure_feet(with, examples[i], "up, across and down a hill");
        end(with);
    }
}

static void a_long_body_pitches_and_an_upright_one_leans_in(context *ctx)
{
    static const char *const examples[] = {"wolf", "human"};
    static const float least[] = {14, -10}, most[] = {22, -2};
    for (uint32_t i = 0; i < COUNT_OF(examples); i++) {
        stroll *with = begin(ctx, examples[i], v3(0, 0, 0.4f), 0), *level = stroll_begin(ctx, with->creature, LEVEL, 0);
        stroll_go(with, STILL, 0, 0, 0.1f);
        stroll_go(level, STILL, 0, 0, 0.1f);
        assert_between(pitch_of(with) - pitch_of(level), least[i], most[i]);
        sinew_pose_free(level->pose);
        end(with);
    }
}

static float stairs(void *user, const float *point)
{
    (void)user;
    return point[2] > 4 ? NAN : 0.17f * floorf(greater(point[2], 0) / 0.4f);
}

static void feet_stand_level_on_stairs_and_go_on_where_there_is_no_ground(context *ctx)
{
    stroll *with = begin(ctx, "human", LEVEL, 0);
    stroll_go(with, STILL, 0, 0, 0.1f);
    affine flat = stroll_bone(with, "LeftToes");
    sinew_pose_set_ground(with->pose, stairs, NULL);
    uint32_t leg = sinew_creature_find(with->creature, SINEW_LIMBS, "LeftFoot"), level = 0;
    for (uint32_t frame = 0; frame < 180; frame++) {
        sinew_pose_walk(with->pose, &(sinew_walk){sizeof(sinew_walk), 1 / 30.0f, {0, 0, 0.9f}});
        affine toes = stroll_bone(with, "LeftToes");
        if (!sinew_pose_state(with->pose)->planted[leg] || v3_angle(toes.y, flat.y) > 3 * DEGREE)
            continue;
        float treads = (toes.origin.y - flat.origin.y) / 0.17f;
        assert_near(treads, roundf(treads), 0.08);
        level++;
    }
    assert_between(level, 60, 180);
    assert_near(sinew_pose_state(with->pose)->position[1], 1.6, 0.11);
    end(with);
}

static float ledge(void *user, const float *point)
{
    (void)user;
    return point[0] > 0.01f && point[2] > 0.3f ? -5 : 0;
}

static void a_foot_at_a_ledge_keeps_still(context *ctx)
{
    stroll *with = begin(ctx, "human", LEVEL, 0);
    sinew_pose_set_ground(with->pose, ledge, NULL);
    stroll_go(with, v3(0, 0, 0.5f), 0, 0, 2);
    stroll_go(with, STILL, 0, 0.3f, 4);
    /* The idle sways the hips, and the foot may catch the lip as they do. Through the next idle it must stay. */
    vec3 foot = stroll_bone(with, "LeftFoot").origin;
    for (uint32_t frame = 0; frame < 50; frame++) {
        stroll_go(with, STILL, 0, 0, 0.1f);
        assert_between(v3_distance(foot, stroll_bone(with, "LeftFoot").origin), 0, 0.04);
    }
    assert_true(sinew_pose_state(with->pose)->planted[sinew_creature_find(with->creature, SINEW_LIMBS, "RightFoot")]);
    assert_between(stroll_bone(with, "Hips").origin.y, 0.55, 1.1);
    end(with);
}

static void any_clip_stands_on_the_ground(context *ctx)
{
    static const char *const clips[] = {"idle", "attack", "death"};
    stroll *with = begin(ctx, "wolf", STEEP, 0.03f);
    for (uint32_t c = 0; c < COUNT_OF(clips); c++)
        for (uint32_t frame = 0; frame < 10; frame++) {
            sinew_pose_sample(with->pose, sinew_creature_find(with->creature, SINEW_CLIPS, clips[c]),
                              0.25f * (float)frame);
            stroll_measure(with);
            assert_between(with->worst.sink, 0, c < 2 ? MOST_SINK : 0.1);
            float lowest = FAR;
            for (uint32_t v = 0; v < with->vertex_count; v++)
                lowest = lesser(lowest, with->skin[v].y - stroll_ground(with, &with->skin[v].x));
            assert_true(c == 1 || lowest < 0.05f * with->unit);
        }
    end(with);
}

static void a_clip_over_the_back_leaves_the_feet_planted(context *ctx)
{
    stroll *with = begin(ctx, "wolf", STEEP, 0);
    float mask[255] = {0};
    mask[sinew_creature_find(with->creature, SINEW_BONES, "Chest")] = 1;
    mask[sinew_creature_find(with->creature, SINEW_BONES, "Head")] = 1;
    for (uint32_t frame = 0; frame < 60; frame++) {
        sinew_pose_walk(with->pose, &(sinew_walk){sizeof(sinew_walk), 1 / 30.0f, {0, 0, 0.5f}});
        sinew_pose_blend(with->pose, sinew_creature_find(with->creature, SINEW_CLIPS, "attack"), (float)frame / 30, 1,
                         mask);
        stroll_measure(with);
    }
    require_sure_feet(with, "wolf", "biting as it walks");
    assert_true(with->worst.steps >= 4);
    end(with);
}

static void a_draft_walks_with_no_clips(context *ctx)
{
    built draft = build_with(ctx, (sinew_options){.path = "examples/wolf.jsonc", .draft = 1});
    stroll *with = stroll_begin(ctx, load_glb(ctx, draft.glb, NULL, NULL), STEEP, 0);
    stroll_go(with, v3(0, 0, 0.4f), 20, 0.4f, 3);
    require_sure_feet(with, "a draft", "climbing");
    assert_true(with->worst.steps >= 8);
    end(with);
}

static void legless_bodies_keep_to_the_ground_and_to_their_track(context *ctx)
{
    stroll *serpent = begin(ctx, "serpent", STEEP, 0.06f);
    stroll_go(serpent, stroll_velocity(serpent, "walk", 0.5f), 10, 0.5f, 2);
    stroll_go(serpent, STILL, 0, 0.3f, 0.4f);
    assert_between(serpent->worst.sink, 0, MOST_SINK);
    vec3 tail = stroll_bone(serpent, "Tail3").origin;
    assert_between((tail.y - stroll_ground(serpent, &tail.x)) / serpent->unit, 0, 0.15);
    stroll_go(serpent, STILL, 0, 0, 1);
    assert_between(v3_distance(tail, stroll_bone(serpent, "Tail3").origin) / serpent->unit, 0, 0.01);
    end(serpent);

    /* A body that heaves itself along lies still between heaves, however steadily the host moves it. */
    for (uint32_t halves = 1; halves <= 4; halves *= 2) {
        stroll *sack = begin(ctx, "sack", LEVEL, 0);
        stroll_go(sack, stroll_velocity(sack, "walk", (float)halves / 2), 0, 0, 3);
        assert_between(sack->worst.creep, 0, 0.5);
        end(sack);
    }
}

static void it_swims_and_then_walks(context *ctx)
{
    stroll *with = begin(ctx, "tiktaalik", v3(0, 0, 0.1f), 0);
    const sinew_state *state = sinew_pose_state(with->pose);
    assert_false(sinew_pose_set_mode(with->pose, SINEW_NONE, "flight", 0));
    assert_true(sinew_pose_set_mode(with->pose, SINEW_NONE, "swim", 0));
    sinew_pose_place(with->pose, (const float[]){0, 0.5f, 0}, 0);
    stroll_go(with, v3(0, -0.1f, 0.8f), 0, 0, 1);
    assert_string_equal(leading_clip(with), "swim");
    assert_near(state->position[1], 0.4, 1e-4);
    assert_int_equal(with->worst.steps, 0);
    sinew_pose_set_mode(with->pose, SINEW_NONE, "planted", 1);
    with->worst.jerk = 0;
    stroll_go(with, stroll_velocity(with, "walk", 1), 0, 0.7f, 4);
    assert_string_equal(leading_clip(with), "walk");
    assert_near(state->position[1], stroll_ground(with, state->position), 1e-5);
    assert_true(with->worst.steps >= 8 && with->worst.jerk < 0.05f);
    require_sure_feet(with, "tiktaalik", "coming ashore");
    end(with);
}

static void one_limb_changes_mode_while_the_rest_walk(context *ctx)
{
    stroll *with = begin(ctx, "wyvern", LEVEL, 0);
    uint32_t wing = sinew_creature_find(with->creature, SINEW_LIMBS, "LeftHand");
    assert_false(
        sinew_pose_set_mode(with->pose, sinew_creature_find(with->creature, SINEW_LIMBS, "LeftFoot"), "flight", 1));
    stroll_go(with, stroll_velocity(with, "walk", 1), 0, 0.3f, 0.5f);
    assert_true(sinew_pose_set_mode(with->pose, wing, "flight", 0.5f));
    vec3 hand = stroll_bone(with, "LeftHand").origin;
    float left = 0, right = 0;
    for (uint32_t frame = 0; frame < 90; frame++) {
        stroll_go(with, with->velocity, 0, 0, 1 / with->rate);
        assert_between(v3_distance(hand, stroll_bone(with, "LeftHand").origin) / with->unit, 0, frame ? 0.25 : 0.04);
        hand = stroll_bone(with, "LeftHand").origin;
        left = greater(left, hand.x);
        right = greater(right, -stroll_bone(with, "RightHand").origin.x);
    }
    assert_true(left > 1.3f * right);
    assert_true(with->worst.fewest_down > 0);
    assert_between(with->worst.slide, 0, MOST_SLIDE);
    end(with);
}

static void a_fish_swims_where_it_is_put(context *ctx)
{
    stroll *with = begin(ctx, "shark", LEVEL, 0);
    sinew_pose_place(with->pose, (const float[]){0, -5, 0}, 0);
    stroll_go(with, v3_step(stroll_velocity(with, "swim", 1), AXIS_Y, -0.5f), 0, 0, 1);
    assert_string_equal(leading_clip(with), "swim");
    assert_near(sinew_pose_state(with->pose)->position[1], -5.5, 1e-3);
    stroll_go(with, STILL, 0, 0, 1);
    assert_string_equal(leading_clip(with), "idle");
    end(with);
}

static void wild_speeds_leave_it_whole(context *ctx)
{
    static const float speeds[] = {1e-30f, 300, -9e6f, 0, 1};
    stroll *with = begin(ctx, "wolf", STEEP, 0);
    for (uint32_t i = 0; i < COUNT_OF(speeds); i++)
        for (uint32_t k = 0; k < COUNT_OF(speeds); k++) {
            sinew_pose_walk(with->pose,
                            &(sinew_walk){sizeof(sinew_walk), fabsf(speeds[k]), {speeds[i], 0, 1}, speeds[i]});
            assert_true(isfinite(stroll_bone(with, "LeftFoot").x.x));
        }
    sinew_pose_place(with->pose, (const float[]){0, 0, 0}, 0);
    stroll_go(with, STILL, 0, 0, 3);
    with->worst = (stroll_figures){0};
    stroll_go(with, stroll_velocity(with, "walk", 1), 0, 0.4f, 1);
    require_sure_feet(with, "wolf", "afterwards");
    end(with);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(feet_hold_at_any_speed_and_turn),
        TEST(the_measure_sees_a_foot_that_is_dragged),
        TEST(it_goes_exactly_where_it_is_told),
        TEST(far_out_no_travel_is_lost_however_short_the_frames),
        TEST(far_out_it_steps_over_a_hill_as_it_does_at_the_origin),
        TEST(far_out_it_looks_reaches_and_is_hit_as_at_the_origin),
        TEST(after_hours_of_circling_it_is_on_its_circle_and_its_feet_hold),
        TEST(a_long_frame_leaves_a_flier_its_floor),
        TEST(it_stands_still_and_comes_back_to_its_stance),
        TEST(at_a_clips_own_speed_it_plays_that_clip),
        TEST(stride_grows_with_speed_as_an_animals_does),
        TEST(a_played_run_has_every_key_and_its_soles_hold_between_frames),
        TEST(feet_find_uneven_ground),
        TEST(a_long_body_pitches_and_an_upright_one_leans_in),
        TEST(feet_stand_level_on_stairs_and_go_on_where_there_is_no_ground),
        TEST(a_foot_at_a_ledge_keeps_still),
        TEST(any_clip_stands_on_the_ground),
        TEST(a_clip_over_the_back_leaves_the_feet_planted),
        TEST(a_draft_walks_with_no_clips),
        TEST(legless_bodies_keep_to_the_ground_and_to_their_track),
        TEST(it_swims_and_then_walks),
        TEST(one_limb_changes_mode_while_the_rest_walk),
        TEST(a_fish_swims_where_it_is_put),
        TEST(wild_speeds_leave_it_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
