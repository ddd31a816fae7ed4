/* A bare ball tree becomes a creature. */
#include "compile/field/field.h"
#include "compile/plan/plan.h"
#include "compile/read/read.h"
#include "support/specimen.h"

#include "base/random.h"
#include "io/json_tree.h"

typedef struct found {
    spec spec;
    json values;
    const plan *plan;
} found;

static const found *plan_with(context *ctx, sinew_options options)
{
    found *made = NEW(ctx, found, 1);
    read_creature(ctx, &options, &made->spec, &made->values);
    made->plan = plan_creature(ctx, &made->spec);
    return made;
}

static const char *sample(context *ctx, const char *name)
{
    return text_format(ctx, "tests/data/balls/%s.jsonc", name);
}

static const found *plan_text(context *ctx, const char *text)
{
    return plan_with(ctx, (sinew_options){.data = text, .data_size = strlen(text)});
}

/* Ears and antennae aside. */
static uint32_t count_limbs(const body *of, sinew_role role)
{
    uint32_t count = 0;
    for (uint32_t l = 0; l < of->limb_count; l++)
        count += of->limbs[l].role == role && of->bones[of->bones[of->limbs[l].first].parent].kind != BONE_HEAD;
    return count;
}

static void it_finds_the_legs_arms_tail_and_heads_of_any_body(context *ctx)
{
    const struct {
        const char *name, *bone;
        uint32_t legs, arms, tails, heads;
    } cases[] = {{"biped", "RightHand", 2, 2, 0, 1},
                 {"bug", "RightLeg3Foot", 6, 0, 1, 1},
                 {"snake", "Tail1", 0, 0, 1, 1},
                 {"heap", "Jaw", 0, 0, 0, 1},
                 {"lopsided", "RightHand", 3, 2, 0, 1},
                 {"beads", "LeftLeg2Foot", 4, 0, 1, 1},
                 {"walking_head", "RightFoot", 2, 0, 0, 1},
                 {"tailless", "RightFoot", 4, 0, 0, 1},
                 {"sitting", "RightLeg3Foot", 6, 2, 0, 1},
                 {"thin_hips", "RightFoot", 2, 2, 1, 1},
                 {"huge_head", "RightFoot", 2, 2, 0, 1},
                 {"stout_legs", "RightFoot", 2, 0, 1, 1},
                 {"two_heads", "Head2Jaw", 4, 0, 1, 2}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const body *of = &plan_with(ctx, (sinew_options){.path = sample(ctx, cases[i].name)})->plan->body;
        if (count_limbs(of, SINEW_LEG) != cases[i].legs || count_limbs(of, SINEW_ARM) != cases[i].arms ||
            count_limbs(of, SINEW_TAIL) != cases[i].tails || of->head_count != cases[i].heads ||
            skeleton_find_bone(of, cases[i].bone) == NONE)
            fail_msg("%s has %u legs, %u arms, %u tails and %u heads, or lacks %s", cases[i].name,
                     count_limbs(of, SINEW_LEG), count_limbs(of, SINEW_ARM), count_limbs(of, SINEW_TAIL),
                     of->head_count, cases[i].bone);
    }
}

static void the_example_has_its_digits_and_its_clips_and_no_fault(context *ctx)
{
    const found *made = plan_with(ctx, (sinew_options){.path = "examples/balls.jsonc"});
    assert_int_equal(count_limbs(&made->plan->body, SINEW_LEG), 4);
    assert_int_equal(count_limbs(&made->plan->body, SINEW_ARM), 2);
    for (uint32_t l = 0; l < made->spec.limbs.count; l++)
        assert_int_equal(made->spec.limbs.items[l].digits.count, made->spec.limbs.items[l].role == SINEW_TAIL ? 0 : 3);
    const char *const clips[] = {"idle", "walk", "attack", "hit", "death"};
    for (uint32_t i = 0; i < COUNT_OF(clips); i++)
        assert_non_null(FIND(made->spec.motion.clips, clips[i]));
    built whole = build_with(ctx, (sinew_options){.path = "examples/balls.jsonc", .texture = 128});
    require_status(&whole, SINEW_OK);
}

static void odd_bodies_build_with_no_fault(context *ctx)
{
    const char *const samples[] = {"bug", "snake", "lopsided"};
    for (uint32_t i = 0; i < COUNT_OF(samples); i++) {
        built whole = build_with(ctx, (sinew_options){.path = sample(ctx, samples[i]), .texture = 128});
        require_status(&whole, SINEW_OK);
    }
}

static void awkward_bodies_keep_their_skin_whole_and_their_pieces_in_it(context *ctx)
{
    const char *const cases[][2] = {{"crossed_knees", "skin.stretch"}, {"thin_cheeks", "piece.gap"},
                                    {"stub_fingers", "piece.gap"},     {"claw_in_leg", "piece.gap"},
                                    {"crested", "piece.warp"},         {"three_heads", "skin.stretch"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        built whole = build_with(ctx, (sinew_options){.path = sample(ctx, cases[i][0]), .texture = 64});
        assert_non_null(whole.glb.data);
        for (const sinew_finding *each = whole.findings; each < whole.findings + whole.finding_count; each++)
            if (each->severity != SINEW_SEVERITY_WARNING && text_equal(each->code, cases[i][1]))
                fail_msg("%s: %s", cases[i][0], each->message);
    }
}

static vec3 centre_of(const json *ball)
{
    const json *at = json_get(ball, "at");
    return v3((float)at->items[0].number, (float)at->items[1].number, (float)at->items[2].number);
}

/* Every ball's centre is about its radius under the skin. */
static void the_skin_follows_the_balls(context *ctx)
{
    const char *const paths[] = {"examples/balls.jsonc", sample(ctx, "beads"), sample(ctx, "biped"),
                                 sample(ctx, "snake")};
    for (uint32_t i = 0; i < COUNT_OF(paths); i++) {
        const found *made = plan_with(ctx, (sinew_options){.path = paths[i]});
        const field *skin = field_compile(ctx, &made->plan->shapes, NONE, 0);
        const json *balls = json_get(&made->values, "balls");
        vec3 shift = {0};
        for (const shape *each = made->plan->shapes.all.items; v3_length(shift) == 0; each++)
            if (text_equal(each->name, "head"))
                shift = v3_sub(each->frame.origin, centre_of(json_get(balls, "head")));
        for (const json *each = balls->items; each < balls->items + balls->count; each++) {
            float size = (float)json_get(each, "size")->number, nearest = FAR;
            vec3 centre = v3_add(centre_of(each), shift);
            for (uint32_t way = 0; way < 5; way++) {
                vec3 direction = (vec3[]){AXIS_X, {-1, 0, 0}, AXIS_Z, {0, 0, -1}, AXIS_Y}[way];
                nearest = lesser(nearest, field_exit(skin, centre, direction, size / 8));
            }
            if (nearest < 0.55f * size || nearest > 1.7f * size)
                fail_msg("%s: the skin is %g radii from \"%s\"", paths[i], (double)(nearest / size), each->key);
        }
    }
}

static const bone *bone_named(const found *made, const char *name)
{
    uint32_t index = skeleton_find_bone(&made->plan->body, name);
    if (index == NONE)
        fail_msg("there is no bone %s", name);
    return &made->plan->body.bones[index];
}

static const found *plan_seeded(context *ctx, const char *path, uint32_t seed)
{
    const char *set = text_format(ctx, "seed=%u", seed);
    return plan_with(ctx, (sinew_options){.path = path, .sets = &set, .set_count = 1});
}

/* Where the plan has a ball of the file. The body is moved as a whole, to stand on the floor at the origin. */
static vec3 place_of(const found *made, const json *ball)
{
    const shape *skull = made->plan->shapes.all.items;
    while (!text_equal(skull->name, "head"))
        skull++;
    const json *marked = json_get(json_get(&made->values, "balls"), "head");
    return v3_add(centre_of(ball), v3_sub(skull->frame.origin, centre_of(marked)));
}

static const json *ball_named(const found *made, const char *name)
{
    return json_get(json_get(&made->values, "balls"), name);
}

static void the_balls_stay_where_they_were_put(context *ctx)
{
    const char *const samples[] = {"sticks", "crowded", "biped", "beads"};
    for (uint32_t n = 0; n < 3 * COUNT_OF(samples); n++) {
        const found *made = plan_seeded(ctx, sample(ctx, samples[n / 3]), n);
        const field *skin = field_compile(ctx, &made->plan->shapes, NONE, 0);
        const json *balls = json_get(&made->values, "balls");
        for (const json *each = balls->items; each < LIST_END(*balls); each++)
            if (field_probe_point(skin, place_of(made, each)).distance > -0.1 * json_get(each, "size")->number)
                fail_msg("%s, seed %u: \"%s\" is not under the skin", samples[n / 3], n, each->key);
    }
    const found *made = plan_seeded(ctx, sample(ctx, "crowded"), 1);
    const char *const joints[][2] = {{"rump", "Hips"},
                                     {"hip", "LeftUpperLeg"},
                                     {"knee", "LeftLowerLeg"},
                                     {"fore hip", "LeftLeg2UpperLeg"},
                                     {"shoulder", "LeftUpperArm"},
                                     {"elbow", "LeftLowerArm"}};
    for (uint32_t i = 0; i < COUNT_OF(joints); i++)
        assert_near(v3_distance(bone_named(made, joints[i][1])->start, place_of(made, ball_named(made, joints[i][0]))),
                    0, 1e-4);
}

/* The sample's limbs are straight but for a shaky hand, which puts each knee a little to the side. */
static void a_straight_limb_gets_a_joint_that_bends_as_an_animals(context *ctx)
{
    for (uint32_t seed = 1; seed <= 4; seed++) {
        const found *made = plan_seeded(ctx, sample(ctx, "sticks"), seed);
        const bone *knee = bone_named(made, "LeftLowerLeg"), *fore = bone_named(made, "LeftLeg2LowerLeg");
        assert_between(knee->hinge.x, 0.9, 1.01);
        assert_between(fore->hinge.x, -1.01, -0.75);
        const bone *const bent[] = {knee, fore, bone_named(made, "LeftLowerArm")};
        for (uint32_t i = 0; i < COUNT_OF(bent); i++)
            assert_between(v3_angle(bent[i][-1].frame.y, bent[i]->frame.y) / DEGREE, 8, 45);
        assert_between(v3_distance(knee->start, place_of(made, ball_named(made, "knee"))), 0, 0.36 * 0.05);
    }
}

static bool has_shape(const found *made, const char *name)
{
    for (const shape *each = made->plan->shapes.all.items; each < LIST_END(made->plan->shapes.all); each++)
        if (text_equal(each->name, name))
            return true;
    return false;
}

/* Each kind of animal is known by a shape that only its face or its foot has. */
static void seeds_give_every_kind_of_animal_with_feet_and_hands(context *ctx)
{
    const char *const samples[] = {"sticks", "biped", "crowded", "strider", "bug", "heap"};
    const char *const marks[] = {"flew",   "hoof",      "ridge",  "culmen", "turret",
                                 "shield", "cheekbone", "paunch", "tarsus"};
    uint32_t seen[COUNT_OF(marks)] = {0}, recoloured = 0;
    vec3 colour = {0};
    for (uint32_t n = 0; n < 8 * COUNT_OF(samples); n++) {
        const found *made = plan_seeded(ctx, sample(ctx, samples[n / 8]), n);
        for (uint32_t i = 0; i < COUNT_OF(marks); i++)
            seen[i] += has_shape(made, marks[i]);
        for (const limb_spec *each = made->spec.limbs.items; each < LIST_END(made->spec.limbs); each++)
            if (each->role != SINEW_TAIL && each->digits.count < 2 && !FIND(each->flesh, "hoof") &&
                !FIND(each->flesh, "tarsus"))
                fail_msg("%s, seed %u: %s ends in a stump", samples[n / 8], n, each->from.name);
        recoloured += v3_distance(colour, made->spec.skin.colour) > 0.02f;
        colour = made->spec.skin.colour;
    }
    for (uint32_t i = 0; i < COUNT_OF(marks); i++)
        if (!seen[i])
            fail_msg("no seed gave a %s", marks[i]);
    assert_between(recoloured, 40, 48);
}

static bool paints(const found *made, const char *layer, const char *ball)
{
    const layer_spec *paint = FIND(made->spec.skin.layers, layer);
    for (uint32_t i = 0; paint && i < paint->parts.count; i++)
        if (text_equal(paint->parts.items[i], ball))
            return true;
    return false;
}

static void drawn_horns_and_humps_are_painted_as_such_and_cheeks_are_not(context *ctx)
{
    const found *made = plan_seeded(ctx, "examples/balls.jsonc", 1);
    assert_true(paints(made, "head_horns", "horn") && paints(made, "head_horns", "horn bend"));
    assert_true(paints(made, "head_horn_tips", "horn tip") && !paints(made, "head_horn_tips", "horn"));
    assert_true(paints(made, "back_knobs", "mid hump"));
    assert_false(paints(made, "head_horns", "jowl") || paints(made, "head_knobs", "jowl"));
    assert_false(paints(made, "back_horns", "shoulder") || paints(made, "back_knobs", "shoulder"));
}

static void a_horned_head_has_ears_unless_a_ball_is_in_their_place(context *ctx)
{
    assert_non_null(FIND(plan_seeded(ctx, "examples/balls.jsonc", 1)->spec.limbs, "ear"));
    const char *sets[] = {"seed=1", "balls.jowl.at=[0.17, 1.65, 0.55]"};
    const found *made = plan_with(ctx, (sinew_options){.path = "examples/balls.jsonc", .sets = sets, .set_count = 2});
    assert_null(FIND(made->spec.limbs, "ear"));
}

static void moving_a_ball_keeps_the_animal(context *ctx)
{
    const char *sets[] = {"balls.knee.at=[0.19, 0.33, 0.02]", "balls.head.size=0.17"};
    const found *before = plan_with(ctx, (sinew_options){.path = sample(ctx, "sticks")});
    const found *after = plan_with(ctx, (sinew_options){.path = sample(ctx, "sticks"), .sets = sets, .set_count = 2});
    assert_true(json_equal(json_get(&before->values, "skin"), json_get(&after->values, "skin")));
    assert_false(json_equal(json_get(&before->values, "limbs"), json_get(&after->values, "limbs")));
}

static void each_body_gets_a_walk_that_suits_it(context *ctx)
{
    const char *const cases[][2] = {{"sticks", "walk_on_four"}, {"biped", "walk"}, {"strider", "strut"},
                                    {"snake", "slither"},       {"heap", "heave"}, {"bug", "tripod"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const found *made = plan_with(ctx, (sinew_options){.path = sample(ctx, cases[i][0])});
        const clip_choice *walk = FIND(made->spec.motion.clips, "walk");
        assert_string_equal(walk->use, cases[i][1]);
    }
}

static void limbs_that_touch_are_thinned_with_a_warning(context *ctx)
{
    const found *made = plan_with(ctx, (sinew_options){.path = sample(ctx, "crowded")});
    const bone *hind = bone_named(made, "LeftLowerLeg"), *fore = bone_named(made, "LeftLeg2LowerLeg");
    assert_between(hind->radius.x + fore->radius.x, 0.1, v3_distance(hind->start, fore->start) - 0.02);
    built draft = build_with(ctx, (sinew_options){.path = sample(ctx, "crowded"), .draft = 1});
    sinew_finding why = require_finding(&draft, "balls.thinned");
    assert_contains(why.message, "\"hip\"");
    assert_contains(why.message, "\"fore hip\"");
}

static void an_eye_outside_the_skull_stays_there_on_a_stalk(context *ctx)
{
    const char *set = "balls.peeper={\"at\": [0.14, 1.3, 1], \"size\": 0.05, \"parent\": \"head\", \"mark\": \"eye\"}";
    const found *made = plan_with(ctx, (sinew_options){.path = sample(ctx, "sticks"), .sets = &set, .set_count = 1});
    const piece *eye = made->plan->pieces.items;
    while (eye + 1 < LIST_END(made->plan->pieces) && !text_equal(eye->name, "peeper"))
        eye++;
    assert_between(v3_distance(eye->base, place_of(made, ball_named(made, "peeper"))), 0, 0.02);
}

#define AT(x, y, z) "=[" #x ", " #y ", " #z "]"

/* The plan stage would turn a written arm away from the flank. */
static void an_arm_that_hangs_against_the_flank_is_not_moved(context *ctx)
{
    const char *sets[] = {"balls.elbow.at" AT(0.25, 0.68, 0.28), "balls.hand.at" AT(0.22, 0.55, 0.28)};
    const found *made = plan_with(ctx, (sinew_options){.path = sample(ctx, "sticks"), .sets = sets, .set_count = 2});
    assert_near(v3_distance(bone_named(made, "LeftHand")->end, place_of(made, ball_named(made, "hand"))), 0, 1e-4);
}

static void a_hand_drawn_inside_a_leg_is_turned_clear_and_not_refused(context *ctx)
{
    const char *sets[] = {"balls.elbow.at" AT(0.45, 0.55, 0.32), "balls.hand.at" AT(0.25, 0.31, 0.25),
                          "balls.hand.size=0.02"};
    built draft =
        build_with(ctx, (sinew_options){.path = sample(ctx, "crowded"), .sets = sets, .set_count = 3, .draft = 1});
    require_status(&draft, SINEW_OK);
    require_finding(&draft, "limb.eased");
}

static void a_shell_is_no_trunk_and_a_tail_on_the_floor_no_leg(context *ctx)
{
    const char text[] = "{\"sinew\": 1, \"balls\": [{\"at\": [0, 0.2, 0], \"size\": 0.2},"
                        "{\"at\": [0, 0.4, 0.3], \"size\": 0.16, \"parent\": 0, \"mark\": \"head\"},"
                        "{\"at\": [0, 0.5, -0.05], \"size\": 0.28, \"parent\": 0},"
                        "{\"at\": [0, 0.13, -0.3], \"size\": 0.13, \"parent\": 0},"
                        "{\"at\": [0, 0.08, -0.55], \"size\": 0.08, \"parent\": 3}]}";
    const body *of = &plan_text(ctx, text)->plan->body;
    assert_int_equal(count_limbs(of, SINEW_LEG), 0);
    assert_int_equal(count_limbs(of, SINEW_TAIL), 1);
}

/* Its hips are under half as thick as its chest, and once were taken for the top of one leg. */
static void thin_hips_still_bear_a_pair_of_legs(context *ctx)
{
    const found *made = plan_with(ctx, (sinew_options){.path = sample(ctx, "strider")});
    assert_int_equal(count_limbs(&made->plan->body, SINEW_LEG), 2);
    assert_near(bone_named(made, "LeftFoot")->end.x, -bone_named(made, "RightFoot")->end.x, 1e-5);
}

static void a_head_or_a_skin_of_the_files_own_takes_the_outfits_place(context *ctx)
{
    const char text[] = "{\"sinew\": 1, \"extends\": [\"sticks.jsonc\", \"toad\", \"sleek\"]}";
    const found *made =
        plan_with(ctx, (sinew_options){.path = sample(ctx, "unsaved"), .data = text, .data_size = strlen(text)});
    const found *toad = plan_text(ctx, "{\"sinew\": 1, \"extends\": [\"toad\", \"sleek\"]}");
    assert_int_equal(made->spec.head.flesh.count, toad->spec.head.flesh.count);
    assert_int_equal(made->spec.head.pieces.count, 0);
    assert_true(json_equal(json_get(&made->values, "skin"), json_get(&toad->values, "skin")));
}

#define TRUNK                                                                  \
    "{\"sinew\": 1, \"balls\": {\"body\": {\"at\": [0, 1, 0], \"size\": 0.3}," \
    "\"head\": {\"at\": [0, 1.45, 0.1], \"size\": 0.2, \"parent\": \"body\", \"mark\": \"head\"},"
#define LEG(name, x, more)                                                                  \
    "\"" name "\": {\"at\": [" x ", 0.8, 0], \"size\": 0.1, \"parent\": \"body\"" more "}," \
    "\"" name " foot\": {\"at\": [" x ", 0.07, 0], \"size\": 0.07, \"parent\": \"" name "\"},"

static void either_side_or_both_give_the_same_body(context *ctx)
{
    const body *left = &plan_text(ctx, TRUNK LEG("l", "0.2", "") "}}")->plan->body;
    const char *const others[] = {TRUNK LEG("r", "-0.2", "") "}}", TRUNK LEG("r", "-0.2", "") LEG("l", "0.2", "") "}}"};
    for (uint32_t i = 0; i < COUNT_OF(others); i++) {
        const body *other = &plan_text(ctx, others[i])->plan->body;
        assert_int_equal(other->bone_count, left->bone_count);
        for (uint32_t b = 0; b < left->bone_count; b++)
            assert_near(v3_distance(other->bones[b].end, left->bones[b].end), 0, 1e-5);
    }
    assert_int_equal(count_limbs(left, SINEW_LEG), 2);
    assert_int_equal(
        count_limbs(&plan_text(ctx, TRUNK LEG("l", "0.2", ", \"mirror\": false") "}}")->plan->body, SINEW_LEG), 1);
}

static void other_keys_merge_over_what_was_found(context *ctx)
{
    const found *made =
        plan_text(ctx, TRUNK LEG("l", "0.2",
                                 "") "}, \"limbs\": {\"leg1\": {\"girth\": 1.5}},"
                                     "\"skin\": {\"colour\": [1, 0, 0]}, \"motion\": {\"clips\": {\"death\": null}}}");
    assert_near(made->spec.limbs.items[0].girth, 1.5, 0);
    assert_non_null(FIND(made->spec.limbs.items[0].bones, "Foot"));
    assert_near(made->spec.skin.colour.x, 1, 0);
    assert_true(made->spec.skin.layers.count > 0);
    assert_null(FIND(made->spec.motion.clips, "death"));
    made = plan_with(ctx, (sinew_options){.path = sample(ctx, "heap"),
                                          .sets = (const char *[]){"balls.head.size=0.25", "head.mouth.gape=20"},
                                          .set_count = 2});
    assert_near(made->spec.head.size.z, 0.25, 0.02);
    assert_near(made->spec.head.mouth.gape, 20, 0);
}

static void what_is_no_tree_is_refused_with_the_ball_and_the_mend(context *ctx)
{
#define BALL(name, more) "\"" name "\": {\"at\": [0, 1, 0], \"size\": 0.2" more "},"
    const char *const cases[][4] = {
        {TRUNK BALL("a", ", \"parent\": \"b\"") BALL("b", ", \"parent\": \"a\"") "}}", "balls.cycle",
         "\"a\" hangs from \"b\"", "give one"},
        {TRUNK BALL("a", ", \"parent\": \"a\"") "}}", "balls.cycle", "\"a\" hangs from \"a\"", "give one"},
        {TRUNK BALL("a", ", \"parent\": \"bdy\"") "}}", "name.unknown", "\"a\"", "\"body\"?"},
        {TRUNK BALL("stray", "") "}}", "balls.roots", "\"stray\"", "a parent"},
        {"{\"sinew\": 1, \"balls\": {" BALL("only", "") "}}", "balls.head", "\"only\"", "\"mark\": \"head\""},
        {"{\"sinew\": 1, \"balls\": []}", "balls.head", "no balls", "add one"},
        {"{\"sinew\": 1, \"balls\": 3}", "value.type", "a number", "or a list"},
        {"{\"sinew\": 1, \"balls\": [{\"at\": [0, 0, 0], \"size\": 1, \"parent\": 7}]}", "name.unknown", "\"7\"",
         "\"0\""},
        {TRUNK "\"a\": {\"at\": [0, 0, 0], \"parent\": \"body\"}}}", "key.missing", "\"a\"", "radius"},
        {TRUNK BALL("a", ", \"parent\": \"head\", \"mark\": \"muzzle\"")
             BALL("b", ", \"parent\": \"head\", \"mark\": \"muzzle\"") "}}",
         "balls.muzzle", "\"b\"", "unmark"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        built refused = build_text(ctx, cases[i][0]);
        require_status(&refused, SINEW_BAD_INPUT);
        sinew_finding why = require_finding(&refused, cases[i][1]);
        assert_contains(why.message, cases[i][2]);
        assert_contains(why.message, cases[i][3]);
        assert_int_equal(why.line, 1);
    }
}

static void plan_tangle(context *ctx, void *text)
{
    plan_text(ctx, text);
}

/* Balls thrown anywhere, also on top of each other. Nearly all such trees still give a body. */
static void any_tangle_gives_a_body_or_an_error(context *ctx)
{
    uint32_t bodies = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        dice luck = dice_for(seed, "tangle");
        buffer text = {0};
        vec3 places[24] = {{0}};
        buffer_add_text(ctx, &text,
                        "{\"sinew\": 1, \"balls\": [{\"at\": [0, 0, 0], \"size\": 20, \"mark\": \"head\"},");
        for (uint32_t i = 1; i <= seed % COUNT_OF(places); i++) {
            uint32_t parent = i - 1 - dice_bits(&luck) % lesser_count(i, 4), size = 3 + dice_bits(&luck) % 20;
            float steps[3];
            for (uint32_t k = 0; k < 3; k++)
                steps[k] = 15 * ((float)(dice_bits(&luck) % 5) - 2) * (float)(seed % 7 != 0);
            places[i] = v3_add(places[parent], v3(steps[0], steps[1], steps[2]));
            buffer_format(ctx, &text, "{\"at\": [%d, %d, %d], \"size\": %u, \"parent\": %u},", (int)places[i].x,
                          (int)places[i].y, (int)places[i].z, size, parent);
        }
        buffer_add_text(ctx, &text, "]}");
        if (context_try(ctx, plan_tangle, text.data))
            bodies++;
        else
            print_message("seed %u: %s\n", seed, ctx->failure.message);
        ctx->status = SINEW_OK;
    }
    assert_between(bodies, 196, 200);
}

static void raised_arms_and_a_legless_body_s_tail_come_down_as_it_stands(context *ctx)
{
    specimen made[2];
    for (uint32_t stiff = 0; stiff < 2; stiff++)
        made[stiff] = specimen_build(
            ctx,
            "'motion': {%s'clips': {'walk': null, 'attack': null, 'hit': null, 'death': null}}, "
            "'balls': [{'at': [0, 0.3, 0], 'size': 0.3}, {'at': [0, 0.3, 0.35], 'size': 0.3, 'parent': 0}, "
            "{'at': [0, 0.5, 0.75], 'size': 0.2, 'parent': 1, 'mark': 'head'}, "
            "{'at': [0.27, 0.4, 0.35], 'size': 0.07, 'parent': 1}, {'at': [0.5, 0.6, 0.4], 'size': 0.06, 'parent': 3}, "
            "{'at': [0.7, 0.8, 0.55], 'size': 0.05, 'parent': 4}, {'at': [0, 0.3, -0.4], 'size': 0.12, 'parent': 0}, "
            "{'at': [0, 0.3, -0.8], 'size': 0.08, 'parent': 6}, {'at': [0, 0.3, -1.2], 'size': 0.05, 'parent': 7}]",
            stiff ? "'stance': {'tail.turn': null}, " : "");
    assert_between(specimen_joint(ctx, made, "LeftHand", NULL, 0).y -
                       specimen_joint(ctx, made, "LeftHand", "idle", 0).y,
                   0.15, 0.5);
    assert_between(specimen_joint(ctx, &made[1], "Tail3", "idle", 0).y -
                       specimen_joint(ctx, made, "Tail3", "idle", 0).y,
                   0.03, 0.2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_finds_the_legs_arms_tail_and_heads_of_any_body),
        TEST(the_example_has_its_digits_and_its_clips_and_no_fault),
        TEST(odd_bodies_build_with_no_fault),
        TEST(awkward_bodies_keep_their_skin_whole_and_their_pieces_in_it),
        TEST(the_skin_follows_the_balls),
        TEST(the_balls_stay_where_they_were_put),
        TEST(a_straight_limb_gets_a_joint_that_bends_as_an_animals),
        TEST(seeds_give_every_kind_of_animal_with_feet_and_hands),
        TEST(drawn_horns_and_humps_are_painted_as_such_and_cheeks_are_not),
        TEST(a_horned_head_has_ears_unless_a_ball_is_in_their_place),
        TEST(moving_a_ball_keeps_the_animal),
        TEST(each_body_gets_a_walk_that_suits_it),
        TEST(limbs_that_touch_are_thinned_with_a_warning),
        TEST(an_eye_outside_the_skull_stays_there_on_a_stalk),
        TEST(an_arm_that_hangs_against_the_flank_is_not_moved),
        TEST(a_hand_drawn_inside_a_leg_is_turned_clear_and_not_refused),
        TEST(raised_arms_and_a_legless_body_s_tail_come_down_as_it_stands),
        TEST(a_shell_is_no_trunk_and_a_tail_on_the_floor_no_leg),
        TEST(thin_hips_still_bear_a_pair_of_legs),
        TEST(a_head_or_a_skin_of_the_files_own_takes_the_outfits_place),
        TEST(either_side_or_both_give_the_same_body),
        TEST(other_keys_merge_over_what_was_found),
        TEST(what_is_no_tree_is_refused_with_the_ball_and_the_mend),
        TEST(any_tangle_gives_a_body_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
