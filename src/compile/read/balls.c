/* Writes a spine along a ball tree's axis, hangs the branches on it, and dresses the whole from library/balls/. */
#include "compile/read/balls.h"

#include "base/embedded.h"
#include "base/text.h"
#include "compile/read/ball_tree.h"

static const char *spine_name(context *ctx, uint32_t index, uint32_t neck)
{
    static const char *const first_names[] = {"Hips", "Spine", "Chest", "UpperChest"};
    if (index >= neck)
        return index == neck ? "Neck" : text_format(ctx, "Neck%u", index - neck + 1);
    if (neck <= COUNT_OF(first_names) || index < 2)
        return first_names[index];
    return index + 2 >= neck ? first_names[index + 4 - neck] : text_format(ctx, "Spine%u", index);
}

static void add_spine(ball_body *body)
{
    const bone_points joints = body->found.points;
    uint32_t neck = body->found.neck;
    affine frame = affine_from(NO_TURN, v3(0, 0, 0));
    for (uint32_t i = 0; i + 1 < joints.count; i++) {
        ball_bone laid =
            ball_add_bone(body, &body->spine, spine_name(body->ctx, i, neck), &frame, joints.items + i, 0, NULL);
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
            ball_add_limb(body, on, each);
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

static json read_outfits(documents *open)
{
    const embedded_file *file = embedded_find(embedded_library, "balls/outfits.jsonc");
    return document_from_text(open, file->content, BUILT_IN "balls/outfits.jsonc", SHELF_CREATURES);
}

static bool is_within(const json *range, uint32_t count)
{
    return !range || (count >= json_number_or(json_at(range, 0), 0) && count <= json_number_or(json_at(range, 1), 0));
}

/* Merges every outfit that fits the body, later ones over earlier. */
static json choose_outfit(documents *open, const json *outfits, const ball_body *body, const json *root)
{
    context *ctx = open->ctx;
    json keys = json_object(outfits->at);
    const json *skin = NULL;
    for (const json *each = outfits->items; each < LIST_END(*outfits); each++) {
        const json *upright = json_get(each, "upright"), *own = json_get(each, "keys");
        if (!is_within(json_get(each, "legs"), body->legs) || !is_within(json_get(each, "arms"), body->arms) ||
            (upright && (upright->number != 0) != body->upright))
            continue;
        skin = json_get(each, "skin") ? json_get(each, "skin") : skin;
        keys = own ? document_merge(ctx, &keys, own) : keys;
    }
    /* Layers merge by name, so a skin of the file's own would be painted over this one. */
    if (!skin || json_get(json_get(root, "skin"), "layers"))
        return keys;
    json painted = document_load(open, skin->text, skin->at, SHELF_CREATURES);
    return document_merge(ctx, &painted, &keys);
}

/* Puts the outfit's keys under those of each part that has the key `only_with`. */
static void dress(context *ctx, json *parts, const json *under, const char *only_with)
{
    for (uint32_t i = 0; under && i < parts->count; i++)
        if (json_get(&parts->items[i], only_with))
            parts->items[i] = document_merge(ctx, under, &parts->items[i]);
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
    add_branches(&body, true);
    add_branches(&body, false);
    if (body.found.hips + 1 < body.found.axis.count)
        add_branch(&body, body.trunk.items, &body.tree.joints[body.found.axis.items[body.found.hips + 1]], false);
    vec3 head_joint = body.found.points.items[body.found.points.count - 1].at;
    json file = read_outfits(open);
    json outfit = choose_outfit(open, json_get(&file, "outfits"), &body, root);
    dress(ctx, &body.heads, json_get(&outfit, "head"), "size");
    dress(ctx, &body.limbs, json_get(&file, "with_digits"), "digits");
    json_add(ctx, &keys, "spine", body.spine);
    json_add(ctx, &keys, "head", ball_make_head(&body, body.found.heads.items, head_joint));
    json_add(ctx, &keys, "heads", body.heads);
    json_add(ctx, &keys, "limbs", body.limbs);
    json_add(ctx, &keys, "flesh", body.flesh);
    json_add(ctx, &motion, "stance", body.stance);
    json_add(ctx, &keys, "motion", motion);
    return document_merge(ctx, &outfit, &keys);
}
