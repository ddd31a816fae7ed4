#include "compile/motion/trail.h"

enum { LAPS = 3, SETTLING_FRAMES = 7 };
static const float LAG = 0.16f;      /* seconds from the root to the tip, for a tail of 1 m */
static const float STIFFNESS = 7;    /* radians a second at which that tail swings */
static const float DAMPING = 0.3f;   /* of the critical */
static const float LOOSENESS = 0.8f; /* how much of the shaking is felt */
static const float MOST_SWING = 34 * DEGREE, MOST_AT_A_JOINT = 9 * DEGREE;

seating *trail_find_seats(context *ctx, const body *of, const take *in)
{
    seating *seats = TEMP(ctx, seating, of->limb_count);
    bool any = false;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        if (of->limbs[l].role == SINEW_TAIL)
            seats[l] = (seating){TEMP(ctx, quat, in->frame_count), TEMP(ctx, vec3, in->frame_count)};
        any |= seats[l].turns != NULL;
    }
    for (uint32_t f = 0; any && f < in->frame_count; f++) {
        context_heed_cancel(ctx);
        rigid at[MOST_BONES];
        pose_place(of, &in->frames[f], at);
        for (uint32_t l = 0; l < of->limb_count; l++) {
            const bone *root = &of->bones[of->limbs[l].first];
            if (!seats[l].turns)
                continue;
            seats[l].turns[f] = at[root->parent].turn;
            seats[l].middles[f] =
                posed_point(of, at, root->parent, v3_step(root->start, root->frame.y, of->limbs[l].length / 2));
        }
    }
    return seats;
}

/* Over the ground, from a frame to the next. */
static vec3 step_after(const take *of, const seating *seat, int frame)
{
    uint32_t f = lesser_count(frame_within(of, frame), of->frame_count - 2);
    return v3_add(v3_sub(seat->middles[f + 1], seat->middles[f]),
                  v3_sub(of->frames[f + 1].travel, of->frames[f].travel));
}

/* A damped spring, driven by the seat's acceleration. A loop is run until it repeats. */
static quat *find_swings(context *ctx, const body *of, const seating *seat, const bone *each, const take *in)
{
    const limb *own = &of->limbs[each->limb];
    float rate = lesser(STIFFNESS / sqrtf(own->length * of->metres), 20) / FRAMES_A_SECOND;
    float count = (float)own->segment_count, most = lesser(MOST_SWING, MOST_AT_A_JOINT * count);
    quat *swings = TEMP(ctx, quat, in->frame_count);
    vec3 bent = {0}, speed = {0};
    for (uint32_t lap = 0; lap < (in->loop ? LAPS : 1); lap++) {
        for (int f = 0; f < (int)(in->frame_count - in->loop); f++) {
            swings[f] = quat_from_vector(v3_scale(bent, most / (count * (most + v3_length(bent)))));
            vec3 jolt =
                quat_rotate(quat_inverse(seat->turns[f]), v3_sub(step_after(in, seat, f), step_after(in, seat, f - 1)));
            speed = v3_step(v3_scale(speed, 1 - 2 * DAMPING * rate), bent, -square(rate));
            speed = v3_step(speed, v3_cross(jolt, each->frame.y), 2 * LOOSENESS / own->length);
            bent = v3_add(bent, speed);
        }
    }
    return swings;
}

void trail_bone(context *ctx, const body *of, const seating *seat, uint32_t b, take *to)
{
    const limb *own = &of->limbs[of->bones[b].limb];
    float lag = LAG * FRAMES_A_SECOND * sqrtf(own->length * of->metres) / (float)own->segment_count,
          late = lag * (float)(b - own->first);
    quat *swings = find_swings(ctx, of, seat, &of->bones[b], to), *keyed = TEMP(ctx, quat, to->frame_count);
    for (uint32_t f = 0; f < to->frame_count; f++)
        keyed[f] = to->frames[f].turns[b];
    for (uint32_t f = 0; f < to->frame_count; f++) {
        /* A clip that does not loop must end in its stance. */
        float loose = to->loop ? 1 : smoothstep(0, SETTLING_FRAMES, (float)(to->frame_count - 1 - f));
        quat behind =
            quat_mul(quat_inverse(turn_back(to, seat->turns, f, late)), turn_back(to, seat->turns, f, late + lag));
        quat swung = quat_share(turn_back(to, swings, f, late / 2), loose * (1 - to->frames[f].lie));
        to->frames[f].turns[b] = quat_mul(quat_mul(behind, swung), turn_back(to, keyed, f, loose * late));
    }
}
