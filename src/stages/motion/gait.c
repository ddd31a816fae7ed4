#include "stages/motion/gait.h"

static const float FOLD_A_FRAME = 6.5f;   /* degrees, for each frame of a swing */
static const float LOWEST_CROUCH = 0.78f; /* of the hip's height: a longer stride would be a lunge */
static const float FOOT_LEAN = 0.9f;      /* of its leg's swing, which an upright foot takes too */
static const float GIRDLE_SWING = 0.55f;  /* the same for a shoulder blade */
static const float STEEPEST_TRUNK = 30 * DEGREE;

static float fraction(float x)
{
    return x - floorf(x);
}

static bool is_leg(const limb *each)
{
    return each->role == LIMB_LEG;
}

/* 0 for a foot that lies along the floor or points out to the side; 1 for one that stands on its toes. */
static float uprightness(const body *of, const limb *leg)
{
    vec3 along = of->bones[leg->end].frame.y;
    return leg->toes == NONE ? 0 : smoothstep(0.55f, 0.85f, -along.y) * smoothstep(0.5f, 0.2f, fabsf(along.x));
}

static float sole_height(const body *of, const limb *leg)
{
    const bone *foot = &of->bones[leg->end];
    return foot->end.y - 0.75f * lesser(foot->end_radius.x, foot->end_radius.y);
}

/* The pitch that lays the line of best fit through the soles, as modelled, on the floor. */
static float slope_of_soles(const performer *who, vec3 middle)
{
    const body *of = who->body;
    float rise = 0, spread = 0;
    for (const limb *leg = of->limbs; leg < of->limbs + of->limb_count; leg++) {
        if (!is_leg(leg))
            continue;
        float ahead = of->bones[leg->end].end.z - middle.z;
        rise += ahead * (sole_height(of, leg) - middle.y);
        spread += square(ahead);
    }
    /* Feet that stand nearly abreast say nothing of the slope. */
    return clamp(arc_tangent(rise, greater(spread, square(0.5f * who->leg_length))), -STEEPEST_TRUNK, STEEPEST_TRUNK);
}

void gait_level(const performer *who, float share, vec3 *controls, pose *to)
{
    const body *of = who->body;
    vec3 middle = {0}, hips = of->bones[HIPS_BONE].start;
    float lowest = FAR;
    for (const limb *leg = of->limbs; leg < of->limbs + of->limb_count; leg++) {
        if (!is_leg(leg))
            continue;
        middle = v3_step(middle, v3(0, sole_height(of, leg), of->bones[leg->end].end.z), 1 / (float)who->leg_count);
        lowest = lesser(lowest, sole_height(of, leg));
    }
    if (!who->leg_count || middle.y - lowest < 1e-4f * who->leg_length)
        return;
    float pitch = slope_of_soles(who, middle), sink = 0;
    quat tip = quat_about(AXIS_X, pitch);
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *leg = &of->limbs[l];
        if (!is_leg(leg))
            continue;
        /* Each foot comes down to the floor, and stays under its own hip as that moves. */
        vec3 root = v3_sub(of->bones[leg->first].start, hips), moved = v3_sub(quat_rotate(tip, root), root);
        float height = sole_height(of, leg) - lowest;
        to->goals[l].ankle = v3_step(to->goals[l].ankle, v3(0, -height, moved.z), share);
        sink += (height + moved.y) / (float)who->leg_count;
    }
    controls[HIPS_TURN].x += share * pitch / DEGREE;
    controls[HEAD_TURN].x -= share * 0.7f * pitch / DEGREE;
    controls[HIPS_SHIFT].y -= share * sink / who->hip_height;
}

/* Each side is counted by itself, since legs need not come in pairs. A leg on the midline counts along the left. */
static uint32_t legs_beyond(const body *of, const limb *leg, float way)
{
    uint32_t count = 0;
    for (const limb *other = of->limbs; other < of->limbs + of->limb_count; other++) {
        if (!is_leg(other) || other == leg || (leg->side == 0 ? other->side < 0 : other->side != leg->side))
            continue;
        float lead = way * (of->bones[other->end].start.z - of->bones[leg->end].start.z);
        count += lead > 0 || (lead == 0 && (other > leg) == (way > 0));
    }
    return count;
}

static float landing_of(const body *of, const limb *leg, const gait_spec *written)
{
    uint32_t behind = legs_beyond(of, leg, -1);
    bool foremost = behind && !legs_beyond(of, leg, 1) && origin_has(&written->from, "front_sides");
    float sides = foremost ? written->front_sides : written->sides;
    return fraction((leg->side < 0 ? sides : 0) + written->pairs * (float)behind);
}

/* The middle of the longest wait between the landings that are settled before this leg's. */
static float longest_wait(const body *of, uint32_t odd, const float *phases)
{
    float longest = 0, middle = 0;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        if (!is_leg(&of->limbs[l]) || (of->limbs[l].side == 0 && l >= odd))
            continue;
        float wait = 1;
        for (uint32_t next = 0; next < of->limb_count; next++) {
            float later = fraction(phases[next] - phases[l]);
            if (is_leg(&of->limbs[next]) && (of->limbs[next].side != 0 || next < odd) && later > 1e-3f)
                wait = lesser(wait, later);
        }
        if (wait > longest + 1e-3f) {
            longest = wait;
            middle = fraction(phases[l] + wait / 2);
        }
    }
    return middle;
}

static float *find_phases(context *ctx, const body *of, const gait_spec *written)
{
    float *phases = NEW(ctx, float, of->limb_count);
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *each = &of->limbs[l];
        phases[l] = is_leg(each) ? landing_of(of, each, written) : each->side < 0 ? written->sides : 0;
    }
    /* Where left and right take turns, a leg that is neither steps between the others. */
    bool in_turns = fabsf(fraction(written->sides) - 0.5f) < 0.25f;
    for (uint32_t l = 0; in_turns && l < of->limb_count; l++)
        if (is_leg(&of->limbs[l]) && of->limbs[l].side == 0)
            phases[l] = longest_wait(of, l, phases);
    return phases;
}

/* How far a foot can go either way along the heading. A sprawled leg has spent much of its reach on standing. */
static float room_to_step(const body *of, uint32_t l, vec3 heading)
{
    const limb *leg = &of->limbs[l];
    const bone *foot = &of->bones[leg->end];
    float upright = uprightness(of, leg), reach = kinematics_longest_span(of, l) + upright * bone_length(foot);
    vec3 span = v3_sub(v3_mix(foot->start, foot->end, upright), of->bones[leg->first].start);
    float along = v3_dot(span, heading), aside = v3_length(v3_across(v3_across(span, AXIS_Y), heading));
    float room = sqrtf(greater(square(0.97f * reach) - square(aside) - square(LOWEST_CROUCH * span.y), 0));
    return greater(room - fabsf(along), 0.12f * reach);
}

/* Under the body, a stout leg swings less far than a slender one, and no foot passes the middle to the next leg. */
static float room_under_body(const body *of, const limb *leg, float room)
{
    const bone *root = &of->bones[leg->first];
    float less = room * mix(1, 0.52f, smoothstep(0.115f, 0.2f, bone_girth(root) / leg->length));
    for (const limb *other = of->limbs; other < of->limbs + of->limb_count; other++)
        if (is_leg(other) && other != leg && other->side == leg->side)
            less = lesser(less, greater(0.5f * v3_distance(root->start, of->bones[other->first].start), 0.4f * room));
    return mix(room, less, uprightness(of, leg));
}

/* A long foot that tips or folds as it swings raises its ankle, which must not come up to the hip. */
static float room_to_lift(const body *of)
{
    float room = FAR;
    for (const limb *leg = of->limbs; leg < of->limbs + of->limb_count; leg++) {
        if (!is_leg(leg) || leg->toes == NONE)
            continue;
        const bone *foot = &of->bones[leg->end];
        float height = of->bones[leg->first].start.y - foot->start.y;
        bool hock = uprightness(of, leg) > 0 && foot[-1].hinge.x >= 0;
        room = lesser(room, greater(0.55f * height - (hock ? 0 : 0.9f * bone_length(foot)), 0.06f * leg->length));
    }
    return room;
}

gait gait_plan(context *ctx, const performer *who, const clip_choice *choice, const gait_spec *written, float frames)
{
    const body *of = who->body;
    float shortest = who->leg_length, room = FAR;
    gait made = {written, .phases = find_phases(ctx, of, written),
                 .heading = v3(sine(written->heading * DEGREE), 0, cosine(written->heading * DEGREE))};
    for (uint32_t l = 0; l < of->limb_count; l++) {
        if (!is_leg(&of->limbs[l]))
            continue;
        shortest = lesser(shortest, of->limbs[l].length);
        room = lesser(room, room_under_body(of, &of->limbs[l], room_to_step(of, l, made.heading)));
    }
    /* All feet cover the same ground, so the leg that can do least sets it. */
    made.stride = lesser(written->stride * choice->stride * choice->style->stride * shortest, 2 * room / written->duty);
    made.lift = lesser(written->lift * choice->style->lift * shortest, room_to_lift(of));
    /* A small body's swing is over in a few frames, too few for a whole fold. */
    made.fold = lesser(written->fold, FOLD_A_FRAME * frames * (1 - written->duty));
    made.sway = written->sway * choice->style->sway;
    return made;
}

typedef struct footfall {
    float ahead, height; /* in strides and lifts */
    float pitch, toes;
    float fold; /* 0 to 1 */
} footfall;

static footfall footfall_at(const gait_spec *of, float phase)
{
    if (phase <= of->duty) {
        float t = phase / of->duty;
        return (footfall){of->duty * (0.5f - of->behind - t), 0,
                          -of->heel * smoothstep(0.22f, -0.04f, t) +
                              of->toe * square(clamp((t - 0.55f) / 0.45f, 0, 1))};
    }
    /* Over the ground the foot leaves and lands at rest; against the body it keeps going back for a moment. */
    float t = (phase - of->duty) / (1 - of->duty);
    footfall made = {of->duty * (-0.5f - of->behind) + smoothstep(0, 1, t) - (1 - of->duty) * t,
                     sine(PI * power(t, 0.72f))};
    made.pitch = mix(of->toe * (1 + 0.35f * smoothstep(0, 0.2f, t)), -of->heel * smoothstep(0.22f, -0.04f, 0),
                     smoothstep(0.15f, 0.9f, t));
    made.toes = greater(made.pitch, 0) * 0.8f * smoothstep(0, 0.3f, t);
    made.fold = smoothstep(0, 0.4f, t) * smoothstep(0.92f, 0.42f, t);
    return made;
}

/* A foot on its toes is the last long bone of its leg: it swings with the leg, over toes that stay flat. */
static void add_foot(const body *on, const limb *leg, const gait *of, footfall now, vec3 *own)
{
    float upright = uprightness(on, leg), hip = on->bones[leg->first].start.y - sole_height(on, leg);
    float lean = -FOOT_LEAN * arc_tangent(now.ahead * of->stride * of->heading.z, hip) / DEGREE;
    /* Under an elbow, which points back, the joint is a wrist and folds; under a knee it is a hock and cannot. */
    bool wrist = on->bones[leg->end - 1].hinge.x < 0;
    /* A great paw on a short leg would have to be raised to the elbow to fold. */
    float paw =
        leg->toes == NONE ? 0 : (bone_length(&on->bones[leg->end]) + 2 * on->bones[leg->toes].radius.x) / leg->length;
    float fold = of->fold * now.fold * (wrist ? mix(0.15f, 1, smoothstep(0.8f, 0.38f, paw)) : 1),
          raised = greater(now.pitch, 0);
    float pitch = lean + (wrist ? raised + fold : 0.3f * raised - 0.15f * fold);
    float toes = now.toes + (wrist ? 0.6f : 0.45f) * fold - lesser(pitch, 0);
    /* The foot rolls about its ball, which would let a folding wrist sink. */
    own[PLACE].y += wrist ? upright * bone_length(&on->bones[leg->end]) * (1 - cosine(fold * DEGREE)) / leg->length : 0;
    own[FOOT].x += mix(now.pitch, pitch, upright);
    own[TOES].x += mix(now.toes, toes, upright);
}

static void add_girdle(const body *on, const limb *leg, vec3 ahead, vec3 *controls)
{
    vec3 turn = v3_scale(v3_cross(on->bones[leg->girdle].frame.y, ahead), GIRDLE_SWING / (DEGREE * leg->length));
    vec3 *own = &controls[bone_control(on, leg->girdle)];
    /* A bone's control is written as for the left. */
    *own = v3_add(*own, on->bones[leg->girdle].mirror < leg->girdle ? v3(turn.x, -turn.y, -turn.z) : turn);
}

void gait_add(const performer *who, const gait *of, float progress, vec3 *controls)
{
    const body *on = who->body;
    float over_feet = 0;
    for (uint32_t l = 0; l < on->limb_count; l++) {
        const limb *leg = &on->limbs[l];
        if (!is_leg(leg))
            continue;
        float phase = fraction(progress - of->phases[l] + 1e-5f), side = leg->side < 0 ? -1.0f : 1.0f;
        footfall now = footfall_at(of->spec, phase);
        vec3 *own = controls + limb_control(l, 0), ahead = v3_scale(of->heading, now.ahead * of->stride);
        float out = side * on->bones[leg->end].start.x + own[PLACE].x * leg->length;
        own[PLACE] = v3_step(own[PLACE], v3(side * ahead.x - of->spec->narrow * out, now.height * of->lift, ahead.z),
                             1 / leg->length);
        add_foot(on, leg, of, now, own);
        if (leg->girdle != NONE)
            add_girdle(on, leg, ahead, controls);
        /* The weight is furthest over a foot halfway through its stance. */
        over_feet += side * out * cosine(2 * PI * (phase - of->spec->duty / 2)) / (float)who->leg_count;
    }
    controls[HIPS_SHIFT].x += of->sway * over_feet / who->hip_height;
}

void gait_finish(context *ctx, const performer *who, const gait *of, take *to)
{
    for (uint32_t f = 0; f < to->frame_count; f++)
        to->frames[f].travel =
            v3_step(to->frames[f].travel, of->heading, of->stride * (float)f / (float)(to->frame_count - 1));
    for (uint32_t l = 0; l < who->body->limb_count; l++)
        if (is_leg(&who->body->limbs[l]))
            *PUSH(ctx, to->events) = (event){of->phases[l] * to->seconds, "step", who->body->limbs[l].end};
}
