/* The joints of the spine, the tail, the necks and the heads. */
#include "compile/autorig/joints.h"

static const float SERPENT = 12;     /* radii: a legless axis that is longer bends all along */
static const float BACKBONE = 0.25f; /* radii over the axis, in a beast */
/* In the radii of the hips: a tail is this long at least, and starts this far behind them. */
static const float LEAST_TAIL = 1.1f, TAIL_ROOT = 0.6f;
static const float HEAP_TAIL = 1.8f;  /* how far behind a round body one ends at least, in its outline's radii */
static const float LEAST_NECK = 0.3f; /* of the head's radius */
static const float MUZZLE = 1.45f, LONGEST_SNOUT = 5; /* of the same: a face that goes on further is no flat one */
static const float LOBE = 0.3f;    /* a sine: a fish's tail that turns further up or down has forked */
static const float TOOTH = 1.2f;   /* cells deep; an upright body's snout must be thicker than a hat's brim too */
static const float TURNED = 0.35f; /* the sine to the side of a head that does not face the front */

static vec3 head_way(const reading *from, strand line, skull_span skull)
{
    vec3 way = strand_way(line, skull.nape, skull.end), level = v3_across(way, from->up);
    return fabsf(way.x) > TURNED || from->of->is_winding ? v3_unit_or(level, from->front) : from->front;
}

/* The foremost flesh over the mouth that is thicker than a tooth; or the crown of a flat face. */
static vec3 head_tip(const reading *from, bead middle, vec3 ahead, vec3 onward, joint_line jaw)
{
    const flesh *body = &from->of->body;
    /* A horse's face hangs, and a neck that rises says nothing of the face. */
    vec3 way = v3_unit(
        v3_step(ahead, from->up, clamp(v3_dot(onward, from->up), -0.7f, 0) / greater(v3_dot(onward, ahead), 0.7f)));
    vec3 side = v3_cross(from->up, ahead),
         lid = jaw.count ? v3_cross(v3_unit(v3_sub(jaw.items[1].at, jaw.items[0].at)), side) : from->up;
    vec3 tip = v3_step(middle.at, ahead, 1);
    float furthest = 0, tooth = lesser(middle.radius / 8, from->is_upright ? FAR : TOOTH);
    for (uint32_t i = 0; i < body->count; i++) {
        vec3 offset = v3_sub(body->at[i], middle.at);
        float reach = v3_dot(offset, way), astray = v3_length(v3_across(offset, way));
        if (reach - astray / 2 > furthest && fabsf(v3_dot(offset, side)) < 1 && reach < LONGEST_SNOUT * middle.radius &&
            astray < middle.radius && body->depth[i] > tooth &&
            (!jaw.count || v3_dot(v3_sub(body->at[i], jaw.items[0].at), lid) > middle.radius / 6)) {
            furthest = reach - astray / 2;
            tip = body->at[i];
        }
    }
    if (!from->is_upright || furthest > MUZZLE * middle.radius)
        return v3_step(tip, way, 1);
    return v3_step(middle.at, from->up, clamp(flesh_last(body, middle.at, from->up), 1, middle.radius));
}

bool joints_has_jaw(context *ctx, const reading *from, const mesh *model)
{
    return joints_find_jaw(ctx, from, model, strand_at(from->outline, from->skull.middle),
                           head_way(from, from->axis, from->skull))
        .count;
}

static layout_head place_head(context *ctx, const reading *from, const mesh *model, strand line, float root,
                              skull_span skull, bead middle)
{
    layout_head made = {0};
    vec3 ahead = head_way(from, line, skull);
    made.jaw = joints_find_jaw(ctx, from, model, middle, ahead);
    /* The skull must carry the jaw's hinge. */
    float nape = skull.nape, least = greater(root + lesser(1, (nape - root) / 2), nape - middle.radius);
    while (made.jaw.count && nape - 0.5f > least &&
           v3_dot(v3_sub(strand_at(line, nape).at, made.jaw.items[0].at), ahead) > 0)
        nape -= 0.5f;
    if (root < nape)
        made.neck = line_along(ctx, line, root, nape, bones_for(nape - root, 2 * middle.radius, 1, 6));
    line_add(ctx, &made.skull, strand_at(line, nape).at);
    line_add(ctx, &made.skull,
             head_tip(from, middle, ahead, v3_unit(v3_sub(strand_at(line, skull.end).at, middle.at)), made.jaw));
    return made;
}

static float find_hips(const reading *from, const layout *limbs)
{
    float length = strand_length(from->axis);
    if (from->legs || from->hides_legs) {
        vec3 hip = limbs->limbs.items[0].line.items[0].at;
        return strand_nearest(from->axis, v3(strand_at(from->axis, from->hind).at.x, hip.y, hip.z), false).along;
    }
    if (from->swims)
        return length / 2;
    if (!from->is_upright && !from->is_stout)
        return length / 3;
    /* What sits on the floor has its hips in its lowest thick ball. */
    bead thickest = strand_thickest(from->axis, 0, from->skull.nape);
    float hips = 0;
    while (hips < thickest.along && strand_at(from->axis, hips).radius < 0.7f * thickest.radius)
        hips += 0.5f;
    return hips;
}

/* Past the last limb, where the trunk has narrowed half way to the neck. */
static float find_neck_root(const reading *from, const layout *limbs, float hips)
{
    strand axis = from->axis;
    float nape = from->skull.nape, last = strand_thickest(axis, hips, (hips + nape) / 2).along;
    for (const layout_limb *each = limbs->limbs.items; each < LIST_END(limbs->limbs); each++)
        last = greater(last, strand_nearest(axis, each->line.items[each->has_girdle].at, false).along);
    float least = LEAST_NECK * strand_at(axis, from->skull.middle).radius;
    if (!from->legs && !from->is_upright && !from->swims && !from->is_stout)
        return greater(nape - 4 * from->of->girth, lesser(last + least, nape));
    float slim = (strand_at(axis, last).radius + strand_at(axis, nape).radius) / 2, root = last + least;
    while (root < lesser(nape - least, last + from->of->girth) && strand_at(axis, root).radius > slim)
        root += 0.5f;
    return root < nape - least / 2 && !from->swims ? root
           : from->legs && from->legs < 6          ? greater(nape - least, (hips + nape) / 2)
                                                   : nape;
}

/* A fish's axis runs into one lobe of its tail, and its bones should run between the two. */
static strand straighten_fin(context *ctx, const reading *from, strand tail)
{
    float length = strand_length(tail), stem = length / 3;
    vec3 way = strand_way(tail, 0, stem);
    while (stem < length && fabsf(v3_dot(v3_sub(strand_way(tail, stem, stem + length / 8), way), from->up)) < LOBE)
        stem += 1;
    if (stem + 2 > length)
        return tail;
    way = strand_way(tail, stem / 2, stem);
    strand made = strand_part(ctx, tail, 0, stem);
    strand_add(ctx, &made,
               v3_step(strand_end(made).at, way,
                       greater(v3_dot(v3_sub(strand_end(tail).at, strand_end(made).at), way) * 0.7f,
                               flesh_reach(&from->of->body, strand_end(made).at, way))),
               0.5f, NONE);
    return made;
}

/* The rest of the axis; or, if that is only a rump, the longest thing that grows backward from it. */
static strand find_tail(context *ctx, const reading *from, float hips)
{
    bead root = strand_at(from->axis, hips);
    bool has_rump = from->legs || from->is_upright || from->is_stout;
    float start = has_rump ? hips - TAIL_ROOT * root.radius : hips;
    strand tail = strand_part(ctx, from->axis, start, 0);
    float least = has_rump ? LEAST_TAIL * greater(root.radius, from->of->girth * 0.7f) : 0;
    if (from->hides_legs || (from->is_upright && v3_dot(v3_sub(strand_end(tail).at, root.at), from->front) > -least))
        tail.count = 1;
    for (uint32_t end = 0; end < 2 && from->is_straightened; end++) {
        strand own = from->of->axis, half = strand_part(ctx, own, strand_thickest(own, 0, FAR).along, end ? FAR : 0);
        if (v3_dot(v3_sub(root.at, strand_end(half).at), from->front) >
            HEAP_TAIL * strand_thickest(from->outline, 0, FAR).radius)
            tail = strand_part(ctx, half, from->of->girth, FAR);
    }
    for (uint32_t i = 0; has_rump && i < from->of->branches.count; i++) {
        const branch *each = &from->of->branches.items[i];
        if (each->twin == NONE && !from->roles[i] && branch_stands_out(from->of, each) &&
            from->seats[i] < hips + root.radius && each->length > greater(least, strand_length(tail)) &&
            each->flatness < 3 &&
            v3_dot(branch_span(each), from->front) < (each->length > 3 * root.radius ? 0 : -each->length / 2))
            tail = strand_part(ctx, each->path, TAIL_ROOT * each->start, FAR);
    }
    tail.count = strand_length(tail) > greater(least, 1) ? tail.count : 0;
    return from->swims && tail.count ? straighten_fin(ctx, from, tail) : tail;
}

static void add_tail(context *ctx, const reading *from, float hips, layout *into)
{
    strand tail = find_tail(ctx, from, hips);
    if (!tail.count)
        return;
    float length = strand_length(tail), radius = strand_thickest(tail, 0, length).radius;
    /* An abdomen is too stout to bend. */
    uint32_t bones = bones_for(length, 1.2f * radius, from->legs >= 6 || length < 2 * radius ? 2 : 3, 8);
    *PUSH(ctx, into->limbs) = (layout_limb){TAILS, NO_SIDE, NONE, line_along(ctx, tail, 0, length, bones)};
}

static void add_spine(context *ctx, const reading *from, float hips, float root, layout *into)
{
    float girth = from->of->girth, length = root - hips;
    bool is_serpent = !from->legs && !from->hides_legs && !from->swims && strand_length(from->axis) > SERPENT * girth;
    uint32_t bones = is_serpent ? bones_for(length, 1.5f * girth, 12, 20)
                                : bones_for(length, girth, length < girth * 1.5f ? 2 : 3, 4);
    into->spine = line_along(ctx, from->axis, hips, root, bones);
    /* A person's axis may fork into the legs above the hips. */
    const layout_limb *legs = into->limbs.items;
    if (from->is_upright && (from->legs == 2 || from->hides_legs) && legs->twin != NONE)
        into->spine.items->at =
            v3_mix(v3_mix(legs[0].line.items->at, legs[1].line.items->at, 0.5f), into->spine.items->at, 0.3f);
    for (uint32_t i = 0; i < bones && from->legs && from->legs < 6 && !from->is_upright; i++) {
        vec3 *at = &into->spine.items[i].at, way = v3_unit(v3_sub(into->spine.items[i + 1].at, *at));
        *at = v3_step(*at, v3_across(from->up, way), BACKBONE * flesh_depth(&from->of->body, *at));
    }
}

void joints_place_trunk(context *ctx, const reading *from, const mesh *model, layout *into)
{
    float least = from->of->girth / 2, nape = from->skull.nape;
    float hips = greater(lesser(find_hips(from, into), nape - least), 0);
    float root = greater(find_neck_root(from, into, hips), lesser(hips + least, nape));
    add_spine(ctx, from, hips, root, into);
    add_tail(ctx, from, hips, into);
    layout_head head =
        place_head(ctx, from, model, from->axis, root, from->skull, strand_at(from->outline, from->skull.middle));
    *PUSH(ctx, into->heads) = head;
    for (uint32_t i = 0; i < from->of->branches.count; i++) {
        const branch *neck = &from->of->branches.items[i];
        if (from->roles[i] != ROLE_HEAD)
            continue;
        strand outline = figure_outline(ctx, from->of, neck->path, i);
        skull_span skull = skull_find(outline, neck->start + neck->length / 3, FAR);
        head = place_head(ctx, from, model, neck->path, 0.8f * neck->start, skull, strand_at(outline, skull.middle));
        *PUSH(ctx, into->heads) = head;
    }
}
