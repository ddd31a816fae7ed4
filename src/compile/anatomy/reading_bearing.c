/* Which way is up, and which is the front. No one sign holds for every body, so each casts a vote. */
#include "compile/anatomy/axes.h"
#include "compile/anatomy/reading.h"

/* Votes for up: the axis is +Y, or +Z; the floor is at the origin; it stands on its limbs; those named as legs hang
 * down; any limbs droop; and a long body with no legs lies level. */
static const float UP_Y = 0.7f, UP_Z = 0.3f, UP_ORIGIN = 0.6f, UP_STANDS = 2.2f, UP_NAMED = 1.2f, UP_DROOPS = 0.4f,
                   UP_LIES = 1;
static const float UP_BOTH = 2.5f;    /* a floor at the origin says more on a usual axis: times that vote */
static const float AT_ORIGIN = 0.03f; /* of its height */
static const float LEAST_LIMB = 0.1f, OFF_BALANCE = 0.25f; /* of its size */
/* Of a limb's length: the tip is on the floor from the second down to the first, and it falls by the last two. */
static const float ON_FLOOR = 0.05f, OFF_FLOOR = 0.2f, LEAST_FALL = 0.12f, FULL_FALL = 0.35f;
static const float SLENDER = 2.5f; /* times its breadth */
/* Votes for the front: it is glTF's; the names of heads and tails, and of sides; toes and a biped's knees point there;
 * the face has most vertices, and the tail the longest plain run of bones; ears and arms are ahead of the legs; the rig
 * starts at the hips; the head is carried high; and a body with no legs tapers to the rear, or if it is upright has a
 * jaw that sticks out. */
static const float FRONT_USUAL = 0.6f, FRONT_NAMED = 3, FRONT_SIDES = 0.8f, FRONT_TOES = 1.5f, FRONT_KNEES = 1.2f,
                   FRONT_FACE = 1.2f, FRONT_RUN = 1, FRONT_ARMS = 1.2f, FRONT_ROOT = 0.8f, FRONT_HIGH = 0.5f,
                   FRONT_TAPER = 1, FRONT_JAW = 1.5f;
static const float PLAIN_LEAD = 0.12f; /* of its size: a lead that casts a whole vote */
static const float FACE_LEAD = 2;      /* times the lead of the mean vertex, which the rest of the body holds back */
static const float FOOT_FROM = 0.82f, KNEE_AT = 0.42f, PLAIN_KNEE = 0.06f; /* of a leg's length */
static const float PLAIN_UP = 0.6f, PLAIN_FRONT = 1.5f;                    /* margins that leave no doubt */

/* The least and the greatest of the points and the skin, along a direction. */
static vec2 extent(const reading *in, vec3 way)
{
    vec2 range = {FAR, -FAR};
    for (uint32_t p = 0; p < in->body.points.joint_count; p++) {
        flesh held = reading_flesh(in, p);
        for (uint32_t s = 0; s <= held.count; s++) {
            float along = v3_dot(s < held.count ? held.samples[s].at : reading_at(in, p), way);
            range = (vec2){lesser(range.x, along), greater(range.y, along)};
        }
    }
    return range;
}

/* Of the midline's skin, or else of its points. */
static vec3 trunk_centre(const reading *in)
{
    vec3 centre = {0};
    float sum = 0;
    for (uint32_t p = 0; p < in->body.points.joint_count; p++) {
        flesh held = in->body.has_skin ? reading_flesh(in, p) : (flesh){.area = 1, .centre = reading_at(in, p)};
        if (reading_point(in, p)->on_axis && held.area > 0)
            centre = v3_mix(centre, held.centre, held.area / (sum += held.area));
    }
    return centre;
}

static float limbs_vote_for_up(const reading *in, vec3 up, float floor)
{
    vec3 ahead = v3_cross(AXIS_X, up);
    vec2 feet = {FAR, -FAR};
    float whole = 0, standing = 0, feet_down = 0, splay = 0, droop = 0, named = 0, named_whole = 0;
    for (const branch *each = in->branches.items; each < LIST_END(in->branches); each++) {
        if (each->length < LEAST_LIMB * in->body.size || each->named == BRANCH_TRIM || each->named == WINGS)
            continue;
        float tip = v3_dot(branch_tip(in, each), up), top = tip, fall = v3_dot(branch_root(in, each), up) - tip;
        for (uint32_t i = 0; i < each->path.count; i++)
            top = greater(top, v3_dot(reading_at(in, each->path.items[i]), up));
        float bears = smoothstep(OFF_FLOOR, ON_FLOOR, (tip - floor) / each->length) *
                      smoothstep(LEAST_FALL, FULL_FALL, (top - tip) / each->length);
        float along = v3_dot(branch_tip(in, each), ahead);
        feet = bears > 0 ? (vec2){lesser(feet.x, along), greater(feet.y, along)} : feet;
        whole += each->length;
        feet_down += bears;
        splay += bears * (fabsf(branch_tip(in, each).x - branch_root(in, each).x) - SPLAYED * fall);
        standing += bears * each->length;
        droop += fall;
        named += each->named == LEGS ? fall : 0;
        named_whole += each->named == LEGS ? each->length : 0;
    }
    float centre = v3_dot(trunk_centre(in), ahead), overhang = greater(feet.x - centre, centre - feet.y);
    vec2 length = extent(in, ahead), height = extent(in, up);
    float lies = smoothstep(1, SLENDER, (length.y - length.x) / greater(height.y - height.x, 1e-30f));
    if (whole <= 0)
        return UP_LIES * lies;
    standing *= feet_down < 3 && splay > 0 ? 0 : 1;
    return UP_STANDS * sqrtf(standing / whole) * smoothstep(OFF_BALANCE * in->body.size, 0, overhang) +
           UP_DROOPS * droop / whole + (named_whole > 0 ? UP_NAMED * named / named_whole : 0) +
           UP_LIES * lies * smoothstep(in->body.size, in->body.size / 2, whole);
}

void reading_find_up(reading *in)
{
    vec3 best = AXIS_Y;
    float most = -FAR, next = -FAR;
    for (uint32_t a = 0; a < COUNT_OF(principal_axes); a++) {
        vec3 up = quat_rotate(in->turn, principal_axes[a]);
        float squareness = 1 - square(up.x);
        if (squareness < 0.5f)
            continue;
        up = v3_unit(v3(0, up.y, up.z));
        vec2 height = extent(in, up);
        float usual = a == 0 ? UP_Y : a == 1 ? UP_Z : 0;
        float votes = limbs_vote_for_up(in, up, height.x) + usual +
                      UP_ORIGIN * (1 + UP_BOTH * usual) *
                          smoothstep(2 * AT_ORIGIN, AT_ORIGIN, fabsf(height.x) / (height.y - height.x + 1e-30f));
        next = greater(next, lesser(votes, most));
        best = votes > most ? up : best;
        most = greater(most, votes);
    }
    reading_doubt(in, most - next, PLAIN_UP);
    reading_turn(in, quat_inverse(axes_frame(best, AXIS_X)));
}

static float lead_vote(const reading *in, float lead)
{
    return clamp(lead / (PLAIN_LEAD * in->body.size), -1, 1);
}

static float balance_vote(float ahead, float behind)
{
    return (ahead - behind) / greater(ahead + behind, 1);
}

static float names_vote(const reading *in, float centre)
{
    float ends = 0, end_count = 0, sides = 0, side_count = 0;
    for (uint32_t p = 0; p < in->body.points.joint_count; p++) {
        joint_name name = reading_name(in, p);
        vec3 at = reading_at(in, p);
        float end = name.word == WORD_HEAD || name.word == WORD_JAW ? 1 : name.part == PART_TAIL ? -1.0f : 0;
        float z = reading_flesh(in, p).count ? reading_flesh(in, p).centre.z : at.z;
        ends += end * lead_vote(in, z - centre) * (name.is_given ? FRONT_NAMED : 1);
        end_count += fabsf(end);
        if (name.side != NO_SIDE && !reading_point(in, p)->on_axis) {
            float trust = name.is_given ? (float)in->body.points.joint_count * FRONT_NAMED : 1;
            sides += ((at.x > 0) == (name.side == LEFT) ? 1 : -1.0f) * trust;
            side_count++;
        }
    }
    return FRONT_NAMED * ends / greater(end_count, 1) + FRONT_SIDES * sides / greater(side_count, 1);
}

static float limbs_vote(const reading *in, float centre)
{
    float legs = 0, toes = 0, knees = 0, roots = 0, others = 0, others_ahead = 0;
    for (const branch *each = in->branches.items; each < LIST_END(in->branches); each++) {
        if (each->kind != LEGS) {
            others++;
            others_ahead += reading_along(in, each->path, 0.5f).z + branch_root(in, each).z;
            continue;
        }
        vec3 ankle = reading_along(in, each->path, FOOT_FROM), hip = branch_root(in, each);
        legs++;
        roots += hip.z;
        toes += (branch_tip(in, each).z - ankle.z) / ((1 - FOOT_FROM) * each->length);
        knees += clamp((reading_along(in, each->path, KNEE_AT).z - (hip.z + ankle.z) / 2) / (PLAIN_KNEE * each->length),
                       -1, 1);
    }
    float middle = legs > 0 ? roots / legs : centre;
    float votes = others > 0 ? FRONT_ARMS * lead_vote(in, others_ahead / (2 * others) - middle) : 0;
    if (legs > 2)
        return votes + FRONT_TOES * toes / legs + FRONT_ROOT * lead_vote(in, middle - reading_at(in, 0).z);
    return legs > 0 ? votes + (2 * FRONT_TOES * toes + FRONT_KNEES * knees) / legs : votes;
}

/* The bones from a point back to the nearest fork. */
static float plain_run(const reading *in, uint32_t point)
{
    float count = 0;
    for (const tree_joint *each = reading_point(in, point); each->above && each->below.count < 2; each = each->above)
        count++;
    return count;
}

static float ends_vote(const reading *in, float centre, bool has_legs)
{
    uint32_t front = 0, back = 0;
    bounds box = NO_BOUNDS;
    float vertices = 0, lead = 0;
    for (uint32_t p = 0; p < in->body.points.joint_count; p++) {
        if (!reading_point(in, p)->on_axis)
            continue;
        front = reading_at(in, p).z > reading_at(in, front).z ? p : front;
        back = reading_at(in, p).z < reading_at(in, back).z ? p : back;
        box = bounds_with(box, reading_at(in, p));
        flesh held = reading_flesh(in, p);
        vertices += (float)held.count;
        for (uint32_t s = 0; s < held.count; s++)
            lead += held.samples[s].at.z - centre;
    }
    vec3 nose = reading_at(in, front), rear = reading_at(in, back);
    /* The ends of an upright body are its crown and its seat. */
    float level = smoothstep(0.5f, 1.5f, bounds_size(box).z / greater(bounds_size(box).y, 1e-30f));
    return FRONT_FACE * lead_vote(in, FACE_LEAD * lead / greater(vertices, 1)) +
           (has_legs ? 0 : (1 - level) * FRONT_JAW * lead_vote(in, nose.z + rear.z - 2 * reading_at(in, 0).z)) +
           level * (FRONT_RUN * balance_vote(plain_run(in, back), plain_run(in, front)) +
                    (has_legs ? FRONT_HIGH * lead_vote(in, nose.y - rear.y)
                              : FRONT_TAPER * lead_vote(in, centre - (nose.z + rear.z) / 2)));
}

void reading_find_front(reading *in)
{
    vec3 up = quat_rotate(quat_inverse(in->turn), AXIS_Y);
    float centre = trunk_centre(in).z;
    bool has_legs = false;
    for (const branch *each = in->branches.items; each < LIST_END(in->branches); each++)
        has_legs |= each->kind == LEGS;
    /* Where +Z is up, as in Blender, models face -Y. */
    float usual = quat_rotate(in->turn, v3_cross(AXIS_X, up)).z;
    float votes =
        FRONT_USUAL * usual + names_vote(in, centre) + limbs_vote(in, centre) + ends_vote(in, centre, has_legs);
    reading_doubt(in, fabsf(votes), PLAIN_FRONT);
    if (votes < 0)
        reading_turn(in, (quat){0, 1, 0, 0});
}
