/* Written clips, manners, layers, and what a game is told of them. */
#include "support/specimen.h"

#define BODY "'extends': 'figure.jsonc', "

/* A humanoid that is quick to build and has no clips, so that each test names its own. */
static void write_figure(context *ctx)
{
    write_beside(ctx, "figure.jsonc",
                 "'extends': 'humanoid', 'budget': {'triangles': 2000}, 'head': {'eyes': null, 'flesh': null},"
                 "'limbs': {'arm': {'digits': null}, 'leg': {'digits': null}}, 'motion': {'clips': null}");
}

static specimen perform(context *ctx, const char *motion)
{
    write_figure(ctx);
    return specimen_build(ctx, BODY "'motion': {%s}", motion);
}

static float degrees_from_start(context *ctx, const specimen *of, const char *bone, const char *clip, float frame)
{
    return quat_angle(specimen_turn(ctx, of, bone, clip, 0), specimen_turn(ctx, of, bone, clip, frame)) / DEGREE;
}

static float widest_turn(context *ctx, const specimen *of, const char *bone, const char *clip)
{
    float widest = 0;
    for (uint32_t f = 0; f <= specimen_last_frame(of, clip); f++)
        widest = greater(widest, degrees_from_start(ctx, of, bone, clip, (float)f));
    return widest;
}

static bounds skin_bounds(context *ctx, const specimen *of, const char *clip, uint32_t frame)
{
    mesh posed = specimen_deform(ctx, of, &of->skin, specimen_pose(ctx, of, clip, (float)frame));
    return bounds_of(posed.positions, posed.vertex_count);
}

static void an_unknown_clip_manner_or_bone_is_refused(context *ctx)
{
    write_figure(ctx);
    require_refusal(ctx, BODY "'motion': {'clips': {'attack': ^'slamm'}}", "name.unknown", "did you mean \"slam\"");
    require_refusal(ctx, BODY "'motion': {'clips': {^'wallk': {}}}", "name.unknown", "did you mean \"walk\"");
    require_refusal(ctx, BODY "'motion': {'manner': ^'hulks'}", "name.unknown", "did you mean \"hulk\"");
    require_refusal(ctx, BODY "'motion': {'clips': {'idle': {'manner': ^'prowel'}}}", "name.unknown",
                    "did you mean \"prowl\"");
    require_refusal(ctx, BODY "'motion': {'clips': {'idle': {'layers': {'a': {'use': 'stand', 'bones': ^'Fot'}}}}}",
                    "name.unknown", "did you mean \"Foot\"");
    require_refusal(ctx, BODY "'motion': {'clips': {'idle': {}}, 'stance': {^'arm.rise': 3}}", "name.unknown",
                    "did you mean \"arm.raise\"");
}

static void a_bad_written_clip_is_refused_in_its_own_file(context *ctx)
{
    static const char *const cases[][3] = {
        {"'keys': {'jaw': [[0, 0], [20, 1], ^[10, 0]]}", "clip.key_order", "put the keys in order"},
        {"'keys': {'jaw': [[5, 0], ^[5, 1]]}", "clip.key_order", "one to a frame"},
        {"'frames': 20, 'keys': {'jaw': [[0, 0],\n^[21, 1]]}", "clip.key_range", "use frames 0 to 20"},
        {"'events': {'blow': ^40}", "clip.key_range", "use frames 0 to 30"},
        {"'keys': {^'Hed.turn': [[0, 0]]}", "name.unknown", "did you mean \"Head.turn\""},
        {"'events': {'blow': {'on': ^'Hands'}}", "name.unknown", "Hand"},
        {"'keys': {'jaw': [^[0, 0, 0]]}", "clip.row", "one value"},
        {"'loop': true, 'waves': {'jaw': [^[1.5, 0, 1]]}", "clip.wave", "whole number"}};
    write_figure(ctx);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        require_refusal_in(ctx, BODY "'motion': {'clips': {'own': 'own.jsonc'}}", "own.jsonc", cases[i][0], cases[i][1],
                           cases[i][2]);
}

static void a_clip_that_ends_on_half_a_frame_passes_the_export_check(context *ctx)
{
    specimen made = perform(ctx, "'clips': {'a': {'use': 'hit', 'seconds': 0.35}, 'b': {'use': 'hit', 'seconds': 0.45},"
                                 "'c': {'use': 'hit', 'seconds': 0.41666666}, 'd': {'use': 'hit', 'seconds': 0.95}}");
    assert_null(find_finding(&made.built, "export.bone"));
}

static void a_written_clip_meets_its_keys_at_any_length_and_strength(context *ctx)
{
    write_beside(ctx, "nod.jsonc",
                 "'frames': 20, 'keys': {'Head.turn': [[0, 0, 0, 0], [10, 30, 0, 0], [20, 0, 0, 0]]},"
                 "'events': {'nod': {'frame': 10, 'on': 'Head'}}");
    specimen made = perform(
        ctx,
        "'clips': {'plain': {'use': 'nod.jsonc', 'frames': 20}, 'long': {'use': 'nod.jsonc', 'seconds': 2},"
        "'weak': {'use': 'nod.jsonc', 'frames': 20, 'strength': 0.5}, 'odd': {'use': 'nod.jsonc', 'seconds': 0.38}}");
    assert_near(degrees_from_start(ctx, &made, "Head", "plain", 10), 30, 0.1);
    assert_near(widest_turn(ctx, &made, "Head", "plain"), 30, 0.1);
    assert_near(degrees_from_start(ctx, &made, "Head", "long", 30), 30, 0.1);
    assert_near(degrees_from_start(ctx, &made, "Head", "weak", 10), 15, 0.1);
    assert_near(specimen_clip(&made, "long")->end, 2, 1e-6);
    assert_near(specimen_clip(&made, "odd")->end, 0.38, 1e-6);
    const json *nod = json_at(json_path(ctx, made.manifest, "clips.long.events"), 0);
    assert_near(number_at(ctx, nod, "time"), 1, 1e-5);
    assert_string_equal(json_get(nod, "bone")->text, "Head");
}

static void a_person_s_library_clips_fit_short_and_long_legs(context *ctx)
{
    static const char *const clips[] = {"idle", "walk", "run",  "hit",        "roar",       "swipe",
                                        "bite", "maul", "slam", "death_back", "death_side", "death_forward"};
    static const char *const lengths[] = {"0.25", "0.6"};
    buffer set = {0};
    for (uint32_t i = 0; i < COUNT_OF(clips); i++)
        buffer_format(ctx, &set, "'%s': {}, ", clips[i]);
    write_figure(ctx);
    for (uint32_t n = 0; n < COUNT_OF(lengths); n++) {
        specimen made = specimen_build(ctx,
                                       BODY "'limbs': {'leg': {'bones': {'UpperLeg': {'length': %s}, 'LowerLeg': "
                                            "{'length': %s}}}}, 'motion': {'clips': {%s}}",
                                       lengths[n], lengths[n], buffer_text(&set));
        double height = number_at(ctx, made.manifest, "height");
        for (uint32_t i = 0; i < COUNT_OF(clips); i++) {
            uint32_t last = specimen_last_frame(&made, clips[i]);
            for (uint32_t f = 0; f <= last; f += 2) {
                float lowest = skin_bounds(ctx, &made, clips[i], f).low.y;
                bool may_leave = text_equal(clips[i], "run") || text_starts_with(clips[i], "death");
                if (lowest < -0.01 * height || (!may_leave && lowest > 0.005 * height))
                    fail_msg("on legs of %s, %s is %g m off the floor in frame %u", lengths[n], clips[i], lowest, f);
            }
            assert_true(widest_turn(ctx, &made, "Jaw", clips[i]) > 0.5f);
            if (text_starts_with(clips[i], "death")) {
                bounds lying = skin_bounds(ctx, &made, clips[i], last);
                assert_near(lying.low.y, 0, 0.01 * height);
                assert_between(lying.high.y, 0, 0.4 * height);
            }
        }
    }
}

static void a_planted_foot_holds_its_place_at_the_clip_s_speed(context *ctx)
{
    specimen made = perform(ctx, "'clips': {'walk': {'frames': 40}}");
    const json *extras = specimen_clip(&made, "walk")->extras, *events = json_get(extras, "events");
    float speed = (float)number_at(ctx, extras, "speed");
    assert_between(speed, 0.6, 1.3);
    assert_int_equal(events->count, 2);
    for (const json *step = events->items; step < events->items + events->count; step++) {
        assert_string_equal(json_get(step, "name")->text, "step");
        const char *foot = json_get(step, "bone")->text;
        float flat = 30 * (float)number_at(ctx, step, "time") + 7;
        vec3 moved =
            v3_sub(specimen_joint(ctx, &made, foot, "walk", flat + 5), specimen_joint(ctx, &made, foot, "walk", flat));
        assert_near(v3_length(v3_step(moved, AXIS_Z, speed * 5 / 30)), 0, 0.004);
    }
}

static void manners_restyle_any_clip(context *ctx)
{
    write_beside(ctx, "own_manner.jsonc", "'extends': 'plain', 'tempo': 0.5, 'hold': {'Head.turn': [0, 20, 0]}");
    specimen made =
        perform(ctx, "'manner': 'brute', 'clips': {'plain': {'use': 'walk', 'manner': 'plain'}, 'brute': 'walk',"
                     "'hulk': {'use': 'walk', 'manner': 'hulk'}, 'prowl': {'use': 'walk', 'manner': 'prowl'},"
                     "'hit': {'manner': 'plain'}, 'own': {'use': 'hit', 'manner': 'own_manner.jsonc'}}");
    static const char *const order[] = {"plain", "brute", "hulk"};
    for (uint32_t i = 1; i < COUNT_OF(order); i++) {
        assert_true(specimen_clip(&made, order[i])->end > specimen_clip(&made, order[i - 1])->end);
        assert_true(specimen_joint(ctx, &made, "LeftFoot", order[i], 4).x >
                    specimen_joint(ctx, &made, "LeftFoot", order[i - 1], 4).x);
    }
    float plain = specimen_clip(&made, "plain")->end, prowl = specimen_clip(&made, "prowl")->end;
    assert_true(prowl > 1.2f * plain);
    assert_true(prowl * number_at(ctx, made.manifest, "clips.prowl.speed") >
                plain * number_at(ctx, made.manifest, "clips.plain.speed"));
    assert_true(specimen_joint(ctx, &made, "Head", "prowl", 0).y <
                specimen_joint(ctx, &made, "Head", "plain", 0).y - 0.08f);
    assert_true(widest_turn(ctx, &made, "Head", "prowl") > widest_turn(ctx, &made, "Head", "plain") + 5);
    assert_near(specimen_last_frame(&made, "own"), 2 * specimen_last_frame(&made, "hit"), 1);
    assert_near(quat_angle(specimen_turn(ctx, &made, "Head", "own", 0), specimen_turn(ctx, &made, "Head", "hit", 0)) /
                    DEGREE,
                20, 0.1);
}

static void a_layer_takes_its_bones_by_its_weight_and_leaves_the_rest(context *ctx)
{
    write_beside(ctx, "look.jsonc",
                 "'hold': {'Head.turn': [0, 40, 0], 'LeftHand.turn': [0, 30, 0], 'left_leg.place': [0, 0, 0.2]}");
    specimen made = perform(
        ctx, "'clips': {'base': 'stand', 'pose': 'look.jsonc',"
             "'part': {'use': 'stand', 'layers': {'a': {'use': 'look.jsonc', 'bones': 'Head', 'weight': 0.25}}},"
             "'hit': {'layers': {'feet': {'use': 'look.jsonc', 'bones': ['Foot']}}}}");
    assert_near(quat_angle(specimen_turn(ctx, &made, "Head", "base", 0), specimen_turn(ctx, &made, "Head", "part", 9)) /
                    DEGREE,
                10, 0.1);
    assert_near(
        quat_angle(specimen_turn(ctx, &made, "LeftHand", "base", 0), specimen_turn(ctx, &made, "LeftHand", "part", 9)),
        0, 1e-3);
    vec3 stood = specimen_joint(ctx, &made, "LeftFoot", "pose", 0);
    assert_true(stood.z > specimen_joint(ctx, &made, "LeftFoot", "base", 0).z + 0.1f);
    for (uint32_t f = 0; f <= specimen_last_frame(&made, "hit"); f++)
        assert_near(v3_distance(specimen_joint(ctx, &made, "LeftFoot", "hit", (float)f), stood), 0, 0.004);
    assert_true(widest_turn(ctx, &made, "Chest", "hit") > 2);
}

static void the_jaw_is_keyed_from_the_jaw_value_that_games_are_given(context *ctx)
{
    specimen made = perform(ctx, "'clips': {'stand': {}, 'roar': {}}");
    const json *keys = json_get(specimen_clip(&made, "roar")->extras, "jaw");
    double gape = number_at(ctx, json_at(json_get(made.manifest, "jaws"), 0), "gape_degrees");
    quat shut = specimen_turn(ctx, &made, "Jaw", "stand", 0);
    assert_true(keys->count > 5);
    for (const json *key = keys->items; key < keys->items + keys->count; key++)
        assert_near(quat_angle(shut, specimen_turn(ctx, &made, "Jaw", "roar", 30 * (float)key->items[0].number)) /
                        DEGREE,
                    gape * key->items[1].number, 0.1);
}

static void extras_and_manifest_tell_a_game_the_same(context *ctx)
{
    static const struct {
        const char *name, *contact;
        bool loop;
    } usual[] = {{"idle", "always", true},
                 {"walk", "always", true},
                 {"run", "steps", true},
                 {"attack", "always", false},
                 {"death", "end", false}};
    specimen made =
        perform(ctx, "'clips': {'idle': {}, 'walk': {}, 'run': {}, 'attack': 'slam', 'death': 'death_side'}");
    for (uint32_t i = 0; i < COUNT_OF(usual); i++) {
        const scene_animation *clip = specimen_clip(&made, usual[i].name);
        const json *listed = json_get(json_get(made.manifest, "clips"), usual[i].name),
                   *both[] = {clip->extras, listed};
        for (uint32_t k = 0; k < COUNT_OF(both); k++) {
            assert_int_equal(json_get(both[k], "loop")->number, usual[i].loop);
            assert_string_equal(json_get(both[k], "contact")->text, usual[i].contact);
            assert_true(!json_get(both[k], "speed") != !json_get(both[k], "travel"));
            assert_true(json_get(both[k], "jaw")->count >= 2);
        }
        assert_int_equal(json_get(clip->extras, "events")->count, json_get(listed, "events")->count);
        assert_near(clip->start, 0, 0);
        assert_near(number_at(ctx, listed, "seconds"), clip->end, 1e-4);
        for (uint32_t n = 0; usual[i].loop && n < made.scene->skins->joint_count; n++)
            assert_near(degrees_from_start(ctx, &made, made.scene->nodes[n].name, usual[i].name, 30 * clip->end), 0,
                        0.05);
    }
    const json *events = json_path(ctx, made.manifest, "clips.attack.events");
    assert_string_equal(json_get(json_at(events, 0), "name")->text, "step");
    assert_string_equal(json_get(json_at(events, 1), "name")->text, "blow");
    double blow = json_get(json_at(events, 1), "time")->number / number_at(ctx, made.manifest, "clips.attack.seconds") *
                  number_at(ctx, made.manifest, "clips.attack.frames");
    assert_near(blow, round(blow), 0.01);
    assert_true(number_at(ctx, made.manifest, "clips.run.speed") >
                1.5 * number_at(ctx, made.manifest, "clips.walk.speed"));
}

static void the_manifest_s_sizes_counts_and_bounds_are_the_glb_s(context *ctx)
{
    specimen made = perform(ctx, "'clips': {'idle': {}, 'death': 'death_back'}");
    vec3 size = bounds_size(skin_bounds(ctx, &made, "idle", 0));
    assert_near(number_at(ctx, made.manifest, "height"), size.y, 1e-3);
    assert_near(number_at(ctx, made.manifest, "width"), size.x, 1e-3);
    assert_near(number_at(ctx, made.manifest, "length"), size.z, 1e-3);
    assert_int_equal(number_at(ctx, made.manifest, "triangles"),
                     made.skin.mesh.triangle_count + made.pieces.mesh.triangle_count + made.tongue.mesh.triangle_count);
    assert_int_equal(json_get(made.manifest, "bones")->count, made.scene->skins->joint_count);
    bounds whole = NO_BOUNDS;
    for (uint32_t f = 0; f <= specimen_last_frame(&made, "death"); f++) {
        bounds box = skin_bounds(ctx, &made, "death", f);
        whole = bounds_with(bounds_with(whole, box.low), box.high);
    }
    const json *listed = json_path(ctx, made.manifest, "clips.death.bounds");
    for (uint32_t axis = 0; axis < 3; axis++) {
        assert_near(json_at(json_get(listed, "min"), axis)->number, v3_at(whole.low, axis), 0.003);
        assert_near(json_at(json_get(listed, "max"), axis)->number, v3_at(whole.high, axis), 0.003);
    }
}

static void root_motion_puts_the_travel_on_root_and_changes_nothing_else(context *ctx)
{
    write_beside(ctx, "lunge.jsonc", "'keys': {'travel': [[0, 0, 0, 0], [30, 0.1, 0, 0.2]]}");
    specimen still = perform(ctx, "'clips': {'walk': {}, 'lunge': 'lunge.jsonc'}");
    specimen moving = perform(ctx, "'clips': {'walk': {}, 'lunge': 'lunge.jsonc'}, 'root_motion': true");
    const scene_animation *walk = specimen_clip(&moving, "walk");
    assert_null(json_get(specimen_clip(&still, "walk")->extras, "root_motion"));
    assert_true(json_get(walk->extras, "root_motion")->number == 1);
    assert_int_equal(moving.built.finding_count, still.built.finding_count);
    float speed = (float)number_at(ctx, walk->extras, "speed");
    for (uint32_t f = 0; f <= specimen_last_frame(&moving, "walk"); f++) {
        vec3 wanted = v3_step(specimen_joint(ctx, &still, "LeftHand", "walk", (float)f), AXIS_Z, speed * (float)f / 30);
        assert_near(v3_length(specimen_joint(ctx, &still, "Root", "walk", (float)f)), 0, 0);
        assert_near(v3_distance(specimen_joint(ctx, &moving, "LeftHand", "walk", (float)f), wanted), 0, 1e-3);
    }
    const json *travel = json_get(specimen_clip(&moving, "lunge")->extras, "travel"),
               *last = json_at(travel, travel->count - 1);
    vec3 root = specimen_joint(ctx, &moving, "Root", "lunge", 30 * (float)last->items[0].number);
    assert_true(root.x > 0.05f);
    assert_near(root.x, last->items[1].number, 1e-4);
    assert_near(root.z, last->items[3].number, 1e-4);
}

static float largest_step(context *ctx, const specimen *of, const char *clip, const char **where)
{
    float largest = 0;
    const affine *before = specimen_pose(ctx, of, clip, 0);
    for (uint32_t f = 1; f <= specimen_last_frame(of, clip); f++) {
        const affine *now = specimen_pose(ctx, of, clip, (float)f);
        for (uint32_t n = 0; n < of->scene->skins->joint_count; n++) {
            float step = greater(v3_angle(before[n].x, now[n].x), v3_angle(before[n].y, now[n].y)) / DEGREE;
            if (!(step <= largest)) {
                largest = step;
                *where = text_format(ctx, "%s in frame %u of %s", of->scene->nodes[n].name, f, clip);
            }
        }
        before = now;
    }
    return largest;
}

static void a_limb_swept_over_the_whole_sphere_never_flips(context *ctx)
{
    buffer set = {0};
    for (int out = -60; out <= 180; out += 30) {
        /* Together these point a straight arm every way, and none asks the shoulder for half a turn of twist. */
        write_beside(
            ctx, text_format(ctx, "sweep%d.jsonc", out),
            text_format(
                ctx,
                "'frames': 180, 'hold': {'arm.bend': -25}, 'keys': {'arm.raise': [[0, -90, %d, 0], [180, %d, %d, 0]]}",
                out, out > 90 ? 90 : 180, out));
        buffer_format(ctx, &set, "'out %d': {'use': 'sweep%d.jsonc', 'frames': 180}, ", out, out);
    }
    specimen made = perform(ctx, text_format(ctx, "'clips': {%s}", buffer_text(&set)));
    uint32_t flips = 0;
    for (uint32_t i = 0; i < made.scene->animation_count; i++) {
        const char *where = "";
        float step = largest_step(ctx, &made, made.scene->animations[i].name, &where);
        /* One that is swept inward through the head slips round it. */
        if (!(step < (strchr(made.scene->animations[i].name, '-') ? 40.0f : 20.0f))) {
            print_error("%s turns %g degrees at once\n", where, step);
            flips++;
        }
    }
    assert_int_equal(flips, 0);
}

static void a_shoulder_that_is_twisted_past_a_half_turn_never_flips(context *ctx)
{
    write_beside(ctx, "wring.jsonc",
                 "'frames': 120, 'hold': {'arm.raise': [0, 60, 0]},"
                 "'keys': {'arm.raise': [[0, 0, 0, 0], [40, 0, 0, -200], [120, 0, 0, 230]]}");
    specimen made = perform(ctx, "'clips': {'wring': {'use': 'wring.jsonc', 'frames': 120}}");
    const char *where = "";
    assert_between(largest_step(ctx, &made, "wring", &where), 1, 20);
}

static void a_slam_reaches_the_floor_on_long_and_short_arms(context *ctx)
{
    static const char *const scales[] = {"1", "1.35"};
    write_figure(ctx);
    for (uint32_t i = 0; i < COUNT_OF(scales); i++) {
        specimen made = specimen_build(
            ctx, BODY "'limbs': {'arm': {'scale': %s}}, 'motion': {'clips': {'slam': {'frames': 44}}}", scales[i]);
        mesh blow = specimen_deform(ctx, &made, &made.skin, specimen_pose(ctx, &made, "slam", 25));
        float lowest = FAR;
        for (uint32_t v = 0; v < blow.vertex_count; v++)
            lowest = specimen_share(&made, &made.skin, v, "Hand") > 0.5f ? lesser(lowest, blow.positions[v].y) : lowest;
        assert_between(lowest, 0, 0.03);
    }
}

static void heft_sinks_the_body_onto_each_foot_after_it_lands(context *ctx)
{
    write_beside(ctx, "heavy.jsonc", "'heft': 1");
    specimen made = perform(ctx, "'clips': {'light': {'use': 'walk', 'frames': 40},"
                                 "'heavy': {'use': 'walk', 'frames': 40, 'manner': 'heavy.jsonc'}}");
    for (uint32_t step = 0; step < 2; step++) {
        float landed = 20.0f * (float)step + 4, swinging = landed + 11;
        assert_between(specimen_joint(ctx, &made, "Hips", "light", landed).y -
                           specimen_joint(ctx, &made, "Hips", "heavy", landed).y,
                       0.02, 0.06);
        assert_near(specimen_joint(ctx, &made, "Hips", "light", swinging).y,
                    specimen_joint(ctx, &made, "Hips", "heavy", swinging).y, 0.012);
    }
}

static void a_tail_swings_on_after_the_body_stops_and_then_settles(context *ctx)
{
    write_beside(ctx, "drop.jsonc", "'frames': 70, 'keys': {'hips.shift': [[0, 0, 0, 0], [6, 0, -0.2, 0, 'hard']]}");
    write_beside(ctx, "still.jsonc", "'frames': 70, 'keys': {'jaw': [[0, 0], [70, 1]]}");
    specimen made = specimen_build(
        ctx, "'extends': 'quadruped', 'budget': {'triangles': 2000}, 'motion': {'clips': {"
             "'drop': {'use': 'drop.jsonc', 'frames': 70}, 'still': {'use': 'still.jsonc', 'frames': 70}}}");
    float most = 0, least = 0, pitch = 0;
    for (uint32_t f = 7; f <= 70; f++) {
        pitch = quat_to_vector(quat_mul(quat_inverse(specimen_turn(ctx, &made, "Tail3", "still", (float)f)),
                                        specimen_turn(ctx, &made, "Tail3", "drop", (float)f)))
                    .x /
                DEGREE;
        most = greater(most, pitch);
        least = lesser(least, pitch);
    }
    assert_between(lesser(most, -least), 3, 15);
    assert_near(pitch, 0, 0.1);
}

static void an_upright_clip_turns_only_the_torso_over_forelegs(context *ctx)
{
    write_beside(ctx, "bow.jsonc", "'upright': true, 'keys': {'spine.turn': [[0, 0, 0, 0], [30, 30, 0, 0]]}");
    specimen made = specimen_build(
        ctx, "'extends': 'quadruped', 'budget': {'triangles': 2000},"
             "'spine': {'Torso': {'after': 'UpperChest', 'length': 0.3, 'radius': 0.08, 'aim': [0, 1, 0.1]}},"
             "'motion': {'clips': {'bow': 'bow.jsonc'}}");
    assert_near(widest_turn(ctx, &made, "Torso", "bow"), 30, 0.1);
    assert_near(widest_turn(ctx, &made, "Chest", "bow"), 0, 0.1);
}

static void a_straight_leg_swept_round_its_hip_never_flips(context *ctx)
{
    write_beside(ctx, "circle.jsonc",
                 "'frames': 120, 'loop': true, 'hold': {'left_leg.place': [0.3, 0.6, 0]},"
                 "'waves': {'left_leg.place': [[1, 0, 0, 0, 0.9], [1, 0.25, 0.3, 0.5, 0]]}");
    write_figure(ctx);
    specimen made = specimen_build(
        ctx, BODY "'limbs': {'leg': {'bones': {'UpperLeg': {'aim': [0.1, -1, 0]}, 'LowerLeg': {'aim': [0.1, -1, 0]}}}},"
                  "'motion': {'clips': {'circle': 'circle.jsonc', 'walk': {'frames': 120}}}");
    for (uint32_t i = 0; i < made.scene->animation_count; i++) {
        const char *where = "";
        float step = largest_step(ctx, &made, made.scene->animations[i].name, &where);
        if (!(step < 25))
            fail_msg("%s turns %g degrees at once", where, step);
    }
}

static void a_limb_modelled_along_any_axis_stands_the_same(context *ctx)
{
    static const char *const aims[] = {"[1, 0, 0]", "[0, 1, 0]",  "[0.2, -1, 0]",
                                       "[0, 0, 1]", "[0, 0, -1]", "[1, 1, -1]"};
    write_figure(ctx);
    vec3 first = {0};
    for (uint32_t i = 0; i < COUNT_OF(aims); i++) {
        specimen made = specimen_build(
            ctx,
            BODY
            "'limbs': {'arm': {'bones': {'UpperArm': {'aim': %s}, 'LowerArm': {'aim': null}, 'Hand': {'aim': null}}}},"
            "'motion': {'stance': {'arm.raise': [0, 30, 0], 'arm.bend': 60}, 'clips': {'stand': {'frames': 2}}}",
            aims[i]);
        vec3 hand = specimen_joint(ctx, &made, "LeftHand", "stand", 0);
        first = i ? first : hand;
        assert_near(v3_distance(hand, first), 0, 0.08);
        assert_near(v3_distance(v3_mirror(hand), specimen_joint(ctx, &made, "RightHand", "stand", 0)), 0, 0.003);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_unknown_clip_manner_or_bone_is_refused),
        TEST(a_bad_written_clip_is_refused_in_its_own_file),
        TEST(a_clip_that_ends_on_half_a_frame_passes_the_export_check),
        TEST(a_written_clip_meets_its_keys_at_any_length_and_strength),
        TEST(a_person_s_library_clips_fit_short_and_long_legs),
        TEST(a_planted_foot_holds_its_place_at_the_clip_s_speed),
        TEST(manners_restyle_any_clip),
        TEST(a_layer_takes_its_bones_by_its_weight_and_leaves_the_rest),
        TEST(the_jaw_is_keyed_from_the_jaw_value_that_games_are_given),
        TEST(extras_and_manifest_tell_a_game_the_same),
        TEST(the_manifest_s_sizes_counts_and_bounds_are_the_glb_s),
        TEST(root_motion_puts_the_travel_on_root_and_changes_nothing_else),
        TEST(a_limb_swept_over_the_whole_sphere_never_flips),
        TEST(a_shoulder_that_is_twisted_past_a_half_turn_never_flips),
        TEST(a_slam_reaches_the_floor_on_long_and_short_arms),
        TEST(heft_sinks_the_body_onto_each_foot_after_it_lands),
        TEST(a_tail_swings_on_after_the_body_stops_and_then_settles),
        TEST(an_upright_clip_turns_only_the_torso_over_forelegs),
        TEST(a_straight_leg_swept_round_its_hip_never_flips),
        TEST(a_limb_modelled_along_any_axis_stands_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
