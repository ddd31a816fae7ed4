/* Actions, and walking with a game's whole set of clips, through the public interface. */
#include "base/transform.h"
#include "support/puppet.h"
#include "support/walker.h"

static const float RATE = 30;
static const vec3 SLOPE = {0.1f, 0, 0.2f};

typedef enum body { BIPED, QUADRUPED, FLIER, AIR_DWELLER, SWIMMER, AMPHIBIAN, ROOTED, BODY_COUNT } body;

static context shelf;

/* Each is built once. */
static bytes glb_of(body which)
{
    static const char *const members[BODY_COUNT][2] = {
        {"\"humanoid\"", ""},
        {"\"quadruped\"", ""},
        {"\"wyvern.jsonc\"", ""},
        {"\"wyvern.jsonc\"", ", \"lives\": \"air\""},
        {"\"shark.jsonc\"", ""},
        {"\"tiktaalik.jsonc\"", ""},
        {"\"humanoid\"", ", \"root_motion\": true"},
    };
    static bytes glbs[BODY_COUNT];
    if (!glbs[which].data) {
        const char *text = text_format(&shelf, "{\"sinew\": 1, \"extends\": %s, \"motion\": {\"set\": \"game\"%s}}",
                                       members[which][0], members[which][1]);
        glbs[which] = build_with(&shelf, (sinew_options){.path = "examples/test.jsonc",
                                                         .data = text,
                                                         .data_size = strlen(text),
                                                         .triangles = 3000,
                                                         .texture = 256,
                                                         .most_milliseconds = SINEW_NONE})
                          .glb;
        assert_non_null(glbs[which].data);
    }
    return glbs[which];
}

static stroll *meet(context *ctx, bytes glb, vec3 slope)
{
    stroll *with = stroll_begin(ctx, load_glb(ctx, glb, NULL, NULL), slope, 0);
    sinew_pose_set_ground(with->pose, stroll_ground, with);
    with->rate = RATE;
    return with;
}

static const sinew_state *state_of(const stroll *of)
{
    return sinew_pose_state(of->pose);
}

static const char *name_of(const stroll *of, uint32_t clip)
{
    return clip == SINEW_NONE ? "-" : sinew_creature_clip(of->creature, clip)->name;
}

static const sinew_clip *clip_of(const stroll *of, const char *name)
{
    const sinew_clip *found = sinew_creature_clip(of->creature, sinew_creature_find(of->creature, SINEW_CLIPS, name));
    if (!found)
        fail_msg("no clip %s", name);
    return found;
}

static const char *ask_for(const stroll *of, sinew_action what)
{
    what.size = sizeof what;
    return name_of(of, sinew_pose_act(of->pose, &what));
}
#define ASK(of, ...) ask_for(of, (sinew_action){0, __VA_ARGS__})

static float altitude_of(stroll *of)
{
    return state_of(of)->position[1] - stroll_ground(of, state_of(of)->position);
}

/* Walks until it has stayed in a loop, or been dead, for a while. Gives the actions that it went through. */
static const char *play_out(context *ctx, const stroll *with, vec3 velocity)
{
    enum { SETTLED_FRAMES = 10, MOST_FRAMES = 900 };
    buffer names = {0};
    uint32_t last = SINEW_NONE - 1, settled = 0;
    for (uint32_t frame = 0; settled < SETTLED_FRAMES; frame++) {
        assert_true(frame < MOST_FRAMES);
        walk_frames(with->pose, 1, RATE, velocity, 0);
        const sinew_state *now = state_of(with);
        const sinew_clip *clip = sinew_creature_clip(with->creature, now->action);
        if (now->action != last)
            buffer_format(ctx, &names, "%s%s", frame ? " " : "", name_of(with, now->action));
        last = now->action;
        bool rests = !clip || (now->dead ? now->action_time == clip->seconds : clip->loop);
        settled = rests && now->waiting == SINEW_NONE ? settled + 1 : 0;
    }
    return buffer_text(&names);
}

static const char *way_to(context *ctx, const stroll *with, const char *name)
{
    ASK(with, name);
    return play_out(ctx, with, STILL);
}

static const sinew_transform *bones_of(context *ctx, const stroll *of)
{
    uint32_t count = sinew_creature_count(of->creature, SINEW_BONES);
    sinew_transform *bones = NEW(ctx, sinew_transform, count);
    sinew_pose_transforms(of->pose, bones, count);
    return bones;
}

static float degrees_between(const sinew_transform *a, const sinew_transform *b)
{
    quat turns[2];
    memcpy(&turns[0], a->rotation, sizeof turns[0]);
    memcpy(&turns[1], b->rotation, sizeof turns[1]);
    return quat_angle(turns[0], turns[1]) / DEGREE;
}

static void a_clip_shows_its_turn_and_its_joins_with_or_without_root_motion(context *ctx)
{
    for (uint32_t rooted = 0; rooted < 2; rooted++) {
        stroll *with = meet(ctx, glb_of(rooted ? ROOTED : BIPED), LEVEL);
        const sinew_clip *turn = clip_of(with, "turn_left"), *wake = clip_of(with, "wake");
        assert_near(turn->turn[0], 0, 1e-3);
        assert_near(turn->turn[turn->frame_count - 1], 90, 1e-3);
        size_t last = (size_t)(turn->frame_count - 1) * sinew_creature_count(with->creature, SINEW_BONES);
        assert_near(degrees_between(&turn->frames[0], &turn->frames[last]), 0, 1e-3);
        assert_string_equal(name_of(with, wake->from), "sleep");
        assert_string_equal(name_of(with, wake->to), "idle");
        assert_true(clip_of(with, "death")->to == SINEW_NONE && clip_of(with, "idle")->from == SINEW_NONE &&
                    !wake->pose);
        assert_true(clip_of(with, "jump_land")->velocity[1] < 0);
        way_to(ctx, with, "turn_left");
        assert_near(state_of(with)->heading_degrees, 90, 1e-2);
        end(with);
    }
}

static void the_velocity_chooses_the_gait_that_goes_its_way(context *ctx)
{
    static const char *const gaits[] = {"walk", "walk_back", "strafe_left", "strafe_right", "walk", "run"};
    for (body each = BIPED; each <= QUADRUPED; each++) {
        stroll *with = meet(ctx, glb_of(each), LEVEL);
        for (uint32_t g = 0; g < COUNT_OF(gaits); g++) {
            stroll_go(with, stroll_velocity(with, gaits[g], 1), 0, 0.4f, 2);
            assert_string_equal(name_of(with, state_of(with)->clip), gaits[g]);
            require_sure_feet(with, each == BIPED ? "biped" : "quadruped", gaits[g]);
        }
        end(with);
    }
}

static void water_and_air_have_their_own_gaits(context *ctx)
{
    static const struct {
        body of;
        const char *mode, *clip;
    } cases[] = {{SWIMMER, NULL, "swim"},     {SWIMMER, NULL, "swim_fast"},     {SWIMMER, NULL, "swim_back"},
                 {SWIMMER, NULL, "idle"},     {AMPHIBIAN, "swim", "swim_fast"}, {AMPHIBIAN, "swim", "swim_back"},
                 {FLIER, "flight", "hover"},  {FLIER, "flight", "fly"},         {FLIER, "flight", "glide"},
                 {AIR_DWELLER, NULL, "idle"}, {AIR_DWELLER, NULL, "fly"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        stroll *with = meet(ctx, glb_of(cases[i].of), LEVEL);
        vec3 velocity = stroll_velocity(with, cases[i].clip, 1);
        velocity.y = text_equal(cases[i].clip, "glide") ? -0.2f * velocity.z : 0;
        sinew_pose_place(with->pose, (const float[]){0, 20, 0}, 0);
        if (cases[i].mode)
            assert_true(sinew_pose_set_mode(with->pose, SINEW_NONE, cases[i].mode, 0));
        walk_frames(with->pose, 60, RATE, velocity, 0);
        assert_string_equal(name_of(with, state_of(with)->clip), cases[i].clip);
        assert_near(state_of(with)->position[1], 20 + 2 * velocity.y, 1e-3);
        end(with);
    }
}

static void an_action_finds_its_way_through_the_graph(context *ctx)
{
    stroll *with = meet(ctx, glb_of(FLIER), v3_scale(SLOPE, -1));
    assert_string_equal(way_to(ctx, with, "attack"), "attack -");
    assert_string_equal(way_to(ctx, with, "sleep"), "lie_down sleep");
    assert_string_equal(way_to(ctx, with, "fly_attack"), "wake take_off fly_attack -");
    assert_string_equal(name_of(with, state_of(with)->clip), "hover");
    assert_true(altitude_of(with) > 0.5f);
    assert_string_equal(way_to(ctx, with, "hit"), "fly_hit -");
    assert_string_equal(way_to(ctx, with, "eat"), "land eat");
    assert_near(altitude_of(with), 0, 1e-4);
    assert_string_equal(way_to(ctx, with, "knockdown"), "knockdown get_up -");
    assert_string_equal(ASK(with, "wake"), "-");
    assert_string_equal(ASK(with, "get_up"), "-");
    assert_string_equal(ASK(with, "somersault"), "-");
    assert_string_equal(way_to(ctx, with, "lie_down"), "lie_down sleep");
    assert_string_equal(way_to(ctx, with, "idle"), "wake -");
    end(with);
}

static void one_that_lives_in_the_air_lands_to_sleep_and_walks_there(context *ctx)
{
    stroll *with = meet(ctx, glb_of(AIR_DWELLER), LEVEL);
    sinew_pose_place(with->pose, (const float[]){0, 5, 0}, 0);
    assert_string_equal(way_to(ctx, with, "attack"), "attack -");
    assert_near(altitude_of(with), 5, 1e-3);
    assert_string_equal(way_to(ctx, with, "sleep"), "land lie_down sleep");
    assert_string_equal(way_to(ctx, with, "perch"), "wake -");
    stroll_go(with, stroll_velocity(with, "walk", 1), 0, 0.3f, 2);
    assert_string_equal(name_of(with, state_of(with)->clip), "walk");
    require_sure_feet(with, "air dweller", "walking");
    assert_string_equal(way_to(ctx, with, "idle"), "take_off -");
    end(with);
}

static void only_an_urgent_action_cuts_in_and_never_on_a_fall(context *ctx)
{
    stroll *with = meet(ctx, glb_of(BIPED), LEVEL);
    for (uint32_t urgent = 0; urgent < 2; urgent++) {
        ASK(with, "attack");
        walk_frames(with->pose, 3, RATE, STILL, 0);
        ASK(with, "hit", .urgent = urgent);
        assert_string_equal(name_of(with, state_of(with)->waiting), "hit");
        assert_string_equal(play_out(ctx, with, STILL), urgent ? "hit -" : "attack hit -");
    }
    ASK(with, "knockdown");
    walk_frames(with->pose, 3, RATE, STILL, 0);
    ASK(with, "attack", .urgent = 1);
    assert_string_equal(play_out(ctx, with, STILL), "knockdown get_up attack -");
    end(with);
}

static void a_hit_comes_from_a_side(context *ctx)
{
    stroll *with = meet(ctx, glb_of(BIPED), LEVEL);
    sinew_pose_place(with->pose, (const float[]){100, 0, 0}, 90);
    assert_string_equal(ASK(with, "hit", (const float[]){103, 1, 1}), "hit");
    assert_string_equal(ASK(with, "hit", (const float[]){101, 1, -3}), "hit_left");
    assert_string_equal(ASK(with, "hit", (const float[]){101, 1, 3}), "hit_right");
    assert_string_equal(ASK(with, "hit", (const float[]){97, 1, 1}), "hit_back");
    assert_string_equal(ASK(with, "turn", (const float[]){100, 1, 3}), "turn_right");
    assert_string_equal(ASK(with, "roar", (const float[]){100, 1, 3}), "roar");
    end(with);
}

static void travel_and_turn_move_the_creature_at_any_frame_rate(context *ctx)
{
    static const float rates[] = {144, 30, 0.1f};
    for (uint32_t i = 0; i < COUNT_OF(rates); i++) {
        stroll *with = meet(ctx, glb_of(QUADRUPED), SLOPE);
        const sinew_clip *dodge = clip_of(with, "dodge"), *turn = clip_of(with, "turn_left");
        vec3 aside = v3_scale(v3_load(dodge->velocity), dodge->seconds);
        assert_true(v3_length(aside) > 0.1f);
        ASK(with, "turn_left");
        walk_frames(with->pose, 1, 144, STILL, 0);
        ASK(with, "dodge");
        walk_frames(with->pose, (uint32_t)(10 * rates[i] + 0.5f), rates[i], STILL, 0);
        vec3 wanted = v3_step(v3(aside.z, 0, -aside.x), v3_load(turn->velocity), turn->seconds);
        assert_near(v3_distance(v3_level(v3_load(state_of(with)->position)), wanted), 0, 1e-3);
        assert_near(state_of(with)->heading_degrees, 90, 1e-2);
        assert_near(altitude_of(with), 0, 1e-4);
        end(with);
    }
}

static void an_action_on_the_ground_holds_against_the_games_velocity(context *ctx)
{
    stroll *with = meet(ctx, glb_of(BIPED), LEVEL);
    vec3 walk = stroll_velocity(with, "walk", 1);
    ASK(with, "roar");
    walk_frames(with->pose, 8, RATE, walk, 45);
    sinew_state held = *state_of(with);
    walk_frames(with->pose, 15, RATE, walk, 45);
    assert_memory_equal(held.position, state_of(with)->position, 4 * sizeof(float));
    play_out(ctx, with, walk);
    walk_frames(with->pose, 15, RATE, walk, 0);
    assert_string_equal(name_of(with, state_of(with)->clip), "walk");
    end(with);
}

static void an_action_is_its_clip_with_the_feet_where_the_clip_has_them(context *ctx)
{
    static const char *const names[] = {"turn_left", "dodge", "knockdown", "spawn"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        stroll *with = meet(ctx, glb_of(QUADRUPED), LEVEL), *sampled = meet(ctx, glb_of(QUADRUPED), LEVEL);
        const sinew_clip *clip = clip_of(with, names[i]);
        size_t frame = (clip->frame_count - 1) / 2;
        float time = clip->seconds * (float)frame / (float)(clip->frame_count - 1);
        ASK(with, names[i]);
        walk_frames(with->pose, 20, 20 / time, STILL, 0);
        sinew_pose_set_ground(sampled->pose, NULL, NULL);
        sinew_pose_place(sampled->pose, clip->travel + 3 * frame, clip->turn[frame]);
        sinew_pose_sample(sampled->pose, state_of(with)->action, time);
        for (uint32_t b = 0; b < sinew_creature_count(with->creature, SINEW_BONES); b++) {
            const char *bone = sinew_creature_bone(with->creature, b)->name;
            float off = v3_distance(stroll_bone(with, bone).origin, stroll_bone(sampled, bone).origin) / with->unit;
            if (off > MOST_SLIDE)
                fail_msg("in %s, %s is %.3f legs off", names[i], bone, off);
        }
        end(with);
        end(sampled);
    }
}

/* A jump shows as a change in how far the head goes from one short frame to the next. */
static void no_change_of_clip_makes_the_body_jump(context *ctx)
{
    static const char *const asked[] = {"roar", "sleep", "idle_2", "turn_left", "eat", "stun", "idle"};
    for (body each = BIPED; each <= QUADRUPED; each++) {
        stroll *with = meet(ctx, glb_of(each), SLOPE);
        vec3 walk = stroll_velocity(with, "walk", 1);
        walk_frames(with->pose, 120, 120, walk, 0);
        vec3 before = stroll_bone(with, "Head").origin, went = v3_scale(walk, 1 / 120.0f);
        for (uint32_t i = 0; i < COUNT_OF(asked); i++) {
            ASK(with, asked[i]);
            for (uint32_t frame = 0; frame < 400; frame++) {
                walk_frames(with->pose, 1, 120, walk, 0);
                vec3 head = stroll_bone(with, "Head").origin;
                float jump = v3_distance(v3_sub(head, before), went) / with->unit;
                if (jump > 0.04f)
                    fail_msg("the head jumps %.2f legs in %s", jump, name_of(with, state_of(with)->action));
                went = v3_sub(head, before);
                before = head;
            }
        }
        end(with);
    }
}

static void a_blow_is_told_once_and_is_dangerous_for_a_while(context *ctx)
{
    stroll *with = meet(ctx, glb_of(QUADRUPED), LEVEL);
    static const float rates[] = {60, 0.2f};
    for (uint32_t r = 0; r < COUNT_OF(rates); r++) {
        ASK(with, "attack");
        const sinew_event *blow = NULL;
        uint32_t told = 0, dangerous = 0;
        for (uint32_t frame = 0; (float)frame < 5 * rates[r]; frame++) {
            walk_frames(with->pose, 1, rates[r], STILL, 0);
            dangerous += state_of(with)->blow != NULL;
            for (uint32_t i = 0; sinew_pose_event(with->pose, i); i++)
                if (text_equal(sinew_pose_event(with->pose, i)->name, "blow")) {
                    blow = sinew_pose_event(with->pose, i);
                    assert_ptr_equal(state_of(with)->blow, blow);
                    told++;
                }
        }
        if (told != 1)
            fail_msg("told of %u blows", told);
        assert_true(blow->reach > 0 && blow->bone != SINEW_NONE);
        assert_between(dangerous, greater((blow->end - blow->start) * rates[r], 1) - 0.01,
                       (blow->end - blow->start) * rates[r] + 2);
    }
    /* An attack that is cut short never strikes. */
    ASK(with, "attack");
    walk_frames(with->pose, 2, RATE, STILL, 0);
    ASK(with, "hit", .urgent = 1);
    walk_frames(with->pose, 1, 0.2f, STILL, 0);
    assert_null(state_of(with)->blow);
    end(with);
}

static void an_attack_plays_on_the_upper_body_over_a_walk(context *ctx)
{
    for (body each = BIPED; each <= QUADRUPED; each++) {
        stroll *with = meet(ctx, glb_of(each), LEVEL), *plain = meet(ctx, glb_of(each), LEVEL);
        vec3 walk = stroll_velocity(with, "walk", 1);
        uint32_t hips = sinew_creature_find(with->creature, SINEW_BONES, "Hips"), struck = 0;
        ASK(with, "cast", .upper = 1);
        for (uint32_t frame = 0; frame < 75; frame++) {
            stroll_go(with, walk, 0, 0, 1 / RATE);
            stroll_go(plain, walk, 0, 0, 1 / RATE);
            const sinew_transform *acting = bones_of(ctx, with), *walking = bones_of(ctx, plain);
            assert_near(degrees_between(&acting[hips], &walking[hips]), 0, 0.1);
            float most = 0;
            for (uint32_t b = 0; b < sinew_creature_count(with->creature, SINEW_BONES); b++)
                most = greater(most, degrees_between(&acting[b], &walking[b]));
            struck += state_of(with)->blow && most > 15;
        }
        assert_true(struck > 0);
        assert_memory_equal(state_of(with)->position, state_of(plain)->position, sizeof state_of(with)->position);
        require_sure_feet(with, each == BIPED ? "biped" : "quadruped", "casting");
        /* A fall needs the legs. */
        ASK(with, "knockdown", .upper = 1);
        walk_frames(with->pose, 15, RATE, walk, 0);
        assert_string_equal(name_of(with, state_of(with)->clip), "knockdown");
        end(with);
        end(plain);
    }
}

static void a_jump_goes_where_the_game_takes_it_and_lands_by_itself(context *ctx)
{
    stroll *with = meet(ctx, glb_of(BIPED), SLOPE);
    const sinew_clip *start = clip_of(with, "jump_start");
    assert_string_equal(way_to(ctx, with, "jump_start"), "jump_start jump_air");
    float height = start->velocity[1] * start->seconds;
    assert_near(altitude_of(with), height, 1e-3);
    walk_frames(with->pose, 15, RATE, v3(0, 2, 1), 0);
    assert_near(state_of(with)->position[1], height + 1, 1e-3);
    assert_near(stroll_bone(with, "Root").origin.y, height + 1, 0.02);
    walk_frames(with->pose, 20, RATE, v3(0, -2, 1), 0);
    assert_string_equal(play_out(ctx, with, STILL), "jump_land -");
    assert_near(altitude_of(with), 0, 1e-4);
    end(with);
}

static void a_dead_flier_falls_to_the_ground_from_any_height(context *ctx)
{
    static const float heights[] = {0.5f, 30};
    for (uint32_t i = 0; i < 2 * COUNT_OF(heights); i++) {
        stroll *with = meet(ctx, glb_of(i < 2 ? FLIER : AIR_DWELLER), SLOPE);
        sinew_pose_set_mode(with->pose, SINEW_NONE, "flight", 0);
        sinew_pose_place(with->pose, (const float[]){0, heights[i % 2], 0}, 0);
        assert_string_equal(ASK(with, "death"), i < 2 ? "fly_death" : "death");
        float before = heights[i % 2];
        for (uint32_t frame = 0; frame < 300; frame++) {
            walk_frames(with->pose, 1, RATE, v3(0, 1, 0), 0);
            /* A fall from 30 m ends at 24 metres a second. */
            assert_between(RATE * (before - state_of(with)->position[1]), -8, 36);
            before = state_of(with)->position[1];
        }
        assert_near(altitude_of(with), 0, 1e-3);
        end(with);
    }
}

static void a_death_is_prompt_and_final(context *ctx)
{
    static const char *const before[] = {"attack", "sleep", "jump_start"};
    for (uint32_t i = 0; i < COUNT_OF(before); i++) {
        stroll *with = meet(ctx, glb_of(BIPED), LEVEL);
        ASK(with, before[i]);
        walk_frames(with->pose, i ? 150 : 5, RATE, STILL, 0);
        float hips = stroll_bone(with, "Hips").origin.y;
        assert_contains(ASK(with, "death"), "death");
        assert_true(state_of(with)->dead);
        for (uint32_t frame = 0; frame < 150; frame++) {
            walk_frames(with->pose, 1, RATE, STILL, 0);
            assert_true(stroll_bone(with, "Hips").origin.y < hips + 0.25f * with->unit);
        }
        assert_near(altitude_of(with), 0, 1e-4);
        assert_string_equal(ASK(with, "idle", .urgent = 1), "-");
        sinew_state lying = *state_of(with);
        walk_frames(with->pose, 30, RATE, v3(1, 1, 1), 30);
        assert_memory_equal(lying.position, state_of(with)->position, sizeof lying.position);
        assert_true(state_of(with)->clip == lying.action);
        /* A game that keeps its poses in a pool starts one afresh by sampling it. */
        sinew_pose_sample(with->pose, SINEW_NONE, 0);
        ASK(with, "spawn");
        walk_frames(with->pose, 1, RATE, STILL, 0);
        assert_true(stroll_bone(with, "Hips").origin.y < 0);
        assert_string_equal(play_out(ctx, with, STILL), "spawn -");
        end(with);
    }
}

/* Asks for clips by lot, far more often than they can play, and reads every pose. */
static void mash_buttons(context *ctx, const sinew_creature *creature, sinew_pose *pose, uint32_t frames)
{
    uint32_t bones = sinew_creature_count(creature, SINEW_BONES), lot = 1;
    float *matrices = NEW(ctx, float, 16 * (size_t)bones);
    for (uint32_t frame = 0; frame < frames; frame++) {
        lot = lot * 1664525 + 1013904223;
        const sinew_clip *clip =
            sinew_creature_clip(creature, (lot >> 16) % sinew_creature_count(creature, SINEW_CLIPS));
        if (frame % 100 == 0)
            sinew_pose_sample(pose, SINEW_NONE, 0);
        if (frame % 50 < 10 || frame % 7 == 0)
            sinew_pose_act(pose, &(sinew_action){sizeof(sinew_action), clip->name, (const float[]){1, 0, 0}, lot >> 31,
                                                 lot >> 30 & 1});
        walk_frames(pose, 1, frame % 9 ? RATE : 0.7f, v3(0.2f, (float)(frame % 3) - 1, 1), 20);
        sinew_pose_step_springs(pose, 1 / RATE);
        sinew_pose_skin_matrices(pose, matrices, bones);
        for (size_t i = 0; i < 16 * (size_t)bones; i++)
            assert_true(isfinite(matrices[i]));
    }
}

static void playing_allocates_nothing(context *ctx)
{
    for (body each = BIPED; each < ROOTED; each++) {
        tally *counted = tally_make(ctx);
        sinew_creature *creature = load_glb(ctx, glb_of(each), counted, NULL);
        sinew_pose *pose = sinew_pose_make(creature);
        uint32_t asked = counted->asked;
        mash_buttons(ctx, creature, pose, 400);
        assert_int_equal(counted->asked, asked);
        sinew_pose_free(pose);
        sinew_creature_free(creature);
        assert_int_equal(counted->held, 0);
    }
}

/* The puppet's idle, and three more clips. */
static stroll *meet_puppet(context *ctx, const char *const names[3], const char *const extras[3])
{
    puppet *made = puppet_make(ctx);
    for (uint32_t i = 0; i < 3; i++)
        puppet_add_clip(made, names[i], extras[i]);
    stroll *with = NEW(ctx, stroll, 1);
    with->creature = load_glb(ctx, puppet_glb(ctx, made), NULL, NULL);
    with->pose = sinew_pose_make(with->creature);
    return with;
}

static void another_makers_clips_play_once_with_no_graph(context *ctx)
{
    stroll *with = meet_puppet(ctx, (const char *[]){"Punch", "walk", "Death"}, (const char *[]){NULL, NULL, NULL});
    assert_string_equal(ASK(with, "Punch", (const float[]){1, 0, 0}, .upper = 1), "Punch");
    walk_frames(with->pose, 28, RATE, STILL, 0);
    assert_string_equal(name_of(with, state_of(with)->clip), "Punch");
    walk_frames(with->pose, 15, RATE, STILL, 0);
    assert_string_equal(name_of(with, state_of(with)->clip), "idle");
    assert_string_equal(way_to(ctx, with, "Death"), "Death");
    assert_true(state_of(with)->dead);
    end(with);
}

#define JOINED(from, to) "{\"loop\": false, \"contact\": \"always\", \"from\": " from ", \"to\": " to "}"
#define LOOP "{\"loop\": true, \"contact\": \"always\"}"

static void a_broken_graph_never_traps_the_player(context *ctx)
{
    static const char *const names[] = {"a", "b", "c"};
    static const char *const cases[][3] = {
        {JOINED("\"c\"", "\"b\""), JOINED("\"a\"", "\"c\""), JOINED("\"b\"", "\"a\"")},
        {JOINED("\"a\"", "\"a\""), JOINED("\"nothing\"", "\"nowhere\""), JOINED("7", "[]")},
        {JOINED("\"idle\"", "\"b\""), LOOP, JOINED("\"b\"", "\"b\"")},
        {JOINED("\"b\"", "\"idle\""), LOOP,
         "{\"loop\": false, \"travel\": [[1, 9e5, 9e5, 0], [0, 0, -9e5, 0]], \"turn\": [[0, 9e5], [0, -9e5], 3],"
         " \"events\": [{\"time\": -4, \"start\": 5, \"end\": -1, \"bone\": \"none\"}]}"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        stroll *with = meet_puppet(ctx, names, cases[i]);
        for (uint32_t c = 0; c < COUNT_OF(names); c++) {
            ASK(with, names[c]);
            play_out(ctx, with, STILL);
            ASK(with, "idle");
            play_out(ctx, with, STILL);
            assert_string_equal(name_of(with, state_of(with)->action), "-");
        }
        mash_buttons(ctx, with->creature, with->pose, 200);
        end(with);
    }
}

static void an_unsound_request_changes_nothing(context *ctx)
{
    stroll *with = meet(ctx, glb_of(BIPED), LEVEL);
    const sinew_action sound = {sizeof sound, "hit"};
    assert_int_equal(sinew_pose_act(NULL, &sound), SINEW_NONE);
    assert_int_equal(sinew_pose_act(with->pose, NULL), SINEW_NONE);
    assert_int_equal(sinew_pose_act(with->pose, &(sinew_action){0, "hit"}), SINEW_NONE);
    assert_string_equal(ASK(with, NULL), "-");
    assert_string_equal(ASK(with, "hit", (const float[]){0, NAN, 0}), "-");
    assert_string_equal(ASK(with, "hit", .fade_seconds = INFINITY), "-");
    assert_int_equal(state_of(with)->waiting, SINEW_NONE);
    assert_null(sinew_pose_event(NULL, 0));
    assert_null(sinew_pose_event(with->pose, SINEW_NONE));
    end(with);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_clip_shows_its_turn_and_its_joins_with_or_without_root_motion),
        TEST(the_velocity_chooses_the_gait_that_goes_its_way),
        TEST(water_and_air_have_their_own_gaits),
        TEST(an_action_finds_its_way_through_the_graph),
        TEST(one_that_lives_in_the_air_lands_to_sleep_and_walks_there),
        TEST(only_an_urgent_action_cuts_in_and_never_on_a_fall),
        TEST(a_hit_comes_from_a_side),
        TEST(travel_and_turn_move_the_creature_at_any_frame_rate),
        TEST(an_action_on_the_ground_holds_against_the_games_velocity),
        TEST(an_action_is_its_clip_with_the_feet_where_the_clip_has_them),
        TEST(no_change_of_clip_makes_the_body_jump),
        TEST(a_blow_is_told_once_and_is_dangerous_for_a_while),
        TEST(an_attack_plays_on_the_upper_body_over_a_walk),
        TEST(a_jump_goes_where_the_game_takes_it_and_lands_by_itself),
        TEST(a_dead_flier_falls_to_the_ground_from_any_height),
        TEST(a_death_is_prompt_and_final),
        TEST(playing_allocates_nothing),
        TEST(another_makers_clips_play_once_with_no_graph),
        TEST(a_broken_graph_never_traps_the_player),
        TEST(an_unsound_request_changes_nothing),
    };
    context_open(&shelf, NULL, 1);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    context_close(&shelf);
    return failed;
}
