/* The cases of marching cubes (Lorensen and Cline, 1987), found by walking each face instead of from a table.
 * Inside corners that meet only across a face's diagonal stay apart, the same way from both sides of the face,
 * so the surface is always closed and manifold. */
#ifndef SINEW_GEOM_CUBES_H
#define SINEW_GEOM_CUBES_H

#include <stdbool.h>
#include <stdint.h>

/* Corner k stands at (k & 1, k >> 1 & 1, k >> 2). An edge is 3 times its lower corner plus its axis. */
typedef struct cube_loop {
    uint8_t count;
    bool needs_centre; /* it crosses a face twice, so a fan from one of its own points could lie in that face */
    uint8_t edges[12]; /* anticlockwise from outside */
} cube_loop;

typedef struct cube_case {
    uint8_t loop_count;
    cube_loop loops[4];
} cube_case;

/* Bit k of `inside` is set if corner k is. */
cube_case cube_case_of(uint32_t inside);

#endif
