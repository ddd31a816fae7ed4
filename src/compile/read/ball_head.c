/* Makes a head of the marked ball and of what hangs from it. */
#include "compile/read/ball_tree.h"
#include "compile/read/document.h"

static const float LOWEST_MUZZLE = 0.55f;   /* in skull radii: a lower one tips the whole head down */
static const float SMALLEST_MUZZLE = 0.15f; /* in skull radii: a smaller one has no room for a mouth */

/* Pitch and yaw in degrees. A snout is swept straight back, so the head must look nearly along it. */
static vec3 turn_toward(const tree_joint *skull, vec3 way)
{
    float level = v3_length(v3_level(way)), length = greater(v3_length(way), 1e-6f);
    float down = arc_tangent(-way.y, level),
          most = PI / 2 - arc_cosine(lesser(LOWEST_MUZZLE * skull->radius / length, 0.7f));
    float yaw = fabsf(way.x) > 0.05f * skull->radius ? arc_tangent(way.x, way.z) : 0;
    return v3_scale(v3(down - clamp(down, 0, most), yaw, 0), 1 / DEGREE);
}

/* What a face's recipe needs to lay the skull and the muzzle on their balls. */
static drawing measure_head(ball_body *whole, const found_head *found, const ball_bone *skull, vec3 joint)
{
    context *ctx = whole->ctx;
    drawing face = ball_outfit_part(whole, "face");
    ball_tell_head(whole, found, &face);
    recipe_set(&face, "pivot", json_vector(ctx, v3_scale(affine_local(&skull->frame, joint), -1 / skull->radius)));
    if (found->mouth != NONE) {
        vec3 offset = v3_scale(affine_local(&skull->frame, whole->tree.joints[found->mouth].at), 1 / skull->radius);
        ball_outfit_tell(&face, "muzzle_up", offset.y);
        ball_outfit_tell(&face, "snout", offset.z);
        whole->balls[found->mouth].used = true;
    }
    return face;
}

void ball_tell_head(const ball_body *whole, const found_head *found, drawing *outfit)
{
    const tree_joint *skull = &whole->tree.joints[found->skull];
    const tree_joint *muzzle = found->mouth != NONE ? &whole->tree.joints[found->mouth] : NULL;
    bool adorned = muzzle && muzzle->below.count;
    for (uint32_t i = 0; i < skull->below.count; i++) {
        const tree_joint *each = skull->below.items[i];
        adorned |= each != muzzle && !each->on_axis && (each->mark != MARK_EYE || each->below.count);
    }
    ball_outfit_tell(outfit, "eyed", tree_find_mark(skull, MARK_EYE) != NULL);
    ball_outfit_tell(outfit, "skull", skull->radius);
    ball_outfit_tell(outfit, "adorned", adorned);
    ball_outfit_tell(outfit, "muzzle", muzzle ? clamp(muzzle->radius / skull->radius, SMALLEST_MUZZLE, 4) : 0);
    ball_outfit_tell(outfit, "snout", muzzle ? v3_distance(muzzle->at, skull->at) / skull->radius : 0);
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
    drawing face = measure_head(whole, found, &bone, joint);
    json drawn = ball_outfit_draw(&face, "head");
    json_add(ctx, &keys, "turn", json_vector(ctx, turn));
    if (has_muzzle)
        json_add(ctx, &keys, "muzzle", json_object(whole->balls[found->mouth].from.at));
    add_marked_eyes(whole, &eyes, &bone, skull);
    if (eyes.count) {
        /* Marked eyes take the place of the face's own, and keep their lids and brows. */
        const json *usual = json_get(json_get(&drawn, "eyes"), "eye");
        for (uint32_t i = 0; usual && i < eyes.count; i++)
            eyes.items[i] = document_merge(ctx, usual, &eyes.items[i]);
        drawn = document_with(ctx, &drawn, "eyes", (json){.type = JSON_NULL, .at = drawn.at});
        json_add(ctx, &keys, "eyes", eyes);
    }
    for (uint32_t i = 0; i < skull->below.count; i++)
        ball_add_lumps(whole, &flesh, &bone, skull->below.items[i], false);
    if (flesh.count)
        json_add(ctx, &keys, "flesh", flesh);
    return ball_outfit_wear(ctx, drawn, &keys);
}
