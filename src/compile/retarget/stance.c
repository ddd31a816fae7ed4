#include "compile/retarget/stance.h"

#include "base/sort.h"

static vec3 between_ankles(const anatomy *rig, const joint_pose *shot)
{
    return pose_between(shot, anatomy_joints(rig, LEGS, LEFT).end, anatomy_joints(rig, LEGS, RIGHT).end);
}

static vec3 up_the_body(const anatomy *rig, const joint_pose *shot)
{
    return v3_unit(v3_sub(anatomy_middle(rig, shot, ARMS), between_ankles(rig, shot)));
}

static vec3 leftward(const anatomy *rig, const joint_pose *shot)
{
    return v3_unit(v3_add(anatomy_leftward(rig, shot, LEGS), anatomy_leftward(rig, shot, ARMS)));
}

/* Whether both sides mirror each other and the legs are stretched out. */
static bool is_even(const anatomy *rig, const joint_pose *shot)
{
    vec3 left = anatomy_leftward(rig, shot, LEGS);
    limb_joints leg = anatomy_joints(rig, LEGS, LEFT);
    float length = v3_length(pose_span(shot, leg.upper, leg.lower)) + v3_length(pose_span(shot, leg.lower, leg.end));
    for (limb_kind kind = LEGS; kind <= ARMS; kind++) {
        vec3 ends = pose_span(shot, anatomy_joints(rig, kind, RIGHT).end, anatomy_joints(rig, kind, LEFT).end);
        if (v3_length(v3_across(ends, left)) > 0.2f * length || v3_dot(ends, left) < 0.02f * length)
            return false;
    }
    return v3_length(anatomy_up_the_legs(rig, shot)) > 0.75f * length &&
           v3_dot(left, anatomy_leftward(rig, shot, ARMS)) > 0.97f;
}

bool stance_stands(const anatomy *rig, const joint_pose *shot)
{
    return shot && is_even(rig, shot) &&
           v3_angle(anatomy_up_the_legs(rig, shot), anatomy_trunk(rig, shot)) < 40 * DEGREE;
}

static float lowest_ankle(const anatomy *rig, const joint_pose *shot, vec3 up)
{
    return lesser(v3_dot(shot[anatomy_joints(rig, LEGS, LEFT).end].at, up),
                  v3_dot(shot[anatomy_joints(rig, LEGS, RIGHT).end].at, up));
}

/* Whether the trunk is down on a floor through the origin, with no part far under it. */
static bool lies_on_floor(const anatomy *rig, const joint_pose *shot, vec3 up)
{
    float trunk = lesser(v3_dot(anatomy_middle(rig, shot, LEGS), up), v3_dot(anatomy_middle(rig, shot, ARMS), up));
    return trunk > 0.06f * rig->leg_length && trunk < 0.75f * rig->leg_length &&
           lowest_ankle(rig, shot, up) > -0.05f * rig->leg_length;
}

static bool stands_along(const anatomy *rig, const joint_pose *shot, vec3 up)
{
    return stance_stands(rig, shot) && v3_dot(up_the_body(rig, shot), up) > 0.9f;
}

/* A body may swim or lie along any axis, so it counts most when its feet keep to a floor through the origin. */
static float worth_as_up(const joint_tree *of, const anatomy *rig, vec3 up)
{
    float sum = 0, weights = 0;
    bool saved_so = stands_along(rig, of->saved, up), modelled_so = saved_so || stands_along(rig, of->bind, up);
    for (uint32_t p = 0; p < of->pose_count; p++) {
        float weight = of->opens_clip[p] ? 0.3f * (float)of->pose_count : 1;
        bool grounded = fabsf(lowest_ankle(rig, of->poses[p], up)) < 0.35f * rig->leg_length;
        float worth = v3_dot(v3_unit(anatomy_up_the_legs(rig, of->poses[p])), up) * (grounded ? 1.5f : 0.6f);
        /* A figure that is modelled standing on this floor may spend a whole clip lying or crawling on it. */
        sum += weight *
               (modelled_so && lies_on_floor(rig, of->poses[p], up) ? greater(worth, saved_so ? 0.9f : 1.4f) : worth);
        weights += weight;
    }
    return sum / weights + (saved_so ? 0.5f : 0) + 0.2f * up.y;
}

static quat find_upright(const joint_tree *of, const anatomy *rig)
{
    vec3 up = principal_axes[0];
    for (uint32_t a = 1; a < 6; a++)
        up = worth_as_up(of, rig, principal_axes[a]) > worth_as_up(of, rig, up) ? principal_axes[a] : up;
    const joint_pose *faced[] = {of->saved, of->bind};
    for (uint32_t i = 0; i < COUNT_OF(faced); i++)
        if (stands_along(rig, faced[i], up))
            return quat_inverse(axes_frame(up, axes_snap(leftward(rig, faced[i]), 3 * DEGREE)));
    return quat_inverse(axes_frame(up, axes_snap(v3_across(leftward(rig, of->poses[0]), up), 45 * DEGREE)));
}

static void rest_from_pose(const joint_tree *of, const anatomy *rig, const joint_pose *shot, stance *into)
{
    vec3 up = axes_snap(up_the_body(rig, shot), 25 * DEGREE);
    quat to_front = quat_inverse(axes_frame(up, axes_snap(leftward(rig, shot), 3 * DEGREE)));
    for (uint32_t j = 0; j < of->joint_count; j++)
        into->rests[j] = quat_mul(to_front, shot[j].turn);
}

static float uprightness(const anatomy *rig, const joint_pose *shot, vec3 up)
{
    return 0.001f + smoothstep(0.8f, 1, v3_dot(v3_unit(anatomy_trunk(rig, shot)), up));
}

/* With no standing pose to go by, a joint is at ease when it is as it is on average while the figure is upright. Such
 * rigs mostly lay an axis along each bone, and finding that axis keeps a runner's lean out of the rest pose. */
static void rest_from_motion(const joint_tree *of, const anatomy *rig, stance *into)
{
    vec3 up = quat_rotate(quat_inverse(into->upright), AXIS_Y);
    for (uint32_t j = 0; j < of->joint_count; j++) {
        vec3 own_up = {0}, own_left = {0};
        for (uint32_t p = 0; p < of->pose_count; p++) {
            const joint_pose *shot = of->poses[p];
            own_up = v3_step(own_up, pose_local(shot, j, up), uprightness(rig, shot, up));
            own_left = v3_step(own_left, pose_local(shot, j, leftward(rig, shot)), uprightness(rig, shot, up));
        }
        bool on_axis = j != anatomy_limb(rig, ARMS, LEFT)->girdle && j != anatomy_limb(rig, ARMS, RIGHT)->girdle &&
                       j != rig->heads.items[0].mouth && v3_angle(axes_snap(own_left, 15 * DEGREE), own_left) > 0;
        own_up = axes_snap(own_up, on_axis ? 25 * DEGREE : 0);
        into->rests[j] = quat_inverse(axes_frame(own_up, axes_snap(own_left, on_axis ? 15 * DEGREE : 0)));
    }
}

static vec3 bend_axis(const joint_pose *shot, limb_joints limb)
{
    return v3_cross(v3_unit(pose_span(shot, limb.upper, limb.lower)), v3_unit(pose_span(shot, limb.lower, limb.end)));
}

/* From how the limb is seen to bend. One that never does is taken to bend as people's do. */
static hinge find_hinge(const joint_tree *of, const anatomy *rig, const stance *standing, limb_kind kind, uint32_t side)
{
    limb_joints limb = anatomy_joints(rig, kind, side);
    uint32_t above = of->joints[limb.lower].parent;
    hinge found = {tree_descends(of, above, limb.upper) ? above : limb.upper};
    vec3 along = v3_unit(pose_local(of->poses[0], found.joint, pose_span(of->poses[0], limb.upper, limb.lower)));
    vec3 front = quat_rotate(quat_inverse(standing->rests[found.joint]), AXIS_Z);
    vec3 sum = v3_scale(v3_cross(along, front), (kind == ARMS ? 0.01f : -0.01f) * (float)of->pose_count);
    for (uint32_t p = 0; p < of->pose_count; p++) {
        vec3 axis = bend_axis(of->poses[p], limb);
        sum = v3_step(sum, pose_local(of->poses[p], found.joint, axis), v3_length(axis));
    }
    found.axis = v3_unit_or(v3_across(sum, along), v3_perpendicular(along));
    return found;
}

vec3 stance_hinge(const stance *of, const anatomy *rig, const joint_pose *shot, limb_kind kind, uint32_t side)
{
    const hinge *known = &of->hinges[kind][side];
    vec3 usual = quat_rotate(shot[known->joint].turn, known->axis),
         seen = bend_axis(shot, anatomy_joints(rig, kind, side));
    float trust = smoothstep(0.15f, 0.6f, v3_length(seen)) * smoothstep(-0.7f, 0.2f, v3_dot(v3_unit(seen), usual));
    return v3_unit_or(v3_mix(usual, v3_unit(seen), trust), usual);
}

/* The mean, over the poses, of a joint's rotation against its parent, or against the forearm if it is the hand. */
static quat mean_against(const joint_tree *of, const anatomy *rig, const stance *standing,
                         const joint_pose *const *poses, uint32_t count, uint32_t side, uint32_t joint)
{
    limb_joints arm = anatomy_joints(rig, ARMS, side);
    quat sum = {0};
    for (uint32_t p = 0; p < count; p++) {
        quat base = joint == arm.end ? axes_frame(pose_span(poses[p], arm.lower, arm.end),
                                                  stance_hinge(standing, rig, poses[p], ARMS, side))
                                     : poses[p][of->joints[joint].parent].turn;
        quat own = quat_mul(quat_inverse(base), poses[p][joint].turn);
        own = quat_scale(own, quat_dot(own, sum) < 0 ? -1 : 1);
        sum = (quat){sum.x + own.x, sum.y + own.y, sum.z + own.z, sum.w + own.w};
    }
    return quat_unit(sum);
}

/* Up in the foot's own axes when it is flat on the floor: the middle one of the poses with the ankle lowest. */
static bool find_flat_foot(context *ctx, const joint_tree *of, limb_joints leg, float leg_length, vec3 up, vec3 *own_up)
{
    float heights[MOST_TREE_POSES] = {0}, least = FAR;
    vec3 ups[MOST_TREE_POSES];
    uint32_t count = 0, low = 0;
    for (uint32_t p = 0; p < of->pose_count; p++) {
        heights[count] = v3_dot(of->poses[p][leg.end].at, up);
        ups[count] = pose_local(of->poses[p], leg.end, up);
        count += v3_angle(pose_span(of->poses[p], leg.end, leg.lower), up) < 40 * DEGREE;
    }
    const uint32_t *order = sort_order(ctx, heights, count);
    while (low < count && heights[order[low]] <= heights[order[count / 16]] + 0.02f * leg_length)
        low++;
    for (uint32_t a = 0; a < low; a++) {
        float spread = 0;
        for (uint32_t b = 0; b < low; b++)
            spread += v3_distance(ups[order[a]], ups[order[b]]);
        *own_up = spread < least ? ups[order[a]] : *own_up;
        least = lesser(least, spread);
    }
    return low > 0;
}

/* A capture's rest pose says little about the floor, so its feet are levelled by how they are seen to stand. */
static void level_foot(context *ctx, const joint_tree *of, const anatomy *rig, bool is_capture, stance *into,
                       uint32_t side)
{
    limb_joints leg = anatomy_joints(rig, LEGS, side);
    quat *rest = &into->rests[leg.end];
    vec3 own_up = AXIS_Y;
    if ((is_capture || into->source == REST_MOTION) &&
        find_flat_foot(ctx, of, leg, rig->leg_length, quat_rotate(quat_inverse(into->upright), AXIS_Y), &own_up))
        *rest = quat_mul(quat_between(quat_rotate(*rest, own_up), AXIS_Y), *rest);
    vec3 ball = v3(0, -0.07f, 0.15f);
    uint32_t toes = anatomy_limb(rig, LEGS, side)->toes;
    if (toes != NONE) {
        vec3 own = pose_local(of->poses[0], leg.end, pose_span(of->poses[0], leg.end, toes));
        ball = v3_scale(quat_rotate(*rest, own), 1 / rig->leg_length);
    }
    into->balls[side] = v3(0, clamp(ball.y - 0.015f, -0.4f, -0.03f), clamp(ball.z, 0.08f, 0.4f));
}

stance stance_find(context *ctx, const joint_tree *of, const anatomy *rig, bool is_capture)
{

    const joint_pose *const rests[] = {
        [REST_BIND] = of->bind, [REST_FIRST_FRAME] = of->calibration, [REST_SAVED] = of->saved};
    stance made = {.upright = find_upright(of, rig), .rests = TEMP(ctx, quat, of->joint_count)};
    while (made.source < REST_MOTION && !stance_stands(rig, rests[made.source]))
        made.source++;
    bool posed = made.source != REST_MOTION;

    if (posed)
        rest_from_pose(of, rig, rests[made.source], &made);
    else
        rest_from_motion(of, rig, &made);
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        const joint_pose *const *poses = posed ? &rests[made.source] : of->poses;
        uint32_t count = posed ? 1 : of->pose_count, hand = anatomy_joints(rig, ARMS, side).end;
        made.hinges[LEGS][side] = find_hinge(of, rig, &made, LEGS, side);
        made.hinges[ARMS][side] = find_hinge(of, rig, &made, ARMS, side);
        level_foot(ctx, of, rig, is_capture, &made, side);
        made.rests[hand] = mean_against(of, rig, &made, poses, count, side, hand);
        const joint_list *fingers = &anatomy_limb(rig, ARMS, side)->digits;
        for (uint32_t f = 0; f < fingers->count; f++)
            made.rests[fingers->items[f]] =
                mean_against(of, rig, &made, posed ? poses : &of->saved, 1, side, fingers->items[f]);
    }
    return made;
}
