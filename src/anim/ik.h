/* Bringing limbs and heads to points. The points are in the frame of `placed`, which these keep up to date. */
#ifndef SINEW_ANIM_IK_H
#define SINEW_ANIM_IK_H

#include "anim/pose.h"

/* Bends and swings a limb by the least that brings its last long bone's end to `target`, or as near as it can. */
void ik_reach(const struct skeleton *of, struct pose *to, rigid *placed, uint32_t limb, vec3 target);
/* How far the limb reaches when the first of its joints comes straight. */
float ik_longest_span(const struct skeleton *of, uint32_t limb);

/* look.c. Turns each head toward the point, as far as its neck allows. `placed` has the creature facing +Z. */
void ik_look(const struct skeleton *of, struct pose *to, rigid *placed, vec3 point, float weight);

/* grasp.c */
/* Brings a limb's palm, or else its tip, to a thing of that radius, leaning if need be. Gives how far short it
 * falls. */
float ik_hold(const struct skeleton *of, struct pose *to, rigid *placed, uint32_t limb, vec3 point, float radius,
              float weight);
/* Where the middle of such a thing is, as the limb holds it. */
vec3 ik_held_point(const struct skeleton *of, const rigid *placed, uint32_t limb, float radius);
/* Closes a hand's digits round a bar of that radius across its palm. It uses `placed` as scratch. */
void ik_grasp(const struct skeleton *of, struct pose *to, rigid *placed, uint32_t limb, float radius, float weight);

/* In the hand's space, the middle of a thing of that radius. */
static inline vec3 palm_holding(const struct palm *of, float radius)
{
    return v3_step(of->point, of->normal, radius);
}

#endif
