#include "compile/retarget/gesture.h"

static const float LEAST_TURN = 20 * DEGREE; /* a straight walk wanders by less */

static quat turn_of(const clip_source *who, const joint_pose *shot, uint32_t joint)
{
    return quat_mul(shot[joint].turn, quat_inverse(who->standing.rests[joint]));
}

/* Each joint turns the stretch above it, so its turn belongs at that stretch's middle. */
static void read_spine(const clip_source *who, const joint_pose *shot, source_frame *into)
{
    const anatomy *rig = &who->rig;
    uint32_t last = rig->hips;
    float middles[MOST_SPINE_JOINTS] = {0}, climbed = 0;
    for (uint32_t s = 0; s <= last; s++) {
        vec3 top = s < last ? shot[anatomy_spine(rig, s + 1)].at : anatomy_middle(rig, shot, ARMS);
        float length = v3_distance(shot[anatomy_spine(rig, s)].at, top) + 1e-3f * rig->leg_length;
        middles[s] = climbed + length / 2;
        climbed += length;
    }
    for (uint32_t t = 0, s = 0; t < SPINE_TURNS; t++) {
        float at = mix(middles[0], middles[last], (float)t / (SPINE_TURNS - 1));
        while (s + 1 < last && middles[s + 1] < at)
            s++;
        into->turns[TURN_SPINE + t] =
            quat_slerp(turn_of(who, shot, anatomy_spine(rig, s)), turn_of(who, shot, anatomy_spine(rig, s + 1)),
                       clamp((at - middles[s]) / (middles[s + 1] - middles[s]), 0, 1));
    }
}

static void read_head(const clip_source *who, const joint_pose *shot, source_frame *into)
{
    const found_head *own = who->rig.heads.items;
    quat chest = into->turns[TURN_CHEST], head = own->skull == NONE ? chest : turn_of(who, shot, own->skull);
    into->turns[TURN_HEAD] = head;
    into->turns[TURN_NECK] = own->neck == NONE ? quat_slerp(chest, head, 0.5f) : turn_of(who, shot, own->neck);
    if (own->mouth != NONE)
        into->values[VALUE_JAW] = quat_to_vector(quat_mul(quat_inverse(head), turn_of(who, shot, own->mouth))).x;
}

/* The mean bend at a joint, for the fingers and for the thumb. */
static void read_fingers(const clip_source *who, const joint_pose *shot, uint32_t side, source_frame *into)
{
    float sums[2] = {0}, counts[2] = {0};
    const joint_list *fingers = &anatomy_limb(&who->rig, ARMS, side)->digits;
    for (uint32_t f = 0; f < fingers->count; f++) {
        uint32_t joint = fingers->items[f];
        const tree_joint *each = &who->tree.joints[joint];
        bool thumb = each->name.word == WORD_THUMB;
        sums[thumb] += quat_angle(quat_mul(shot[each->parent].turn, who->standing.rests[joint]), shot[joint].turn);
        counts[thumb]++;
    }
    into->values[VALUE_GRIP + side] = sums[0] / greater(counts[0], 1);
    into->values[VALUE_THUMB + side] = sums[1] / greater(counts[1], 1);
}

static void read_side(const clip_source *who, const joint_pose *shot, uint32_t side, source_frame *into)
{
    const anatomy *rig = &who->rig;
    limb_joints arm = anatomy_joints(rig, ARMS, side), leg = anatomy_joints(rig, LEGS, side);
    vec3 elbow = stance_hinge(&who->standing, rig, shot, ARMS, side);
    quat upper = axes_frame(pose_span(shot, arm.upper, arm.lower), elbow);
    quat forearm = axes_frame(pose_span(shot, arm.lower, arm.end), elbow);
    uint32_t girdle = anatomy_limb(rig, ARMS, side)->girdle;
    into->turns[TURN_GIRDLE + side] = girdle == NONE ? into->turns[TURN_CHEST] : turn_of(who, shot, girdle);
    into->turns[TURN_UPPER_ARM + side] = upper;
    into->turns[TURN_FOREARM + side] = forearm;
    into->turns[TURN_WRIST + side] = quat_mul(quat_inverse(forearm), turn_of(who, shot, arm.end));
    into->turns[TURN_LEG + side] =
        axes_frame(pose_span(shot, leg.upper, leg.end), stance_hinge(&who->standing, rig, shot, LEGS, side));
    into->turns[TURN_FOOT + side] = turn_of(who, shot, leg.end);
    read_fingers(who, shot, side, into);
}

static void read_points(const anatomy *rig, const joint_pose *shot, uint32_t side, source_frame *into)
{
    limb_joints arm = anatomy_joints(rig, ARMS, side), leg = anatomy_joints(rig, LEGS, side);
    into->points[POINT_THIGH + side] = shot[leg.upper].at;
    into->points[POINT_KNEE + side] = shot[leg.lower].at;
    into->points[POINT_ANKLE + side] = shot[leg.end].at;
    into->points[POINT_SHOULDER + side] = shot[arm.upper].at;
    into->points[POINT_ELBOW + side] = shot[arm.lower].at;
    into->points[POINT_WRIST + side] = shot[arm.end].at;
}

source_frame figure_from_pose(const clip_source *who, const joint_pose *shot)
{
    if (who->is_animal)
        return figure_of_animal(who->parts, shot);
    source_frame made = {.points = {anatomy_middle(&who->rig, shot, LEGS), anatomy_middle(&who->rig, shot, ARMS)}};
    for (uint32_t t = 0; t < TURN_COUNT; t++)
        made.turns[t] = NO_TURN;
    read_spine(who, shot, &made);
    read_head(who, shot, &made);
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        read_side(who, shot, side, &made);
        read_points(&who->rig, shot, side, &made);
    }
    for (uint32_t p = 0; p < POINT_COUNT; p++)
        made.points[p] = v3_scale(made.points[p], 1 / who->rig.leg_length);
    figure_move(&made, who->standing.upright, v3(0, 0, 0));
    return made;
}

static vec3 leftward(const source_frame *of)
{
    vec3 sum = v3_add(quat_rotate(of->turns[TURN_SPINE], AXIS_X), quat_rotate(of->turns[TURN_CHEST], AXIS_X));
    return v3_unit_or(v3_level(sum), AXIS_X);
}

float figure_heading(const source_frame *of)
{
    vec3 left = leftward(of);
    return arc_tangent(-left.z, left.x);
}

static float yaw_of_part(const source_frame *from, const source_frame *to, uint32_t part)
{
    vec3 was = quat_rotate(from->turns[part], AXIS_X), now = quat_rotate(to->turns[part], AXIS_X);
    return arc_tangent(was.z * now.x - was.x * now.z, was.x * now.x + was.z * now.z);
}

float figure_turn(const source_frame *from, const source_frame *to)
{
    float turn = angle_wrapped(figure_heading(to) - figure_heading(from));
    float head = angle_wrapped(yaw_of_part(from, to, TURN_HEAD) - turn);
    float feet = (angle_wrapped(yaw_of_part(from, to, TURN_FOOT + LEFT) - turn) +
                  angle_wrapped(yaw_of_part(from, to, TURN_FOOT + RIGHT) - turn)) /
                 2;
    return fabsf(turn) > LEAST_TURN && lesser(head / turn, feet / turn) > -0.5f ? turn : 0;
}

float figure_rise(const source_frame *from, const source_frame *to)
{
    float rise = to->points[POINT_HIPS].y - from->points[POINT_HIPS].y;
    bool whole = fabsf(rise) > LEAST_STAIR;
    for (uint32_t p = 0; whole && p < POINT_WRIST; p++)
        whole = (to->points[p].y - from->points[p].y) / rise > 0.5f;
    return whole ? rise : 0;
}

void figure_move(source_frame *which, quat turn, vec3 shift)
{
    for (uint32_t t = 0; t < TURN_WRIST; t++)
        which->turns[t] = quat_mul(turn, which->turns[t]);
    for (uint32_t p = 0; p < POINT_COUNT; p++)
        which->points[p] = v3_add(quat_rotate(turn, which->points[p]), shift);
}

static vec3 seen_from_hips(const source_frame *of, vec3 left, uint32_t point)
{
    vec3 from = v3_sub(of->points[point], of->points[POINT_HIPS]);
    return v3(from.x * left.x + from.z * left.z, from.y, from.z * left.x - from.x * left.z);
}

float figure_difference(const source_frame *a, const source_frame *b)
{
    vec3 a_left = leftward(a), b_left = leftward(b);
    float sum = square(a->points[POINT_HIPS].y - b->points[POINT_HIPS].y);
    for (uint32_t p = POINT_HIPS + 1; p < POINT_ELBOW; p++) {
        vec3 gap = v3_sub(seen_from_hips(a, a_left, p), seen_from_hips(b, b_left, p));
        sum += v3_dot(gap, gap);
    }
    return sqrtf(sum / POINT_ELBOW);
}

gesture gesture_sample(context *ctx, const clip_source *who, const scene_animation *clip, float from, float to,
                       uint32_t frame_count)
{
    gesture made = {TEMP(ctx, source_frame, frame_count), frame_count,
                    greater((to - from) / (float)(frame_count - 1), 1e-4f)};
    pose_sampler with = sampler_make(ctx, who->file);
    joint_pose *shot = TEMP(ctx, joint_pose, who->tree.joint_count);
    for (uint32_t f = 0; f < frame_count; f++) {
        sampler_place(ctx, &with, clip, f + 1 < frame_count ? mix(from, to, gesture_share(&made, f)) : to, shot);
        made.frames[f] = figure_from_pose(who, shot);
    }
    return made;
}

vec3 gesture_travel(const gesture *of)
{
    return v3_level(v3_sub(of->frames[of->frame_count - 1].points[POINT_HIPS], of->frames[0].points[POINT_HIPS]));
}

void gesture_close(gesture *loop)
{
    const source_frame last = loop->frames[loop->frame_count - 1];
    source_frame first = loop->frames[0]; /* as it would be a lap later */
    float turn = figure_turn(&first, &last), rise = figure_rise(&first, &last);
    figure_move(&first, quat_about(AXIS_Y, turn), v3(0, rise, 0));
    figure_move(&first, NO_TURN, v3_level(v3_sub(last.points[POINT_HIPS], first.points[POINT_HIPS])));
    for (uint32_t f = 0; f < loop->frame_count; f++) {
        source_frame *each = &loop->frames[f];
        float share = gesture_share(loop, f) - 0.5f; /* half at each end keeps the mean pose */
        quat back = quat_about(AXIS_Y, turn * (share - 0.5f));
        for (uint32_t t = 0; t < TURN_COUNT; t++) {
            quat gap =
                quat_carry(t < TURN_WRIST ? back : NO_TURN, quat_mul(first.turns[t], quat_inverse(last.turns[t])));
            each->turns[t] = quat_unit(quat_mul(quat_share(gap, share), each->turns[t]));
        }
        for (uint32_t p = 0; p < POINT_COUNT; p++)
            each->points[p] =
                v3_step(each->points[p], quat_rotate(back, v3_sub(first.points[p], last.points[p])), share);
        for (uint32_t v = 0; v < VALUE_COUNT; v++)
            each->values[v] += (first.values[v] - last.values[v]) * share;
    }
    loop->loop = true;
}
