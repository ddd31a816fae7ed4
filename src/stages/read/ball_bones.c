/* Writes chains of balls as bones, and other balls as flesh on them. */
#include "stages/read/ball_tree.h"

static const float FARTHEST_OFFSET = 20, SMALLEST_FLESH = 0.005f; /* the ranges of those keys */

void joints_insert(context *ctx, ball_joints *into, uint32_t index, ball_joint added)
{
    (void)PUSH(ctx, *into);
    for (uint32_t i = into->count - 1; i > index; i--)
        into->items[i] = into->items[i - 1];
    into->items[index] = added;
}

/* How far the skin at a joint would be from that of a bone which skips it, in the joint's sizes. */
static float loss_without(ball_joint from, ball_joint to, ball_joint skipped)
{
    ball_joint nearest = joint_between(from, to, segment_share(from.at, to.at, skipped.at));
    float room = lesser(v3_distance(from.at, skipped.at), v3_distance(to.at, skipped.at)) / skipped.size;
    float loss = (v3_distance(nearest.at, skipped.at) + 0.5f * fabsf(nearest.size - skipped.size)) / skipped.size;
    /* A ball with room round it was put there as a joint, bent or not; one crowded by a joint cannot be another. */
    return room < 0.6f ? 0 : loss + 0.06f * lesser(room, 3);
}

ball_joints joints_simplify(context *ctx, const ball_joint *joints, uint32_t count, uint32_t most)
{
    bool *kept = TEMP(ctx, bool, count);
    kept[0] = kept[count - 1] = true;
    for (uint32_t taken = 2; taken < most; taken++) {
        uint32_t best = NONE;
        float worst = 0.15f;
        for (uint32_t from = 0, to = 1; to < count; to++) {
            for (uint32_t i = from + 1; kept[to] && i < to; i++) {
                float loss = loss_without(joints[from], joints[to], joints[i]);
                best = loss > worst ? i : best;
                worst = greater(loss, worst);
            }
            from = kept[to] ? to : from;
        }
        if (best != NONE)
            kept[best] = true;
    }
    ball_joints fewer = {0};
    for (uint32_t i = 0; i < count; i++)
        if (kept[i])
            *PUSH(ctx, fewer) = joints[i];
    return fewer;
}

ball_bone ball_add_bone(context *ctx, json *bones, const char *name, const affine *before, const ball_joint ends[2],
                        float side, const vec3 *front)
{
    vec3 aim = v3_unit_or(v3_sub(ends[1].at, ends[0].at), before->y);
    affine turn = affine_from(quat_between(before->y, aim), v3(0, 0, 0));
    ball_bone made = {name, affine_mul(&turn, before), greater(v3_distance(ends[0].at, ends[1].at), 0.001f),
                      ends[0].size, ends[1].size};
    made.frame.origin = ends[0].at;
    json keys = json_object(ends[1].of->from.at);
    json_add(ctx, &keys, "length", json_number(made.length));
    json_add(ctx, &keys, "radius", json_number(made.radius));
    json_add(ctx, &keys, "end_radius", json_number(made.end_radius));
    json_add(ctx, &keys, "aim", json_vector(ctx, side < 0 ? v3_mirror(aim) : aim));
    if (front) {
        float roll = arc_tangent(v3_dot(*front, made.frame.x), v3_dot(*front, made.frame.z));
        made.frame = affine_turned(&made.frame, quat_about(AXIS_Y, roll));
        json_add(ctx, &keys, "roll", json_number(clamp(roll / DEGREE, -180, 180)));
    }
    json_add(ctx, bones, name, keys);
    return made;
}

static float share_along(const ball_bone *on, vec3 point)
{
    return on->length > 0 ? clamp(affine_local(&on->frame, point).y / on->length, 0, 1) : 0;
}

static float distance_outside(const ball_bone *on, vec3 point)
{
    float along = share_along(on, point);
    return v3_distance(point, v3_step(on->frame.origin, on->frame.y, along * on->length)) -
           mix(on->radius, on->end_radius, along);
}

const ball_bone *ball_nearest_bone(const ball_bones *among, vec3 point)
{
    const ball_bone *best = among->items;
    for (const ball_bone *each = best + 1; each < among->items + among->count; each++)
        if (distance_outside(each, point) < distance_outside(best, point) - 0.01f * each->radius)
            best = each;
    return best;
}

float ball_put_place(context *ctx, json *into, const ball_bone *on, vec3 point, float side)
{
    float along = share_along(on, point), unit = mix(on->radius, on->end_radius, along), parts[3];
    vec3 offset = v3_scale(v3_step(affine_local(&on->frame, point), AXIS_Y, -along * on->length), 1 / unit);
    /* Rounding must not put what is on the midline to one side of it. */
    for (uint32_t i = 0; i < 3; i++)
        parts[i] = fabsf(v3_at(offset, i)) < 1e-3f ? 0 : clamp(v3_at(offset, i), -FARTHEST_OFFSET, FARTHEST_OFFSET);
    json_add(ctx, into, "on", json_text(on->name));
    json_add(ctx, into, "along", json_number(along));
    json_add(ctx, into, "offset", json_vector(ctx, v3(side < 0 ? -parts[0] : parts[0], parts[1], parts[2])));
    return unit;
}

/* A ball, or a capsule that ends in it. */
static void add_flesh(context *ctx, json *flesh, const ball_bone *on, ball_joint from, ball *of, float blend,
                      bool in_limb)
{
    json keys = json_object(of->from.at), to = json_object(of->from.at);
    float unit = ball_put_place(ctx, &keys, on, from.at, 1);
    bool stretched = v3_distance(from.at, of->at) > 0.01f * of->size;
    json_add(ctx, &keys, "shape", json_text(stretched ? "capsule" : "ball"));
    json_add(ctx, &keys, "size", json_number(clamp(from.size / unit, 1.01f * SMALLEST_FLESH, FARTHEST_OFFSET)));
    json_add(ctx, &keys, "blend", json_number(blend));
    if (stretched) {
        ball_put_place(ctx, &to, on, of->at, 1);
        json_add(ctx, &keys, "to", to);
        json_add(ctx, &keys, "taper", json_number(clamp(of->size / from.size, 0.03f, 10)));
    }
    /* A limb's flesh goes wherever the limb does. */
    if (!in_limb && of->sides != BALL_BOTH)
        json_add(ctx, &keys, "side", json_text("left"));
    json_add(ctx, flesh, of->from.name, keys);
    of->used = true;
}

void ball_add_swelling(context *ctx, json *flesh, const ball_bones *bones, ball *of, bool in_limb)
{
    const ball_bone *on = ball_nearest_bone(bones, of->at);
    of->used = true;
    if (distance_outside(on, of->at) + of->size > 0.04f * of->size)
        add_flesh(ctx, flesh, on, ball_as_joint(of), of, 0.3f, in_limb);
}

static void add_lumps(context *ctx, json *flesh, const ball_bone *on, ball *first, bool in_limb, bool chained)
{
    if (first->sides == BALL_TWIN || first->on_axis || first->mark == MARK_HEAD)
        return;
    const ball *above = first->above;
    if (!first->used) {
        bool nestles = v3_distance(first->at, above->at) < above->size + 0.3f * first->size;
        ball_joint root = {above->at, lesser(above->size, (chained ? 2.5f : 1.25f) * first->size), above};
        bool alone = nestles && (!chained || first->size < 0.4f * above->size);
        add_flesh(ctx, flesh, on, alone ? ball_as_joint(first) : root, first, chained && !alone ? 0.1f : 0.5f, in_limb);
        chained = true;
    }
    for (uint32_t i = 0; i < first->below.count; i++)
        add_lumps(ctx, flesh, on, first->below.items[i], in_limb, chained);
}

void ball_add_lumps(context *ctx, json *flesh, const ball_bone *on, ball *first, bool in_limb)
{
    add_lumps(ctx, flesh, on, first, in_limb, false);
}
