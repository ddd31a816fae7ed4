/* Walking, uneven ground and modes, measured on the skinned mesh. Lengths are in leg lengths. */
#include "io/asset_io.h"
#include "runtime/pose.h"
#include "support/walker.h"

static const vec3 STEEP = {0.12f, 0, 0.4f};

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
        assert_between(sack->worst.creep, 0, 0.45);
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
