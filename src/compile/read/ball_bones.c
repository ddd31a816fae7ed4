/* Writes chains of balls as bones, and other balls as flesh on them. */
#include "compile/read/ball_tree.h"

static const float FARTHEST_OFFSET = 20, SMALLEST_FLESH = 0.005f; /* the ranges of those keys */

ball_bone ball_add_bone(ball_body *whole, json *bones, const char *name, const affine *before, const bone_point ends[2],
                        float side, const vec3 *front)
{
    context *ctx = whole->ctx;
    vec3 aim = v3_unit_or(v3_sub(ends[1].at, ends[0].at), before->y);
    affine turn = affine_from(quat_between(before->y, aim), v3(0, 0, 0));
    ball_bone made = {name, affine_mul(&turn, before), greater(v3_distance(ends[0].at, ends[1].at), 0.001f),
                      ends[0].radius, ends[1].radius};
    made.frame.origin = ends[0].at;
    json keys = json_object(ball_of(whole, ends[1].of)->from.at);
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
    for (const ball_bone *each = best + 1; each < LIST_END(*among); each++)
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
static void add_flesh(ball_body *whole, json *flesh, const ball_bone *on, bone_point from, const tree_joint *of,
                      float blend, bool in_limb)
{
    context *ctx = whole->ctx;
    json keys = json_object(ball_of(whole, of)->from.at), to = keys;
    float unit = ball_put_place(ctx, &keys, on, from.at, 1);
    bool stretched = v3_distance(from.at, of->at) > 0.01f * of->radius;
    json_add(ctx, &keys, "shape", json_text(stretched ? "capsule" : "ball"));
    json_add(ctx, &keys, "size", json_number(clamp(from.radius / unit, 1.01f * SMALLEST_FLESH, FARTHEST_OFFSET)));
    json_add(ctx, &keys, "blend", json_number(blend));
    if (stretched) {
        ball_put_place(ctx, &to, on, of->at, 1);
        json_add(ctx, &keys, "to", to);
        json_add(ctx, &keys, "taper", json_number(clamp(of->radius / from.radius, 0.03f, 10)));
    }
    /* A limb's flesh goes wherever the limb does. */
    if (!in_limb && of->side != BOTH_SIDES)
        json_add(ctx, &keys, "side", json_text("left"));
    json_add(ctx, flesh, ball_of(whole, of)->from.name, keys);
    ball_of(whole, of)->used = true;
}

void ball_add_swelling(ball_body *whole, json *flesh, const ball_bones *bones, const tree_joint *of, bool in_limb)
{
    const ball_bone *on = ball_nearest_bone(bones, of->at);
    ball_of(whole, of)->used = true;
    float outside = distance_outside(on, of->at), along = share_along(on, of->at);
    /* One that the bones pass by is tied to them. */
    bone_point tie = {v3_step(on->frame.origin, on->frame.y, along * on->length),
                      lesser(of->radius, mix(on->radius, on->end_radius, along)), of};
    if (outside + of->radius > 0.04f * of->radius)
        add_flesh(whole, flesh, on, outside > 0 ? tie : point_at(of), of, 0.3f, in_limb);
}

static void add_lumps(ball_body *whole, json *flesh, const ball_bone *on, const tree_joint *first, bool in_limb,
                      bool chained)
{
    if (first->side == TWIN_SIDE || first->on_axis || first->mark == MARK_HEAD)
        return;
    const tree_joint *above = first->above;
    if (!ball_of(whole, first)->used) {
        bool nestles = v3_distance(first->at, above->at) < above->radius + 0.3f * first->radius;
        bone_point root = {above->at, lesser(above->radius, (chained ? 2.5f : 1.25f) * first->radius), above};
        bool alone = nestles && (!chained || first->radius < 0.4f * above->radius);
        add_flesh(whole, flesh, on, alone ? point_at(first) : root, first, chained && !alone ? 0.1f : 0.5f, in_limb);
        chained = true;
    }
    for (uint32_t i = 0; i < first->below.count; i++)
        add_lumps(whole, flesh, on, first->below.items[i], in_limb, chained);
}

void ball_add_lumps(ball_body *whole, json *flesh, const ball_bone *on, const tree_joint *first, bool in_limb)
{
    add_lumps(whole, flesh, on, first, in_limb, false);
}
