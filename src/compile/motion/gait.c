#include "compile/motion/gait.h"

#include "compile/motion/legs.h"
#include "compile/motion/narrow.h"

static const float FOLD_A_FRAME = 11;         /* degrees, for each frame of a swing */
static const float LOWEST_CROUCH = 0.78f;     /* of the hip's height: a longer stride would be a lunge */
static const float FOOT_LEAN = 0.9f;          /* of its leg's swing, which an upright foot takes too */
static const float GIRDLE_SWING = 0.55f;      /* the same for a shoulder blade */
static const float MOST_SPRING = 10;          /* leg lengths: a run in slow motion would bounce like a ball */
static const float WINDING = 24;              /* degrees */
static const float POINTED = 28, COCKED = -6; /* degrees of a flat foot against its shin, early and late in a swing */
static const float USUAL_FOOT = 0.18f;        /* leg lengths, as a person's is, for which gaits are written */
static const float LEAST_TRAILING = 0.04f;    /* so that a swinging foot yields before its leg does */
static const float ROCKING_SPAN = 1.6f;       /* leg lengths from hips to shoulders, for which gaits are written */
static const float FOOT_ROOM = 1.3f;          /* girths of a shin, that a foot keeps from the midline */
enum { WINDING_PAIRS = 6 };

static float landing_of(const body *of, const limb *leg, const gait_spec *written)
{
    uint32_t behind = legs_beyond(of, leg, -1);
    bool foremost = behind && !legs_beyond(of, leg, 1) && origin_has(&written->from, "front_side_delay");
    float sides = foremost ? written->front_side_delay : written->side_delay;
    return fraction((leg->side < 0 ? sides : 0) + written->pair_delay * (float)behind);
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

static float *find_phases(context *ctx, const body *of, const gait_spec *written, bool mirror)
{
    float *phases = NEW(ctx, float, of->limb_count);
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *each = &of->limbs[mirror ? controls_twin(of, l) : l];
        phases[l] = is_leg(each) ? landing_of(of, each, written) : each->side < 0 ? written->side_delay : 0;
    }
    /* Where left and right take turns, a leg that is neither steps between the others. */
    bool in_turns = fabsf(fraction(written->side_delay) - 0.5f) < 0.25f;
    for (uint32_t l = 0; in_turns && l < of->limb_count; l++)
        if (is_leg(&of->limbs[l]) && of->limbs[l].side == 0)
            phases[l] = longest_wait(of, l, phases);
    return phases;
}

/* How far a foot can go either way along the heading. A sprawled leg has spent much of its reach on standing. */
static float room_to_step(const character *who, uint32_t l, vec3 heading)
{
    const body *of = who->body;
    const limb *leg = &of->limbs[l];
    const bone *foot = &of->bones[leg->end];
    float upright = leg_uprightness(of, leg), reach = ik_longest_span(of, l) + upright * bone_length(foot);
    vec3 span = v3_add(v3_sub(v3_mix(foot->start, foot->end, upright), of->bones[leg->first].start), who->lead);
    float along = v3_dot(span, heading), aside = v3_length(v3_across(v3_level(span), heading));
    float room = sqrtf(greater(square(0.97f * reach) - square(aside) - square(LOWEST_CROUCH * span.y), 0));
    return greater(room - fabsf(along), 0.12f * reach);
}

static float stoutness(const body *of, const limb *leg)
{
    return smoothstep(0.145f, 0.26f, bone_girth(&of->bones[leg->first]) / leg->length);
}

/* Under the body, a stout leg swings less far than a slender one, and no foot passes the middle to the next leg. */
static float room_under_body(const body *of, const limb *leg, float room)
{
    const bone *root = &of->bones[leg->first];
    float less = room * mix(1, 0.6f, stoutness(of, leg));
    for (const limb *other = of->limbs; other < of->limbs + of->limb_count; other++)
        if (is_leg(other) && other != leg && other->side == leg->side)
            less = lesser(less, greater(0.5f * v3_distance(root->start, of->bones[other->first].start), 0.4f * room));
    return mix(room, less, leg_uprightness(of, leg));
}

float gait_room(const character *who, vec3 heading)
{
    const body *of = who->body;
    float room = FAR;
    for (uint32_t l = 0; l < of->limb_count; l++)
        if (is_leg(&of->limbs[l]))
            room = lesser(room, room_under_body(of, &of->limbs[l], room_to_step(who, l, heading)));
    return room;
}

/* A long foot that tips or folds as it swings raises its ankle, which must not come up to the hip. */
float gait_room_to_lift(const body *of)
{
    float room = FAR;
    for (const limb *leg = of->limbs; leg < of->limbs + of->limb_count; leg++) {
        if (!is_leg(leg) || leg->toes == NONE)
            continue;
        const bone *foot = &of->bones[leg->end];
        float height = of->bones[leg->first].start.y - foot->end.y;
        height *= legs_beyond(of, leg, -1) ? mix(1, 0.55f, stoutness(of, leg)) : 1;
        room = lesser(room, greater(0.62f * height - (leg_uprightness(of, leg) > 0 ? 0 : 0.2f * bone_length(foot)),
                                    0.06f * leg->length));
    }
    return room;
}

/* A slim waist arches. A barrel over hooves, or a great weight, is carried on a stiff back. */
static float suppleness(const character *who)
{
    const body *of = who->body;
    float length = bone_length(&of->bones[HIPS_BONE]), girth = bone_girth(&of->bones[HIPS_BONE]);
    for (uint32_t i = 0; i < who->spine.count - who->torso; i++) {
        length += bone_length(&of->bones[who->spine.items[i]]);
        girth += bone_girth(&of->bones[who->spine.items[i]]);
    }
    return who->leg_count <= 2
               ? 1
               : mix(0.3f, 1,
                     smoothstep(0.24f, 0.17f, girth / ((float)(who->spine.count - who->torso + 1) * length)) *
                         smoothstep(1.15f, 0.8f, who->pace));
}

void gait_stiffen_back(const gait *of, vec3 *controls)
{
    /* The pelvis takes its part of the arch with it, and keeps the rocking of the whole body. */
    controls[HIPS_TURN].x += 0.5f * (1 - of->supple) * controls[SPINE_TURN].x;
    controls[SPINE_TURN].x *= of->supple * of->rocking;
    controls[HIPS_TURN].x *= of->rocking;
    controls[HEAD_TURN].x *= of->rocking;
}

gait gait_plan(context *ctx, const character *who, const clip_choice *choice, const gait_spec *written, float seconds)
{
    const body *of = who->body;
    float shortest = who->leg_length, span = 0, stout = 0;
    gait made = {written, .phases = find_phases(ctx, of, written, choice->mirror),
                 .heading = v3(sine((choice->mirror ? -written->heading : written->heading) * DEGREE), 0,
                               cosine(written->heading * DEGREE))};
    for (uint32_t l = 0; l < of->limb_count; l++) {
        if (!is_leg(&of->limbs[l]))
            continue;
        shortest = lesser(shortest, of->limbs[l].length);
        span = greater(span, of->bones[of->limbs[l].first].start.z - of->bones[HIPS_BONE].start.z);
        stout = greater(stout, stoutness(of, &of->limbs[l]));
    }
    /* All feet cover the same ground, so the leg that can do least sets it. */
    float stride = written->stride * choice->stride * choice->style->stride * shortest;
    /* Short or stout legs cannot take up a long body's rocking, nor a deep bounce. */
    float travel = mix(1, 0.5f, stout) * shortest;
    made.rocking = lesser(ROCKING_SPAN * travel / greater(span, 1e-9f), 1) * narrow_share_of_legs(who);
    /* A stiff back adds nothing to a leap. */
    made.supple = suppleness(who);
    stride *= mix(1, mix(0.84f, 1, made.supple), smoothstep(0.4f, 0.25f, written->duty));
    made.stride = lesser(stride, gait_room(who, made.heading) / (written->duty * (0.5f + fabsf(written->behind) / 2)));
    made.stride_share = made.stride / stride;
    /* A small body's swing is over in a few frames, too few for a whole fold. */
    made.fold = lesser(written->fold, FOLD_A_FRAME * seconds * FRAMES_A_SECOND * (1 - written->duty));
    made.fold *= narrow_share_of_legs(who);
    made.running = smoothstep(0.55f, 0.3f, written->duty);
    made.spring = written->duty < 0.5f
                      ? lesser(who->gravity * square(seconds),
                               MOST_SPRING * (who->leg_count > 2 ? travel : shortest) * narrow_share_of_legs(who))
                      : 0;
    float pairs = (float)who->leg_count / 2;
    if (pairs >= WINDING_PAIRS && who->spine.count >= WINDING_PAIRS)
        made.winding = v3(WINDING, lesser(pairs * fabsf(written->pair_delay), pairs / 7), 0.8f);
    made.sway = written->sway * choice->style->sway;
    /* A run has a spring of its own. */
    made.heft = choice->style->heft * smoothstep(0.4f, 0.55f, written->duty);
    /* So does its lift, which a manner changes less. */
    float lift = written->lift * mix(choice->style->lift, 1, 0.7f * made.running) * (1 + 0.6f * made.heft) * shortest;
    made.lift = lesser(lift, gait_room_to_lift(of));
    made.lift_share = made.lift / lift;
    made.stride *= narrow_share_of_legs(who);
    made.lift *= narrow_share_of_legs(who);
    return made;
}

typedef struct footfall {
    float ahead, height; /* in strides and lifts */
    float pitch;         /* degrees, in the world */
    float swung;         /* the share of its swing that is over; 0 on the floor */
} footfall;

static footfall footfall_at(const gait *steps, float phase)
{
    const gait_spec *of = steps->spec;
    if (phase <= of->duty) {
        float t = phase / of->duty, push = mix(0.5f, 0.35f, steps->running);
        return (footfall){of->duty * (0.5f - of->behind - t), 0,
                          -of->heel_strike * smoothstep(0.22f, -0.04f, t) +
                              of->toe_off * square(clamp((t - push) / (1 - push), 0, 1))};
    }
    /* Over the ground the foot leaves and lands at rest; against the body it keeps going back for a moment. A runner's
     * is thrown up behind, and comes in low. */
    float t = (phase - of->duty) / (1 - of->duty);
    float arch = sine(PI * power(t, 0.72f + 0.3f * steps->heft));
    return (footfall){
        of->duty * (-0.5f - of->behind) + smoothstep(0, 1, power(t, 1 + 0.17f * steps->running)) - (1 - of->duty) * t,
        power(arch, 1 + 0.8f * steps->running),
        mix(of->toe_off * (1 + 0.5f * smoothstep(0, 0.2f, t)), -of->heel_strike, smoothstep(0.15f, 0.9f, t)), t};
}

/* A foot on its toes is the last long bone of its leg: it leans with it, and folds in the swing. A runner's flat foot
 * trails from its shin, by the bone's own control. A walker's passes too low for that. */
static void add_foot(const character *who, uint32_t l, const gait *of, footfall now, vec3 *controls, limb_goal *goal)
{
    const body *on = who->body;
    const limb *leg = &on->limbs[l];
    const bone *foot = &on->bones[leg->end];
    vec3 *own = controls + limb_control(l, 0);
    float upright = leg_uprightness(on, leg), hip = on->bones[leg->first].start.y - leg_sole_height(on, leg);
    float lean = -FOOT_LEAN * arc_tangent(own[PLACE].z * leg->length, hip) / DEGREE;
    float facing = 1 - square(foot->frame.y.x),
          toes = leg->toes == NONE ? 0 : v3_most(who->flesh.solids[leg->toes].half);
    /* A great paw on a short leg has no room to fold. */
    float room = mix(0.2f, 1, smoothstep(0.9f, 0.55f, (bone_length(foot) + 2 * toes) / leg->length));
    float fold = room * of->fold * smoothstep(0, 0.4f, now.swung) * smoothstep(0.92f, 0.42f, now.swung);
    goal->trailing = smoothstep(0, 0.22f, now.swung) * smoothstep(1, 0.7f, now.swung) *
                     greater(of->running * (1 - upright), LEAST_TRAILING);
    controls[bone_control(on, leg->end)].x +=
        facing * (own[FOOT].x + mix(POINTED * of->spec->toe_off / 45, COCKED, smoothstep(0.3f, 0.8f, now.swung)));
    if (leg->toes != NONE)
        controls[bone_control(on, leg->toes)].x += facing * own[TOES].x;
    /* A long foot raises its ankle as far with less of a turn, and works further back. */
    float shortness = lesser(USUAL_FOOT * leg->length / bone_length(foot), 1);
    own[PLACE].z -= (1 - upright) * facing * of->heading.z * 0.7f * USUAL_FOOT * lesser(1 / shortness - 1, 1);
    /* Under an elbow, which points back, the joint is a wrist and folds back; under a knee it is a hock. */
    float folded = on->bones[leg->end - 1].hinge.x < 0
                       ? greater(now.pitch, 0) + 0.75f * fold
                       : 0.5f * greater(now.pitch, 0) + mix(0.35f, 0.5f, of->running) * fold;
    float pitch = mix(now.pitch * shortness, lean + folded, upright);
    own[FOOT].x += pitch;
    own[TOES].x += upright * (0.9f * fold - lesser(pitch, 0));
}

/* The height of a body whose foot pushes with a half sine while it is down, and which else falls freely; in lengths
 * of gravity times the cycle squared, about the height at which it lands. */
static float bounce(float phase, float duty)
{
    float pushed = phase < duty ? phase / 2 - duty / (2 * PI) * sine(PI * phase / duty) : phase - duty / 2;
    return pushed - square(phase) / 2 + (duty - 1) / 2 * phase;
}

static void add_girdle(const body *on, const limb *leg, vec3 ahead, vec3 *controls)
{
    vec3 turn = v3_scale(v3_cross(on->bones[leg->girdle].frame.y, ahead), GIRDLE_SWING / (DEGREE * leg->length));
    vec3 *own = &controls[bone_control(on, leg->girdle)];
    /* A bone's control is written as for the left. */
    *own = v3_add(*own, on->bones[leg->girdle].mirror < leg->girdle ? v3(turn.x, -turn.y, -turn.z) : turn);
}

/* Swells quickly as a foot lands, and dies away before the next. */
static float thud(float phase)
{
    float since = fraction(phase + 0.06f);
    return smoothstep(0, 0.12f, since) * smoothstep(0.45f, 0.12f, since);
}

/* The hips take each footfall first, then the back, the shoulders and the head. */
static void add_heft(const character *who, const gait *of, const limb *leg, float phase, vec3 *controls)
{
    float share = 2 * of->heft / (float)who->leg_count;
    controls[HIPS_SHIFT].y -= share * 0.027f * thud(phase);
    controls[HEAD_TURN].x += share * 6 * (thud(phase - 0.08f) - 0.45f);
    if (who->leg_count > 2)
        return;
    float over = share * leg->side * cosine(2 * PI * (phase - of->spec->duty / 2 - 0.03f));
    controls[HIPS_TURN] = v3_add(controls[HIPS_TURN], v3(2.5f * share, 0, -2.2f * over));
    controls[SPINE_TURN] = v3_add(controls[SPINE_TURN], v3(share * (2 + 5 * thud(phase - 0.03f)), 0, -2.4f * over));
    controls[HEAD_TURN] = v3_add(controls[HEAD_TURN], v3(-5.5f * share, 0, 2.6f * over));
    for (uint32_t l = 0; l < who->body->limb_count; l++) {
        const limb *arm = &who->body->limbs[l];
        if (arm->role != SINEW_ARM || limb_is_extra(arm) || !limb_has_mode(arm, "grasp"))
            continue;
        vec3 *own = controls + limb_control(l, 0);
        own[SHRUG].x += share * (2 - 5 * thud(phase - 0.06f));
        own[RAISE] = v3_add(own[RAISE], v3(4.5f * share, 2 * share + 3 * arm->side * over, 0));
    }
}

/* A foot in the air goes round the others of its side: outside those in front of it, and inside those behind. */
static void avoid_neighbours(const body *on, const float *heights, vec3 *controls)
{
    for (uint32_t l = 0; l < on->limb_count; l++) {
        const limb *leg = &on->limbs[l];
        for (uint32_t other = 0; is_leg(leg) && heights[l] > 0 && other < on->limb_count; other++) {
            const limb *next = &on->limbs[other];
            if (other == l || !is_leg(next) || next->side != leg->side || leg->side == 0)
                continue;
            const bone *foot = &on->bones[leg->end], *theirs = &on->bones[next->end];
            vec3 *own = &controls[limb_control(l, PLACE)];
            vec3 apart =
                v3_sub(v3_scale(*own, leg->length), v3_scale(controls[limb_control(other, PLACE)], next->length));
            float way = foot->end.z < theirs->end.z ? 1.0f : -1.0f,
                  width = 1.25f * (bone_girth(foot) + bone_girth(theirs));
            float aside = way * (apart.x + leg->side * (foot->end.x - theirs->end.x));
            float ahead = way * (apart.z + foot->end.z - theirs->end.z);
            float near = smoothstep(-5 * width, -1.5f * width, ahead) * smoothstep(-3 * width, -width, aside);
            own->x += way * near * smoothstep(0, 0.45f, heights[l]) * clamp(width - aside, 0, 0.14f * leg->length) /
                      leg->length;
        }
    }
}

void gait_add(const character *who, const gait *of, float progress, vec3 *controls, pose *to)
{
    const body *on = who->body;
    float over_feet = 0, heights[MOST_BONES] = {0};
    for (uint32_t l = 0; l < on->limb_count; l++) {
        const limb *leg = &on->limbs[l];
        if (!is_leg(leg))
            continue;
        float phase = fraction(progress - of->phases[l] + 1e-5f), side = leg->side < 0 ? -1.0f : 1.0f;
        footfall now = footfall_at(of, phase);
        vec3 *own = controls + limb_control(l, 0), ahead = v3_scale(of->heading, now.ahead * of->stride);
        float out = side * on->bones[leg->end].start.x + own[PLACE].x * leg->length;
        /* Feet that go sideways in turn stand far enough apart not to meet. */
        float spare = (1 - of->spec->narrow) * out - FOOT_ROOM * bone_girth(&on->bones[leg->first + 1]);
        ahead.x += leg->side * greater(fabsf(of->heading.x) * of->stride / 4 - greater(spare, 0), 0);
        /* A foreleg folds at its wrist, and has less room under it. */
        float lift = of->lift * (legs_beyond(on, leg, -1) ? 1 - 0.35f * of->running : 1);
        own[PLACE] = v3_step(own[PLACE], v3(side * ahead.x - of->spec->narrow * out, now.height * lift, ahead.z),
                             1 / leg->length);
        heights[l] = now.height;
        add_foot(who, l, of, now, controls, &to->goals[l]);
        controls[HIPS_SHIFT].y += of->spring *
                                  (bounce(phase, of->spec->duty) - bounce(fraction(-of->phases[l]), of->spec->duty)) /
                                  ((float)who->leg_count * who->hip_height);
        add_heft(who, of, leg, phase, controls);
        if (leg->girdle != NONE)
            add_girdle(on, leg, ahead, controls);
        /* The weight is furthest over a foot halfway through its stance. */
        over_feet += side * out * cosine(2 * PI * (phase - of->spec->duty / 2)) / (float)who->leg_count;
    }
    avoid_neighbours(on, heights, controls);
    controls[HIPS_SHIFT].x += of->sway * over_feet / who->hip_height;
}

void gait_finish(context *ctx, const character *who, const gait *of, take *to)
{
    for (uint32_t f = 0; f < to->frame_count; f++)
        to->frames[f].travel =
            v3_step(to->frames[f].travel, of->heading, of->stride * (float)f / (float)(to->frame_count - 1));
    to->swings = NEW(ctx, asset_swing, who->body->limb_count);
    for (uint32_t l = 0; l < who->body->limb_count; l++) {
        if (!is_leg(&who->body->limbs[l]))
            continue;
        *PUSH(ctx, to->events) = (sinew_event){"step", of->phases[l] * to->seconds, who->body->limbs[l].end};
        to->swings[l] = (asset_swing){fraction(of->phases[l] + of->spec->duty), 1 - of->spec->duty};
    }
}
