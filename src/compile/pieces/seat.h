/* Roots one piece so that it stays in the skin however the body moves. */
#ifndef SINEW_PIECES_SEAT_H
#define SINEW_PIECES_SEAT_H

#include "compile/pieces/pieces.h"

typedef struct moving_skin {
    const bound_skin *on;
    const affine *bind;     /* to the pose that the file is saved in, with mouths ajar; roots are judged there */
    const affine *gaping;   /* the same with mouths wide open */
    const affine *matrices; /* bone_count for each pose */
    uint32_t pose_count;
    float *corners[3], *slack; /* of each triangle: its first corner, and how far past that it may reach, squared */
} moving_skin;

/* Fills in `corners` and `slack`, in scratch memory. */
void seat_survey(context *ctx, moving_skin *work);

/* Gives the piece's weights. Changes its root, and at need its length, lean and place, by the least that keeps it in
 * through the range of motion; then only its root, if a clip goes further and would bare it. A piece that no root will
 * hold is left with no sides. */
weights seat_piece(context *ctx, const moving_skin *work, const moving_skin *in_clips, piece *of);

#endif
