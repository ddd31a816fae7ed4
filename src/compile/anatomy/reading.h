/* What the steps that read a skeleton share. They run in the order in which they are declared. */
#ifndef SINEW_ANATOMY_READING_H
#define SINEW_ANATOMY_READING_H

#include "compile/anatomy/armature.h"
#include "compile/anatomy/layout.h"

static const float SPLAYED = 0.8f; /* out to the side, for each length down: two such legs cannot stand */

/* What a branch may be besides a kind of limb. */
enum { BRANCH_NECK = FINS + 1, BRANCH_TRIM, BRANCH_UNKNOWN };

/* All that leaves the midline at one place and goes to one side. */
typedef struct branch {
    uint32_t base;   /* the point on the midline that it leaves */
    joint_list path; /* points, along the longest way from its first to a tip */
    uint32_t twin;   /* or NONE */
    float length;
    uint32_t kind;  /* a limb_kind, or one of the above */
    uint32_t named; /* the same, as its names have it */
    bool is_given;  /* the name is from a map */
} branch;

typedef struct reading {
    context *ctx;
    armature body; /* its midline is at x = 0, and the points there are `on_axis` */
    LIST(branch) branches;
    quat turn; /* these two took the body there from the file */
    vec3 shift;
    uint32_t hips, chest; /* points, where the hindmost legs and the foremost limbs leave; or NONE */
    uint32_t skull;       /* the point at the main head's joint, or NONE */
    bool *used;           /* for each of the rig's joints, whether a line has it */
    layout *found;
} reading;

/* Turns the body so that its mirror plane is x = 0, and parts its branches from its midline. */
void reading_find_sides(reading *in);
/* Turns it so that +Y is up. */
void reading_find_up(reading *in);
/* Gives the kind LEGS to those branches that it stands on. */
void reading_find_legs(reading *in);
/* Turns it to face +Z. */
void reading_find_front(reading *in);
/* Finds the main head, and gives every other branch its kind. */
void reading_find_kinds(reading *in);
void reading_add_heads(reading *in);
void reading_add_limbs(reading *in);
/* The spine, the main neck, and the tails on the midline. */
void reading_add_trunk(reading *in);

/* The point at the joint that carries the head, on a way to a tip; or NONE. */
uint32_t reading_skull_on(const reading *in, joint_list way);
/* The same for the main head. */
uint32_t reading_find_skull(const reading *in);

void reading_turn(reading *in, quat turn);
/* Lowers the layout's sureness to that of one choice, which was made by `margin` where `plain` leaves no doubt. */
void reading_doubt(const reading *in, float margin, float plain);
/* The points from one to another, with both. In scratch memory. */
joint_list reading_way(const reading *in, uint32_t from, uint32_t to);
/* From a point to the tip that is farthest from it, away from the root. */
joint_list reading_way_out(const reading *in, uint32_t from);
float reading_length(const reading *in, joint_list way);
/* Where a way has run this share of its length. */
vec3 reading_along(const reading *in, joint_list way, float share);
/* The bones along a way, leaving out those of no length and those that another line has. Empty if none is left. */
joint_line reading_line(const reading *in, joint_list way);
/* Whether the midline ends at a point. */
bool reading_is_end(const reading *in, uint32_t point);
/* The vertices that the bones from a point outward hold. */
uint32_t reading_vertices(const reading *in, uint32_t first);

static inline const tree_joint *reading_point(const reading *in, uint32_t point)
{
    return &in->body.points.joints[point];
}
static inline vec3 reading_at(const reading *in, uint32_t point)
{
    return reading_point(in, point)->at;
}
/* Of the rig's joint at a point. A tip has none. */
static inline joint_name reading_name(const reading *in, uint32_t point)
{
    uint32_t joint = in->body.joints[point];
    return joint == NONE ? (joint_name){.side = NO_SIDE} : in->body.rig->joints[joint].name;
}
static inline flesh reading_flesh(const reading *in, uint32_t point)
{
    return in->body.joints[point] == NONE ? (flesh){0} : in->body.flesh[in->body.joints[point]];
}
static inline uint32_t way_end(joint_list way)
{
    return way.items[way.count - 1];
}
/* From one of its points to another, with both. */
static inline joint_list way_part(joint_list way, uint32_t first, uint32_t last)
{
    return (joint_list){way.items + first, last + 1 - first, 0};
}
static inline vec3 branch_root(const reading *in, const branch *of)
{
    return reading_at(in, of->path.items[0]);
}
/* A quarter of the way out, where limbs that share a root have parted and no pose has moved them far. */
static inline vec3 branch_seat(const reading *in, const branch *of)
{
    return reading_along(in, of->path, 0.25f);
}
static inline vec3 branch_tip(const reading *in, const branch *of)
{
    return reading_at(in, way_end(of->path));
}

#endif
