/* The scale from an animal to the creature, and the creature's trunk, neck and head. */
#include "compile/retarget/animal_fit.h"

#include "compile/retarget/fit.h"

static const float WIDEST_JAW = 25 * DEGREE;
/* At one joint. After a bone that is shorter than it is thick, it is less, down to this share. */
static const float MOST_BEND = 70 * DEGREE, STOUT_SHARE = 0.5f;
/* A torso that rises over the forelegs takes this share of the trunk's tilt, as a rider does, and its head this share
 * of the source's. */
static const float RIDER_TILT = 0.35f, RIDER_NOD = 0.4f;
static const float FLIER_NECK = 0.6f;        /* of the way from the creature's neck to the source's */
static const float NEARBY = 0.02f;           /* of a row of bones, on each side of a place whose direction is wanted */
static const float TORSO_RISE = 45 * DEGREE; /* from upright */
static const float PAST_ITS_SIDE = -0.3f, ON_ITS_BACK = -0.7f; /* cosines of a roll */
static const float DOWN = 0.6f;                                /* of lying */
static const float SHORTEST_PART = 0.1f;                       /* in legs, so that a stump cannot blow the scale up */
static const float SETTLING = 0.125f; /* of its slackness, that a limb gains in a frame once the body is down */

float bones_share(const body *on, uint32_t first, uint32_t last, uint32_t b)
{
    float before = bone_length(&on->bones[b]) / 2, whole = 1e-20f;
    for (uint32_t each = last; each != NONE && each >= first; each = on->bones[each].parent) {
        whole += bone_length(&on->bones[each]);
        before += each < b ? bone_length(&on->bones[each]) : 0;
    }
    return before / whole;
}

void bone_follow(const body *on, pose *to, rigid *at, uint32_t b, quat whole, float most)
{
    quat parent = at[on->bones[b].parent].turn;
    vec3 own = quat_to_vector(quat_mul(quat_inverse(parent), whole));
    to->turns[b] = quat_about(v3_unit(own), fit_eased(v3_length(own), most / 2, most));
    at[b].turn = quat_mul(parent, to->turns[b]);
}

/* The spine's last bone, and the last that is not part of a torso. */
typedef struct trunk_ends {
    uint32_t top, withers;
} trunk_ends;

static trunk_ends find_ends(const body *on)
{
    trunk_ends ends = {HIPS_BONE, HIPS_BONE};
    uint32_t legs = 0;
    for (const limb *each = on->limbs; each < on->limbs + on->limb_count; each++)
        legs += each->role == SINEW_LEG;
    for (uint32_t b = HIPS_BONE; b < on->bone_count; b++) {
        if (on->bones[b].kind != BONE_SPINE)
            continue;
        bool rises = legs > 2 && !skeleton_bears_leg(on, b) && v3_angle(on->bones[b].frame.y, AXIS_Y) < TORSO_RISE;
        ends.withers = rises || ends.withers != ends.top ? ends.withers : b;
        ends.top = b;
    }
    return ends;
}

/* The source's spine up to its forelegs, and whatever rises from there. */
static animal_chain source_torso(const animal *who)
{
    uint32_t first = chain_tip(who->spine);
    while (who->leg_count > 2 && first > who->limbs[who->leg_count - 1].base + 1 &&
           v3_angle(v3_sub(who->rest[first].at, who->rest[first - 1].at), AXIS_Y) < TORSO_RISE)
        first--;
    return (animal_chain){first, chain_tip(who->spine) - first};
}

/* The spine, the main neck and the main tail, which are all one line in a body with no legs. */
static bool is_backbone(const body *on, uint32_t b)
{
    const bone *own = &on->bones[b];
    if (own->kind == BONE_NECK)
        return skeleton_descends(on, on->heads[0].bone, b);
    const limb *tail = own->kind == BONE_SEGMENT || own->kind == BONE_END ? &on->limbs[own->limb] : NULL;
    return own->kind == BONE_SPINE ||
           (tail && tail->role == SINEW_TAIL && tail->side == 0 && on->bones[tail->first].parent == HIPS_BONE);
}

/* For each bone of it, how far its middle is from the tip of the tail. Gives the whole length. */
static float measure_backbone(const body *on, float *along)
{
    float length = 0;
    for (uint32_t n = 0; n < 2 * on->bone_count; n++) {
        bool in_tail = n < on->bone_count;
        uint32_t b = in_tail ? on->bone_count - 1 - n : n - on->bone_count;
        if (is_backbone(on, b) && (on->bones[b].limb != NONE) == in_tail) {
            along[b] = length + bone_length(&on->bones[b]) / 2;
            length += bone_length(&on->bones[b]);
        }
    }
    return length;
}

/* The turn of the source's backbone at a length from the tip of its tail. A snake's is modelled raised or flat as its
 * maker liked, so the creature's bone is first laid along it. */
static quat backbone_turn(const animal_fitting *job, const rigid *shot, uint32_t b, float along)
{
    const animal *who = job->who;
    const animal_limb *tail = animal_nth(who, TAILS, NO_SIDE, 0);
    float tail_length = tail ? animal_length(who, tail->chain) : 0, spine_length = animal_length(who, who->spine);
    bool in_tail = along<tail_length, in_neck = along> tail_length + spine_length && who->neck.bones;
    animal_chain chain = tail && in_tail ? tail->chain : in_neck ? who->neck : who->spine;
    float share = (in_tail ? tail_length - along : along - tail_length - (in_neck ? spine_length : 0)) /
                  greater(animal_length(who, chain), 1e-9f);
    quat turn = animal_turn_along(who, shot, chain, share);
    vec3 theirs = v3_sub(animal_point_along(who, who->rest, chain, share + NEARBY),
                         animal_point_along(who, who->rest, chain, share - NEARBY));
    const bone *own = &job->on->bones[b];
    theirs = v3_unit_or(v3_scale(theirs, in_tail == (own->limb != NONE) ? 1 : -1.0f), own->frame.y);
    return animal_swims(who) ? turn : quat_mul(turn, quat_between(own->frame.y, theirs));
}

static quat upright_share(quat turn, float share)
{
    return quat_slerp(quat_twist(turn, AXIS_Y), turn, share);
}

/* A flier's neck may be modelled stretched out in flight, so the creature's is laid part of the way along it. */
static quat neck_turn(const animal_fitting *job, const rigid *shot, uint32_t b)
{
    const body *on = job->on;
    const animal *who = job->who;
    quat chest = shot[chain_tip(who->spine) - 1].turn, skull = who->skull.bones ? shot[who->skull.first].turn : chest;
    if (on->bones[b].kind == BONE_HEAD)
        return skull;
    uint32_t first = b, last = b;
    while (on->bones[on->bones[first].parent].kind == BONE_NECK)
        first = on->bones[first].parent;
    for (uint32_t next = b + 1; next < on->bone_count; next++)
        last = on->bones[next].parent == last && on->bones[next].kind == BONE_NECK ? next : last;
    float share = bones_share(on, first, last, b);
    quat turn = who->neck.bones ? animal_turn_along(who, shot, who->neck, share) : quat_slerp(chest, skull, share);
    if (!who->neck.bones)
        return turn;
    vec3 theirs = v3_unit(v3_sub(who->rest[chain_tip(who->neck)].at, who->rest[who->neck.first].at));

    quat laid = quat_between(v3_unit(v3_sub(on->bones[last].end, on->bones[first].start)), theirs);
    return quat_mul(turn, quat_share(laid, animal_count(who, WINGS, LEFT) ? FLIER_NECK : 0));
}

static float most_bend(const body *on, uint32_t b)
{
    const bone *before = &on->bones[on->bones[b].parent];
    return MOST_BEND * clamp(bone_length(before) / greater(bone_girth(before), 1e-20f), STOUT_SHARE, 1);
}

static void fit_trunk(const animal_fitting *job, trunk_ends ends, const float *along, uint32_t frame)
{
    const body *on = job->on;
    const animal *who = job->who;
    const rigid *shot = animal_frame(job->motion, frame);
    pose *to = &job->out->frames[frame];
    animal_chain torso = source_torso(who), barrel = {who->spine.first, who->spine.bones - torso.bones};
    bool rides = ends.withers != ends.top && !torso.bones;
    quat chest = animal_turn_along(who, shot, barrel, 1), rider = upright_share(chest, mix(RIDER_TILT, 1, to->lie));
    rigid at[MOST_BONES];
    at[ROOT_BONE].turn = NO_TURN;
    for (uint32_t b = HIPS_BONE; b < on->bone_count; b++) {
        bone_kind kind = on->bones[b].kind;
        quat whole;
        at[b].turn = at[on->bones[b].parent].turn;
        if (!who->leg_count && is_backbone(on, b)) {
            whole = backbone_turn(job, shot, b, along[b] / job->scale);
        } else if (kind == BONE_SPINE && b <= ends.withers) {
            whole = animal_turn_along(who, shot, barrel, bones_share(on, HIPS_BONE, ends.withers, b));
        } else if (kind == BONE_SPINE) {
            float share = bones_share(on, ends.withers + 1, ends.top, b);
            whole = rides ? quat_slerp(chest, rider, lesser(3 * share, 1)) : animal_turn_along(who, shot, torso, share);
        } else if (kind == BONE_NECK || kind == BONE_HEAD) {
            whole = neck_turn(job, shot, b);
            whole = rides ? quat_slerp(rider, whole, kind == BONE_HEAD ? RIDER_NOD : RIDER_NOD / 2) : whole;
        } else {
            continue;
        }
        if (b == HIPS_BONE)
            at[b].turn = to->turns[b] = turn_on_spot(to, whole);
        else
            bone_follow(on, to, at, b, turn_on_spot(to, whole), most_bend(on, b));
    }
    to->jaw = clamp((animal_gape(who, shot) - who->shut) / WIDEST_JAW, 0, 1);
}

/* As animal_centre. */
static vec3 creature_centre(const animal_fitting *job, const pose *in)
{
    const body *on = job->on;
    rigid at[MOST_BONES];
    pose_place(on, in, at);
    vec3 centre = {0};
    float weight = 0;
    for (const limb *each = on->limbs; job->who->leg_count && each < on->limbs + on->limb_count; each++)
        if (each->role == SINEW_LEG)
            centre = v3_mix(centre, at[each->first].at, 1 / ++weight);
    for (uint32_t b = HIPS_BONE; !job->who->leg_count && b < on->bone_count; b++) {
        float length = is_backbone(on, b) && on->bones[b].kind != BONE_NECK ? bone_length(&on->bones[b]) : 0;
        weight += length;
        centre = v3_mix(centre, v3_mix(at[b].at, posed_tip(on, at, b), 0.5f), length / greater(weight, 1e-20f));
    }
    return centre;
}

/* The same for the source's legs that the creature's follow, since a biped may follow only the hind ones. */
static vec3 source_centre(const animal_fitting *job, const rigid *shot)
{
    vec3 centre = animal_centre(job->who, shot);
    float count = 0;
    for (const limb *each = job->on->limbs; job->who->leg_count && each < job->on->limbs + job->on->limb_count; each++)
        if (each->role == SINEW_LEG)
            centre = v3_mix(centre, shot[animal_leg_for(job, each)->chain.first].at, 1 / ++count);
    return centre;
}

/* Between the legs' mean and their least, so that short forelegs can keep up. */
static float find_scale(const animal_fitting *job, float backbone)
{
    const body *on = job->on;
    const animal *who = job->who;
    float sum = 0, least = FAR, count = 0;
    for (const limb *leg = on->limbs; who->leg_count && leg < on->limbs + on->limb_count; leg++) {
        if (leg->role != SINEW_LEG)
            continue;
        const animal_limb *theirs = animal_leg_for(job, leg);
        float own = v3_distance(on->bones[leg->first].start, on->bones[limb_last(leg)].end) /
                    greater(v3_distance(who->rest[theirs->chain.first].at, who->rest[theirs->paw].at), SHORTEST_PART);
        sum += own;
        least = lesser(least, own);
        count++;
    }
    if (count > 0)
        return (sum / count + least) / 2;
    const animal_limb *tail = animal_nth(who, TAILS, NO_SIDE, 0);
    return backbone / greater(animal_length(who, who->spine) + animal_length(who, who->neck) +
                                  (tail ? animal_length(who, tail->chain) : 0),
                              SHORTEST_PART);
}

static void place_trunk(const animal_fitting *job, vec3 modelled)
{
    vec3 rest = source_centre(job, job->who->rest);
    float settled = 0;
    for (uint32_t f = 0; f < job->out->frame_count; f++) {
        pose *to = &job->out->frames[f];
        vec3 moved = v3_scale(v3_sub(source_centre(job, animal_frame(job->motion, f)), rest), job->scale);
        /* The motion stage lays a body with no legs on the floor. */
        moved.y = job->who->leg_count || job->out->contact == SINEW_CONTACT_NONE ? moved.y : 0;
        to->shift = v3_sub(v3_add(modelled, pose_from_ground(to, moved)), creature_centre(job, to));
        /* Legs that are curled up in the air stay so. */
        float supine = smoothstep(PAST_ITS_SIDE, ON_ITS_BACK, quat_rotate(to->turns[HIPS_BONE], AXIS_Y).y);
        settled = clamp(to->lie > DOWN ? settled + SETTLING : settled - 2 * SETTLING, 0, 1);
        for (uint32_t l = 0; job->out->contact == SINEW_CONTACT_END && l < job->on->limb_count; l++)
            to->goals[l].slack = smoothstep(0, 1, settled) * (job->on->limbs[l].role == SINEW_LEG ? 1 - supine : 1);
    }
}

/* The source's point that strikes with one of the creature's limbs, or with NULL its head; NONE if there is none. */
static uint32_t striking_point(const animal_fitting *job, const limb *own)
{
    const animal *who = job->who;
    if (!own)
        return who->skull.bones && job->on->head_count ? chain_tip(who->skull) : NONE;
    const animal_limb *theirs = own->role == SINEW_LEG   ? animal_leg_for(job, own)
                                : own->role == SINEW_ARM ? animal_nth(who, ARMS, limb_side(own), own->rank)
                                                         : NULL;
    return theirs ? chain_tip(theirs->chain) : NONE;
}

/* It lands with the head, hand or foot that gets farthest from where it started, as it gets there. */
static void add_blow(context *ctx, const animal_fitting *job)
{
    const body *on = job->on;
    sinew_event blow = {"blow", 0, NONE};
    float farthest = 0;
    for (uint32_t l = 0; l <= on->limb_count; l++) {
        const limb *own = l < on->limb_count ? &on->limbs[l] : NULL;
        uint32_t tip = striking_point(job, own);
        for (uint32_t f = 1; tip != NONE && f < job->out->frame_count; f++) {
            vec3 moved = v3_sub(animal_frame(job->motion, f)[tip].at, animal_frame(job->motion, 0)[tip].at);
            /* A foot that only steps is no weapon. */
            float reach = own && own->role == SINEW_LEG ? lesser(fabsf(moved.z), 2 * moved.y) : moved.z;
            if (reach > farthest) {
                farthest = reach;
                blow = (sinew_event){"blow", take_time(job->out, f), own ? own->end : on->heads[0].bone};
            }
        }
    }
    if (farthest <= 0)
        return;
    sinew_event *slot = PUSH(ctx, job->out->events);
    for (; slot > job->out->events.items && slot[-1].time > blow.time; slot--)
        *slot = slot[-1];
    *slot = blow;
}

void animal_fit(context *ctx, animal_fitting *job, bool strikes)
{
    take *out = job->out;
    const trunk_ends ends = find_ends(job->on);
    const vec3 modelled = creature_centre(job, out->frames);
    float along[MOST_BONES] = {0};
    job->scale = find_scale(job, measure_backbone(job->on, along));
    out->rippled = !job->who->leg_count;
    out->contact = job->ground->contact;
    out->steady = job->ground->steady;
    for (uint32_t f = 0; f < out->frame_count; f++) {
        context_heed_cancel(ctx);
        out->frames[f].travel = v3_scale(job->ground->travel[f], job->scale);
        out->frames[f].heading = job->ground->headings[f];
        out->frames[f].lie = job->ground->lie[f];
        fit_trunk(job, ends, along, f);
    }
    if (job->who->leg_count)
        animal_fit_tails(job);
    for (uint32_t b = HIPS_BONE; b < job->on->bone_count; b++)
        fit_soften_snaps(out, b);
    place_trunk(job, modelled);
    if (job->who->leg_count)
        animal_fit_legs(ctx, job);
    animal_fit_arms(ctx, job);
    animal_fit_fingers(job);
    if (strikes)
        add_blow(ctx, job);
    if (out->loop) {
        pose *last = &out->frames[out->frame_count - 1];
        vec3 travel = last->travel;
        *last = pose_clone(ctx, job->on, out->frames);
        last->travel = travel;
    }
}
