/* What the steps from a ball tree to a creature's keys share. */
#ifndef SINEW_READ_BALL_TREE_H
#define SINEW_READ_BALL_TREE_H

#include "compile/anatomy/anatomy.h"
#include "compile/model/spec.h"
#include "io/json_tree.h"

/* A ball as it is written. */
typedef struct ball {
    origin from;
    vec3 at;
    float size;
    const char *parent;
    uint32_t mark;
    bool mirror;
    bool used; /* some key stands for it */
} ball;

/* A bone as the plan stage will lay it, so that places can be written in its terms. */
typedef struct ball_bone {
    const char *name;
    affine frame;
    float length, radius, end_radius;
} ball_bone;
typedef LIST(ball_bone) ball_bones;

typedef struct ball_body {
    context *ctx;
    ball *balls;
    joint_tree tree; /* a joint for each ball; whichever the file starts from, it hangs from the head */
    anatomy found;
    json spine, limbs, flesh, stance, heads;
    ball_bones trunk;
    uint32_t counts[TAILS + 1][2]; /* limbs by kind, on the left or middle and on the right */
    uint32_t legs, arms;
    bool upright;
} ball_body;

static inline ball *ball_of(const ball_body *in, const tree_joint *joint)
{
    return &in->balls[tree_index(&in->tree, joint)];
}

/* Fills in the balls, the tree and the anatomy. Fails if they are no tree. */
void ball_tree_read(ball_body *body, const json *written);

/* Lays a bone after the frame `before`, and writes it into `bones`. With `front` it is rolled to face that way. */
ball_bone ball_add_bone(ball_body *whole, json *bones, const char *name, const affine *before, const bone_point ends[2],
                        float side, const vec3 *front);
const ball_bone *ball_nearest_bone(const ball_bones *among, vec3 point);
/* Writes on, along and offset, and gives the bone's radius there. */
float ball_put_place(context *ctx, json *into, const ball_bone *on, vec3 point, float side);
/* Flesh for a ball on a chain, if it stands out of the bones. */
void ball_add_swelling(ball_body *whole, json *flesh, const ball_bones *bones, const tree_joint *of, bool in_limb);
/* Flesh for all of a branch that nothing else has used. */
void ball_add_lumps(ball_body *whole, json *flesh, const ball_bone *on, const tree_joint *first, bool in_limb);

void ball_add_limb(ball_body *whole, const ball_bone *on, const found_limb *found);
/* Gives the head's keys. It sits at `joint`. */
json ball_make_head(ball_body *whole, const found_head *found, vec3 joint);

#endif
