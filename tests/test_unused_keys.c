/* A key that does nothing, or is capped, gets a warning where it is written, and one that works gets none. */
#include "support/program.h"
#include "support/specimen.h"

#include <glob.h>

#define BALL "'spine': {'Hips': {'length': 0.2, 'radius': 0.2}}, "
#define MAN "'extends': 'humanoid', "
#define WALKER MAN "'budget': {'triangles': 2400}, "
#define ONLY_WALK "'idle': null, 'run': null, 'attack': null, 'hit': null, 'death': null"

static uint32_t count_key_warnings(const built *result, bool print)
{
    uint32_t count = 0;
    for (const sinew_finding *each = result->findings; each < result->findings + result->finding_count; each++) {
        bool counts = text_starts_with(each->code, "key.") || text_equal(each->code, "head.left_out");
        count += counts;
        if (counts && print)
            print_error("%s:%u:%u: %s\n", each->file, each->line, each->column, each->message);
    }
    return count;
}

static void require_quiet(const built *result)
{
    if (result->status > SINEW_CHECK_FAILED)
        require_status(result, SINEW_OK);
    assert_int_equal(count_key_warnings(result, true), 0);
}

/* The one warning must be at the character after the ^ in `members`, which are those of the file `name`. */
static void require_warning_in(const built *result, const char *name, const char *members, const char *code,
                               const char *words)
{
    if (count_key_warnings(result, false) != 1) {
        count_key_warnings(result, true);
        fail_msg("expected one warning for: %s (status %d)", members, result->status);
    }
    sinew_finding found = require_finding(result, code);
    assert_contains(found.message, words);
    assert_contains(found.file, name);
    assert_int_equal(found.severity, SINEW_SEVERITY_WARNING);
    assert_int_equal(found.line, 2);
    assert_int_equal(found.column, strchr(members, '^') - members + 1);
}

static void require_warning(context *ctx, bool draft, const char *members, const char *code, const char *words)
{
    built result = build_members(ctx, (sinew_options){.draft = draft}, members);
    require_warning_in(&result, "creature.jsonc", members, code, words);
}

static void require_no_warning(context *ctx, const char *members)
{
    built result = build_members(ctx, (sinew_options){.draft = true}, members);
    require_quiet(&result);
}

static void a_key_that_the_body_or_its_paint_does_not_read_is_reported(context *ctx)
{
    static const char *const cases[][2] = {
        {MAN "'limbs': {'arm': {'digits': {'Pinky': ^null}}}", "Ring, Little"},
        {MAN "'limbs': {'arm': {'claws': ^null}}", "nothing to remove"},
        {MAN "'materials': {^'eyes': {'colour': [1, 0, 0]}}", "in use: eye, tooth"},
        {"'extends': 'quadruped', 'materials': {'eye': {'colour': ^[1, 0, 0]}}", "hound_eye"},
        {MAN "'materials': {'tooth': {'iris': ^0.3}}", "no eye is made of"},
        {MAN "'profiles': {^'barb': {'like': 'spike'}}", "no piece, claw or tooth"},
        {BALL "'pieces': {'a': {}}, 'profiles': {'spike': {'length': ^2}}", "for teeth"},
        {MAN "'flesh': {'belly': {'size': ^2}}", "raise anatomy.fat"},
        {BALL "'flesh': {^'core': {'size': 0.2}}", "clear of the skin"},
        {BALL "'flesh': {'a': {'offset': [1, 0, 0], 'taper': ^0.5}}", "only a capsule"},
        {BALL "'flesh': {'a': {'offset': [0, 0, 1], 'side': ^'left'}}", "midline"},
        {MAN "'head': {'flesh': {'nose': {'along': ^1}}}", "use offset"},
        {BALL "'pieces': {'a': {'layout': ^'row', 'spread': 5}}", "pieces.a.layout and spread have no effect"},
        {"'spine': {'Hips': {'curve': ^[20, 0, 0]}}", "only a split bone"},
        {"'extends': 'spider', 'head': {'eyes': {'outer': {'slant': ^20}}}", "no lids or brow"},
        {MAN "'limbs': {'arm': {'foot': ^'hoof'}}", "only a leg"},
        {MAN "'limbs': {'leg': {'bones': {'Foot': {'roll': ^20}}}}", "sole down"},
        {"'extends': 'serpent', 'limbs': {'tail': {^'claws': {}}}", "no digits"},
        {BALL "'skin': {'layers': {'a': {'tint': 2, 'cover': ^0.2}}}", "plain"},
        {BALL "'skin': {'layers': {^'a': {'pattern': 'spots'}}}", "changes nothing"},
        {BALL "'skin': {'layers': {^'a': {'tint': 2, 'where': 'membrane'}}}", "another mask"},
        {"'extends': 'quadruped', 'skin': {'layers': {'nose': {'tint': 2}}}, 'head': {'layers': {^'nose': {'shade': "
         "1}}}",
         "painted instead"},
        {MAN "'skin': {'accent': ^[1, 0, 0]}", "no layer paints with it"},
        {BALL "'seed': ^7", "to vary"},
        {MAN "'motion': {'jaw': 'head'}, 'head': {^'mouth': {'gape': 20}}", "to keep the head"},
        {MAN "'motion': {'clips': {'hit': {'start': ^1}}}", "glTF"},
        {"'balls': {'a': {'at': [0, 1, 0], 'size': 0.2, 'mark': 'head', 'mirror': ^true},"
         "'b': {'at': [0, 0.8, 0], 'size': 0.2, 'parent': 'a'}}",
         "midline"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        require_warning(ctx, true, cases[i][0], "key.no_effect", cases[i][1]);
}

static void a_key_that_no_clip_reads_is_reported(context *ctx)
{
    static const char *const cases[][2] = {
        {"'clips': {" ONLY_WALK ", 'walk': {'use': 'hit', 'stride': ^0.5}}", "no gait"},
        {"'clips': {" ONLY_WALK ", 'walk': {'target': ^[0, 1, 0.3]}}", "no arm reaches"},
        {"'clips': {" ONLY_WALK "}, 'stance': {'arm.place': ^[0, 0.1, 0]}", "needs a leg"},
        {"'clips': {" ONLY_WALK "}, 'stance': {'tail.turn': ^[9, 0, 0]}", "no such limb"},
        {"'clips': null, 'manner': ^'hulk'", "no clips"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        require_warning(ctx, false, text_format(ctx, WALKER "'motion': {%s}", cases[i][0]), "key.no_effect",
                        cases[i][1]);
}

static void clip_and_manner_files_are_held_to_the_same(context *ctx)
{
    static const char *const cases[][3] = {{"'clips': {'walk': 'side.jsonc', " ONLY_WALK "}",
                                            "'extends': 'walk', 'gait': {'pair_delay': ^0.1}", "one pair of legs"},
                                           {"'clips': {'walk': {'seconds': 1}, " ONLY_WALK "}, 'manner': 'side.jsonc'",
                                            "'tempo': ^2, 'sway': 2", "no length set"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        write_beside(ctx, "side.jsonc", cases[i][1]);
        built result = build_members(ctx, (sinew_options){0}, text_format(ctx, WALKER "'motion': {%s}", cases[i][0]));
        require_warning_in(&result, "side.jsonc", cases[i][1], "key.no_effect", cases[i][2]);
    }
}

static void a_value_that_is_capped_is_reported(context *ctx)
{
    static const char *const cases[][2] = {
        {WALKER "'motion': {'clips': {" ONLY_WALK ", 'walk': {'stride': ^2}}}", "reach no further"},
        {WALKER "'motion': {'clips': {" ONLY_WALK "}, 'stance': {'jaw': ^30}}", "0 to 1"},
        {BALL "'flesh': {'a': {'offset': [0, 0, 1], 'size': 0.2, 'relief': ^0.4}}", "too steep"},
        {WALKER "'flesh': {'a': {'offset': [0, 0, 1], 'size': ^[0.005, 0.5, 0.5]}}", "so thin"},
        {BALL "'flesh': {'a': {'offset': [0, 0, 1], 'shape': 'ball', 'size': ^[0.5, 1, 1]}}", "only the first"},
        {BALL "'anatomy': {'age': 1, 'posture': ^-1}", "use -0.45 or more"},
        {"'extends': 'person', 'head': {'mouth': {'upper_teeth': {'size': ^4, 'count': 16}}}", "has room for"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        require_warning(ctx, false, cases[i][0], "key.capped", cases[i][1]);
}

static void a_value_that_works_through_a_likeness_is_not_reported(context *ctx)
{
    require_no_warning(ctx, BALL "'materials': {'model': {'rings': 1}, 'used': {'like': 'model'}},"
                                 "'pieces': {'a': {'material': 'used'}}");
    require_no_warning(ctx, BALL "'flesh': {'a': {'offset': [1, 0, 0], 'shape': 'capsule', 'taper': 0.5},"
                                 "'b': {'like': 'a', 'shape': 'box', 'blend': 1}, 'c': {'like': 'a', 'taper': null}}");
}

static void a_key_that_switches_a_plan_s_part_off_is_not_reported(context *ctx)
{
    require_no_warning(ctx, "'extends': 'quadruped', 'head': {'mouth': {'upper_teeth': {'count': 0}},"
                            "'flesh': {'cheek': {'tissue': 'fat'}}, 'layers': {'nose': {'strength': 0}}}");
}

static void a_shared_file_is_reported_only_for_what_no_creature_could_use(context *ctx)
{
    const char *faulty = "'materials': {'claw': {'rings': 1}}, 'flesh': {'a': {'offset': [1, 0, 0], 'lift': ^1}}";
    write_beside(ctx, "family.jsonc", faulty);
    built result = build_members(ctx, (sinew_options){.draft = true}, BALL "'extends': 'family.jsonc'");
    require_warning_in(&result, "family.jsonc", faulty, "key.no_effect", "on_skin");
    write_beside(ctx, "family.jsonc", "'flesh': {'a': {'offset': [1, 0, 0], 'shape': 'box', 'rounding': 0.2}}");
    require_no_warning(ctx, BALL "'extends': 'family.jsonc', 'flesh': {'a': {'shape': 'ball'}}");
}

static void each_override_is_judged_by_itself(context *ctx)
{
    const char *const sets[] = {"materials.eye.iris=0.7", "materials.tooth.iris=0.7"};
    built result = build_members(ctx, (sinew_options){.draft = true, .sets = sets, .set_count = 2}, MAN);
    assert_int_equal(count_key_warnings(&result, false), 1);
    assert_contains(require_finding(&result, "key.no_effect").message, "materials.tooth.iris has no effect");
}

static void a_chosen_head_that_a_socket_replaces_is_reported_and_the_plan_s_is_not(context *ctx)
{
    require_warning(ctx, true, "'extends': ['humanoid', ^'hound'], 'motion': {'jaw': 'head'}", "head.left_out",
                    "set motion.jaw to \"own\" to keep it");
    write_beside(ctx, "dog.jsonc", "'extends': 'hound'");
    require_warning(ctx, true, "'extends': [^'dog.jsonc', 'humanoid'], 'motion': {'jaw': 'head'}", "head.left_out",
                    "extends only \"dog.jsonc\"");
    require_no_warning(ctx, MAN "'motion': {'jaw': 'head'}");
}

static void the_examples_and_starters_have_no_such_key(context *ctx)
{
    glob_t found;
    assert_int_equal(glob("examples/*.jsonc", 0, NULL, &found), 0);
    assert_int_equal(glob("library/starters/*.jsonc", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        built result = build_with(ctx, (sinew_options){.path = found.gl_pathv[i], .texture = 64});
        require_quiet(&result);
    }
    globfree(&found);
}

static void random_creatures_have_no_such_key(context *ctx)
{
    enum { DRAFTS = 120, WHOLE_BUILDS = 10 };
    for (uint32_t seed = 1; seed <= DRAFTS; seed++) {
        bytes text = built_from(ctx, sinew_random(seed, NULL, NULL)).text;
        built result = build_with(ctx, (sinew_options){.path = text_format(ctx, "seed_%u.jsonc", seed),
                                                       .data = text.data,
                                                       .data_size = text.size,
                                                       .texture = 64,
                                                       .draft = seed > WHOLE_BUILDS});
        require_quiet(&result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_key_that_the_body_or_its_paint_does_not_read_is_reported),
        TEST(a_key_that_no_clip_reads_is_reported),
        TEST(clip_and_manner_files_are_held_to_the_same),
        TEST(a_value_that_is_capped_is_reported),
        TEST(a_value_that_works_through_a_likeness_is_not_reported),
        TEST(a_key_that_switches_a_plan_s_part_off_is_not_reported),
        TEST(a_shared_file_is_reported_only_for_what_no_creature_could_use),
        TEST(each_override_is_judged_by_itself),
        TEST(a_chosen_head_that_a_socket_replaces_is_reported_and_the_plan_s_is_not),
        TEST(the_examples_and_starters_have_no_such_key),
        TEST(random_creatures_have_no_such_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
