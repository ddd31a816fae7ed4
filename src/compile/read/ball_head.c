/* Makes a head of the marked ball and of what hangs from it. */
#include "compile/read/ball_tree.h"

static const float LOWEST_MUZZLE = 0.55f; /* in skull radii: a lower one tips the whole head down */

/* Pitch and yaw in degrees. A snout is swept straight back, so the head must look nearly along it. */
static vec3 turn_toward(const tree_joint *skull, vec3 way)
{
    float level = v3_length(v3_level(way)), length = greater(v3_length(way), 1e-6f);
    float down = arc_tangent(-way.y, level),
          most = PI / 2 - arc_cosine(lesser(LOWEST_MUZZLE * skull->radius / length, 0.7f));
    float yaw = fabsf(way.x) > 0.05f * skull->radius ? arc_tangent(way.x, way.z) : 0;
    return v3_scale(v3(down - clamp(down, 0, most), yaw, 0), 1 / DEGREE);
}

static json make_muzzle(ball_body *whole, const ball_bone *skull, const tree_joint *muzzle)
{
    context *ctx = whole->ctx;
    vec3 offset = v3_scale(affine_local(&skull->frame, muzzle->at), 1 / skull->radius);
    float size = clamp(muzzle->radius / skull->radius, 0.15f, 5);
    json keys = json_object(ball_of(whole, muzzle)->from.at);
    json_add(ctx, &keys, "offset", json_vector(ctx, v3(0, offset.y, offset.z)));
    json_add(ctx, &keys, "size", json_number(size));
    json_add(ctx, &keys, "taper", json_number(clamp(0.62f / size, 0.8f, 2.5f)));
    ball_of(whole, muzzle)->used = true;
    return keys;
}

static void add_marked_eyes(ball_body *whole, json *eyes, const ball_bone *skull, const tree_joint *from)
{
    context *ctx = whole->ctx;
    for (uint32_t i = 0; i < from->below.count; i++) {
        const tree_joint *each = from->below.items[i];
        if (each->mark == MARK_HEAD || each->side == TWIN_SIDE)
            continue;
        add_marked_eyes(whole, eyes, skull, each);
        if (each->mark != MARK_EYE)
            continue;
        vec3 toward = v3_unit_or(affine_local(&skull->frame, each->at), AXIS_Z);
        toward.x = each->side == NO_SIDE ? 0 : toward.x;
        json keys = json_object(ball_of(whole, each)->from.at);
        json_add(ctx, &keys, "toward", json_vector(ctx, toward));
        json_add(ctx, &keys, "size", json_number(clamp(each->radius / skull->radius, 0.08f, 0.6f)));
        json_add(ctx, &keys, "side", json_text(each->side == BOTH_SIDES ? "both" : "left"));
        json_add(ctx, eyes, ball_of(whole, each)->from.name, keys);
        ball_of(whole, each)->used = true;
    }
}

json ball_make_head(ball_body *whole, const found_head *found, vec3 joint)
{
    context *ctx = whole->ctx;
    const tree_joint *skull = &whole->tree.joints[found->skull];
    bool has_muzzle = found->mouth != NONE;
    vec3 turn = turn_toward(skull, has_muzzle ? v3_sub(whole->tree.joints[found->mouth].at, skull->at) : AXIS_Z);
    ball_bone bone = {"Head", affine_from(quat_from_degrees(turn), skull->at), 0, skull->radius, skull->radius};
    json keys = json_object(ball_of(whole, skull)->from.at), eyes = keys, flesh = keys;
    json_add(ctx, &keys, "size", json_number(skull->radius));
    json_add(ctx, &keys, "turn", json_vector(ctx, turn));
    json_add(ctx, &keys, "centre", json_vector(ctx, v3_scale(affine_local(&bone.frame, joint), -1 / skull->radius)));
    if (has_muzzle)
        json_add(ctx, &keys, "muzzle", make_muzzle(whole, &bone, &whole->tree.joints[found->mouth]));
    add_marked_eyes(whole, &eyes, &bone, skull);
    if (eyes.count) {
        if (!json_get(&eyes, "eye"))
            json_add(ctx, &eyes, "eye", (json){.type = JSON_NULL});
        json_add(ctx, &keys, "eyes", eyes);
    }
    for (uint32_t i = 0; i < skull->below.count; i++)
        ball_add_lumps(whole, &flesh, &bone, skull->below.items[i], false);
    if (flesh.count)
        json_add(ctx, &keys, "flesh", flesh);
    return keys;
}
