/* The mesh of a piece that has a profile: a beam of rings, and the tines that branch off it. */
#ifndef SINEW_PIECES_PROFILE_H
#define SINEW_PIECES_PROFILE_H

#include "compile/model/plan.h"
#include "compile/model/skin.h"

enum { MOST_SIDES = 16, MOST_RINGS = 28 };

uint32_t profile_vertex_count(const piece *of);
uint32_t profile_triangle_count(const piece *of);
/* The beam's vertices, from the root's ring to the tip: at most MOST_RINGS * MOST_SIDES + 1. Gives their count. */
uint32_t profile_points(const piece *of, vec3 *points);
void profile_add(piece_meshes *to, const piece *of);

#endif
