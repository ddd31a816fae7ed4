/* Where on the skin each layer lies, vertex by vertex. */
#ifndef SINEW_PAINT_MASKS_H
#define SINEW_PAINT_MASKS_H

#include "compile/paint/lie.h"
#include "compile/paint/paint.h"

typedef struct masking masking;

/* In scratch memory. Fails if a layer names a part that there is not. */
const masking *masks_prepare(context *ctx, const paint_subject *of, const palette *paints, const course *courses,
                             const vec3 *normals);
/* Sets the dent, and a mask for each coat. What is finer than the triangles, in hollows and hems, is left to the
 * kernel. */
void masks_of_vertex(const masking *work, uint32_t v, traits *to);
/* True if one of the layer's parts is a bone or a limb. */
bool masks_name_bones(const body *of, const layer_spec *layer);

#endif
