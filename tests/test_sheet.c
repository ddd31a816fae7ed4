#include "support/card.h"
#include "support/pictures.h"

#include <stdio.h>
#include <stdlib.h>

enum { TITLE = 42, CELL = 96, PITCH = CELL + 2 };

#define DRAW(ctx, ...) draw(ctx, (const char *const[]){__VA_ARGS__, NULL})

static image draw(context *ctx, const char *const *words)
{
    const char *out = path_in(ctx, temporary_folder(ctx), "sheet.png");
    const char *line[24] = {"sheet", "-o", out};
    for (uint32_t i = 0; words[i]; i++)
        line[3 + i] = words[i];
    ran run = run_program(ctx, (circumstances){0}, line);
    require_exit(&run, 0);
    return read_picture(ctx, out);
}

static const char *saved(context *ctx, const puppet *of)
{
    return write_file(ctx, temporary_folder(ctx), "100%s <b>.glb", puppet_glb(ctx, of));
}

static image cell_at(context *ctx, image sheet, uint32_t row, uint32_t column)
{
    return crop_picture(ctx, sheet, column * PITCH, TITLE + row * PITCH, CELL, CELL);
}

static void a_sheet_has_views_a_face_and_a_strip_for_each_clip_with_the_whole_creature_in_each_cell(context *ctx)
{
    puppet *green = puppet_of_hue(ctx, HUE_GREEN);
    puppet_shift(puppet_add_clip(green, "hop", "{\"loop\": false}"), PUPPET_HIPS, v3(0, 1.5f, 0));
    image sheet = DRAW(ctx, saved(ctx, green), "--cell", "96", "--rows", "views,face,clips");
    assert_int_equal(sheet.width, 6 * PITCH - 2);
    assert_int_equal(sheet.height, TITLE + 4 * PITCH - 2);
    for (uint32_t row = 0; row < 4; row++)
        for (uint32_t column = 0; column < (row < 2 ? 5 : 6); column++) {
            blot body = find_blot(cell_at(ctx, sheet, row, column), HUE_GREEN);
            assert_between(body.count, 60, CELL * CELL);
            if (row != 1)
                assert_true(body.box.low.x > 0 && body.box.low.y > 0 && v3_most(body.box.high) < CELL - 1);
        }
    blot landed = find_blot(cell_at(ctx, sheet, 3, 0), HUE_GREEN),
         aloft = find_blot(cell_at(ctx, sheet, 3, 3), HUE_GREEN);
    assert_between(landed.middle.y - aloft.middle.y, 20, 45);
}

static void a_named_clip_is_shown_from_the_side_and_from_the_front(context *ctx)
{
    image sheet =
        DRAW(ctx, saved(ctx, puppet_of_hue(ctx, HUE_GREEN)), "--clips", "idle", "--frames", "3", "--cell", "96");
    assert_int_equal(sheet.width, 3 * PITCH - 2);
    assert_int_equal(sheet.height, TITLE + 2 * PITCH - 2);
    float side = bounds_size(find_blot(cell_at(ctx, sheet, 0, 1), HUE_GREEN).box).x;
    assert_between(bounds_size(find_blot(cell_at(ctx, sheet, 1, 1), HUE_GREEN).box).x / side, 2, 20);
}

/* A faceted pillar has some face that mirrors a lamp, wherever the lamps are. */
static uint32_t gleam_at_roughness(context *ctx, float roughness)
{
    puppet *blue = puppet_of_hue(ctx, HUE_BLUE);
    blue->roughness = roughness;
    puppet_clip *turn = puppet_add_clip(blue, "lean", NULL);
    puppet_turn(turn, PUPPET_HIPS, AXIS_X, -25);
    return find_blot(DRAW(ctx, saved(ctx, blue), "--pose", "lean@15", "--angle", "23,4", "--size", "256"), HUE_WHITE)
        .count;
}

static void wet_skin_gleams_and_dry_skin_does_not(context *ctx)
{
    assert_between(gleam_at_roughness(ctx, 0.16f), 20, 256 * 256);
    assert_int_equal(gleam_at_roughness(ctx, 0.9f), 0);
}

static void the_shadow_falls_away_from_the_key_lamp_and_edges_are_smooth(context *ctx)
{
    image picture = DRAW(ctx, saved(ctx, puppet_of_hue(ctx, HUE_GREEN)), "--angle", "0,25", "--size", "256");
    uint32_t shaded[2] = {0}, blended = 0;
    for (uint32_t y = 0; y < 256; y++)
        for (uint32_t x = 0; x < 128; x++) {
            const uint8_t *left = picture.pixels + 3 * (y * 256 + x), *right = picture.pixels + 3 * (y * 256 + 255 - x);
            bool both_floor = left[1] < left[2] && right[1] < right[2];
            shaded[0] += both_floor && left[0] + 10 < right[0];
            shaded[1] += both_floor && right[0] + 10 < left[0];
            blended += left[1] < left[2] && left[4] > left[1] + 20 && left[7] > left[4] + 20;
        }
    assert_between(shaded[1], 300 + 10 * shaded[0], 256 * 128);
    assert_between(blended, 30, 256 * 128);
}

static void a_failed_check_is_ringed_at_its_place_in_its_frame(context *ctx)
{
    puppet *green = puppet_of_hue(ctx, HUE_GREEN);
    assert_int_equal(DRAW(ctx, saved(ctx, green), "--rows", "checks").height, TITLE - 2);
    puppet_shift(puppet_add_clip(green, "stamp", "{\"loop\": false, \"contact\": \"steps\"}"), PUPPET_HIPS,
                 v3(0, -0.04f, 0));
    image sheet = DRAW(ctx, saved(ctx, green), "--rows", "checks");
    image inside = crop_picture(ctx, sheet, 4, TITLE + 34, 312, 280);
    blot ring = find_blot(inside, HUE_RED), body = find_blot(inside, HUE_GREEN);
    assert_between(bounds_size(ring.box).x, 26, 36);
    assert_near(ring.middle.y, body.box.high.y, 12);
}

static void the_jaw_opens_as_far_as_its_widest_clip(context *ctx)
{
    puppet *green = puppet_of_hue(ctx, HUE_GREEN);
    puppet_add_piece(ctx, green, "tusk", v3(-0.03f, 1.7f, 0), v3(0.03f, 1.75f, 0.4f), PUPPET_JAW);
    puppet_clip *bite = puppet_add_clip(green, "bite", NULL);
    puppet_turn(bite, PUPPET_HEAD, AXIS_X, 0);
    puppet_turn(bite, PUPPET_JAW, AXIS_X, 50);
    const char *path = saved(ctx, green);
    blot shut = find_blot(DRAW(ctx, path, "--face", "--angle", "90", "--size", "128", "--jaw", "0"), HUE_GREEN);
    blot wide = find_blot(DRAW(ctx, path, "--face", "--angle", "90", "--size", "128", "--jaw", "1"), HUE_GREEN);
    blot biting =
        find_blot(DRAW(ctx, path, "--face", "--angle", "90", "--size", "128", "--pose", "bite@15"), HUE_GREEN);
    assert_near(wide.count, biting.count, 3);
    assert_between(fabsf((float)wide.count - (float)shut.count), 40, 128 * 128);
}

static void a_separate_head_rides_the_socket_and_opens_by_the_clips_jaw_value(context *ctx)
{
    puppet *body = puppet_of_hue(ctx, HUE_GREEN), *head = puppet_of_hue(ctx, HUE_BLUE);
    puppet_turn(puppet_add_clip(body, "bow", NULL), PUPPET_HIPS, AXIS_Z, 40);
    puppet_add_clip(body, "roar", "{\"jaw\": [[0, 0], [1, 1]]}");
    head->scale = 0.4f;
    puppet_clip *opening = puppet_add_clip(head, "jaw_open", NULL);
    for (uint32_t frame = 0; frame < PUPPET_FRAMES; frame++)
        opening->shifts[frame][PUPPET_HIPS] = v3((float)frame / 30, 0, 0);
    const char *paths[] = {saved(ctx, body), saved(ctx, head)}, *poses[] = {"bind", "bow@15", "roar@30"};
    vec2 offsets[3];
    for (uint32_t i = 0; i < 3; i++) {
        image picture = DRAW(ctx, paths[0], "--head", paths[1], "--pose", poses[i], "--angle", "0,0", "--size", "200");
        blot worn = find_blot(picture, HUE_BLUE), under = find_blot(picture, HUE_GREEN);
        offsets[i] = (vec2){worn.middle.x - under.middle.x, under.middle.y - worn.middle.y};
    }
    assert_near(offsets[0].x, 0, 2);
    assert_between(offsets[0].y, 50, 120);
    assert_between(offsets[1].x, -120, -30);
    assert_between(offsets[2].x, 18, 34);
}

static void a_creature_file_is_built_and_wears_the_first_head_that_it_lists(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    const char *start = "{\"sinew\": 1, \"budget\": {\"texture\": 128}, \"extends\": \"" SOURCE_DIR "/examples";
    const char *head = text_format(ctx, "%s/heads/man.jsonc\", \"skin\": {\"colour\": [0, 0, 0.7]}}", start);
    const char *body = text_format(ctx, "%s/human.jsonc\", \"checks\": {\"heads\": [\"top.jsonc\"]}}", start);
    write_file(ctx, folder, "top.jsonc", bytes_of(head));
    const char *path = write_file(ctx, folder, "body.jsonc", bytes_of(body));
    image picture = DRAW(ctx, path, "--set", "skin.colour=[0,0.7,0]", "--size", "200");
    blot worn = find_blot(picture, HUE_BLUE), under = find_blot(picture, HUE_GREEN);
    assert_between(worn.count, 50, under.count);
    assert_near(worn.box.high.y, under.box.low.y, 10);
}

static uint32_t grain_at_relief(context *ctx, const char *relief)
{
    const char *layer =
        text_format(ctx, "skin.layers.warts={\"pattern\": \"spots\", \"size\": 0.05, \"relief\": %s}", relief);
    image face = DRAW(ctx, "examples/family/playable_head.jsonc", "--texture", "512", "--set", layer, "--set",
                      "head.fur.hair=null", "--angle", "180", "--size", "200");
    uint32_t sum = 0;
    for (uint32_t at = 3 * 200 * 40; at < 3 * 200 * 90; at += 3)
        if (at / 3 % 200 > 75 && at / 3 % 200 < 125)
            sum += (uint32_t)abs(face.pixels[at] - face.pixels[at + 3]);
    return sum;
}

static void relief_in_the_normal_map_is_lit(context *ctx)
{
    assert_between((double)grain_at_relief(ctx, "0.5") / grain_at_relief(ctx, "0"), 2, 1000);
}

static image draw_card(context *ctx, card of)
{
    return DRAW(ctx, write_file(ctx, temporary_folder(ctx), "card.gltf", card_gltf(ctx, of)), "--angle", "0,0",
                "--size", "128");
}

static const char PAINTED[] = "'pbrMetallicRoughness':{'metallicFactor':0,'baseColorTexture':{'index':0}}";

static void a_mirrored_node_is_drawn_and_another_scene_is_not(context *ctx)
{
    card of = {"{'mesh':0},{'mesh':0,'scale':[-1,1,1]}", .material = PAINTED, .more = "'textures':[{'source':0}]"};
    assert_between(bounds_size(find_blot(draw_card(ctx, of), HUE_GREEN).box).x, 100, 128);
    of.more = "'textures':[{'source':0}],'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1]}]";
    image second = draw_card(ctx, of);
    assert_between(find_blot(second, HUE_RED).middle.x - find_blot(second, HUE_GREEN).middle.x, 40, 70);
}

static void a_mesh_without_normals_or_tangents_is_lit_as_if_it_had_them(context *ctx)
{
    card of = {"{'mesh':0,'scale':[0.1,0.1,0.1]}", .more = "'textures':[{'source':0}]",
               .material = "'pbrMetallicRoughness':{'metallicFactor':0},'normalTexture':{'index':0}"};
    image given = draw_card(ctx, of);
    of.attributes = "'POSITION':0,'TEXCOORD_0':3";
    image derived = draw_card(ctx, of);
    for (size_t i = 0; i < (size_t)3 * given.width * given.height; i++)
        assert_near(derived.pixels[i], given.pixels[i], 1);
}

/* The picture, red and then green, lies twice across the card. */
static image draw_sampled(context *ctx, const char *sampler)
{
    return draw_card(
        ctx, (card){.material = "'pbrMetallicRoughness':{'metallicFactor':0,'baseColorTexture':{'index':0,"
                                "'extensions':{'KHR_texture_transform':{'scale':[2,1]}}}}",
                    .more = text_format(ctx, "'textures':[{'source':0,'sampler':0}],'samplers':[{%s}]", sampler)});
}

/* Along the middle row. */
static uint32_t count_blended(image drawn)
{
    uint32_t count = 0;
    for (size_t at = (size_t)3 * 60 * drawn.width; at < (size_t)3 * 61 * drawn.width; at += 3)
        count += drawn.pixels[at] > drawn.pixels[at + 2] + 30 && drawn.pixels[at + 1] > drawn.pixels[at + 2] + 30;
    return count;
}

static void a_texture_wraps_and_is_filtered_as_its_sampler_says(context *ctx)
{
    const char *const cases[][2] = {{"10497", "rgrg"}, {"33071", "rggg"}, {"33648", "rggr"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        image drawn = draw_sampled(ctx, text_format(ctx, "'wrapS':%s,'magFilter':9728", cases[i][0]));
        for (uint32_t quarter = 0; quarter < 4; quarter++) {
            image strip = crop_picture(ctx, drawn, 11 + 28 * quarter, 60, 22, 1);
            assert_int_equal(find_blot(strip, cases[i][1][quarter] == 'r' ? HUE_RED : HUE_GREEN).count, 22);
        }
        assert_between(count_blended(drawn), 0, 4);
    }
    assert_between(count_blended(draw_sampled(ctx, "")), 40, 128);
}

/* The card's left half is red with an alpha of a quarter, and its right half is green. */
static image draw_faint(context *ctx, const char *alpha)
{
    card of = {.material = text_format(ctx, "%s,%s", PAINTED, alpha),
               .more = "'textures':[{'source':0,'sampler':0}],'samplers':[{'magFilter':9728}]",
               .picture = read_file(ctx, CARD_FAINT_PICTURE)};
    return DRAW(ctx, write_file(ctx, temporary_folder(ctx), "card.gltf", card_gltf(ctx, of)), "--angle", "0,50",
                "--size", "128");
}

/* How many pixels that are floor in both pictures are clearly darker in the first. */
static uint32_t count_darker_floor(image first, image second)
{
    uint32_t count = 0;
    for (size_t at = 0; at < (size_t)3 * first.width * first.height; at += 3) {
        const uint8_t *a = first.pixels + at, *b = second.pixels + at;
        count += a[2] >= a[0] && a[2] >= a[1] && b[2] >= b[0] && b[2] >= b[1] && a[2] + 10 < b[2];
    }
    return count;
}

static void alpha_cuts_a_surface_and_its_shadow_or_thins_it_as_its_material_says(context *ctx)
{
    image whole = draw_faint(ctx, "'alphaMode':'OPAQUE'"), cut = draw_faint(ctx, "'alphaMode':'MASK'");
    image kept = draw_faint(ctx, "'alphaMode':'MASK','alphaCutoff':0.2"), thin = draw_faint(ctx, "'alphaMode':'BLEND'");
    blot red = find_blot(whole, HUE_RED);
    assert_between(red.count, 1000, 128 * 64);
    assert_near(find_blot(kept, HUE_RED).count, red.count, 30);
    assert_int_equal(find_blot(cut, HUE_RED).count, 0);
    assert_near(find_blot(cut, HUE_GREEN).count, find_blot(whole, HUE_GREEN).count, 100);
    assert_between(count_darker_floor(whole, cut), 100, 128 * 128);
    assert_int_equal(count_darker_floor(whole, kept), 0);
    size_t at = 3 * ((size_t)red.middle.y * 128 + (size_t)red.middle.x);
    assert_near((double)(thin.pixels[at] - cut.pixels[at]) / (whole.pixels[at] - cut.pixels[at]), 0.25, 0.1);
}

static void metal_has_a_room_to_mirror_and_an_emissive_colour_shows_on_black(context *ctx)
{
    const size_t middle = (size_t)3 * (60 * 128 + 64);
    image metal = draw_card(ctx, (card){.material = "'pbrMetallicRoughness':{'baseColorFactor':[0.55,0.55,0.55,1],"
                                                    "'metallicFactor':1,'roughnessFactor':0.3}"});
    assert_between(metal.pixels[middle + 1], 90, 200);
    image lamp = draw_card(
        ctx, (card){.material = "'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1]},'emissiveFactor':[1,0,0]"});
    assert_between(lamp.pixels[middle] - lamp.pixels[middle + 1], 180, 255);
}

/* How much of the puppet shows from the front in each of three frames, in pixels of height. */
static vec3 heights_shown(context *ctx, const char *name, bool loops, float from, float until)
{
    puppet *green = puppet_of_hue(ctx, HUE_GREEN);
    puppet_add_rise(green, name, loops, from, until);
    image sheet = DRAW(ctx, saved(ctx, green), "--clips", name, "--frames", "3", "--cell", "192");
    float shown[3];
    for (uint32_t i = 0; i < 3; i++) {
        blot body = find_blot(crop_picture(ctx, sheet, i * 194, TITLE + 194, 192, 192), HUE_GREEN);
        shown[i] = body.count ? bounds_size(body.box).y : 0;
    }
    return v3(shown[0], shown[1], shown[2]);
}

static void the_floor_hides_what_is_underground(context *ctx)
{
    vec3 rise = heights_shown(ctx, "spawn", false, -2.2f, 0), wade = heights_shown(ctx, "sink", false, 0, -0.6f);
    assert_near(rise.x, 0, 0);
    assert_near(rise.y / rise.z, 0.45, 0.04);
    assert_between(rise.z, 130, 192);
    assert_near(wade.z / wade.x, 0.7, 0.04);
    assert_near(heights_shown(ctx, "burrow", true, -2.5f, -2.5f).y, 0, 0);
}

static void the_floor_is_lowered_for_what_swims_or_flies(context *ctx)
{
    vec3 dive = heights_shown(ctx, "swim_down", false, 0, -2.2f), bob = heights_shown(ctx, "paddle", true, 0, -0.6f);
    assert_near(dive.z / dive.x, 1, 0.05);
    assert_near(bob.z / bob.x, 1, 0.05);
}

static void a_strip_turns_with_its_clip_and_follows_it_up(context *ctx)
{
    puppet *green = puppet_of_hue(ctx, HUE_GREEN);
    puppet_add_clip(green, "spiral",
                    "{\"loop\": false, \"turn\": [[0, 0], [1, 90]], \"travel\": [[0, 0, 0, 0], [1, 0, 20, 0]]}");
    image sheet = DRAW(ctx, saved(ctx, green), "--clips", "spiral", "--frames", "2", "--cell", "96");
    blot start = find_blot(cell_at(ctx, sheet, 1, 0), HUE_GREEN), end = find_blot(cell_at(ctx, sheet, 1, 1), HUE_GREEN);
    assert_true(bounds_size(start.box).x > 2 * bounds_size(end.box).x);
    assert_true(start.middle.y - end.middle.y > 10 && end.box.low.y > 0 && bounds_size(end.box).y > CELL / 2.0f);
}

static void a_game_s_whole_set_is_drawn_two_strips_to_a_line(context *ctx)
{
    const char *file = write_file(ctx, temporary_folder(ctx), "set.jsonc",
                                  bytes_of("{\"sinew\": 1, \"extends\": \"quadruped\", \"motion\": {\"set\": \"game\"},"
                                           " \"skin\": {\"colour\": [0, 0.7, 0]}}"));
    enum { CLIPS = 32, HALF = 124 };
    image sheet =
        DRAW(ctx, file, "--triangles", "2000", "--texture", "256", "--rows", "clips", "--frames", "1", "--cell", "256");
    assert_int_equal(sheet.width, 256);
    assert_between(sheet.height, TITLE + CLIPS / 2.0 * (HALF + 2) - 2, TITLE + (CLIPS / 2.0 + 2) * (HALF + 2));
    /* Only spawn starts out of sight. */
    uint32_t seen = 0;
    for (uint32_t i = 0; i < CLIPS; i++)
        seen +=
            find_blot(crop_picture(ctx, sheet, i % 2 * (256 - HALF), TITLE + i / 2 * (HALF + 2), HALF, HALF), HUE_GREEN)
                .count > 200;
    assert_int_equal(seen, CLIPS - 1);
}

static void other_makers_files_are_drawn_in_their_own_colours(context *ctx)
{
    FILE *shared = fopen("../shared/clips/fox.glb", "rb");
    if (!shared)
        skip();
    (void)fclose(shared);
    /* The fox is in centimetres and has no normals; the man's picture is a JPEG. */
    assert_between(find_blot(DRAW(ctx, "../shared/clips/fox.glb", "--size", "128"), HUE_RED).count, 30, 128 * 128);
    assert_between(find_blot(DRAW(ctx, "../shared/clips/cesiumman.glb", "--size", "256"), HUE_GREEN).count, 30, 9000);
}

static void a_refused_shape_is_drawn_as_its_balls_with_the_fault_in_red(context *ctx)
{
    const char *folder = temporary_folder(ctx), *out = path_in(ctx, folder, "sheet.png");
    const char *path =
        write_file(ctx, folder, "stray.jsonc",
                   bytes_of("{\"sinew\": 1, \"spine\": {\"Hips\": {\"length\": 0.2, \"radius\": 0.2}}, \"flesh\": "
                            "{\"stray\": {\"offset\": [3, 0, 0], \"size\": 0.6, \"side\": \"left\"}}}"));
    ran run = RUN(ctx, "sheet", path, "--cell", "96", "-o", out);
    require_exit(&run, 2);
    assert_contains(run.errors, "\"stray\" touches nothing");
    /* From the front, the creature's left is on the right. */
    blot fault = find_blot(cell_at(ctx, read_picture(ctx, out), 0, 0), HUE_RED);
    assert_between(fault.count, 100, 1000);
    assert_between(fault.middle.x, 0.65 * CELL, CELL);
}

static void bad_requests_say_what_to_change_and_write_nothing(context *ctx)
{
    const char *folder = temporary_folder(ctx), *out = path_in(ctx, folder, "sheet.png");
    const char *path = saved(ctx, puppet_make(ctx));
    const char *const cases[][3] = {
        {"--rows", "veiws", "did you mean \"views\""}, {"--clips", "idel", "did you mean \"idle\""},
        {"--pose", "idle@31", "from 0 to 30"},         {"--angle", "20,95", "--angle cannot be"},
        {"--size", "100x", "--size cannot be"},        {"--cell", "5", "from 64"},
        {"--head", "missing.glb", "missing.glb"},      {"-o", "sheet.jpg", "end it with .png"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        ran run = RUN(ctx, "sheet", path, "-o", out, cases[i][0], cases[i][1]);
        require_exit(&run, 2);
        assert_contains(run.errors, cases[i][2]);
    }
    ran mixed = RUN(ctx, "sheet", path, "-o", out, "--face", "--cell", "100");
    ran damaged = RUN(ctx, "sheet", write_file(ctx, temporary_folder(ctx), "a.glb", bytes_of("glTF")), "-o", out);
    require_exit(&mixed, 2);
    require_exit(&damaged, 2);
    assert_int_equal(count_entries(folder), 0);
}

static void a_missing_egl_or_font_is_the_machines_fault_and_names_its_package(context *ctx)
{
    const char *out = path_in(ctx, temporary_folder(ctx), "sheet.png"), *path = saved(ctx, puppet_make(ctx));
    const char *const cases[][2] = {{"SINEW_EGL", "libegl1"},
                                    {"__EGL_VENDOR_LIBRARY_FILENAMES", "libegl-mesa0"},
                                    {"SINEW_FONT", "fonts-dejavu-core"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        circumstances without = {.variable = cases[i][0], .value = "/nowhere/nothing"};
        ran run = RUN_UNDER(ctx, without, "sheet", path, "-o", out);
        require_exit(&run, 3);
        assert_contains(run.errors, cases[i][1]);
    }
}

static void the_program_starts_without_loading_what_only_looking_needs(context *ctx)
{
    circumstances traced = {.variable = "LD_DEBUG", .value = "libs"};
    ran run = RUN_UNDER(ctx, traced, "--version");
    assert_contains(run.errors, "libc.so");
    assert_true(!strstr(run.errors, "EGL") && !strstr(run.errors, "civetweb") && !strstr(run.errors, "libstb"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_sheet_has_views_a_face_and_a_strip_for_each_clip_with_the_whole_creature_in_each_cell),
        TEST(a_named_clip_is_shown_from_the_side_and_from_the_front),
        TEST(wet_skin_gleams_and_dry_skin_does_not),
        TEST(the_shadow_falls_away_from_the_key_lamp_and_edges_are_smooth),
        TEST(a_failed_check_is_ringed_at_its_place_in_its_frame),
        TEST(the_jaw_opens_as_far_as_its_widest_clip),
        TEST(a_separate_head_rides_the_socket_and_opens_by_the_clips_jaw_value),
        TEST(a_creature_file_is_built_and_wears_the_first_head_that_it_lists),
        TEST(relief_in_the_normal_map_is_lit),
        TEST(a_mirrored_node_is_drawn_and_another_scene_is_not),
        TEST(a_mesh_without_normals_or_tangents_is_lit_as_if_it_had_them),
        TEST(a_texture_wraps_and_is_filtered_as_its_sampler_says),
        TEST(metal_has_a_room_to_mirror_and_an_emissive_colour_shows_on_black),
        TEST(alpha_cuts_a_surface_and_its_shadow_or_thins_it_as_its_material_says),
        TEST(the_floor_hides_what_is_underground),
        TEST(the_floor_is_lowered_for_what_swims_or_flies),
        TEST(a_strip_turns_with_its_clip_and_follows_it_up),
        TEST(a_game_s_whole_set_is_drawn_two_strips_to_a_line),
        TEST(other_makers_files_are_drawn_in_their_own_colours),
        TEST(a_refused_shape_is_drawn_as_its_balls_with_the_fault_in_red),
        TEST(bad_requests_say_what_to_change_and_write_nothing),
        TEST(a_missing_egl_or_font_is_the_machines_fault_and_names_its_package),
        TEST(the_program_starts_without_loading_what_only_looking_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
