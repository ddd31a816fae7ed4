/* A skeleton as the compiler models it: limbs spread, feet flat on y = 0, mouth shut, facing +Z, left at +X. Every
 * bone's space is the model's, in the file's own lengths. Root and the hips come first, and a limb's long bones stand
 * in a row. */
#ifndef SINEW_MODEL_BODY_H
#define SINEW_MODEL_BODY_H

#include "asset/skeleton.h"

typedef struct skeleton body;
typedef struct bone bone;
typedef struct limb limb;
typedef struct head head;
typedef struct pose pose;
typedef struct weights weights;

enum { MOST_BONES = 255 };
/* The most of a vertex that a brow, a lip or a nostril holds. It turns that much further, and the skull or the jaw
 * still leads the vertex in hit capsules, contacts and an engine that keeps fewer weights. */
#define FACE_BONE_SHARE 0.45f
enum { ROOT_BONE, HIPS_BONE }; /* in a head file, the head is second */

/* Works out the rest from the bones: the bind pose, the limbs' lists and palms, and the way that heads face. */
void body_finish(context *ctx, body *of);
/* Its size and its metres, from its box as it is modelled and the first of the file's two measures that is not 0. */
void body_measure(body *of, vec3 size, float height, float length);
/* Each Left bone with its Right. */
void body_pair_bones(context *ctx, body *of);
/* For the last limb, before its digits. A joint whose bend has a sine over `least_bend` keeps its way; a straighter
 * knee folds back, and a straighter elbow forward. */
void body_find_hinges(body *of, limb *made, float least_bend);

/* Turned the shortest way, so that its y is the unit vector `aim`. */
affine frame_aimed(const affine *frame, vec3 aim);
bool foot_lies_flat(const affine *frame);
/* A foot that lies along the floor has its top up, however the leg came to it. */
affine frame_of_foot(affine frame);

/* The bone's rotation in the world as glTF holds it: +Y to its child, +X along the hinge. */
quat bone_rotation(const bone *of);

/* The middle of what a hand closes round. */
static inline vec3 bone_grip(const bone *hand)
{
    return v3_step(v3_mix(hand->start, hand->end, 0.9f), hand->frame.z, -2.2f * hand->end_radius.y);
}
/* Only the first pair of arms and the legs are moved by clips; the rest follow. */
static inline bool limb_is_extra(const limb *of)
{
    return of->role == SINEW_TAIL || (of->role == SINEW_ARM && of->rank > 0);
}

#endif
