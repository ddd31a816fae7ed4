/* What the plan and the fur stage must agree on. */
#ifndef SINEW_MODEL_FUR_MEASURES_H
#define SINEW_MODEL_FUR_MEASURES_H

#include "compile/model/plan.h"

/* A head's first shape. */
const shape *plan_skull(const plan *of, uint32_t head_bone);
/* The trunk's greatest radius, or a lone head's. */
float plan_trunk_radius(const plan *of);
/* In the file's own lengths. */
float fur_length(const plan *in, const fur_spec *of);
/* True if some of the entry may grow on the bone, going by its limb and its parts alone. */
bool fur_may_grow_on(const plan *in, const fur_spec *of, uint32_t b);

#endif
