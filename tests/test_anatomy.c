/* Finding limbs in a tree, with no file of any kind. */
#include "base/random.h"
#include "compile/anatomy/anatomy.h"
#include "support/testing.h"

enum { HEAD, CHEST, HIPS, ARM, LEG = ARM + 3, SIDE_JOINTS = 6, BIPED_JOINTS = ARM + 2 * SIDE_JOINTS };

/* Unnamed, facing +Z, and hanging from its head if it has radii and else from its hips. */
static joint_tree make_biped(context *ctx, bool with_radii, uint32_t count)
{
    static const tree_joint half[] = {{NONE, {0, 1.7f, 0}, 0.12f, .mark = MARK_HEAD},
                                      {HEAD, {0, 1.4f, 0}, 0.17f},
                                      {CHEST, {0, 0.95f, 0}, 0.16f},
                                      {CHEST, {0.2f, 1.42f, 0}, 0.06f},
                                      {ARM, {0.48f, 1.42f, -0.03f}, 0.05f},
                                      {ARM + 1, {0.74f, 1.42f, 0}, 0.045f},
                                      {HIPS, {0.11f, 0.9f, 0}, 0.08f},
                                      {LEG, {0.11f, 0.48f, 0.06f}, 0.06f},
                                      {LEG + 1, {0.11f, 0.06f, 0}, 0.06f}};
    joint_tree made = {NEW(ctx, tree_joint, count), count};
    joint_pose *shot = NEW(ctx, joint_pose, count);
    for (uint32_t j = 0; j < count; j++) {
        bool right = j >= COUNT_OF(half);
        tree_joint *each = &made.joints[j];
        *each = half[right ? j - SIDE_JOINTS : j];
        each->parent += right && each->parent >= ARM ? SIDE_JOINTS : 0;
        each->at.x *= right ? -1.0f : 1.0f;
        each->name.side = NO_SIDE;
        shot[j] = (joint_pose){each->at, NO_TURN};
        if (!with_radii) {
            each->radius = 0;
            each->parent = j < HIPS ? j + 1 : j == HIPS ? NONE : each->parent;
        }
    }
    made.saved = made.poses[made.pose_count++] = shot;
    tree_link(ctx, &made);
    return made;
}

static anatomy find_in(context *ctx, joint_tree tree)
{
    anatomy given = anatomy_blank(ctx);
    return anatomy_find(ctx, &tree, &given);
}

static void require_limb(const anatomy *in, limb_kind kind, joint_side side, uint32_t first)
{
    const found_limb *found = anatomy_limb(in, kind, side);
    assert_non_null(found);
    assert_int_equal(found->chain.count, 3);
    for (uint32_t i = 0; i < 3; i++)
        assert_int_equal(found->chain.items[i], first + i);
}

static void a_biped_has_the_same_parts_with_radii_and_without(context *ctx)
{
    for (uint32_t with_radii = 0; with_radii < 2; with_radii++) {
        anatomy found = find_in(ctx, make_biped(ctx, with_radii, BIPED_JOINTS));
        assert_int_equal(found.axis.items[found.chest], CHEST);
        assert_int_equal(found.axis.items[found.hips], HIPS);
        assert_int_equal(found.heads.count, 1);
        assert_int_equal(found.heads.items[0].skull, HEAD);
        assert_int_equal(found.limbs.count, with_radii ? 2 : 4);
        require_limb(&found, ARMS, with_radii ? BOTH_SIDES : LEFT, ARM);
        require_limb(&found, LEGS, with_radii ? BOTH_SIDES : LEFT, LEG);
        if (!with_radii)
            require_limb(&found, LEGS, RIGHT, LEG + SIDE_JOINTS);
    }
}

static void half_a_ball_tree_stands_for_both_sides_and_half_a_skeleton_lacks_limbs(context *ctx)
{
    anatomy balls = find_in(ctx, make_biped(ctx, true, ARM + SIDE_JOINTS));
    require_limb(&balls, LEGS, BOTH_SIDES, LEG);
    anatomy bones = find_in(ctx, make_biped(ctx, false, ARM + SIDE_JOINTS));
    assert_true(bones.lacks[LEGS] && bones.lacks[ARMS]);
}

static bool is_on_way_up(const joint_tree *of, uint32_t lower, uint32_t upper)
{
    while (lower != NONE && lower != upper)
        lower = of->joints[lower].parent;
    return lower != NONE;
}

static void descent_and_forks_agree_with_the_parents_in_any_forest(context *ctx)
{
    enum { COUNT = 40, SEEDS = 20, ROOTS = 2 };
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        joint_tree tree = {NEW(ctx, tree_joint, COUNT), COUNT};
        dice rolls = dice_for(seed, "parents");
        for (uint32_t j = 0; j < COUNT; j++)
            tree.joints[j].parent = j + ROOTS >= COUNT ? NONE : j + 1 + dice_bits(&rolls) % (COUNT - 1 - j);
        tree_link(ctx, &tree);
        for (uint32_t a = 0; a < COUNT; a++) {
            for (uint32_t b = 0; b < COUNT; b++) {
                assert_int_equal(tree_descends(&tree, a, b), is_on_way_up(&tree, a, b));
                uint32_t fork = b;
                while (fork != NONE && !is_on_way_up(&tree, a, fork))
                    fork = tree.joints[fork].parent;
                assert_int_equal(tree_fork(&tree, a, b), fork);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_biped_has_the_same_parts_with_radii_and_without),
        TEST(half_a_ball_tree_stands_for_both_sides_and_half_a_skeleton_lacks_limbs),
        TEST(descent_and_forks_agree_with_the_parents_in_any_forest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
