#include "compile/motion/contacts.h"

#include "compile/motion/bow.h"
#include "compile/motion/gear_goals.h"
#include "compile/motion/legs.h"
#include "compile/motion/narrow.h"
#include "compile/motion/props.h"

/* Lengths are shares of the body's size. */
static const float FIRM_GIVE = 0.0004f, SWING_GIVE = 0.02f, DRAPE_GIVE = 0.012f, SCALES_GIVE = 0.006f;
static const float GRASP_GIVE = 0.002f;
static const float SOLE_GIVE = 1.5f * DEGREE, TRAILING_GIVE = 20 * DEGREE;
static const float SWING_HEIGHT = 0.03f;      /* a foot as high as this no longer draws the hips after it */
static const float ARM_HEIGHT = 0.02f;        /* an arm's fingers are not steered, and need more room */
static const float TOE_ROOM = 0.95f;          /* of a swinging foot's lift, that is kept however its toes hang */
static const float SPIKE_HEIGHT = 0.012f;     /* that those on a limb keep, when a clip file lays it on the floor */
static const float BREATHING_HEIGHT = 0.009f; /* of a chin at rest, so that a sleeper's jaw has room to part */
static const float CLAW_DEPTH = 0.012f;       /* that claws at rest may dig in */
static const float PROP = 0.01f,
                   FALLEN_PROP = 0.1f;      /* of the load on any other limb, so that a crushed one lifts the trunk */
static const float LYING_PROP = 0.6f;       /* the same, in a living body that lies on its limbs */
static const float MOST_HELD = 0.25f;       /* leg lengths from its goal: past this a planted foot is dragged */
static const float MOST_HELD_ACTING = 0.6f; /* the same, where legs that cross in a file have had to land apart */
static const float LIFTED = 0.15f; /* of its carry, by which a foot is off the floor and may go with the trunk */
static const float SEEN_TOUCH = 0.0025f, SEEN_SLIDE = 0.005f; /* the checks' limits */
static const float NEARLY_TOUCHING = 0.0032f;                 /* as the checks count horns and spikes in the size */
static const float ON_ITS_SIDE = 0.7f;                        /* the sine of a roll */
static const float RELEASE = 0.6f;                            /* of that, what is left after each frame in the air */
static const float PRESS_EASING = 0.003f; /* a hand that is further from the floor draws the trunk no harder */
static const float BOW_EASING = 0.008f;   /* the same, for a chin and its neck */
static const float DEEPEST_STOOP = 0.9f;  /* hip heights by which a pressed hand is brought down */

static float weight_of(const contacts *of, float give)
{
    return 1 / square(give * of->who->body->size);
}

/* The same for a goal that is never quite met, and would move a solved pose again. */
static float sag_of(const contacts *of, float give)
{
    return (1 - of->solver->pose->given) * weight_of(of, give);
}

static bool is_down(const contacts *of, const limb_goal *goal)
{
    return goal->clearance < TOUCH * of->who->body->size && of->take->contact != SINEW_CONTACT_NONE &&
           goal->carried < 1;
}

contacts contacts_make(context *ctx, const character *who, solver *in, const take *of)
{
    uint32_t count = who->body->bone_count;
    return (contacts){who,
                      in,
                      of,
                      TEMP(ctx, affine, count),
                      {TEMP(ctx, float, count), TEMP(ctx, float, count)},
                      .slid = TEMP(ctx, float, who->body->limb_count),
                      TEMP(ctx, float, who->body->limb_count),
                      .matrices_before = TEMP(ctx, affine, count),
                      .held = TEMP(ctx, vec3, who->body->limb_count),
                      TEMP(ctx, vec3, who->body->limb_count),
                      TEMP(ctx, vec3, who->body->limb_count)};
}

/* A carried foot goes with the trunk and turns with its shin, and a freed one is where its turns put it. */
static void prepare_leg(contacts *of, uint32_t l, pose *frame)
{
    const body *on = of->who->body;
    const limb *leg = &on->limbs[l];
    const rigid *at = of->solver->placed;
    limb_goal *goal = &frame->goals[l];
    float height = goal->ankle.y;
    /* A slack leg slides out along the floor until it is nearly straight. */
    vec3 span = v3_sub(goal->ankle, at[leg->first].at);
    float further = sqrtf(greater(square(LONGEST_REACH * leg->length) - square(span.y), 0)) - v3_length(v3_level(span));
    goal->ankle = v3_step(goal->ankle, v3_unit_or(v3_level(span), v3(0, 0, 0)), goal->slack * greater(further, 0));
    goal->ankle = v3_mix(goal->ankle, posed_point(on, at, on->bones[leg->first].parent, goal->ankle),
                         greater(goal->carried - LIFTED, 0) / (1 - LIFTED));
    goal->ankle = v3_mix(goal->ankle, at[leg->end].at, goal->free);
    frame->turns[leg->end] = quat_slerp(frame->turns[leg->end], goal->foot, goal->carried * (1 - goal->free));
    if (leg->toes != NONE)
        frame->turns[leg->toes] = quat_slerp(frame->turns[leg->toes], quat_mul(quat_inverse(goal->foot), goal->toes),
                                             goal->carried * (1 - goal->free));
    /* The least swing that points the leg at its goal keeps the plane of its knee. */
    vec3 hip = at[leg->first].at, wanted = v3_sub(goal->ankle, hip);
    quat swing = quat_between(v3_unit(v3_sub(at[leg->end].at, hip)), v3_unit(wanted));
    float share = smoothstep(0.1f, 0.35f, v3_length(wanted) / leg->length) * smoothstep(0.2f, 0.7f, fabsf(swing.w));
    frame->turns[leg->first] =
        quat_mul(quat_carry(quat_inverse(at[on->bones[leg->first].parent].turn), quat_share(swing, share)),
                 frame->turns[leg->first]);
    goal->carried = greater(goal->carried, goal->free);
    goal->trailing = greater(goal->trailing, goal->carried);
    goal->clearance = greater(goal->clearance + goal->ankle.y - height, goal->carried * SWING_HEIGHT * on->size);
}

static float trunk_share_down(const contacts *of, const pose *frame)
{
    return of->take->contact == SINEW_CONTACT_NONE ? 0 : of->who->leg_count ? frame->lie : 1;
}

void contacts_prepare(contacts *of, pose *frame)
{
    const character *who = of->who;
    pose_place(who->body, frame, of->solver->placed);
    character_skin(who, frame, of->solver->placed, of->matrices);
    /* A trunk that is thicker than its source's meets the floor sooner. */
    if (trunk_share_down(of, frame) > 0 || take_is_acted(of->take)) {
        /* With no legs, a shift upward is a hop, if the clip may leave the floor. */
        float lowest = character_lowest(who, of->matrices, 1 << PATCH_TRUNK, NONE).height;
        frame->hop = who->leg_count || of->take->contact == SINEW_CONTACT_ALWAYS ? 0 : greater(frame->shift.y, 0);
        float share = take_is_acted(of->take) && lowest < 0 ? 1 : trunk_share_down(of, frame);
        frame->shift.y += lowest < FAR ? frame->hop - share * lowest : 0;
        pose_place(who->body, frame, of->solver->placed);
        skin_matrices(who->body, of->solver->placed, NONE, of->matrices);
    }
    /* A body on its side lets its head down sideways, which the solve alone does. */
    if (frame->bow > 0 && of->take->contact != SINEW_CONTACT_NONE &&
        fabsf(quat_rotate(frame->turns[HIPS_BONE], AXIS_X).y) < ON_ITS_SIDE)
        bow_necks(who->body, of->solver->placed, frame);
    for (uint32_t l = 0; l < who->body->limb_count; l++) {
        limb_goal *goal = &frame->goals[l];
        /* Forelegs are in the way of a stoop. */
        goal->pressed = who->leg_count > 2 || of->take->contact == SINEW_CONTACT_NONE
                            ? 0
                            : goal->pressed * square(narrow_share_of_legs(who));
        if (is_leg(&who->body->limbs[l])) {
            prepare_leg(of, l, frame);
        } else if (goal->pressed > 0) {
            float lowest = character_lowest(who, of->matrices, 1 << PATCH_LIMB, l).height;
            goal->clearance = greater(lowest - goal->pressed * lesser(lowest, DEEPEST_STOOP * who->hip_height), 0);
        }
    }
}

static float passing_height(const contacts *of, uint32_t b)
{
    const body *on = of->who->body;
    const limb *own = &on->limbs[on->bones[b].limb];
    const limb_goal *goal = &of->solver->pose->goals[on->bones[b].limb];
    if (is_leg(own) && b < leg_tread(own))
        return of->take->contact == SINEW_CONTACT_END ? 0 : RESTING_HEIGHT * on->size;
    if (is_leg(own) && is_down(of, goal))
        return 0;
    if (is_leg(own))
        return lesser(goal->clearance, PASSING_HEIGHT * on->size);
    if (!character_lifts(on, b))
        return 0;
    if (on->bones[b].kind == BONE_SOCKET)
        return RESTING_HEIGHT * on->size;
    /* The skin of a planted elbow or wrist rolls as the joint bends, like a knee's, and only the hand stays still. */
    const limb_prop *hand = &goal->props[PROP_HAND];
    if (hand->planted || (goal->props[PROP_JOINT].planted && b < own->end))
        return b >= own->end && hand->height <= 0 ? 0 : RESTING_HEIGHT * on->size;
    float resting = greater(greater(of->solver->pose->lie, goal->slack), props_share(goal));
    float height =
        own->role == SINEW_ARM ? mix(ARM_HEIGHT, PASSING_HEIGHT, greater(goal->pressed, resting)) : PASSING_HEIGHT;
    return height * on->size *
           (of->take->contact == SINEW_CONTACT_END && of->solver->floating != NONE ? 1 - resting : 1);
}

static float share_up(const contacts *of, const limb_goal *goal)
{
    float size = of->who->body->size;
    /* Nothing draws a thrown body off its parabola. */
    return of->take->contact == SINEW_CONTACT_NONE || (of->take->ballistic && !is_down(of, goal))
               ? 1
               : smoothstep(TOUCH * size, SWING_HEIGHT * size, goal->clearance);
}

/* Once the level of its skin is set. */
static float claw_level(const contacts *of, uint32_t b)
{
    const body *on = of->who->body;
    uint32_t l = on->bones[b].limb;
    float moving = clamp(of->levels.skin[b] / (TOUCH * on->size), 0, 1);
    if (!take_is_acted(of->take) || moving < 1)
        return lesser(of->levels.skin[b], mix(-CLAW_DEPTH, PASSING_HEIGHT, moving) * on->size);
    if (l == NONE || (is_leg(&on->limbs[l]) && b >= on->limbs[l].end))
        return PASSING_HEIGHT * on->size;
    /* A spike has yet to be seated, and needs more room than the skin, most of all at a limb's root. */
    return (b == on->limbs[l].first ? 2 * SPIKE_HEIGHT : SPIKE_HEIGHT) * on->size;
}

/* A model's rig may give its chin, or an insect's abdomen, a joint like any limb's, which would be seen to slide. */
static bool rests_clear(const contacts *of, uint32_t b)
{
    const body *on = of->who->body;
    return of->who->of.skin->is_own && of->take->contact <= SINEW_CONTACT_STEPS &&
           (on->bones[b].kind == BONE_HEAD ||
            (of->who->leg_count && on->bones[b].limb != NONE && !character_lifts(on, b)));
}

void contacts_enter(contacts *of)
{
    const body *on = of->who->body;
    bool borne = of->take->contact == SINEW_CONTACT_STEPS && of->who->leg_count;
    /* A body that is in the air with its feet under it will soon land, so its tail hangs no lower than they do. */
    bool leaps = false;
    /* Only a leg that is on the floor, or about to be, has a say in where the trunk goes. */
    for (uint32_t l = 0; l < on->limb_count; l++) {
        const limb *own = &on->limbs[l];
        leaps |= is_leg(own) && of->solver->pose->goals[l].carried <= 0 && !of->take->source_file;
        borne |= of->take->contact == SINEW_CONTACT_ALWAYS && is_leg(own) && is_down(of, &of->solver->pose->goals[l]);
        of->solver->joints[limb_root(own)].detached =
            (is_leg(own) ? share_up(of, &of->solver->pose->goals[l]) : 1) *
            (1 - (of->take->contact == SINEW_CONTACT_END ? FALLEN_PROP : mix(PROP, LYING_PROP, of->solver->pose->lie)));
        of->solver->joints[limb_root(own)].detached *= 1 - square(props_share(&of->solver->pose->goals[l]));
    }
    of->levels.roots = of->take->contact == SINEW_CONTACT_STEPS ? RESTING_HEIGHT * on->size : 0;
    if (take_is_acted(of->take)) {
        borne = of->solver->pose->lie < 1 || of->solver->pose->hop > 0;
        of->levels.roots = borne ? RESTING_HEIGHT * on->size : 0;
    }
    for (uint32_t b = 0; b < on->bone_count; b++) {
        uint32_t l = on->bones[b].limb;
        /* A limb that is solved later keeps itself out of the floor. */
        bool counts = of->solver->joints[l == NONE ? HIPS_BONE : on->limbs[l].first].free;
        bool floored = of->take->contact != SINEW_CONTACT_NONE || (leaps && l != NONE && limb_is_extra(&on->limbs[l]));
        of->levels.skin[b] = !counts || !floored  ? -FAR
                             : rests_clear(of, b) ? BREATHING_HEIGHT * on->size
                             : l == NONE          ? (borne ? RESTING_HEIGHT * on->size : 0)
                                                  : passing_height(of, b);
        of->levels.claws[b] = claw_level(of, b);
    }
}

static void note_fault(contacts *of, uint32_t b, float fault)
{
    of->worst = fault > of->fault ? b : of->worst;
    of->fault = greater(of->fault, fault);
}

/* From where a point was in the frame before to where it is, over the ground, in this frame's axes. */
static vec3 way_since(const contacts *of, vec3 was, vec3 now)
{
    return v3_sub(now, pose_from_ground(of->after, pose_to_ground(of->before, was)));
}

/* A foot rolls without slipping about whichever point is down in both frames: the one now lowest, or the one before. */
static vec3 slip_of(const contacts *of, uint32_t l, uint32_t patches, low_point sole, vec3 *pivot)
{
    const character *who = of->who;
    uint32_t v = sole.vertex;
    vec3 was = character_point(who, of->matrices_before, v);
    if (was.y > TOUCH / 2 * who->body->size) {
        uint32_t last = character_lowest(who, of->matrices_before, patches, l).vertex;
        v = character_point(who, of->matrices, last).y < was.y ? last : v;
    }
    *pivot = character_point(who, of->matrices, v);
    return v3_level(way_since(of, character_point(who, of->matrices_before, v), *pivot));
}

/* A flat foot in the air hangs from its ankle. One on its toes is still the end of its leg. */
static float share_hanging(const contacts *of, uint32_t l)
{
    const limb_goal *goal = &of->solver->pose->goals[l];
    /* A clip file knows its ankles, and can only guess at its soles. */
    if (of->take->source_file)
        return greater(goal->carried, share_up(of, goal));
    return greater(goal->carried, goal->trailing * (1 - leg_uprightness(of->who->body, &of->who->body->limbs[l])));
}

/* From the ball of a foot, or the ankle of one that hangs from it, to where its goal has that. */
static vec3 way_to_goal(const contacts *of, uint32_t l, vec3 *point)
{
    const body *on = of->who->body;
    const limb_goal *goal = &of->solver->pose->goals[l];
    const bone *foot = &on->bones[on->limbs[l].end];
    vec3 span = v3_scale(v3_sub(foot->end, foot->start), 1 - share_hanging(of, l));
    *point = rigid_point(of->solver->placed[on->limbs[l].end], span);
    return v3_sub(v3_add(goal->ankle, quat_rotate(goal->foot, span)), *point);
}

static void aim_foot(const contacts *of, uint32_t b, quat goal, float trailing)
{
    /* Against the joint's own stiffness, this leaves the bone at that share of the way to following its parent. */
    float weight = of->solver->joints[b].stiffness.x * (1 - trailing) / greater(trailing, 1e-6f);
    solver_aim(of->solver, b, goal, lesser(weight, 1 / square(SOLE_GIVE)));
}

/* Slips add up over a contact. */
static float slip_growth(const contacts *of)
{
    return clamp((float)of->take->frame_count / 10, 1, 12);
}

static float add_foot(contacts *of, uint32_t l)
{
    const body *on = of->who->body;
    const limb *leg = &on->limbs[l];
    const limb_goal *goal = &of->solver->pose->goals[l];
    bool down = is_down(of, goal), afloat = of->take->contact == SINEW_CONTACT_NONE;
    float weight = weight_of(of, mix(FIRM_GIVE, SWING_GIVE, share_up(of, goal)));
    vec3 point, way = way_to_goal(of, l, &point), pivot = point;
    low_point sole = afloat ? NO_LOW_POINT : character_lowest(of->who, of->matrices, 1 << PATCH_FOOT, l);
    vec3 level = v3_add(v3_level(way), of->held[l]);
    of->slipping[l] = -of->slid[l];
    if (sole.vertex != NONE && down && of->rolls && is_down(of, &of->before->goals[l])) {
        vec3 slip = slip_of(of, l, 1 << PATCH_FOOT, sole, &pivot);
        of->slipping[l] = v3_length(slip);
        note_fault(of, leg->first, (of->slid[l] + of->slipping[l]) / (SEEN_SLIDE * on->size));
        level = v3_sub(of->owed[l], slip);
        vec3 held = v3_sub(level, v3_level(way));
        float most = take_is_acted(of->take) && !of->take->loop ? MOST_HELD_ACTING : MOST_HELD;
        level = v3_step(level, held, lesser(most * leg->length / greater(v3_length(held), 1e-9f), 1) - 1);
    }
    of->missed[l] = down && of->rolls && v3_length(level) < TOUCH / 2 * on->size ? level : v3(0, 0, 0);
    uint32_t bearer = sole.vertex != NONE && down ? greater_count(sole.bone, leg_tread(leg)) : leg->end;
    solver_pull_level(of->solver, bearer, pivot, level, down ? 4 * weight : weight);
    for (const claw_tip *claw = of->who->claws.items; claw < LIST_END(of->who->claws); claw++)
        if (sole.vertex != NONE && on->bones[claw->bone].limb == l && claw->bone >= leg->end)
            sole.height = lesser(sole.height, affine_point(&of->matrices[claw->bone], claw->point).y - claw->radius -
                                                  lesser(of->levels.claws[claw->bone], 0));
    /* A foot that lies on its top may rest on the end of its shin. */
    if (sole.vertex != NONE && sole.bone < leg->end && take_is_acted(of->take))
        sole.height -= down ? of->levels.skin[sole.bone] : 0;
    if (sole.vertex != NONE) {
        /* Hanging toes are lifted by their leg. Turned out of the floor, they would be stubbed and left behind. */
        float room = of->take->source_file ? 0 : TOE_ROOM * goal->clearance * (1 - goal->carried);
        way.y = mix(goal->clearance - sole.height,
                    greater(way.y, greater(room, of->levels.skin[leg->end]) - sole.height), share_hanging(of, l));
        point = down ? character_point(of->who, of->matrices, sole.vertex) : point;
    }
    solver_pull(of->solver, bearer, point, AXIS_Y, way.y, weight);
    aim_foot(of, leg->end, goal->foot, goal->trailing);
    /* A trailing foot only pitches, even on a knee that is turned out. */
    vec3 across = v3_unit_or(v3_cross(AXIS_Y, on->bones[leg->end].frame.y), AXIS_X);
    if (goal->trailing > goal->carried)
        solver_align(of->solver, leg->end, quat_rotate(of->solver->placed[leg->end].turn, across),
                     quat_rotate(goal->foot, across), (1 - goal->carried) * square(across.x) / square(TRAILING_GIVE));
    if (leg->toes != NONE)
        aim_foot(of, leg->toes, goal->toes, goal->trailing);
    note_fault(of, leg->first, goal_is_planted(goal) && down ? fabsf(way.y) / (SEEN_TOUCH * on->size) : 0);
    return down ? greater(v3_length(level) * slip_growth(of), fabsf(way.y)) : 0;
}

/* A slack limb lies down bone by bone, and one that is modelled on the floor stays as high as it is modelled. */
static void add_drape(contacts *of, uint32_t l, float slack)
{
    const body *on = of->who->body;
    const limb *own = &on->limbs[l];
    const limb_goal *goal = &of->solver->pose->goals[l];
    for (uint32_t b = own->first; b <= (is_leg(own) ? own->end - 2 : limb_last(own)); b++) {
        vec3 tip = posed_tip(on, of->solver->placed, b);
        float fall = lesser(bone_girth(&on->bones[b]) - tip.y, 0);
        /* Its weight is the same at any height, so a limb that cannot reach only hangs. */
        solver_pull(of->solver, b, tip, AXIS_Y, fall,
                    square(slack) * sag_of(of, SWING_GIVE) / (1 - fall / (SWING_GIVE * on->size)));
        if (goal->heights)
            solver_pull(of->solver, b, tip, AXIS_Y, goal->heights[b - own->first] - tip.y,
                        (1 - slack) * sag_of(of, DRAPE_GIVE));
        if (b == goal->gripping)
            solver_pull_level(of->solver, b, tip, v3_sub(goal->ankle, tip), sag_of(of, DRAPE_GIVE));
    }
}

/* Brings the lowest skin of a part to a height, by moving the trunk alone: a hand by crouching and bowing. */
static void add_rest(contacts *of, patch_kind kind, uint32_t l, float height, float weight)
{
    const body *on = of->who->body;
    low_point low = character_lowest(of->who, of->matrices, 1U << kind, l);
    height = l == NONE && low.vertex != NONE ? greater(height, character_trunk_level(of->who, &of->levels, low.bone))
                                             : height;
    if (low.vertex != NONE && l == NONE && take_is_acted(of->take))
        props_press(of, low.bone, character_point(of->who, of->matrices, low.vertex), height,
                    trunk_share_down(of, of->solver->pose));
    else if (low.vertex != NONE)
        solver_pull(of->solver, l == NONE ? low.bone : on->bones[limb_root(&on->limbs[l])].parent,
                    character_point(of->who, of->matrices, low.vertex), AXIS_Y, height - low.height,
                    l == NONE ? weight : weight / (1 + fabsf(height - low.height) / (PRESS_EASING * on->size)));
}

/* Its pull is the same at any height, so a neck that is too short only stretches toward the floor. */
static void add_bow(contacts *of, uint32_t h, float share)
{
    low_point chin = character_lowest(of->who, of->matrices, 1 << PATCH_HEAD, h);
    if (chin.vertex != NONE)
        solver_pull(of->solver, chin.bone, character_point(of->who, of->matrices, chin.vertex), AXIS_Y, -chin.height,
                    square(share) * sag_of(of, DRAPE_GIVE) /
                        (1 + fabsf(chin.height) / (BOW_EASING * of->who->body->size)));
}

static void keep_out(void *data, uint32_t b, vec3 point, float depth)
{
    contacts *of = data;
    float size = of->who->body->size, level = point.y + depth;
    /* What is meant to pass over the floor would be seen to drag. */
    note_fault(of, b,
               level > TOUCH * size ? depth / (level - SEEN_TOUCH * size)
                                    : depth / (SEEN_TOUCH * size + greater(level, 0)));
    solver_push(of->solver, (solver_contact){b, point, AXIS_Y, depth, weight_of(of, FIRM_GIVE)});
}

/* Belly scales let a serpent glide along itself, and hold it from slipping sideways. */
static void add_scales(contacts *of)
{
    const body *on = of->who->body;
    for (uint32_t b = HIPS_BONE; b < on->bone_count; b++) {
        const bone *each = &on->bones[b];
        vec3 middle = v3_mix(each->start, each->end, 0.5f), now = affine_point(&of->matrices[b], middle),
             aside = v3_unit(v3_cross(AXIS_Y, affine_direction(&of->matrices[b], each->frame.y)));
        vec3 slip = way_since(of, affine_point(&of->matrices_before[b], middle), now);
        if ((each->kind == BONE_SPINE || each->kind == BONE_SEGMENT) && now.y < 2 * bone_girth(each) + TOUCH * on->size)
            solver_pull(of->solver, b, now, aside, -v3_dot(slip, aside), weight_of(of, SCALES_GIVE));
    }
}

float contacts_add(contacts *of)
{
    const body *on = of->who->body;
    const pose *frame = of->solver->pose;
    bool grounded = of->take->contact != SINEW_CONTACT_NONE;
    character_skin(of->who, of->solver->pose, of->solver->placed, of->matrices);
    of->fault = 0;
    float missed = character_touch(of->who, of->matrices, &of->levels, of->solver->margin, keep_out, of);
    gear_goals_add(of->who, of->solver, grounded);
    /* A fall lands all at once, and any other clip lets itself down. */
    float lying = trunk_share_down(of, frame);
    lying = of->take->contact == SINEW_CONTACT_END ? floorf(lying) : square(square(lying));
    if (of->solver->floating != NONE && lying > 0)
        add_rest(of, PATCH_TRUNK, NONE, frame->hop,
                 of->who->leg_count ? lying * sag_of(of, DRAPE_GIVE) : weight_of(of, 4 * FIRM_GIVE));
    for (uint32_t h = 0; grounded && frame->bow > 0 && of->solver->floating != NONE && h < on->head_count; h++)
        add_bow(of, h, frame->bow);
    if (grounded && of->before && of->take->rippled && of->take->loop && !of->who->leg_count && !of->take->source_file)
        add_scales(of);
    for (uint32_t l = 0; l < on->limb_count; l++) {
        const limb *own = &on->limbs[l];
        const limb_goal *goal = &frame->goals[l];
        if (!of->solver->joints[own->first].free)
            continue;
        if (is_leg(own))
            missed = greater(missed, add_foot(of, l));
        if (grounded && props_share(goal) > 0)
            missed = greater(missed, props_add(of, l) * slip_growth(of));
        if (goal->reached > 0)
            solver_pull_to(of->solver, own->end, of->solver->placed[own->end].at, goal->ankle,
                           square(goal->reached) * weight_of(of, GRASP_GIVE));
        if (goal->pressed > 0)
            add_rest(of, PATCH_LIMB, l, greater(goal->clearance, of->levels.skin[own->first]),
                     square(goal->pressed) * weight_of(of, DRAPE_GIVE / 3));
        if (grounded && (goal->slack > 0 || goal->heights))
            add_drape(of, l, goal->slack);
    }
    return missed;
}

float contacts_stand_between(contacts *of, const pose *before, const pose *after)
{
    const character *who = of->who;
    pose *middle = of->solver->pose;
    float missed = 0;
    pose_skin(who->body, before, of->matrices_before);
    pose_place(who->body, middle, of->solver->placed);
    character_skin(who, middle, of->solver->placed, of->matrices);
    of->before = before;
    of->rolls = true;
    of->after = middle;
    for (uint32_t l = 0; l < who->body->limb_count; l++) {
        const limb *own = &who->body->limbs[l];
        limb_goal *goal = &middle->goals[l];
        bool planted = is_leg(own) && is_down(of, &before->goals[l]) && is_down(of, &after->goals[l]);
        *goal = (limb_goal){of->solver->placed[limb_last(own)].at,
                            of->solver->placed[limb_last(own)].turn,
                            own->toes == NONE ? NO_TURN : of->solver->placed[own->toes].turn,
                            planted ? goal->clearance : FAR,
                            .carried = planted ? 0.0f : 1.0f,
                            .trailing = planted ? 0.0f : 1.0f,
                            .on_haft = goal->on_haft};
        if (planted)
            missed = greater(missed, character_lowest(who, of->matrices, 1 << PATCH_FOOT, l).height - goal->clearance);
    }
    for (uint32_t b = 0; b < who->body->bone_count; b++) {
        of->levels.skin[b] = 0;
        of->levels.claws[b] = -FAR;
    }
    missed = greater(missed, character_touch(who, of->matrices, &of->levels, of->solver->margin, keep_out, of));
    solver_begin(of->solver);
    return missed;
}

static void swap_matrices(contacts *of)
{
    affine *spare = of->matrices_before;
    of->matrices_before = of->matrices;
    of->matrices = spare;
}

void contacts_watch(contacts *of, const pose *before, const pose *frame)
{
    const character *who = of->who;
    const uint32_t patches = 1 << PATCH_FOOT | 1 << PATCH_LEG | 1 << PATCH_LIMB;
    float size = who->body->size, touch = NEARLY_TOUCHING * size;
    of->before = before;
    of->after = frame;
    pose_skin(who->body, frame, of->matrices);
    for (uint32_t l = 0; l < who->body->limb_count; l++) {
        uint32_t first = who->body->limbs[l].first;
        if (!of->solver->joints[first].free)
            continue;
        low_point low = character_lowest(who, of->matrices, patches, l);
        bool stays = before && character_lifts(who->body, first) && low.height < touch &&
                     character_lowest(who, of->matrices_before, patches, l).height < touch;
        vec3 pivot;
        of->slid[l] = stays ? of->slid[l] + v3_length(slip_of(of, l, patches, low, &pivot)) : 0;
        note_fault(of, first, greater(of->slid[l] / SEEN_SLIDE, -low.height / SEEN_TOUCH) / size);
    }
    low_point low = character_lowest(who, of->matrices, 1 << PATCH_TRUNK | 1 << PATCH_HEAD | 1 << PATCH_GEAR, NONE);
    if (low.vertex != NONE)
        note_fault(of, low.bone, -low.height / (SEEN_TOUCH * size));
    swap_matrices(of);
}

void contacts_leave(contacts *of)
{
    const body *on = of->who->body;
    for (uint32_t l = 0; l < on->limb_count; l++) {
        vec3 point;
        of->owed[l] = of->missed[l];
        of->slid[l] += of->slipping[l];
        if (is_leg(&on->limbs[l]))
            of->held[l] = is_down(of, &of->solver->pose->goals[l]) && of->rolls
                              ? v3_scale(v3_level(way_to_goal(of, l, &point)), -1)
                              : v3_scale(of->held[l], RELEASE);
    }
    swap_matrices(of);
}

void contacts_resume(contacts *of)
{
    for (uint32_t l = 0; l < of->who->body->limb_count; l++) {
        of->missed[l] = of->held[l] = v3(0, 0, 0);
        of->slid[l] = of->slipping[l] = 0;
    }
    of->rolls = of->take->contact != SINEW_CONTACT_END;
    contacts_leave(of);
}
