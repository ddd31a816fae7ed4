/* Lays a spine along a ball tree's axis, hangs the branches on it, and dresses the whole from library/balls/. */
#include "stages/read/balls.h"

#include "base/embedded.h"
#include "base/text.h"
#include "stages/read/ball_tree.h"

enum { MOST_JOINTS_BETWEEN_LIMBS = 7, MOST_NECK_JOINTS = 5 };

/* Indices in the axis, which counts from the head. */
typedef struct landmarks {
    uint32_t chest, hips;
    bool has_legs;
} landmarks;

static bool carries(const ball_tree *tree, const ball *of, bool (*is_wanted)(const ball_tree *, const ball *))
{
    for (uint32_t i = 0; i < of->below.count; i++) {
        const ball *next = of->below.items[i];
        if (!next->on_axis && (of != tree->head || ball_is_leg(tree, next)) && is_wanted(tree, next))
            return true;
    }
    return false;
}

static bool is_side_limb(const ball_tree *tree, const ball *first)
{
    return first->sides != BALL_MIDDLE && ball_is_limb(tree, first);
}

/* The trunk runs from the first limbs to the last legs, and takes in the largest ball if there are none. */
static landmarks find_landmarks(const ball_tree *tree)
{
    landmarks found = {NONE, 0, false};
    uint32_t largest = lesser_count(1, tree->axis.count - 1), last_limb = 0;
    for (uint32_t i = 0; i < tree->axis.count; i++) {
        const ball *each = tree->axis.items[i];
        largest = i && each->size >= tree->axis.items[largest]->size ? i : largest;
        if (carries(tree, each, ball_is_leg))
            found = (landmarks){lesser_count(found.chest, i), i, true};
        if (carries(tree, each, is_side_limb)) {
            found.chest = lesser_count(found.chest, i);
            last_limb = i;
        }
    }
    if (!found.has_legs) {
        /* What is raised off the floor is carried by the first thick ball that lies on it. */
        found.hips = greater_count(largest, last_limb);
        for (uint32_t i = found.hips; i < tree->axis.count; i++) {
            const ball *each = tree->axis.items[i];
            if (each->at.y - 1.3f * each->size < tree->floor) {
                found.hips = each->size > 0.5f * tree->axis.items[largest]->size ? i : found.hips;
                break;
            }
        }
    }
    found.chest = lesser_count(found.chest, greater_count(lesser_count(largest, found.hips), 1));
    found.chest = lesser_count(greater_count(found.chest, 1), found.hips);
    return found;
}

/* Legs hold the trunk clear of the floor, and a tail may touch it but not dip under. */
static void clear_floor(ball_tree *tree, landmarks marks)
{
    for (uint32_t i = 0; marks.has_legs && i < tree->axis.count; i++) {
        ball *each = tree->axis.items[i];
        each->at.y = greater(each->at.y, tree->floor + 1.2f * each->size);
    }
}

/* Appends joints for the axis from one index toward the head to another, without the first. */
static void add_stretch(const ball_tree *tree, ball_joints *to, uint32_t from, uint32_t until, uint32_t most)
{
    ball_joint *all = TEMP(tree->ctx, ball_joint, from - until + 1);
    for (uint32_t i = 0; i <= from - until; i++)
        all[i] = ball_as_joint(tree->axis.items[from - i]);
    ball_joints fewer = joints_simplify(tree->ctx, all, from - until + 1, most);
    for (uint32_t i = 1; i < fewer.count; i++)
        *PUSH(tree->ctx, *to) = fewer.items[i];
}

/* The head turns at the skull's edge, and the neck at the chest's. Gives the index of the neck's first joint. */
static uint32_t add_neck(const ball_tree *tree, ball_joints *joints, uint32_t chest)
{
    uint32_t base = joints->count;
    ball_joint skull = ball_as_joint(tree->head), before = joints->items[base - 1];
    if (!chest) {
        /* A head that is all the body gets a spine inside it. */
        joints->items[0] =
            (ball_joint){v3_step(skull.at, v3(0, -0.6f, -0.8f), 0.25f * skull.size), 0.8f * skull.size, skull.of};
        *PUSH(tree->ctx, *joints) = (ball_joint){skull.at, 0.75f * skull.size, skull.of};
        return 1;
    }
    add_stretch(tree, joints, chest, 0, MOST_NECK_JOINTS);
    while (joints->count > base + 1 && v3_distance(joints->items[joints->count - 2].at, skull.at) < skull.size)
        joints->count--;
    ball_joint last = joints->items[joints->count - 2], *end = &joints->items[joints->count - 1];
    float apart = v3_distance(last.at, skull.at) + 1e-6f;
    *end = joint_between(last, skull, greater(1 - 0.55f * skull.size / apart, 0.5f));
    end->size = lesser(joints->count > base + 1 ? last.size : 0.75f * last.size, 0.72f * skull.size);
    ball_joint next = joints->items[base];
    float run = v3_distance(before.at, next.at);
    if (run > 1.5f * before.size || (joints->count == base + 1 && run > 0.8f * before.size))
        joints_insert(tree->ctx, joints, base, joint_between(before, next, lesser(0.8f * before.size / run, 0.55f)));
    return base;
}

static const char *spine_name(context *ctx, uint32_t index, uint32_t neck)
{
    static const char *const first_names[] = {"Hips", "Spine", "Chest", "UpperChest"};
    if (index >= neck)
        return index == neck ? "Neck" : text_format(ctx, "Neck%u", index - neck + 1);
    if (neck <= COUNT_OF(first_names) || index < 2)
        return first_names[index];
    return index + 2 >= neck ? first_names[index + 4 - neck] : text_format(ctx, "Spine%u", index);
}

/* Gives the head's joint. */
static vec3 add_spine(ball_body *body, landmarks marks)
{
    const ball_tree *tree = &body->tree;
    ball_joints joints = {0};
    *PUSH(tree->ctx, joints) = ball_as_joint(tree->axis.items[marks.hips]);
    for (uint32_t from = marks.hips, i = from; i-- > marks.chest;) {
        if (i == marks.chest || carries(tree, tree->axis.items[i], is_side_limb)) {
            add_stretch(tree, &joints, from, i, MOST_JOINTS_BETWEEN_LIMBS);
            from = i;
        }
    }
    if (joints.count == 2 && v3_distance(joints.items[0].at, joints.items[1].at) > joints.items[0].size)
        joints_insert(tree->ctx, &joints, 1, joint_between(joints.items[0], joints.items[1], 0.5f));
    uint32_t neck = add_neck(tree, &joints, marks.chest);
    affine frame = affine_from(NO_TURN, v3(0, 0, 0));
    for (uint32_t i = 0; i + 1 < joints.count; i++) {
        ball_bone laid =
            ball_add_bone(tree->ctx, &body->spine, spine_name(tree->ctx, i, neck), &frame, joints.items + i, 0, NULL);
        *PUSH(tree->ctx, body->trunk) = laid;
        frame = laid.frame;
    }
    body->upright = v3_unit(v3_sub(joints.items[neck].at, joints.items[0].at)).y > 0.7f;
    return joints.items[joints.count - 1].at;
}

static void add_other_head(ball_body *body, const ball_bone *on, ball *first, ball *skull)
{
    context *ctx = body->tree.ctx;
    ball_joints all = {0};
    for (ball *each = skull; each != first->above; each = each->above) {
        joints_insert(ctx, &all, 0, ball_as_joint(each));
        each->used = true;
    }
    ball_joint root = joint_between(ball_as_joint(first->above), ball_as_joint(first), 0.3f);
    root.size = lesser(0.7f * first->above->size, (first == skull ? 0.7f : 1.2f) * first->size);
    joints_insert(ctx, &all, 0, root);
    ball_joints joints = joints_simplify(ctx, all.items, all.count, MOST_NECK_JOINTS);
    ball_joint last = joints.items[joints.count - 2], *end = &joints.items[joints.count - 1];
    end->at =
        v3_mix(last.at, end->at, greater(1 - 0.55f * skull->size / (v3_distance(last.at, end->at) + 1e-6f), 0.5f));
    end->size = lesser(last.size, 0.72f * skull->size);
    json placing = json_object(skull->from.at), neck = placing;
    ball_put_place(ctx, &placing, on, root.at, 1);
    affine frame = affine_from(NO_TURN, v3(0, 0, 0));
    for (uint32_t i = 0; i + 1 < joints.count; i++)
        frame = ball_add_bone(ctx, &neck, text_format(ctx, "Neck%u", i + 1), &frame, joints.items + i, 0, NULL).frame;
    json_add(ctx, &placing, "neck", neck);
    json_add(ctx, &placing, "side", json_text(skull->sides == BALL_BOTH ? "both" : "middle"));
    json keys = ball_make_head(body, skull, end->at);
    json_add(ctx, &body->heads, text_format(ctx, "head%u", body->heads.count + 2),
             document_merge(ctx, &keys, &placing));
}

/* From the rear, so that the hind legs are the first; then from the front, so that the top arms are. */
static void add_branches(ball_body *body, landmarks marks, bool legs)
{
    const ball_tree *tree = &body->tree;
    for (uint32_t n = 0; n <= marks.hips; n++) {
        ball *trunk = tree->axis.items[legs ? marks.hips - n : n];
        const ball_bone *on = ball_nearest_bone(&body->trunk, trunk->at);
        if (legs && trunk != tree->head)
            ball_add_swelling(tree->ctx, &body->flesh, &body->trunk, trunk, false);
        for (uint32_t i = 0; i < trunk->below.count; i++) {
            ball *first = trunk->below.items[i],
                 *skull = first->mark == MARK_HEAD ? first : ball_find_mark(first, MARK_HEAD);
            if (first->on_axis || first->sides == BALL_TWIN || (!skull && ball_is_leg(tree, first)) != legs)
                continue;
            if (skull)
                add_other_head(body, on, first, skull);
            else if (trunk != tree->head || (legs && first->mark == MARK_NONE))
                ball_add_branch(body, on, first);
        }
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
    for (const json *each = outfits->items; each < outfits->items + outfits->count; each++) {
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
    ball_body body = {ball_tree_read(ctx, written)};
    json keys = json_object(written->at), motion = keys;
    body.spine = body.limbs = body.flesh = body.stance = body.heads = keys;
    ball_tree_survey(&body.tree);
    landmarks marks = find_landmarks(&body.tree);
    clear_floor(&body.tree, marks);
    vec3 head_joint = add_spine(&body, marks);
    add_branches(&body, marks, true);
    add_branches(&body, marks, false);
    ball_add_tail(&body, marks.hips);
    json file = read_outfits(open);
    json outfit = choose_outfit(open, json_get(&file, "outfits"), &body, root);
    dress(ctx, &body.heads, json_get(&outfit, "head"), "size");
    dress(ctx, &body.limbs, json_get(&file, "with_digits"), "digits");
    json_add(ctx, &keys, "spine", body.spine);
    json_add(ctx, &keys, "head", ball_make_head(&body, body.tree.head, head_joint));
    json_add(ctx, &keys, "heads", body.heads);
    json_add(ctx, &keys, "limbs", body.limbs);
    json_add(ctx, &keys, "flesh", body.flesh);
    json_add(ctx, &motion, "stance", body.stance);
    json_add(ctx, &keys, "motion", motion);
    return document_merge(ctx, &outfit, &keys);
}
