#include "compile/motion/clear.h"

enum { PUSHES = 10, MOST_PROBES = 32 };
static const float MOST_PUSH = 14 * DEGREE;

typedef struct probe {
    uint32_t bone;
    vec3 point; /* as modelled */
    float radius;
} probe;

typedef struct clearing {
    const performer *who;
    uint32_t limb;
    probe probes[MOST_PROBES];
    uint32_t probe_count;
    uint32_t obstacles[MOST_BONES], obstacle_count;
} clearing;

/* The root of a limb lies against the body whatever it does, so probes start at its first joint. */
static void choose_probes(clearing *work)
{
    const body *of = work->who->body;
    const limb *own = &of->limbs[work->limb];
    uint32_t last = limb_last(own);
    for (uint32_t b = own->first + (own->role == SINEW_TAIL ? 2 : 1); b <= last && work->probe_count + 3 <= MOST_PROBES;
         b++) {
        const bone *each = &of->bones[b];
        const bulk *flesh = &work->who->bulks[b];
        float radius = flesh->solid ? lesser(flesh->half.x, flesh->half.z) : bone_girth(each);
        work->probes[work->probe_count++] = (probe){b, each->start, 0.6f * radius};
        work->probes[work->probe_count++] = (probe){b, v3_mix(each->start, each->end, 0.5f), 0.95f * radius};
        if (b == own->end)
            work->probes[work->probe_count++] =
                (probe){b, v3_step(v3_mix(each->start, each->end, 1.35f), each->frame.z, -radius), 1.2f * radius};
    }
}

static void choose_obstacles(clearing *work)
{
    const body *of = work->who->body;
    const limb *own = &of->limbs[work->limb];
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        const bone *each = &of->bones[b];
        const limb *other = each->limb == NONE ? NULL : &of->limbs[each->limb];
        bool yields =
            other && (other == own || limb_is_extra(other) || (other->role == SINEW_ARM && !limb_is_extra(own)));
        bool is_seat = own->role == SINEW_TAIL && b == of->bones[own->first].parent;
        if (work->who->bulks[b].solid && !yields && !is_seat && each->kind != BONE_DIGIT && each->kind != BONE_GIRDLE &&
            each->kind != BONE_TOES)
            work->obstacles[work->obstacle_count++] = b;
    }
}

/* The way out of the bone's bulk, as long as the ball is deep in it. */
static vec3 way_out(const performer *who, const rigid *at, uint32_t b, vec3 centre, float radius)
{
    const bone *each = &who->body->bones[b];
    const bulk *flesh = &who->bulks[b];
    vec3 from = v3_sub(centre, at[b].at);
    if (v3_dot(from, from) > square(v3_length(flesh->centre) + 1.3f * v3_most(flesh->half) + radius))
        return v3(0, 0, 0);
    vec3 local = v3_sub(affine_local(&each->frame, v3_add(quat_rotate(quat_inverse(at[b].turn), from), each->start)),
                        flesh->centre);
    float cap = lesser(flesh->half.y, lesser(flesh->half.x, flesh->half.z)), straight = flesh->half.y - 0.7f * cap;
    local.y -= clamp(local.y, -straight, straight);
    vec3 per = v3(1 / (flesh->half.x + radius), 1 / (cap + radius), 1 / (flesh->half.z + radius)),
         scaled = v3_mul(local, per), slope = v3_mul(scaled, per);
    float out = v3_length(scaled);
    if (out >= 1 || out < 1e-6f)
        return v3(0, 0, 0);
    return quat_rotate(at[b].turn,
                       affine_direction(&each->frame, v3_scale(slope, (1 - out) * out / v3_dot(slope, slope))));
}

/* Swings the whole limb from its root. Each contact asks for a turn, and the deeper ones count for more. False if it
 * was clear already. */
static bool push_out(const clearing *work, pose *to, rigid *at)
{
    const body *of = work->who->body;
    uint32_t first = of->limbs[work->limb].first;
    for (uint32_t push = 0; push < PUSHES; push++) {
        vec3 turn = {0};
        float whole = 0;
        for (uint32_t p = 0; p < work->probe_count; p++) {
            const probe *each = &work->probes[p];
            vec3 centre = posed_point(of, at, each->bone, each->point), lever = v3_sub(centre, at[first].at);
            for (uint32_t i = 0; i < work->obstacle_count; i++) {
                vec3 out = way_out(work->who, at, work->obstacles[i], centre, each->radius);
                float depth = v3_dot(out, out);
                turn = v3_step(turn, v3_cross(lever, out), depth / (v3_dot(lever, lever) + 1e-12f));
                whole += depth;
            }
        }
        float angle = whole > 0 ? v3_length(turn) / whole : 0;
        if (angle < 0.05f * DEGREE)
            return push > 0;
        pose_aim(of, to, at, first, quat_mul(quat_about(v3_unit(turn), lesser(angle, MOST_PUSH)), at[first].turn));
        pose_place_limb(of, to, work->limb, at);
    }
    return true;
}

void clear_body(context *ctx, const performer *who, bool extra, take *to)
{
    const body *of = who->body;
    scratch_mark mark = scratch_begin(ctx);
    clearing *limbs = TEMP(ctx, clearing, of->limb_count);
    uint32_t count = 0;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        /* A midline tail that the body's own wave runs down lies where that puts it. */
        bool rippled = to->rippled && of->limbs[l].role == SINEW_TAIL && of->limbs[l].side == 0;
        if (of->limbs[l].role == SINEW_LEG || limb_is_extra(&of->limbs[l]) != extra || rippled)
            continue;
        limbs[count] = (clearing){who, l};
        choose_probes(&limbs[count]);
        choose_obstacles(&limbs[count++]);
    }
    vec3 *pushes = TEMP(ctx, vec3, (size_t)count * to->frame_count);
    rigid at[MOST_BONES];
    /* Pushes are found, eased over time so that nothing jerks, and then topped up. */
    bool any = count > 0;
    for (uint32_t pass = 0; pass < 2 && any; pass++) {
        any = pass > 0;
        for (uint32_t f = 0; f < to->frame_count; f++) {
            context_heed_cancel(ctx);
            pose *frame = &to->frames[f];
            for (uint32_t i = 0; pass && i < count; i++) {
                quat *turn = &frame->turns[of->limbs[limbs[i].limb].first];
                *turn = quat_mul(quat_from_vector(pushes[(size_t)i * to->frame_count + f]), *turn);
            }
            pose_place(of, frame, at);
            for (uint32_t i = 0; i < count; i++) {
                quat *turn = &frame->turns[of->limbs[limbs[i].limb].first], before = *turn;
                bool pushed = push_out(&limbs[i], frame, at);
                pushes[(size_t)i * to->frame_count + f] =
                    pushed ? quat_to_vector(quat_mul(*turn, quat_inverse(before))) : v3(0, 0, 0);
                any |= pushed;
                *turn = before;
            }
        }
        for (uint32_t i = 0; i < count; i++)
            smooth_over_frames(ctx, to, pushes + (size_t)i * to->frame_count, pass ? 1 : 4);
    }
    for (uint32_t i = 0; any && i < count; i++) {
        context_heed_cancel(ctx);
        for (uint32_t f = 0; f < to->frame_count; f++) {
            quat *turn = &to->frames[f].turns[of->limbs[limbs[i].limb].first];
            *turn = quat_mul(quat_from_vector(pushes[(size_t)i * to->frame_count + f]), *turn);
        }
    }
    scratch_rewind(ctx, mark);
}
