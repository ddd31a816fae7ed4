/* Elbows, knees and shoulders: their rings of edges, and their flesh in a deep bend. */
#include "base/text.h"
#include "support/specimen.h"
#include "support/surfaces.h"

static const float DEEP_BEND = 130 * DEGREE;

typedef struct joint {
    const char *upper, *lower, *end;
} joint;

static const joint KNEE = {"LeftUpperLeg", "LeftLowerLeg", "LeftFoot"},
                   ELBOW = {"LeftUpperArm", "LeftLowerArm", "LeftHand"};

/* With its weights eased, and nothing else that takes time. */
static specimen example(context *ctx, const char *name)
{
    const char *path = text_format(ctx, "examples/%s.jsonc", name), *sets[] = {"motion.clips=null", "checks=null"};
    return specimen_from(ctx,
                         build_with(ctx, (sinew_options){.path = path, .texture = 64, .sets = sets, .set_count = 2}));
}

static bool is_under(const scene *in, uint32_t node, uint32_t above)
{
    while (node != NONE && node != above)
        node = in->nodes[node].parent;
    return node == above;
}

static void turn_about(affine *world, quat turn, vec3 pivot)
{
    *world = (affine){quat_rotate(turn, world->x), quat_rotate(turn, world->y), quat_rotate(turn, world->z),
                      v3_add(pivot, quat_rotate(turn, v3_sub(world->origin, pivot)))};
}

/* How far along the way the ray leaves the flesh through this triangle; 0 if it does not. */
static float way_out(const mesh *of, uint32_t t, vec3 from, vec3 way)
{
    const uint32_t *corners = mesh_triangle(of, t);
    vec3 normal = mesh_normal(of, t);
    if (v3_dot(normal, way) <= 0)
        return 0;
    float reach = v3_dot(v3_sub(of->positions[corners[0]], from), normal) / v3_dot(normal, way);
    vec3 hit = v3_step(from, way, reach);
    for (uint32_t k = 0; k < 3; k++)
        if (v3_dot(triangle_normal(of->positions[corners[k]], of->positions[corners[(k + 1) % 3]], hit), normal) < 0)
            return 0;
    return greater(reach, 0);
}

/* The deepest that skin past the joint lies under skin before it, across the crease, in lengths of the lower bone. */
static float overlap_in_deep_bend(context *ctx, const specimen *of, joint at)
{
    affine *worlds = specimen_pose(ctx, of, NULL, 0);
    uint32_t lower = specimen_node(of, at.lower);
    vec3 pivot = worlds[lower].origin, back = v3_unit(v3_sub(worlds[specimen_node(of, at.upper)].origin, pivot)),
         on = v3_sub(worlds[specimen_node(of, at.end)].origin, pivot), hinge = v3_unit(v3_cross(on, back));
    float turn = v3_angle(on, back) - (PI - DEEP_BEND), length = v3_length(on);
    for (uint32_t n = 0; n < of->scene->node_count; n++)
        if (is_under(of->scene, n, lower))
            turn_about(&worlds[n], quat_about(hinge, turn), pivot);
    turn_about(&worlds[specimen_node(of, text_format(ctx, "%sHalf", at.lower))], quat_about(hinge, turn / 2), pivot);
    const mesh bent = specimen_deform(ctx, of, &of->skin, worlds), *bound = &of->skin.mesh;
    vec3 along = v3_unit(v3_sub(v3_unit(on), back)), across = quat_rotate(quat_about(hinge, turn / 2), along);
    float *past = TEMP(ctx, float, bound->vertex_count), deepest = 0;
    for (uint32_t v = 0; v < bound->vertex_count; v++)
        if (specimen_share(of, &of->skin, v, at.upper) + specimen_share(of, &of->skin, v, at.lower) > 0.9f)
            past[v] = v3_dot(v3_sub(bound->positions[v], pivot), along);
    for (uint32_t t = 0; t < bent.triangle_count; t++) {
        const uint32_t *corners = mesh_triangle(&bent, t);
        if (past[corners[0]] >= 0 || past[corners[1]] >= 0 || past[corners[2]] >= 0)
            continue;
        for (uint32_t v = 0; v < bent.vertex_count; v++)
            if (past[v] > 0)
                deepest = greater(deepest, way_out(&bent, t, bent.positions[v], across));
    }
    return deepest / length;
}

static void a_calf_stays_out_of_its_thigh_and_a_forearm_out_of_its_biceps(context *ctx)
{
    static const float MOST_OVERLAP = 0.12f; /* with no yielding, even the slimmest of these passes 0.13 */
    static const char *const examples[] = {"human", "monster", "troll", "wolf"};
    float worst = 0;
    for (uint32_t i = 0; i < COUNT_OF(examples); i++) {
        specimen made = example(ctx, examples[i]);
        const joint foreleg = {"LeftFrontUpperLeg", "LeftFrontLowerLeg", "LeftFrontFoot"};
        float knee = overlap_in_deep_bend(ctx, &made, KNEE),
              elbow = overlap_in_deep_bend(ctx, &made, text_equal(examples[i], "wolf") ? foreleg : ELBOW);
        print_message("%s: knee %.3f, elbow %.3f\n", examples[i], (double)knee, (double)elbow);
        worst = greater(worst, greater(knee, elbow));
    }
    assert_true(worst < MOST_OVERLAP);
}

/* The turns that edges in a plane make round its point: 1 for a whole ring. */
static float ring_at(const mesh *of, vec3 centre, vec3 normal, float radius)
{
    float turned = 0;
    for (uint32_t c = 0; c < 3 * of->triangle_count; c++) {
        vec3 from = v3_sub(of->positions[of->corners[c]], centre),
             to = v3_sub(of->positions[of->corners[corner_after(c)]], centre);
        if (greater(fabsf(v3_dot(from, normal)), fabsf(v3_dot(to, normal))) < 0.012f * radius &&
            greater(v3_length(from), v3_length(to)) < radius)
            turned += v3_angle(from, to) / 2; /* each edge is met from both sides */
    }
    return turned / (2 * PI);
}

/* The whole rings across a bone, between two shares of its length from a joint. */
static uint32_t count_rings(const mesh *of, vec3 pivot, vec3 normal, float length, vec2 between)
{
    uint32_t count = 0;
    bool was_ring = false;
    for (int step = (int)(1000 * between.x); step < (int)(1000 * between.y); step++) {
        bool is_ring = ring_at(of, v3_step(pivot, normal, length * (float)step / 1000), normal, 0.3f * length) > 0.97f;
        count += is_ring && !was_ring;
        was_ring = is_ring;
    }
    return count;
}

static uint32_t rings_round(context *ctx, const specimen *of, joint at, bool at_root)
{
    vec3 root = specimen_joint(ctx, of, at.upper, NULL, 0), pivot = specimen_joint(ctx, of, at.lower, NULL, 0);
    vec3 down = v3_sub(pivot, root), on = v3_sub(specimen_joint(ctx, of, at.end, NULL, 0), pivot);
    if (at_root)
        return count_rings(&of->skin.mesh, root, v3_unit(down), v3_length(down), (vec2){0.15f, 0.45f});
    return count_rings(&of->skin.mesh, pivot, v3_unit(v3_add(v3_unit(down), v3_unit(on))), v3_length(down),
                       (vec2){-0.2f, 0.2f});
}

static void joints_get_the_rings_that_the_budget_affords(context *ctx)
{
    specimen fine =
        specimen_build(ctx, "'extends': 'humanoid', 'budget': {'triangles': 12000}, 'motion': {'clips': null}");
    specimen coarse = specimen_build(
        ctx, "'extends': 'humanoid', 'style': 'faceted', 'budget': {'triangles': 1000}, 'motion': {'clips': null}");
    assert_int_equal(rings_round(ctx, &fine, KNEE, false), 3);
    assert_int_equal(rings_round(ctx, &fine, ELBOW, false), 3);
    assert_int_equal(rings_round(ctx, &fine, ELBOW, true), 1);
    assert_int_equal(rings_round(ctx, &coarse, KNEE, false), 1);
    assert_int_equal(rings_round(ctx, &coarse, ELBOW, false), 1);
    require_sound_surface(ctx, &fine.skin.mesh);
    require_sound_surface(ctx, &coarse.skin.mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_calf_stays_out_of_its_thigh_and_a_forearm_out_of_its_biceps),
        TEST(joints_get_the_rings_that_the_budget_affords),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
