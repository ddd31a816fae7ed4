/* Looking, reaching, grasping and the jaw. */
#include "runtime/pose.h"

enum { LOOK_ROUNDS = 3, REACH_ROUNDS = 6, MOST_LOOKING_BONES = 24, MOST_LEANING_BONES = 4 };
static const float MOST_CURL = 100 * DEGREE, MOST_SPREAD = -20 * DEGREE, MOST_SHRUG = 25 * DEGREE,
                   MOST_LEAN = 45 * DEGREE;

/* A direction of the bind pose, in a bone's own axes. */
static vec3 bound_direction(const sinew_creature *of, uint32_t bone, vec3 direction)
{
    affine inverse = matrix_load(of->bones[bone].shown.inverse_bind);
    return v3_unit(affine_direction(&inverse, direction));
}

static vec2 yaw_and_pitch(vec3 way)
{
    return (vec2){arc_tangent(way.x, way.z), arc_tangent(way.y, v3_length(v3_level(way)))};
}

static bool bears_a_leg(const sinew_creature *of, uint32_t bone)
{
    for (uint32_t i = 0; i < of->leg_count; i++)
        if (creature_descends(of, of->limbs[of->legs[i]].end, bone))
            return true;
    return false;
}

static bool bears_another_head(const sinew_creature *of, uint32_t bone, uint32_t head)
{
    for (uint32_t h = 0; h < of->head_count; h++)
        if (of->heads[h] != head && creature_descends(of, of->heads[h], bone))
            return true;
    return false;
}

/* The head and its neck, from the head down. */
static uint32_t find_looking_bones(const sinew_creature *of, uint32_t head, uint32_t *bones, float *shares)
{
    uint32_t count = 0;
    float whole = 0;
    for (uint32_t b = head; count < MOST_LOOKING_BONES; b = of->parents[b]) {
        if (b != head && (of->bones[b].duty != DUTY_NECK || bears_a_leg(of, b) || bears_another_head(of, b, head)))
            break;
        bones[count] = b;
        whole += shares[count++] = b == head ? 1.3f : 1;
    }
    for (uint32_t i = 0; i < count; i++)
        shares[i] /= whole;
    return count;
}

static void turn_head(sinew_pose *pose, uint32_t head, vec3 point, float weight)
{
    const sinew_creature *of = pose->of;
    uint32_t bones[MOST_LOOKING_BONES];
    float shares[MOST_LOOKING_BONES];
    uint32_t count = find_looking_bones(of, head, bones, shares);
    vec3 face = bound_direction(of, head, AXIS_Z);
    point = rigid_local(pose->carriage, point);
    posing_place_bones(pose, NO_RIGID);
    vec2 rest = yaw_and_pitch(quat_rotate(pose->placed[head].turn, face));
    float most_yaw = lesser(40 + 20 * (float)count, 120) * DEGREE,
          most_pitch = lesser(25 + 12 * (float)count, 70) * DEGREE;
    /* It gives up on what is right behind, and so never snaps from one shoulder to the other. */
    weight *= smoothstep(PI, 0.8f * PI, fabsf(yaw_and_pitch(v3_sub(point, pose->placed[head].at)).x));
    for (uint32_t round = 0; round < LOOK_ROUNDS && weight > 0; round++) {
        vec2 has = yaw_and_pitch(quat_rotate(pose->placed[head].turn, face));
        vec2 wants = yaw_and_pitch(v3_sub(point, pose->placed[head].at));
        float yaw = mix(rest.x, clamp(wants.x, -most_yaw, most_yaw), weight) - has.x;
        float pitch = mix(rest.y, clamp(wants.y, -most_pitch, most_pitch), weight) - has.y;
        vec3 side = v3(-cosine(has.x), 0, sine(has.x));
        float done = 0;
        for (uint32_t i = count; i-- > 0;) {
            done += shares[i];
            quat turn = quat_mul(quat_about(AXIS_Y, done * yaw), quat_about(side, done * pitch));
            posing_aim(pose, bones[i], quat_mul(turn, pose->placed[bones[i]].turn));
        }
        posing_place_bones(pose, NO_RIGID);
    }
}

void posing_look(sinew_pose *pose, vec3 point, float weight)
{
    for (uint32_t h = 0; h < pose->of->head_count; h++)
        turn_head(pose, pose->of->heads[h], point, weight);
}

static vec3 held_point(const sinew_pose *pose, const creature_limb *limb, float radius)
{
    if (!limb->has_palm)
        return posing_tip(pose, limb->shown.last_bone);
    return rigid_point(pose->placed[limb->end], v3_step(limb->palm, limb->palm_normal, radius));
}

static void swing_toward(sinew_pose *pose, const creature_limb *limb, uint32_t bone, vec3 from, vec3 to, float share,
                         float most)
{
    vec3 pivot = pose->placed[bone].at;
    quat whole = quat_between(v3_unit(v3_sub(from, pivot)), v3_unit(v3_sub(to, pivot)));
    share = lesser(share, most / greater(quat_angle(NO_TURN, whole), 1e-6f));
    posing_aim(pose, bone, quat_mul(quat_share(whole, share), pose->placed[bone].turn));
    posing_place_limb(pose, limb);
}

/* A tail has no elbow: each bone turns a little in turn, so that it curls smoothly. */
static void curl_toward(sinew_pose *pose, const creature_limb *tail, vec3 target)
{
    for (uint32_t round = 0; round < 3 * REACH_ROUNDS; round++)
        for (uint32_t i = tail->segment_count; i-- > 0;)
            swing_toward(pose, tail, tail->segments[i], held_point(pose, tail, 0), target,
                         lesser((1 + (float)round / 3) / (float)tail->segment_count, 1), 5 * DEGREE);
}

/* The back bends to bring the shoulder nearer what the arm alone cannot reach, as far as it carries no leg. */
static void lean_toward(sinew_pose *pose, const creature_limb *arm, vec3 point, float weight)
{
    const sinew_creature *of = pose->of;
    uint32_t backs[MOST_LEANING_BONES], count = 0;
    for (uint32_t b = of->parents[arm->shown.first_bone];
         count < MOST_LEANING_BONES && of->bones[b].duty == DUTY_SPINE && b != of->hips && !bears_a_leg(of, b);
         b = of->parents[b])
        backs[count++] = b;
    for (uint32_t i = of->leg_count ? count : 0; i-- > 0;) {
        vec3 pivot = pose->placed[backs[i]].at, shoulder = pose->placed[arm->segments[0]].at;
        float short_by = v3_distance(shoulder, point) - arm->length - of->bones[arm->end].length / 2;
        vec3 lever = v3_sub(shoulder, pivot), axis = v3_cross(v3_unit(lever), v3_unit(v3_sub(point, shoulder)));
        float angle = clamp(short_by / (float)(i + 1) / greater(v3_length(lever), 1e-6f), 0, MOST_LEAN / (float)count);
        posing_aim(pose, backs[i],
                   quat_mul(quat_from_vector(v3_scale(axis, weight * angle)), pose->placed[backs[i]].turn));
        posing_place_bones(pose, pose->carriage);
    }
}

/* Turns the arm about the line to what it holds, so that the elbow hangs down, a little out and a little back. */
static void drop_elbow(sinew_pose *pose, const creature_limb *arm, vec3 held, float weight)
{
    rigid shoulder = pose->placed[arm->segments[0]];
    vec3 line = v3_unit(v3_sub(held, shoulder.at));
    vec3 has = v3_unit(v3_across(v3_sub(pose->placed[arm->segments[1]].at, shoulder.at), line));
    vec3 wants =
        v3_across(v3_unit(quat_rotate(pose->carriage.turn, v3(0.55f * (float)arm->shown.side, -1, -0.4f))), line);
    /* The sine gives out where either way round is as good, so that the elbow never flips. */
    float angle = v3_dot(v3_cross(has, wants), line);
    posing_aim(pose, arm->segments[0], quat_mul(quat_about(line, weight * angle), shoulder.turn));
    posing_place_limb(pose, arm);
}

float posing_reach(sinew_pose *pose, const creature_limb *limb, vec3 point, float radius, float weight)
{
    posing_place_bones(pose, pose->carriage);
    if (limb->shown.role == SINEW_ARM && limb->end != NONE && weight > 0)
        lean_toward(pose, limb, point, weight);
    vec3 held = held_point(pose, limb, radius), root = pose->placed[limb->segments[0]].at;
    /* The hand sets off for where it can get to, so that a far point does not snatch it there at once. */
    vec3 span = v3_sub(point, root);
    float furthest = limb->length + 2 * pose->of->bones[limb->shown.last_bone].length + radius;
    vec3 target =
        v3_mix(held, v3_step(root, span, lesser(1.2f * furthest / greater(v3_length(span), 1e-9f), 1)), weight);
    if (weight > 0 && limb->end == NONE) {
        curl_toward(pose, limb, target);
    } else if (weight > 0) {
        if (limb->girdle != NONE)
            swing_toward(pose, limb, limb->girdle, held, target, 0.2f, MOST_SHRUG);
        swing_toward(pose, limb, limb->segments[0], held_point(pose, limb, radius), target, 1, PI);
        for (uint32_t round = 0; round < REACH_ROUNDS; round++) {
            vec3 short_by = v3_sub(target, held_point(pose, limb, radius));
            limb_reach(pose, limb, v3_add(pose->placed[limb->end].at, short_by));
            swing_toward(pose, limb, limb->segments[0], held_point(pose, limb, radius), target, 1, PI);
        }
        if (limb->shown.role == SINEW_ARM && limb->segment_count > 1)
            drop_elbow(pose, limb, target, weight);
    }
    return v3_distance(held_point(pose, limb, radius), point);
}

/* From the bar's axis to the outer part of a digit's bone, all in the hand's axes. */
static float gap_to_bar(const creature_limb *hand, vec3 centre, vec3 start, vec3 end)
{
    vec3 near = v3_across(v3_sub(start, centre), hand->palm_across),
         far = v3_across(v3_sub(end, centre), hand->palm_across);
    return v3_length(v3_mix(near, far, greater(segment_share(near, far, v3(0, 0, 0)), 0.4f)));
}

/* From the knuckle outward, each joint curls until its bone touches. */
void posing_grasp(sinew_pose *pose, const creature_limb *limb, float radius, float weight)
{
    const sinew_creature *of = pose->of;
    if (!limb->has_palm)
        return;
    vec3 centre = v3_step(limb->palm, limb->palm_normal, radius);
    for (const uint32_t *b = limb->bones; b < limb->bones + limb->bone_count; b++) {
        const creature_bone *digit = &of->bones[*b];
        pose->placed[*b] = NO_RIGID;
        if (digit->duty != DUTY_DIGIT || *b <= limb->end)
            continue;
        rigid open = rigid_child(pose->placed[of->parents[*b]], &of->binds[*b]);
        /* A thumb's hinge lies across the others', and it curls less. */
        float lined_up = fabsf(v3_dot(quat_rotate(open.turn, AXIS_X), limb->palm_across));
        float low = MOST_SPREAD, most = MOST_CURL * mix(0.45f, 1, smoothstep(0.6f, 0.95f, lined_up));
        for (float step = 8 * DEGREE; step > 0.4f * DEGREE;) {
            float curl = low + step;
            vec3 end = rigid_point(open, v3(0, digit->length * cosine(curl), digit->length * sine(curl)));
            if (curl < most && gap_to_bar(limb, centre, open.at, end) > radius + 0.8f * digit->girth)
                low = curl;
            else
                step /= 2;
        }
        quat curled = quat_about(AXIS_X, low);
        pose->placed[*b] = (rigid){quat_mul(open.turn, curled), open.at};
        pose->locals[*b].rotation =
            quat_blend(pose->locals[*b].rotation, quat_mul(of->binds[*b].rotation, curled), weight);
    }
}

void posing_set_jaw(sinew_pose *pose, float jaw)
{
    for (const creature_jaw *each = pose->of->jaws; each < pose->of->jaws + pose->of->jaw_count; each++)
        pose->locals[each->bone].rotation = quat_mul(each->shut, quat_about(AXIS_X, jaw * each->gape));
    pose->shown.jaw = jaw;
}

void posing_set_bone(sinew_pose *pose, uint32_t bone, rigid to)
{
    rigid parent = posing_bone_place(pose, pose->of->parents[bone]);
    pose->locals[bone].rotation = quat_unit(quat_mul(quat_inverse(parent.turn), to.turn));
    pose->locals[bone].translation = rigid_local(parent, to.at);
    pose->helpers_stale = true;
}
