/* Finds the axis, the heads and the limbs in a tree of joints. */
#ifndef SINEW_ANATOMY_ANATOMY_H
#define SINEW_ANATOMY_ANATOMY_H

#include "compile/anatomy/layout.h"
#include "compile/anatomy/tree.h"

enum { MOST_SPINE_JOINTS = 16 }; /* in the axis of a tree without radii */

typedef enum found_by { FOUND_BY_NAME, FOUND_BY_SHAPE, FOUND_BY_MAP } found_by;

/* Where a bone should start or end. `of` is the joint that is there, or that the point lies on the way to. */
typedef struct bone_point {
    vec3 at;
    float radius;
    const tree_joint *of;
} bone_point;
typedef LIST(bone_point) bone_points;

typedef struct found_limb {
    limb_kind kind;
    joint_side side;
    found_by way;
    joint_list chain;      /* from its root outward; without radii, only the three of a limb_joints */
    joint_list digits;     /* the first joint of each; without radii, all of a hand's */
    uint32_t girdle, toes; /* each may be NONE */
    bone_points points;    /* given radii; a leg's or an arm's last two are the ends of its foot or hand */
} found_limb;

typedef struct found_head {
    uint32_t neck, skull, mouth; /* the neck's first joint, and the jaw or the muzzle; each may be NONE */
    bone_points points;          /* given radii, along the neck; the first head's are the end of the axis's */
} found_head;

typedef struct anatomy {
    joint_list axis;        /* from the head to the tip of the tail; without radii, from the chest to the hips */
    uint32_t chest, hips;   /* indices in the axis */
    bone_points points;     /* given radii, from the hips to the first head */
    uint32_t neck;          /* the index of the neck's first point */
    LIST(found_head) heads; /* at least one */
    LIST(found_limb) limbs;
    float floor;                       /* given radii; the rest is for a tree without */
    bool lacks[ARMS + 1], lacks_trunk; /* if so, nothing else is sure */
    float leg_length;
} anatomy;

/* The three joints that place a limb. Twist bones may lie between them, and `end` need not descend from `lower`. */
typedef struct limb_joints {
    uint32_t upper, lower, end;
} limb_joints;

#define NO_JOINTS ((limb_joints){NONE, NONE, NONE})

/* A tree with radii hangs from its head and faces +Z. Its joints get their sides; a right branch that stands for both
 * is moved to the left, and a trunk on legs is lifted clear of the floor. A tree without needs a pose at least, and
 * `given`: an anatomy_blank, in which any joint that is filled in overrules what is found. */
anatomy anatomy_find(context *ctx, joint_tree *tree, const anatomy *given);
/* Reads a skeleton of any kind in a pose in which it stands: the one that its skin is bound in, if it has a skin. The
 * result has no spine if the skeleton is no creature's. */
layout layout_find(context *ctx, const joint_tree *rig, const joint_pose *pose);
/* A chest, hips, a head, two legs and two arms, with every joint NONE. */
anatomy anatomy_blank(context *ctx);
/* Turns a tree with radii about +Y, so that the nearest level axis to where its face looks is +Z. */
void anatomy_face_forward(joint_tree *tree);

/* The first of that kind and side, or NULL. */
found_limb *anatomy_limb(const anatomy *of, limb_kind kind, uint32_t side);
/* For a tree without radii; NO_JOINTS if there is no such limb. */
limb_joints anatomy_joints(const anatomy *of, limb_kind kind, uint32_t side);

/* Counting from the hips. */
static inline uint32_t anatomy_spine(const anatomy *of, uint32_t index)
{
    return of->axis.items[of->hips - index];
}
static inline bone_point point_at(const tree_joint *joint)
{
    return (bone_point){joint->at, joint->radius, joint};
}
float points_length(const bone_point *joints, uint32_t count);

/* The point between the two thighs' or upper arms' roots. */
static inline vec3 anatomy_middle(const anatomy *of, const joint_pose *shot, limb_kind kind)
{
    return pose_between(shot, anatomy_joints(of, kind, LEFT).upper, anatomy_joints(of, kind, RIGHT).upper);
}
static inline vec3 anatomy_leftward(const anatomy *of, const joint_pose *shot, limb_kind kind)
{
    return v3_unit_or(pose_span(shot, anatomy_joints(of, kind, RIGHT).upper, anatomy_joints(of, kind, LEFT).upper),
                      AXIS_X);
}
static inline vec3 anatomy_up_the_legs(const anatomy *of, const joint_pose *shot)
{
    return v3_sub(anatomy_middle(of, shot, LEGS),
                  pose_between(shot, anatomy_joints(of, LEGS, LEFT).end, anatomy_joints(of, LEGS, RIGHT).end));
}
/* From between the thighs to between the shoulders. */
static inline vec3 anatomy_trunk(const anatomy *of, const joint_pose *shot)
{
    return v3_sub(anatomy_middle(of, shot, ARMS), anatomy_middle(of, shot, LEGS));
}

#endif
