#include "anim/spring.h"

static const float STEPS_A_SECOND = 240;  /* four to a radian of the fastest spring, which keeps it stable */
static const float LONGEST_GAP = 2;       /* seconds */
static const float MOST_WIND_UP = 2;      /* reaches: a harder blow would only ring for longer */
static const float MOST_BEND = 0.9f;      /* radians from where the pose points a bone */
static const float MOST_KINK = 0.4f;      /* radians at one joint */
static const float SQUASH_BY_STOP = 0.4f; /* a body that stops bunches up, by this share of what a landing does */

vec3 spring_point(const struct skeleton *of, const rigid *placed, uint32_t bone)
{
    if (of->bones[bone].parent != NONE)
        return of->bones[bone].kind == BONE_FLESH ? placed[bone].at : posed_tip(of, placed, bone);
    vec3 middle = placed[bone].at;
    for (uint32_t b = 0, count = 0; b < of->bone_count; b++)
        if (of->bones[b].kind == BONE_SPINE)
            middle = v3_mix(middle, posed_tip(of, placed, b), 1 / (float)++count);
    return middle;
}

void spring_step(const spring *of, spring_state *state, vec3 kick, float seconds)
{
    if (seconds > LONGEST_GAP) {
        *state = (spring_state){0};
        return;
    }
    uint32_t steps = (uint32_t)greater(ceilf(seconds * STEPS_A_SECOND - 0.01f), 1);
    float step = seconds / (float)steps, drag = 1 / (1 + 2 * of->damping * of->rate * step);
    for (uint32_t i = 0; i < steps; i++) {
        vec3 pushed = v3_step(v3_step(state->velocity, kick, -1 / (float)steps), state->lag, -square(of->rate) * step);
        state->velocity = v3_scale(pushed, drag);
        state->lag = v3_step(state->lag, state->velocity, step);
        float wound = v3_length(state->lag), most = MOST_WIND_UP * of->reach;
        if (wound > most)
            *state = (spring_state){v3_scale(state->lag, most / wound), v3_scale(state->velocity, most / wound)};
    }
}

vec3 spring_limit(vec3 lag, float most)
{
    float share = most > 0 ? lesser(v3_length(lag) / most, 1e6f) : 0;
    return v3_scale(lag, most > 0 ? 1 / sqrtf(sqrtf(1 + square(square(share)))) : 0);
}

vec3 spring_over_floor(const struct bone *of, vec3 lag, float height)
{
    float room = height - greater(of->end_radius.x, of->end_radius.y);
    return lag.y < 0 ? v3(lag.x, spring_limit(v3(0, lag.y, 0), room).y, lag.z) : lag;
}

void spring_pose(const struct skeleton *of, const spring *springs, uint32_t count, const vec3 *lags,
                 const rigid *placed, struct pose *to)
{
    vec3 swing = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t b = springs[i].bone;
        const struct bone *each = &of->bones[b];
        if (each->parent == NONE)
            continue;
        quat into_parent = quat_inverse(placed[each->parent].turn);
        if (each->kind == BONE_FLESH) {
            to->offsets[b] = v3_add(to->offsets[b], quat_rotate(into_parent, lags[i]));
            continue;
        }
        /* The bone turns to lie between its own lagging tip and its parent's. */
        bool chained = i && springs[i - 1].bone == each->parent && of->bones[each->parent].limb == each->limb;
        vec3 along = v3_sub(posed_tip(of, placed, b), placed[b].at),
             aside = chained ? v3_sub(lags[i], lags[i - 1]) : lags[i];
        vec3 wanted = v3_scale(v3_cross(along, aside), 1 / greater(v3_dot(along, along), 1e-12f)),
             above = chained ? swing : v3(0, 0, 0),
             kink = spring_limit(v3_sub(spring_limit(wanted, MOST_BEND), above), MOST_KINK);
        swing = v3_add(above, kink);
        to->turns[b] = quat_mul(quat_carry(into_parent, quat_from_vector(kink)), to->turns[b]);
    }
}

float spring_squash(const spring *root, vec3 lag, float squash)
{
    float asked = root->reach > 0 ? MOST_SQUASH * (SQUASH_BY_STOP * lag.z - lag.y) / root->reach : 0;
    return squash + spring_limit(v3(asked, 0, 0), MOST_SQUASH - (asked < 0 ? -squash : squash)).x;
}
