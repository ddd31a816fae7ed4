/* What the steps from a ball tree to a body share. */
#ifndef SINEW_STAGES_READ_BALL_TREE_H
#define SINEW_STAGES_READ_BALL_TREE_H

#include "codec/json_tree.h"
#include "model/spec.h"

typedef enum ball_mark { MARK_NONE, MARK_HEAD, MARK_MUZZLE, MARK_EYE } ball_mark;
typedef enum ball_sides { BALL_MIDDLE, BALL_BOTH, BALL_LEFT, BALL_RIGHT, BALL_TWIN } ball_sides;

typedef struct ball {
    origin from;
    vec3 at;
    float size;
    const char *parent;
    uint32_t mark;
    bool mirror;

    /* Whichever ball the file starts from, the tree hangs from the head. */
    struct ball *above;
    LIST(struct ball *) below;
    float bulk, lowest, reach; /* with all that hangs from it: volume, least height, longest way down the tree */
    ball_sides sides;          /* a twin is the mirror image of another branch, and is left out */
    bool on_axis, used;
} ball;

typedef LIST(ball *) ball_path;

typedef struct ball_tree {
    context *ctx;
    ball *balls, *head;
    uint32_t count;
    ball_path axis; /* from the head to the tip of the tail */
    float floor;
} ball_tree;

/* Checks the tree, turns it to face +Z, and hangs it from its head. */
ball_tree ball_tree_read(context *ctx, const json *written);
/* Finds the axis, and the sides of everything else. */
void ball_tree_survey(ball_tree *tree);
/* The longest way down the tree from a ball, through one that hangs from it. */
static inline float ball_span(const ball *from, const ball *next)
{
    return v3_distance(from->at, next->at) + next->reach;
}
bool ball_is_leg(const ball_tree *tree, const ball *first);
/* True if the branch is a leg, or stands far enough out to move by itself. */
bool ball_is_limb(const ball_tree *tree, const ball *first);
/* The ball with this mark that hangs from `first`, short of any other head; or NULL. */
ball *ball_find_mark(ball *first, ball_mark mark);

/* A place on a chain of bones. `of` is the ball that is there, or that an added joint lies on the way to. */
typedef struct ball_joint {
    vec3 at;
    float size;
    const ball *of;
} ball_joint;
typedef LIST(ball_joint) ball_joints;

/* A bone as the plan stage will lay it, so that places can be written in its terms. */
typedef struct ball_bone {
    const char *name;
    affine frame;
    float length, radius, end_radius;
} ball_bone;
typedef LIST(ball_bone) ball_bones;

typedef struct ball_body {
    ball_tree tree;
    json spine, limbs, flesh, stance, heads;
    ball_bones trunk;
    uint32_t counts[3][2]; /* limbs by role, on the left or middle and on the right */
    uint32_t legs, arms;
    bool upright;
} ball_body;

static inline ball_joint ball_as_joint(const ball *of)
{
    return (ball_joint){of->at, of->size, of};
}
static inline ball_joint joint_between(ball_joint from, ball_joint to, float share)
{
    return (ball_joint){v3_mix(from.at, to.at, share), mix(from.size, to.size, share), to.of};
}
void joints_insert(context *ctx, ball_joints *into, uint32_t index, ball_joint added);
/* Keeps the ends and the `most` - 2 joints that best give the chain's bends and swellings; fewer if those do. */
ball_joints joints_simplify(context *ctx, const ball_joint *joints, uint32_t count, uint32_t most);

/* Lays a bone after the frame `before`, and writes it into `bones`. With `front` it is rolled to face that way. */
ball_bone ball_add_bone(context *ctx, json *bones, const char *name, const affine *before, const ball_joint ends[2],
                        float side, const vec3 *front);
const ball_bone *ball_nearest_bone(const ball_bones *among, vec3 point);
/* Writes on, along and offset, and gives the bone's radius there. */
float ball_put_place(context *ctx, json *into, const ball_bone *on, vec3 point, float side);
/* Flesh for a ball on a chain, if it stands out of the bones. */
void ball_add_swelling(context *ctx, json *flesh, const ball_bones *bones, ball *of, bool in_limb);
/* Flesh for all of a branch that nothing else has used. */
void ball_add_lumps(context *ctx, json *flesh, const ball_bone *on, ball *first, bool in_limb);

/* The branch becomes a limb on the bone, or else flesh on it. */
void ball_add_branch(ball_body *whole, const ball_bone *on, ball *first);
void ball_add_tail(ball_body *whole, uint32_t hips);
/* Gives the head's keys. It sits at `joint`. */
json ball_make_head(ball_body *body, ball *skull, vec3 joint);

#endif
