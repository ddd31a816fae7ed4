#include "compile/motion/leap.h"

#include "base/text.h"
#include "compile/motion/legs.h"

static const float STRAIGHT = 0.94f;                                       /* of a leg's span */
static const float CROUCH = 0.24f;                                         /* of the height of the driving hips */
static const float REARING = 14, DIVING = 12, STOOP = 24, MOST_HEEL = 135; /* degrees */
static const float HIGHEST_ARC = 1.5f; /* leg lengths, in a clip that is played very slowly */
static const float MOST_SWIVEL = 25 * DEGREE;

typedef struct flight {
    vec3 moved; /* the hips, over the ground */
    float pitch;
} flight;

static float share_of(vec2 span, float frame)
{
    return clamp((frame - span.x) / (span.y - span.x), 0, 1);
}

static flight flight_at(const leap *of, float frame)
{
    vec2 launch = of->spec->launch, landing = of->spec->landing;
    float push = share_of(launch, frame), air = share_of((vec2){launch.y, landing.x}, frame),
          brake = share_of(landing, frame);
    /* The brake starts at the speed of the flight, however little room the legs give it. */
    float hardness = of->speed * (landing.y - landing.x) / greater(of->braking, 1e-6f);
    float ahead = of->speed * ((launch.y - launch.x) * square(push) / 2 + (landing.x - launch.y) * air) +
                  of->braking * (brake < 1 ? 1 - power(1 - brake, hardness) : 1);
    float height = frame < launch.y    ? mix(-of->dip * smoothstep(0, launch.x, frame), of->off_height, square(push))
                   : frame < landing.x ? mix(of->off_height, of->on_height, air) + 4 * of->arc * air * (1 - air)
                                       : of->on_height * square(1 - lesser(1.5f * brake, 1)) -
                                             of->dip * 6.75f * brake * square(1 - brake);
    float pitch = mix(of->off_pitch * smoothstep(0, 1, push), of->on_pitch, smoothstep(-0.1f, 1, air));
    pitch += of->stoop * (smoothstep(0, launch.x, frame) * (1 - 0.6f * smoothstep(0, 0.4f, air)) + 2 * brake);
    return (flight){v3(0, height, ahead), pitch * smoothstep(1, 0, brake)};
}

static vec3 root_in(const leap *of, const leaping_leg *leg, flight now)
{
    return v3_add(v3_add(of->hips, now.moved),
                  quat_rotate(quat_about(AXIS_X, now.pitch * DEGREE), v3_sub(leg->root, of->hips)));
}

/* The third side of a right triangle, but never next to nothing. */
static float reach_left(float reach, float first, float second)
{
    return sqrtf(greater(square(reach) - square(first) - square(second), square(0.3f * reach)));
}

/* The driving legs say how hard the body can be thrown. Gives their length. */
static float plan_launch(const body *on, leap *to)
{
    float length = FAR;
    to->speed = to->dip = to->off_height = FAR;
    for (const leaping_leg *leg = to->legs; leg < to->legs + on->limb_count; leg++) {
        if (!leg->drives)
            continue;
        vec3 span = v3_sub(leg->ball, leg->root);
        float height = mix(-span.y, 0.8f * leg->reach, 0.55f), room = reach_left(leg->reach, span.x, height) + span.z;
        length = lesser(length, leg->reach);
        to->dip = lesser(to->dip, CROUCH * greater(-span.y, 0));
        to->off_height = lesser(to->off_height, height + span.y);
        to->speed = lesser(to->speed, 2 * greater(room, 0.1f * leg->reach) / (to->spec->launch.y - to->spec->launch.x));
    }
    return length;
}

/* The flight ends at the height from which the catching legs just reach their places. */
static void plan_landing(const body *on, bool has_forelegs, leap *to)
{
    to->braking = to->speed * (to->spec->landing.y - to->spec->landing.x) / 2;
    to->on_height = FAR;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (const leaping_leg *leg = to->legs; leg < to->legs + on->limb_count; leg++) {
            if (leg->reach <= 0 || leg->drives == has_forelegs)
                continue;
            vec3 span = v3_sub(leg->ball, root_in(to, leg, (flight){.pitch = to->on_pitch}));
            if (pass == 0)
                to->braking = lesser(to->braking, greater(0.5f * leg->reach - span.z, 0.15f * leg->reach));
            else
                to->on_height = lesser(to->on_height, reach_left(leg->reach, span.x, span.z + to->braking) + span.y);
        }
    }
}

static void check_timing(context *ctx, const clip_spec *clip)
{
    const leap_spec *written = &clip->leap;
    if (written->launch.x <= 0 || written->launch.y <= written->launch.x || written->landing.x <= written->launch.y ||
        written->landing.y <= written->landing.x || written->landing.y > clip->frames)
        fail(ctx, written->from.at, "clip.key_order",
             "this leap's frames are out of order; launch and landing take four rising frames, after 0 and within the "
             "clip, as in [%s, %s] and [%s, %s]",
             text_number(ctx, 0.2 * clip->frames), text_number(ctx, 0.4 * clip->frames),
             text_number(ctx, 0.7 * clip->frames), text_number(ctx, 0.9 * clip->frames));
}

leap leap_plan(context *ctx, const character *who, const clip_choice *choice, const clip_spec *clip, float seconds,
               const pose *stand)
{
    const body *on = who->body;
    const leap_spec *written = &clip->leap;
    check_timing(ctx, clip);
    rigid at[MOST_BONES];
    pose_place(on, stand, at);
    leap made = {written, NEW(ctx, leaping_leg, on->limb_count), at[HIPS_BONE].at};
    vec3 shoulders = {0};
    for (uint32_t l = 0; l < on->limb_count; l++) {
        const limb *leg = &on->limbs[l];
        if (!is_leg(leg))
            continue;
        const bone *foot = &on->bones[leg->end];
        const limb_goal *goal = &stand->goals[l];
        bool drives = !legs_beyond(on, leg, -1);
        made.legs[l] = (leaping_leg){
            at[leg->first].at, v3_add(goal->ankle, quat_rotate(goal->foot, v3_sub(foot->end, foot->start))),
            STRAIGHT * (ik_longest_span(on, l) + (drives ? 1 : leg_uprightness(on, leg)) * bone_length(foot)), drives};
        made.legs[l].reach = greater(made.legs[l].reach, 1.02f * v3_distance(made.legs[l].root, made.legs[l].ball));
        shoulders = drives ? shoulders : v3_sub(at[leg->first].at, made.hips);
    }
    bool has_forelegs = shoulders.z > 0;
    float length = plan_launch(on, &made), slope = arc_tangent(shoulders.y, shoulders.z) / DEGREE;
    float frames = (written->landing.x + written->landing.y - written->launch.x - written->launch.y) / 2;
    float speed = written->length * choice->stride * choice->style->stride * length / frames;
    made.length_share = made.speed < speed ? made.speed / speed : 1;
    made.speed = lesser(made.speed, speed);
    float airborne = (written->landing.x - written->launch.y) / clip->frames * seconds;
    made.arc = origin_has(&written->from, "height") ? written->height * length
                                                    : lesser(who->gravity * square(airborne) / 8, HIGHEST_ARC * length);
    /* A trunk that sits up already need not rear, and has further to dive. */
    made.off_pitch = has_forelegs ? -REARING * smoothstep(35, 0, slope) : 0;
    made.on_pitch = has_forelegs ? clamp(DIVING + slope, 0, 4 * DIVING) : 0;
    made.stoop = has_forelegs ? 0 : STOOP;
    plan_landing(on, has_forelegs, &made);
    return made;
}

static vec3 within_reach(vec3 span, float reach)
{
    return v3_scale(span, lesser(reach / greater(v3_length(span), 1e-9f), 1));
}

/* A driving foot rolls up onto its toes, and leaves in line with its leg. */
static void point_foot(const bone *foot, float side, vec3 span, float share, vec3 *own)
{
    vec3 along = foot->frame.y;
    float splay = arc_tangent(side * along.x, along.z), drawn_in = share * clamp(splay, -MOST_SWIVEL, MOST_SWIVEL);
    vec3 heading = v3(side * sine(splay - drawn_in), 0, cosine(splay - drawn_in));
    float rest = arc_tangent(-along.y, v3_length(v3_level(along))), line = arc_tangent(-span.y, v3_dot(span, heading));
    own[FOOT].x += share * clamp((line + (line < -PI / 2 ? 2 * PI : 0) - rest) / DEGREE, 0, MOST_HEEL);
    own[FOOT].y -= drawn_in / DEGREE;
}

void leap_add(const character *who, const leap *of, float frame, vec3 *controls)
{
    const body *on = who->body;
    vec2 launch = of->spec->launch, landing = of->spec->landing;
    flight now = flight_at(of, frame), end = flight_at(of, landing.y);
    controls[TRAVEL].z += now.moved.z / who->hip_height;
    controls[HIPS_SHIFT].y += now.moved.y / who->hip_height;
    controls[HIPS_TURN].x += now.pitch;
    controls[HEAD_TURN].x -= 0.45f * now.pitch;
    for (uint32_t l = 0; l < on->limb_count; l++) {
        const leaping_leg *leg = &of->legs[l];
        if (leg->reach <= 0)
            continue;
        float side = on->limbs[l].side < 0 ? -1.0f : 1.0f;
        float down = leg->drives && of->on_pitch > 0 ? mix(landing.x, landing.y, 0.4f) : landing.x;
        float gathered = smoothstep(leg->drives ? mix(launch.y, down, 0.3f) : mix(launch.x, launch.y, 0.5f),
                                    leg->drives ? down : down - 1, frame);
        /* A foot stays behind until its leg runs out, trails, and is then gathered for its new place. */
        vec3 root = root_in(of, leg, now), spot = v3_add(leg->ball, end.moved);
        vec3 trailing = within_reach(v3_sub(leg->ball, root), leg->reach);
        vec3 arriving = v3_sub(spot, root_in(of, leg, flight_at(of, greater(frame, down))));
        vec3 moved = v3_sub(v3_add(root, v3_mix(trailing, arriving, gathered)), leg->ball);
        vec3 *own = controls + limb_control(l, 0);
        float lift = frame < down ? greater(moved.y, 0.4f * leg->reach * gathered * (1 - gathered)) : 0;
        own[PLACE] =
            v3_step(own[PLACE], v3(side * moved.x, lift < 1e-5f * leg->reach ? 0 : lift, moved.z - now.moved.z),
                    1 / on->limbs[l].length);
        float pointing = smoothstep(launch.x, launch.y + 1, frame) * (1 - gathered);
        point_foot(&on->bones[on->limbs[l].end], side, trailing, leg->drives ? pointing : 0.5f * pointing, own);
        own[TOES].x += 45 * pointing * smoothstep(0, 0.15f * leg->reach, lift);
    }
}

void leap_throw(context *ctx, const character *who, const clip_choice *choice, const clip_spec *clip, take *to)
{
    vec2 air = clip->air;
    if (air.y <= air.x)
        fail(ctx, origin_place(&clip->from, "air"), "clip.key_order",
             "it would land before it leaves the floor; write two rising frames, as in [10, 22]");
    /* The two halves of a jump must agree, so the clip's rounding to whole frames does not count. A slow manner hangs
     * in the air, or it would jump the higher for being heavy. */
    bool timed = choice->seconds > 0 || choice->frames > 0, whole = air.x >= 0 && air.y <= clip->frames;
    float tempo = choice->style->tempo,
          frame = timed ? to->seconds / clip->frames : who->pace / (FRAMES_A_SECOND * greater(tempo, sqrtf(tempo)));
    float top = lesser(who->gravity * square((air.y - air.x) * frame) / 8, HIGHEST_ARC * who->leg_length);
    to->ballistic |= whole && who->leg_count;
    for (uint32_t f = 0; f < to->frame_count; f++) {
        pose *each = &to->frames[f];
        float share = share_of(air, clip->frames * take_time(to, f) / to->seconds),
              height = 4 * top * share * (1 - share);
        *(whole ? &each->shift.y : &each->travel.y) += height;
        for (uint32_t l = 0; whole && l < who->body->limb_count; l++) {
            each->goals[l].ankle.y += (1 - each->goals[l].carried) * height;
            each->goals[l].clearance += is_leg(&who->body->limbs[l]) ? height : 0;
        }
    }
}
