/* Lays the spine, the neck and the tails along the midline. */
#include "compile/anatomy/reading.h"

enum { MOST_TAILS = 12 };
enum { ONE_BONE = 3 }; /* points of a way off the trunk: where it leaves, a joint and a tip */
enum { FEWEST_IN_CRAWLER = 5, FEWEST_IN_FEELER = 4 }; /* bones */
/* Of a legless body's length: the tail of a serpent and of a fish, and a serpent's neck. */
static const float SERPENT_TAIL = 1.0f / 3, FISH_TAIL = 0.5f, SERPENT_NECK = 0.15f;
static const float SERPENT_GIRTH = 0.075f; /* of its length: the mean radius over which it is a fish */
static const float LEAST_TAIL = 0.05f, LEAST_FEELER = 0.2f, ROOT_BEHIND = 0.2f; /* of the body's size */
static const float NO_LENGTH = 0.01f;                                           /* the same */

/* The index of the point that is nearest to this share of the way's length. */
static uint32_t index_along(const reading *in, joint_list way, float share)
{
    float wanted = share * reading_length(in, way), gone = 0;
    for (uint32_t i = 1; i < way.count; i++) {
        float step = reading_length(in, way_part(way, i - 1, i));
        if (gone + step / 2 > wanted)
            return i - 1;
        gone += step;
    }
    return way.count - 1;
}

/* From the trunk to a tip of the midline. `on_trunk` is for each point, and `from` is one of those. */
static joint_list way_off(const reading *in, const bool *on_trunk, uint32_t from, uint32_t tip)
{
    joint_list way = reading_way(in, from, tip);
    uint32_t first = 0;
    while (first + 1 < way.count && on_trunk[way.items[first + 1]])
        first++;
    return way_part(way, first, way.count - 1);
}

static bool has_part(const reading *in, joint_list way, joint_part part, bool given)
{
    for (uint32_t i = 1; i < way.count; i++)
        if (reading_name(in, way.items[i]).part == part && (!given || reading_name(in, way.items[i]).is_given))
            return true;
    return false;
}

/* One that ends in a fan of feathers or rays has a last bone to the middle of those. */
static void add_tail(const reading *in, joint_list way)
{
    const tree_joint *end = reading_point(in, way_end(way));
    bool fans = end->below.count && end->parent == way.items[way.count - 2];
    uint32_t tip = fans ? tree_index(&in->body.points, tree_main_child(end)) : way_end(way);
    layout_limb made = {TAILS, NO_SIDE, NONE, reading_line(in, reading_way(in, way.items[0], tip))};
    if (!made.line.count)
        return;
    made.line.items[made.line.count - 1].at.x = end->at.x;
    *PUSH(in->ctx, in->found->limbs) = made;
}

/* Its length if a way off the trunk is a tail that no line has yet, and else 0. A tail leaves backward, from the hips
 * unless it is long. One that leaves the head, as an elephant's trunk does, needs many bones. */
static float worth_as_tail(const reading *in, joint_list way, uint32_t hips)
{
    if (way.count < 2 || has_part(in, way, PART_TRIM, false))
        return 0;
    for (uint32_t i = 2; i < way.count; i++)
        if (in->used[armature_mover(&in->body, way.items[i - 1], way.items[i])])
            return 0;
    if (has_part(in, way, PART_TAIL, true))
        return FAR;
    float length = reading_length(in, way) + (way_end(way) ? reading_point(in, way_end(way))->reach : 0);
    float ahead = reading_along(in, way, 0.5f).z - reading_at(in, way.items[0]).z;
    if (way.items[0] == in->skull)
        return ahead > 0 && way.count > FEWEST_IN_FEELER + 1 && length > LEAST_FEELER * in->body.size ? length : 0;
    bool trails =
        has_part(in, way, PART_TAIL, false) || (ahead < 0 && way.count > (way.items[0] == hips ? 2 : FEWEST_IN_FEELER));
    return trails && length > LEAST_TAIL * in->body.size ? length : 0;
}

/* The longest first. `taken` is the second point of a tail that was added already, or NONE. */
static void add_other_tails(const reading *in, joint_list trunk, uint32_t taken)
{
    uint32_t count = in->body.points.joint_count;
    bool *on_trunk = TEMP(in->ctx, bool, count), *started = TEMP(in->ctx, bool, count);
    for (uint32_t i = 0; i < trunk.count; i++)
        on_trunk[trunk.items[i]] = true;
    for (uint32_t n = 0; n < MOST_TAILS; n++) {
        uint32_t best = NONE;
        float longest = 0;
        for (uint32_t tip = 0; tip < count; tip++) {
            context_heed_cancel(in->ctx);
            scratch_mark mark = scratch_begin(in->ctx);
            joint_list way = reading_is_end(in, tip) ? way_off(in, on_trunk, trunk.items[0], tip) : (joint_list){0};
            bool is_free = way.count > 1 && !started[way.items[1]] && way.items[1] != taken;
            float length = is_free ? worth_as_tail(in, way, trunk.items[0]) : 0;
            /* Beside a tail, a single bone that has no tail's name holds a flap of cloth or a tuft. */
            if (is_free && n > 0 && way.count <= ONE_BONE && !has_part(in, way, PART_TAIL, false))
                length = 0;
            scratch_rewind(in->ctx, mark);
            best = length > longest ? tip : best;
            longest = greater(longest, length);
        }
        if (best == NONE)
            return;
        joint_list way = way_off(in, on_trunk, trunk.items[0], best);
        started[way.items[1]] = true;
        add_tail(in, way);
    }
}

/* Where the legs hang from a bone that runs back from the middle of the body, that bone is the hips. */
static void add_hips_behind(const reading *in, joint_line *spine)
{
    uint32_t joint = in->body.joints[in->hips];
    vec3 roots = {0}, own = reading_at(in, in->hips);
    float count = 0;
    for (const branch *each = in->branches.items; each < LIST_END(in->branches); each++)
        if (each->kind == LEGS && each->base == in->hips)
            roots = v3_mix(roots, branch_root(in, each), 1 / ++count);
    if (joint == NONE || in->used[joint] || (spine->count && v3_distance(roots, own) < NO_LENGTH * in->body.size))
        return;
    in->used[joint] = true;
    joint_line whole = {0};
    if (spine->count) {
        bool behind = v3_dot(v3_sub(roots, own), v3_sub(spine->items[spine->count - 1].at, own)) < 0;
        if (!behind)
            return;
        *PUSH(in->ctx, whole) = (layout_joint){v3(own.x, mix(roots.y, own.y, 0.5f), roots.z), joint};
        for (uint32_t i = 0; i < spine->count; i++)
            *PUSH(in->ctx, whole) = spine->items[i];
    } else {
        /* A crab's body is one bone. */
        float half = greater(fabsf(roots.z - own.z), LEAST_TAIL * in->body.size);
        *PUSH(in->ctx, whole) = (layout_joint){v3(own.x, own.y, own.z - half), joint};
        *PUSH(in->ctx, whole) = (layout_joint){v3(own.x, own.y, own.z + half), NONE};
    }
    *spine = whole;
}

static uint32_t index_of(joint_list way, uint32_t point)
{
    uint32_t i = 0;
    while (i < way.count && way.items[i] != point)
        i++;
    return i;
}

/* The index of the neck's root in a way from the hips to the skull: the end of the bone that bears the foremost limbs,
 * or the first joint after that which is named a neck. */
static uint32_t find_neck(const reading *in, joint_list way, bool is_serpent)
{
    uint32_t last = way.count - 1, chest = index_of(way, in->chest), neck = last;
    if (chest < last)
        neck =
            chest + (armature_mover(&in->body, way.items[chest], way.items[chest + 1]) == in->body.joints[in->chest]);
    else if (is_serpent)
        neck = index_along(in, way, 1 - SERPENT_NECK / (1 - SERPENT_TAIL));
    /* A bird or a beast with no forelimbs has a neck all the same. */
    if (chest == 0 && last > 2)
        neck = index_along(in, way, 0.5f);
    neck = in->hips == NONE && !is_serpent ? last : neck;
    for (uint32_t i = 1; i < last; i++) {
        joint_name name = reading_name(in, way.items[i]);
        if (name.word == WORD_NECK && (name.is_given || (i > chest || chest > last)) &&
            reading_point(in, way.items[i + 1])->parent == way.items[i])
            return i;
    }
    return greater_count(lesser_count(neck, last), lesser_count(1, last));
}

static bool is_slender(const reading *in, joint_list axis)
{
    float area = 0, length = reading_length(in, axis);
    for (uint32_t i = 0; i < axis.count; i++)
        area += reading_flesh(in, axis.items[i]).area;
    for (const branch *each = in->branches.items; each < LIST_END(in->branches); each++)
        if (each->kind == FINS)
            return false;
    return area < 2 * PI * SERPENT_GIRTH * square(length);
}

/* The tip of the midline that is farthest from the head, or with none the hindmost. */
static uint32_t find_rear(const reading *in, uint32_t front)
{
    uint32_t best = front;
    float longest = 0;
    for (uint32_t p = 0; p < in->body.points.joint_count; p++) {
        context_heed_cancel(in->ctx);
        vec3 out = v3_sub(reading_at(in, p), reading_at(in, front));
        bool of_head = front && front == in->skull && tree_descends(&in->body.points, p, front);
        float length =
            reading_is_end(in, p) && !of_head && out.z + out.y < 0 ? reading_length(in, reading_way(in, front, p)) : 0;
        best = length > longest ? p : best;
        longest = greater(longest, length);
    }
    return best;
}

static uint32_t find_front(const reading *in)
{
    if (in->skull != NONE)
        return in->skull;
    uint32_t from = in->chest != NONE ? in->chest : 0;
    for (uint32_t i = 0; i < reading_point(in, from)->below.count; i++) {
        const tree_joint *next = reading_point(in, from)->below.items[i];
        vec3 out = v3_sub(next->at, reading_at(in, from));
        if (next->on_axis && out.z + out.y > 0)
            return tree_index(&in->body.points, next);
    }
    return from;
}

/* A spider's legs all leave its chest, and its rig's root is then the hips. */
static uint32_t find_hips(const reading *in)
{
    for (uint32_t p = 0; p < in->body.points.joint_count; p++)
        if (reading_name(in, p).is_given && reading_name(in, p).word == WORD_HIP && reading_point(in, p)->on_axis)
            return p;
    if (in->hips == NONE)
        return NONE;
    vec3 ahead = v3_sub(reading_at(in, in->hips), reading_at(in, 0));
    return ahead.z > fabsf(ahead.y) + NO_LENGTH * in->body.size && ahead.z < ROOT_BEHIND * in->body.size ? 0 : in->hips;
}

void reading_add_trunk(reading *in)
{
    uint32_t front = find_front(in), hips = find_hips(in);
    joint_list tail = {0};
    bool is_serpent = false;
    if (hips == NONE) {
        joint_list axis = reading_way(in, find_rear(in, front), front);
        is_serpent = axis.count > FEWEST_IN_CRAWLER && is_slender(in, axis);
        uint32_t parting =
            axis.count > FEWEST_IN_CRAWLER ? index_along(in, axis, is_serpent ? SERPENT_TAIL : FISH_TAIL) : 0;
        hips = axis.items[lesser_count(parting, axis.count - lesser_count(axis.count, 2))];
        tail = reading_way(in, hips, axis.items[0]);
    }
    joint_list trunk = reading_way(in, hips, front);
    uint32_t neck = in->skull == NONE ? trunk.count - 1 : find_neck(in, trunk, is_serpent);
    in->found->spine = reading_line(in, way_part(trunk, 0, neck));
    if (hips == in->hips)
        add_hips_behind(in, &in->found->spine);
    if (in->skull != NONE)
        in->found->heads.items[0].neck = reading_line(in, way_part(trunk, neck, trunk.count - 1));
    if (tail.count > 1)
        add_tail(in, tail);
    add_other_tails(in, trunk, tail.count > 1 ? tail.items[1] : NONE);
}
