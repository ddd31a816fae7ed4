#include "compile/motion/footwork.h"

#include "compile/motion/gait.h"
#include "compile/motion/legs.h"
#include "compile/motion/narrow.h"

static const float LONGEST_STEP = 0.7f, STEP_LIFT = 0.11f; /* leg lengths */
static const float WIDEST_STEP = 50 * DEGREE;              /* that a hip lets its foot turn */
static const float SWING = 0.44f;                          /* of a round of both groups, so that they never both lift */
static const float ROUND_FRAMES = 8;                       /* the fewest in which both are seen to step */
static const float UNSEEN_SLIDE = 0.002f;                  /* of the body's size */

typedef struct footwork {
    float first, last; /* the frames between which the body moves */
    uint32_t rounds;
} footwork;

static pose station_at(const take *of, float frame)
{
    const pose *before = &of->frames[lesser_count((uint32_t)frame, of->frame_count - 2)];
    float share = frame - (float)(before - of->frames);
    return (pose){.travel = v3_level(v3_mix(before->travel, before[1].travel, share)),
                  .heading = mix(before->heading, before[1].heading, share)};
}

static pose station_of_round(const take *of, footwork steps, uint32_t round)
{
    return station_at(of, mix(steps.first, steps.last, (float)round / (float)steps.rounds));
}

static vec3 step_between(const pose *from, const pose *to, vec3 foot)
{
    return v3_sub(pose_from_ground(from, pose_to_ground(to, foot)), foot);
}

static bool can_step(const character *who, const take *in, footwork steps)
{
    const body *of = who->body;
    for (uint32_t round = 0; round < steps.rounds; round++) {
        const pose from = station_of_round(in, steps, round), to = station_of_round(in, steps, round + 1);
        if (fabsf(to.heading - from.heading) > WIDEST_STEP * narrow_share_of_legs(who))
            return false;
        for (uint32_t l = 0; l < of->limb_count; l++) {
            vec3 step = step_between(&from, &to, in->frames[0].goals[l].ankle);
            /* A foot is never more than half a step from where it stands. */
            if (is_leg(&of->limbs[l]) &&
                v3_length(step) > narrow_share_of_legs(who) * lesser(LONGEST_STEP * of->limbs[l].length,
                                                                     2 * gait_room(who, v3_unit_or(step, AXIS_Z))))
                return false;
        }
    }
    return true;
}

static footwork plan_steps(const character *who, const take *of)
{
    enum { MOST_ROUNDS = 64 };
    footwork made = {FAR, 0, 1};
    for (uint32_t f = 1; f < of->frame_count; f++) {
        const pose *now = &of->frames[f];
        if (now->heading == now[-1].heading && v3_length(v3_level(v3_sub(now->travel, now[-1].travel))) == 0)
            continue;
        made.first = lesser(made.first, (float)f - 1);
        made.last = (float)f;
    }
    while (made.last > 0 && made.rounds < MOST_ROUNDS && !can_step(who, of, made))
        made.rounds++;
    return made;
}

float footwork_slowness(const character *who, const take *of)
{
    footwork steps = of->stepping ? plan_steps(who, of) : (footwork){0};
    return steps.last > 0 ? greater(ROUND_FRAMES * (float)steps.rounds / (steps.last - steps.first), 1) : 1;
}

uint32_t footwork_group(const body *of, const limb *leg)
{
    return (legs_beyond(of, leg, 1) + (leg->side < 0)) % 2;
}

float footwork_lift(const character *who, float share, float length, limb_goal *goal)
{
    if (share <= 0 || share >= 1)
        return clamp(share, 0, 1);
    float lift = lesser(lesser(STEP_LIFT * who->leg_length, gait_room_to_lift(who->body)),
                        0.5f * length + 3 * TOUCH * who->body->size) *
                 sine(PI * share);
    goal->ankle.y += lift;
    goal->clearance += lift;
    return smoothstep(0.05f, 0.95f, share);
}

void footwork_add(const character *who, take *to)
{
    const body *of = who->body;
    const footwork steps = plan_steps(who, to);
    if (steps.last <= 0)
        return;
    /* The foot on the side that the front is going to leads, so that none crosses another. */
    const pose start = station_of_round(to, steps, 0), next = station_of_round(to, steps, 1);
    uint32_t leader = step_between(&start, &next, v3(0, 0, who->leg_length)).x < 0;
    for (uint32_t f = 0; f < to->frame_count; f++) {
        pose *frame = &to->frames[f];
        const pose now = station_at(to, (float)f);
        float done = clamp(((float)f - steps.first) / (steps.last - steps.first), 0, 1) * (float)steps.rounds;
        uint32_t round = lesser_count((uint32_t)done, steps.rounds - 1);
        const pose from = station_of_round(to, steps, round), until = station_of_round(to, steps, round + 1);
        for (uint32_t l = 0; l < of->limb_count; l++) {
            const limb *leg = &of->limbs[l];
            limb_goal *goal = &frame->goals[l];
            if (!is_leg(leg))
                continue;
            float begins = (0.5f - SWING) / 2 + (footwork_group(of, leg) == leader ? 0 : 0.5f);
            float share = footwork_lift(who, (done - (float)round - begins) / SWING,
                                        v3_length(step_between(&from, &until, goal->ankle)) +
                                            fabsf(until.heading - from.heading) * who->leg_length / 4,
                                        goal);
            const pose held = {.travel = v3_mix(from.travel, until.travel, share),
                               .heading = mix(from.heading, until.heading, share)};
            float planted = 1 - goal->carried;
            quat yaw = quat_about(AXIS_Y, planted * (held.heading - now.heading));
            goal->ankle = v3_step(goal->ankle, step_between(&now, &held, goal->ankle), planted);
            goal->foot = quat_mul(yaw, goal->foot);
            goal->toes = quat_mul(yaw, goal->toes);
            frame->turns[leg->first] = quat_mul(quat_share(yaw, 0.7f), frame->turns[leg->first]);
        }
    }
}

static uint32_t end_in_place(const character *who, uint32_t l, vec3 strayed, bool waits, take *to)
{
    uint32_t last = to->frame_count - 1, landing = last, lifting;
    float touch = TOUCH * who->body->size;
    while (landing > 0 && to->frames[landing - 1].goals[l].clearance < touch)
        landing--;
    for (lifting = landing; lifting > 0 && to->frames[lifting - 1].goals[l].clearance >= touch;)
        lifting--;
    float step = lesser(0.75f * ROUND_FRAMES, (float)last / 3), begins = (float)last - step * (waits ? 1.0f : 2.0f);
    /* The last goal stays, as what the foot is measured against. */
    for (uint32_t f = lifting; f < last; f++) {
        limb_goal *goal = &to->frames[f].goals[l];
        /* A file's figure may pivot far on a foot after it has landed. */
        float pivot = to->source_file ? to->frames[last].heading - to->frames[f].heading : 0;
        vec3 way = pivot != 0 ? quat_rotate(quat_about(AXIS_Y, pivot), strayed) : strayed;
        if (landing > 0)
            goal->ankle = v3_step(goal->ankle, way, -smoothstep((float)lifting - 1, (float)landing, (float)f));
        else
            (void)footwork_lift(who, ((float)f - begins) / step, v3_length(strayed), goal);
    }
    return landing > 0 ? lifting : (uint32_t)greater(begins, 0);
}

uint32_t footwork_end_in_place(const character *who, const vec3 *strayed, take *to)
{
    const body *of = who->body;
    uint32_t last_group = NONE, first = NONE;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        if (v3_length(strayed[l]) < UNSEEN_SLIDE * of->size ||
            !goal_is_planted(&to->frames[to->frame_count - 1].goals[l]))
            continue;
        last_group = last_group == NONE ? footwork_group(of, &of->limbs[l]) : last_group;
        first =
            lesser_count(first, end_in_place(who, l, strayed[l], footwork_group(of, &of->limbs[l]) == last_group, to));
    }
    /* A last step may come while the other foot is still on its way. */
    for (uint32_t f = 0; last_group != NONE && f < to->frame_count; f++) {
        bool borne = false;
        for (uint32_t l = 0; l < of->limb_count; l++)
            borne |= is_leg(&of->limbs[l]) && goal_is_planted(&to->frames[f].goals[l]);
        to->contact = borne ? to->contact : SINEW_CONTACT_STEPS;
    }
    return first;
}
