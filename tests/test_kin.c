/* Clips on bodies that they were not made for, and clips that are written in the creature file. */
#include "support/specimen.h"

#define BALL "'spine': {'Hips': {'length': 0.2, 'radius': 0.2}}, 'budget': {'triangles': 400}, "
#define SMALL "'budget': {'triangles': 3000}, 'head': {'mouth': null, 'eyes': null}, "
#define NO_OTHERS "'walk': null, 'run': null, 'attack': null, 'hit': null, 'death': null"
#define NOD "'waves': {'hips.turn': [[1, 0, 0, 20, 0]]}"

static built draft(context *ctx, const char *plan, const char *clips)
{
    built result = build_members(ctx, (sinew_options){.draft = true},
                                 text_format(ctx, "'extends': '%s', 'motion': {'clips': {%s}}", plan, clips));
    require_status(&result, SINEW_OK);
    return result;
}

/* The members with `clip` in place of their @. */
static specimen build_with_clip(context *ctx, const char *members, const char *clip)
{
    const char *mark = strchr(members, '@');
    return specimen_build(ctx, "%.*s%s%s", (int)(mark - members), members, clip, mark + 1);
}

static void a_clip_for_another_body_plays_its_nearest_kin(context *ctx)
{
    static const char *const cases[][3] = {{"blob", "'walk': 'hop'", "walk plays \"heave\""},
                                           {"serpent", "'run': 'gallop'", "run plays \"slither\""},
                                           {"fish", "'walk': 'tripod'", "walk plays \"swim\""},
                                           {"fish", "'attack': 'slam'", "attack plays \"surge\""},
                                           {"humanoid", "'walk': 'heave'", "walk plays \"walk\""},
                                           {"humanoid", "'fly': 'fly'", "fly plays \"run\""},
                                           {"quadruped", "'swim': 'swim'", "swim plays \"kick\""},
                                           {"quadruped", "'attack': 'swipe'", "attack plays \"bite\""},
                                           {"hexapod", "'death': 'death_adrift'", "death plays \"death_curl\""},
                                           {"serpent", "'death': 'death_adrift'", "death plays \"death_uncoil\""},
                                           {"bird", "'idle': 'fly'", "\"walk\" in its place"},
                                           {"blob", "'go': {'frames': 20, 'gait': {}}", "go plays \"heave\""}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        built result = draft(ctx, cases[i][0], cases[i][1]);
        sinew_finding told = require_finding(&result, "clip.kin");
        assert_int_equal(told.severity, SINEW_SEVERITY_WARNING);
        assert_contains(told.message, cases[i][2]);
    }
}

static void a_plan_plays_its_own_clips_without_a_word(context *ctx)
{
    static const char *const plans[] = {"arachnid", "bird",     "blob",      "fish",
                                        "hexapod",  "humanoid", "quadruped", "serpent"};
    for (uint32_t i = 0; i < COUNT_OF(plans); i++)
        assert_int_equal(draft(ctx, plans[i], "").finding_count, 0);
}

static void kin_moves_just_as_it_does_when_named_and_a_borrowed_run_is_quicker(context *ctx)
{
    const char *members = BALL "'motion': {'clips': {'walk': '@', 'run': 'run'}}";
    specimen asked = build_with_clip(ctx, members, "walk"), named = build_with_clip(ctx, members, "heave");
    assert_true(same_bytes(asked.built.glb, named.built.glb));
    assert_true(1.4 * specimen_last_frame(&asked, "run") < specimen_last_frame(&asked, "walk"));
}

static void a_swimmer_may_call_its_swim_a_walk(context *ctx)
{
    built result = build_members(ctx, (sinew_options){0}, "'extends': 'fish', 'motion': {'clips': {'walk': 'swim'}}");
    require_status(&result, SINEW_OK);
    assert_int_equal(result.finding_count, 0);
}

static void a_clip_that_needs_a_mode_and_has_no_kin_is_refused(context *ctx)
{
    require_refusal(ctx, BALL "'motion': {'clips': {^'dig': {'frames': 9, 'needs': 'dig'}}}", "clip.needs_limb",
                    "otherwise");
}

static void a_clip_in_the_creature_file_plays_as_one_in_a_file_of_its_own(context *ctx)
{
    write_beside(ctx, "idle.jsonc", "'frames': 24, 'loop': true, " NOD);
    /* The plan names an idle too, of which nothing may be left. */
    const char *members =
        "'extends': 'quadruped', " SMALL "'motion': {'clips': {" NO_OTHERS ", 'trot': null, 'idle': @}}";
    specimen apart = build_with_clip(ctx, members, "'idle.jsonc'");
    specimen within = build_with_clip(ctx, members, "{'frames': 24, 'loop': true, " NOD "}");
    assert_true(same_bytes(apart.built.glb, within.built.glb));
    assert_null(find_finding(&within.built, "key.no_effect"));
}

static void a_clip_with_no_frames_of_its_own_varies_the_one_that_is_named(context *ctx)
{
    write_beside(ctx, "idle.jsonc", "'extends': 'wheeze', " NOD);
    const char *members = BALL "'motion': {'clips': {'idle': @}}";
    bytes varied = build_with_clip(ctx, members, "{'use': 'wheeze', " NOD "}").built.glb;
    assert_true(same_bytes(varied, build_with_clip(ctx, members, "'idle.jsonc'").built.glb));
    assert_false(same_bytes(varied, build_with_clip(ctx, members, "'wheeze'").built.glb));
}

static void a_fault_in_such_a_clip_is_reported_where_it_is(context *ctx)
{
    static const char *const cases[][3] = {
        {"'frames': 9, ^'wave': {}", "key.unknown", "did you mean \"waves\""},
        {"'frames': 9, 'keys': {^'hips.trun': [[0, 0, 0, 0]]}", "name.unknown", "hips.turn"},
        {"'frames': 9, 'keys': {'hips.turn': [[0, 0, 0, 0], ^[12, 9, 0, 0]]}", "clip.key_range", "9"},
        {"'frames': 9, 'upright': ^1", "value.type", "true or false"},
        {"^'extends': 'wheeze'", "key.unknown", "\"use\""},
        {"'file': 'a.glb', ^'hold': {}", "key.conflict", "layers"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        require_refusal(ctx, text_format(ctx, BALL "'motion': {'clips': {'stun': {%s}}}", cases[i][0]), cases[i][1],
                        cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_clip_for_another_body_plays_its_nearest_kin),
        TEST(a_plan_plays_its_own_clips_without_a_word),
        TEST(kin_moves_just_as_it_does_when_named_and_a_borrowed_run_is_quicker),
        TEST(a_swimmer_may_call_its_swim_a_walk),
        TEST(a_clip_that_needs_a_mode_and_has_no_kin_is_refused),
        TEST(a_clip_in_the_creature_file_plays_as_one_in_a_file_of_its_own),
        TEST(a_clip_with_no_frames_of_its_own_varies_the_one_that_is_named),
        TEST(a_fault_in_such_a_clip_is_reported_where_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
