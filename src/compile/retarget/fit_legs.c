#include "compile/model/take.h"
#include "compile/retarget/fit.h"

static const float LEAST_CLEARANCE = 0.011f; /* of the body's size: a foot in the air is clearly so */
static const float USUAL_FOOT = 0.2f;        /* from ankle to ball, in legs */
static const float MOST_ANKLE_BEND = 32 * DEGREE;
static const float GENTLE_LANDING = 7 * DEGREE; /* in a frame */
static const float SHORTEST_REACH = 0.42f;      /* of a leg */
/* A planted foot's tilt and yaw that are only noise. */
static const float FOOT_WOBBLE = 4 * DEGREE, FOOT_WANDER = 8 * DEGREE;
static const float MOST_TOE_BEND = 50 * DEGREE, MOST_HEEL_LIFT = 25; /* more degrees than the source's */

/* One of the creature's legs through the take. Places are on the spot. */
typedef struct track {
    const fitting *job;
    const limb *leg;
    uint32_t index, side, period;
    vec3 hip, ankle; /* as modelled */
    vec3 heel, ball; /* on the sole, from the ankle */
    float instep;    /* from the ankle to the top of the foot */
    vec3 *places;    /* of the ankle */
    vec3 *offsets;   /* from `places` to where the planted foot is held */
    const bool *planted;
    bool on_toes; /* the foot bone stands upright, and has no heel to land on */
} track;

/* The part of an angle to take away: all of it up to `noise`, and none beyond three times that. */
static float noise_in(float angle, float noise)
{
    return angle * smoothstep(3 * noise, noise, fabsf(angle));
}

/* 1 while the trunk is over the legs, and 0 once it lies or has turned over. */
static float share_upright(const track *of, uint32_t frame)
{
    float up = quat_rotate(of->job->motion->frames[frame].turns[TURN_SPINE], AXIS_Y).y;
    return smoothstep(-0.1f, 0.4f, up) * (1 - of->job->ground->lie[frame]);
}

/* The foot's turn, levelled from side to side as it nears the floor, and the toes', which stay flat on it. */
static void turn_foot(const track *of, uint32_t frame, limb_goal *into)
{
    quat foot = of->job->motion->frames[frame].turns[TURN_FOOT + of->side];
    float near = smoothstep(0.15f, 0.02f, of->job->ground->heights[of->side][frame]);
    near *= 1 - of->job->out->frames[frame].lie;
    vec3 left = quat_rotate(foot, AXIS_X);
    float level = near * smoothstep(0.8f, 0.5f, fabsf(left.y));
    foot = quat_mul(quat_share(quat_between(left, v3_unit_or(v3_level(left), left)), level), foot);
    float heel_lift = arc_tangent(-quat_rotate(foot, AXIS_Z).y, quat_rotate(foot, AXIS_Y).y);
    /* A stride that rolled over the tips of the toes would drag their claws. A knee on the floor needs it, though. */
    float knee =
        of->job->motion->frames[frame].points[POINT_KNEE + of->side].y - of->job->ground->levels[of->side][frame];
    float strides = of->job->ground->contact == SINEW_CONTACT_END ? 0 : smoothstep(0.1f, 0.25f, knee);
    /* Upside down, a foot has no one way back to the level. */
    strides *= smoothstep(PI, 0.8f * PI, heel_lift) * smoothstep(0.95f, 0.75f, fabsf(left.y));
    float unwanted = near * (noise_in(heel_lift, FOOT_WOBBLE) + strides * clamp(heel_lift - MOST_TOE_BEND, 0, PI / 4));
    /* Tipped as far as the source's, a much longer foot would lift the ankle to the hip. */
    float oversize = 1 - clamp(sqrtf(USUAL_FOOT * of->job->scale / greater(of->ball.z, 1e-9f)), 0.5f, 1);
    float low = smoothstep(0.7f, 0.25f, of->job->ground->heights[of->side][frame]);
    unwanted += strides * oversize * low * clamp(heel_lift - unwanted, 0, PI / 2);
    foot = quat_mul(foot, quat_about(AXIS_X, -unwanted));
    heel_lift -= unwanted;
    float bend = (of->on_toes && heel_lift < 0 ? 1 : near) *
                 clamp(heel_lift, of->on_toes ? -MOST_TOE_BEND : 0, MOST_TOE_BEND) * smoothstep(PI, PI / 2, heel_lift);
    into->foot = quat_unit(foot);
    into->toes = quat_unit(quat_mul(foot, quat_about(AXIS_X, -bend)));
}

static limb_goal *goal_at(const track *of, uint32_t frame)
{
    return &of->job->out->frames[frame].goals[of->index];
}

static vec3 lowest_of_sole(const track *of, quat foot)
{
    return quat_rotate(foot, of->heel).y < quat_rotate(foot, of->ball).y ? of->heel : of->ball;
}

/* How far the foot reaches below its ankle, whichever way up it is. */
static float depth_of(const track *of, quat foot)
{
    return greater(-quat_rotate(foot, lowest_of_sole(of, foot)).y, of->instep);
}

/* The height, on the spot, of what the foot stands on. */
static float level_at(const track *of, uint32_t frame)
{
    return of->job->scale * of->job->ground->levels[of->side][frame] - of->job->out->frames[frame].travel.y;
}

/* The spread goes round with the hips, but stays level for as long as they stand. */
static vec3 spread_at(const track *of, uint32_t frame)
{
    quat hips = of->job->motion->frames[frame].turns[TURN_SPINE];
    vec3 spread = fit_spread(of->job->on, of->leg);
    return v3_mix(quat_rotate(hips, spread), quat_rotate(quat_twist(hips, AXIS_Y), spread), share_upright(of, frame));
}

/* The leg reaches as the source's does, from the creature's own hip and with its own spread. */
static vec3 free_place(const track *of, uint32_t frame, const rigid *at)
{
    const fitting *job = of->job;
    const source_frame *from = &job->motion->frames[frame];
    const pose *to = &job->out->frames[frame];
    vec3 reach =
        v3_scale(v3_sub(from->points[POINT_ANKLE + of->side], from->points[POINT_THIGH + of->side]), job->scale);
    vec3 spread = spread_at(of, frame);
    bool falls = job->ground->contact == SINEW_CONTACT_END;
    vec3 spot = v3_add(at[of->leg->first].at, v3_step(reach, spread, falls ? 1 - to->lie : 1));
    float sole = spot.y - depth_of(of, goal_at(of, frame)->foot) - level_at(of, frame);
    /* Near the floor the sole is as high as the source's. Higher up the ankle leads, or a long foot would lift it. */
    float height = job->ground->heights[of->side][frame], aloft = smoothstep(0.02f, 0.25f, height);
    spot.y = mix(mix(job->scale * height, greater(sole, 0.4f * job->scale * height), aloft), sole, falls ? to->lie : 0);
    return spot; /* y is the sole's height until the leg is bent */
}

static float yaw_between(quat from, quat to)
{
    return quat_to_vector(quat_twist(quat_mul(to, quat_inverse(from)), AXIS_Y)).y;
}

/* A point that stays on the ground, as the next frame has it. */
static vec3 carried_on(const track *of, uint32_t frame, vec3 point)
{
    const pose *now = &of->job->out->frames[frame];
    return pose_from_ground(now + 1, pose_to_ground(now, point));
}

static float turned_after(const track *of, uint32_t frame)
{
    return of->job->out->frames[frame + 1].heading - of->job->out->frames[frame].heading;
}

/* A planted foot keeps its heading until the source's has clearly turned. The turns to add go in the offsets' y. */
static void hold_heading(const track *of, uint32_t start, uint32_t length)
{
    bool endless = of->job->out->loop && length == of->period;
    float held = 0, yaw = 0;
    for (uint32_t lap = 0; lap <= endless; lap++) {
        for (uint32_t i = 0; i < length; i++) {
            uint32_t f = (start + i) % of->period, before = (f + of->period - 1) % of->period;
            yaw = i ? yaw + yaw_between(goal_at(of, before)->foot, goal_at(of, f)->foot) + turned_after(of, before) : 0;
            held = clamp(held, yaw - FOOT_WANDER, yaw + FOOT_WANDER);
            of->offsets[f] = v3(0, held - yaw, 0);
        }
    }
}

/* Holds one contact: the sole rolls without slipping, about the mean of where the free foot went. */
static void hold_contact(const track *of, uint32_t start, uint32_t length)
{
    vec3 offset = {0}, sum = {0};
    quat turned = NO_TURN; /* the offsets are summed in the axes of the first frame */
    bool endless = of->job->out->loop && length == of->period;
    for (uint32_t i = 0; i < length + endless; i++) {
        uint32_t f = (start + i) % of->period, before = (start + i + of->period - 1) % of->period;
        if (i > 0) {
            quat was = goal_at(of, before)->foot, now = goal_at(of, f)->foot;
            vec3 pivot = lowest_of_sole(of, quat_slerp(was, now, 0.5f));
            vec3 slipped = v3_sub(v3_add(of->places[f], quat_rotate(now, pivot)),
                                  carried_on(of, before, v3_add(of->places[before], quat_rotate(was, pivot))));
            turned = quat_mul(turned, quat_about(AXIS_Y, turned_after(of, before)));
            offset = v3_sub(offset, quat_rotate(turned, v3_level(slipped)));
        }
        if (i < length) {
            of->offsets[f] = offset;
            sum = v3_add(sum, offset);
        }
    }
    vec3 unclosed = endless ? offset : v3(0, 0, 0);
    for (uint32_t i = 0; i < length; i++) {
        uint32_t f = (start + i) % of->period;
        of->offsets[f] =
            v3_step(v3_step(of->offsets[f], sum, -1 / (float)length), unclosed, 0.5f - (float)i / (float)length);
        float since = of->job->out->frames[f].heading - of->job->out->frames[start].heading;
        since += f < start ? of->job->out->frames[of->period].heading : 0;
        of->offsets[f] = quat_rotate(quat_about(AXIS_Y, -since), of->offsets[f]);
        of->offsets[f].y = -of->places[f].y;
    }
}

/* Eases from one contact's offset to the next one's. Far from both, the foot goes its own way. */
static void bridge_swing(const track *of, uint32_t start, uint32_t length)
{
    bool loop = of->job->out->loop;
    vec3 before = loop || start > 0 ? of->offsets[(start + of->period - 1) % of->period] : v3(0, 0, 0);
    vec3 after = loop || start + length < of->period ? of->offsets[(start + length) % of->period] : v3(0, 0, 0);
    float fade = (float)lesser_count(length + 1, FRAMES_A_SECOND / 2);
    for (uint32_t i = 0; i < length; i++)
        of->offsets[(start + i) % of->period] = v3_step(v3_scale(before, smoothstep(fade, 0, (float)(i + 1))), after,
                                                        smoothstep(fade, 0, (float)(length - i)));
}

static void for_each_run(const track *of, bool planted, void (*work)(const track *of, uint32_t start, uint32_t length))
{
    uint32_t first = 0;
    while (of->job->out->loop && first < of->period && of->planted[first] == of->planted[of->period - 1])
        first++;
    for (uint32_t done = 0, length; done < of->period; done += length) {
        uint32_t start = (first + done) % of->period;
        for (length = 1;
             done + length < of->period && of->planted[(start + length) % of->period] == of->planted[start];)
            length++;
        if (of->planted[start] == planted)
            work(of, start, length);
    }
}

/* Tips a planted foot up on its ball. False if it stands on its heel, or its toes would bend too far. */
static bool raise_heel(const track *of, limb_goal *goal, float angle)
{
    angle = lesser(angle, 1.2f * MOST_TOE_BEND - quat_angle(goal->foot, goal->toes));
    quat raised = quat_mul(goal->foot, quat_about(AXIS_X, angle));
    if (quat_rotate(goal->foot, v3_sub(of->ball, of->heel)).y > 0.02f * of->ball.z || angle <= 0)
        return false;
    goal->ankle = v3_add(goal->ankle, v3_sub(quat_rotate(goal->foot, of->ball), quat_rotate(raised, of->ball)));
    goal->foot = raised;
    return true;
}

/* Keeps a goal within the leg's reach where that costs nothing, so that the hips need not sink for it: a foot in the
 * air comes nearer, and one left behind on the floor rises on its ball. */
static void bring_within_reach(const track *of, uint32_t frame, vec3 hip, limb_goal *goal)
{
    float reach = LONGEST_REACH * ik_longest_span(of->job->on, of->index), distance = v3_distance(hip, goal->ankle);
    if (goal->clearance > 0 && distance > reach) {
        vec3 nearer = v3_mix(hip, goal->ankle, reach / distance);
        goal->clearance += greater(nearer.y - goal->ankle.y, 0);
        goal->ankle = v3(nearer.x, greater(nearer.y, goal->ankle.y), nearer.z);
    }
    /* Nor may a raised foot pass through its own hip, where the leg would whip round. */
    vec3 span = v3_sub(goal->ankle, hip);
    float room = square(SHORTEST_REACH * reach) - square(span.x) - square(span.z), upright = share_upright(of, frame);
    float drop = room > 0 ? upright * clamp(span.y + sqrtf(room), 0, 0.7f * goal->clearance) : 0;
    goal->ankle.y -= drop;
    goal->clearance -= drop;
    float behind = v3_dot(v3_sub(hip, goal->ankle), v3_level(quat_rotate(goal->toes, AXIS_Z)));
    int degrees = goal->clearance > 0 ? 0 : (int)(MOST_HEEL_LIFT * smoothstep(0, 0.2f * reach, behind));
    while (degrees-- > 0 && v3_distance(hip, goal->ankle) > reach && raise_heel(of, goal, DEGREE)) {
    }
}

/* By how much the shin leans too far over the foot for the heel to stay down. */
static float ankle_strain(const track *of, const rigid *at, const limb_goal *goal)
{
    uint32_t shin = of->leg->first + of->leg->segment_count - 1;
    vec3 modelled = v3_scale(of->job->on->bones[shin].frame.y, -1);
    vec3 now = quat_rotate(quat_inverse(goal->foot), quat_rotate(at[shin].turn, modelled));
    return arc_tangent(now.z, now.y) -
           greater(arc_tangent(modelled.z, modelled.y) + MOST_ANKLE_BEND / 2, MOST_ANKLE_BEND);
}

/* Claws reach past the skin, the more so as the toes point down. */
static float least_clearance(const body *on, const limb_goal *goal)
{
    return on->size * LEAST_CLEARANCE * (1 + 2.5f * greater(-quat_rotate(goal->toes, AXIS_Z).y, 0));
}

static void bend_leg(const track *of, uint32_t frame, rigid *at)
{
    const body *on = of->job->on;
    pose *to = &of->job->out->frames[frame];
    limb_goal *goal = goal_at(of, frame);
    vec3 spot = v3_add(of->places[frame], of->offsets[frame]);
    goal->clearance = of->planted[frame] ? 0 : greater(spot.y, least_clearance(on, goal));
    goal->ankle = v3(spot.x, level_at(of, frame) + goal->clearance + depth_of(of, goal->foot), spot.z);
    /* The leg turns as a whole, so its knee keeps whatever splay it was modelled with. */
    quat modelled = axes_frame(v3_sub(of->ankle, of->hip), AXIS_X);
    pose_place(on, to, at);
    bring_within_reach(of, frame, at[of->leg->first].at, goal);
    pose_aim(on, to, at, of->leg->first,
             quat_mul(of->job->motion->frames[frame].turns[TURN_LEG + of->side], quat_inverse(modelled)));
    ik_reach(on, to, at, of->index, goal->ankle);
    float strain = of->planted[frame] && !of->on_toes ? ankle_strain(of, at, goal) * (1 - to->lie) : 0;
    if (strain > 0 && raise_heel(of, goal, lesser(strain, MOST_HEEL_LIFT * DEGREE)))
        ik_reach(on, to, at, of->index, goal->ankle);
    if (of->leg->end != NONE)
        pose_aim(on, to, at, of->leg->end, goal->foot);
    if (of->leg->toes != NONE)
        pose_aim(on, to, at, of->leg->toes, goal->toes);
}

/* A kick may snap the knee open within a frame. Where that is softened, the foot goes where the leg now takes it. */
static void soften_kicks(const track *of, rigid *at)
{
    const body *on = of->job->on;
    bool softened = false;
    for (uint32_t b = 0; b < on->bone_count; b++)
        if (on->bones[b].limb == of->index)
            softened |= fit_soften_snaps(of->job->out, b);
    for (uint32_t f = 0; softened && f < of->period; f++) {
        limb_goal *goal = goal_at(of, f);
        if (of->planted[f] || of->leg->end == NONE)
            continue;
        pose_place(on, &of->job->out->frames[f], at);
        goal->foot = at[of->leg->end].turn;
        goal->toes = of->leg->toes == NONE ? goal->foot : at[of->leg->toes].turn;
        float depth = level_at(of, f) + depth_of(of, goal->foot);
        goal->ankle = at[of->leg->end].at;
        goal->clearance = greater(goal->ankle.y - depth, least_clearance(on, goal));
        goal->ankle.y = goal->clearance + depth;
    }
}

/* The motion stage knows of no stairs. A raised leg goes with a body that is off its feet, wherever that comes to lie.
 */
static void finish_goals(const track *of)
{
    for (uint32_t f = 0; f < of->period; f++) {
        limb_goal *goal = goal_at(of, f);
        goal->clearance += level_at(of, f);
        if (!of->planted[f] && of->job->ground->contact <= SINEW_CONTACT_STEPS)
            goal->free = (1 - share_upright(of, f)) * smoothstep(0.15f, 0.5f, of->job->ground->heights[of->side][f]);
    }
}

/* A sole that slaps down within a frame shares no skin on the floor with the frame before, and is seen to skid. */
static void land_gently(const track *of, uint32_t start, uint32_t length)
{
    float later = FAR;
    for (uint32_t i = length; !of->on_toes && of->job->ground->contact != SINEW_CONTACT_END && i--;) {
        limb_goal *goal = goal_at(of, (start + i) % of->period);
        float raised = greater(arc_tangent(quat_rotate(goal->foot, AXIS_Z).y, quat_rotate(goal->foot, AXIS_Y).y), 0);
        later = lesser(raised, later + GENTLE_LANDING);
        goal->foot = quat_mul(goal->foot, quat_about(AXIS_X, raised - later));
        goal->toes = quat_mul(goal->toes, quat_about(AXIS_X, raised - later));
    }
}

static void turn_feet(const track *of)
{
    for (uint32_t f = 0; f < of->period; f++)
        turn_foot(of, f, goal_at(of, f));
    for_each_run(of, true, land_gently);
    for_each_run(of, true, hold_heading);
    for_each_run(of, false, bridge_swing);
    for (uint32_t f = 0; f < of->period; f++) {
        limb_goal *goal = goal_at(of, f);
        quat turn = quat_from_vector(of->offsets[f]);
        goal->foot = quat_mul(turn, goal->foot);
        goal->toes = quat_mul(turn, goal->toes);
    }
}

static track track_for(context *ctx, const fitting *job, uint32_t index)
{
    const body *on = job->on;
    const limb *leg = &on->limbs[index];
    uint32_t frames = job->out->frame_count;
    track made = {.leg = leg,
                  .index = index,
                  .period = frames - job->out->loop,
                  .hip = on->bones[leg->first].start,
                  .ankle = fit_ankle(on, leg)};
    const bone *foot = &on->bones[leg->end != NONE ? leg->end : leg->first + leg->segment_count - 1];
    made.heel = v3(0, -made.ankle.y, -0.5f * bone_girth(foot));
    made.ball = v3_add(v3_level(v3_sub(foot->end, made.ankle)), v3(0, -made.ankle.y, 0));
    made.instep = lesser(bone_girth(foot), made.ankle.y / 2);
    made.on_toes = foot->frame.y.y < -0.8f;
    made.heel = made.on_toes ? made.ball : made.heel;
    made.job = job;
    made.side = fit_source_side(on, leg);
    made.planted = made.job->ground->planted[made.side];
    made.places = TEMP(ctx, vec3, frames);
    made.offsets = TEMP(ctx, vec3, frames);
    return made;
}

void fit_legs(context *ctx, const fitting *job)
{
    const body *on = job->on;
    rigid at[MOST_BONES];
    for (uint32_t l = 0; l < on->limb_count; l++) {
        if (on->limbs[l].role != SINEW_LEG)
            continue;
        track leg = track_for(ctx, job, l);
        turn_feet(&leg);
        for (uint32_t f = 0; f < leg.period; f++) {
            pose_place(on, &job->out->frames[f], at);
            leg.places[f] = free_place(&leg, f, at);
        }
        for_each_run(&leg, true, hold_contact);
        for_each_run(&leg, false, bridge_swing);
        for (uint32_t f = 0; f < leg.period; f++)
            bend_leg(&leg, f, at);
        soften_kicks(&leg, at);
        finish_goals(&leg);
    }
    if (job->out->loop) {
        pose *last = &job->out->frames[job->out->frame_count - 1];
        const pose reached = *last;
        *last = pose_clone(ctx, on, job->out->frames);
        last->travel = reached.travel;
        last->heading = reached.heading;
    }
}
