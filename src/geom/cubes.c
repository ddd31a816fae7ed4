#include "geom/cubes.h"

enum { EDGE_CODES = 24, NO_EDGE = 0xff };

static uint8_t edge_between(uint32_t a, uint32_t b)
{
    return (uint8_t)(3 * (a & b) + ((a ^ b) >> 1));
}

/* Going anticlockwise round a face, the outline runs from where we step inside to where we next step out. */
static void link_face(uint32_t inside, uint32_t face, uint8_t *next, uint8_t *faces)
{
    uint32_t axis = face / 2, base = face % 2 << axis;
    uint32_t u = 1U << (axis + 2 - face % 2) % 3, v = 1U << (axis + 1 + face % 2) % 3;
    const uint32_t corners[4] = {base, base | u, base | u | v, base | v};
    for (uint32_t k = 0; k < 4; k++) {
        if (inside >> corners[k] & 1 || !(inside >> corners[(k + 1) % 4] & 1))
            continue;
        uint32_t last = k + 1;
        while (inside >> corners[(last + 1) % 4] & 1)
            last++;
        uint8_t entry = edge_between(corners[k], corners[(k + 1) % 4]);
        next[entry] = edge_between(corners[last % 4], corners[(last + 1) % 4]);
        faces[entry] = (uint8_t)(1U << face);
    }
}

cube_case cube_case_of(uint32_t inside)
{
    uint8_t next[EDGE_CODES], faces[EDGE_CODES] = {0};
    for (uint32_t i = 0; i < EDGE_CODES; i++)
        next[i] = NO_EDGE;
    for (uint32_t face = 0; face < 6; face++)
        link_face(inside, face, next, faces);
    cube_case made = {0};
    for (uint32_t first = 0; first < EDGE_CODES; first++) {
        if (next[first] == NO_EDGE)
            continue;
        cube_loop *loop = &made.loops[made.loop_count++];
        for (uint32_t edge = first, crossed = 0; next[edge] != NO_EDGE;) {
            uint32_t after = next[edge];
            loop->edges[loop->count++] = (uint8_t)edge;
            loop->needs_centre |= (crossed & faces[edge]) != 0;
            crossed |= faces[edge];
            next[edge] = NO_EDGE;
            edge = after;
        }
    }
    return made;
}
