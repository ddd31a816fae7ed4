/* Lengths are in legs, and speeds in legs a second. */
#include "compile/retarget/animal_ground.h"

#include "base/sort.h"

enum { SERPENT_BONES = 10, FEWEST_IN_PACK = 3, SMOOTHED_FRAMES = 7 };
/* A paw is down under the first height, or under the second if it is still; a clip's floor may be as far as the third
 * from its pack's. */
static const float TOUCHING = 0.03f, UNEVEN_FLOOR = 0.09f, OFF_FLOOR = 0.25f;
/* A paw on the floor may move this fast, or in a stride this share of the body's pace; and a still one's speed. */
static const float SCUFFING = 0.45f, PACE_SLACK = 0.55f, STILL = 0.12f;
/* The floor is over this share of the heights of one paw, of a loop's lowest paws, and of a whole pack's, which leap
 * more. */
static const float PAW_QUANTILE = 0.1f, FLOOR_QUANTILE = 0.2f, PACK_QUANTILE = 0.4f;
/* A fall lies from the first share of its drop that is left to the second, and not within the third of its time. */
static const float FALLING = 0.7f, FALLEN = 0.05f, SOONEST_FALL = 0.25f;
static const float STANCE_BAND = 0.3f;          /* of a paw's lift */
static const float TURNING_ROUND = 0.3f;        /* of a low paw's mean speed */
static const float LEAST_STRIDE_AREA = 0.0015f; /* inside the path of a paw, seen from the side */
static const float SLOWEST_GAIT = 0.08f, LONGEST_SLIDE = 0.22f;
static const float LEAVES = 0.5f, STRAYS = 1, FALLS_AWAY = 2.5f; /* as for people */
static const float LEAST_TURN = 25 * DEGREE, FACES_AWAY = 75 * DEGREE, NEARLY_STRAIGHT = 30 * DEGREE;
/* Scales and water resist a body's sliding along itself by this share of its slipping sideways. */
static const float SCALES_DRAG = 0.04f, WATER_DRAG = 0.002f;
/* A trunk lies once it is down from the first share of its standing height to the second, or has rolled from the first
 * cosine to the second. One that stands under the last height is too near the floor to tell by. */
static const float UP_HEIGHT = 0.62f, LYING_HEIGHT = 0.38f, UP_ROLL = 0.75f, LYING_ROLL = 0.25f, LOW_SLUNG = 0.5f;

typedef struct ground_search {
    context *ctx;
    const animal_motion *motion;
    const animal *who;
    animal_ground *out;
    uint32_t last; /* frame */
} ground_search;

bool animal_swims(const animal *of)
{
    const animal_limb *tail = animal_nth(of, TAILS, NO_SIDE, 0);
    return animal_count(of, FINS, LEFT) || of->spine.bones + (tail ? tail->chain.bones : 0) < SERPENT_BONES;
}

animal_cue animal_cue_of(const scene *file, const scene_animation *clip, const char *played_as, uint32_t contact)
{
    static const char staying_words[] = "idle sleep rest coil dead hover", going_words[] = "walk run swim";
    bool stays = names_mention(played_as, staying_words) ||
                 (names_mention(clip->name, staying_words) && !names_mention(played_as, going_words));
    return (animal_cue){contact, file->format == FORMAT_BVH, file->animation_count >= FEWEST_IN_PACK, stays};
}

static float paw_rise(const animal *who, const animal_limb *leg, const rigid *shot)
{
    uint32_t tip = chain_tip(leg->chain);
    return lesser(shot[leg->paw].at.y - who->rest[leg->paw].at.y, shot[tip].at.y - who->rest[tip].at.y);
}

static float lowest_paw(const animal *who, const rigid *shot)
{
    float least = FAR;
    for (const animal_limb *each = who->limbs; each < who->limbs + who->leg_count; each++)
        least = lesser(least, paw_rise(who, each, shot));
    return least;
}

static float quantile(context *ctx, const float *values, uint32_t count, float share)
{
    return values[sort_order(ctx, values, count)[(uint32_t)(share * (float)(count - 1))]];
}

static float pack_floor(const ground_search *on)
{
    const joint_tree *tree = on->who->tree;
    float heights[MOST_TREE_POSES];
    rigid *shot = on->who->scratch;
    for (uint32_t p = 0; p < tree->pose_count; p++) {
        animal_place(on->who, tree->poses[p], shot);
        heights[p] = lowest_paw(on->who, shot);
    }
    return quantile(on->ctx, heights, tree->pose_count, PACK_QUANTILE);
}

static vec3 centre_at(const ground_search *on, uint32_t frame)
{
    return animal_centre(on->who, animal_frame(on->motion, frame));
}

static void move_all(const ground_search *on, quat turn, vec3 shift)
{
    for (uint32_t f = 0; f <= on->last; f++)
        animal_move(on->motion, f, turn, shift);
}

/* False if it never comes down to the floor. */
static bool settle_on_floor(const ground_search *on, animal_cue cue)
{
    const animal *who = on->who;
    float *lows = TEMP(on->ctx, float, on->last + 1), rest = animal_centre(who, who->rest).y;
    for (uint32_t f = 0; f <= on->last; f++)
        lows[f] = who->leg_count ? lowest_paw(who, animal_frame(on->motion, f)) : centre_at(on, f).y - rest;
    float floor =
        on->motion->loop ? quantile(on->ctx, lows, on->last + 1, who->leg_count ? FLOOR_QUANTILE : 0.5f) : lows[0];
    bool grounded = cue.contact != SINEW_CONTACT_NONE;
    if (who->leg_count && cue.in_pack) {
        float shared = pack_floor(on), lowest = quantile(on->ctx, lows, on->last + 1, 0);
        bool must_stand = on->motion->loop && (cue.contact <= SINEW_CONTACT_STEPS || lowest - shared < OFF_FLOOR);
        grounded &= cue.contact != NONE || lowest - shared < OFF_FLOOR;
        floor = fabsf(floor - shared) < UNEVEN_FLOOR || must_stand ? floor : shared;
    } else if (who->leg_count && !on->motion->loop) {
        floor = lesser(floor, lows[on->last] + UNEVEN_FLOOR);
    }
    move_all(on, NO_TURN, v3(0, -floor, 0));
    for (uint32_t l = 0; l < who->leg_count; l++) {
        on->out->heights[l] = TEMP(on->ctx, float, on->last + 1);
        on->out->planted[l] = TEMP(on->ctx, bool, on->last + 1);
        for (uint32_t f = 0; f <= on->last; f++)
            on->out->heights[l][f] = paw_rise(who, &who->limbs[l], animal_frame(on->motion, f));
    }
    return grounded;
}

/* From a frame to the next. */
static vec3 velocity_of(const ground_search *on, uint32_t point, uint32_t frame)
{
    return v3_scale(v3_sub(animal_frame(on->motion, frame + 1)[point].at, animal_frame(on->motion, frame)[point].at),
                    1 / on->motion->step);
}

/* The way that its paws go while they are raised, which is the way that it walks; zero if they take no steps. */
static vec3 stride_direction(const ground_search *on)
{
    vec3 sum = {0};
    for (uint32_t l = 0; l < on->who->leg_count; l++) {
        const float *heights = on->out->heights[l];
        for (uint32_t f = 0; f < on->last; f++)
            sum = v3_step(sum, v3_level(velocity_of(on, on->who->limbs[l].paw, f)),
                          (heights[f] + heights[f + 1]) / 2 * on->motion->step);
    }
    return v3_length(sum) > LEAST_STRIDE_AREA * (float)on->who->leg_count ? v3_unit(sum) : v3(0, 0, 0);
}

/* The height under which a striding paw may be on the floor. */
static float stance_height(const ground_search *on, const float *heights)
{
    float least = quantile(on->ctx, heights, on->last + 1, PAW_QUANTILE),
          most = quantile(on->ctx, heights, on->last + 1, 1);
    return least + clamp(STANCE_BAND * (most - least), TOUCHING, UNEVEN_FLOOR);
}

/* How fast the floor moves under it. Animators seldom keep a low paw's speed even, so it is the middle one of the
 * speeds at which such paws go back, leaving out their slowing to turn round. */
static vec3 treadmill_velocity(const ground_search *on)
{
    vec3 way = stride_direction(on), sum = {0};
    float *speeds = TEMP(on->ctx, float, (size_t)on->who->leg_count * on->last);
    uint32_t count = 0, slow = 0;
    for (uint32_t l = 0; l < on->who->leg_count; l++) {
        const float *heights = on->out->heights[l];
        float low = stance_height(on, heights);
        for (uint32_t f = 0; f < on->last && low < OFF_FLOOR; f++) {
            vec3 velocity = v3_level(velocity_of(on, on->who->limbs[l].paw, f));
            if (greater(heights[f], heights[f + 1]) < low && v3_dot(velocity, way) < 0) {
                speeds[count++] = -v3_dot(velocity, way);
                sum = v3_add(sum, velocity);
            }
        }
    }
    if (!count)
        return sum;
    for (uint32_t i = 0; i < count; i++)
        slow += speeds[i] < TURNING_ROUND * v3_length(sum) / (float)count;
    return v3_scale(v3_unit(sum), quantile(on->ctx, speeds, count, (1 + (float)slow / (float)count) / 2));
}

/* The same for a body that has no legs: the speed at which the drag along it and across it cancel, by Gray and
 * Hancock's resistive force theory. */
static vec3 stream_velocity(const ground_search *on)
{
    const animal *who = on->who;
    const animal_limb *tail = animal_nth(who, TAILS, NO_SIDE, 0);
    const animal_chain chains[] = {who->spine, tail ? tail->chain : (animal_chain){0}};
    float along_drag = animal_swims(who) ? WATER_DRAG : SCALES_DRAG, push = 0, drag = 1e-9f;
    for (uint32_t n = 0; n < COUNT_OF(chains) * on->last; n++) {
        animal_chain chain = chains[n % COUNT_OF(chains)];
        uint32_t f = n / COUNT_OF(chains);
        const rigid *now = animal_frame(on->motion, f), *next = animal_frame(on->motion, f + 1);
        for (uint32_t b = chain.first; b < chain_tip(chain); b++) {
            /* As it is modelled, every part lies along the flow, however a fin may slope. */
            vec3 span = v3_sub(now[b + 1].at, now[b].at);
            vec3 way = quat_rotate(quat_slerp(now[b].turn, next[b].turn, 0.5f), AXIS_Z),
                 velocity = v3_mix(velocity_of(on, b, f), velocity_of(on, b + 1, f), 0.5f);
            vec3 resisted = v3_step(AXIS_Z, way, (along_drag - 1) * way.z);
            push += v3_length(span) * v3_dot(resisted, velocity);
            drag += v3_length(span) * resisted.z;
        }
    }
    return v3(0, 0, push / drag);
}

static vec3 way_gone(const ground_search *on, uint32_t frame)
{
    return v3_level(v3_sub(centre_at(on, frame), centre_at(on, 0)));
}

static void step_off_treadmill(const ground_search *on, bool stays, bool grounded)
{
    float seconds = on->motion->step * (float)on->last;
    vec3 own = v3_scale(way_gone(on, on->last), 1 / seconds), floor = {0};
    if (v3_length(own) > 2 * SLOWEST_GAIT && !stays)
        return;
    if (!stays)
        floor = !on->who->leg_count ? stream_velocity(on) : grounded ? treadmill_velocity(on) : floor;
    /* A loop that all but stays put is made to. */
    floor = v3_distance(floor, own) > SLOWEST_GAIT && v3_length(floor) > 0 ? floor : own;
    for (uint32_t f = 0; f <= on->last; f++)
        animal_move(on->motion, f, NO_TURN, v3_scale(floor, -on->motion->step * (float)f));
}

static float heading_at(const ground_search *on, uint32_t frame)
{
    return animal_heading(on->who, animal_frame(on->motion, frame));
}

/* An animator's clip keeps the facing that it was made with. */
static void face_front(const ground_search *on, bool is_capture)
{
    float first = heading_at(on, 0), heading = first;
    for (uint32_t f = 0; on->motion->loop && f < on->last; f++)
        heading += angle_wrapped(heading_at(on, f) - first) / (float)on->last;
    move_all(on, quat_about(AXIS_Y, is_capture || (on->who->leg_count && fabsf(heading) > FACES_AWAY) ? -heading : 0),
             v3(0, 0, 0));
}

/* A stride that goes nearly straight ahead, back or to a side is turned to go exactly so. */
static void straighten(const ground_search *on)
{
    vec3 travel = way_gone(on, on->last);
    float astray = arc_tangent(travel.x, travel.z);
    astray -= PI / 2 * roundf(astray / (PI / 2));
    if (v3_length(travel) > SLOWEST_GAIT * on->motion->step * (float)on->last && fabsf(astray) < NEARLY_STRAIGHT)
        move_all(on, quat_about(AXIS_Y, -astray), v3(0, 0, 0));
}

/* The mean of a value over the frames round each, which leaves the ends as they are. */
static void smooth(const ground_search *on, const vec3 *values, vec3 *out)
{
    for (uint32_t f = 0; f <= on->last; f++) {
        uint32_t span = lesser_count(SMOOTHED_FRAMES, lesser_count(f, on->last - f));
        out[f] = v3(0, 0, 0);
        for (uint32_t near = f - span; near <= f + span; near++)
            out[f] = v3_step(out[f], values[near], 1 / (float)(2 * span + 1));
    }
}

static void find_turn(const ground_search *on)
{
    vec3 *turned = TEMP(on->ctx, vec3, on->last + 1), *even = TEMP(on->ctx, vec3, on->last + 1);
    for (uint32_t f = 1; f <= on->last; f++)
        turned[f].y = turned[f - 1].y + angle_wrapped(heading_at(on, f) - heading_at(on, f - 1));
    smooth(on, turned, even);
    for (uint32_t f = 0; fabsf(turned[on->last].y) > LEAST_TURN && f <= on->last; f++)
        on->out->headings[f] = even[f].y;
}

static void find_travel(const ground_search *on, bool falls)
{
    bool loop = on->motion->loop;
    vec3 *path = TEMP(on->ctx, vec3, on->last + 1), whole = way_gone(on, on->last), start = {0};
    float farthest = 0;
    for (uint32_t f = 0; f <= on->last; f++) {
        path[f] = way_gone(on, f);
        farthest = greater(farthest, v3_length(path[f]));
        on->out->travel[f] = v3_scale(whole, loop ? (float)f / (float)on->last : 0);
    }
    bool leaves = falls ? farthest > FALLS_AWAY : farthest > STRAYS || v3_length(whole) > LEAVES;
    if (!loop && leaves)
        smooth(on, path, on->out->travel);
    on->out->steady = loop ? fabsf(whole.x) < 1e-3f && whole.z > -1e-3f : !leaves && on->out->headings[on->last] == 0;
    for (uint32_t f = 0; on->out->steady && f <= on->last; f++)
        on->out->travel[f] = v3(0, 0, on->out->travel[on->last].z > 1e-3f ? on->out->travel[f].z : 0);
    uint32_t counted = loop ? on->last : 1;
    for (uint32_t f = 0; f < counted; f++)
        start = v3_step(start, v3_sub(centre_at(on, f), on->out->travel[f]), 1 / (float)counted);
    move_all(on, NO_TURN, v3_level(v3_sub(animal_centre(on->who, on->who->rest), start)));
}

/* The steps into and out of a frame. */
static void paw_steps(const ground_search *on, uint32_t leg, uint32_t frame, vec3 steps[2])
{
    uint32_t before = frame ? frame - 1 : on->motion->loop ? on->last - 1 : 0, paw = on->who->limbs[leg].paw;
    steps[0] = velocity_of(on, paw, before);
    steps[1] = velocity_of(on, paw, frame < on->last ? frame : on->motion->loop ? 0 : frame - 1);
}

/* A paw that creeps on and on would be held far from where it belongs, so it takes a small step instead. */
static void break_long_slides(const ground_search *on, uint32_t leg)
{
    enum { STEP_FRAMES = 4 };
    bool *planted = on->out->planted[leg];
    vec3 slid = {0};
    for (uint32_t f = 0; f + STEP_FRAMES + 1 < on->last; f++) {
        bool stays = planted[f] && planted[f + 1];
        slid = stays ? v3_step(slid, v3_level(velocity_of(on, on->who->limbs[leg].paw, f)), on->motion->step)
                     : v3(0, 0, 0);
        for (uint32_t i = 1; v3_length(slid) > LONGEST_SLIDE && i <= STEP_FRAMES; i++)
            planted[f + i] = false;
    }
}

static void find_contacts(const ground_search *on, uint32_t leg, float pace)
{
    float *heights = on->out->heights[leg];
    bool *planted = on->out->planted[leg];
    uint32_t period = on->last + !on->motion->loop, lowest = 0;
    for (uint32_t f = 0; f <= on->last; f++)
        lowest = heights[f] < heights[lowest] ? f : lowest;
    /* In a stride each paw must land, though one may have been keyed a little high or low. */
    bool strides = pace > 0 && heights[lowest] < OFF_FLOOR;
    float level = strides ? quantile(on->ctx, heights, on->last + 1, PAW_QUANTILE) : 0,
          low = stance_height(on, heights) - level;
    vec3 way = v3_unit(on->out->travel[on->last]), steps[2];
    for (uint32_t f = 0; f <= on->last; f++) {
        heights[f] = greater(heights[f] - level, 0);
        paw_steps(on, leg, f, steps);
        float speed = lesser(v3_length(steps[0]), v3_length(steps[1]));
        /* One that has already begun to lift is down only if it goes on staying. */
        const animal_limb *own = &on->who->limbs[leg];
        bool lifts = animal_frame(on->motion, f)[own->paw].at.y - on->who->rest[own->paw].at.y - level > TOUCHING;
        float onward = (lifts ? greater : lesser)(v3_dot(steps[0], way), v3_dot(steps[1], way));
        bool stays = strides
                         ? heights[f] < low && onward < PACE_SLACK * pace
                         : (heights[f] < TOUCHING && speed < SCUFFING) || (heights[f] < UNEVEN_FLOOR && speed < STILL);
        planted[f] = stays && on->out->lie[f] < 0.5f;
    }
    bool lands = false;
    for (uint32_t f = !on->motion->loop; f < on->last; f++) {
        bool before = planted[(f + period - 1) % period], after = planted[(f + 1) % period];
        planted[f] = before == after && (before || pace <= 0) ? before : planted[f];
        lands |= planted[f];
    }
    planted[lowest % period] |= strides && !lands;
    if (!strides)
        break_long_slides(on, leg);
    planted[on->last] = planted[on->last % period];
}

/* Where no paw is planted but the body is plainly not in the air, the lowest bears it. */
static bool bear_weight(const ground_search *on, bool always)
{
    bool borne = true;
    for (uint32_t f = 0; f <= on->last; f++) {
        uint32_t lowest = 0;
        bool stands = on->out->lie[f] >= 0.5f;
        for (uint32_t l = 0; l < on->who->leg_count; l++) {
            stands |= on->out->planted[l][f];
            lowest = on->out->heights[l][f] < on->out->heights[lowest][f] ? l : lowest;
        }
        if (!stands)
            stands = on->out->planted[lowest][f] = always || on->out->heights[lowest][f] < TOUCHING / 2;
        borne &= stands;
    }
    return borne;
}

static void find_lying(const ground_search *on)
{
    const animal *who = on->who;
    float floor = 0;
    for (const animal_limb *each = who->limbs; each < who->limbs + who->leg_count; each++)
        floor += who->rest[chain_tip(each->chain)].at.y / (float)who->leg_count;
    for (uint32_t f = 0; f <= on->last; f++) {
        const rigid *shot = animal_frame(on->motion, f);
        float highest = 0, standing = animal_centre(who, who->rest).y - floor;
        for (const animal_limb *each = who->limbs; each < who->limbs + who->leg_count; each++)
            highest = greater(highest, (shot[each->chain.first].at.y - floor) /
                                           greater(who->rest[each->chain.first].at.y - floor, 1e-3f));
        quat trunk = animal_turn_along(who, shot, who->spine, 0.5f);
        vec3 ahead = quat_rotate(trunk, AXIS_Z);
        float roll = quat_rotate(trunk, AXIS_Y).y + fabsf(ahead.y), over = centre_at(on, f).y - floor - standing;
        on->out->lie[f] =
            greater(standing > LOW_SLUNG ? smoothstep(UP_HEIGHT, LYING_HEIGHT, highest) : 0,
                    smoothstep(UP_ROLL, LYING_ROLL, roll) * smoothstep(OFF_FLOOR, -OFF_FLOOR * standing, over));
    }
}

/* However a fall ends, it ends on the floor; and it gets there as its trunk comes to rest. */
static void end_lying(const ground_search *on)
{
    float *lie = on->out->lie, drop = 0;
    for (uint32_t f = 0; f <= on->last; f++)
        drop = greater(drop, fabsf(centre_at(on, f).y - centre_at(on, on->last).y));
    float away = 0;
    for (uint32_t f = on->last + 1; f--;) {
        away = greater(away, fabsf(centre_at(on, f).y - centre_at(on, on->last).y) / greater(drop, 1e-6f));
        lie[f] = square(smoothstep(FALLING, FALLEN, away)) * smoothstep(0, SOONEST_FALL, (float)f / (float)on->last);
    }
}

static sinew_contact find_footfalls(const ground_search *on, uint32_t wanted, bool falls)
{
    float pace = on->motion->loop ? v3_length(on->out->travel[on->last]) / (on->motion->step * (float)on->last) : 0;
    for (uint32_t l = 0; l < on->who->leg_count; l++)
        find_contacts(on, l, pace);
    if (falls)
        return SINEW_CONTACT_END;
    return bear_weight(on, wanted == SINEW_CONTACT_ALWAYS) ? SINEW_CONTACT_ALWAYS : SINEW_CONTACT_STEPS;
}

animal_ground animal_find_ground(context *ctx, const animal_motion *motion, animal_cue cue)
{
    const animal *who = motion->who;
    uint32_t count = motion->frame_count;
    animal_ground made = {TEMP(ctx, float *, who->limb_count),
                          TEMP(ctx, bool *, who->limb_count),
                          TEMP(ctx, vec3, count),
                          TEMP(ctx, float, count),
                          TEMP(ctx, float, count),
                          SINEW_CONTACT_NONE};
    const ground_search on = {ctx, motion, who, &made, count - 1};
    face_front(&on, cue.is_capture);
    bool grounded = settle_on_floor(&on, cue) && (who->leg_count || cue.contact != NONE || !animal_swims(who));
    if (grounded && who->leg_count)
        find_lying(&on);
    bool falls = cue.contact == SINEW_CONTACT_END ||
                 (cue.contact == NONE && !motion->loop && made.lie[0] < 0.5f && made.lie[on.last] > 0.5f);
    if (falls)
        end_lying(&on);
    if (motion->loop) {
        step_off_treadmill(&on, cue.stays, grounded);
        straighten(&on);
    } else if (!falls && who->leg_count) {
        find_turn(&on);
    }
    find_travel(&on, falls);
    if (grounded)
        made.contact = who->leg_count ? find_footfalls(&on, cue.contact, falls)
                       : falls        ? SINEW_CONTACT_END
                                      : SINEW_CONTACT_ALWAYS;
    made.contact = cue.contact == NONE ? made.contact : (sinew_contact)cue.contact;
    return made;
}
