/* Springs: the solver, what is baked with it, and what a game steps live. */
#include "anim/sample.h"
#include "anim/spring.h"
#include "io/asset_io.h"
#include "support/loaded.h"
#include "support/specimen.h"

#define FAT_MAN "'extends': 'humanoid', 'anatomy': {'fat': 2}, "
#define SMALL "'budget': {'triangles': 3000}, "
#define WALK_AND_HIT "'motion': {'clips': {'run': null, 'attack': null}}"

static const spring PLAIN = {0, 10, 0.2f, 1};

static void a_steady_push_holds_a_spring_aside_and_it_settles_after(context *ctx)
{
    (void)ctx;
    spring_state state = {0};
    for (uint32_t f = 0; f < 180; f++)
        spring_step(&PLAIN, &state, v3(5.0f / 30, 0, 0), 1.0f / 30);
    assert_near(state.lag.x, -5 / square(PLAIN.rate), 1e-4);
    float furthest_past = 0;
    for (uint32_t f = 0; f < 180; f++) {
        spring_step(&PLAIN, &state, v3(0, 0, 0), 1.0f / 30);
        furthest_past = greater(furthest_past, state.lag.x);
    }
    assert_near(furthest_past / 0.05f, 0.527, 0.03); /* exp(-pi d / sqrt(1 - d d)) */
    assert_near(v3_length(state.lag), 0, 1e-5);
}

static void a_spring_is_the_same_at_any_frame_rate_and_never_passes_its_reach(context *ctx)
{
    (void)ctx;
    spring_state slow = {.velocity = {1}}, quick = slow, struck = {0};
    for (uint32_t f = 0; f < 3; f++)
        spring_step(&PLAIN, &slow, v3(0, 0, 0), 1.0f / 12);
    for (uint32_t f = 0; f < 36; f++)
        spring_step(&PLAIN, &quick, v3(0, 0, 0), 1.0f / 144);
    assert_between(slow.lag.x, 0.03, 0.05);
    assert_near(quick.lag.x, slow.lag.x, 1e-3);
    spring_step(&PLAIN, &struck, v3(1e7f, 0, 0), 0.01f);
    assert_between(v3_length(spring_limit(struck.lag, PLAIN.reach)), 0.9, 1);
    spring_step(&PLAIN, &struck, v3(1, 0, 0), 1e30f);
    assert_near(v3_length(struck.lag), 0, 0);
}

static const asset *asset_of(context *ctx, const specimen *from)
{
    const asset *read = asset_read(ctx, from->built.glb, NULL);
    assert_true(read->rigged);
    return read;
}

static uint32_t count_flesh(context *ctx, const char *members)
{
    specimen made = specimen_draft(ctx, "%s", members);
    const struct skeleton *rig = &asset_of(ctx, &made)->rig;
    uint32_t count = 0;
    for (const struct bone *each = rig->bones + 1; each < rig->bones + rig->bone_count; each++) {
        count += each->kind == BONE_FLESH;
        assert_int_equal(each->kind == BONE_FLESH, strstr(each->name, "Flesh") != NULL);
        assert_int_not_equal(rig->bones[each->parent].kind, BONE_FLESH);
    }
    return count;
}

static void soft_masses_get_bones_by_their_tissue_and_within_the_budget(context *ctx)
{
    assert_int_equal(count_flesh(ctx, "'extends': 'humanoid'"), 0);
    assert_between(count_flesh(ctx, FAT_MAN), 5, 12);
    assert_int_equal(count_flesh(ctx, FAT_MAN "'rig': {'flesh': false}"), 0);
    specimen bare = specimen_draft(ctx, FAT_MAN "'rig': {'flesh': false}");
    /* The hand's spare socket gives way to flesh. */
    assert_int_not_equal(scene_find_node(bare.scene, "WeaponSocket"), NONE);
    uint32_t needed = asset_of(ctx, &bare)->rig.bone_count - 1;
    for (uint32_t room = 0; room < 2; room++)
        assert_int_equal(count_flesh(ctx, text_format(ctx, FAT_MAN "'budget': {'bones': %u}", needed + room)), room);

    const char *hump = "'extends': 'humanoid', 'anatomy': {'fat': 0.01}, 'flesh': {'tail hand': "
                       "{'on': 'Chest', 'offset': [0, 0, %s], 'size': %s, 'tissue': '%s'}}";
    uint32_t without = count_flesh(ctx, text_format(ctx, hump, "-1.2", "0.9", "muscle"));
    assert_int_equal(count_flesh(ctx, text_format(ctx, hump, "-1.2", "0.9", "fat")), without + 1);
    assert_int_equal(count_flesh(ctx, text_format(ctx, hump, "0", "0.5", "fat")), without);     /* buried */
    assert_int_equal(count_flesh(ctx, text_format(ctx, hump, "-1.1", "0.15", "fat")), without); /* too small */
}

static specimen fat_man(context *ctx)
{
    return specimen_build(ctx, FAT_MAN SMALL WALK_AND_HIT
                          ", 'pieces': {'studs': {'on': 'Spine', 'along': [0, 0.8], 'toward': [0.4, 0, 1], "
                          "'spread': 50, 'count': 8, 'length': [0.05, 0.08]}}");
}

static transform local_at(context *ctx, const asset *of, const char *bone, const char *clip, float frame)
{
    sampled_pose now = sampled_pose_make(ctx, &of->rig);
    sample_asset(of, &of->clips.items[asset_find_clip(of, clip)], frame / FRAMES_A_SECOND, &now);
    uint32_t b = skeleton_find_bone(&of->rig, bone);
    assert_int_not_equal(b, NONE);
    transform own = pose_transform(&now.pose, b);
    own.translation = v3_sub(own.translation, of->rig.bind.offsets[b]);
    return own;
}

/* A walk bobs twice a cycle. Gives that beat's size, and in `phase` when it peaks, as a share of one beat. */
static float beat_of(context *ctx, const specimen *of, const char *bone, float *phase)
{
    uint32_t frames = specimen_last_frame(of, "walk");
    vec2 sum = {0};
    for (uint32_t f = 0; f < frames; f++) {
        float height = specimen_joint(ctx, of, bone, "walk", (float)f).y, angle = 4 * PI * (float)f / (float)frames;
        sum = (vec2){sum.x + height * cosine(angle), sum.y + height * sine(angle)};
    }
    *phase = arc_tangent(sum.y, sum.x) / (2 * PI);
    return 2 * sqrtf(square(sum.x) + square(sum.y)) / (float)frames;
}

static void a_belly_bounces_late_and_comes_to_rest(context *ctx)
{
    specimen man = fat_man(ctx);
    assert_null(find_finding(&man.built, "piece.gap"));
    assert_null(find_finding(&man.built, "piece.warp"));
    assert_null(find_finding(&man.built, "loop.seam"));
    float spine_phase, belly_phase;
    float spine = beat_of(ctx, &man, "Spine", &spine_phase), belly = beat_of(ctx, &man, "BellyFlesh", &belly_phase);
    assert_between(belly / spine, 1.3, 3);
    assert_between(fraction(belly_phase - spine_phase), 0.02, 0.3);

    const asset *read = asset_of(ctx, &man);
    assert_true(same_bytes(asset_write(ctx, read), man.built.glb));
    static const char *const once[] = {"hit", "death"};
    for (uint32_t i = 0; i < COUNT_OF(once); i++) {
        uint32_t last = specimen_last_frame(&man, once[i]);
        float most = 0;
        for (uint32_t f = 0; f <= last; f++) {
            float shift = v3_length(local_at(ctx, read, "BellyFlesh", once[i], (float)f).translation);
            most = greater(most, shift);
            if (f == 0 || f + 1 >= last)
                assert_near(shift, 0, f + 1 == last ? 0.006 : 1e-5);
        }
        assert_between(most, 0.015, 0.08);
    }

    float most_share = 0;
    for (uint32_t v = 0; v < man.skin.mesh.vertex_count; v++) {
        float share = specimen_share(&man, &man.skin, v, "Flesh");
        most_share = greater(most_share, specimen_share(&man, &man.skin, v, "BellyFlesh"));
        if (specimen_share(&man, &man.skin, v, "LowerLeg") + specimen_share(&man, &man.skin, v, "LowerArm") > 0)
            assert_near(share, 0, 0);
    }
    assert_between(most_share, 0.6, 1);
}

/* A trunk that is jerked aside in frames 2 to 6 and then holds still. */
static specimen jerked(context *ctx, const char *members, uint32_t frames)
{
    write_beside(ctx, "jerk.jsonc", "'frames': 60, 'keys': {'hips.shift': [[2, 0, 0, 0], [6, 0.15, 0, 0]]}");
    return specimen_build(ctx,
                          "%s, " SMALL "'motion': {'clips': {'idle': 'stand', 'walk': null, 'trot': null, 'run': null, "
                          "'attack': null, 'death': null, 'hit': {'use': 'jerk.jsonc', 'frames': %u}}}",
                          members, frames);
}

static void flesh_swings_alike_at_any_size(context *ctx)
{
    const char *bear = "'extends': 'quadruped', 'anatomy': {'fat': 2}, 'length': %d";
    specimen small = jerked(ctx, text_format(ctx, bear, 2), 60), large = jerked(ctx, text_format(ctx, bear, 8), 120);
    const asset *one = asset_of(ctx, &small), *other = asset_of(ctx, &large);
    float most = 0;
    for (uint32_t f = 0; f < 30; f++) {
        vec3 shift = local_at(ctx, one, "BellyFlesh", "hit", (float)f).translation,
             grown = local_at(ctx, other, "BellyFlesh", "hit", 2 * (float)f).translation;
        most = greater(most, v3_length(shift));
        assert_near(v3_distance(shift, v3_scale(grown, 0.25f)), 0, 0.015);
    }
    assert_between(most, 0.04, 0.15);

    /* The tail's tip is left behind, overshoots, and is still by the end. */
    float least_lead = 0, most_lead = 0, lead = 0;
    for (uint32_t f = 0; f <= 60; f++) {
        lead = specimen_joint(ctx, &small, "Tail4", "hit", (float)f).x -
               specimen_joint(ctx, &small, "Tail1", "hit", (float)f).x;
        least_lead = f <= 6 ? lesser(least_lead, lead) : least_lead;
        most_lead = f > 6 && f < 16 ? greater(most_lead, lead) : most_lead;
    }
    assert_between(least_lead, -0.3, -0.03);
    assert_between(most_lead, 0.02, 0.3);
    assert_near(lead, 0, 0.005);
}

static void a_folded_wing_moves_with_the_body(context *ctx)
{
    specimen bird = jerked(ctx, "'extends': 'bird'", 60);
    quat folded = specimen_turn(ctx, &bird, "LeftUpperArm", "hit", 0);
    float most = 0;
    for (uint32_t f = 0; f < 15; f++)
        most = greater(most, quat_angle(specimen_turn(ctx, &bird, "LeftUpperArm", "hit", (float)f), folded));
    assert_between(most / DEGREE, 2, 15);
    folded = specimen_turn(ctx, &bird, "LeftUpperArm", "hit", 59);
    assert_near(quat_angle(specimen_turn(ctx, &bird, "LeftUpperArm", "hit", 40), folded) / DEGREE, 0, 0.5);
}

static void a_lump_squashes_as_it_lands_and_keeps_its_volume(context *ctx)
{
    const asset *sack = asset_read(ctx, example_glb("sack"), NULL);
    assert_true(sack->rigged && sack->rig.soft);
    assert_true(same_bytes(asset_write(ctx, sack), example_glb("sack")));
    const asset_clip *walk = &sack->clips.items[asset_find_clip(sack, "walk")];
    float landing = walk->events[0].time * FRAMES_A_SECOND;
    assert_between(local_at(ctx, sack, "Root", "walk", landing - 3).scale.y, 1.04, 1 + MOST_SQUASH);
    assert_between(local_at(ctx, sack, "Root", "walk", landing + 3).scale.y, 1 - MOST_SQUASH, 0.93);
    assert_between(local_at(ctx, sack, "Root", "death", 1000).scale.y, 0.87, 0.92);
    assert_near(local_at(ctx, sack, "Root", "hit", 1000).scale.y, 1, 1e-4);
    for (uint32_t f = 0; f < 40; f++) {
        vec3 scale = local_at(ctx, sack, "Root", "walk", (float)f).scale;
        assert_near(scale.x * scale.y * scale.z, 1, 1e-3);
    }
    static const char *const stiff[] = {"'extends': 'serpent'", "'extends': 'blob', 'rig': {'flesh': false}"};
    for (uint32_t i = 0; i < COUNT_OF(stiff); i++) {
        specimen made = specimen_draft(ctx, "%s", stiff[i]);
        assert_false(asset_of(ctx, &made)->rig.soft);
    }
}

static float centre_height(context *ctx, const specimen *of, uint32_t frame)
{
    mesh posed = specimen_deform(ctx, of, &of->skin, specimen_pose(ctx, of, "walk", (float)frame));
    double volume = 0, moment = 0;
    for (uint32_t t = 0; t < posed.triangle_count; t++) {
        const uint32_t *at = mesh_triangle(&posed, t);
        vec3 a = posed.positions[at[0]], b = posed.positions[at[1]], c = posed.positions[at[2]];
        volume += v3_dot(a, v3_cross(b, c));
        moment += v3_dot(a, v3_cross(b, c)) * (a.y + b.y + c.y) / 4;
    }
    return (float)(moment / volume);
}

static void a_lump_flies_under_gravity_and_its_squash_survives_root_motion(context *ctx)
{
    specimen lump = specimen_build(ctx, "'extends': 'blob', " SMALL "'motion': {'root_motion': true}");
    const asset *read = asset_of(ctx, &lump);
    uint32_t walk = asset_find_clip(read, "walk");
    uint32_t landing = (uint32_t)roundf(read->clips.items[walk].events[0].time * FRAMES_A_SECOND);
    for (uint32_t f = landing - 6; f < landing - 1; f++)
        assert_near(
            (centre_height(ctx, &lump, f - 1) + centre_height(ctx, &lump, f + 1) - 2 * centre_height(ctx, &lump, f)) *
                square(FRAMES_A_SECOND),
            -9.81, 2);
    sinew_creature *loaded = load_glb(ctx, lump.built.glb, NULL, NULL);
    const sinew_transform *root =
        sinew_creature_clip(loaded, walk)->frames + (size_t)(landing + 3) * read->rig.bone_count;
    assert_between(root->scale[1], 1 - MOST_SQUASH, 0.95);
    assert_near(root->translation[2], 0, 0);
    sinew_creature_free(loaded);
}

static void a_thick_tail_does_not_draw_a_lumps_rump_into_the_floor(context *ctx)
{
    specimen slug =
        specimen_build(ctx, "'extends': 'blob', 'spine': {'Hips': {'length': 0.36}, 'Spine': {'length': 0.33}}, "
                            "'limbs': {'tail': {'on': 'Hips', 'along': -0.55, 'offset': [0, 0, -0.6], "
                            "'role': 'tail', 'bones': {'Tail': {'length': 0.9, 'radius': 0.18, 'end_radius': 0.06, "
                            "'aim': [0, -0.1, -1], 'split': 3, 'curve': [-20, 0, 0]}}}}, "
                            "'motion': {'clips': {'death': null}}");
    for (uint32_t f = 0; f < specimen_last_frame(&slug, "walk"); f++) {
        mesh posed = specimen_deform(ctx, &slug, &slug.skin, specimen_pose(ctx, &slug, "walk", (float)f));
        for (uint32_t v = 0; v < posed.vertex_count; v++)
            if (posed.positions[v].y < 0 && specimen_share(&slug, &slug.skin, v, "Hips") > 0.5f)
                assert_near(posed.positions[v].y, 0, 0.001);
    }
}

static void a_squash_on_a_body_with_legs_is_said_to_do_nothing(context *ctx)
{
    specimen man = specimen_build(ctx, "'extends': 'humanoid', " SMALL
                                       "'motion': {'stance': {'squash': 0.1}, 'clips': {'walk': null, 'run': null, "
                                       "'attack': null, 'hit': null, 'death': null}}");
    assert_contains(require_finding(&man.built, "key.no_effect").message, "a short body with no legs");
}

/* Two poses of one creature, of which only the first has its springs stepped. */
typedef struct pair {
    sinew_creature *creature;
    sinew_pose *live, *baked;
    uint32_t bone, clip;
    float *matrices;
} pair;

static pair pair_of(context *ctx, bytes glb, const char *bone, const char *clip)
{
    sinew_creature *creature = load_glb(ctx, glb, NULL, NULL);
    return (pair){creature,
                  sinew_pose_make(creature),
                  sinew_pose_make(creature),
                  sinew_creature_find(creature, SINEW_BONES, bone),
                  sinew_creature_find(creature, SINEW_CLIPS, clip),
                  NEW(ctx, float, 16 * (size_t)sinew_creature_count(creature, SINEW_BONES))};
}

static void pair_free(pair *of)
{
    sinew_pose_free(of->live);
    sinew_pose_free(of->baked);
    sinew_creature_free(of->creature);
}

static vec3 lag_of(pair *of)
{
    sinew_pose_bone_matrices(of->baked, of->matrices, of->bone + 1);
    vec3 baked = matrix_load(of->matrices + 16 * (size_t)of->bone).origin;
    sinew_pose_bone_matrices(of->live, of->matrices, of->bone + 1);
    return v3_sub(matrix_load(of->matrices + 16 * (size_t)of->bone).origin, baked);
}

static vec3 carry(pair *of, float time, vec3 to, float heading, float seconds)
{
    sinew_pose *const both[] = {of->live, of->baked};
    for (uint32_t i = 0; i < COUNT_OF(both); i++) {
        sinew_pose_place(both[i], &to.x, heading);
        sinew_pose_sample(both[i], of->clip, time);
    }
    sinew_pose_step_springs(of->live, seconds);
    return lag_of(of);
}

static void a_live_belly_answers_a_start_and_a_stop_but_not_a_steady_walk(context *ctx)
{
    specimen man = specimen_draft(ctx, FAT_MAN);
    pair both = pair_of(ctx, man.built.glb, "BellyFlesh", "none");
    float ahead[240];
    for (uint32_t f = 0; f < COUNT_OF(ahead); f++)
        ahead[f] = carry(&both, 0, v3(0, 0, 5000 + lesser((float)f, 120) / 64), 0, 1.0f / 64).z;
    assert_between(ahead[6], -0.08, -0.02);
    assert_near(ahead[119], 0, 0.002);
    assert_between(ahead[126], 0.02, 0.08);
    assert_near(ahead[239], 0, 0.002);
    assert_near(v3_length(carry(&both, 0, v3(0, 0, 0), 0, 1.0f / 64)), 0, 0.002); /* a teleport */
    pair_free(&both);
}

static void live_springs_add_nothing_to_a_steady_gait(context *ctx)
{
    pair both = pair_of(ctx, example_glb("wolf"), "Tail5", "walk");
    sinew_walk walk = {sizeof walk, 1.0f / 60, {0, 0, sinew_creature_clip(both.creature, both.clip)->speed}};
    float steady = 0, stopping = 0;
    for (uint32_t f = 0; f < 330; f++) {
        walk.velocity[2] = f < 300 ? walk.velocity[2] : 0;
        sinew_pose_walk(both.live, &walk);
        sinew_pose_walk(both.baked, &walk);
        sinew_pose_step_springs(both.live, walk.seconds);
        float *most = f < 300 ? &steady : &stopping;
        *most = f < 180 ? 0 : greater(*most, v3_length(lag_of(&both)));
    }
    assert_near(steady, 0, 0.005);
    assert_between(stopping, 0.015, 0.3);
    pair_free(&both);
}

static void a_live_tail_trails_in_a_turn_and_bad_steps_are_harmless(context *ctx)
{
    pair both = pair_of(ctx, example_glb("wolf"), "Tail5", "idle");
    vec3 lag = {0};
    for (uint32_t f = 0; f < 8; f++)
        lag = carry(&both, 0, v3(0, 0, 0), 2 * (float)f, 1.0f / 60);
    assert_between(lag.x, 0.03, 0.3); /* a turn to the left takes the rump to the right */
    const float no_time[] = {0, 1e-30f, -1, NAN, INFINITY};
    for (uint32_t i = 0; i < COUNT_OF(no_time); i++) {
        sinew_pose_step_springs(both.live, no_time[i]);
        assert_near(v3_distance(lag_of(&both), lag), 0, 1e-6);
    }
    sinew_pose_step_springs(both.live, 1e30f);
    assert_near(v3_length(lag_of(&both)), 0, 1e-6);
    sinew_pose_step_springs(NULL, 1);
    pair_free(&both);
}

static void live_springs_do_not_double_a_lurch_that_is_baked(context *ctx)
{
    pair both = pair_of(ctx, example_glb("sack"), "Head", "walk");
    const sinew_clip *walk = sinew_creature_clip(both.creature, both.clip);
    uint32_t steps = walk->frame_count - 1;
    float at_start = 0, later = 0;
    for (uint32_t f = 0; f < 4 * steps; f++) {
        uint32_t laps = f / steps;
        vec3 to = v3_step(v3_load(walk->travel + 3 * (size_t)(f % steps)), v3_load(walk->velocity),
                          (float)laps * walk->seconds);
        float lag =
            v3_length(carry(&both, (float)f * walk->seconds / (float)steps, to, 0, walk->seconds / (float)steps));
        at_start = greater(at_start, lag);
        later = laps == 3 ? greater(later, lag) : 0;
    }
    assert_between(at_start, 0.003, 0.2);
    assert_near(later, 0, 2e-4);
    pair_free(&both);
}

static void a_squashed_body_is_hit_where_it_is_seen(context *ctx)
{
    pair both = pair_of(ctx, example_glb("sack"), "Spine", "death");
    sinew_pose_sample(both.live, both.clip, 1000);
    vec3 from, to, struck;
    assert_between(sinew_pose_capsule(both.live, both.bone, &from.x, &to.x), 0.1, 1);
    sinew_pose_bone_matrices(both.live, both.matrices, both.bone + 1);
    affine world = matrix_load(both.matrices + 16 * (size_t)both.bone);
    assert_near(v3_distance(from, affine_point(&world, v3_load(sinew_creature_bone(both.creature, both.bone)->from))),
                0, 1e-4);
    vec3 above = v3_step(from, AXIS_Y, 5);
    assert_int_not_equal(sinew_pose_hit(both.live, &above.x, &from.x, &struck.x), NONE);
    assert_near(v3_length(v3_level(v3_sub(struck, from))), 0, 1e-4);
    pair_free(&both);
}

static void a_spring_on_the_wrong_bone_is_reported(context *ctx)
{
    asset *wolf = asset_read(ctx, example_glb("wolf"), NULL);
    wolf->springs.items[0].bone = skeleton_find_bone(&wolf->rig, "Hips");
    const asset *read = asset_read(ctx, asset_write(ctx, wolf), NULL);
    assert_false(read->rigged);
    assert_contains(read->shortfall.message, "a spring does not suit its bone");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_steady_push_holds_a_spring_aside_and_it_settles_after),
        TEST(a_spring_is_the_same_at_any_frame_rate_and_never_passes_its_reach),
        TEST(soft_masses_get_bones_by_their_tissue_and_within_the_budget),
        TEST(a_belly_bounces_late_and_comes_to_rest),
        TEST(flesh_swings_alike_at_any_size),
        TEST(a_folded_wing_moves_with_the_body),
        TEST(a_lump_squashes_as_it_lands_and_keeps_its_volume),
        TEST(a_lump_flies_under_gravity_and_its_squash_survives_root_motion),
        TEST(a_thick_tail_does_not_draw_a_lumps_rump_into_the_floor),
        TEST(a_squash_on_a_body_with_legs_is_said_to_do_nothing),
        TEST(a_live_belly_answers_a_start_and_a_stop_but_not_a_steady_walk),
        TEST(live_springs_add_nothing_to_a_steady_gait),
        TEST(a_live_tail_trails_in_a_turn_and_bad_steps_are_harmless),
        TEST(live_springs_do_not_double_a_lurch_that_is_baked),
        TEST(a_squashed_body_is_hit_where_it_is_seen),
        TEST(a_spring_on_the_wrong_bone_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
