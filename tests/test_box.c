/* Which files a creature may read through the library. */
#include "base/file.h"
#include "support/actor.h"
#include "support/building.h"
#include "support/program.h"

#include <unistd.h>

/* Each way to name a file, and one that would do there. */
static const struct {
    const char *keys, *file;
} ways[] = {
    {"\"extends\": \"%s\"", "empty.jsonc"},
    {"\"limbs\": {\"arm\": {\"extends\": \"%s\"}}", "empty.jsonc"},
    {"\"motion\": {\"clips\": {\"hit\": \"%s\"}}", "clip.jsonc"},
    {"\"motion\": {\"clips\": {\"idle\": {\"layers\": {\"a\": {\"use\": \"%s\", \"bones\": \"Head\"}}}}}",
     "clip.jsonc"},
    {"\"motion\": {\"clips\": {\"walk\": {\"file\": \"%s\"}}}", "walk.bvh"},
    {"\"motion\": {\"manner\": \"%s\"}", "empty.jsonc"},
    {"\"motion\": {\"more\": \"%s\"}", "empty.jsonc"},
    {"\"checks\": {\"walls\": {\"picture\": \"%s\"}}", "empty.jsonc"},
    {"\"checks\": {\"heads\": \"%s\"}", "empty.jsonc"},
};

/* The host's own files, and the same again in players/ann and below it. */
static const char *new_game(context *ctx)
{
    const char *game = temporary_folder(ctx), *const folders[] = {"", "players/ann/", "players/ann/sub/",
                                                                  "players/ann2/"};
    for (uint32_t i = 0; i < COUNT_OF(folders); i++) {
        write_file(ctx, game, text_format(ctx, "%sempty.jsonc", folders[i]), bytes_of("{\"sinew\": 1}"));
        write_file(ctx, game, text_format(ctx, "%sclip.jsonc", folders[i]),
                   bytes_of("{\"sinew\": 1, \"extends\": \"hit\"}"));
        write_file(ctx, game, text_format(ctx, "%swalk.bvh", folders[i]),
                   scene_as_bvh(ctx, actor_scene(ctx, &(actor){0})));
    }
    return game;
}

static built build_naming(context *ctx, sinew_options options, uint32_t way, const char *path)
{
    const char *keys = ways[way].keys, *gap = strstr(keys, "%s");
    options.data = text_format(ctx, "{\"sinew\": 1, %s %.*s%s%s}", way ? "\"extends\": \"humanoid\"," : "",
                               (int)(gap - keys), keys, path, gap + 2);
    options.data_size = strlen(options.data);
    options.triangles = 3000;
    options.texture = 64;
    return build_with(ctx, options);
}

static bool has_read(const built *result, const char *name)
{
    const json *read = json_get(result->report, "read");
    for (uint32_t i = 0; json_at(read, i); i++)
        if (text_equal(path_name(json_at(read, i)->text), name))
            return true;
    return false;
}

/* Gives what follows the file's name in the message. */
static const char *require_outside(context *ctx, sinew_options options, uint32_t way, const char *path)
{
    built result = build_naming(ctx, options, way, path);
    require_status(&result, SINEW_BAD_INPUT);
    assert_false(has_read(&result, path_name(path)));
    return strchr(require_finding(&result, "file.outside").message + 1, '"');
}

static void require_read(context *ctx, sinew_options options, uint32_t way, const char *path)
{
    built result = build_naming(ctx, options, way, path);
    assert_null(find_finding(&result, "file.outside"));
    assert_null(find_finding(&result, "file.unreadable"));
    assert_true(has_read(&result, path_name(path)));
}

static void text_with_no_path_reads_no_file(context *ctx)
{
    const char *game = new_game(ctx);
    for (uint32_t way = 0; way < COUNT_OF(ways); way++)
        require_outside(ctx, (sinew_options){0}, way, path_in(ctx, game, ways[way].file));
    assert_string_equal(require_outside(ctx, (sinew_options){0}, 0, "examples/wolf.jsonc"),
                        require_outside(ctx, (sinew_options){0}, 0, "examples/absent.jsonc"));
}

static void a_file_reads_its_own_folder_and_below_and_no_other(context *ctx)
{
    const char *game = new_game(ctx);
    sinew_options ann = {.path = path_in(ctx, game, "players/ann/pet.jsonc")};
    for (uint32_t way = 0; way < COUNT_OF(ways); way++) {
        require_read(ctx, ann, way, text_format(ctx, "sub/%s", ways[way].file));
        require_outside(ctx, ann, way, text_format(ctx, "../../%s", ways[way].file));
    }
    require_read(ctx, ann, 0, path_in(ctx, game, "players/ann/empty.jsonc"));
    require_read(ctx, ann, 0, "sub/../empty.jsonc");
    require_outside(ctx, ann, 0, "../ann2/empty.jsonc");
    require_outside(ctx, ann, 0, "..\\\\..\\\\empty.jsonc");
    require_outside(ctx, ann, 0, path_in(ctx, game, "empty.jsonc"));

    write_file(ctx, game, "players/ann/sub/relay.jsonc",
               bytes_of("{\"sinew\": 1, \"extends\": \"../../../empty.jsonc\"}"));
    built relayed = build_naming(ctx, ann, 0, "sub/relay.jsonc");
    assert_contains(require_finding(&relayed, "file.outside").file, "relay.jsonc");
    ann.path = path_in(ctx, game, "players/ann/..\\..\\pet.jsonc");
    require_outside(ctx, ann, 0, "empty.jsonc");
}

static void a_link_leads_nowhere_outside_and_tells_nothing_of_what_is_there(context *ctx)
{
    static const char *const links[][2] = {{"there.jsonc", "../../empty.jsonc"},
                                           {"absent.jsonc", "../../absent.jsonc"},
                                           {"up", "../.."},
                                           {"round.jsonc", "round.jsonc"},
                                           {"own.jsonc", "sub/empty.jsonc"}};
    static const char *const outside[] = {"absent.jsonc",       "up/empty.jsonc", "up/absent.jsonc",
                                          "up/empty.jsonc/a.b", "round.jsonc",    "../../absent/a.jsonc",
                                          "../../players/"};
    const char *game = new_game(ctx);
    for (uint32_t i = 0; i < COUNT_OF(links); i++)
        assert_int_equal(symlink(links[i][1], text_format(ctx, "%s/players/ann/%s", game, links[i][0])), 0);
    assert_int_equal(symlink("players/ann", path_in(ctx, game, "current")), 0);
    sinew_options ann = {.path = path_in(ctx, game, "players/ann/pet.jsonc")};
    const char *said = require_outside(ctx, ann, 0, "there.jsonc");
    for (uint32_t i = 0; i < COUNT_OF(outside); i++)
        assert_string_equal(require_outside(ctx, ann, 0, outside[i]), said);
    require_read(ctx, ann, 0, "own.jsonc");
    require_read(ctx, (sinew_options){.path = path_in(ctx, game, "current/pet.jsonc")}, 0, "own.jsonc");
    built missing = build_naming(ctx, ann, 0, "sub/absent.jsonc");
    require_finding(&missing, "file.unreadable");
}

static const void *lend_anything(void *user, const char *path, size_t *size)
{
    (void)user, (void)path;
    *size = strlen("{\"sinew\": 1}");
    return "{\"sinew\": 1}";
}

static void a_host_can_name_a_wider_root_or_a_clip_file_or_decide_for_itself(context *ctx)
{
    const char *game = new_game(ctx);
    sinew_options ann = {.path = path_in(ctx, game, "players/ann/pet.jsonc"), .root = path_in(ctx, game, "players/")};
    require_read(ctx, ann, 0, "../ann2/empty.jsonc");
    require_outside(ctx, ann, 0, "../../empty.jsonc");
    require_read(ctx, (sinew_options){.root = "/"}, 0, path_in(ctx, game, "empty.jsonc"));

    const char *clip = text_format(ctx, "walk=%s/walk.bvh", game);
    built walking = build_naming(ctx, (sinew_options){.clips = &clip, .clip_count = 1}, 5, "plain");
    assert_true(walking.glb.size && has_read(&walking, "walk.bvh"));

    sinew_host host = {.size = sizeof host, .read_file = lend_anything};
    require_read(ctx, (sinew_options){.host = &host}, 0, "../any.jsonc");
    require_read(ctx, (sinew_options){.host = &host, .root = "mods"}, 0, "mods/any.jsonc");
    require_outside(ctx, (sinew_options){.host = &host, .root = "mods"}, 0, "mods/../any.jsonc");
    require_outside(ctx, (sinew_options){.host = &host, .root = "."}, 0, "../any.jsonc");
}

static void the_command_reads_any_path(context *ctx)
{
    const char *game = new_game(ctx);
    const char *pet = write_file(ctx, game, "players/ann/pet.jsonc",
                                 bytes_of("{\"sinew\": 1, \"extends\": [\"blob\", \"../../empty.jsonc\"]}"));
    ran run = RUN(ctx, "build", pet, "--draft", "-o", game);
    require_exit(&run, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(text_with_no_path_reads_no_file),
        TEST(a_file_reads_its_own_folder_and_below_and_no_other),
        TEST(a_link_leads_nowhere_outside_and_tells_nothing_of_what_is_there),
        TEST(a_host_can_name_a_wider_root_or_a_clip_file_or_decide_for_itself),
        TEST(the_command_reads_any_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
