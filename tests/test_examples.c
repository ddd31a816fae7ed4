/* The figures that the meat family and the human are designed to, measured from their GLBs. */
#include "geom/adjacency.h"
#include "support/specimen.h"
#include "support/surfaces.h"

static specimen example_with(context *ctx, const char *name, const char *set)
{
    sinew_options options = {.path = text_format(ctx, "examples/%s.jsonc", name),
                             .sets = &set,
                             .set_count = set != NULL,
                             .texture = 512,
                             .root = "/"};
    built result = build_with(ctx, options);
    require_status(&result, SINEW_OK);
    return specimen_from(ctx, result);
}

static specimen example(context *ctx, const char *name)
{
    return example_with(ctx, name, NULL);
}

static bounds posed_bounds(context *ctx, const specimen *of, const char *clip, uint32_t frame)
{
    const affine *pose = specimen_pose(ctx, of, clip, (float)frame);
    mesh skin = specimen_deform(ctx, of, &of->skin, pose), pieces = specimen_deform(ctx, of, &of->pieces, pose);
    bounds box = bounds_of(skin.positions, skin.vertex_count);
    for (uint32_t v = 0; v < pieces.vertex_count; v++)
        box = bounds_with(box, pieces.positions[v]);
    return box;
}

static void require_body(context *ctx, const specimen *of, double height, uint32_t triangles, bool runs)
{
    static const char *const clips[] = {"idle", "walk", "attack", "hit", "death", "run"};
    require_sound_surface(ctx, &of->skin.mesh);
    assert_near(bounds_size(posed_bounds(ctx, of, "idle", 0)).y, height, 0.005);
    assert_between(of->skin.mesh.triangle_count + of->pieces.mesh.triangle_count + of->tongue.mesh.triangle_count, 1,
                   triangles);
    assert_between(of->scene->skins->joint_count, 2, 80);
    for (uint32_t i = 0; i < COUNT_OF(clips) - !runs; i++)
        assert_true(specimen_clip(of, clips[i])->end > 0);
}

/* Of the pieces whose strongest bone has one of the words in its name. */
static uint32_t count_pieces_on(context *ctx, const specimen *of, const char *const *words)
{
    const uint32_t *parts = mesh_parts(ctx, &of->pieces.mesh);
    uint32_t count = 0;
    for (uint32_t v = 0; v < of->pieces.mesh.vertex_count; v++)
        for (const char *const *word = words; parts[v] == v && *word; word++)
            count += strstr(specimen_bone_of(of, &of->pieces, v, 0), *word) != NULL;
    return count;
}

static float degrees_between(context *ctx, const specimen *of, const char *bone, const char *clip, float from, float to)
{
    return quat_angle(specimen_turn(ctx, of, bone, clip, from), specimen_turn(ctx, of, bone, clip, to)) / DEGREE;
}

static float widest_turn(context *ctx, const specimen *of, const char *bone, const char *clip)
{
    float widest = 0;
    for (uint32_t f = 1; f <= specimen_last_frame(of, clip); f++)
        widest = greater(widest, degrees_between(ctx, of, bone, clip, 0, (float)f));
    return widest;
}

static void require_teeth_and_a_bite(context *ctx, const specimen *of)
{
    float widest = 0;
    for (uint32_t i = 0; i < of->scene->animation_count; i++)
        widest = greater(widest, widest_turn(ctx, of, "Jaw", of->scene->animations[i].name));
    assert_between(widest, 15, 60);
    assert_between(count_pieces_on(ctx, of, (const char *[]){"Jaw", NULL}), 5, 100);
    assert_between(count_pieces_on(ctx, of, (const char *[]){"Head", NULL}), 5 + 2, 100);
}

static void the_monster_has_its_size_spikes_and_timings(context *ctx)
{
    specimen monster = example(ctx, "monster");
    require_body(ctx, &monster, 3.07, 10000, true);
    require_teeth_and_a_bite(ctx, &monster);
    assert_near(bounds_size(posed_bounds(ctx, &monster, "idle", 0)).x, 2.11, 0.03);
    assert_int_equal(count_pieces_on(ctx, &monster,
                                     (const char *[]){"Hips", "Spine", "Chest", "Neck", "Shoulder", "UpperArm", NULL}),
                     41);
    assert_near(specimen_clip(&monster, "walk")->end, 2.46, 1e-4);
    assert_between(2.46 * number_at(ctx, specimen_clip(&monster, "walk")->extras, "speed"), 1.2, 3);
    assert_near(specimen_clip(&monster, "hit")->end, 0.38, 1e-4);
    assert_near(specimen_clip(&monster, "death")->end, 3.63, 1e-4);
}

static void the_monster_slams_from_overhead_and_dies_on_its_face(context *ctx)
{
    specimen monster = example(ctx, "monster");
    float top = 0, highest = -FAR, lowest_after = FAR;
    for (uint32_t f = 0; f <= specimen_last_frame(&monster, "attack"); f++) {
        const affine *pose = specimen_pose(ctx, &monster, "attack", (float)f);
        float over = lesser(pose[specimen_node(&monster, "LeftHand")].origin.y,
                            pose[specimen_node(&monster, "RightHand")].origin.y) -
                     pose[specimen_node(&monster, "Head")].origin.y;
        lowest_after = over > highest ? over : lesser(lowest_after, over);
        top = over > highest ? (float)f : top;
        highest = greater(highest, over);
    }
    assert_between(highest, 0.35, 2);
    assert_between(lowest_after, -3, -0.5);
    assert_between(degrees_between(ctx, &monster, "Jaw", "attack", 0, top), 15, 60);
    uint32_t last = specimen_last_frame(&monster, "death");
    assert_between(posed_bounds(ctx, &monster, "death", last).high.y, 0.3, 1.4);
    assert_between(specimen_pose(ctx, &monster, "death", (float)last)[specimen_node(&monster, "Chest")].z.y, -1, -0.85);
    bool knelt = false;
    for (uint32_t f = 0; f < last; f++) {
        const affine *pose = specimen_pose(ctx, &monster, "death", (float)f);
        knelt |= pose[specimen_node(&monster, "LeftLowerLeg")].origin.y < 0.3f &&
                 pose[specimen_node(&monster, "Chest")].y.y > 0.8f;
    }
    assert_true(knelt);
}

static void the_monster_s_fall_on_its_back_is_one_word_away(context *ctx)
{
    specimen monster = example_with(ctx, "monster", "motion.clips.death.use=death_back");
    assert_between(specimen_pose(ctx, &monster, "death", 1000)[specimen_node(&monster, "Chest")].z.y, 0.85, 1);
}

static void sprawled_legs_keel_over_without_a_flip(context *ctx)
{
    specimen fish = example_with(ctx, "tiktaalik", "motion.clips.death=death_keel");
    require_status(&fish.built, SINEW_OK);
}

static void the_sack_is_a_low_neckless_slab_that_heaves_itself_along(context *ctx)
{
    specimen sack = example(ctx, "sack");
    require_body(ctx, &sack, 0.9, 10000, false);
    require_teeth_and_a_bite(ctx, &sack);
    assert_int_equal(scene_find_node(sack.scene, "Neck"), NONE);
    assert_between(bounds_size(posed_bounds(ctx, &sack, "idle", 0)).x, 0.9, 2);
    assert_between(widest_turn(ctx, &sack, "Jaw", "attack"), 15, 60);
    const json *extras = specimen_clip(&sack, "walk")->extras, *travel = json_get(extras, "travel");
    assert_true((travel ? travel->items[travel->count - 1].items[3].number : number_at(ctx, extras, "speed")) > 0.05);
}

static void the_boy_s_idle_and_hit_stand_on_the_same_feet(context *ctx)
{
    specimen boy = example(ctx, "boy");
    require_body(ctx, &boy, 1.2, 10000, true);
    require_teeth_and_a_bite(ctx, &boy);
    static const char *const feet[] = {"LeftFoot", "LeftToes", "RightFoot", "RightToes"};
    for (uint32_t i = 0; i < COUNT_OF(feet); i++) {
        vec3 stood = specimen_joint(ctx, &boy, feet[i], "idle", 0);
        for (uint32_t f = 0; f <= specimen_last_frame(&boy, "hit"); f++) {
            assert_near(v3_distance(specimen_joint(ctx, &boy, feet[i], "hit", (float)f), stood), 0, 0.003);
            assert_near(v3_distance(specimen_joint(ctx, &boy, feet[i], "idle", 4.0f * (float)f), stood), 0, 0.003);
        }
    }
}

static void the_human_wears_either_head_with_no_hole_at_the_neck(context *ctx)
{
    static const char *const heads[] = {"heads/man", "heads/elf"};
    specimen human = example(ctx, "human");
    require_body(ctx, &human, 1.53, 10000, true);
    for (uint32_t i = 0; i < COUNT_OF(heads); i++) {
        specimen head = example(ctx, heads[i]);
        require_sound_surface(ctx, &head.skin.mesh);
        assert_true(surface_holds(&head.skin.mesh, v3(0, 0, 0)));
        assert_near(specimen_joint(ctx, &human, "HeadSocket", "idle", 0).y +
                        posed_bounds(ctx, &head, "jaw_open", 0).high.y,
                    1.75, 0.02);
    }
    for (uint32_t c = 0; c < human.scene->animation_count; c++) {
        const char *clip = human.scene->animations[c].name;
        for (uint32_t f = 0; f <= specimen_last_frame(&human, clip); f += 5) {
            const affine *pose = specimen_pose(ctx, &human, clip, (float)f);
            mesh skin = specimen_deform(ctx, &human, &human.skin, pose);
            assert_true(surface_holds(&skin, pose[specimen_node(&human, "HeadSocket")].origin));
        }
    }
}

/* A point of the Beast in the axes of its chest, from the joint that `from` names. */
static vec3 on_chest(context *ctx, const specimen *of, const char *bone, const char *from, const char *clip,
                     uint32_t frame)
{
    const affine *pose = specimen_pose(ctx, of, clip, (float)frame);
    affine chest = pose[specimen_node(of, "Chest")];
    chest.origin = pose[specimen_node(of, from)].origin;
    return affine_local(&chest, pose[specimen_node(of, bone)].origin);
}

/* The bone's turn since frame 0, against its parent, for each frame of a loop. */
static vec3 *track_of(context *ctx, const specimen *of, const char *bone, const char *clip)
{
    uint32_t count = specimen_last_frame(of, clip);
    vec3 *turns = NEW(ctx, vec3, count);
    quat back = quat_inverse(specimen_turn(ctx, of, bone, clip, 0));
    for (uint32_t f = 0; f < count; f++)
        turns[f] = quat_to_vector(quat_mul(specimen_turn(ctx, of, bone, clip, (float)f), back));
    return turns;
}

/* The part of a loop's track that repeats `cycles` times: how wide it swings, and a phase in cycles up to a half. */
typedef struct harmonic {
    float degrees, phase;
} harmonic;

static harmonic harmonic_of(const vec3 *track, uint32_t count, uint32_t cycles)
{
    vec3 even = {0}, odd = {0};
    for (uint32_t f = 0; f < count; f++) {
        float angle = 2 * PI * (float)(cycles * f) / (float)count;
        even = v3_step(even, track[f], 2 * cosine(angle) / (float)count);
        odd = v3_step(odd, track[f], 2 * sine(angle) / (float)count);
    }
    return (harmonic){sqrtf(v3_dot(even, even) + v3_dot(odd, odd)) / DEGREE,
                      arc_tangent(2 * v3_dot(even, odd), v3_dot(even, even) - v3_dot(odd, odd)) / (4 * PI)};
}

static const char *const arm_bones[] = {"UpperArm", "LowerArm", "Hand"};

static void the_beast_s_lower_arms_follow_by_half_3_4_and_5_frames_late(context *ctx)
{
    specimen beast = example(ctx, "beast");
    require_body(ctx, &beast, 1.9, 5000, true);
    uint32_t count = specimen_last_frame(&beast, "walk");
    for (uint32_t i = 0; i < 2 * COUNT_OF(arm_bones); i++) {
        const char *side = i % 2 ? "Right" : "Left", *lower = text_format(ctx, "%sRib%s", side, arm_bones[i / 2]);
        harmonic led =
            harmonic_of(track_of(ctx, &beast, text_format(ctx, "%s%s", side, arm_bones[i / 2]), "walk"), count, 1);
        harmonic followed = harmonic_of(track_of(ctx, &beast, lower, "walk"), count, 1);
        float late = fmodf(followed.phase - led.phase + 1, 0.5f) * (float)count;
        print_message("%s follows by %.2f, %.2f frames late\n", lower, followed.degrees / led.degrees, late);
        assert_near(followed.degrees / led.degrees, 0.5, 0.05);
        assert_near(late, 3 + (i >> 1), 0.4);
        for (uint32_t c = 0; c < beast.scene->animation_count && !text_ends_with(lower, "Hand"); c++)
            assert_between(widest_turn(ctx, &beast, lower, beast.scene->animations[c].name), 1, 180);
    }
}

static uint32_t furthest_reach(context *ctx, const specimen *beast, const char *side, float *by)
{
    const char *hand = text_format(ctx, "%sRibHand", side), *root = text_format(ctx, "%sRibUpperArm", side);
    uint32_t best = 0;
    *by = 0;
    for (uint32_t f = 0; f < specimen_last_frame(beast, "idle"); f++) {
        float ahead = on_chest(ctx, beast, hand, root, "idle", f).z - on_chest(ctx, beast, hand, root, "idle", 0).z;
        best = ahead > *by ? f : best;
        *by = greater(*by, ahead);
    }
    return best;
}

static void in_the_idle_they_wave_and_the_left_reaches_and_closes_before_the_right(context *ctx)
{
    static const uint32_t cycles[] = {3, 5, 4};
    specimen beast = example(ctx, "beast");
    uint32_t count = specimen_last_frame(&beast, "idle");
    for (uint32_t i = 0; i < COUNT_OF(arm_bones); i++) {
        const vec3 *track = track_of(ctx, &beast, text_format(ctx, "LeftRib%s", arm_bones[i]), "idle");
        assert_between(harmonic_of(track, count, cycles[i]).degrees, 3, 20);
        /* The left has no reach in the second half, and there the quick wave outweighs the slow following. */
        uint32_t reversals = 0;
        vec3 before = {0};
        for (uint32_t f = count / 2; f + 3 < count; f += 3) {
            vec3 pull = v3_step(v3_add(track[f - 3], track[f + 3]), track[f], -2);
            reversals += v3_dot(pull, before) < 0;
            before = pull;
        }
        assert_near(reversals, cycles[i], 1);
    }
    float left_by, right_by;
    uint32_t left = furthest_reach(ctx, &beast, "Left", &left_by),
             right = furthest_reach(ctx, &beast, "Right", &right_by);
    print_message("the left reaches %.2f m in frame %u, and the right %.2f m in frame %u of %u\n", left_by, left,
                  right_by, right, count);
    assert_between(lesser(left_by, right_by), 0.05, 0.5);
    assert_between((double)right - left, count / 4.0, 0.75 * count);
    float closing = 0;
    for (uint32_t f = left; f < left + count / 6; f++)
        closing = greater(closing, degrees_between(ctx, &beast, "LeftRibIndexProximal", "idle", 0, (float)f));
    assert_between(closing, 25, 120);
}

static void in_the_maul_the_claws_top_out_at_14_and_the_lower_pair_thrusts_from_18(context *ctx)
{
    specimen beast = example(ctx, "beast");
    assert_near(30 * specimen_clip(&beast, "attack")->end, 34, 1e-3);
    for (uint32_t right = 0; right < 2; right++) {
        const char *side = right ? "Right" : "Left";
        float high[35], ahead[35];
        uint32_t top = 0, fastest = 0, back = 0;
        for (uint32_t f = 0; f < COUNT_OF(high); f++) {
            high[f] = specimen_joint(ctx, &beast, text_format(ctx, "%sHand", side), "attack", (float)f).y;
            ahead[f] = on_chest(ctx, &beast, text_format(ctx, "%sRibHand", side), "Chest", "attack", f).z;
        }
        for (uint32_t f = 0; f + 1 < COUNT_OF(high); f++) {
            top = high[f] > high[top] ? f : top;
            fastest = high[f] - high[f + 1] > high[fastest] - high[fastest + 1] ? f : fastest;
            back = f < 21 && ahead[f] < ahead[back] ? f : back;
        }
        print_message("%s: top %u, fastest from %u, furthest back %u by %.2f m, thrust %.2f m\n", side, top, fastest,
                      back, ahead[0] - ahead[back], ahead[21] - ahead[18]);
        assert_int_equal(top, 14);
        assert_between(fastest, 16, 17);
        assert_between(ahead[0] - ahead[18], 0.08, 1);
        assert_between(ahead[21] - ahead[18], 0.15, 1);
        assert_true(ahead[21] > ahead[0]);
    }
}

static void in_the_hit_they_snatch_in_and_in_death_are_flung_out_and_laid_down(context *ctx)
{
    specimen beast = example(ctx, "beast");
    uint32_t last = specimen_last_frame(&beast, "death");
    assert_between(specimen_pose(ctx, &beast, "death", (float)last)[specimen_node(&beast, "Chest")].z.y, 0.8, 1);
    for (uint32_t right = 0; right < 2; right++) {
        const char *hand = right ? "RightRibHand" : "LeftRibHand",
                   *root = right ? "RightRibUpperArm" : "LeftRibUpperArm";
        float out = right ? -1.0f : 1.0f, stood = out * on_chest(ctx, &beast, hand, "Chest", "hit", 0).x,
              nearest = stood, flung = 0;
        for (uint32_t f = 0; f <= specimen_last_frame(&beast, "hit"); f++)
            nearest = lesser(nearest, out * on_chest(ctx, &beast, hand, "Chest", "hit", f).x);
        for (uint32_t f = 0; f <= last; f++)
            flung = greater(flung, out * on_chest(ctx, &beast, hand, "Chest", "death", f).x);
        /* The trunk may rest tipped on its hump, so the arm is measured on the floor, where the feet are toward +Z. */
        vec3 wrist = specimen_joint(ctx, &beast, hand, "death", (float)last);
        vec3 laid = v3_unit(v3_across(v3_sub(wrist, specimen_joint(ctx, &beast, root, "death", (float)last)), AXIS_Y));
        print_message("%s: stands %.2f m out, snatches to %.2f, is flung to %.2f, lies along (%.2f, %.2f, %.2f)\n",
                      hand, stood, nearest, flung, laid.x, laid.y, laid.z);
        assert_true(nearest < 0.5f * stood);
        assert_true(flung > stood + 0.12f &&
                    flung > out * on_chest(ctx, &beast, hand, "Chest", "death", last).x + 0.12f);
        assert_between(laid.z, 0.8, 1);
        assert_between(wrist.y, 0, 0.12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_monster_has_its_size_spikes_and_timings),
        TEST(the_monster_slams_from_overhead_and_dies_on_its_face),
        TEST(the_monster_s_fall_on_its_back_is_one_word_away),
        TEST(sprawled_legs_keel_over_without_a_flip),
        TEST(the_sack_is_a_low_neckless_slab_that_heaves_itself_along),
        TEST(the_boy_s_idle_and_hit_stand_on_the_same_feet),
        TEST(the_human_wears_either_head_with_no_hole_at_the_neck),
        TEST(the_beast_s_lower_arms_follow_by_half_3_4_and_5_frames_late),
        TEST(in_the_idle_they_wave_and_the_left_reaches_and_closes_before_the_right),
        TEST(in_the_maul_the_claws_top_out_at_14_and_the_lower_pair_thrusts_from_18),
        TEST(in_the_hit_they_snatch_in_and_in_death_are_flung_out_and_laid_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
