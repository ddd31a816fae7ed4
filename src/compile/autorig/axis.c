/* The axis is the heaviest way through the medial tree that keeps to the mirror plane. */
#include "compile/autorig/figure.h"

/* A ball is on the midline within this of its radius, and a cell. Others count against a way by ASIDE of their weight,
 * so that it does not follow a claw round to where it crosses the plane. */
static const float MIDLINE = 0.6f, ASIDE = 0.5f;
static const float CENTRED = 0.1f; /* the same, for its ends */
/* A snake is this many radii long, this share of its greatest radius on average, and this share of all the flesh. */
static const float TUBE_LENGTH = 16, TUBE_EVEN = 0.55f, TUBE_SHARE = 0.9f;
/* A branch carries the axis on if it leaves within this cosine of its way, and has this many times the weight of what
 * it replaces. */
static const float CARRIES_ON = 0.2f, OUTWEIGHS = 1.5f, LEAST_CARRIER = 1.5f;
static const float FLAT = 2.4f; /* see branch.flatness: the corner of a fan of feathers is no tail */

static float weight_of(const medial_ball *balls, uint32_t index, bool anywhere)
{
    const medial_ball *own = balls + index;
    float weight = v3_distance(own->at, balls[own->parent].at) * own->radius;
    return anywhere || fabsf(own->at.x) < MIDLINE * own->radius + 1 ? weight : -ASIDE * weight;
}

static strand heaviest_way(context *ctx, const medial_tree *tree, bool anywhere)
{
    const medial_ball *balls = tree->balls.items;
    uint32_t count = tree->balls.count, *ends = TEMP(ctx, uint32_t, count), top = 0, first = 0, last = 0;
    float *down = TEMP(ctx, float, count), best = 0;
    for (uint32_t i = 0; i < count; i++)
        ends[i] = i;
    for (uint32_t i = count; --i;) {
        uint32_t parent = balls[i].parent;
        float weight = down[i] + weight_of(balls, i, anywhere);
        if (weight + down[parent] > best) {
            best = weight + down[parent];
            top = parent;
            first = ends[parent];
            last = ends[i];
        }
        if (weight > down[parent]) {
            down[parent] = weight;
            ends[parent] = ends[i];
        }
    }
    strand made = {0};
    for (uint32_t i = first; i != top; i = balls[i].parent)
        strand_add(ctx, &made, balls[i].at, balls[i].radius, i);
    strand_add(ctx, &made, balls[top].at, balls[top].radius, top);
    for (count = 0; last != top; last = balls[last].parent)
        ends[count++] = last;
    while (count--)
        strand_add(ctx, &made, balls[ends[count]].at, balls[ends[count]].radius, ends[count]);
    return made;
}

static bool is_tube(const figure *of, strand way)
{
    float length = strand_length(way), girth = strand_thickest(way, 0, length).radius, volume = 0;
    for (uint32_t i = 0; i < way.count; i++)
        volume += of->tree.balls.items[way.items[i].ball].volume;
    return length > TUBE_LENGTH * girth && strand_mean_radius(way, 0, length) > TUBE_EVEN * girth &&
           volume > TUBE_SHARE * (float)of->body.count;
}

static bool is_centred(bead of)
{
    return fabsf(of.at.x) < CENTRED * of.radius + 1;
}

/* Without the starts of the limbs that it forks into at either end. */
static strand trimmed(strand way)
{
    while (way.count > 1 && !is_centred(strand_end(way)))
        way.count--;
    for (; way.count > 1 && !is_centred(way.items[0]); way.count--)
        way.items++;
    float start = way.items[0].along;
    for (uint32_t i = 0; i < way.count; i++)
        way.items[i].along -= start;
    return way;
}

/* Reverses it too. */
static strand run_to_skin(context *ctx, const flesh *body, strand way)
{
    bead end = strand_end(way);
    vec3 onward = way.count > 1 ? strand_way(way, end.along - 2 * end.radius - 1, end.along) : AXIS_Z;
    if (is_centred(end))
        onward = v3_unit(v3(0, onward.y, onward.z));
    float reach = lesser(flesh_reach(body, end.at, onward), 2 * end.radius);
    strand made = {0};
    if (reach > 1)
        strand_add(ctx, &made, v3_step(end.at, onward, reach), 0.5f, NONE);
    strand_add_part(ctx, &made, way, end.along, 0);
    return made;
}

static vec3 centred(vec3 at, float radius, bool is_winding)
{
    return is_winding ? at : v3(at.x * smoothstep(0.5f, 1, fabsf(at.x) / (MIDLINE * radius + 1)), at.y, at.z);
}

/* Takes out the kinks where limbs drew it aside, and puts it on the mirror plane where it is nearly there. */
static strand eased(context *ctx, strand way, bool is_winding)
{
    strand made = {0};
    strand_add(ctx, &made, centred(way.items[0].at, way.items[0].radius, is_winding), way.items[0].radius,
               way.items[0].ball);
    for (const bead *each = way.items + 1; each < LIST_END(way); each++) {
        float reach = lesser(each->radius, lesser(each->along, strand_length(way) - each->along));
        vec3 round = v3_mix(strand_at(way, each->along - reach).at, strand_at(way, each->along + reach).at, 0.5f);
        strand_add(ctx, &made, centred(v3_mix(each->at, round, 0.5f), each->radius, is_winding), each->radius,
                   each->ball);
    }
    return made;
}

static void set_axis(context *ctx, figure *of, strand way)
{
    of->axis = run_to_skin(ctx, &of->body, run_to_skin(ctx, &of->body, eased(ctx, way, of->is_winding)));
    of->girth = strand_thickest(of->axis, 0, strand_length(of->axis)).radius;
}

void figure_find_axis(context *ctx, figure *of)
{
    strand anywhere = heaviest_way(ctx, &of->tree, true);
    of->is_winding = is_tube(of, anywhere);
    set_axis(ctx, of, of->is_winding ? anywhere : trimmed(heaviest_way(ctx, &of->tree, false)));
}

bool figure_extend_axis(context *ctx, figure *of)
{
    const branch *best = NULL;
    float length = strand_length(of->axis), most = 0, best_end = 0;
    for (const branch *each = of->branches.items; each < LIST_END(of->branches); each++) {
        float fork = strand_nearest(of->axis, each->path.items[0].at, false).along,
              end = fork < length / 2 ? length : 0;
        float rest = fabsf(length - end - fork), weight = strand_length(each->path) * each->girth;
        vec3 way = strand_way(of->axis, fork + (end > 0 ? 2.0f : -2.0f) * of->girth, fork);
        bool outermost = true;
        for (const branch *other = of->branches.items; other < LIST_END(of->branches); other++)
            outermost &= other->twin == NONE || other->volume < each->volume / 4 ||
                         fabsf(other->seat - end) < fabsf(fork - end) + of->girth;
        if (each->twin == NONE && each->side != 0 && each->flatness < FLAT && outermost && weight > most &&
            each->length > LEAST_CARRIER * strand_at(of->axis, fork).radius &&
            weight > OUTWEIGHS * rest * strand_mean_radius(of->axis, fork, length - end) &&
            v3_dot(way, strand_way(each->path, 0, each->start + each->girth)) > CARRIES_ON) {
            best = each;
            most = weight;
            best_end = end;
        }
    }
    if (!best)
        return false;
    strand made = strand_part(ctx, of->axis, best_end, strand_nearest(of->axis, best->path.items[0].at, false).along);
    strand_add_part(ctx, &made, best->path, best->path.items[1].along, strand_length(best->path));
    set_axis(ctx, of, made);
    return true;
}
