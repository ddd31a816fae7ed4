/* Walking at any speed: which gait, how fast and how fully to play it, and how the body moves and leans. */
#include "runtime/steps.h"

static const float GAIT_CHANGE_SECONDS = 0.35f, LONGEST_SLICE = 1.0f / 24, LONGEST_WALK = 1;
static const float STRIDE_POWER = 0.6f;
/* Times the ground that the gait's own stance covers. A leg reaches no further, so a longer stride is spent aloft. */
static const float LONGEST_STANCE = 1.1f;
/* Cosines: within 60 degrees a gait goes the creature's way, and on a diagonal the present one is kept for 6 more. */
static const float LEAST_ALONG = 0.5f, WAY_IN_HAND = 0.15f;
enum { MOST_SLICES = 48, EVERY_STRIDE_COUNT = 840 };

static float effort_of(const sinew_pose *pose, vec3 velocity, float turn)
{
    const sinew_creature *of = pose->of;
    float sum = 0;
    for (uint32_t i = 0; i < of->leg_count; i++) {
        vec3 home = of->legs[i].standing.at;
        sum += square(v3_length(v3_step(velocity, v3(home.z, 0, -home.x), turn))) / (float)of->leg_count;
    }
    float spin = fabsf(turn) * (of->leg_count ? 0.2f * of->leg_length : 0.12f * of->rig.size);
    return greater(greater(sqrtf(sum), v3_length(velocity)), spin);
}

/* The gait for going backward or sideways that points most nearly that way, or NONE if the usual ones do. */
static uint32_t choose_way(const sinew_pose *pose, const pace *now)
{
    const sinew_creature *of = pose->of;
    bool goes_another_way = of->gaits[pose->walk.gait].by_way;
    if (now->effort <= 0)
        return goes_another_way ? pose->walk.gait : NONE;
    /* What is mostly a turn points no way, and is left to the usual gaits. */
    vec3 way = v3_scale(now->velocity, 1 / now->effort);
    float most = greater(v3_dot(way, of->gaits[0].way), LEAST_ALONG) + (goes_another_way ? 0 : WAY_IN_HAND);
    uint32_t best = NONE;
    for (uint32_t g = 0; g < of->gait_count; g++) {
        float along = v3_dot(way, of->gaits[g].way) + (g == pose->walk.gait ? WAY_IN_HAND : 0);
        if (of->gaits[g].by_way && along > most && v3_dot(of->gaits[g].way, of->gaits[0].way) < LEAST_ALONG) {
            most = along;
            best = g;
        }
    }
    return best;
}

/* Or else the gait whose own speed is the nearest by ratio. The present one has a little in hand. */
static uint32_t choose_gait(const sinew_pose *pose, const pace *now)
{
    uint32_t best = choose_way(pose, now);
    if (best != NONE)
        return best;
    float least = FAR;
    best = 0;
    for (uint32_t g = 0; g < pose->of->gait_count; g++) {
        float ratio = greater(now->effort, 1e-6f) / pose->of->gaits[g].speed;
        float misfit = greater(ratio, 1 / ratio) / (g == pose->walk.gait ? GAIT_IN_HAND : 1);
        if (pose->of->gaits[g].by_speed && misfit < least) {
            least = misfit;
            best = g;
        }
    }
    return best;
}

static void change_gait(sinew_pose *pose, uint32_t gait, float seconds)
{
    walker *walk = &pose->walk;
    float has = walk->vigour < 0.02f ? 1 : lesser(walk->gait_shares[gait] + seconds / GAIT_CHANGE_SECONDS, 1);
    shares_raise(walk->gait_shares, pose->of->gait_count, gait, has);
    walk->gait = gait;
}

/* How many times its own a gait's stride is, at that many times its own speed. Alexander (1976) found an animal's to
 * go with the Froude number to the power 0.3. */
static float stride_for(const creature_gait *gait, float ratio)
{
    /* Where one gait gives way to the next, their strides meet. */
    float least = gait->shortest * lesser(ratio / gait->slowest, 1);
    return clamp(power(ratio, ratio < 1 ? greater(gait->shortening, STRIDE_POWER) : STRIDE_POWER), least,
                 lesser(gait->longest, LONGEST_STANCE / gait->least_stance));
}

/* The share of its own pace at which to play a gait, at that share of its own speed. The stride makes up the rest. */
static float tempo_for(const sinew_creature *of, const creature_gait *gait, float ratio)
{
    if (of->crawls)
        return ratio;
    if (!of->leg_count)
        return greater(ratio, 0.6f);
    /* Steps that only tidy a stance are brisk. */
    return greater(ratio / greater(stride_for(gait, ratio), 1e-6f), mix(1.1f, 0.6f, smoothstep(0, 0.25f, ratio)));
}

/* Sets the frequencies, and gives how fully the gaits should pose the body. */
static float set_tempo(sinew_pose *pose, pace *now)
{
    const sinew_creature *of = pose->of;
    const creature_gait *chosen = &of->gaits[pose->walk.gait];
    float along = v3_dot(now->velocity, chosen->way), vigour = 0, stance = 0;
    /* Strides are shorter on a slope. */
    float effort = now->effort * (of->leg_count ? 1 + 0.6f * v3_length(pose->lie.slope) : 1);
    for (uint32_t g = 0; g < of->gait_count; g++) {
        if (pose->walk.gait_shares[g] <= 0)
            continue;
        float ratio = effort / of->gaits[g].speed, tempo = tempo_for(of, &of->gaits[g], ratio),
              share = pose->walk.gait_shares[g];
        now->frequency += share * tempo / of->gaits[g].seconds;
        stance += share * (of->leg_count && ratio > 1 ? lesser(LONGEST_STANCE * tempo / ratio, 1) : 1);
        vigour += share * (tempo > 0 ? lesser((of->leg_count ? 1.3f : 1) * ratio / tempo, 1) : 0);
    }
    now->hurried = now->frequency;
    if (!of->leg_count) {
        now->hurried *= of->crawls && along < 0 ? -1 : 1;

        return vigour;
    }
    float ahead = clamp(along / greater(now->effort, 1e-6f), 0, 1);
    pose->walk.stance = mix(pose->walk.stance, mix(1, stance, square(ahead)), easing(now->seconds, 0.15f));
    /* Short steps keep feet from twisting far, or from crossing. */
    float aside = v3_length(v3_step(now->velocity, chosen->way, -along));
    float least =
        greater(fabsf(now->turn) / (80 * DEGREE), lesser(aside / (1.5f * of->spacing), 2.2f * now->frequency));
    now->hurried = now->frequency = greater(now->frequency, least);

    return vigour * mix(0.4f, 1, ahead);
}

static bool any_leg_walks(const sinew_pose *pose)
{
    for (uint32_t i = 0; i < pose->of->leg_count; i++)
        if (modes_freedom(pose, pose->of->legs[i].limb) < 1)
            return true;
    return false;
}

/* The chord of the level arc that it goes along. */
static vec3 arc_chord(const sinew_pose *pose, float seconds, vec3 velocity, float turn_degrees)
{
    float half = turn_degrees * DEGREE * seconds / 2, chord = fabsf(half) > 1e-4f ? sine(half) / half : 1;
    return quat_rotate(quat_about(AXIS_Y, pose->where.heading + half), v3_scale(v3_level(velocity), seconds * chord));
}

static world_location location_after(const sinew_pose *pose, vec3 moved, double turned_degrees)
{
    world_location from = pose->location;
    return (world_location){from.x + moved.x, from.y, from.z + moved.z, from.heading_degrees + turned_degrees};
}

static void follow_ground(sinew_pose *pose, float seconds)
{
    land found = ground_survey(pose);
    float follows = pose->walk.surveyed ? easing(seconds, 0.1f) : 1, floor = posing_floor(pose);
    found.point.y = mix(land_height(&pose->lie, found.point), found.point.y, follows);
    found.point.y = clamp(found.point.y, floor - pose->of->leg_length, floor + pose->of->leg_length);
    pose->lie = (land){found.point, v3_mix(pose->lie.slope, found.slope, follows)};
}

/* One that leaves water or air comes down to the floor as it does so. */
static void change_altitude(sinew_pose *pose, float rise, float was_afloat)
{
    double altitude = pose->location.y + (double)rise * pose->afloat - pose->floor;
    altitude *= pose->afloat == 0 ? 0 : pose->afloat < was_afloat ? pose->afloat / was_afloat : 1;
    float least = pose->of->floats ? -pose->of->lowest : 0;
    altitude = pose->ground && altitude < least ? least : altitude;
    pose->altitude = (float)altitude;
    world_location to = pose->location;
    to.y = pose->floor + altitude;
    posing_locate(pose, to);
}

/* With `carried`, its footprints go along. */
static void move_body(sinew_pose *pose, float seconds, vec3 velocity, float turn_degrees, bool carried)
{
    float was_afloat = pose->walked || pose->of->floats ? pose->afloat : modes_freedom(pose, pose->of->rig.limb_count);
    modes_advance(pose, seconds, velocity);
    vec3 moved = arc_chord(pose, seconds, velocity, turn_degrees);
    (carried ? posing_carry : posing_locate)(pose, location_after(pose, moved, (double)turn_degrees * seconds));
    follow_ground(pose, seconds);
    /* As far as water or air bears it, its footprints drift along and it need not step. */
    if (pose->afloat > 0 && !carried && any_leg_walks(pose))
        posing_shift_feet(pose, v3_scale(v3_step(moved, AXIS_Y, v3_dot(moved, pose->lie.slope)), pose->afloat));
    change_altitude(pose, velocity.y * seconds, was_afloat);
}

static void lean(sinew_pose *pose, const pace *now, float rising)
{
    const sinew_creature *of = pose->of;
    walker *walk = &pose->walk;
    float share = of->leg_count ? mix(0.6f * (1 - of->roll_share), 1, pose->afloat) : pose->afloat;
    float bank = share * clamp(arc_tangent(now->velocity.z * now->turn, GRAVITY), -0.6f, 0.6f);
    float level = greater(v3_length(now->velocity), 0.2f * of->rig.size);
    float climb = pose->afloat * clamp(arc_tangent(rising, level), -0.7f, 0.7f) * now->velocity.z / level;
    climb *= pose->ground ? 1 - ground_nearness(pose) : 1;
    walk->tilt = ground_tilt(pose, 0);
    walk->bank = mix(walk->bank, bank, easing(now->seconds, 0.2f));
    walk->climb = mix(walk->climb, climb, easing(now->seconds, 0.3f));
    walk->turn = mix(walk->turn, now->turn, easing(now->seconds, 0.2f));
    float tightest = (of->leg_count ? 1.2f : 2.5f) / of->rig.size;
    float curve =
        clamp(now->turn / greater(now->effort, 1e-6f), -tightest, tightest) * (now->velocity.z < 0 ? -1.0f : 1);
    /* A crawler's bend changes only as it moves, or its belly would slide. */
    walk->curve =
        mix(walk->curve, curve,
            of->crawls ? easing(now->effort * now->seconds, 0.15f * of->rig.size) : easing(now->seconds, 0.25f));
    walk->bend =
        walk->curve * (of->crawls ? 1 : greater(walk->vigour, pose->afloat)) * fabsf(of->gaits[walk->gait].way.z);
}

static bool every_foot_is_down(const sinew_pose *pose)
{
    for (uint32_t i = 0; i < pose->of->leg_count; i++)
        if (!pose->walk.feet[i].down)
            return false;
    return true;
}

/* From a stand, the phase waits at the start of the first foot's swing until that step is worth taking. */
static void ready_the_legs(sinew_pose *pose, pace *now)
{
    walker *walk = &pose->walk;
    bool moves = now->effort > 0.01f * pose->of->gaits[0].speed;
    if (!every_foot_is_down(pose))
        walk->under_way = true;
    else if (!moves && walk->vigour < 0.1f)
        walk->under_way = false;
    if (moves && !walk->under_way)
        steps_set_off(pose, now);
    steps_quicken(pose, now);
}

/* Gives the strides a second. */
static float walk_slice(sinew_pose *pose, float seconds, vec3 velocity, float turn_degrees, uint32_t gait)
{
    const sinew_creature *of = pose->of;
    walker *walk = &pose->walk;
    if (!walk->started) {
        steps_begin(pose);
        walk->surveyed &= !of->leg_count;
    }
    move_body(pose, seconds, velocity, turn_degrees, false);
    float turn = turn_degrees * DEGREE;
    bool steps = walk->started = any_leg_walks(pose);
    pace now = {seconds, v3_level(velocity), turn, effort_of(pose, of->floats ? velocity : v3_level(velocity), turn)};
    lean(pose, &now, velocity.y);
    if (steps && pose->afloat > 0) {
        now.velocity = v3_scale(now.velocity, 1 - pose->afloat);
        now.effort = effort_of(pose, now.velocity, turn);
    }
    change_gait(pose, gait == NONE ? choose_gait(pose, &now) : gait, seconds);
    float vigour = set_tempo(pose, &now);
    if (steps)
        ready_the_legs(pose, &now);
    walk->vigour = mix(walk->vigour, vigour, easing(seconds, of->crawls ? 0.3f : 0.13f));
    walk->vigour = walk->vigour < 1e-4f ? 0 : walk->vigour;
    float lasts = 1 / greater(now.frequency, 1e-3f), follows = easing(seconds, 0.1f);
    walk->stride = (bearing){v3_mix(walk->stride.at, v3_scale(now.velocity, lasts), follows),
                             mix(walk->stride.heading, turn * lasts, follows)};
    walk->velocity = velocity;
    walk->since_bent += seconds;
    walk->tempo = now.hurried * of->gaits[walk->gait].seconds;
    walk->phase += (double)now.hurried * seconds;
    walk->phase -= EVERY_STRIDE_COUNT * floor(walk->phase / EVERY_STRIDE_COUNT);
    walk->idle_time = creature_instant(of, of->idle, walk->idle_time + seconds).time;

    trunk_pose(pose);
    if (steps) {
        steps_advance(pose, &now);
        steps_pose_legs(pose);
    }
    modes_pose(pose);
    trunk_bend_into_turn(pose);
    if (steps)
        feet_place(pose, &now);
    else
        walk->drop = 0;
    walk->surveyed = true;
    return fabsf(now.hurried);
}

void posing_walk(sinew_pose *pose, float seconds, vec3 velocity, float turn_degrees, uint32_t gait)
{
    pose->walk.yielded = 0;
    /* After a long wait it is carried most of the way. */
    if (seconds > LONGEST_WALK) {
        move_body(pose, seconds - LONGEST_WALK, velocity, turn_degrees, true);
        seconds = LONGEST_WALK;
    }
    /* A slice is short beside a step, so that no step is missed however slow the frames. */
    float slice = LONGEST_SLICE, least = seconds / MOST_SLICES;
    do {
        float now = seconds / greater(ceilf(seconds / greater(slice, least)), 1);
        slice = lesser(LONGEST_SLICE, 0.12f / greater(walk_slice(pose, now, velocity, turn_degrees, gait), 1e-3f));
        seconds -= now;
    } while (seconds > 0);
    for (uint32_t i = 0; i < pose->of->leg_count; i++)
        pose->walk.feet[i].taken = 0;
}

void walk_rewind(sinew_pose *pose, uint32_t clip)
{
    walker *walk = &pose->walk;
    walk->started = walk->under_way = walk->bent = false;
    walk->vigour = walk->idle_time = walk->drop = walk->drop_rate = 0;
    modes_rewind(pose, clip);
}
