/* The other parts that bear an upright figure: hands, elbows, knees and the trunk. A skeleton does not say how thick
 * they are, so that is reckoned from the width of its shoulders. */
#include "compile/retarget/footing_parts.h"

static const float PERSONS_SHOULDERS = 0.45f; /* between their joints */
/* From a person's joints to the floor that they rest on. */
static const float WRIST_GIRTH = 0.04f, ELBOW_GIRTH = 0.05f, KNEE_GIRTH = 0.06f, TRUNK_GIRTH = 0.12f;
static const float HAND_TOUCHING = 0.1f, JOINT_TOUCHING = 0.06f; /* a hand may rest on its knuckles */
static const float LYING = 0.4f, RAISED = 1.2f;                  /* girths of the trunk, under it */
static const float CREEPING = 0.4f;                              /* a planted wrist or knee rolls, and is never still */
static const float LONGEST_CREEP = 0.15f;
static const float STEEPEST_SHIN = 0.1f; /* by which a knee on the floor is higher than its ankle */
enum { SHORTEST_REST = 3, LIFT_FRAMES = 4 };

static float stoutness(const source_frame *of)
{
    return greater(
        v3_distance(of->points[POINT_SHOULDER + LEFT], of->points[POINT_SHOULDER + RIGHT]) / PERSONS_SHOULDERS, 1);
}

static float underside(const source_frame *of, uint32_t point, float girth)
{
    return of->points[point].y - girth * stoutness(of);
}

static float trunk_underside(const source_frame *of)
{
    return lesser(underside(of, POINT_HIPS, TRUNK_GIRTH), underside(of, POINT_CHEST, TRUNK_GIRTH));
}

float footing_lowest_prop(const source_frame *of)
{
    float lowest = trunk_underside(of);
    for (uint32_t side = LEFT; side <= RIGHT; side++)
        lowest = lesser(
            lesser(lowest, underside(of, POINT_WRIST + side, WRIST_GIRTH)),
            lesser(underside(of, POINT_ELBOW + side, ELBOW_GIRTH), underside(of, POINT_KNEE + side, KNEE_GIRTH)));
    return lowest;
}

/* A figure that is low on its back or its side is not holding itself there, as it might face down or in a squat. */
static float reclined(const source_frame *of)
{
    quat hips = of->turns[TURN_SPINE];
    return smoothstep(0.8f, 0.5f, quat_rotate(hips, AXIS_Y).y) * smoothstep(-0.6f, -0.3f, quat_rotate(hips, AXIS_Z).y);
}

float footing_lie(const source_frame *of)
{
    return smoothstep(RAISED, LYING, trunk_underside(of) / (TRUNK_GIRTH * stoutness(of)) - reclined(of));
}

void footing_measure_props(const footfall_search *on)
{
    footfalls *out = on->out;
    for (uint32_t f = 0; f <= on->last; f++) {
        const source_frame *now = &on->motion->frames[f];
        out->lie[f] = footing_lie(now);
        for (uint32_t side = LEFT; side <= RIGHT; side++) {
            out->hands[side].heights[f] = underside(now, POINT_WRIST + side, WRIST_GIRTH);
            out->elbows[side].heights[f] = underside(now, POINT_ELBOW + side, ELBOW_GIRTH);
            out->knees[side].heights[f] = underside(now, POINT_KNEE + side, KNEE_GIRTH);
        }
    }
}

static vec3 step_of(const footfall_search *on, uint32_t point, uint32_t frame)
{
    return v3_sub(on->motion->frames[frame + 1].points[point], on->motion->frames[frame].points[point]);
}

uint32_t footing_prop_velocities(const footfall_search *on, float *xs, float *zs)
{
    uint32_t count = 0;
    for (uint32_t part = 0; part < 4; part++) {
        const float *heights = (part < 2 ? on->out->hands : on->out->knees)[part % 2].heights;
        for (uint32_t f = 0; f < on->last; f++) {
            if (greater(heights[f], heights[f + 1]) > JOINT_TOUCHING)
                continue;
            vec3 step = step_of(on, (part < 2 ? POINT_WRIST : POINT_KNEE) + part % 2, f);
            xs[count] = step.x / on->motion->step;
            zs[count++] = step.z / on->motion->step;
        }
    }
    return count;
}

/* A hand that a whole figure stands on is planted, however a capture has let it slip. */
static bool bears_all(const footfall_search *on, uint32_t frame, float height)
{
    return height < JOINT_TOUCHING && on->out->lie[frame] <= 0 &&
           figure_uprightness(&on->motion->frames[frame]) < -0.3f && !on->out->planted[LEFT][frame] &&
           !on->out->planted[RIGHT][frame];
}

/* The back of a knee bears nothing, and nor does a knee that is only low in a squat. */
static bool kneels(const source_frame *of, uint32_t side)
{
    return quat_rotate(of->turns[TURN_LEG + side], AXIS_Z).y > -0.5f &&
           of->points[POINT_KNEE + side].y < of->points[POINT_ANKLE + side].y + STEEPEST_SHIN;
}

/* A part that creeps on and on would be held far from where it belongs, so it is lifted and put down again. */
static void break_long_creeps(const footfall_search *on, uint32_t point, bool *planted)
{
    vec3 crept = {0};
    for (uint32_t f = 0; f + LIFT_FRAMES < on->last; f++) {
        crept = planted[f] && planted[f + 1] ? v3_add(crept, v3_level(step_of(on, point, f))) : v3(0, 0, 0);
        for (uint32_t i = 1; v3_length(crept) > LONGEST_CREEP && i <= LIFT_FRAMES; i++)
            planted[f + i] = false;
    }
}

static void plant(const footfall_search *on, uint32_t point, float touching, float pace, const prop_track *into)
{
    /* With no foot to tell where the floor is, each part of a crawl that comes near it is taken to land. */
    float lowest = FAR;
    for (uint32_t f = 0; f <= on->last; f++)
        lowest = footing_stands(on->who, &on->motion->frames[f]) ? -FAR : lesser(lowest, into->heights[f]);
    touching = lowest < UNEVEN_FLOOR ? greater(touching, lowest + JOINT_TOUCHING) : touching;
    for (uint32_t f = 0; f <= on->last; f++) {
        float step = lesser(v3_length(step_of(on, point, footing_step_into(on, f))),
                            v3_length(step_of(on, point, footing_step_from(on, f))));
        bool is_knee = point == POINT_KNEE + LEFT || point == POINT_KNEE + RIGHT;
        into->planted[f] = into->heights[f] < touching && step < (CREEPING + 0.2f * pace) * on->motion->step &&
                           (!is_knee || kneels(&on->motion->frames[f], point - POINT_KNEE));
    }
    footing_drop_short_runs(on, into->planted, false, SHORTEST_REST);
    break_long_creeps(on, point, into->planted);
    for (uint32_t f = 0; (point == POINT_WRIST + LEFT || point == POINT_WRIST + RIGHT) && f <= on->last; f++)
        into->planted[f] |= bears_all(on, f, into->heights[f]);
    footing_drop_short_runs(on, into->planted, true, SHORTEST_REST);
}

void footing_plant_props(const footfall_search *on, float pace)
{
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        plant(on, POINT_WRIST + side, HAND_TOUCHING, pace, &on->out->hands[side]);
        plant(on, POINT_ELBOW + side, JOINT_TOUCHING, pace, &on->out->elbows[side]);
        plant(on, POINT_KNEE + side, JOINT_TOUCHING, pace, &on->out->knees[side]);
    }
}

bool footing_is_propped(const footfalls *of, uint32_t frame)
{
    return of->hands[LEFT].planted[frame] || of->hands[RIGHT].planted[frame] || of->lie[frame] >= 1;
}
