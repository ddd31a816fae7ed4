/* Lathes spikes, claws, teeth and eyes, and seats them in the skin. */
#ifndef SINEW_PIECES_PIECES_H
#define SINEW_PIECES_PIECES_H

#include "compile/model/plan.h"
#include "compile/model/skin.h"
#include "compile/model/take.h"

/* Chooses how many sides each piece gets, and gives the triangles that they will take. */
uint32_t pieces_allot(piece_list *list, const body *on, uint32_t budget);

typedef struct bound_skin {
    const body *body;
    const skin *skin;
    const weights *weights;
} bound_skin;

/* A piece with no bone takes the weights of the skin where it stands. Its weights and all that is seen of it are
 * settled against the body's `range` of motion. The takes change only a hidden root that one of them would bare. */
piece_meshes pieces_make(context *ctx, const piece_list *list, const bound_skin *on, const take *range,
                         const take *takes, uint32_t take_count);
/* Takes out the marked pieces, with a warning, but for eyes and those whose file names their bone. Gives how many. */
uint32_t pieces_leave_out(context *ctx, const piece_list *list, const bool *marked, piece_meshes *from);

#endif
