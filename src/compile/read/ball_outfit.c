/* Measures a ball tree for the recipes in library/balls/, which give it all that its player did not draw. */
#include "base/text.h"
#include "compile/read/ball_tree.h"
#include "compile/read/document.h"

static const float SPRAWLED = 0.45f; /* a leg that reaches out by this share of its drop stands as a lizard's does */

drawing ball_outfit_part(const ball_body *whole, const char *name)
{
    context *ctx = whole->ctx;
    drawing part = {ctx, embedded_library, dice_for(whole->seed, text_format(ctx, "%s %s", whole->figure, name)),
                    json_object(NOWHERE), "balls/"};
    for (const json *each = whole->outfit.variables.items; each < LIST_END(whole->outfit.variables); each++)
        json_add(ctx, &part.variables, each->key, *each);
    return part;
}

json ball_outfit_draw(drawing *outfit, const char *recipe)
{
    const char *path = text_format(outfit->ctx, "%s%s.jsonc", outfit->folder, recipe);
    return recipe_draw(outfit, recipe_parse(outfit->ctx, embedded_find(outfit->files, path)));
}

json ball_outfit_wear(context *ctx, json drawn, const json *own)
{
    const json *flesh = json_get(&drawn, "flesh");
    for (uint32_t i = 0; flesh && i < flesh->count; i++)
        if (json_get(json_get(own, "flesh"), flesh->items[i].key))
            flesh->items[i] = (json){.type = JSON_NULL, .key = flesh->items[i].key, .at = flesh->at};
    return document_merge(ctx, &drawn, own);
}

float ball_limb_slenderness(const found_limb *of)
{
    float radii = 0;
    for (const bone_point *each = of->points.items; each < LIST_END(of->points); each++)
        radii += each->radius;
    return points_length(of->points.items, of->points.count) * (float)of->points.count / radii;
}

float ball_leg_sprawl(const found_limb *of)
{
    bone_point hip = of->points.items[0], foot = of->points.items[of->points.count - 1];
    float out = greater(fabsf(of->points.items[1].at.x - hip.at.x), fabsf(foot.at.x - hip.at.x));
    return out / (SPRAWLED * greater(hip.at.y - foot.at.y, hip.radius));
}

static uint32_t count_limbs(const ball_body *whole, limb_kind kind)
{
    uint32_t count = 0;
    for (const found_limb *each = whole->found.limbs.items; each < LIST_END(whole->found.limbs); each++)
        count += each->kind != kind ? 0 : each->side == BOTH_SIDES ? 2 : 1;
    return count;
}

static void tell_limbs(ball_body *whole)
{
    float slender = 0, sprawled = 0, count = 0;
    for (const found_limb *each = whole->found.limbs.items; each < LIST_END(whole->found.limbs); each++) {
        if (each->kind != LEGS)
            continue;
        slender += ball_limb_slenderness(each);
        sprawled += ball_leg_sprawl(each) > 1 ? 1.0f : 0.0f;
        count++;
    }
    ball_outfit_tell(&whole->outfit, "legs", (float)count_limbs(whole, LEGS));
    ball_outfit_tell(&whole->outfit, "arms", (float)count_limbs(whole, ARMS));
    ball_outfit_tell(&whole->outfit, "slender", slender / greater(count, 1));
    ball_outfit_tell(&whole->outfit, "sprawled", sprawled / greater(count, 1));
}

/* From the head to the tip of the tail: its length in its greatest radius, and its bones. */
static void tell_axis(ball_body *whole)
{
    bone_points runs[2] = {whole->found.points};
    for (const found_limb *each = whole->found.limbs.items; each < LIST_END(whole->found.limbs); each++)
        if (whole->tree.joints[each->chain.items[0]].on_axis)
            runs[1] = each->points;
    float radius = 0, tail = points_length(runs[1].items, runs[1].count);
    for (uint32_t n = 0; n < COUNT_OF(runs); n++)
        for (uint32_t i = 0; i < runs[n].count; i++)
            radius = greater(radius, runs[n].items[i].radius);
    ball_outfit_tell(&whole->outfit, "tail", tail / whole->girth);
    ball_outfit_tell(&whole->outfit, "span", (points_length(runs[0].items, runs[0].count) + tail) / radius);
    ball_outfit_tell(&whole->outfit, "joints", (float)(runs[0].count + greater_count(runs[1].count, 1) - 2));
}

static void tell_trunk(ball_body *whole)
{
    const bone_points points = whole->found.points;
    const uint32_t neck = whole->found.neck;
    json back = {.type = JSON_ARRAY};
    for (uint32_t i = 0; i < neck; i++)
        json_add(whole->ctx, &back, NULL, json_text(whole->trunk.items[i].name));
    float humps = 0;
    for (uint32_t n = 1; n <= whole->found.hips; n++) {
        const tree_joint *each = &whole->tree.joints[whole->found.axis.items[n]];
        for (uint32_t i = 0; i < each->below.count; i++)
            humps += !each->below.items[i]->on_axis && each->below.items[i]->side == NO_SIDE ? 1.0f : 0.0f;
    }
    recipe_set(&whole->outfit, "back", back);
    recipe_set(&whole->outfit, "chest", json_text(whole->trunk.items[neck - 1].name));
    ball_outfit_tell(&whole->outfit, "humps", humps);
    ball_outfit_tell(&whole->outfit, "trunk", whole->girth);
    ball_outfit_tell(&whole->outfit, "upright", whole->upright);
    ball_outfit_tell(&whole->outfit, "long", points_length(points.items, neck + 1) / whole->girth);
    ball_outfit_tell(&whole->outfit, "neck", points_length(points.items + neck, points.count - neck) / whole->girth);
    ball_outfit_tell(&whole->outfit, "heads", (float)whole->found.heads.count);
}

/* Counts alone seed the recipes, so that a player who moves or resizes a ball keeps the same animal. */
static const char *describe_figure(const ball_body *whole)
{
    uint32_t balls = 0;
    for (uint32_t j = 0; j < whole->tree.joint_count; j++)
        balls += whole->tree.joints[j].side != TWIN_SIDE;
    return text_format(whole->ctx, "%u %u %u %u", count_limbs(whole, LEGS), count_limbs(whole, ARMS),
                       whole->found.axis.count, balls);
}

enum { AMPLE_BONES = 128 };

json ball_outfit_body(ball_body *whole, const json *root, bool has_own_head)
{
    /* A seed out of range is refused later, with the other keys. */
    double seed = json_number_or(json_get(root, "seed"), 1);
    whole->seed = seed >= 0 && seed <= UINT32_MAX ? (uint32_t)seed : 1;
    whole->figure = describe_figure(whole);
    for (uint32_t i = 0; i < whole->found.neck; i++)
        whole->girth += whole->found.points.items[i].radius / (float)whole->found.neck;
    whole->outfit = ball_outfit_part(whole, "body");
    tell_axis(whole);
    tell_trunk(whole);
    tell_limbs(whole);
    ball_tell_body_ornaments(whole, &whole->outfit);
    ball_tell_head(whole, whole->found.heads.items, &whole->outfit);
    ball_outfit_tell(&whole->outfit, "own_head", has_own_head);
    /* Layers merge by name, so a skin of the file's own would be painted over the outfit's. */
    ball_outfit_tell(&whole->outfit, "own_skin", json_get(json_get(root, "skin"), "layers") != NULL);
    /* The outfit cannot count bones, so it adds none to a file that has counted its own. */
    ball_outfit_tell(&whole->outfit, "few_bones",
                     json_number_or(json_get(json_get(root, "budget"), "bones"), AMPLE_BONES) < AMPLE_BONES);
    return ball_outfit_draw(&whole->outfit, "creature");
}
