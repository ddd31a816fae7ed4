/* One known motion, saved in many ways, on bare skeletons. */
#include "compile/model/take.h"
#include "compile/retarget/retarget.h"
#include "io/sha256.h"
#include "support/actor.h"
#include "support/mannequin.h"
#include "support/program.h"
#include "support/reading.h"

typedef bytes (*writer)(context *ctx, const scene *from);

typedef struct trial {
    actor source;
    writer format; /* glTF by default */
    physique shape;
    clip_request request;
    bool told; /* the request's loop and contact are meant */
    body on;
    take result;
} trial;

static void run_trial(context *ctx, void *data)
{
    trial *t = data;
    bytes file = (t->format ? t->format : scene_as_gltf)(ctx, actor_scene(ctx, &t->source));
    t->request.path = write_file(ctx, temporary_folder(ctx), "source.clip", file);
    t->request.name = t->request.name ? t->request.name : "new";
    if (!t->told)
        t->request.loop = t->request.contact = NONE;
    t->on = mannequin(ctx, t->shape);
    t->result = *retarget_clips(ctx, &t->on, &t->request, 1);
}

static trial play(context *ctx, trial asked)
{
    run_trial(ctx, &asked);
    if (!asked.on.limbs || !asked.result.frames)
        fail_msg("there is no take");
    return asked;
}

static vec3 bone_start(const trial *of, uint32_t frame, uint32_t bone_index)
{
    rigid at[MOST_BONES];
    pose_place(&of->on, &of->result.frames[frame], at);
    return at[bone_index].at;
}

static float speed_of(const take *of)
{
    return of->frames[of->frame_count - 1].travel.z / of->seconds;
}

/* Degrees between one of the result's long bones and the actor's. */
static float stray(const trial *of, uint32_t frame, uint32_t limb_index, uint32_t segment, float source_time)
{
    uint32_t own = of->on.limbs[limb_index].first + segment;
    uint32_t joint = (limb_index % 2 ? ACTOR_THIGH : ACTOR_UPPER_ARM) + limb_index / 2 * ACTOR_RIGHT + segment;
    vec3 wanted =
        v3_sub(actor_joint(&of->source, joint + 1, source_time), actor_joint(&of->source, joint, source_time));
    return v3_angle(v3_sub(bone_start(of, frame, own + 1), bone_start(of, frame, own)), wanted) / DEGREE;
}

static void require_source_directions(const trial *of, float degrees)
{
    for (uint32_t f = 0; f < of->result.frame_count; f++)
        for (uint32_t i = 0; i < 8; i++)
            assert_between(stray(of, f, i / 2, i % 2, take_time(&of->result, f)), 0, degrees);
}

static void require_same(const trial *a, const trial *b, float metres)
{
    assert_int_equal(a->result.frame_count, b->result.frame_count);
    assert_int_equal(a->result.loop, b->result.loop);
    assert_int_equal(a->result.contact, b->result.contact);
    assert_near(speed_of(&a->result), speed_of(&b->result), metres);
    for (uint32_t f = 0; f < a->result.frame_count; f++)
        for (uint32_t n = 0; n < lesser_count(a->on.bone_count, b->on.bone_count); n++)
            assert_between(v3_distance(bone_start(a, f, n), bone_start(b, f, n)), 0, metres);
}

/* The mannequin's sole there, over the ground. */
static vec3 under_ball(const pose *of, uint32_t leg)
{
    return v3_add(v3_add(of->goals[leg].ankle, of->travel), quat_rotate(of->goals[leg].foot, v3(0, -0.08f, 0.13f)));
}

static void require_planted_feet_hold(const trial *of)
{
    const take *walk = &of->result;
    for (uint32_t l = LEFT_LEG; l <= RIGHT_LEG; l += 2) {
        uint32_t foot = of->on.limbs[l].end, held = 0;
        for (uint32_t f = 1; f < walk->frame_count; f++) {
            const pose *before = &walk->frames[f - 1], *now = &walk->frames[f];
            assert_between(v3_distance(bone_start(of, f, foot), now->goals[l].ankle), 0, 0.002);
            if (now->goals[l].clearance > 0)
                assert_between(now->goals[l].clearance, 0.005 * of->on.size, 1);
            if (now->goals[l].clearance > 0 || before->goals[l].clearance > 0)
                continue;
            assert_between(v3_distance(under_ball(now, l), under_ball(before, l)), 0, 0.001);
            assert_near(under_ball(now, l).y, 0, 0.001);
            held++;
        }
        assert_between(held, 16, 22);
    }
}

static void one_motion_over_t_a_and_arbitrary_rests_gives_the_same_limb_directions(context *ctx)
{
    for (uint32_t i = 0; i < 12; i++) {
        actor source = {.act = i / 6, .rest = i % 3, .odd_axes = i / 3 % 2};
        trial played = play(ctx, (trial){source, source.odd_axes ? scene_as_gltf : scene_as_bvh});
        trial over_t = play(ctx, (trial){{source.act}});
        require_source_directions(&played, 6);
        for (uint32_t f = 0; f < played.result.frame_count; f++)
            for (uint32_t n = 0; n < 8; n++)
                assert_near(stray(&played, f, n / 2, n % 2, 0), stray(&over_t, f, n / 2, n % 2, 0), 0.5);
    }
}

static void units_up_axis_and_facing_do_not_change_the_result(context *ctx)
{
    const actor ways[] = {{.units = 100},
                          {.z_up = true},
                          {.heading = 180},
                          {.heading = 37, .units = 0.01f},
                          {.z_up = true, .heading = -110, .units = 100}};
    for (uint32_t i = 0; i < 2 * COUNT_OF(ways); i++) {
        actor source = ways[i / 2];
        source.act = i % 2;
        trial plain = play(ctx, (trial){{source.act}}), gltf = play(ctx, (trial){source});
        trial bvh = play(ctx, (trial){source, scene_as_bvh});
        source.wrapped = source.odd_axes = true;
        trial wrapped = play(ctx, (trial){source});
        require_same(&plain, &gltf, 0.002f);
        require_same(&plain, &bvh, 0.002f);
        require_same(&plain, &wrapped, 0.002f);
    }
}

static void a_name_prefix_does_not_change_the_result(context *ctx)
{
    const char *const prefixes[] = {"mixamorig:", "mixamorig7:", "mixamorig_", "mixamorig",
                                    "Bip01 ",     "DEF-",        "Left_Guard:"};
    trial plain = play(ctx, (trial){{ACT_PUNCH}});
    for (uint32_t p = 0; p < COUNT_OF(prefixes); p++) {
        trial prefixed = play(ctx, (trial){{ACT_PUNCH, .prefix = prefixes[p]}});
        require_same(&plain, &prefixed, 1e-5f);
    }
}

static void every_makers_names_and_none_give_the_same_result(context *ctx)
{
    trial plain = play(ctx, (trial){0});
    for (uint32_t i = 0; i < 4 * (NAMES_NONE + 1); i++) {
        actor source = {.names = i / 4, .twist_bones = i % 4 == 1, .loose_feet = i % 4 == 2, .clutter = i % 4 == 3};
        trial named = play(ctx, (trial){source});
        require_same(&plain, &named, 0.002f);
    }
}

static void thighs_on_the_spine_and_collarbones_on_the_neck_are_understood(context *ctx)
{
    trial plain = play(ctx, (trial){0});
    trial biped = play(ctx, (trial){{.names = NAMES_BIPED, .prefix = "Bip01 ", .biped_parents = true}});
    require_same(&plain, &biped, 0.002f);
}

static void sides_come_from_the_body_when_the_names_are_mirrored(context *ctx)
{
    trial plain = play(ctx, (trial){{ACT_PUNCH}}), mirrored = play(ctx, (trial){{ACT_PUNCH, .mirrored_names = true}});
    require_same(&plain, &mirrored, 1e-4f);
}

static void chains_of_other_lengths_in_source_and_creature_reach_alike(context *ctx)
{
    trial plain = play(ctx, (trial){0});
    const physique shapes[] = {{.spine_bones = 1}, {.spine_bones = 7, .limb_bones = 4}, {.limb_bones = 3}};
    for (uint32_t s = 0; s < COUNT_OF(shapes); s++) {
        trial other = play(ctx, (trial){{.twist_bones = true}, .shape = shapes[s]});
        require_planted_feet_hold(&other);
        for (uint32_t f = 0; f < plain.result.frame_count; f++)
            for (uint32_t l = 0; l < 4; l++)
                assert_between(v3_distance(bone_start(&plain, f, plain.on.limbs[l].end),
                                           bone_start(&other, f, other.on.limbs[l].end)),
                               0, 0.1);
    }
}

static void a_travelling_and_an_on_the_spot_copy_of_a_walk_agree(context *ctx)
{
    trial still = play(ctx, (trial){0}), moving = play(ctx, (trial){{.travels = true}});
    trial turned = play(ctx, (trial){{.travels = true, .wrapped = true, .z_up = true, .heading = 70, .units = 100}});
    require_same(&still, &moving, 0.005f);
    require_same(&still, &turned, 0.005f);
    assert_true(still.result.loop && still.result.steady);
    assert_int_equal(still.result.contact, SINEW_CONTACT_ALWAYS);
    assert_near(speed_of(&still.result), ACTOR_SPEED, 0.01);
}

static void feet_neither_slide_nor_float_on_short_and_long_legs(context *ctx)
{
    const float lengths[] = {0.4f, 1, 2};
    for (uint32_t i = 0; i < COUNT_OF(lengths); i++) {
        trial played = play(ctx, (trial){.shape = {lengths[i]}});
        require_planted_feet_hold(&played);
        assert_near(speed_of(&played.result), lengths[i] * ACTOR_SPEED, 0.02);
    }
}

static void duration_and_last_key_are_kept(context *ctx)
{
    trial played = play(ctx, (trial){{ACT_PUNCH, 1.3f}});
    assert_false(played.result.loop);
    assert_near(played.result.seconds, 1.3, 1e-5);
    assert_int_equal(played.result.frame_count, 40);
    assert_between(stray(&played, 39, LEFT_ARM, 0, 1.3f), 0, 0.1);
    assert_between(stray(&played, 39, LEFT_ARM, 0, 1.3f - 1.0f / 30), 1.5, 3);
}

static void extra_arms_leave_the_shared_bones_unchanged(context *ctx)
{
    trial plain = play(ctx, (trial){0}), extra = play(ctx, (trial){.shape = {.extra_arms = true}});
    require_same(&plain, &extra, 0);
}

static void a_leading_t_pose_is_dropped(context *ctx)
{
    trial plain = play(ctx, (trial){{ACT_PUNCH}, scene_as_bvh});
    trial calibrated = play(ctx, (trial){{ACT_PUNCH, .calibrates = true, .rest = REST_ANY}, scene_as_bvh});
    require_same(&plain, &calibrated, 0.002f);
    plain = play(ctx, (trial){{ACT_PUNCH, .odd_axes = true}, scene_as_fbx});
    calibrated = play(ctx, (trial){{ACT_PUNCH, .calibrates = true, .odd_axes = true}, scene_as_fbx});
    require_same(&plain, &calibrated, 0.002f);
}

static void a_long_take_gives_one_closed_cycle_of_its_walking(context *ctx)
{
    trial played = play(ctx, (trial){{.seconds = 9.4f, .wait = 3, .travels = true, .heading = 130}, scene_as_bvh});
    const take *walk = &played.result;
    assert_true(walk->loop && walk->steady);
    assert_near(walk->seconds, 1, 0.01);
    assert_near(speed_of(walk), ACTOR_SPEED, 0.02);
    assert_memory_equal(walk->frames[0].turns, walk->frames[walk->frame_count - 1].turns,
                        played.on.bone_count * sizeof(quat));
    require_planted_feet_hold(&played);
}

static void a_walk_that_must_not_loop_keeps_its_travel(context *ctx)
{
    trial played =
        play(ctx, (trial){{.seconds = 3, .wait = 1, .travels = true}, .request = {.contact = NONE}, .told = true});
    assert_false(played.result.loop || played.result.steady);
    assert_near(played.result.frames[15].travel.z, 0, 0.01);
    assert_near(played.result.frames[90].travel.z, 2 * ACTOR_SPEED, 0.02);
}

static void a_clip_is_cut_by_time_and_stretched_to_a_length(context *ctx)
{
    trial played = play(ctx, (trial){{ACT_PUNCH}, .request = {.from = 0.2f, .to = 0.7f, .seconds = 2}});
    assert_int_equal(played.result.frame_count, 61);
    assert_between(stray(&played, 0, LEFT_ARM, 0, 0.2f), 0, 0.1);
    assert_between(stray(&played, 60, LEFT_ARM, 0, 0.7f), 0, 0.1);
    assert_contains(require_failure(ctx, run_trial, &(trial){.request = {.from = 4}}, "clip.times").message,
                    "to 1 seconds");
}

static void the_sources_jaw_steps_and_blow_are_carried_over(context *ctx)
{
    trial punch = play(ctx, (trial){{ACT_PUNCH}, .request = {"attack"}}), walk = play(ctx, (trial){0});
    assert_near(punch.result.frames[0].jaw, 0, 0.01);
    assert_near(punch.result.frames[18].jaw, 1, 0.01);
    assert_int_equal(punch.result.events.count, 1);
    assert_string_equal(punch.result.events.items[0].name, "blow");
    assert_int_equal(punch.result.events.items[0].bone, punch.on.limbs[RIGHT_ARM].end);
    assert_near(punch.result.events.items[0].time, ACTOR_BLOW, 0.07);
    assert_int_equal(walk.result.events.count, 2);
    assert_string_equal(walk.result.events.items[0].name, "step");
    assert_near(walk.result.events.items[1].time - walk.result.events.items[0].time, 0.5, 0.01);
}

static void a_fall_is_recognised_and_ends_lying_slack(context *ctx)
{
    trial played = play(ctx, (trial){{ACT_FALL, 1.2f}, scene_as_bvh});
    const pose *first = played.result.frames, *last = first + played.result.frame_count - 1;
    assert_int_equal(played.result.contact, SINEW_CONTACT_END);
    assert_near(first->lie + first->goals[LEFT_ARM].slack, 0, 0);
    assert_near(last->lie + last->goals[LEFT_ARM].slack, 2, 0.01);
    assert_near(bone_start(&played, played.result.frame_count - 1, HIPS_BONE).y, 0.08, 0.02);
}

static void a_map_corrects_the_skeleton(context *ctx)
{
    const joint_hint jaw[] = {{"Jaw", "machoire"}}, no_joint[] = {{"Jaw", "machoir"}}, no_role[] = {{"Jaws", "tete"}};
    actor source = {ACT_PUNCH, .names = NAMES_FOREIGN};
    assert_near(play(ctx, (trial){source}).result.frames[18].jaw, 0, 0);
    assert_near(play(ctx, (trial){source, .request = {.hints = jaw, .hint_count = 1}}).result.frames[18].jaw, 1, 0.01);
    trial wrong = {source, .request = {.hints = no_joint, .hint_count = 1}};
    assert_contains(require_failure(ctx, run_trial, &wrong, "clip.map").message, "\"machoire\"");
    wrong.request.hints = no_role;
    assert_contains(require_failure(ctx, run_trial, &wrong, "clip.map").message, "\"Jaw\"");
}

static void a_skeleton_that_is_not_understood_is_refused_with_what_it_lacks(context *ctx)
{
    for (actor_names names = NAMES_MIXAMO; names <= NAMES_NONE; names += NAMES_NONE) {
        sinew_finding failure =
            require_failure(ctx, run_trial, &(trial){{.armless = true, .names = names}}, "clip.skeleton");
        assert_contains(failure.message, "source.clip");
        assert_contains(failure.message, "lacks two arms");
    }
}

static void an_unknown_clip_is_refused_with_the_real_ones(context *ctx)
{
    assert_contains(require_failure(ctx, run_trial, &(trial){.request = {.clip = "jig"}}, "clip.unknown").message,
                    "one of: act");
    assert_string_equal(play(ctx, (trial){.request = {.clip = "ACT"}}).result.source_clip, "act");
}

static void a_take_names_its_source_and_its_hash(context *ctx)
{
    trial played = play(ctx, (trial){0});
    assert_string_equal(played.result.source_file, "source.clip");
    assert_string_equal(played.result.source_hash, sha256_text(ctx, read_file(ctx, played.request.path)));
    /* The examples of FIPS 180. */
    assert_string_equal(sha256_text(ctx, bytes_of("abc")),
                        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assert_string_equal(sha256_text(ctx, bytes_of("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq")),
                        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
}

static void an_fbx_with_pre_rotations_plays_as_its_gltf_does(context *ctx)
{
    trial fbx = {{.odd_axes = true, .units = 100, .prefix = "mixamorig:"}, scene_as_fbx};
    trial plain = play(ctx, (trial){0});
    fbx = play(ctx, fbx);
    require_same(&plain, &fbx, 0.002f);
}

/* As joints in Maya are when a rig stretches them: each is thicker than it was, and its children ignore that. */
static bytes scene_as_fbx_with_uneven_scales(context *ctx, const scene *from)
{
    const char *with = "P: \"InheritType\", \"enum\", \"\", \"\",2\n"
                       "P: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",1,1,1.002\nP: \"RotationActive\"";
    return bytes_of(replaced(ctx, (const char *)scene_as_fbx(ctx, from).data, "P: \"RotationActive\"", with));
}

static void joints_that_ignore_an_uneven_scale_are_understood_by_name_and_by_shape(context *ctx)
{
    trial plain = play(ctx, (trial){0});
    for (actor_names names = NAMES_MIXAMO; names <= NAMES_NONE; names += NAMES_NONE) {
        trial scaled = play(ctx, (trial){{.names = names}, scene_as_fbx_with_uneven_scales});
        require_same(&plain, &scaled, 0.004f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(one_motion_over_t_a_and_arbitrary_rests_gives_the_same_limb_directions),
        TEST(units_up_axis_and_facing_do_not_change_the_result),
        TEST(a_name_prefix_does_not_change_the_result),
        TEST(every_makers_names_and_none_give_the_same_result),
        TEST(thighs_on_the_spine_and_collarbones_on_the_neck_are_understood),
        TEST(sides_come_from_the_body_when_the_names_are_mirrored),
        TEST(chains_of_other_lengths_in_source_and_creature_reach_alike),
        TEST(a_travelling_and_an_on_the_spot_copy_of_a_walk_agree),
        TEST(feet_neither_slide_nor_float_on_short_and_long_legs),
        TEST(duration_and_last_key_are_kept),
        TEST(extra_arms_leave_the_shared_bones_unchanged),
        TEST(a_leading_t_pose_is_dropped),
        TEST(a_long_take_gives_one_closed_cycle_of_its_walking),
        TEST(a_walk_that_must_not_loop_keeps_its_travel),
        TEST(a_clip_is_cut_by_time_and_stretched_to_a_length),
        TEST(the_sources_jaw_steps_and_blow_are_carried_over),
        TEST(a_fall_is_recognised_and_ends_lying_slack),
        TEST(a_map_corrects_the_skeleton),
        TEST(a_skeleton_that_is_not_understood_is_refused_with_what_it_lacks),
        TEST(an_unknown_clip_is_refused_with_the_real_ones),
        TEST(a_take_names_its_source_and_its_hash),
        TEST(an_fbx_with_pre_rotations_plays_as_its_gltf_does),
        TEST(joints_that_ignore_an_uneven_scale_are_understood_by_name_and_by_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
