/* No output replaces an input, another output or another maker's file; and what is written is written whole. */
#include "base/file.h"
#include "io/png.h"
#include "io/sha256.h"
#include "support/actor.h"
#include "support/building.h"
#include "support/program.h"

#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#define IN(folder, ...) RUN_UNDER(ctx, (circumstances){folder}, __VA_ARGS__)
#define WALKS_BY(file) "\"motion\": {\"clips\": {\"walk\": {\"file\": \"" file "\"}}}"

static void write_creature(context *ctx, const char *folder, const char *name, const char *more_keys)
{
    write_file(ctx, folder, name,
               bytes_of(text_format(ctx, "{\"sinew\": 1, \"extends\": \"small.jsonc\", %s}", more_keys)));
}

/* With imp.jsonc, and the file that it extends. */
static const char *new_folder(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    write_file(ctx, folder, "small.jsonc", bytes_of(small_creature(ctx, "")));
    write_creature(ctx, folder, "imp.jsonc", "");
    return folder;
}

static bytes content_of(context *ctx, const char *folder, const char *name)
{
    return read_file(ctx, path_in(ctx, folder, name));
}

/* The command is refused with those words, and leaves that file, and the count of files, as they were. */
#define REFUSED(folder, kept, said, ...) \
    require_refusal(ctx, folder, kept, said, (const char *const[]){__VA_ARGS__, NULL})

static void require_refusal(context *ctx, const char *folder, const char *kept, const char *said,
                            const char *const *words)
{
    bytes before = content_of(ctx, folder, kept);
    uint32_t entries = count_entries(folder);
    ran run = run_program(ctx, (circumstances){folder}, words);
    require_exit(&run, 2);
    assert_contains(run.errors, said);
    assert_true(same_bytes(content_of(ctx, folder, kept), before));
    assert_int_equal(count_entries(folder), entries);
}

static void succeeds(ran run)
{
    require_exit(&run, 0);
}

static void a_creature_s_own_clip_file_is_kept_under_any_name_and_flag(context *ctx)
{
    const char *folder = new_folder(ctx);
    write_file(ctx, folder, "man.glb", scene_as_gltf(ctx, actor_scene(ctx, &(actor){0})));
    write_creature(ctx, folder, "man.jsonc", WALKS_BY("man.glb"));
    assert_int_equal(symlink("man.glb", path_in(ctx, folder, "soft.glb")), 0);
    assert_int_equal(link(path_in(ctx, folder, "man.glb"), path_in(ctx, folder, "hard.glb")), 0);
    const char *const outputs[] = {"./", "soft.glb", "hard.glb", "new/../man.glb"};
    for (uint32_t i = 0; i < COUNT_OF(outputs); i++)
        REFUSED(folder, "man.glb", "which is an input", "build", "man.jsonc", "--force", "--draft", "-o", outputs[i]);
    REFUSED(folder, "man.glb", "which is an input", "build", "man.jsonc");
    REFUSED(folder, "man.glb", "which is an input", "build", "imp.jsonc", "--clip", "walk=man.glb#act", "-o",
            "man.glb");
}

static void a_file_that_the_last_of_a_long_batch_reads_is_kept_from_the_first(context *ctx)
{
    const char *folder = new_folder(ctx);
    succeeds(IN(folder, "build", "imp.jsonc", "--set", "seed=9"));
    bytes before = content_of(ctx, folder, "imp.glb");
    write_creature(ctx, folder, "last.jsonc", WALKS_BY("imp.glb"));
    const char *words[16] = {"build", "--draft", "--threads=1", "imp.jsonc"};
    for (uint32_t i = 4; i < 14; i++)
        words[i] = "absent.jsonc";
    words[14] = "last.jsonc";
    ran run = run_program(ctx, (circumstances){folder}, words);
    assert_contains(run.errors, "imp.glb: error: the GLB would replace");
    assert_contains(run.out, "wrote last.glb");
    assert_true(same_bytes(content_of(ctx, folder, "imp.glb"), before));
}

static void a_picture_replaces_no_picture_that_the_input_names(context *ctx)
{
    const char *folder = new_folder(ctx);
    bytes png;
    png_encode(ctx, &(image){.width = 1, .height = 1, .pixels = (uint8_t[]){0, 0, 255}}, 1, &png);
    write_file(ctx, folder, "wall.png", png);
    write_creature(ctx, folder, "wall.jsonc", "\"checks\": {\"walls\": {\"picture\": \"wall.png\"}}");
    REFUSED(folder, "wall.png", "which is an input", "sheet", "wall.jsonc", "--size", "64");
    REFUSED(folder, "wall.png", "which is an input", "sheet", "wall.jsonc", "--size", "64", "--draft");

    assert_int_equal(symlink("wall.png", path_in(ctx, folder, "shots.one.png")), 0);
    assert_int_equal(symlink("small.jsonc", path_in(ctx, folder, "wall.mp4")), 0);
    write_file(ctx, folder, "shots.jsonc",
               bytes_of("{\"cast\": {\"a\": \"wall.jsonc\"}, \"shots\": [{\"show\": \"a\", \"still\": \"one\"}]}"));
    REFUSED(folder, "wall.png", "which is an input", "film", "shots.jsonc", "--stills");
    REFUSED(folder, "small.jsonc", "which is an input", "film", "wall.jsonc");

    const char *model = (const char *)scene_as_gltf(ctx, actor_scene(ctx, &(actor){0})).data;
    write_file(ctx, folder, "man.gltf",
               bytes_of(text_format(ctx, "{\"images\": [{\"uri\": \"m%%61n.png\"}], %s", model + 1)));
    write_file(ctx, folder, "man.png", png);
    write_creature(ctx, folder, "man.jsonc", WALKS_BY("man.gltf"));
    REFUSED(folder, "man.png", "which is an input", "sheet", "man.jsonc", "--size", "64");
}

static void a_depfile_replaces_no_input_and_no_other_output(context *ctx)
{
    const char *folder = new_folder(ctx);
    write_creature(ctx, folder, "other.jsonc", "");
    REFUSED(folder, "other.jsonc", "did not make", "build", "--draft", "--depfile", "other.jsonc", "imp.jsonc");
    REFUSED(folder, "small.jsonc", "an input", "build", "--draft", "--force", "--depfile", "small.jsonc", "imp.jsonc");
    const char *const depfiles[] = {"./d.glb", "new/../d.manifest.json", path_in(ctx, folder, "d.glb")};
    for (uint32_t i = 0; i < COUNT_OF(depfiles); i++)
        REFUSED(folder, "imp.jsonc", "also makes d.", "build", "imp.jsonc", "--force", "-o", "d.glb", "--depfile",
                depfiles[i]);
}

static void another_maker_s_file_is_replaced_only_if_it_is_empty_or_by_force(context *ctx)
{
    static const char *const names[] = {"imp.glb", "imp.manifest.json", "imp.d"};
    static const char *const strangers[] = {"glTF {\"asset\":{\"generator\":\"Blender\"}}", "{\"name\": \"my app\"}",
                                            "imp.glb: imp.jsonc\n\tsinew build imp.jsonc\nall:\n"};
    const char *folder = new_folder(ctx);
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        write_file(ctx, folder, names[i], bytes_of(strangers[i]));
        REFUSED(folder, names[i], "add --force", "build", "imp.jsonc", "--draft", "--depfile", "imp.d");
        succeeds(IN(folder, "build", "imp.jsonc", "--draft", "--depfile", "imp.d", "--force"));
        assert_false(same_bytes(content_of(ctx, folder, names[i]), bytes_of(strangers[i])));
        write_file(ctx, folder, names[i], bytes_of(""));
        succeeds(IN(folder, "build", "imp.jsonc", "--draft", "--depfile", "imp.d"));
        assert_true(content_of(ctx, folder, names[i]).size > 0);
    }
    const char *manifest = (const char *)content_of(ctx, folder, names[1]).data;
    write_file(ctx, folder, names[1], bytes_of(text_format(ctx, "\xef\xbb\xbf\r\n\t%s", manifest)));
    succeeds(IN(folder, "build", "imp.jsonc", "--draft", "--depfile", "imp.d"));
}

static void an_output_goes_through_a_link_and_keeps_its_permissions(context *ctx)
{
    const char *folder = new_folder(ctx), *name = path_in(ctx, folder, "imp.glb");
    const char *target = path_in(ctx, folder, "game/imp.glb");
    assert_int_equal(symlink("game/imp.glb", name), 0);
    succeeds(IN(folder, "build", "imp.jsonc", "--draft"));
    bytes first = read_file(ctx, target);
    assert_int_equal(chmod(target, 0640), 0);
    succeeds(IN(folder, "build", "imp.jsonc", "--draft", "--set", "height=3"));
    assert_false(same_bytes(read_file(ctx, target), first));
    struct stat facts;
    assert_true(lstat(name, &facts) == 0 && S_ISLNK(facts.st_mode));
    assert_true(stat(target, &facts) == 0 && (facts.st_mode & 0777) == 0640);
    assert_int_equal(count_entries(path_folder(ctx, target)), 1);
}

static void a_dead_build_s_temporary_files_are_cleared_and_a_live_one_s_are_not(context *ctx)
{
    const char *folder = new_folder(ctx);
    const char *const kept[] = {text_format(ctx, ".sinew-%d-0.glb", getpid()), ".sinew-notes",
                                ".sinew-2000000000-0 copy"};
    const char *const gone[] = {".sinew-2000000000-0.glb", ".sinew-2000000000-12",
                                text_format(ctx, ".sinew-%d-1.glb", getpid())};
    for (uint32_t i = 0; i < COUNT_OF(kept); i++) {
        write_file(ctx, folder, kept[i], bytes_of("half"));
        write_file(ctx, folder, gone[i], bytes_of("half"));
    }
    assert_int_equal(utime(path_in(ctx, folder, gone[2]), &(struct utimbuf){0}), 0);
    succeeds(IN(folder, "build", "imp.jsonc", "--draft"));
    for (uint32_t i = 0; i < COUNT_OF(kept); i++) {
        assert_int_equal(access(path_in(ctx, folder, kept[i]), F_OK), 0);
        assert_int_equal(access(path_in(ctx, folder, gone[i]), F_OK), -1);
    }
}

static void the_manifest_holds_its_glb_s_hash(context *ctx)
{
    const char *folder = new_folder(ctx);
    succeeds(IN(folder, "build", "imp.jsonc", "--set", "motion.root_motion=true"));
    const json *manifest = json_parse(ctx, content_of(ctx, folder, "imp.manifest.json"), "manifest");
    ran summed = RUN_UNDER(ctx, ((circumstances){folder, .program = "/usr/bin/sha256sum"}), "imp.glb");
    assert_string_equal(text_format(ctx, "%s  imp.glb\n", json_text_or(json_get(manifest, "sha256"), "")), summed.out);
    ctx->vectors = SINEW_VECTORS_PORTABLE;
    assert_contains(summed.out, sha256_text(ctx, content_of(ctx, folder, "imp.glb")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_creature_s_own_clip_file_is_kept_under_any_name_and_flag),
        TEST(a_file_that_the_last_of_a_long_batch_reads_is_kept_from_the_first),
        TEST(a_picture_replaces_no_picture_that_the_input_names),
        TEST(a_depfile_replaces_no_input_and_no_other_output),
        TEST(another_maker_s_file_is_replaced_only_if_it_is_empty_or_by_force),
        TEST(an_output_goes_through_a_link_and_keeps_its_permissions),
        TEST(a_dead_build_s_temporary_files_are_cleared_and_a_live_one_s_are_not),
        TEST(the_manifest_holds_its_glb_s_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
