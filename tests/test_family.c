/* Shared files can be changed without fear: verify shows exactly whom a change reaches, and the checks what it
 * broke. */
#include "io/gltf.h"
#include "support/building.h"
#include "support/program.h"

#include <glob.h>

typedef struct family_copy {
    const char *folder;
    LIST(const char *) creatures;
} family_copy;

/* `command FILE... FLAG out/ --draft`, on every example. */
static ran run_on_all(context *ctx, const family_copy *copy, const char *command, const char *flag)
{
    const char **words = NEW(ctx, const char *, copy->creatures.count + 5);
    words[0] = command;
    words[1] = flag;
    words[2] = "out/";
    words[3] = "--draft";
    for (uint32_t i = 0; i < copy->creatures.count; i++)
        words[4 + i] = copy->creatures.items[i];
    return run_program(ctx, (circumstances){.folder = copy->folder}, words);
}

static family_copy copy_and_build_examples(context *ctx)
{
    family_copy copy = {temporary_folder(ctx)};
    glob_t found;
    assert_int_equal(glob("examples/*.jsonc", 0, NULL, &found), 0);
    size_t creature_count = found.gl_pathc;
    assert_int_equal(glob("examples/*/*.jsonc", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = write_file(ctx, copy.folder, found.gl_pathv[i], read_file(ctx, found.gl_pathv[i]));
        if (i < creature_count)
            *PUSH(ctx, copy.creatures) = path;
    }
    globfree(&found);
    ran run = run_on_all(ctx, &copy, "build", "-o");
    require_exit(&run, 0);
    return copy;
}

/* Verifies with the first `part` of one file replaced, and then puts the file back. */
static ran verify_edited(context *ctx, const family_copy *copy, const char *name, const char *part, const char *by)
{
    const char *text = (const char *)read_file(ctx, name).data;
    const char *at = strstr(text, part);
    if (!at)
        fail_msg("%s lacks %s", name, part);
    write_file(ctx, copy->folder, name,
               bytes_of(text_format(ctx, "%.*s%s%s", (int)(at - text), text, by, at + strlen(part))));
    ran run = run_on_all(ctx, copy, "verify", "--against");
    write_file(ctx, copy->folder, name, bytes_of(text));
    require_exit(&run, 1);
    return run;
}

static void a_creature_s_file_reaches_only_itself_and_the_family_s_its_four_members(context *ctx)
{
    family_copy copy = copy_and_build_examples(ctx);
    ran run = verify_edited(ctx, &copy, "examples/beast.jsonc", "\"height\": 1.9", "\"height\": 2.9");
    assert_contains(run.out, "beast.glb: differs");
    assert_contains(run.out, " 1 differ, 0 missing\n");

    run = verify_edited(ctx, &copy, "examples/family/meatborn.jsonc", "[0.80, 0.44, 0.41]", "[0.3, 0.5, 0.2]");
    const char *const members[] = {"sack", "boy", "beast", "monster"};
    for (uint32_t i = 0; i < COUNT_OF(members); i++)
        assert_contains(run.out, text_format(ctx, "%s.glb: differs", members[i]));
    assert_contains(run.out, " 4 differ, 0 missing\n");
}

#define MEAT_WALLS "\"extends\": \"sack.jsonc\", \"checks\": {\"walls\": {\"colours\": [[0.3, 0.045, 0.04]]}}"

static void the_family_s_old_raw_red_is_lost_against_meat_walls_and_its_pink_is_not(context *ctx)
{
    const char *pink = "{\"sinew\": 1, \"budget\": {\"texture\": 128}, " MEAT_WALLS "}";
    built result = build_text(ctx, pink);
    assert_null(find_finding(&result, "skin.contrast"));
    assert_between(json_number_or(json_get(json_get(result.report, "measures"), "contrast"), 0), 15, 100);
    result = build_text(ctx, "{\"sinew\": 1, \"budget\": {\"texture\": 128}, " MEAT_WALLS
                             ", \"skin\": {\"colour\": [0.40, 0.065, 0.055], \"roughness\": 0.36}}");
    require_finding(&result, "skin.contrast");
}

/* A copy of a built GLB in which every piece is held by the first bone alone. */
static bytes with_rigid_pieces(context *ctx, bytes glb)
{
    enum { JSON_SIZE_AT = 12, HEADERS = 28 };
    const scene *read = gltf_read(ctx, glb, NULL, GLTF_EVERYTHING);
    const json *mesh = json_at(json_get(read->document, "meshes"), read->nodes[scene_find_node(read, "pieces")].mesh);
    const json *joints = json_get(json_get(json_at(json_get(mesh, "primitives"), 0), "attributes"), "JOINTS_0");
    const json *accessor = json_at(json_get(read->document, "accessors"), (uint32_t)json_number_or(joints, 0));
    const json *view =
        json_at(json_get(read->document, "bufferViews"), (uint32_t)json_number_or(json_get(accessor, "bufferView"), 0));
    uint32_t json_size = 0;
    memcpy(&json_size, glb.data + JSON_SIZE_AT, sizeof json_size);
    uint8_t *copy = CLONE(ctx, uint8_t, glb.data, glb.size);
    memset(copy + HEADERS + json_size + (size_t)json_number_or(json_get(view, "byteOffset"), 0), 0,
           (size_t)json_number_or(json_get(view, "byteLength"), 0));
    return (bytes){copy, glb.size};
}

static built check_bytes(context *ctx, bytes glb)
{
    return built_from(ctx, sinew_check(&(sinew_options){sizeof(sinew_options), NULL, glb.data, glb.size}));
}

static void the_monster_s_spikes_gap_once_they_are_rigid_on_a_bone(context *ctx)
{
    built monster = build_with(ctx, (sinew_options){.path = "examples/monster.jsonc", .texture = 256});
    built riding = check_bytes(ctx, monster.glb);
    require_status(&riding, SINEW_OK);
    built stiff = check_bytes(ctx, with_rigid_pieces(ctx, monster.glb));
    require_status(&stiff, SINEW_CHECK_FAILED);
    sinew_finding gap = require_finding(&stiff, "piece.gap");
    assert_true(gap.measured > gap.limit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_creature_s_file_reaches_only_itself_and_the_family_s_its_four_members),
        TEST(the_family_s_old_raw_red_is_lost_against_meat_walls_and_its_pink_is_not),
        TEST(the_monster_s_spikes_gap_once_they_are_rigid_on_a_bone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
