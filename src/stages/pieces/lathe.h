#ifndef SINEW_STAGES_PIECES_LATHE_H
#define SINEW_STAGES_PIECES_LATHE_H

#include "model/plan.h"
#include "model/skin.h"

enum { MOST_SIDES = 16 };

uint32_t lathe_vertex_count(const piece *of);
uint32_t lathe_triangle_count(const piece *of);
/* A corner of the ring that lies under the skin. */
vec3 lathe_root_point(const piece *of, uint32_t side);
/* Appends the piece. Its root is left open, since the skin hides it. */
void lathe_add(piece_meshes *to, const piece *of);

#endif
