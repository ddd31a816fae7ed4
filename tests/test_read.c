/* The creature file: what is refused and where, and how files, entries and overrides merge. */
#include "compile/read/read.h"
#include "support/program.h"
#include "support/specimen.h"

#define BALL "'spine': {'Hips': {'length': 0.2, 'radius': 0.2}},\n"

static spec *read_with(context *ctx, const char *members, const char *const *sets, uint32_t set_count)
{
    spec *read = NEW(ctx, spec, 1);
    json merged;
    sinew_options options = {
        .path = write_beside(ctx, "creature.jsonc", members), .sets = sets, .set_count = set_count};
    read_creature(ctx, &options, read, &merged);
    return read;
}

static spec *read_members(context *ctx, const char *members)
{
    return read_with(ctx, members, NULL, 0);
}

static void a_syntax_error_has_its_place_and_mend(context *ctx)
{
    built result = build_members(ctx, (sinew_options){0}, "'height': 2\n'seed': 3");
    require_status(&result, SINEW_BAD_INPUT);
    assert_true(text_starts_with(result.findings[0].code, "json."));
    assert_between(result.findings[0].line, 2, 3);
    assert_contains(result.findings[0].message, "comma");
}

static void an_unknown_key_is_refused_with_the_nearest_real_one(context *ctx)
{
    require_refusal(ctx, BALL "^'hieght': 2", "key.unknown", "did you mean \"height\"");
    require_refusal(ctx, "'extends': 'humanoid',\n'limbs': {'arm': {'bones': {\n  'Hand': {^'lenght': 1}}}}",
                    "key.unknown", "did you mean \"length\"");
    require_refusal(ctx, BALL "'budget': {^'zzzz': 1}", "key.unknown", "triangles, texture");
}

static void a_wrong_type_says_what_to_write(context *ctx)
{
    require_refusal(ctx, BALL "'height': ^'2'", "value.type", "a number, without quotes");
    require_refusal(ctx, BALL "'seed': ^1.5", "value.type", "a whole number");
    require_refusal(ctx, BALL "'rig': {'helpers': ^'no'}", "value.type", "true or false");
    require_refusal(ctx, BALL "'skin': {'colour': ^[0,5, 0,5, 0,5]}", "value.type", "decimal comma");
    require_refusal(ctx, BALL "'skin': {'colour': [0.5, ^true, 0.5]}", "value.type", "a number");
    require_refusal(ctx, BALL "'flesh': ^[{}]", "value.type", "named entries");
    require_refusal(ctx, BALL "'flesh': {'size': ^2}", "value.type", "as in flesh.NAME.size");
    require_refusal(ctx, BALL "'skin': {'colour': ^'#ff0000'}", "value.type", "from 0 to 1 (linear RGB)");
    require_refusal(ctx, BALL "'anatomy': ^2", "value.type", "an object");
    require_refusal(ctx, BALL "'flesh': {'a': {'on': ^3}}", "value.type", "text in double quotes");
    require_refusal(ctx, "'extends': ['humanoid', ^7]", "value.type", "a name or a path");
}

static void a_value_out_of_range_gives_the_range(context *ctx)
{
    require_refusal(ctx, BALL "'height': ^-1", "value.range", "use 0.01 to 200 (metres)");
    require_refusal(ctx, BALL "'skin': {'colour': [0.5, ^255, 0]}", "value.range", "use 0 to 1");
    require_refusal(ctx, BALL "'flesh': {'a': {'shape': ^'bocks'}}", "value.choice", "box");
    require_refusal(ctx, "'spine': {'Hips': {'aim': ^[0, 0, 0]}}", "value.range", "write a direction");
    require_refusal(ctx, BALL "'height': 1, 'length': ^2", "key.conflict", "keep one");
    built result = build_members(ctx, (sinew_options){.draft = true}, BALL "'budget': {'texture': 1000}");
    assert_contains(require_finding(&result, "value.range").message, "power of two");
}

static void an_unknown_name_is_refused_with_the_nearest_real_one(context *ctx)
{
    require_refusal(ctx, "'extends': ^'pincer'", "name.unknown", "but a built-in limb");
    require_refusal(ctx, BALL "'motion': {'manner': ^'gallop'}", "name.unknown", "name it in motion.clips");
    require_refusal(ctx, "'extends': ^'humaniod'", "name.unknown", "did you mean \"humanoid\"");
    require_refusal(ctx, BALL "'flesh': {'a': {'on': ^'Hip'}}", "name.unknown", "did you mean \"Hips\"");
    require_refusal(ctx, BALL "'pieces': {'a': {'profile': ^'spoke'}}", "name.unknown", "did you mean \"spike\"");
    require_refusal(ctx, BALL "'pieces': {'a': {'material': ^'bones'}}", "name.unknown", "did you mean \"bone\"");
    require_refusal(ctx, BALL "'skin': {'layers': {'a': {'tint': 2, 'parts': ^'Hip'}}}", "name.unknown", "Hips");
}

static void a_file_states_its_version(context *ctx)
{
    static const char *const cases[][2] = {{"{}", "start the file with"},
                                           {"{\"sinew\": 99}", "update Sinew"},
                                           {"{\"sinew\": \"1\"}", "write \"sinew\": 1"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        built result = build_text(ctx, cases[i][0]);
        assert_contains(require_finding(&result, "format.version").message, cases[i][1]);
    }
}

static void a_missing_or_circular_extends_is_refused_where_it_is_written(context *ctx)
{
    require_refusal(ctx, "'extends': ['humanoid', ^'gone.jsonc']", "file.unreadable", "gone.jsonc");
    require_refusal(ctx, "'extends': ^'./creature.jsonc'", "extends.circle", "remove one link");
    write_beside(ctx, "one.jsonc", "'extends': 'deep/two.jsonc'");
    require_refusal_in(ctx, "'extends': 'one.jsonc'", "deep/two.jsonc", "'extends': ^'../one.jsonc'", "extends.circle",
                       "one.jsonc extends two.jsonc extends one.jsonc");
}

static void a_fault_in_an_extended_file_is_placed_in_that_file(context *ctx)
{
    require_refusal_in(ctx, "'extends': 'family.jsonc', 'skin': {'colour': [1, 1, 1]}", "family.jsonc",
                       BALL "'skin': {\n'roughness': ^7}", "value.range", "use 0 to 1");
}

static void a_ball_that_touches_nothing_is_reported_by_name(context *ctx)
{
    static const char *const balls[] = {"'offset': [0, 0, 4], 'size': 0.4", "'offset': [3, 0, 0], 'size': 0.4",
                                        "'offset': [0, 0, 2], 'size': 0.01",
                                        "'offset': [2.03, 1.1, 0.3], 'size': 0.005", "'offset': [0, 0, 9], 'size': 3"};
    for (uint32_t i = 0; i < COUNT_OF(balls); i++)
        require_refusal(ctx, text_format(ctx, BALL "'flesh': {^'speck': {%s}}", balls[i]), "skin.loose",
                        "\"speck\" touches nothing");
    require_refusal(ctx, "'extends': 'humanoid',\n'flesh': {^'wart': {'at': [0.3, 1.0, 0.6], 'size': 0.02}}",
                    "skin.loose", "move it closer");
}

static void a_budget_too_small_names_one_that_works(context *ctx)
{
    static const char *const bodies[] = {
        "'extends': 'humanoid'", "'extends': 'person'", BALL "'pieces': {'a': {'count': 200, 'spread': 180}}",
        "'extends': 'humanoid', 'pieces': {'a': {'on': 'Chest', 'along': [0, 1], 'count': 60}}"};
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        const char *body = text_format(ctx, "%s, 'motion': {'clips': null}", bodies[i]);
        sinew_finding found = require_refusal(ctx, text_format(ctx, "%s,\n'budget': {'triangles': ^100}", body),
                                              "budget.triangles", "allow ");
        const char *number = strstr(found.message, "allow ") + strlen("allow ");
        double enough = 0;
        assert_non_null(number_parse(number, number + strlen(number), &enough));
        specimen made = specimen_build(ctx, "%s, 'budget': {'triangles': %u}", body, (uint32_t)enough);
        assert_between(number_at(ctx, made.manifest, "triangles"), 0.8 * enough, enough);
    }
    require_refusal(ctx, "'extends': 'humanoid', 'budget': {'bones': ^20}", "budget.bones", "raise budget.bones");
}

static void bad_input_exits_with_2_and_leaves_the_last_good_output(context *ctx)
{
    static const char *const faults[] = {"'height' 2",
                                         "'hieght': 2",
                                         "'height': 'tall'",
                                         "'height': 900",
                                         "'extends': 'gone.jsonc'",
                                         "'extends': 'ball.jsonc'",
                                         "'flesh': {'speck': {'offset': [0, 0, 4]}}",
                                         "'budget': {'triangles': 100}, 'pieces': {'a': {'count': 30}}"};
    const char *folder = temporary_folder(ctx);
    write_file(ctx, folder, "ball.jsonc", bytes_of(file_text(ctx, BALL)));
    ran run = RUN_UNDER(ctx, (circumstances){folder}, "build", "ball.jsonc", "--draft", "-o", "ball.glb");
    require_exit(&run, 0);
    bytes good = read_file(ctx, path_in(ctx, folder, "ball.glb"));
    for (uint32_t i = 0; i < COUNT_OF(faults); i++) {
        write_file(ctx, folder, "ball.jsonc", bytes_of(file_text(ctx, text_format(ctx, BALL "%s", faults[i]))));
        run = RUN_UNDER(ctx, (circumstances){folder}, "build", "ball.jsonc", "--draft", "-o", "ball.glb");
        require_exit(&run, 2);
        assert_true(text_starts_with(run.errors, "ball.jsonc:3:"));
        assert_contains(run.errors, ": error: ");
        assert_true(same_bytes(good, read_file(ctx, path_in(ctx, folder, "ball.glb"))));
        assert_int_equal(count_entries(folder), 3);
    }
}

static void later_files_win_and_objects_merge_by_key(context *ctx)
{
    write_beside(ctx, "kin/base.jsonc", "'seed': 4, 'height': 1, 'skin': {'roughness': 0.25, 'colour': [1, 0, 0]}");
    write_beside(ctx, "kin/first.jsonc", "'extends': 'base.jsonc', 'seed': 5, // a comment\n'height': 2,");
    write_beside(ctx, "second.jsonc", "'height': 3");
    const spec *read =
        read_members(ctx, "'extends': ['kin/first.jsonc', 'second.jsonc'], 'skin': {'colour': [0, 1, 0]}");
    assert_int_equal(read->seed, 5);
    assert_near(read->height, 3, 0);
    assert_near(read->skin.roughness, 0.25, 0);
    assert_near(v3_distance(read->skin.colour, v3(0, 1, 0)), 0, 0);
}

static void null_removes_an_entry_or_brings_back_a_default(context *ctx)
{
    write_beside(ctx, "base.jsonc", "'seed': 4, 'flesh': {'a': {}, 'b': {'blend': 2}, 'c': {}}, 'head': {'mouth': {}}");
    const spec *read = read_members(
        ctx, BALL
        "'extends': 'base.jsonc', 'seed': null, 'flesh': {'a': null, 'b': {'blend': null}}, 'head': {'mouth': null}");
    assert_int_equal(read->seed, 1);
    assert_int_equal(read->flesh.count, 2);
    assert_string_equal(read->flesh.items[0].from.name, "b");
    assert_near(read->flesh.items[0].blend, 0.5, 0);
    assert_null(read->head.mouth.from.name);
}

static void removing_a_name_that_was_never_there_gets_a_warning(context *ctx)
{
    built result = build_members(ctx, (sinew_options){.draft = true},
                                 "'extends': 'humanoid',\n'limbs': {'arm': {'digits': {'Litle': null, 'Ring': null}}}");
    require_status(&result, SINEW_OK);
    assert_int_equal(result.finding_count, 1);
    sinew_finding found = require_finding(&result, "name.near_miss");
    assert_int_equal(found.line, 3);
    assert_contains(found.message, "did you mean \"Little\"");
}

static void a_misspelt_part_gets_a_warning_and_a_new_one_does_not(context *ctx)
{
    read_members(ctx, "'extends': 'humanoid', 'flesh': {'belly': {'size': 1}, 'jelly': {'on': 'Spine'}, 'abs2': {}}, "
                      "'limbs': {'arms': {'like': 'arm'}}");
    assert_int_equal(ctx->finding_count, 0);
    read_members(ctx, "'extends': 'humanoid', 'flesh': {'bely': {'size': 2}}, 'limbs': {'arm': {'bones': {'UperArm': "
                      "{'length': 1}}}}");
    assert_int_equal(ctx->finding_count, 2);
    assert_contains(ctx->findings[0].message, "did you mean \"UpperArm\"");
    assert_contains(ctx->findings[1].message, "did you mean \"belly\"");
}

static void a_clip_s_idle_keys_and_importer_s_endings_get_warnings(context *ctx)
{
    static const char *const clips[][2] = {{"'hit': {'loop': true}", "key.no_effect"},
                                           {"'hit': {'seconds': 1, 'frames': 9}", "key.no_effect"},
                                           {"'walk_Cycle': 'walk'", "name.import_hint"}};
    for (uint32_t i = 0; i < COUNT_OF(clips); i++) {
        read_members(ctx, text_format(ctx, "'motion': {'clips': {'idle': {'frames': 9}, %s}}", clips[i][0]));
        assert_int_equal(ctx->finding_count, i + 1);
        assert_string_equal(ctx->findings[i].code, clips[i][1]);
        assert_int_equal(ctx->findings[i].severity, SINEW_SEVERITY_WARNING);
    }
}

static void an_entry_starts_from_the_one_that_it_is_like(context *ctx)
{
    const spec *read = read_members(
        ctx, "'flesh': {'c': {'like': 'b', 'along': 1}, 'a': {'blend': 2, 'along': 3, 'carve': true},"
             "'b': {'like': 'a', 'carve': null}}, 'head': {'ridge': 0.5}, 'heads': {'x': {'like': 'head'}}");
    const flesh_spec *last = FIND(read->flesh, "c");
    assert_near(last->blend, 2, 0);
    assert_near(last->along.x, 1, 0);
    assert_false(last->carve);
    assert_near(read->heads.items[0].ridge, 0.5, 0);
    require_refusal(ctx, "'flesh': {'bump': {}, 'b': {'like': ^'bumb'}}", "name.unknown", "did you mean \"bump\"");
    require_refusal(ctx, "'skin': {}, 'flesh': {'bump': {}, 'b': {'like': ^'skin'}}", "name.unknown", "bump");
    require_refusal(ctx, "'flesh': {'a': {'like': 'b'}, 'b': {'like': ^'a'}}", "like.circle", "remove one");
}

static void set_overrides_one_value_at_any_depth(context *ctx)
{
    const char *const sets[] = {"height=3",
                                "limbs.arm.bones.Hand.length=0.25",
                                "skin.colour.1=0.75",
                                "motion.manner=hulk",
                                "motion.clips.attack.seconds=2",
                                "limbs.arm.digits.Thumb=null",
                                "head.size=[1,2,3]",
                                "height=4",
                                "motion.stance.arm.bend=9"};
    const spec *read = read_with(ctx, "'extends': 'humanoid', 'skin': {'colour': [1, 0, 0]}", sets, COUNT_OF(sets));
    const limb_spec *arm = FIND(read->limbs, "arm");
    const bone_spec *hand = FIND(arm->bones, "Hand");
    const clip_choice *attack = FIND(read->motion.clips, "attack");
    const track_spec *bend = FIND(read->motion.stance, "arm.bend");
    assert_near(read->height, 4, 0);
    assert_near(hand->length, 0.25, 0);
    assert_near(v3_distance(read->skin.colour, v3(1, 0.75f, 0)), 0, 0);
    assert_string_equal(read->motion.manner, "hulk");
    assert_string_equal(attack->use, "swipe");
    assert_near(attack->seconds, 2, 0);
    assert_null(FIND(arm->digits, "Thumb"));
    assert_non_null(FIND(arm->digits, "Index"));
    assert_near(read->head.size.z, 3, 0);
    assert_near(bend->rows.items[0].values[0], 9, 0);
}

static void set_reaches_a_channel_that_no_file_has_yet(context *ctx)
{
    const char *const sets[] = {"motion.stance.head.turn=[5,0,0]"};
    const spec *read = read_with(ctx, BALL, sets, COUNT_OF(sets));
    assert_non_null(FIND(read->motion.stance, "head.turn"));
}

static void a_bad_set_is_refused_as_the_flag_s_fault(context *ctx)
{
    static const char *const cases[][3] = {{"height", "set.syntax", "KEY.KEY=VALUE"},
                                           {"budget..bones=3", "set.syntax", "KEY.KEY=VALUE"},
                                           {"skin.colour.3=1", "set.syntax", "counted from 0"},
                                           {"skin.colour.0.5=1", "value.type", "a number"},
                                           {"hieght=2", "key.unknown", "did you mean \"height\""},
                                           {"extends=humanoid", "set.syntax", "in the file"},
                                           {"height=tall", "value.type", "a number"},
                                           {"height=999", "value.range", "use 0.01 to 200"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        built result =
            build_members(ctx, (sinew_options){.sets = cases[i], .set_count = 1}, BALL "'skin': {'colour': [1, 1, 1]}");
        sinew_finding found = require_finding(&result, cases[i][1]);
        assert_string_equal(found.file, "--set");
        assert_contains(found.message, cases[i][2]);
    }
}

static void a_limb_that_extends_a_file_replaces_the_plan_s_and_brings_its_paint(context *ctx)
{
    write_beside(ctx, "peg.jsonc",
                 "'role': 'leg', 'girth': 2, 'bones': {'Peg': {}}, 'layers': {'tar': {'parts': 'Peg'}}");
    write_beside(ctx, "pirate.jsonc", "'limbs': {'leg': {'extends': 'peg.jsonc', 'scale': 3}}");
    const spec *read = read_members(ctx, "'extends': ['humanoid', 'pirate.jsonc'], 'limbs': {'leg': {'blend': 1}}");
    const limb_spec *leg = FIND(read->limbs, "leg");
    assert_int_equal(leg->bones.count, 1);
    assert_string_equal(leg->on, "Hips");
    assert_true(leg->offset.x > 0.3f);
    assert_int_equal(leg->digits.count + leg->flesh.count, 0);
    assert_near(leg->girth * leg->scale * leg->blend, 6, 1e-6);
    assert_non_null(FIND(read->skin.layers, "tar"));
    require_refusal(ctx, BALL "'limbs': {'arm': {'extends': ^'pinser'}}", "name.unknown", "did you mean \"pincer\"");
    require_refusal_in(ctx, BALL "'limbs': {'arm': {'extends': 'loop.jsonc'}}", "loop.jsonc",
                       "'extends': ^'loop.jsonc'", "extends.circle", "circle");
}

static void a_second_plan_gets_a_warning_and_a_head_or_skin_does_not(context *ctx)
{
    read_members(ctx, "'extends': ['quadruped', 'lizard', 'scales']");
    assert_int_equal(ctx->finding_count, 0);
    read_members(ctx, "'extends': ['humanoid', 'quadruped']");
    assert_int_equal(ctx->finding_count, 1);
    assert_string_equal(ctx->findings[0].code, "extends.plans");
}

static void require_same_creature(context *ctx, const char *extends, const char *as)
{
    bytes glbs[2];
    for (uint32_t i = 0; i < 2; i++) {
        built result =
            build_members(ctx, (sinew_options){.draft = true}, text_format(ctx, "'extends': [%s]", i ? as : extends));
        require_status(&result, SINEW_OK);
        glbs[i] = result.glb;
    }
    if (!same_bytes(glbs[0], glbs[1]))
        fail_msg("[%s] is not the same as [%s]", extends, as);
}

static void a_head_or_skin_before_its_plan_is_as_if_the_plan_came_first(context *ctx)
{
    write_beside(ctx, "kin/snout.jsonc", "'extends': 'lizard'");
    write_beside(ctx, "face.jsonc", "'extends': 'kin/snout.jsonc'");
    write_beside(ctx, "kin/frame.jsonc", "'extends': 'quadruped', 'height': 2");
    write_beside(ctx, "body.jsonc", "'extends': 'kin/frame.jsonc'");
    write_beside(ctx, "both.jsonc", "'extends': ['lizard', 'humanoid']");
    write_beside(ctx, "big_head.jsonc", "'head': {'size': 0.12}");
    write_beside(ctx, "own_plan.jsonc", BALL "'extends': 'hide'");
    static const char *const cases[][2] = {{"'lizard', 'humanoid'", "'humanoid', 'lizard'"},
                                           {"'meat', 'serpent'", "'serpent', 'meat'"},
                                           {"'meat', 'hound', 'bird', 'scales'", "'bird', 'hound', 'scales'"},
                                           {"'face.jsonc', 'humanoid'", "'humanoid', 'lizard'"},
                                           {"'humanoid', 'face.jsonc'", "'humanoid', 'lizard'"},
                                           {"'both.jsonc'", "'humanoid', 'lizard'"},
                                           {"'face.jsonc', 'meat', 'body.jsonc'", "'body.jsonc', 'lizard', 'meat'"},
                                           {"'big_head.jsonc', 'body.jsonc'", "'body.jsonc', 'big_head.jsonc'"},
                                           {"'meat', 'own_plan.jsonc'", "'own_plan.jsonc', 'meat'"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        require_same_creature(ctx, cases[i][0], cases[i][1]);
}

static void defaults_stay_under_a_creature_and_variations_of_one_skin_add_up(context *ctx)
{
    write_beside(ctx, "defaults.jsonc", "'height': 1, 'skin': {'roughness': 0.1}");
    write_beside(ctx, "goblin.jsonc", "'extends': 'humanoid', 'height': 2");
    assert_near(read_members(ctx, "'extends': ['defaults.jsonc', 'goblin.jsonc']")->height, 2, 0);
    write_beside(ctx, "inked.jsonc", "'extends': 'bare', 'skin': {'layers': {'ink': {}}}");
    write_beside(ctx, "muddy.jsonc", "'extends': 'bare', 'skin': {'layers': {'mud': {}}}");
    const spec *read = read_members(ctx, "'extends': ['humanoid', 'inked.jsonc', 'muddy.jsonc']");
    assert_true(FIND(read->skin.layers, "ink") && FIND(read->skin.layers, "mud"));
}

static void a_clip_from_the_command_line_drops_the_file_s_keys_and_keeps_overrides(context *ctx)
{
    const char *const sets[] = {"motion.clips.x.seconds=2", "motion.clips.walk.map.Hips=pelvis"};
    const char *const clips[] = {"x=man.glb#Walk", "walk=man.glb"};
    spec *read = NEW(ctx, spec, 1);
    const char *path = write_beside(
        ctx, "creature.jsonc", "'extends': 'humanoid', 'motion': {'clips': {'walk': {'seconds': 5, 'stride': 2}}}");
    read_creature(ctx, &(sinew_options){.path = path, .sets = sets, .set_count = 2, .clips = clips, .clip_count = 2},
                  read, &(json){0});
    const clip_choice *added = FIND(read->motion.clips, "x"), *walk = FIND(read->motion.clips, "walk");
    assert_near(added->seconds, 2, 0);
    assert_string_equal(added->clip, "Walk");
    assert_string_equal(walk->file, "man.glb");
    assert_int_equal(walk->map.count, 1);
    assert_near(walk->seconds, 0, 0);
    assert_near(walk->stride, 1, 0);
    assert_int_equal(ctx->finding_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_syntax_error_has_its_place_and_mend),
        TEST(an_unknown_key_is_refused_with_the_nearest_real_one),
        TEST(a_wrong_type_says_what_to_write),
        TEST(a_value_out_of_range_gives_the_range),
        TEST(an_unknown_name_is_refused_with_the_nearest_real_one),
        TEST(a_file_states_its_version),
        TEST(a_missing_or_circular_extends_is_refused_where_it_is_written),
        TEST(a_fault_in_an_extended_file_is_placed_in_that_file),
        TEST(a_ball_that_touches_nothing_is_reported_by_name),
        TEST(a_budget_too_small_names_one_that_works),
        TEST(bad_input_exits_with_2_and_leaves_the_last_good_output),
        TEST(later_files_win_and_objects_merge_by_key),
        TEST(null_removes_an_entry_or_brings_back_a_default),
        TEST(removing_a_name_that_was_never_there_gets_a_warning),
        TEST(a_misspelt_part_gets_a_warning_and_a_new_one_does_not),
        TEST(a_clip_s_idle_keys_and_importer_s_endings_get_warnings),
        TEST(an_entry_starts_from_the_one_that_it_is_like),
        TEST(a_limb_that_extends_a_file_replaces_the_plan_s_and_brings_its_paint),
        TEST(a_second_plan_gets_a_warning_and_a_head_or_skin_does_not),
        TEST(a_head_or_skin_before_its_plan_is_as_if_the_plan_came_first),
        TEST(defaults_stay_under_a_creature_and_variations_of_one_skin_add_up),
        TEST(a_clip_from_the_command_line_drops_the_file_s_keys_and_keeps_overrides),
        TEST(set_overrides_one_value_at_any_depth),
        TEST(set_reaches_a_channel_that_no_file_has_yet),
        TEST(a_bad_set_is_refused_as_the_flag_s_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
