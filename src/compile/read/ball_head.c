/* Makes a head of the marked ball and of what hangs from it. */
#include "base/text.h"
#include "compile/read/ball_tree.h"
#include "compile/read/document.h"

static const float LOWEST_MUZZLE = 0.55f;   /* in skull radii: a lower one tips the whole head down */
static const float SMALLEST_MUZZLE = 0.15f; /* in skull radii: a smaller one has no room for a mouth */

/* In skull radii; then a stalk's end, and the depth of its eye, in that eye's radii. */
static const float SMALLEST_EYE = 0.08f, LARGEST_EYE = 0.6f, STALK_TAPER = 0.55f, STALK_SINK = 0.8f;

static bool stands_out(vec3 centre, float radius, const tree_joint *eye)
{
    return v3_distance(eye->at, centre) > radius;
}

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
    ball_tell_head_ornaments(whole, found, &face);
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
        adorned |= each != muzzle && !each->on_axis &&
                   (each->mark != MARK_EYE || each->below.count || stands_out(skull->at, skull->radius, each));
    }
    ball_outfit_tell(outfit, "eyed", tree_find_mark(skull, MARK_EYE) ? 1 : 0);
    ball_outfit_tell(outfit, "skull", skull->radius);
    ball_outfit_tell(outfit, "adorned", adorned);
    ball_outfit_tell(outfit, "muzzle", muzzle ? clamp(muzzle->radius / skull->radius, SMALLEST_MUZZLE, 4) : 0);
    ball_outfit_tell(outfit, "snout", muzzle ? v3_distance(muzzle->at, skull->at) / skull->radius : 0);
}

/* The plan sets an eye where a ray from the skull's centre leaves the skin. So one that stands out gets flesh all the
 * way there, which ends in a bulb for it to sit in. */
static void add_stalk(ball_body *whole, json *flesh, json *eye, const ball_bone *skull, const tree_joint *of)
{
    context *ctx = whole->ctx;
    const char *name = ball_of(whole, of)->from.name;
    json bulb = json_object(eye->at), stalk = bulb, to = bulb;
    float size = of->radius / ball_put_place(ctx, &bulb, skull, of->at, 1);
    json_add(ctx, &bulb, "size", json_number(clamp(size, SMALLEST_EYE, LARGEST_EYE)));
    json_add(ctx, &bulb, "side", json_text(of->side == BOTH_SIDES ? "both" : "left"));
    ball_put_place(ctx, &to, skull, of->at, 1);
    json_add(ctx, &stalk, "like", json_text(name));
    json_add(ctx, &stalk, "offset", json_vector(ctx, v3(0, 0, 0)));
    json_add(ctx, &stalk, "to", to);
    json_add(ctx, &stalk, "shape", json_text("capsule"));
    json_add(ctx, &stalk, "taper", json_number(STALK_TAPER));
    json_add(ctx, flesh, name, bulb);
    json_add(ctx, flesh, text_format(ctx, "%s stalk", name), stalk);
    json_add(ctx, eye, "sink", json_number(STALK_SINK));
    json_add(ctx, eye, "brow", json_number(0));
    /* The stalk stands for the balls that it runs through. */
    for (const tree_joint *each = of->above; each->mark == MARK_NONE && each->below.count == 1; each = each->above)
        ball_of(whole, each)->used |=
            v3_distance(each->at, segment_nearest(skull->frame.origin, of->at, each->at)) < each->radius;
}

static void add_marked_eyes(ball_body *whole, json *eyes, json *flesh, const ball_bone *skull, const tree_joint *from)
{
    context *ctx = whole->ctx;
    for (uint32_t i = 0; i < from->below.count; i++) {
        const tree_joint *each = from->below.items[i];
        if (each->mark == MARK_HEAD || each->side == TWIN_SIDE)
            continue;
        add_marked_eyes(whole, eyes, flesh, skull, each);
        if (each->mark != MARK_EYE)
            continue;
        vec3 toward = v3_unit_or(affine_local(&skull->frame, each->at), AXIS_Z);
        toward.x = each->side == NO_SIDE ? 0 : toward.x;
        json keys = json_object(ball_of(whole, each)->from.at);
        json_add(ctx, &keys, "toward", json_vector(ctx, toward));
        json_add(ctx, &keys, "size", json_number(clamp(each->radius / skull->radius, SMALLEST_EYE, LARGEST_EYE)));
        json_add(ctx, &keys, "side", json_text(each->side == BOTH_SIDES ? "both" : "left"));
        if (stands_out(skull->frame.origin, skull->radius, each))
            add_stalk(whole, flesh, &keys, skull, each);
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
    add_marked_eyes(whole, &eyes, &flesh, &bone, skull);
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
