/* Puts joints into a figure that has been read. Places are still the figure's. */
#ifndef SINEW_AUTORIG_JOINTS_H
#define SINEW_AUTORIG_JOINTS_H

#include "compile/autorig/reading.h"

/* These go in this order: the spine starts between the hind legs' roots. */
void joints_place_limbs(context *ctx, const reading *from, layout *into);
/* For a reading that hides its legs. They go before the other limbs. */
void joints_guess_legs(context *ctx, const reading *from, layout *into);
void joints_place_trunk(context *ctx, const reading *from, const mesh *model, layout *into);

/* Empty unless the model has a mouth that can open, in the head whose ball is `middle` and which faces along `ahead`.
 */
joint_line joints_find_jaw(context *ctx, const reading *from, const mesh *model, bead middle, vec3 ahead);

/* Whether the main head would get one. */
bool joints_has_jaw(context *ctx, const reading *from, const mesh *model);

static inline void line_add(context *ctx, joint_line *to, vec3 at)
{
    *PUSH(ctx, *to) = (layout_joint){at, NONE};
}
/* Bones of one length, between two lengths along a strand. */
static inline joint_line line_along(context *ctx, strand of, float from, float until, uint32_t bones)
{
    joint_line made = {0};
    for (uint32_t i = 0; i <= bones; i++)
        line_add(ctx, &made, strand_at(of, mix(from, until, (float)i / (float)bones)).at);
    return made;
}
/* As many as give bones of about that length, within the limits. */
static inline uint32_t bones_for(float length, float each, uint32_t least, uint32_t most)
{
    return (uint32_t)clamp(length / each + 0.5f, (float)least, (float)most);
}

#endif
