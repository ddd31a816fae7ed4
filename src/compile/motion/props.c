#include "compile/motion/props.h"

#include "compile/motion/fit.h"
#include "compile/motion/legs.h"

/* Lengths are shares of the body's size. */
static const float PLANTED_GIVE = 0.002f, NEARING_GIVE = 0.012f, GRIP_GIVE = 0.0004f;
static const float EASING =
    0.0004f; /* a miss past which the pull grows no more: it moves the hips a sixteenth at most */
static const float PALM_GIVE = 10 * DEGREE;
static const float OUT_OF_REACH = 0.02f; /* a hand that stays so high is not on the floor */

/* One part of one limb through the take. */
typedef struct prop_plan {
    const body *on;
    take *take;
    uint32_t limb, which, period;
    rigid *posed; /* its joint, as the targets have it */
} prop_plan;

static uint32_t joint_of(const limb *of, uint32_t which)
{
    return which == PROP_HAND ? of->end : of->first + of->segment_count / 2;
}

static limb_goal *goal_at(const prop_plan *of, uint32_t n)
{
    return &of->take->frames[n % of->period].goals[of->limb];
}

static limb_prop *prop_at(const prop_plan *of, uint32_t n)
{
    return &goal_at(of, n)->props[of->which];
}

/* What stays on the ground, as the next frame has it. */
static rigid carried_on(const prop_plan *of, uint32_t n, rigid held)
{
    const pose *now = &of->take->frames[n % of->period];
    return (rigid){quat_mul(quat_about(AXIS_Y, now->heading - now[1].heading), held.turn),
                   pose_from_ground(now + 1, pose_to_ground(now, held.at))};
}

/* A hand that lies on its back is left so. */
static float flatness(const limb *arm, quat hand)
{
    return arm->has_palm ? smoothstep(0.6f, 0.2f, quat_rotate(hand, arm->palm.normal).y) : 0;
}

static quat laid_flat(const limb *arm, quat hand)
{
    if (!arm->has_palm)
        return hand;
    quat tilt = quat_between(quat_rotate(hand, arm->palm.normal), v3(0, -1, 0));
    return quat_mul(quat_share(tilt, flatness(arm, hand)), hand);
}

/* Holds one contact at the mean of where the targets have it. */
static void hold(const prop_plan *of, uint32_t start, uint32_t length)
{
    rigid held = of->posed[start], mean = held;
    quat turned = NO_TURN;
    for (uint32_t i = 1; i < length; i++) {
        const rigid next = carried_on(of, start + i - 1, held), *posed = &of->posed[(start + i) % of->period];
        turned = quat_mul(turned, quat_mul(held.turn, quat_inverse(next.turn)));
        held = next;
        const rigid seen = {quat_mul(turned, posed->turn),
                            v3_add(of->posed[start].at, quat_rotate(turned, v3_sub(posed->at, held.at)))};
        mean = rigid_blend(mean, seen, 1 / (float)(i + 1));
    }
    held = (rigid){laid_flat(&of->on->limbs[of->limb], mean.turn), mean.at};
    for (uint32_t n = start; n < start + length; n++) {
        held = n > start ? carried_on(of, n - 1, held) : held;
        prop_at(of, n)->place = held.at;
        if (of->which == PROP_HAND)
            goal_at(of, n)->foot = held.turn;
    }
}

/* Off the floor it keeps a share of what the nearest contact on one side had to change. */
static void ease_from(const prop_plan *of, uint32_t edge, bool onward)
{
    vec3 moved = v3_sub(prop_at(of, edge)->place, of->posed[edge].at);
    quat turned = quat_mul(goal_at(of, edge)->foot, quat_inverse(of->posed[edge].turn));
    uint32_t room = of->take->loop ? of->period : onward ? of->period - edge : edge + 1, length = 1;
    uint32_t step = onward ? 1 : of->period - 1;
    while (length < room && !prop_at(of, edge + length * step)->planted && prop_at(of, edge + length * step)->share > 0)
        length++;
    bool open = length == room || !prop_at(of, edge + length * step)->planted;
    for (uint32_t i = 1; i < length; i++) {
        uint32_t n = edge + i * step;
        float share = open ? prop_at(of, n)->share : smoothstep((float)length, 0, (float)i);
        prop_at(of, n)->place = v3_step(prop_at(of, n)->place, moved, share);
        if (of->which == PROP_HAND)
            goal_at(of, n)->foot = quat_mul(quat_share(turned, share), goal_at(of, n)->foot);
    }
}

static void open_hand(const prop_plan *of, uint32_t f)
{
    pose *frame = &of->take->frames[f];
    float share = prop_at(of, f)->share * flatness(&of->on->limbs[of->limb], goal_at(of, f)->foot);
    for (uint32_t b = 0; share > 0 && b < of->on->bone_count; b++)
        if (of->on->bones[b].limb == of->limb && of->on->bones[b].kind == BONE_DIGIT)
            frame->turns[b] = quat_share(frame->turns[b], 1 - share);
}

static void plan(const prop_plan *of)
{
    bool loop = of->take->loop;
    uint32_t planted = 0;
    for (uint32_t f = 0; f < of->period; f++) {
        rigid at[MOST_BONES];
        pose_place(of->on, &of->take->frames[f], at);
        of->posed[f] = at[joint_of(&of->on->limbs[of->limb], of->which)];
        prop_at(of, f)->place = of->posed[f].at;
        goal_at(of, f)->foot = of->which == PROP_HAND ? of->posed[f].turn : goal_at(of, f)->foot;
        planted += prop_at(of, f)->planted;
    }
    for (uint32_t f = 0; f < of->period; f++) {
        bool goes_on = (f || (loop && planted < of->period)) && prop_at(of, f + of->period - 1)->planted;
        uint32_t length = 0;
        while (!goes_on && length < of->period - (loop ? 0 : f) && prop_at(of, f + length)->planted)
            length++;
        if (!length)
            continue;
        hold(of, f, length);
        ease_from(of, f, false);
        ease_from(of, (f + length - 1) % of->period, true);
    }
    for (uint32_t f = 0; of->which == PROP_HAND && f < of->period; f++)
        open_hand(of, f);
}

static bool is_ever_planted(const take *in, uint32_t l, uint32_t which)
{
    for (uint32_t f = 0; f < in->frame_count; f++)
        if (in->frames[f].goals[l].props[which].planted)
            return true;
    return false;
}

/* A hand that was planted where a slim figure has it would be held inside a stout one. */
static void clear_arms(context *ctx, const character *who, take *to)
{
    take afloat = *to;
    afloat.contact = SINEW_CONTACT_NONE;
    fit_take(ctx, who, JOINTS_ARMS, &afloat);
    for (pose *frame = to->frames; frame < to->frames + to->frame_count; frame++) {
        frame->given = frame->borrowed;
        frame->pressed_in = false;
    }
}

void props_plan(context *ctx, const character *who, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    prop_plan work = {who->body, to, .period = to->frame_count - to->loop, TEMP(ctx, rigid, to->frame_count)};
    bool cleared = false;
    for (work.limb = 0; work.limb < who->body->limb_count; work.limb++) {
        for (work.which = 0; work.which < PROP_COUNT; work.which++) {
            context_heed_cancel(ctx);
            if (!is_ever_planted(to, work.limb, work.which))
                continue;
            if (!cleared)
                clear_arms(ctx, who, to);
            cleared = true;
            plan(&work);
        }
    }
    scratch_rewind(ctx, mark);
}

static float eased_weight(const contacts *of, float missed, float share)
{
    float size = of->who->body->size;
    float firm = 1 / square(PLANTED_GIVE * size) / (1 + missed / (EASING * size));
    return share >= 1 ? firm : square(share) * lesser(firm, 1 / square(NEARING_GIVE * size));
}

void props_press(contacts *of, uint32_t b, vec3 point, float height, float share)
{
    solver_pull(of->solver, b, point, AXIS_Y, height - point.y, eased_weight(of, fabsf(height - point.y), share));
}

static low_point lowest_of(const contacts *of, const affine *matrices, uint32_t l, uint32_t which)
{
    const limb *own = &of->who->body->limbs[l];
    if (is_leg(own))
        return character_lowest(of->who, matrices, 1 << PATCH_LEG, l);
    return which == PROP_HAND ? character_lowest_of(of->who, matrices, 1 << PATCH_LIMB, l, own->end, NONE)
                              : character_lowest_of(of->who, matrices, 1 << PATCH_LIMB, l, 0, joint_of(own, which) - 1);
}

/* As a foot does, a hand rolls without slipping about whichever point is down in both frames. False if none is. */
static bool roll_hand(contacts *of, uint32_t l, low_point low, float *slip)
{
    const character *who = of->who;
    float size = who->body->size;
    if (!of->rolls || !of->before->goals[l].props[PROP_HAND].planted)
        return false;
    uint32_t v = low.vertex, last = lowest_of(of, of->matrices_before, l, PROP_HAND).vertex;
    float was = character_point(who, of->matrices_before, v).y;
    v = was > TOUCH / 2 * size && character_point(who, of->matrices, last).y < was ? last : v;
    vec3 before = character_point(who, of->matrices_before, v), pivot = character_point(who, of->matrices, v);
    if (greater(before.y, low.height) > OUT_OF_REACH * size)
        return false;
    vec3 way =
        v3_level(v3_sub(v3_add(pose_from_ground(of->after, pose_to_ground(of->before, before)), of->owed[l]), pivot));
    of->missed[l] = v3_length(way) < TOUCH / 2 * size ? way : v3(0, 0, 0);
    solver_pull_level(of->solver, who->body->limbs[l].end, pivot, way, 1 / square(GRIP_GIVE * size));
    *slip = v3_length(way);
    return true;
}

float props_add(contacts *of, uint32_t l)
{
    const limb *own = &of->who->body->limbs[l];
    const limb_goal *goal = &of->solver->pose->goals[l];
    float slip = 0;
    if (!is_leg(own))
        of->missed[l] = v3(0, 0, 0);
    for (uint32_t which = 0; which < PROP_COUNT; which++) {
        const limb_prop *prop = &goal->props[which];
        const low_point low = prop->share > 0 ? lowest_of(of, of->matrices, l, which) : NO_LOW_POINT;
        if (low.vertex == NONE)
            continue;
        uint32_t b = joint_of(own, which);
        vec3 joint = of->solver->placed[b].at, way = v3_level(v3_sub(prop->place, joint));
        float height = greater(prop->height, of->levels.skin[low.bone]);
        /* The skin of a knee or an elbow goes up and down with its joint, whichever bone leads it. */
        if (which == PROP_JOINT)
            props_press(of, b - 1, joint, joint.y + height - low.height, prop->share);
        else
            props_press(of, b, character_point(of->who, of->matrices, low.vertex), height, prop->share);
        if (which == PROP_HAND)
            solver_aim(of->solver, b, goal->foot, square(prop->share / PALM_GIVE));
        if (which != PROP_HAND || !prop->planted || !roll_hand(of, l, low, &slip))
            solver_pull_level(of->solver, b - 1, joint, way, eased_weight(of, v3_length(way), prop->share));
    }
    return slip;
}
