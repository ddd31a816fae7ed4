/* FBX curves, stacks and layers. Each file is read as text and in every binary form. */
#include "io/fbx.h"
#include "support/fbx_files.h"

enum { FLAT_BESIDE_EQUAL = 0x1000, TIME_INDEPENDENT = 0x2000, NO_OVERSHOOT = 0x4000 };

#define ADDS P("BlendMode", "0")
#define REPLACES P("BlendMode", "1")
#define MIXES P("BlendMode", "2")
#define HALF P("Weight", "50")
#define BY_CHANNEL P("RotationAccumulationMode", "1") P("ScaleAccumulationMode", "1")

typedef struct rig {
    fbx_draft file;
    uint32_t bone, stack, base;
} rig;

static rig make_rig(context *ctx, double start, double stop)
{
    rig made = {{ctx}};
    made.bone = draft_bone(&made.file, "bone", 0, P("Lcl Translation", "0,7,0"));
    made.stack = draft_stack(&made.file, "act", start, stop);
    made.base = draft_layer(&made.file, made.stack, NULL);
    return made;
}

static void slide(rig *on, uint32_t layer, const drafted_key *keys, uint32_t count, const char *records)
{
    draft_curve(&on->file, draft_curve_node(&on->file, layer, on->bone, "Lcl Translation", NULL), "d|X", keys, count,
                records);
}

static const scene *read_rig(const rig *of)
{
    return read_in_every_form(of->file.ctx, draft_text(&of->file));
}

static const scene *sliding(context *ctx, const drafted_key *keys, uint32_t count)
{
    rig made = make_rig(ctx, 0, 10);
    slide(&made, made.base, keys, count, NULL);
    return read_rig(&made);
}

#define assert_x(read, seconds, wanted) assert_at(world_at(ctx, read, "bone", seconds).origin, wanted, 7, 0)

static void held_keys_jump_at_their_end_or_at_their_start(context *ctx)
{
    const scene *read = sliding(ctx, KEYS({0, 1, HOLD}, {1, 2, HOLD_NEXT}, {2, 3, LINEAR}, {3, 5}, {3, 9}, {4, 9}));
    const float wanted[][2] = {{0, 1}, {0.999f, 1}, {1, 2}, {1.001f, 3}, {2, 3}, {2.5f, 4}, {2.9999f, 5}, {3, 9}};
    for (uint32_t i = 0; i < COUNT_OF(wanted); i++)
        assert_x(read, wanted[i][0], wanted[i][1]);
}

/* Halfway, a cubic lies above its chord by an eighth of its seconds times the slope out less the slope in. */
static void given_tangents_are_followed_and_may_be_broken(context *ctx)
{
    const scene *read = sliding(ctx, KEYS({0, 0, USER, {3, -1}}, {2, 2, USER | 0x800, {4, 0}}, {3, 2}));
    assert_x(read, 1, 2);
    assert_x(read, 2.5f, 2.5f);
}

static void weighted_tangents_bend_time(context *ctx)
{
    const scene *read = sliding(ctx, KEYS({0, 0, USER, {1, 0}, 0.9f, 0.1f}, {2, 1}));
    for (uint32_t i = 1; i < 8; i++) {
        float u = (float)i / 8, early = 3 * u * square(1 - u), late = 3 * u * u * (1 - u);
        assert_x(read, 1.8f * early + 1.8f * late + 2 * u * u * u, 1.8f * early + late + u * u * u);
    }
}

/* The chords' slopes are 1 and then that given, and both ends are flat. */
static void require_slopes(context *ctx, uint32_t flags, const float *numbers, float onward, float in, float out)
{
    const scene *read =
        sliding(ctx, KEYS({0, 0, USER, {0, -numbers[0]}}, {1, 1, flags, {numbers[0], numbers[1], numbers[2]}},
                          {3, 1 + 2 * onward, USER}));
    assert_x(read, 0.5f, 0.5f - in / 8);
    assert_x(read, 2, 1 + onward + out / 4);
}

static void automatic_tangents_are_worked_out_from_the_neighbours(context *ctx)
{
    const float plain[3] = {0};
    require_slopes(ctx, AUTO | TIME_INDEPENDENT, plain, 4, 3, 3);
    require_slopes(ctx, AUTO, plain, 4, 2.5f, 2.5f);
    require_slopes(ctx, AUTO, (float[3]){100}, 4, 4, 4);
    require_slopes(ctx, AUTO, (float[3]){-50}, 4, 1.75f, 1.75f);
}

static void clamped_tangents_neither_overshoot_nor_leave_a_level_stretch(context *ctx)
{
    const float plain[3] = {0};
    require_slopes(ctx, AUTO | TIME_INDEPENDENT | NO_OVERSHOOT, plain, 5, 3, 3);
    require_slopes(ctx, AUTO | TIME_INDEPENDENT | NO_OVERSHOOT, plain, -2, 0, 0);
    require_slopes(ctx, AUTO | FLAT_BESIDE_EQUAL, plain, 0, 0, 0);
    require_slopes(ctx, AUTO, plain, 0, 0.5f, 0.5f);
}

static void tension_continuity_and_bias_shape_a_tcb_key(context *ctx)
{
    require_slopes(ctx, TCB, (float[3]){0.5f, 0, 0}, 3, 1, 1);
    require_slopes(ctx, TCB, (float[3]){0, -1, 0}, 3, 1, 3);
    require_slopes(ctx, TCB, (float[3]){0, 0, 1}, 3, 1, 1);
}

static void curves_are_extrapolated_in_each_way_through_the_whole_take(context *ctx)
{
    const struct {
        char type;
        int repeats;
        float wanted[4];
    } ways[] = {{'C', -1, {0, 0, 3, 3}},       {'K', -1, {-2.5f, -0.5f, 4, 8}}, {'R', -1, {2, 2, 0.5f, 0.5f}},
                {'M', -1, {2, 0.5f, 2, 0.5f}}, {'A', -1, {-4, -1, 3.5f, 6.5f}}, {'A', 1, {-3, -1, 3.5f, 6}},
                {'R', 0, {0, 0, 3, 3}}};
    const float times[] = {1.5f, 3.5f, 6.5f, 8.5f};
    for (uint32_t w = 0; w < COUNT_OF(ways); w++) {
        rig made = make_rig(ctx, 0, 10);
        const char *way =
            text_format(ctx, "Extrapolation: {\nType: %c\nRepetition: %d\n}\n", ways[w].type, ways[w].repeats);
        slide(&made, made.base, KEYS({4, 0}, {5, 1}, {6, 3}), text_format(ctx, "Pre-%sPost-%s", way, way));
        const scene *read = read_rig(&made);
        for (uint32_t t = 0; t < COUNT_OF(times); t++)
            assert_x(read, times[t], ways[w].wanted[t]);
    }
}

static void several_turns_between_two_keys_are_all_made_about_the_pivot(context *ctx)
{
    fbx_draft file = {ctx};
    uint32_t bone = draft_bone(&file, "bone", 0, P("RotationPivot", "1,0,0"));
    uint32_t layer = draft_layer(&file, draft_stack(&file, "spin", 0, 4), NULL);
    draft_curve(&file, draft_curve_node(&file, layer, bone, "Lcl Rotation", NULL), "d|Z", KEYS({0, 0}, {4, 1440}),
                NULL);
    const scene *read = read_in_every_form(ctx, draft_text(&file));
    for (uint32_t i = 0; i < 40; i++) {
        float seconds = 0.0987f * (float)i;
        assert_at(world_at(ctx, read, "bone", seconds).origin, 1 - cosf(2 * PI * seconds), -sinf(2 * PI * seconds), 0);
    }
}

static void an_angle_that_wraps_between_baked_frames_goes_the_short_way(context *ctx)
{
    const char *const settings[] = {NULL, P("TimeMode", "14") P("CustomFrameRate", "10")};
    for (uint32_t i = 0; i < COUNT_OF(settings); i++) {
        rig made = make_rig(ctx, 0, 1);
        float frame = i ? 0.1f : 1.0f / 24;
        made.file.settings = settings[i];
        draft_curve(&made.file, draft_curve_node(&made.file, made.base, made.bone, "Lcl Rotation", NULL), "d|Z",
                    KEYS({0, 170}, {frame, -170}), NULL);
        assert_at(world_at(ctx, read_rig(&made), "bone", frame / 2).x, -1, 0, 0);
    }
}

static void a_clip_counts_from_its_stacks_start_and_ends_with_the_stack_or_its_keys(context *ctx)
{
    /* The stack's start and stop, then the clip's start and end, and where the bone is at that start. */
    const float takes[][5] = {{3601, 3603, 0, 2, 1}, {3599, 3700, 1, 5, 0}, {0, 0, 0, 4, 0}, {0, 5, 0, 4, 0}};
    for (uint32_t i = 0; i < COUNT_OF(takes); i++) {
        rig made = make_rig(ctx, takes[i][0], takes[i][1]);
        slide(&made, made.base, KEYS({3600, 0}, {3604, 4}), NULL);
        const scene *read = read_rig(&made);
        assert_near(read->animations->start, takes[i][2], 1e-6);
        assert_near(read->animations->end, takes[i][3], 1e-6);
        assert_x(read, takes[i][2] + 0.5f, takes[i][4] + 0.5f);
    }
}

static void a_file_may_count_time_in_the_newer_ticks(context *ctx)
{
    rig made = make_rig(ctx, 0, 0);
    slide(&made, made.base, KEYS({0, 0}, {141120000 / 46186158000.0, 4}), NULL);
    made.file.header = "FBXHeaderVersion: 1004\nOtherFlags: {\nTCDefinition: 0\n}\n";
    assert_near(read_rig(&made)->animations->end, 1, 1e-6);
    made.file.header = "FBXHeaderVersion: 1004\nOtherFlags: {\nTCDefinition: 127\n}\n";
    assert_near(read_rig(&made)->animations->end, 0.003055, 1e-6);
}

static bool wants_the_second(const void *data, const char *name, uint32_t index, uint32_t count)
{
    (void)data;
    return text_equal(name, "second") && index == 1 && count == 2;
}

static void each_stack_with_keys_is_a_clip_and_only_those_wanted_are_baked(context *ctx)
{
    rig made = make_rig(ctx, 0, 1);
    slide(&made, made.base, KEYS({0, 0}, {1, 1}), NULL);
    draft_layer(&made.file, draft_stack(&made.file, "Take 001", 0, 1), NULL);
    slide(&made, draft_layer(&made.file, draft_stack(&made.file, "second", 0, 2), NULL), KEYS({0, 0}, {2, 8}), NULL);
    assert_x(read_rig(&made), 1, 1);
    scene *read = fbx_read(ctx, bytes_of(draft_text(&made.file)), "take.fbx", &(fbx_choice){wants_the_second});
    assert_int_equal(read->animation_count, 2);
    assert_string_equal(read->animations->name, "act");
    assert_int_equal(read->animations->channel_count, 0);
    read->animations++;
    assert_x(read, 1, 4);
}

/* The base layer holds one vector and a second layer another. Each has a key on X, and plain values for the rest. */
static affine layered(context *ctx, const char *property, vec3 below, const char *layer, vec3 above)
{
    rig made = make_rig(ctx, 0, 1);
    const uint32_t layers[] = {made.base, draft_layer(&made.file, made.stack, layer)};
    for (uint32_t i = 0; i < COUNT_OF(layers); i++) {
        vec3 value = i ? above : below;
        const char *rest = text_format(ctx, P("d|Y", "%g") P("d|Z", "%g"), value.y, value.z);
        draft_curve(&made.file, draft_curve_node(&made.file, layers[i], made.bone, property, rest), "d|X",
                    KEYS({0, value.x}), NULL);
    }
    return world_at(ctx, read_rig(&made), "bone", 0);
}

static void a_layer_adds_replaces_or_mixes_by_its_weight(context *ctx)
{
    const vec3 below = {2, 4, 0}, above = {10, 0, 2};
    assert_at(layered(ctx, "Lcl Translation", below, NULL, above).origin, 12, 4, 2);
    assert_at(layered(ctx, "Lcl Translation", below, ADDS HALF, above).origin, 7, 4, 1);
    assert_at(layered(ctx, "Lcl Translation", below, REPLACES, above).origin, 10, 0, 2);
    assert_at(layered(ctx, "Lcl Translation", below, MIXES HALF, above).origin, 6, 2, 1);
}

static void rotations_accumulate_as_turns_or_angle_by_angle(context *ctx)
{
    assert_at(layered(ctx, "Lcl Rotation", v3(90, 0, 0), ADDS, v3(0, 0, 90)).x, 0, 0, 1);
    assert_at(layered(ctx, "Lcl Rotation", v3(90, 0, 0), ADDS BY_CHANNEL, v3(0, 0, 90)).x, 0, 1, 0);
    assert_at(layered(ctx, "Lcl Rotation", v3(90, 0, 0), ADDS HALF, v3(0, 0, 90)).x, 0.7071f, 0, 0.7071f);
    assert_at(layered(ctx, "Lcl Rotation", v3(0, 0, 170), MIXES HALF, v3(0, 0, -170)).x, -1, 0, 0);
    assert_at(layered(ctx, "Lcl Rotation", v3(0, 0, 170), MIXES HALF BY_CHANNEL, v3(0, 0, -170)).x, 1, 0, 0);
}

static void scales_accumulate_by_multiplying_or_by_adding(context *ctx)
{
    assert_at(layered(ctx, "Lcl Scaling", v3(4, 1, 1), ADDS HALF, v3(9, 1, 1)).x, 12, 0, 0);
    assert_at(layered(ctx, "Lcl Scaling", v3(4, 1, 1), ADDS HALF BY_CHANNEL, v3(9, 1, 1)).x, 8.5f, 0, 0);
    assert_at(layered(ctx, "Lcl Scaling", v3(4, 1, 1), MIXES HALF, v3(9, 1, 1)).x, 6, 0, 0);
    assert_at(layered(ctx, "Lcl Scaling", v3(4, 1, 1), MIXES HALF BY_CHANNEL, v3(9, 1, 1)).x, 6.5f, 0, 0);
}

static void a_layers_weight_may_be_keyed(context *ctx)
{
    rig made = make_rig(ctx, 0, 2);
    uint32_t layer = draft_layer(&made.file, made.stack, NULL);
    slide(&made, layer, KEYS({0, 8}), NULL);
    draft_curve(&made.file, draft_curve_node(&made.file, layer, layer, "Weight", NULL), "d|Weight",
                KEYS({0, 0}, {2, 200}), NULL);
    const scene *read = read_rig(&made);
    assert_x(read, 0.25f, 2);
    assert_x(read, 1.5f, 8);
}

static void a_muted_layer_is_silent_and_a_solo_one_plays_alone_over_the_base(context *ctx)
{
    const char *const switches[] = {NULL, P("Mute", "1"), P("Solo", "1")};
    const float wanted[] = {7, 5, 3};
    for (uint32_t i = 0; i < COUNT_OF(switches); i++) {
        rig made = make_rig(ctx, 0, 1);
        slide(&made, made.base, KEYS({0, 1}), NULL);
        slide(&made, draft_layer(&made.file, made.stack, switches[i]), KEYS({0, 2}), NULL);
        slide(&made, draft_layer(&made.file, made.stack, NULL), KEYS({0, 4}), NULL);
        assert_x(read_rig(&made), 0, wanted[i]);
    }
}

static void a_constraint_that_would_move_a_node_gives_a_warning(context *ctx)
{
    for (uint32_t is_active = 0; is_active < 2; is_active++) {
        rig made = make_rig(ctx, 0, 1);
        const char *active = text_format(ctx, P("Active", "%u"), is_active);
        draft_link(&made.file, made.bone, draft_object(&made.file, "Constraint", "aim", "Aim", active, NULL, NONE),
                   "Constrained Object");
        fbx_read(ctx, bytes_of(draft_text(&made.file)), "take.fbx", NULL);
        assert_int_equal(ctx->finding_count, is_active);
    }
    assert_contains(ctx->findings->message, "\"aim\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(held_keys_jump_at_their_end_or_at_their_start),
        TEST(given_tangents_are_followed_and_may_be_broken),
        TEST(weighted_tangents_bend_time),
        TEST(automatic_tangents_are_worked_out_from_the_neighbours),
        TEST(clamped_tangents_neither_overshoot_nor_leave_a_level_stretch),
        TEST(tension_continuity_and_bias_shape_a_tcb_key),
        TEST(curves_are_extrapolated_in_each_way_through_the_whole_take),
        TEST(several_turns_between_two_keys_are_all_made_about_the_pivot),
        TEST(an_angle_that_wraps_between_baked_frames_goes_the_short_way),
        TEST(a_clip_counts_from_its_stacks_start_and_ends_with_the_stack_or_its_keys),
        TEST(a_file_may_count_time_in_the_newer_ticks),
        TEST(each_stack_with_keys_is_a_clip_and_only_those_wanted_are_baked),
        TEST(a_layer_adds_replaces_or_mixes_by_its_weight),
        TEST(rotations_accumulate_as_turns_or_angle_by_angle),
        TEST(scales_accumulate_by_multiplying_or_by_adding),
        TEST(a_layers_weight_may_be_keyed),
        TEST(a_muted_layer_is_silent_and_a_solo_one_plays_alone_over_the_base),
        TEST(a_constraint_that_would_move_a_node_gives_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
