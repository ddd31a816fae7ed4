/* What sinew build leaves on the disk, in good times and bad, and what sinew verify makes of it. */
#include "support/building.h"
#include "support/program.h"

#include <sys/stat.h>
#include <unistd.h>

#define OLD_GLB "glTF \"generator\": \"Sinew 0\""
#define OLD_MANIFEST "{\"generator\": \"Sinew 0\""

typedef struct workshop {
    const char *folder, *source, *out, *glb, *manifest;
} workshop;

/* A creature file, and an output folder in which older outputs stand. */
static workshop open_workshop(context *ctx, const char *more_keys)
{
    workshop made = {temporary_folder(ctx)};
    made.source = write_file(ctx, made.folder, "imp.jsonc", bytes_of(small_creature(ctx, more_keys)));
    made.out = path_in(ctx, made.folder, "out");
    made.glb = write_file(ctx, made.folder, "out/imp.glb", bytes_of(OLD_GLB));
    made.manifest = write_file(ctx, made.folder, "out/imp.manifest.json", bytes_of(OLD_MANIFEST));
    return made;
}

static void require_untouched(context *ctx, const workshop *in)
{
    assert_string_equal((const char *)read_file(ctx, in->glb).data, OLD_GLB);
    assert_string_equal((const char *)read_file(ctx, in->manifest).data, OLD_MANIFEST);
    assert_int_equal(count_entries(in->out), 2);
}

static void a_build_writes_the_library_s_bytes_and_reports_them(context *ctx)
{
    workshop here = open_workshop(ctx, "");
    ran run = RUN(ctx, "build", here.source, "-o", here.out, "--json");
    require_exit(&run, 0);
    built direct = build_file(ctx, here.source);
    assert_true(same_bytes(read_file(ctx, here.glb), direct.glb));
    assert_true(same_bytes(read_file(ctx, here.manifest), direct.manifest));
    assert_int_equal(count_entries(here.out), 2);
    const json *told = json_parse(ctx, bytes_of(run.out), "report");
    assert_string_equal(json_text_or(json_at(json_get(told, "written"), 0), ""), here.glb);
    assert_true(json_number_or(json_get(json_get(told, "seconds"), "skin"), 0) > 0);
    assert_true(json_number_or(json_get(json_get(told, "measures"), "triangles"), 0) > 0);
}

static void the_output_is_named_by_the_flag_or_else_by_the_file(context *ctx)
{
    workshop here = open_workshop(ctx, "");
    circumstances inside = {.folder = here.folder};
    ran run = RUN_UNDER(ctx, inside, "build", "imp.jsonc", "--draft");
    require_exit(&run, 0);
    run = RUN_UNDER(ctx, inside, "build", "imp.jsonc", "--draft", "-o", "new/deep/other.glb");
    require_exit(&run, 0);
    assert_true(same_bytes(read_file(ctx, path_in(ctx, here.folder, "imp.glb")),
                           read_file(ctx, path_in(ctx, here.folder, "new/deep/other.glb"))));
    assert_true(read_file(ctx, path_in(ctx, here.folder, "new/deep/other.manifest.json")).size > 0);
}

static void one_bad_file_does_not_stop_a_batch(context *ctx)
{
    workshop here = open_workshop(ctx, "\"hieght\": 2");
    const char *good = write_file(ctx, here.folder, "good.jsonc", bytes_of(small_creature(ctx, "")));
    const char *twin = write_file(ctx, here.folder, "other/good.jsonc", bytes_of(small_creature(ctx, "\"seed\": 2")));
    ran run = RUN(ctx, "build", here.source, "absent.jsonc", good, twin, "--draft", "-o", here.out);
    require_exit(&run, 2);
    assert_contains(run.errors, text_format(ctx, "%s:2:1: error: ", here.source));
    assert_contains(run.errors, "absent.jsonc: error: ");
    assert_contains(run.errors, "also makes good.glb");
    assert_string_equal((const char *)read_file(ctx, here.glb).data, OLD_GLB);
    built direct = build_with(ctx, (sinew_options){.path = good, .draft = 1});
    assert_true(same_bytes(read_file(ctx, path_in(ctx, here.out, "good.glb")), direct.glb));
}

#define RED_ON_RED \
    "\"skin\": {\"colour\": [0.4, 0.06, 0.05]}, \"checks\": {\"walls\": {\"colours\": [[0.4, 0.06, 0.05]]}"

static void a_failed_check_keeps_the_old_output_unless_forced(context *ctx)
{
    workshop here = open_workshop(ctx, RED_ON_RED "}");
    ran run = RUN(ctx, "build", here.source, "-o", here.out);
    require_exit(&run, 1);
    assert_contains(run.errors, "imp.jsonc:2:");
    assert_contains(run.errors, "check skin.contrast");
    require_untouched(ctx, &here);
    run = RUN(ctx, "build", here.source, "-o", here.out, "--force");
    require_exit(&run, 1);
    assert_true(same_bytes(read_file(ctx, here.glb), build_file(ctx, here.source).glb));
}

static void a_waiver_lets_the_build_through_and_the_manifest_records_it(context *ctx)
{
    workshop here = open_workshop(ctx, RED_ON_RED
                                  ", \"waive\": {\"hide\": {\"check\": \"skin.contrast\", \"reason\": \"it lurks\"}}}");
    ran run = RUN(ctx, "build", here.source, "-o", here.out);
    require_exit(&run, 0);
    const json *waived = json_at(json_get(json_parse(ctx, read_file(ctx, here.manifest), "manifest"), "waivers"), 0);
    assert_string_equal(json_text_or(json_get(waived, "check"), ""), "skin.contrast");
    assert_string_equal(json_text_or(json_get(waived, "reason"), ""), "it lurks");
}

static void a_full_disk_exits_with_3_and_keeps_the_old_output(context *ctx)
{
    workshop here = open_workshop(ctx, "");
    circumstances cramped = {.most_file_bytes = 8192};
    ran run = RUN_UNDER(ctx, cramped, "build", here.source, "-o", here.out, "--draft", "--json");
    require_exit(&run, 3);
    assert_contains(run.errors, "free some space");
    assert_contains(run.out, "\"status\":3");
    require_untouched(ctx, &here);
}

static void a_read_only_folder_exits_with_3_and_keeps_the_old_output(context *ctx)
{
    circumstances ordinary = {.obeys_permissions = true};
    workshop here = open_workshop(ctx, "");
    assert_int_equal(chmod(here.out, 0555), 0);
    ran run = RUN_UNDER(ctx, ordinary, "build", here.source, "-o", here.out, "--draft");
    assert_int_equal(chmod(here.out, 0755), 0);
    if (run.status == CANNOT_ARRANGE)
        skip();
    require_exit(&run, 3);
    assert_contains(run.errors, "make the folder writable");
    require_untouched(ctx, &here);
}

static void the_glb_is_not_replaced_if_its_manifest_cannot_be(context *ctx)
{
    workshop here = open_workshop(ctx, "");
    assert_int_equal(unlink(here.manifest), 0);
    assert_int_equal(mkdir(here.manifest, 0755), 0);
    ran run = RUN(ctx, "build", here.source, "-o", here.out, "--draft");
    require_exit(&run, 3);
    assert_string_equal((const char *)read_file(ctx, here.glb).data, OLD_GLB);
    assert_int_equal(count_entries(here.out), 2);
}

static void an_interrupt_while_writing_keeps_the_old_output(context *ctx)
{
    workshop here = open_workshop(ctx, "");
    circumstances hurried = {.interrupted = true};
    ran run = RUN_UNDER(ctx, hurried, "build", here.source, "-o", here.out, "--draft");
    assert_contains(run.errors, "interrupted");
    require_untouched(ctx, &here);
}

static void verify_counts_what_differs_or_is_missing_and_writes_nothing(context *ctx)
{
    workshop here = open_workshop(ctx, "");
    const char *other = write_file(ctx, here.folder, "other.jsonc", bytes_of(small_creature(ctx, "")));
    ran run = RUN(ctx, "verify", here.source, other, "--against", here.out, "--draft");
    require_exit(&run, 1);
    assert_contains(run.out, "imp.glb: differs\n  the old file cannot be read");
    assert_contains(run.out, "other.glb: missing");
    assert_contains(run.out, "2 files: 1 differ, 1 missing\n");
    require_untouched(ctx, &here);

    run = RUN(ctx, "build", here.source, other, "-o", here.out, "--draft");
    require_exit(&run, 0);
    run = RUN(ctx, "verify", here.source, other, "--against", here.out, "--draft");
    require_exit(&run, 0);
    assert_string_equal(run.out, "2 files: 0 differ, 0 missing\n");
    run = RUN(ctx, "verify", "absent.jsonc", other, "--against", here.out, "--draft");
    require_exit(&run, 2);
    assert_string_equal(run.out, "2 files: 0 differ, 0 missing, 1 not compared\n");
}

static void verify_names_the_part_that_changed_and_no_other(context *ctx)
{
    static const struct {
        const char *change, *said, *unsaid[2];
    } cases[] = {
        {"skin.colour=[0.2,0.5,0.2]", "% of the texels changed", {"  mesh ", "  clip "}},
        {"motion.clips.hit.strength=0.5", "  clip hit: bones turned by up to", {"  texture ", "  clip idle"}},
        {"height=3", "  mesh skin: ", {"  clip hit: gone", "layout"}},
        {"motion.clips.hit=null", "  clip hit: gone", {"  texture ", "  clip idle"}},
    };
    workshop here = open_workshop(ctx, "");
    ran run = RUN(ctx, "build", here.source, "-o", here.out, "--set", "motion.clips.hit=hit");
    require_exit(&run, 0);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        run = RUN(ctx, "verify", here.source, "--against", here.out, "--set", "motion.clips.hit=hit", "--set",
                  cases[i].change);
        require_exit(&run, 1);
        assert_contains(run.out, cases[i].said);
        if (strstr(run.out, cases[i].unsaid[0]) || strstr(run.out, cases[i].unsaid[1]))
            fail_msg("%s gave:\n%s", cases[i].change, run.out);
    }
}

static void verify_sees_a_single_changed_byte(context *ctx)
{
    workshop here = open_workshop(ctx, "");
    ran run = RUN(ctx, "build", here.source, "-o", here.out, "--draft");
    require_exit(&run, 0);
    const char *manifest = (const char *)read_file(ctx, here.manifest).data;
    write_file(ctx, here.out, "imp.manifest.json", bytes_of(text_format(ctx, "%s ", manifest)));
    run = RUN(ctx, "verify", here.source, "--against", here.out, "--draft");
    require_exit(&run, 1);
    assert_contains(run.out, "imp.manifest.json: differs\n  layout: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_build_writes_the_library_s_bytes_and_reports_them),
        TEST(the_output_is_named_by_the_flag_or_else_by_the_file),
        TEST(one_bad_file_does_not_stop_a_batch),
        TEST(a_failed_check_keeps_the_old_output_unless_forced),
        TEST(a_waiver_lets_the_build_through_and_the_manifest_records_it),
        TEST(a_full_disk_exits_with_3_and_keeps_the_old_output),
        TEST(a_read_only_folder_exits_with_3_and_keeps_the_old_output),
        TEST(the_glb_is_not_replaced_if_its_manifest_cannot_be),
        TEST(an_interrupt_while_writing_keeps_the_old_output),
        TEST(verify_counts_what_differs_or_is_missing_and_writes_nothing),
        TEST(verify_names_the_part_that_changed_and_no_other),
        TEST(verify_sees_a_single_changed_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
