/* Where a pose is in the host's world, and the origin that follows it about. */
#include "runtime/pose.h"

static void set_location(sinew_pose *pose, world_location to)
{
    if (fabs(to.heading_degrees) >= 180)
        to.heading_degrees -= 360 * round(to.heading_degrees / 360);
    pose->location = to;
    pose->where.at = v3((float)(to.x - pose->origin.x), (float)(to.y - pose->origin.y), (float)(to.z - pose->origin.z));
    pose->where.heading = (float)to.heading_degrees * DEGREE;
    v3_store(pose->shown.position, v3((float)to.x, (float)to.y, (float)to.z));
    pose->shown.heading_degrees = (float)to.heading_degrees;
}

static void set_location_and_origin(sinew_pose *pose, world_location to)
{
    pose->origin = v3((float)to.x, (float)to.y, (float)to.z);
    set_location(pose, to);
}

/* `turn` is that of `by`, in radians. */
static void carry_foot(foot_state *foot, rigid by, float turn)
{
    vec3 *points[] = {&foot->from.at, &foot->to.at, &foot->left.point, &foot->ahead.point, &foot->goal.at};
    for (uint32_t i = 0; i < COUNT_OF(points); i++)
        *points[i] = rigid_point(by, *points[i]);
    for (uint32_t i = 0; i < MOST_SOLE_POINTS; i++)
        foot->sole[i] = rigid_point(by, foot->sole[i]);
    foot->heading += turn;
    foot->from.heading += turn;
    foot->to.heading += turn;
    foot->goal.turn = quat_mul(by.turn, foot->goal.turn);
    foot->tread = quat_mul(by.turn, foot->tread);
}

static void carry_feet(sinew_pose *pose, rigid by, float turn)
{
    for (uint32_t i = 0; pose->walk.started && i < pose->of->leg_count; i++)
        carry_foot(&pose->walk.feet[i], by, turn);
}

void posing_shift_feet(sinew_pose *pose, vec3 by)
{
    carry_feet(pose, (rigid){NO_TURN, by}, 0);
}

/* Every point that a pose keeps from one call to the next. */
static void carry_points(sinew_pose *pose, rigid by, float turn)
{
    carry_feet(pose, by, turn);
    pose->carriage = (rigid){quat_unit(quat_mul(by.turn, pose->carriage.turn)), rigid_point(by, pose->carriage.at)};
    pose->lie = (land){rigid_point(by, pose->lie.point), quat_rotate(by.turn, pose->lie.slope)};
}

void posing_locate(sinew_pose *pose, world_location to)
{
    set_location(pose, to);
    /* Within its own size of the origin, a float tells a ten-millionth of the creature. */
    if (v3_dot(pose->where.at, pose->where.at) <= square(pose->of->rig.size))
        return;
    vec3 before = pose->origin;
    set_location_and_origin(pose, to);
    carry_points(pose, (rigid){NO_TURN, v3_sub(before, pose->origin)}, 0);
}

void posing_carry(sinew_pose *pose, world_location to)
{
    bearing from = pose->where;
    set_location_and_origin(pose, to);
    float turn = pose->where.heading - from.heading;
    rigid by = {quat_about(AXIS_Y, turn)};
    by.at = v3_sub(pose->where.at, quat_rotate(by.turn, from.at));
    carry_points(pose, by, turn);
    pose->walk.surveyed = false;
}

/* A host that hands back a number as it read it, to change only the others, must not round away the travel. */
static double unless_as_shown(float given, double held)
{
    return given == (float)held ? held : given;
}

void posing_move(sinew_pose *pose, vec3 position, float heading_degrees)
{
    world_location from = pose->location;
    posing_carry(pose, (world_location){unless_as_shown(position.x, from.x), unless_as_shown(position.y, from.y),
                                        unless_as_shown(position.z, from.z),
                                        unless_as_shown(heading_degrees, from.heading_degrees)});
    pose->floor = position.y - (pose->ground ? pose->altitude : 0);
    pose->altitude = position.y - pose->floor;
}
