/* Bending one limb to a point, and where its sole is. */
#include "runtime/pose.h"

static const float STRAIGHTEST = 4 * DEGREE, MOST_BENT = 155 * DEGREE;

/* How much more each joint below the first can bend about its hinge, either way. */
typedef struct leeway {
    float least[MOST_SEGMENTS], most[MOST_SEGMENTS];
    float widest_least, widest_most;
} leeway;

static void find_leeway(const sinew_pose *pose, const creature_limb *limb, leeway *out)
{
    *out = (leeway){.widest_least = 0};
    for (uint32_t i = 1; i < limb->segment_count; i++) {
        vec3 above = quat_rotate(quat_inverse(pose->locals[limb->segments[i]].rotation), AXIS_Y);
        float bent = arc_tangent(-above.z, above.y);
        bent += bent < -PI / 2 ? 2 * PI : 0;
        out->least[i] = lesser(STRAIGHTEST - bent, 0);
        out->most[i] = greater(MOST_BENT - bent, 0);
        out->widest_least = lesser(out->widest_least, out->least[i]);
        out->widest_most = greater(out->widest_most, out->most[i]);
    }
}

static quat joint_when_bent(const sinew_pose *pose, const creature_limb *limb, const leeway *room, uint32_t i,
                            float more)
{
    return quat_mul(pose->locals[limb->segments[i]].rotation,
                    quat_about(AXIS_X, clamp(more, room->least[i], room->most[i])));
}

/* From the limb's root to its last long bone's end, in its first bone's axes, were every joint bent by `more`. */
static vec3 span_when_bent(const sinew_pose *pose, const creature_limb *limb, const leeway *room, float more)
{
    uint32_t last = limb->segment_count - 1;
    vec3 span = limb->end != NONE ? pose->locals[limb->end].translation
                                  : v3(0, pose->of->bones[limb->segments[last]].length, 0);
    for (uint32_t i = last; i > 0; i--)
        span = v3_add(pose->locals[limb->segments[i]].translation,
                      quat_rotate(joint_when_bent(pose, limb, room, i, more), span));
    return span;
}

float limb_longest_span(const sinew_pose *pose, const creature_limb *limb)
{
    leeway room;
    find_leeway(pose, limb, &room);
    return v3_length(span_when_bent(pose, limb, &room, room.widest_least));
}

void limb_reach(sinew_pose *pose, const creature_limb *limb, vec3 target)
{
    leeway room;
    find_leeway(pose, limb, &room);
    rigid root = pose->placed[limb->segments[0]];
    vec3 wanted = v3_sub(target, root.at), before = span_when_bent(pose, limb, &room, 0);
    float distance = v3_length(wanted);
    bool folds = v3_length(before) > distance;
    float low = folds ? 0 : room.widest_least, high = folds ? room.widest_most : 0;
    for (int halving = 0; halving < 15; halving++) {
        float middle = (low + high) / 2;
        *(v3_length(span_when_bent(pose, limb, &room, middle)) > distance ? &low : &high) = middle;
    }
    float more = (low + high) / 2;
    vec3 after = v3_unit(span_when_bent(pose, limb, &room, more)), line = quat_rotate(root.turn, v3_unit(before));
    for (uint32_t i = 1; i < limb->segment_count; i++)
        pose->locals[limb->segments[i]].rotation = joint_when_bent(pose, limb, &room, i, more);
    /* It folds along the line that it already has and then swings, which keeps the plane of the knee. */
    quat folded = quat_mul(root.turn, quat_between(after, v3_unit(before)));
    posing_aim(pose, limb->segments[0], quat_mul(quat_between(line, v3_unit_or(wanted, line)), folded));
    posing_place_limb(pose, limb);
}

void limb_sole(const sinew_pose *pose, const creature_limb *leg, vec3 *points)
{
    rigid foot = pose->placed[leg->end];
    for (uint32_t i = 0; i < leg->sole_count; i++) {
        const sole_point *each = &leg->sole[i];
        points[i] = v3(0, 0, 0);
        for (uint32_t k = 0; k < 4 && each->weights[k] > 0; k++) {
            vec3 spot = each->bones[k] == leg->end
                            ? each->places[k]
                            : rigid_local(foot, rigid_point(pose->placed[each->bones[k]], each->places[k]));
            points[i] = v3_step(points[i], spot, each->weights[k]);
        }
    }
}

float limb_clearance(const creature_limb *leg, const vec3 *sole, rigid foot, const land *over)
{
    vec3 up = quat_rotate(quat_inverse(foot.turn), v3(-over->slope.x, 1, -over->slope.z));
    float lowest = FAR;
    for (uint32_t i = 0; i < leg->sole_count; i++)
        lowest = lesser(lowest, v3_dot(sole[i], up));
    return lowest + foot.at.y - land_height(over, foot.at);
}

float limb_easy_span(const sinew_pose *pose, const creature_limb *leg)
{
    return greater(0.985f * leg->longest, v3_distance(pose->placed[leg->segments[0]].at, pose->placed[leg->end].at));
}

float limb_needed_drop(const sinew_pose *pose, const creature_limb *leg, vec3 ankle)
{
    vec3 span = v3_sub(ankle, pose->placed[leg->segments[0]].at);
    float spare = square(limb_easy_span(pose, leg)) - square(span.x) - square(span.z);
    return spare > 0 ? -span.y - sqrtf(spare) : greater(-span.y, 0) + sqrtf(-spare);
}
