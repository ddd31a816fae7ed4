/* What a message says to write must work when it is written. */
#include "base/file.h"
#include "support/program.h"
#include "support/specimen.h"

#define BALL "'spine': {'Hips': {'length': 0.2, 'radius': 0.2}}, "
#define SMALL_MAN "'extends': 'humanoid', 'budget': {'triangles': 2400}, "
#define NO_OTHERS "'idle': null, 'run': null, 'attack': null, 'hit': null"

/* The members with `value` in place of their @. */
static const char *filled(context *ctx, const char *members, const char *value)
{
    const char *mark = strchr(members, '@');
    return text_format(ctx, "%.*s%s%s", (int)(mark - members), members, value, mark + 1);
}

static const char *advice_for(context *ctx, const char *members, const char *code)
{
    built result = build_members(ctx, (sinew_options){0}, members);
    return require_finding(&result, code).message;
}

/* What follows the last `lead` in a message, up to one of the characters in `ends`. */
static const char *words_after(context *ctx, const char *message, const char *lead, const char *ends)
{
    assert_contains(message, lead);
    const char *start = strstr(message, lead);
    while (strstr(start + 1, lead))
        start = strstr(start + 1, lead);
    start += strlen(lead);
    return text_copy(ctx, start, strcspn(start, ends));
}

/* These files are too brief to have clips, which is no fault of the advice. */
static void require_clean(context *ctx, const char *members)
{
    built result = build_members(ctx, (sinew_options){0}, members);
    for (const sinew_finding *each = result.findings; each < result.findings + result.finding_count; each++)
        if ((each->severity < SINEW_SEVERITY_WARNING && !text_equal(each->code, "clip.none")) ||
            text_starts_with(each->code, "key."))
            fail_msg("%s\ngives: %s", members, each->message);
}

static void a_number_that_a_message_offers_works(context *ctx)
{
    static const struct {
        const char *members, *wrong, *code, *leads[2];
    } cases[] = {
        {BALL "'pieces': {'a': {}}, 'seed': @", "-1", "value.range", {"use ", " to "}},
        {"'extends': 'person', 'head': {'mouth': {'hinge_depth': @}}", "1", "mouth.hinge", {"use ", " to "}},
        {"'extends': 'lizard', 'head': {'mouth': {'opening_depth': @}}", "1", "mouth.opening", {"such as ", " to "}},
        {"'extends': 'person', 'head': {'mouth': {'opening_depth': @}}", "0.074", "key.capped", {" to "}},
        {"'head': {'mouth': {'upper_teeth': {'count': @}}}", "200", "mouth.teeth", {" to "}},
        {BALL "'flesh': {'a': {'offset': [0, 0, 1], 'size': 0.2, 'relief': @}}", "-0.4", "key.capped", {"use "}},
        {BALL "'anatomy': {'age': 0.73, 'posture': @}", "-1", "key.capped", {"use "}},
        {SMALL_MAN "'motion': {'clips': {" NO_OTHERS ", 'death': null, 'walk': {'stride': @}}}",
         "2",
         "key.capped",
         {"use "}}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const char *message = advice_for(ctx, filled(ctx, cases[i].members, cases[i].wrong), cases[i].code);
        for (uint32_t n = 0; n < COUNT_OF(cases[i].leads) && cases[i].leads[n]; n++)
            require_clean(ctx, filled(ctx, cases[i].members, words_after(ctx, message, cases[i].leads[n], " ,")));
    }
}

/* The second body's coarsest meshes fail a check. */
static void the_triangle_budget_that_is_offered_builds_and_is_not_called_the_least(context *ctx)
{
    static const char *const bodies[] = {"'extends': 'humanoid', 'pieces': {'a': {'on': 'Chest', 'count': 9}}",
                                         "'extends': 'crab.jsonc'"};
    write_file(ctx, path_beside(ctx, write_beside(ctx, "crab.jsonc", ""), "."), "crab.jsonc",
               read_file(ctx, "examples/crab.jsonc"));
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        const char *members = text_format(ctx, "%s, 'budget': {'triangles': @}", bodies[i]);
        const char *message = advice_for(ctx, filled(ctx, members, "500"), "budget.triangles");
        built result =
            build_members(ctx, (sinew_options){0}, filled(ctx, members, words_after(ctx, message, "allow ", ", ")));
        require_status(&result, SINEW_OK);
        assert_null(strstr(message, "or more"));
    }
}

static void the_bone_budget_offers_only_what_is_left_to_try(context *ctx)
{
    const char *man = "'extends': 'humanoid', 'motion': {'clips': null}, 'budget': {'triangles': 2400, 'bones': 50}";
    assert_contains(advice_for(ctx, man, "budget.bones"), "set rig.helpers to false");
    require_clean(ctx, text_format(ctx, "%s, 'rig': {'helpers': false}", man));
    const char *message =
        advice_for(ctx,
                   "'budget': {'bones': 255}, 'spine': {'Hips': {}, 'A': {'split': 48}, 'B': {'split': 48},"
                   "'C': {'split': 48}, 'D': {'split': 48}, 'E': {'split': 48}, 'F': {'split': 48}}",
                   "budget.bones");
    assert_null(strstr(message, "raise"));
    assert_null(strstr(message, "helpers"));
}

static void every_channel_that_is_offered_moves_the_body(context *ctx)
{
    static const char *const wrong[] = {"hips.scale", "arm.scale",  "tail.scale", "arms.raise",
                                        "legs.raise", "Spine.spin", "chest",      "wing.flap"};
    const char *members = SMALL_MAN "'motion': {'stance': {'@': 0.5}, 'clips': {" NO_OTHERS ", 'death': null}}";
    for (uint32_t i = 0; i < COUNT_OF(wrong); i++) {
        const char *message = advice_for(ctx, filled(ctx, members, wrong[i]), "name.unknown");
        const char *offered = strstr(message, "did you mean") ? words_after(ctx, message, "did you mean \"", "\"")
                                                              : words_after(ctx, message, "use one of: ", ",");
        built result = build_members(ctx, (sinew_options){0}, filled(ctx, members, offered));
        if (result.status > SINEW_CHECK_FAILED || find_finding(&result, "key.no_effect"))
            fail_msg("%s is offered for %s, and does not work", offered, wrong[i]);
    }
}

static void a_wrong_contact_gets_one_piece_of_advice_that_works(context *ctx)
{
    const char *members = SMALL_MAN "'motion': {'clips': {" NO_OTHERS ", 'death': {'use': '@', 'contact': 'end'}}}";
    built result = build_members(ctx, (sinew_options){0}, filled(ctx, members, "hit"));
    const char *mend = words_after(ctx, require_finding(&result, "clip.contact").message, "; ", "");
    assert_string_equal(mend, "play a clip whose own contact is \"end\" instead");
    assert_string_equal(words_after(ctx, require_finding(&result, "key.no_effect").message, "; ", ""), mend);
    require_clean(ctx, filled(ctx, members, "death_side"));
}

static void the_frames_offered_for_a_leap_fit_its_clip(context *ctx)
{
    const char *members = SMALL_MAN "'motion': {'clips': {" NO_OTHERS ", 'death': null, 'hop': 'hop.jsonc'}}";
    const char *clip = "'frames': 20, 'contact': 'steps', 'leap': {'length': 0.5, @}";
    write_beside(ctx, "hop.jsonc", filled(ctx, clip, ""));
    const char *message = advice_for(ctx, members, "clip.key_order");
    write_beside(ctx, "hop.jsonc",
                 filled(ctx, clip,
                        text_format(ctx, "'launch': %s], 'landing': %s", words_after(ctx, message, "as in ", "]"),
                                    words_after(ctx, message, " and ", ""))));
    assert_int_not_equal(build_members(ctx, (sinew_options){0}, members).status, SINEW_BAD_INPUT);
}

static void advice_in_words_works(context *ctx)
{
    static const struct {
        const char *members, *wrong, *code, *words, *right;
    } cases[] = {
        {"@", "", "body.empty", "write a spine", BALL},
        {BALL "'motion': {'jaw': 'head'}, @", "", "head.missing", "add \"head\": {}", "'head': {}"},
        {"'extends': @", "['humanoid', 'hound'], 'motion': {'jaw': 'head', 'clips': null}", "head.left_out",
         "extends only \"hound\"", "'hound'"},
        {BALL "'flesh': {'a': {'offset': [1, 0, 0], 'tissue': '@'}}", "fat", "key.no_effect", "\"plain\"", "plain"},
        {BALL "'extends': 'meat', 'skin': {'layers': {'flush': null, @}}", "", "name.unknown",
         "\"patches\" is like it; write null for that too", "'patches': null"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(advice_for(ctx, filled(ctx, cases[i].members, cases[i].wrong), cases[i].code), cases[i].words);
        require_clean(ctx, filled(ctx, cases[i].members, cases[i].right));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_number_that_a_message_offers_works),
        TEST(the_triangle_budget_that_is_offered_builds_and_is_not_called_the_least),
        TEST(the_bone_budget_offers_only_what_is_left_to_try),
        TEST(every_channel_that_is_offered_moves_the_body),
        TEST(a_wrong_contact_gets_one_piece_of_advice_that_works),
        TEST(the_frames_offered_for_a_leap_fit_its_clip),
        TEST(advice_in_words_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
