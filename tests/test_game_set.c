/* The game set: which clips a body gets, how they join, and what a file can change. */
#include "support/program.h"
#include "support/specimen.h"

#define SMALL "'budget': {'triangles': 4000}, "
#define STOUT \
    "'extends': 'quadruped', 'limbs': {'hind': {'girth': 1.9, 'scale': 0.6}, 'front': {'girth': 1.9, 'scale': 0.6}}, "
#define OF_ANY                                                                                                   \
    "idle idle_2 turn_left turn_right dodge attack attack_2 attack_3 cast roar hit hit_left hit_right hit_back " \
    "stun eat sleep spawn death death_2 "
#define OF_GROUND "walk run walk_back jump_start jump_air jump_land knockdown get_up lie_down wake "
#define OF_LEGS "strafe_left strafe_right "
#define OF_FLIERS "fly hover glide take_off land fly_attack fly_hit fly_death "
#define OF_SWIMMERS "swim swim_fast swim_back "

static specimen with_set(context *ctx, const char *plan, const char *more)
{
    specimen made = specimen_build(ctx, SMALL "'extends': '%s', 'motion': {'set': 'game', %s}", plan, more);
    require_status(&made.built, SINEW_OK);
    return made;
}

static const json *of_clip(context *ctx, const specimen *of, const char *clip, const char *key)
{
    return json_path(ctx, of->manifest, text_format(ctx, "clips.%s.%s", clip, key));
}

static const json *last_of(const json *list)
{
    return &list->items[list->count - 1];
}

static void require_clips(context *ctx, const specimen *of, const char *wanted)
{
    uint32_t count = 0;
    for (const char *name = wanted; *name; name = strchr(name, ' ') + 1, count++)
        (void)specimen_clip(of, text_format(ctx, "%.*s", (int)strcspn(name, " "), name));
    assert_int_equal(of->scene->animation_count, count);
}

static float degrees_between(context *ctx, const specimen *of, const char *first, uint32_t frame, const char *second,
                             uint32_t other_frame)
{
    const json *bones = json_get(of->manifest, "bones");
    float most = 0;
    for (uint32_t b = 0; b < bones->count; b++) {
        const char *name = json_get(&bones->items[b], "name")->text;
        most = greater(most, quat_angle(specimen_turn(ctx, of, name, first, (float)frame),
                                        specimen_turn(ctx, of, name, second, (float)other_frame)));
    }
    return most / DEGREE;
}

static void require_joins(context *ctx, const specimen *of)
{
    for (uint32_t i = 0; i < of->scene->animation_count; i++) {
        const char *name = of->scene->animations[i].name;
        const json *before = of_clip(ctx, of, name, "from"), *after = of_clip(ctx, of, name, "to");
        bool loops = of_clip(ctx, of, name, "loop")->number > 0;
        assert_int_equal(before != NULL, !loops && !text_equal(name, "spawn"));
        assert_int_equal(after != NULL, !loops && !strstr(name, "death"));
        if (before) {
            uint32_t end =
                of_clip(ctx, of, before->text, "loop")->number > 0 ? 0 : specimen_last_frame(of, before->text);
            assert_between(degrees_between(ctx, of, name, 0, before->text, end), 0, 5);
        }
        if (after)
            assert_between(degrees_between(ctx, of, name, specimen_last_frame(of, name), after->text, 0), 0, 5);
    }
}

static const json *blow_of(context *ctx, const specimen *of, const char *clip)
{
    const json *events = of_clip(ctx, of, clip, "events");
    for (uint32_t i = 0; i < events->count; i++)
        if (text_equal(json_get(&events->items[i], "name")->text, "blow"))
            return &events->items[i];
    fail_msg("%s has no blow", clip);
}

static void require_attacks(context *ctx, const specimen *of)
{
    static const char *const attacks[] = {"attack", "attack_2", "attack_3", "cast"};
    for (uint32_t i = 0; i < COUNT_OF(attacks); i++) {
        const json *blow = blow_of(ctx, of, attacks[i]);
        double time = number_at(ctx, blow, "time"), seconds = of_clip(ctx, of, attacks[i], "seconds")->number;
        assert_between(number_at(ctx, blow, "start"), 0.2 * seconds, time);
        assert_between(number_at(ctx, blow, "end"), time + 0.01, 0.9 * seconds);
        assert_true(number_at(ctx, blow, "reach") > 0);
        (void)specimen_node(of, json_get(blow, "bone")->text);
        for (uint32_t k = 0; k < i; k++)
            assert_true(degrees_between(ctx, of, attacks[i], (uint32_t)(30 * time), attacks[k],
                                        (uint32_t)(30 * number_at(ctx, blow_of(ctx, of, attacks[k]), "time"))) > 10);
    }
}

/* The furthest that the head goes to the left, or with a `side` of -1 to the right. */
static float thrown(context *ctx, const specimen *of, const char *clip, float side)
{
    float most = 0, start = specimen_joint(ctx, of, "Head", clip, 0).x;
    for (uint32_t f = 0; f < specimen_last_frame(of, clip) / 2; f++)
        most = greater(most, side * (specimen_joint(ctx, of, "Head", clip, (float)f).x - start));
    return most;
}

static void each_kind_of_body_has_its_clips_and_they_join_up(context *ctx)
{
    static const char *const cases[][2] = {{"humanoid", OF_ANY OF_GROUND OF_LEGS},
                                           {"bird", OF_ANY OF_GROUND OF_LEGS OF_FLIERS},
                                           {"serpent", OF_ANY OF_GROUND},
                                           {"fish", OF_ANY OF_SWIMMERS}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        specimen made = with_set(ctx, cases[i][0], "");
        require_clips(ctx, &made, cases[i][1]);
        require_joins(ctx, &made);
        require_attacks(ctx, &made);
        assert_near(last_of(of_clip(ctx, &made, "turn_left", "turn"))->items[1].number, 90, 0.01);
        assert_near(last_of(of_clip(ctx, &made, "turn_right", "turn"))->items[1].number, -90, 0.01);
        assert_true(thrown(ctx, &made, "hit_left", -1) > 2 * thrown(ctx, &made, "hit_left", 1));
        assert_true(thrown(ctx, &made, "hit_right", 1) > 2 * thrown(ctx, &made, "hit_right", -1));
    }
}

static void a_sleeper_lies_down_and_a_jump_rises(context *ctx)
{
    specimen made = with_set(ctx, "quadruped", "");
    assert_true(specimen_joint(ctx, &made, "Hips", "sleep", 0).y <
                0.5f * specimen_joint(ctx, &made, "Hips", "idle", 0).y);
    assert_true(specimen_joint(ctx, &made, "Head", "eat", 0).y <
                0.5f * specimen_joint(ctx, &made, "Head", "idle", 0).y);
    assert_true(last_of(of_clip(ctx, &made, "jump_start", "travel"))->items[2].number > 0.1);
    assert_true(of_clip(ctx, &made, "jump_land", "travel")->items[0].items[2].number > 0.1);
    assert_string_equal(of_clip(ctx, &made, "jump_start", "to")->text, "jump_air");
    assert_string_equal(of_clip(ctx, &made, "get_up", "from")->text, "knockdown");
    assert_string_equal(of_clip(ctx, &made, "wake", "from")->text, "sleep");
}

static void a_flier_that_lives_in_the_air_falls_to_the_floor_when_it_dies(context *ctx)
{
    specimen made = specimen_build(ctx, SMALL "'extends': 'bird', 'motion': {'lives': 'air'}");
    require_status(&made.built, SINEW_OK);
    assert_string_equal(of_clip(ctx, &made, "idle", "contact")->text, "none");
    assert_string_equal(of_clip(ctx, &made, "attack", "contact")->text, "none");
    assert_string_equal(of_clip(ctx, &made, "death", "contact")->text, "end");
    assert_string_equal(of_clip(ctx, &made, "land", "to")->text, "perch");
    const json *travel = of_clip(ctx, &made, "death", "travel");
    assert_true(travel->items[0].items[2].number > 0.1);
    assert_near(last_of(travel)->items[2].number, 0, 1e-4);
    /* A game that leaves out the travel still sees it stay over the floor. */
    for (uint32_t f = 0; f <= specimen_last_frame(&made, "death"); f++)
        assert_true(specimen_joint(ctx, &made, "Hips", "death", (float)f).y > 0);
}

static void a_file_changes_drops_and_adds_to_the_set(context *ctx)
{
    specimen made = with_set(ctx, "blob",
                             "'clips': {'spawn': null, 'dodge': {'seconds': 2}, 'attack_3': 'snap', "
                             "'nod': {'frames': 20, 'hold': {'head.turn': [30, 0, 0]}}}");
    assert_null(json_path(ctx, made.manifest, "clips.spawn"));
    assert_int_equal(specimen_last_frame(&made, "dodge"), 60);
    assert_non_null(of_clip(ctx, &made, "dodge", "travel"));
    assert_near(degrees_between(ctx, &made, "attack", 10, "attack_3", 10), 0, 0.1);
    assert_string_equal(of_clip(ctx, &made, "nod", "from")->text, "idle");
    require_joins(ctx, &made);
}

static void a_file_that_asks_for_no_set_keeps_its_clips(context *ctx)
{
    specimen made = specimen_build(ctx, SMALL "'extends': 'blob'");
    require_clips(ctx, &made, "idle walk attack hit death ");
}

static void a_warning_that_several_clips_share_is_given_once(context *ctx)
{
    uint32_t folded = 0;
    /* Which clips strain a coarse skin varies with the shape, so it grows fatter until several do. */
    for (uint32_t fat = 1; !folded && fat <= 3; fat++) {
        specimen made = specimen_build(ctx, STOUT SMALL "'anatomy': {'fat': %u}, 'motion': {'set': 'game'}", fat);
        const sinew_finding *all = made.built.findings;
        for (const sinew_finding *each = all; each < all + made.built.finding_count; each++) {
            folded += strstr(each->message, "(less so in ") != NULL;
            for (const sinew_finding *other = all; other < each && each->severity == SINEW_SEVERITY_WARNING; other++)
                assert_false(other->severity == each->severity && text_equal(other->code, each->code));
        }
    }
    assert_true(folded > 0);
}

static void a_body_too_stout_to_fold_its_legs_sleeps_on_its_side(context *ctx)
{
    specimen made = specimen_build(ctx, SMALL STOUT "'motion': {'set': 'game'}");
    require_status(&made.built, SINEW_OK);
    assert_true(quat_rotate(specimen_turn(ctx, &made, "Hips", "sleep", 0), AXIS_X).y > 0.8f);
    require_joins(ctx, &made);
}

static void a_long_tail_stays_over_the_floor_in_a_low_jump(context *ctx)
{
    specimen made =
        specimen_build(ctx, SMALL "'extends': 'humanoid', 'limbs': {'leg': {'scale': 0.5, 'girth': 1.4}, 'tail': "
                                  "{'role': 'tail', 'offset': [0, 0, -0.7], 'bones': "
                                  "{'Tail': {'length': 1.6, 'radius': 0.06, 'split': 6, 'aim': [0, -1, -0.6]}}}}, "
                                  "'motion': {'set': 'game', 'stance': {'tail.turn': [-70, 0, 0]}}");
    require_status(&made.built, SINEW_OK);
    assert_true(specimen_joint(ctx, &made, "Tail6", "jump_air", 0).y > 0);
}

static void a_serpent_backs_away_with_no_jolt_at_the_seam(context *ctx)
{
    specimen made = with_set(ctx, "serpent", "'manner': 'shamble'");
    float height = specimen_joint(ctx, &made, "Hips", "idle", 0).y;
    for (uint32_t f = 0; f <= specimen_last_frame(&made, "walk_back"); f++)
        assert_near(specimen_joint(ctx, &made, "Hips", "walk_back", (float)f).y, height, 0.5 * height);
}

static const char *listing(context *ctx, const char *members)
{
    ran run = RUN(ctx, "clips", write_beside(ctx, "listed.jsonc", members));
    require_exit(&run, 0);
    return run.out;
}

static void attacks_come_from_the_anatomy(context *ctx)
{
    static const char *const cases[][2] = {{"'extends': 'quadruped', 'head': {'pieces': {'horn': {'toward': [0.6, 1, "
                                            "0.2], 'profile': 'horn', 'length': 0.2}}}",
                                            "gore"},
                                           {"'extends': 'arachnid', 'limbs': {'claw': {'extends': 'pincer'}}", "pinch"},
                                           {"'extends': 'blob', 'limbs': {'feeler': {'extends': 'tentacle'}}", "lash"},
                                           {"'extends': 'humanoid'", "slam"},
                                           {"'extends': 'bird'", "buffet"}};
    const char *plain = listing(ctx, "'extends': 'quadruped', 'motion': {'set': 'game'}");
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const char *row = text_format(ctx, "attack_2      %s ", cases[i][1]);
        assert_contains(listing(ctx, text_format(ctx, "%s, 'motion': {'set': 'game'}", cases[i][0])), row);
        assert_null(strstr(plain, row));
    }
}

static void the_command_lists_what_a_creature_has_and_could_play(context *ctx)
{
    const char *told = listing(ctx, "'extends': 'humanoid', 'motion': {'set': 'game', 'clips': {'attack': 'maul'}}");
    assert_contains(told, "It has 32 clips");
    assert_contains(told, "step_round, mirrored");
    assert_contains(told, "from knockdown, to idle");
    ran asked = RUN(ctx, "clips", "examples/sack.jsonc", "--set", "motion.set=game");
    assert_contains(asked.out, "It has 30 clips");
    const char *others = strstr(told, "could also play");
    assert_non_null(others);
    assert_contains(others, "stomp");
    assert_null(strstr(others, "maul"));
    assert_null(strstr(others, "slither"));
}

static void a_bad_set_or_join_is_an_error_at_its_place(context *ctx)
{
    static const char *const cases[][3] = {
        {"'set': ^'games'", "name.unknown", "write \"game\""},
        {"'clips': {'hit': {'to': ^'idel'}}", "name.unknown", "\"idle\""},
        {"'set': 'game', 'clips': {'nod': {'frames': 9, 'hold': {}, 'from': ^'slep'}}", "name.unknown", "\"sleep\""},
        {"'clips': {'nod': {'frames': 9, 'over': ^'wlak'}}", "name.unknown", "\"walk\""},
        {"'set': 'game', 'clips': {^'glide': {'seconds': 2}}", "clip.needs_limb", "no \"glide\" for this body"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        require_refusal(ctx, text_format(ctx, SMALL "'extends': 'blob', 'motion': {%s}", cases[i][0]), cases[i][1],
                        cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_kind_of_body_has_its_clips_and_they_join_up),
        TEST(a_sleeper_lies_down_and_a_jump_rises),
        TEST(a_flier_that_lives_in_the_air_falls_to_the_floor_when_it_dies),
        TEST(a_file_changes_drops_and_adds_to_the_set),
        TEST(a_file_that_asks_for_no_set_keeps_its_clips),
        TEST(a_warning_that_several_clips_share_is_given_once),
        TEST(a_body_too_stout_to_fold_its_legs_sleeps_on_its_side),
        TEST(a_long_tail_stays_over_the_floor_in_a_low_jump),
        TEST(a_serpent_backs_away_with_no_jolt_at_the_seam),
        TEST(attacks_come_from_the_anatomy),
        TEST(the_command_lists_what_a_creature_has_and_could_play),
        TEST(a_bad_set_or_join_is_an_error_at_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
