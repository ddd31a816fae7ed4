/* Clips and gear files say where a thing is and how it points, and the arms are found from that: the same keys then
 * suit long arms and short ones, and an edge leads whatever the trunk is doing. */
#include "compile/motion/wield.h"

#include "compile/motion/grasp.h"
#include "compile/motion/shoulders.h"
#include "compile/motion/source.h"

#include <string.h>

enum {
    PLACING_ROUNDS = 2,
    EASINGS = 2,
    FIRST_EASINGS = 12,
    REACH_ROUNDS = 5,
    SMOOTHING_ROUNDS = 5,
    MOST_SLOWINGS = 24,
    OPENING_FRAMES = 3
};
/* Lengths are in arm lengths. A person's shoulder is so far from the midline, and the chest so far ahead of it. */
static const float PERSONS_BREADTH = 0.34f, PERSONS_DEPTH = 0.24f;
static const float FURTHEST_WRIST = 0.96f, LOWEST_GRIP = 0.3f;
static const float ARM_SWING = 0.3f;               /* of a clip's own, that a loaded arm keeps */
static const float STRAYS = 0.4f, LETS_GO = 0.75f; /* a clip that takes a hand so far has a use for it */
static const float OUTBOARD = 0.3f;                /* from its shoulder: a loaded hand keeps from the face and belly */
static const float LYING_OUTBOARD = 0.55f;         /* the same on the floor, so that the thing lies beside the body */
static const float LETTING_GO = 0.22f;             /* of a fall, by which the arms are the fall's */
static const float QUICKEST_LETTING_GO = 0.16f;    /* of the way from the carry, in a frame */
static const float GOING_DOWN = 0.25f, CROUCHED = 0.5f; /* of the way to lying; in hip heights */
static const float WARY_STEP = 0.14f;            /* further out and forward, for each try that has buried the thing */
static const float TIPPED = 0.7f, FALLEN = 0.2f; /* cosines of the chest's tilt, between which a body goes down */
static const float SEATED_PITCH = 50;            /* degrees */
static const float MOST_TWIST = 100 * DEGREE, MOST_BEND = 52 * DEGREE;       /* of a wrist */
static const float FASTEST_JOINT = 46 * DEGREE, FASTEST_WRIST = 33 * DEGREE; /* in a frame; the solve may add to it */
static const float SOLVED_LEEWAY = 1.55f;      /* times those, past which a solved arm has flipped */
static const float STRAPPED_BEND = 5 * DEGREE; /* the same, behind a shield */
/* Each of these is as great a strain as the others. A hand rolls on a round haft, a carried edge and a swung one; */
static const float LOOSE_ROLL = 70 * DEGREE, CARRIED_ROLL = 35 * DEGREE, FIRM_ROLL = 14 * DEGREE;
/* an elbow swings from where it would hang, and sinks into the trunk by a share of its radius; */
static const float EASY_SWIVEL = 50 * DEGREE, EASY_CROWDING = 0.2f;
/* and a wrist twists, bends, and bends behind a shield, as the squared sines of half of 70, 42 and 14 degrees. */
static const float EASY_TWIST = 0.33f, EASY_BEND = 0.128f, EASY_STRAPPED_BEND = 0.015f;
static const float PROBE = 6 * DEGREE, LONGEST_EASING = 14 * DEGREE; /* of a step toward less strain */
/* As for the left: an arm that reaches this way has its elbow that way. */
static const vec3 USUAL_REACH = {0.25f, -0.35f, 1}, USUAL_ELBOW = {0.55f, -1, 0};

typedef struct wielding {
    const character *who;
    const body *body;
    const gear_held *thing;
    const limb *arm;
    uint32_t chest;
    quat standing;         /* the chest's whole turn, as it stands */
    vec3 resting[2];       /* each grip as it stands, from between the shoulders */
    float broader, deeper; /* than a person, for its arm */
    vec2 eased[2];         /* for each hand in the frame before: its elbow's swivel, and its roll about the haft */
    bool begun, falls, grounded;
    pose *pose;
    rigid placed[MOST_BONES];
} wielding;

/* A hand's task. */
typedef struct grip_goal {
    vec3 at, axis, edge;
    float easy_roll; /* from that edge */
} grip_goal;

static bool is_shield(const gear_held *thing)
{
    return thing->spec->kind == GEAR_SHIELD;
}

static vec3 toward_side(vec3 left, const limb *of)
{
    return of->side < 0 ? v3_mirror(left) : left;
}

/* Between the shoulders, in the creature's axes as the chest has carried them from its stance. */
static rigid chest_frame(const wielding *in)
{
    const vec3 shoulder = in->body->bones[in->arm->first].start;
    return (rigid){quat_mul(in->placed[in->chest].turn, quat_inverse(in->standing)),
                   posed_point(in->body, in->placed, in->chest, v3(0, shoulder.y, shoulder.z))};
}

static vec3 grip_point(const body *of, const rigid *placed, const gear_grip *hand)
{
    return posed_point(of, placed, of->limbs[hand->limb].end, hand->frame.origin);
}

vec3 wield_second_point(const body *of, const rigid *placed, const gear_held *thing)
{
    return posed_point(of, placed, of->limbs[thing->first.limb].end,
                       v3_step(thing->first.frame.origin, thing->first.frame.y, thing->second_along));
}

static void measure_stance(wielding *in, const pose *standing)
{
    const body *of = in->body;
    pose_place(of, standing, in->placed);
    in->standing = in->placed[in->chest].turn;
    const vec3 middle = chest_frame(in).at;
    float length = in->arm->length, breadth = fabsf(of->bones[in->arm->first].start.x), depth = 0;
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        const solid *flesh = &in->who->flesh.solids[b];
        vec3 centre = v3_sub(posed_point(of, in->placed, b, flesh->centre), middle);
        if (of->bones[b].kind != BONE_SPINE || fabsf(centre.y) > length)
            continue;
        breadth = greater(breadth, flesh->half.x);
        depth = greater(depth, centre.z + flesh->half.z);
    }
    in->broader = breadth / length - PERSONS_BREADTH;
    in->deeper = greater(depth / length - PERSONS_DEPTH, 0);
    in->resting[0] = v3_sub(grip_point(of, in->placed, &in->thing->first), middle);
    if (in->thing->second.limb != NONE)
        in->resting[1] = v3_sub(grip_point(of, in->placed, &in->thing->second), middle);
}

/* From between the shoulders. It is written for a person, and goes round a broader or a deeper trunk. */
static vec3 offset_of_hand(const wielding *in, vec3 written)
{
    written.z += in->deeper * smoothstep(2.5f * PERSONS_BREADTH, PERSONS_BREADTH, written.x);
    written.x += in->broader * clamp(written.x / PERSONS_BREADTH, -1, 1);
    return v3_scale(toward_side(written, in->arm), in->arm->length);
}

/* Pitch swings it edge first, in a plane that roll tips outward and yaw turns outward. */
static quat turn_of_aim(const wielding *in, vec3 degrees)
{
    quat plane = quat_mul(quat_about(AXIS_Y, degrees.y * DEGREE), quat_about(AXIS_Z, -degrees.z * DEGREE));
    return turn_on_side(quat_mul(plane, quat_about(AXIS_X, degrees.x * DEGREE)), in->arm->side);
}

static vec3 hanging_elbow(const wielding *in, const limb *arm, vec3 line)
{
    quat chest = chest_frame(in).turn;
    vec3 usual = v3_unit(quat_rotate(chest, toward_side(USUAL_REACH, arm)));
    return v3_unit(
        quat_rotate(quat_between(usual, line), v3_across(quat_rotate(chest, toward_side(USUAL_ELBOW, arm)), usual)));
}

/* Brings the wrist to a point, with the elbow swivelled so far from where it would hang. */
static void place_wrist(wielding *in, uint32_t l, vec3 wrist, float swivel)
{
    const limb *arm = &in->body->limbs[l];
    rigid *placed = in->placed;
    vec3 shoulder = placed[arm->first].at, line = v3_unit(v3_sub(wrist, shoulder));
    ik_reach(in->body, in->pose, placed, l,
             v3_step(shoulder, line, lesser(v3_distance(shoulder, wrist), FURTHEST_WRIST * arm->length)));
    if (arm->segment_count < 2)
        return;
    vec3 has = v3_across(v3_sub(placed[arm->first + 1].at, shoulder), line), wants = hanging_elbow(in, arm, line);
    swivel += arc_tangent(v3_dot(v3_cross(has, wants), line), v3_dot(has, wants));
    pose_aim(in->body, in->pose, placed, arm->first, quat_mul(quat_about(line, swivel), placed[arm->first].turn));
    pose_place_limb(in->body, in->pose, l, placed);
}

/* Turns the hand as near to `whole` as its wrist goes. Past its stop the twist fades, so that it never flips. */
static void turn_wrist(wielding *in, uint32_t l, quat whole, float most_bend)
{
    uint32_t hand = in->body->limbs[l].end;
    vec3 along = in->body->bones[hand - 1].frame.y;
    quat wanted = quat_mul(quat_inverse(in->placed[hand - 1].turn), whole), twist = quat_twist(wanted, along);
    quat bend = quat_mul(wanted, quat_inverse(twist));
    float angle = v3_dot(quat_to_vector(twist), along);
    angle = clamp(angle, -MOST_TWIST, MOST_TWIST) * smoothstep(PI, 1.3f * MOST_TWIST, fabsf(angle));
    in->pose->turns[hand] = quat_mul(quat_share(bend, lesser(most_bend / greater(quat_angle(NO_TURN, bend), 1e-6f), 1)),
                                     quat_about(along, angle));
    pose_place_limb(in->body, in->pose, l, in->placed);
}

static quat turn_to_grip(const gear_grip *hand, vec3 axis, vec3 edge)
{
    const affine *own = &hand->frame;
    edge = v3_unit_or(v3_across(edge, axis), v3_perpendicular(axis));
    return quat_mul(quat_from_axes(v3_cross(axis, edge), axis, edge),
                    quat_inverse(quat_from_axes(own->x, own->y, own->z)));
}

/* An arm whose wrist is in place. What is left to choose is its elbow's swivel and its hand's roll. */
typedef struct easing {
    const wielding *in;
    const grip_goal *goal;
    rigid chest;
    vec3 shoulder, line, elbow, along;
    quat forearm, hand; /* whole turns, with neither */
} easing;

static float strain_of(const easing *arm, vec2 way)
{
    const wielding *in = arm->in;
    quat swivel = quat_about(arm->line, way.x);
    quat wrist =
        quat_mul(quat_inverse(quat_mul(swivel, arm->forearm)), quat_mul(quat_about(arm->goal->axis, way.y), arm->hand));
    float twisted = square(v3_dot(v3(wrist.x, wrist.y, wrist.z), arm->along)), unbent = twisted + square(wrist.w);
    float twist = twisted / greater(unbent, 1e-6f) / EASY_TWIST, bend = 1 - unbent;
    vec3 elbow = rigid_local(arm->chest, v3_add(arm->shoulder, quat_rotate(swivel, arm->elbow)));
    float room =
        sqrtf(square(elbow.x / (PERSONS_BREADTH + in->broader)) + square(elbow.z / (PERSONS_DEPTH + in->deeper)));
    return (twist + square(twist)) / 2 +
           (is_shield(in->thing) ? bend / EASY_STRAPPED_BEND : (bend / EASY_BEND + square(bend / EASY_BEND)) / 2) +
           square(way.x / EASY_SWIVEL) + square(way.y / arm->goal->easy_roll) +
           square(greater(1 - room / in->arm->length, 0) / EASY_CROWDING);
}

/* Newton's steps in each in turn. They are short and start from the last frame's answer, so the arm never flips. */
static vec2 ease(const easing *arm, vec2 way, uint32_t rounds)
{
    for (uint32_t n = 0; n < 2 * rounds; n++) {
        vec2 probe = {n % 2 ? PROBE : 0, n % 2 ? 0 : PROBE};
        float less = strain_of(arm, (vec2){way.x - probe.x, way.y - probe.y}),
              more = strain_of(arm, (vec2){way.x + probe.x, way.y + probe.y}), here = strain_of(arm, way);
        float probes = clamp((less - more) / 2 / greater(less + more - 2 * here, square(PROBE)),
                             -LONGEST_EASING / PROBE, LONGEST_EASING / PROBE);
        way = (vec2){way.x + probes * probe.x, way.y + probes * probe.y};
    }
    return way;
}

static void share_with_shoulder(wielding *in, uint32_t l)
{
    const limb *arm = &in->body->limbs[l];
    quat turns[MOST_BONES];
    pose tried = *in->pose;
    if (arm->girdle == NONE)
        return;
    tried.turns = memcpy(turns, in->pose->turns, in->body->bone_count * sizeof *turns);
    turns[arm->first] = quat_mul(turns[arm->girdle], turns[arm->first]);
    turns[arm->girdle] = NO_TURN;
    shoulders_share(in->who, 1, (float[MOST_BONES]){0}, &tried);
    in->pose->turns[arm->girdle] = turns[arm->girdle];
    pose_place_limb(in->body, in->pose, l, in->placed);
}

/* `share` is against the arm as the clip has it. */
static void reach_grip(wielding *in, const gear_grip *hand, const grip_goal *goal, float share)
{
    const body *of = in->body;
    const limb *arm = &of->limbs[hand->limb];
    const rigid *placed = in->placed;
    quat before[MOST_BONES], *turns = in->pose->turns;
    memcpy(before, turns, of->bone_count * sizeof *turns);
    vec2 *way = &in->eased[hand != &in->thing->first];
    const quat unrolled = turn_to_grip(hand, goal->axis, goal->edge);
    vec3 lever = v3_sub(hand->frame.origin, of->bones[arm->end].start),
         wrist = v3_sub(goal->at, quat_rotate(quat_mul(quat_about(goal->axis, way->y), unrolled), lever));
    place_wrist(in, hand->limb, wrist, 0);
    share_with_shoulder(in, hand->limb);
    place_wrist(in, hand->limb, wrist, 0);
    vec3 shoulder = placed[arm->first].at;
    *way = ease(&(easing){in, goal, chest_frame(in), shoulder, v3_unit(v3_sub(wrist, shoulder)),
                          v3_sub(placed[arm->first + 1].at, shoulder), of->bones[arm->end - 1].frame.y,
                          placed[arm->end - 1].turn, unrolled},
                *way, in->begun ? EASINGS : FIRST_EASINGS);
    const quat whole = quat_mul(quat_about(goal->axis, way->y), unrolled);
    for (uint32_t round = 0; round < PLACING_ROUNDS; round++) {
        place_wrist(in, hand->limb, v3_sub(goal->at, quat_rotate(round ? placed[arm->end].turn : whole, lever)),
                    way->x);
        turn_wrist(in, hand->limb, whole, is_shield(in->thing) ? STRAPPED_BEND : MOST_BEND);
    }
    for (uint32_t b = limb_root(arm); share < 1 && b <= arm->end; b++)
        turns[b] = quat_slerp(before[b], turns[b], share);
    pose_place_limb(of, in->pose, hand->limb, in->placed);
}

/* Draws the thing in until both hands reach it. */
static vec3 within_reach(const wielding *in, vec3 at, vec3 axis, float second_share)
{
    const gear_held *thing = in->thing;
    for (uint32_t n = 0; second_share > 0 && n < 2 * REACH_ROUNDS; n++) {
        const limb *arm = &in->body->limbs[n % 2 ? thing->first.limb : thing->second.limb];
        vec3 span = v3_sub(v3_step(at, axis, n % 2 ? 0 : thing->second_along), in->placed[arm->first].at);
        float over = v3_length(span) - FURTHEST_WRIST * arm->length - bone_length(&in->body->bones[arm->end]) / 2;
        at = v3_step(at, v3_unit(span), -greater(over, 0) * second_share);
    }
    return at;
}

static float share_down(const wielding *in)
{
    return greater(in->pose->lie, smoothstep(TIPPED, FALLEN, quat_rotate(chest_frame(in).turn, AXIS_Y).y));
}

/* Where the clip's own arm has taken the grip, from where it rests, in the chest's axes. */
static vec3 way_strayed(const wielding *in, uint32_t nth)
{
    const gear_grip *hand = nth ? &in->thing->second : &in->thing->first;
    return v3_sub(rigid_local(chest_frame(in), grip_point(in->body, in->placed, hand)), in->resting[nth]);
}

/* In the chest's axes. `away` is how far the clip has a use for the arms. */
static rigid carried_place(const wielding *in, float away)
{
    const gear_spec *file = in->thing->spec;
    const carry_spec *carry = in->thing->second.limb != NONE ? &file->two_handed : &file->carry;
    float down = share_down(in), side = in->arm->side, length = in->arm->length;
    vec3 strayed = way_strayed(in, 0), own = v3_add(in->resting[0], strayed);
    /* Two hands swing against each other, and leave the thing where it is. */
    vec3 swing = in->thing->second.limb != NONE ? v3_mix(strayed, v3_mirror(way_strayed(in, 1)), 0.5f) : strayed;
    /* On its side, a body has room in front of it and not beside it. */
    float on_side = down * smoothstep(FALLEN, TIPPED, fabsf(quat_rotate(chest_frame(in).turn, AXIS_X).y));
    float outboard = mix(OUTBOARD, LYING_OUTBOARD, down);
    own.x = mix(side * greater(side * own.x, (PERSONS_BREADTH + in->broader + outboard) * length), own.x, on_side);
    own.z = mix(own.z, greater(own.z, (PERSONS_DEPTH + in->deeper + LYING_OUTBOARD) * length), on_side);
    /* Lying, it runs along the body and so cannot cross it. Seated, it leans forward. */
    float upright = smoothstep(FALLEN, 1, quat_rotate(chest_frame(in).turn, AXIS_Y).y);
    vec3 aim = v3_mix(file->carry.aim, v3(in->falls ? 0 : upright * SEATED_PITCH, 0, 0), in->falls ? away : down);
    aim.x *= smoothstep(0.3f * length, -0.8f * length, own.y);
    /* The knuckles face the way that the arm goes. */
    vec3 along = v3_sub(toward_side(own, in->arm), v3((PERSONS_BREADTH + in->broader) * length, 0, -0.2f * length));
    float knuckles = clamp(arc_tangent(along.x, along.z), 0, PI / 2) * smoothstep(0.3f, 1, down) * (1 - upright);
    const quat alone = quat_mul(turn_of_aim(in, aim), quat_about(AXIS_Y, side * knuckles));
    return (rigid){quat_slerp(turn_of_aim(in, carry->aim), alone, away),
                   v3_mix(v3_step(offset_of_hand(in, carry->hand), swing, ARM_SWING), own, away)};
}

/* In x the height of its lowest point, and in y how far that is along it from the grip. */
static vec2 lowest_of(const gear_held *thing, rigid at)
{
    vec2 lowest = {FAR, 0};
    for (const gear_ball *ball = thing->balls.items; ball < LIST_END(thing->balls); ball++) {
        vec3 local = affine_local(&thing->first.frame, ball->centre);
        float height = rigid_point(at, local).y - ball->radius;
        lowest = height < lowest.x ? (vec2){height, local.y} : lowest;
    }
    return lowest;
}

/* The solve would twist a thing out of the floor. A swing stops there instead, and a butt or a shield is lifted. */
static rigid over_floor(const wielding *in, rigid at)
{
    at.at.y = greater(at.at.y, LOWEST_GRIP * in->arm->length);
    for (uint32_t round = 0; round < PLACING_ROUNDS && !is_shield(in->thing); round++) {
        const vec2 lowest = lowest_of(in->thing, at);
        vec3 axis = quat_rotate(at.turn, AXIS_Y);
        if (lowest.x < 0 && lowest.y > LOWEST_GRIP * in->arm->length)
            at.turn = quat_mul(quat_from_vector(v3_scale(v3_cross(axis, AXIS_Y), -lowest.x / lowest.y)), at.turn);
    }
    at.at.y -= lesser(lowest_of(in->thing, at).x, 0);
    return at;
}

static void wield_frame(wielding *in, float away)
{
    const gear_held *thing = in->thing;
    const limb_goal *keyed = &in->pose->goals[thing->first.limb];
    const rigid chest = chest_frame(in),
                swung = {turn_of_aim(in, keyed->aim), v3_add(chest.at, offset_of_hand(in, keyed->hand))};
    float wielded = keyed->wielded, second = 0, down = share_down(in);
    rigid wanted = rigid_blend(rigid_mul(chest, carried_place(in, away)), swung, wielded);
    wanted = in->grounded ? rigid_blend(over_floor(in, wanted), wanted, down * (1 - wielded)) : wanted;
    if (thing->second.limb != NONE)
        second = (1 - away) * (1 - in->pose->goals[thing->second.limb].released);
    grip_goal goal = {wanted.at, quat_rotate(wanted.turn, AXIS_Y), quat_rotate(wanted.turn, AXIS_Z),
                      is_shield(thing)      ? mix(FIRM_ROLL, LOOSE_ROLL, away)
                      : gear_is_flat(thing) ? mix(mix(CARRIED_ROLL, LOOSE_ROLL, down), FIRM_ROLL, square(wielded))
                                            : LOOSE_ROLL};
    vec3 wide = v3_scale(toward_side(v3(1 - second / 2, 0, 1), in->arm), WARY_STEP * (float)in->who->wariness);
    goal.at = v3_step(goal.at, quat_rotate(chest.turn, wide), in->arm->length);
    goal.at = within_reach(in, goal.at, goal.axis, second);
    reach_grip(in, &thing->first, &goal, 1);
    if (second <= 0)
        return;
    const quat first = in->placed[in->arm->end].turn;
    goal = (grip_goal){wield_second_point(in->body, in->placed, thing), quat_rotate(first, thing->first.frame.y),
                       quat_rotate(first, thing->first.frame.z), LOOSE_ROLL};
    reach_grip(in, &thing->second, &goal, smoothstep(0, 1, second));
    in->pose->goals[thing->second.limb].on_haft = smoothstep(0.8f, 1, second);
}

/* For each frame, in x: how far the clip has a use for the arms, so that they leave the carry. */
static const vec3 *find_absences(context *ctx, wielding *in, const take *of)
{
    vec3 *away = TEMP(ctx, vec3, of->frame_count);
    float most = 0;
    bool swings = false;
    for (const pose *frame = of->frames; frame < of->frames + of->frame_count; frame++)
        for (uint32_t l = 0; l < in->body->limb_count; l++)
            swings |= frame->goals[l].wielded > 0;
    for (uint32_t f = 0; f < of->frame_count && !swings && !of->swings; f++) {
        in->pose = &of->frames[f];
        pose_place(in->body, in->pose, in->placed);
        float strayed = v3_length(way_strayed(in, 0));
        strayed = in->thing->second.limb != NONE ? greater(strayed, v3_length(way_strayed(in, 1))) : strayed;
        /* A body that leaps or is struck keeps its guard, however its arms would fly. */
        away[f].x = of->struck ? 0 : smoothstep(STRAYS, LETS_GO, strayed / in->arm->length);
        /* A pole must stand clear of the knees before it comes across the body. */
        away[f].x =
            greater(away[f].x, greater(smoothstep(0, GOING_DOWN, share_down(in)),
                                       smoothstep(-CROUCHED / 2, -CROUCHED, in->pose->shift.y / in->who->hip_height)));
        if (of->contact == SINEW_CONTACT_END)
            away[f].x = greater(away[f].x, smoothstep(0, LETTING_GO, take_time(of, f) / of->seconds));
        most = greater(most, away[f].x);
    }
    /* A hand is on the haft or well off it, and does not hover. */
    for (uint32_t f = 0; f < of->frame_count; f++)
        away[f].x = most < 0.5f ? 0 : of->loop ? 1 : away[f].x / most;
    /* A butt that has caught behind the hip needs all the time there is to come round. */
    for (uint32_t f = 1; in->who->wariness && most >= 0.5f && f + 1 < of->frame_count; f++)
        away[f].x = 1;
    for (uint32_t f = 1, last = of->frame_count - 1; f <= last; f++) {
        away[f].x = lesser(away[f].x, away[f - 1].x + QUICKEST_LETTING_GO);
        away[last - f].x = lesser(away[last - f].x, away[last - f + 1].x + QUICKEST_LETTING_GO);
    }
    smooth_over_frames(ctx, of, away, SMOOTHING_ROUNDS);
    return away;
}

/* Where an arm has had to change its way of reaching, the change is spread over the frames round it. */
static void slow_arm(const body *of, uint32_t l, float leeway, take *to)
{
    const limb *arm = &of->limbs[l];
    bool hasty = true;
    for (uint32_t round = 0; hasty && round < MOST_SLOWINGS; round++) {
        hasty = false;
        for (uint32_t f = 1; f + 1 < to->frame_count; f++) {
            const quat *before = to->frames[f - 1].turns, *after = to->frames[f + 1].turns;
            quat *own = to->frames[f].turns;
            float fastest = 0;
            for (uint32_t b = arm->first; b <= arm->end; b++)
                fastest = greater(fastest, greater(quat_angle(before[b], own[b]), quat_angle(own[b], after[b])) /
                                               (b == arm->end ? FASTEST_WRIST : FASTEST_JOINT));
            hasty |= fastest > leeway;
            for (uint32_t b = arm->first; fastest > leeway && b <= arm->end; b++)
                own[b] = quat_slerp(own[b], quat_slerp(before[b], after[b], 0.5f), 0.4f);
        }
    }
}

static void close_fingers(context *ctx, const body *of, const gear_grip *hand, bool always, take *to)
{
    const limb *arm = &of->limbs[hand->limb];
    pose closed = pose_make(ctx, of);
    grasp_haft(ctx, of, hand, &closed);
    for (uint32_t f = 0; f < to->frame_count; f++) {
        float shut = always ? 1 : 0;
        for (int near = -OPENING_FRAMES; near <= OPENING_FRAMES; near++)
            shut = greater(shut, to->frames[frame_within(to, (int)f + near)].goals[hand->limb].on_haft -
                                     fabsf((float)near) / (OPENING_FRAMES + 1));
        for (const uint32_t *b = arm->bones; b < arm->bones + arm->bone_count; b++)
            if (of->bones[*b].kind == BONE_DIGIT)
                to->frames[f].turns[*b] = quat_slerp(to->frames[f].turns[*b], closed.turns[*b], shut);
    }
}

void wield_take(context *ctx, const character *who, const clip_choice *choice, take *to)
{
    const body *of = who->body;
    for (const gear_held *thing = who->gear.held.items; thing < LIST_END(who->gear.held); thing++) {
        scratch_mark mark = scratch_begin(ctx);
        const limb *arm = &of->limbs[thing->first.limb];
        wielding *in = TEMP(ctx, wielding, 1);
        *in = (wielding){who,
                         of,
                         thing,
                         arm,
                         of->bones[limb_root(arm)].parent,
                         .falls = to->contact == SINEW_CONTACT_END,
                         to->contact != SINEW_CONTACT_NONE};
        /* A clip from a file keeps its own arms. */
        if (!choice->file) {
            pose standing = source_stand(ctx, who, choice);
            shoulders_share(who, 1, (float[MOST_BONES]){0}, &standing);
            measure_stance(in, &standing);
            const vec3 *away = find_absences(ctx, in, to);
            for (uint32_t f = 0; f < to->frame_count; f++) {
                context_heed_cancel(ctx);
                in->pose = &to->frames[f];
                pose_place(of, in->pose, in->placed);
                wield_frame(in, away[f].x);
                in->begun = true;
            }
            slow_arm(of, thing->first.limb, 1, to);
            if (thing->second.limb != NONE)
                slow_arm(of, thing->second.limb, 1, to);
        }
        close_fingers(ctx, of, &thing->first, true, to);
        if (thing->second.limb != NONE)
            close_fingers(ctx, of, &thing->second, false, to);
        scratch_rewind(ctx, mark);
    }
}

static void finish_frame(const body *of, const gear_held *thing, pose *to)
{
    const gear_grip *hand = &thing->second;
    uint32_t end = of->limbs[hand->limb].end;
    float share = square(to->goals[hand->limb].on_haft);
    rigid placed[MOST_BONES];
    if (share <= 0)
        return;
    pose_place(of, to, placed);
    vec3 axis = quat_rotate(placed[of->limbs[thing->first.limb].end].turn, thing->first.frame.y);
    vec3 now = grip_point(of, placed, hand), wanted = wield_second_point(of, placed, thing);
    /* It may have slid along the haft a little. */
    float slide = bone_girth(&of->bones[end]);
    wanted = v3_mix(now, v3_step(wanted, axis, clamp(v3_dot(v3_sub(now, wanted), axis), -slide, slide)), share);
    for (uint32_t round = 0; round < PLACING_ROUNDS; round++)
        ik_reach(of, to, placed, hand->limb, v3_add(placed[end].at, v3_sub(wanted, grip_point(of, placed, hand))));
}

void wield_finish(const character *who, take *to)
{
    for (const gear_held *thing = who->gear.held.items; thing < LIST_END(who->gear.held); thing++) {
        if (thing->second.limb == NONE || to->source_file)
            continue;
        for (uint32_t f = to->pinned; f < to->frame_count - (to->goes_to != NULL); f++)
            finish_frame(who->body, thing, &to->frames[f]);
        if (to->contact != SINEW_CONTACT_END)
            slow_arm(who->body, thing->second.limb, SOLVED_LEEWAY, to);
    }
}

float wield_top(const character *who, const pose *in)
{
    float top = 0;
    rigid placed[MOST_BONES];
    pose_place(who->body, in, placed);
    for (const gear_held *thing = who->gear.held.items; thing < LIST_END(who->gear.held); thing++)
        for (const gear_ball *ball = thing->balls.items; ball < LIST_END(thing->balls); ball++)
            top = greater(top, posed_point(who->body, placed, thing->socket, ball->centre).y + 3 * ball->radius);
    return top;
}
