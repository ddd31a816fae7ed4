/* Tails, wings, fins, arms and fingers. Makers model these in any pose, so but for a wing in flight each keeps the
 * creature's own carriage, and moves from there as the source's does from its usual one. */
#include "compile/retarget/animal_fit.h"
#include "compile/retarget/fit.h"

#include <string.h>

/* At one joint. */
static const float MOST_TAIL_BEND = 70 * DEGREE, MOST_WING_BEAT = 110 * DEGREE, MOST_WING_BEND = 70 * DEGREE,
                   MOST_ARM_SWING = 110 * DEGREE, MOST_ELBOW = 70 * DEGREE, MOST_CURL = 55 * DEGREE;
/* A tail takes this share of the source's carriage if that is within the first angle of its own, and none past the
 * second. */
static const float CARRIAGE_SHARE = 0.75f, LIKE_CARRIAGE = 55 * DEGREE, UNLIKE_CARRIAGE = 85 * DEGREE;
static const float OUTER_PART = 0.6f;     /* along a limb: where its movement is judged */
static const float FINGERS_SHARE = 0.6f;  /* of a wing's hand's turn, that is its first finger's */
static const float BEATING = 35 * DEGREE; /* a wing that moves by less on the ground is folded */
static const float ALIVE = 2 * DEGREE;    /* a tail that never moves by this much was not animated */
static const float THUMB_SHARE = 0.4f;    /* most of a real thumb's turn is at its root, across the palm */
/* An arm that the source lacks swings by this much for each leg's length that the foreleg under it steps, and its elbow
 * bends by this share as it comes forward. */
static const float ARM_SWING = 45 * DEGREE, ELBOW_SHARE = 0.6f;

static quat against(const rigid *shot, uint32_t base, quat turn)
{
    return quat_mul(quat_inverse(shot[base].turn), turn);
}

/* How a part of a limb has turned from its usual carriage, against the trunk. */
static quat change_at(const animal *who, const animal_limb *theirs, const rigid *shot, float share)
{
    quat usual = against(who->usual, theirs->base, animal_turn_along(who, who->usual, theirs->chain, share));
    return quat_mul(against(shot, theirs->base, animal_turn_along(who, shot, theirs->chain, share)),
                    quat_inverse(usual));
}

static float widest_change(const animal_fitting *job, const animal_limb *theirs)
{
    quat first = change_at(job->who, theirs, animal_frame(job->motion, 0), OUTER_PART);
    float most = 0;
    for (uint32_t f = 1; f < job->out->frame_count; f++)
        most = greater(most, quat_angle(first, change_at(job->who, theirs, animal_frame(job->motion, f), 0.6f)));
    return most;
}

static vec3 span_of(const rigid *shot, animal_chain chain)
{
    return v3_unit(v3_sub(shot[chain_tip(chain)].at, shot[chain.first].at));
}

/* Brings a tail most of the way to the source's carriage, unless that is another thing altogether, as a sting is. */
static quat carriage_of(const animal_fitting *job, const limb *own, const animal_limb *theirs)
{
    const rigid *usual = job->who->usual;
    vec3 from = v3_unit(v3_sub(job->on->bones[limb_last(own)].end, job->on->bones[own->first].start));
    vec3 to = quat_rotate(quat_inverse(usual[theirs->base].turn), span_of(usual, theirs->chain));
    bool follows = own->role == SINEW_TAIL && own->segment_count > 1 && own->hanging_length <= 0;
    return quat_share(quat_between(from, v3_unit(v3(0, to.y, to.z))),
                      follows ? CARRIAGE_SHARE * smoothstep(UNLIKE_CARRIAGE, LIKE_CARRIAGE, v3_angle(from, to)) : 0);
}

static void follow_chain(const animal_fitting *job, const limb *own, const animal_limb *theirs, float most)
{
    const body *on = job->on;
    const quat carriage = carriage_of(job, own, theirs);
    rigid at[MOST_BONES];
    for (uint32_t f = 0; f < job->out->frame_count; f++) {
        const rigid *shot = animal_frame(job->motion, f);
        pose *to = &job->out->frames[f];
        pose_place(on, to, at);
        quat base = at[on->bones[own->first].parent].turn;
        for (uint32_t b = own->first; b <= limb_last(own); b++) {
            float share = bones_share(on, own->first, limb_last(own), b);
            quat whole = quat_mul(base, quat_mul(change_at(job->who, theirs, shot, share), carriage));
            bone_follow(on, to, at, b, whole, most);
        }
    }
}

void animal_fit_tails(const animal_fitting *job)
{
    const animal_limb *theirs = animal_nth(job->who, TAILS, NO_SIDE, 0);
    if (!theirs || widest_change(job, theirs) < ALIVE)
        return;
    for (const limb *own = job->on->limbs; own < job->on->limbs + job->on->limb_count; own++) {
        bone_kind seat = job->on->bones[job->on->bones[limb_root(own)].parent].kind;
        if (own->role == SINEW_TAIL && own->side == 0 && seat == BONE_SPINE) {
            follow_chain(job, own, theirs, MOST_TAIL_BEND);
            job->out->rippled = true;
        }
    }
}

/* The whole wing is first laid the way that the source's is modelled, which may be raised or swept. */
static void follow_wing(const animal_fitting *job, const limb *wing, const animal_limb *theirs)
{
    const body *on = job->on;
    const animal *who = job->who;
    vec3 own_span = v3_unit(v3_sub(on->bones[limb_last(wing)].end, on->bones[wing->first].start));
    quat laid = quat_between(own_span, span_of(who->rest, theirs->chain));
    uint32_t hand = chain_tip(theirs->chain) - 1;
    animal_chain arm = {theirs->chain.first, greater_count(theirs->chain.bones - 1, 1)};
    rigid at[MOST_BONES];
    for (uint32_t f = 0; f < job->out->frame_count; f++) {
        const rigid *shot = animal_frame(job->motion, f);
        pose *to = &job->out->frames[f];
        pose_place(on, to, at);
        /* Where the source's wing has fingers, the creature's whole hand goes between them and their wrist. */
        quat outer = theirs->digit_count
                         ? quat_slerp(shot[hand].turn, shot[theirs->digits[0].first].turn, FINGERS_SHARE)
                         : shot[hand].turn;
        for (uint32_t b = wing->first; b <= limb_last(wing); b++) {
            uint32_t last = wing->first + wing->segment_count - 1;
            quat whole = b > last ? outer : animal_turn_along(who, shot, arm, bones_share(on, wing->first, last, b));
            bone_follow(on, to, at, b, turn_on_spot(to, quat_mul(whole, laid)),
                        b == wing->first ? MOST_WING_BEAT : MOST_WING_BEND);
        }
    }
}

static float elbow_bend(const rigid *shot, animal_chain arm)
{
    const rigid *at = shot + arm.first;
    return arm.bones < 2 ? 0 : v3_angle(v3_sub(at[1].at, at[0].at), v3_sub(at[2].at, at[1].at));
}

/* `swing` is in the axes of the bone that the arm is on. */
static void swing_arm(const body *on, const limb *arm, quat swing, float bend, pose *to)
{
    vec3 turn = quat_to_vector(swing);
    swing = quat_about(v3_unit(turn), fit_eased(v3_length(turn), MOST_ARM_SWING / 2, MOST_ARM_SWING));
    to->turns[arm->first] = quat_mul(swing, limb_has_mode(arm, "grasp") ? arm->hang : NO_TURN);
    uint32_t elbow = arm->first + arm->segment_count / 2;
    if (elbow > arm->first)
        to->turns[elbow] = quat_about(on->bones[elbow].hinge, fit_eased(bend, MOST_ELBOW / 2, MOST_ELBOW));
}

static void follow_arm(const animal_fitting *job, const limb *arm, const animal_limb *theirs)
{
    const rigid *usual = job->who->usual;
    animal_chain upper = {theirs->chain.first, 1};
    vec3 from = quat_rotate(quat_inverse(usual[theirs->base].turn), span_of(usual, upper));
    for (uint32_t f = 0; f < job->out->frame_count; f++) {
        const rigid *shot = animal_frame(job->motion, f);
        quat swing = quat_between(from, quat_rotate(quat_inverse(shot[theirs->base].turn), span_of(shot, upper)));
        swing_arm(job->on, arm, swing, elbow_bend(shot, theirs->chain) - elbow_bend(usual, theirs->chain),
                  &job->out->frames[f]);
    }
}

/* It hangs, and swings against the foremost leg on its side. */
static void swing_with_legs(const animal_fitting *job, const limb *arm)
{
    const body *on = job->on;
    const limb *leg = NULL;
    for (const limb *each = on->limbs; job->who->leg_count && each < on->limbs + on->limb_count; each++)
        if (each->role == SINEW_LEG && each->side == arm->side &&
            (!leg || on->bones[each->first].start.z > on->bones[leg->first].start.z))
            leg = each;
    const take *out = job->out;
    uint32_t period = out->frame_count - out->loop;
    float mean = 0;
    for (uint32_t f = 0; leg && f < period; f++)
        mean += (out->frames[f].goals[leg - on->limbs].ankle.z - out->frames[f].shift.z) / (float)period;
    for (uint32_t f = 0; f < period; f++) {
        pose *to = &out->frames[f];
        float step = leg && limb_has_mode(arm, "grasp")
                         ? (to->goals[leg - on->limbs].ankle.z - to->shift.z - mean) / leg->length
                         : 0;
        float angle = ARM_SWING * clamp(step, -1, 1) * (1 - to->lie) *
                      (out->loop ? 1 : sine(PI * (float)f / (float)(period - 1)));
        swing_arm(on, arm, quat_about(AXIS_X, angle), ELBOW_SHARE * greater(-angle, 0), to);
    }
}

/* How many of the creature's limbs of the same use and side are ahead of this one. */
static uint32_t rank_from_front(const body *on, const limb *own, const char *mode)
{
    uint32_t ahead = 0;
    for (const limb *each = on->limbs; each < on->limbs + on->limb_count; each++)
        ahead += each->role == SINEW_ARM && each->side == own->side && limb_has_mode(each, mode) &&
                 on->bones[each->first].start.z > on->bones[own->first].start.z;
    return ahead;
}

void animal_fit_arms(context *ctx, const animal_fitting *job)
{
    const body *on = job->on;
    bool *in_stance = NEW(ctx, bool, on->limb_count);
    job->out->in_stance = in_stance;
    for (uint32_t l = 0; l < on->limb_count; l++) {
        const limb *own = &on->limbs[l];
        in_stance[l] = own->role != SINEW_LEG;
        if (own->role != SINEW_ARM)
            continue;
        context_heed_cancel(ctx);
        bool flies = limb_has_mode(own, "flight"), swims = !flies && limb_has_mode(own, "swim");
        const animal_limb *theirs = flies ? animal_nth(job->who, WINGS, limb_side(own), 0)
                                    : swims
                                        ? animal_nth(job->who, FINS, limb_side(own), rank_from_front(on, own, "swim"))
                                        : animal_nth(job->who, ARMS, limb_side(own), own->rank);
        if (theirs && flies && (job->out->contact == SINEW_CONTACT_NONE || widest_change(job, theirs) > BEATING)) {
            follow_wing(job, own, theirs);
            in_stance[l] = false;
        } else if (theirs && swims) {
            follow_chain(job, own, theirs, MOST_WING_BEND);
        } else if (!flies && !swims && !limb_is_extra(own)) {
            if (theirs)
                follow_arm(job, own, theirs);
            else
                swing_with_legs(job, own);
        }
        for (uint32_t b = own->first; b <= limb_last(own); b++)
            fit_soften_snaps(job->out, b);
    }
}

/* The mean bend at a joint of one of the source's digits. */
static float digit_curl(const animal_limb *hand, uint32_t nth, const rigid *shot)
{
    animal_chain digit = hand->digits[nth];
    float sum = 0;
    for (uint32_t b = digit.first; b < chain_tip(digit); b++)
        sum += quat_angle(shot[b > digit.first ? b - 1 : chain_tip(hand->chain) - 1].turn, shot[b].turn);
    return sum / (float)digit.bones;
}

static bool is_thumb(const bone *digit)
{
    return strstr(digit->name, "Thumb") != NULL;
}

static void follow_fingers(const animal_fitting *job, uint32_t l, const animal_limb *hand)
{
    const body *on = job->on;
    const limb *arm = &on->limbs[l];
    uint32_t fingers = 0, nth = 0, theirs = hand->digit_count - hand->has_thumb, source = 0;
    for (uint32_t b = arm->end + 1; b < on->bone_count; b++)
        fingers += on->bones[b].kind == BONE_DIGIT && on->bones[b].parent == arm->end && !is_thumb(&on->bones[b]);
    for (uint32_t b = arm->end + 1; b < on->bone_count; b++) {
        const bone *digit = &on->bones[b];
        if (digit->kind != BONE_DIGIT || digit->limb != l)
            continue;
        if (digit->parent == arm->end)
            source = is_thumb(digit)
                         ? 0
                         : hand->has_thumb +
                               (fingers > 1 ? (2 * nth++ * (theirs - 1) + fingers - 1) / (2 * (fingers - 1)) : 0);
        for (uint32_t f = 0; f < job->out->frame_count; f++) {
            float curl = digit_curl(hand, source, animal_frame(job->motion, f)) * (is_thumb(digit) ? THUMB_SHARE : 1);
            job->out->frames[f].turns[b] = quat_about(digit->hinge, fit_eased(curl, MOST_CURL / 2, MOST_CURL));
        }
        fit_soften_snaps(job->out, b);
    }
}

void animal_fit_fingers(const animal_fitting *job)
{
    for (uint32_t l = 0; l < job->on->limb_count; l++) {
        const limb *own = &job->on->limbs[l];
        const animal_limb *hand = animal_nth(job->who, ARMS, limb_side(own), 0);
        if (own->role == SINEW_ARM && !limb_is_extra(own) && own->end != NONE && limb_has_mode(own, "grasp") && hand &&
            hand->digit_count > hand->has_thumb + 1U)
            follow_fingers(job, l, hand);
    }
}
