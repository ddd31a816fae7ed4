#ifndef SINEW_PIECES_LATHE_H
#define SINEW_PIECES_LATHE_H

#include "compile/pieces/profile.h"

enum { MOST_LATHE_POINTS = MOST_RINGS * MOST_SIDES + 1 };

uint32_t lathe_vertex_count(const piece *of);
uint32_t lathe_triangle_count(const piece *of);
/* The vertices that may lie under the skin, starting with the rearmost ring. Gives their count. */
uint32_t lathe_points(const piece *of, vec3 points[MOST_LATHE_POINTS]);
/* Appends the piece. Its root is left open, since the skin hides it. */
void lathe_add(piece_meshes *to, const piece *of);

#endif
