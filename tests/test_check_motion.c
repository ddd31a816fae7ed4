/* Each check on clips, made to fail on a puppet whose fault has a known size. */
#include "support/puppet.h"
#include "support/specimen.h"

#define ALWAYS "{\"loop\": false, \"contact\": \"always\"}"
#define STEPS "{\"loop\": false, \"contact\": \"steps\"}"
#define FALL "{\"loop\": false, \"contact\": \"end\"}"
#define AFLOAT "{\"loop\": false, \"contact\": \"none\"}"

static sinew_finding require_fault(context *ctx, const puppet *harmed, const char *code)
{
    built result = puppet_check(ctx, harmed);
    sinew_finding found = require_finding(&result, code);
    require_status(&result, SINEW_CHECK_FAILED);
    assert_int_equal(found.severity, SINEW_SEVERITY_CHECK);
    return found;
}

static void require_sound(context *ctx, const puppet *whole)
{
    built result = puppet_check(ctx, whole);
    require_status(&result, SINEW_OK);
}

static void hold_shifted(puppet_clip *in, uint32_t bone, vec3 shift)
{
    for (uint32_t frame = 0; frame < PUPPET_FRAMES; frame++)
        in->shifts[frame][bone] = shift;
}

/* Each foot is down for half of the loop, and goes back at the speed that the body goes on. */
static puppet_clip *add_walk(puppet *to, const char *extras)
{
    puppet_clip *walk = puppet_add_clip(to, "walk", extras);
    for (uint32_t frame = 0; frame < PUPPET_FRAMES; frame++) {
        for (uint32_t side = 0; side < 2; side++) {
            uint32_t phase = (frame + 15 * side) % 30;
            float along = 0.004f * fabsf((float)phase - 15);
            walk->shifts[frame][PUPPET_FOOT + side * PUPPET_SIDE] = v3(0, phase > 15 ? 0.03f : 0, along);
        }
    }
    return walk;
}

#define WALK "{\"loop\": true, \"contact\": \"always\", \"speed\": 0.12}"

static void a_sound_creature_has_no_finding_at_all(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    add_walk(figure, WALK);
    puppet_add_piece(ctx, figure, "horn", v3(-0.02f, 1.95f, -0.02f), v3(0.02f, 2, 0.02f), PUPPET_HEAD);
    built result = puppet_check(ctx, figure);
    require_status(&result, SINEW_OK);
    assert_int_equal(result.finding_count, 0);
}

static void heels_77_mm_under_the_floor_are_found(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    for (uint32_t v = 0; v < figure->skin.vertices.count; v++) {
        vec3 *position = &figure->skin.vertices.items[v].position;
        if (position->y < 0.01f && position->z < -0.05f && position->x > 0)
            position->y = -0.077f;
    }
    sinew_finding found = require_fault(ctx, figure, "floor.sink");
    assert_near(found.measured, 77, 0.01);
    assert_string_equal(found.part, "LeftFoot");
    assert_int_equal(found.line, PUPPET_BONE_LINE + PUPPET_FOOT);
    assert_near(found.position[1], -0.077, 1e-4);
    assert_contains(found.message, "the heel of LeftFoot is 77 mm under the floor");
}

static void a_fall_may_press_20_mm_into_the_floor_and_no_more(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *fall = puppet_add_clip(figure, "death", FALL);
    puppet_shift(fall, PUPPET_HIPS, v3(0, -0.019f, 0));
    require_sound(ctx, figure);
    puppet_shift(fall, PUPPET_HIPS, v3(0, -0.021f, 0));
    sinew_finding found = require_fault(ctx, figure, "floor.sink");
    assert_string_equal(found.clip, "death");
    assert_int_equal(found.frame, 15);
    assert_near(found.limit, 20, 0.01);
}

static void limits_on_lengths_scale_with_the_creature(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    const float scales[] = {0.05f, 30};
    for (uint32_t i = 0; i < COUNT_OF(scales); i++) {
        figure->scale = scales[i];
        puppet_shift(&figure->clips[0], PUPPET_HIPS, v3(0, -0.0045f, 0));
        require_sound(ctx, figure);
        puppet_shift(&figure->clips[0], PUPPET_HIPS, v3(0, -0.0055f, 0));
        assert_near(require_fault(ctx, figure, "floor.sink").limit / scales[i], 5, 0.001);
    }
}

static void travel_counts_toward_sinking(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_add_clip(figure, "dig", "{\"loop\": false, \"contact\": \"steps\", \"travel\": [[0,0,0,0], [1,0,-0.3,0]]}");
    assert_near(require_fault(ctx, figure, "floor.sink").measured, 300, 0.01);
}

static void a_claw_may_dig_in_but_a_membrane_may_not(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_add_piece(ctx, figure, "claw", v3(0.18f, -0.04f, 0.2f), v3(0.22f, 0.05f, 0.25f), PUPPET_FOOT);
    require_sound(ctx, figure);
    figure->extra.name = "membrane";
    puppet_add_box(ctx, &figure->extra, v3(-0.1f, -0.04f, 0), v3(0.1f, 0.2f, 0.2f), PUPPET_HIPS);
    assert_near(require_fault(ctx, figure, "floor.sink").measured, 40, 0.01);
}

static void each_kind_of_contact_has_its_own_rule_for_floating(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *hop = puppet_add_clip(figure, "hop", ALWAYS);
    puppet_shift(hop, PUPPET_HIPS, v3(0, 0.3f, 0));
    assert_near(require_fault(ctx, figure, "floor.float").measured, 300, 0.01);
    hop->extras = STEPS;
    require_sound(ctx, figure);
    hold_shifted(hop, PUPPET_HIPS, v3(0, 0.015f, 0));
    assert_near(require_fault(ctx, figure, "floor.float").measured, 15, 0.01);
    hop->extras = FALL;
    require_sound(ctx, figure);
    hop->shifts[30][PUPPET_HIPS].y = 0.025f;
    assert_int_equal(require_fault(ctx, figure, "floor.float").frame, 30);
    hop->extras = AFLOAT;
    require_sound(ctx, figure);
}

static void a_planted_sole_34_mm_above_the_floor_is_found(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *idle = &figure->clips[0];
    hold_shifted(idle, PUPPET_FOOT + PUPPET_SIDE, v3(0, 0.034f, 0));
    require_sound(ctx, figure);
    idle->planted[7][PUPPET_FOOT] = idle->planted[9][PUPPET_FOOT + PUPPET_SIDE] = true;
    sinew_finding found = require_fault(ctx, figure, "foot.sole");
    assert_string_equal(found.part, "RightFoot");
    assert_int_equal(found.frame, 9);
    assert_near(found.measured, 34, 0.01);
    assert_near(found.limit, 20, 0.01);
}

static void a_foot_slides_when_the_speed_does_not_match_the_stride(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    add_walk(figure, "{\"loop\": true, \"contact\": \"always\", \"speed\": 0.2}");
    assert_near(require_fault(ctx, figure, "foot.slide").measured, 40, 0.1);
}

/* The puppet stands still, and a game moves it on by this much. */
static puppet *dragged(context *ctx, const char *name, const char *contact, double metres)
{
    puppet *figure = puppet_make(ctx);
    puppet_add_clip(
        figure, name,
        text_format(ctx, "{\"loop\": false, \"contact\": \"%s\", \"speed\": %s}", contact, text_number(ctx, metres)));
    return figure;
}

static void a_foot_may_not_slide_in_a_clip_of_steps_but_may_in_one_off_the_floor(context *ctx)
{
    assert_near(require_fault(ctx, dragged(ctx, "lunge", "steps", 0.011), "foot.slide").measured, 11, 0.01);
    require_sound(ctx, dragged(ctx, "lunge", "steps", 0.009));
    assert_int_equal(puppet_check(ctx, dragged(ctx, "drift", "none", 3)).finding_count, 0);
}

static void a_limb_that_slides_two_fifths_of_the_body_in_a_fall_gets_a_warning(context *ctx)
{
    assert_int_equal(puppet_check(ctx, dragged(ctx, "death", "end", 0.79)).finding_count, 0);
    built result = puppet_check(ctx, dragged(ctx, "death", "end", 0.81));
    sinew_finding found = require_finding(&result, "foot.slide");
    require_status(&result, SINEW_OK);
    assert_int_equal(found.severity, SINEW_SEVERITY_WARNING);
    assert_near(found.measured, 810, 0.1);
}

static void feet_must_step_round_as_the_clip_turns(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *turn =
        puppet_add_clip(figure, "turn", "{\"loop\": false, \"contact\": \"always\", \"turn\": [[0, 0], [1, 30]]}");
    require_fault(ctx, figure, "foot.slide");
    /* A body that turns back by as much leaves its feet where they were. One that turns along does not. */
    for (uint32_t frame = 0; frame < PUPPET_FRAMES; frame++)
        turn->turns[frame][PUPPET_HIPS] = quat_about(AXIS_Y, -(float)frame * DEGREE);
    require_sound(ctx, figure);
    turn->extras = "{\"loop\": false, \"contact\": \"always\", \"turn\": [[0, 0], [1, -30]]}";
    require_fault(ctx, figure, "foot.slide");
}

#define JOINED(from, to) "{\"loop\": false, \"contact\": \"always\", \"from\": \"" from "\", \"to\": \"" to "\"}"

static void a_clip_starts_and_ends_within_5_degrees_of_the_loops_that_it_joins(context *ctx)
{
    for (uint32_t frame = 0; frame < PUPPET_FRAMES; frame += PUPPET_FRAMES - 1) {
        puppet *figure = puppet_make(ctx);
        puppet_clip *wave = puppet_add_clip(figure, "wave", JOINED("idle", "idle"));
        wave->turns[frame][PUPPET_HAND] = quat_about(AXIS_Z, 4.9f * DEGREE);
        require_sound(ctx, figure);
        wave->turns[frame][PUPPET_HAND] = quat_about(AXIS_Z, 5.1f * DEGREE);
        sinew_finding found = require_fault(ctx, figure, "clip.join");
        assert_near(found.measured, 5.1, 0.001);
        assert_string_equal(found.clip, "wave");
        assert_int_equal(found.frame, frame);
        assert_contains(found.message, "LeftHand is 5.1 degrees from how idle starts");
    }
}

static void a_clip_starts_as_the_one_shot_before_it_ends(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *raise = puppet_add_clip(figure, "raise", "{\"loop\": false, \"contact\": \"always\"}");
    puppet_clip *lower = puppet_add_clip(figure, "lower", JOINED("raise", "raise"));
    raise->turns[PUPPET_FRAMES - 1][PUPPET_HAND] = quat_about(AXIS_Z, 20 * DEGREE);
    assert_contains(require_fault(ctx, figure, "clip.join").message, "20 degrees from how raise ends");
    lower->turns[0][PUPPET_HAND] = quat_about(AXIS_Z, 20 * DEGREE);
    require_sound(ctx, figure);
}

static void a_join_must_name_a_clip(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *wake = puppet_add_clip(figure, "wake", JOINED("sleep", "idle"));
    assert_contains(require_fault(ctx, figure, "clip.join").message, "\"from\" names \"sleep\"");
    wake->extras = JOINED("idle", "idel");
    assert_contains(require_fault(ctx, figure, "clip.join").message, "\"to\" names \"idel\"");
}

static void a_pose_need_not_move_unless_a_walker_lives_by_it(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    add_walk(figure, WALK);
    puppet_clip *still = puppet_add_clip(figure, "sit", ALWAYS);
    puppet_turn(still, PUPPET_HEAD, AXIS_X, 0);
    require_fault(ctx, figure, "clip.still");
    still->extras = "{\"loop\": false, \"contact\": \"always\", \"pose\": true}";
    require_sound(ctx, figure);
    still->name = "attack";
    require_fault(ctx, figure, "clip.still");
}

static void a_run_must_touch_down_in_a_twentieth_of_its_frames(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *run = puppet_add_clip(figure, "run", "{\"loop\": true, \"contact\": \"steps\", \"speed\": 3}");
    hold_shifted(run, PUPPET_HIPS, v3(0, 0.1f, 0));
    run->shifts[10][PUPPET_HIPS].y = 0;
    assert_near(require_fault(ctx, figure, "foot.glide").limit, 5, 0);
    run->shifts[20][PUPPET_HIPS].y = 0;
    require_sound(ctx, figure);
}

static void a_walk_must_get_somewhere_on_all_of_its_feet(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *walk = add_walk(figure, "{\"loop\": true, \"contact\": \"always\"}");
    require_fault(ctx, figure, "clip.travel");
    walk->extras = "{\"loop\": true, \"contact\": \"steps\", \"speed\": 0.12}";
    hold_shifted(walk, PUPPET_FOOT, v3(0, 0.03f, 0));
    assert_string_equal(require_fault(ctx, figure, "foot.hover").part, "LeftFoot");
    for (uint32_t frame = 1; frame < 25; frame++)
        walk->shifts[frame][PUPPET_HIPS].y = 0.1f;
    assert_near(require_fault(ctx, figure, "foot.glide").measured, 20, 0.01);
}

static void a_clip_says_how_it_plays_and_a_walker_keeps_to_the_floor(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *death = puppet_add_clip(figure, "death", "{\"contact\": \"end\"}");
    assert_contains(require_fault(ctx, figure, "clip.contact").message, "lack loop or contact");
    death->extras = AFLOAT;
    require_sound(ctx, figure);
    add_walk(figure, WALK);
    sinew_finding found = require_fault(ctx, figure, "clip.contact");
    assert_contains(found.message, "make it \"end\"");
    assert_int_equal(found.line, 51);
}

static void a_creature_needs_clips_in_which_something_moves(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_turn(&figure->clips[0], PUPPET_HEAD, AXIS_X, 0.9f);
    require_fault(ctx, figure, "clip.still");
    puppet_shift(&figure->clips[0], PUPPET_HAND, v3(0.009f, 0, 0));
    require_fault(ctx, figure, "clip.still");
    puppet_shift(&figure->clips[0], PUPPET_HAND, v3(0.011f, 0, 0));
    require_sound(ctx, figure);
    figure->clip_count = 0;
    require_fault(ctx, figure, "clip.none");
}

static void a_loop_must_end_as_it_starts(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *idle = &figure->clips[0];
    idle->turns[30][PUPPET_HAND] = quat_about(AXIS_Z, 0.6f * DEGREE);
    assert_near(require_fault(ctx, figure, "loop.seam").measured, 0.6, 0.001);
    idle->turns[30][PUPPET_HAND] = quat_scale(NO_TURN, -1);
    require_sound(ctx, figure);
    idle->shifts[30][PUPPET_HAND].x = 0.006f;
    assert_near(require_fault(ctx, figure, "loop.seam").measured, 6, 0.01);
}

static void a_clip_that_games_loop_by_its_name_is_held_to_its_seam(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *clip = puppet_add_clip(figure, "wave", AFLOAT);
    clip->turns[30][PUPPET_HAND] = quat_about(AXIS_Z, 5 * DEGREE);
    require_sound(ctx, figure);
    clip->name = "swim";
    assert_contains(require_fault(ctx, figure, "loop.seam").message, "games loop a clip of this name");
}

static void a_loop_whose_last_key_is_not_its_first_gets_a_warning(context *ctx)
{
    const char *lasts[] = {"40", "0"};
    for (uint32_t i = 0; i < COUNT_OF(lasts); i++) {
        write_beside(ctx, "nod.jsonc",
                     text_format(ctx,
                                 "'frames': 30, 'loop': true, 'keys': {'head.turn': [[0, 0], [10, 20],\n[30, %s]]}",
                                 lasts[i]));
        specimen made = specimen_build(ctx, "'extends': 'blob', 'motion': {'clips': {'nod': 'nod.jsonc'}}");
        if (i)
            assert_int_equal(made.built.finding_count, 0);
        else
            assert_int_equal(require_finding(&made.built, "clip.loop_key").line, 3);
    }
}

static void a_flip_is_found_in_whichever_frame_it_falls(context *ctx)
{
    for (uint32_t flip = 1; flip < PUPPET_FRAMES; flip++) {
        puppet *figure = puppet_make(ctx);
        puppet_clip *clip = puppet_add_clip(figure, "twitch", ALWAYS);
        for (uint32_t frame = flip; frame < PUPPET_FRAMES; frame++)
            clip->turns[frame][PUPPET_JAW] = quat_about(AXIS_X, 80 * DEGREE);
        sinew_finding found = require_fault(ctx, figure, "bone.step");
        assert_int_equal(found.frame, flip);
        assert_near(found.measured, 80, 0.01);
    }
}

static void a_jaw_keyed_wrongly_is_found(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_turn(&figure->clips[0], PUPPET_JAW, AXIS_X, 20);
    expectation expected = puppet_expectation(ctx, figure);
    puppet_turn(&figure->clips[0], PUPPET_JAW, AXIS_X, 20.4f);
    built near = check_as_built(ctx, puppet_glb(ctx, figure), &expected);
    require_status(&near, SINEW_OK);
    puppet_turn(&figure->clips[0], PUPPET_JAW, AXIS_X, -20);
    built backward = check_as_built(ctx, puppet_glb(ctx, figure), &expected);
    sinew_finding found = require_finding(&backward, "export.bone");
    assert_string_equal(found.part, "Jaw");
    assert_int_equal(found.frame, 15);
    assert_near(found.measured, 40, 0.01);
}

static void a_clip_or_bone_lost_in_the_export_is_found(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_add_clip(figure, "roar", ALWAYS);
    expectation expected = puppet_expectation(ctx, figure);
    figure->clip_count = 1;
    built result = check_as_built(ctx, puppet_glb(ctx, figure), &expected);
    assert_contains(require_finding(&result, "export.bone").message, "0 frames of roar");
    expected = (expectation){.bones = &(expected_bone){"Tail"}, .bone_count = 1};
    result = check_as_built(ctx, puppet_glb(ctx, figure), &expected);
    assert_contains(require_finding(&result, "export.bone").message, "Tail is missing");
}

static void a_spike_rigid_on_a_bone_gaps_when_the_skin_bends_away(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_turn(puppet_add_clip(figure, "attack", ALWAYS), PUPPET_CHEST, AXIS_X, 20);
    puppet_add_piece(ctx, figure, "spikes[0]", v3(0.1f, 1.5f, -0.3f), v3(0.12f, 1.52f, -0.18f), PUPPET_CHEST);
    require_sound(ctx, figure);
    puppet_add_piece(ctx, figure, "spikes[1]", v3(-0.12f, 1.5f, -0.3f), v3(-0.1f, 1.52f, -0.18f), PUPPET_HIPS);
    puppet_add_piece(ctx, figure, "spikes[2]", v3(0, 1.4f, -0.3f), v3(0.02f, 1.42f, -0.18f), PUPPET_HIPS);
    sinew_finding found = require_fault(ctx, figure, "piece.gap");
    assert_string_equal(found.part, "spikes[1]");
    assert_string_equal(found.clip, "attack");
    assert_string_equal(found.file, "puppet.jsonc");
    assert_int_equal(found.line, 11);
    assert_int_equal(found.frame, 15);
    assert_near(found.measured, 1000 * (0.32 * sine(20 * DEGREE) + 0.18 * cosine(20 * DEGREE) - 0.2), 0.1);
    assert_contains(found.message, "like spikes[2]");
    assert_contains(found.message, "root it deeper");
}

static void a_piece_stretched_or_squashed_between_two_bones_is_found(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_add_piece(ctx, figure, "tusk", v3(-0.02f, 1.92f, 0.05f), v3(0.02f, 1.96f, 0.25f), PUPPET_HEAD);
    for (uint32_t v = 0; v < figure->pieces.vertices.count; v++)
        if (figure->pieces.vertices.items[v].position.z > 0.2f)
            figure->pieces.vertices.items[v].bones[0] = PUPPET_JAW;
    for (int way = -1; way <= 1; way += 2) {
        puppet_shift(&figure->clips[0], PUPPET_JAW, v3(0, 0, 0.06f * (float)way));
        assert_near(require_fault(ctx, figure, "piece.warp").measured, 30, 0.01);
    }
}

static void the_sheet_from_a_raised_arm_to_the_flank_is_found(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_turn(&figure->clips[0], PUPPET_ARM, AXIS_Z, 45);
    require_sound(ctx, figure);
    for (uint32_t v = 0; v < figure->skin.vertices.count; v++) {
        puppet_vertex *vertex = &figure->skin.vertices.items[v];
        if (fabsf(vertex->position.x - 0.3f) < 0.01f && fabsf(vertex->position.y - 1.1f) < 0.11f)
            *vertex = (puppet_vertex){vertex->position, {PUPPET_ARM}, {1}};
    }
    sinew_finding sheet = require_fault(ctx, figure, "skin.sheet");
    assert_string_equal(sheet.clip, "idle");
    assert_between(sheet.frame, 10, 15);
    assert_between(sheet.measured, 0.6, 5);
    assert_between(require_fault(ctx, figure, "skin.stretch").measured, 2.6, 8);
}

/* A box on the chest whose far end is on another bone, which pulls it to three times its length. */
static puppet *with_pulled_box(context *ctx, const char *node_name, uint32_t bone)
{
    puppet *figure = puppet_make(ctx);
    figure->extra.name = node_name;
    puppet_add_box(ctx, &figure->extra, v3(0, 1.4f, 0.2f), v3(0.1f, 1.5f, 0.3f), PUPPET_HEAD);
    for (uint32_t v = 0; v < figure->extra.vertices.count; v++)
        if (figure->extra.vertices.items[v].position.z > 0.25f)
            figure->extra.vertices.items[v].bones[0] = (uint8_t)bone;
    puppet_shift(&figure->clips[0], bone, v3(0, 0, 0.2f));
    return figure;
}

static void membranes_and_tongues_are_held_to_the_skin_s_limits(context *ctx)
{
    const char *const names[] = {"membrane", "tongue"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        puppet *figure = with_pulled_box(ctx, names[i], PUPPET_TONGUE);
        sinew_finding stretch = require_fault(ctx, figure, "skin.stretch");
        assert_near(stretch.measured, 3, 0.001);
        assert_contains(stretch.message, names[i]);
        assert_near(require_fault(ctx, figure, "skin.sheet").measured, 200.0 / 3, 0.01);
    }
}

/* A membrane of two boxes, of which the small one's sides are pulled to `times` their length. They are `percent` of
 * the area. */
static built with_pulled_patch(context *ctx, const char *clip, float percent, float times)
{
    puppet *figure = puppet_make(ctx);
    const float side = 0.02f, still_side = side * sqrtf((400 / percent - 6) / 6);
    figure->extra.name = "membrane";
    puppet_add_box(ctx, &figure->extra, v3(0, 1.4f, 0.3f), v3(side, 1.4f + side, 0.3f + side), PUPPET_HEAD);
    for (uint32_t v = 0; v < figure->extra.vertices.count; v++)
        if (figure->extra.vertices.items[v].position.z > 0.3f + side / 2)
            figure->extra.vertices.items[v].bones[0] = PUPPET_TONGUE;
    puppet_add_box(ctx, &figure->extra, v3(0, 1, 0), v3(still_side, 1 + still_side, still_side), PUPPET_HIPS);
    puppet_clip *pulling = text_equal(clip, "idle")   ? &figure->clips[0]
                           : text_equal(clip, "walk") ? add_walk(figure, WALK)
                                                      : puppet_add_clip(figure, clip, ALWAYS);
    puppet_shift(pulling, PUPPET_TONGUE, v3(0, 0, side * (times - 1)));
    return puppet_check(ctx, figure);
}

static void skin_is_held_tightest_in_idle_and_walk_and_elsewhere_warns_before_it_fails(context *ctx)
{
    const struct {
        const char *clip, *code;
        float percent, times, limit;
        sinew_severity severity;
    } cases[] = {
        {"idle", "skin.sheet", 0.55f, 2.2f, 0.5f, SINEW_SEVERITY_CHECK},
        {"walk", "skin.stretch", 0.4f, 2.6f, 2.5f, SINEW_SEVERITY_CHECK},
        {"attack", "skin.sheet", 0.55f, 2.2f, 0.5f, SINEW_SEVERITY_WARNING},
        {"attack", "skin.sheet", 1.45f, 2.2f, 0.5f, SINEW_SEVERITY_WARNING},
        {"attack", "skin.sheet", 1.55f, 2.2f, 1.5f, SINEW_SEVERITY_CHECK},
        {"idle_2", "skin.stretch", 0.4f, 3.4f, 2.5f, SINEW_SEVERITY_WARNING},
        {"idle_2", "skin.stretch", 0.4f, 3.6f, 3.5f, SINEW_SEVERITY_CHECK},
    };
    assert_int_equal(with_pulled_patch(ctx, "idle", 0.45f, 2.4f).finding_count, 0);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        built result = with_pulled_patch(ctx, cases[i].clip, cases[i].percent, cases[i].times);
        sinew_finding found = require_finding(&result, cases[i].code);
        assert_int_equal(result.finding_count, 1);
        assert_int_equal(found.severity, cases[i].severity);
        assert_near(found.limit, cases[i].limit, 1e-6);
        require_status(&result, cases[i].severity == SINEW_SEVERITY_CHECK ? SINEW_CHECK_FAILED : SINEW_OK);
    }
    built bold = with_pulled_patch(ctx, "attack", 1, 2.2f);
    assert_contains(require_finding(&bold, "skin.sheet").message, "(best under 0.5 %, limit 1.5 %)");
}

static void a_cheek_may_stretch(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    for (uint32_t v = 0; v < figure->skin.vertices.count; v++)
        if (figure->skin.vertices.items[v].position.y > 1.95f)
            figure->skin.vertices.items[v].bones[0] = PUPPET_JAW;
    puppet_shift(&figure->clips[0], PUPPET_JAW, v3(0, 0.3f, 0));
    require_sound(ctx, figure);
}

static void a_forearm_inside_the_body_is_found(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_shift(puppet_add_clip(figure, "hug", ALWAYS), PUPPET_FOREARM + PUPPET_SIDE, v3(0.75f, -0.3f, 0));
    sinew_finding found = require_fault(ctx, figure, "limb.buried");
    assert_between(found.measured, 30, 50);
    assert_true(text_starts_with(found.part, "Right"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_sound_creature_has_no_finding_at_all),
        TEST(heels_77_mm_under_the_floor_are_found),
        TEST(a_fall_may_press_20_mm_into_the_floor_and_no_more),
        TEST(limits_on_lengths_scale_with_the_creature),
        TEST(travel_counts_toward_sinking),
        TEST(a_claw_may_dig_in_but_a_membrane_may_not),
        TEST(each_kind_of_contact_has_its_own_rule_for_floating),
        TEST(a_planted_sole_34_mm_above_the_floor_is_found),
        TEST(a_foot_slides_when_the_speed_does_not_match_the_stride),
        TEST(a_foot_may_not_slide_in_a_clip_of_steps_but_may_in_one_off_the_floor),
        TEST(a_limb_that_slides_two_fifths_of_the_body_in_a_fall_gets_a_warning),
        TEST(feet_must_step_round_as_the_clip_turns),
        TEST(a_clip_starts_and_ends_within_5_degrees_of_the_loops_that_it_joins),
        TEST(a_clip_starts_as_the_one_shot_before_it_ends),
        TEST(a_join_must_name_a_clip),
        TEST(a_pose_need_not_move_unless_a_walker_lives_by_it),
        TEST(a_run_must_touch_down_in_a_twentieth_of_its_frames),
        TEST(a_clip_that_games_loop_by_its_name_is_held_to_its_seam),
        TEST(a_walk_must_get_somewhere_on_all_of_its_feet),
        TEST(a_clip_says_how_it_plays_and_a_walker_keeps_to_the_floor),
        TEST(a_creature_needs_clips_in_which_something_moves),
        TEST(a_loop_must_end_as_it_starts),
        TEST(a_loop_whose_last_key_is_not_its_first_gets_a_warning),
        TEST(a_flip_is_found_in_whichever_frame_it_falls),
        TEST(a_jaw_keyed_wrongly_is_found),
        TEST(a_clip_or_bone_lost_in_the_export_is_found),
        TEST(a_spike_rigid_on_a_bone_gaps_when_the_skin_bends_away),
        TEST(a_piece_stretched_or_squashed_between_two_bones_is_found),
        TEST(the_sheet_from_a_raised_arm_to_the_flank_is_found),
        TEST(membranes_and_tongues_are_held_to_the_skin_s_limits),
        TEST(skin_is_held_tightest_in_idle_and_walk_and_elsewhere_warns_before_it_fails),
        TEST(a_cheek_may_stretch),
        TEST(a_forearm_inside_the_body_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
