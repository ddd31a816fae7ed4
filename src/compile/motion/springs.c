#include "compile/motion/springs.h"

#include "compile/model/springs.h"

static const float DECAYS_TO_REPEAT = 8; /* time constants, after which a loop's lag is the same in every lap */
static const float SETTLING = 2.5f;      /* radians of its swing over which a spring is stilled as a clip ends */
static const float DEAD_SQUASH = 0.11f;  /* of its height, that a soft body loses as it lies slack */
static const float FLOOR_SHARE = 0.8f;   /* of the room under it, that a mass may use */
static const float ALOFT = 0.002f;       /* of its size: a body that is further off the floor has left it */
static const float LONGEST_HANG = 3;     /* a parabola this many times as high as the keys is not what they meant */
static const float WING_FLARE = 0.5f;    /* of its lag */
/* A wing is modelled spread, so it is folded as far as its elbow has turned. */
static const float SPREAD_ELBOW = 15 * DEGREE, FOLDED_ELBOW = 45 * DEGREE;

/* Springs, and for each frame one lag for each of them. */
typedef struct shaking {
    spring springs[MOST_BONES];
    uint32_t count;
    vec3 *lags;
} shaking;

/* Over the ground, from a frame to the next. A soft body stretches to spring up, so only its descent shakes it. */
static vec3 velocity_after(const take *of, const shaking *in, uint32_t i, int frame)
{
    size_t f = lesser_count(frame_within(of, frame), of->frame_count - 2);
    vec3 step = v3_sub(in->lags[(f + 1) * in->count + i], in->lags[f * in->count + i]);
    step.y = in->springs[i].bone == ROOT_BONE ? lesser(step.y, 0) : step.y;
    return v3_scale(step, 1 / take_time(of, 1));
}

/* Turns one spring's points into its lags. */
static void run_spring(context *ctx, const take *of, shaking *in, uint32_t i, vec3 *kicks)
{
    const spring *own = &in->springs[i];
    uint32_t steps = of->frame_count - 1;
    for (uint32_t f = 0; f <= steps; f++)
        kicks[f] = v3_sub(velocity_after(of, in, i, (int)f), velocity_after(of, in, i, (int)f - 1));
    float laps = of->loop ? ceilf(DECAYS_TO_REPEAT / (own->damping * own->rate * of->seconds)) : 0;
    spring_state state = {0};
    for (uint32_t lap = 0; lap <= (uint32_t)lesser(laps, MOST_FRAMES / (float)steps); lap++) {
        context_heed_cancel(ctx);
        for (uint32_t f = 0; f < steps; f++) {
            float left = of->loop ? 1 : smoothstep(0, SETTLING / own->rate, of->seconds - take_time(of, f));
            in->lags[(size_t)f * in->count + i] = v3_scale(spring_limit(state.lag, own->reach), left);
            spring_step(own, &state, v3_mix(kicks[f], kicks[f + 1], 0.5f), take_time(of, 1));
        }
    }
    in->lags[(size_t)steps * in->count + i] = in->lags[i];
}

/* Runs the springs of the `wanted` bones through the take, in scratch memory. `risen` poses hold their travel's height.
 */
static shaking *shake(context *ctx, const body *on, const take *of, const bool *wanted, bool risen)
{
    shaking *made = TEMP(ctx, shaking, 1);
    for (uint32_t i = 0, all = body_springs(on, made->springs); i < all; i++)
        if (wanted[made->springs[i].bone])
            made->springs[made->count++] = made->springs[i];
    made->lags = TEMP(ctx, vec3, (size_t)of->frame_count * made->count);
    for (size_t f = 0; made->count && f < of->frame_count; f++) {
        context_heed_cancel_at(ctx, f);
        rigid at[MOST_BONES];
        pose_place(on, &of->frames[f], at);
        for (uint32_t i = 0; i < made->count; i++)
            made->lags[f * made->count + i] =
                v3_step(pose_to_ground(&of->frames[f], spring_point(on, at, made->springs[i].bone)), AXIS_Y,
                        risen ? -of->frames[f].travel.y : 0);
    }
    vec3 *kicks = TEMP(ctx, vec3, of->frame_count);
    for (uint32_t i = 0; i < made->count; i++)
        run_spring(ctx, of, made, i, kicks);
    for (size_t i = 0; i < (size_t)of->frame_count * made->count; i++)
        made->lags[i] = quat_rotate(quat_about(AXIS_Y, -of->frames[i / made->count].heading), made->lags[i]);
    return made;
}

/* A folded wing cannot go into the flank, and rides up off it however it is shaken. */
static vec3 wing_lag(const body *of, const limb *wing, const pose *in, const rigid *at, vec3 lag)
{
    vec3 out = quat_rotate(at[of->bones[wing->first].parent].turn, v3(wing->side, 0, 0));
    float elbow = quat_angle(in->turns[wing->first + (wing->segment_count > 1)], NO_TURN);
    return v3_scale(v3_step(lag, out, greater(-v3_dot(lag, out), 0) + WING_FLARE * v3_length(lag)),
                    smoothstep(SPREAD_ELBOW, FOLDED_ELBOW, elbow));
}

void springs_swing_limbs(context *ctx, const character *who, const more_rules *rules, bool extra, take *to)
{
    const body *of = who->body;
    bool wanted[MOST_BONES] = {0};
    for (const limb *each = of->limbs; each < of->limbs + of->limb_count; each++)
        for (uint32_t b = each->first; b < each->first + each->segment_count; b++)
            wanted[b] = limb_is_extra(each) != extra ? false
                        : each->role == SINEW_TAIL   ? !to->rippled || each->side != 0
                                                     : to->contact <= SINEW_CONTACT_STEPS;
    for (const more_rule *rule = rules->items; rule < LIST_END(*rules); rule++)
        wanted[rule->bone] &= !rule->written;
    scratch_mark mark = scratch_begin(ctx);
    bool grounded = to->contact != SINEW_CONTACT_NONE;
    const shaking *all = shake(ctx, of, to, wanted, grounded);
    for (size_t f = 0; all->count && f < to->frame_count; f++) {
        context_heed_cancel_at(ctx, f);
        vec3 *lags = all->lags + f * all->count;
        rigid at[MOST_BONES];
        pose_place(of, &to->frames[f], at);
        for (uint32_t i = 0; i < all->count; i++) {
            uint32_t b = all->springs[i].bone;
            const limb *own = &of->limbs[of->bones[b].limb];
            lags[i] = v3_scale(own->role == SINEW_TAIL ? lags[i] : wing_lag(of, own, &to->frames[f], at, lags[i]),
                               1 - to->frames[f].lie);
            lags[i] = spring_over_floor(&of->bones[b], lags[i], grounded ? spring_point(of, at, b).y : FAR);
        }
        spring_pose(of, all->springs, all->count, lags, at, &to->frames[f]);
    }
    scratch_rewind(ctx, mark);
}

static float flesh_share(const body *of, const weights *bound)
{
    float share = 0;
    for (uint32_t k = 0; k < 4; k++)
        share += of->bones[bound->bones[k]].kind == BONE_FLESH ? bound->shares[k] : 0;
    return share;
}

/* For each mass, how far it could move before some of its skin met the floor. What lies on the floor holds still. */
static void find_rooms(const character *who, const uint32_t *listed, uint32_t count, const pose *in, float *rooms)
{
    affine matrices[MOST_BONES];
    pose_skin(who->body, in, matrices);
    for (const uint32_t *v = listed; v < listed + count; v++) {
        const weights *bound = &who->bound[*v];
        float room = greater(character_point(who, matrices, *v).y + in->travel.y - TOUCH * who->body->size, 0) /
                     flesh_share(who->body, bound);
        for (uint32_t k = 0; k < 4 && bound->shares[k] > 0; k++)
            rooms[bound->bones[k]] = lesser(rooms[bound->bones[k]], room);
    }
}

/* The heights of the lowest skin and of the centre of mass, before any squash. */
static vec2 heights_in(const character *who, const pose *in, vec3 *points)
{
    const skin *on = who->of.skin;
    affine matrices[MOST_BONES];
    pose_skin(who->body, in, matrices);
    float lowest = FAR, volume = 0, moment = 0;
    for (uint32_t v = 0; v < on->closed_vertices; v++) {
        points[v] = character_point(who, matrices, v);
        lowest = lesser(lowest, points[v].y);
    }
    for (uint32_t t = 0; t < on->closed_triangles; t++) {
        const uint32_t *at = mesh_triangle(&on->mesh, t);
        float own = v3_dot(points[at[0]], v3_cross(points[at[1]], points[at[2]]));
        volume += own;
        moment += own * (points[at[0]].y + points[at[1]].y + points[at[2]].y) / 4;
    }
    return (vec2){lowest, moment / greater(volume, 1e-30f)};
}

/* Keys lift a legless body's underside. However it squashes and rears in the air, its mass must fly on a parabola. */
static void fly_as_thrown(context *ctx, const character *who, take *to)
{
    vec3 *points = TEMP(ctx, vec3, who->of.skin->closed_vertices);
    vec2 *heights = TEMP(ctx, vec2, to->frame_count);
    float fall = who->gravity * square(take_time(to, 1)) / 2, keyed = 0;
    for (uint32_t f = 0, left = NONE; f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        heights[f] = heights_in(who, &to->frames[f], points);
        keyed = greater(keyed, heights[f].x);
        if (heights[f].x > ALOFT * who->body->size)
            continue;
        bool thrown = left != NONE && fall * square((float)(f - left) / 2) < LONGEST_HANG * keyed;
        for (uint32_t n = left + 1; thrown && n < f; n++) {
            float line = mix(heights[left].y * (1 - to->frames[left].squash), heights[f].y * (1 - to->frames[f].squash),
                             (float)(n - left) / (float)(f - left));
            float wanted = (line + fall * (float)(n - left) * (float)(f - n)) / (1 - to->frames[n].squash);
            to->frames[n].shift.y +=
                greater(wanted - heights[n].y, lesser(PASSING_HEIGHT * who->body->size - heights[n].x, 0));
        }
        left = f;
        keyed = 0;
    }
}

/* A thick tail draws the rump's skin with it as it swings, and a body that is not on legs rides on that skin. */
static void ride_on_underside(context *ctx, const character *who, take *to)
{
    affine matrices[MOST_BONES];
    for (pose *frame = to->frames; frame < to->frames + to->frame_count; frame++) {
        context_heed_cancel(ctx);
        pose_skin(who->body, frame, matrices);
        float lowest = character_lowest(who, matrices, ~0U, NONE).height + frame->travel.y / (1 - frame->squash);
        frame->shift.y -= to->contact == SINEW_CONTACT_ALWAYS ? lowest : lesser(lowest, 0);
    }
}

void springs_shake_flesh(context *ctx, const character *who, take *to)
{
    const body *of = who->body;
    bool wanted[MOST_BONES] = {0};
    for (uint32_t b = 0; b < of->bone_count; b++)
        wanted[b] = b == ROOT_BONE || of->bones[b].kind == BONE_FLESH;
    scratch_mark mark = scratch_begin(ctx);
    const shaking *all = shake(ctx, of, to, wanted, false);
    uint32_t points = who->of.skin->mesh.vertex_count; /* and then the gear's: a belt goes with its belly */
    for (const overlay *each = who->gear.looks.meshes.items; each < LIST_END(who->gear.looks.meshes); each++)
        points += each->surface.mesh.vertex_count;
    uint32_t *listed = TEMP(ctx, uint32_t, points), listed_count = 0;
    for (uint32_t v = 0; all->count && to->contact != SINEW_CONTACT_NONE && v < points; v++)
        if (flesh_share(of, &who->bound[v]) > 0)
            listed[listed_count++] = v;
    for (size_t f = 0; all->count && f < to->frame_count; f++) {
        context_heed_cancel(ctx);
        pose *frame = &to->frames[f];
        vec3 *lags = all->lags + f * all->count;
        if (of->soft)
            frame->squash = spring_squash(
                all->springs, lags[0],
                spring_limit(
                    v3(frame->squash + (to->contact == SINEW_CONTACT_END ? DEAD_SQUASH * frame->lie : 0), 0, 0),
                    MOST_SQUASH)
                    .x);
        float rooms[MOST_BONES];
        for (uint32_t b = 0; b < of->bone_count; b++)
            rooms[b] = FAR;
        find_rooms(who, listed, listed_count, frame, rooms);
        for (uint32_t i = 0; i < all->count; i++)
            lags[i] = spring_limit(lags[i], FLOOR_SHARE * rooms[all->springs[i].bone]);
        rigid at[MOST_BONES];
        pose_place(of, frame, at);
        frame->offsets = CLONE(ctx, vec3, of->bind.offsets, of->bone_count);
        spring_pose(of, all->springs, all->count, lags, at, frame);
    }
    if (to->unfooted || (!who->leg_count && of->limb_count && to->contact <= SINEW_CONTACT_STEPS))
        ride_on_underside(ctx, who, to);
    if (!who->leg_count && to->contact == SINEW_CONTACT_STEPS)
        fly_as_thrown(ctx, who, to);
    scratch_rewind(ctx, mark);
}
