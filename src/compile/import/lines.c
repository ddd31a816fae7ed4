/* The lines of a creature file's skeleton, in space. With a kept rig, the joints and their skin say where they run. */
#include "base/text.h"
#include "compile/import/parts.h"

static const float SAME_JOINT = 0.002f; /* of the body's size: a shorter bone has no direction to speak of */
static const float TIP_DEPTH = 0.88f;   /* of the way to its furthest skin, where a last bone ends */
static const float BEHIND = 0.15f;      /* of the way to the joint before, where a reversed joint's skin lies */
static const float KINK = 60 * DEGREE;  /* sharper than any back bends at one joint */
static const float STUB = 0.3f;         /* of the bone before it, for a last bone with no skin */

static uint32_t node_named(const framework *in, const char *name, place at)
{
    const model *from = &in->mesh->model;
    for (uint32_t n = 0; n < from->scene->node_count; n++)
        if (text_equal(from->names[n], name) && from->scene->nodes[n].written)
            return n;
    fail(in->ctx, at, "name.unknown", "the model has no joint \"%s\"; %s", name,
         text_suggest(in->ctx, name, from->names, from->scene->node_count));
}

static vec3 origin_of(const framework *in, uint32_t node)
{
    return affine_point(&in->mesh->placement, in->mesh->model.worlds[node].origin);
}

static bool node_descends(const scene *in, uint32_t lower, uint32_t upper)
{
    while (lower != NONE && lower != upper)
        lower = in->nodes[lower].parent;
    return lower == upper;
}

static void add_named(framework *in, placed_line *to, names written, const char *key, bool *taken)
{
    const place at = origin_place(&to->spec->from, key);
    if (!written.count)
        fail(in->ctx, at, "key.missing",
             "\"%s\" lacks \"%s\", as the model's own rig is kept; name its joints, or write \"rig\": \"new\" in mesh",
             to->spec->from.name, key);
    for (uint32_t i = 0; i < written.count; i++) {
        uint32_t node = node_named(in, written.items[i], at);
        if (taken[node])
            fail(in->ctx, at, "name.taken", "the joint \"%s\" is named twice in the skeleton; remove one",
                 written.items[i]);
        taken[node] = true;
        *PUSH(in->ctx, to->nodes) = node;
        *PUSH(in->ctx, to->points) = origin_of(in, node);
    }
}

static void add_placed(framework *in, placed_line *to, rows written, bool mirrored)
{
    if (written.count < 2)
        fail(in->ctx, origin_place(&to->spec->from, "joints"), "key.missing",
             "\"%s\" needs \"joints\", as it gets a new rig; write [x, y, z] for each, and one more for the tip",
             to->spec->from.name);
    for (const row *each = written.items; each < LIST_END(written); each++) {
        if (each->width != 3)
            fail(in->ctx, each->at, "value.type", "this joint has %u numbers; write [x, y, z]", each->width);
        vec3 point = v3(each->values[0], each->values[1], each->values[2]);
        *PUSH(in->ctx, to->points) = mirrored ? v3_mirror(point) : point;
        if (each > written.items)
            *PUSH(in->ctx, to->nodes) = NONE;
    }
}

/* `is_second` is the right of a pair. */
static void add_side(framework *in, const line_spec *written, float side, bool is_second, bool *taken)
{
    placed_line made = {written, side};
    if (in->mesh->keeps_rig)
        add_named(in, &made, is_second ? written->right_bones : written->bones, is_second ? "right_bones" : "bones",
                  taken);
    else
        add_placed(in, &made, is_second && written->right_joints.count ? written->right_joints : written->joints,
                   is_second && !written->right_joints.count);
    *PUSH(in->ctx, in->lines) = made;
}

static side_choice sides_of_line(const line_spec *of, side_choice of_limb)
{
    if (of->is < LINE_DIGIT)
        usage_mark_keys(&of->from, "side right_bones right_joints", USAGE_IGNORED,
                        "only limbs and digits have sides; remove it");
    if (of->is >= LINE_DIGIT && origin_has(&of->from, "side"))
        return (side_choice)of->side;
    return of->is == LINE_DIGIT ? of_limb : line_is_limb(of) && of->is != LINE_TAIL ? SIDES_BOTH : SIDES_MIDDLE;
}

static void mark_unused(const framework *in, const line_spec *of, side_choice sides)
{
    usage_mark_keys(&of->from, in->mesh->keeps_rig ? "joints right_joints" : "bones right_bones", USAGE_IGNORED,
                    in->mesh->keeps_rig ? "the model's own rig is kept; name its bones instead"
                                        : "the model gets a new rig; place its joints instead");
    if (sides != SIDES_BOTH)
        usage_mark_keys(&of->from, "right_bones right_joints", USAGE_IGNORED,
                        "this is no pair; remove it, or make its side \"both\"");
    if (of->is != LINE_LEG)
        usage_mark_keys(&of->from, "toes", USAGE_IGNORED, "only a leg has toes; remove it");
    if (!line_is_limb(of))
        usage_mark_keys(&of->from, of->is == LINE_NECK || of->is == LINE_HEAD ? "girdle" : "girdle on", USAGE_IGNORED,
                        "that is for a limb; remove it");
}

/* Each pair's digits follow their own side. */
static void list_lines(framework *in, bool *taken)
{
    const line_specs *all = &in->spec->skeleton;
    for (uint32_t i = 0, next; i < all->count; i = next) {
        const line_spec *own = &all->items[i];
        for (next = i + 1; line_is_limb(own) && next < all->count && all->items[next].is == LINE_DIGIT;)
            next++;
        const side_choice sides = sides_of_line(own, SIDES_MIDDLE);
        for (uint32_t pass = 0; pass < (sides == SIDES_BOTH ? 2U : 1U); pass++) {
            float side = sides == SIDES_MIDDLE ? 0.0f : sides == SIDES_RIGHT || pass ? -1.0f : 1.0f;
            for (const line_spec *each = own; each < all->items + next; each++) {
                const side_choice its = sides_of_line(each, sides);
                mark_unused(in, each, its);
                if (each == own || side == 0 || sides_include(its, side))
                    add_side(in, each, side, pass && its == SIDES_BOTH, taken);
            }
        }
    }
}

/* The skin of a joint, with that of the joints under it which no line names. */
typedef struct held_skin {
    const framework *in;
    const uint32_t *leaders; /* for each node */
} held_skin;

static float share_led_by(const held_skin *of, uint32_t v, uint32_t node)
{
    const weights *held = &of->in->mesh->on_nodes[v];
    float share = 0;
    for (uint32_t k = 0; k < 4; k++)
        share += of->leaders[held->bones[k]] == node ? held->shares[k] : 0;
    return share;
}

/* From a point to the middle of the box round the joint's skin; zero if it has none. */
static vec3 toward_skin(const held_skin *of, uint32_t node, vec3 from)
{
    const mesh *surface = &of->in->mesh->surface;
    bounds box = NO_BOUNDS;
    context_heed_cancel(of->in->ctx);
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        if (share_led_by(of, v, node) > FIRM)
            box = bounds_with(box, surface->positions[v]);
    return box.low.x > box.high.x ? v3(0, 0, 0) : v3_sub(bounds_middle(box), from);
}

static vec3 tip_in_skin(const held_skin *of, const placed_line *line)
{
    const mesh *surface = &of->in->mesh->surface;
    const uint32_t last = line->nodes.count - 1, node = line->nodes.items[last];
    const vec3 from = line->points.items[last], toward = toward_skin(of, node, from);
    const vec3 before = last ? v3_sub(from, line->points.items[last - 1]) : v3_scale(AXIS_Z, STUB * of->in->body->size);
    const vec3 along = v3_unit_or(toward, v3_unit_or(before, AXIS_Z));
    float furthest = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        if (share_led_by(of, v, node) > FIRM)
            furthest = greater(furthest, TIP_DEPTH * v3_dot(v3_sub(surface->positions[v], from), along));
    return v3_step(from, along,
                   greater(furthest > 0 ? furthest : STUB * v3_length(before), 2 * SAME_JOINT * of->in->body->size));
}

static vec3 tip_of_named(const held_skin *of, const placed_line *line)
{
    const placed_line *end = LIST_END(of->in->lines), *next = line + 1;
    const uint32_t is = line->spec->is;
    if (next < end &&
        ((is == LINE_SPINE && next->spec->is == LINE_NECK) || (is <= LINE_NECK && next->spec->is == LINE_HEAD)))
        return next->points.items[0];
    /* A hand ends at its knuckles, but for the thumb's. */
    vec3 knuckles = {0};
    uint32_t count = 0;
    for (; is == LINE_ARM && next + 1 < end && next->spec->is == LINE_DIGIT && next[1].spec->is == LINE_DIGIT;
         next++, count++)
        knuckles = v3_add(knuckles, next[1].points.items[0]);
    return count ? v3_scale(knuckles, 1 / (float)count) : tip_in_skin(of, line);
}

/* Where the first bone of a line that runs against its rig starts: at the joint that hangs from it toward its skin, or
 * else as far beyond its skin's middle. */
static vec3 start_of_reversed(const held_skin *of, uint32_t node)
{
    const scene *from = of->in->mesh->model.scene;
    const vec3 own = origin_of(of->in, node), guess = v3_step(own, toward_skin(of, node, own), 2 * TIP_DEPTH);
    vec3 best = guess;
    float least = v3_distance(own, guess);
    for (uint32_t n = 0; n < from->node_count; n++) {
        if (from->nodes[n].parent == node && v3_distance(origin_of(of->in, n), guess) < least) {
            best = origin_of(of->in, n);
            least = v3_distance(best, guess);
        }
    }
    return best;
}

/* A rig may grow from its head, or its legs from their feet. Those joints move the skin behind them, so each of their
 * bones starts at the joint before. */
static void turn_round_reversed(const held_skin *of)
{
    const framework *in = of->in;
    const scene *from = in->mesh->model.scene;
    uint32_t behind = NONE;
    for (placed_line *line = in->lines.items; line < LIST_END(in->lines); line++) {
        const uint32_t *nodes = line->nodes.items;
        behind = line->spec->is == LINE_NECK && line[-1].spec->is == LINE_SPINE ? behind : NONE;
        for (uint32_t i = 0; line->spec->is != LINE_HEAD && i < line->nodes.count; behind = nodes[i++]) {
            const bool is_last = i + 1 == line->nodes.count;
            if (behind == NONE ? is_last || !node_descends(from, nodes[i], nodes[i + 1])
                               : !node_descends(from, behind, nodes[i]) ||
                                     (!is_last && node_descends(from, nodes[i + 1], nodes[i])))
                continue;
            const vec3 own = origin_of(in, nodes[i]);
            vec3 start = behind == NONE ? start_of_reversed(of, nodes[i]) : origin_of(in, behind);
            /* The joint that hangs from a pelvis may be one of its hips. */
            start.x = behind == NONE && line->spec->is == LINE_SPINE ? own.x : start.x;
            const vec3 back = v3_sub(start, own);
            if (behind == NONE || v3_dot(toward_skin(of, nodes[i], own), back) > BEHIND * v3_dot(back, back))
                line->points.items[i] = start;
        }
    }
}

/* A joint that holds no skin may lie anywhere, as the hub does from which a rig's two halves grow. The back does not go
 * there. */
static void straighten_spine(const held_skin *of, placed_line *spine)
{
    vec3 *points = spine->points.items;
    for (uint32_t i = 1; i + 1 < spine->points.count; i++) {
        const bool is_kinked = v3_angle(v3_sub(points[i], points[i - 1]), v3_sub(points[i + 1], points[i])) > KINK;
        if (is_kinked && v3_length(toward_skin(of, spine->nodes.items[i], points[i])) == 0)
            points[i] = v3_mix(points[i - 1], points[i + 1], 0.5f);
    }
}

static void add_tips(framework *in, const bool *taken)
{
    const scene *from = in->mesh->model.scene;
    uint32_t *leaders = TEMP(in->ctx, uint32_t, from->node_count);
    for (const uint32_t *n = from->order; n < from->order + from->node_count; n++)
        leaders[*n] = taken[*n] ? *n : from->nodes[*n].parent == NONE ? NONE : leaders[from->nodes[*n].parent];
    const held_skin skin_of = {in, leaders};
    for (placed_line *line = in->lines.items; line < LIST_END(in->lines); line++)
        if (line->spec->is == LINE_SPINE)
            straighten_spine(&skin_of, line);
    turn_round_reversed(&skin_of);
    for (placed_line *line = in->lines.items; line < LIST_END(in->lines); line++) {
        vec3 tip = tip_of_named(&skin_of, line);
        bool too_near = v3_distance(tip, line->points.items[line->points.count - 1]) < SAME_JOINT * in->body->size;
        tip = too_near && line->nodes.count == 1 ? tip_in_skin(&skin_of, line) : tip;
        *PUSH(in->ctx, line->points) = tip;
    }
}

static void drop_bones_of_no_length(const framework *in, placed_line *of)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < of->nodes.count; i++) {
        if (v3_distance(of->points.items[kept], of->points.items[i + 1]) < SAME_JOINT * in->body->size)
            continue;
        of->nodes.items[kept++] = of->nodes.items[i];
        of->points.items[kept] = of->points.items[i + 1];
    }
    if (!kept)
        fail(in->ctx, of->spec->from.at, "value.range", "\"%s\" has no length; move its joints apart",
             of->spec->from.name);
    of->nodes.count = kept;
    of->points.count = kept + 1;
}

void lines_place(framework *in)
{
    const line_specs *all = &in->spec->skeleton;
    for (uint32_t i = 0; i < all->count || !i; i++)
        if (!all->count || (all->items[i].is == LINE_SPINE) != !i)
            fail(in->ctx, all->count ? all->items[i].from.at : origin_place(&in->spec->from, "skeleton"), "body.empty",
                 "a skeleton starts with its one spine; write that first, or remove the skeleton to have it found");
    if (origin_place(&in->spec->from, "skeleton").line)
        usage_mark_keys(&in->spec->mesh.from, "plan", USAGE_UNNEEDED,
                        "the file has a skeleton, so none is to be found; remove it");
    bool *taken = TEMP(in->ctx, bool, in->mesh->model.scene->node_count);
    list_lines(in, taken);
    if (in->mesh->keeps_rig)
        add_tips(in, taken);
    for (placed_line *line = in->lines.items; line < LIST_END(in->lines); line++)
        drop_bones_of_no_length(in, line);
}
