/* A creature's skeleton, drawn over its picture as if through the skin. */
#ifndef SINEW_FILM_BONE_MARKS_H
#define SINEW_FILM_BONE_MARKS_H

#include "film/camera.h"
#include "film/canvas.h"
#include "film/character.h"

/* As it was last posed. With a font, each limb gets its name. */
void bone_marks_draw(context *ctx, font *face, const character *who, const camera *lens, const image *on);

#endif
