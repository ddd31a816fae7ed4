#ifndef SINEW_STAGES_PACK_MATERIALS_H
#define SINEW_STAGES_PACK_MATERIALS_H

#include "stages/pack/glb_writer.h"
#include "stages/pack/pack.h"

/* Writes the materials, textures and images. The skin's material is the first, and any membrane's the second. */
void materials_put(glb_writer *to, const packing *of);

#endif
