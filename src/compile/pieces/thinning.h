/* At a faceted creature's budget there is no room for every tooth, claw and spike. */
#ifndef SINEW_PIECES_THINNING_H
#define SINEW_PIECES_THINNING_H

#include "base/mesh.h"
#include "compile/model/plan.h"

/* As pieces_allot, but in a faceted style it gives them the fewest sides that suit their size, and takes the least
 * telling off the list until the rest fit the style's share. Eyes stay, at their places in it. */
uint32_t pieces_allot_in_style(context *ctx, const style_spec *style, piece_list *list, const body *on,
                               uint32_t budget);
/* A coarse skin's facets may pass well over or under the form that an eye was set in, so this sets it in them. */
void pieces_set_eyes_in_facets(const style_spec *style, const mesh *facets, piece_list *list);
/* Takes off the list the teeth whose roots a coarse jaw is too thin to hold. */
void pieces_drop_loose_teeth(const style_spec *style, const mesh *closed, piece_list *list);

#endif
