/* Animals' clip files on creatures of their kind. tests/long/animal_clips.sh plays every real one. */
#include "base/os.h"
#include "support/actor.h"
#include "support/program.h"
#include "support/specimen.h"

#include <stdio.h>

#define SHARED "../shared/"

enum { TROT_KEYS = 25, TRUNK_JOINTS = 8, LEG_JOINTS = 4, DOG_JOINTS = TRUNK_JOINTS + 4 * LEG_JOINTS };
static const float TROT_SECONDS = 0.8f, PAW_REACH = 0.15f, PAW_LIFT = 0.08f, DOG_BONE = 0.3f, DOG_HIPS = 0.55f;

typedef enum dog_rest { DOG_STANDS, DOG_LIES_FLAT, DOG_STANDS_UPRIGHT } dog_rest;

typedef struct dog_joint {
    const char *name;
    uint32_t parent;
    vec3 offset; /* as it stands */
} dog_joint;

/* Its forelegs are named as a person's arms. */
static dog_joint joint_of_dog(context *ctx, uint32_t j)
{
    static const dog_joint trunk[TRUNK_JOINTS] = {{"Hips", NONE, {0, 0.55f, 0}},  {"Spine", 0, {0, 0, 0.3f}},
                                                  {"Spine1", 1, {0, 0, 0.3f}},    {"Neck", 2, {0, 0.05f, 0.1f}},
                                                  {"Head", 3, {0, 0.12f, 0.12f}}, {"HeadEnd", 4, {0, -0.02f, 0.2f}},
                                                  {"Tail", 0, {0, 0.02f, -0.1f}}, {"TailEnd", 6, {0, -0.15f, -0.3f}}};
    static const char *const names[2][LEG_JOINTS] = {{"UpLeg", "Leg", "Foot", "ToeEnd"},
                                                     {"Arm", "ForeArm", "Hand", "HandEnd"}};
    if (j < TRUNK_JOINTS)
        return trunk[j];
    uint32_t leg = (j - TRUNK_JOINTS) / LEG_JOINTS, nth = (j - TRUNK_JOINTS) % LEG_JOINTS;
    const vec3 offsets[] = {{leg % 2 ? -0.09f : 0.09f, 0, 0}, {0, -DOG_BONE, 0}, {0, -DOG_BONE, 0}, {0, -0.02f, 0.07f}};
    return (dog_joint){text_format(ctx, "%s%s", leg % 2 ? "Right" : "Left", names[leg / 2][nth]),
                       nth ? j - 1 : leg / 2 * 2, offsets[nth]};
}

/* A joint's whole turn in a trot on the spot, with the tail wagging. */
static quat turn_of_dog(uint32_t j, float phase)
{
    if (j < TRUNK_JOINTS)
        return j >= 6 ? quat_about(AXIS_Y, 0.6f * sine(2 * PI * phase)) : NO_TURN;
    uint32_t leg = (j - TRUNK_JOINTS) / LEG_JOINTS, nth = (j - TRUNK_JOINTS) % LEG_JOINTS;
    float own = fraction(phase + (leg == 1 || leg == 2 ? 0.5f : 0)), swing = 2 * own - 1;
    float ahead = PAW_REACH * (own < 0.5f ? 1 - 4 * own : 2 * swing - 1);
    float down = DOG_HIPS - (own < 0.5f ? 0 : PAW_LIFT * sine(PI * swing));
    float bend = arc_cosine(sqrtf(square(ahead) + square(down)) / (2 * DOG_BONE)) * (leg < 2 ? -1.0f : 1.0f);
    return nth < 2 ? quat_about(AXIS_X, -arc_tangent(ahead, down) + (nth ? -bend : bend)) : NO_TURN;
}

/* From the joint's own axes to those that it has as it stands. */
static quat axes_of_dog(context *ctx, uint32_t j, dog_rest rest)
{
    bool is_end = j == 5 || j == 7 || (j >= TRUNK_JOINTS && (j - TRUNK_JOINTS) % LEG_JOINTS == LEG_JOINTS - 1);
    if (rest == DOG_LIES_FLAT && !is_end)
        return quat_between(AXIS_X, v3_unit(joint_of_dog(ctx, j + 1).offset));
    return rest == DOG_STANDS_UPRIGHT && j < TRUNK_JOINTS ? quat_about(AXIS_X, PI / 2) : NO_TURN;
}

static const char *dogs_trot(context *ctx, dog_rest rest, bool is_capture, bool is_named)
{
    scene made = {.nodes = NEW(ctx, scene_node, DOG_JOINTS), .node_count = DOG_JOINTS, .animation_count = 1};
    asset_channel *channels = NEW(ctx, asset_channel, DOG_JOINTS);
    float *times = NEW(ctx, float, TROT_KEYS);
    for (uint32_t j = 0; j < DOG_JOINTS; j++) {
        dog_joint own = joint_of_dog(ctx, j);
        quat above = j ? axes_of_dog(ctx, own.parent, rest) : NO_TURN, *keys = NEW(ctx, quat, TROT_KEYS);
        made.nodes[j] = (scene_node){is_named ? own.name : text_format(ctx, "j%u", j),
                                     own.parent,
                                     {quat_rotate(quat_inverse(above), own.offset), NO_TURN, {1, 1, 1}},
                                     NONE,
                                     NONE};
        for (uint32_t k = 0; k < TROT_KEYS; k++) {
            float phase = (float)k / (TROT_KEYS - 1);
            quat parent = j ? quat_mul(turn_of_dog(own.parent, phase), above) : NO_TURN;
            keys[k] = quat_mul(quat_inverse(parent), quat_mul(turn_of_dog(j, phase), axes_of_dog(ctx, j, rest)));
            times[k] = phase * TROT_SECONDS;
        }
        channels[j] = (asset_channel){j, PATH_ROTATION, KEYS_LINEAR, TROT_KEYS, times, &keys->x};
    }
    made.animations = &(scene_animation){"trot", 0, TROT_SECONDS, channels, DOG_JOINTS};
    scene_sort_nodes(ctx, &made);
    return write_file(ctx, temporary_folder(ctx), is_capture ? "dog.bvh" : "dog.gltf",
                      (is_capture ? scene_as_bvh : scene_as_gltf)(ctx, &made));
}

static built try_clips(context *ctx, const char *example, const char *const *clips, uint32_t count)
{
    const char *path = text_format(ctx, "examples/%s.jsonc", example);
    return build_with(ctx, (sinew_options){.path = path, .clips = clips, .clip_count = count, .texture = 64});
}

static specimen play(context *ctx, const char *example, const char *const *clips, uint32_t count)
{
    built result = try_clips(ctx, example, clips, count);
    require_status(&result, SINEW_OK);
    return specimen_from(ctx, result);
}

static const char *saved(context *ctx, const specimen *of)
{
    return write_file(ctx, temporary_folder(ctx), "source.glb", of->built.glb);
}

/* The most by which a joint is apart in two clips of one length. */
static float widest_gap(context *ctx, const specimen *of, const char *joint, const char *one, const char *other)
{
    float most = 0;
    assert_int_equal(specimen_last_frame(of, one), specimen_last_frame(of, other));
    for (uint32_t f = 0; f <= specimen_last_frame(of, one); f++)
        most = greater(most, v3_distance(specimen_joint(ctx, of, joint, one, (float)f),
                                         specimen_joint(ctx, of, joint, other, (float)f)));
    return most;
}

static bounds range_of(context *ctx, const specimen *of, const char *joint, const char *clip)
{
    bounds box = NO_BOUNDS;
    for (uint32_t f = 0; f <= specimen_last_frame(of, clip); f++)
        box = bounds_with(box, specimen_joint(ctx, of, joint, clip, (float)f));
    return box;
}

static double speed_of(context *ctx, const specimen *of, const char *clip)
{
    return number_at(ctx, specimen_clip(of, clip)->extras, "speed");
}

static void a_dog_trots_the_same_whatever_its_rest_pose_and_its_names(context *ctx)
{
    const char *const clips[] = {text_format(ctx, "walk=%s", dogs_trot(ctx, DOG_STANDS, true, true)),
                                 text_format(ctx, "trot1=%s", dogs_trot(ctx, DOG_LIES_FLAT, true, true)),
                                 text_format(ctx, "trot2=%s", dogs_trot(ctx, DOG_STANDS_UPRIGHT, true, true)),
                                 text_format(ctx, "trot3=%s", dogs_trot(ctx, DOG_STANDS_UPRIGHT, false, true)),
                                 text_format(ctx, "trot4=%s", dogs_trot(ctx, DOG_LIES_FLAT, true, false))};
    specimen wolf = play(ctx, "wolf", clips, COUNT_OF(clips));
    /* The wolf's legs are a tenth longer. */
    assert_near(speed_of(ctx, &wolf, "walk"), 1.1 * 4 * PAW_REACH / TROT_SECONDS, 0.1);
    assert_between(bounds_size(range_of(ctx, &wolf, "LeftFrontToes", "walk")).z, 0.28, 0.4);
    assert_between(bounds_size(range_of(ctx, &wolf, "Tail5", "walk")).x, 0.25, 0.6);
    for (uint32_t i = 1; i < COUNT_OF(clips); i++) {
        assert_between(widest_gap(ctx, &wolf, "LeftToes", "walk", text_format(ctx, "trot%u", i)), 0, 0.005);
        assert_between(widest_gap(ctx, &wolf, "RightFrontToes", "walk", text_format(ctx, "trot%u", i)), 0, 0.005);
    }
}

static void a_centaurs_arms_hang_and_swing_and_a_wyverns_wings_stay_folded(context *ctx)
{
    const char *clip = text_format(ctx, "amble=%s", dogs_trot(ctx, DOG_STANDS, true, true));
    specimen centaur = play(ctx, "centaur", &clip, 1), wyvern = play(ctx, "wyvern", &clip, 1);
    bounds hand = range_of(ctx, &centaur, "LeftHand", "amble");
    assert_between(hand.high.x, 0, 0.7f * specimen_joint(ctx, &centaur, "LeftHand", NULL, 0).x);
    assert_between(bounds_size(hand).z, 0.1, 0.6);
    assert_near(range_of(ctx, &wyvern, "LeftIndexDistal", "amble").high.x,
                range_of(ctx, &wyvern, "LeftIndexDistal", "walk").high.x, 0.3);
}

static void a_spiders_a_serpents_and_a_sharks_own_gaits_come_back_through_a_file(context *ctx)
{
    static const struct {
        const char *example, *clip, *joint;
        float within; /* metres */
    } trips[] = {{"spider", "walk", "LeftSecondFoot", 0.04f},
                 {"serpent", "walk", "Tail4", 0.15f},
                 {"shark", "swim", "TailFin", 0.35f}};
    for (uint32_t t = 0; t < COUNT_OF(trips); t++) {
        specimen first = play(ctx, trips[t].example, NULL, 0);
        const char *clip = text_format(ctx, "again=%s#%s", saved(ctx, &first), trips[t].clip);
        specimen second = play(ctx, trips[t].example, &clip, 1);
        assert_between(widest_gap(ctx, &second, trips[t].joint, trips[t].clip, "again"), 0, trips[t].within);
        assert_between(speed_of(ctx, &second, "again") / speed_of(ctx, &second, trips[t].clip), 0.4, 1.3);
        assert_string_equal(json_get(specimen_clip(&second, "again")->extras, "contact")->text,
                            json_get(specimen_clip(&second, trips[t].clip)->extras, "contact")->text);
        built wolf = t == 1 ? try_clips(ctx, "wolf", &clip, 1) : (built){0};
        if (t == 1)
            assert_contains(require_finding(&wolf, "clip.body").message, "no legs");
    }
}

static void a_persons_single_finger_and_tail_carry_over(context *ctx)
{
    specimen first =
        specimen_build(ctx, "'extends': 'humanoid', 'limbs': {'tail': {'extends': 'tufted_tail'}}, "
                            "'motion': {'clips': {'beckon': {'frames': 20, 'loop': true, 'waves': {"
                            "'IndexProximal.turn': [[1, 0, 40, 0, 0]], 'tail.turn': [[1, 0, 0, 0, 130]]}}}}");
    const char *clip = text_format(ctx, "beckon=%s#beckon", saved(ctx, &first));
    specimen troll = specimen_from(ctx, try_clips(ctx, "troll", &clip, 1));
    float index = 0, little = 0;
    for (uint32_t f = 1; f < 20; f++) {
        index = greater(index, quat_angle(specimen_turn(ctx, &troll, "LeftIndexProximal", "beckon", 0),
                                          specimen_turn(ctx, &troll, "LeftIndexProximal", "beckon", (float)f)));
        little = greater(little, quat_angle(specimen_turn(ctx, &troll, "LeftMiddleProximal", "beckon", 0),
                                            specimen_turn(ctx, &troll, "LeftMiddleProximal", "beckon", (float)f)));
    }
    assert_between(index / DEGREE, 8, 60);
    assert_between(little / DEGREE, 0, 1);
    assert_between(bounds_size(range_of(ctx, &troll, "Tail5", "beckon")).x /
                       bounds_size(range_of(ctx, &troll, "Tail5", "idle")).x,
                   3, 100);
}

static void a_map_corrects_an_animal(context *ctx)
{
    const char *path = "dog.gltf", *beside = write_beside(ctx, path, "");
    assert_int_equal(rename(dogs_trot(ctx, DOG_STANDS, false, false), beside), 0);
    specimen beast =
        specimen_build(ctx,
                       "'extends': 'quadruped', 'motion': {'clips': {'plain': {'file': '%s'}, 'back': {'file': "
                       "'%s', 'map': {'Head': 'j6', 'Tail': 'j3'}}, 'still': {'file': '%s', 'map': {'Ignore': 'j6'}}}}",
                       path, path, path);
    assert_between(speed_of(ctx, &beast, "plain"), 0.2, 3);
    const json *travel = json_get(specimen_clip(&beast, "back")->extras, "travel");
    assert_non_null(travel);
    assert_between(travel->items[travel->count - 1].items[3].number, -3, -0.2);
    assert_between(widest_gap(ctx, &beast, "Tail3", "plain", "still"), 0.03, 1);
}

static void the_command_lists_an_animals_parts_and_how_sure_it_is(context *ctx)
{
    ran run = RUN(ctx, "clips", dogs_trot(ctx, DOG_LIES_FLAT, true, true));
    require_exit(&run, 0);
    const char *const lines[] = {"an animal with 4 legs, 1 tail", "sureness       1", "facing         +Z",
                                 "right leg 2    RightArm, RightForeArm, RightHand",
                                 "loop, contact always, travels 1.1 legs"};
    for (uint32_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(run.out, lines[i]);
}

static void other_makers_animals_pass_their_checks(context *ctx)
{
    static const char *const plays[][4] = {
        {"centaur", "walk=" SHARED "meshes/m2m_horse.glb#Walk", "run=" SHARED "cases/skeletons/quick_trot.glb",
         "death=" SHARED "meshes/m2m_horse.glb#Death"},
        {"spider", "walk=" SHARED "cases/skeletons/eight_legs.glb", "attack=" SHARED "meshes/m2m_spider.glb#Attack",
         "dance=" SHARED "meshes/crab.glb"},
        {"serpent", "walk=" SHARED "meshes/m2m_snake.glb#Side winding", "attack=" SHARED "meshes/m2m_snake.glb#Bite",
         "idle=" SHARED "meshes/m2m_snake.glb#Idle"}};
    uint64_t size;
    if (os_file_size(SHARED "meshes/crab.glb", &size)) {
        print_message("skipped: " SHARED " is absent\n");
        skip();
    }
    for (uint32_t p = 0; p < COUNT_OF(plays); p++) {
        specimen played = play(ctx, plays[p][0], plays[p] + 1, 3);
        assert_between(speed_of(ctx, &played, "walk"), 0.1, 4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_dog_trots_the_same_whatever_its_rest_pose_and_its_names),
        TEST(a_centaurs_arms_hang_and_swing_and_a_wyverns_wings_stay_folded),
        TEST(a_spiders_a_serpents_and_a_sharks_own_gaits_come_back_through_a_file),
        TEST(a_persons_single_finger_and_tail_carry_over),
        TEST(a_map_corrects_an_animal),
        TEST(the_command_lists_an_animals_parts_and_how_sure_it_is),
        TEST(other_makers_animals_pass_their_checks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
