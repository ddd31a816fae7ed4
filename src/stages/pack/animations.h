#ifndef SINEW_STAGES_PACK_ANIMATIONS_H
#define SINEW_STAGES_PACK_ANIMATIONS_H

#include "stages/pack/glb_writer.h"
#include "stages/pack/pack.h"

/* A bone's place against its parent, in metres. */
vec3 animations_local_place(const packing *of, uint32_t b, vec3 shift);
/* Keys what the pose function gave, frame for frame. A bone's node has the bone's own index. */
void animations_put(glb_writer *to, const packing *of, bool root_motion);

#endif
