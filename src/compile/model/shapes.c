#include "compile/model/shapes.h"

bounds shape_bounds(const shape *of)
{
    const affine *frame = &of->frame;
    vec3 x = v3_scale(frame->x, of->radii.x), y = v3_scale(frame->y, of->radii.y), z = v3_scale(frame->z, of->radii.z);
    vec3 half = v3(v3_length(v3(x.x, y.x, z.x)), v3_length(v3(x.y, y.y, z.y)), v3_length(v3(x.z, y.z, z.z)));
    if (of->rounding > 0)
        half = v3(fabsf(x.x) + fabsf(y.x) + fabsf(z.x), fabsf(x.y) + fabsf(y.y) + fabsf(z.y),
                  fabsf(x.z) + fabsf(y.z) + fabsf(z.z));
    bounds box = {v3_sub(frame->origin, half), v3_add(frame->origin, half)};
    return bounds_with(bounds_with(box, v3_step(shape_end(of), half, -of->taper)),
                       v3_step(shape_end(of), half, of->taper));
}
