/* Moving a creature as its action does: over the ground, round, up, and down to wherever the ground really is. */
#include "runtime/player.h"

static const float NO_DISTANCE = 1e-3f; /* of the creature's size: less is the rounding of the file's numbers */
/* Of its size in a second: a clip that goes faster than this has a course of its own, and is not steered. */
static const float DRIFTING = 0.1f;
static const float SLOWEST_FALL = 0.1f; /* of the clip's pace, which is a fall from 100 times its own height */
/* No clip means to go further in one call, and a pose's floats hold no more. */
static const float FURTHEST_MOVE = 1e7f;

typedef struct progress {
    vec3 travel;
    float degrees;
} progress;

static progress progress_at(const sinew_creature *of, const creature_clip *clip, float time)
{
    const sinew_clip *own = &clip->shown;
    instant at = instant_at(own, of->rig.bone_count, player_sample_time(clip, time));
    float rounds = clip->once || own->seconds <= 0 ? 0 : roundf((time - at.time) / own->seconds);
    return (progress){v3_step(clip_travel_at(own, &at), clip_whole_travel(own), rounds),
                      clip_turn_at(own, &at) + rounds * (own->turn[own->frame_count - 1] - own->turn[0])};
}

float travel_descent(const sinew_creature *of, const creature_clip *clip)
{
    float drop = -clip_whole_travel(&clip->shown).y, least = NO_DISTANCE * of->rig.size;
    return clip->once && drop > least && clip->shown.travel[1] > least ? drop : 0;
}

/* How far the clip has still to come down. */
static float height_left(const sinew_creature *of, const creature_clip *clip, float time)
{
    float descent = travel_descent(of, clip);
    float left = descent > 0 ? progress_at(of, clip, time).travel.y - (clip->shown.travel[1] - descent) : 0;
    return left > NO_DISTANCE * of->rig.size ? left : 0;
}

static bool changes_height(const sinew_creature *of, const creature_clip *clip)
{
    return fabsf(clip_whole_travel(&clip->shown).y) > NO_DISTANCE * of->rig.size;
}

/* A swimmer whose attack is made for the ground still plays it where it swims. */
static bool is_borne(const sinew_pose *pose, const creature_clip *clip)
{
    const sinew_creature *of = pose->of;
    if (clip->shown.contact == SINEW_CONTACT_NONE)
        return true;
    return player_walks_afloat(pose) && !clip->final && !changes_height(of, clip);
}

bool travel_is_falling(const sinew_pose *pose, const creature_clip *clip, float altitude)
{
    const track *now = &pose->play.tracks[pose->play.leader];
    if (altitude <= 0 || now->upper || is_borne(pose, clip))
        return false;
    return travel_descent(pose->of, clip) > 0 ? height_left(pose->of, clip, now->time) == 0
                                              : !changes_height(pose->of, clip);
}

float travel_tempo(const sinew_pose *pose, const creature_clip *clip, float time, float altitude)
{
    float left = clip->final ? height_left(pose->of, clip, time) : 0;
    return left > 0 && altitude > left ? greater(sqrtf(left / altitude), SLOWEST_FALL) : 1;
}

void travel_add(sinew_pose *pose, const creature_clip *clip, float from, float until, float seconds, root_motion *to)
{
    const sinew_creature *of = pose->of;
    to->any = true;
    to->borne = is_borne(pose, clip);
    /* The game steers a loop in water or air, as it does a walk. */
    if (!clip->once && to->borne)
        return;
    progress before = progress_at(of, clip, from), after = progress_at(of, clip, until);
    vec3 step = v3_sub(after.travel, before.travel);
    if (!(v3_length(step) < FURTHEST_MOVE && fabsf(after.degrees - before.degrees) < FURTHEST_MOVE))
        return;
    float began = pose->where.heading + ((float)to->turned_degrees - before.degrees) * DEGREE;
    to->moved = v3_add(to->moved, quat_rotate(quat_about(AXIS_Y, began), v3_level(step)));
    to->turned_degrees += (double)after.degrees - before.degrees;

    float left = height_left(of, clip, from);
    /* The height that a hop gives it is the clip's to take back. */
    float hopped = before.travel.y > 0 && !changes_height(of, clip) ? before.travel.y + NO_DISTANCE * of->rig.size : 0;
    bool falls = travel_is_falling(pose, clip, to->altitude - hopped);
    float was_falling = pose->play.falling;
    pose->play.falling = falls ? was_falling + GRAVITY * seconds : 0;
    to->altitude = left > 0 ? to->altitude * height_left(of, clip, until) / left : to->altitude + step.y;
    if (falls)
        to->altitude = greater(to->altitude - (was_falling + pose->play.falling) / 2 * seconds, 0);
    else if (!to->borne && fabsf(to->altitude) < NO_DISTANCE * of->rig.size && step.y <= 0)
        to->altitude = 0;
}

/* On the ground an action's feet hold only if the game lets go. Off it, the game steers whatever has no course. */
static float game_share(const sinew_pose *pose, const root_motion *by, float walking)
{
    const sinew_creature *of = pose->of;
    const creature_clip *clip = pose->play.tracks[pose->play.leader].upper ? NULL : player_clip(pose);
    if (!clip)
        return player_walks_afloat(pose) ? 1 : walking;
    if (!by->borne && by->altitude <= 0)
        return walking;
    bool has_course = clip->once && (v3_length(v3_level(v3_load(clip->shown.velocity))) > DRIFTING * of->rig.size ||
                                     clip->shown.turn[clip->shown.frame_count - 1] != 0);
    return clip->final || has_course || graph_opens(clip) ? 0 : 1;
}

static void set_altitude(sinew_pose *pose, float altitude, bool borne)
{
    float least = borne && pose->of->floats ? -pose->of->lowest : 0;
    pose->altitude = pose->ground ? greater(altitude, least) : altitude;
    world_location to = pose->location;
    to.y = (double)pose->floor + pose->altitude;
    posing_locate(pose, to);
}

void travel_apply(sinew_pose *pose, const root_motion *by, float walking, const sinew_walk *asked, uint32_t gait)
{
    float share = game_share(pose, by, walking), floor = pose->floor;
    vec3 velocity = v3_scale(v3_load(asked->velocity), share);
    world_location to = pose->location;
    to = (world_location){to.x + by->moved.x, to.y, to.z + by->moved.z, to.heading_degrees + by->turned_degrees};
    /* What is left of the walk must not step after the clip. */
    if (walking > 0 && (v3_length(by->moved) > 0 || by->turned_degrees != 0))
        posing_carry(pose, to);
    else
        posing_locate(pose, to);
    posing_walk(pose, asked->seconds, velocity, share * asked->turn_degrees, gait);
    if (!by->any)
        return;
    /* Off the ground, it does not follow the ground's rise and fall. */
    bool aloft = by->altitude > 0 || (by->borne && player_walks_afloat(pose));
    float altitude = by->altitude + (aloft ? floor - pose->floor : 0) + (by->borne ? velocity.y * asked->seconds : 0);
    set_altitude(pose, altitude, by->borne);
}
