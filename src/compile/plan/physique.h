/* What the words under `anatomy` do to bones, flesh and faces. At their defaults, all is as the file wrote it. */
#ifndef SINEW_PLAN_PHYSIQUE_H
#define SINEW_PLAN_PHYSIQUE_H

#include "compile/model/plan.h"

#define AGE_STOOP 0.55f /* of the deepest stoop, at the greatest age */

static inline float physique_youth(const anatomy_spec *of)
{
    return greater(-of->age, 0);
}
static inline float physique_years(const anatomy_spec *of)
{
    return greater(of->age, 0);
}
/* The posture, with the stoop that age adds. */
static inline float physique_pride(const anatomy_spec *of)
{
    return clamp(of->posture - AGE_STOOP * physique_years(of), -1, 1);
}

typedef struct tissue_response {
    float growth;   /* on a shape's size; 0 leaves it out */
    float relief;   /* on a relief's height; 0 leaves it out */
    float softness; /* on its blend */
    float sag;      /* how far it sinks, in its own least radius */
} tissue_response;

tissue_response physique_tissue(const anatomy_spec *of, tissue kind);
/* Factors on a bone's length, and on the radius of its own capsule a share of the way down its limb. */
float physique_length(const anatomy_spec *of, bone_kind kind);
float physique_girth(const anatomy_spec *of, bone_kind kind, float down_limb);
/* The head with the proportions of its age. */
const head_spec *physique_head(context *ctx, const anatomy_spec *of, const head_spec *written);
/* A seeded share of `most`, with opposite signs on the two sides; 0 on the midline and without asymmetry. */
float physique_skew(const spec *creature, const char *name, float side, float most);

#endif
