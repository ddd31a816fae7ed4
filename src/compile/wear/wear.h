/* Fits belts, straps, cloths and armour to a skin, as part of the mesh `gear`. */
#ifndef SINEW_WEAR_WEAR_H
#define SINEW_WEAR_WEAR_H

#include "compile/model/gear.h"
#include "compile/model/plan.h"
#include "compile/model/take.h"

/* NULL for a creature that wears nothing, which every call here accepts. */
typedef struct outfit outfit;

/* Finds where each thing goes and how fine it may be, and adds the bones that cloth hangs from. Warns of what the body
 * has no place for. */
outfit *wear_plan(context *ctx, const spec *creature, plan *on);
/* The most that it will have. */
uint32_t wear_triangles(const outfit *of);
/* Makes the meshes. Gives `held` and all that is worn but loose cloth, for motion to keep out of the floor. */
gear wear_fit(context *ctx, outfit *of, const skin *on, const weights *bound, const gear *held);
/* Hangs the cloth in each frame: outside the thighs, and over the floor. It moves no other bone. */
void wear_drape(context *ctx, const outfit *of, const take *takes, uint32_t count);
/* `masks` has a row for each entry of the fur, with a value for each vertex of the closed skin. */
void wear_clear_fur(context *ctx, const outfit *of, float *masks);
void wear_add_to(context *ctx, const outfit *of, overlays *to);

#endif
