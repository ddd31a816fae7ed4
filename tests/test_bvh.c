#include "io/bvh.h"
#include "support/reading.h"
#include "support/testing.h"

static const char clean[] = "HIERARCHY\nROOT Left Hip\n{\n OFFSET 0 0 0\n"
                            " CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
                            " JOINT Knee\n {\n  OFFSET 0 -2 0\n  CHANNELS 3 Xrotation Yposition Zrotation\n"
                            "  End Site\n  {\n   OFFSET 0 -1.5 0\n  }\n }\n}\n"
                            "MOTION\nFrames: 2\nFrame Time: .0083333\n"
                            "0 0 0 0 0 0 0 -2 0\n"
                            "10 0 0 90 90 0 90 -3 90\n";

/* The hip turns the knee's -Y to -Z, and the knee turns its tip's -Y to +X, which the hip takes to +Y. */
static void require_the_clean_result(context *ctx, const char *text)
{
    const scene *read = bvh_read(ctx, bytes_of(text), "take.bvh");
    transform locals[3];
    affine worlds[3];
    assert_int_equal(read->node_count, 3);
    assert_string_equal(read->nodes[0].name, "Left Hip");
    assert_true(read->nodes[2].is_tip);
    assert_near(read->animations->end, 1.0 / 120, 1e-9);
    scene_sample(read, read->animations, 1, locals);
    scene_place(read, locals, worlds);
    assert_near(v3_distance(worlds[1].origin, v3(10, 0, -3)), 0, 1e-5);
    assert_near(v3_distance(worlds[2].origin, v3(10, 1.5f, -3)), 0, 1e-5);
}

static void channels_apply_in_the_order_written_with_positions_on_any_joint(context *ctx)
{
    require_the_clean_result(ctx, clean);
}

static void positions_that_add_to_the_offset_are_recognised(context *ctx)
{
    require_the_clean_result(ctx, replaced(ctx, replaced(ctx, clean, "0 0 -2 0", "0 0 0 0"), "-3 90", "-1 90"));
}

static void files_as_people_save_them_read_as_the_clean_one_does(context *ctx)
{
    const char *const changes[][2] = {{"\n", "\r\n"},
                                      {"\n", "\r"},
                                      {"0\n", "0\r\n"},
                                      {"\n", " \n\n\t\n"},
                                      {" ", "\t"},
                                      {" ", "  "},
                                      {" ", "\xc2\xa0"},
                                      {"HIERARCHY", "\xef\xbb\xbfhierarchy"},
                                      {"OFFSET", "Offset"},
                                      {"rotation", "ROTATION"},
                                      {"End Site", "END SITE tip"},
                                      {"Frame Time: ", "frame time :"},
                                      {"Frames: ", "FRAMES:"},
                                      {"90", "9.0E+01"},
                                      {"-1.5", "-15e-1"},
                                      {"-1.5", "-1,5"},
                                      {"10 ", "+10. "},
                                      {"Hip\n{", "Hip {"},
                                      {"-3 90\n", "-3 90"},
                                      {"-3 90\n", "-3 90\n\x1a"},
                                      {"\n", " "}};
    for (uint32_t i = 0; i < COUNT_OF(changes); i++)
        require_the_clean_result(ctx, replaced(ctx, clean, changes[i][0], changes[i][1]));
}

static void read_bytes(context *ctx, void *data)
{
    bvh_read(ctx, *(bytes *)data, "take.bvh");
}

static void broken_files_are_refused_with_their_line_and_cause(context *ctx)
{
    const struct {
        const char *old, *with, *code, *cause;
        uint32_t line;
    } faults[] = {{"0 0 -2 0", "0 -2 0", "bvh.row", "8 values", 19},
                  {"-3 90\n", "", "bvh.cut_off", "frame 2 of 2", 20},
                  {"-3", "NaN", "bvh.not_finite", "NaN", 20},
                  {"-3", "-1.#IND", "bvh.not_finite", "NaN", 20},
                  {"-3", "1e999", "bvh.not_finite", "infinite", 20},
                  {"-3", "3x", "bvh.syntax", "\"3x\"", 20},
                  {".0083333", "0", "bvh.syntax", "seconds", 18},
                  {"3 Xrotation", "3 Wrotation", "bvh.syntax", "Wrotation", 9}};
    for (uint32_t i = 0; i < COUNT_OF(faults); i++) {
        bytes text = bytes_of(replaced(ctx, clean, faults[i].old, faults[i].with));
        sinew_finding failure = require_failure(ctx, read_bytes, &text, faults[i].code);
        assert_string_equal(failure.file, "take.bvh");
        assert_int_equal(failure.line, faults[i].line);
        assert_contains(failure.message, faults[i].cause);
    }
}

static void a_wrong_frame_count_gives_every_row_and_a_warning(context *ctx)
{
    const char *const counts[] = {"0", "1", "3", "2000000000"};
    require_the_clean_result(ctx, clean);
    assert_int_equal(ctx->finding_count, 0);
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        require_the_clean_result(ctx, replaced(ctx, clean, "Frames: 2", text_format(ctx, "Frames: %s", counts[i])));
        assert_int_equal(ctx->finding_count, i + 1);
        assert_int_equal(ctx->findings[i].severity, SINEW_SEVERITY_WARNING);
        assert_int_equal(ctx->findings[i].line, 17);
        assert_contains(ctx->findings[i].message, text_format(ctx, "is %s, but the file has 2", counts[i]));
    }
    bytes unended = bytes_of(replaced(ctx, replaced(ctx, clean, "Frames: 2", "Frames: 9"), "-3 90\n", "-3 9"));
    require_failure(ctx, read_bytes, &unended, "bvh.cut_off");
}

static void a_file_cut_anywhere_is_refused_unless_its_rows_are_whole(context *ctx)
{
    size_t second_row = (size_t)(strstr(clean, "10 0 0") - clean);
    for (size_t size = 0; size <= strlen(clean) - strlen("90\n"); size++) {
        bool is_whole = size == second_row || size == second_row - 1;
        ctx->finding_count = 0;
        assert_int_equal(context_try(ctx, read_bytes, &(bytes){CLONE(ctx, uint8_t, clean, size), size}), is_whole);
        assert_int_equal(ctx->finding_count, is_whole);
    }
}

static void a_long_file_can_be_cancelled_as_it_is_read(context *ctx)
{
    buffer text = {0};
    uint32_t asked = 0;
    buffer_add_text(ctx, &text, replaced(ctx, clean, "Frames: 2", "Frames: 40002"));
    for (uint32_t f = 0; f < 40000; f++)
        buffer_add_text(ctx, &text, "10 0 0 90 90 0 90 -3 90\n");
    bytes file = buffer_bytes(&text);
    ctx->host = (sinew_host){.user = &asked, .cancelled = cancel_at_the_tenth_asking};
    require_failure(ctx, read_bytes, &file, "host.cancelled");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(channels_apply_in_the_order_written_with_positions_on_any_joint),
        TEST(positions_that_add_to_the_offset_are_recognised),
        TEST(files_as_people_save_them_read_as_the_clean_one_does),
        TEST(broken_files_are_refused_with_their_line_and_cause),
        TEST(a_wrong_frame_count_gives_every_row_and_a_warning),
        TEST(a_file_cut_anywhere_is_refused_unless_its_rows_are_whole),
        TEST(a_long_file_can_be_cancelled_as_it_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
