/* Hands, knees and elbows that a clip file plants on the floor. */
#ifndef SINEW_MOTION_PROPS_H
#define SINEW_MOTION_PROPS_H

#include "compile/motion/contacts.h"

/* Gives each its place: where the targets have it, held still through each contact. Lays a hand flat and open. */
void props_plan(context *ctx, const character *who, take *to);
/* Adds a round's goals for one limb, and gives how far a hand that is down slips. */
float props_add(contacts *of, uint32_t l);
/* Draws a point to a height firmly, but no harder for being far from it. */
void props_press(contacts *of, uint32_t b, vec3 point, float height, float share);

static inline float props_share(const limb_goal *of)
{
    return greater(of->props[PROP_JOINT].share, of->props[PROP_HAND].share);
}

#endif
