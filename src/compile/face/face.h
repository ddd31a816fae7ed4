/* Puts a face on its bones. This comes after the weights are eased and the clips are solved, since the face moves too
 * little to matter to either. */
#ifndef SINEW_FACE_FACE_H
#define SINEW_FACE_FACE_H

#include "compile/model/overlay.h"
#include "compile/model/plan.h"

/* The skin's weights with the brows, lips and nostrils in them. */
const weights *face_weigh(context *ctx, const plan *of, const piece_list *pieces, const skin *on, const weights *bound);
/* Gives each seated eye to its bone. */
void face_weigh_eyes(const plan *of, piece_meshes *pieces);
/* The weights of a seated eye, with `carrier` in the skull's place unless it is NONE. */
weights face_weights_in_eye(const plan *of, const eye_plan *eye, const piece_meshes *pieces, uint32_t carrier);

/* How finely the lids are made: the segments from corner to corner, or 0 where `room` triangles allow no lids. */
uint32_t lids_segments(const plan *of, uint32_t budget, uint32_t room);
uint32_t lids_triangles(const plan *of, uint32_t segments);
/* Two shells round each eye, which take their paint from the skin near it. */
void lids_add(context *ctx, const plan *of, uint32_t segments, const look *painted, const piece_meshes *pieces,
              overlays *to);

#endif
