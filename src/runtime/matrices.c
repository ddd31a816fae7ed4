/* A pose's matrices, a column at a time. */
#include "runtime/pose.h"

typedef float column __attribute__((vector_size(16), aligned(4), may_alias));

static inline column along(const column *m, vec3 v)
{
    return m[0] * v.x + m[1] * v.y + m[2] * v.z;
}

void posing_matrices(sinew_pose *pose, bool skin, float *out, uint32_t count)
{
    const sinew_creature *of = pose->of;
    affine carried = affine_from(pose->carriage.turn, pose->carriage.at);
    const column outer[4] = {{carried.x.x, carried.x.y, carried.x.z, 0},
                             {carried.y.x, carried.y.y, carried.y.z, 0},
                             {carried.z.x, carried.z.y, carried.z.z, 0},
                             {carried.origin.x, carried.origin.y, carried.origin.z, 1}};
    /* Added last, so that far out a bone is rounded once and not once for each of its ancestors. */
    const column origin = {pose->origin.x, pose->origin.y, pose->origin.z, 0};
    column *worlds = (column *)(skin ? pose->matrices : out);
    for (size_t b = 0; b < count; b++) {
        const column *parent = of->parents[b] == NONE ? outer : worlds + 4 * (size_t)of->parents[b];
        const transform *own = &pose->locals[b];
        affine local = affine_from(own->rotation, own->translation);
        const column world[4] = {along(parent, local.x) * own->scale.x, along(parent, local.y) * own->scale.y,
                                 along(parent, local.z) * own->scale.z, along(parent, local.origin) + parent[3]};
        worlds[4 * b] = world[0];
        worlds[4 * b + 1] = world[1];
        worlds[4 * b + 2] = world[2];
        worlds[4 * b + 3] = world[3];
        if (!skin)
            continue;
        const float *inverse = of->inverse_binds + 16 * b;
        column *to = (column *)out + 4 * b;
        to[0] = along(world, v3_load(inverse));
        to[1] = along(world, v3_load(inverse + 4));
        to[2] = along(world, v3_load(inverse + 8));
        to[3] = along(world, v3_load(inverse + 12)) + world[3] + origin;
    }
    for (size_t b = 0; !skin && b < count; b++)
        worlds[4 * b + 3] += origin;
}
