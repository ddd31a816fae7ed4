/* The ragdoll's capsules in a pose, and lines through them. */
#include "runtime/pose.h"

void posing_capsule(const sinew_pose *pose, uint32_t bone, vec3 *from, vec3 *to)
{
    rigid placed = posing_bone_place(pose, bone);
    *from = posing_squashed(pose, rigid_point(placed, v3_load(pose->of->bones[bone].from)), false);
    *to = posing_squashed(pose, rigid_point(placed, v3_load(pose->of->bones[bone].to)), false);
}

/* How far along `way` a line from `start` first comes within `radius` of the origin, or FAR. */
static float entry(vec3 start, vec3 way, float radius)
{
    float pace = v3_dot(way, way);
    if (v3_length(start) <= radius)
        return 0;
    if (pace < 1e-12f)
        return FAR;
    float nearest = -v3_dot(start, way) / pace,
          spare = square(radius) - square(v3_length(v3_step(start, way, nearest)));
    return nearest < 0 || spare < 0 ? FAR : nearest - sqrtf(spare / pace);
}

static float capsule_entry(const sinew_bone *of, vec3 start, vec3 way)
{
    vec3 from = v3_load(of->from), to = v3_load(of->to), axis = v3_unit(v3_sub(to, from)), off = v3_sub(start, from);
    float first = lesser(entry(off, way, of->radius), entry(v3_sub(start, to), way, of->radius));
    float side = entry(v3_across(off, axis), v3_across(way, axis), of->radius);
    float along = side < first ? v3_dot(v3_step(off, way, side), axis) : -1;
    return along >= 0 && along <= v3_distance(from, to) ? side : first;
}

uint32_t posing_hit(sinew_pose *pose, vec3 from, vec3 to, vec3 *point)
{
    from = posing_squashed(pose, from, true);
    to = posing_squashed(pose, to, true);
    vec3 way = v3_unit(v3_sub(to, from));
    float nearest = v3_distance(from, to);
    uint32_t hit = NONE;
    posing_place_bones(pose, pose->carriage);
    for (uint32_t b = 0; b < pose->of->rig.bone_count; b++) {
        const sinew_bone *each = &pose->of->bones[b];
        if (each->radius <= 0)
            continue;
        float distance = capsule_entry(each, rigid_local(pose->placed[b], from),
                                       quat_rotate(quat_inverse(pose->placed[b].turn), way));
        if (distance < nearest || (distance == nearest && hit == NONE)) {
            nearest = distance;
            hit = b;
        }
    }
    *point = posing_squashed(pose, v3_step(from, way, nearest), false);
    return hit;
}
