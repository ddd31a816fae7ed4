/* What the bones alone show: flips, seams, stillness, and keys that differ from the pose function's. */
#include "stages/check/study.h"

typedef struct bone_frame {
    uint32_t frame;
    const transform *locals;
    const affine *worlds;
} bone_frame;

static bone_frame frame_of(const study *of, const shot *seen, size_t lane)
{
    size_t nodes = of->subject.scene->node_count;
    return (bone_frame){seen->frames[lane], seen->locals + lane * nodes, seen->worlds + lane * nodes};
}

/* Rises with the angle between two turns, and costs far less. */
static float turn_gap(quat a, quat b)
{
    quat near = quat_dot(a, b) < 0 ? quat_scale(b, -1) : b;
    return square(a.x - near.x) + square(a.y - near.y) + square(a.z - near.z) + square(a.w - near.w);
}

static peak turn_peak(bone_frame at, uint32_t node, quat other)
{
    return (peak){quat_angle(at.locals[node].rotation, other) / DEGREE, at.frame, node, NONE, at.worlds[node].origin};
}

static peak greatest_turn(const subject *of, bone_frame from, bone_frame to)
{
    uint32_t worst = of->joints[0];
    float widest = 0;
    for (uint32_t j = 0; j < of->joint_count; j++) {
        float gap = turn_gap(from.locals[of->joints[j]].rotation, to.locals[of->joints[j]].rotation);
        if (gap > widest) {
            widest = gap;
            worst = of->joints[j];
        }
    }
    return turn_peak(to, worst, from.locals[worst].rotation);
}

/* `carried` is a shift of the whole that does not count. */
static peak greatest_shift(const subject *of, bone_frame from, bone_frame to, vec3 carried)
{
    peak worst = {.node = NONE};
    for (uint32_t j = 0; j < of->joint_count; j++) {
        uint32_t node = of->joints[j];
        float shift = v3_distance(v3_add(from.worlds[node].origin, carried), to.worlds[node].origin);
        peak_raise(&worst, (peak){shift, to.frame, node, NONE, to.worlds[node].origin});
    }
    return worst;
}

static peak greatest_export_error(const study *of, const expected_clip *meant, bone_frame at)
{
    const quat *rotations = meant->rotations + (size_t)at.frame * of->expected->bone_count;
    uint32_t worst = NONE;
    float widest = -1;
    for (uint32_t b = 0; b < of->expected->bone_count; b++) {
        float gap = of->bone_nodes[b] == NONE ? -1 : turn_gap(at.locals[of->bone_nodes[b]].rotation, rotations[b]);
        if (gap > widest) {
            widest = gap;
            worst = b;
        }
    }
    return worst == NONE ? (peak){.node = NONE} : turn_peak(at, of->bone_nodes[worst], rotations[worst]);
}

static bone_frame opening_frame(context *ctx, const scene *of, const scene_animation *animation)
{
    transform *locals = TEMP(ctx, transform, of->node_count);
    affine *worlds = TEMP(ctx, affine, of->node_count);
    scene_sample(of, animation, animation->start, locals);
    scene_place(of, locals, worlds);
    return (bone_frame){0, locals, worlds};
}

static void measure_seam(const study *of, const played_clip *clip, bone_frame first, bone_frame last, tally *into)
{
    uint32_t root = clip->has_root_motion ? scene_find_node(of->subject.scene, "Root") : NONE;
    vec3 carried = root == NONE ? v3(0, 0, 0) : v3_sub(last.worlds[root].origin, first.worlds[root].origin);
    into->peaks[MEASURE_SEAM_TURN] = greatest_turn(&of->subject, first, last);
    into->peaks[MEASURE_SEAM_SHIFT] = greatest_shift(&of->subject, first, last, carried);
}

void bones_measure(context *ctx, const study *of, const shot *seen, tally *into)
{
    const played_clip *clip = seen->clip;
    const expected_clip *meant = clip->expected;
    bone_frame first = opening_frame(ctx, of->subject.scene, clip->animation);
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
        bone_frame now = frame_of(of, seen, lane);
        if (lane)
            peak_raise(&into->peaks[MEASURE_STEP], greatest_turn(&of->subject, frame_of(of, seen, lane - 1), now));
        peak_raise(&into->peaks[MEASURE_SWING], greatest_turn(&of->subject, first, now));
        peak_raise(&into->peaks[MEASURE_REACH], greatest_shift(&of->subject, first, now, v3(0, 0, 0)));
        if (meant && meant->rotations && meant->frame_count == clip->last_frame + 1)
            peak_raise(&into->peaks[MEASURE_EXPORT], greatest_export_error(of, meant, now));
        if (now.frame == clip->last_frame) {
            measure_seam(of, clip, first, now, into);
            break;
        }
    }
}
