/* What the bones alone show: flips, seams, stillness, and keys that differ from the pose function's. */
#include "check/study.h"

typedef struct bone_frame {
    uint32_t frame;
    const quat *turns;
    const float *worlds;
} bone_frame;

static bone_frame frame_of(const shot *seen, size_t lane)
{
    return (bone_frame){seen->frames[lane], seen->poses[lane].pose.turns, seen->poses[lane].worlds};
}

static vec3 joint_at(bone_frame at, size_t bone)
{
    return matrix_load(at.worlds + 16 * bone).origin;
}

/* Rises with the angle between two turns, and costs far less. */
static float turn_gap(quat a, quat b)
{
    quat near = quat_dot(a, b) < 0 ? quat_scale(b, -1) : b;
    return square(a.x - near.x) + square(a.y - near.y) + square(a.z - near.z) + square(a.w - near.w);
}

static peak turn_peak(bone_frame at, uint32_t bone, quat other)
{
    return (peak){quat_angle(at.turns[bone], other) / DEGREE, at.frame, bone, NONE, joint_at(at, bone)};
}

static peak greatest_turn(const asset *of, bone_frame from, bone_frame to)
{
    uint32_t worst = of->joints[0];
    float widest = 0;
    for (uint32_t j = 0; j < of->joint_count; j++) {
        float gap = turn_gap(from.turns[of->joints[j]], to.turns[of->joints[j]]);
        if (gap > widest) {
            widest = gap;
            worst = of->joints[j];
        }
    }
    return turn_peak(to, worst, from.turns[worst]);
}

/* `carried` is a shift of the whole that does not count. */
static peak greatest_shift(const asset *of, bone_frame from, bone_frame to, vec3 carried)
{
    peak worst = {.bone = NONE};
    for (uint32_t j = 0; j < of->joint_count; j++) {
        uint32_t bone = of->joints[j];
        float shift = v3_distance(v3_add(joint_at(from, bone), carried), joint_at(to, bone));
        peak_raise(&worst, (peak){shift, to.frame, bone, NONE, joint_at(to, bone)});
    }
    return worst;
}

static peak greatest_export_error(const study *of, const expected_clip *meant, bone_frame at)
{
    const quat *rotations = meant->rotations + (size_t)at.frame * of->expected->bone_count;
    uint32_t worst = NONE;
    float widest = -1;
    for (uint32_t b = 0; b < of->expected->bone_count; b++) {
        float gap = of->found_bones[b] == NONE ? -1 : turn_gap(at.turns[of->found_bones[b]], rotations[b]);
        if (gap > widest) {
            widest = gap;
            worst = b;
        }
    }
    return worst == NONE ? (peak){.bone = NONE} : turn_peak(at, of->found_bones[worst], rotations[worst]);
}

static void measure_seam(const study *of, const played_clip *clip, bone_frame first, bone_frame last, tally *into)
{
    uint32_t root = clip->own->root_motion ? skeleton_find_bone(&of->subject.asset->rig, "Root") : NONE;
    vec3 carried = root == NONE ? v3(0, 0, 0) : v3_sub(joint_at(last, root), joint_at(first, root));
    into->peaks[MEASURE_SEAM_TURN] = greatest_turn(of->subject.asset, first, last);
    into->peaks[MEASURE_SEAM_SHIFT] = greatest_shift(of->subject.asset, first, last, carried);
}

void bones_measure(context *ctx, const study *of, const shot *seen, tally *into)
{
    const played_clip *clip = seen->clip;
    const expected_clip *meant = clip->expected;
    sampled_pose opening = sampled_pose_make(ctx, &of->subject.asset->rig);
    sample_asset(of->subject.asset, clip->own, clip->own->start, &opening);
    bone_frame first = {0, opening.pose.turns, opening.worlds};
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
        bone_frame now = frame_of(seen, lane);
        if (lane)
            peak_raise(&into->peaks[MEASURE_STEP], greatest_turn(of->subject.asset, frame_of(seen, lane - 1), now));
        peak_raise(&into->peaks[MEASURE_SWING], greatest_turn(of->subject.asset, first, now));
        peak_raise(&into->peaks[MEASURE_REACH], greatest_shift(of->subject.asset, first, now, v3(0, 0, 0)));
        if (meant && meant->rotations && meant->frame_count == clip->last_frame + 1)
            peak_raise(&into->peaks[MEASURE_EXPORT], greatest_export_error(of, meant, now));
        if (now.frame == clip->last_frame) {
            measure_seam(of, clip, first, now, into);
            break;
        }
    }
}
