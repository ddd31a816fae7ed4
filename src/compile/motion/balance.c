#include "compile/motion/balance.h"

#include "compile/motion/legs.h"

enum { DIRECTIONS = 8, SMOOTHING_ROUNDS = 12 };
static const float MIDDLE = 0.7f;    /* of the ground that the feet span: where a body at rest keeps its weight */
static const float MOST_LEAD = 0.3f; /* leg lengths by which the feet are moved under the weight */
static const float MOST_LEAN = 45 * DEGREE;
static const float SPARE_REACH = 0.004f; /* leg lengths, so that a runner does not land on a locked knee */
static const float RECOVERY = 0.5f; /* of the way back over the feet in each pass; a moving body need not get there */

vec3 balance_centre(const character *who, const pose *in)
{
    rigid at[MOST_BONES];
    pose_place(who->body, in, at);
    vec3 sum = {0};
    float whole = 1e-20f;
    for (uint32_t b = 0; b < who->body->bone_count; b++) {
        const solid *flesh = &who->flesh.solids[b];
        sum = v3_step(sum, posed_point(who->body, at, b, flesh->centre), flesh->mass);
        whole += flesh->mass;
    }
    return v3_scale(sum, 1 / whole);
}

/* How far the planted feet reach along a level direction; -FAR if there are none. */
static float support_along(const body *of, const pose *in, vec3 way)
{
    float most = -FAR;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        if (!is_leg(&of->limbs[l]) || !goal_is_planted(&in->goals[l]))
            continue;
        const bone *foot = &of->bones[of->limbs[l].end];
        vec3 span = quat_rotate(in->goals[l].foot, v3_sub(foot->end, foot->start));
        float heel = leg_uprightness(of, &of->limbs[l]) > 0.5f ? -FAR : 0;
        most = greater(most, v3_dot(in->goals[l].ankle, way) + greater(v3_dot(span, way), heel) + bone_girth(foot));
    }
    return most;
}

static float outside_middle(const body *of, const pose *in, vec3 centre, vec3 way)
{
    float high = support_along(of, in, way), low = -support_along(of, in, v3_scale(way, -1)), at = v3_dot(centre, way);
    return high < low ? 0 : at - clamp(at, mix(low, high, 0.5f - MIDDLE / 2), mix(low, high, 0.5f + MIDDLE / 2));
}

void balance_stance(character *who, const pose *stand)
{
    const body *of = who->body;
    vec3 centre = balance_centre(who, stand), lever = v3_sub(centre, v3_add(of->bones[HIPS_BONE].start, stand->shift));
    float ahead = outside_middle(of, stand, centre, AXIS_Z), most = MOST_LEAD * who->leg_length;
    /* Only a body on one pair of legs can tip without lifting some, and it does so only for what its feet cannot do. */
    if (who->leg_count <= 2 && fabsf(ahead) > most) {
        float radius = sqrtf(square(lever.y) + square(lever.z)), now = arc_tangent(lever.z, lever.y);
        float wanted = lever.z - ahead + clamp(ahead, -most, most);
        float lean = clamp(PI / 2 - arc_cosine(wanted / greater(radius, 1e-9f)) - now, -MOST_LEAN, MOST_LEAN);
        who->lean = lever.y > -0.5f * fabsf(lever.z) && lean * ahead < 0 ? lean : 0;
        ahead += radius * sine(now + who->lean) - lever.z;
    }
    who->lead = v3(clamp(outside_middle(of, stand, centre, AXIS_X), -most, most), 0, clamp(ahead, -most, most));
}

static bool is_borne(const body *of, const pose *in)
{
    return support_along(of, in, AXIS_Z) > -FAR;
}

/* The clip's heights are those of the centre of mass, so the hips make up for the limbs. A gait's keep their curve, and
 * come down as a whole by what the legs lack. A leap's leave and land as they were planned. */
static void follow_flight(context *ctx, const character *who, const take *solved, const pose *wanted, vec3 *shifts)
{
    uint32_t count = solved->frame_count - solved->loop;
    float *over = TEMP(ctx, float, count), drop = 0;
    for (uint32_t f = 0, left = 0; f < count; f++) {
        over[f] = balance_centre(who, &solved->frames[f]).y - solved->frames[f].shift.y;
        if (solved->swings)
            shifts[f].y = over[0] - over[f];
        if (!is_borne(who->body, &wanted[f]))
            continue;
        drop = lesser(drop, solved->frames[f].shift.y - wanted[f].shift.y - shifts[f].y);
        for (uint32_t n = left + 1; !solved->swings && n < f; n++) {
            float share = (float)(n - left) / (float)(f - left);
            shifts[n].y = mix(over[left] + solved->frames[left].shift.y - wanted[left].shift.y,
                              over[f] + solved->frames[f].shift.y - wanted[f].shift.y, share) -
                          over[n];
        }
        left = f;
    }
    for (uint32_t f = 0; solved->swings && drop < 0 && f < count; f++)
        shifts[f].y += drop - SPARE_REACH * who->leg_length;
}

void balance_hips(context *ctx, const character *who, const take *solved, const pose *wanted, vec3 *shifts)
{
    if (solved->ballistic)
        follow_flight(ctx, who, solved, wanted, shifts);
    /* A gait falls from foot to foot, and a captured clip has a balance of its own. */
    if (solved->contact != SINEW_CONTACT_ALWAYS || solved->swings || solved->source_file)
        return;
    vec3 *ways = TEMP(ctx, vec3, solved->frame_count);
    for (uint32_t f = 0; f < solved->frame_count; f++) {
        vec3 centre = balance_centre(who, &solved->frames[f]);
        for (uint32_t i = 0; i < DIRECTIONS && solved->frames[f].lie <= 0; i++) {
            vec3 way = v3(sine(2 * PI * (float)i / DIRECTIONS), 0, cosine(2 * PI * (float)i / DIRECTIONS));
            float outside = v3_dot(centre, way) - support_along(who->body, &solved->frames[f], way);
            if (outside > v3_length(ways[f]) && outside < FAR / 2)
                ways[f] = v3_scale(way, -lesser(outside, MOST_LEAD / 2 * who->leg_length));
        }
    }
    smooth_over_frames(ctx, solved, ways, SMOOTHING_ROUNDS);
    for (uint32_t f = 0; f < solved->frame_count; f++)
        shifts[f] = v3_step(shifts[f], ways[f], RECOVERY);
}
