/* Joints that hang from one another, as a tree of balls and another maker's skeleton both do. */
#ifndef SINEW_ANATOMY_TREE_H
#define SINEW_ANATOMY_TREE_H

#include "base/maths.h"
#include "compile/anatomy/names.h"

enum { MOST_TREE_POSES = 96 };

typedef enum joint_mark { MARK_NONE, MARK_HEAD, MARK_MUZZLE, MARK_EYE } joint_mark;
typedef enum joint_mirror { MIRROR_UNSAID, MIRROR_NO, MIRROR_YES } joint_mirror;
typedef LIST(uint32_t) joint_list;

/* A joint in the world. A whole pose is an array of these, one a joint. */
typedef struct joint_pose {
    vec3 at;
    quat turn;
} joint_pose;

/* A vertex of the skin as it is bound, with its share of the surface and the joint that holds most of it. */
typedef struct skin_sample {
    vec3 at;
    float area;
    uint32_t joint;
    uint32_t neighbour; /* another joint that holds a vertex next to it; or the same */
} skin_sample;

typedef struct tree_joint {
    uint32_t parent; /* or NONE */
    vec3 at;         /* as modelled */
    float radius;    /* 0 if it is not known */
    joint_name name;
    joint_mark mark;
    joint_mirror mirror;            /* whether the branch that starts here stands for one on each side */
    bool is_bound, is_tip, is_mesh; /* a skin uses it; it only ends its parent; it holds a skinned mesh */
    bool turns;                     /* against its parent, in some pose */
    /* From tree_link: */
    struct tree_joint *above;
    LIST(struct tree_joint *) below;
    uint32_t depth, rank, descendants; /* those follow it in the tree's order, in which it is at `rank` */
    float bulk, lowest, reach;         /* with all that hangs from it: volume, least height, longest way down */
    /* From anatomy_find, where radii are known: */
    joint_side side;
    bool on_axis;
} tree_joint;

typedef struct joint_tree {
    tree_joint *joints;
    uint32_t joint_count;
    uint32_t *order; /* depth first */
    /* Where radii are not known, a spread of poses from its motion, since the one that it was saved in may be
     * anything. */
    const joint_pose *poses[MOST_TREE_POSES];
    bool opens_clip[MOST_TREE_POSES];
    uint32_t pose_count;
    const joint_pose *saved;
    const joint_pose *bind;        /* or NULL; its world may be turned and scaled against the others' */
    const joint_pose *calibration; /* a lone pose put before a capture, or NULL */
    const skin_sample *skin;       /* empty unless the meshes were read */
    uint32_t skin_count;
} joint_tree;

/* Works out the rest from the parents, which must form no cycle. The order is in scratch memory. */
void tree_link(context *ctx, joint_tree *tree);
/* A linked copy with other parents, in scratch memory. */
joint_tree tree_rehung(context *ctx, const joint_tree *of, const uint32_t *parents);
/* Renews bulk, lowest and reach. */
void tree_measure(joint_tree *tree);
/* True also when they are the same; false if either is NONE. */
bool tree_descends(const joint_tree *of, uint32_t lower, uint32_t upper);
/* The nearest ancestor that both share, or NONE. */
uint32_t tree_fork(const joint_tree *of, uint32_t a, uint32_t b);
/* From an ancestor down to a joint, with both; or the last `most` of those. In scratch memory. */
joint_list tree_path(context *ctx, const joint_tree *of, uint32_t upper, uint32_t lower, uint32_t most);
/* The first of the children that score highest, or NULL. */
tree_joint *tree_best_child(const joint_tree *of, const tree_joint *parent,
                            float (*score)(const joint_tree *of, const tree_joint *child));
/* The next joint on the longest way to the skin at a branch's tip, or NULL. */
tree_joint *tree_main_child(const tree_joint *parent);
/* The joint with this mark that hangs from `first`, short of any other head; or NULL. */
tree_joint *tree_find_mark(const tree_joint *first, joint_mark mark);
/* The mean distance between two joints over the poses, and by how much it varies. `spread` may be NULL. */
float tree_distance(const joint_tree *of, uint32_t a, uint32_t b, float *spread);

/* How much one joint's place wanders in another's axes, over the poses. */
float tree_wander(const joint_tree *of, uint32_t joint, uint32_t against);
/* Each joint's parent, but for one that hangs from the root and keeps to the end of another bone, as a foot on an IK
 * control does: that bone. They form no cycle. In scratch memory. */
uint32_t *tree_true_parents(context *ctx, const joint_tree *of);
/* Every joint as it is on average against its true parent, which for a walk is how the body stands. In scratch memory.
 */
const joint_pose *tree_mean_pose(context *ctx, const joint_tree *of);

static inline uint32_t tree_index(const joint_tree *of, const tree_joint *joint)
{
    return joint ? (uint32_t)(joint - of->joints) : NONE;
}
/* The longest way down the tree from a joint's parent, through it. */
static inline float tree_span(const tree_joint *joint)
{
    return v3_distance(joint->above->at, joint->at) + joint->reach;
}
static inline const joint_pose *tree_modelled(const joint_tree *of)
{
    return of->bind ? of->bind : of->saved;
}
/* 1 for two lengths that are the same, and toward 0 as they differ. */
static inline float likeness(float a, float b)
{
    return lesser(a, b) / greater(greater(a, b), 1e-30f);
}
static inline vec3 pose_span(const joint_pose *shot, uint32_t from, uint32_t to)
{
    return v3_sub(shot[to].at, shot[from].at);
}
static inline vec3 pose_between(const joint_pose *shot, uint32_t a, uint32_t b)
{
    return v3_mix(shot[a].at, shot[b].at, 0.5f);
}
/* A direction of the world in a joint's own axes. */
static inline vec3 pose_local(const joint_pose *shot, uint32_t joint, vec3 direction)
{
    return quat_rotate(quat_inverse(shot[joint].turn), direction);
}

#endif
