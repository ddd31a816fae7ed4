/* Each check that looks at no clip, made to fail; then waivers, and files from elsewhere. */
#include "io/png.h"
#include "support/program.h"
#include "support/puppet.h"

static sinew_finding require_as(built result, const char *code, sinew_severity severity)
{
    sinew_finding found = require_finding(&result, code);
    assert_int_equal(found.severity, severity);
    require_status(&result, severity == SINEW_SEVERITY_CHECK ? SINEW_CHECK_FAILED : SINEW_OK);
    return found;
}

static sinew_finding require_fault(built result, const char *code)
{
    return require_as(result, code, SINEW_SEVERITY_CHECK);
}

static void require_sound(built result)
{
    require_status(&result, SINEW_OK);
}

static void a_stray_part_is_found_by_its_bone(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_add_box(ctx, &figure->skin, v3(0.8f, 1, 0), v3(0.9f, 1.1f, 0.1f), PUPPET_HAND);
    sinew_finding found = require_fault(puppet_check(ctx, figure), "skin.parts");
    assert_string_equal(found.part, "LeftHand");
    assert_near(found.measured, 2, 0);
}

static void a_hole_a_fin_and_a_crack_are_each_bad_edges(context *ctx)
{
    puppet *holed = puppet_make(ctx);
    holed->skin.corners.count -= 3;
    assert_near(require_fault(puppet_check(ctx, holed), "skin.edges").measured, 3, 0);

    puppet *finned = puppet_make(ctx);
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t corner = finned->skin.corners.items[k];
        *PUSH(ctx, finned->skin.corners) = corner;
    }
    require_fault(puppet_check(ctx, finned), "skin.edges");

    puppet *cracked = puppet_make(ctx);
    cracked->skin.vertices.items[0].bones[0] = PUPPET_HIPS;
    require_fault(puppet_check(ctx, cracked), "skin.edges");
}

static void a_membrane_may_have_a_rim_but_no_fin(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    figure->extra.name = "membrane";
    puppet_add_box(ctx, &figure->extra, v3(0, 1, 0.2f), v3(0.1f, 1.1f, 0.3f), PUPPET_HIPS);
    figure->extra.corners.count -= 6;
    require_sound(puppet_check(ctx, figure));
    for (uint32_t k = 0; k < 3; k++)
        *PUSH(ctx, figure->extra.corners) = k;
    assert_contains(require_fault(puppet_check(ctx, figure), "skin.edges").message, "membrane");
}

static void a_skin_inside_out_is_found(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    for (uint32_t *corners = figure->skin.corners.items, i = 0; i < figure->skin.corners.count; i += 3) {
        uint32_t first = corners[i];
        corners[i] = corners[i + 1];
        corners[i + 1] = first;
    }
    require_fault(puppet_check(ctx, figure), "skin.inside_out");
}

static void weights_that_do_not_sum_to_one_are_found(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_add_piece(ctx, figure, "stud", v3(0, 1, 0.1f), v3(0.02f, 1.02f, 0.3f), PUPPET_HIPS);
    figure->pieces.vertices.items[0].weights[0] = 0.98f;
    require_fault(puppet_check(ctx, figure), "skin.weights");
}

static void slivers_and_a_wasted_atlas_only_warn(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    figure->uv_reach = 0.5f;
    assert_near(require_as(puppet_check(ctx, figure), "atlas.use", SINEW_SEVERITY_WARNING).measured, 25, 0.01);
    for (uint32_t v = 0; v < figure->skin.vertices.count; v++)
        if (fabsf(figure->skin.vertices.items[v].position.z) < 0.01f)
            figure->skin.vertices.items[v].position.z = 0.09f;
    assert_between(require_as(puppet_check(ctx, figure), "skin.slivers", SINEW_SEVERITY_WARNING).measured, 2, 50);
    puppet *winged = puppet_make(ctx);
    winged->extra.name = "membrane";
    puppet_add_box(ctx, &winged->extra, v3(0, 1, 0.2f), v3(0.01f, 1.5f, 0.21f), PUPPET_HIPS);
    assert_contains(require_as(puppet_check(ctx, winged), "skin.slivers", SINEW_SEVERITY_WARNING).message, "membrane");
}

static void a_piece_that_touches_no_skin_is_found(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_add_piece(ctx, figure, "stud", v3(0, 1, 0.1f), v3(0.02f, 1.02f, 0.3f), PUPPET_HIPS);
    puppet_add_piece(ctx, figure, "mote", v3(0.1f, 1, 0.21f), v3(0.12f, 1.02f, 0.3f), PUPPET_HIPS);
    sinew_finding found = require_fault(puppet_check(ctx, figure), "piece.loose");
    assert_string_equal(found.part, "mote");
    assert_int_equal(found.line, 11);
}

static void each_budget_holds_to_the_last_unit(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    bytes glb = puppet_glb(ctx, figure);
    expectation expected = {.triangles = {figure->skin.corners.count / 3}, .joints = {PUPPET_BONES}, .texture = {8}};
    require_sound(check_as_built(ctx, glb, &expected));
    expected_budget *const budgets[] = {&expected.triangles, &expected.joints, &expected.texture};
    const char *const codes[] = {"budget.triangles", "budget.bones", "budget.texture"};
    for (uint32_t i = 0; i < COUNT_OF(codes); i++) {
        *budgets[i] = (expected_budget){budgets[i]->most - 1, {"puppet.jsonc", 4 + i, 1}};
        sinew_finding found = require_fault(check_as_built(ctx, glb, &expected), codes[i]);
        assert_near(found.measured - found.limit, 1, 0);
        assert_int_equal(found.line, 4 + i);
    }
}

/* A head whose neck reaches `depth` below its socket. */
static expected_head box_head(context *ctx, float depth)
{
    puppet *head = puppet_make(ctx);
    head->skin = (puppet_mesh){"skin"};
    puppet_add_box(ctx, &head->skin, v3(-0.05f, -depth, -0.05f), v3(0.05f, 0.2f, 0.05f), PUPPET_ROOT);
    return (expected_head){"brute", puppet_glb(ctx, head), {"puppet.jsonc", 8, 1}};
}

static void a_head_must_meet_the_neck_at_rest_and_in_motion(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    expected_head head = box_head(ctx, 0.02f);
    expectation expected = {.heads = &head, .head_count = 1};
    require_sound(check_as_built(ctx, puppet_glb(ctx, figure), &expected));
    puppet_shift(&figure->clips[0], PUPPET_SOCKET, v3(0, 0.05f, 0));
    sinew_finding found = require_fault(check_as_built(ctx, puppet_glb(ctx, figure), &expected), "head.gap");
    assert_near(found.measured, 30, 0.01);
    assert_string_equal(found.part, "brute");
    assert_int_equal(found.line, 8);
    head = box_head(ctx, -0.01f);
    require_fault(check_as_built(ctx, puppet_glb(ctx, figure), &expected), "head.loose");
}

static void raw_red_is_lost_against_meat_walls_and_bled_pink_is_not(context *ctx)
{
    const vec3 meat[] = {{0.25f, 0.03f, 0.03f}, {0.33f, 0.05f, 0.04f}};
    uint8_t pixels[] = {137, 48, 48, 156, 63, 56, 110, 35, 35, 156, 63, 56};
    bytes picture;
    png_encode(ctx, &(image){2, 2, pixels}, 1, &picture);
    const expected_walls walls[] = {{meat, COUNT_OF(meat), .roughness = 0.5f}, {.picture = picture, .roughness = 0.5f}};
    for (uint32_t i = 0; i < COUNT_OF(walls); i++) {
        puppet *figure = puppet_make(ctx);
        expectation expected = {.walls = walls[i]};
        require_sound(check_as_built(ctx, puppet_glb(ctx, figure), &expected));
        figure->colour = v3(0.40f, 0.065f, 0.055f);
        figure->roughness = 0.36f;
        sinew_finding found = require_fault(check_as_built(ctx, puppet_glb(ctx, figure), &expected), "skin.contrast");
        assert_between(found.measured, 2, 10);
    }
}

static void a_waiver_covers_one_check_on_one_clip(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_clip *hop = puppet_add_clip(figure, "hop", "{\"loop\": false, \"contact\": \"always\"}");
    puppet_shift(hop, PUPPET_HIPS, v3(0, 0.1f, 0));
    waiver waived = {"floor.float", "hop", "it looks right in the game"};
    expectation expected = {.waivers = &waived, .waiver_count = 1};
    bytes glb = puppet_glb(ctx, figure);
    assert_contains(require_as(check_as_built(ctx, glb, &expected), "floor.float", SINEW_SEVERITY_NOTE).message,
                    waived.reason);
    const waiver misses[] = {{"floor.float", "idle", "why"}, {"floor.sink", "hop", "why"}};
    for (uint32_t i = 0; i < COUNT_OF(misses); i++) {
        waived = misses[i];
        built result = check_as_built(ctx, glb, &expected);
        require_fault(result, "floor.float");
        assert_int_equal(require_finding(&result, "waiver.unused").severity, SINEW_SEVERITY_WARNING);
    }
}

static void check_with_waiver(context *ctx, void *waived)
{
    check_as_built(ctx, puppet_glb(ctx, puppet_make(ctx)), &(expectation){.waivers = waived, .waiver_count = 1});
}

static void a_waiver_must_name_a_real_check_and_clip_and_a_reason(context *ctx)
{
    sinew_finding why = require_failure(ctx, check_with_waiver, &(waiver){"skin.shet", "idle", "why"}, "waiver.check");
    assert_contains(why.message, "\"skin.sheet\"");
    why = require_failure(ctx, check_with_waiver, &(waiver){"skin.sheet", "idel", "why"}, "waiver.clip");
    assert_contains(why.message, "idle");
    require_failure(ctx, check_with_waiver, &(waiver){"skin.sheet", NULL, "why"}, "waiver.clip");
    require_failure(ctx, check_with_waiver, &(waiver){"skin.parts", "idle", "why"}, "waiver.clip");
    require_failure(ctx, check_with_waiver, &(waiver){"skin.sheet", "idle", " "}, "waiver.reason");
}

static void a_stored_waiver_of_the_bench_hold_only_warns(context *ctx)
{
    expectation expected = {.waivers = &(waiver){"bench.reach", NULL, "short arms"}, .waiver_count = 1};
    built result = check_as_built(ctx, puppet_glb(ctx, puppet_make(ctx)), &expected);
    assert_contains(require_as(result, "waiver.unused", SINEW_SEVERITY_WARNING).message, "no check bench.reach");
}

static void a_fifth_weight_warns_that_it_was_not_played(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    figure->skin.has_more_weights = true;
    assert_contains(require_as(puppet_check(ctx, figure), "skin.weights", SINEW_SEVERITY_WARNING).message, "over four");
}

static void what_was_not_measured_is_null_in_the_report(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    figure->skin.corners.count -= 3;
    const json *measures = puppet_check(ctx, figure).report, *idle = json_at(json_get(measures, "clips"), 0);
    const json *const unmeasured[] = {json_get(measures, "loose_pieces"), json_get(measures, "contrast"),
                                      json_get(idle, "sole_mm"), json_get(idle, "head_gap_mm"),
                                      json_get(idle, "gap_mm")};
    for (uint32_t i = 0; i < COUNT_OF(unmeasured); i++)
        assert_int_equal(unmeasured[i]->type, JSON_NULL);
    assert_int_equal(json_get(idle, "export_degrees")->type, JSON_NUMBER);
}

typedef struct asking {
    uint32_t count, cancel_at;
} asking;

static int count_and_cancel(void *user)
{
    asking *asked = user;
    return ++asked->count >= asked->cancel_at;
}

/* With no clip and no piece there are no jobs, so only the long loops can ask. */
static void a_cancel_is_heeded_all_through_the_checks_of_a_large_mesh(context *ctx)
{
    enum { BOXES = 4000, TRIANGLES_AN_ASKING = 400 };
    puppet *figure = puppet_make(ctx);
    figure->clip_count = 0;
    for (uint32_t i = 0; i < BOXES; i++)
        puppet_add_box(ctx, &figure->skin, v3((float)i, 3, 0), v3((float)i + 0.5f, 3.5f, 0.5f), PUPPET_HIPS);
    bytes glb = puppet_glb(ctx, figure);
    asking asked = {0, UINT32_MAX};
    sinew_host host = {sizeof host, .user = &asked, .cancelled = count_and_cancel};
    sinew_options options = {sizeof options, .data = glb.data, .data_size = glb.size, .threads = 1, .host = &host};
    assert_int_not_equal(built_from(ctx, sinew_check(&options)).status, SINEW_CANCELLED);
    uint32_t whole = asked.count;
    assert_true(whole > figure->skin.corners.count / 3 / TRIANGLES_AN_ASKING);
    for (uint32_t tenth = 1; tenth < 10; tenth++) {
        asked = (asking){0, whole * tenth / 10};
        assert_int_equal(built_from(ctx, sinew_check(&options)).status, SINEW_CANCELLED);
        assert_int_equal(asked.count, asked.cancel_at);
    }
}

static void a_file_from_elsewhere_is_checked_where_it_can_be_and_told_where_not(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    figure->skin.name = "Body";
    figure->skin.corners.count -= 3;
    figure->clips[0].extras = NULL;
    puppet_shift(&figure->clips[0], PUPPET_HIPS, v3(0, -0.5f, 0));
    const char *folder = temporary_folder(ctx);
    ran run = RUN(ctx, "check", write_file(ctx, folder, "other.glb", puppet_glb(ctx, figure)));
    require_exit(&run, 0);
    assert_contains(run.errors, "warning: the skin has 3 edges");
    assert_contains(run.errors, "not checked: sinking, floating and sliding");
    assert_contains(run.errors, "not checked: gaps and buried hands");
    assert_contains(run.errors, "not checked: the export");
    assert_contains(run.out, "other.glb: 0 faults");

    figure->clips[0].turns[4][PUPPET_JAW] = quat_about(AXIS_X, 2);
    run = RUN(ctx, "check", path_in(ctx, folder, "absent.glb"),
              write_file(ctx, folder, "other.glb", puppet_glb(ctx, figure)), "--json");
    require_exit(&run, 2);
    assert_contains(run.errors, "error: check bone.step: Jaw turns 115 degrees");
    const json *second = json_parse(ctx, bytes_of(strchr(run.out, '\n')), "report");
    const json *idle = json_at(json_get(json_get(second, "measures"), "clips"), 0);
    assert_near(json_number_or(json_get(second, "status"), 0), 1, 0);
    assert_near(json_number_or(json_get(idle, "step_degrees"), 0), 114.59, 0.01);
    assert_int_equal(json_get(idle, "gap_mm")->type, JSON_NULL);
}

static void the_measures_are_the_same_on_more_threads_and_portable_vectors(context *ctx)
{
    puppet *figure = puppet_make(ctx);
    puppet_add_piece(ctx, figure, "spike", v3(-0.12f, 1.5f, -0.3f), v3(-0.1f, 1.52f, -0.18f), PUPPET_HIPS);
    puppet_turn(&figure->clips[0], PUPPET_CHEST, AXIS_X, 40);
    puppet_turn(&figure->clips[0], PUPPET_ARM, AXIS_Z, -120);
    bytes glb = puppet_glb(ctx, figure);
    sinew_options options = {sizeof options, .data = glb.data, .data_size = glb.size, .threads = 1};
    built first = built_from(ctx, sinew_check(&options));
    options.threads = 5;
    options.vectors = SINEW_VECTORS_PORTABLE;
    built second = built_from(ctx, sinew_check(&options));
    require_finding(&first, "piece.gap");
    assert_true(same_bytes(first.text, second.text));
    assert_int_equal(first.finding_count, second.finding_count);
    for (uint32_t i = 0; i < first.finding_count; i++)
        assert_string_equal(first.findings[i].message, second.findings[i].message);
}

static void a_mesh_too_far_out_or_with_no_size_is_refused(context *ctx)
{
    const float scales[] = {1e9f, 0};
    const char *const codes[] = {"limit.distance", "check.no_size"};
    for (uint32_t i = 0; i < COUNT_OF(scales); i++) {
        puppet *figure = puppet_make(ctx);
        figure->scale = scales[i];
        bytes glb = puppet_glb(ctx, figure);
        built result = built_from(
            ctx, sinew_check(&(sinew_options){sizeof(sinew_options), .data = glb.data, .data_size = glb.size}));
        require_status(&result, SINEW_BAD_INPUT);
        require_finding(&result, codes[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_stray_part_is_found_by_its_bone),
        TEST(a_hole_a_fin_and_a_crack_are_each_bad_edges),
        TEST(a_membrane_may_have_a_rim_but_no_fin),
        TEST(a_skin_inside_out_is_found),
        TEST(weights_that_do_not_sum_to_one_are_found),
        TEST(slivers_and_a_wasted_atlas_only_warn),
        TEST(a_piece_that_touches_no_skin_is_found),
        TEST(each_budget_holds_to_the_last_unit),
        TEST(a_stored_waiver_of_the_bench_hold_only_warns),
        TEST(a_fifth_weight_warns_that_it_was_not_played),
        TEST(what_was_not_measured_is_null_in_the_report),
        TEST(a_cancel_is_heeded_all_through_the_checks_of_a_large_mesh),
        TEST(a_head_must_meet_the_neck_at_rest_and_in_motion),
        TEST(raw_red_is_lost_against_meat_walls_and_bled_pink_is_not),
        TEST(a_waiver_covers_one_check_on_one_clip),
        TEST(a_waiver_must_name_a_real_check_and_clip_and_a_reason),
        TEST(a_file_from_elsewhere_is_checked_where_it_can_be_and_told_where_not),
        TEST(the_measures_are_the_same_on_more_threads_and_portable_vectors),
        TEST(a_mesh_too_far_out_or_with_no_size_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
