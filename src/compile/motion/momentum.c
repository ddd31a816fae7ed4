#include "compile/motion/momentum.h"

#include "compile/motion/balance.h"
#include "compile/motion/legs.h"

static const float FLATTEST_ARC = 0.75f; /* of a thrown body's; artists' runs have 0.7 to 0.95 */

static bool is_airborne(const body *of, const pose *frame)
{
    for (uint32_t l = 0; l < of->limb_count; l++)
        if (is_leg(&of->limbs[l]) && frame->goals[l].clearance < TOUCH * of->size)
            return false;
    return true;
}

/* The gait throws the hips, but the back swings the weight about them, and the last foot down may push it higher. */
void momentum_arch_flights(const character *who, take *to)
{
    uint32_t cycle = to->frame_count - 1;
    if (!to->loop || to->gait_gravity <= 0)
        return;
    float fall = FLATTEST_ARC * to->gait_gravity * square(take_time(to, 1)) / 2;
    for (uint32_t off = 0; off < cycle; off++) {
        if (is_airborne(who->body, &to->frames[off]))
            continue;
        uint32_t span = 1;
        while (is_airborne(who->body, &to->frames[(off + span) % cycle]))
            span++;
        if (span == 1)
            continue;
        float from = balance_centre(who, &to->frames[off]).y;
        float onto = balance_centre(who, &to->frames[(off + span) % cycle]).y;
        for (uint32_t n = 1; n < span; n++) {
            pose *frame = &to->frames[(off + n) % cycle];
            float arc = mix(from, onto, (float)n / (float)span) + fall * (float)n * (float)(span - n);
            frame->shift.y += greater(arc - balance_centre(who, frame).y, 0);
        }
    }
    to->frames[cycle].shift.y = to->frames[0].shift.y;
}

/* Over the ground, between two frames: the mean of the skin that is lowest in each. */
static vec3 belly_slip(const character *who, const pose *before, const pose *after)
{
    affine was[MOST_BONES], now[MOST_BONES];
    pose_skin(who->body, before, was);
    pose_skin(who->body, after, now);
    vec3 slip = {0};
    for (uint32_t k = 0; k < 2; k++) {
        uint32_t v = character_lowest(who, k ? now : was, 1 << PATCH_TRUNK, NONE).vertex;
        if (v != NONE)
            slip = v3_step(slip,
                           v3_sub(pose_to_ground(after, character_point(who, now, v)),
                                  pose_to_ground(before, character_point(who, was, v))),
                           0.5f);
    }
    return v3_level(slip);
}

static float hop_into(const take *of, uint32_t f)
{
    return of->frames[f - 1].hop + of->frames[f].hop;
}

static bool grips_floor(const body *of, const take *in)
{
    for (const pose *frame = in->frames; frame < in->frames + in->frame_count; frame++)
        for (uint32_t l = 0; l < of->limb_count; l++)
            if (frame->goals[l].gripping)
                return true;
    return false;
}

void momentum_hold_belly(context *ctx, const character *who, take *to)
{
    const pose *last = &to->frames[to->frame_count - 1];
    if (who->leg_count || !to->loop || to->rippled || to->contact != SINEW_CONTACT_STEPS || last->heading != 0 ||
        v3_length(v3_level(last->travel)) == 0 || grips_floor(who->body, to))
        return;
    vec3 *slips = TEMP(ctx, vec3, to->frame_count), slipped = {0}, held = {0};
    float hopped = 0;
    for (uint32_t f = 1; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        if (hop_into(to, f) <= 0)
            slips[f] = belly_slip(who, &to->frames[f - 1], &to->frames[f]);
        slipped = v3_add(slipped, slips[f]);
        hopped += hop_into(to, f);
    }
    for (uint32_t f = 1; hopped > 0 && f + 1 < to->frame_count; f++) {
        held = v3_step(v3_sub(held, slips[f]), slipped, hop_into(to, f) / hopped);
        to->frames[f].shift = v3_add(to->frames[f].shift, held);
    }
}
