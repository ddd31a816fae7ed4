/* Beasts' legs differ too much to point alike, so each paw only moves from its place as the source's does. */
#include "compile/retarget/animal_fit.h"
#include "compile/retarget/fit.h"

static const float LEAST_CLEARANCE = 0.011f; /* of the body's size: a foot in the air is clearly so */
static const float CLAW_ROOM = 1.5f;         /* times that again, under toes that point straight down */
/* A foot's pitch from how it is modelled: folded back in the air, and laid forward. */
static const float MOST_FOLD = 110 * DEGREE, MOST_SLANT = 75 * DEGREE;
static const float MOST_TOE_BEND = 50 * DEGREE;
static const float LOWEST_HOCK = 20 * DEGREE; /* from the floor, of a foot that stands on its toes */
static const float NEAR_FLOOR = 0.12f;        /* in legs: the toes level out from this height down */
static const float LEAST_FOOT = 0.25f;  /* of a leg: a shorter stretch of the source's tells only how its toes roll */
static const float SPRAWLED = 0.55f;    /* of its span, out from the hip along the ground */
static const float UPRIGHT_FOOT = 0.6f; /* the sine of its slope */
static const float SHORTEST_REACH = 0.35f; /* of a leg, so that a raised foot keeps clear of its own hip */

/* One of the creature's legs through the take. */
typedef struct paw_track {
    const animal_fitting *job;
    const limb *leg;
    const animal_limb *source;
    uint32_t index, period;
    const float *heights;
    const bool *planted;
    vec3 hip, ankle, paw; /* as modelled; the paw is on the floor, under the end of the foot */
    bool sprawls;
    vec3 *places, *offsets; /* of the paw over the ground, and from there to where it is held */
} paw_track;

const animal_limb *animal_leg_for(const animal_fitting *job, const limb *leg)
{
    const body *on = job->on;
    uint32_t behind = 0, count = 0;
    for (const limb *other = on->limbs; other < on->limbs + on->limb_count; other++) {
        if (other->role != SINEW_LEG || other->side != leg->side)
            continue;
        float lead = on->bones[limb_last(leg)].start.z - on->bones[limb_last(other)].start.z;
        behind += lead > 0 || (lead == 0 && other < leg);
        count++;
    }
    joint_side side = leg->side < 0 ? RIGHT : LEFT;
    uint32_t theirs = greater_count(animal_count(job->who, LEGS, side), 1);
    uint32_t nth = count > 1 ? (2 * behind * (theirs - 1) + count - 1) / (2 * (count - 1)) : 0;
    /* Among many legs each steps against the one behind it, so a pair that is skipped or used twice changes sides. */
    if (count != theirs && (count > 2 || theirs != 2) && (nth ^ behind) & 1)
        side = side == LEFT ? RIGHT : LEFT;
    const animal_limb *found = animal_nth(job->who, LEGS, side, nth);
    return found ? found : job->who->limbs;
}

static limb_goal *goal_at(const paw_track *of, uint32_t frame)
{
    return &of->job->out->frames[frame].goals[of->index];
}

/* The turn of the source's trunk that a paw's place goes with: its heading, until it rears, rolls or flies. */
static quat trunk_turn(const paw_track *of, uint32_t frame)
{
    const animal_fitting *job = of->job;
    const rigid *shot = animal_frame(job->motion, frame);
    quat trunk = animal_turn_along(job->who, shot, job->who->spine, 0.5f);
    float tipped = smoothstep(0.9f, 0.5f, quat_rotate(trunk, AXIS_Y).y) * smoothstep(0, NEAR_FLOOR, of->heights[frame]);
    return quat_slerp(quat_about(AXIS_Y, animal_heading(job->who, shot)), trunk,
                      job->out->contact == SINEW_CONTACT_NONE ? 1 : greater(tipped, job->out->frames[frame].lie));
}

/* From the source's hip to its paw in the trunk's axes, for this side. */
static vec3 source_span(const paw_track *of, const rigid *shot, quat trunk, vec3 from)
{
    vec3 span = quat_rotate(quat_inverse(trunk), v3_sub(shot[of->source->paw].at, from));
    return of->leg->side != 0 && limb_side(of->leg) != of->source->side ? v3_mirror(span) : span;
}

/* How far the lower part of the source's leg has swung back: as much of it as the creature's foot is of its own. */
static float source_pitch(const paw_track *of, const rigid *shot, quat trunk)
{
    const animal *who = of->job->who;
    animal_chain chain = {of->source->chain.first, of->source->paw - of->source->chain.first};
    float foot = v3_distance(of->ankle, of->paw), share = 1 - greater(foot / (foot + of->leg->length), LEAST_FOOT);
    vec3 rest = source_span(of, who->rest, NO_TURN, animal_point_along(who, who->rest, chain, share));
    vec3 now = source_span(of, shot, trunk, animal_point_along(who, shot, chain, share));
    float pitch = arc_tangent(rest.y * now.z - rest.z * now.y, rest.y * now.y + rest.z * now.z);
    /* A paw that is folded right back has no one shortest turn. */
    return clamp(pitch < -0.75f * PI ? PI : pitch, -MOST_SLANT, MOST_FOLD);
}

static void turn_foot(const paw_track *of, uint32_t frame, quat trunk, vec3 span)
{
    const pose *to = &of->job->out->frames[frame];
    const bone *foot = &of->job->on->bones[limb_last(of->leg)];
    limb_goal *goal = goal_at(of, frame);
    float aloft = of->planted[frame] ? 0 : greater(smoothstep(0, NEAR_FLOOR, of->heights[frame]), to->lie);
    aloft = of->job->out->contact == SINEW_CONTACT_NONE ? 1 : aloft;
    quat base = turn_on_spot(to, trunk);
    if (of->sprawls) {
        /* It swings with the whole leg, unless it lies flat on the floor. */
        quat swing = quat_between(v3_unit(v3_sub(of->paw, of->hip)), v3_unit(span));
        float free = -foot->frame.y.y > UPRIGHT_FOOT ? 1 : aloft;
        goal->foot = goal->toes = quat_mul(base, quat_share(swing, free));
        return;
    }
    float pitch = source_pitch(of, animal_frame(of->job->motion, frame), trunk);
    float slope = arc_tangent(-foot->frame.y.y, foot->frame.y.z);
    float on_floor = of->leg->toes != NONE             ? clamp(pitch, lesser(LOWEST_HOCK - slope, 0), MOST_TOE_BEND)
                     : -foot->frame.y.y > UPRIGHT_FOOT ? clamp(pitch, -LOWEST_HOCK, LOWEST_HOCK)
                                                       : 0;
    pitch = mix(on_floor, pitch, aloft);
    goal->foot = quat_mul(base, quat_about(AXIS_X, pitch));
    goal->toes = quat_mul(base, quat_about(AXIS_X, aloft * pitch));
}

static void place_paw(const paw_track *of, uint32_t frame)
{
    const animal_fitting *job = of->job;
    const pose *to = &job->out->frames[frame];
    const rigid *shot = animal_frame(job->motion, frame), *rest = job->who->rest;
    uint32_t root = of->source->chain.first;
    quat trunk = trunk_turn(of, frame);
    vec3 moved = v3_sub(source_span(of, shot, trunk, shot[root].at), source_span(of, rest, NO_TURN, rest[root].at));
    vec3 span = v3_step(v3_sub(of->paw, of->hip), moved, job->scale);
    rigid at[MOST_BONES];
    pose_place(job->on, to, at);
    turn_foot(of, frame, trunk, span);
    vec3 paw = v3_add(pose_to_ground(to, at[of->leg->first].at), quat_rotate(trunk, span));
    /* Near the floor the paw is as high as the source's. Higher up it goes with its hip. */
    uint32_t tip = chain_tip(of->source->chain);
    float hanging = (shot[of->source->paw].at.y - shot[tip].at.y) - (rest[of->source->paw].at.y - rest[tip].at.y);
    float height = job->scale * (of->heights[frame] + greater(hanging, 0));
    if (job->out->contact != SINEW_CONTACT_NONE)
        paw.y = mix(height, greater(paw.y, height / 2),
                    greater(smoothstep(0, 3 * NEAR_FLOOR, of->heights[frame]), to->lie));
    of->places[frame] = paw;
}

/* A loop's later laps are farther along. */
static vec3 place_in_lap(const paw_track *of, uint32_t frame)
{
    const take *out = of->job->out;
    uint32_t laps = frame / of->period;
    return v3_step(of->places[frame % of->period], out->frames[out->frame_count - 1].travel, (float)laps);
}

/* A planted paw stays at the mean of its places, and each swing eases from one such offset to the next. */
static void hold_paws(const paw_track *of)
{
    bool loop = of->job->out->loop;
    uint32_t first = 0;
    while (loop && first < of->period && of->planted[first] == of->planted[of->period - 1])
        first++;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t start = first, end; start < first + of->period; start = end) {
            bool down = of->planted[start % of->period];
            vec3 mean = {0};
            for (end = start; end < first + of->period && of->planted[end % of->period] == down; end++)
                mean = v3_mix(mean, place_in_lap(of, end), 1 / (float)(end + 1 - start));
            vec3 before = loop || start ? of->offsets[(start + of->period - 1) % of->period] : v3(0, 0, 0);
            vec3 after = loop || end < of->period ? of->offsets[end % of->period] : v3(0, 0, 0);
            float fade = (float)lesser_count(end + 1 - start, FRAMES_A_SECOND / 2);
            for (uint32_t f = start; down == (pass == 0) && f < end; f++)
                of->offsets[f % of->period] =
                    down ? v3_level(v3_sub(mean, place_in_lap(of, f)))
                         : v3_step(v3_scale(before, smoothstep(fade, 0, (float)(f + 1 - start))), after,
                                   smoothstep(fade, 0, (float)(end - f)));
        }
    }
}

static void bend_leg(const paw_track *of, uint32_t frame)
{
    const body *on = of->job->on;
    pose *to = &of->job->out->frames[frame];
    limb_goal *goal = goal_at(of, frame);
    rigid at[MOST_BONES];
    pose_place(on, to, at);
    vec3 paw = pose_from_ground(to, v3_add(of->places[frame], of->offsets[frame])), hip = at[of->leg->first].at;
    vec3 ball = on->bones[limb_last(of->leg)].end;
    float least = on->size * LEAST_CLEARANCE * (1 + CLAW_ROOM * greater(-quat_rotate(goal->toes, AXIS_Z).y, 0));
    if (of->job->out->contact != SINEW_CONTACT_NONE)
        paw.y = of->planted[frame] ? 0 : greater(paw.y, least);
    goal->ankle = v3_add(v3_step(paw, AXIS_Y, ball.y), quat_rotate(goal->foot, v3_sub(of->ankle, ball)));
    if (!of->planted[frame]) {
        /* A foot in the air comes within reach, so that the hips need not sink for it. */
        float reach = LONGEST_REACH * ik_longest_span(on, of->index), distance = v3_distance(hip, goal->ankle);
        vec3 within =
            v3_mix(hip, goal->ankle, clamp(distance, SHORTEST_REACH * reach, reach) / greater(distance, 1e-9f));
        within.y = greater(within.y, goal->ankle.y - greater(paw.y - least, 0));
        goal->clearance = greater(paw.y + within.y - goal->ankle.y, least);
        goal->ankle = within;
    }
    ik_reach(on, to, at, of->index, goal->ankle);
    if (of->leg->end != NONE)
        pose_aim(on, to, at, of->leg->end, goal->foot);
    if (of->leg->toes != NONE)
        pose_aim(on, to, at, of->leg->toes, goal->toes);
}

static paw_track track_for(context *ctx, const animal_fitting *job, uint32_t index)
{
    const body *on = job->on;
    const limb *leg = &on->limbs[index];
    const animal_limb *source = animal_leg_for(job, leg);
    uint32_t frames = job->out->frame_count;
    paw_track made = {job,
                      leg,
                      source,
                      index,
                      frames - job->out->loop,
                      job->ground->heights[source - job->who->limbs],
                      job->ground->planted[source - job->who->limbs],
                      on->bones[leg->first].start,
                      fit_ankle(on, leg),
                      v3_level(on->bones[limb_last(leg)].end),
                      .places = TEMP(ctx, vec3, frames),
                      TEMP(ctx, vec3, frames)};
    made.sprawls = v3_length(v3_level(v3_sub(made.paw, made.hip))) > SPRAWLED * v3_distance(made.paw, made.hip);
    return made;
}

static void add_steps(context *ctx, const animal_fitting *job)
{
    take *out = job->out;
    uint32_t period = out->frame_count - out->loop;
    for (uint32_t f = !out->loop; f < period; f++) {
        for (const limb *leg = job->on->limbs; leg < job->on->limbs + job->on->limb_count; leg++) {
            const bool *planted = job->ground->planted[animal_leg_for(job, leg) - job->who->limbs];
            if (leg->role == SINEW_LEG && planted[f] && !planted[(f + period - 1) % period] &&
                out->frames[f].lie < 0.1f)
                *PUSH(ctx, out->events) = (sinew_event){"step", take_time(out, f), leg->end};
        }
    }
}

void animal_fit_legs(context *ctx, const animal_fitting *job)
{
    const body *on = job->on;
    for (uint32_t l = 0; l < on->limb_count; l++) {
        if (on->limbs[l].role != SINEW_LEG)
            continue;
        context_heed_cancel(ctx);
        const paw_track leg = track_for(ctx, job, l);
        for (uint32_t f = 0; f < leg.period; f++)
            place_paw(&leg, f);
        hold_paws(&leg);
        for (uint32_t f = 0; f < leg.period; f++)
            bend_leg(&leg, f);
    }
    add_steps(ctx, job);
}
