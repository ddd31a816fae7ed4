#include "compile/model/strain_kernel.h"
#include "anim/skin_lanes.h"

void KERNEL(strain_skin)(const bone_poses *bones, const weights *bound, vec3 point, point_poses *out)
{
    for (uint32_t i = 0; i < STRAIN_POSES; i += LANES) {
        lanes3 moved = skin_lanes((const float *)bones + i, STRAIN_POSES, bound, point);
        LANES3_STORE(out->rows, i, moved);
    }
}

float KERNEL(strain_stretch)(const vec3 before[3], const point_poses *const after[3], float *each)
{
    vec3 u = v3_sub(before[1], before[0]), v = v3_sub(before[2], before[0]);
    float uu = v3_dot(u, u), uv = v3_dot(u, v), vv = v3_dot(v, v), per = 1 / greater(uu * vv - uv * uv, 1e-30f);
    lanes worst = lanes_of(0);
    for (uint32_t i = 0; i < STRAIN_POSES; i += LANES) {
        lanes3 first = LANES3_LOAD(after[0]->rows, i);
        lanes3 p = lanes3_sub(LANES3_LOAD(after[1]->rows, i), first),
               q = lanes3_sub(LANES3_LOAD(after[2]->rows, i), first);
        lanes pp = lanes3_dot(p, p), pq = lanes3_dot(p, q), qq = lanes3_dot(q, q);
        lanes mean = (vv * pp - 2 * uv * pq + uu * qq) * (per / 2);
        lanes stretch = mean + lanes_sqrt(lanes_above(mean * mean - (pp * qq - pq * pq) * per, 0));
        lanes_store(each + i, stretch);
        worst = lanes_max(worst, stretch);
    }
    return lanes_most(worst);
}
