/* Finds the skull on the way from the trunk to a tip, and its jaw. */
#include "compile/anatomy/reading.h"

/* A head is ahead and above. Against the first, the second counts this much; a way that starts backward loses this
 * many times what it goes back; and all of the vertices count as this much of the body's size. */
static const float ABOVE = 0.5f, BACKWARD = 2, DENSE = 1;
/* A jaw has this share of the head's vertices, and lies this share of the head's length under its line. */
static const float JAW_SHARE = 0.06f, JAW_UNDER = 0.05f;

static bool is_named(const reading *in, uint32_t point, joint_word word)
{
    joint_name name = reading_name(in, point);
    return name.word == word && !name.is_aid && name.part == PART_NONE;
}

uint32_t reading_skull_on(const reading *in, joint_list way)
{
    uint32_t densest = NONE, fork = NONE, last = NONE;
    for (uint32_t i = 0; i < way.count; i++) {
        uint32_t point = way.items[i];
        const tree_joint *each = reading_point(in, point);
        if (is_named(in, point, WORD_HEAD))
            return point;
        if (is_named(in, point, WORD_JAW))
            break;
        if (!each->below.count)
            continue;
        if (densest == NONE || reading_flesh(in, point).count > reading_flesh(in, densest).count)
            densest = point;
        fork = fork == NONE && each->below.count > 1 ? point : fork;
        last = point;
    }
    return in->body.has_skin ? densest : fork != NONE ? fork : last;
}

static uint32_t rearmost(const reading *in)
{
    uint32_t best = 0;
    for (uint32_t p = 0; p < in->body.points.joint_count; p++) {
        vec3 at = reading_at(in, p), other = reading_at(in, best);
        best = reading_point(in, p)->on_axis && at.z + ABOVE * at.y < other.z + ABOVE * other.y ? p : best;
    }
    return best;
}

static float worth_as_snout(const reading *in, joint_list way)
{
    vec3 from = reading_at(in, way.items[0]), tip = v3_sub(reading_at(in, way_end(way)), from);
    float back = 0, most = 0;
    for (uint32_t i = 1; i < way.count; i++) {
        back = greater(back, from.z - reading_at(in, way.items[i]).z);
        most = greater(most, (float)reading_flesh(in, way.items[i]).count);
        if (reading_name(in, way.items[i]).part == PART_TAIL && in->hips != NONE)
            return 0;
    }
    float worth = tip.z + ABOVE * tip.y - BACKWARD * greater(back - greater(tip.y, 0) / 3, 0);
    return worth <= 0 ? 0 : worth + DENSE * in->body.size * most / greater((float)reading_vertices(in, 0), 1);
}

uint32_t reading_find_skull(const reading *in)
{
    uint32_t named = NONE, from = in->chest != NONE ? in->chest : rearmost(in);
    joint_list best = {0};
    float most = 0;
    for (uint32_t p = 0; p < in->body.points.joint_count; p++) {
        context_heed_cancel(in->ctx);
        if (!reading_point(in, p)->on_axis)
            continue;
        if (is_named(in, p, WORD_HEAD) && (named == NONE || reading_name(in, p).is_given))
            named = p;
        joint_list way = reading_is_end(in, p) ? reading_way(in, from, p) : (joint_list){0};
        float worth = way.count ? worth_as_snout(in, way) : 0;
        best = worth > most ? way : best;
        most = greater(most, worth);
    }
    if (named != NONE && named != in->hips)
        return named;
    /* With no limbs to go by, the head is in the front half. */
    uint32_t first = in->chest != NONE ? 1 : best.count / 2;
    return best.count > first ? reading_skull_on(in, way_part(best, first, best.count - 1)) : NONE;
}

/* The midline points of a head: those beyond its skull, and beyond any joint that hangs beside it, as a jaw may. */
static joint_list head_points(const reading *in, uint32_t skull, uint32_t trunk)
{
    const joint_tree *points = &in->body.points;
    const tree_joint *own = &points->joints[skull];
    joint_list found = {TEMP(in->ctx, uint32_t, points->joint_count)};
    for (uint32_t p = 0; p < points->joint_count; p++) {
        const tree_joint *first = &points->joints[p];
        while (first->above && first->above != own && (first == own || first->above != own->above))
            first = first->above;
        bool is_near = first->above == own ||
                       (first->above && v3_distance(first->at, own->at) < v3_distance(first->above->at, own->at));
        bool belongs = p == skull || (is_near && !tree_descends(points, trunk, tree_index(points, first)));
        if (belongs && (points->joints[p].on_axis || !own->on_axis))
            found.items[found.count++] = p;
    }
    return found;
}

/* The middle of the skin of the bone that starts at a point, or of that bone. */
static vec3 bone_middle(const reading *in, uint32_t point)
{
    return reading_flesh(in, point).count ? reading_flesh(in, point).centre
                                          : reading_along(in, reading_way_out(in, point), 0.5f);
}

static uint32_t find_jaw(const reading *in, uint32_t skull, joint_list head, vec3 snout)
{
    vec3 along = v3_sub(snout, reading_at(in, skull)), under = v3_cross(AXIS_X, v3_unit(along));
    uint32_t best = NONE, vertices = 0, ends = 0;
    for (uint32_t i = 0; i < head.count; i++) {
        vertices += reading_flesh(in, head.items[i]).count;
        ends += !reading_point(in, head.items[i])->below.count;
    }
    float lowest = JAW_UNDER * v3_length(along);
    for (uint32_t i = 0; i < head.count; i++) {
        uint32_t point = head.items[i];
        joint_name name = reading_name(in, point);
        if (point == skull || !reading_point(in, point)->below.count || name.part != PART_NONE || name.is_aid)
            continue;
        if (name.word == WORD_JAW && (name.is_given || best == NONE || !is_named(in, best, WORD_JAW))) {
            best = point;
            lowest = FAR;
        }
        float depth = v3_dot(v3_sub(bone_middle(in, point), reading_at(in, skull)), under);
        bool is_large =
            in->body.has_skin ? (float)reading_flesh(in, point).count > JAW_SHARE * (float)vertices : ends > 1;
        bool is_under = best != NONE && lowest < FAR && tree_descends(&in->body.points, point, best);
        /* Of two in a row, the one with less skin is a hinge before the jaw, or a tongue or a chin after it. */
        bool in_row = is_under && reading_point(in, best)->below.count == 1;
        if (in_row ? reading_flesh(in, point).count > reading_flesh(in, best).count : depth > lowest && is_large) {
            lowest = depth;
            best = point;
        }
    }
    return best;
}

/* Through the middle of the head's skin, to where that ends; or else to the end of its bones. */
static vec3 find_snout(const reading *in, uint32_t skull, joint_list head)
{
    vec3 from = reading_at(in, skull), centre = from, end = from;
    float area = 0, farthest = 0;
    for (uint32_t i = 0; i < head.count; i++) {
        flesh held = reading_flesh(in, head.items[i]);
        vec3 at = reading_at(in, head.items[i]);
        centre = held.area > 0 ? v3_mix(centre, held.centre, held.area / (area += held.area)) : centre;
        end = v3_distance(from, at) > v3_distance(from, end) ? at : end;
    }
    vec3 way = v3_unit(v3_sub(centre, from));
    for (uint32_t i = 0; i < head.count; i++) {
        flesh held = reading_flesh(in, head.items[i]);
        for (uint32_t s = 0; s < held.count; s++)
            farthest = greater(farthest, v3_dot(v3_sub(held.samples[s].at, from), way));
    }
    return farthest > 0 ? v3_step(from, way, farthest) : end;
}

static joint_line one_bone(const reading *in, uint32_t point, vec3 tip)
{
    joint_line made = {0};
    in->used[in->body.joints[point]] = true;
    *PUSH(in->ctx, made) = (layout_joint){reading_at(in, point), in->body.joints[point]};
    *PUSH(in->ctx, made) = (layout_joint){tip, NONE};
    return made;
}

static layout_head head_at(const reading *in, uint32_t skull, uint32_t trunk)
{
    joint_list head = head_points(in, skull, trunk);
    vec3 snout = find_snout(in, skull, head);
    layout_head made = {.skull = one_bone(in, skull, snout)};
    uint32_t jaw = find_jaw(in, skull, head, snout);
    if (jaw != NONE && !in->used[in->body.joints[jaw]]) {
        flesh held = reading_flesh(in, jaw);
        vec3 hinge = reading_at(in, jaw);
        made.jaw = one_bone(in, jaw,
                            held.count ? flesh_tip(&held, hinge, v3_unit(v3_sub(snout, hinge)))
                                       : reading_at(in, way_end(reading_way_out(in, jaw))));
    }
    return made;
}

void reading_add_heads(reading *in)
{
    if (in->skull != NONE) {
        layout_head main = head_at(in, in->skull, in->hips != NONE ? in->hips : rearmost(in));
        *PUSH(in->ctx, in->found->heads) = main;
    }
    for (const branch *each = in->branches.items; each < LIST_END(in->branches); each++) {
        uint32_t skull = each->kind == BRANCH_NECK ? reading_skull_on(in, each->path) : NONE;
        if (skull == NONE || in->used[in->body.joints[skull]])
            continue;
        layout_head further = head_at(in, skull, each->base);
        further.neck = reading_line(in, reading_way(in, each->path.items[0], skull));
        *PUSH(in->ctx, in->found->heads) = further;
    }
}
