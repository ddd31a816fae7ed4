/* Sorts the balls that are only flesh into horns and knobs, so that the recipes can paint them as such. */
#include "compile/read/ball_tree.h"

static const float HORN_TAPER = 0.8f; /* a chain that ends under this share of its first radius is a horn */
static const float LOWEST_KNOB = 0.2f, LARGEST_KNOB = 0.7f; /* in its bearer's radii: others are cheeks and bellies */
static const vec3 SIDE_EAR = {1.2f, 0.1f, -0.2f};           /* the middle of one, in skull radii */

typedef struct ornaments {
    const ball_body *whole;
    json horns, tips, knobs;
} ornaments;

static bool is_flesh(const tree_joint *of)
{
    return !of->on_axis && of->side != TWIN_SIDE && !tree_find_mark(of, MARK_EYE) && !tree_find_mark(of, MARK_HEAD) &&
           of->mark == MARK_NONE;
}

static float least_radius(const tree_joint *from)
{
    float least = from->radius;
    for (uint32_t i = 0; i < from->below.count; i++)
        least = lesser(least, least_radius(from->below.items[i]));
    return least;
}

static void add_names(ornaments *found, const tree_joint *from, bool horn)
{
    json name = json_text(ball_of(found->whole, from)->from.name);
    json_add(found->whole->ctx, horn ? &found->horns : &found->knobs, NULL, name);
    if (horn && !from->below.count)
        json_add(found->whole->ctx, &found->tips, NULL, name);
    for (uint32_t i = 0; i < from->below.count; i++)
        add_names(found, from->below.items[i], horn);
}

static bool starts_limb(const ball_body *whole, const tree_joint *first)
{
    for (const found_limb *each = whole->found.limbs.items; each < LIST_END(whole->found.limbs); each++)
        if (each->chain.items[0] == tree_index(&whole->tree, first))
            return true;
    return false;
}

static void sort_branches(ornaments *found, const tree_joint *bearer)
{
    for (uint32_t i = 0; i < bearer->below.count; i++) {
        const tree_joint *each = bearer->below.items[i];
        if (each->mark == MARK_MUZZLE)
            sort_branches(found, each);
        if (!is_flesh(each) || starts_limb(found->whole, each))
            continue;
        bool horn = least_radius(each) < HORN_TAPER * each->radius;
        if (each->radius < LARGEST_KNOB * bearer->radius &&
            (horn || each->at.y - bearer->at.y > LOWEST_KNOB * bearer->radius))
            add_names(found, each, horn);
    }
}

static ornaments no_ornaments(const ball_body *whole)
{
    return (ornaments){whole, {.type = JSON_ARRAY}, {.type = JSON_ARRAY}, {.type = JSON_ARRAY}};
}

static void tell(const ornaments *found, drawing *outfit)
{
    recipe_set(outfit, "horns", found->horns);
    recipe_set(outfit, "horn_tips", found->tips);
    recipe_set(outfit, "knobs", found->knobs);
    ball_outfit_tell(outfit, "horned", found->horns.count > 0);
    ball_outfit_tell(outfit, "knobbed", found->knobs.count > 0);
}

void ball_tell_head_ornaments(const ball_body *whole, const found_head *head, drawing *outfit)
{
    ornaments found = no_ornaments(whole);
    sort_branches(&found, &whole->tree.joints[head->skull]);
    tell(&found, outfit);
}

static float gap_to_branches(const tree_joint *from, vec3 point)
{
    float gap = FAR;
    for (uint32_t i = 0; i < from->below.count; i++) {
        const tree_joint *each = from->below.items[i];
        if (!each->on_axis && each->mark != MARK_MUZZLE)
            gap = lesser(gap, lesser(v3_distance(each->at, point) - each->radius, gap_to_branches(each, point)));
    }
    return gap;
}

void ball_tell_body_ornaments(const ball_body *whole, drawing *outfit)
{
    ornaments found = no_ornaments(whole);
    for (uint32_t n = 1; n <= whole->found.hips; n++)
        sort_branches(&found, &whole->tree.joints[whole->found.axis.items[n]]);
    tell(&found, outfit);
    const tree_joint *skull = &whole->tree.joints[whole->found.heads.items[0].skull];
    float gap = lesser(gap_to_branches(skull, v3_step(skull->at, SIDE_EAR, skull->radius)),
                       gap_to_branches(skull, v3_step(skull->at, v3_mirror(SIDE_EAR), skull->radius)));
    ball_outfit_tell(outfit, "ear_room", lesser(gap / skull->radius, 1));
}
