/* Where a leg's sole is, and how far the leg reaches. */
#include "runtime/pose.h"

static const float EASY_SPAN = 0.985f; /* of the longest */

void leg_sole(const sinew_pose *pose, const creature_leg *leg, vec3 *points)
{
    rigid foot = pose->placed[leg->chain.end];
    for (uint32_t i = 0; i < leg->sole_count; i++) {
        const skin_vertex *each = &leg->sole[i];
        points[i] = v3(0, 0, 0);
        for (uint32_t k = 0; k < 4 && each->weights[k] > 0; k++) {
            vec3 spot = each->bones[k] == leg->chain.end
                            ? each->places[k]
                            : rigid_local(foot, rigid_point(pose->placed[each->bones[k]], each->places[k]));
            points[i] = v3_step(points[i], spot, each->weights[k]);
        }
    }
}

float leg_clearance(const creature_leg *leg, const vec3 *sole, rigid foot, const land *over)
{
    vec3 up = quat_rotate(quat_inverse(foot.turn), v3(-over->slope.x, 1, -over->slope.z));
    float lowest = FAR;
    for (uint32_t i = 0; i < leg->sole_count; i++)
        lowest = lesser(lowest, v3_dot(sole[i], up));
    return lowest + foot.at.y - land_height(over, foot.at);
}

float leg_easy_span(const sinew_pose *pose, const creature_leg *leg)
{
    return greater(EASY_SPAN * leg->longest,
                   v3_distance(pose->placed[leg->chain.segments[0]].at, pose->placed[leg->chain.end].at));
}

float leg_needed_drop(const sinew_pose *pose, const creature_leg *leg, vec3 ankle)
{
    vec3 span = v3_sub(ankle, pose->placed[leg->chain.segments[0]].at);
    float spare = square(leg_easy_span(pose, leg)) - square(span.x) - square(span.z);
    return spare > 0 ? -span.y - sqrtf(spare) : greater(-span.y, 0) + sqrtf(-spare);
}
