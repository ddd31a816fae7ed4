/* The examples that a user learns from: they stay short and general, and each moves as its kind does. */
#include "compile/read/document.h"
#include "support/program.h"
#include "support/specimen.h"

static const char *const short_examples[] = {"centaur", "troll",    "crab",  "shark",
                                             "frog",    "minotaur", "slime", "kitten"};

static const char *path_of(context *ctx, const char *name)
{
    return text_format(ctx, "examples/%s.jsonc", name);
}

static specimen example(context *ctx, const char *name)
{
    built result = build_with(ctx, (sinew_options){.path = path_of(ctx, name), .texture = 256});
    require_status(&result, SINEW_OK);
    specimen made = specimen_from(ctx, result);
    static const char *const clips[] = {"idle", "attack", "hit", "death"};
    for (uint32_t i = 0; i < COUNT_OF(clips); i++)
        assert_true(specimen_clip(&made, clips[i])->end > 0);
    return made;
}

static vec3 whole_travel(const specimen *of, const char *clip)
{
    const json *travel = json_get(specimen_clip(of, clip)->extras, "travel");
    assert_non_null(travel);
    const json *last = travel->items[travel->count - 1].items;
    return v3((float)last[1].number, (float)last[2].number, (float)last[3].number);
}

static bounds skin_bounds(context *ctx, const specimen *of, const char *clip, uint32_t frame)
{
    mesh skin = specimen_deform(ctx, of, &of->skin, specimen_pose(ctx, of, clip, (float)frame));
    return bounds_of(skin.positions, skin.vertex_count);
}

/* The least and the greatest distance between two joints in a clip. */
static vec2 span_between(context *ctx, const specimen *of, const char *one, const char *other, const char *clip)
{
    vec2 span = {FAR, 0};
    for (uint32_t f = 0; f <= specimen_last_frame(of, clip); f++) {
        const affine *pose = specimen_pose(ctx, of, clip, (float)f);
        float apart = v3_distance(pose[specimen_node(of, one)].origin, pose[specimen_node(of, other)].origin);
        span = (vec2){lesser(span.x, apart), greater(span.y, apart)};
    }
    return span;
}

static void each_is_under_60_lines_of_at_most_120_columns(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(short_examples); i++) {
        uint32_t lines = 0;
        for (const char *line = (const char *)read_file(ctx, path_of(ctx, short_examples[i])).data; *line; lines++) {
            size_t width = strcspn(line, "\n");
            assert_between(width, 0, 120);
            line += width + (line[width] != 0);
        }
        assert_between(lines, 10, 59);
    }
}

/* Away from the examples' folder, a path to another file would not be found. */
static void each_extends_only_the_library_and_waives_nothing(context *ctx)
{
    for (uint32_t i = 0; i < COUNT_OF(short_examples); i++) {
        const char *path =
            write_file(ctx, temporary_folder(ctx), "alone.jsonc", read_file(ctx, path_of(ctx, short_examples[i])));
        documents open = {.ctx = ctx, .borrowed = NEW(ctx, borrowings, 1)};
        json whole = document_load(&open, path, NOWHERE, SHELF_CREATURES);
        assert_null(json_get(&whole, "checks"));
        assert_false(document_is_built_in(ctx, short_examples[i], SHELF_CREATURES));
    }
}

static void the_crab_walks_sideways_and_its_pincers_open(context *ctx)
{
    specimen crab = example(ctx, "crab");
    vec3 travel = whole_travel(&crab, "walk");
    assert_between(travel.x, 0.2, 2);
    assert_near(travel.z, 0, 0.01);
    vec2 gape = span_between(ctx, &crab, "LeftFingerDistal", "LeftThumbDistal", "attack");
    assert_between(gape.y / gape.x, 1.5, 10);
}

static void the_frog_leaves_the_ground_and_swims_by_straightening_its_legs(context *ctx)
{
    specimen frog = example(ctx, "frog");
    float highest = 0;
    for (uint32_t f = 0; f < specimen_last_frame(&frog, "walk"); f += 2)
        highest = greater(highest, skin_bounds(ctx, &frog, "walk", f).low.y);
    assert_between(highest, 0.15, 1);
    assert_between(whole_travel(&frog, "walk").z, 0.7, 4);
    assert_between(whole_travel(&frog, "swim").z, 0.5, 4);
    float sitting = span_between(ctx, &frog, "LeftUpperLeg", "LeftFoot", "idle").y;
    assert_between(span_between(ctx, &frog, "LeftUpperLeg", "LeftFoot", "swim").y / sitting, 1.8, 6);
}

static affine at_the_end(context *ctx, const specimen *of, const char *bone)
{
    return specimen_pose(ctx, of, "death", (float)specimen_last_frame(of, "death"))[specimen_node(of, bone)];
}

static specimen from_text(context *ctx, const char *text)
{
    const char *path =
        write_file(ctx, temporary_folder(ctx), "body.jsonc", (bytes){(const uint8_t *)text, strlen(text)});
    built result = build_with(ctx, (sinew_options){.path = path, .texture = 256});
    require_status(&result, SINEW_OK);
    return specimen_from(ctx, result);
}

static void a_dead_serpent_lies_flat_and_belly_up_and_a_dead_blob_sags_on_its_base(context *ctx)
{
    specimen serpent = example(ctx, "serpent"), blob = from_text(ctx, "{\"sinew\": 1, \"extends\": \"blob\"}");
    assert_between(at_the_end(ctx, &serpent, "Chest3").z.y, 0.5, 1.001);
    vec3 size = bounds_size(skin_bounds(ctx, &serpent, "death", specimen_last_frame(&serpent, "death")));
    assert_between(size.y, 0.05, 0.45);
    assert_between(size.x, 0.5, 2);
    assert_between(at_the_end(ctx, &blob, "Hips").y.y, 0.85, 1.001);
    assert_between(at_the_end(ctx, &blob, "Spine").y.y, 0, 0.75);
}

static void a_body_that_keels_over_on_two_legs_lays_the_upper_one_down(context *ctx)
{
    specimen biped = from_text(ctx, "{\"sinew\": 1, \"extends\": \"bird\", \"limbs\": {\"wing\": null}, \"motion\": "
                                    "{\"clips\": {\"death\": \"death_keel\", \"fly\": null, \"take_off\": null, "
                                    "\"land\": null}}}");
    float hip = at_the_end(ctx, &biped, "LeftUpperLeg").origin.y;
    assert_between(at_the_end(ctx, &biped, "LeftToes").origin.y / hip, 0, 0.7);
}

static void the_centaur_rears_for_its_blow_and_the_dead_crab_drops_its_claws(context *ctx)
{
    specimen centaur = example(ctx, "centaur"), crab = example(ctx, "crab");
    float middle = (float)specimen_last_frame(&centaur, "attack") * 0.45f;
    assert_between(specimen_joint(ctx, &centaur, "LeftFrontToes", "attack", middle).y, 0.5, 1.5);
    assert_between(specimen_joint(ctx, &centaur, "LeftToes", "attack", middle).y, 0, 0.2);
    assert_between(at_the_end(ctx, &crab, "LeftHand").origin.y, 0, 0.2);
}

static void the_centaur_gallops_on_four_hooves_with_its_torso_upright(context *ctx)
{
    specimen centaur = example(ctx, "centaur");
    assert_between(span_between(ctx, &centaur, "LeftToes", "LeftFrontToes", "idle").x, 0.7, 1.5);
    assert_between(number_at(ctx, specimen_clip(&centaur, "run")->extras, "speed"), 4, 15);
    for (uint32_t f = 0; f < specimen_last_frame(&centaur, "run"); f++) {
        const affine *pose = specimen_pose(ctx, &centaur, "run", (float)f);
        assert_between(pose[specimen_node(&centaur, "Chest")].y.y, 0.8, 1.001);
        assert_between(pose[specimen_node(&centaur, "Barrel")].y.z, 0.8, 1.001);
    }
}

static void the_shark_swims_by_its_tail_with_its_head_steady(context *ctx)
{
    specimen shark = example(ctx, "shark");
    float tail = 0, head = 0;
    for (uint32_t f = 0; f < specimen_last_frame(&shark, "swim"); f++) {
        tail = greater(tail, fabsf(specimen_joint(ctx, &shark, "TailFin", "swim", (float)f).x));
        head = greater(head, fabsf(specimen_joint(ctx, &shark, "Head", "swim", (float)f).x));
    }
    assert_between(tail, greater(0.15f, 2 * head), 1.5);
    assert_between(number_at(ctx, specimen_clip(&shark, "swim")->extras, "speed"), 0.7, 8);
}

static void the_troll_stoops_and_its_hands_hang_to_its_knees(context *ctx)
{
    specimen troll = example(ctx, "troll");
    assert_true(specimen_joint(ctx, &troll, "LeftMiddleDistal", "idle", 0).y <
                specimen_joint(ctx, &troll, "LeftLowerLeg", "idle", 0).y + 0.1f);
    assert_between(specimen_joint(ctx, &troll, "Head", "idle", 0).z - specimen_joint(ctx, &troll, "Hips", "idle", 0).z,
                   0.4, 1.2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_is_under_60_lines_of_at_most_120_columns),
        TEST(each_extends_only_the_library_and_waives_nothing),
        TEST(the_crab_walks_sideways_and_its_pincers_open),
        TEST(the_frog_leaves_the_ground_and_swims_by_straightening_its_legs),
        TEST(a_dead_serpent_lies_flat_and_belly_up_and_a_dead_blob_sags_on_its_base),
        TEST(a_body_that_keels_over_on_two_legs_lays_the_upper_one_down),
        TEST(the_centaur_rears_for_its_blow_and_the_dead_crab_drops_its_claws),
        TEST(the_centaur_gallops_on_four_hooves_with_its_torso_upright),
        TEST(the_shark_swims_by_its_tail_with_its_head_steady),
        TEST(the_troll_stoops_and_its_hands_hang_to_its_knees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
