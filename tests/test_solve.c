/* The whole-body solve and the ragdoll on it, with a chain whose answers are known. */
#include "anim/ragdoll.h"
#include "support/specimen.h"

enum { LINKS = 5, BONES = LINKS + 1, STEPS_A_SECOND = 120 };
static const float FIRM = 1e6f, GRAVITY = 9.81f;

/* Under a root, links of one metre that run along +Z at a height of 2, and that bend about X. */
static solver *chain(context *ctx, float range, bool floats)
{
    struct skeleton *rig = NEW(ctx, struct skeleton, 1);
    *rig = (struct skeleton){NEW(ctx, struct bone, BONES), BONES, .size = LINKS, .metres = 1};
    rig->bind = (struct pose){NEW(ctx, quat, BONES), NEW(ctx, vec3, BONES), NEW(ctx, vec3, BONES)};
    struct pose *now = CLONE(ctx, struct pose, &rig->bind, 1);
    now->turns = NEW(ctx, quat, BONES);
    solver *made = NEW(ctx, solver, 1);
    *made = (solver){rig,
                     NEW(ctx, solver_joint, BONES),
                     NEW(ctx, rigid, BONES),
                     now,
                     floats ? 1 : NONE,
                     FIRM,
                     NEW(ctx, solver_contact, 64),
                     64};
    for (uint32_t b = 0; b < BONES; b++) {
        vec3 start = b ? v3(0, 2, (float)b - 1) : v3(0, 0, 0);
        rig->bones[b] = (struct bone){.parent = b ? b - 1 : NONE, .limb = NONE, .start = start, v3_add(start, AXIS_Z)};
        rig->bind.offsets[b] = b ? v3_sub(start, rig->bones[b - 1].start) : start;
        rig->bind.scales[b] = v3(1, 1, 1);
        now->turns[b] = rig->bind.turns[b] = NO_TURN;
        vec3 most = v3_scale(v3(1, 1, 1), solver_angle(range));
        made->joints[b] = (solver_joint){b > 0, NO_TURN, v3_scale(most, -1), most, v3(1, 1, 1), NO_TURN, NO_TURN};
    }
    pose_place(rig, now, made->placed);
    solver_begin(made);
    return made;
}

static vec3 tip_of(const solver *of, uint32_t b)
{
    return posed_tip(of->rig, of->placed, b);
}

static float bend_of(const solver *of, uint32_t b)
{
    return quat_angle(of->pose->turns[b], NO_TURN);
}

static void reach(solver *of, vec3 goal, float floor)
{
    for (uint32_t round = 0; round < 30; round++) {
        solver_pull_to(of, LINKS, tip_of(of, LINKS), goal, 1000);
        for (uint32_t b = 1; b <= LINKS; b++)
            solver_push(of, (solver_contact){b, tip_of(of, b), AXIS_Y, floor - tip_of(of, b).y, FIRM});
        (void)solver_step(of);
    }
}

static void a_chain_reaches_a_goal_and_a_stiff_joint_bends_least(context *ctx)
{
    const vec3 goal = {0.8f, 0.5f, 4.2f};
    solver *even = chain(ctx, PI / 2, false), *uneven = chain(ctx, PI / 2, false);
    uneven->joints[3].stiffness = v3(100, 100, 100);
    reach(even, goal, -FAR / 2);
    reach(uneven, goal, -FAR / 2);
    assert_near(v3_distance(tip_of(even, LINKS), goal), 0, 0.005);
    assert_near(v3_distance(tip_of(uneven, LINKS), goal), 0, 0.005);
    assert_true(bend_of(uneven, 3) < bend_of(even, 3) / 10);
}

static void a_joint_stops_at_its_range_unless_a_key_goes_further(context *ctx)
{
    solver *made = chain(ctx, 5 * DEGREE, false);
    made->range_weight = 100 * FIRM;
    made->joints[2].keyed = quat_about(AXIS_X, 20 * DEGREE);
    reach(made, v3(0, -3, 2), -FAR / 2);
    assert_near(bend_of(made, 1) / DEGREE, 5, 1);
    assert_near(bend_of(made, 2) / DEGREE, 20, 1);
}

static void a_contact_pushes_and_never_pulls(context *ctx)
{
    solver *under = chain(ctx, PI / 2, false), *over = chain(ctx, PI / 2, false);
    reach(under, v3(0, 0, 4), 1);
    reach(over, v3(0, 3, 4.5f), 1);
    assert_near(tip_of(under, LINKS).y, 1, 0.005);
    assert_near(tip_of(over, LINKS).y, 3, 0.005);
}

static void a_detached_joint_leaves_those_above_it_alone(context *ctx)
{
    solver *made = chain(ctx, PI / 2, false);
    made->joints[3].detached = 1;
    reach(made, v3(0, 1, 4.5f), -FAR / 2);
    assert_near(bend_of(made, 1) + bend_of(made, 2), 0, 1e-3);
    assert_near(tip_of(made, LINKS).y, 1, 0.005);
}

static void meet_floor(ragdoll *doll, void *data)
{
    (void)data;
    for (uint32_t b = 1; b <= LINKS; b++) {
        ragdoll_contact(doll, b, doll->solver->placed[b].at, AXIS_Y, -doll->solver->placed[b].at.y);
        ragdoll_contact(doll, b, tip_of(doll->solver, b), AXIS_Y, -tip_of(doll->solver, b).y);
    }
}

static ragdoll ragdoll_of(context *ctx, solver *in, void (*touch)(ragdoll *doll, void *data))
{
    solid *solids = NEW(ctx, solid, BONES);
    for (uint32_t b = 1; b < BONES; b++)
        solids[b] = (solid){v3_step(in->rig->bones[b].start, AXIS_Z, 0.5f), NO_TURN, v3(0.1f, 0.5f, 0.1f), 1};
    return (ragdoll){in, {solids}, NULL, NEW(ctx, ragdoll_bone, BONES), GRAVITY, 1, 1.0f / STEPS_A_SECOND, touch};
}

static void a_thrown_ragdoll_falls_with_gravity_and_friction_stops_it_on_the_floor(context *ctx)
{
    solver *in = chain(ctx, PI / 4, true);
    ragdoll doll = ragdoll_of(ctx, in, meet_floor);
    struct pose earlier = *in->pose;
    rigid placed[BONES];
    earlier.shift = v3(-2 * doll.step, 0, 0);
    pose_place(in->rig, &earlier, placed);
    ragdoll_begin(&doll, &earlier, placed);
    float moved = FAR;
    for (uint32_t step = 1; step <= 2 * STEPS_A_SECOND; step++) {
        moved = ragdoll_step(&doll);
        if (step != STEPS_A_SECOND / 2)
            continue;
        assert_near(tip_of(in, 3).y, 2 - GRAVITY / 8, 0.03);
        assert_near(tip_of(in, 3).x, 1, 0.01);
    }
    assert_near(tip_of(in, 3).y, 0, 0.005);
    assert_between(tip_of(in, 3).x, 1.25, 1.55);
    assert_near(moved, 0, 1e-4);
}

static void lift_unfairly(ragdoll *doll, void *data)
{
    (void)data;
    solver_pull(doll->solver, 2, tip_of(doll->solver, 2), AXIS_Y, 1, 100);
}

static void nothing_but_the_world_holds_a_ragdoll_up(context *ctx)
{
    solver *in = chain(ctx, DEGREE, true);
    ragdoll doll = ragdoll_of(ctx, in, lift_unfairly);
    ragdoll_begin(&doll, in->pose, in->placed);
    for (uint32_t step = 0; step < STEPS_A_SECOND / 2; step++)
        (void)ragdoll_step(&doll);
    assert_near((tip_of(in, 2).y + tip_of(in, 3).y) / 2, 2 - GRAVITY / 8, 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_chain_reaches_a_goal_and_a_stiff_joint_bends_least),
        TEST(a_joint_stops_at_its_range_unless_a_key_goes_further),
        TEST(a_contact_pushes_and_never_pulls),
        TEST(a_detached_joint_leaves_those_above_it_alone),
        TEST(a_thrown_ragdoll_falls_with_gravity_and_friction_stops_it_on_the_floor),
        TEST(nothing_but_the_world_holds_a_ragdoll_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
