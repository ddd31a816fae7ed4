/* Hangs cloth in the frames of a clip. Each link swings toward its weight and the wind, and is held outside the legs
 * by an angle and not by a distance, so that no kick is quick enough to get through it. */
#include "base/jobs.h"
#include "base/text.h"
#include "compile/wear/parts.h"

enum { BALLS_A_BONE = 6, MOST_BALLS = 48 };
static const float STIFFNESS = 0.3f; /* against its weight: how it keeps to the way that it is modelled */
static const float WIND = 0.11f;     /* the same, for each metre a second, on the last link of a person's */
static const float MOST_WIND = 0.9f;
static const float RATE = 13, DAMPING = 0.4f; /* radians a second for a cloth of 0.35 m; of the critical */
static const float PERSONS_CLOTH = 0.35f;
static const float THROW = 0.5f;     /* of a thigh's speed, that the cloth keeps */
static const float SETTLING = 0.25f; /* seconds at each end of a clip, in which it only hangs */
static const float MOST_OUT = 125 * DEGREE, MOST_IN = 30 * DEGREE, MOST_ASIDE = 22 * DEGREE;
static const float MOST_STEP = 50 * DEGREE;                /* in a frame; more reads as a flip */
static const float LEG_ROOM = 0.008f, FLOOR_ROOM = 0.002f; /* of the body's size */

typedef struct leg_ball {
    uint32_t bone;
    vec3 centre;
    float radius;
} leg_ball;

typedef struct cloth {
    const outfit *outfit;
    const wear_chain *chain;
    uint32_t carrier;
    leg_ball balls[MOST_BALLS];
    uint32_t ball_count;
    float length;
    const take *takes;
    uint32_t take_count;
    struct scene **scenes; /* these two for each frame of each take */
    struct swing **swings;
} cloth;

/* How far each link is turned out from hanging straight down the body, and how fast. */
typedef struct swing {
    float angles[MOST_LINKS], speeds[MOST_LINKS];
    float asides[MOST_LINKS];
    bool begun;
} swing;

/* A ball as the panel's plane sees it: out and down from the top. Past the panel's sides it sinks away. */
static vec2 flattened(const wear_chain *chain, vec3 from_top)
{
    float beyond = greater(fabsf(v3_dot(from_top, chain->across)) - chain->half_width, 0);
    return (vec2){v3_dot(from_top, chain->out) - beyond * beyond / chain->half_width - beyond / 4, -from_top.y};
}

static void add_balls(cloth *to, uint32_t b)
{
    const skin *on = to->outfit->skin;
    const body *of = &to->outfit->plan->body;
    const bone *own = &of->bones[b];
    float step = bone_length(own) / BALLS_A_BONE;
    bounds boxes[BALLS_A_BONE];
    for (uint32_t n = 0; n < BALLS_A_BONE; n++)
        boxes[n] = bounds_with(bounds_with(NO_BOUNDS, v3(-own->end_radius.x, 0, -own->end_radius.y)),
                               v3(own->end_radius.x, 0, own->end_radius.y));
    for (uint32_t v = 0; v < on->closed_vertices; v++) {
        vec3 at = on->marks[v].bone == b ? affine_local(&own->frame, on->mesh.positions[v]) : v3(0, -FAR, 0);
        for (uint32_t n = 0; n < BALLS_A_BONE; n++)
            boxes[n] = fabsf(at.y - (float)(n + 1) * step) < step ? bounds_with(boxes[n], v3_level(at)) : boxes[n];
    }
    for (uint32_t n = 0; n < BALLS_A_BONE && to->ball_count < MOST_BALLS; n++) {
        leg_ball made = {b, affine_point(&own->frame, v3_step(bounds_middle(boxes[n]), AXIS_Y, (float)(n + 1) * step)),
                         v3_most(bounds_size(boxes[n])) / 2 + LEG_ROOM * of->size};
        /* It must not hold the top of the cloth. */
        vec2 at = flattened(to->chain, v3_sub(made.centre, to->chain->joints[0]));
        made.radius = lesser(made.radius, 0.95f * sqrtf(square(at.x) + square(at.y)));
        to->balls[to->ball_count++] = made;
    }
}

static void find_legs(cloth *to)
{
    const body *of = &to->outfit->plan->body;
    for (const limb *each = of->limbs; each < of->limbs + of->limb_count; each++) {
        float along = 0;
        if (each->role != SINEW_LEG ||
            v3_distance(of->bones[each->first].start, to->chain->joints[0]) > to->length + each->length / 2)
            continue;
        for (uint32_t b = each->first; b < each->first + each->segment_count && along < to->length; b++) {
            add_balls(to, b);
            along += bone_length(&of->bones[b]);
        }
    }
}

/* The least angle at which a link from the origin passes outside a circle; -PI if it cannot touch it. */
static float angle_to_clear(vec2 centre, float radius, float length)
{
    float distance = greater(sqrtf(square(centre.x) + square(centre.y)), 1e-9f);
    if (distance >= length + radius)
        return -PI;
    float half = square(distance) - square(radius) <= square(length)
                     ? PI / 2 - arc_cosine(radius / distance)
                     : arc_cosine((square(distance) + square(length) - square(radius)) / (2 * distance * length));
    return arc_tangent(centre.x, centre.y) + half;
}

static vec3 way_of(const wear_chain *chain, float angle, float aside)
{
    vec3 in_plane = v3_step(v3_scale(chain->out, sine(angle)), AXIS_Y, -cosine(angle));
    return v3_step(v3_scale(in_plane, cosine(aside)), chain->across, sine(aside));
}

static float angle_of(const wear_chain *chain, vec3 way)
{
    return arc_tangent(v3_dot(way, chain->out), -way.y);
}

/* One frame, in the axes of the carrier as it is modelled. */
typedef struct scene {
    vec3 top, up, wind;
    float top_height; /* over the floor; FAR if there is none */
    vec2 balls[MOST_BALLS];
    vec3 lags[MOST_LINKS];
    rigid carrier;
} scene;

static scene scene_of(const cloth *of, const take *in, const pose *frame, vec3 velocity)
{
    const body *rig = &of->outfit->plan->body;
    const wear_chain *chain = of->chain;
    rigid placed[MOST_BONES];
    pose_place(rig, frame, placed);
    scene made = {.carrier = placed[of->carrier]};
    quat back = quat_inverse(made.carrier.turn);
    vec3 top = {0}, pivot = rig->bones[of->carrier].start;
    for (uint32_t k = 0; k < 4; k++)
        top = v3_step(top, posed_point(rig, placed, chain->top.bones[k], chain->joints[0]), chain->top.shares[k]);
    made.top = v3_add(rigid_local(made.carrier, top), pivot);
    made.up = quat_rotate(back, AXIS_Y);
    made.top_height = in->contact == SINEW_CONTACT_NONE ? FAR : top.y + frame->travel.y - FLOOR_ROOM * rig->size;
    vec3 wind = v3_scale(velocity, -WIND * rig->metres * sqrtf(PERSONS_CLOTH / (of->length * rig->metres)));
    made.wind = quat_rotate(back, v3_scale(wind, MOST_WIND / greater(v3_length(wind), MOST_WIND)));
    for (uint32_t i = 0; i < of->ball_count; i++)
        made.balls[i] = flattened(
            chain, quat_rotate(back, v3_sub(posed_point(rig, placed, of->balls[i].bone, of->balls[i].centre), top)));
    for (uint32_t k = 0; k < chain->links; k++)
        made.lags[k] = v3_sub(frame->offsets[chain->first + k], rig->bind.offsets[chain->first + k]);
    return made;
}

/* What would go through the floor lies along it. */
static vec3 over_floor(const cloth *of, const scene *in, vec3 way, float room)
{
    float rise = clamp(-room, -1, 1);
    if (v3_dot(way, in->up) >= rise)
        return way;
    vec3 along = v3_unit_or(v3_across(v3_step(way, of->chain->out, STIFFNESS), in->up), of->chain->out);
    return v3_step(v3_scale(along, sqrtf(1 - square(rise))), in->up, rise);
}

/* `lively` is 0 for cloth that only hangs, and 1 for that which swings on from the frame before. */
static void swing_on(const cloth *of, const scene *in, float seconds, float lively, swing *state)
{
    const wear_chain *chain = of->chain;
    float rate = lesser(RATE * sqrtf(PERSONS_CLOTH / (of->length * of->outfit->plan->body.metres)), 0.8f / seconds);
    vec3 at = {0};
    for (uint32_t k = 0; k < chain->links; k++) {
        vec3 rest = v3_sub(chain->joints[k + 1], chain->joints[k]),
             lag = k ? v3_sub(in->lags[k], in->lags[k - 1]) : in->lags[0];
        float length = v3_length(rest), before = state->angles[k], modelled = angle_of(chain, rest);
        vec3 pull = v3_step(v3_step(v3_scale(in->up, -1), rest, STIFFNESS / length), lag, 1 / length);
        pull = v3_unit(v3_step(pull, in->wind, (float)(k + 1) / (float)chain->links));
        float room = (in->top_height + v3_dot(at, in->up)) / length, wanted = angle_of(chain, pull);
        /* Upside down, it must not flap from one limit to the other. */
        wanted *= smoothstep(PI, MOST_OUT, fabsf(wanted));
        state->speeds[k] =
            (state->speeds[k] + square(rate) * (wanted - before) * seconds) / (1 + 2 * DAMPING * rate * seconds);
        float aside = clamp(v3_dot(pull, chain->across), -MOST_ASIDE, MOST_ASIDE);
        vec3 way =
            over_floor(of, in, way_of(chain, mix(wanted, before + state->speeds[k] * seconds, lively), aside), room);
        float angle = angle_of(chain, way), least = k ? lesser(modelled, 0) - MOST_IN : modelled;
        least = modelled > MOST_ASIDE ? modelled : least; /* there it lies on the body */
        vec2 from = {v3_dot(at, chain->out), -at.y};
        for (uint32_t i = 0; i < of->ball_count; i++) {
            vec2 centre = {in->balls[i].x - from.x, in->balls[i].y - from.y};
            bool passed = k && centre.x * sine(state->angles[k - 1]) + centre.y * cosine(state->angles[k - 1]) <
                                   -of->balls[i].radius;
            least = passed ? least : greater(least, angle_to_clear(centre, of->balls[i].radius, length));
        }
        if (angle < least)
            state->speeds[k] = greater(state->speeds[k], THROW * lively * (least - before) / seconds);
        angle = lesser(greater(angle, least), MOST_OUT);
        state->angles[k] = state->begun ? clamp(angle, before - MOST_STEP, before + MOST_STEP) : angle;
        state->asides[k] = clamp(v3_dot(way, chain->across), -MOST_ASIDE, MOST_ASIDE);
        at = v3_step(at, way_of(chain, state->angles[k], state->asides[k]), length);
    }
    state->begun = true;
}

/* The links have only seen the floor under their middles. */
static void lift_off_floor(const cloth *of, const scene *in, pose *to)
{
    const body *rig = &of->outfit->plan->body;
    const wear_chain *chain = of->chain;
    const wear_vertex *vertices = of->outfit->meshes.items[chain->mesh].vertices.items + chain->first_vertex;
    float lifts[MOST_LINKS] = {0},
          floor = v3_dot(v3_sub(in->top, rig->bones[of->carrier].start), in->up) - in->top_height;
    for (const wear_vertex *each = vertices; in->top_height < 2 * of->length && each < vertices + chain->vertex_count;
         each++) {
        float height = 0;
        for (uint32_t k = 0; k < 2 && each->weights.shares[k] > 0; k++) {
            uint32_t b = each->weights.bones[k];
            height += each->weights.shares[k] *
                      v3_dot(rigid_point(pose_joint(to, b), v3_sub(each->point, rig->bones[b].start)), in->up);
        }
        for (uint32_t k = 0; k < 2 && each->weights.shares[k] > 0; k++) {
            float *lift = &lifts[each->weights.bones[k] - chain->first];
            *lift = greater(*lift, floor - height);
        }
    }
    for (uint32_t k = 0; k < chain->links; k++)
        to->offsets[chain->first + k] = v3_step(to->offsets[chain->first + k], in->up, lifts[k]);
}

static void pose_chain(context *ctx, const cloth *of, const scene *in, const swing *state, pose *to)
{
    const body *rig = &of->outfit->plan->body;
    const wear_chain *chain = of->chain;
    to->offsets = CLONE(ctx, vec3, to->offsets, rig->bone_count);
    vec3 at = v3_sub(in->top, rig->bones[of->carrier].start);
    for (uint32_t k = 0; k < chain->links; k++) {
        uint32_t b = chain->first + k;
        vec3 rest = v3_sub(chain->joints[k + 1], chain->joints[k]);
        to->turns[b] = quat_mul(quat_about(chain->across, angle_of(chain, rest) - state->angles[k]),
                                quat_about(chain->out, state->asides[k]));
        to->offsets[b] = v3_add(at, quat_rotate(to->turns[b], v3_sub(rig->bones[b].start, chain->joints[k])));
        at = v3_add(at, quat_rotate(to->turns[b], rest));
    }
    lift_off_floor(of, in, to);
}

/* Only a loop travels steadily enough to be in a wind; any other clip has the lag of its springs. */
static vec3 velocity_of(const take *in)
{
    return v3_scale(in->frames[in->frame_count - 1].travel, in->loop ? 1 / in->seconds : 0);
}

static void swing_through(context *worker, void *data, uint32_t index)
{
    const cloth *of = data;
    const take *in = &of->takes[index];
    swing state = {0};
    for (uint32_t f = 0; f < in->frame_count; f++) {
        context_heed_cancel_at(worker, f);
        of->scenes[index][f] = scene_of(of, in, &in->frames[f], velocity_of(in));
    }
    /* A loop is run until it repeats: for a second, by when the start is forgotten. */
    uint32_t steps = in->frame_count - in->loop, lead = in->loop ? FRAMES_A_SECOND : 0;
    for (uint32_t n = 0; n < lead + steps; n++) {
        context_heed_cancel_at(worker, n);
        uint32_t f = (n + lead * (steps - 1)) % steps;
        float time = take_time(in, f),
              lively = in->loop ? (float)(n > 0) : smoothstep(0, SETTLING, lesser(time, in->seconds - time));
        swing_on(of, &of->scenes[index][f], take_time(in, 1), lively, &state);
        of->swings[index][f] = state;
    }
}

static uint32_t find_take(const cloth *of, const char *name)
{
    for (uint32_t i = 0; i < of->take_count; i++)
        if (text_equal(of->takes[i].name, name))
            return i;
    return NONE;
}

/* How the cloth must hang as a take starts, to follow the one before it. */
static const swing *start_of(const cloth *of, uint32_t index)
{
    for (uint32_t n = 0; n < of->take_count; n++) {
        uint32_t before = find_take(of, of->takes[index].comes_from);
        if (before == NONE || of->takes[before].loop)
            return of->swings[before == NONE ? index : before];
        uint32_t after = find_take(of, of->takes[before].goes_to);
        if (after == NONE || after == index)
            return &of->swings[before][of->takes[before].frame_count - 1];
        index = after;
    }
    return of->swings[index];
}

static void lean_toward(const swing *from, const swing *goal, float share, swing *to)
{
    for (uint32_t k = 0; k < MOST_LINKS; k++) {
        to->angles[k] += share * (goal->angles[k] - from->angles[k]);
        to->asides[k] += share * (goal->asides[k] - from->asides[k]);
    }
}

static void pose_through(context *worker, void *data, uint32_t index)
{
    const cloth *of = data;
    const take *in = &of->takes[index];
    uint32_t steps = greater_count(in->frame_count - in->loop, 1), after = find_take(of, in->goes_to);
    const swing *own = of->swings[index], *last = &own[steps - 1], *start = start_of(of, index),
                *end = after == NONE ? last : start_of(of, after);
    swing *joined = TEMP(worker, swing, steps);
    float ease = lesser(SETTLING, in->seconds / 2);
    for (uint32_t f = 0; f < steps; f++) {
        joined[f] = own[f];
        lean_toward(own, start, smoothstep(ease, 0, take_time(in, f)), &joined[f]);
        lean_toward(last, end, smoothstep(ease, 0, in->seconds - take_time(in, f)), &joined[f]);
    }
    for (uint32_t f = 0; f < in->frame_count; f++) {
        context_heed_cancel_at(worker, f);
        pose_chain(worker, of, &of->scenes[index][f % steps], &joined[f % steps], &in->frames[f]);
        if (!in->betweens || !in->betweens[f].turns || f + 1 == in->frame_count)
            continue;
        swing half = joined[f];
        lean_toward(&joined[f], &joined[(f + 1) % steps], 0.5f, &half);
        const scene between = scene_of(of, in, &in->betweens[f], velocity_of(in));
        pose_chain(worker, of, &between, &half, &in->betweens[f]);
    }
}

void wear_drape(context *ctx, const outfit *of, const take *takes, uint32_t count)
{
    for (uint32_t i = 0; of && count && i < of->parts.count; i++) {
        const wear_item *item = &of->parts.items[i];
        if (!item->chain.links || !item->chain.vertex_count)
            continue;
        scratch_mark mark = scratch_begin(ctx);
        cloth own = {of, &item->chain, item->seat.bone, .takes = takes, count, TEMP(ctx, scene *, count)};
        own.swings = TEMP(ctx, swing *, count);
        for (uint32_t t = 0; t < count; t++) {
            own.scenes[t] = TEMP_UNSET(ctx, scene, takes[t].frame_count);
            own.swings[t] = TEMP(ctx, swing, takes[t].frame_count);
        }
        for (uint32_t k = 0; k < item->chain.links; k++)
            own.length += v3_distance(item->chain.joints[k], item->chain.joints[k + 1]);
        find_legs(&own);
        jobs_run(ctx, count, swing_through, &own);
        jobs_run(ctx, count, pose_through, &own);
        scratch_rewind(ctx, mark);
    }
}
