#include "support/pictures.h"

#include <sys/stat.h>

/* A folder with two puppets in it: green.glb, which can walk, and blue.glb. */
static const char *make_studio(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    puppet *green = puppet_of_hue(ctx, HUE_GREEN);
    puppet_add_clip(green, "death", "{\"loop\": false, \"contact\": \"end\"}");
    puppet_add_clip(green, "walk", "{\"loop\": true, \"speed\": 1.5}");
    write_file(ctx, folder, "green.glb", puppet_glb(ctx, green));
    write_file(ctx, folder, "blue.glb", puppet_glb(ctx, puppet_of_hue(ctx, HUE_BLUE)));
    return folder;
}

/* The shots start on line 2. The film's name would trip a shell, and ffmpeg too if it were passed bare. */
static ran film_under(context *ctx, circumstances under, const char *shots, const char *flag)
{
    const char *text =
        text_format(ctx, "{\"cast\": {\"green\": \"green.glb\", \"blue\": \"blue.glb\"}, \"shots\": [\n%s]}", shots);
    write_file(ctx, under.folder, "shots.jsonc", bytes_of(text));
    return RUN_UNDER(ctx, under, "film", "shots.jsonc", "-o=-a: $(b);.mp4", flag);
}

static ran film(context *ctx, const char *folder, const char *shots, const char *flag, int status)
{
    ran run = film_under(ctx, (circumstances){folder}, shots, flag);
    require_exit(&run, status);
    return run;
}

static image still(context *ctx, const char *folder, const char *name)
{
    return read_picture(ctx, path_in(ctx, folder, text_format(ctx, "-a: $(b);.%s.png", name)));
}

static void a_film_turns_a_creature_and_follows_one_that_goes_far(context *ctx)
{
    const char *folder = make_studio(ctx);
    puppet *green = puppet_of_hue(ctx, HUE_GREEN);
    puppet_add_clip(green, "swerve",
                    "{\"loop\": false, \"from\": \"idle\", \"to\": \"idle\", \"turn\": [[0, 0], [1, 90]],"
                    " \"travel\": [[0, 0, 0, 0], [1, 30, 0, 0]]}");
    write_file(ctx, folder, "green.glb", puppet_glb(ctx, green));
    film(ctx, folder,
         "{\"show\": \"green\", \"clip\": \"swerve\", \"angle\": 0, \"still\": \"a\", \"still_at\": 0},"
         "{\"show\": \"green\", \"clip\": \"swerve\", \"angle\": 0, \"still\": \"b\", \"still_at\": 1.8}",
         "--stills", 0);
    vec3 before = bounds_size(find_blot(still(ctx, folder, "a"), HUE_GREEN).box);
    vec3 after = bounds_size(find_blot(still(ctx, folder, "b"), HUE_GREEN).box);
    assert_true(before.x > 2 * after.x && after.y > 300);
}

static bool holds(bytes file, const char *part, size_t size)
{
    for (size_t at = 0; at + size <= file.size; at++)
        if (memcmp(file.data + at, part, size) == 0)
            return true;
    return false;
}

static void a_film_is_h264_at_720p_with_its_colours_tagged_and_shows_its_progress(context *ctx)
{
    const char *folder = make_studio(ctx);
    ran run = film(ctx, folder,
                   "{\"show\": \"green\", \"seconds\": 0.1, \"caption\": \"%n '$(x)' <i>\"},"
                   "{\"show\": \"blue\", \"hold\": 3, \"seconds\": 0.4}",
                   NULL, 0);
    assert_contains(run.out, "0.5 s, 15 frames");
    assert_contains(run.errors, "#] 15/15 frames, 0:00 left");
    bytes file = read_file(ctx, path_in(ctx, folder, "-a: $(b);.mp4"));
    assert_true(holds(file, "avcC", 4) && holds(file, "\x05\x00\x02\xD0", 4));
    /* BT.709's primaries and matrix, sRGB's curve and the limited range. */
    assert_true(holds(file, "colrnclx\0\x01\0\x0d\0\x01\0", 15));
    assert_int_equal(count_entries(folder), 4);
}

static void a_creature_rises_through_the_floor_and_does_not_stand_on_it_first(context *ctx)
{
    const char *folder = make_studio(ctx), *shot = "\"show\": \"green\", \"clip\": \"spawn\", \"angle\": 0";
    puppet *green = puppet_of_hue(ctx, HUE_GREEN);
    puppet_add_rise(green, "spawn", false, -2.2f, 0);
    write_file(ctx, folder, "green.glb", puppet_glb(ctx, green));
    film(ctx, folder,
         text_format(ctx,
                     "{%s, \"still\": \"a\", \"still_at\": 0}, {%s, \"still\": \"b\", \"still_at\": 0.9},"
                     "{%s, \"still\": \"c\", \"still_at\": 1.8}",
                     shot, shot, shot),
         "--stills", 0);
    bounds half = find_blot(still(ctx, folder, "b"), HUE_GREEN).box,
           whole = find_blot(still(ctx, folder, "c"), HUE_GREEN).box;
    assert_int_equal(find_blot(still(ctx, folder, "a"), HUE_GREEN).count, 0);
    assert_near(half.high.y, whole.high.y, 15);
    assert_near(bounds_size(half).y / bounds_size(whole).y, 0.45, 0.04);
}

static void creatures_alone_are_filmed_through_their_clips_and_then_in_a_line(context *ctx)
{
    ran run = RUN_UNDER(ctx, (circumstances){make_studio(ctx)}, "film", "green.glb", "blue.glb", "--list");
    require_exit(&run, 0);
    const char *const in_order[] = {"green: idle", "green: walk, 1 s at 1.5 m/s", "green: death",
                                    "blue: idle",  "green, blue (standing)",      "the end"};
    const char *rest = run.out;
    for (uint32_t i = 0; i < COUNT_OF(in_order); i++) {
        assert_contains(rest, in_order[i]);
        rest = strstr(rest, in_order[i]);
    }
}

static void the_example_shot_file_lasts_42_seconds_and_its_captions_fit(context *ctx)
{
    ran run = RUN(ctx, "film", "examples/films/devlog.jsonc", "--list", "--texture", "64");
    require_exit(&run, 0);
    assert_contains(run.out, "sack, boy, beast, monster");
    assert_contains(run.out, " 42 s  the end");
}

static void a_walker_passes_a_post_at_its_clips_speed(context *ctx)
{
    const char *folder = make_studio(ctx);
    const char *shot =
        "\"show\": \"green\", \"clip\": \"walk\", \"angle\": 90, \"distance\": 60, \"eye_height\": 1, \"lens\": 5,"
        "\"blocks\": [{\"from\": [0, 0, 2], \"to\": [0.05, 1, 2.1], \"colour\": [0, 0, 1]}]";
    film(ctx, folder,
         text_format(ctx, "{%s, \"still\": \"a\", \"still_at\": 0}, {%s, \"still\": \"b\", \"still_at\": 2}", shot,
                     shot),
         "--stills", 0);
    image first = still(ctx, folder, "a"), later = still(ctx, folder, "b");
    blot post = find_blot(first, HUE_BLUE);
    assert_near((find_blot(later, HUE_BLUE).middle.x - post.middle.x) / bounds_size(post.box).y, 3, 0.08f);
    assert_near(find_blot(later, HUE_GREEN).middle.x, find_blot(first, HUE_GREEN).middle.x, 1);
}

static void a_health_bar_floats_over_its_creature_and_is_hidden_by_a_wall_or_a_floor(context *ctx)
{
    const char *folder = make_studio(ctx);
    film(ctx, folder,
         "{\"show\": \"green\", \"still\": \"open\", \"angle\": 0},"
         "{\"show\": \"green\", \"still\": \"wall\", \"angle\": 0, \"blocks\": [{\"from\": [-2, 1.2, 1], \"to\": [2, "
         "4, 1.1]}]},"
         "{\"show\": \"green\", \"still\": \"floor\", \"angle\": 0, \"eye_height\": 6, \"distance\": 6,"
         " \"blocks\": [{\"from\": [-3, 3, -3], \"to\": [3, 3.2, 2.4]}]},"
         "{\"show\": \"green\", \"still\": \"above\", \"angle\": 0, \"eye_height\": 6, \"distance\": 6}",
         "--stills", 0);
    blot bar = find_blot(still(ctx, folder, "open"), HUE_RED), body = find_blot(still(ctx, folder, "open"), HUE_GREEN);
    assert_between(bar.count, 400, 800);
    assert_between(body.box.low.y - bar.box.high.y, 1, 50);
    assert_int_equal(find_blot(still(ctx, folder, "above"), HUE_RED).count, bar.count);
    for (uint32_t i = 0; i < 2; i++) {
        image hidden = still(ctx, folder, i ? "floor" : "wall");
        assert_int_equal(find_blot(hidden, HUE_RED).count, 0);
        assert_between(find_blot(hidden, HUE_GREEN).count, 100, body.count);
    }
}

static void a_shot_sets_its_order_its_walls_a_figure_for_scale_and_a_before_and_after(context *ctx)
{
    const char *folder = make_studio(ctx);
    film(ctx, folder,
         "{\"show\": [\"blue\", \"green\"], \"still\": \"line\", \"walls\": [0.5, 0.02, 0.02], \"labels\": false},"
         "{\"show\": \"blue\", \"still\": \"scale\", \"figure\": true, \"angle\": 0, \"distance\": 30, \"eye_height\": "
         "1},"
         "{\"before\": \"green\", \"after\": \"blue\", \"still\": \"pair\"}",
         "--stills", 0);
    image line = still(ctx, folder, "line"), scale = still(ctx, folder, "scale"), pair = still(ctx, folder, "pair");
    assert_true(find_blot(line, HUE_BLUE).box.high.x < find_blot(line, HUE_GREEN).box.low.x);
    assert_between(find_blot(line, HUE_RED).count, 200000, 1280 * 720);
    assert_near(bounds_size(find_blot(scale, HUE_GREEN).box).y / bounds_size(find_blot(scale, HUE_BLUE).box).y,
                1.75f / 2, 0.025f);
    assert_near(find_blot(pair, HUE_BLUE).middle.x - find_blot(pair, HUE_GREEN).middle.x, 640, 8);
}

static void a_film_reports_a_creature_out_of_frame_a_blank_frame_and_a_caption_that_does_not_fit(context *ctx)
{
    const char *folder = make_studio(ctx),
               *close = "\"show\": \"green\", \"still\": \"a\", \"distance\": 2, \"lens\": 30";
    assert_contains(film(ctx, folder, text_format(ctx, "{%s}", close), "--stills", 1).errors,
                    "shots.jsonc:2:1: error: check film.frame");
    film(ctx, folder, text_format(ctx, "{%s, \"crop\": true}", close), "--stills", 0);
    assert_contains(film(ctx, folder,
                         "{\"show\": \"green\", \"still\": \"a\", \"angle\": 0,"
                         "\"blocks\": [{\"from\": [-9, 0, 2], \"to\": [9, 9, 2.1], \"colour\": [0, 0, 0]}]}",
                         "--stills", 1)
                        .errors,
                    "film.blank");
    assert_contains(
        film(ctx, folder, text_format(ctx, "{\"show\": \"green\", \"caption\": \"%0300d\"}", 0), "--list", 1).errors,
        "film.caption");
    assert_contains(film(ctx, folder, "{\"show\": \"green\", \"caption\": \"\\u8089\"}", "--list", 1).errors, "U+8089");
}

static ran film_with_encoder(context *ctx, const char *folder, const char *script)
{
    const char *path =
        write_file(ctx, temporary_folder(ctx), "encoder", bytes_of(text_format(ctx, "#!/bin/sh\n%s\n", script)));
    assert_int_equal(chmod(path, 0700), 0);
    return film_under(ctx, (circumstances){folder, "SINEW_FFMPEG", path},
                      "{\"show\": \"green\", \"hold\": 0, \"seconds\": 0.2}", NULL);
}

static void a_film_that_lost_frames_fails_its_length_check(context *ctx)
{
    ran run = film_with_encoder(ctx, make_studio(ctx), "head -c 8294400 | ffmpeg \"$@\"; cat >/dev/null");
    require_exit(&run, 1);
    assert_contains(run.errors, "film.length: the film holds 3 frames");
}

static void without_ffmpeg_or_when_stopped_the_old_film_stays_and_nothing_is_left(context *ctx)
{
    const char *folder = make_studio(ctx), *old = write_file(ctx, folder, "-a: $(b);.mp4", bytes_of("old"));
    const ran runs[] = {film_under(ctx, (circumstances){folder, "PATH", "/nowhere"}, "{\"show\": \"green\"}", NULL),
                        film_with_encoder(ctx, folder, "exit 1"),
                        film_with_encoder(ctx, folder, "kill -TERM $PPID; exec cat >/dev/null")};
    const char *const messages[] = {"apt install ffmpeg", "ffmpeg stopped", "interrupted"};
    for (uint32_t i = 0; i < COUNT_OF(runs); i++) {
        require_exit(&runs[i], 3);
        assert_contains(runs[i].errors, messages[i]);
    }
    assert_string_equal((const char *)read_file(ctx, old).data, "old");
    assert_int_equal(count_entries(folder), 4);
}

static void a_fault_in_a_shot_file_is_named_at_its_place(context *ctx)
{
    const char *folder = make_studio(ctx);
    const char *const cases[][2] = {
        {"{\"show\": \"gren\"}", ":2:10: error: the cast has no \"gren\"; did you mean \"green\""},
        {"{\"show\": \"green\", \"distanse\": 4}", ":2:19: error: unknown key \"distanse\"; did you mean \"distance\""},
        {"{\"show\": \"green\", \"clip\": \"wakl\"}", ":2:27: error: green has no clip \"wakl\""},
        {"{\"show\": \"green\", \"seconds\": -1}", ":2:30: error: seconds cannot be -1"},
        {"{\"show\": \"green\", \"walls\": \"red\"}", ":2:28: error: walls takes three numbers"},
        {"{\"show\": \"green\", \"still\": \"../a\"}", ":2:28: error: a still cannot be named"},
        {"{\"show\": \"green\", \"hold\": 31}", "from 0 to 30"},
        {"{\"show\": \"green\", \"still_at\": 9}", "past the end of the shot"},
        {"{\"show\": [\"green\", \"green\"]}", "twice"},
        {"{\"show\": []}", "shows nothing"},
        {"{\"before\": \"green\"}", "\"after\" is missing"},
        {"", "shots is empty"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(film(ctx, folder, cases[i][0], NULL, 2).errors, cases[i][1]);
    assert_int_equal(count_entries(folder), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_film_turns_a_creature_and_follows_one_that_goes_far),
        TEST(a_film_is_h264_at_720p_with_its_colours_tagged_and_shows_its_progress),
        TEST(a_creature_rises_through_the_floor_and_does_not_stand_on_it_first),
        TEST(creatures_alone_are_filmed_through_their_clips_and_then_in_a_line),
        TEST(the_example_shot_file_lasts_42_seconds_and_its_captions_fit),
        TEST(a_walker_passes_a_post_at_its_clips_speed),
        TEST(a_health_bar_floats_over_its_creature_and_is_hidden_by_a_wall_or_a_floor),
        TEST(a_shot_sets_its_order_its_walls_a_figure_for_scale_and_a_before_and_after),
        TEST(a_film_reports_a_creature_out_of_frame_a_blank_frame_and_a_caption_that_does_not_fit),
        TEST(a_film_that_lost_frames_fails_its_length_check),
        TEST(without_ffmpeg_or_when_stopped_the_old_film_stays_and_nothing_is_left),
        TEST(a_fault_in_a_shot_file_is_named_at_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
