/* From controls to turns and goals. Limb values are written for the left, so x is outward on both sides. */
#include "compile/motion/controls.h"

#include "compile/motion/legs.h"

static const float FULL_GRIP = 150 * DEGREE;             /* over all of a digit's joints */
static const float MOST_TOE_BEND = 50, LOWEST_HOCK = 20; /* degrees; the second clears the floor */
static const float TUCKED = 0.5f;                        /* leg lengths under the hip */

static bool is_zero(vec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static void turn_bone(pose *to, uint32_t b, quat by)
{
    to->turns[b] = quat_mul(by, to->turns[b]);
}

/* The pitch that would lay the spine level, by the share that is asked for. */
static quat levelling(const character *who, const vec3 *controls)
{
    const bone *bones = who->body->bones;
    uint32_t count = who->spine.count - who->torso;
    vec3 along = v3_sub(bones[count ? who->spine.items[count - 1] : HIPS_BONE].end, bones[HIPS_BONE].start);
    return controls[LEVEL].x == 0 ? NO_TURN : quat_about(AXIS_X, controls[LEVEL].x * arc_tangent(along.y, along.z));
}

void controls_give_to_torso(const character *who, vec3 *controls)
{
    if (!who->torso)
        return;
    vec3 each = v3_scale(v3_step(controls[SPINE_TURN], controls[HIPS_TURN], 0.7f), 1 / (float)who->torso);
    for (uint32_t i = who->spine.count - who->torso; i < who->spine.count; i++) {
        vec3 *own = &controls[bone_control(who->body, who->spine.items[i])];
        *own = v3_add(*own, each);
    }
    /* Its footwork is the forelegs'. */
    for (uint32_t l = 0; l < who->body->limb_count; l++)
        if (is_leg(&who->body->limbs[l]) && legs_beyond(who->body, &who->body->limbs[l], 1))
            controls[limb_control(l, PLACE)] = controls[limb_control(l, FOOT)] = v3(0, 0, 0);
    controls[SPINE_TURN] = v3(0, 0, 0);
    controls[HIPS_TURN] = v3_scale(controls[HIPS_TURN], 0.12f);
    controls[HIPS_SHIFT] = v3_scale(controls[HIPS_SHIFT], 0.6f);
}

/* A living torso stays nearly upright, as a rider's does, whatever the trunk under it is doing. */
static void balance_torso(const character *who, const vec3 *controls, pose *to)
{
    vec3 against = v3_scale(v3_add(controls[HIPS_TURN], controls[SPINE_TURN]), -0.7f * (1 - to->lie));
    against = v3(clamp(against.x, -30, 30), against.y, clamp(against.z, -18, 18));
    for (uint32_t i = who->spine.count - who->torso; i < who->spine.count; i++)
        turn_bone(to, who->spine.items[i], quat_from_degrees(v3_scale(against, 1 / (float)who->torso)));
}

static void apply_trunk(const character *who, const vec3 *controls, pose *to)
{
    const body *of = who->body;
    to->shift = v3_step(to->shift, controls[HIPS_SHIFT], who->hip_height);
    to->travel = v3_step(to->travel, controls[TRAVEL], who->hip_height);
    to->shift = v3_step(to->shift, controls[BODY_SHIFT], of->size);
    to->travel = v3_step(to->travel, controls[BODY_TRAVEL], of->size);
    to->heading += controls[HEADING].x * DEGREE;
    to->bow = clamp(to->bow + controls[HEAD_PRESS].x, 0, 1);
    to->sunk += controls[SINK].x;
    to->jaw = clamp(to->jaw + controls[JAW_VALUE].x, 0, 1);
    to->lie = clamp(to->lie + controls[LIE].x, 0, 1);
    to->squash += of->soft ? controls[SQUASH].x : 0;
    turn_bone(to, HIPS_BONE, quat_mul(quat_from_degrees(controls[HIPS_TURN]), levelling(who, controls)));
    uint32_t trunk = who->spine.count - who->torso;
    quat each_of_spine = quat_from_degrees(v3_scale(controls[SPINE_TURN], 1 / (float)greater_count(trunk, 1)));
    for (uint32_t i = 0; i < trunk; i++)
        turn_bone(to, who->spine.items[i], each_of_spine);
    balance_torso(who, controls, to);
    if (who->spine.count)
        turn_bone(to, who->spine.items[who->spine.count - 1], quat_from_degrees(controls[CHEST_TURN]));
    for (uint32_t h = 0; h < of->head_count; h++) {
        uint32_t joints = 1, b = of->heads[h].bone;
        for (uint32_t above = of->bones[b].parent; of->bones[above].kind == BONE_NECK; above = of->bones[above].parent)
            joints++;
        /* With no neck, the head is half of the body, and turns less. */
        quat each = quat_from_degrees(v3_scale(controls[HEAD_TURN], joints > 1 ? 1 / (float)joints : 0.5f));
        each = quat_mul(each, quat_share(quat_inverse(levelling(who, controls)), 0.6f * (1 - to->lie) / (float)joints));
        for (; joints--; b = of->bones[b].parent)
            turn_bone(to, b, each);
    }
}

static void turn_wrist(const bone *hand, float side, vec3 degrees, quat *turn)
{
    vec3 angles = v3_scale(degrees, DEGREE);
    quat bent = quat_mul(quat_about(hand->hinge, angles.x), quat_about(hand->frame.z, side * angles.y));
    *turn = quat_mul(quat_mul(quat_about(hand[-1].frame.y, side * angles.z), bent), *turn);
}

static void apply_reaching_limb(const body *of, uint32_t l, const vec3 *own, pose *to)
{
    const limb *arm = &of->limbs[l];
    float side = arm->side < 0 ? -1.0f : 1.0f;
    vec3 raise = v3_scale(own[RAISE], DEGREE);
    /* Freed, an arm goes back to how it is modelled, whatever pose it was in. */
    for (uint32_t b = arm->first; own[FREE].x > 0 && b < of->bone_count && of->bones[b].limb == l; b++)
        to->turns[b] = quat_share(to->turns[b], 1 - lesser(own[FREE].x, 1));
    /* A fin, though, rows from nearly straight out, or one that is modelled swept back would row into the flank. */
    if (own[FREE].x > 0 && arm->side != 0 && limb_has_mode(arm, "swim")) {
        quat out = quat_between(of->bones[arm->first].frame.y, v3_unit(v3(side, -0.35f, -0.1f)));
        turn_bone(to, arm->first, quat_share(out, lesser(own[FREE].x, 1)));
    }
    if (own[FREE].x > 0 && !is_zero(arm->spread))
        turn_bone(to, arm->first, quat_from_vector(v3_scale(arm->spread, lesser(own[FREE].x, 1))));
    quat lifted =
        quat_mul(quat_about(AXIS_X, -raise.x), quat_mul(quat_about(AXIS_Z, raise.y), quat_about(AXIS_Y, raise.z)));
    to->turns[arm->first] =
        quat_mul(to->turns[arm->first], quat_carry(quat_inverse(arm->hang), turn_on_side(lifted, side)));
    for (uint32_t b = arm->first + 1; b < arm->first + arm->segment_count; b++)
        turn_bone(to, b, quat_about(of->bones[b].hinge, own[BEND].x * DEGREE));
    if (arm->girdle != NONE) {
        quat shrug = turn_on_side(quat_from_degrees(v3(0, -own[SHRUG].y, own[SHRUG].x)), side),
             before = to->turns[arm->girdle];
        turn_bone(to, arm->girdle, shrug);
        turn_bone(to, arm->first, quat_mul(quat_inverse(to->turns[arm->girdle]), before));
    }
    to->goals[l].pressed = clamp(to->goals[l].pressed + own[PRESS].x, 0, 1);
    to->goals[l].hand = v3_add(to->goals[l].hand, own[HAND]);
    to->goals[l].aim = v3_add(to->goals[l].aim, own[AIM]);
    to->goals[l].wielded = clamp(to->goals[l].wielded + own[WIELD].x, 0, 1);
    to->goals[l].released = clamp(to->goals[l].released + own[RELEASE_HAFT].x, 0, 1);
    if (arm->end != NONE)
        turn_wrist(&of->bones[arm->end], side, own[WRIST], &to->turns[arm->end]);
}

static void curl_digits(const body *of, uint32_t l, float grip, pose *to)
{
    for (uint32_t b = of->limbs[l].first; grip != 0 && b < of->bone_count && of->bones[b].limb == l; b++) {
        const bone *digit = &of->bones[b];
        if (digit->kind != BONE_DIGIT)
            continue;
        /* A digit that is rolled to oppose the others has half as far to go. */
        float opposed = mix(
            0.45f, 1,
            smoothstep(0.6f, 0.95f,
                       fabsf(v3_dot(digit->hinge, of->bones[of->limbs[l].end != NONE ? of->limbs[l].end : b].hinge))));
        turn_bone(to, b, quat_about(digit->hinge, grip * opposed * FULL_GRIP / 2.2f));
    }
}

/* A foot rolls on its heel with the toes up, and on its ball with the heel up. */
/* A steep foot under the body faces forward, even if it leans back. */
static vec3 facing_of(const body *of, const limb *leg)
{
    const bone *foot = &of->bones[leg->end];
    bool under = v3_length(v3_level(v3_sub(foot->end, of->bones[leg->first].start))) < leg->length / 2;
    return under && foot->frame.y.y < -0.8f && foot->frame.y.z < 0 ? AXIS_Z
                                                                   : v3_unit_or(v3_level(foot->frame.y), AXIS_Z);
}

static void apply_leg(const body *of, uint32_t l, const vec3 *own, pose *to)
{
    const limb *leg = &of->limbs[l];
    const bone *foot = &of->bones[leg->end];
    limb_goal *goal = &to->goals[l];
    float side = leg->side < 0 ? -1.0f : 1.0f, pitch = own[FOOT].x;
    vec3 forward = facing_of(of, leg), across = v3_cross(AXIS_Y, forward);
    float laid = own[HOCK].x * leg_uprightness(of, leg) *
                 (arc_tangent(-foot->frame.y.y, v3_dot(foot->frame.y, forward)) / DEGREE - LOWEST_HOCK);
    quat yaw = quat_about(AXIS_Y, side * own[FOOT].y * DEGREE), roll = quat_about(forward, side * own[FOOT].z * DEGREE);
    quat tipped = quat_mul(quat_about(across, (pitch - laid) * DEGREE), roll);
    vec3 pivot = pitch > 0 || laid > 0 ? foot->end
                                       : v3_step(v3(foot->start.x, foot->end.y - foot->end_radius.y, foot->start.z),
                                                 forward, -0.5f * bone_girth(foot));
    vec3 from_pivot = v3_sub(foot->start, pivot), moved = v3_scale(v3_mul(own[PLACE], v3(side, 1, 1)), leg->length);
    goal->ankle =
        v3_add(v3_add(goal->ankle, moved), quat_rotate(yaw, v3_sub(quat_rotate(tipped, from_pivot), from_pivot)));
    goal->clearance = greater(goal->clearance + moved.y, lesser(goal->clearance, 0)); /* as on a lower stair */
    goal->ankle = v3_mix(goal->ankle, v3_step(of->bones[leg->first].start, AXIS_Y, -TUCKED * leg->length), own[TUCK].x);
    goal->carried = clamp(goal->carried + own[CARRY].x, 0, 1);
    float toe_pitch = own[TOES].x + (pitch < 0 ? pitch : greater(pitch - MOST_TOE_BEND, 0));
    goal->foot = quat_mul(quat_mul(yaw, goal->foot), tipped);
    quat toes = quat_mul(quat_about(across, lesser(toe_pitch, greater(pitch, 0) + 10) * DEGREE), roll);
    goal->toes = quat_mul(quat_mul(yaw, goal->toes), toes);
    /* With no Toes bone, the digits themselves stay on the floor. */
    for (uint32_t b = leg->end + 1; leg->toes == NONE && b < of->bone_count && of->bones[b].limb == l; b++)
        if (of->bones[b].kind == BONE_DIGIT && of->bones[b].parent == leg->end)
            turn_bone(to, b, quat_mul(quat_inverse(tipped), toes));
    vec3 line = v3_unit(v3_sub(of->bones[leg->first].start, foot->start));
    to->turns[leg->first] =
        quat_mul(to->turns[leg->first], quat_about(line, side * (own[KNEE].x + 0.7f * own[FOOT].y) * DEGREE));
}

/* Off duty, a leg lies straight out to the side with its foot pointed, and takes an arm's channels from there. */
static void free_leg(const body *of, uint32_t l, const vec3 *own, pose *to)
{
    const limb *leg = &of->limbs[l];
    float side = leg->side < 0 ? -1.0f : 1.0f, freed = clamp(own[FREE].x, 0, 1);
    if (freed <= 0)
        return;
    to->goals[l].free = greater(to->goals[l].free, freed);
    quat level = quat_between(of->bones[leg->first].frame.y, v3(leg->side, 0, leg->side == 0 ? -1.0f : 0.0f));
    if (own[SPLAY].x != 0 && leg->side != 0) {
        vec3 out = v3(side, 0, 0), hinge = quat_rotate(level, of->bones[leg->first + 1].hinge);
        float roll = arc_tangent(side * v3_dot(v3_cross(hinge, AXIS_Y), out), side * hinge.y);
        level = quat_mul(quat_about(out, own[SPLAY].x * roll), level);
    }
    to->turns[leg->first] = quat_slerp(to->turns[leg->first], level, freed);
    for (uint32_t b = leg->first + 1; b <= (leg->toes != NONE ? leg->toes : leg->end); b++) {
        quat straight = quat_between(of->bones[b].frame.y, of->bones[b - 1].frame.y);
        to->turns[b] = quat_mul(quat_about(of->bones[b].hinge, b < leg->end ? own[BEND].x * DEGREE : 0),
                                quat_slerp(to->turns[b], straight, freed));
    }
    turn_wrist(&of->bones[leg->end], side, own[WRIST], &to->turns[leg->end]);
}

/* Up, forward and feathered, in the body's own axes. */
static void stroke_limb(const body *of, const limb *each, vec3 stroke, pose *to)
{
    if (is_zero(stroke))
        return;
    float side = each->side < 0 ? -1.0f : 1.0f;
    quat swung =
        turn_on_side(quat_mul(quat_about(AXIS_Z, stroke.x * DEGREE), quat_about(AXIS_Y, -stroke.y * DEGREE)), side);
    to->turns[each->first] = quat_mul(quat_mul(swung, to->turns[each->first]),
                                      quat_about(of->bones[each->first].frame.y, -side * stroke.z * DEGREE));
}

/* Upward, in the plane that the limb lies in: at its root, and spread over its bones. One that hangs curls outward. */
static void curl_limb(const body *of, const limb *each, vec3 degrees, pose *to)
{
    if (is_zero(degrees))
        return;
    vec3 root = of->bones[each->first].start;
    vec3 out = v3_step(v3_sub(of->bones[each->first + each->segment_count / 2].end, root),
                       v3_sub(root, of->bones[HIPS_BONE].start), 0.3f);
    vec3 axis = v3_cross(v3_unit_or(v3_level(out), AXIS_Z), AXIS_Y);
    for (uint32_t i = 0; i < each->segment_count; i++)
        turn_bone(to, each->first + i,
                  quat_about(axis, ((i ? 0 : degrees.x) + degrees.y / (float)each->segment_count) * DEGREE));
}

/* At 1 the digits lie along the hand, side by side, and a membrane between them is folded away. */
static void fan_digits(const body *of, const limb *each, float shut, pose *to)
{
    const bone *palm = &of->bones[limb_last(each)];
    for (uint32_t b = limb_last(each) + 1; shut != 0 && b < of->bone_count && of->bones[b].limb == palm->limb; b++) {
        const bone *digit = &of->bones[b];
        if (digit->kind == BONE_DIGIT && of->bones[digit->parent].kind != BONE_DIGIT &&
            fabsf(v3_dot(digit->frame.z, palm->frame.z)) > 0.85f)
            turn_bone(to, b,
                      quat_share(quat_between(v3_unit(v3_across(digit->frame.y, palm->frame.z)), palm->frame.y), shut));
    }
}

void controls_hang(const character *who, pose *to, bool only_extra)
{
    for (uint32_t l = 0; l < who->body->limb_count; l++) {
        const limb *each = &who->body->limbs[l];
        if (each->role == SINEW_ARM && limb_has_mode(each, "grasp") && (!only_extra || limb_is_extra(each)))
            to->turns[each->first] = each->hang;
    }
}

void controls_apply(const character *who, const vec3 *controls, pose *to)
{
    const body *of = who->body;
    apply_trunk(who, controls, to);
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *each = &of->limbs[l];
        const vec3 *own = controls + limb_control(l, 0);
        if (each->role == SINEW_LEG) {
            apply_leg(of, l, own, to);
            to->goals[l].ankle =
                v3_step(to->goals[l].ankle, controls[BODY_SHIFT], (1 - to->goals[l].carried) * of->size);
            free_leg(of, l, own, to);
        } else {
            apply_reaching_limb(of, l, own, to);
            curl_limb(of, each, own[CURL], to);
        }
        stroke_limb(of, each, own[STROKE], to);
        if (each->role == SINEW_LEG && controls[LEVEL].x != 0)
            turn_bone(to, each->first, quat_share(quat_inverse(levelling(who, controls)), to->goals[l].free));
        curl_digits(of, l, own[GRIP].x, to);
        fan_digits(of, each, own[FAN].x, to);
        to->goals[l].slack = clamp(to->goals[l].slack + own[SLACK].x, 0, 1);
        for (uint32_t b = each->first; !is_zero(own[TURN]) && b < each->first + each->segment_count; b++)
            turn_bone(to, b,
                      turn_on_side(quat_from_degrees(v3_scale(own[TURN], 1 / (float)each->segment_count)), each->side));
    }
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
        if (!is_zero(controls[bone_control(of, b)]))
            turn_bone(
                to, b,
                turn_on_side(quat_from_degrees(controls[bone_control(of, b)]), of->bones[b].mirror < b ? -1.0f : 1.0f));
}
