/* Where a body's joints are, whether they were read from another maker's skeleton or found in a bare mesh.
 *
 * Places are in the model's own lengths, as it is modelled, and after `to_front`: +Y is up, it faces +Z and its left is
 * at +X. Its pose need not be symmetric, so each side's limbs are given. */
#ifndef SINEW_ANATOMY_LAYOUT_H
#define SINEW_ANATOMY_LAYOUT_H

#include "base/maths.h"
#include "compile/anatomy/names.h"

typedef enum limb_kind { LEGS, ARMS, WINGS, TAILS, FINS } limb_kind;

/* Where a rig runs against the line, as a snake's does from its head and some legs do from the foot, `node` is still
 * the joint that carries the bone that starts here, and its own origin is at that bone's far end. */
typedef struct layout_joint {
    vec3 at;
    /* The skeleton's joint that turns here. NONE in a bare mesh, at the tip of a line, and for the stub that ends a
     * leg of only two bones, or an arm or a wing of one. */
    uint32_t node;
} layout_joint;

/* A row of bones: one joint for each, and then the tip of the last. Or empty. Other joints of the skeleton, such as
 * twist bones, may lie between two of these, and one need not descend from the one before, as a foot on an IK control
 * does not. */
typedef LIST(layout_joint) joint_line;

/* Tentacles, trunks and an insect's abdomen are TAILS; pincers and palps are ARMS. */
typedef struct layout_limb {
    limb_kind kind;
    joint_side side; /* LEFT, RIGHT or NO_SIDE */
    uint32_t twin;   /* the limb that mirrors it, or NONE */
    /* From its root to its tip. A leg has two long bones or more, then a foot, and perhaps toes. An arm or a wing has
     * one or more and then a hand. A beast's foot is the bone under its hock or wrist, and its toes are the paw or the
     * hoof. Tails and fins are all long bones. */
    joint_line line;
    bool has_girdle, has_toes; /* the line's first bone is a collarbone or shoulder blade; its last is the toes */
    bool pinches;              /* an arm that ends in a pincer, whose moving finger is its first digit if it has one */
    LIST(joint_line) digits;   /* fingers, the thumb first; or the fingers of a wing, from its leading edge */
} layout_limb;

typedef struct layout_head {
    joint_line neck;  /* from the trunk to the skull's joint; may be empty */
    joint_line skull; /* from where it turns to the tip of the snout, or to the crown of a flat face */
    joint_line jaw;   /* from the hinge to the chin; empty if it has none */
} layout_head;

typedef struct layout {
    quat to_front;
    /* From the hips to the root of the neck. Without legs, the hips are where the tail starts: a third of the way from
     * its tip in a serpent, and half way in a fish. */
    joint_line spine;
    LIST(layout_head) heads; /* the main one first; empty if there is none */
    LIST(layout_limb) limbs; /* twins next to each other, the left first; legs from the hind forward */
    float sureness;          /* 0 to 1 */
} layout;

static inline uint32_t line_bones(joint_line of)
{
    return of.count ? of.count - 1 : 0;
}

#endif
