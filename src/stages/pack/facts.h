/* What the GLB's extras and the manifest both say. */
#ifndef SINEW_STAGES_PACK_FACTS_H
#define SINEW_STAGES_PACK_FACTS_H

#include "codec/json_writer.h"
#include "stages/pack/pack.h"

/* These write members into an object that is open. */
void facts_of_clip(json_writer *to, const packing *of, const take *clip, bool root_motion);
void facts_of_rig(json_writer *to, const packing *of);

static inline void put_point(json_writer *to, const char *key, vec3 point)
{
    json_put_numbers(to, key, (float[]){point.x, point.y, point.z}, 3);
}

#endif
