/* What the finders share. balls_*.c judge a tree by its radii, and bones*.c by its names and poses. */
#ifndef SINEW_ANATOMY_FINDERS_H
#define SINEW_ANATOMY_FINDERS_H

#include "compile/anatomy/anatomy.h"

typedef struct ball_search {
    context *ctx;
    joint_tree *tree;
    tree_joint *head;
    anatomy *found;
} ball_search;

static inline tree_joint *axis_ball(const ball_search *in, uint32_t index)
{
    return &in->tree->joints[in->found->axis.items[index]];
}

/* The floor, the axis with its chest and hips, and the sides of everything else. */
void balls_find_axis(const ball_search *in);
/* The heads, the limbs, and the points of all bones. */
void balls_find_limbs(const ball_search *in);
bool balls_is_leg(const ball_search *in, const tree_joint *first);
/* True if the branch is a leg, or stands far enough out to move by itself. */
bool balls_is_limb(const ball_search *in, const tree_joint *first);
/* Whether legs leave the axis at this ball, or with `any` limbs to a side. */
bool balls_bears(const ball_search *in, const tree_joint *trunk, bool any);
void balls_place_spine(const ball_search *in);
bone_points balls_place_neck(const ball_search *in, const found_head *of);
bone_points balls_place_limb(const ball_search *in, const found_limb *of);

anatomy bones_find(context *ctx, const joint_tree *of, const anatomy *given);
void anatomy_add_limb(context *ctx, anatomy *to, limb_kind kind, joint_side side, limb_joints joints);

typedef struct limb_pair {
    limb_joints sides[2];
} limb_pair;

#define NO_PAIR ((limb_pair){{NO_JOINTS, NO_JOINTS}})

static inline bool pair_exists(const limb_pair *pair)
{
    return pair->sides[LEFT].upper != NONE;
}

/* As far as the names go; what they do not tell is NONE. */
limb_pair limbs_by_name(const joint_tree *of, limb_kind kind);
/* The best-named joint of that word and side, or NONE. Controls and the like count only if `may_aid`. */
uint32_t limbs_named_joint(const joint_tree *of, joint_word word, uint32_t side, bool may_aid);
/* Whether both chains are complete, rigid, and proportioned as a pair of limbs. */
bool limbs_are_sound(const joint_tree *of, const limb_pair *pair);

/* Fills in whichever of the pairs is NO_PAIR, if the skeleton has such limbs. Their sides may be either way round. */
void limbs_by_shape(context *ctx, const joint_tree *of, limb_pair pairs[ARMS + 1]);

float limbs_length(const joint_tree *of, limb_joints limb);

#endif
