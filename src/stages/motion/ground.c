#include "stages/motion/ground.h"

#include <string.h>

enum { FOOT_ROUNDS = 6, HIP_ROUNDS = 8, PULL_ROUNDS = 3, SETTLE_ROUNDS = 14 };
static const float LONGEST_REACH = 0.985f; /* of a leg: a knee that locks straight is seen to pop */
static const float TOUCH = 0.0032f;        /* of the body's size: a foot this near the floor is seen to be on it */
static const float CLAW_DEPTH = 0.02f;
static const float FASTEST_TURN = 36 * DEGREE; /* in a frame of a fall */
static const float MOST_SETTLE = 28 * DEGREE;

void floor_refresh(floor_work *on)
{
    kinematics_turn_helpers(on->who->body, on->pose, NONE);
    kinematics_place(on->who->body, on->pose, &on->at);
    skinning_matrices(on->who->body, &on->at, NONE, on->matrices);
}

void floor_refresh_limb(floor_work *on, uint32_t limb_index)
{
    kinematics_turn_helpers(on->who->body, on->pose, limb_index);
    kinematics_place_limb(on->who->body, on->pose, limb_index, &on->at);
    skinning_matrices(on->who->body, &on->at, limb_index, on->matrices);
}

static void reach_goal(floor_work *on, uint32_t l)
{
    const body *of = on->who->body;
    const limb *leg = &of->limbs[l];
    const limb_goal *goal = &on->pose->goals[l];
    quat freed[MOST_BONES];
    uint32_t last = leg->toes != NONE ? leg->toes : leg->end;
    for (uint32_t b = leg->first; goal->free > 0 && b <= last; b++) {
        freed[b] = on->pose->turns[b];
        on->pose->turns[b] = quat_share(freed[b], 1 - goal->free);
    }
    if (goal->free > 0)
        kinematics_place_limb(of, on->pose, l, &on->at);
    kinematics_reach(of, on->pose, &on->at, l, goal->ankle);
    kinematics_aim(of, on->pose, &on->at, leg->end, goal->foot);
    if (leg->toes != NONE)
        kinematics_aim(of, on->pose, &on->at, leg->toes, goal->toes);
    for (uint32_t b = leg->first; goal->free > 0 && b <= last; b++)
        on->pose->turns[b] = quat_slerp(on->pose->turns[b], freed[b], goal->free);
    floor_refresh_limb(on, l);
}

static void plant_foot(floor_work *on, uint32_t l)
{
    limb_goal *goal = &on->pose->goals[l];
    for (uint32_t round = 0; goal->free <= 0 && round < FOOT_ROUNDS; round++) {
        reach_goal(on, l);
        low_point sole = performer_lowest(on->who, on->matrices, 1 << PATCH_FOOT, l, FAR);
        for (uint32_t i = 0; i < on->who->claws.count; i++) {
            const claw_tip *claw = &on->who->claws.items[i];
            /* A planted foot's claws may dig in; they must be out by the time that it swings. */
            float dug_in = greater(CLAW_DEPTH * on->who->body->size - 4 * goal->clearance, 0);
            if (on->who->body->bones[claw->bone].limb == l)
                sole.height = lesser(sole.height, affine_point(&on->matrices[claw->bone], claw->point).y + dug_in);
        }
        float error = goal->clearance - sole.height;
        bool out_of_reach =
            error < 0 && on->at.starts[on->who->body->limbs[l].end].y > goal->ankle.y + floor_tolerance(on->who);
        if (sole.vertex == NONE || fabsf(error) < floor_tolerance(on->who) || out_of_reach)
            return;
        goal->ankle.y += error;
    }
}

/* A carried foot keeps its place against the trunk and its angle with the shin, and only stays out of the floor. */
static void carry_feet(floor_work *on)
{
    const body *of = on->who->body;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *leg = &of->limbs[l];
        limb_goal *goal = &on->pose->goals[l];
        if (leg->role != LIMB_LEG || goal->carried <= 0)
            continue;
        kinematics_place(of, on->pose, &on->at);
        goal->ankle =
            v3_mix(goal->ankle, posed_point(of, &on->at, of->bones[leg->first].parent, goal->ankle), goal->carried);
        kinematics_reach(of, on->pose, &on->at, l, goal->ankle);
        quat with_shin = quat_share(on->at.turns[leg->end - 1], goal->carried);
        goal->foot = quat_mul(with_shin, goal->foot);
        goal->toes = quat_mul(with_shin, goal->toes);
        floor_refresh(on);
        reach_goal(on, l);
        float sole = performer_lowest(on->who, on->matrices, 1 << PATCH_FOOT, l, FAR).height;
        goal->clearance = sole < FAR ? mix(goal->clearance, greater(sole, 0), goal->carried) : goal->clearance;
    }
}

/* How far the hips must come down for every foot to reach its goal. */
static float drop_needed(const floor_work *on)
{
    const body *of = on->who->body;
    float most = 0;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *leg = &of->limbs[l];
        if (leg->role != LIMB_LEG || on->pose->goals[l].free > 0 || on->pose->goals[l].carried > 0)
            continue;
        vec3 span = v3_sub(on->at.starts[leg->first], on->pose->goals[l].ankle);
        float reach = kinematics_longest_span(of, l) * LONGEST_REACH, level = square(span.x) + square(span.z);
        most = greater(most, span.y - sqrtf(greater(square(reach) - level, square(0.3f * reach))) -
                                 on->pose->goals[l].clearance);
    }
    return most;
}

/* The eased curve must not fall short anywhere, so what it lacks is spread and added until it does not. */
static void lower_hips(context *ctx, floor_work *on, take *to)
{
    float *needed = TEMP(ctx, float, to->frame_count);
    vec3 *drops = TEMP(ctx, vec3, to->frame_count);
    for (uint32_t f = 0; f < to->frame_count; f++) {
        on->pose = &to->frames[f];
        kinematics_place(on->who->body, on->pose, &on->at);
        needed[f] = drop_needed(on) * (1 - on->pose->lie);
    }
    for (uint32_t round = 0; round < 6; round++) {
        for (uint32_t f = 0; f < to->frame_count; f++)
            drops[f].y = greater(drops[f].y, needed[f]);
        smooth_over_frames(ctx, to, drops, 2);
    }
    for (uint32_t f = 0; f < to->frame_count; f++)
        to->frames[f].shift.y -= greater(drops[f].y, needed[f]);
}

/* A leg that is stretched out flat gains no reach as the hips sink; they must stay nearer to its foot. */
static vec3 pull_needed(const floor_work *on)
{
    const body *of = on->who->body;
    vec3 most = {0};
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb_goal *goal = &on->pose->goals[l];
        if (of->limbs[l].role != LIMB_LEG || goal->free > 0 || goal->clearance > TOUCH * of->size)
            continue;
        vec3 span = v3_sub(goal->ankle, on->at.starts[of->limbs[l].first]), level = v3_across(span, AXIS_Y);
        float reach = 0.97f * LONGEST_REACH * kinematics_longest_span(of, l);
        float over = v3_length(level) - sqrtf(square(reach) - lesser(square(span.y), square(0.5f * reach)));
        most = over > v3_length(most) ? v3_scale(v3_unit(level), over) : most;
    }
    return most;
}

static void hold_hips_back(context *ctx, floor_work *on, take *to)
{
    vec3 *pulls = TEMP(ctx, vec3, to->frame_count);
    for (uint32_t round = 0; round < PULL_ROUNDS; round++) {
        for (uint32_t f = 0; f < to->frame_count; f++) {
            on->pose = &to->frames[f];
            kinematics_place(on->who->body, on->pose, &on->at);
            pulls[f] = pull_needed(on);
        }
        smooth_over_frames(ctx, to, pulls, 1);
        for (uint32_t f = 1; f + 1 < to->frame_count; f++)
            to->frames[f].shift = v3_add(to->frames[f].shift, pulls[f]);
    }
}

static float trunk_lowest(const floor_work *on)
{
    return performer_lowest(on->who, on->matrices, 1 << PATCH_TRUNK, NONE, FAR).height;
}

static float trunk_mass_height(floor_work *on, quat hips, vec3 tilt)
{
    on->pose->turns[HIPS_BONE] = quat_mul(quat_from_vector(tilt), hips);
    floor_refresh(on);
    float sum = 0, whole = 1e-20f;
    for (uint32_t b = HIPS_BONE; b < on->who->body->bone_count; b++) {
        const bulk *flesh = &on->who->bulks[b];
        const bone *each = &on->who->body->bones[b];
        /* The hips carry the legs' weight too. */
        float mass = each->kind != BONE_SPINE
                         ? 0
                         : flesh->half.x * flesh->half.y * flesh->half.z * (b == HIPS_BONE ? 3.0f : 1.0f);
        sum += mass * affine_point(&on->matrices[b], affine_point(&each->frame, flesh->centre)).y;
        whole += mass;
    }
    on->pose->turns[HIPS_BONE] = hips;
    return sum / whole - trunk_lowest(on);
}

/* A fallen trunk tips until its weight can sink no further, whatever its shape. */
static void settle_trunk(floor_work *on, take *to)
{
    on->pose = &to->frames[to->frame_count - 1];
    quat hips = on->pose->turns[HIPS_BONE];
    vec3 tilt = {0};
    float least = on->pose->lie > 0 ? trunk_mass_height(on, hips, tilt) : 0, stride = 6 * DEGREE;
    for (uint32_t round = 0; on->pose->lie > 0 && round < SETTLE_ROUNDS; round++) {
        vec3 from = tilt;
        for (uint32_t k = 0; k < 4; k++) {
            vec3 tried = v3_step(from, k & 2 ? AXIS_Z : AXIS_X, k & 1 ? stride : -stride);
            float height = v3_length(tried) < MOST_SETTLE ? trunk_mass_height(on, hips, tried) : FAR;
            if (height < least - floor_tolerance(on->who)) {
                least = height;
                tilt = tried;
            }
        }
        stride *= v3_distance(from, tilt) > 0 ? 1 : 0.5f;
        if (stride < DEGREE)
            break;
    }
    for (uint32_t f = 0; f < to->frame_count; f++)
        to->frames[f].turns[HIPS_BONE] =
            quat_mul(quat_from_vector(v3_scale(tilt, square(to->frames[f].lie))), to->frames[f].turns[HIPS_BONE]);
}

/* With no legs the trunk always rests on the floor, and a shift upward is a hop. */
static void rest_trunk(floor_work *on)
{
    float resting = on->who->leg_count ? on->pose->lie : 1,
          hop = on->who->leg_count ? 0 : greater(on->pose->shift.y, 0);
    if (resting <= 0)
        return;
    floor_refresh(on);
    float lowest = trunk_lowest(on);
    if (lowest < FAR)
        on->pose->shift.y += hop - resting * lowest;
}

/* A slack leg slides out along the floor until it is nearly straight. */
static void stretch_slack_legs(floor_work *on)
{
    const body *of = on->who->body;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        limb_goal *goal = &on->pose->goals[l];
        if (of->limbs[l].role != LIMB_LEG || goal->slack <= 0)
            continue;
        kinematics_place(of, on->pose, &on->at);
        vec3 span = v3_sub(goal->ankle, on->at.starts[of->limbs[l].first]), level = v3_across(span, AXIS_Y);
        float reach = LONGEST_REACH * kinematics_longest_span(of, l);
        float further = sqrtf(greater(square(reach) - square(span.y), 0)) - v3_length(level);
        goal->ankle = v3_step(goal->ankle, v3_unit_or(level, v3(0, 0, 0)), goal->slack * greater(further, 0));
    }
}

static void stand_frame(floor_work *on)
{
    const body *of = on->who->body;
    for (uint32_t round = 0; round < HIP_ROUNDS; round++) {
        floor_refresh(on);
        for (uint32_t l = 0; l < of->limb_count; l++)
            if (of->limbs[l].role == LIMB_LEG)
                plant_foot(on, l);
        float lowest = performer_lowest(on->who, on->matrices, 1 << PATCH_TRUNK, NONE, 0).height;
        for (uint32_t l = 0; l < of->limb_count; l++)
            if (of->limbs[l].role == LIMB_LEG && on->pose->goals[l].free <= 0)
                lowest = lesser(lowest, performer_lowest(on->who, on->matrices, 1 << PATCH_LEG, l, 0).height);
        if (lowest > -floor_tolerance(on->who))
            return;
        on->pose->shift.y -= lowest * (round > 1 ? 1.5f : 1);
    }
    floor_refresh(on);
}

/* In a fall a foot's goal may pass close by its own hip, where the leg would whip round to follow it.
 * A leg has mass, so its joints turn only so fast. */
static void steady_falling_legs(const body *of, const pose *before, pose *now)
{
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        if (of->bones[b].limb == NONE || of->limbs[of->bones[b].limb].role != LIMB_LEG)
            continue;
        float step = quat_angle(before->turns[b], now->turns[b]);
        if (step > FASTEST_TURN)
            now->turns[b] = quat_slerp(before->turns[b], now->turns[b], FASTEST_TURN / step);
    }
}

/* One foot's frames, counted from `start`, which in a loop is a frame on which it lands. */
typedef struct footwork {
    const take *take;
    uint32_t start, span;
    bool *down;
    vec3 *offsets;
} footwork;

/* Takes back the drift of the stretch on the floor that begins at `first`, about its middle, and gives its end. */
static uint32_t hold_stretch(const footwork *of, const vec3 *drifts, uint32_t first)
{
    uint32_t steps = of->take->frame_count - 1, end = first;
    vec3 held = {0}, sum = {0};
    for (; end < of->span && of->down[end]; end++) {
        uint32_t f = (of->start + end) % of->span;
        held = end > first ? v3_sub(held, drifts[f ? f : steps]) : held;
        of->offsets[end] = held;
        sum = v3_add(sum, held);
    }
    bool whole_loop = of->take->loop && end - first == of->span, opens_clip = !of->take->loop && !first;
    vec3 lap = whole_loop ? v3_sub(held, drifts[steps]) : v3(0, 0, 0);
    vec3 middle = whole_loop || opens_clip ? v3(0, 0, 0) : v3_scale(sum, 1 / (float)(end - first));
    for (uint32_t n = first; n < end; n++)
        of->offsets[n] = v3_step(v3_sub(of->offsets[n], middle), lap, -(float)n / (float)of->span);
    return end;
}

/* Fades from one stretch's offset to the next one's over the frames in the air that begin at `first`. */
static uint32_t bridge_swing(const footwork *of, uint32_t first)
{
    uint32_t end = first;
    while (end < of->span && !of->down[end])
        end++;
    vec3 from = first ? of->offsets[first - 1] : v3(0, 0, 0);
    vec3 to = end < of->span ? of->offsets[end] : of->take->loop ? of->offsets[0] : v3(0, 0, 0);
    for (uint32_t n = first; n < end; n++)
        of->offsets[n] = v3_mix(from, to, smoothstep(0, (float)(end - first) + 1, (float)(n - first) + 1));
    return end;
}

static bool is_down(const limb_goal *goal, float touch)
{
    return goal->clearance < touch && goal->free <= 0;
}

static void cancel_drift(context *ctx, take *to, uint32_t l, const vec3 *drifts, float touch)
{
    footwork foot = {to, 0, to->frame_count - to->loop, TEMP(ctx, bool, to->frame_count),
                     TEMP(ctx, vec3, to->frame_count)};
    for (uint32_t f = 0; to->loop && f < foot.span; f++)
        if (!is_down(&to->frames[f].goals[l], touch) && is_down(&to->frames[(f + 1) % foot.span].goals[l], touch))
            foot.start = (f + 1) % foot.span;
    for (uint32_t n = 0; n < foot.span; n++)
        foot.down[n] = is_down(&to->frames[(foot.start + n) % foot.span].goals[l], touch);
    for (uint32_t n = 0; n < foot.span;)
        n = foot.down[n] ? hold_stretch(&foot, drifts, n) : n + 1;
    for (uint32_t n = 0; n < foot.span;)
        n = foot.down[n] ? n + 1 : bridge_swing(&foot, n);
    for (uint32_t n = 0; n < foot.span; n++) {
        limb_goal *goal = &to->frames[(foot.start + n) % foot.span].goals[l];
        goal->ankle = v3_add(goal->ankle, foot.offsets[n]);
    }
    if (to->loop)
        to->frames[foot.span].goals[l].ankle = to->frames[0].goals[l].ankle;
}

/* For each leg and frame: how far the skin that touches the floor moved over it since the frame before. */
static vec3 *stand_and_find_drift(context *ctx, floor_work *on, take *to)
{
    const body *of = on->who->body;
    vec3 *drifts = TEMP(ctx, vec3, (size_t)of->limb_count * to->frame_count);
    affine *before = TEMP(ctx, affine, of->bone_count);

    for (uint32_t f = 0; f < to->frame_count; f++) {
        on->pose = &to->frames[f];
        rest_trunk(on);
        stretch_slack_legs(on);
        carry_feet(on);
        stand_frame(on);
        if (f && to->contact == CONTACT_END)
            steady_falling_legs(of, on->pose - 1, on->pose);
        for (uint32_t l = 0; f && l < of->limb_count; l++) {
            uint32_t v = of->limbs[l].role == LIMB_LEG && on->pose->goals[l].clearance < TOUCH * of->size
                             ? performer_lowest(on->who, on->matrices, 1 << PATCH_FOOT, l, FAR).vertex
                             : NONE;
            if (v == NONE)
                continue;
            vec3 moved = v3_sub(v3_add(performer_point(on->who, on->matrices, v), on->pose->travel),
                                v3_add(performer_point(on->who, before, v), on->pose[-1].travel));
            drifts[(size_t)l * to->frame_count + f] = v3_across(moved, AXIS_Y);
        }
        memcpy(before, on->matrices, of->bone_count * sizeof *before);
    }
    return drifts;
}

/* Legs that the floor has no say over: all of them in water or air, and else those that are off duty. */
static void reach_in_the_air(floor_work *on, take *to)
{
    for (uint32_t f = 0; f < to->frame_count; f++) {
        on->pose = &to->frames[f];
        for (uint32_t l = 0; l < on->who->body->limb_count; l++) {
            if (on->who->body->limbs[l].role != LIMB_LEG ||
                (to->contact != CONTACT_NONE && on->pose->goals[l].free <= 0))
                continue;
            kinematics_place(on->who->body, on->pose, &on->at);
            reach_goal(on, l);
        }
    }
}

void ground_trunk_and_legs(context *ctx, const performer *who, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    floor_work *on = TEMP(ctx, floor_work, 1);
    on->who = who;
    if (to->contact != CONTACT_NONE) {
        settle_trunk(on, to);
        if (!to->loop && to->contact != CONTACT_END && who->leg_count > 2)
            hold_hips_back(ctx, on, to);
        lower_hips(ctx, on, to);
        const vec3 *drifts = stand_and_find_drift(ctx, on, to);
        bool holds_feet = to->contact != CONTACT_END && who->leg_count;
        for (uint32_t l = 0; holds_feet && l < who->body->limb_count; l++)
            if (who->body->limbs[l].role == LIMB_LEG)
                cancel_drift(ctx, to, l, drifts + (size_t)l * to->frame_count, TOUCH * who->body->size);
        if (holds_feet)
            lower_hips(ctx, on, to);
        for (uint32_t f = 0; holds_feet && f < to->frame_count; f++) {
            on->pose = &to->frames[f];
            stand_frame(on);
        }
    }
    reach_in_the_air(on, to);
    scratch_rewind(ctx, mark);
}
