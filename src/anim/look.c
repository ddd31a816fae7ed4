#include "anim/ik.h"

enum { ROUNDS = 3, MOST_LOOKING_BONES = 24 }; /* each round corrects for the head having moved as it turned */
static const float HEAD_SHARE = 1.3f;         /* against each bone of the neck */
/* Degrees: for any head, more for each bone that turns, and at most. A person's two bones give 80 and 49. */
static const vec3 YAW_RANGE = {40, 20, 120}, PITCH_RANGE = {25, 12, 70};
/* It gives up on what is right behind, and so never snaps from one shoulder to the other. */
static const float GIVES_UP_FROM = 0.8f * PI;

static vec2 yaw_and_pitch(vec3 way)
{
    return (vec2){arc_tangent(way.x, way.z), arc_tangent(way.y, v3_length(v3_level(way)))};
}

static float within_range(float angle, vec3 range, uint32_t bone_count)
{
    float most = lesser(range.x + range.y * (float)bone_count, range.z) * DEGREE;
    return clamp(angle, -most, most);
}

static bool is_own_neck(const struct skeleton *of, uint32_t bone, const struct head *head)
{
    for (const struct head *other = of->heads; other < of->heads + of->head_count; other++)
        if (other != head && skeleton_descends(of, other->bone, bone))
            return false;
    return of->bones[bone].kind == BONE_NECK && !skeleton_bears_leg(of, bone);
}

static void turn_head(const struct skeleton *of, struct pose *to, rigid *placed, const struct head *head, vec3 point,
                      float weight)
{
    uint32_t bones[MOST_LOOKING_BONES] = {head->bone}, count = 1; /* from the head down */
    for (; count < MOST_LOOKING_BONES && is_own_neck(of, of->bones[bones[count - 1]].parent, head); count++)
        bones[count] = of->bones[bones[count - 1]].parent;
    const rigid *skull = &placed[head->bone];
    vec2 rest = yaw_and_pitch(quat_rotate(skull->turn, head->forward));
    weight *= smoothstep(PI, GIVES_UP_FROM, fabsf(yaw_and_pitch(v3_sub(point, skull->at)).x));
    for (uint32_t round = 0; round < ROUNDS && weight > 0; round++) {
        vec2 has = yaw_and_pitch(quat_rotate(skull->turn, head->forward)),
             wants = yaw_and_pitch(v3_sub(point, skull->at));
        float yaw = mix(rest.x, within_range(wants.x, YAW_RANGE, count), weight) - has.x;
        float pitch = mix(rest.y, within_range(wants.y, PITCH_RANGE, count), weight) - has.y;
        vec3 side = v3(-cosine(has.x), 0, sine(has.x));
        for (uint32_t i = count; i-- > 0;) {
            float done = i ? (float)(count - i) / ((float)count - 1 + HEAD_SHARE) : 1;
            quat turn = quat_mul(quat_about(AXIS_Y, done * yaw), quat_about(side, done * pitch));
            pose_aim(of, to, placed, bones[i], quat_mul(turn, placed[bones[i]].turn));
        }
        pose_place_after(of, to, bones[count - 1], placed);
    }
}

void ik_look(const struct skeleton *of, struct pose *to, rigid *placed, vec3 point, float weight)
{
    for (uint32_t h = 0; h < of->head_count; h++)
        turn_head(of, to, placed, &of->heads[h], point, weight);
}
