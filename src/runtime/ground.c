/* Asking the host for the ground, and carrying the trunk over it. */
#include "runtime/pose.h"

#include <float.h>

static const float STEEPEST_BODY = 1.2f, STEEPEST_FOOT = 0.8f, FURTHEST = 1e7f;
static const float CLIFF = 6; /* of a patch's radius: how far below the edge its foot lies makes no odds to the edge */

/* In the host's coordinates, as `floor` is. */
static float ask_host(const sinew_pose *pose, vec3 over)
{
    if (!pose->ground)
        return pose->floor;
    float above = pose->of->hips_height + STEEPEST_FOOT * v3_length(v3_level(v3_sub(over, pose->where.at)));
    vec3 asked = posing_to_host(pose, v3(over.x, pose->where.at.y + above, over.z));
    float height = pose->ground(pose->ground_user, (const float[]){asked.x, asked.y, asked.z});
    return fabsf(height) < FURTHEST ? height : pose->floor;
}

/* Far out, the host's floats name only points that are millimetres apart. */
static vec3 as_host_has_it(const sinew_pose *pose, vec3 point)
{
    return posing_from_host(pose, posing_to_host(pose, point));
}

float ground_height(const sinew_pose *pose, vec3 over)
{
    float rise = v3_dot(pose->lie.slope, v3_sub(over, as_host_has_it(pose, over)));
    return ask_host(pose, over) - pose->origin.y + rise;
}

bearing ground_bearing(const sinew_pose *pose)
{
    if (!pose->walked || pose->walk.lurch == 0)
        return pose->where;
    float turned = pose->walk.lurch * pose->walk.stride.heading;
    vec3 ahead = quat_rotate(quat_about(AXIS_Y, pose->where.heading + turned / 2), pose->walk.stride.at);
    return (bearing){v3_step(pose->where.at, ahead, pose->walk.lurch), pose->where.heading + turned};
}

static vec3 no_steeper(vec3 slope, float most)
{
    float steepness = v3_length(slope);
    return steepness > most ? v3_scale(slope, most / steepness) : slope;
}

/* Four samples round a middle. A cliff or a wall counts as no more than `within` from `usual`. */
typedef struct cross {
    vec3 points[4]; /* left, right, front and back */
    land fitted;
} cross;

/* The samples stand on points that the host can name, never so near that two are one, and the plane is fitted to
 * those. */
static cross sample_cross(const sinew_pose *pose, bearing middle, vec2 half, const land *usual, vec2 within)
{
    float least = 2 * FLT_EPSILON * (greater(fabsf(pose->origin.x), fabsf(pose->origin.z)) + v3_length(middle.at));
    half = (vec2){greater(half.x, least), greater(half.y, least)};
    vec3 front = v3(sine(middle.heading), 0, cosine(middle.heading)), left = v3(front.z, 0, -front.x);
    cross made = {{v3_step(middle.at, left, half.x), v3_step(middle.at, left, -half.x),
                   v3_step(middle.at, front, half.y), v3_step(middle.at, front, -half.y)}};
    for (uint32_t i = 0; i < 4; i++) {
        vec3 *point = &made.points[i];
        *point = as_host_has_it(pose, *point);
        float expected = land_height(usual, *point), most = i < 2 ? within.x : within.y;
        point->y = clamp(ask_host(pose, *point) - pose->origin.y, expected - most, expected + most);
        made.fitted.point = v3_step(made.fitted.point, *point, 0.25f);
    }
    vec3 up = v3_cross(v3_sub(made.points[2], made.points[3]), v3_sub(made.points[0], made.points[1]));
    made.fitted.slope = v3_scale(v3_level(up), -1 / greater(up.y, FLT_MIN));
    return made;
}

land ground_survey(sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    pose->floor = ask_host(pose, pose->where.at);
    land level = {v3(pose->where.at.x, posing_floor(pose), pose->where.at.z)};
    if (!pose->ground || !of->rigged)
        return level;
    vec3 size = bounds_size(of->support), middle = v3_level(bounds_middle(of->support));
    vec2 half = {greater(size.x / 2, 0.25f * of->leg_length), greater(size.z / 2, 0.35f * of->leg_length)};
    bearing body = ground_bearing(pose);
    body.at = rigid_point(bearing_rigid(body), middle);
    float off = v3_distance(body.at, pose->where.at);
    land found =
        sample_cross(pose, body, half, &level, (vec2){STEEPEST_BODY * (half.x + off), STEEPEST_BODY * (half.y + off)})
            .fitted;
    level.slope = no_steeper(found.slope, STEEPEST_BODY);
    /* In a hollow the trunk rides higher, but over a crest it sinks no more than the belly can. */
    level.point.y = greater(land_height(&found, level.point), posing_floor(pose) - of->most_drop);
    return level;
}

vec3 ground_point(const sinew_pose *pose, vec3 origin, vec3 over)
{
    const sinew_creature *of = pose->of;
    if (!pose->ground)
        return v3(over.x, pose->floor - origin.y + (of->floats ? lesser(of->lowest, 0) : 0), over.z);
    vec3 asked = v3_add(origin, v3_step(over, AXIS_Y, of->leg_length));
    float height = pose->ground(pose->ground_user, (const float[]){asked.x, asked.y, asked.z});
    return v3_sub(v3(asked.x, fabsf(height) < FURTHEST ? height : -FAR, asked.z), origin);
}

patch ground_patch(const sinew_pose *pose, vec3 origin, vec3 middle, float radius)
{
    static const vec3 ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, 0, 0}};
    radius = greater(radius, 2 * FLT_EPSILON * (greater(fabsf(origin.x), fabsf(origin.z)) + v3_length(middle)));
    vec3 points[COUNT_OF(ways)];
    float top = -FAR;
    for (uint32_t i = 0; i < COUNT_OF(ways); i++) {
        points[i] = ground_point(pose, origin, v3_step(middle, ways[i], radius));
        top = greater(top, points[i].y);
    }
    patch made = {middle, {v3(middle.x, top, middle.z)}};
    if (top < middle.y - CLIFF * radius - pose->of->rig.size)
        return made;
    for (uint32_t i = 0; i < COUNT_OF(ways); i++)
        points[i].y = greater(points[i].y, top - CLIFF * radius);
    made.plane = (land){v3_mix(v3_mix(points[0], points[1], 0.5f), v3_mix(points[2], points[3], 0.5f), 0.5f),
                        v3((points[0].y - points[1].y) / (points[0].x - points[1].x), 0,
                           (points[2].y - points[3].y) / (points[2].z - points[3].z))};
    for (uint32_t i = 0; i < COUNT_OF(ways); i++)
        made.roughness = greater(made.roughness, fabsf(points[i].y - land_height(&made.plane, points[i])));
    return made;
}

land ground_under_foot(const sinew_pose *pose, const creature_leg *leg, bearing ankle)
{
    if (!pose->ground)
        return (land){v3(ankle.at.x, posing_floor(pose), ankle.at.z)};
    bearing middle = {rigid_point(bearing_rigid(ankle), leg->sole_middle), ankle.heading};
    float most = 0.6f * leg->chain.length;
    cross found =
        sample_cross(pose, middle, (vec2){0.6f * leg->foot_radius, leg->foot_radius}, &pose->lie, (vec2){most, most});
    land under = found.fitted;
    /* Across the edge of a step, where the samples lie in no plane, a foot stands level on the higher side. */
    const vec3 *at = found.points;
    float warp = 4 * fabsf(at[0].y - land_height(&under, at[0])),
          rise = fabsf(at[0].y - at[1].y) + fabsf(at[2].y - at[3].y);
    under.slope = v3_scale(no_steeper(under.slope, STEEPEST_FOOT), smoothstep(0.8f, 0.4f, warp / greater(rise, 1e-9f)));
    float buried = 0;
    for (uint32_t i = 0; i < 4; i++)
        buried = greater(buried, found.points[i].y - land_height(&under, found.points[i]));
    under.point.y += buried;
    return under;
}

quat land_tilt(vec3 slope)
{
    return quat_between(AXIS_Y, v3_unit(v3(-slope.x, 1, -slope.z)));
}

float ground_nearness(const sinew_pose *pose)
{
    return 1 - pose->afloat * smoothstep(0, 0.15f * pose->of->rig.size, fabsf(pose->altitude));
}

quat ground_tilt(const sinew_pose *pose, float fallen)
{
    const sinew_creature *of = pose->of;
    vec3 slope = v3_scale(quat_rotate(quat_about(AXIS_Y, -ground_bearing(pose).heading), pose->lie.slope),
                          ground_nearness(pose));
    return land_tilt(v3(slope.x * mix(of->roll_share, 1, fallen), 0, slope.z * mix(of->pitch_share, 1, fallen)));
}

float ground_fallen(const sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    return of->leg_count ? smoothstep(0.65f, 0.3f, pose->local.offsets[of->hips].y / of->hips_height) : 0;
}

rigid ground_carriage(const sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    bearing body = ground_bearing(pose);
    quat heading = quat_about(AXIS_Y, body.heading);
    float near = ground_nearness(pose), fallen = ground_fallen(pose);
    quat tilt = ground_tilt(pose, fallen);
    /* Tilting about the trunk, and not the feet, keeps the legs nearly upright. */
    vec3 pivot = v3(0, of->leg_count ? 0.7f * of->hips_height * (1 - fallen) : 0, 0);
    rigid own = {tilt, v3_sub(pivot, quat_rotate(tilt, pivot))};
    if (pose->walked) {
        quat lean = quat_mul(quat_about(AXIS_X, -pose->walk.climb), quat_about(AXIS_Z, -pose->walk.bank));
        vec3 about = v3(0, pose->afloat * of->hips_height, 0);
        own = (rigid){quat_mul(own.turn, lean), rigid_point(own, v3_sub(about, quat_rotate(lean, about)))};
    }
    vec3 origin = v3(body.at.x, mix(posing_floor(pose), land_height(&pose->lie, body.at), near), body.at.z);
    return (rigid){quat_mul(heading, own.turn), v3_add(origin, quat_rotate(heading, own.at))};
}
