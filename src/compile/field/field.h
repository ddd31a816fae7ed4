/* The distance field of a set of shapes: negative inside, and about the distance to the skin near it. */
#ifndef SINEW_FIELD_FIELD_H
#define SINEW_FIELD_FIELD_H

#include "compile/model/shapes.h"

enum { FIELD_BATCH = 512 };

typedef struct field field;

/* Points that lie near each other, and what the field says of them. Lanes past `count` may be overwritten. */
typedef struct field_batch {
    uint32_t count;
    float position[3][FIELD_BATCH];
    float distance[FIELD_BATCH];
    /* Only from field_probe: */
    float normal[3][FIELD_BATCH];
    float crease[FIELD_BATCH]; /* 0 to about 1 where two shapes meet at an angle */
    float owner[FIELD_BATCH];  /* the index of the nearest shape; below 0 if none is near */
} field_batch;

typedef struct field_sample {
    float distance, crease;
    vec3 normal;
    uint32_t owner; /* or NONE */
} field_sample;

/* With `only_part` other than NONE, the field of that part's own shapes alone.
 * Parts that come nearer each other than `gap` away from their sockets have a slot cut between them. */
field *field_compile(context *ctx, const shapes *from, uint32_t only_part, float gap);
field *field_compile_in_scratch(context *ctx, const shapes *from, uint32_t only_part, float gap);

/* These look only at shapes that can matter within the sphere, which must hold the batch's points.
 * Far from the skin the distance keeps its sign but may be too large. */
void field_measure(const field *of, field_batch *batch, vec3 centre, float radius);
void field_probe(const field *of, field_batch *batch, vec3 centre, float radius);
/* False if the sphere surely holds no skin; `inside` then says which side it is on. */
bool field_may_cross(const field *of, vec3 centre, float radius, bool *inside);

/* Any number of points in any order, on the context's threads. Distances are right up to `reach`. */
void field_probe_points(context *ctx, const field *of, const vec3 *points, uint32_t count, float reach,
                        field_sample *out);
field_sample field_probe_near(const field *of, vec3 point, float reach);
static inline field_sample field_probe_point(const field *of, vec3 point)
{
    return field_probe_near(of, point, FAR);
}

/* How far along the unit direction a ray from inside first leaves the skin; below 0 if it starts outside. */
float field_exit(const field *of, vec3 from, vec3 direction, float step_length);

#endif
