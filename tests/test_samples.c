/* The sample programs, and films of what they record. */
#include "support/pictures.h"

static ran run_sample(context *ctx, const char *folder, const char *name, const char *first, const char *second)
{
    circumstances under = {.folder = folder, .program = text_format(ctx, "%s/sample_%s", SAMPLES_DIR, name)};
    return RUN_UNDER(ctx, under, "it's \"one\"", first, second);
}

/* The root's place in that frame, counted from the end if it is negative. */
static vec3 root_in(const json *poses, int frame)
{
    const json *frames = json_get(poses, "frames");
    const json *row = json_at(frames, (uint32_t)(frame < 0 ? (int)frames->count + frame : frame));
    return v3((float)row->items[0].number, (float)row->items[1].number, (float)row->items[2].number);
}

static const json *require_recording(context *ctx, const char *folder, const ran *run)
{
    require_exit(run, 0);
    ran listed = RUN_UNDER(ctx, (circumstances){folder}, "film", "it's \"one\".json", "--list");
    require_exit(&listed, 0);
    return json_parse(ctx, read_file(ctx, path_in(ctx, folder, "it's \"one\".0.poses.json")), NULL);
}

static void a_random_creature_climbs_the_slope(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    ran run = run_sample(ctx, folder, "slope", "3", "quadruped");
    const json *poses = require_recording(ctx, folder, &run);
    vec3 way = v3_sub(root_in(poses, -1), root_in(poses, 0));
    assert_true(way.z > 2);
    assert_between(way.y / way.z, 0.25, 0.4);
    run = run_sample(ctx, folder, "slope", "3", "teapot");
    require_exit(&run, 1);
    assert_contains(run.errors, "teapot");
}

static void the_tiktaalik_comes_ashore(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    ran run = run_sample(ctx, folder, "shore", SOURCE_DIR "/examples/tiktaalik.jsonc", NULL);
    const json *poses = require_recording(ctx, folder, &run);
    double water = json_number_or(json_get(poses, "water"), 99);
    assert_true(root_in(poses, 0).y < water - 0.4 && root_in(poses, -1).y > water + 0.05);
    run = run_sample(ctx, folder, "shore", SOURCE_DIR "/examples/sack.jsonc", NULL);
    require_exit(&run, 1);
    assert_contains(run.errors, "swim");
}

static void two_random_creatures_fight_to_the_death(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    ran run = run_sample(ctx, folder, "fight", NULL, NULL);
    require_recording(ctx, folder, &run);
    static const char *const story[] = {"first: attack", "second: hit_left", "second: turn_left",
                                        ": knockdown",   ": get_up",         ": death"};
    const char *rest = run.out;
    for (uint32_t i = 0; i < COUNT_OF(story); i++) {
        assert_contains(rest, story[i]);
        rest = strstr(rest, story[i]);
    }
    run = run_sample(ctx, folder, "fight", "1", NULL);
    require_exit(&run, 2);
}

static ran film_poses(context *ctx, const char *folder, const char *poses, const char *more)
{
    write_file(ctx, folder, "green.glb", puppet_glb(ctx, puppet_of_hue(ctx, HUE_GREEN)));
    write_file(ctx, folder, "poses.json", bytes_of(poses));
    write_file(ctx, folder, "shots.json",
               bytes_of(text_format(ctx,
                                    "{\"cast\": {\"green\": \"green.glb\"}, \"shots\": [{\"show\": \"green\", "
                                    "\"recording\": \"poses.json\", \"still\": \"s\"%s}]}",
                                    more)));
    return RUN_UNDER(ctx, (circumstances){folder}, "film", "shots.json", "--stills", "-o", "f.mp4");
}

#define FAR_OFF "{\"bones\": [\"Root\"], \"frames\": [[50, 7, 0, 0, 0, 0, 1], [50, 7, 0, 0, 0, 0, 1]]"
#define ROW "[7, 7, 7.7, 8.4, 9.1, 9.8, 10.5, 11.2]"
#define HILL ROW "," ROW "," ROW "," ROW "," ROW
#define GROUND ", \"ground\": {\"corner\": [46, -4], \"cell\": 4, \"heights\": [[7, 7, 7], [7, 7, 7], [7, 7, 7]]}"

static void a_film_follows_a_recording_over_its_ground_and_water(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    ran run = film_poses(ctx, folder, FAR_OFF GROUND "}", "");
    require_exit(&run, 0);
    image dry = read_picture(ctx, path_in(ctx, folder, "f.s.png"));
    assert_true(find_blot(dry, HUE_GREEN).count > 10000);
    run = film_poses(ctx, folder, FAR_OFF GROUND ", \"water\": 7.3}", "");
    require_exit(&run, 0);
    image wet = read_picture(ctx, path_in(ctx, folder, "f.s.png"));
    size_t beside = 3 * ((size_t)600 * dry.width + 450);
    assert_true(dry.pixels[beside] > 60 && dry.pixels[beside + 2] < dry.pixels[beside] + 8);
    assert_true(wet.pixels[beside + 2] > wet.pixels[beside] + 20);
    /* The ground rises toward the camera, which must stay over it. */
    run = film_poses(ctx, folder, FAR_OFF ", \"ground\": {\"corner\": [49, -2], \"cell\": 1, \"heights\": [" HILL "]}}",
                     ", \"angle\": 90");
    require_exit(&run, 0);
    assert_true(find_blot(read_picture(ctx, path_in(ctx, folder, "f.s.png")), HUE_GREEN).count > 2000);
}

static void a_film_shows_several_recordings_where_each_was_made(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    write_file(ctx, folder, "green.glb", puppet_glb(ctx, puppet_of_hue(ctx, HUE_GREEN)));
    write_file(ctx, folder, "blue.glb", puppet_glb(ctx, puppet_of_hue(ctx, HUE_BLUE)));
    write_file(ctx, folder, "a.json",
               bytes_of("{\"bones\": [\"Root\"], \"frames\": [[52,0,0,0,0,0,1], [52,0,0,0,0,0,1]]}"));
    write_file(ctx, folder, "b.json",
               bytes_of("{\"bones\": [\"Root\"], \"frames\": [[49,0,0,0,0,0,1], [49,0,0,0,0,0,1]]}"));
    static const char *const lists[] = {"[\"a.json\", \"b.json\"]", "[\"a.json\"]"};
    for (uint32_t i = 0; i < COUNT_OF(lists); i++) {
        write_file(ctx, folder, "shots.json",
                   bytes_of(text_format(
                       ctx,
                       "{\"cast\": {\"g\": \"green.glb\", \"b\": \"blue.glb\"}, \"shots\": [{\"show\": [\"g\", \"b\"],"
                       " \"angle\": 0, \"still\": \"s\", \"recording\": %s}]}",
                       lists[i])));
        ran run = RUN_UNDER(ctx, (circumstances){folder}, "film", "shots.json", "--stills", "-o", "f.mp4");
        require_exit(&run, i ? 2 : 0);
    }
    image still = read_picture(ctx, path_in(ctx, folder, "f.s.png"));
    assert_true(find_blot(still, HUE_GREEN).middle.x > find_blot(still, HUE_BLUE).middle.x + 300);
}

static void a_bad_recording_is_refused_at_its_place(context *ctx)
{
    static const char *const cases[][3] = {
        {"{}", "", "\"bones\" must be a list"},
        {"{\"bones\": [\"Root\"], \"frames\": [[1], [2]]}", "", "poses.json:1:32: error: this row is not a list of 7"},
        {"{\"bones\": [\"Rot\"], \"frames\": [[0,0,0,0,0,0,1], [0,0,0,0,0,0,1]]}", "", "has no bone \"Rot\""},
        {FAR_OFF ", \"water\": 1e9}", "", "too large"},
        {FAR_OFF ", \"ground\": {\"corner\": [0, 0], \"cell\": 0, \"heights\": [[0, 0], [0, 0]]}}", "", "no size"},
        {FAR_OFF "}", ", \"clip\": \"idle\"", "in place of a clip"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        ran run = film_poses(ctx, temporary_folder(ctx), cases[i][0], cases[i][1]);
        require_exit(&run, 2);
        assert_contains(run.errors, cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_random_creature_climbs_the_slope),
        TEST(the_tiktaalik_comes_ashore),
        TEST(two_random_creatures_fight_to_the_death),
        TEST(a_film_shows_several_recordings_where_each_was_made),
        TEST(a_film_follows_a_recording_over_its_ground_and_water),
        TEST(a_bad_recording_is_refused_at_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
