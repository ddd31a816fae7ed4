#include "compile/anatomy/reading.h"

#include "compile/anatomy/anatomy.h"

enum { FEWEST_BONES = 3 };
static const float NO_LENGTH = 0.004f; /* of the body's size */

void reading_turn(reading *in, quat turn)
{
    armature_move(&in->body, turn, v3(0, 0, 0));
    in->turn = quat_mul(turn, in->turn);
    in->shift = quat_rotate(turn, in->shift);
}

void reading_doubt(const reading *in, float margin, float plain)
{
    in->found->sureness = lesser(in->found->sureness, mix(0.5f, 1, clamp(margin / plain, -1, 1)));
}

joint_list reading_way(const reading *in, uint32_t from, uint32_t to)
{
    const joint_tree *points = &in->body.points;
    uint32_t fork = tree_fork(points, from, to), up = points->joints[from].depth - points->joints[fork].depth;
    uint32_t count = up + points->joints[to].depth - points->joints[fork].depth + 1;
    joint_list way = {TEMP(in->ctx, uint32_t, count), count, count};
    for (uint32_t i = 0; i < up; i++, from = points->joints[from].parent)
        way.items[i] = from;
    for (uint32_t i = count; i-- > up; to = points->joints[to].parent)
        way.items[i] = to;
    return way;
}

joint_list reading_way_out(const reading *in, uint32_t from)
{
    const tree_joint *tip = reading_point(in, from);
    while (tip->below.count)
        tip = tree_main_child(tip);
    return reading_way(in, from, tree_index(&in->body.points, tip));
}

float reading_length(const reading *in, joint_list way)
{
    float sum = 0;
    for (uint32_t i = 1; i < way.count; i++)
        sum += v3_distance(reading_at(in, way.items[i - 1]), reading_at(in, way.items[i]));
    return sum;
}

vec3 reading_along(const reading *in, joint_list way, float share)
{
    float left = share * reading_length(in, way);
    for (uint32_t i = 1; i < way.count; i++) {
        vec3 from = reading_at(in, way.items[i - 1]), to = reading_at(in, way.items[i]);
        if (left < v3_distance(from, to))
            return v3_mix(from, to, left / v3_distance(from, to));
        left -= v3_distance(from, to);
    }
    return reading_at(in, way_end(way));
}

joint_line reading_line(const reading *in, joint_list way)
{
    joint_line made = {0};
    for (uint32_t i = 0; i + 1 < way.count; i++) {
        uint32_t mover = armature_mover(&in->body, way.items[i], way.items[i + 1]);
        vec3 from = reading_at(in, way.items[i]);
        /* Of two joints in one place the upper serves if it has skin, since the lower then follows it. */
        bool is_point = v3_distance(from, reading_at(in, way.items[i + 1])) < NO_LENGTH * in->body.size;
        if (in->used[mover] ||
            (is_point &&
             !(in->body.flesh[mover].count && mover == in->body.joints[way.items[i]] && i + 2 < way.count)) ||
            (made.count && v3_distance(from, made.items[made.count - 1].at) < NO_LENGTH * in->body.size))
            continue;
        in->used[mover] = true;
        *PUSH(in->ctx, made) = (layout_joint){from, mover};
    }
    if (made.count)
        *PUSH(in->ctx, made) = (layout_joint){reading_at(in, way_end(way)), NONE};
    return made;
}

bool reading_is_end(const reading *in, uint32_t point)
{
    const tree_joint *own = reading_point(in, point);
    uint32_t neighbours = own->above != NULL;
    for (uint32_t i = 0; i < own->below.count; i++)
        neighbours += own->below.items[i]->on_axis;
    return own->on_axis && neighbours < 2;
}

uint32_t reading_vertices(const reading *in, uint32_t first)
{
    uint32_t sum = 0;
    const tree_joint *own = reading_point(in, first);
    for (uint32_t rank = own->rank; rank <= own->rank + own->descendants; rank++)
        sum += reading_flesh(in, in->body.points.order[rank]).count;
    return sum;
}

static void shift_line(joint_line line, vec3 by)
{
    for (uint32_t i = 0; i < line.count; i++)
        line.items[i].at = v3_add(line.items[i].at, by);
}

static void shift_layout(const layout *of, vec3 by)
{
    shift_line(of->spine, by);
    for (const layout_head *each = of->heads.items; each < LIST_END(of->heads); each++) {
        shift_line(each->neck, by);
        shift_line(each->skull, by);
        shift_line(each->jaw, by);
    }
    for (const layout_limb *each = of->limbs.items; each < LIST_END(of->limbs); each++) {
        shift_line(each->line, by);
        for (uint32_t d = 0; d < each->digits.count; d++)
            shift_line(each->digits.items[d], by);
    }
}

layout layout_find(context *ctx, const joint_tree *rig, const joint_pose *pose)
{
    scratch_mark mark = scratch_begin(ctx);
    layout found = {NO_TURN, .sureness = 1};
    reading in = {ctx, armature_make(ctx, rig, pose), .turn = NO_TURN, .found = &found};
    in.used = TEMP(ctx, bool, rig->joint_count);
    if (in.body.points.joint_count > FEWEST_BONES && in.body.size > 0) {
        reading_find_sides(&in);
        reading_find_up(&in);
        reading_find_legs(&in);
        reading_find_front(&in);
        reading_find_kinds(&in);
        reading_add_heads(&in);
        reading_add_limbs(&in);
        reading_add_trunk(&in);
        found.to_front = quat_unit(in.turn);
        shift_layout(&found, v3_scale(in.shift, -1));
    }
    scratch_rewind(ctx, mark);
    return found;
}
