#include "compile/motion/bow.h"

enum { ROUNDS = 3 };
static const float DEEPEST = 48 * DEGREE;   /* under the level: a neck that points lower looks broken */
static const float MOST_BEND = 24 * DEGREE; /* of one joint, in a round */
static const float FEEDING_PITCH = 48 * DEGREE, RESTING_PITCH = 6 * DEGREE;

static float slope_of(vec3 way)
{
    return arc_tangent(way.y, v3_length(v3_level(way)));
}

/* Tips a bone down, about the level axis across `way`. */
static void tip_down(const body *of, const rigid *placed, uint32_t b, vec3 way, float angle, pose *to)
{
    vec3 across = v3_cross(AXIS_Y, v3_unit_or(v3_level(way), AXIS_Z));
    to->turns[b] =
        quat_mul(quat_about(quat_rotate(quat_inverse(placed[of->bones[b].parent].turn), across), angle), to->turns[b]);
}

static void bow_neck(const body *of, uint32_t skull, rigid *placed, pose *to)
{
    uint32_t root = skull, joints = 0;
    for (; of->bones[of->bones[root].parent].kind == BONE_NECK; joints++)
        root = of->bones[root].parent;
    if (!joints)
        return;
    vec3 neck = v3_sub(placed[skull].at, placed[root].at),
         ahead = quat_rotate(placed[of->bones[root].parent].turn, AXIS_Z);
    const quat carried = placed[skull].turn;
    float height = mix(1.8f, 1, to->lie) * bone_girth(&of->bones[skull]) - placed[root].at.y;
    float lowest = greater(PI / 2 - arc_cosine(clamp(height / v3_length(neck), -1, 1)), -DEEPEST);
    float wanted = mix(slope_of(neck), lesser(lowest, slope_of(neck)), to->bow);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        neck = v3_sub(placed[skull].at, placed[root].at);
        /* The joints nearest the chest move the head most, and bend most. */
        float each = lesser(2 * (slope_of(neck) - wanted) / (float)(joints + 1), MOST_BEND), share = 0;
        for (uint32_t b = skull; b != root;) {
            b = of->bones[b].parent;
            share += 1 / (float)joints;
            tip_down(of, placed, b, v3_step(neck, ahead, 0.3f * v3_length(neck)), each * share, to);
        }
        pose_place(of, to, placed);
    }
    /* The head is turned back, as far as it goes, to look where it did and then down. */
    vec3 facing = quat_rotate(carried, AXIS_Z);
    float pitch = to->bow * (slope_of(facing) + mix(FEEDING_PITCH, RESTING_PITCH, to->lie));
    quat aimed = quat_mul(quat_inverse(placed[of->bones[skull].parent].turn),
                          quat_mul(quat_about(v3_cross(AXIS_Y, v3_unit_or(v3_level(facing), AXIS_Z)), pitch), carried));
    to->turns[skull] =
        quat_slerp(to->turns[skull], aimed, lesser(DEEPEST / (quat_angle(to->turns[skull], aimed) + 1e-6f), 1));
    pose_place(of, to, placed);
}

void bow_necks(const body *of, rigid *placed, pose *to)
{
    for (uint32_t h = 0; h < of->head_count; h++)
        bow_neck(of, of->heads[h].bone, placed, to);
}
