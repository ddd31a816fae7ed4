/* What the steps from a ball tree to a creature's keys share. */
#ifndef SINEW_READ_BALL_TREE_H
#define SINEW_READ_BALL_TREE_H

#include "compile/anatomy/anatomy.h"
#include "compile/model/spec.h"
#include "compile/recipe/recipe.h"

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

/* A limb on its way from balls to keys. */
typedef struct ball_limb {
    const found_limb *found;
    float side;         /* -1, 0 or 1 */
    bone_points joints; /* a leg's or an arm's last two are the ends of its foot or hand */
    float *thinning;    /* at each joint: the share of its radius that its neighbours left it */
    float *room;        /* for each bone: the factor by which it could thicken and still clear them */
    vec3 heading;       /* of a leg's toes */
    drawing outfit;     /* the body's variables, and its own */
} ball_limb;

typedef struct ball_body {
    context *ctx;
    ball *balls;
    joint_tree tree; /* a joint for each ball; whichever the file starts from, it hangs from the head */
    anatomy found;
    json spine, limbs, flesh, stance, heads;
    ball_bones trunk;
    uint32_t counts[TAILS + 1][2]; /* limbs by kind, on the left or middle and on the right */
    ball_limb *drafts;             /* one for each found limb */
    drawing outfit;                /* what the recipes in library/balls/ know of the body, and have chosen for it */
    uint32_t seed;
    const char *figure; /* its counts of parts as text, which seeds the recipes along with `seed` */
    float girth;        /* the trunk's mean radius */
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

/* Measures the body, and draws library/balls/creature.jsonc for it. `root` is the file's own keys. */
json ball_outfit_body(ball_body *whole, const json *root, bool has_own_head);
/* A copy of the body's variables, with dice of its own: parts that give one `name` roll alike. */
drawing ball_outfit_part(const ball_body *whole, const char *name);
json ball_outfit_draw(drawing *outfit, const char *recipe);
/* Merges what a recipe drew under what the balls gave. A ball takes the place of flesh that has its name. */
json ball_outfit_wear(context *ctx, json drawn, const json *own);
static inline void ball_outfit_tell(drawing *outfit, const char *name, double value)
{
    recipe_set(outfit, name, json_number(value));
}
static inline float ball_outfit_ask(const drawing *outfit, const char *name)
{
    return (float)json_number_or(json_get(&outfit->variables, name), 0);
}

/* A leg's length in its mean radii, and how far out it reaches: over 1, it sprawls. */
float ball_limb_slenderness(const found_limb *of);
float ball_leg_sprawl(const found_limb *of);
/* Gives a limb the joints that its outfit asks for, between and within its balls. */
ball_limb ball_shape_limb(ball_body *whole, const found_limb *found);
/* Thins the drafts where they would touch, with a warning, and measures the room that is left. */
void ball_make_room(ball_body *whole);
/* The share of the way along which a digit of this radius would clear the other limbs. */
float ball_clear_share(const ball_body *whole, const ball_limb *limb, vec3 from, vec3 to, float radius);
/* Puts its sole on the one floor. */
void ball_level_foot(const ball_body *whole, ball_limb *leg);
void ball_add_limb(ball_body *whole, const ball_bone *on, ball_limb *draft);
void ball_tell_head(const ball_body *whole, const found_head *found, drawing *outfit);
/* Names the balls that are horns and knobs, on one head or on the trunk. The second also measures the room for ears. */
void ball_tell_head_ornaments(const ball_body *whole, const found_head *head, drawing *outfit);
void ball_tell_body_ornaments(const ball_body *whole, drawing *outfit);
/* Gives the head's keys. It sits at `joint`. */
json ball_make_head(ball_body *whole, const found_head *found, vec3 joint);

#endif
