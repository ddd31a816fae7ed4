/* Writes a spine along a ball tree's axis, hangs the branches on it, and dresses the whole from library/balls/. */
#include "compile/read/balls.h"

#include "base/text.h"
#include "compile/read/ball_tree.h"

static void add_spine(ball_body *body)
{
    const bone_points joints = body->found.points;
    uint32_t neck = body->found.neck;
    affine frame = affine_from(NO_TURN, v3(0, 0, 0));
    for (uint32_t i = 0; i + 1 < joints.count; i++) {
        ball_bone laid =
            ball_add_bone(body, &body->spine, spine_bone_name(body->ctx, i, neck), &frame, joints.items + i, 0, NULL);
        *PUSH(body->ctx, body->trunk) = laid;
        frame = laid.frame;
    }
    body->upright = v3_unit(v3_sub(joints.items[neck].at, joints.items[0].at)).y > 0.7f;
}

static void add_other_head(ball_body *body, const ball_bone *on, const found_head *found)
{
    context *ctx = body->ctx;
    const tree_joint *skull = &body->tree.joints[found->skull];
    const bone_points joints = found->points;
    for (uint32_t j = found->skull; tree_descends(&body->tree, j, found->neck); j = body->tree.joints[j].parent)
        body->balls[j].used = true;
    json placing = json_object(ball_of(body, skull)->from.at), neck = placing;
    ball_put_place(ctx, &placing, on, joints.items[0].at, 1);
    affine frame = affine_from(NO_TURN, v3(0, 0, 0));
    for (uint32_t i = 0; i + 1 < joints.count; i++)
        frame = ball_add_bone(body, &neck, text_format(ctx, "Neck%u", i + 1), &frame, joints.items + i, 0, NULL).frame;
    json_add(ctx, &placing, "neck", neck);
    json_add(ctx, &placing, "side", json_text(skull->side == BOTH_SIDES ? "both" : "middle"));
    json keys = ball_make_head(body, found, joints.items[joints.count - 1].at);
    json_add(ctx, &body->heads, text_format(ctx, "head%u", body->heads.count + 2),
             document_merge(ctx, &keys, &placing));
}

/* A head, a limb, or else flesh. Legs are written in one pass, and the rest in another. */
static void add_branch(ball_body *body, const ball_bone *on, const tree_joint *first, bool legs)
{
    uint32_t index = tree_index(&body->tree, first);
    for (uint32_t l = 0; l < body->found.limbs.count; l++) {
        const found_limb *each = &body->found.limbs.items[l];
        if (each->chain.items[0] != index)
            continue;
        if ((each->kind == LEGS) == legs)
            ball_add_limb(body, on, &body->drafts[l]);
        return;
    }
    for (uint32_t h = 1; !legs && h < body->found.heads.count; h++) {
        if (body->found.heads.items[h].neck == index) {
            add_other_head(body, on, &body->found.heads.items[h]);
            return;
        }
    }
    if (!legs && first->above->above)
        ball_add_lumps(body, &body->flesh, on, first, false);
}

/* From the rear, so that the hind legs are the first; then from the front, so that the top arms are. */
static void add_branches(ball_body *body, bool legs)
{
    for (uint32_t n = 0; n <= body->found.hips; n++) {
        const tree_joint *trunk = &body->tree.joints[legs ? anatomy_spine(&body->found, n) : body->found.axis.items[n]];
        const ball_bone *on = ball_nearest_bone(&body->trunk, trunk->at);
        if (legs && trunk->above)
            ball_add_swelling(body, &body->flesh, &body->trunk, trunk, false);
        for (uint32_t i = 0; i < trunk->below.count; i++)
            if (!trunk->below.items[i]->on_axis)
                add_branch(body, on, trunk->below.items[i], legs);
    }
}

static void draft_limbs(ball_body *body)
{
    if (body->found.limbs.count > MOST_WRITTEN_LIMBS)
        fail(body->ctx, body->limbs.at, "limit.count", "the balls make %u limbs; the most is %d, so remove some",
             body->found.limbs.count, MOST_WRITTEN_LIMBS);
    body->drafts = NEW(body->ctx, ball_limb, body->found.limbs.count);
    for (uint32_t l = 0; l < body->found.limbs.count; l++)
        body->drafts[l] = ball_shape_limb(body, &body->found.limbs.items[l]);
    ball_make_room(body);
    for (uint32_t l = 0; l < body->found.limbs.count; l++)
        if (body->found.limbs.items[l].kind == LEGS)
            ball_level_foot(body, &body->drafts[l]);
}

/* The built-in skin that the outfit names goes under it. */
static json with_skin(documents *open, const ball_body *body, const json *outfit)
{
    const json *name = json_get(&body->outfit.variables, "coat");
    if (!name)
        return *outfit;
    json painted = document_load(open, name->text, outfit->at, SHELF_CREATURES);
    return document_merge(open->ctx, &painted, outfit);
}

json balls_expand(documents *open, const json *root)
{
    context *ctx = open->ctx;
    const json *written = json_get(root, "balls");
    ball_body body = {ctx};
    ball_tree_read(&body, written);
    json keys = json_object(written->at), motion = keys;
    body.spine = body.limbs = body.flesh = body.stance = body.heads = keys;
    add_spine(&body);
    json outfit = ball_outfit_body(&body, root, open->last.head != NULL);
    draft_limbs(&body);
    add_branches(&body, true);
    add_branches(&body, false);
    if (body.found.hips + 1 < body.found.axis.count)
        add_branch(&body, body.trunk.items, &body.tree.joints[body.found.axis.items[body.found.hips + 1]], false);
    vec3 head_joint = body.found.points.items[body.found.points.count - 1].at;
    json_add(ctx, &keys, "spine", body.spine);
    json_add(ctx, &keys, "head", ball_make_head(&body, body.found.heads.items, head_joint));
    json_add(ctx, &keys, "heads", body.heads);
    json_add(ctx, &keys, "limbs", body.limbs);
    json_add(ctx, &keys, "flesh", body.flesh);
    json_add(ctx, &motion, "stance", body.stance);
    json_add(ctx, &keys, "motion", motion);
    /* Ears come after the limbs that were drawn, so that the tail stays the first of its role. */
    json ears = ball_outfit_draw(&body.outfit, "ears"), all = document_merge(ctx, &keys, &ears);
    all.at = keys.at;
    outfit = ball_outfit_wear(ctx, outfit, &all);
    return with_skin(open, &body, &outfit);
}
