/* Clip files whose figure crawls, lies, flips, turns and climbs, through whole builds. */
#include "base/os.h"
#include "support/actor.h"
#include "support/program.h"
#include "support/specimen.h"

#define SHARED "../shared/"

/* Where the actor's parts are, in metres. Limbs are straight to their goals from there. */
typedef struct posture {
    vec3 hips;
    quat trunk;
    vec3 ankles[2], wrists[2]; /* a wrist at the origin hangs */
    quat feet[2];
} posture;

typedef posture (*choreography)(float time);

static const float ANKLE = 0.08f, STANDING = 0.94f, STAIR = 0.17f, TREAD = 0.28f;
static const float CRAWL_SPEED = 0.25f, CRAWL_SECONDS = 1.2f;

static float side_of(uint32_t side)
{
    return side ? -1.0f : 1.0f;
}

static quat frame_along(vec3 way, vec3 bulge)
{
    vec3 hinge = v3_unit(v3_cross(bulge, way));
    return quat_from_axes(hinge, way, v3_cross(hinge, way));
}

/* The whole turns of a limb's two bones, from a rest in which it points along `way` and bends out to `bulge`. */
static void reach(vec3 span, float length, vec3 way, vec3 bulge, vec3 wanted_bulge, quat *turns)
{
    quat whole = frame_along(v3_unit(span), wanted_bulge), rest = quat_inverse(frame_along(way, bulge));
    float bend = arc_cosine(lesser(v3_length(span) / length, 0.999f));
    turns[0] = quat_mul(quat_mul(whole, quat_about(AXIS_X, -bend)), rest);
    turns[1] = quat_mul(quat_mul(whole, quat_about(AXIS_X, bend)), rest);
}

static void key(const scene *file, uint32_t joint, uint32_t frame, quat parent, quat whole)
{
    ((quat *)file->animations->channels[2 * joint + 1].values)[frame] = quat_mul(quat_inverse(parent), whole);
}

static void key_limb(const scene *file, uint32_t first, uint32_t frame, quat trunk, const quat *turns)
{
    for (uint32_t i = 0; i < 3; i++)
        key(file, first + i, frame, i ? turns[i - 1] : trunk, turns[i]);
}

static void key_posture(const scene *file, uint32_t frame, const posture *now)
{
    for (uint32_t joint = 0; joint < file->node_count; joint++)
        key(file, joint, frame, NO_TURN, joint == ACTOR_HIPS ? now->trunk : NO_TURN);
    ((vec3 *)file->animations->channels[(size_t)2 * ACTOR_HIPS].values)[frame] = now->hips;
    vec3 left = quat_rotate(now->trunk, AXIS_X);
    for (uint32_t side = 0; side < 2; side++) {
        float x = side_of(side);
        quat turns[3] = {[2] = now->feet[side]};
        vec3 span = v3_sub(now->ankles[side], v3_add(now->hips, quat_rotate(now->trunk, v3(0.09f * x, -0.05f, 0))));
        reach(span, ACTOR_LEG, v3(0, -1, 0), AXIS_Z, v3_cross(span, left), turns);
        key_limb(file, ACTOR_THIGH + side * ACTOR_RIGHT, frame, now->trunk, turns);
        bool hangs = v3_length(now->wrists[side]) == 0;
        span = hangs ? quat_rotate(now->trunk, v3(0.15f * x, -0.5f, 0.05f))
                     : v3_sub(now->wrists[side], v3_add(now->hips, quat_rotate(now->trunk, v3(0.19f * x, 0.46f, 0))));
        reach(span, 0.54f, v3(x, 0, 0), v3(0, 0, -1), v3_cross(left, span), turns);
        turns[2] = hangs ? turns[1] : quat_about(AXIS_Y, -x * PI / 2);
        key_limb(file, ACTOR_UPPER_ARM + side * ACTOR_RIGHT, frame, now->trunk, turns);
    }
}

/* Gives the value for --clip. */
static const char *film(context *ctx, const char *name, choreography play, float seconds)
{
    const scene *file = actor_scene(ctx, &(actor){.seconds = seconds});
    for (uint32_t frame = 0; frame <= (uint32_t)roundf(30 * seconds); frame++) {
        const posture now = play((float)frame / 30);
        key_posture(file, frame, &now);
    }
    return text_format(ctx, "%s=%s", name,
                       write_file(ctx, temporary_folder(ctx), "act.gltf", scene_as_gltf(ctx, file)));
}

/* How many steps a limb has taken by that phase, and how far it is lifted, if it swings for a share of each. */
static vec2 stepped(float phase, float swing)
{
    float swung = clamp(fraction(phase) / swing, 0, 1);
    return (vec2){floorf(phase) + smoothstep(0, 1, swung), sine(PI * swung)};
}

static posture stand(float time)
{
    (void)time;
    return (posture){
        v3(0, STANDING, 0), NO_TURN, {v3(0.1f, ANKLE, 0), v3(-0.1f, ANKLE, 0)}, .feet = {NO_TURN, NO_TURN}};
}

static posture crawl_on_the_spot(float time)
{
    posture made = {v3(0, 0.475f, 0), quat_about(AXIS_X, 85 * DEGREE)};
    float stride = CRAWL_SPEED * CRAWL_SECONDS;
    for (uint32_t side = 0; side < 2; side++) {
        float phase = time / CRAWL_SECONDS + 0.5f * (float)side, other = phase + 0.5f;
        vec2 knee = stepped(phase, 0.35f), hand = stepped(other, 0.35f);
        made.ankles[side] = v3(0.1f * side_of(side), 0.06f + 0.1f * knee.y, stride * (knee.x - phase - 0.33f) - 0.475f);
        made.wrists[side] = v3(0.2f * side_of(side), 0.04f + 0.1f * hand.y, stride * (hand.x - other - 0.33f) + 0.47f);
        made.feet[side] = quat_about(AXIS_X, 150 * DEGREE);
    }
    return made;
}

static posture pedal(float time)
{
    posture made = {v3(0, 0.13f, 0), quat_about(AXIS_X, -PI / 2)};
    for (uint32_t side = 0; side < 2; side++) {
        float angle = 2 * PI * time + PI * (float)side;
        made.ankles[side] = v3(0.1f * side_of(side), 0.25f + 0.17f * cosine(angle), 0.65f + 0.17f * sine(angle));
        made.feet[side] = made.trunk;
    }
    return made;
}

/* A plank that tips up about its feet. */
static posture get_up(float time)
{
    posture made = stand(0);
    float down = smoothstep(1.7f, 0.3f, time);
    made.trunk = quat_about(AXIS_X, -87 * DEGREE * down);
    made.hips = v3_add(v3(0, ANKLE, 0), quat_rotate(made.trunk, v3(0, STANDING - ANKLE, 0)));
    made.feet[0] = made.feet[1] = quat_about(AXIS_X, -70 * DEGREE * square(down));
    return made;
}

static posture somersault(float time)
{
    posture made = stand(0);
    float flown = clamp((time - 0.3f) / 0.9f, 0, 1), tuck = sine(PI * flown);
    made.trunk = made.feet[0] = made.feet[1] = quat_about(AXIS_X, -2 * PI * smoothstep(0, 1, flown));
    made.hips.y += 3.6f * flown * (1 - flown);
    for (uint32_t side = 0; side < 2; side++)
        made.ankles[side] =
            v3_add(made.hips,
                   quat_rotate(made.trunk, v3(0.1f * side_of(side), ANKLE - STANDING + 0.45f * tuck, 0.15f * tuck)));
    return made;
}

/* Each foot steps once a second to where the path then is. */
static posture follow(float time, rigid (*path)(float time))
{
    rigid now = path(time);
    posture made = {v3_step(now.at, AXIS_Y, STANDING - 0.06f), now.turn};
    for (uint32_t side = 0; side < 2; side++) {
        float lag = 0.5f * (float)side;
        vec2 step = stepped(time + 1 + lag, 0.4f);
        rigid print = path(step.x - 1.3f - lag);
        made.ankles[side] = rigid_point(print, v3(0.1f * side_of(side), ANKLE + 0.1f * step.y, 0));
        made.feet[side] = print.turn;
    }
    return made;
}

static rigid curve(float time)
{
    quat turn = quat_about(AXIS_Y, time * PI / 3);
    return (rigid){turn, v3_add(quat_rotate(turn, v3(-0.7f, 0, 0)), v3(0.7f, 0, 0))};
}

static rigid spot(float time)
{
    return (rigid){quat_about(AXIS_Y, -PI / 2 * smoothstep(0.7f, 1.8f, time))};
}

static rigid flight(float time)
{
    return (rigid){NO_TURN, v3(0, 2 * STAIR * time, 2 * TREAD * time)};
}

static rigid flight_down(float time)
{
    rigid made = flight(clamp(time - 0.7f, 0, 1));
    made.at.y = -made.at.y;
    return made;
}

static posture bend(float time)
{
    return follow(time, curve);
}

static posture pivot(float time)
{
    return follow(time, spot);
}

static posture climb(float time)
{
    return follow(time, flight);
}

static posture descend(float time)
{
    return follow(time, flight_down);
}

/* Fails the test on any failed check. */
static specimen build_on(context *ctx, const char *example, const char *set, const char *const *clips, uint32_t count)
{
    sinew_options options = {.path = text_format(ctx, "examples/%s.jsonc", example),
                             .sets = &set,
                             .set_count = set != NULL,
                             .clips = clips,
                             .clip_count = count,
                             .texture = 64};
    specimen made = specimen_from(ctx, build_with(ctx, options));
    for (uint32_t i = 0; i < made.built.finding_count; i++)
        if (made.built.findings[i].severity == SINEW_SEVERITY_CHECK)
            fail_msg("%s: %s", example, made.built.findings[i].message);
    return made;
}

static const json *extra(const specimen *of, const char *clip, const char *name)
{
    return json_get(specimen_clip(of, clip)->extras, name);
}

/* A column of the first or the last row of `travel` or `turn`. */
static double row_value(const specimen *of, const char *clip, const char *name, bool last, uint32_t column)
{
    const json *rows = extra(of, clip, name);
    assert_non_null(rows);
    return json_number_or(&rows->items[last ? rows->count - 1 : 0].items[column], 0);
}

static float lowest_skin(context *ctx, const specimen *of, const char *clip, uint32_t frame, const char *bones)
{
    mesh posed = specimen_deform(ctx, of, &of->skin, specimen_pose(ctx, of, clip, (float)frame));
    float lowest = FAR;
    for (uint32_t v = 0; v < posed.vertex_count; v++)
        if (specimen_share(of, &of->skin, v, bones) > 0.5f)
            lowest = lesser(lowest, posed.positions[v].y);
    return lowest;
}

/* From one frame to another the bone's skin is on the floor, and its joint stays where it is over the ground. */
static void require_planted(context *ctx, const specimen *of, const char *bone, uint32_t from, uint32_t to,
                            float highest)
{
    float speed = (float)json_number_or(extra(of, "x", "speed"), 0);
    vec3 first = specimen_joint(ctx, of, bone, "x", (float)from);
    for (uint32_t frame = from; frame <= to; frame += 3) {
        vec3 now =
            v3_step(specimen_joint(ctx, of, bone, "x", (float)frame), AXIS_Z, speed * (float)(frame - from) / 30);
        assert_between(v3_length(v3_level(v3_sub(now, first))), 0, 0.015);
        assert_between(lowest_skin(ctx, of, "x", frame, bone), -0.003, highest);
    }
}

static void a_crawl_plants_its_hands_and_knees_and_takes_its_speed_from_them(context *ctx)
{
    const char *clip = film(ctx, "x", crawl_on_the_spot, CRAWL_SECONDS);
    specimen human = build_on(ctx, "human", NULL, &clip, 1);
    assert_near(json_number_or(extra(&human, "x", "speed"), 0), CRAWL_SPEED, 0.05);
    assert_string_equal(extra(&human, "x", "contact")->text, "always");
    require_planted(ctx, &human, "RightHand", 15, 34, 0.012f);
    require_planted(ctx, &human, "LeftLowerLeg", 15, 34, 0.012f);
    build_on(ctx, "monster", NULL, &clip, 1);
}

static void a_figure_that_pedals_on_its_back_lies_on_the_floor_and_has_no_speed(context *ctx)
{
    const char *clip = film(ctx, "x", pedal, 1);
    specimen human = build_on(ctx, "human", NULL, &clip, 1);
    assert_near(json_number_or(extra(&human, "x", "speed"), -1), 0, 0);
    for (uint32_t frame = 0; frame < 30; frame += 5)
        assert_between(
            lesser(lowest_skin(ctx, &human, "x", frame, "Chest"), lowest_skin(ctx, &human, "x", frame, "Hips")), -0.003,
            0.012);
}

static void a_somersault_turns_the_body_over_and_flips_no_bone(context *ctx)
{
    const char *clip = film(ctx, "x", somersault, 1.5f), *const bodies[] = {"human", "monster"};
    for (uint32_t b = 0; b < COUNT_OF(bodies); b++) {
        specimen made = build_on(ctx, bodies[b], NULL, &clip, 1);
        assert_true(specimen_joint(ctx, &made, "LeftFoot", "x", 22).y > specimen_joint(ctx, &made, "Hips", "x", 22).y);
        assert_null(extra(&made, "x", "turn"));
        for (uint32_t frame = 0; frame < 45; frame++)
            assert_between(quat_angle(specimen_turn(ctx, &made, "LeftUpperLeg", "x", (float)frame),
                                      specimen_turn(ctx, &made, "LeftUpperLeg", "x", (float)frame + 1)),
                           0, 20 * DEGREE);
    }
}

static void a_turn_is_the_games_to_make_and_loops_only_if_it_is_called_a_loop(context *ctx)
{
    const char *const clips[] = {film(ctx, "x", bend, 1), film(ctx, "x_loop", bend, 1), film(ctx, "y", pivot, 2.5f)};
    specimen human = build_on(ctx, "human", NULL, clips, COUNT_OF(clips));
    assert_near(json_number_or(extra(&human, "x", "loop"), -1), 0, 0);
    assert_near(json_number_or(extra(&human, "x_loop", "loop"), -1), 1, 0);
    assert_near(row_value(&human, "x", "turn", true, 1), 60, 1);
    assert_near(row_value(&human, "x_loop", "turn", true, 1), 60, 1);
    assert_near(row_value(&human, "x_loop", "travel", true, 1), 0.35, 0.05);
    assert_near(row_value(&human, "y", "turn", true, 1), -90, 1);
    assert_between(quat_angle(specimen_turn(ctx, &human, "Hips", "y", 0), specimen_turn(ctx, &human, "Hips", "y", 75)),
                   0, 5 * DEGREE);
    specimen rooted = build_on(ctx, "human", "motion.root_motion=true", clips + 2, 1);
    assert_near(quat_angle(specimen_turn(ctx, &rooted, "Root", "y", 0), specimen_turn(ctx, &rooted, "Root", "y", 75)),
                PI / 2, 0.02);
}

static void stairs_are_travel_that_rises_or_comes_down_to_the_floor(context *ctx)
{
    const char *const clips[] = {film(ctx, "x_loop", climb, 1), film(ctx, "y", descend, 2.5f)};
    specimen human = build_on(ctx, "human", NULL, clips, COUNT_OF(clips));
    assert_near(json_number_or(extra(&human, "x_loop", "loop"), -1), 1, 0);
    assert_near(row_value(&human, "x_loop", "travel", true, 2) - row_value(&human, "x_loop", "travel", false, 2),
                2 * STAIR, 0.04);
    assert_near(row_value(&human, "y", "travel", false, 2), 2 * STAIR, 0.04);
    assert_near(row_value(&human, "y", "travel", true, 2), 0, 0.001);
    assert_near(lowest_skin(ctx, &human, "y", 0, "Foot"), 0, 0.015);
}

static void with_the_game_set_a_get_up_starts_on_the_floor_and_ends_in_the_idle(context *ctx)
{
    const char *const clips[] = {film(ctx, "x", get_up, 2), film(ctx, "y", pivot, 2.5f)};
    specimen human = build_on(ctx, "human", "motion.set=game", clips, COUNT_OF(clips));
    assert_null(extra(&human, "x", "from"));
    assert_string_equal(extra(&human, "x", "to")->text, "idle");
    assert_between(specimen_joint(ctx, &human, "Chest", "x", 0).y, 0, 0.25);
    assert_string_equal(extra(&human, "y", "from")->text, "idle");
}

static posture lie_still(float time)
{
    (void)time;
    return get_up(0);
}

static void a_held_pose_is_a_clip_that_does_not_move(context *ctx)
{
    const char *const clips[] = {film(ctx, "x", stand, 0.2f), film(ctx, "y", lie_still, 0.5f)};
    specimen human = build_on(ctx, "human", NULL, clips, COUNT_OF(clips));
    assert_near(json_number_or(extra(&human, "x", "pose"), 0), 1, 0);
    assert_near(json_number_or(extra(&human, "y", "pose"), 0), 1, 0);
    assert_string_equal(extra(&human, "y", "contact")->text, "always");
}

static void other_makers_hard_clips_have_no_fault(context *ctx)
{
#define MAN(name) name "=" SHARED "cases/skeletons/man.glb#" name
    const char *const clips[] = {MAN("Crawl"),
                                 MAN("Rise"),
                                 MAN("Somersault"),
                                 MAN("Bend"),
                                 MAN("Pivot"),
                                 MAN("Stairs"),
                                 MAN("Pedal"),
                                 "roll=" SHARED "clips/ual.gltf#Roll",
                                 "kneel=" SHARED "clips/ual.gltf#Fixing_Kneeling",
                                 "rest=" SHARED "clips/kaykit.glb#Lie_Idle"};
    uint64_t size;
    if (os_file_size(SHARED "cases/skeletons/man.glb", &size)) {
        print_message("skipped: " SHARED " is absent\n");
        skip();
    }
    build_on(ctx, "monster", NULL, clips, COUNT_OF(clips));
    specimen human = build_on(ctx, "human", NULL, clips, COUNT_OF(clips));
    assert_near(row_value(&human, "Bend", "turn", true, 1), 90, 1);
    assert_near(row_value(&human, "Pivot", "turn", true, 1), 90, 1);
    assert_near(row_value(&human, "Stairs", "travel", true, 2), 0.5, 0.03);
    assert_near(json_number_or(extra(&human, "Pedal", "speed"), -1), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_crawl_plants_its_hands_and_knees_and_takes_its_speed_from_them),
        TEST(a_figure_that_pedals_on_its_back_lies_on_the_floor_and_has_no_speed),
        TEST(a_somersault_turns_the_body_over_and_flips_no_bone),
        TEST(a_turn_is_the_games_to_make_and_loops_only_if_it_is_called_a_loop),
        TEST(stairs_are_travel_that_rises_or_comes_down_to_the_floor),
        TEST(with_the_game_set_a_get_up_starts_on_the_floor_and_ends_in_the_idle),
        TEST(a_held_pose_is_a_clip_that_does_not_move),
        TEST(other_makers_hard_clips_have_no_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
