#include "base/file.h"
#include "compile/autorig/autorig.h"
#include "io/obj.h"
#include "support/soup.h"
#include "support/testing.h"

#include <unistd.h>

static void pair(mesh *to, vec3 from, float from_radius, vec3 end, float end_radius)
{
    soup_capsule(to, from, from_radius, end, end_radius);
    soup_capsule(to, v3_mirror(from), from_radius, v3_mirror(end), end_radius);
}

static void add_torso(mesh *to)
{
    pair(to, v3(0.05f, 0.98f, 0), 0.11f, v3(0.06f, 1.38f, 0), 0.11f);
    soup_capsule(to, v3(0, 1.4f, 0), 0.05f, v3(0, 1.6f, 0), 0.05f);
    soup_capsule(to, v3(0, 1.66f, 0.01f), 0.1f, v3(0, 1.7f, 0.01f), 0.1f);
    pair(to, v3(0.17f, 1.42f, 0), 0.055f, v3(0.42f, 1.27f, -0.02f), 0.042f);
    pair(to, v3(0.42f, 1.27f, -0.02f), 0.042f, v3(0.72f, 1.07f, 0.05f), 0.032f);
}

/* Its legs are this far from the middle. */
static mesh person(context *ctx, float stance)
{
    mesh made = soup_open(ctx);
    add_torso(&made);
    pair(&made, v3(0.09f, 0.93f, 0), 0.08f, v3(stance, 0.5f, 0.02f), 0.058f);
    pair(&made, v3(stance, 0.5f, 0.02f), 0.058f, v3(stance, 0.06f, -0.02f), 0.042f);
    pair(&made, v3(stance, 0.04f, -0.03f), 0.04f, v3(stance, 0.03f, 0.15f), 0.03f);
    return made;
}

/* With horns, loose eyes and an open mouth. */
static mesh beast(context *ctx)
{
    mesh made = soup_open(ctx);
    soup_capsule(&made, v3(0, 0.8f, -0.4f), 0.18f, v3(0, 0.8f, 0.35f), 0.2f);
    soup_capsule(&made, v3(0, 0.85f, 0.4f), 0.11f, v3(0, 1.1f, 0.68f), 0.075f);
    soup_capsule(&made, v3(0, 1.15f, 0.73f), 0.12f, v3(0, 1.16f, 1), 0.045f);
    soup_capsule(&made, v3(0, 1.07f, 0.75f), 0.04f, v3(0, 1.01f, 0.97f), 0.028f);
    pair(&made, v3(0.06f, 1.22f, 0.7f), 0.03f, v3(0.25f, 1.5f, 0.62f), 0.006f);
    pair(&made, v3(0.135f, 1.2f, 0.8f), 0.018f, v3(0.135f, 1.2f, 0.8f), 0.018f);
    soup_capsule(&made, v3(0, 0.86f, -0.5f), 0.05f, v3(0, 0.7f, -1.1f), 0.015f);
    pair(&made, v3(0.12f, 0.78f, -0.4f), 0.09f, v3(0.13f, 0.5f, -0.32f), 0.055f);
    pair(&made, v3(0.13f, 0.5f, -0.32f), 0.055f, v3(0.13f, 0.28f, -0.47f), 0.035f);
    pair(&made, v3(0.13f, 0.28f, -0.47f), 0.035f, v3(0.13f, 0.035f, -0.42f), 0.035f);
    pair(&made, v3(0.12f, 0.75f, 0.35f), 0.07f, v3(0.13f, 0.035f, 0.35f), 0.035f);
    pair(&made, v3(0.13f, 0.03f, 0.35f), 0.03f, v3(0.13f, 0.025f, 0.43f), 0.025f);
    pair(&made, v3(0.13f, 0.03f, -0.42f), 0.03f, v3(0.13f, 0.025f, -0.34f), 0.025f);
    return made;
}

static mesh scorpion(context *ctx)
{
    mesh made = soup_open(ctx);
    soup_capsule(&made, v3(0, 0.3f, -0.3f), 0.13f, v3(0, 0.3f, 0.35f), 0.12f);
    soup_capsule(&made, v3(0, 0.3f, -0.35f), 0.07f, v3(0, 0.6f, -0.8f), 0.05f);
    soup_capsule(&made, v3(0, 0.6f, -0.8f), 0.05f, v3(0, 0.95f, -0.5f), 0.03f);
    for (uint32_t i = 0; i < 4; i++) {
        float z = 0.15f * (float)i - 0.25f;
        pair(&made, v3(0.08f, 0.3f, z), 0.03f, v3(0.42f, 0.45f, 1.5f * z), 0.025f);
        pair(&made, v3(0.42f, 0.45f, 1.5f * z), 0.025f, v3(0.75f, 0.01f, 2.3f * z), 0.012f);
    }
    pair(&made, v3(0.08f, 0.3f, 0.35f), 0.03f, v3(0.3f, 0.3f, 0.6f), 0.03f);
    pair(&made, v3(0.3f, 0.3f, 0.6f), 0.03f, v3(0.28f, 0.3f, 0.8f), 0.03f);
    pair(&made, v3(0.28f, 0.3f, 0.82f), 0.075f, v3(0.18f, 0.3f, 1.1f), 0.015f);
    pair(&made, v3(0.3f, 0.3f, 0.86f), 0.04f, v3(0.36f, 0.3f, 1.1f), 0.012f);
    return made;
}

static void add_sheets(mesh *to, vec3 a, vec3 b, vec3 c, vec3 d)
{
    soup_quad(to, a, b, c, d);
    soup_quad(to, v3_mirror(a), v3_mirror(b), v3_mirror(c), v3_mirror(d));
}

static mesh fish(context *ctx)
{
    mesh made = soup_open(ctx);
    soup_capsule(&made, v3(0, 0, -0.8f), 0.03f, v3(0, 0, 0.1f), 0.17f);
    soup_capsule(&made, v3(0, 0, 0.1f), 0.17f, v3(0, 0, 0.45f), 0.11f);
    soup_triangle(&made, v3(0, 0, -0.75f), v3(0, 0.3f, -1.1f), v3(0, -0.25f, -1.1f));
    add_sheets(&made, v3(0.1f, -0.08f, 0.25f), v3(0.45f, -0.2f, 0.1f), v3(0.45f, -0.2f, -0.03f),
               v3(0.1f, -0.08f, 0.05f));
    return made;
}

static void turn(mesh *of, quat by, float scale)
{
    for (uint32_t v = 0; v < of->vertex_count; v++)
        of->positions[v] = v3_scale(quat_rotate(by, of->positions[v]), scale);
}

static uint32_t count_of(const layout *in, limb_kind kind)
{
    uint32_t count = 0;
    for (const layout_limb *each = in->limbs.items; each < LIST_END(in->limbs); each++)
        count += each->kind == kind;
    return count;
}

static void require_bones(joint_line line, uint32_t least)
{
    assert_true(line_bones(line) >= least);
    for (uint32_t i = 1; i < line.count; i++)
        assert_between(v3_distance(line.items[i - 1].at, line.items[i].at), 1e-30, FAR);
}

/* What layout.h promises. */
static layout found_in(context *ctx, const mesh *model, const autorig_hints *hints)
{
    layout found = autorig_find(ctx, model, hints);
    require_bones(found.spine, 2);
    require_bones(found.heads.items->skull, 1);
    assert_between(found.sureness, 0, 1);
    for (uint32_t i = 0; i < found.limbs.count; i++) {
        const layout_limb *limb = &found.limbs.items[i];
        require_bones(limb->line, (limb->kind == LEGS ? 3 : 2) + limb->has_girdle + limb->has_toes);
        if (limb->twin != NONE) {
            assert_int_equal(limb->twin, limb->side == LEFT ? i + 1 : i - 1);
            assert_int_equal(found.limbs.items[limb->twin].kind, limb->kind);
        }
    }
    return found;
}

static void require_limbs(const layout *in, uint32_t legs, uint32_t arms, uint32_t wings, uint32_t fins, uint32_t tails)
{
    assert_int_equal(count_of(in, LEGS), legs);
    assert_int_equal(count_of(in, ARMS), arms);
    assert_int_equal(count_of(in, WINGS), wings);
    assert_int_equal(count_of(in, FINS), fins);
    assert_int_equal(count_of(in, TAILS), tails);
}

#define assert_at(joint, x, y, z, within) assert_near(v3_distance((joint).at, v3(x, y, z)), 0, within)

static void a_person_has_joints_where_an_artist_puts_them(context *ctx)
{
    mesh model = person(ctx, 0.11f);
    layout found = found_in(ctx, &model, NULL);
    require_limbs(&found, 2, 2, 0, 0, 0);
    const layout_joint *leg = found.limbs.items[0].line.items, *arm = found.limbs.items[3].line.items;
    assert_at(found.spine.items[0], 0, 0.95f, 0, 0.07);
    assert_between(line_bones(found.spine), 3, 4);
    assert_at(found.heads.items->skull.items[0], 0, 1.58f, 0, 0.05);
    assert_int_equal(found.heads.items->jaw.count, 0);
    assert_at(leg[0], 0.09f, 0.93f, 0, 0.07);
    assert_at(leg[1], 0.11f, 0.5f, 0.02f, 0.05);
    assert_at(leg[2], 0.11f, 0.08f, -0.02f, 0.04);
    assert_true(leg[1].at.z > (leg[0].at.z + leg[2].at.z) / 2);
    assert_at(arm[1], -0.17f, 1.42f, 0, 0.05);
    assert_at(arm[2], -0.42f, 1.27f, -0.02f, 0.05);
    assert_int_equal(found.limbs.items[3].digits.count, 0);
}

static void legs_that_touch_or_are_under_a_robe_are_two(context *ctx)
{
    mesh models[2] = {person(ctx, 0.05f), soup_open(ctx)};
    add_torso(&models[1]);
    soup_capsule(&models[1], v3(0, 0.95f, 0), 0.15f, v3(0, 0.2f, 0), 0.2f);
    for (uint32_t i = 0; i < COUNT_OF(models); i++) {
        layout found = found_in(ctx, &models[i], NULL);
        require_limbs(&found, 2, 2, 0, 0, 0);
        assert_at(found.limbs.items[0].line.items[1], 0.06f, 0.5f, 0.02f, 0.09);
    }
}

static void fingers_that_stand_apart_are_found_thumb_first(context *ctx)
{
    mesh model = person(ctx, 0.11f);
    pair(&model, v3(0.68f, 1.1f, 0.05f), 0.014f, v3(0.7f, 1.09f, 0.16f), 0.012f);
    for (uint32_t i = 0; i < 3; i++)
        pair(&model, v3(0.73f, 1.06f, 0.05f), 0.014f, v3(0.85f, 0.99f, 0.12f - 0.065f * (float)i), 0.012f);
    layout found = found_in(ctx, &model, NULL);
    const layout_limb *arm = &found.limbs.items[2];
    assert_int_equal(arm->digits.count, 4);
    assert_at(arm->digits.items[0].items[2], 0.7f, 1.09f, 0.16f, 0.03);
}

static void a_sword_gets_no_bones(context *ctx)
{
    mesh model = person(ctx, 0.11f);
    soup_capsule(&model, v3(0.72f, 1.07f, 0), 0.02f, v3(0.72f, 1.2f, 0.8f), 0.012f);
    layout found = found_in(ctx, &model, NULL);
    require_limbs(&found, 2, 2, 0, 0, 0);
    assert_at(found.limbs.items[2].line.items[4], 0.72f, 1.07f, 0.05f, 0.1);
}

static void a_beast_is_read_at_any_scale_and_facing(context *ctx)
{
    const struct {
        vec3 degrees;
        float scale;
    } ways[] = {{{0, 0, 0}, 1}, {{0, 180, 0}, 1e-4f}, {{0, -63, 0}, 250}, {{90, 0, 0}, 1}, {{90, 0, 90}, 1e6f}};
    for (uint32_t i = 0; i < COUNT_OF(ways); i++) {
        mesh model = beast(ctx);
        quat by = quat_from_degrees(ways[i].degrees);
        float scale = ways[i].scale;
        turn(&model, by, scale);
        layout found = found_in(ctx, &model, NULL);
        require_limbs(&found, 4, 0, 0, 0, 1);
        assert_near(quat_angle(quat_mul(found.to_front, by), NO_TURN), 0, 2 * DEGREE);
        assert_at(found.limbs.items[0].line.items[1], 0.13f * scale, 0.5f * scale, -0.32f * scale, 0.07 * scale);
        assert_at(found.limbs.items[0].line.items[2], 0.13f * scale, 0.28f * scale, -0.47f * scale, 0.07 * scale);
        assert_int_equal(found.heads.items->jaw.count, 2);
        assert_at(found.heads.items->jaw.items[1], 0, 1.01f * scale, 0.97f * scale, 0.06 * scale);
    }
}

static void holes_and_sheets_for_wings_are_forgiven(context *ctx)
{
    mesh model = beast(ctx);
    for (uint32_t t = 0; t < model.triangle_count; t += 23)
        model.corners[3 * t] = model.corners[3 * t + 1];
    add_sheets(&model, v3(0.1f, 0.9f, 0.35f), v3(1.2f, 1.3f, 0.3f), v3(1.1f, 1.3f, -0.1f), v3(0.1f, 0.9f, 0));
    layout found = found_in(ctx, &model, NULL);
    require_limbs(&found, 4, 0, 2, 0, 1);
}

static void pincers_are_told_from_legs(context *ctx)
{
    mesh model = scorpion(ctx);
    layout found = found_in(ctx, &model, NULL);
    require_limbs(&found, 8, 2, 0, 0, 1);
    for (uint32_t i = 0; i < found.limbs.count; i++)
        assert_int_equal(found.limbs.items[i].pinches, found.limbs.items[i].kind == ARMS);
    assert_at(found.limbs.items[0].line.items[1], 0.42f, 0.45f, -0.375f, 0.05);
    assert_int_equal(found.limbs.items[8].digits.count, 1);
}

static void a_fish_and_a_winding_snake_have_no_legs(context *ctx)
{
    mesh model = fish(ctx);
    layout found = found_in(ctx, &model, NULL);
    require_limbs(&found, 0, 0, 0, 2, 1);
    model = soup_open(ctx);
    vec3 last = v3(0, 0.05f, -1.5f);
    for (uint32_t i = 1; i <= 30; i++) {
        vec3 next = v3(0.2f * sine(0.42f * (float)i), 0.05f, 0.1f * (float)i - 1.5f);
        soup_capsule(&model, last, lesser(0.005f * (float)i, 0.05f), next,
                     i < 30 ? lesser(0.005f * (float)(i + 1), 0.05f) : 0.07f);
        last = next;
    }
    found = found_in(ctx, &model, NULL);
    require_limbs(&found, 0, 0, 0, 0, 1);
    assert_between(line_bones(found.spine), 12, 20);
    assert_near(v3_distance(quat_rotate(quat_inverse(found.to_front), found.heads.items->skull.items[0].at), last), 0,
                0.15);
}

static void hints_overrule_what_would_be_found(context *ctx)
{
    mesh model = person(ctx, 0.11f);
    layout found = found_in(ctx, &model, &(autorig_hints){.up = {0, 2, 0}, .front = {0, 0, -1}});
    assert_near(quat_rotate(found.to_front, AXIS_Z).z, -1, 1e-4);
    found = found_in(ctx, &model, &(autorig_hints){.knows_legs = true, .legs = 8});
    assert_string_equal(ctx->findings->code, "mesh.legs");
    model = soup_open(ctx);
    soup_capsule(&model, v3(0, 0, 0), 1, v3(0, 0, 0), 1);
    found = found_in(ctx, &model, &(autorig_hints){.knows_legs = true, .posture = POSTURE_UPRIGHT});
    require_limbs(&found, 0, 0, 0, 0, 0);
    assert_true(found.heads.items->skull.items->at.y > found.spine.items->at.y);
}

static void find_refused(context *ctx, void *model)
{
    autorig_find(ctx, model, &(autorig_hints){.at = {"thing.obj"}});
}

static void require_refusal(context *ctx, mesh *model, const char *code)
{
    assert_string_equal(require_failure(ctx, find_refused, model, code).file, "thing.obj");
    model->vertex_count = model->triangle_count = 0;
}

static void what_is_no_creature_is_refused_with_the_cause(context *ctx)
{
    mesh model = soup_open(ctx);
    require_refusal(ctx, &model, "mesh.empty");
    soup_triangle(&model, v3(0, 0, 0), v3(1, 1, 1), v3(2, 2, 2));
    require_refusal(ctx, &model, "mesh.empty");
    soup_triangle(&model, v3(0, 0, 0), v3(1, 0, 0), v3(0, NAN, 0));
    require_refusal(ctx, &model, "mesh.invalid");
    soup_quad(&model, v3(0, 0, 0), v3(1, 0, 0), v3(1, 2, 0), v3(0, 2, 0));
    require_refusal(ctx, &model, "mesh.flat");
    soup_box(&model, v3(0, 0, 0), v3(1, 0.8f, 1.3f));
    require_refusal(ctx, &model, "mesh.no_creature");
    soup_box(&model, v3(0, 0, 0), v3(1, 1, 1));
    turn(&model, quat_from_degrees(v3(0, 25, 0)), 1);
    require_refusal(ctx, &model, "mesh.no_creature");
    soup_capsule(&model, v3(0, 0, 0), 1, v3(0, 0, 0), 1);
    require_refusal(ctx, &model, "mesh.no_creature");
    soup_box(&model, v3(-0.5f, 0.7f, -0.8f), v3(0.5f, 0.8f, 0.8f));
    pair(&model, v3(0.4f, 0.7f, 0.7f), 0.05f, v3(0.4f, 0, 0.7f), 0.05f);
    pair(&model, v3(0.4f, 0.7f, -0.7f), 0.05f, v3(0.4f, 0, -0.7f), 0.05f);
    require_refusal(ctx, &model, "mesh.no_creature");
    for (uint32_t i = 0; i < 4; i++)
        soup_capsule(&model, v3(3 * (float)i, 0, (float)(i % 2)), 0.5f, v3(3 * (float)i, 1, 0), 0.4f);
    require_refusal(ctx, &model, "mesh.scene");
    model = person(ctx, 0.11f);
    soup_box(&model, v3(-1, -0.1f, -1), v3(1, 0.005f, 1));
    require_refusal(ctx, &model, "mesh.plinth");
}

static void other_makers_bare_meshes_are_read_as_what_they_are(context *ctx)
{
    const struct {
        const char *name;
        uint32_t legs, arms, fins, tails;
    } files[] = {{"koala", 4, 0, 0, 0}, {"scorpion", 8, 2, 0, 1}, {"fish", 0, 0, 2, 1}};
    if (access("../shared/meshes", R_OK) != 0) {
        print_message("skipped: ../shared/meshes is absent\n");
        skip();
    }
    for (uint32_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = text_format(ctx, "../shared/meshes/%s_unrigged.obj", files[i].name);
        const scene_primitive *part = obj_read(ctx, file_read(ctx, path, NOWHERE, 1), path)->meshes->primitives;
        mesh model = {(vec3 *)part->positions, (uint32_t *)part->indices, part->vertex_count, part->index_count / 3};
        layout found = found_in(ctx, &model, NULL);
        require_limbs(&found, files[i].legs, files[i].arms, 0, files[i].fins, files[i].tails);
        assert_near(quat_angle(found.to_front, NO_TURN), 0, DEGREE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_person_has_joints_where_an_artist_puts_them),
        TEST(legs_that_touch_or_are_under_a_robe_are_two),
        TEST(fingers_that_stand_apart_are_found_thumb_first),
        TEST(a_sword_gets_no_bones),
        TEST(a_beast_is_read_at_any_scale_and_facing),
        TEST(holes_and_sheets_for_wings_are_forgiven),
        TEST(pincers_are_told_from_legs),
        TEST(a_fish_and_a_winding_snake_have_no_legs),
        TEST(hints_overrule_what_would_be_found),
        TEST(what_is_no_creature_is_refused_with_the_cause),
        TEST(other_makers_bare_meshes_are_read_as_what_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
