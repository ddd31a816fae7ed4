#include "runtime/steps.h"

static const float STRAIGHT_ENOUGH = 12 * DEGREE;

foot_key footfall_key(const sinew_creature *of, const creature_gait *gait, const footfall *fall, float through)
{
    uint32_t steps = of->clips[gait->clip].shown.frame_count - 1;
    float frames = fraction(through) * (float)steps;
    uint32_t frame = lesser_count((uint32_t)greater(frames, 0), steps - 1);
    const foot_key *a = &fall->keys[frame], *b = a + 1;
    float share = frames - (float)frame;
    return (foot_key){{quat_blend(a->foot.turn, b->foot.turn, share), v3_mix(a->foot.at, b->foot.at, share)},
                      mix(a->clearance, b->clearance, share)};
}

static float cycle_to_phase(float cycle, float swing)
{
    return cycle < 1 ? cycle * swing : swing + (cycle - 1) * (1 - swing);
}

static float phase_to_cycle(float phase, float swing)
{
    return phase < swing ? phase / swing : 1 + (phase - swing) / (1 - swing);
}

float footfall_clip_share(const creature_gait *gait, const footfall *fall, float cycle)
{
    return fall->lift + cycle_to_phase(cycle, fall->swing * (float)gait->strides) / (float)gait->strides;
}

float steps_swing_share(const sinew_pose *pose, uint32_t index)
{
    float swing = 0;
    for (uint32_t g = 0; g < pose->of->gait_count; g++)
        swing += pose->walk.gait_shares[g] * pose->of->gaits[g].falls[index].swing * (float)pose->of->gaits[g].strides;
    return 1 - (1 - swing) * pose->walk.stance;
}

/* Since this leg should have lifted, in strides. */
static float wanted_phase(const sinew_pose *pose, uint32_t index)
{
    const creature_gait *gait = &pose->of->gaits[pose->walk.gait];
    /* A shorter stance keeps its middle, under the trunk's lowest point. */
    float early = (1 - pose->walk.stance) * (1 - gait->falls[index].swing * (float)gait->strides) / 2;
    return fraction((float)(pose->walk.phase - floor(pose->walk.phase)) + gait->offset + early -
                    gait->falls[index].lift * (float)gait->strides);
}

vec3 steps_home(const sinew_pose *pose, uint32_t index)
{
    vec3 middle = v3(0, 0, 0);
    for (uint32_t g = 0; g < pose->of->gait_count; g++)
        middle = v3_step(middle, pose->of->gaits[g].falls[index].middle, pose->walk.gait_shares[g]);
    const creature_leg *leg = leg_at(pose, index);
    vec3 home = v3_level(v3_mix(leg->standing.at, middle, pose->walk.vigour));
    /* It goes round with its part of a spine that bends into a turn, or tilts on a slope. */
    float turned = pose->walk.bend * leg->hip.z;
    vec3 pivot = v3(0, 0, leg->hip.z), bent = quat_rotate(quat_about(AXIS_Y, turned / 2), pivot);
    home = v3_add(bent, quat_rotate(quat_about(AXIS_Y, turned), v3_sub(home, pivot)));
    return v3_level(quat_rotate(pose->walk.tilt, home));
}

vec3 steps_beside_fellow(const sinew_pose *pose, uint32_t index, bearing wanted)
{
    const creature_leg *leg = leg_at(pose, index);
    if (leg->fellow == NONE)
        return wanted.at;
    const foot_state *other = &pose->walk.feet[leg->fellow];
    bearing theirs = other->down ? (bearing){other->goal.at, other->heading} : other->to;
    float between = wanted.heading + angle_wrapped(theirs.heading - wanted.heading) / 2;
    vec3 front = v3(sine(between), 0, cosine(between)), out = v3_scale(v3(front.z, 0, -front.x), leg->chain.side);
    vec3 apart = v3_sub(wanted.at, theirs.at);
    float usual = v3_distance(steps_home(pose, index), steps_home(pose, leg->fellow));
    /* Feet that point different ways meet at their toes or their heels. */
    float inward = sine(leg->chain.side * angle_wrapped(theirs.heading - wanted.heading) / 2);
    float ends = 2 * greater(inward * leg->sole_middle.z + fabsf(inward) * leg->foot_radius, 0);
    float lacks = lesser(leg->width, usual) + ends - v3_dot(apart, out);
    float abreast = smoothstep(0.7f * leg->chain.length, 0.35f * leg->chain.length, fabsf(v3_dot(apart, front)));
    return v3_step(wanted.at, out, abreast * clamp(lacks, 0, 0.3f * leg->chain.length));
}

bearing steps_landing_place(const sinew_pose *pose, const pace *now, uint32_t index, float swung)
{
    float swing = steps_swing_share(pose, index), lurch = 0;
    for (uint32_t g = 0; g < pose->of->gait_count; g++)
        lurch += pose->walk.gait_shares[g] * pose->of->gaits[g].falls[index].lurch;
    float until = (1 - swung) * swing / now->hurried + ((1 - swing) / 2 + lurch) / now->frequency;
    float turned = clamp(now->turn * until, -1.5f, 1.5f);
    vec3 moved = quat_rotate(quat_about(AXIS_Y, pose->where.heading + turned / 2), v3_scale(now->velocity, until));
    bearing body = {v3_add(pose->where.at, moved), pose->where.heading + turned};
    bearing wanted = {rigid_point(bearing_rigid(body), steps_home(pose, index)),
                      body.heading + pose->walk.bend * leg_at(pose, index)->hip.z};
    return (bearing){steps_beside_fellow(pose, index, wanted), wanted.heading};
}

void steps_begin(sinew_pose *pose)
{
    rigid body = bearing_rigid(pose->where);
    for (uint32_t i = 0; i < pose->of->leg_count; i++) {
        const creature_leg *leg = leg_at(pose, i);
        foot_state *foot = &pose->walk.feet[i];
        *foot = (foot_state){.cycle = phase_to_cycle(wanted_phase(pose, i), steps_swing_share(pose, i)),
                             .down = true,
                             .jolt = NO_TURN,
                             .heading = pose->where.heading,
                             .goal = {quat_mul(body.turn, leg->standing.turn), rigid_point(body, leg->standing.at)}};
        foot->from = foot->to = (bearing){foot->goal.at, foot->heading};
    }
    pose->walk.started = true;
}

/* How the ground goes by under a foot's home, in the body's axes. */
static vec3 going_of(const sinew_pose *pose, const pace *now, uint32_t index)
{
    vec3 home = steps_home(pose, index);
    return v3_step(now->velocity, v3(home.z, 0, -home.x), now->turn);
}

/* How far the foot is behind its home. */
static float trailing(const sinew_pose *pose, const pace *now, uint32_t index)
{
    vec3 ankle = rigid_local(bearing_rigid(ground_bearing(pose)), pose->walk.feet[index].goal.at);
    return v3_dot(v3_level(v3_sub(steps_home(pose, index), ankle)), v3_unit(going_of(pose, now, index)));
}

/* How far the standing foot could go either way along that line, and the leg still reach. */
static float room_along(const sinew_creature *of, const creature_leg *leg, vec3 way)
{
    vec3 span = v3_sub(leg->standing.at, leg->hip), off = v3_level(span);
    float along = fabsf(v3_dot(off, way));
    float spare = square(0.97f * leg->longest) - square(span.y + 0.2f * of->most_drop) - v3_dot(off, off);
    return clamp(sqrtf(greater(square(along) + spare, 0)) - along, 0.2f * leg->chain.length, 0.4f * leg->chain.length);
}

void steps_set_off(sinew_pose *pose, const pace *now)
{
    const sinew_creature *of = pose->of;
    uint32_t first = 0;
    float most = -FAR;
    for (uint32_t i = 0; i < of->leg_count; i++) {
        /* Between equals, the foot on the side that it goes or turns to leads, so that the legs do not cross. */
        float leads = leg_at(pose, i)->chain.side * (now->turn * of->leg_length + now->velocity.x);
        float behind = trailing(pose, now, i) + (leads > 0 ? 0.05f * of->leg_length : 0);
        if (behind > most) {
            most = behind;
            first = i;
        }
    }
    pose->walk.phase += 1.001 - wanted_phase(pose, first);
    for (uint32_t i = 0; i < of->leg_count; i++)
        pose->walk.feet[i].cycle = phase_to_cycle(wanted_phase(pose, i), steps_swing_share(pose, i));
}

void steps_quicken(const sinew_pose *pose, pace *now)
{
    const creature_gait *gait = &pose->of->gaits[pose->walk.gait];
    float hurried = 0;
    for (uint32_t i = 0; i < pose->of->leg_count; i++) {
        const creature_leg *leg = leg_at(pose, i);
        const foot_state *foot = &pose->walk.feet[i];
        vec3 going = going_of(pose, now, i);
        float swing = steps_swing_share(pose, i), speed = v3_length(going);
        if (speed < 1e-6f)
            continue;
        /* The gait knows how far a foot can go its own way, where rolling carries the ankle along. */
        vec3 way = v3_scale(going, 1 / speed);
        float usual = gait->falls[i].keys ? square(greater(v3_dot(way, gait->way), 0)) : 0;
        float borne = gait->falls[i].borne;
        float room = room_along(pose->of, leg, way), half = gait->speed * gait->seconds * borne / 2;
        now->frequency =
            greater(now->frequency, speed * borne * pose->walk.stance / (2 * mix(room, 1.15f * half, square(usual))));
        float allowed = mix(1.1f * room, gait->falls[i].trails + 0.2f * half, usual);
        float rate = speed * mix(1, clamp((half + gait->falls[i].trails) / (2 * half), 0.3f, 1), usual * foot->vigour);
        float left = greater((allowed - trailing(pose, now, i)) / rate, 0.05f / now->frequency);
        if (foot->down && !gait->lurches)
            hurried = greater(hurried, (1 - cycle_to_phase(foot->cycle, swing)) / left);
    }
    now->hurried = clamp(hurried, now->frequency, 2 * now->frequency);
}

void steps_lift(sinew_pose *pose, const pace *now, uint32_t index, float cycle)
{
    foot_state *foot = &pose->walk.feet[index];
    foot->down = false;
    foot->cycle = cycle;
    foot->heading = angle_wrapped(foot->heading); /* or it would grow with every lap of a circle */
    foot->from = (bearing){foot->goal.at, foot->heading};
    foot->left = foot->ahead;
    foot->to = steps_landing_place(pose, now, index, cycle);
    foot->ahead = ground_under_foot(pose, leg_at(pose, index), foot->to);
    foot->bump = 0;
    float lasts = steps_swing_share(pose, index) / now->frequency,
          usual = steps_swing_share(pose, index) * pose->of->gaits[pose->walk.gait].seconds;
    foot->lift_share = clamp(1.25f * lasts / usual, 0.45f, 1);
}

bool steps_worth_taking(const sinew_pose *pose, const pace *now, uint32_t index)
{
    const foot_state *foot = &pose->walk.feet[index];
    bearing to = steps_landing_place(pose, now, index, 0);
    const creature_leg *leg = leg_at(pose, index);
    if (v3_length(v3_level(v3_sub(to.at, foot->goal.at))) <= NEAR_ENOUGH * leg->chain.length &&
        fabsf(angle_wrapped(to.heading - foot->heading)) <= STRAIGHT_ENOUGH)
        return false;
    if (pose->walk.vigour > STANDING || !pose->ground)
        return true;
    /* At a stand, no foot steps out over a ledge. */
    land there = ground_under_foot(pose, leg, to);
    return land_height(&pose->lie, to.at) - land_height(&there, to.at) < LEDGE * leg->chain.length;
}

void steps_advance(sinew_pose *pose, const pace *now)
{
    for (uint32_t i = 0; i < pose->of->leg_count; i++) {
        foot_state *foot = &pose->walk.feet[i];
        float swing = steps_swing_share(pose, i), phase = cycle_to_phase(foot->cycle, swing),
              step = now->hurried * now->seconds;
        float late = fraction(wanted_phase(pose, i) - step - phase + 0.5f) - 0.5f;
        phase += step * clamp(1 + 4 * late, 0.55f, 1.7f);
        bool goes_round = phase >= 1 && foot->down;
        foot->cycle = phase_to_cycle(goes_round ? fraction(phase) : lesser(phase, 0.999f), swing);
        if (foot->down && foot->cycle < (goes_round ? 1 : 0.3f) && steps_worth_taking(pose, now, i))
            steps_lift(pose, now, i, goes_round ? foot->cycle : phase_to_cycle(lesser(step, swing / 2), swing));
        foot->jolt = quat_blend(foot->jolt, NO_TURN, easing(now->seconds, 0.07f));
        bool sits_out = foot->down && foot->cycle < 1;
        foot->vigour = mix(foot->vigour, sits_out ? 0 : pose->walk.vigour, easing(now->seconds, 0.05f));
    }
}

void steps_pose_legs(sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    for (uint32_t i = 0; i < of->leg_count; i++) {
        const creature_leg *leg = leg_at(pose, i);
        const foot_state *foot = &pose->walk.feet[i];
        float whole = 1 - foot->vigour;
        for (uint32_t g = 0; g < of->gait_count; g++) {
            const creature_gait *gait = &of->gaits[g];
            float share = foot->vigour * pose->walk.gait_shares[g];
            if (share <= 0 || gait->clip == NONE)
                continue;
            whole += share;
            float through = footfall_clip_share(gait, &gait->falls[i], foot->cycle);
            instant at = creature_instant(of, gait->clip, through * of->clips[gait->clip].shown.seconds);
            for (uint32_t k = 0; k < leg->chain.bone_count; k++)
                instant_blend(&at, leg->chain.bones[k], share / whole, &pose->local);
        }
    }
}
