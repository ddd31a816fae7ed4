/* What a skeleton's motion shows of how it is put together. */
#include "compile/anatomy/tree.h"

enum { MOST_LOOSE = 64, MOST_UNDER_FOOT = 4 }; /* joints that are tried, and that may hang from one */
/* Of a distance: varying by more than LOOSE, it is no bone; a loose joint is rehung where it varies under FIXED. */
static const float LOOSE = 0.1f, FIXED = 0.08f;

float tree_wander(const joint_tree *of, uint32_t joint, uint32_t against)
{
    vec3 first = pose_local(of->poses[0], against, pose_span(of->poses[0], against, joint));
    float sum = 0;
    for (uint32_t p = 1; p < of->pose_count; p++)
        sum += v3_distance(first, pose_local(of->poses[p], against, pose_span(of->poses[p], against, joint)));
    return sum / (float)of->pose_count;
}

static bool hangs_from(const uint32_t *parents, uint32_t lower, uint32_t upper)
{
    while (lower != NONE && lower != upper)
        lower = parents[lower];
    return lower != NONE;
}

static uint32_t true_parent(const joint_tree *of, const uint32_t *parents, uint32_t loose)
{
    uint32_t best = of->joints[loose].parent;
    float least = FIXED;
    for (uint32_t j = 0; j < of->joint_count; j++) {
        const tree_joint *each = &of->joints[j];
        if (each->parent == NONE || !each->turns || each->below.count > 1)
            continue;
        float own = tree_distance(of, j, each->parent, NULL), onward = tree_distance(of, j, loose, NULL);
        if (onward > own / 2 && onward < 2 * own && tree_wander(of, loose, j) < least * onward &&
            !hangs_from(parents, j, loose)) {
            least = tree_wander(of, loose, j) / onward;
            best = j;
        }
    }
    return best;
}

uint32_t *tree_true_parents(context *ctx, const joint_tree *of)
{
    uint32_t *parents = TEMP(ctx, uint32_t, of->joint_count), tried = 0;
    for (uint32_t j = 0; j < of->joint_count; j++)
        parents[j] = of->joints[j].parent;
    for (uint32_t j = 0; j < of->joint_count && tried < MOST_LOOSE; j++) {
        const tree_joint *each = &of->joints[j];
        if (!each->above || each->descendants > MOST_UNDER_FOOT)
            continue;
        /* Feet that stay planted all through a file keep still against the root. */
        bool on_root =
            !each->above->turns && each->above->below.count > 2 && each->above->descendants > of->joint_count / 2;
        if ((on_root && each->is_bound) ||
            tree_wander(of, j, each->parent) > LOOSE * tree_distance(of, j, each->parent, NULL)) {
            parents[j] = true_parent(of, parents, j);
            tried++;
        }
    }
    return parents;
}

static joint_pose mean_against(const joint_tree *of, uint32_t joint, uint32_t parent)
{
    joint_pose sum = {0};
    for (uint32_t p = 0; p < of->pose_count; p++) {
        const joint_pose *shot = of->poses[p];
        joint_pose own = shot[joint];
        if (parent != NONE)
            own = (joint_pose){pose_local(shot, parent, pose_span(shot, parent, joint)),
                               quat_mul(quat_inverse(shot[parent].turn), own.turn)};
        quat turn = quat_scale(own.turn, quat_dot(own.turn, sum.turn) < 0 ? -1 : 1);
        sum = (joint_pose){v3_step(sum.at, own.at, 1 / (float)of->pose_count),
                           {sum.turn.x + turn.x, sum.turn.y + turn.y, sum.turn.z + turn.z, sum.turn.w + turn.w}};
    }
    return (joint_pose){sum.at, quat_unit(sum.turn)};
}

const joint_pose *tree_mean_pose(context *ctx, const joint_tree *of)
{
    const joint_tree hung = tree_rehung(ctx, of, tree_true_parents(ctx, of));
    joint_pose *mean = TEMP(ctx, joint_pose, of->joint_count);
    for (uint32_t rank = 0; rank < of->joint_count; rank++) {
        uint32_t j = hung.order[rank], parent = hung.joints[j].parent;
        mean[j] = mean_against(of, j, parent);
        if (parent != NONE)
            mean[j] = (joint_pose){v3_add(mean[parent].at, quat_rotate(mean[parent].turn, mean[j].at)),
                                   quat_mul(mean[parent].turn, mean[j].turn)};
    }
    return mean;
}
