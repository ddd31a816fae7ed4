/* A character's head and jaws. */
#ifndef SINEW_FILM_FACE_H
#define SINEW_FILM_FACE_H

#include "film/character.h"

/* Sets `head_bone`, `opens_jaw` and `named_jaws`, and disturbs the pose. */
void face_find(context *ctx, character *who);

/* Gives the points of the head as last posed, or of the top of the body if it has none, and how many. `into` has room
 * for every vertex. */
uint32_t face_points(context *ctx, const character *who, vec3 *into);

#endif
